"""Clues outside the grid: sandwich sums and little killers."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations
from typing import TYPE_CHECKING

from edge.puzzle import shapes
from edge.puzzle.constraints.base import Constraint
from edge.puzzle.constraints.summed import Summed
from edge.puzzle.layout import Layout, PuzzleError
from edge.puzzle.masks import Masks, families_for, mask_of
from edge.puzzle.sums import Sum

if TYPE_CHECKING:
    from edge.contract.grid import Shape
    from edge.puzzle.rules import Rules


class Sandwich(Constraint):
    rule = "sandwich"
    title = "sandwich"
    statement = "A number beside a row or column is the sum of the digits that stand between its 1 and its 9."
    placing = "row_or_column"
    value_counts = range(1, 2)
    values_are = "its sum"

    def words(self, rules: Rules) -> str:
        symbols = rules.layout.symbols
        return self.statement.replace("1 and its 9", f"{symbols[0]} and its {symbols[-1]}")

    def allowed_values(self, rules: Rules) -> range:
        return range(sum(range(2, rules.layout.size)) + 1)

    def narrow(self, masks: Masks, rules: Rules) -> Masks:
        """Tries each two places for the *crusts*, which are the lowest digit and the highest."""
        size = rules.layout.size
        families = families_for(size)
        lowest, highest = mask_of(1), mask_of(size)
        middle = mask_of(*range(2, size))
        fillings = _fillings(self.values[0], size)
        kept = [0] * size
        for start, end in combinations(range(size), 2):
            orders = ((lowest, highest), (highest, lowest))
            crusts = [(first, last) for first, last in orders if masks[start] & first and masks[end] & last]
            if not crusts or end - start - 1 not in fillings:
                continue
            inside = [mask & middle for mask in masks[start + 1 : end]]
            outside = [mask & middle for mask in masks[:start] + masks[end + 1 :]]
            within, around = families.reachable(inside), families.reachable(outside)
            fitting = [each for each in fillings[len(inside)] if within[-1] >> each & around[-1] >> (middle ^ each) & 1]
            if not fitting:
                continue
            inside = families.supported(inside, within, sum(1 << each for each in fitting))
            outside = families.supported(outside, around, sum(1 << (middle ^ each) for each in fitting))
            firsts, lasts = map(sum, zip(*crusts, strict=True))
            found = [*outside[:start], firsts, *inside, lasts, *outside[start:]]
            kept = [old | new for old, new in zip(kept, found, strict=True)]
        return kept

    def shapes(self, rules: Rules) -> list[Shape]:
        first, second = shapes.middles(self.cells[:2], rules.layout)
        return [shapes.text(shapes.towards(first, second, -0.95), str(self.values[0]), 0.36)]


def check_sandwiches(rules: Rules) -> None:
    """Raises PuzzleError if a row or column has two sums. Sandwiches are slow, and this also bounds their number."""
    seen: dict[tuple[int, ...], Sandwich] = {}
    for each in rules.constraints:
        if isinstance(each, Sandwich) and (first := seen.setdefault(each.cells, each)) != each:
            raise PuzzleError(f"{each.name(rules)} has two sums: {first.values[0]} and {each.values[0]}")


@lru_cache(maxsize=32)
def _fillings(total: int, size: int) -> dict[int, list[int]]:
    """The masks of the sets of digits that can lie between the crusts, by how many digits they have."""
    found: dict[int, list[int]] = {}
    for count in range(size - 1):
        for digits in combinations(range(2, size), count):
            if sum(digits) == total:
                found.setdefault(count, []).append(mask_of(*digits))
    return found


class LittleKiller(Summed):
    rule = "little-killer"
    title = "little killer diagonal"
    statement = "A number with an arrow is the sum of the diagonal that it points along, where digits may repeat."
    placing = "diagonal"
    value_counts = range(1, 2)
    values_are = "its sum"

    def allowed_values(self, rules: Rules) -> range:
        return range(len(self.cells), len(self.cells) * rules.layout.size + 1)

    def sums(self, rules: Rules) -> Iterable[Sum]:
        return [Sum(self.values[0], self.cells)]

    def step(self, layout: Layout) -> tuple[int, int]:
        """Its direction, in rows and columns. A corner cell's clue is taken to stand beside its row."""
        row, column = layout.place(self.cells[0])
        if len(self.cells) == 1:
            return (1 if row else -1, -1 if column else 1)
        next_row, next_column = layout.place(self.cells[1])
        return next_row - row, next_column - column

    def shapes(self, rules: Rules) -> list[Shape]:
        down, right = self.step(rules.layout)
        x, y = shapes.among(self.cells[:1], rules.layout)
        clue, tail, tip = ((x - right * back, y - down * back) for back in (1.05, 0.8, 0.58))
        arrow = [shapes.line([tail, tip], shapes.THIN, shapes.INK), shapes.arrowhead(tip, tail, 0.15, shapes.INK)]
        return [shapes.text(clue, str(self.values[0]), 0.3), *arrow]
