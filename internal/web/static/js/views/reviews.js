import { get, path, send, withQuery } from "../api.js";
import { answer, empty, facts, heading, section, status, tabs, toast } from "../components.js";
import { code, disclosure, prose } from "../content.js";
import { h } from "../dom.js";
import * as format from "../format.js";
import { navigate } from "../router.js";

const longestQueue = 500;

export async function reviewsView({ query, signal }) {
  const title = "Review";
  const { decided } = query;
  const items = await get("/reviews", { decided, waiting: !decided, limit: longestQueue }, signal);
  const bar = tabs(["Waiting", "Decided"], (index) => navigate(withQuery("/reviews", { decided: index === 1 })));
  bar.select(decided ? 1 : 0);
  const top = heading(title, "Questions on which judges disagreed, and a sample of those on which they did not", bar.element);
  if (items.length === 0) return { title, content: [top, decided ? empty("Nothing has been decided yet") : nothingWaits()] };

  const listed = items.find(({ id }) => String(id) === query.item) ?? items[0];
  const addressOf = (other) => withQuery("/reviews", { decided, item: other?.id });
  const [item, doc, causes] = await Promise.all(
    [path`/reviews/${listed.id}`, path`/runs/${listed.run}`, "/causes"].map((address) => get(address, {}, signal)));
  const list = h("nav.card", { "aria-label": "Queue" }, items.map((other) =>
    h("a", { href: addressOf(other), "aria-current": other === listed }, h("span.clamp", other.question),
      h("span.row", status(other.reason), h("span.mono.muted.clip", format.shortID(other.run))))));
  const next = () => navigate(addressOf(items[items.indexOf(listed) + 1]));
  return {
    title,
    content: [top, h(".queue", list, h(".stack", evidence(item, doc), decisionForm(item, causes, next)))],
    shown: () => list.querySelector('[aria-current="true"]').scrollIntoView({ block: "nearest" }),
  };
}

const nothingWaits = () => empty("Nothing waits for review", "With a judge configured, its disagreements and a sample of its full and zero scores arrive here. Your decisions calibrate it.");

function evidence(item, doc) {
  const said = doc.steps.flatMap((step) => [
    ...(step.input ?? []).filter(({ role }) => role === "user").map(({ text = "" }) => ["User", text]),
    ...(step.text ? [["Agent", step.text]] : []),
  ]);
  const request = said.find(([who]) => who === "User")?.[1];
  const reply = doc.output || said.findLast(([who]) => who === "Agent")?.[1];
  return h("article.card.padded.stack",
    h("h2.question", item.question),
    facts({ Run: h("a", { href: path`/runs/${doc.id}` }, format.shortID(doc.id)), Agent: doc.agent, Task: doc.task, Queued: format.when(item.created) }),
    request && section("Request", prose(request)),
    reply && section("Answer", prose(reply)),
    item.brief?.evidence && item.brief.evidence !== reply && section("Evidence", code(item.brief.evidence)),
    said.length > 2 && disclosure("The whole conversation", () => said.map(([who, text]) => section(who, prose(text)))),
    item.brief && disclosure("All that the judge was shown", () => Object.entries(item.brief).map(([name, part]) => section(name, code(part)))),
    h(".columns", item.verdicts?.map((verdict) =>
      h(".card.padded.stack.tight", h(".row", h("b.clip.grow", verdict.judge), answer(choiceOf(verdict) || verdict.cause)),
        h("p.prose.muted", verdict.reasoning)))));
}

const held = { yes: true, no: false };

/** The answer in a verdict or a decision, which has yes and no as "held". */
const choiceOf = (given) => (given?.held == null ? (given?.choice ?? "") : given.held ? "yes" : "no");

function decisionForm({ id, decision, choices = Object.keys(held) }, causes, onSaved) {
  const option = (value, label = format.words(value)) =>
    h("label.button", h("input", { type: "radio", name: "choice", value, checked: choiceOf(decision) === value }), label);
  // A question about the cause is answered in the menu of causes.
  const asksForCause = choices.length > 2 && choices.every((choice) => causes.includes(choice));
  const form = h("form.card.padded.stack",
    h("h2", "Your decision"),
    h(".row.wrap",
      !asksForCause && h("fieldset.row.wrap", { "aria-label": "Answer" }, choices.map((value) => option(value)), option("", "Leave as judged")),
      h("select", { name: "cause", "aria-label": "Cause" }, h("option", { value: "" }, "Keep the cause"),
        causes.map((cause) => h("option", { value: cause, selected: cause === decision?.cause }, format.words(cause)))),
      h("label.row", h("input", { type: "checkbox", name: "ambiguous", checked: decision?.ambiguous }), "The task itself is ambiguous")),
    h("textarea", { name: "note", rows: 2, placeholder: "Why? (optional)", "aria-label": "Note" }, decision?.note),
    h(".row", h("button.button.primary", { type: "submit" }, "Save and go on"), decision && h("span.muted", `Decided ${format.dateTime(decision.at)}`)));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const { choice, cause, ambiguous, note } = Object.fromEntries(new FormData(form));
    const given = Object.hasOwn(held, choice) ? { held: held[choice] } : { choice };
    await send("PUT", path`/reviews/${id}/decision`, { ...given, cause, ambiguous: Boolean(ambiguous), note });
    toast("Decision saved");
    onSaved();
  });
  return form;
}
