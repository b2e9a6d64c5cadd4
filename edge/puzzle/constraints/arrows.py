"""Arrows: the digits along the shaft add up to the circle, or to the two-digit number in the pill."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

from edge.puzzle import shapes
from edge.puzzle.constraints.summed import Summed
from edge.puzzle.sums import Sum

if TYPE_CHECKING:
    from edge.contract.grid import Point, Shape
    from edge.puzzle.rules import Rules

_RADIUS = 0.39


class Arrow(Summed):
    rule = "arrow"
    title = "arrow"
    statement = "The digits along an arrow add up to the digit in its circle."
    how = "the circle, then each cell to the arrow's head"

    def sums(self, rules: Rules) -> Iterable[Sum]:
        return [Sum(0, self.cells[1:], self.cells[:1])]

    def shapes(self, rules: Rules) -> list[Shape]:
        points = shapes.middles(self.cells, rules.layout)
        return [shapes.disc(points[0], 2 * _RADIUS, shapes.DARK_GREY), *_shaft(points)]


class TwoDigitArrow(Summed):
    rule = "two-digit-arrow"
    title = "two-digit arrow"
    statement = "The digits along an arrow add up to the two-digit number in its pill."
    how = "the pill's tens, its units, then each cell to the arrow's head"
    fewest_cells = 3

    def fault(self, rules: Rules) -> str | None:
        is_pill = self.cells[1] in rules.layout.neighbours(self.cells[0])
        return None if is_pill else "needs a pill: its first two cells must share a side"

    def sums(self, rules: Rules) -> Iterable[Sum]:
        return [Sum(0, self.cells[1:2], self.cells[2:], tens=self.cells[:1])]

    def shapes(self, rules: Rules) -> list[Shape]:
        tens, units, *shaft = shapes.middles(self.cells, rules.layout)
        ends = ((tens, units), (units, tens))
        rim = [shapes.towards(end, other, _RADIUS, turn) for end, other in ends for turn in range(90, 271, 20)]
        start = min(tens, units, key=lambda end: math.dist(end, shaft[0]))
        return [shapes.line([*rim, rim[0]], 0.025, shapes.DARK_GREY), *_shaft([start, *shaft])]


def _shaft(points: list[Point]) -> list[Shape]:
    """From the rim around the first point to a little past the last, where the head is clear of the digit."""
    tip = shapes.towards(points[-1], points[-2], -0.3)
    path = [shapes.towards(points[0], points[1], _RADIUS), *points[1:-1], tip]
    return [shapes.line(path, shapes.THIN, shapes.DARK_GREY), shapes.arrowhead(tip, points[-2], 0.22, shapes.DARK_GREY)]
