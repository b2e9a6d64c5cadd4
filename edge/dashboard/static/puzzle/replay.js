// Replaying a game, move by move, from the device's journal of it.
import { goToPuzzle } from "../address.js";
import { $, setAttribute, setEnabled, setText } from "../dom.js";
import { ask, pause, report } from "../link.js";
import { showPlace } from "../show.js";
import { addView, online, state, update } from "../state.js";
import { count, list, stopwatch, techniqueName } from "../words.js";
import { BLANK } from "./layout.js";

const STEP_MS = 700;
const SOURCES = new Map([
  ["ink", "On the paper"],
  ["tap", "Tapped in"],
  ["confirmation", "Confirmed"],
  ["correction", "Corrected"],
  ["undo", "Undone"],
  ["redo", "Redone"],
]);

async function load(device) {
  const { tools, shown } = device;
  const replay = (tools.replay = { grid: null, steps: [], at: 0, plays: false });
  const steps = [];
  let page = { more: true };
  try {
    while (page.more) {
      page = await ask(device, "journal", { game: shown.gameId, after: steps.length });
      steps.push(...page.steps);
    }
  } catch (error) {
    if (error.passing) return pause().then(() => update(tools, { replay: null }));
    if (device.tools === tools) showPlace(device, { game: shown.gameId });
    return report("replay the game")(error);
  }
  const showsSomething = (step, place) => step.cells.length || step.source === "hint" || (step.grid && place > 0);
  update(replay, { grid: page.grid, steps: steps.filter(showsSomething) });
}

function cellWords({ row, col, symbol, notes, doubtful, mistake }) {
  const place = `row ${row}, column ${col}`;
  if (doubtful) return `something unclear in ${place}`;
  if (symbol !== BLANK) return `${symbol} in ${place}${mistake ? ", a mistake" : ""}`;
  return notes.length ? `notes ${notes.join(" ")} in ${place}` : `${place} cleared`;
}

function stepWords(step) {
  if (!step) return "The puzzle as it was set.";
  const { source, cells, technique, elapsed_s: seconds } = step;
  const what = cells.length > 1 ? count(cells.length, "cell") : cells.map(cellWords)[0];
  const how = source === "hint" ? "A hint" : SOURCES.get(source);
  return list(stopwatch(seconds), how, technique && techniqueName(technique), what);
}

function turnTo(at, plays = false) {
  const { tools } = state.device;
  if (!tools.replay?.grid) return;
  const { steps } = tools.replay;
  const bounded = Math.max(0, Math.min(at, steps.length));
  update(tools.replay, { at: bounded, plays: plays && bounded < steps.length });
}

function draw() {
  const { device } = state;
  const { replay } = device.tools;
  $("replay").hidden = !device.shown.replays;
  if (device.shown.replays && !replay && online()) load(device);
  if (!replay) return;
  const { at, steps, plays } = replay;
  Object.assign($("replay-at"), { max: steps.length, value: at });
  setAttribute($("replay-at"), "aria-valuetext", `Step ${at} of ${steps.length}`);
  setText($("replay-words"), stepWords(steps[at - 1]));
  setText($("replay-play"), plays ? "Pause" : "Play");
  setEnabled($("replay-back"), at > 0);
  setEnabled($("replay-next"), at < steps.length);
}

const replayNow = () => state.device.tools.replay;

$("replay-at").oninput = () => turnTo($("replay-at").valueAsNumber);
$("replay-back").onclick = () => turnTo(replayNow().at - 1);
$("replay-next").onclick = () => turnTo(replayNow().at + 1);
$("replay-play").onclick = () => {
  const { at, steps, plays } = replayNow();
  turnTo(at < steps.length ? at : 0, !plays);
};
$("replay-close").onclick = () => goToPuzzle((device) => showPlace(device, { game: device.shown.gameId }));
setInterval(() => replayNow()?.plays && turnTo(replayNow().at + 1, true), STEP_MS);
addView(draw);
