"""Lines through the grid: German whispers, renban, palindromes, between lines and region sum lines."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import combinations, groupby
from typing import TYPE_CHECKING

from edge.puzzle import shapes
from edge.puzzle.arithmetic import peer_groups
from edge.puzzle.constraints.base import Constraint
from edge.puzzle.constraints.cages import AllDifferent
from edge.puzzle.constraints.pairwise import Pairwise
from edge.puzzle.constraints.summed import Summed
from edge.puzzle.masks import Masks, digits_in
from edge.puzzle.sums import Sum

if TYPE_CHECKING:
    from edge.contract.grid import Shape
    from edge.puzzle.rules import Rules

_WIDTH = 0.2


class GermanWhispers(Pairwise):
    rule = "german-whispers"
    title = "German whispers line"
    statement = "Neighbours along a green line differ by at least 5."
    value_counts = range(2)
    values_are = "the least difference, if it is not half the size, rounded up"

    def least_difference(self, size: int) -> int:
        return self.values[0] if self.values else (size + 1) // 2

    def words(self, rules: Rules) -> str:
        return self.statement.replace("5", str(self.least_difference(rules.layout.size)))

    def allows(self, first: int, second: int, size: int) -> bool:
        return abs(first - second) >= self.least_difference(size)

    def shapes(self, rules: Rules) -> list[Shape]:
        return [shapes.line(shapes.middles(self.cells, rules.layout), _WIDTH, shapes.GREEN)]


class Renban(AllDifferent):
    rule = "renban"
    title = "renban line"
    statement = "A purple line holds a run of consecutive digits, each once, in any order."

    def sets(self, size: int) -> int:
        lowest_run = (1 << len(self.cells)) - 1
        return sum(1 << (lowest_run << start) for start in range(size - len(self.cells) + 1))

    def shapes(self, rules: Rules) -> list[Shape]:
        return [shapes.line(shapes.middles(self.cells, rules.layout), _WIDTH, shapes.PURPLE)]


class Palindrome(Pairwise):
    rule = "palindrome"
    title = "palindrome"
    statement = "The digits along a grey line read the same from both ends."

    def pairs(self) -> Iterable[tuple[int, int]]:
        return [(index, len(self.cells) - 1 - index) for index in range(len(self.cells) // 2)]

    def allows(self, first: int, second: int, size: int) -> bool:
        return first == second

    def shapes(self, rules: Rules) -> list[Shape]:
        return [shapes.line(shapes.middles(self.cells, rules.layout), _WIDTH, shapes.GREY)]


class BetweenLine(Constraint):
    rule = "between-line"
    title = "between line"
    statement = "The digits along a line with a circle at each end lie strictly between those in the circles."
    how = "one circle, each cell along the line, then the other circle"
    fewest_cells = 3

    def narrow(self, masks: Masks, rules: Rules) -> Masks:
        first, *inner, last = masks
        room = max(map(len, peer_groups(self.cells[1:-1], rules)))
        firsts = lasts = inside = 0
        for one in digits_in(first):
            for other in digits_in(last):
                if abs(one - other) > room:
                    between = (1 << max(one, other) - 1) - (1 << min(one, other))
                    if all(mask & between for mask in inner):
                        firsts |= 1 << one - 1
                        lasts |= 1 << other - 1
                        inside |= between
        return [firsts, *(mask & inside for mask in inner), lasts]

    def shapes(self, rules: Rules) -> list[Shape]:
        points = shapes.middles(self.cells, rules.layout)
        path = [shapes.towards(points[0], points[1], 0.43), *points[1:-1], shapes.towards(points[-1], points[-2], 0.43)]
        circles = [shapes.disc(end, 0.78, shapes.DARK_GREY) for end in (points[0], points[-1])]
        return [shapes.line(path, 0.09, shapes.GREY), *circles]


class RegionSumLine(Summed):
    rule = "region-sum-line"
    title = "region sum line"
    statement = "The borders of the boxes or regions cut a blue line into pieces that all have the same sum."

    def fault(self, rules: Rules) -> str | None:
        count = len(self.pieces(rules))
        if count > 2 * rules.layout.size:
            return f"is cut into {count} pieces: the limit is {2 * rules.layout.size}"
        return "never leaves its region" if count == 1 else None

    def pieces(self, rules: Rules) -> list[tuple[int, ...]]:
        """A line that comes back into a region starts a new piece there."""
        return [tuple(cells) for _, cells in groupby(self.cells, rules.regions.__getitem__)]

    def sums(self, rules: Rules) -> Iterable[Sum]:
        return [Sum(0, one, other) for one, other in combinations(self.pieces(rules), 2)]

    def shapes(self, rules: Rules) -> list[Shape]:
        return [shapes.line(shapes.middles(self.cells, rules.layout), _WIDTH, shapes.BLUE)]
