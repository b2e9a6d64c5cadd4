// The settings beside the board.
import { $, onChoice, setAttribute, setChoice, setEnabled, setOptions, setText } from "../dom.js";
import { report, tell } from "../link.js";
import { hold, readingOf } from "../show.js";
import { addView, online, state } from "../state.js";
import { KINDS, sentence } from "../words.js";
import { correct } from "./corrections.js";
import { options, setOption } from "./options.js";

const REVEALS = {
  solution: "Show the whole answer",
  check: "Mark mistakes, hide the answer",
  hint: "One step at a time, when you ask",
};

function drawKinds() {
  const reading = readingOf(state.device.shown);
  $("kind-row").hidden = !reading;
  if (!reading) return;
  const kinds = [...new Set([...KINDS, reading.kind])].map((kind) => [kind, sentence(kind)]);
  setOptions($("kind"), kinds);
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
  state.device.tools.wantsAnswer = mode === "solution";
  tell("reveal/set", mode).catch(report("change what is revealed"));
});
$("kind").onfocus = () => hold();
$("kind").onchange = () => correct(state.device, { kind: $("kind").value });
$("candidates").onclick = () => setOption("candidates");
$("auto").onclick = () => tell("auto/set", state.device.auto ? "OFF" : "ON").catch(report("change auto scan"));
addView(drawKinds, drawSettings);
