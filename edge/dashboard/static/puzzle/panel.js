// The panel under the keypad. It has one thing to say at a time, and buttons for what can be done about it.
import { navigate } from "../address.js";
import { $, make, onChoice, setAttribute, setButtons, setText } from "../dom.js";
import { startAgain } from "../games/starting.js";
import { report, tell } from "../link.js";
import { hold, isCorrecting, showLaterGame } from "../show.js";
import { addView, online, state, update } from "../state.js";
import { count, fullStop, percent, sentence, stopwatch } from "../words.js";
import { correct } from "./corrections.js";
import { shownHint, slideOf, turnToSlide } from "./hints.js";
import { BLANK } from "./layout.js";
import { position } from "./position.js";
import { openRules } from "./rules.js";
import { cellAsRead, enter, select, selectedCell } from "./writing.js";

const MOST_TOLD_CONFIDENCE = 0.99;

let actions = {}; // What each of the panel's buttons does, by its label.

function hintMessage(seen, hint) {
  const { title, text, place, number } = slideOf(hint);
  const buttons = {};
  if (hint.slides.has(number - 1)) buttons.Back = () => turnToSlide(state.device, number - 1);
  if (place) {
    buttons["Write it"] = () => {
      select(seen.layout.index(place));
      enter(seen.layout.symbols[place.digit - 1], false);
    };
  }
  return { look: "hint", title: title && fullStop(title), text, buttons };
}

/** A button is there only if the device has said that it helps, or if the person has something to tell the device. */
function refusalMessage(seen) {
  const { grid, doubtful } = seen;
  const { device } = state;
  const mend = (change) => () => correct(device, change);
  const buttons = {};
  let text = fullStop(grid.reason ?? "Choose a cell that was misread, then its symbol");
  if (grid.offered_kind) buttons[`Solve as ${sentence(grid.offered_kind)}`] = mend({ kind: grid.offered_kind });
  if (grid.offered_rule) buttons[`Add ${grid.offered_rule}`] = mend({ constraints: [{ rule: grid.offered_rule }] });
  if (grid.reason_code === "unknown_rules") {
    buttons["Add its rules"] = openRules;
    text += ` You can add any of ${count(device.catalogue.rules.length, "rule")} from a list.`;
  } else if (grid.status === "unreadable" && doubtful.size) {
    // The device believes a reading when a person has vouched for every cell that it doubted.
    const cells = [...doubtful].map((index) => cellAsRead(seen, index));
    buttons["It is read rightly"] = mend({ cells });
    if (cells.some(({ symbol }) => symbol === BLANK)) text += " A ? was read as empty.";
  }
  return { look: "poor", text, buttons: online() ? buttons : {} };
}

/** A cell that a person has corrected has a confidence of 1, which is their word and not the device's. */
function correctingMessage(seen) {
  const confidence = seen.grid.confidence[selectedCell(seen)];
  const sure = confidence <= MOST_TOLD_CONFIDENCE ? ` The device is ${percent(confidence)} sure of this cell.` : "";
  return { look: "calm", title: "Correcting the reading.", text: `Make the board match the page.${sure}` };
}

function laterMessage() {
  const buttons = { "Open its game": () => navigate(() => showLaterGame(state.device)) };
  return { look: "calm", text: "This is the sheet as this photo showed it. Its game has gone on since.", buttons };
}

function finishMessage({ id, elapsed_s: seconds, hints_used: hints }) {
  const help = hints ? `with ${count(hints, "hint")}` : "without a hint";
  const text = seconds || hints ? `You finished in ${stopwatch(seconds)}, ${help}.` : "Every digit is right.";
  return { look: "good", title: "Well done!", text, buttons: online() ? { "Start again": () => startAgain(id) } : {} };
}

const rulesInWords = ({ constraints }) =>
  [...new Set(constraints.map(({ words }) => words).filter(Boolean))].map(fullStop).join(" ");

/** Unchecked marks stay for the whole game, so the rules that it is played by are told with them. */
function uncheckedMessage({ doubtful, reading, grid }) {
  if (doubtful.size)
    return { look: "poor", text: "A dashed cell was not read for sure. Type it in to have it checked." };
  const marks = reading.unchecked_marks.map((mark) => mark.replaceAll("_", " ")).join(", ");
  const text = `The digits give one solution, but these were not checked: ${marks}. ${rulesInWords(grid)}`;
  return marks ? { look: "poor", text } : null;
}

function answerMessage() {
  const hide = () => {
    hold();
    tell("reveal/set", "check").catch(report("hide the answer"));
  };
  const canHide = online() && !state.device.status?.reveal_locked;
  return { look: "calm", text: "The answer is showing.", buttons: canHide ? { "Hide it and play": hide } : {} };
}

function rulesMessage({ grid }) {
  const text = rulesInWords(grid);
  return text ? { look: "calm", title: "Rules.", text } : null;
}

function message(seen) {
  const { device } = state;
  if (device.tools.draft || device.shown.replays) return null;
  if (seen.grid.status !== "solved") return refusalMessage(seen);
  if (isCorrecting(device)) return correctingMessage(seen);
  if (device.shown.laterGameId) return laterMessage();
  const hint = shownHint(seen);
  if (hint) return hintMessage(seen, hint);
  if (seen.game?.finished && seen.isSettled) return finishMessage(seen.game);
  return uncheckedMessage(seen) ?? (seen.solution && seen.left ? answerMessage() : rulesMessage(seen));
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
$("hint-close").onclick = () => update(state.device.tools, { hint: null });
addView(draw);
