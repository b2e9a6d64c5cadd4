"""Houses, and the names that hints call them by. A name follows from where the cells lie, so the wire carries none."""

import math
from dataclasses import dataclass
from typing import Literal

from edge.contract.grid import HouseRole
from edge.puzzle.layout import Layout

Box = tuple[int, int]
"""The rows and columns of one box."""
Role = Literal[HouseRole, "added"]

_HEIGHTS = {2: ("top", "bottom"), 3: ("top", "middle", "bottom")}
_WIDTHS = {2: ("left", "right"), 3: ("left", "middle", "right")}


@dataclass(frozen=True)
class House:
    """Cells that hold each symbol once.

    A box is a `region`. The diagonals of a Sudoku X and the windows of a windoku are `extra`, and are drawn shaded.
    A house that a constraint brings is `added`: the constraint draws it, and stands for it on the wire.
    """

    name: str
    role: Role
    cells: tuple[int, ...]


def named_house(layout: Layout, role: Role, cells: tuple[int, ...], box: Box | None = None) -> House:
    """`cells` are in reading order. `box` is the shape of the regions, if they are boxes."""
    row, column = divmod(cells[0], layout.columns)
    if role in ("row", "column"):
        name = f"{role} {(row if role == 'row' else column) + 1}"
        return House(f"{name} of the {_quarter(layout, cells)} grid" if layout.gaps else name, role, cells)
    if role == "region":
        name = _box_name(layout, box, cells[0]) if box else f"the region that starts at {layout.cell_name(cells[0])}"
        return House(name, role, cells)
    return House(_extra_name(layout, cells), role, cells)


def long_diagonal(layout: Layout, rising: bool) -> tuple[int, ...]:
    """The cells of a square's long diagonal, from the top. The rising one ends at the top right."""
    side = layout.columns
    return tuple(row * side + (side - 1 - row if rising else row) for row in range(side))


def _extra_name(layout: Layout, cells: tuple[int, ...]) -> str:
    if cells == long_diagonal(layout, rising=False):
        return "the diagonal from the top left"
    if cells == long_diagonal(layout, rising=True):
        return "the diagonal from the top right"
    side = math.isqrt(len(cells))
    if layout.places == 81 and cells == layout.block(*divmod(cells[0], layout.columns), side, side):
        return f"the {_quarter(layout, cells)} window"
    return f"the shaded region that starts at {layout.cell_name(cells[0])}"


def _quarter(layout: Layout, cells: tuple[int, ...]) -> str:
    """Where in the layout the cells lie: in one of its corners, or across its middle."""
    rows = [cell // layout.columns for cell in cells]
    columns = [cell % layout.columns for cell in cells]
    if min(rows) < layout.rows // 2 < max(rows) or min(columns) < layout.columns // 2 < max(columns):
        return "middle"
    return (
        f"{'top' if rows[0] < layout.rows // 2 else 'bottom'} {'left' if columns[0] < layout.columns // 2 else 'right'}"
    )


def _box_name(layout: Layout, box: Box, first: int) -> str:
    height, width = box
    heights = _HEIGHTS.get(layout.rows // height)
    widths = _WIDTHS.get(layout.columns // width)
    if heights is None or widths is None:
        return f"the box that starts at {layout.cell_name(first)}"
    top, left = divmod(first, layout.columns)
    place = f"{heights[top // height]} {widths[left // width]}"
    return f"the {place.replace('middle middle', 'centre')} box"
