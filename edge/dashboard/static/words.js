// The words for what a device reports. A value that this page has never heard of is shown as it came.

const USUAL_SIZE = 9;
const MOST_NAMED_MARKS = 2;
// What a reading can be corrected to. The device says why, if the puzzle cannot be that.
export const KINDS = ["classic", "diagonal", "windoku", "jigsaw", "killer", "samurai"];
const STATUSES = new Map([
  ["solved", "Solved"],
  ["ambiguous", "More than one solution"],
  ["invalid", "No solution"],
  ["unreadable", "Could not be read"],
  ["no_grid", "No grid in view"],
  ["error", "No picture"],
]);
const TRIGGERS = new Map([
  ["auto", "Auto scan"],
  ["button", "Button"],
  ["command", "Capture"],
  ["upload", "Upload"],
  ["correction", "Correction"],
]);

export const sentence = (word) => word.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
export const statusName = (status) => STATUSES.get(status) ?? sentence(status);
export const gridStatusName = (grid) =>
  grid.reason_code === "unknown_rules" ? "Rules not known" : statusName(grid.status);
export const triggerName = (trigger) => trigger && (TRIGGERS.get(trigger) ?? sentence(trigger));
export const count = (number, noun) => `${number}\u00a0${noun}${number === 1 ? "" : "s"}`;
export const list = (...parts) => parts.filter(Boolean).join(" · ");
export const percent = (fraction) => `${Math.round(fraction * 100)}%`;
export const fullStop = (text) => (/[.!?…]$/.test(text) ? text : `${text}.`);
export const fileSize = (bytes) => `${bytes.toLocaleString("en")} bytes`;

export const sizeName = (size) => `${size}\u00a0×\u00a0${size}`;

/** As players write it: "Hidden single", and "XY-chain". */
export function techniqueName(technique) {
  return sentence(technique.replace(/^([v-z]+)_/, (_, letters) => `${letters.toUpperCase()}-`));
}

function markedRules(constraints) {
  return [...new Set(constraints.filter(({ cells }) => cells.length).map(({ rule }) => rule))];
}

/** A variant goes by its marks, if it has few kinds of them. A grid has `constraints`, and a listed game `marks`. */
export function kindName({ kind, symbols, size = symbols.length, constraints = [], marks = markedRules(constraints) }) {
  const name = marks.length && marks.length <= MOST_NAMED_MARKS ? marks.join(", ").replaceAll("-", " ") : kind;
  return sentence(name) + (size === USUAL_SIZE ? "" : ` ${sizeName(size)}`);
}

/** A grid that could not be read is "classic" only for want of anything else, so it gets no name. */
export const knownKindName = (grid) => (grid.status === "unreadable" && grid.kind === "classic" ? "" : kindName(grid));

/** A result in a few words, such as "Solved · Killer · 2 mistakes". */
export function outcome({ status, grids, main, cube }) {
  if (cube) return list(statusName(status), "Cube");
  if (grids.length > 1) {
    const solved = grids.filter((grid) => grid.status === "solved");
    return `${solved.length} of ${grids.length} puzzles solved`;
  }
  const grid = grids[main ?? 0];
  const mistakes = grid?.mistakes.length;
  const unchecked = status === "solved" && grid?.doubtful.length && `${grid.doubtful.length}\u00a0not\u00a0checked`;
  return list(
    grid ? gridStatusName(grid) : statusName(status),
    grid && knownKindName(grid),
    mistakes && count(mistakes, "mistake"),
    unchecked,
  );
}

const TODAY = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const OTHER_DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function when(time) {
  const date = new Date(time ?? NaN);
  if (Number.isNaN(date.getTime())) return "";
  return (date.toDateString() === new Date().toDateString() ? TODAY : OTHER_DAY).format(date);
}

export function duration(seconds) {
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (hours >= 24) return `${Math.floor(hours / 24)} d ${hours % 24} h`;
  if (hours) return `${hours} h ${minutes % 60} min`;
  return minutes ? `${minutes} min` : `${Math.floor(seconds)} s`;
}

/** As a stopwatch shows it: 4:05, or 1:04:05. */
export function stopwatch(seconds) {
  const twoDigits = (number) => String(Math.floor(number) % 60).padStart(2, "0");
  const hours = Math.floor(seconds / 3600);
  const start = hours ? `${hours}:${twoDigits(seconds / 60)}` : Math.floor(seconds / 60);
  return `${start}:${twoDigits(seconds)}`;
}
