import { toggle } from "../components.js";
import { h } from "../dom.js";
import * as format from "../format.js";

const typingPause = 250;
const longestMenu = 500;
const asIs = (value) => value;

// Each menu is [parameter, label, how to show a value].
const menus = [
  ["outcome", "Outcome", format.words], ["cause", "Cause", format.words], ["agent", "Agent", asIs], ["agent_version", "Version", asIs],
  ["task", "Task", asIs], ["source", "Source", asIs], ["evaluation", "Evaluation", format.shortID], ["variant", "Variant", asIs],
];
const ages = [["1h", "Last hour"], ["24h", "Last 24 hours"], ["168h", "Last 7 days"], ["720h", "Last 30 days"]];
const flags = [["loop", "Loops"], ["violation", "Violations"], ["pinned", "Pinned"]];

/** Every parameter of a list's address. */
export const filterNames = ["q", "since", "until", ...[...menus, ...flags].map(([name]) => name)];

/** The controls of a run list. They call change with the parameters that changed. */
export function filterBar({ query, facets, without, change }) {
  let timer;
  const search = h("input", {
    type: "search", value: query.q, placeholder: "Search messages, tools, results and ids", "aria-label": "Search",
    oninput() {
      clearTimeout(timer);
      timer = setTimeout(() => search.isConnected && change({ q: search.value }), typingPause);
    },
  });
  const facetMenus = menus
    .filter(([name]) => !without.includes(name) && (facets.values[name].length > 0 || query[name]))
    .map(([name, label, show]) => {
      const options = facets.values[name].slice(0, longestMenu).map(({ value }) => [value, show(value)]);
      return menu(name, label, options, query[name], change);
    });
  return h(".filters.row.wrap", { role: "search" }, search, facetMenus, menu("since", "Time", ages, query.since, change),
    query.until && menu("until", "Until", [], query.until, change),
    flags.map(([name, label]) => toggle(".button", label, Boolean(query[name]), (on) => change({ [name]: on && "true" }))));
}

function menu(name, label, options, chosen = "", change) {
  if (chosen && !options.some(([value]) => value === chosen)) options = [[chosen, chosen], ...options];
  const select = h("select", { name, "aria-label": label },
    [["", label], ...options].map(([value, text]) => h("option", { value, selected: value === chosen }, text)));
  select.classList.toggle("set", chosen !== "");
  select.addEventListener("change", () => {
    select.classList.toggle("set", select.value !== "");
    change({ [name]: select.value });
  });
  return select;
}
