import { get, path, withQuery } from "../api.js";
import { callout, empty, heading } from "../components.js";
import { h } from "../dom.js";
import * as format from "../format.js";
import { navigate } from "../router.js";
import { interval, notes, rate, tableCard, taskLink } from "./figures.js";

export async function compareView({ query: { a, b }, signal }) {
  const title = "Comparison";
  const hint = "Name two evaluations, or two versions in production such as live,version=1.2 and live,version=1.3.";
  const result = a && b
    ? await get("/compare", { a, b }, signal).then((found) => comparison(found, a, b), (error) => empty("These cannot be compared", error.message))
    : empty("Choose what to compare", hint);
  return { title, content: [heading(title, "Is B better than A? The test is paired by task."), sides(a, b), result] };
}

function sides(a, b) {
  const side = (name, value) =>
    h("label.row.grow", h("b", name.toUpperCase()), h("input.grow", { type: "text", name, value, required: true, placeholder: "last" }));
  const form = h("form.row", side("a", a), side("b", b), h("button.button", { type: "submit" }, "Compare"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    navigate(withQuery("/compare", Object.fromEntries(new FormData(form))));
  });
  return form;
}

const symbols = { better: "check", worse: "cross", inconclusive: "alert" };

const comparison = ({ verdict, reason, a, b, tests, flipped, causes, notes: texts }, sourceA, sourceB) => [
  callout(format.toneOf(verdict), symbols[verdict], [h("h1", verdict === "inconclusive" ? "Inconclusive" : `B is ${verdict}`), h("p", reason)],
    [h("a.button", { href: path`/evaluations/${sourceA}` }, "Report on A"), h("a.button", { href: path`/evaluations/${sourceB}` }, "Report on B")]),
  notes(texts),
  tableCard("Tests", testColumns, tests),
  h(".columns", tableCard("Figures", figureColumns(a, b), figures), tableCard("How the causes of failure moved", causeColumns, causes)),
  tableCard("Tasks that flipped", flipColumns, flipped),
];

const signed = (value) => `${value > 0 ? "+" : value < 0 ? "−" : ""}${format.score(Math.abs(value))}`;

/** A change in points, coloured by whether it is for the better. */
const change = (points, better) => h(`span.toned.${points === 0 ? "plain" : better ? "good" : "bad"}`, signed(points));

const measures = { success: "Success", passed: "Passed", total: "Total score" };
const show = ({ measure }) => (measure === "total" ? format.score : format.percent);
const points = ({ measure }, value) => (measure === "total" ? value : value * 100);

const testColumns = [
  ["Measure", ({ measure }) => measures[measure], ".wide"],
  ["A", (test) => show(test)(test.a), ".number"],
  ["B", (test) => show(test)(test.b), ".number"],
  ["Change", (test) => signed(points(test, test.change)), ".number"],
  ["95% interval", (test) => interval(test, (value) => signed(points(test, value))), ".number"],
  ["p", ({ p }) => (p < 0.001 ? "< 0.001" : p.toFixed(3)), ".number"],
  ["Needed", ({ threshold }) => h("span.muted", `≤ ${threshold.toFixed(3)}`), ".number"],
  ["Verdict", ({ verdict }) => h(`b.toned.${format.toneOf(verdict)}`, format.words(verdict))],
];

// Each is [label, how to write it for one side].
const figures = [
  ["Runs", (side) => format.count(side.runs)],
  ["Result score", (side) => format.score(side.result.value)],
  ["Process score", (side) => format.score(side.process.value)],
  ["Recovery rate", (side) => format.percent(side.recovery.value)],
  ["Mean steps", (side) => format.score(side.mean_steps.value)],
  ["Wasted steps", (side) => format.percent(side.wasted_share.value)],
  ["Violations", (side) => format.count(side.violations)],
  ["Cost a run", (side) => format.dollars(side.mean_usd.value)],
];

const figureColumns = (a, b) => [["", ([label]) => label, ".wide"], ["A", ([, of]) => of(a), ".number"], ["B", ([, of]) => of(b), ".number"]];

const causeColumns = [
  ["Cause", ({ cause }) => format.words(cause), ".wide"],
  ["A", ({ a }) => a, ".number"],
  ["B", ({ b }) => b, ".number"],
  ["Points of all runs", (shift) => change(shift.change * 100, shift.change < 0), ".number"],
];

const flipColumns = [
  ["Task", ({ task, example }) => taskLink(task, example), ".wide"],
  ["Measure", ({ measure }) => measures[measure]],
  ["A", ({ a }) => rate(a)],
  ["B", ({ b }) => rate(b)],
  ["Change", (flip) => change(flip.change * 100, flip.change > 0), ".number"],
  ["Cause on the worse side", ({ cause }) => (cause ? format.words(cause) : format.unknown)],
];
