"""Killer: the digits in each cage differ, and add up to its sum. Cages need not cover the grid."""

from dataclasses import replace
from random import Random

from edge.puzzle.layout import Digits, Layout, PuzzleError, alphabets
from edge.puzzle.rules import Cage
from edge.puzzle.variants.base import Plan, Variant

_CAGE_SIZES = ((2, 2, 2, 3), (2, 2, 3, 3), (2, 2, 3, 3, 4), (2, 3, 3, 4, 5))  # To draw from, at each hardness.


class Killer(Variant):
    name = "killer"
    title = "Killer Sudoku"
    announced_by = "cages"

    def cages(self, layout: Layout, plan: Plan) -> tuple[Cage, ...]:
        if not plan.cages or not all(cage.cells for cage in plan.cages):
            raise PuzzleError("a killer needs its cages, each with at least one cell")
        cages = [Cage(cage.total, tuple(sorted(cage.cells))) for cage in plan.cages]
        return tuple(sorted(cages, key=lambda cage: cage.cells))

    def plan_around(self, plan: Plan, solution: Digits, hardness: int, random: Random) -> Plan:
        layout = self.layout(alphabets(plan.size)[0])
        free = set(layout.cells)
        cages = []
        while free:
            start = min(free, key=lambda cell: (len(free.intersection(layout.neighbours(cell))), random.random()))
            cells = _grown(layout, start, random.choice(_CAGE_SIZES[hardness]), free, solution, random)
            free.difference_update(cells)
            cages.append(Cage(sum(solution[cell] for cell in cells), tuple(cells)))
        return replace(plan, cages=tuple(cages))


def _grown(layout: Layout, start: int, count: int, free: set[int], solution: Digits, random: Random) -> list[int]:
    """Up to `count` free cells in one piece, with no digit twice."""
    cells = [start]
    while len(cells) < count:
        held = {solution[cell] for cell in cells}
        beside = [near for cell in cells for near in layout.neighbours(cell)]
        allowed = [near for near in beside if near in free and solution[near] not in held]
        if not allowed:
            break
        cells.append(random.choice(allowed))
    return cells
