// A booklet to print. The device makes it a page at a time, and the parts, joined, are a PDF file.
import { $, bytesOf, download, setEnabled, setText } from "../dom.js";
import { drawPuzzlePickers } from "../games/starting.js";
import { Failure, ask, persist } from "../link.js";
import { addView, online, state, update } from "../state.js";
import { count, fullStop } from "../words.js";

const RISING = "rising";
const SEEDS = 1_000_000;
const { elements } = $("booklet-form");
const making = { isBusy: false, words: "", share: 0 };

/** The seed is chosen here, so that a second try after an outage makes the same booklet. */
function wanted() {
  const { kind, size, difficulty, puzzles, per_page: perPage, paper, title } = elements;
  const switches = ["large_print", "name_line", "answers"].map((name) => [name, elements[name].checked]);
  return {
    kinds: [kind.value],
    size: Number(size.value),
    ...(difficulty.value === RISING ? { rising: true } : { difficulties: [difficulty.value] }),
    count: puzzles.valueAsNumber,
    per_page: Number(perPage.value),
    paper: paper.value,
    title: title.value.trim() || null,
    seed: Math.floor(Math.random() * SEEDS),
    ...Object.fromEntries(switches),
  };
}

async function fetchParts(device, command) {
  const parts = [];
  const takePart = (page) => {
    parts[page.part - 1] = bytesOf(page.data);
    update(making, { words: `Page ${page.part} of ${page.parts}…`, share: page.part / page.parts });
    return Object.keys(parts).length === page.parts;
  };
  await ask(device, "booklet", command, { takePart });
  return parts;
}

async function makeBooklet(event) {
  event.preventDefault();
  const { device } = state;
  const command = wanted();
  update(making, { isBusy: true, words: "Making the puzzles…", share: 0 });
  try {
    const parts = await persist(device, () => fetchParts(device, command));
    download("sudoku-booklet.pdf", parts, "application/pdf");
    making.words = `Saved sudoku-booklet.pdf, with ${count(parts.length, "page")}.`;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    making.words = `Could not make the booklet. ${fullStop(error.message)}`;
  }
  update(making, { isBusy: false });
}

function draw() {
  drawPuzzlePickers(elements, [[RISING, "Rising"]]);
  setEnabled($("booklet-make"), online() && !making.isBusy && Boolean(elements.kind.value));
  setText($("booklet-words"), making.words);
  Object.assign($("booklet-progress"), { hidden: !making.isBusy, value: making.share });
}

elements.paper.value = /-(US|CA|MX)$/.test(navigator.language) ? "letter" : "a4";
$("booklet-form").onchange = draw;
$("booklet-form").onsubmit = makeBooklet;
addView(draw);
