"""The one place where a result's `status` and its 81-digit `puzzles` and `cube` are derived from its `grids`."""

from collections.abc import Sequence
from typing import cast, get_args

from msgspec.structs import replace

from edge.contract.grid import BLANK, Grid
from edge.contract.ranking import main_first
from edge.contract.result import Cube, Puzzle, PuzzleKind, Result

_DIGITS = list("123456789")
_BOXES = "".join(_DIGITS[cell // 27 * 3 + cell % 9 // 3] for cell in range(81))
_PACKING = str.maketrans({BLANK: "0", " ": None})


def with_grids(result: Result, grids: Sequence[Grid]) -> Result:
    """The result holding these grids. Without any, its status and reason stay as they are."""
    puzzles = [as_puzzle(grids[index]) for index in puzzle_indexes(grids, result.in_play)]
    result = replace(result, grids=list(grids), puzzles=puzzles, cube=_cube(grids, result.cube_grids))
    result = replace(result, main=result.main_index)
    if main := result.main_grid:
        return replace(result, status=main.status, reason_code=main.reason_code, reason=main.reason)
    return result


def puzzle_indexes(grids: Sequence[Grid], in_play: int | None = None) -> list[int]:
    """For each of `puzzles`, its place in `grids`."""
    return [index for index in main_first(grids, in_play) if fits_puzzles(grids[index])]


def fits_puzzles(grid: Grid) -> bool:
    return grid.kind in get_args(PuzzleKind) and grid.symbols == _DIGITS


def as_puzzle(grid: Grid) -> Puzzle:
    """The short form of a grid that `fits_puzzles`."""
    return Puzzle(
        kind=cast(PuzzleKind, grid.kind),
        status=grid.status,
        reason_code=grid.reason_code,
        reason=grid.reason,
        givens=packed(grid.givens),
        entries=packed(grid.entries),
        regions=packed(grid.regions) if grid.regions else _BOXES,
        solution=packed(grid.solution) if grid.solution else None,
        difficulty=grid.difficulty,
        confidence=grid.confidence,
        doubtful=grid.doubtful,
        repairs=grid.repairs,
        conflicts=grid.conflicts,
        mistakes=grid.mistakes,
        corners=grid.corners,
        crossings=grid.crossings,
    )


def _cube(grids: Sequence[Grid], faces: tuple[int, int, int] | None) -> Cube | None:
    """While a face's solution is hidden, the digits that are printed on it stand in."""
    return faces and Cube(*(packed(grids[face].solution or grids[face].givens) for face in faces))


def packed(rows: Sequence[str]) -> str:
    """The rows of a 9 x 9 as 81 digits."""
    return "".join(rows).translate(_PACKING)
