import { get } from "../api.js";
import { empty, heading, meter, toast, toggle } from "../components.js";
import { fill, h } from "../dom.js";
import * as format from "../format.js";
import { remember, shortcuts } from "../router.js";
import { filterBar, filterNames } from "./filters.js";
import { runTable } from "./runtable.js";

const refreshEvery = 2500;

export const runsView = (visit) => listView(visit, {
  title: "Runs",
  describe: ({ total, values }) => [format.plural(total, "run"), ...values.outcome.map(({ value, runs }) => `${format.count(runs)} ${value}`)].join(" · "),
  nothing: () => empty("No runs yet", "Runs appear here as soon as they are scored. Make four with the demo, or put “wirescore run --” before your agent’s command.", "wirescore demo"),
});

export const failuresView = (visit) => listView(visit, {
  title: "Failure library",
  fixed: { outcome: "failed" },
  byCause: true,
  describe: ({ total }) => `${format.plural(total, "failed run")} · Pin the ones worth keeping; “wirescore promote ID” turns one into a task`,
  nothing: () => empty("No failed runs", "A run that loops, ignores a failure, breaks a rule or misses its task is collected here with its cause."),
});

async function listView({ query: given, signal }, { title, fixed = {}, byCause, describe, nothing }) {
  const query = Object.fromEntries(filterNames.map((name) => [name, given[name]]));
  const filter = () => ({ ...query, ...fixed });
  const filtered = () => Object.values(query).some(Boolean);
  const runs = runTable(signal, () => (filtered() ? noMatch() : nothing()));
  const counts = h("span", { role: "status" });
  const causes = h(".causes", { hidden: !byCause });
  const filters = h("");
  let counting, live = true;

  async function count() {
    const request = (counting = get("/facets", { ...filter(), ...(byCause && { cause: "" }) }, signal));
    const facets = await request;
    if (request !== counting) return facets;
    fill(counts, describe(facets));
    if (byCause) drawCauses(causes, facets, query.cause, change);
    return facets;
  }

  function change(changes) {
    remember(Object.assign(query, changes));
    return Promise.all([runs.load(filter()), count()]);
  }

  const drawFilters = (facets) => fill(filters, filterBar({ query, facets, change, without: byCause ? ["outcome", "cause"] : [] }));

  async function refresh() {
    const watching = live && !document.hidden && scrollY < innerHeight;
    try {
      if (watching && (await runs.refresh())) {
        const facets = await count();
        if (!filtered() && !filters.matches(":focus-within")) drawFilters(facets);
      }
    } catch (error) {
      if (!signal.aborted) toast(`Cannot refresh: ${error.message}`);
    }
    if (!signal.aborted) setTimeout(refresh, refreshEvery);
  }

  // The menus offer every value, not only those of the runs that the address selects.
  const [, matching, all] = await Promise.all([runs.load(filter()), count(), filtered() && get("/facets", fixed, signal)]);
  drawFilters(all || matching);
  setTimeout(refresh, refreshEvery);
  shortcuts(signal, { "/": () => filters.querySelector("input").focus(), j: () => runs.moveFocus(1), k: () => runs.moveFocus(-1) });
  return { title, content: [heading(title, counts, toggle(".button.live", "Live", live, (on) => (live = on))), causes, filters, runs.element] };
}

const noMatch = () => empty("No run matches", [
  "Search looks for whole words, and for Chinese anywhere in a sentence. ", h("a", { href: location.pathname }, "Clear the filters"),
]);

function drawCauses(element, { total, values }, chosen, change) {
  const focused = element.querySelector(":focus")?.value;
  fill(element, values.cause.map(({ value, runs }) =>
    h("button.button", { type: "button", value, "aria-pressed": value === chosen, onclick: () => change({ cause: value !== chosen && value }) },
      h("span.row", h("span.clip.grow", format.words(value)), h("b", format.count(runs))), meter("bad", runs / total))));
  [...element.children].find((button) => button.value === focused)?.focus();
}
