// Starting a game without a picture: a new puzzle from the device, one that is pasted, or the same one again.
import { goToPuzzle } from "../address.js";
import { $, setEnabled, setOptions, setText } from "../dom.js";
import { uploadText } from "../files/uploads.js";
import { Failure, ask, report } from "../link.js";
import { showPlace } from "../show.js";
import { addView, awaits, online, state } from "../state.js";
import { sentence, sizeName } from "../words.js";

const USUAL = { size: "9", difficulty: "easy" };
const { elements } = $("new-form");

function showGame(game) {
  goToPuzzle((device) => showPlace(device, { game: game.id }));
  state.device.tools.wantsFocus = true;
}

export async function startAgain(id) {
  const { device } = state;
  const choices = (device.choices += 1);
  const game = await ask(device, "game", { game: id, restart: true }).catch(report("start again"));
  if (game && device === state.device && device.choices === choices) showGame(game);
}

/** Fills the pickers `kind`, `size` and `difficulty` of a form with what the device can make. */
export function drawPuzzlePickers({ kind, size, difficulty }, moreLevels = []) {
  const { kinds, difficulties } = state.device.catalogue;
  const fill = (picker, pairs, usual) => {
    const chosen = picker.value;
    setOptions(picker, pairs);
    const values = pairs.map(([value]) => String(value));
    if (!values.includes(chosen) && values.includes(usual)) picker.value = usual;
  };
  const named = kinds.map((each) => [each.kind, sentence(each.title)]);
  fill(kind, named);
  const sizes = kinds.find((each) => each.kind === kind.value)?.sizes.map((each) => [each, sizeName(each)]);
  fill(size, sizes ?? [], USUAL.size);
  const levels = difficulties.map((level) => [level, sentence(level)]);
  fill(difficulty, levels.length ? [...moreLevels, ...levels] : [], moreLevels[0]?.[0] ?? USUAL.difficulty);
}

/** Whoever closes the dialog meanwhile keeps their board, and finds the puzzle under Games. */
async function makePuzzle(event) {
  event.preventDefault();
  const wanted = {
    kind: elements.kind.value,
    size: Number(elements.size.value),
    difficulty: elements.difficulty.value,
  };
  setText($("new-problem"), "");
  try {
    const game = await ask(state.device, "new", wanted, { answeredOn: "game" });
    if (!$("new").open) return;
    $("new").close();
    showGame(game);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    setText($("new-problem"), error.message);
  }
}

function openPasted(event) {
  event.preventDefault();
  $("new").close();
  uploadText($("pasted").value);
}

function draw() {
  drawPuzzlePickers(elements);
  setText($("new-start"), awaits("new") ? "Making it…" : "Start");
  setEnabled($("new-start"), online() && !awaits("new") && Boolean(elements.kind.value));
  for (const button of document.querySelectorAll(".opens-new")) setEnabled(button, online());
}

for (const button of document.querySelectorAll(".opens-new")) button.onclick = () => $("new").showModal();
$("new-form").onchange = draw;
$("new-form").onsubmit = makePuzzle;
$("paste-form").onsubmit = openPasted;
addView(draw);
