// What is drawn over the board for a while: the marks of a hint's slide, or the cells of a rule that is being added.
import { makeShape } from "../dom.js";
import { label } from "./print.js";

const NOTE_RADIUS = 0.14; // An arrow keeps this far from the middle of its candidates.
const BARB = 0.16;

const outlines = (layout, groups, name, inset) =>
  groups.map((cells) => makeShape("path", { class: name, d: layout.outline(layout.indexes(cells), inset) }));

function arrow([startX, startY], [endX, endY], dashed) {
  const angle = Math.atan2(endY - startY, endX - startX);
  const along = (x, y, distance, turn = 0) => [
    x + distance * Math.cos(angle + turn),
    y + distance * Math.sin(angle + turn),
  ];
  const tip = along(endX, endY, -NOTE_RADIUS);
  const shaft = `M${along(startX, startY, NOTE_RADIUS)}L${tip}`;
  const head = `M${along(...tip, -BARB, 0.45)}L${tip}L${along(...tip, -BARB, -0.45)}`;
  const parts = [makeShape("path", { class: dashed ? "dashed" : "", d: shaft }), makeShape("path", { d: head })];
  return makeShape("g", { class: "arrow" }, ...parts);
}

/** `pointOf` gives the middle of a candidate, in cells. */
export function slideMarks(layout, { houses, clues, ringed, arrows }, pointOf) {
  const rings = layout.indexes(ringed).map((index) => {
    const [cx, cy] = layout.middle(index);
    return makeShape("circle", { class: "ring", cx, cy, r: 0.45 });
  });
  return [
    ...outlines(layout, houses, "house", 0.02),
    ...outlines(layout, clues, "clue", 0.08),
    ...rings,
    ...arrows.map(({ start, end, dashed }) => arrow(pointOf(start), pointOf(end), dashed)),
  ];
}

export function draftMarks(layout, { cells, isOrdered }) {
  if (!isOrdered) return [makeShape("path", { class: "clue", d: layout.outline(cells, 0.08) })];
  const points = cells.map((index) => layout.middle(index));
  const numbers = points.map(([x, y], place) => label(place + 1, [x + 0.3, y + 0.3], 0.3));
  return [makeShape("polyline", { class: "draft", points }), ...numbers];
}
