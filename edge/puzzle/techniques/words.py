"""Names for cells, digits and candidates, in a puzzle's own symbols.

A technique words its reason through `Words`, a sentence at a time. `Words` notes whatever it is asked to name, so
everything that a sentence mentions can be drawn beside it.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from edge.puzzle.rules import House
from edge.puzzle.techniques.places import Square, squares_of
from edge.puzzle.techniques.tables import Candidates, Demand, Tables, members

_LONGEST_BRIEF_NAME = 24
_NUMBERS = "no one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"


def spelt(count: int) -> str:
    """Counts are words, so that they are never taken for digits."""
    return _NUMBERS.split()[count]


def listed(items: Iterable[str], last: str = "and") -> str:
    """Items that have commas of their own are set apart by semicolons."""
    *others, final = items
    separator = "; " if any("," in item for item in others) else ", "
    return f"{separator.join(others)} {last} {final}" if others else final


def capital(phrase: str) -> str:
    return phrase[:1].upper() + phrase[1:]


@lru_cache(maxsize=4)
def _unknown(tables: Tables) -> str:
    """A letter that is no symbol, and no mark that the rules speak of."""
    return "Z" if re.search(r"\bX\b", " ".join(tables.rules.statements)) else "X"


@dataclass
class Sentence:
    """A sentence, and all that it names."""

    text: str = ""
    houses: list[House] = field(default_factory=list)
    clues: list[tuple[int, ...]] = field(default_factory=list)  # The cells of each cage, line or other mark.
    shaded: set[int] = field(default_factory=set)
    ringed: set[int] = field(default_factory=set)
    candidates: Candidates = 0
    removes: Candidates = 0
    arrows: list[tuple[int, int, bool]] = field(default_factory=list)  # Two candidates, and whether it is dashed.


class Words:
    """`hidden` is a digit that the player has not asked for yet. `brief` words point to marks in place of lists."""

    def __init__(self, tables: Tables, hidden: int = 0, brief: bool = False) -> None:
        self.tables = tables
        self.hidden = hidden
        self.brief = brief
        self.unknown = _unknown(tables)
        self._columns = tables.rules.layout.columns
        self._squares = squares_of(tables)
        self._square = self._squares[0]  # The grid that was named last.
        self._is_square_named = False  # In this sentence.
        self._named = Sentence()

    def sentence(self, text: str) -> Sentence:
        """The text, with all that was named since the last sentence."""
        named, self._named = self._named, Sentence()
        named.text = text
        self._is_square_named = False
        return named

    def digit(self, digit: int) -> str:
        return self.unknown if digit == self.hidden else self.tables.rules.layout.symbol(digit)

    def digit_of(self, candidates: Candidates) -> str:
        """For candidates that are all of one digit."""
        return self.digit(self.tables.digit(candidates.bit_length() - 1))

    def ordered(self, digits: Iterable[int]) -> list[str]:
        """The hidden digit comes last, or its place in the order would give it away."""
        return [self.digit(digit) for digit in sorted(set(digits), key=lambda digit: (digit == self.hidden, digit))]

    def digits(self, candidates: Candidates, last: str = "and") -> str:
        return listed(self.ordered(map(self.tables.digit, members(candidates))), last)

    def house(self, house: House) -> str:
        self._named.houses.append(house)
        square = self._square_with(house.cells)
        name = square.house_name(house, self._columns) + self._of(square) if square else house.name
        return "the outlined area" if self.brief and len(name) > _LONGEST_BRIEF_NAME else name

    def houses(self, houses: Sequence[House]) -> str:
        """Such as "rows 1, 4 and 7"."""
        role = houses[0].role
        square = self._square_with([cell for house in houses for cell in house.cells])
        if len(houses) > 1 and square and role in ("row", "column") and all(house.role == role for house in houses):
            self._named.houses += houses
            numbers = [square.place(house.cells[0], self._columns)[role == "column"] for house in houses]
            return f"{role}s {listed(map(str, numbers))}{self._of(square)}"
        names = listed(map(self.house, houses))
        return "the outlined areas" if self.brief and len(houses) > 1 else names

    def clue(self, noun: str, cells: tuple[int, ...]) -> str:
        """Such as "the cage at row 1, column 2"."""
        self.mark_clue(cells)
        return f"the marked {noun}" if self.brief else f"the {noun} at {self._positions(cells[:1])}"

    def mark_clue(self, cells: tuple[int, ...]) -> None:
        self._named.clues.append(cells)

    def arrow(self, start: int, end: int, dashed: bool = False) -> None:
        """One candidate makes another true, or false if the arrow is dashed."""
        self._named.arrows.append((start, end, dashed))
        self._named.candidates |= 1 << start | 1 << end

    def cell(self, cell: int) -> str:
        self._named.shaded.add(cell)
        return self._positions([cell])

    def cell_of(self, candidate: int) -> str:
        return self.cell(self.tables.cell(candidate))

    def cells(self, candidates: Candidates, last: str = "and", ringed: bool = False) -> str:
        """Such as "row 2, columns 4 and 6". A sentence that names two groups of cells has the second `ringed`."""
        cells = self.tables.cells(candidates)
        (self._named.ringed if ringed else self._named.shaded).update(cells)
        if not self.brief:
            return self._positions(cells, last)
        marked = f"the {'ringed' if ringed else 'shaded'} cell"
        return marked if len(cells) == 1 else f"{marked}s" if last == "and" else f"one of {marked}s"

    def is_true(self, candidate: int) -> str:
        self._named.candidates |= 1 << candidate
        return f"{self.cell_of(candidate)} is {self.digit_of(1 << candidate)}"

    def is_false(self, candidate: int) -> str:
        self._named.candidates |= 1 << candidate
        return f"{self.cell_of(candidate)} is not {self.digit_of(1 << candidate)}"

    def forced(self, candidate: int, demand: Demand) -> str:
        """A candidate that is the last of its demand."""
        fact = self.is_true(candidate)
        reason = f"its last place in {self.house(demand.house)}" if demand.house else "the last digit that fits there"
        return f"{fact} ({reason})"

    def emptied(self, demand: Demand) -> str:
        if demand.house:
            return f"{self.digit_of(demand.candidates)} has no place in {self.house(demand.house)}"
        return f"no digit fits in {self.cells(demand.candidates)}"

    def ruled_out(self, candidates: Candidates) -> str:
        """A sentence that names every one. Cells that lose the same digits are named together."""
        self._named.removes |= candidates
        if self.brief:
            return "So the struck candidates go."
        by_digits: dict[str, list[int]] = {}
        for cell in self.tables.cells(candidates):
            by_digits.setdefault(self.digits(candidates & self.tables.cell_demands[cell].candidates), []).append(cell)
        parts = [f"{digits} in {self._positions(cells)}" for digits, cells in by_digits.items()]
        return f"That rules out {'; also '.join(parts)}."

    def _positions(self, cells: Sequence[int], last: str = "and") -> str:
        square = self._square_with(cells)
        if square is None:
            return listed((self._positions([cell]) for cell in cells), last)
        places = [square.place(cell, self._columns) for cell in cells]
        rows = [str(row) for row, _ in places]
        columns = [str(column) for _, column in places]
        plural = "s" if last == "and" else ""
        if len(places) > 1 and len(set(rows)) == 1:
            return f"row {rows[0]}, column{plural} {listed(columns, last)}{self._of(square)}"
        if len(places) > 1 and len(set(columns)) == 1:
            return f"column {columns[0]}, row{plural} {listed(rows, last)}{self._of(square)}"
        return listed((f"row {row}, column {column}" for row, column in places), last) + self._of(square)

    def _square_with(self, cells: Collection[int]) -> Square | None:
        """Where two grids overlap, the one that was named last."""
        return next((square for square in (self._square, *self._squares) if square.cells.issuperset(cells)), None)

    def _of(self, square: Square) -> str:
        """A sentence names its grid once, and again only where it passes to another."""
        is_known = self._is_square_named and square is self._square
        self._square = square
        self._is_square_named = True
        return "" if is_known or self.brief or not square.name else f" of {square.name}"
