// The games view: a card for each attempt, to resume, start again or replay, and all of them as CSV.
import { goToPuzzle } from "../address.js";
import { $, download, make, makeShape, setAttribute, setEnabled } from "../dom.js";
import { ask, pause, report } from "../link.js";
import { BLANK, GAP, symbolsOf } from "../puzzle/layout.js";
import { label } from "../puzzle/print.js";
import { showPlace } from "../show.js";
import { addView, online, state, update } from "../state.js";
import { KINDS, count, kindName, list, sentence, stopwatch, when } from "../words.js";
import { addListing } from "./listing.js";
import { startAgain } from "./starting.js";

const exporting = { isBusy: false };

function smallBoard({ givens, entries }) {
  const [printed, written] = [symbolsOf(givens), symbolsOf(entries)];
  const columns = printed.length / givens.length;
  const cells = [...printed.keys()].filter((index) => printed[index] !== GAP);
  const corner = (index) => [index % columns, Math.floor(index / columns)];
  const symbols = cells.flatMap((index) => {
    const [x, y] = corner(index);
    const [symbol, name] = printed[index] === BLANK ? [written[index], "entry"] : [printed[index], "given"];
    return symbol && symbol !== BLANK ? [label(symbol, [x + 0.5, y + 0.5], 0.75, { class: name })] : [];
  });
  const lines = makeShape("path", { d: cells.map((index) => `M${corner(index)}h1v1h-1z`).join("") });
  return makeShape("svg", { viewBox: `0 0 ${columns} ${givens.length}`, "aria-hidden": true }, lines, ...symbols);
}

function newCard(game) {
  const { id, finished, left, elapsed_s: seconds, hints_used: hints, mistakes_made: mistakes } = game;
  const title = list(kindName(game), game.difficulty && sentence(game.difficulty));
  const open = (place) => () => goToPuzzle((device) => showPlace(device, place));
  const action = (text, onclick, className = "") => make("button", { onclick, className }, text);
  const help = list(hints && count(hints, "hint"), mistakes && count(mistakes, "mistake"));
  return make(
    "div",
    { className: "card game", role: "group", ariaLabel: title },
    ...(game.givens.length ? [smallBoard(game)] : []),
    make(
      "p",
      {},
      make("b", {}, title),
      make(
        "span",
        { className: finished ? "done" : "" },
        list(finished ? "Finished" : `${left} left`, seconds && stopwatch(seconds)),
      ),
      make("small", {}, help),
      make("small", {}, when(game.played_at ?? game.started_at)),
    ),
    make(
      "div",
      {},
      action(finished ? "Open" : "Resume", open({ game: id }), finished ? "" : "primary"),
      action("Start again", () => startAgain(id)),
      action("Replay", open({ game: id, replay: true })),
    ),
  );
}

const filters = addListing({
  view: "games",
  command: "games",
  itemsOf: (page) => page.games,
  states: { all: {}, unfinished: { finished: false }, finished: { finished: true } },
  kinds: [...KINDS, "variant"],
  latest: ({ games }) => [...games.values()].map(({ id, revision }) => `${id} ${revision}`).at(-1),
  newCard,
  whenEmpty: "No games yet. Show the camera a puzzle, or start a new one.",
});

async function csvPages(device, wanted) {
  const pages = [];
  for (let page = { more: true }; page.more;) {
    try {
      page = await ask(device, "games", { ...wanted, format: "csv", before: page.next_before });
      pages.push(page.csv);
    } catch (error) {
      if (error.code !== "rate_limited") throw error;
      await pause();
    }
  }
  return pages;
}

$("games-csv").onclick = async () => {
  update(exporting, { isBusy: true });
  const save = (pages) => download("sudoku-games.csv", pages, "text/csv");
  await csvPages(state.device, filters()).then(save, report("fetch the games"));
  update(exporting, { isBusy: false });
};
addView(() => {
  setEnabled($("games-csv"), online() && !exporting.isBusy);
  setAttribute($("games-csv"), "aria-busy", exporting.isBusy);
});
