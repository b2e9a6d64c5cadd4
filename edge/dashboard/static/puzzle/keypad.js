// The keypad and the row of tools under it.
import { $, make, onChoice, setAttribute, setButtons, setChoice, setEnabled, setText } from "../dom.js";
import { hold, isCorrecting, needsMending, readingOf } from "../show.js";
import { addView, awaits, online, state, update } from "../state.js";
import { canZoom } from "./board.js";
import { askHint, canHint, hasMore, shownHint } from "./hints.js";
import { BLANK } from "./layout.js";
import { shownNotes } from "./notes.js";
import { options, setOption } from "./options.js";
import { position } from "./position.js";
import { chosenRole, enter, playsGame, retraceable, selectedCell, undoOrRedo } from "./writing.js";

const MOST_KEYS_IN_A_ROW = 10;

const newKey = (symbol) => make("button", { ariaLabel: symbol }, symbol, make("small", { ariaHidden: "true" }));

function drawKeys(seen) {
  const { device } = state;
  const { symbols, cells } = seen.layout;
  const index = selectedCell(seen);
  const noting = options.noting && playsGame(device);
  const notes = noting && index !== null && seen.filled[index] === BLANK ? shownNotes(seen, index) : [];
  const rows = Math.ceil(symbols.length / MOST_KEYS_IN_A_ROW);
  $("puzzle").style.setProperty("--key-rows", rows);
  $("keypad").style.setProperty("--keys-across", Math.ceil(symbols.length / rows));
  $("keypad").classList.toggle("noting", noting);
  for (const key of setButtons($("keypad"), symbols, newKey)) {
    const placed = cells.filter((cell) => seen.filled[cell] === key.value && !seen.mistakes.has(cell));
    const missing = Math.max(0, Math.round(cells.length / symbols.length) - placed.length);
    setText(key.lastChild, isCorrecting(device) ? "" : String(missing || "✓"));
    key.classList.toggle("spent", !missing && !isCorrecting(device));
    setAttribute(key, "aria-pressed", noting ? notes.includes(key.value) : null);
    setEnabled(key, online() || playsGame(device));
  }
}

function drawTools(seen) {
  const { device } = state;
  const { shown } = device;
  const correcting = isCorrecting(device);
  const hint = shownHint(seen);
  $("inputs").hidden = Boolean(device.tools.draft) || shown.replays;
  for (const command of ["undo", "redo"]) setEnabled($(command), retraceable(seen, command));
  setEnabled($("erase"), online() || playsGame(device));
  $("note").hidden = !playsGame(device);
  setAttribute($("note"), "aria-pressed", options.noting);
  $("ask-hint").hidden = correcting;
  setEnabled($("ask-hint"), canHint(seen) && (!hint || hasMore(hint)));
  setAttribute($("ask-hint"), "aria-busy", awaits("hint"));
  setText($("ask-hint").lastChild, hasMore(hint) ? "More" : "Hint");
  $("zoom").hidden = !canZoom(seen.layout);
  setAttribute($("zoom"), "aria-pressed", options.zoomed);
  $("edit-rules").hidden = !correcting;
  $("correct").hidden = !readingOf(shown) || needsMending(device);
  setText($("correct").lastChild, correcting ? "Done" : "Correct");
  $("correct").classList.toggle("primary", correcting);
  $("role").hidden = !correcting;
  setChoice($("role"), chosenRole(seen));
}

function draw() {
  const seen = state.view === "puzzle" ? position() : null;
  if (!seen) return;
  drawKeys(seen);
  drawTools(seen);
}

function toggleCorrecting() {
  const { tools } = state.device;
  hold();
  update(tools, { correcting: !tools.correcting, hint: null });
}

onChoice($("keypad"), (symbol) => enter(symbol));
onChoice($("role"), (role) => update(state.device.tools, { role }));
$("inputs").onpointerdown = () => hold();
$("undo").onclick = () => undoOrRedo("undo");
$("redo").onclick = () => undoOrRedo("redo");
$("erase").onclick = () => enter(BLANK);
$("note").onclick = () => setOption("noting");
$("ask-hint").onclick = askHint;
$("zoom").onclick = () => setOption("zoomed");
$("correct").onclick = toggleCorrecting;
addView(draw);
