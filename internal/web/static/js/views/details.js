// The three panels beside the timeline.
import { answer, facts, pill, section, status, verdict } from "../components.js";
import { code, disclosure, prose } from "../content.js";
import { h } from "../dom.js";
import * as format from "../format.js";
import { markPills } from "./marks.js";
import { kindIcon, stepName } from "./timeline.js";

/** A section with an entry for each item, or nothing. */
const listed = (title, items, entry) => items?.length > 0 && section(title, items.map(entry));

const finding = ({ severity, kind, message, evidence, suggestion, points }, link) =>
  h(`.finding.${format.toneOf(severity)}`,
    h(".row", h("b.toned", format.words(kind)), link, h("span.grow"), points > 0 && h("span.muted", `−${format.score(points)} points`)),
    h("p", message), evidence && link !== undefined && code(evidence), suggestion && h("p.muted", suggestion));

function message({ role, text, tool_calls: calls = [], tool_results: results = [] }) {
  if (role === "system") return disclosure("System prompt", () => prose(text ?? ""));
  return section(role, text && prose(text), calls.map(toolCall), results.map(({ content }) => code(content)));
}

const toolCall = (call) => [h("b.mono", call.name), code(call.arguments), call.result && code(call.result)];

const httpCall = ({ method, url, status: reply, refused }) => h("p.mono.prose", `${method} ${url} → ${refused ? "refused" : (reply ?? "no answer")}`);

export function stepPanel(step, index, mark) {
  return [
    h(".row.wrap", kindIcon(step), h("h2.clip", stepName(step)), h("span.muted.grow", `step ${index}`), markPills(step, mark)),
    mark.findings.map((item) => finding(item)),
    listed("Checkpoint", mark.checkpoints, ({ name }) => h("p", name)),
    step.error && step.error !== step.result && section("Error", code(step.error)),
    step.kind === "llm" ? modelCall(step) : toolUse(step),
    facts({
      Started: step.start && format.dateTime(step.start), Took: step.end && format.duration(format.elapsed(step)),
      "First chunk": step.first_chunk_seconds && format.duration(step.first_chunk_seconds * 1000),
      "Tokens in": step.input_tokens, Cached: step.cached_tokens, Out: step.output_tokens, Finish: step.finish_reason,
      Provider: step.provider, Server: step.mcp?.server, "Called as": step.called_as, "Error type": step.error_type,
      "Failure seen by": step.failed_by, "Context changed": step.context_changes?.join(", "), Capture: step.capture,
      Seen: step.observed ? "on the wire" : "in messages", Replayed: step.replayed && "yes",
    }),
    disclosure("JSON", () => code(step)),
  ];
}

const modelCall = (step) => [
  step.input?.map(message),
  step.reasoning && section("Reasoning", prose(step.reasoning)),
  step.text && section("Reply", prose(step.text)),
  listed("Tool calls", step.tool_calls, toolCall),
  listed("Tools run by the provider", step.provider_tools, toolCall),
];

const result = (step) =>
  section("Result", step.result ? code(step.result) : h("p.muted", "None was recorded."), step.structured && code(step.structured));

// A failed call's result leads, since long arguments would push it out of sight.
const toolUse = (step) => [
  step.status === "error" && result(step),
  step.arguments != null && section("Arguments", code(step.arguments)),
  step.status !== "error" && result(step),
  listed("Asked of the user", step.elicitations, ({ message: text, action }) => prose(`${text ?? ""} → ${action ?? "no answer"}`)),
  listed("HTTP requests", step.http_calls, httpCall),
];

/** stepLink makes a link to a step from its index. */
export function findingsPanel({ scorecard: card }, stepLink) {
  const findings = card.findings ?? [];
  return [
    findings.length > 0 ? findings.map((item) => finding(item, stepLink(item.step))) : h("p.muted", "No points were lost."),
    listed("Checkpoints", card.checkpoints, ({ name, outcome, step, detail }) =>
      h(".check", status(outcome), h("span", name, h("p.muted", detail)), stepLink(step))),
    listed("Expected", card.assertions, ({ name, held, detail, decided_by: by }) =>
      h(".check", verdict(held), h("span", name, h("p.muted", detail)), by && h("span.muted", `by ${by}`))),
    listed("Failure episodes", card.episodes, ({ outcome, tool, layer, steps }) =>
      h(".check", status(outcome), h("span", `${tool || layer}, ${format.plural(steps?.length ?? 0, "failed attempt")}`), stepLink(steps?.[0]))),
    listed("Questions that rules could not decide", card.opinions, ({ question, choice, step, verdicts = [], ruling }) =>
      h(".check", answer(choice), h("span", question,
        verdicts.map((by) => h("p.muted", `${by.model}: ${by.error ?? by.choice ?? "cannot tell"}. ${by.reasoning ?? ""}`)),
        ruling && h("p.muted", `A person decided: ${[ruling.choice, ruling.cause, ruling.ambiguous && "ambiguous task", ruling.note].filter(Boolean).join(" · ")}`)),
      stepLink(step))),
  ];
}

export function runPanel(doc, history) {
  const card = doc.scorecard;
  return [
    facts({
      Id: doc.id, Trace: doc.trace_id !== doc.id && doc.trace_id, Conversation: doc.conversation_id, Closed: doc.close_reason,
      "Exit code": doc.exit_code, Rubric: card.rubric, "Scored by": card.scored_by, "Faults never met": doc.unfired_faults?.join(", "),
    }),
    doc.output && section("Output", prose(doc.output)),
    listed("Cost by tool", card.cost.by_tool, ({ tool, calls, tokens, usd }) =>
      h(".row", h("span.mono.grow.clip", tool), h("span.muted", `${format.plural(calls, "call")} · ${format.tokens(tokens)} tokens · ${format.dollars(usd)}`))),
    listed("Tools offered", doc.tools, ({ name, effect, description, input_schema: schema }) =>
      disclosure([h("span.mono", name), " ", effect && pill("plain", effect)], () => [description && prose(description), schema && code(schema)])),
    listed("Files written", doc.files, (file) => disclosure(`${file.path} (${format.plural(file.size, "byte")})`, () => code(file.content ?? ""))),
    listed("Other HTTP requests", doc.http_calls, httpCall),
    doc.world && disclosure("Final state of the mock world", () => code(doc.world)),
    doc.context && disclosure("Earlier conversation, not scored", () => doc.context.map(message)),
    listed("Earlier scorecards", history, ({ replaced, scorecard: old }) =>
      disclosure(`${format.score(old.total)} by ${old.scored_by}, replaced ${format.when(replaced)}`, () => code(old))),
  ];
}
