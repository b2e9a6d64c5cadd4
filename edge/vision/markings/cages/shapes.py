"""Searches for the likeliest ways to divide a grid into cages, each of which has one sum that suits its size.

A *cost* is minus the log of a chance. Cages are laid one after another, each starting at the first free cell, and only
the cheapest few ways to reach each cell are carried on.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from edge.vision.markings.segments import segments_of
from edge.vision.types import Floats

WAYS_KEPT = 12  # For each first free cell.
COST_MARGIN = 13.0  # A way that costs this much more than the cheapest is dropped.
MOST_BORDER_COST = 15.0  # For the borders of one cage.
MOST_STEPS = 600  # In growing the cages that start at one cell.
MISPLACED_SUM_COST = 3.0  # For a sum that is neither in its cage's first cell nor at the top of its first column.
BARE_CELL_COST = 1.0  # For a cage of one cell that shows its digit instead of a sum.
MOST_SUM = 99

Cells = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class SumEvidence:
    odds: Floats  # (cells,): the log odds that each cell holds a sum.
    chances: Floats  # (cells, MOST_SUM + 1): the chance of each number, supposing that it does.
    digits: Floats  # The same for the digit in the cell. All are 0 in an empty one.


@dataclass(frozen=True)
class Shape:
    """A cage whose sum is yet to be chosen."""

    cells: Cells
    head: int  # The cell that holds the sum.
    cost: float
    is_bare: bool = False  # Whether it is one cell with a digit and no sum, as some setters leave a given.


@dataclass(frozen=True)
class Division:
    cost: float
    shapes: tuple[Shape, ...]


@cache
def usual_sums(size: int) -> Floats:
    """(size + 1, MOST_SUM + 1): how usual each sum is for a cage of each size, as a share of the most usual.

    Setters like sums that few sets of digits give, so this goes by the square root of the number of sets.
    """
    sets = np.zeros((size + 1, max(MOST_SUM, size * size) + 1))
    sets[0, 0] = 1
    for digit in range(1, size + 1):
        sets[1:, digit:] += sets[:-1, :-digit].copy()
    usual: Floats = np.sqrt(sets / sets.max(axis=1, keepdims=True))[:, : MOST_SUM + 1]
    return usual


def divisions(size: int, border_odds: Floats, sums: SumEvidence) -> list[Division]:
    """Cheapest first. `border_odds` has the log odds that each segment divides two cages."""
    grower = _Grower(size, border_odds, sums)
    places = size * size
    unavoidable = np.logaddexp(0, -abs(border_odds)).sum() + np.logaddexp(0, -abs(sums.odds)).sum()
    waiting: dict[int, list[tuple[float, int, tuple[Shape, ...]]]] = defaultdict(list)
    waiting[0].append((float(unavoidable), 0, ()))
    for start in range(places):
        ways = sorted(waiting.pop(start, []), key=lambda way: way[0])[:WAYS_KEPT]
        options = list(grower.shapes_from(start)) if ways else []
        for cost, taken, shapes in ways:
            for bits, shape in options if cost < ways[0][0] + COST_MARGIN else ():
                if not bits & taken:
                    now = bits | taken
                    first_free = (~now & (now + 1)).bit_length() - 1
                    waiting[first_free].append((cost + shape.cost, now, (*shapes, shape)))
    found = sorted(waiting[places], key=lambda way: way[0])[:WAYS_KEPT]
    return [Division(cost, shapes) for cost, _, shapes in found if cost < found[0][0] + COST_MARGIN]


class _Grower:
    """Lists the cages that may start at a cell. A set of cells is held as the bits of a number."""

    def __init__(self, size: int, border_odds: Floats, sums: SumEvidence) -> None:
        self._size = size
        self._sum_odds: list[float] = sums.odds.tolist()
        self._has_digit: list[bool] = sums.digits.any(axis=1).tolist()
        self._stray_cost = [max(odds, 0) for odds in self._sum_odds]
        self._misfit: list[list[float]] = (-np.log(sums.chances @ usual_sums(size).T + 1e-12)).tolist()
        self._sides: list[list[tuple[int, float]]] = [[] for _ in range(size * size)]
        segments = segments_of(size, size)
        for one, other, odds in zip(
            segments.first.tolist(), segments.second.tolist(), border_odds.tolist(), strict=True
        ):
            self._sides[one].append((other, odds))
            self._sides[other].append((one, odds))

    def shapes_from(self, start: int) -> Iterator[tuple[int, Shape]]:
        """Decides for one neighbour after another whether it is in the cage, trying the cheaper choice first."""
        earlier = (1 << start) - 1
        stack = [self._joined(start, (0, (), 0, earlier, ()))]
        for _ in range(MOST_STEPS):
            if not stack:
                return
            cost, cells, inside, outside, undecided = growth = stack.pop()
            if not undecided:
                yield inside, self._with_sum(tuple(sorted(cells)), cost)
                continue
            cell = undecided[0]
            apart = sum(max(-odds, 0) for near, odds in self._sides[cell] if inside >> near & 1) / 2
            choices = [(cost + apart, cells, inside, outside | 1 << cell, undecided[1:])]
            if len(cells) < self._size:
                choices.append(self._joined(cell, growth))
            stack += sorted((choice for choice in choices if choice[0] < MOST_BORDER_COST), reverse=True)

    def _joined(self, cell: int, growth: "_Growth") -> "_Growth":
        """A border that the picture does not show is paid for by the cages on both its sides, half each."""
        cost, cells, inside, outside, undecided = growth
        undecided = undecided[1:]
        for near, odds in self._sides[cell]:
            if inside >> near & 1:
                cost += max(odds, 0)
            elif outside >> near & 1:
                cost += max(-odds, 0) / 2
            elif near not in undecided:
                undecided += (near,)
        if cells and self._stray_cost[cell]:  # Of two sums in one cage, the fainter is a stray mark.
            cost += min(self._stray_cost[cell], max(self._stray_cost[each] for each in cells))
        return cost, (*cells, cell), inside | 1 << cell, outside, undecided

    def _with_sum(self, cells: Cells, cost: float) -> Shape:
        if len(cells) == 1 and self._has_digit[cells[0]] and self._sum_odds[cells[0]] < -BARE_CELL_COST:
            return Shape(cells, cells[0], cost + BARE_CELL_COST, is_bare=True)
        usual = (cells[0], min(cells, key=lambda cell: cell % self._size))
        head_cost = math.inf
        for cell in cells:
            trial = self._misfit[cell][len(cells)] - self._sum_odds[cell] + MISPLACED_SUM_COST * (cell not in usual)
            if trial < head_cost:
                head_cost = trial
                head = cell
        return Shape(cells, head, cost + head_cost + max(self._stray_cost[cell] for cell in cells))


_Growth = tuple[float, Cells, int, int, Cells]
"""A cage being grown: its cost, its cells, the bits of those, the bits of cells left out, and undecided neighbours."""
