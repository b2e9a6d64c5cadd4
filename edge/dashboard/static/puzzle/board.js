// Draws the board and its key, and zooms in on it.
import { $, make, setAttribute } from "../dom.js";
import { hold, isCorrecting } from "../show.js";
import { addView, state } from "../state.js";
import { describer } from "./cells.js";
import { pendingCorrections } from "./corrections.js";
import { shownHint, slideOf } from "./hints.js";
import { BLANK, GAP } from "./layout.js";
import { options, setOption } from "./options.js";
import { draftMarks, slideMarks } from "./overlay.js";
import { position } from "./position.js";
import { margins, printOf } from "./print.js";
import { toggleDraftCell } from "./rules.js";
import { select, selectedCell } from "./writing.js";

const ZOOMED_COLUMNS = 9.4; // The part of a cell at the edge shows that there is more.
const LEAST_ZOOM = 1.6;
const SMALLEST_TOUCHED_PX = 24; // Touching a smaller cell zooms in on it.
const KEY = {
  given: "Printed",
  entry: "Written",
  solution: "Solution",
  repair: "Repaired",
  "sum-repair": "Sum repaired",
  doubtful: "Doubtful",
  unseen: "Not seen",
  pending: "Not checked yet",
  mistake: "Mistake",
  conflict: "Clash",
  hinted: "Hint",
};

const keyItems = Object.entries(KEY).map(([mark, name]) => {
  const sample = make("span", { className: "symbol" }, ["hinted", "sum-repair", "unseen"].includes(mark) ? "" : "5");
  const item = make("li", {}, make("span", { className: `cell ${mark}`, ariaHidden: "true" }, sample), name);
  return { mark, item };
});
const drawn = new WeakMap(); // What each cell's element shows.
let built = { layout: null, shape: "" };
let elements = [];
let inView = {}; // What the zoomed board was last scrolled to.

export const cellElement = (index) => elements[index];
export const canZoom = (layout) => layout.columns > ZOOMED_COLUMNS || layout.cages.length + layout.shapes.length > 0;

/** The cells' elements outlast a correction, so that the keyboard's focus stays where it was. */
function build(layout) {
  const shape = `${layout.columns} ${layout.cells}`;
  if (shape !== built.shape) buildCells(layout);
  built = { layout, shape };
  const style = $("sheet").style;
  style.setProperty("--columns", layout.columns);
  style.setProperty("--note-columns", Math.ceil(Math.sqrt(layout.symbols.length)));
  $("sheet").classList.toggle("caged", layout.cages.length > 0);
  $("sheet").classList.toggle("wide-symbols", layout.symbols.at(-1).length > 1);
  const { left, top, right, bottom } = margins(layout);
  const [width, height] = [left + layout.columns + right, top + layout.rows + bottom];
  const across = Math.max(width, height);
  const room = [top, right + (across - width) / 2, bottom, left + (across - width) / 2];
  style.setProperty("--across", across);
  $("ruled").style.margin = room.map((cells) => `calc(var(--cell) * ${cells})`).join(" ");
  for (const id of ["lines", "overlay"]) $(id).setAttribute("viewBox", `0 0 ${layout.columns} ${layout.rows}`);
  $("lines").replaceChildren(...printOf(layout));
}

function buildCells(layout) {
  elements = layout.givens.map((given, index) => {
    if (given === GAP) return make("div", { role: "none" });
    const cell = make("div", { role: "gridcell", tabIndex: -1, ariaColIndex: layout.place(index).col });
    cell.dataset.index = index;
    return cell;
  });
  const rows = Array.from({ length: layout.rows }, (_, row) => {
    return make("div", { role: "row" }, ...elements.slice(row * layout.columns, (row + 1) * layout.columns));
  });
  $("grid").replaceChildren(...rows);
}

function noteElement(layout, { symbol, mark, place, digit }, chosenSymbol) {
  const note = make("i", { className: mark || (symbol === chosenSymbol ? "same" : "") }, symbol);
  const across = Math.ceil(Math.sqrt(layout.symbols.length));
  note.dataset.digit = digit;
  note.style.gridArea = `${Math.floor(place / across) + 1} / ${(place % across) + 1}`;
  return note;
}

function fill(layout, index, cell, chosenSymbol) {
  const element = elements[index];
  const { row, col } = layout.place(index);
  setAttribute(element, "class", ["cell", ...cell.marks].join(" "));
  setAttribute(element, "data-corner", cell.corner);
  setAttribute(element, "aria-label", `Row ${row}, column ${col}: ${cell.words.join(", ")}`);
  const look = JSON.stringify([cell.symbol, cell.notes, cell.notes.length && [chosenSymbol, layout.symbols]]);
  if (drawn.get(element) === look) return;
  drawn.set(element, look);
  const notes = cell.notes.map((note) => noteElement(layout, note, chosenSymbol));
  element.replaceChildren(make("span", { className: "symbol" }, cell.symbol));
  if (notes.length) element.append(make("span", { className: "notes" }, ...notes));
}

