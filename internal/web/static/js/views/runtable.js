import { get, path } from "../api.js";
import { pill, pinButton, scoreMeter, status, table, tableRow } from "../components.js";
import { fill, h } from "../dom.js";
import * as format from "../format.js";

const columns = [
  ["Outcome", (run) => status(run.outcome)],
  ["Run", (run) => about(run), ".wide"],
  ["Signals", signals],
  ["Agent", (run) => twoLines([run.agent || format.unknown, run.agent_version].join(" "), [run.task, run.variant].filter(Boolean).join(" · ")), ".label"],
  ["Score", (run) => scoreMeter(run.total)],
  ["Steps", (run) => format.count(run.steps), ".number"],
  ["Tokens", (run) => format.tokens(format.totalTokens(run)), ".number"],
  ["Cost", (run) => format.dollars(run.usd), ".number"],
  ["Took", (run) => format.duration(run.duration_ms), ".number"],
  ["Started", (run) => h("time.muted", { title: format.dateTime(run.started) }, format.when(run.started)), ".number"],
  ["", pinButton],
];

const twoLines = (first, second) => [h(".clip", { title: first }, first), h(".clip.muted.subtitle", { title: second }, second)];

const about = (run) => [
  h("a.title.clip", { href: path`/runs/${run.id}`, title: run.title }, run.title || run.task || run.id),
  h(".clip.muted.subtitle", { title: run.problem }, h("span.mono", format.shortID(run.id)), run.problem && ` · ${run.problem}`),
];

function signals({ loops, violations, recovery: { episodes, recovered }, cause }) {
  const marks = [
    loops > 0 && pill("warn", "Loop", "loop"),
    violations > 0 && pill("bad", "Violation", "alert"),
    episodes > 0 && pill(recovered === episodes ? "good" : "plain", `${recovered}/${episodes} recovered`),
  ].filter(Boolean);
  return h(".row", marks.length === 0 && cause ? pill("plain", format.words(cause)) : marks);
}

/** A list of runs that pages back and takes new ones at the top. */
export function runTable(signal, whenEmpty) {
  const element = h(".stack");
  // shown is replaced by each load, so that an answer to an earlier filter can be told and dropped.
  let shown;

  function draw(page) {
    const list = shown;
    list.newest = page.runs[0]?.seq;
    list.next = page.next;
    const more = h("button.button.more", { type: "button", hidden: !page.next }, "Show older runs");
    list.body = null;
    if (page.runs.length === 0) return fill(element, whenEmpty());
    const card = h(".card", table(columns, page.runs));
    const body = (list.body = card.querySelector("tbody"));
    more.addEventListener("click", async () => {
      more.disabled = true;
      const older = await get("/runs", { ...list.filter, before: list.next }, signal).finally(() => (more.disabled = false));
      body.append(...older.runs.map((run) => tableRow(columns, run)));
      list.next = older.next;
      more.hidden = !older.next;
    });
    return fill(element, card, more);
  }

  async function load(filter) {
    const list = (shown = { filter });
    const page = await get("/runs", filter, signal);
    if (list === shown) draw(page);
  }

  /** Adds the runs that have arrived, and reports whether there were any. */
  async function refresh() {
    const list = shown;
    if (list.body === undefined) return false;
    const page = await get("/runs", { ...list.filter, after: list.newest }, signal);
    if (list !== shown || page.runs.length === 0) return false;
    if (page.next || !list.body || list.body.rows.length > 1000) {
      await load(list.filter);
    } else {
      const rows = page.runs.map((run) => tableRow(columns, run));
      rows.forEach((row) => row.classList.add("fresh"));
      list.body.prepend(...rows);
      list.newest = page.runs[0].seq;
    }
    return true;
  }

  function moveFocus(by) {
    const links = [...element.querySelectorAll("a.title")];
    links[Math.max(links.indexOf(document.activeElement) + by, 0)]?.focus();
  }

  return { element, load, refresh, moveFocus };
}
