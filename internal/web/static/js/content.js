// Shows what agents, tools and users wrote.
import { parseJSON } from "./api.js";
import { fill, h } from "./dom.js";
import * as format from "./format.js";

const shownAtFirst = 20_000;
const jsonToken = /("(?:[^"\\]|\\.)*")(:)?|-?\d[\d.eE+-]*|true|false|null/g;

/** A value as text: JSON is indented, and its \u escapes become readable. */
export function readable(value, indent = 2) {
  if (typeof value === "string") {
    if (!/^\s*[[{]/.test(value)) return { text: value };
    try {
      return readable(parseJSON(value), indent);
    } catch {
      return { text: value };
    }
  }
  return { text: JSON.stringify(value, null, indent) ?? "", json: true };
}

export const prose = (text) => clipped(h(".block"), text, (shown) => shown);

export function code(value) {
  const { text, json } = readable(value);
  return clipped(h("pre.block"), text, (shown) => (json ? highlight(shown) : shown));
}

/** Content that is built only when the reader opens it. */
export function disclosure(summary, build) {
  const details = h("details", h("summary", summary));
  details.addEventListener("toggle", () => details.append(h(".stack.tight", null, build())), { once: true });
  return details;
}

function clipped(block, text, render) {
  if (text.length <= shownAtFirst) return fill(block, render(text));
  const more = h("button.button.more", { type: "button", onclick: () => fill(block, text) }, `Show all ${format.count(text.length)} characters`);
  return fill(block, render(text.slice(0, shownAtFirst)), more);
}

function highlight(text) {
  const parts = [];
  let end = 0;
  for (const match of text.matchAll(jsonToken)) {
    const [token, string, colon] = match;
    parts.push(text.slice(end, match.index), h(`span.${colon ? "key" : string ? "string" : "literal"}`, token));
    end = match.index + token.length;
  }
  return [parts, text.slice(end)];
}
