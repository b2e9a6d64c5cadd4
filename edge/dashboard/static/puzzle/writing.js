// What choosing a cell or a symbol does, by touch or by keyboard, in play or while correcting.
import { toast } from "../dom.js";
import { changed, state, update } from "../state.js";
import { correct, undoCorrection } from "./corrections.js";
import { BLANK } from "./layout.js";
import { canUndoMove, play, undoMove } from "./moves.js";
import { options, shownNotes, unseenSymbols } from "./notes.js";
import { position } from "./position.js";
import { hold, isCorrecting, takesMoves } from "./shown.js";

/** The chosen cell. In a refused reading, the first suspect is chosen already, so that one tap can mend it. */
export function selectedCell(seen, shown = state.device.shown) {
  if (shown.selected !== null || seen.grid.status === "solved") return shown.selected;
  const suspects = seen.doubtful.size ? [...seen.doubtful] : [...seen.conflicts];
  const confidence = (index) => seen.grid.confidence[index] ?? 1;
  return suspects.sort((one, other) => confidence(one) - confidence(other))[0] ?? null;
}

const roleOf = (seen, index) => ((seen.entries[index] ?? BLANK) === BLANK ? "given" : "entry");

/** What a corrected symbol is taken for: as the person has said, or else as the cell was read. */
export const chosenRole = (seen) => state.device.shown.role ?? roleOf(seen, selectedCell(seen));

export function select(index) {
  const { shown } = state.device;
  hold();
  if (index !== shown.selected) update(shown, { selected: index, role: null });
}

export const playsGame = (device) => takesMoves(device) && !isCorrecting(device);

/** Puts a symbol in the chosen cell, or as a note turns that pencil mark on or off. BLANK clears. */
export function enter(symbol, asNote = state.device.shown.noting) {
  const { device } = state;
  const seen = position();
  if (!seen || device.shown.cage) return;
  const index = selectedCell(seen);
  if (index === null) return toast("Choose a cell first.");
  hold();
  if (isCorrecting(device)) return mend(seen, index, symbol);
  if (seen.givens[index] !== BLANK) return toast("That one is printed. If it was misread, use Correct.");
  const moves = movesFor(seen, index, symbol, asNote).map((move) => ({ ...move, ...seen.layout.place(index) }));
  if (moves.length) play(device, moves);
}

function movesFor(seen, index, symbol, asNote) {
  const isEmpty = seen.entries[index] === BLANK && !seen.doubtful.has(index);
  if (symbol === BLANK && isEmpty) return seen.notes[index].size ? [{ symbol, on: false }] : [];
  if (symbol !== BLANK && asNote) return noteMoves(seen, index, symbol);
  return symbol === seen.entries[index] && !seen.doubtful.has(index) ? [] : [{ symbol }];
}

function noteMoves(seen, index, symbol) {
  const refuse = (why) => {
    toast(why);
    return [];
  };
  if (seen.entries[index] !== BLANK) return refuse("Erase the cell before you pencil in it.");
  if (!unseenSymbols(seen, index).includes(symbol)) return refuse(`Another ${symbol} already rules that out.`);
  if (seen.notes[index].size || !options.candidates) return [{ symbol, on: !seen.notes[index].has(symbol) }];
  // Changing an automatic candidate makes the cell's marks the player's own.
  const marks = new Set(shownNotes(seen, index));
  if (!marks.delete(symbol)) marks.add(symbol);
  return [...marks].map((mark) => ({ symbol: mark, on: true }));
}

/** The mode stays when the puzzle comes right, so that the next key of a quick typist is a correction too. */
function mend(seen, index, symbol) {
  const role = chosenRole(seen);
  Object.assign(state.device.shown, { correcting: true, selected: index, role });
  correctCell(seen, index, symbol, role);
}

export function cellAsRead(seen, index) {
  return { ...seen.layout.place(index), symbol: seen.filled[index], as: roleOf(seen, index) };
}

function correctCell(seen, index, symbol, role) {
  const before = cellAsRead(seen, index);
  const isSame = symbol === before.symbol && (role === before.as || symbol === BLANK);
  if (isSame && !seen.doubtful.has(index)) return changed();
  correct(state.device, { cells: [{ ...before, symbol, as: role }] }, { cells: [before] });
}

export function canUndo(device) {
  return playsGame(device) ? canUndoMove(device) : device.shown.inverses.length > 0;
}

export function undo() {
  const { device } = state;
  if (!canUndo(device)) return;
  hold();
  if (playsGame(device)) undoMove(device);
  else undoCorrection(device);
}
