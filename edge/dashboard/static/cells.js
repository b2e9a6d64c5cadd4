// What each of a puzzle's 81 cells shows, and where its heavy lines run. No page in here.

export const INDEXES = [...Array(81).keys()];
export const place = (index) => ({ row: Math.floor(index / 9) + 1, col: (index % 9) + 1 });
export const BOXES = INDEXES.map((index) => Math.floor(index / 27) * 3 + Math.floor((index % 9) / 3) + 1).join("");

const digitAt = (grid, index) => Number(grid?.[index] ?? 0);
const find = (cells, index) => cells?.find(({ row, col }) => (row - 1) * 9 + col - 1 === index);

/** Gives the digit, a small note for the corner, the marks (class names), and all of it in words. */
export function describe(puzzle, hint, index) {
  const cell = content(puzzle, hint, index);
  const mark = (name, words, note = cell.note) => {
    cell.marks.push(name);
    Object.assign(cell, { note, words: `${cell.words}, ${words}` });
  };
  const repair = find(puzzle?.repairs, index);
  const answer = digitAt(puzzle?.solution, index);
  if (repair) mark("repair", `repaired, read as ${repair.read || "blank"}`, repair.read || "");
  if (find(puzzle?.doubtful, index)) mark("doubtful", "doubtful");
  if (find(puzzle?.conflicts, index)) mark("conflict", "clashes");
  if (find(puzzle?.mistakes, index)) mark("mistake", answer ? `a mistake for ${answer}` : "a mistake", answer || "");
  if (find(hint?.cells, index)) mark("hinted", "part of the hint");
  return cell;
}

function content(puzzle, hint, index) {
  const suggested = hint?.place && find([hint.place], index)?.digit;
  const [digit, mark, words] = [
    [digitAt(puzzle?.givens, index), "given", "printed"],
    [suggested, "place", "hint"],
    [digitAt(puzzle?.entries, index), "entry", "written"],
    [digitAt(puzzle?.solution, index), "solution", "solution"],
  ].find(([present]) => present) ?? [];
  return digit ? { digit, note: "", marks: [mark], words: `${words} ${digit}` } : { digit: "", note: "", marks: [], words: "blank" };
}

/** An SVG path along every edge between two regions, and round the whole, in a 9 x 9 box. */
export function borders(regions) {
  const edges = INDEXES.map((index) => {
    const { row, col } = place(index);
    const right = col < 9 && regions[index] !== regions[index + 1] ? `M${col} ${row - 1}v1` : "";
    return right + (row < 9 && regions[index] !== regions[index + 9] ? `M${col - 1} ${row}h1` : "");
  });
  return `M0 0H9V9H0Z${edges.join("")}`;
}

/** The givens as `sudoku-edge solve` and most other programs take them. */
export const asText = (puzzle) => `${puzzle.givens.replaceAll("0", ".").match(/.{9}/g).join("\n")}\n`;
