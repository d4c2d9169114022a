import { get, path, withQuery } from "../api.js";
import { empty, heading, meter, status, table } from "../components.js";
import { h } from "../dom.js";
import * as format from "../format.js";
import { navigate } from "../router.js";

export const evaluationName = ({ name, id }) => name || format.shortID(id);

export async function evaluationsView({ signal }) {
  const title = "Evaluations";
  const evaluations = await get("/evaluations", {}, signal);
  const picked = new Set();
  const compare = h("button.button.primary", {
    type: "button", disabled: true,
    onclick() {
      const [b, a] = evaluations.filter((evaluation) => picked.has(evaluation));
      navigate(withQuery("/compare", { a: a.id, b: b.id }));
    },
  }, "Compare");
  const pick = (evaluation) => h("input", {
    type: "checkbox", "aria-label": `Compare ${evaluationName(evaluation)}`,
    onchange() {
      if (!picked.delete(evaluation)) picked.add(evaluation);
      compare.disabled = picked.size !== 2;
    },
  });
  if (evaluations.length === 0) {
    const advice = "An evaluation runs your agent on a suite of tasks in a mocked world, several times each.";
    return { title, content: [heading(title), empty("No evaluations yet", advice, "wirescore init suite && wirescore eval suite -- python agent.py")] };
  }
  return { title, content: [heading(title, "Open one for its report, or tick two to compare them", compare), h(".card", table([["", pick], ...columns], evaluations))] };
}

const columns = [
  ["Evaluation", (e) => [
    h("a.title.clip", { href: path`/evaluations/${e.id}` }, evaluationName(e)),
    h(".clip.muted.subtitle", [e.suite, e.command?.join(" ")].filter(Boolean).join(" · ")),
  ], ".wide"],
  ["Status", (e) => status(e.status)],
  ["Passed", (e) => e.runs > 0 && h("span.row", meter(format.scoreTone((100 * e.passed) / e.runs), e.passed / e.runs), format.percent(e.passed / e.runs))],
  ["Runs", (e) => (e.runs < e.planned ? `${e.runs} of ${e.planned}` : format.count(e.runs)), ".number"],
  ["Trials", (e) => e.trials, ".number"],
  ["Variants", (e) => h(".clip", e.variants?.join(", ") || format.unknown), ".label"],
  ["Took", (e) => format.duration(format.elapsed({ start: e.started, end: e.finished })), ".number"],
  ["Started", (e) => h("span.muted", format.when(e.started)), ".number"],
];
