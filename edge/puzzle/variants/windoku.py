"""Windoku, or Hyper Sudoku: four windows that straddle the boxes hold each digit once too."""

from edge.puzzle.houses import named_house
from edge.puzzle.layout import Layout
from edge.puzzle.rules import House
from edge.puzzle.variants.base import Variant

_CORNERS = ((1, 1), (1, 5), (5, 1), (5, 5))


class Windoku(Variant):
    name = "windoku"
    title = "Windoku"
    announced_by = "shading"
    sizes = range(9, 10)

    def extra_houses(self, layout: Layout) -> list[House]:
        return [named_house(layout, "extra", layout.block(top, left, 3, 3)) for top, left in _CORNERS]
