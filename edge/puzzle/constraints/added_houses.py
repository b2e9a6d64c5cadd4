"""Rules that add houses: one diagonal, an extra region, and disjoint groups."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

from edge.puzzle import shapes
from edge.puzzle.constraints.base import Constraint
from edge.puzzle.houses import House, long_diagonal, named_house

if TYPE_CHECKING:
    from edge.contract.grid import Placing, Point, Shape
    from edge.puzzle.rules import Rules


class _AddsHouses(Constraint):
    """Its houses say all, so it has no parts."""

    placing: ClassVar[Placing] = "nowhere"
    allows_uniqueness = True

    def parts(self, rules: Rules) -> Iterable[Constraint]:
        return ()


class FallingDiagonal(_AddsHouses):
    rule = "falling-diagonal"
    title = "diagonal from the top left"
    statement = "The diagonal from the top left to the bottom right holds each digit once."
    is_rising: ClassVar[bool] = False

    def fault(self, rules: Rules) -> str | None:
        return "needs a square grid with no gaps" if rules.layout.gaps else None

    def houses(self, rules: Rules) -> Iterable[House]:
        return [named_house(rules.layout, "added", long_diagonal(rules.layout, self.is_rising))]

    def shapes(self, rules: Rules) -> list[Shape]:
        side = rules.layout.columns
        ends: list[Point] = [(side, 0), (0, side)] if self.is_rising else [(0, 0), (side, side)]
        return [shapes.line(ends, shapes.THIN, shapes.BLUE)]


class RisingDiagonal(FallingDiagonal):
    rule = "rising-diagonal"
    title = "diagonal from the top right"
    statement = "The diagonal from the bottom left to the top right holds each digit once."
    is_rising = True


class ExtraRegion(_AddsHouses):
    rule = "extra-region"
    title = "extra region"
    statement = "The cells that are shaded in one colour hold each digit once."
    placing = "area"
    _TINTS = ("#d9d9d9", "#bfe0f7", "#f7dcb5", "#c9ebc4", "#f2c9e4", "#f2efa8", "#d5cdf5", "#b8ebe3", "#f5c2bd")

    def fault(self, rules: Rules) -> str | None:
        size = rules.layout.size
        return None if len(self.cells) == size else f"needs {size} cells, not {len(self.cells)}"

    def houses(self, rules: Rules) -> Iterable[House]:
        return [named_house(rules.layout, "added", self.cells)]

    def shapes(self, rules: Rules) -> list[Shape]:
        number = [each for each in rules.constraints if each.rule == self.rule].index(self)
        tint = self._TINTS[number % len(self._TINTS)]
        return [shapes.square(middle, 0.9, tint) for middle in shapes.middles(self.cells, rules.layout)]


class DisjointGroups(_AddsHouses):
    rule = "disjoint-groups"
    title = "disjoint groups rule"
    statement = "Cells that have the same place in their boxes never hold the same digit."

    def fault(self, rules: Rules) -> str | None:
        return None if rules.box and not rules.layout.gaps else "needs boxes, in one square grid"

    def houses(self, rules: Rules) -> Iterable[House]:
        groups = zip(*(box.cells for box in rules.houses_of_role("region")), strict=True)
        name = "the cells placed in their boxes like {}"
        return [House(name.format(rules.layout.cell_name(cells[0])), "added", cells) for cells in groups]
