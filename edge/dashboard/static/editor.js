// Corrections: the keypad, and sending them to the device.
import { describe, place } from "./cells.js";
import { $, make, onChoice, setChoice, setText } from "./dom.js";
import { ask } from "./link.js";
import { changed, shownPuzzle, shownResult, state } from "./state.js";
import { percent, sentence } from "./words.js";

let editing; // the cell that the keypad is open on, in the result that was shown when it opened
let queue = Promise.resolve();
let queued = 0;
const successors = new Map(); // result id: its correction's id, while corrections are queued

export function digitOf(key) {
  if (/^[0-9]$/.test(key)) return Number(key);
  return ["Backspace", "Delete"].includes(key) ? 0 : null;
}

const target = () => ({ device: state.device, id: shownResult().id, puzzle: state.device.index });

/** One at a time, each on top of the one before, so that quick typing loses nothing. */
export function amend(change, { device, id, puzzle } = target()) {
  queued += 1;
  queue = queue.then(async () => {
    while (successors.has(id)) id = successors.get(id);
    const answer = device === state.device && (await ask("correct", JSON.stringify({ id, puzzle, ...change })));
    if (answer && answer.id !== id) {
      successors.set(id, answer.id);
      Object.assign(device, { earlier: null, index: puzzle });
      changed();
    }
    if (--queued === 0) successors.clear();
  });
}

/** What a digit in this cell most likely is: in a puzzle that already solves, a new one is the player's. */
function likelyRole(puzzle, index) {
  if (puzzle.givens[index] !== "0") return "given";
  return puzzle.entries[index] !== "0" || puzzle.status === "solved" ? "entry" : "given";
}

const cellChange = (index, digit, role) => ({ cells: [{ ...place(index), digit, as: role }] });

export function correct(index, digit) {
  if (shownPuzzle()) amend(cellChange(index, digit, likelyRole(shownPuzzle(), index)));
}

export function edit(index) {
  const puzzle = shownPuzzle();
  if (!puzzle) return;
  const { row, col } = place(index);
  const { digit, words } = describe({ ...puzzle, solution: null }, null, index);
  const confidence = puzzle.confidence[index];
  editing = { index, role: likelyRole(puzzle, index), target: target() };
  setText($("editor-title"), `Row ${row}, column ${col}`);
  setText($("editor-note"), sentence(words) + (confidence === undefined ? "" : ` · ${percent(confidence)} sure`));
  setChoice($("role"), editing.role);
  setChoice($("keypad"), digit);
  $("editor").showModal();
}

function enter(digit) {
  $("editor").close();
  amend(cellChange(editing.index, Number(digit), editing.role), editing.target);
}

$("keypad").append(...[..."1234567890"].map((value) => make("button", { value }, value === "0" ? "Clear the cell" : value)));
onChoice($("keypad"), enter);
onChoice($("role"), (role) => setChoice($("role"), (editing.role = role)));
$("editor").onkeydown = (event) => {
  if (digitOf(event.key) === null || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  enter(digitOf(event.key));
};
$("editor").onclick = ({ target: clicked, clientX, clientY }) => {
  const { left, right, top, bottom } = $("editor").getBoundingClientRect();
  const outside = clientX < left || clientX > right || clientY < top || clientY > bottom;
  if (clicked === $("editor") && outside) $("editor").close();
};
