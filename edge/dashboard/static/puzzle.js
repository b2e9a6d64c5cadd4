// The puzzle view round the grid: the verdict, the picture, the hint and the settings.
import { BOXES, INDEXES } from "./cells.js";
import { $, make, onChoice, setAttribute, setButtons, setChoice, setPicture, setText } from "./dom.js";
import { amend } from "./editor.js";
import { shownHint } from "./grid.js";
import { tell } from "./link.js";
import { spoils } from "./news.js";
import { addView, changed, online, shownPuzzle, shownResult, state } from "./state.js";
import { count, list, sentence, statusName, triggerName, when } from "./words.js";

const REVEALS = { solution: "Show the whole answer", check: "Mark mistakes, hide the answer", hint: "One step at a time, when you ask" };

function solvedVerdict(puzzle) {
  const { mistakes, repairs, doubtful, givens, entries } = puzzle;
  const left = INDEXES.filter((index) => givens[index] === "0" && entries[index] === "0").length;
  const started = /[1-9]/.test(entries);
  const detail = list(
    shownResult().cube ? "Face of a cube" : sentence(puzzle.kind),
    puzzle.difficulty && sentence(puzzle.difficulty),
    started && left && `${left}\u00a0to\u00a0go`,
    repairs.length && count(repairs.length, "repair"),
    doubtful.length && `${doubtful.length}\u00a0doubtful`,
  );
  if (mistakes.length) return ["poor", count(mistakes.length, "mistake"), detail];
  if (started && !doubtful.length) return ["good", left ? "No mistakes so far" : "Finished, and all correct", detail];
  return ["good", puzzle.solution ? "Solved" : "Ready to play", detail];
}

function verdict() {
  const subject = shownPuzzle() ?? shownResult();
  if (!subject) return ["", "Show me a Sudoku", "Hold one in front of the camera, or upload a photo."];
  if (shownPuzzle()?.status === "solved") return solvedVerdict(subject);
  return ["poor", statusName(subject.status), subject.reason ?? (shownPuzzle() ? "Tap a cell to correct it." : "")];
}

function drawVerdict() {
  const [mood, headline, summary] = verdict();
  setAttribute($("badge"), "class", `badge ${mood}`);
  setAttribute($("badge").querySelector("use"), "href", `static/icons.svg#${{ good: "check", poor: "alert" }[mood] ?? "grid"}`);
  setText($("headline"), headline);
  setText($("summary"), summary);
  $("earlier").hidden = !state.device.earlier;
}

function picture() {
  const { earlier, result, snapshot } = state.device;
  if (spoils(shownResult())) return null;
  if (earlier) return earlier.thumbnail;
  return snapshot?.result === result?.id ? snapshot?.jpeg : null;
}

function drawPicture() {
  const result = shownResult();
  const { snapshot } = state.device;
  // A snapshot comes just ahead of its result; the old picture bridges the gap.
  const ahead = snapshot && snapshot.result !== result?.id && $("snapshot").dataset.result === result?.id && !spoils(result);
  if (!ahead) setPicture($("snapshot"), picture());
  $("snapshot").dataset.result = state.device.earlier ? "" : (result?.id ?? "");
  $("no-snapshot").hidden = !$("snapshot").hidden;
  const total = result?.timing_ms.total;
  setText($("caption"), result ? list(triggerName(result.trigger), when(result.time), total >= 1 && `read in ${Math.round(total)} ms`) : "");
}

function drawChooser() {
  const indexes = (shownResult()?.puzzles ?? []).map((_, index) => String(index));
  setButtons($("chooser"), indexes, (index) => make("button", {}, `Puzzle ${Number(index) + 1}`));
  setChoice($("chooser"), state.device.index);
  $("chooser").hidden = indexes.length < 2;
}

function drawHint() {
  const hint = shownHint();
  $("hint").hidden = !hint;
  setText($("hint-technique"), hint ? `${sentence(hint.technique)}.` : "");
  setText($("hint-text"), hint?.text ?? "");
}

function drawSettings() {
  const { reveal, auto, status } = state.device;
  const puzzle = shownPuzzle();
  setChoice($("reveal"), reveal, !online() || Boolean(status?.reveal_locked));
  setText($("reveal-note"), status?.reveal_locked ? "Locked in the device's configuration" : (REVEALS[reveal] ?? ""));
  setAttribute($("auto"), "aria-checked", Boolean(auto));
  $("auto").disabled = !online();
  setChoice($("kind"), puzzle?.kind, !online());
  $("kind-row").hidden = !puzzle;
  $("kind").lastElementChild.hidden = puzzle?.regions === BOXES; // a jigsaw needs regions, and only a photo gives them
}

function show(change) {
  Object.assign(state.device, change);
  changed();
}

onChoice($("reveal"), (mode) => tell("reveal", mode));
onChoice($("kind"), (kind) => kind === shownPuzzle().kind || amend({ kind, cells: [] }));
onChoice($("chooser"), (index) => show({ index: Number(index) }));
$("auto").onclick = () => tell("auto", state.device.auto ? "OFF" : "ON");
$("hint-close").onclick = () => show({ hint: null });
$("latest").onclick = () => show({ earlier: null, index: 0 });
for (const draw of [drawVerdict, drawPicture, drawChooser, drawHint, drawSettings]) addView(draw);
