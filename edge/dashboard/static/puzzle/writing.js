// What choosing a cell or a symbol does, by touch or by keyboard, in play or while correcting.
import { toast } from "../dom.js";
import { hold, isCorrecting, puzzleOf } from "../show.js";
import { changed, online, state, update } from "../state.js";
import { correct, pendingCorrections, retrace } from "./corrections.js";
import { BLANK } from "./layout.js";
import { takeStep } from "./moves.js";
import { shownNotes, unseenSymbols } from "./notes.js";
import { options } from "./options.js";
import { position } from "./position.js";

/** The cells that the device doubts, or else those that clash, the least sure first. */
export function suspects(seen) {
  const confidence = (index) => seen.reading.confidence[index] ?? 1;
  const cells = seen.doubtful.size || seen.grid.status === "solved" ? seen.doubtful : seen.conflicts;
  return [...cells].sort((one, other) => confidence(one) - confidence(other));
}

/** The chosen cell. In a refused reading, the first suspect is chosen already, so that one tap can mend it. */
export function selectedCell(seen) {
  const { selected } = state.device.tools;
  if (seen.layout.cells.includes(selected)) return selected;
  return seen.grid.status === "solved" ? null : (suspects(seen)[0] ?? null);
}

const roleOf = (seen, index) => ((seen.entries[index] ?? BLANK) === BLANK ? "given" : "entry");

/** What a corrected symbol is taken for: as the person has said, or else as the cell was read. */
export const chosenRole = (seen) => state.device.tools.role ?? roleOf(seen, selectedCell(seen));

export function select(index) {
  const { tools } = state.device;
  hold();
  if (index !== tools.selected) update(tools, { selected: index, role: null });
}

export const playsGame = (device) => Boolean(puzzleOf(device)) && !isCorrecting(device) && !device.shown.replays;

/** Puts a symbol in the chosen cell, or as a note turns that pencil mark on or off. BLANK clears. */
export function enter(symbol, asNote = options.noting) {
  const { device } = state;
  const seen = position();
  if (!seen || device.tools.draft || device.shown.replays) return;
  const index = selectedCell(seen);
  if (index === null) return toast("Choose a cell first.");
  hold();
  if (isCorrecting(device)) return mend(seen, index, symbol);
  if (device.shown.laterGameId) return toast("This is an earlier photo. Open its game to play on.");
  if (seen.givens[index] !== BLANK) return toast("That one is printed. If it was misread, use Correct.");
  const mark = markFor(seen, index, symbol, asNote);
  if (mark) takeStep(device, "move", [{ ...seen.layout.place(index), ...mark }]);
}

function markFor(seen, index, symbol, asNote) {
  const isEmpty = seen.entries[index] === BLANK && !seen.doubtful.has(index) && !seen.mistakes.has(index);
  if (symbol === BLANK && isEmpty) return seen.notes[index].size ? { as: "note", symbols: [] } : null;
  if (symbol !== BLANK && asNote) return noteFor(seen, index, symbol);
  return symbol === seen.entries[index] && !seen.doubtful.has(index) ? null : { symbol };
}

/** Changing an automatic candidate makes the cell's marks the player's own. */
function noteFor(seen, index, symbol) {
  if (seen.entries[index] !== BLANK) return toast("Erase the cell before you pencil in it.");
  if (!unseenSymbols(seen, index).includes(symbol)) return toast(`Another ${symbol} already rules that out.`);
  const marks = new Set(seen.notes[index].size ? seen.notes[index] : shownNotes(seen, index));
  if (!marks.delete(symbol)) marks.add(symbol);
  return { as: "note", symbols: [...marks] };
}

export function cellAsRead(seen, index) {
  return { ...seen.layout.place(index), symbol: seen.filled[index], as: roleOf(seen, index) };
}

/** The mode stays when the puzzle comes right, so that the next key of a quick typist is a correction too. */
function mend(seen, index, symbol) {
  const role = chosenRole(seen);
  Object.assign(state.device.tools, { correcting: true, selected: index, role });
  const before = cellAsRead(seen, index);
  const isSame = symbol === before.symbol && (role === before.as || symbol === BLANK);
  if (isSame && !seen.doubtful.has(index) && !(symbol === BLANK && seen.mistakes.has(index))) return changed();
  correct(state.device, { cells: [{ ...before, symbol, as: role }] });
}

/** What an "undo" or a "redo" would act on: the "game", the "reading", or null. */
export function retraceable(seen, command) {
  const { device } = state;
  if (device.shown.replays || (device.shown.laterGameId && playsGame(device))) return null;
  if (playsGame(device) && seen[`${command}s`].length) return "game";
  if (playsGame(device) && (!seen.isSettled || seen.undos.length || seen.redos.length)) return null;
  const isOnItsWay = command === "undo" && pendingCorrections(device).some((each) => each.command !== "undo");
  return online() && (isOnItsWay || device.shown.result?.[`${command}_to`]) ? "reading" : null;
}

export function undoOrRedo(command) {
  const seen = position();
  const subject = seen && retraceable(seen, command);
  hold();
  if (subject === "game") takeStep(state.device, command);
  if (subject === "reading") retrace(state.device, command);
}
