// What reports and comparisons share.
import { path } from "../api.js";
import { callout, card, meter, table } from "../components.js";
import { h } from "../dom.js";
import * as format from "../format.js";

export const notes = (texts) => texts?.length > 0 && callout("warn", "alert", texts.map((text) => h("p", text)));

/** An estimate's 95% confidence interval, if it has one. */
export const interval = ({ low, high }, show) => (low == null ? "" : `${show(low)} to ${show(high)}`);

export const share = ({ yes, n }) => (n > 0 ? yes / n : null);

/** A count of good outcomes as a percentage, a bar and a fraction. */
export function rate(outcomes) {
  const value = share(outcomes);
  if (value == null) return h("span.muted", outcomes.undecided > 0 ? "undecided" : format.unknown);
  return h("span.rate", h("span.number", format.percent(value)), meter(format.scoreTone(value * 100), value), h("span.muted", `${outcomes.yes}/${outcomes.n}`));
}

/** A task's name, which leads to one of its failed runs if it has one. */
export const taskLink = (label, example) => (example ? h("a.title.clip", { href: path`/runs/${example}` }, label) : h(".clip", label));

/** A card with a table in it, or nothing if there are no items. */
export const tableCard = (title, columns, items) => items?.length > 0 && card(title, h(".long", table(columns, items)));
