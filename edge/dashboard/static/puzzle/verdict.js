// The line above the board: how the puzzle stands, the clock, a page's grids, and what else is on offer.
import { goToPuzzle } from "../address.js";
import { $, make, onChoice, setAttribute, setButtons, setChoice, setText } from "../dom.js";
import { followLatest, gameOf, isOfScan, placeOf, showPlace, showScan } from "../show.js";
import { addView, online, state } from "../state.js";
import { forBrowser } from "../storage.js";
import {
  count,
  gridStatusName,
  kindName,
  knownKindName,
  list,
  outcome,
  sentence,
  statusName,
  stopwatch,
} from "../words.js";
import { pendingCorrections } from "./corrections.js";
import { BLANK } from "./layout.js";
import { position } from "./position.js";

const ICONS = { good: "check", poor: "alert", calm: "grid" };
const MOST_NAMED_GRIDS = 3; // More are only numbered, so that all fit a phone.

const uncheckedCells = ({ doubtful, unseen, pending }) => new Set([...doubtful, ...unseen, ...pending]).size;

/** It is good news only when the device has checked all that is on the board. */
function solvedVerdict(seen) {
  const { layout, entries, mistakes, doubtful, pending, reading, left, game } = seen;
  if (mistakes.size) return ["poor", count(mistakes.size, "mistake")];
  if (pending.size || pendingCorrections(state.device).length) return ["calm", "Not checked yet"];
  if (uncheckedCells(seen))
    return [doubtful.size ? "poor" : "calm", `${count(uncheckedCells(seen), "cell")} not checked`];
  if (reading.unchecked_marks.length) return ["poor", "Some rules not checked"];
  if (!left && game && !(game.finished && seen.isSettled)) return ["calm", "Not checked yet"];
  if (!left) return ["good", "Finished, and all correct"];
  if (layout.cells.some((index) => entries[index] !== BLANK)) return ["good", "No mistakes so far"];
  return ["good", seen.solution ? "Solved" : "Ready to play"];
}

function details(seen) {
  const { grid, reading, left, mistakes, game } = seen;
  const repairs = reading.repairs.length + reading.sum_repairs.length;
  return list(
    game?.kept === false && "Not saved",
    mistakes.size && uncheckedCells(seen) && `${uncheckedCells(seen)}\u00a0not\u00a0checked`,
    state.device.shown.result?.cube ? "Face of a cube" : knownKindName(grid),
    grid.difficulty && sentence(grid.difficulty),
    grid.status === "solved" && left && `${left}\u00a0left`,
    repairs && count(repairs, "repair"),
  );
}

/** The mood, the headline and the line under it. */
function verdict(seen) {
  const { result, held, replays } = state.device.shown;
  const { replay } = state.device.tools;
  if (seen && replays) return ["calm", `Replay: ${replay.at} of ${replay.steps.length}`, details(seen)];
  if (seen?.grid.status === "solved") return [...solvedVerdict(seen), details(seen)];
  if (seen) return ["poor", gridStatusName(seen.grid), details(seen)];
  if (result && !replays) return ["poor", statusName(result.status), result.reason ?? ""];
  if (held) return ["calm", "Fetching your puzzle…", "It is kept on the device."];
  return ["calm", "Show me a Sudoku", "Hold one in front of the camera, upload a photo, or start a new one."];
}

function drawVerdict() {
  if (state.view !== "puzzle") return;
  const [mood, headline, summary] = verdict(position());
  setAttribute($("badge"), "class", `badge ${mood}`);
  setAttribute($("badge").querySelector("use"), "href", `static/icons.svg#${ICONS[mood]}`);
  setText($("headline"), headline);
  setText($("summary"), summary);
}

/** The device says for how long the clock runs on from when it sent the game. */
function drawClock() {
  const game = gameOf(state.device);
  $("clock").hidden = !game?.isFresh || state.device.shown.replays;
  if (!game) return;
  const since = online() ? Math.min(game.clock_stops_in_s, (performance.now() - game.at) / 1000) : 0;
  setText($("clock"), stopwatch(game.elapsed_s + since));
}

function drawChooser() {
  const { result, index, replays } = state.device.shown;
  const grids = result?.grids ?? [];
  const buttons = setButtons($("chooser"), [...grids.keys()].map(String), () => make("button"));
  buttons.forEach((button, place) => {
    const isSolved = grids[place].status === "solved";
    const name = `${place + 1}. ${kindName(grids[place])}`;
    setText(button, (grids.length > MOST_NAMED_GRIDS ? place + 1 : name) + (isSolved ? "" : "!"));
    setAttribute(button, "aria-label", isSolved ? name : `${name}, not solved`);
    button.classList.toggle("poor", !isSolved);
  });
  setChoice($("chooser"), index);
  $("chooser").hidden = grids.length < 2 || replays;
}

let noted = null; // The game as this tab last stored it. Two tabs that stored at every draw would never stop.

/** Where the unfinished game is that this browser last played. */
function lastPlayed(device) {
  const key = `last game ${device.id}`;
  const game = device.tools.hasPlayed && gameOf(device);
  if (game && game !== noted) forBrowser.set(key, game.finished ? null : placeOf(device.shown));
  noted = game;
  return forBrowser.get(key);
}

const latestAtChoice = new WeakMap(); // By the tools of a visit, the id of the latest scan when it began.

/** The button that leads to another puzzle. No news turns one of its actions into the other. */
function offer(device) {
  const { shown, result, tools } = device;
  const played = lastPlayed(device);
  const knowsLatest = result || tools.hasPlayed; // On a page that has just loaded, it may still be on its way.
  if (knowsLatest && !latestAtChoice.has(tools)) latestAtChoice.set(tools, result?.id);
  if (shown.held) {
    const isNew = result?.id !== latestAtChoice.get(tools);
    if (!result || isOfScan(shown, result.id)) return null;
    return { label: isNew ? "New scan" : "Latest", about: outcome(result), isNew, take: followLatest };
  }
  if (!played || played.game === shown.gameId) return null;
  return { label: "My game", about: "the one that you last played here", take: () => showPlace(device, played) };
}

function drawOffer() {
  const current = offer(state.device);
  $("offer").hidden = !current;
  if (!current) return;
  setText($("offer"), current.label);
  setAttribute($("offer"), "aria-label", `${current.label}: ${current.about}`);
  $("offer").title = current.about;
  $("offer").classList.toggle("primary", Boolean(current.isNew));
  $("offer").onclick = () => goToPuzzle(current.take);
}

onChoice($("chooser"), (index) => {
  const { shown } = state.device;
  if (Number(index) !== shown.index) goToPuzzle((device) => showScan(device, shown.result, Number(index)));
});
setInterval(drawClock, 1000);
addView(drawVerdict, drawClock, drawChooser, drawOffer);
