"""The ways in which a rule's cells can lie, and what a rule that lies so is called."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from edge.contract.grid import Placing
from edge.puzzle.layout import Layout

Cells = tuple[int, ...]


class Way(NamedTuple):
    needs: str  # Ends the sentence "the thermometer needs", and tells a person which cells to give.
    fits: Callable[[Cells, Layout], bool]
    where: Callable[[Cells, Layout], str]
    is_ordered: bool = False

    def name(self, title: str, cells: Cells, layout: Layout) -> str:
        if not self.fits(cells, layout):
            return f"the {title} {_at(cells, layout)}" if cells else f"the {title}"
        return f"the {title} {self.where(cells, layout)}".rstrip()


def _at(cells: Cells, layout: Layout) -> str:
    return f"at {layout.cell_name(cells[0])}"


def _starting(cells: Cells, layout: Layout) -> str:
    return f"that starts {_at(cells, layout)}"


def _between(cells: Cells, layout: Layout) -> str:
    return f"between {' and '.join(map(layout.cell_name, cells))}"


def _of_line(cells: Cells, layout: Layout) -> str:
    row, column = divmod(cells[0], layout.columns)
    return f"of row {row + 1}" if cells[1] == cells[0] + 1 else f"of column {column + 1}"


def _is_pair(cells: Cells, layout: Layout) -> bool:
    return len(cells) == 2 and cells[1] in layout.neighbours(cells[0])


def _is_corner(cells: Cells, layout: Layout) -> bool:
    return len(cells) == 4 and _is_pair(cells[:2], layout) and cells == layout.block(*layout.place(cells[0]), 2, 2)


def _steps(cells: Cells, layout: Layout) -> set[tuple[int, int]]:
    """The different steps, in rows and columns, from each cell to the next."""
    return {(end[0] - start[0], end[1] - start[1]) for start, end in pairwise(map(layout.place, cells))}


def _is_row_or_column(cells: Cells, layout: Layout) -> bool:
    return len(cells) == layout.size == layout.columns and _steps(cells, layout) in ({(0, 1)}, {(1, 0)})


def _is_diagonal(cells: Cells, layout: Layout) -> bool:
    """From edge to edge."""
    steps = _steps(cells, layout)
    if not cells or len(steps) > 1 or any(abs(down) != 1 or abs(right) != 1 for down, right in steps):
        return False
    (top, left), (bottom, end) = layout.place(cells[0]), layout.place(cells[-1])
    return any(
        not layout.has(top - down, left - right) and not layout.has(bottom + down, end + right)
        for down, right in steps or {(1, 1), (1, -1)}
    )


PLACINGS: dict[Placing, Way] = {
    "nowhere": Way("no cells: it holds in the whole grid", lambda cells, _: not cells, lambda *_: ""),
    "cell": Way("one cell", lambda cells, _: len(cells) == 1, _at),
    "pair": Way("two cells that share a side", _is_pair, _between),
    "corner": Way("the four cells around a corner", _is_corner, _starting),
    "line": Way("two cells or more, in order along it", lambda cells, _: len(cells) > 1, _starting, is_ordered=True),
    "area": Way("its cells, in any order", lambda cells, _: bool(cells), _at),
    "row_or_column": Way("all the cells of one row or column", _is_row_or_column, _of_line),
    "diagonal": Way("a diagonal's cells, from its clue to the far edge", _is_diagonal, _starting, is_ordered=True),
}
