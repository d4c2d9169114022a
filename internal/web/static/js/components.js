import { path, send } from "./api.js";
import { fill, h, icon } from "./dom.js";
import * as format from "./format.js";

export const pill = (tone, text, symbol) => h(`span.pill.${tone}`, symbol && icon(symbol), text);

export const status = (word) => pill(format.toneOf(word), format.words(word));

export function verdict(held) {
  if (held == null) return pill("plain", "Undecided");
  return held ? pill("good", "Holds", "check") : pill("bad", "Does not hold", "cross");
}

/** A judge's or a person's answer to a question. */
export const answer = (choice) => status(choice || "undecided");

/** Places something along its parent, from 0 to 1. */
export const extent = (from, to) => ({ left: `${from * 100}%`, width: `${(to - from) * 100}%` });

export const meter = (tone, to, from = 0) => h(`span.meter.${tone}`, h("i", { style: extent(from, to) }));

export function scoreMeter(value) {
  if (value == null) return h("span.score.muted", format.unknown);
  return h("span.score", Math.round(value), meter(format.scoreTone(value), value / 100));
}

export const heading = (title, subtitle, ...actions) =>
  h(".row", h(".grow", h("h1.clip", title), h("p.muted", subtitle)), actions);

export const card = (title, ...content) => h("section.card", h("header", h("h2", title)), content);

export const section = (title, ...content) => h("section.stack.tight", h("h3", title), content);

export const callout = (tone, symbol, content, action) => h(`.callout.${tone}`, icon(symbol), h(".grow", content), action);

export const empty = (title, advice, command) => h(".card.empty", h("h2", title), h("p", advice), command && h("code", command));

export const tiles = (...items) => h("dl.card.tiles", items);

export const tile = (label, value, note) =>
  h(".tile", h("dt", label), h("dd.stack.tight", h("strong", value), typeof note === "string" ? h("small", note) : note));

export const scoreTile = (label, value, missing = "nothing to measure") =>
  tile(label, format.score(value), value == null ? missing : meter(format.scoreTone(value), value / 100));

/** Lists the labelled values that are present. */
export const facts = (entries) =>
  h("dl.facts", Object.entries(entries).map(([label, value]) =>
    value != null && value !== "" && value !== false && h("", h("dt", label), h("dd", value))));

/** A column is [title, cell function, classes]. A click on a row follows its title link. */
export function table(columns, items) {
  const head = columns.map(([title, , classes = ""]) => h(`th${classes}`, { scope: "col" }, title));
  return h(".scroll", h("table", h("thead", h("tr", head)), h("tbody", items.map((item) => tableRow(columns, item)))));
}

export function tableRow(columns, item) {
  const row = h("tr", columns.map(([, cell, classes = ""]) => h(`td${classes}`, null, cell(item))));
  const link = row.querySelector("a.title");
  row.classList.toggle("linked", link != null);
  row.addEventListener("click", (event) => {
    if (!event.target.closest("a, button, input") && getSelection().isCollapsed) link?.click();
  });
  return row;
}

/** A button that stays pressed. If onChange fails, it does not move. */
export function toggle(selector, label, pressed, onChange) {
  const button = h(`button${selector}`, { type: "button", "aria-pressed": pressed }, label);
  button.addEventListener("click", async () => {
    await onChange(!pressed);
    pressed = !pressed;
    button.setAttribute("aria-pressed", pressed);
  });
  return button;
}

/** A row of buttons of which one is pressed. select(index) presses one without calling onSelect. */
export function tabs(labels, onSelect) {
  const buttons = labels.map((label, index) => h("button", { type: "button", onclick: () => onSelect(index) }, label));
  const select = (chosen) => buttons.forEach((button, index) => button.setAttribute("aria-pressed", index === chosen));
  return { element: h(".tabs", buttons), select };
}

export function pinButton(run) {
  const button = toggle(".icon-button.pin", icon("pin"), run.pinned, (pinned) => send(pinned ? "PUT" : "DELETE", path`/runs/${run.id}/pin`));
  button.title = button.ariaLabel = "Pin: retention never deletes a pinned run";
  return button;
}

let toastTimer;

export function toast(message) {
  const element = fill(document.getElementById("toast"), message);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(element), 5000);
}
