// The history view. The device keeps the results; the page asks for them a page at a time.
import { $, make, onChoice, setButtons, setPicture, setText } from "./dom.js";
import { go } from "./frame.js";
import { ask } from "./link.js";
import { addView, changed, online, state } from "./state.js";
import { count, list, sentence, statusName, triggerName, when } from "./words.js";

const PAGE = 20;

/** A change of device or reveal mode replaces `history`, so a late answer lands in the discarded one. */
async function load(history, before) {
  const answer = await ask("history", JSON.stringify({ before, limit: PAGE }));
  if (!answer) return;
  const page = answer.results;
  const joins = before !== undefined || page.some((result) => result.id === history.results[0]?.id);
  const merged = new Map([...(joins ? history.results : []), ...page].map((result) => [result.id, result]));
  if (before !== undefined || !joins) history.more = answer.more;
  history.results = [...merged.values()].sort((a, b) => b.seq - a.seq);
  changed();
}

function refresh() {
  const { history } = state.device;
  if (state.view !== "history" || !online()) history.fresh = false;
  else if (!history.fresh && !state.busy.has("history")) {
    history.fresh = true;
    load(history);
  }
}

const stored = (id) => state.device.history.results.find((result) => result.id === id);

function newCard(id) {
  const result = stored(id);
  const [puzzle] = result.puzzles;
  const image = make("img", { alt: "" });
  setPicture(image, result.thumbnail);
  const about = puzzle && (puzzle.mistakes.length ? count(puzzle.mistakes.length, "mistake") : sentence(puzzle.kind));
  return make(
    "button",
    { className: "card past" },
    make("span", { className: "picture" }, image),
    make("b", {}, list(statusName(result.status), about)),
    make("small", {}, list(when(result.time), triggerName(result.trigger))),
  );
}

function excuse() {
  if (!online()) return "The history is kept on the device, which cannot be reached.";
  return state.busy.has("history") ? "Asking the device…" : "Nothing yet. Every scan will be listed here.";
}

function draw() {
  const { results, more } = state.device.history;
  setButtons($("past"), results.map((result) => result.id), newCard);
  setText($("no-history"), excuse());
  $("no-history").hidden = results.length > 0;
  $("older").hidden = !more || !online();
}

onChoice($("past"), (id) => {
  Object.assign(state.device, { earlier: id === state.device.result?.id ? null : stored(id), index: 0 });
  go(state.id, "puzzle");
  scrollTo(0, 0);
});
$("older").onclick = () => load(state.device.history, state.device.history.results.at(-1).seq);
addView(refresh);
addView(draw);
