// Which puzzle is on the board. It follows the device's latest result until somebody touches it, and is then held.
import { ask, report } from "../link.js";
import { toast } from "../dom.js";
import { addView, changed, newShown, online, state } from "../state.js";
import { keyOf } from "./layout.js";

const MAX_GAMES = 32;

export const readingOf = (shown) => shown.result?.grids[shown.index];
export const gameOf = (device) => device.games.get(device.shown.gameId);
export const holdsSolution = (result) => Boolean(result?.grids.some((grid) => grid.solution));

/** The puzzle's printed part. A game may be known without its result, which the history can have dropped. */
export const puzzleOf = (device) => readingOf(device.shown) ?? gameOf(device)?.grid;

/** Whether a symbol mends the reading, rather than being a move. */
export function isCorrecting(device) {
  const reading = readingOf(device.shown);
  return Boolean(reading) && (device.shown.correcting || reading.status !== "solved");
}

export const takesMoves = (device) => Boolean(puzzleOf(device));

export function hold(device = state.device) {
  if (puzzleOf(device)) device.shown.held = true;
  changed();
}

export function showResult(device, result, { index = result?.main ?? 0, held = true } = {}) {
  const snapshot = result?.id === device.shown.result?.id ? device.shown.snapshot : null;
  device.shown = newShown({ index, snapshot, held: held && Boolean(result?.grids.length || result?.thumbnail) });
  if (result) adopt(device, device.shown, result.id === device.result?.id ? device.result : result);
  if (result?.id === device.result?.id) device.offered = false;
  changed();
}

export const showLatest = (device) => showResult(device, device.result, { held: false });

/** What an address says of a puzzle. */
export function placeOf({ seq, index, gameId }) {
  return { ...(seq !== null && { result: seq, grid: index }), ...(gameId && { game: gameId }) };
}

export function showPlace(device, { result, grid, game }) {
  const whole = (text) => (/^\d{1,15}$/.test(text) ? Number(text) : null);
  device.shown = newShown({ seq: whole(result), index: whole(grid) ?? 0, gameId: game ?? null, held: true });
  if (device.result && device.result.seq === device.shown.seq) adopt(device, device.shown, device.result);
  changed();
}

export function adopt(device, shown, result, index = shown.index) {
  const before = readingOf(shown);
  if (result.id !== shown.result?.id && shown.result) shown.snapshot = null;
  if (device.snapshot?.result === result.id) shown.snapshot = device.snapshot;
  Object.assign(shown, { result, seq: result.seq, outdated: false });
  shown.index = result.grids[index] ? index : result.main;
  shown.followed.add(result.id);
  if (result.id === device.result?.id) device.offered = false;
  const reading = readingOf(shown);
  if (before && reading && keyOf(before) !== keyOf(reading)) shown.gameId = null;
  if (reading) shown.gameId ??= [...device.games.values()].find((game) => keyOf(game.grid) === keyOf(reading))?.id;
}

/** Where the result shows the same puzzle again, or a correction of it; -1 if it does not. */
function placeIn(result, shown, puzzle) {
  if (!shown.result && shown.seq !== null && result.seq === shown.seq) return shown.index;
  if (shown.result && [result.id, result.corrects].includes(shown.result.id)) return shown.index;
  if (!puzzle || result.corrects) return -1;
  return result.grids.findIndex((grid) => keyOf(grid) === keyOf(puzzle) && grid.status === puzzle.status);
}

export function takeResult(device, result) {
  const { shown } = device;
  const isNew = result?.id !== device.result?.id;
  device.result = result;
  for (const { shown: other } of device.corrections) {
    if (other !== shown && result?.corrects === other.result.id) adopt(device, other, result);
  }
  const index = result ? placeIn(result, shown, puzzleOf(device)) : -1;
  if (index >= 0) adopt(device, shown, result, index);
  else if (!shown.held) showLatest(device);
  else if (isNew) device.offered = Boolean(result);
}

export function takeGame(device, game) {
  if (!game) return;
  const { games, shown } = device;
  games.delete(game.id);
  games.set(game.id, { ...game, at: performance.now() });
  if (games.size > MAX_GAMES) games.delete([...games.keys()].find((id) => id !== shown.gameId));
  const reading = readingOf(shown);
  if (reading && keyOf(reading) === keyOf(game.grid)) shown.gameId = game.id;
}

/** A held result that is not the latest comes from the device's history. */
async function fetchResult(device, shown) {
  const { history } = device;
  const { results } = await ask(device, "history", { before: shown.seq + 1, limit: 1 });
  if (history !== device.history || (shown.result && !shown.outdated)) return;
  if (results[0]?.seq === shown.seq) return adopt(device, shown, results[0]);
  if (shown.result || shown.gameId || device.shown !== shown) return;
  toast("That result is no longer in the device's history, so this is the latest.");
  showLatest(device);
}

const fetchedFor = new WeakMap(); // For each shown puzzle, the history in which it was last looked for.

function fetchMissing() {
  const { device } = state;
  const { shown, history } = device;
  if (!online()) return fetchedFor.delete(shown);
  const isMissing = shown.seq !== null && (!shown.result || shown.outdated);
  if (!isMissing || fetchedFor.get(shown) === history) return;
  fetchedFor.set(shown, history);
  fetchResult(device, shown).catch(report("fetch the puzzle")).finally(changed);
}

addView(fetchMissing);
