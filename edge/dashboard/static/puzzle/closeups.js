// Each doubtful cell beside its close-up, cut from the photo and turned upright.
import { $, jpegUrl, make, onChoice, setAttribute, setButtons, setText } from "../dom.js";
import { isCorrecting } from "../show.js";
import { addView, changed, state } from "../state.js";
import { BLANK } from "./layout.js";
import { position } from "./position.js";
import { select, selectedCell, suspects } from "./writing.js";

const SIDE_PX = 128;
const MARGIN = 0.2; // This share of a cell shows all round it, with a digit that strays over the line.

let loaded = { jpeg: null, image: null };
const drawn = new WeakMap(); // What each canvas shows.
let inView = null;

function imageOf(jpeg) {
  if (loaded.jpeg !== jpeg) loaded = { jpeg, image: jpeg && make("img", { src: jpegUrl(jpeg), onload: changed }) };
  return loaded.image?.naturalWidth ? loaded.image : null;
}

/** A single cell is small enough to be taken for a parallelogram. */
function cut(canvas, image, { width }, crossings, layout, index) {
  const { row, col } = layout.place(index);
  const scale = image.naturalWidth / width;
  const corner = (down, right) => crossings[(row - 1 + down) * (layout.columns + 1) + col - 1 + right];
  const [[x, y], [rightX, rightY], [belowX, belowY]] = [corner(0, 0), corner(0, 1), corner(1, 0)];
  const cellToPhoto = new DOMMatrix([rightX - x, rightY - y, belowX - x, belowY - y, x, y].map((each) => each * scale));
  const cellToCanvas = new DOMMatrix().scale(SIDE_PX / (1 + 2 * MARGIN)).translate(MARGIN, MARGIN);
  const context = canvas.getContext("2d");
  context.resetTransform();
  context.clearRect(0, 0, SIDE_PX, SIDE_PX);
  context.setTransform(cellToCanvas.multiply(cellToPhoto.inverse()));
  context.imageSmoothingQuality = "high";
  context.drawImage(image, 0, 0);
}

/** In play, a cell that the camera came to doubt after this photo is left out: the photo does not show that ink. */
function wanted(seen, selected) {
  const { layout, reading } = seen;
  if (!isCorrecting(state.device)) {
    return suspects(seen).filter((index) => layout.indexes(reading.doubtful).includes(index));
  }
  const listed = [...suspects(seen), ...layout.indexes([...reading.repairs, ...reading.sum_repairs])];
  return selected === null || listed.includes(selected) ? listed : [...listed, selected];
}

function newCloseUp() {
  const canvas = make("canvas", { width: SIDE_PX, height: SIDE_PX });
  return make("button", {}, canvas, make("b"), make("small"));
}

function draw() {
  const { shown, tools } = state.device;
  const seen = state.view === "puzzle" && !shown.replays && !tools.draft && !tools.hint ? position() : null;
  const image = seen && imageOf(shown.photo);
  const crossings = seen?.reading.crossings;
  const canCut = image && shown.result && crossings.length === (seen.layout.rows + 1) * (seen.layout.columns + 1);
  const selected = canCut ? selectedCell(seen) : null;
  for (const button of setButtons($("closeups"), canCut ? wanted(seen, selected).map(String) : [], newCloseUp)) {
    const [canvas, symbol, where] = button.children;
    const index = Number(button.value);
    const { row, col } = seen.layout.place(index);
    const read = seen.filled[index] === BLANK ? "" : seen.filled[index];
    setText(symbol, read || (seen.doubtful.has(index) ? "?" : "–"));
    setText(where, `r${row}c${col}`);
    setAttribute(button, "aria-label", `Close-up of row ${row}, column ${col}${read && `, read as ${read}`}`);
    setAttribute(button, "aria-pressed", index === selected);
    const [lastImage, lastCrossings] = drawn.get(canvas) ?? [];
    if (lastImage !== image || lastCrossings !== crossings)
      cut(canvas, image, shown.result, crossings, seen.layout, index);
    drawn.set(canvas, [image, crossings]);
    if (index === selected && inView !== button) {
      inView = button;
      const strip = $("closeups");
      const [earliest, latest] = [button.offsetLeft + button.offsetWidth - strip.clientWidth, button.offsetLeft];
      strip.scrollLeft = Math.min(Math.max(strip.scrollLeft, earliest), latest);
    }
  }
}

onChoice($("closeups"), (index) => select(Number(index)));
addView(draw);
