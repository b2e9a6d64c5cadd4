// The one owner of what is on the board. `device.shown` is frozen, and only this file replaces it.
//
// Until somebody chooses or touches a puzzle, the board follows the latest scan or game. From then on it is held, and
// news can only bring it up to date: with a correction of its scan, a move in its game, or a new photo of its sheet.
// Scans and games are told apart by their ids alone, because two sheets can carry the same puzzle.
import { changed, newShown, newTools, state } from "./state.js";

const MAX_GAMES = 32;

const mainOf = (result) => result.main ?? 0;
export const readingOf = (shown) => shown.result?.grids[shown.index];
export const gameOf = (device) => device.games.get(device.shown.gameId);
export const holdsSolution = (result) => Boolean(result?.grids.some((grid) => grid.solution));
export const isOfScan = (shown, id) => Boolean(id) && (id === shown.resultId || shown.earlierIds.includes(id));

/** The puzzle's printed part. A game may have no scan: it was made on the device, or the history has dropped it. */
export const puzzleOf = (device) => readingOf(device.shown) ?? gameOf(device)?.grid;

/** Whether there is nothing to play until the reading is mended. A poor new photo does not stop a game. */
export function needsMending(device) {
  const reading = readingOf(device.shown);
  if (!reading || reading.status === "solved") return false;
  return device.shown.result.trigger === "correction" || gameOf(device)?.grid.status !== "solved";
}

/** Whether a symbol mends the reading, rather than being a move. */
export function isCorrecting(device) {
  return Boolean(readingOf(device.shown)) && !device.shown.replays && (device.tools.correcting || needsMending(device));
}

function set(device, fields) {
  device.shown = Object.freeze({ ...device.shown, ...fields });
  changed();
}

function replace(device, fields) {
  device.shown = newShown(fields);
  device.tools = newTools();
  changed();
}

// What the person does.

/** Keeps what is on the board now. */
export function hold(device = state.device) {
  device.choices += 1;
  if (device.shown.result || gameOf(device)) set(device, { held: true });
}

export function followLatest(device) {
  device.choices += 1;
  showLatest(device);
}

/** A place is what an address says of a puzzle: any of `scan` with `grid`, `game` and `replay`. */
export function placeOf({ held, resultId, index, gameId, replays }) {
  if (!held) return {};
  const scan = resultId && { scan: resultId, grid: index };
  return { ...scan, ...(gameId && { game: gameId }), ...(replays && { replay: 1 }) };
}

export function showPlace(device, { scan = null, grid, game = null, replay }) {
  if (!scan && !game) return followLatest(device);
  device.choices += 1;
  const index = /^\d{1,3}$/.test(grid) ? Number(grid) : 0;
  replace(device, {
    held: true,
    isOfPhoto: !game,
    resultId: scan,
    index,
    gameId: game,
    replays: Boolean(game && replay),
  });
  if (device.result && device.result.id === scan) adopt(device, device.result);
}

export function showScan(device, result, index = mainOf(result)) {
  const { snapshot, photo } = device.shown.resultId === result.id ? device.shown : newShown();
  device.choices += 1;
  replace(device, { held: true, isOfPhoto: true, resultId: result.id, snapshot, photo });
  adopt(device, result.id === device.result?.id ? device.result : result, index);
}

export function showLaterGame(device) {
  if (device.shown.laterGameId) set(device, { gameId: device.shown.laterGameId, laterGameId: null, isOfPhoto: false });
  joinLatestScan(device);
}

/**
 * For a capture or a batch of files: gives a function that shows the first answer with a puzzle, or else the first.
 * It shows nothing once the person has chosen or touched anything since.
 */
export function awaitAnswers(device) {
  let choices = (device.choices += 1);
  let hasShown = null; // Then "an answer", and at last "a puzzle".
  return (result) => {
    const isPuzzle = result.grids.length > 0;
    if (device.choices !== choices || hasShown === "a puzzle" || (hasShown && !isPuzzle)) return;
    showScan(device, result);
    choices = device.choices;
    hasShown = isPuzzle ? "a puzzle" : "an answer";
  };
}

// What the device says.

function showLatest(device) {
  replace(device, { gameId: device.result ? null : ([...device.games.keys()].at(-1) ?? null) });
  if (device.result) adopt(device, device.result, mainOf(device.result));
}

