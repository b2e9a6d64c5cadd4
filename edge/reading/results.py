"""Puts grids into a result, and words a refusal. It imports no image library, so that corrections need none."""

from collections.abc import Sequence

from msgspec.structs import replace

from edge.contract.grid import Grid, split_rows
from edge.contract.puzzles import fits_puzzles, with_grids
from edge.contract.result import Result
from edge.puzzle.cube import assemble
from edge.puzzle.grids import VERDICT_REASONS

REASONS = VERDICT_REASONS | {
    "not_found": "No Sudoku grid in view: show the whole grid, flat and in focus",
    "too_dark": "Too dark: add some light",
    "cut_off": "Part of the grid is out of the picture: move it back, or towards the middle",
    "part_only": "Only part of the puzzle is in view: show all of it",
    "too_small": "The grid is too far away: bring it closer",
    "glare": "Glare hides some cells: tilt the page away from the light",
    "covered": "Something covers part of the grid: keep fingers and pens off it",
    "blurred": "Out of focus: hold the page still, or move it back",
    "empty": "The grid has too few digits to be a puzzle",
    "regions_unclear": "The borders of the regions are unclear: hold the page flat and closer",
    "cages_unclear": "The cages or their sums are unclear: hold the page flat and closer, or correct them",
    "sums_too_small": "The cage sums are too small to read: bring the page closer",
    "no_boxes": "The grid shows no boxes or regions: check that it is a Sudoku, and that its heavy lines are in focus",
    "unclear": "Some cells are unclear: correct or confirm the doubtful ones, or show the grid larger and sharper",
}
ROLES_UNCLEAR = "The digits are clear, but not which of them are the player's: correct or confirm the doubtful ones"


def refused(grid: Grid, code: str, reason: str | None = None) -> Grid:
    """The grid with its reading shown, and without anything that only an answer may have."""
    grid = replace(grid, solution=None, difficulty=None, mistakes=[])
    return replace(grid, status="unreadable", reason_code=code, reason=reason or REASONS[code])


def holding(result: Result, grids: Sequence[Grid]) -> Result:
    """The result with these grids, and the cube that three of them may form."""
    faces = {at: split_rows(grid.solution) for at, grid in enumerate(grids) if grid.solution and fits_puzzles(grid)}
    order = assemble(list(faces.values()))
    places = list(faces)
    cube_grids = order and (places[order[0]], places[order[1]], places[order[2]])
    return with_grids(replace(result, cube_grids=cube_grids), grids)
