"""Jigsaw: irregular regions take the place of the boxes."""

from dataclasses import replace
from random import Random

from edge.puzzle.houses import named_house
from edge.puzzle.layout import Layout, PuzzleError, alphabets
from edge.puzzle.rules import Box, House
from edge.puzzle.variants.base import Plan, Variant, box_shapes

LARGEST_RANDOM = 9  # Larger random regions seldom have a solution that a search finds quickly.


class Jigsaw(Variant):
    name = "jigsaw"
    title = "Jigsaw Sudoku"
    announced_by = "borders"

    def box(self, plan: Plan) -> Box | None:
        return None

    def regions(self, layout: Layout, plan: Plan) -> list[House]:
        if plan.regions is None:
            raise PuzzleError("a jigsaw needs its regions")
        if len(plan.regions) != layout.places:
            raise PuzzleError(
                f"the regions need a label for each of the {layout.places} cells, not {len(plan.regions)}"
            )
        members: dict[object, list[int]] = {}
        for cell, label in enumerate(plan.regions):
            members.setdefault(label, []).append(cell)
        for label, cells in members.items():
            if len(cells) != layout.size:
                place = f"it starts at {layout.cell_name(cells[0])}"
                raise PuzzleError(
                    f"each region needs {layout.size} cells, but region {label!r} has {len(cells)}; {place}"
                )
        return [named_house(layout, "region", tuple(cells)) for cells in members.values()]

    def random_plan(self, plan: Plan, random: Random) -> Plan:
        """Connected regions, made by trading cells across the borders of the boxes until no trace of them is left."""
        if plan.size > LARGEST_RANDOM:
            raise PuzzleError(f"jigsaws are generated up to {LARGEST_RANDOM} x {LARGEST_RANDOM}")
        layout = self.layout(alphabets(plan.size)[0])
        height, width = (box_shapes(plan.size) or [(1, plan.size)])[0]
        labels = [(cell // plan.size // height, cell % plan.size // width) for cell in layout.cells]
        swaps = 0
        while swaps < layout.places // 2:
            one, other = random.sample(layout.cells, 2)
            if labels[one] == labels[other]:
                continue
            traded = labels.copy()
            traded[one] = labels[other]
            traded[other] = labels[one]
            if _is_whole(layout, traded, one) and _is_whole(layout, traded, other):
                labels = traded
                swaps += 1
        return replace(plan, regions=tuple(labels))


def _is_whole(layout: Layout, labels: list[tuple[int, int]], start: int) -> bool:
    """Whether the region of this cell is in one piece."""
    reached = [start]
    for cell in reached:
        reached += [near for near in layout.neighbours(cell) if labels[near] == labels[start] and near not in reached]
    return len(reached) == layout.size
