import { meter } from "./components.js";
import { h } from "./dom.js";

/** A column chart. A group is {label, bars}, and a bar is {tone, height from 0 to 1, text}. */
export const columnChart = (groups) =>
  h("ol.chart", groups.map(({ label, bars }) =>
    h("li", h(".bars", bars.map(({ tone, height, text }) => h(`span.${tone}`, { style: { height: `${height * 100}%` } }, h("small", text)))),
      h("small.clip", null, label))));

export const legend = (entries) => h(".legend.row", Object.entries(entries).map(([tone, label]) => h(`span.row.${tone}`, label)));

/** A bar chart. A bar is {label, tone, length from 0 to 1, text}. */
export const barChart = (bars) =>
  h(".bar-chart", bars.map(({ label, tone, length, text }) => [h("span.clip", null, label), meter(tone, length), h("span.number", text)]));
