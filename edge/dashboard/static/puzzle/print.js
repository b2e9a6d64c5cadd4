// All that is printed besides the symbols, as SVG in which a cell is one unit: lines, cages, the marks of rules, and
// the numbers of the rows and columns. A rule comes as shapes, so nothing here knows one by name.
import { makeShape } from "../dom.js";
import { GAP } from "./layout.js";

const NUMBER_SIZE = 0.27; // In cells of a 9 x 9.
const NUMBER_ROOM = 0.36;
const USUAL_COLUMNS = 9;
const LARGEST_SCALE = 1.5; // Among smaller cells the numbers grow, but never so far that they pass for digits.
const DIGIT_HEIGHT = 0.72; // As a share of the font's size.
const RIM = 0.025;
const THIN = 0.1; // A line that is wider lies behind the digits like a shade.
const TEXT_SCALE = 100; // Text is drawn large and scaled down, because browsers will not lay out a tiny font.

export function label(text, [x, y], size, attributes = {}) {
  const transform = `translate(${x} ${y}) scale(${1 / TEXT_SCALE})`;
  return makeShape("text", { transform, "font-size": size * TEXT_SCALE, ...attributes }, String(text));
}

const scaleOf = (layout) => Math.min(LARGEST_SCALE, layout.columns / USUAL_COLUMNS);

/** How far the marks of rules reach beyond each edge, in cells. */
function overhang(layout) {
  const points = layout.shapes.flatMap((shape) => shape.points);
  const beyond = (distance) => (points.some((point) => distance(point) > 0.1) ? 1 : 0);
  return {
    left: beyond(([x]) => -x),
    top: beyond(([, y]) => -y),
    right: beyond(([x]) => x - layout.columns),
    bottom: beyond(([, y]) => y - layout.rows),
  };
}

/** The room round the grid for those marks and for the numbers, in cells. */
export function margins(layout) {
  const { left, top, right, bottom } = overhang(layout);
  const room = NUMBER_ROOM * scaleOf(layout);
  return { left: left + room, top: top + room, right, bottom };
}

/** Hints count within each of a samurai's grids, so a line's number is its first cell's place in a crossing line. */
function edgeNumbers(layout) {
  const scale = scaleOf(layout);
  const { left, top } = overhang(layout);
  const numbers = (lines, crossing, [right, down], distance) => {
    const starts = lines.map((cells) => Math.min(...cells));
    const atEdge = starts.filter((index) => (layout.givens[layout.beside(index, right, down)] ?? GAP) === GAP);
    return atEdge.map((index) => {
      const number = (crossing.find((cells) => cells.includes(index))?.indexOf(index) ?? 0) + 1;
      const reach = 0.5 + distance + (NUMBER_ROOM * scale) / 2;
      const [x, y] = layout.middle(index);
      return label(number, [x + right * reach, y + down * reach], NUMBER_SIZE * scale, { class: "number" });
    });
  };
  const [rows, columns] = [layout.withRole("row"), layout.withRole("column")];
  return [...numbers(rows, columns, [-1, 0], left), ...numbers(columns, rows, [0, -1], top)];
}

function sumLabel(layout, { sum, cells }) {
  const [x, y] = layout.middle(Math.min(...cells));
  return label(sum, [x - 0.44, y - 0.23], 0.27, { class: "sum" });
}

/** Colours are meant for white paper, so in the dark shades fade and thin lines brighten. Black and white stay. */
function paint(colour, towards = "card") {
  if (!colour) return "none";
  if (colour === "ink" || colour === "paper") return colour === "ink" ? "var(--ink)" : "var(--card)";
  return ["#000000", "#ffffff"].includes(colour)
    ? colour
    : `color-mix(in srgb, ${colour} var(--printed), var(--${towards}))`;
}

const DRAWERS = new Map(
  Object.entries({
    line: ({ points, size, fill }) => makeShape(fill ? "polygon" : "polyline", { points, "stroke-width": size }),
    disc: ({ points: [[cx, cy]], size }) => makeShape("circle", { cx, cy, r: size / 2, "stroke-width": RIM }),
    outline({ points, size }, layout) {
      const cells = layout.indexes(points.map(([x, y]) => ({ row: Math.ceil(y), col: Math.ceil(x) })));
      return makeShape("path", { class: "cages", d: layout.outline(cells, size) });
    },
    text: ({ points: [middle], size, text }) => label(text ?? "", middle, size / DIGIT_HEIGHT),
  }),
);

function ruleMark(shape, layout) {
  const element = shape.points.length && DRAWERS.get(shape.shape)?.(shape, layout);
  if (!element) return [];
  const isBroad = shape.shape === "line" ? shape.size > THIN : shape.fill === shape.colour;
  const line = shape.colour === "#000000" ? "var(--ink)" : paint(shape.colour, isBroad ? "card" : "ink");
  const isText = shape.shape === "text";
  Object.assign(element.style, isText ? { fill: line } : { stroke: line, fill: paint(shape.fill) });
  return [element];
}

export function printOf(layout) {
  const paths = Object.entries(layout.paths()).map(([name, d]) => makeShape("path", { class: name, d }));
  const marks = layout.shapes.flatMap((shape) => ruleMark(shape, layout));
  const sums = layout.cages.filter((cage) => cage.cells.length).map((cage) => sumLabel(layout, cage));
  return [...paths, makeShape("g", { class: "rules" }, ...marks), ...sums, ...edgeNumbers(layout)];
}
