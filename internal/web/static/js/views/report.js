import { get, path, withQuery } from "../api.js";
import { barChart, columnChart, legend } from "../charts.js";
import { card, facts, heading, pill, scoreMeter, status, tile, tiles } from "../components.js";
import { h } from "../dom.js";
import * as format from "../format.js";
import { evaluationName } from "./evaluations.js";
import { interval, notes, rate, share, tableCard, taskLink } from "./figures.js";
import { runTable } from "./runtable.js";

export async function reportView({ id, signal }) {
  const report = await get("/report", { source: id }, signal);
  const { evaluation } = report;
  const title = evaluation ? evaluationName(evaluation) : report.source;
  const failed = runTable(signal, () => h("p.muted", "No run failed."));
  const isWhole = evaluation && !/,\s*\w+=/.test(id);
  if (isWhole) await failed.load({ evaluation: evaluation.id, outcome: "failed", limit: 10 });
  const previous = report.trend?.at(-2);
  return {
    title,
    content: [
      heading(title, `${format.plural(report.runs, "run")} of ${format.plural(report.tasks, "task")} · Ranges are 95% confidence intervals`,
        previous && h("a.button", { href: withQuery("/compare", { a: previous.evaluation, b: evaluation.id }) }, "Compare with the previous"),
        evaluation && h("a.button", { href: withQuery("/runs", { evaluation: evaluation.id }) }, "All runs")),
      evaluation && facts({
        Status: status(evaluation.status), Suite: evaluation.suite, Command: evaluation.command?.join(" "), Started: format.dateTime(evaluation.started),
      }),
      notes(report.notes), headline(report),
      tableCard("Leaderboard", [["Variant", (standing) => variantName(standing, report), ".wide"], ...groupColumns], report.leaderboard),
      h(".columns", dimensions(report), reliability(report), distribution(report), causes(report), toolCosts(report), trend(report)),
      tableCard("By task type", [nameColumn, ...groupColumns], report.by_category),
      tableCard("By difficulty", [nameColumn, ...groupColumns], report.by_difficulty),
      tableCard("Tasks, worst first", taskColumns, report.by_task),
      isWhole && [h("h2", "Failed runs"), failed.element],
    ],
  };
}

function headline(report) {
  const estimate = (label, figure, show) => tile(label, show(figure.value), interval(figure, show));
  return tiles(
    estimate("Success", report.success, format.percent), estimate("First try", report.first_try, format.percent),
    estimate("Passed", report.passed, format.percent), estimate("Total score", report.total, format.score),
    estimate("Recovery rate", report.recovery, format.percent), estimate("Mean steps", report.mean_steps, format.score),
    estimate("Wasted steps", report.wasted_share, format.percent), tile("Violations", format.count(report.violations), format.plural(report.loops, "loop")),
    estimate("Cost a run", report.mean_usd, format.dollars));
}

const dimensions = ({ result, process, dimensions: parts }) =>
  card("Dimensions", barChart(Object.entries({ result, process, ...parts }).map(([name, { value }]) =>
    ({ label: format.words(name), tone: value == null ? "plain" : format.scoreTone(value), length: value / 100, text: format.score(value) }))));

const shareBar = (tone, value) => ({ tone, height: value, text: format.percent(value) });

const reliability = ({ pass_at_k: any, pass_pow_k: all }) => all?.length > 0 && card("Success over k trials",
  columnChart(all.slice(0, 6).map((value, i) => ({ label: `k = ${i + 1}`, bars: [shareBar("tool", any[i]), shareBar("accent", value)] }))),
  legend({ tool: "pass@k: at least once", accent: "pass^k: every time" }));

const distribution = ({ distribution: counts }) => counts.some(Boolean) && card("Total scores",
  columnChart(counts.map((runs, i) =>
    ({ label: `${i * 10}+`, bars: [{ tone: format.scoreTone(i * 10 + 5), height: runs / Math.max(...counts), text: runs > 0 && runs }] }))));

const causes = ({ causes: counts }) => counts?.length > 0 && card("Why runs failed",
  barChart(counts.map(({ cause, runs }) => ({ label: format.words(cause), tone: "bad", length: runs / counts[0].runs, text: runs }))));

function toolCosts({ cost_by_tool: costs = [] }) {
  const most = Math.max(...costs.map(({ tokens }) => tokens));
  return most > 0 && card("Cost by tool", barChart(costs.slice(0, 6).map(({ tool, tokens, usd }) =>
    ({ label: tool, tone: "tool", length: tokens / most, text: usd == null ? `${format.tokens(tokens)} tokens` : format.dollars(usd) }))));
}

const trend = ({ trend: points }) => points?.length > 1 && card("Success over evaluations",
  columnChart(points.slice(-8).map(({ evaluation, name, started, success }) =>
    ({ label: h("a", { href: path`/evaluations/${evaluation}` }, name || format.when(started)), bars: [shareBar("accent", success.value)] }))));

function variantName({ name, behind }, { evaluation, leaderboard: [leader] }) {
  const source = (variant) => `${evaluation.id},variant=${variant}`;
  const comparable = name !== leader.name && evaluation?.variants?.includes(name);
  return h(".row", h("span.clip", name), behind && pill("warn", "Behind"),
    comparable && h("a", { href: withQuery("/compare", { a: source(leader.name), b: source(name) }) }, "Compare with the leader"));
}

const mainCause = ({ causes: counts }) => (counts?.length > 0 ? `${format.words(counts[0].cause)} (${counts[0].runs})` : format.unknown);

const nameColumn = ["Name", ({ name }) => h(".clip", name), ".wide"];

const groupColumns = [
  ["Runs", ({ runs }) => format.count(runs), ".number"],
  ["Success", ({ success }) => rate(success)],
  ["Passed", ({ passed }) => rate(passed)],
  ["Score", ({ total }) => scoreMeter(total.value)],
  ["Recovery", ({ recovery }) => format.percent(recovery.value), ".number"],
  ["Violations", ({ violations }) => violations, ".number"],
  ["Commonest cause", mainCause],
];

const isUnstable = ({ success }) => share(success) > 0 && share(success) < 1;

const taskColumns = [
  ["Task", ({ task, name, variant, example }) => taskLink([task, name, variant].filter(Boolean).join(" · ") || "No task", example), ".wide"],
  ["", (task) => isUnstable(task) && pill("warn", "Unstable")],
  ["Type", ({ category }) => h(".clip.muted", category), ".label"],
  ["Success", ({ success }) => rate(success)],
  ["Passed", ({ passed }) => rate(passed)],
  ["Score", ({ total }) => scoreMeter(total)],
  ["Commonest cause", mainCause],
];
