"""`edge.hint`: the next steps in a typed puzzle or a picture. Only a picture loads the image libraries."""

import mimetypes
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from edge.contract.grid import LONGEST_SIDE, Grid
from edge.contract.hint import Coaching
from edge.contract.result import Result
from edge.puzzle.formats import Overrides, read_puzzle
from edge.puzzle.grids import settle
from edge.puzzle.hints.coach import coaching
from edge.puzzle.layout import PuzzleError
from edge.puzzle.rules import Box
from edge.puzzle.solve_text import Typed, as_text, overrides, solved_grid
from edge.reading.correction import correct

_SNIFFED_BYTES = 4096


def hint(
    puzzle: Typed | Result | os.PathLike[str] | bytes,
    *,
    all: bool = False,
    regions: str | None = None,
    diagonal: bool = False,
    kind: str | None = None,
    box: Box | None = None,
    rules: Iterable[str] = (),
) -> Coaching:
    """The steps to the next digit, or with `all` to the end, for what `solve` or `scan` takes or `scan` gives.

    Of several puzzles in a picture it takes the largest. It raises what `solve` and `scan` raise.
    """
    source: Any = puzzle
    given = overrides(regions, diagonal, kind, box, rules)
    if _is_picture(source):
        from edge.reading.files import scan

        source = scan(source)
    if isinstance(source, Result):
        source = overruled(source, given)
        return coach_grid(source.main_grid, all) if source.main_grid else without_grid(source)
    if isinstance(source, Grid) and given == Overrides():
        return coach_grid(source, all)
    return coaching(solved_grid(read_puzzle(as_text(source), given)), all)


def overruled(result: Result, given: Overrides) -> Result:
    """The result with its main grid taken as the kind that was named, and the named rules added. Raises ValueError."""
    if given.box or given.regions is not None:
        raise PuzzleError("a picture shows its own boxes and regions: only its kind can be overruled")
    if given.kind and result.grids:
        result = correct(result, [], kind=given.kind)
    if not given.rules:
        return result
    from edge.reading.files import with_rules

    return with_rules(result, [each.rule for each in given.rules])


def coach_grid(grid: Grid, to_end: bool) -> Coaching:
    """A grid whose solution was hidden by the reveal mode is solved again."""
    return coaching(settle(grid) if grid.status == "solved" and not grid.solution else grid, to_end)


def without_grid(result: Result) -> Coaching:
    return Coaching(status=result.status, reason_code=result.reason_code, reason=result.reason)


def is_picture_file(name: str) -> bool:
    """Whether it is named as a picture or a PDF is, or else is a file that begins as one."""
    media = mimetypes.guess_type(Path(name).name)[0] or ""
    if media.startswith("image/") or media == "application/pdf":
        return True
    if not (os.path.isfile(name) and os.access(name, os.R_OK)):  # noqa: PTH113 (A puzzle may be too long for a name.)
        return False
    with Path(name).open("rb") as file:
        start = file.read(_SNIFFED_BYTES)
    if b"\0" not in start:
        return False
    from edge.vision.loading import starts_as_picture

    return starts_as_picture(start)


def _is_picture(source: object) -> bool:
    """An array is a picture if it is too large to be a puzzle's rows."""
    if isinstance(source, str):
        return is_picture_file(source)
    shape: tuple[int, ...] = getattr(source, "shape", ())
    return (
        isinstance(source, bytes | os.PathLike)
        or hasattr(source, "read")
        or (len(shape) > 1 and shape[0] > LONGEST_SIDE)
    )
