// What each cell shows: a symbol or pencil marks, marks (class names), a note in the corner, and all that in words.
import { BLANK } from "./layout.js";
import { shownNotes } from "./notes.js";

const NO_SLIDE = { cells: [], ringed: [], pattern: [], removes: [], arrows: [], place: null };

/** Gives a function from a cell's index to its description. */
export function describer(seen, slide, { withNotes }) {
  const { layout, reading } = seen;
  const drawn = slide ?? NO_SLIDE;
  const hinted = new Set(layout.indexes(drawn.cells));
  const ringed = new Set(layout.indexes(drawn.ringed));
  const repairs = new Map(reading.repairs.map((repair) => [layout.index(repair), repair]));
  const sumRepairs = new Map(reading.sum_repairs.map((repair) => [layout.index(repair), repair]));
  const digitsAt = (marks, index) => marks.filter((mark) => layout.index(mark) === index).map(({ digit }) => digit);

  return (index) => {
    const [suggested] = digitsAt(drawn.place ? [drawn.place] : [], index);
    const cell = content(seen, index, layout.symbols[suggested - 1]);
    const mark = (name, words, corner = cell.corner) => {
      cell.marks.push(name);
      cell.words.push(words);
      cell.corner = corner;
    };
    const inHint = { pattern: digitsAt(drawn.pattern, index), removes: digitsAt(drawn.removes, index) };
    const isExplained = inHint.pattern.length + inHint.removes.length > 0;
    if (isExplained && cell.marks[0] === "solution") Object.assign(cell, { symbol: "", marks: [], words: ["blank"] });
    const isMisfit = seen.mistakes.has(index) && seen.entries[index] === BLANK; // Such as a 5 in a 4 x 4.
    if (isMisfit) Object.assign(cell, { symbol: "?", marks: ["entry"], words: ["not one of its symbols"] });
    if (!cell.symbol) addNotes(cell, layout, withNotes ? shownNotes(seen, index) : [], inHint, drawn.unknown);
    const cage = layout.cageOf(index);
    if (cage) cell.words.push(`in a cage of ${cage.cells.length} that adds up to ${cage.sum}`);
    for (const { rule, cells, values } of layout.constraintsOf(index)) {
      const numbers = values.length ? ` ${values.join(" ")}` : "";
      cell.words.push(`cell ${cells.indexOf(index) + 1} of ${cells.length} of ${rule.replaceAll("-", " ")}${numbers}`);
    }
    if (sumRepairs.has(index)) mark("sum-repair", `the sum was repaired, read as ${sumRepairs.get(index).read}`);
    if (repairs.has(index)) {
      const read = layout.symbols[repairs.get(index).read - 1] ?? "";
      mark("repair", `repaired, read as ${read || "blank"}`, read);
    }
    if (seen.doubtful.has(index)) mark("doubtful", "doubtful");
    else if (seen.unseen.has(index)) mark("unseen", "hidden from the camera");
    if (seen.pending.has(index)) mark("pending", "not checked yet");
    if (seen.conflicts.has(index)) mark("conflict", "clashes");
    if (seen.mistakes.has(index)) {
      const answer = seen.solution?.[index] ?? "";
      mark("mistake", answer ? `a mistake for ${answer}` : "a mistake", answer);
    }
    if (hinted.has(index)) mark("hinted", "shaded by the hint");
    if (ringed.has(index)) cell.words.push("ringed by the hint");
    return cell;
  };
}

function content(seen, index, suggested) {
  const layers = [
    [seen.givens[index], "given", "printed"],
    [suggested, "place", "hint"],
    [seen.entries[index], "entry", "written"],
    [seen.solution?.[index], "solution", "solution"],
  ];
  const [symbol, mark, words] = layers.find(([present]) => present && present !== BLANK) ?? [];
  if (!symbol) return { symbol: "", corner: "", notes: [], marks: [], words: ["blank"] };
  return { symbol, corner: "", notes: [], marks: [mark], words: [`${words} ${symbol}`] };
}

/** Each note has a `place` in its cell. The hidden digit, 0, takes the first that is free, which gives nothing away. */
function addNotes(cell, layout, own, { pattern, removes }, unknown) {
  const markOf = (digit) => (removes.includes(digit) ? "removes" : pattern.includes(digit) ? "pattern" : "");
  const symbolOf = (digit) => layout.symbols[digit - 1] ?? unknown;
  const notes = layout.symbols.map((symbol, place) => ({ symbol, place, digit: place + 1, mark: markOf(place + 1) }));
  const isShown = ({ symbol, mark }) => mark || own.includes(symbol);
  if (markOf(0)) {
    const free = notes.find((note) => !isShown(note)) ?? notes.find((note) => !note.mark) ?? notes[0];
    Object.assign(free, { symbol: unknown, digit: 0, mark: markOf(0) });
  }
  cell.notes = notes.filter(isShown);
  if (own.length) cell.words.push(`pencilled ${own.join(" ")}`);
  if (pattern.length) cell.words.push(`the hint is about ${pattern.map(symbolOf).join(" ")}`);
  if (removes.length) cell.words.push(`the hint rules out ${removes.map(symbolOf).join(" ")}`);
}
