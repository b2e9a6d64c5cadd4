"""Samurai: five 9 x 9 grids, of which the middle one shares a box with each of the others."""

from edge.puzzle.houses import named_house
from edge.puzzle.layout import Layout, Symbols
from edge.puzzle.rules import House
from edge.puzzle.variants.base import Variant

_SIDE = 21
_GRIDS = ((0, 0), (0, 12), (6, 6), (12, 0), (12, 12))  # The top and left of each.


class Samurai(Variant):
    name = "samurai"
    title = "Samurai Sudoku"
    announced_by = "outline"
    sizes = range(9, 10)

    def layout(self, symbols: Symbols) -> Layout:
        whole = Layout(_SIDE, _SIDE, symbols)
        cells = {cell for top, left in _GRIDS for cell in whole.block(top, left, whole.size, whole.size)}
        return Layout(_SIDE, _SIDE, symbols, frozenset(whole.cells) - cells)

    def lines(self, layout: Layout) -> list[House]:
        """Rows and columns are numbered across the whole puzzle, as cells are."""
        size = layout.size
        houses = []
        for top, left in _GRIDS:
            houses += [named_house(layout, "row", layout.block(top + row, left, 1, size)) for row in range(size)]
            houses += [named_house(layout, "column", layout.block(top, left + col, size, 1)) for col in range(size)]
        return houses
