"""Names for rows, columns, boxes and cells. In a samurai they count within one of its five grids, which is named."""

from functools import lru_cache
from typing import NamedTuple

from edge.puzzle.rules import House
from edge.puzzle.techniques.tables import Tables

_HEIGHTS = ("top", "middle", "bottom")
_WIDTHS = ("left", "middle", "right")


class Square(NamedTuple):
    """One square grid of a puzzle. It has no name if it is the only one."""

    name: str
    top: int
    left: int
    cells: frozenset[int]

    def place(self, cell: int, columns: int) -> tuple[int, int]:
        """The cell's row and column within this grid, from 1."""
        return cell // columns - self.top + 1, cell % columns - self.left + 1

    def house_name(self, house: House, columns: int) -> str:
        row, column = self.place(house.cells[0], columns)
        if not self.name or house.role in ("extra", "added"):
            return house.name
        if house.role == "region":
            side = len(house.cells)
            return f"the {_ninth(3 * (row - 1) // side, 3 * (column - 1) // side, 'centre')} box"
        return f"row {row}" if house.role == "row" else f"column {column}"


@lru_cache(maxsize=4)
def squares_of(tables: Tables) -> list[Square]:
    layout = tables.rules.layout
    if len(tables.squares) < 2:
        return [Square("", 0, 0, frozenset(layout.cells))]
    squares = []
    for rows, _ in tables.squares:
        top, left = divmod(rows[0].cells[0], layout.columns)
        down = round(2 * top / (layout.rows - layout.size))
        across = round(2 * left / (layout.columns - layout.size))
        cells = frozenset(cell for row in rows for cell in row.cells)
        squares.append(Square(f"the {_ninth(down, across, 'middle')} grid", top, left, cells))
    return squares


def _ninth(down: int, across: int, middle: str) -> str:
    return middle if down == across == 1 else f"{_HEIGHTS[down]} {_WIDTHS[across]}"
