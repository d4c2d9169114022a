import { get, path, withQuery } from "../api.js";
import { callout, facts, pinButton, scoreTile, status, tabs, tile, tiles } from "../components.js";
import { fill, h, icon } from "../dom.js";
import * as format from "../format.js";
import { shortcuts } from "../router.js";
import { findingsPanel, runPanel, stepPanel } from "./details.js";
import { marksOf } from "./marks.js";
import { timeline } from "./timeline.js";

export async function runView({ id, query, signal }) {
  const doc = await get(path`/runs/${id}`, {}, signal);
  const address = path`/runs/${doc.id}`;
  const [summary, earlier] = await Promise.all([get(`${address}/summary`, {}, signal), get(`${address}/history`, {}, signal)]);
  const { diagnosis, findings } = doc.scorecard;
  const marks = marksOf(doc);
  let chosen = 0;

  const goTo = (index) => steps.select(index, "center");
  const stepLink = (index) => index != null && h("a", {
    href: `${address}?step=${index}`,
    onclick(event) {
      event.preventDefault();
      event.stopPropagation();
      goTo(index);
    },
  }, `step ${index}`);
  const panels = [
    () => doc.steps[chosen] && stepPanel(doc.steps[chosen], chosen, marks[chosen]),
    () => findingsPanel(doc, stepLink),
    () => runPanel(doc, earlier),
  ];
  const panel = h(".body.padded.stack", { id: "details", tabindex: 0 });
  const bar = tabs(["Step", `Findings (${findings?.length ?? 0})`, "Run"], showPanel);
  function showPanel(index) {
    bar.select(index);
    fill(panel, panels[index]()).scrollTop = 0;
  }
  const steps = timeline(doc.steps, marks, (index) => {
    chosen = index;
    showPanel(0);
    history.replaceState(null, "", `${address}?step=${index}`);
  });
  const panes = h(".panes", steps.element, h("section.card.pane", h("header", bar.element), panel));

  shortcuts(signal, { j: () => steps.move(1), k: () => steps.move(-1), n: () => steps.move(1, true), p: () => steps.move(-1, true) });
  return {
    title: summary.title || doc.id,
    content: [header(doc, summary), scores(doc, summary), notices(doc), diagnosis && diagnosisBanner(diagnosis, goTo), panes],
    shown() {
      panes.style.setProperty("--above", `${panes.offsetTop + 20}px`);
      const first = [query.step, diagnosis?.step, 0].find((index) => doc.steps[index ?? -1]);
      if (first != null) goTo(Number(first));
      if (first == null || (query.step == null && diagnosis && diagnosis.step == null)) showPanel(1);
    },
  };
}

function header(doc, summary) {
  const filterLink = (name) => doc[name] && h("a", { href: withQuery("/runs", { [name]: doc[name] }) }, doc[name]);
  return h("header.run-head.stack.tight",
    h(".row", status(summary.outcome), h("h1.clip.grow", { title: summary.title }, summary.title || doc.id), pinButton(summary),
      h("a.button", { href: path`/api/runs/${doc.id}`, download: `${doc.id}.json` }, icon("download"), "JSON")),
    facts({
      Run: h("span.mono", format.shortID(doc.id)), Agent: filterLink("agent"), Version: filterLink("agent_version"), Task: filterLink("task"),
      Evaluation: doc.evaluation && h("a", { href: path`/evaluations/${doc.evaluation}` }, format.shortID(doc.evaluation)),
      Variant: filterLink("variant"), Trial: doc.trial, Source: doc.source,
      [doc.start ? "Started" : "Saved"]: format.dateTime(summary.started), Took: summary.duration_ms && format.duration(summary.duration_ms),
    }));
}

function scores({ scorecard: card }, summary) {
  const { episodes, recovered } = card.recovery;
  const tokens = format.totalTokens(card.cost);
  return tiles(
    scoreTile("Total", card.total), scoreTile("Result", card.result, card.task ? "nothing decided" : "no task"), scoreTile("Process", card.process),
    scoreTile("Soundness", card.dimensions.soundness), scoreTile("Efficiency", card.dimensions.efficiency),
    tile("Recovery", format.score(card.dimensions.recovery), episodes > 0 ? `${recovered} of ${episodes} recovered` : "no failures"),
    tile("Tool calls", format.count(summary.tool_calls), `${card.wasted_steps} wasted`),
    tile("Cost", format.dollars(card.cost.usd), tokens == null ? "usage unknown" : `${format.tokens(tokens)} tokens`));
}

const notices = (doc) => [
  doc.partial && "Steps are missing from this run, so its scores stay out of the metrics.",
  doc.content_omitted && "The content of this run was not exported. It was scored from fingerprints and flags.",
  doc.spoiled && `The environment spoiled this trial: ${doc.spoiled}`,
  doc.replay && "This run was replayed from a recording, and is no independent trial.",
].map((text) => text && callout("warn", "alert", text));

const diagnosisBanner = ({ step, cause, summary, suggestion }, goTo) =>
  callout("bad", "alert", [h("p", h("b", cause && `${format.words(cause)}. `), summary), h("p.muted", suggestion)],
    step != null && h("button.button", { type: "button", id: "wrong-turn", onclick: () => goTo(step) }, `Wrong turn: step ${step}`));