function drawCells(seen, slide, selected) {
  const { layout } = seen;
  const { draft } = state.device.tools;
  const describe = describer(seen, slide, { withNotes: !isCorrecting(state.device) });
  const chosenSymbol = slide || draft || seen.filled[selected] === BLANK ? null : seen.filled[selected];
  const marksUsed = new Set();
  for (const index of layout.cells) {
    const cell = describe(index);
    const looks = {
      shaded: layout.shaded.has(index),
      peer: !slide && !draft && layout.peers[selected]?.has(index),
      same: chosenSymbol && seen.filled[index] === chosenSymbol,
    };
    cell.marks.push(...Object.keys(looks).filter((name) => looks[name]));
    for (const mark of cell.marks) marksUsed.add(mark);
    fill(layout, index, cell, chosenSymbol);
    setAttribute(elements[index], "aria-selected", draft ? draft.cells.includes(index) : index === selected);
    setAttribute(elements[index], "tabindex", index === (selected ?? layout.cells[0]) ? 0 : -1);
  }
  for (const { mark, item } of keyItems) item.hidden = !marksUsed.has(mark);
}

/** Scrolls a zoomed board, and never the page, so that these cells are in view. */
function bringIntoView(indexes, centred) {
  const frame = $("board").getBoundingClientRect();
  const boxes = indexes.map((index) => elements[index].getBoundingClientRect());
  if (!boxes.length) return;
  const shift = (start, end) => {
    const before = Math.min(...boxes.map((box) => box[start])) - frame[start];
    const after = frame[end] - Math.max(...boxes.map((box) => box[end]));
    return centred || before < -1 || after < -1 ? (before - after) / 2 : 0;
  };
  $("board").scrollBy(shift("left", "right"), shift("top", "bottom"));
}

/** The middle of a candidate that is on the board, or else of its cell, in cells. */
function pointOf(layout, candidate) {
  const index = layout.index(candidate);
  const note = elements[index]?.querySelector(`[data-digit="${candidate.digit}"]`);
  if (!note) return layout.middle(index);
  const [box, grid] = [note.getBoundingClientRect(), $("grid").getBoundingClientRect()];
  const cell = grid.width / layout.columns;
  return [(box.left + box.width / 2 - grid.left) / cell, (box.top + box.height / 2 - grid.top) / cell];
}

function drawOverlay(layout, slide) {
  const { draft } = state.device.tools;
  const marks = slide ? slideMarks(layout, slide, (candidate) => pointOf(layout, candidate)) : [];
  $("overlay").replaceChildren(...(draft ? draftMarks(layout, draft) : marks));
}

function drawZoom(layout, slide, selected) {
  const zoomed = options.zoomed && canZoom(layout);
  $("board").classList.toggle("zoomed", zoomed);
  $("sheet").style.setProperty("--zoom", zoomed ? Math.max(LEAST_ZOOM, layout.columns / ZOOMED_COLUMNS) : 1);
  if (zoomed && slide && slide !== inView.slide) {
    const { place, cells, ringed, pattern, removes, houses } = slide;
    const marked = place ? [place] : [...cells, ...ringed, ...pattern, ...removes];
    bringIntoView(layout.indexes(marked.length ? marked : houses.flat()), false);
  } else if (zoomed && selected !== null && (!inView.zoomed || selected !== inView.selected)) {
    bringIntoView([selected], !inView.zoomed);
  }
  inView = { zoomed, slide, selected };
}

/** In a replay, the cell of the step on show stands out as a chosen one does. */
function chosenCell(seen) {
  const { shown, tools } = state.device;
  if (!shown.replays) return selectedCell(seen);
  return seen.layout.indexes(tools.replay.steps[tools.replay.at - 1]?.cells ?? [])[0] ?? null;
}

function draw() {
  const { device } = state;
  const seen = state.view === "puzzle" ? position() : null;
  $("puzzle").classList.toggle("bare", !seen);
  if (!seen) return;
  if (seen.layout !== built.layout) build(seen.layout);
  const slide = slideOf(shownHint(seen));
  const selected = chosenCell(seen);
  $("puzzle").classList.toggle("correcting", isCorrecting(device));
  drawCells(seen, slide, selected);
  drawZoom(seen.layout, slide, selected);
  drawOverlay(seen.layout, slide);
  $("board").classList.toggle("finished", Boolean(seen.game?.finished) && seen.isSettled);
  setAttribute($("grid"), "aria-busy", !seen.isSettled || pendingCorrections(device).length > 0);
  setAttribute($("grid"), "aria-multiselectable", Boolean(device.tools.draft));
  if (device.tools.wantsFocus) elements[seen.layout.cells[0]].focus({ preventScroll: true });
  device.tools.wantsFocus = false;
}

export function choose(index) {
  if (state.device.tools.draft) toggleDraftCell(index);
  select(index);
}

// The puzzle is held as the finger lands, so that it cannot change before the finger lifts.
$("board").onpointerdown = () => hold();
$("grid").onclick = ({ target }) => {
  const cell = target.closest('[role="gridcell"]');
  if (!cell) return;
  choose(Number(cell.dataset.index));
  const isTiny = matchMedia("(pointer: coarse)").matches && cell.offsetWidth < SMALLEST_TOUCHED_PX;
  if (isTiny) setOption("zoomed", true);
};
$("legend").append(...keyItems.map(({ item }) => item));
addView(draw);
