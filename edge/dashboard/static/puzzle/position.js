// The board as the player sees it: what the device last said, with the changes that are still on their way.
import { gameOf, isCorrecting, puzzleOf } from "../show.js";
import { state } from "../state.js";
import { pendingCells } from "./corrections.js";
import { BLANK, layoutOf, symbolsOf } from "./layout.js";
import { pendingSteps } from "./moves.js";

export const hidesSolution = (device) => ![null, "solution"].includes(device.reveal);

/** Null when no puzzle is shown. Cells are indexes, and `givens`, `entries` and `notes` have one item for each. */
export function position(device = state.device) {
  const seen = device.shown.replays ? replayed(device.tools.replay) : current(device);
  if (!seen) return null;
  seen.filled = seen.givens.map((given, index) => (given === BLANK ? seen.entries[index] : given));
  seen.left = seen.layout.cells.filter((index) => seen.filled[index] === BLANK).length;
  return seen;
}

function startFrom(grid) {
  const layout = layoutOf(grid);
  return {
    grid,
    reading: grid,
    game: null,
    layout,
    givens: symbolsOf(grid.givens),
    entries: symbolsOf(grid.entries),
    solution: grid.solution && symbolsOf(grid.solution),
    notes: layout.givens.map(() => new Set()),
    mistakes: new Set(layout.indexes(grid.mistakes)),
    doubtful: new Set(layout.indexes(grid.doubtful)),
    conflicts: new Set(layout.indexes(grid.conflicts)),
    unseen: new Set(layout.indexes(grid.unseen)), // The camera's latest picture did not show these.
    pending: new Set(), // These hold a symbol that the device has not checked yet.
    isSettled: true, // No change is on its way.
    undos: [], // What each undo would put on the board, the nearest first.
    redos: [],
  };
}

function current(device) {
  const puzzle = puzzleOf(device);
  if (!puzzle) return null;
  const game = isCorrecting(device) ? null : gameOf(device);
  const seen = startFrom(game?.grid ?? puzzle);
  if (puzzle.status === "solved") seen.reading = puzzle;
  if (game) {
    Object.assign(seen, { game, undos: [...game.undos], redos: [...game.redos] });
    seen.unseen = new Set(seen.layout.indexes(game.unseen));
    for (const cell of game.notes) seen.notes[seen.layout.index(cell)] = new Set(cell.symbols);
  }
  const wasMadeToPlay = game && !game.result && !device.tools.wantsAnswer;
  if (seen.solution && (hidesSolution(device) || wasMadeToPlay)) hideSolution(seen);
  if (!isCorrecting(device)) for (const step of pendingSteps(device)) applyStep(seen, step);
  for (const cell of pendingCells(device)) applyCorrection(seen, cell);
  return seen;
}

function replayed(replay) {
  if (!replay?.grid) return null;
  const steps = replay.steps.slice(0, replay.at);
  const seen = { ...startFrom(steps.findLast((step) => step.grid)?.grid ?? replay.grid), solution: null };
  for (const step of steps) exchange(seen, step.cells);
  return seen;
}

/** A doubtful entry was read with the solution's help, so it goes too. */
function hideSolution(seen) {
  seen.solution = null;
  for (const index of seen.doubtful) seen.entries[index] = BLANK;
}

/** All that the board has in a cell, as the device writes it in `undos`. */
function cellAt(seen, { row, col }) {
  const index = seen.layout.index({ row, col });
  const [doubtful, mistake, pending] = [seen.doubtful, seen.mistakes, seen.pending].map((cells) => cells.has(index));
  return { row, col, symbol: seen.entries[index], notes: seen.notes[index], doubtful, mistake, pending };
}

/** Puts these cells on the board, and gives those that were there. */
function exchange(seen, cells) {
  const onBoard = cells.filter((cell) => seen.layout.index(cell) >= 0);
  const before = onBoard.map((cell) => cellAt(seen, cell));
  for (const cell of onBoard) {
    const index = seen.layout.index(cell);
    const mark = (marked, isOn) => (isOn ? marked.add(index) : marked.delete(index));
    seen.entries[index] = cell.symbol;
    seen.notes[index] = new Set(cell.notes);
    mark(seen.doubtful, cell.doubtful);
    mark(seen.mistakes, cell.mistake);
    mark(seen.pending, cell.pending);
    mark(seen.conflicts, false);
  }
  return before;
}

function written(seen, mark) {
  const cell = cellAt(seen, mark);
  if (mark.symbols) return { ...cell, notes: mark.symbols };
  return { ...cell, symbol: mark.symbol, doubtful: false, mistake: false, pending: mark.symbol !== BLANK };
}

function applyStep(seen, { command, cells }) {
  seen.isSettled = false;
  if (command === "move") {
    const after = cells.map((mark) => written(seen, mark));
    seen.undos.unshift(exchange(seen, after));
    seen.redos = [];
  } else {
    const [from, to] = command === "undo" ? [seen.undos, seen.redos] : [seen.redos, seen.undos];
    if (from.length) to.unshift(exchange(seen, from.shift()));
  }
}

function applyCorrection(seen, cell) {
  const isGiven = cell.as === "given";
  seen.isSettled = false;
  exchange(seen, [{ ...written(seen, cell), symbol: isGiven ? BLANK : cell.symbol }]);
  seen.givens[seen.layout.index(cell)] = isGiven ? cell.symbol : BLANK;
}
