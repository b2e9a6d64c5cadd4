"""What every kind of Sudoku has in common. A kind overrides only the parts in which it differs from the classic."""

import math
from dataclasses import dataclass, replace
from random import Random
from typing import ClassVar, Literal

from edge.contract.grid import MOST_SYMBOLS, USUAL_SIZE
from edge.puzzle.constraints.cages import check_together
from edge.puzzle.houses import named_house
from edge.puzzle.layout import FEWEST_SYMBOLS, Digits, Layout, PuzzleError, Symbols, alphabets
from edge.puzzle.rules import Box, Cage, House, Rules

Announcement = Literal["nothing", "borders", "shading", "cages", "outline"]


@dataclass(frozen=True)
class Plan:
    """What a setter chooses within a kind. A kind ignores the parts that it has no use for."""

    size: int = USUAL_SIZE
    box: Box | None = None  # None for the usual box of that size.
    symbols: Symbols | None = None  # None for the numbers from 1.
    regions: tuple[object, ...] | None = None  # A label for each cell.
    cages: tuple[Cage, ...] = ()


class Variant:
    name: ClassVar[str]
    title: ClassVar[str]
    announced_by: ClassVar[Announcement] = "nothing"
    """How a page shows this kind. `shading` is on the cells of its extra houses, and `outline` is its layout."""
    sizes: ClassVar[range] = range(FEWEST_SYMBOLS, MOST_SYMBOLS + 1)

    def rules(self, plan: Plan) -> Rules:
        """Raises PuzzleError for a plan that cannot be a puzzle of this kind."""
        rules = self.rules_without_cages(plan)
        cages = self.cages(rules.layout, plan)
        for cage in cages:
            cage.check(rules)
        check_together(cages, rules)
        return replace(rules, constraints=cages)

    def rules_without_cages(self, plan: Plan) -> Rules:
        symbols = plan.symbols or alphabets(plan.size)[0]
        if plan.size not in self.sizes:
            sizes = " or ".join(map(str, self.sizes))
            raise PuzzleError(f"a {self.name} has {sizes} symbols, not {plan.size}")
        if len(set(symbols)) != plan.size:
            raise PuzzleError(f"the puzzle needs {plan.size} different symbols, not {len(set(symbols))}")
        layout = self.layout(symbols)
        houses = (*self.lines(layout), *self.regions(layout, plan), *self.extra_houses(layout))
        return Rules(self.name, layout, houses, box=self.box(plan))

    def layout(self, symbols: Symbols) -> Layout:
        return Layout(len(symbols), len(symbols), symbols)

    def box(self, plan: Plan) -> Box | None:
        height, width = plan.box or usual_box(plan.size)
        if height * width != plan.size or min(height, width) < 2:
            raise PuzzleError(f"boxes of {height} x {width} do not fit a puzzle of {plan.size} symbols")
        return height, width

    def lines(self, layout: Layout) -> list[House]:
        size = layout.size
        rows = [named_house(layout, "row", layout.block(row, 0, 1, size)) for row in range(size)]
        columns = [named_house(layout, "column", layout.block(0, col, size, 1)) for col in range(size)]
        return rows + columns

    def regions(self, layout: Layout, plan: Plan) -> list[House]:
        """In order of first appearance."""
        box = self.box(plan)
        assert box is not None
        height, width = box
        return [
            named_house(layout, "region", layout.block(top, left, height, width), box)
            for top in range(0, layout.rows, height)
            for left in range(0, layout.columns, width)
            if top * layout.columns + left not in layout.gaps
        ]

    def extra_houses(self, layout: Layout) -> list[House]:
        return []

    def cages(self, layout: Layout, plan: Plan) -> tuple[Cage, ...]:
        return ()

    def random_plan(self, plan: Plan, random: Random) -> Plan:
        """For the generator: the choices that are made before there is a solution."""
        return plan

    def plan_around(self, plan: Plan, solution: Digits, hardness: int, random: Random) -> Plan:
        """For the generator: the choices that follow from the solution. `hardness` is 0 for the easiest level."""
        return plan


def box_shapes(size: int) -> list[Box]:
    """Every box that tiles this size: the squarest first, and wide before tall."""
    shapes = [(height, size // height) for height in range(2, size // 2 + 1) if size % height == 0]
    return sorted(shapes, key=lambda box: abs(math.sqrt(size) - box[0]))


def usual_box(size: int) -> Box:
    if not (shapes := box_shapes(size)):
        raise PuzzleError(f"no boxes fit a {size} x {size}: only a jigsaw has this size, and it needs its regions")
    return shapes[0]
