// The panel under the keypad. It has one thing to say at a time, and buttons for what can be done about it.
import { $, make, onChoice, setAttribute, setButtons, setText } from "../dom.js";
import { report, tell } from "../link.js";
import { addView, online, state, update } from "../state.js";
import { count, fullStop, kindName, percent, sentence, stopwatch } from "../words.js";
import { correct } from "./corrections.js";
import { drawnHint, shownHint } from "./hints.js";
import { position } from "./position.js";
import { hold, isCorrecting } from "./shown.js";
import { cellAsRead, enter, select, selectedCell } from "./writing.js";

let actions = {}; // What each of the panel's buttons does, by its label.

/** Until the last stage, X stands for the digit. The hint says so before its first step. */
function withOpening({ text, steps }, step) {
  const [firstLine] = steps[0].text.split("\n");
  const opening = text.slice(0, Math.max(0, text.indexOf(firstLine)));
  return (/\bX\b(?!-)/.test(step.text) ? opening : "") + step.text;
}

function hintMessage(seen, hint) {
  const step = hint.steps.length > 1 ? hint.steps[hint.step] : null;
  const { place } = drawnHint(hint);
  const technique = (step ?? hint).technique;
  const buttons = {};
  if (hint.step > 0) buttons.Back = () => update(hint, { step: hint.step - 1 });
  if (step && hint.step < hint.steps.length - 1) buttons["Next step"] = () => update(hint, { step: hint.step + 1 });
  if (place) {
    buttons["Write it"] = () => {
      select(seen.layout.index(place));
      enter(seen.layout.symbols[place.digit - 1], false);
    };
  }
  const counter = step ? `Step ${hint.step + 1} of ${hint.steps.length}. ` : "";
  const title = counter + (technique ? `${sentence(technique)}.` : "");
  return { look: "hint", title, text: step ? withOpening(hint, step) : hint.text, buttons };
}

/** The device believes a reading when a person has vouched for every cell that it doubted. */
function refusalMessage(seen) {
  const { grid, doubtful } = seen;
  const { device } = state;
  const buttons = {};
  if (grid.offered_kind) {
    const label = `Solve as ${sentence(grid.offered_kind)}`;
    buttons[label] = () => correct(device, { kind: grid.offered_kind }, { kind: grid.kind });
  }
  if (grid.reason_code === "unknown_rules") {
    buttons[`Solve as ${kindName(grid)}`] = () => correct(device, { kind: grid.kind });
  } else if (grid.status === "unreadable" && doubtful.size) {
    buttons["It is read rightly"] = () => correct(device, { cells: [...doubtful].map((at) => cellAsRead(seen, at)) });
  }
  const text = fullStop(grid.reason ?? "Choose a cell that was misread, then its symbol");
  return { look: "poor", text, buttons: online() ? buttons : {} };
}

function correctingMessage(seen) {
  const confidence = seen.grid.confidence[selectedCell(seen)];
  const sure = confidence === undefined ? "" : ` The device is ${percent(confidence)} sure of this cell.`;
  return { look: "calm", title: "Correcting the reading.", text: `Make the board match the page.${sure}` };
}

function finishMessage({ elapsed_s: seconds, hints_used: hints }) {
  const help = hints ? `with ${count(hints, "hint")}` : "without a hint";
  return { look: "good", title: "Well done!", text: `You finished in ${stopwatch(seconds)}, ${help}.` };
}

function uncheckedMessage({ doubtful, reading }) {
  if (doubtful.size) {
    const text = "What is in a dashed frame was not read for sure, so it may be wrong. Type it in to have it checked.";
    return { look: "poor", text };
  }
  const marks = reading.unchecked_marks.map((mark) => mark.replaceAll("_", " ")).join(", ");
  return marks ? { look: "poor", text: `The digits give one solution, but these were not checked: ${marks}.` } : null;
}

function answerMessage() {
  const hide = () => {
    hold();
    tell("reveal/set", "check").catch(report("hide the answer"));
  };
  const canHide = online() && !state.device.status?.reveal_locked;
  return { look: "calm", text: "The answer is showing.", buttons: canHide ? { "Hide it and play": hide } : {} };
}

function message(seen) {
  const { device } = state;
  if (device.shown.cage) return null;
  if (seen.grid.status !== "solved") return refusalMessage(seen);
  if (isCorrecting(device)) return correctingMessage(seen);
  const hint = shownHint(seen);
  if (hint) return hintMessage(seen, hint);
  if (seen.game?.finished && !seen.pending.size) return finishMessage(seen.game);
  return uncheckedMessage(seen) ?? (seen.solution && seen.left ? answerMessage() : null);
}

function draw() {
  const seen = state.view === "puzzle" ? position() : null;
  const { look = "", title = "", text = "", buttons = {} } = (seen && message(seen)) ?? {};
  $("panel").hidden = !look;
  setAttribute($("panel"), "class", `panel ${look}`);
  if (text !== $("panel-text").textContent) $("panel-words").scrollTop = 0;
  setText($("panel-title"), title);
  setText($("panel-text"), text);
  $("hint-close").hidden = look !== "hint";
  actions = buttons;
  setButtons($("panel-actions"), Object.keys(buttons), (label) => make("button", {}, label));
}

onChoice($("panel-actions"), (label) => actions[label]());
$("hint-close").onclick = () => update(state.device.shown, { hint: null });
addView(draw);
