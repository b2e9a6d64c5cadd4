// The scans view: every result that the device has stored, whether or not it became a game.
import { goToPuzzle } from "../address.js";
import { make, setPicture } from "../dom.js";
import { showScan } from "../show.js";
import { KINDS, list, outcome, triggerName, when } from "../words.js";
import { addListing } from "./listing.js";

const STATUSES = ["solved", "ambiguous", "invalid", "unreadable", "no_grid"];

function newCard(result) {
  const image = make("img", { alt: "" });
  setPicture(image, result.thumbnail);
  const page = result.page && `page ${result.page}`;
  return make(
    "button",
    { className: "card past", onclick: () => goToPuzzle((device) => showScan(device, result)) },
    make("span", { className: "picture" }, result.thumbnail ? image : "No photo"),
    make("b", {}, outcome(result)),
    make("small", {}, list(when(result.time), triggerName(result.trigger), page)),
  );
}

addListing({
  view: "scans",
  command: "history",
  itemsOf: (page) => page.results,
  states: {
    all: {},
    no_game: { has_game: false },
    ...Object.fromEntries(STATUSES.map((status) => [status, { status }])),
  },
  kinds: [...KINDS, "variant", "cube"],
  latest: (device) => device.result?.id,
  newCard,
  whenEmpty: "Nothing yet. Every scan will be listed here.",
});
