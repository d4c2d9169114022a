import { empty, toast } from "./components.js";
import { fill, icon } from "./dom.js";
import { navigate } from "./router.js";
import { compareView } from "./views/compare.js";
import { evaluationsView } from "./views/evaluations.js";
import { reportView } from "./views/report.js";
import { reviewsView } from "./views/reviews.js";
import { runView } from "./views/run.js";
import { failuresView, runsView } from "./views/runs.js";

// A view takes {id, query, signal} and gives {title, content, shown}. The signal aborts when the view is left.
const sections = {
  runs: { list: runsView, item: runView },
  failures: { list: failuresView },
  evaluations: { list: evaluationsView, item: reportView },
  compare: { list: compareView, under: "evaluations" },
  reviews: { list: reviewsView },
};

const main = document.querySelector("main");
let visit;

async function draw() {
  visit?.abort();
  const { signal } = (visit = new AbortController());
  const [, name, id] = location.pathname.split("/");
  const section = sections[name || "runs"];
  for (const link of document.querySelectorAll(".topbar nav a")) {
    link.ariaCurrent = link.pathname === `/${section.under ?? (name || "runs")}` ? "page" : null;
  }
  main.ariaBusy = "true";
  const query = Object.fromEntries(new URLSearchParams(location.search));
  const view = await (id ? section.item : section.list)({ id: id && decodeURIComponent(id), query, signal })
    .catch((error) => ({ title: "Error", content: empty("This cannot be shown", error.message) }));
  if (signal.aborted) return;
  document.title = `${view.title} · wirescore`;
  fill(main, view.content).ariaBusy = "false";
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
  view.shown?.();
}

function followLink(event) {
  const link = event.target.closest("a[href]");
  if (!link || link.hasAttribute("download") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  navigate(link.href);
}

function setUpTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = localStorage.getItem("theme") ?? "system";
  fill(document.getElementById("theme"), icon("theme")).addEventListener("click", () => {
    const dark = dataset.theme === "system" ? matchMedia("(prefers-color-scheme: dark)").matches : dataset.theme === "dark";
    localStorage.setItem("theme", (dataset.theme = dark ? "light" : "dark"));
  });
}

addEventListener("click", followLink);
addEventListener("popstate", draw);
addEventListener("unhandledrejection", (event) => {
  if (event.reason.name === "AbortError") event.preventDefault();
  else toast(event.reason.message);
});
setUpTheme();
draw();
