// Asks the device for what the shown puzzle still lacks: its scan, its game and its photo.
import { toast } from "../dom.js";
import { Failure, ask, pause, report } from "../link.js";
import {
  followLatest,
  loseGame,
  newerScanOf,
  puzzleOf,
  readingOf,
  takeFetchedScan,
  takeGameOfScan,
  takePhoto,
} from "../show.js";
import { addView, changed, online, state } from "../state.js";

let asked = { visit: null, era: null, questions: new Set() };

/** Asks once in a visit, and again after an outage or a failure that may pass. An answer that comes late is dropped. */
async function askOnce(device, command, payload, take, refused) {
  const { era } = device;
  const { visit } = device.shown;
  if (asked.visit !== visit || asked.era !== era) asked = { visit, era, questions: new Set() };
  const { questions } = asked;
  const question = JSON.stringify([command, payload]);
  const isCurrent = () => device.shown.visit === visit && device.era === era;
  if (questions.has(question)) return;
  questions.add(question);
  try {
    const answer = await ask(device, command, payload);
    if (isCurrent()) take(answer);
  } catch (error) {
    if (error instanceof Failure && error.passing) await pause().then(() => questions.delete(question));
    else if (isCurrent()) refused(error);
  }
  changed();
}

function giveUpIfEmpty(device) {
  if (device.shown.result || device.shown.gameId) return;
  toast("The device no longer has that puzzle, so this is the latest.");
  followLatest(device);
}

function fetchScan(device) {
  const { resultId, index } = device.shown;
  const wanted = newerScanOf(device) ?? { id: resultId, index };
  if (!wanted.id || (wanted.id === device.result?.id && device.shown.result === device.result)) return;
  const take = (result) => {
    takeFetchedScan(device, wanted, result);
    giveUpIfEmpty(device);
  };
  const refused = (error) => (error.code === "unknown_result" ? take() : report("fetch the scan")(error));
  askOnce(device, "history", { id: wanted.id }, ({ results }) => take(results[0]), refused);
}

/** Opening a game makes it the one in play on the device, so a page in the background does not. */
function fetchGame(device) {
  const { gameId, resultId, index } = device.shown;
  if (document.hidden || device.corrections.length) return;
  if (gameId) {
    const refused = (error) => {
      if (error.code !== "unknown_game") return report("open the game")(error);
      loseGame(device);
      giveUpIfEmpty(device);
    };
    askOnce(device, "game", { game: gameId }, () => {}, refused);
  } else if (puzzleOf(device)?.status === "solved") {
    const take = (game) => takeGameOfScan(device, game);
    askOnce(device, "game", { id: resultId, grid: index }, take, report("open the game"));
  }
}

/** It is for close-ups, and stands in for a snapshot, which only the latest scan has. */
function fetchPhoto(device) {
  const { result, photo, held } = device.shown;
  if (!result?.width || photo || !(held || readingOf(device.shown)?.doubtful.length)) return;
  const take = ({ id, jpeg }) => id === device.shown.resultId && takePhoto(device, jpeg);
  askOnce(device, "photo", { id: result.id }, take, () => {});
}

function fetchMissing() {
  const { device } = state;
  if (!online() || state.view !== "puzzle") return;
  if (device.shown.held) {
    fetchScan(device);
    fetchGame(device);
  }
  fetchPhoto(device);
}

addEventListener("visibilitychange", changed);
addView(fetchMissing);
