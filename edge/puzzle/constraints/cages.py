"""Cages: cells that hold no digit twice, with or without a sum."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Self

from edge.puzzle import shapes
from edge.puzzle.constraints.base import Constraint
from edge.puzzle.constraints.summed import Summed
from edge.puzzle.layout import Digits, PuzzleError
from edge.puzzle.masks import Masks, families_for
from edge.puzzle.sums import Sum

if TYPE_CHECKING:
    from edge.contract.grid import Shape
    from edge.puzzle.rules import Rules


class Cage(Summed):
    """It goes on the wire in `cages`, from which it is drawn, so it has no shapes."""

    rule = "cage"
    title = "cage"
    statement = "The digits in a cage differ, and add up to the number in its corner."
    placing = "area"
    value_counts = range(1, 2)
    values_are = "its sum"
    allows_uniqueness = True

    def __init__(self, total: int, cells: tuple[int, ...]) -> None:
        super().__init__(cells, (total,))

    @classmethod
    def of(cls, cells: Sequence[int], values: Sequence[int]) -> Self:
        if len(values) != 1:
            raise PuzzleError("a cage needs its sum in `values`; one that has none is a cage-without-sum")
        return cls(values[0], tuple(sorted(cells)))

    @property
    def total(self) -> int:
        return self.values[0]

    def allowed_values(self, rules: Rules) -> range:
        return range(self.total, self.total + 1)  # `fault` has better words for a wrong one.

    def fault(self, rules: Rules) -> str | None:
        count = len(self.cells)
        totals = possible_totals(count, rules.layout.size)
        if self.total in totals:
            return None
        cells = "one cell gives" if count == 1 else f"{count} cells give"
        return too_long(self, rules) or f"cannot add up to {self.total}: {cells} {totals[0]} to {totals[-1]}"

    def groups(self, rules: Rules) -> Iterable[tuple[int, ...]]:
        return [self.cells]

    def sums(self, rules: Rules) -> Iterable[Sum]:
        return [Sum(self.total, self.cells)]

    def broken_by(self, digits: Digits, rules: Rules) -> list[int]:
        """Only once it is full: until then a misread sum is likelier than a wrong digit."""
        held = [digits[cell] for cell in self.cells]
        return list(self.cells) if all(held) and sum(held) != self.total else []


class AllDifferent(Constraint):
    """Cells that hold no digit twice. A subclass may allow only some `sets` of digits."""

    def sets(self, size: int) -> int:
        """A family: see `edge.puzzle.masks`."""
        return -1

    def fault(self, rules: Rules) -> str | None:
        return too_long(self, rules)

    def groups(self, rules: Rules) -> Iterable[tuple[int, ...]]:
        return [self.cells]

    def narrow(self, masks: Masks, rules: Rules) -> Masks:
        families = families_for(rules.layout.size)
        reachable = families.reachable(masks)
        return families.supported(masks, reachable, reachable[-1] & self.sets(rules.layout.size))

    def required(self, masks: Masks, rules: Rules) -> int:
        families = families_for(rules.layout.size)
        return families.in_all(families.reachable(masks)[-1] & self.sets(rules.layout.size))


class CageWithoutSum(AllDifferent):
    rule = "cage-without-sum"
    title = "cage without a sum"
    statement = "The digits in a cage that has no number differ."
    placing = "area"
    allows_uniqueness = True

    def shapes(self, rules: Rules) -> list[Shape]:
        return [shapes.outline(self.cells, rules.layout)]


def possible_totals(cells: int, size: int) -> range:
    """What so many different digits, from 1 to `size`, can add up to."""
    if cells > size:
        return range(0)
    return range(sum(range(cells + 1)), sum(range(size - cells + 1, size + 1)) + 1)


def too_long(constraint: Constraint, rules: Rules) -> str | None:
    """The fault of one whose digits differ, and that has more cells than there are digits."""
    count, size = len(constraint.cells), rules.layout.size
    return f"has {count} cells, but there are only {size} different digits" if count > size else None


def check_together(cages: Sequence[Cage], rules: Rules) -> None:
    """Raises PuzzleError if they overlap, or if they fill the grid and miss its total."""
    layout = rules.layout
    caged: set[int] = set()
    for cell in (cell for cage in cages for cell in cage.cells):
        if cell in caged:
            raise PuzzleError(f"the cages overlap: {layout.cell_name(cell)} is listed twice")
        caged.add(cell)
    whole = layout.rows * sum(range(layout.size + 1))
    total = sum(cage.total for cage in cages)
    if len(caged) == layout.places and total != whole:
        raise PuzzleError(f"the cages fill the grid, so their sums must total {whole}, but they total {total}")
