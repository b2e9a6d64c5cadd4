"""What every rule has in common. A rule is a subclass of `Constraint`, and each use of it in a puzzle an instance."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, ClassVar, Self

from edge.puzzle.constraints.placing import PLACINGS
from edge.puzzle.layout import Digits, PuzzleError
from edge.puzzle.masks import Masks, digits_in, mask_of

if TYPE_CHECKING:
    from edge.contract.grid import Placing, Shape
    from edge.puzzle.rules import House, Rules
    from edge.puzzle.sums import Sum

MOST_WAYS_TRIED = 800  # The plain `narrow` waits until there are no more ways than this to fill the cells.

Link = tuple[int, int, tuple[int, ...]]
"""A cell, another, and for each digit of the first a mask of what the other can then hold."""


@dataclass(frozen=True)
class Constraint:
    """The least that a rule gives is its names and words, `holds` or `narrow`, and `shapes`."""

    cells: tuple[int, ...] = ()
    values: tuple[int, ...] = ()

    rule: ClassVar[str]
    """Its name on the wire and after `--rule`."""
    title: ClassVar[str]
    """A noun for one use of it, such as "thermometer"."""
    statement: ClassVar[str]
    placing: ClassVar[Placing] = "line"
    how: ClassVar[str] = ""
    """Which cells to give, where the usual words for its placing would not do."""
    fewest_cells: ClassVar[int] = 0
    """Where it needs more than its placing does."""
    is_ordered: ClassVar[bool] = False
    """Whether the order of its cells matters although it is no line."""
    value_counts: ClassVar[range] = range(1)
    values_are: ClassVar[str] = ""
    usual_values: ClassVar[tuple[int, ...]] = ()
    """What it means when it is given no values."""
    allows_uniqueness: ClassVar[bool] = False
    """Whether swapping digits around within each of its `groups` and `houses` is sure to keep it satisfied."""

    @classmethod
    def of(cls, cells: Sequence[int], values: Sequence[int]) -> Self:
        """In its one usual form, so that the same rule gives the same id however it was written."""
        is_ordered = cls.is_ordered or PLACINGS[cls.placing].is_ordered
        numbers = tuple(sorted(values))
        return cls(tuple(cells if is_ordered else sorted(cells)), () if numbers == cls.usual_values else numbers)

    @property
    def numbers(self) -> tuple[int, ...]:
        return self.values or self.usual_values

    # What it is called, and how it looks.

    def name(self, rules: Rules) -> str:
        """For hints and errors: "the thermometer that starts at row 1, column 2"."""
        return PLACINGS[self.placing].name(self.title, self.cells, rules.layout)

    def words(self, rules: Rules) -> str:
        """The rule in a sentence."""
        return self.statement

    def shapes(self, rules: Rules) -> list[Shape]:
        return []

    # Whether it can be part of a puzzle.

    def check(self, rules: Rules) -> None:
        """Raises PuzzleError, which names it and its fault."""
        layout = rules.layout
        if any(not 0 <= cell < layout.places or cell in layout.gaps for cell in self.cells):
            raise PuzzleError(f"a {self.title} leaves the grid")
        if fault := self._misplacing(rules) or self._miscount() or self.fault(rules):
            raise PuzzleError(f"{self.name(rules)} {fault}")

    def fault(self, rules: Rules) -> str | None:
        """What is wrong with one that has the right count of cells and values, as the rest of a sentence."""
        return None

    def allowed_values(self, rules: Rules) -> range:
        return range(1, rules.layout.size + 1)

    def _misplacing(self, rules: Rules) -> str | None:
        if len(set(self.cells)) < len(self.cells):
            twice = next(cell for cell in self.cells if self.cells.count(cell) > 1)
            return f"has {rules.layout.cell_name(twice)} twice"
        if len(self.cells) < self.fewest_cells:
            return f"needs at least {self.fewest_cells} cells"
        placing = PLACINGS[self.placing]
        if not placing.fits(self.cells, rules.layout):
            return f"needs {placing.needs}"
        allowed = self.allowed_values(rules)
        if self.value_counts[-1] and (odd := [value for value in self.values if value not in allowed]):
            return f"cannot have the number {odd[0]}: it takes {allowed.start} to {allowed.stop - 1}"
        return None

    def _miscount(self) -> str | None:
        if len(self.values) in self.value_counts:
            return None
        if len(self.values) < self.value_counts[0]:
            return f"needs {self.values_are} in `values`"
        return f"takes {self.value_counts[-1] or 'no'} `values`, not {len(self.values)}"

    def is_offered(self, rules: Rules) -> bool:
        """Whether a puzzle could have this rule and show nothing of it. Only rules without cells are asked."""
        return not self.shapes(rules)

    # What it says of the digits.

    def houses(self, rules: Rules) -> Iterable[House]:
        """Houses that it adds to the puzzle."""
        return ()

    def groups(self, rules: Rules) -> Iterable[tuple[int, ...]]:
        """Sets of cells that it keeps from holding a digit twice."""
        return ()

    def parts(self, rules: Rules) -> Iterable[Constraint]:
        """What narrows candidates in its place, where it bears on other cells than its own."""
        return (self,)

    def sums(self, rules: Rules) -> Iterable[Sum]:
        """If there are any, they and its `groups` say all that it does."""
        return ()

    def links(self, rules: Rules) -> Iterator[Link]:
        """If there are any, they say all that it does."""
        return iter(())

    def holds(self, digits: Sequence[int], rules: Rules) -> bool:
        """Whether its cells may hold these digits, one for each. Only the plain `narrow` asks."""
        raise NotImplementedError

    def narrow(self, masks: Masks, rules: Rules) -> Masks:
        """What is left of its cells' masks. A 0 among them says that it cannot be satisfied.

        It may leave too much, but not once every cell has a single digit. This one tries every way to fill the cells.
        """
        if math.prod(mask.bit_count() for mask in masks) > MOST_WAYS_TRIED:
            return masks
        ways = [way for way in product(*map(digits_in, masks)) if self.holds(way, rules)]
        return [mask_of(*(way[index] for way in ways)) for index in range(len(masks))]

    def required(self, masks: Masks, rules: Rules) -> int:
        """A mask of digits that must stand somewhere among its cells, whose masks `narrow` has left."""
        return 0

    def broken_by(self, digits: Digits, rules: Rules) -> list[int]:
        """Its filled cells, if they leave it no way to be satisfied."""
        filled = [cell for cell in self.cells if digits[cell]]
        everything = (1 << rules.layout.size) - 1
        masks = [mask_of(digits[cell]) if digits[cell] else everything for cell in self.cells]
        return filled if filled and not all(self.narrow(masks, rules)) else []
