// Pencil marks: the player's own, and the automatic candidates of a cell that has none.
import { BLANK } from "./layout.js";
import { options } from "./options.js";

/** A wrong or doubtful entry rules out nothing. */
function trusted({ filled, mistakes, doubtful }, index) {
  return mistakes.has(index) || doubtful.has(index) ? BLANK : filled[index];
}

/** The symbols that no other cell in the same house or cage holds. */
export function unseenSymbols(seen, index) {
  const taken = new Set([...seen.layout.peers[index]].map((peer) => trusted(seen, peer)));
  return seen.layout.symbols.filter((symbol) => !taken.has(symbol));
}

/** Whether so many of these digits, which are in rising order, can add up to the sum. */
function canMake(sum, count, digits) {
  if (count === 0) return sum === 0;
  if (digits.length < count || digits[0] * count > sum || digits.at(-1) * count < sum) return false;
  const [first, ...rest] = digits;
  return canMake(sum - first, count - 1, rest) || canMake(sum, count, rest);
}

function fitsCage(seen, cage, symbol) {
  const digitOf = (each) => seen.layout.symbols.indexOf(each) + 1;
  const written = cage.cells.map((cell) => trusted(seen, cell)).filter((each) => each !== BLANK);
  const used = [...written, symbol].map(digitOf);
  const unused = seen.layout.symbols.map(digitOf).filter((digit) => !used.includes(digit));
  const rest = used.reduce((sum, digit) => sum - digit, cage.sum);
  return canMake(rest, cage.cells.length - used.length, unused);
}

/** Marks that a symbol written since has ruled out are hidden and not erased, so an undo brings them back. */
export function shownNotes(seen, index) {
  const own = seen.notes[index];
  if (own.size) return unseenSymbols(seen, index).filter((symbol) => own.has(symbol));
  if (!options.candidates) return [];
  const cage = seen.layout.cageOf(index);
  return unseenSymbols(seen, index).filter((symbol) => !cage || fitsCage(seen, cage, symbol));
}
