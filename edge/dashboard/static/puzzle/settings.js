// What stands beside the board: the photo, and the settings.
import { $, make, onChoice, setAttribute, setButtons, setChoice, setEnabled, setPicture, setText } from "../dom.js";
import { report, tell } from "../link.js";
import { addView, online, state, update } from "../state.js";
import { forBrowser } from "../storage.js";
import { list, sentence, triggerName, when } from "../words.js";
import { correct } from "./corrections.js";
import { options } from "./notes.js";
import { hidesSolution } from "./position.js";
import { hold, holdsSolution, readingOf } from "./shown.js";

const REVEALS = {
  solution: "Show the whole answer",
  check: "Mark mistakes, hide the answer",
  hint: "One step at a time, when you ask",
};
// A person may ask for any of these. The device says why, if the puzzle cannot be one.
const KINDS = ["classic", "diagonal", "windoku", "jigsaw", "killer", "samurai"];

function drawPicture() {
  const { device } = state;
  const { result, snapshot } = device.shown;
  const spoils = hidesSolution(device) && holdsSolution(result);
  setPicture($("snapshot"), (!spoils && snapshot?.jpeg) || result?.thumbnail);
  $("no-snapshot").hidden = !$("snapshot").hidden;
  const total = result?.timing_ms.total;
  const facts = result && [
    triggerName(result.trigger),
    result.page && `page ${result.page}`,
    when(result.time),
    total >= 1 && `read in ${Math.round(total)} ms`,
    result.more_grids && "The page has more puzzles: show the rest by themselves",
  ];
  setText($("caption"), list(...(facts ?? [])));
}

function drawKinds() {
  const reading = readingOf(state.device.shown);
  $("kind-row").hidden = !reading;
  if (!reading) return;
  setButtons($("kind"), [...KINDS, reading.kind], (kind) => make("option", {}, sentence(kind)));
  if (!state.device.corrections.length && $("kind").value !== reading.kind) $("kind").value = reading.kind;
}

function drawSettings() {
  const { reveal, auto, status } = state.device;
  const locked = Boolean(status?.reveal_locked);
  setChoice($("reveal"), reveal, online() && !locked);
  setText($("reveal-note"), locked ? "Locked in the device's configuration" : (REVEALS[reveal] ?? ""));
  setAttribute($("candidates"), "aria-checked", options.candidates);
  setAttribute($("auto"), "aria-checked", Boolean(auto));
  setEnabled($("auto"), online());
}

onChoice($("reveal"), (mode) => {
  hold();
  tell("reveal/set", mode).catch(report("change what is revealed"));
});
$("kind").onfocus = () => hold();
$("kind").onchange = () => {
  correct(state.device, { kind: $("kind").value }, { kind: readingOf(state.device.shown).kind });
};
$("candidates").onclick = () => {
  update(options, { candidates: !options.candidates });
  forBrowser.set("candidates", options.candidates);
};
$("auto").onclick = () => tell("auto/set", state.device.auto ? "OFF" : "ON").catch(report("change auto scan"));
addView(drawPicture, drawKinds, drawSettings);
