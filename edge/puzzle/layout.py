"""Where a puzzle's cells are, and what is written in them.

A *cell* is a place in the layout's rectangle, counted row by row from 0. A *digit* is a symbol's place in the
alphabet, counted from 1, so the symbol A of a 16 x 16 may be the digit 1, 10 or 11. `Digits` has one for each place.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase

from edge.contract.grid import BLANK, GAP, MOST_SYMBOLS, Cell, join_rows

FEWEST_SYMBOLS = 4

Digits = tuple[int, ...]
"""A digit for each place, with 0 for a blank or a gap."""
Symbols = tuple[str, ...]


class PuzzleError(ValueError):
    """Something that cannot be a puzzle. The message is for a person, and names the place."""


@dataclass(frozen=True)
class Layout:
    rows: int
    columns: int
    symbols: Symbols
    gaps: frozenset[int] = frozenset()  # Places that hold no cell, as between the grids of a samurai.

    @property
    def size(self) -> int:
        """The number of symbols, and so of cells in a house."""
        return len(self.symbols)

    @property
    def places(self) -> int:
        return self.rows * self.columns

    @cached_property
    def cells(self) -> tuple[int, ...]:
        return tuple(place for place in range(self.places) if place not in self.gaps)

    @property
    def counting(self) -> str | None:
        """A sentence that says what the symbols are worth to a constraint, unless they are those very numbers."""
        if self.symbols == alphabets(self.size)[0]:
            return None
        return f"In these rules, {self.symbols[0]} to {self.symbols[-1]} count as 1 to {self.size}."

    @property
    def blank(self) -> Digits:
        return (0,) * self.places

    def cell_at(self, row: int, column: int) -> int:
        """Rows and columns count from 1, as people give them. Raises PuzzleError."""
        cell = (row - 1) * self.columns + column - 1
        if not (1 <= row <= self.rows and 1 <= column <= self.columns) or cell in self.gaps:
            raise PuzzleError(f"this {self.rows} x {self.columns} puzzle has no cell at row {row}, column {column}")
        return cell

    def place(self, cell: int) -> tuple[int, int]:
        """Its row and column, from 0."""
        return divmod(cell, self.columns)

    def has(self, row: int, column: int) -> bool:
        """Whether there is a cell at this row and column, from 0."""
        return 0 <= row < self.rows and 0 <= column < self.columns and row * self.columns + column not in self.gaps

    def cell_name(self, cell: int) -> str:
        return Cell.at(cell, self.columns).name

    def block(self, top: int, left: int, height: int, width: int) -> tuple[int, ...]:
        """The cells of a rectangle, whose top and left count from 0."""
        return tuple((top + down) * self.columns + left + across for down in range(height) for across in range(width))

    def neighbours(self, cell: int) -> list[int]:
        """The cells that share a side with this one."""
        row, column = divmod(cell, self.columns)
        steps = (
            (-self.columns, row > 0),
            (-1, column > 0),
            (1, column < self.columns - 1),
            (self.columns, row < self.rows - 1),
        )
        return [cell + step for step, inside in steps if inside and cell + step not in self.gaps]

    def symbol(self, digit: int) -> str:
        return self.symbols[digit - 1] if digit else BLANK

    def digit(self, symbol: str) -> int:
        """In either letter case; a blank or a gap is 0. Raises PuzzleError."""
        try:
            return self._digits[symbol.upper()]
        except KeyError:
            raise PuzzleError(f"{symbol[:8]!r} is not one of {self.symbols[0]} to {self.symbols[-1]}") from None

    @cached_property
    def _digits(self) -> dict[str, int]:
        return {BLANK: 0, GAP: 0} | {symbol: digit for digit, symbol in enumerate(self.symbols, 1)}

    def to_rows(self, digits: Sequence[int]) -> list[str]:
        """As the wire has them."""
        marks = (BLANK, *self.symbols)
        written = [marks[digit] for digit in digits]
        for gap in self.gaps:
            written[gap] = GAP
        return join_rows(written, self.columns)

    def from_rows(self, rows: Sequence[str]) -> Digits:
        """From rows as the wire has them. Raises PuzzleError."""
        return tuple(map(self.digit, " ".join(rows).split()))


def alphabets(size: int) -> list[Symbols]:
    """The ways in which people write this many symbols, the usual one first: 1-16, 1-G, 0-F and A-P."""
    if not FEWEST_SYMBOLS <= size <= MOST_SYMBOLS:
        raise PuzzleError(f"a puzzle has from {FEWEST_SYMBOLS} to {MOST_SYMBOLS} symbols, not {size}")
    characters = "0123456789" + ascii_uppercase
    numbers = tuple(str(number) for number in range(1, size + 1))
    ways = [numbers, tuple(characters[1 : size + 1]), tuple(characters[:size]), tuple(ascii_uppercase[:size])]
    return list(dict.fromkeys(ways))


def with_digits(digits: Digits, changes: Iterable[tuple[int, int]]) -> Digits:
    """A copy with each (cell, digit) written in."""
    changed = list(digits)
    for cell, digit in changes:
        changed[cell] = digit
    return tuple(changed)


def merged(givens: Digits, entries: Digits) -> Digits:
    """The grid as the player sees it."""
    return tuple(given or entry for given, entry in zip(givens, entries, strict=True))