/** The shown scan is now this result, which is the same one, a correction of it, or a new photo of its sheet. */
export function adopt(device, result, index = device.shown.index) {
  const { resultId, earlierIds } = device.shown;
  if (resultId && resultId !== result.id) {
    set(device, { earlierIds: [...earlierIds, resultId], snapshot: null, laterGameId: null });
    if (!isOfScan(device.shown, result.corrects)) set(device, { photo: null });
  }
  set(device, { result, resultId: result.id, index: result.grids[index] ? index : mainOf(result) });
  if (device.snapshot?.result === result.id) set(device, { snapshot: device.snapshot.jpeg });
  const own = [...device.games.values()].findLast((game) => isOfShownSheet(device.shown, game));
  if (own && !device.shown.gameId) set(device, { gameId: own.id });
}

const isOfShownSheet = (shown, game) => isOfScan(shown, game.result) && game.result_grid === shown.index;

/** The scan that the shown game has gone on to, if that is not the shown one. */
export function newerScanOf(device) {
  const game = gameOf(device);
  return game?.result && !isOfScan(device.shown, game.result) ? { id: game.result, index: game.result_grid } : null;
}

/** An upload that is only being looked at does not give way to a later photo. Its own corrections are not later. */
function staysWithUpload(device) {
  const { shown, tools } = device;
  const isLookedAt = shown.isOfPhoto && shown.result?.trigger === "upload" && !tools.hasPlayed && !tools.correcting;
  return isLookedAt && !device.corrections.length && Boolean(newerScanOf(device));
}

function joinLatestScan(device) {
  const newer = newerScanOf(device);
  if (newer && newer.id === device.result?.id) adopt(device, device.result, newer.index);
}

export function takeResult(device, result) {
  const { shown } = device;
  device.result = result;
  if (result && shown.resultId && [result.id, result.corrects].includes(shown.resultId)) adopt(device, result);
  else if (shown.held) joinLatestScan(device);
  else showLatest(device);
}

/** The first game to come may be the broker's old copy. Any later one with a new revision has just been touched. */
export function takeGame(device, game) {
  const { games, shown } = device;
  const before = games.get(game.id);
  const isNews = games.size > 0 && before?.revision !== game.revision;
  const isFromDesk = isNews && !game.request;
  games.delete(game.id);
  games.set(game.id, { ...game, at: performance.now(), isFresh: isNews || Boolean(game.request) });
  if (games.size > MAX_GAMES) games.delete([...games.keys()].find((id) => id !== shown.gameId));
  if (isFromDesk && game.id === shown.gameId) device.tools.isPlayedAtDesk = true;
  if (shown.held) {
    if (!shown.gameId && isOfShownSheet(shown, game)) set(device, { gameId: game.id });
    if (staysWithUpload(device)) set(device, { gameId: null, laterGameId: shown.gameId });
    joinLatestScan(device);
  } else if (isOfScan(shown, game.result)) set(device, { gameId: game.id, index: game.result_grid });
  else if (game.id !== shown.gameId && (isFromDesk || !device.result)) replace(device, { gameId: game.id });
}

/** The device's answer to "which game is this scan's?" */
export function takeGameOfScan(device, game) {
  const hasGoneOn = game.result && !isOfScan(device.shown, game.result) && !device.tools.hasPlayed;
  set(device, hasGoneOn ? { laterGameId: game.id } : { gameId: game.id });
}

/** The device's answer to "what has become of the scan with this id?" */
export function takeFetchedScan(device, { id, index }, result) {
  const isAnother = !isOfScan(device.shown, id);
  if (isAnother) set(device, { earlierIds: [...device.shown.earlierIds, id], photo: null });
  if (result && (isAnother || !(device.shown.result?.seq > result.seq))) adopt(device, result, index);
  else if (!result && isAnother) set(device, { result: null, resultId: null, snapshot: null });
}

/** The device no longer has the shown game. Its scan may still be there. */
export const loseGame = (device) => set(device, { gameId: null, replays: false });

export const takePhoto = (device, photo) => set(device, { photo });

export function takeSnapshot(device, picture) {
  device.snapshot = picture;
  const isCleared = !picture && device.shown.resultId === device.result?.id;
  if (isCleared || picture?.result === device.shown.resultId) set(device, { snapshot: picture?.jpeg ?? null });
}

/** The device rewrites its latest snapshot. Any other that was drawn under the old mode goes. */
export function takeNewReveal(device, mode) {
  const spoils = mode !== "solution" && holdsSolution(device.result);
  if (spoils) device.snapshot = null;
  if (spoils || device.shown.resultId !== device.result?.id) set(device, { snapshot: null });
}
