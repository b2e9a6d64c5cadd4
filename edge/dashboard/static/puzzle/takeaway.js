// Taking a puzzle away: as text, as a file, or to another site. None of them holds the solution.
import { $, setAttribute, setEnabled, toast } from "../dom.js";
import { gameOf, hold, puzzleOf } from "../show.js";
import { addView, state } from "../state.js";

// The broker may carry anybody's messages, so a link is offered only if it leads where it says.
const SITES = { sudokupad: "https://sudokupad.app/", sudokuwiki: "https://www.sudokuwiki.org/" };

function asText() {
  const { givens, symbols } = puzzleOf(state.device);
  const isCompact = symbols.every((symbol) => symbol.length === 1);
  const rows = givens.map((row) => (isCompact ? row.replaceAll(" ", "") : row));
  return gameOf(state.device)?.links.text ?? `${rows.join("\n")}\n`;
}

async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // Browsers keep the clipboard interface from plain http:// pages, which is how a Pi serves this one.
  const supply = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  getSelection().selectAllChildren($("copy")); // Safari copies only while something is selected.
  addEventListener("copy", supply);
  const copied = document.execCommand("copy");
  removeEventListener("copy", supply);
  getSelection().removeAllRanges();
  if (!copied) throw new Error("refused");
}

function setLink(element, address) {
  element.hidden = !address;
  setAttribute(element, "href", address || null);
}

function draw() {
  const links = gameOf(state.device)?.links ?? {};
  setEnabled($("share"), Boolean(puzzleOf(state.device)));
  for (const [name, site] of Object.entries(SITES)) setLink($(name), links[name]?.startsWith(site) && links[name]);
  setLink($("sdk"), links.sdk && `data:text/plain;charset=utf-8,${encodeURIComponent(links.sdk)}`);
}

$("share").onclick = () => {
  hold();
  $("takeaway").hidden = !$("takeaway").hidden;
  setAttribute($("share"), "aria-expanded", !$("takeaway").hidden);
};
$("copy").onclick = () => {
  if (!puzzleOf(state.device)) return;
  copy(asText()).then(
    () => toast("Copied the puzzle as text."),
    () => toast("Could not copy. The browser does not allow it."),
  );
};
addView(draw);
