"""A puzzle as a link describes it, and the rules that fit that description."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from edge.contract.grid import LONGEST_SIDE
from edge.puzzle.constraints.cages import CageWithoutSum
from edge.puzzle.layout import Digits, PuzzleError, alphabets
from edge.puzzle.links.told import TOLD, changed_meanings, in_words, named_alphabet, says_more_than
from edge.puzzle.rules import Constraint, Rules
from edge.puzzle.variants import VARIANTS, Plan, house_as_constraint, rules_for, with_constraints
from edge.puzzle.variants.base import box_shapes

Cells = frozenset[int]
Place = str | tuple[int, int]
"""Such as "R1C2"; or a row and a column, from 0."""


class LinkedPuzzle(NamedTuple):
    rules: Rules
    givens: Digits
    entries: Digits
    unchecked_marks: tuple[str, ...] = ()
    """What may or may not stand for more rules. The puzzle is refused if it has no one solution without them."""

    @property
    def words(self) -> str:
        return in_words(self.rules, may_have_more=bool(self.unchecked_marks))


class OtherRulesError(PuzzleError):
    def __init__(self, *names: str) -> None:
        super().__init__(*names)

    def __str__(self) -> str:
        return f"the link's puzzle has other rules than those known here: {', '.join(self.args)[:200]!r}"


@dataclass
class Sketch:
    """`givens` and `entries` have a symbol for each place of a square, and "" for a blank."""

    givens: list[str]
    entries: list[str]
    regions: list[Cells]
    groups: list[Cells] = field(default_factory=list)  # Other cells that hold no digit twice.
    constraints: list[Constraint] = field(default_factory=list)
    words: str = ""  # The rules as the setter tells them.
    has_shading: bool = False

    def puzzle(self) -> LinkedPuzzle:
        """Raises PuzzleError."""
        if changed := changed_meanings(self.words):
            raise OtherRulesError(f"its rules speak of {changed}")
        plain = self.plain_rules()
        # A setter's 0 counts as 0, but our constraints count it as 1. Our own links say that they do.
        counts_from_0 = plain.layout.symbols[0] == "0" and f"{plain.layout.counting}" not in self.words
        try:
            rules = with_constraints(plain, [*self._group_constraints(plain), *self.constraints])
        except PuzzleError as error:
            if counts_from_0 or says_more_than(self.words, plain):  # The mark may have another meaning.
                raise OtherRulesError(str(error)) from None
            raise
        if counts_from_0 and rules.parts:
            raise OtherRulesError("digits from 0")
        givens, entries = (
            tuple(rules.layout.digit(mark) if mark else 0 for mark in marks) for marks in (self.givens, self.entries)
        )
        if any(givens[gap] or entries[gap] for gap in rules.layout.gaps):
            raise PuzzleError("the link has digits outside the puzzle's grids")
        unchecked = {TOLD: says_more_than(self.words, rules), "shading": self.has_shading}
        return LinkedPuzzle(rules, givens, entries, tuple(name for name, is_there in unchecked.items() if is_there))

    def plain_rules(self) -> Rules:
        """Its rows, columns and regions. Raises PuzzleError."""
        for rules in self._possible_rules():
            regions = {frozenset(house.cells) for house in rules.houses_of_role("region")}
            if rules.layout.places == len(self.givens) and regions == set(self.regions):
                return rules
        raise OtherRulesError("regions that fit no kind of Sudoku")

    def _possible_rules(self) -> Iterator[Rules]:
        size = max(map(len, self.regions), default=math.isqrt(len(self.givens)))
        marks = {mark.upper() for mark in self.givens + self.entries}
        named = named_alphabet(self.words, size)
        symbols = max(alphabets(size), key=lambda alphabet: (len(marks.intersection(alphabet)), alphabet == named))
        labels = {cell: number for number, region in enumerate(self.regions) for cell in region}
        regions = tuple(labels.get(cell) for cell in range(len(self.givens)))
        for kind in (name for name, variant in VARIANTS.items() if variant.announced_by not in ("shading", "cages")):
            for box in (*box_shapes(size), None):
                with suppress(PuzzleError):
                    yield rules_for(kind, Plan(size, box, symbols, regions))

    def _group_constraints(self, plain: Rules) -> Iterator[Constraint]:
        houses = {frozenset(house.cells) for house in plain.houses}
        for cells in (tuple(sorted(group)) for group in self.groups if group not in houses):
            is_house = len(cells) == plain.layout.size
            yield house_as_constraint(cells, plain.layout) if is_house else CageWithoutSum(cells)


def grouped(labels: list[object]) -> list[Cells]:
    """The cells that have each label. Those with None are in no group."""
    groups: dict[object, set[int]] = {}
    for cell, label in enumerate(labels):
        if label is not None:
            groups.setdefault(label, set()).add(cell)
    return [frozenset(cells) for cells in groups.values()]


def check_square(rows: list[list[object]]) -> None:
    if len(rows) > LONGEST_SIDE or any(len(row) != len(rows) for row in rows):
        raise PuzzleError(f"the link's grid is not a square of up to {LONGEST_SIDE} rows")


def row_and_column(place: Place) -> tuple[int, int]:
    """From 0. Raises ValueError."""
    row, column = (int(part) - 1 for part in place[1:].upper().split("C")) if isinstance(place, str) else place
    return row, column


def cells_at(places: Iterable[Place], side: int) -> list[int]:
    cells = []
    for row, column in map(row_and_column, places):
        if not (0 <= row < side and 0 <= column < side):
            raise PuzzleError(f"the link names a cell outside its grid: row {row + 1}, column {column + 1}")
        cells.append(row * side + column)
    return cells
