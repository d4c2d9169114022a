import { extent, meter } from "../components.js";
import { readable } from "../content.js";
import { h, icon } from "../dom.js";
import * as format from "../format.js";
import { markPills, markTone } from "./marks.js";

const previewLength = 240;

const toneOfKind = (step) => (step.status === "error" ? "bad" : step.kind === "llm" ? "accent" : "tool");

export const kindIcon = (step) => h(`span.kind.${toneOfKind(step)}`, icon(step.kind === "llm" ? "llm" : "tool"));

export const stepName = (step) => (step.kind === "llm" ? step.model || "Model" : step.name);

function preview(step) {
  if (step.kind !== "llm") return h("span.mono.muted", readable(step.arguments ?? "", 0).text.slice(0, previewLength));
  const calls = step.tool_calls?.map((call) => call.name).join(", ");
  return h("span.muted", (step.text || step.error || (calls && `→ ${calls}`) || step.reasoning || "").slice(0, previewLength));
}

/** The run's time span, or null if its steps have no times. */
function clockOf(steps) {
  const times = steps.flatMap(({ start, end }) => (start && end ? [Date.parse(start), Date.parse(end)] : []));
  const first = times.reduce((a, b) => Math.min(a, b), Infinity);
  const length = times.reduce((a, b) => Math.max(a, b), -Infinity) - first;
  return length > 0 ? (time) => (Date.parse(time) - first) / length : null;
}

function stepRow(step, index, mark, clock) {
  const pills = markPills(step, mark);
  const took = format.elapsed(step);
  const row = h("li.step", { id: `step-${index}`, role: "option", "aria-selected": false, "data-step": index },
    h("span.number", index), kindIcon(step),
    h("span.clip", step.thread > 0 && h("span.muted", `thread ${step.thread} · `), h("b", stepName(step)), preview(step)),
    h("span.row", pills),
    clock && [
      h("span.timing", took != null && meter(toneOfKind(step), clock(step.end), clock(step.start))),
      h("span.timing.number", format.duration(took)),
    ]);
  row.classList.toggle("marked", pills.length > 0);
  row.classList.toggle("in-loop", mark.loop != null);
  row.classList.toggle("wrong-turn", mark.wrongTurn === true);
  return row;
}

const turnRows = (step, index) => (step.input ?? []).filter(({ role }) => role === "user").map(({ text = "" }) =>
  h("li.turn", { role: "presentation", "data-step": index }, h("span.kind.plain", icon("user")), h("span.clip", text.slice(0, previewLength))));

/** A line a step, under an overview of the whole run. onSelect gets the index of the chosen step. */
export function timeline(steps, marks, onSelect) {
  const clock = clockOf(steps);
  const rows = steps.map((step, index) => stepRow(step, index, marks[index], clock));
  const list = h(`ol.body${clock ? ".timed" : ""}`, { role: "listbox", tabindex: 0, "aria-label": "Steps" },
    rows.map((row, index) => [turnRows(steps[index], index), row]));
  const place = (index) => extent(index / steps.length, (index + 1) / steps.length);
  const cursor = h("i.cursor");
  const minimap = h(".minimap", { "aria-hidden": true }, steps.map((step, index) => {
    const tone = markTone(step, marks[index]);
    return tone && h(`i.${tone}`, { style: place(index) });
  }), cursor);
  let selected = -1;

  function select(index, block = "nearest") {
    if (!rows[index]) return;
    rows[selected]?.setAttribute("aria-selected", false);
    rows[(selected = index)].setAttribute("aria-selected", true);
    list.setAttribute("aria-activedescendant", rows[index].id);
    Object.assign(cursor.style, place(index));
    if (rows[index].offsetParent === null) onlyMarked.click();
    rows[index].scrollIntoView({ block, container: "nearest" });
    onSelect(index);
  }

  function move(by, marked = onlyMarked.checked) {
    let index = selected + by;
    while (marked && rows[index]?.classList.contains("marked") === false) index += by;
    select(index);
  }

  const onlyMarked = h("input", { type: "checkbox", onchange: () => list.classList.toggle("only-marked", onlyMarked.checked) });
  list.addEventListener("click", (event) => select(Number(event.target.closest("[data-step]")?.dataset.step)));
  list.addEventListener("keydown", (event) => {
    const act = { ArrowDown: () => move(1), ArrowUp: () => move(-1), Home: () => select(0), End: () => select(rows.length - 1) }[event.key];
    if (act) event.preventDefault();
    act?.();
  });
  minimap.addEventListener("click", (event) => {
    const { left, width } = minimap.getBoundingClientRect();
    select(Math.floor(((event.clientX - left) / width) * steps.length), "center");
  });

  const element = h("section.card.pane",
    h("header", h("h2", "Timeline"), h("span.muted.grow.clip.subtitle", "j and k move; n goes to the next marked step"), h("label.row.muted", onlyMarked, "Marked only")),
    minimap, steps.length > 0 ? list : h(".empty", h("h2", "No steps"), h("p", "No model or tool call was seen in this run.")));
  return { element, select, move };
}
