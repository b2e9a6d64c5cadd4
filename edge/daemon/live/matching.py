"""Whether two sightings are of one puzzle, and what was written on it in between.

Imports no image library.
"""

import math
from dataclasses import dataclass
from functools import cached_property

from edge.contract.grid import BLANK, GAP, Grid, Point, split_rows

SURE = 0.8  # A cell that was read with this confidence may count as having changed.
# Two unrelated puzzles share about one digit, or a ninth of them when both are full.
FEWEST_SHARED = 8
SHARED_PER_CLASH = 3  # Unrelated puzzles clash eight times as often as they agree.
CLEAR_CLASHES = 4  # A misreading seldom gives more than one sure digit that differs.
OBSTRUCTIONS = ("covered", "glare", "cut_off")


@dataclass(frozen=True)
class Sighting:
    """One reading of one grid, and how well the camera could see it."""

    grid: Grid
    covered: frozenset[int] = frozenset()
    is_sharp: bool = True
    is_dark: bool = False  # Whether its symbols are lighter than their cells.
    is_followed: bool = False  # Whether it is of a known sheet, whose entries go to its game alone.
    is_written_on: bool = False  # Whether that sheet has been written on since it was proved.

    @property
    def is_solved(self) -> bool:
        return self.grid.status == "solved"

    @property
    def is_clear(self) -> bool:
        """Whether no better picture is to be hoped for."""
        return self.is_sharp and not self.covered and self.grid.reason_code not in OBSTRUCTIONS

    @property
    def centre(self) -> Point:
        xs, ys = zip(*self.grid.corners, strict=True)
        return sum(xs) / 4, sum(ys) / 4

    @property
    def side(self) -> float:
        """In pixels."""
        return math.sqrt(self.grid.area)

    @cached_property
    def givens(self) -> list[str]:
        return split_rows(self.grid.givens)

    @cached_property
    def symbols(self) -> list[str]:
        """Print and pencil alike."""
        cells = zip(self.givens, split_rows(self.grid.entries), strict=True)
        return [entry if given == BLANK else given for given, entry in cells]

    @cached_property
    def sure(self) -> dict[int, str]:
        """The cells that were read for sure, blank ones included."""
        columns = self.grid.columns
        unsure = self.covered | {cell.index_in(columns) for cell in self.grid.doubtful}
        cells = enumerate(zip(self.symbols, self.grid.confidence, strict=False))
        return {place: symbol for place, (symbol, confidence) in cells if confidence >= SURE and place not in unsure}

    @cached_property
    def marks(self) -> dict[object, object]:
        """What tells this page from another: its symbols, and the sums of its cages."""
        symbols = [(place, symbol) for place, symbol in enumerate(self.symbols) if symbol not in (BLANK, GAP)]
        return dict([*symbols, *((cage.cells[0], cage.sum) for cage in self.grid.cages)])


def same_answer(one: Grid, other: Grid) -> bool:
    return one.solution == other.solution and (one.houses, one.cages, one.constraints) == (
        other.houses,
        other.cages,
        other.constraints,
    )


def resembles(one: Sighting, other: Sighting) -> bool:
    """The same page or a near twin, perhaps partly hidden, misread or written on."""
    if len(one.symbols) != len(other.symbols):
        return False
    in_both = one.marks.keys() & other.marks.keys()
    shared = sum(one.marks[place] == other.marks[place] for place in in_both)
    fewest = min(FEWEST_SHARED, max(len(one.marks), len(other.marks)) / 2)
    return shared >= max(fewest, SHARED_PER_CLASH * (len(in_both) - shared))


def could_be(one: Sighting, other: Sighting) -> bool:
    """The same page, or too illegible to say that it is not."""
    if resembles(one, other):
        return True
    if len(one.symbols) != len(other.symbols):
        return not (one.is_clear and other.is_clear)
    clashes = sum(
        BLANK != one.sure[place] != other.sure[place] != BLANK for place in one.sure.keys() & other.sure.keys()
    )
    return "unreadable" in (one.grid.status, other.grid.status) and clashes < CLEAR_CLASHES


def changes(old: Sighting, new: Sighting) -> dict[int, str]:
    """The cells that surely differ, with their new symbols. A covered cell is never sure."""
    if len(old.symbols) != len(new.symbols):
        return {}
    return {place: symbol for place, symbol in new.sure.items() if symbol != old.symbols[place]}


def print_differs(old: Sighting, new: Sighting) -> bool:
    """Whether both are sure of some given, or of its absence, and disagree."""
    differing = changes(old, new).keys() & old.sure.keys()
    return any(old.givens[place] != BLANK or new.givens[place] != BLANK for place in differing)


def contradicts(new: Sighting, old: Sighting) -> bool:
    """Whether `new` was read with confidence and is another puzzle than `old`."""
    return new.grid.status != "unreadable" and print_differs(old, new)
