// The keys of the puzzle view. A letter that is one of the puzzle's symbols is never a shortcut in the grid.
import { $ } from "../dom.js";
import { state, update } from "../state.js";
import { cellElement, choose } from "./board.js";
import { BLANK } from "./layout.js";
import { options } from "./options.js";
import { position } from "./position.js";
import { enter, playsGame, select, selectedCell, undoOrRedo } from "./writing.js";

const SECOND_KEY_MS = 900; // After a 1, this is the time in which a 2 makes it 12.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SHORTCUTS = { C: "capture", U: "upload", H: "ask-hint", N: "note", Z: "zoom" };

let started = null; // The first key of a symbol that may have two.

function finishSymbol() {
  if (!started) return;
  const { symbol, asNote, timer, visit } = started;
  clearTimeout(timer);
  started = null;
  if (visit === state.device.shown.visit) enter(symbol, asNote);
}

function typeSymbol(symbols, key, asNote) {
  if (started && symbols.includes(started.symbol + key)) {
    started.symbol += key;
    return finishSymbol();
  }
  finishSymbol();
  if (!symbols.includes(key)) return enter(BLANK);
  if (!symbols.some((symbol) => symbol !== key && symbol.startsWith(key))) return enter(key, asNote);
  const timer = setTimeout(finishSymbol, SECOND_KEY_MS);
  started = { symbol: key, asNote, timer, visit: state.device.shown.visit };
}

/** Shift makes a pencil mark, except on keyboards that need Shift for their digits. */
function typed(event) {
  const shiftedDigit = event.shiftKey && !/^\d$/.test(event.key) && /^Digit(\d)$/.exec(event.code);
  const isNote = Boolean(shiftedDigit) || (event.shiftKey && /^[a-z]$/i.test(event.key));
  return {
    key: shiftedDigit ? shiftedDigit[1] : event.key.toUpperCase(),
    asNote: playsGame(state.device) && (isNote || options.noting),
  };
}

function destination(layout, index, key) {
  const row = layout.cells.filter((cell) => layout.place(cell).row === layout.place(index).row);
  if (key === "Home") return row[0];
  if (key === "End") return row.at(-1);
  return key in ARROWS ? layout.next(index, ...ARROWS[key]) : null;
}

/** True if the key was the board's. */
function pressOnBoard(event, seen) {
  const { symbols, cells } = seen.layout;
  const { key, asNote } = typed(event);
  const isInGrid = Boolean(event.target.closest("#grid"));
  const index = selectedCell(seen) ?? (isInGrid ? cells[0] : null);
  if (index === null) return false;
  if (symbols.includes(key) || key === "0") {
    select(index);
    typeSymbol(symbols, key, asNote);
    return true;
  }
  if (event.key !== "Shift") finishSymbol();
  const next = destination(seen.layout, index, event.key);
  if (next !== null) {
    select(next);
    cellElement(next).focus();
  } else if (["Backspace", "Delete"].includes(event.key)) enter(BLANK);
  else if (event.key === "Escape") update(state.device.tools, { hint: null, draft: null });
  else if (isInGrid && [" ", "Enter"].includes(event.key)) choose(index);
  else return false;
  return true;
}

function press(event) {
  if (state.view !== "puzzle" || event.altKey || event.target.closest("input, select, dialog, [popover]")) return;
  const seen = position();
  if (event.ctrlKey || event.metaKey) {
    const key = event.key.toLowerCase();
    if (!seen || !["z", "y"].includes(key)) return;
    finishSymbol();
    undoOrRedo(key === "y" || event.shiftKey ? "redo" : "undo");
  } else if (!(seen && !event.target.closest("#panel-words") && pressOnBoard(event, seen))) {
    const button = $(SHORTCUTS[event.key.toUpperCase()]);
    if (!button || event.repeat || !button.offsetParent) return;
    button.click();
  }
  event.preventDefault();
}

addEventListener("keydown", press);
addEventListener("pointerdown", finishSymbol, { capture: true });
