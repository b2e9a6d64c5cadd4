"""Reveal modes: how much of the answer a player is shown."""

from typing import Literal, get_args

from msgspec.structs import replace

from edge.contract.grid import BLANK, Grid, join_rows, split_rows
from edge.contract.puzzles import with_grids
from edge.contract.result import Result

Reveal = Literal["solution", "check", "hint"]
REVEALS: tuple[Reveal, ...] = get_args(Reveal)


def next_reveal(reveal: Reveal) -> Reveal:
    """The mode that a long press of the button steps to. It is never the one that gives the puzzle away."""
    return "hint" if reveal == "check" else "check"


def redact(result: Result, reveal: Reveal) -> Result:
    """The result as the mode allows it to be seen. Everything shown or sent is made from this."""
    if reveal == "solution":
        return result
    grids = [redact_grid(grid, reveal) for grid in result.grids]
    return with_grids(result, grids)


def redact_grid(grid: Grid, reveal: Reveal) -> Grid:
    """A doubtful mark may have been read in the light of the solution, so its entry is hidden with the solution."""
    if reveal == "solution":
        return grid
    entries = split_rows(grid.entries)
    for cell in grid.doubtful:
        entries[cell.index_in(grid.columns)] = BLANK
    return replace(grid, solution=None, examples=[], entries=join_rows(entries, grid.columns))
