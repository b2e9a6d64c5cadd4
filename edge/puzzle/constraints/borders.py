"""Marks on the border between two cells: dots, bars, X and V, and inequality signs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from edge.puzzle import shapes
from edge.puzzle.constraints.base import Constraint
from edge.puzzle.constraints.pairwise import Pairwise

if TYPE_CHECKING:
    from edge.contract.grid import Shape
    from edge.puzzle.rules import Rules


class WhiteDot(Pairwise):
    rule = "white-dot"
    title = "white dot"
    statement = "The digits on both sides of a white dot differ by 1."
    placing = "pair"
    value_counts = range(2)
    values_are = "the difference, if it is not 1"
    usual_values = (1,)

    def words(self, rules: Rules) -> str:
        return "A number in a white dot is the difference of the digits beside it." if self.values else self.statement

    def allowed_values(self, rules: Rules) -> range:
        return range(1, rules.layout.size)

    def allows(self, first: int, second: int, size: int) -> bool:
        return abs(first - second) in self.numbers

    def shapes(self, rules: Rules) -> list[Shape]:
        return _dot(self, rules, shapes.WHITE, shapes.BLACK)


class BlackDot(Pairwise):
    rule = "black-dot"
    title = "black dot"
    statement = "Of the digits on both sides of a black dot, one is twice the other."
    placing = "pair"
    value_counts = range(2)
    values_are = "the ratio, if it is not 2"
    usual_values = (2,)

    def words(self, rules: Rules) -> str:
        return "A number in a black dot is the ratio of the digits beside it." if self.values else self.statement

    def allowed_values(self, rules: Rules) -> range:
        return range(2, rules.layout.size + 1)

    def allows(self, first: int, second: int, size: int) -> bool:
        return any(max(first, second) == ratio * min(first, second) for ratio in self.numbers)

    def shapes(self, rules: Rules) -> list[Shape]:
        return _dot(self, rules, shapes.BLACK, shapes.WHITE)


class ConsecutiveBar(Pairwise):
    rule = "consecutive-bar"
    title = "bar"
    statement = "The digits on both sides of a bar differ by 1."
    placing = "pair"

    def allows(self, first: int, second: int, size: int) -> bool:
        return abs(first - second) == 1

    def shapes(self, rules: Rules) -> list[Shape]:
        border = shapes.among(self.cells, rules.layout)
        aside = shapes.among(self.cells[:1], rules.layout)
        return [shapes.line([shapes.towards(border, aside, 0.26, turn) for turn in (90, -90)], 0.16, shapes.DARK_GREY)]


class XV(Pairwise):
    rule = "xv"
    title = "X or V"
    statement = "The digits on both sides of an X add up to 10, and those of a V to 5."
    placing = "pair"
    value_counts = range(1, 2)
    values_are = "10 for an X or 5 for a V"

    @property
    def letter(self) -> str:
        return "X" if self.values == (10,) else "V"

    def name(self, rules: Rules) -> str:
        name = super().name(rules)
        return name.replace(self.title, self.letter) if self.values in ((5,), (10,)) else name

    def allowed_values(self, rules: Rules) -> range:
        return range(5, 11)

    def fault(self, rules: Rules) -> str | None:
        return None if self.values in ((5,), (10,)) else f"needs {self.values_are}"

    def allows(self, first: int, second: int, size: int) -> bool:
        return first + second in self.values and first != second

    def shapes(self, rules: Rules) -> list[Shape]:
        border = shapes.among(self.cells, rules.layout)
        return [shapes.disc(border, 0.32, shapes.PAPER, shapes.PAPER), shapes.text(border, self.letter, 0.24)]


class Inequality(Pairwise):
    rule = "inequality"
    title = "inequality sign"
    statement = "An inequality sign points at the smaller digit."
    placing = "pair"
    is_ordered = True
    how = "the smaller cell, then the larger one beside it"

    def allows(self, first: int, second: int, size: int) -> bool:
        return first < second

    def shapes(self, rules: Rules) -> list[Shape]:
        smaller, larger = shapes.middles(self.cells, rules.layout)
        border = shapes.among(self.cells, rules.layout)
        sign = shapes.arrowhead(shapes.towards(border, smaller, 0.09), larger, 0.23, shapes.INK)
        return [shapes.disc(border, 0.32, shapes.PAPER, shapes.PAPER), sign]


def _dot(dot: Constraint, rules: Rules, fill: str, lettering: str) -> list[Shape]:
    border = shapes.among(dot.cells, rules.layout)
    numbers = [shapes.text(border, str(value), 0.18, lettering) for value in dot.values]
    return [shapes.disc(border, 0.32 if numbers else 0.24, shapes.INK, fill), *numbers]
