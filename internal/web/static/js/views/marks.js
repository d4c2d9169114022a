import { pill } from "../components.js";
import * as format from "../format.js";

/** Gathers, for each step, what the scorecard says about it. */
export function marksOf({ steps, scorecard: card }) {
  const marks = steps.map(() => ({ findings: [], checkpoints: [] }));
  const at = (index) => marks[index] ?? { findings: [], checkpoints: [] };
  for (const loop of card.loops ?? []) loop.steps?.forEach((index) => (at(index).loop = loop));
  for (const episode of card.episodes ?? []) at(episode.end_step ?? episode.steps?.at(-1)).settles = episode;
  for (const checkpoint of card.checkpoints ?? []) at(checkpoint.step).checkpoints.push(checkpoint);
  for (const finding of card.findings ?? []) at(finding.step).findings.push(finding);
  at(card.diagnosis?.step).wrongTurn = true;
  return marks;
}

export function markPills(step, mark) {
  const pills = [
    step.status !== "ok" && pill(format.toneOf(step.status), format.words(step.status)),
    mark.loop && pill("warn", "Loop", "loop"),
    !mark.loop && step.kind === "tool" && step.label === "redundant" && pill("warn", "Redundant"),
    step.label === "violating" && pill("bad", "Violation", "alert"),
    mark.settles && pill(format.toneOf(mark.settles.outcome), format.words(mark.settles.outcome)),
    ...mark.checkpoints.map(({ outcome }) => pill(format.toneOf(outcome), outcome === "late" ? "Late checkpoint" : "Checkpoint", "flag")),
    step.fault && pill("plain", `Injected ${step.fault}`),
    step.guarded && pill("plain", "Guarded"),
    mark.wrongTurn && pill("bad.solid", "Wrong turn"),
  ].filter(Boolean);
  if (pills.length > 0) return pills;
  return mark.findings.slice(0, 1).map(({ severity, kind }) => pill(format.toneOf(severity), format.words(kind)));
}

/** The colour of a step in the overview, or nothing for an ordinary one. */
export function markTone(step, mark) {
  if (mark.wrongTurn || step.status === "error" || step.label === "violating") return "bad";
  if (mark.loop || step.label === "redundant") return "warn";
  return (mark.checkpoints.length > 0 || mark.settles?.outcome === "recovered") && "good";
}
