"""Thermometers: digits rise from the bulb."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from edge.puzzle import shapes
from edge.puzzle.constraints.cages import too_long
from edge.puzzle.constraints.pairwise import Pairwise

if TYPE_CHECKING:
    from edge.contract.grid import Shape
    from edge.puzzle.rules import Rules


class Thermometer(Pairwise):
    rule = "thermometer"
    title = "thermometer"
    statement = "Digits rise along a thermometer, from its bulb to its tip."
    how = "the bulb, then each cell to the tip"

    def allows(self, first: int, second: int, size: int) -> bool:
        return first < second

    def fault(self, rules: Rules) -> str | None:
        return too_long(self, rules)

    def groups(self, rules: Rules) -> Iterable[tuple[int, ...]]:
        return [self.cells]

    def shapes(self, rules: Rules) -> list[Shape]:
        points = shapes.middles(self.cells, rules.layout)
        return [shapes.line(points, 0.28, shapes.GREY), shapes.disc(points[0], 0.74, shapes.GREY, shapes.GREY)]
