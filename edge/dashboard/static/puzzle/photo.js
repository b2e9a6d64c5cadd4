// The photo beside the board, and any picture enlarged to fill the window.
import { $, setPicture, setText } from "../dom.js";
import { hold, holdsSolution } from "../show.js";
import { addView, state } from "../state.js";
import { list, triggerName, when } from "../words.js";
import { hidesSolution } from "./position.js";

const ENLARGED = 3;

export function enlarge(jpeg, description) {
  setPicture($("large"), jpeg);
  $("large").alt = description;
  $("viewer").classList.remove("zoomed");
  $("viewer").showModal();
}

/** The place that was touched comes to the middle. A key zooms in on the middle itself. */
function toggleZoom({ clientX, clientY, detail }) {
  const frame = $("large-frame");
  const box = frame.getBoundingClientRect();
  const [x, y] = detail ? [clientX - box.left, clientY - box.top] : [box.width / 2, box.height / 2];
  $("viewer").classList.toggle("zoomed");
  frame.scrollTo(x * ENLARGED - box.width / 2, y * ENLARGED - box.height / 2);
}

/** A typed puzzle has no width and no photo, and its thumbnail would only be a blurred copy of the board. */
function bestPicture(device) {
  const { result, snapshot, photo } = device.shown;
  const spoils = hidesSolution(device) && holdsSolution(result);
  return (!spoils && snapshot) || photo || (result?.width ? result.thumbnail : null);
}

function draw() {
  const { result } = state.device.shown;
  setPicture($("snapshot"), bestPicture(state.device));
  $("enlarge").hidden = $("snapshot").hidden;
  const total = result?.timing_ms.total;
  const facts = result && [
    triggerName(result.trigger),
    result.page && `page ${result.page}`,
    when(result.time),
    total >= 1 && `read in ${Math.round(total)} ms`,
    result.more_grids && "The page has more puzzles: show the rest by themselves",
  ];
  setText($("caption"), list(...(facts ?? [])));
  $("photo").hidden = !result;
}

$("viewer").style.setProperty("--enlarged", ENLARGED);
$("enlarge").onclick = () => {
  hold();
  enlarge(state.device.shown.photo ?? bestPicture(state.device), "The photo");
};
$("large").onclick = toggleZoom;
$("large-zoom").onclick = () => toggleZoom({});
addView(draw);
