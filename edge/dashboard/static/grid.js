// The grid and its key, and moving about in it.
import { BOXES, INDEXES, borders, describe, place } from "./cells.js";
import { $, make, setAttribute, setText } from "./dom.js";
import { correct, digitOf, edit } from "./editor.js";
import { spoils } from "./news.js";
import { addView, shownPuzzle, shownResult, state } from "./state.js";

const KEY = [
  ["given", "Printed"],
  ["entry", "Written"],
  ["solution", "Solution"],
  ["repair", "Repaired"],
  ["doubtful", "Doubtful"],
  ["mistake", "Mistake"],
  ["conflict", "Clash"],
  ["hinted", "Hint"],
];
const cells = INDEXES.map((index) => make("div", { role: "gridcell", tabIndex: index ? -1 : 0 }));
const key = KEY.map(([mark, name]) =>
  make("li", {}, make("span", { className: `cell ${mark}`, ariaHidden: "true" }, mark === "hinted" ? "" : "5"), name),
);

export function shownHint() {
  const { hint, index } = state.device;
  return hint && hint.result === shownResult()?.id && hint.puzzle === index ? hint : null;
}

function fill(element, cell, index, diagonal) {
  const { row, col } = place(index);
  const shaded = diagonal && (row === col || row + col === 10);
  setText(element, String(cell.digit));
  setAttribute(element, "class", ["cell", ...cell.marks, ...(shaded ? ["shaded"] : [])].join(" "));
  setAttribute(element, "data-note", cell.note);
  setAttribute(element, "aria-label", `Row ${row}, column ${col}: ${cell.words}`);
}

function draw() {
  const puzzle = spoils(shownResult()) ? { ...shownPuzzle(), solution: null } : shownPuzzle();
  const described = INDEXES.map((index) => describe(puzzle, shownHint(), index));
  const diagonal = puzzle?.kind === "diagonal";
  cells.forEach((element, index) => fill(element, described[index], index, diagonal));
  key.forEach((item, position) => (item.hidden = !described.some((cell) => cell.marks.includes(KEY[position][0]))));
  setAttribute($("borders"), "d", borders(puzzle?.regions ?? BOXES));
  setAttribute($("diagonals"), "hidden", diagonal ? null : "");
  setAttribute($("grid"), "aria-disabled", !puzzle);
  setAttribute($("grid"), "aria-busy", state.busy.has("correct"));
}

function neighbour(index, pressed) {
  const { row, col } = place(index);
  const steps = { ArrowLeft: -(col > 1), ArrowRight: +(col < 9), ArrowUp: -9 * (row > 1), ArrowDown: 9 * (row < 9), Home: 1 - col, End: 9 - col };
  return cells[index + steps[pressed]];
}

function press(event, index) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const next = neighbour(index, event.key);
  if (next) next.focus();
  else if (digitOf(event.key) !== null) correct(index, digitOf(event.key));
  else if (["Enter", " "].includes(event.key)) edit(index);
  else return;
  event.preventDefault();
}

cells.forEach((cell, index) => {
  cell.onclick = () => edit(index);
  cell.onkeydown = (event) => press(event, index);
  cell.onfocus = () => cells.forEach((other) => (other.tabIndex = other === cell ? 0 : -1));
});
for (let first = 0; first < 81; first += 9) $("grid").append(make("div", { role: "row" }, ...cells.slice(first, first + 9)));
$("legend").append(...key);
addView(draw);
