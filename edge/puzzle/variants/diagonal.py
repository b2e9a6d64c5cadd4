"""Sudoku X: both long diagonals hold each symbol once too."""

from edge.puzzle.houses import long_diagonal, named_house
from edge.puzzle.layout import Layout
from edge.puzzle.rules import House
from edge.puzzle.variants.base import Variant


class Diagonal(Variant):
    name = "diagonal"
    title = "Sudoku X"
    announced_by = "shading"

    def extra_houses(self, layout: Layout) -> list[House]:
        return [named_house(layout, "extra", long_diagonal(layout, rising)) for rising in (False, True)]
