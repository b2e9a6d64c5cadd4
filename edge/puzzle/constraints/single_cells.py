"""Marks in one cell: odd and even, minimum and maximum."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar

from edge.puzzle import shapes
from edge.puzzle.constraints.base import Constraint
from edge.puzzle.constraints.pairwise import Pairwise

if TYPE_CHECKING:
    from edge.contract.grid import Shape
    from edge.puzzle.rules import Rules


class Odd(Constraint):
    rule = "odd"
    title = "grey circle"
    statement = "A grey circle holds an odd digit."
    placing = "cell"

    def holds(self, digits: Sequence[int], rules: Rules) -> bool:
        return digits[0] % 2 == 1

    def shapes(self, rules: Rules) -> list[Shape]:
        return [shapes.disc(shapes.among(self.cells, rules.layout), 0.76, shapes.GREY, shapes.GREY)]


class Even(Constraint):
    rule = "even"
    title = "grey square"
    statement = "A grey square holds an even digit."
    placing = "cell"

    def holds(self, digits: Sequence[int], rules: Rules) -> bool:
        return digits[0] % 2 == 0

    def shapes(self, rules: Rules) -> list[Shape]:
        return [shapes.square(shapes.among(self.cells, rules.layout), 0.74, shapes.GREY)]


class _Extreme(Pairwise):
    """Its one part has the neighbours after the cell itself. A neighbour with the same mark is left out."""

    placing = "cell"
    points_outwards: ClassVar[bool]

    def pairs(self) -> Iterable[tuple[int, int]]:
        return [(0, index) for index in range(1, len(self.cells))]

    def parts(self, rules: Rules) -> Iterable[Constraint]:
        return [type(self)((self.cells[0], *self._neighbours(rules)))]

    def _neighbours(self, rules: Rules) -> list[int]:
        alike = {each.cells[0] for each in rules.constraints if each.rule == self.rule}
        return [near for near in rules.layout.neighbours(self.cells[0]) if near not in alike]

    def shapes(self, rules: Rules) -> list[Shape]:
        middle = shapes.among(self.cells[:1], rules.layout)
        drawn = [shapes.square(middle, 0.92, shapes.GREY)]
        for near in shapes.middles(self._neighbours(rules), rules.layout):
            reach, behind = (0.44, middle) if self.points_outwards else (0.35, near)
            drawn.append(shapes.arrowhead(shapes.towards(middle, near, reach), behind, 0.15, shapes.INK, spread=55))
        return drawn


class Minimum(_Extreme):
    rule = "minimum"
    title = "minimum cell"
    statement = "A cell whose arrows point inwards is smaller than the neighbours that they come from."
    points_outwards = False

    def allows(self, first: int, second: int, size: int) -> bool:
        return first < second


class Maximum(_Extreme):
    rule = "maximum"
    title = "maximum cell"
    statement = "A cell whose arrows point outwards is larger than the neighbours that they point at."
    points_outwards = True

    def allows(self, first: int, second: int, size: int) -> bool:
        return first > second
