export const unknown = "–";

const known = (format) => (value) => (value == null ? unknown : format(value));
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export const score = known((value) => String(Math.round(value * 10) / 10));
export const percent = known((share) => `${Math.round(share * 100)}%`);
export const count = known((value) => value.toLocaleString("en"));
export const tokens = known(compact.format);
export const dollars = known((usd) => `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`);
export const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
export const dateTime = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });
export const shortID = (id) => (/^[0-9a-f]{32}$/.test(id) ? id.slice(0, 12) : id);

export const duration = known((ms) => {
  if (ms < 1) return "< 1 ms";
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 3_600_000 ? `${(ms / 60_000).toFixed(1)} min` : `${(ms / 3_600_000).toFixed(1)} h`;
});

/** The milliseconds that a run or step took, or null. */
export const elapsed = ({ start, end }) => (start && end ? Date.parse(end) - Date.parse(start) : null);

/** The time of day for today, else the date as well. */
export function when(time) {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  const day = today ? { second: "2-digit" } : { month: "short", day: "numeric" };
  return date.toLocaleString([], { ...day, hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
}

/** Turns a name such as wrong_order into "Wrong order". */
export const words = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

export const totalTokens = (usage) =>
  usage.input_tokens == null && usage.output_tokens == null ? null : usage.input_tokens + usage.output_tokens;

const tones = {
  good: ["passed", "recovered", "reached", "finished", "better", "yes"],
  warn: ["warning", "reported", "late", "partial", "interrupted", "disagreement", "unanswered", "redundant"],
  bad: ["failed", "error", "ignored", "stuck", "missed", "worse", "violating", "no"],
  accent: ["running"],
};

/** The colour class of an outcome, status or severity. */
export const toneOf = (word) => Object.keys(tones).find((tone) => tones[tone].includes(word)) ?? "plain";

export const scoreTone = (value) => (value >= 75 ? "good" : value >= 50 ? "warn" : "bad");
