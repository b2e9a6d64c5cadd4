"""`edge.solve`: from a typed puzzle to its answer, with no image library."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from edge.contract.answer import Answer
from edge.contract.grid import BLANK, Grid, join_rows
from edge.contract.puzzles import as_puzzle, fits_puzzles
from edge.puzzle import solver
from edge.puzzle.constraints import constraint_for, rule_names
from edge.puzzle.formats import Overrides, TypedPuzzle, read_puzzle
from edge.puzzle.grids import new_grid, settle, wire_cells
from edge.puzzle.layout import Layout, PuzzleError
from edge.puzzle.links import exports
from edge.puzzle.offers import with_offer
from edge.puzzle.rules import Box
from edge.puzzle.variants.diagonal import Diagonal

TIME_LIMIT_S = 20.0

Typed = str | Grid | Mapping[str, Any] | Iterable[Any]
"""Text; a grid, or its JSON as a dictionary; or rows, as a list or an array."""


def solve(
    text: Typed,
    *,
    regions: str | None = None,
    diagonal: bool = False,
    kind: str | None = None,
    box: Box | None = None,
    rules: Iterable[str] = (),
    time_limit: float = TIME_LIMIT_S,
) -> Answer:
    """Solves one typed puzzle; `regions` makes it a jigsaw. Raises ValueError if it is not a puzzle."""
    return answer(read_puzzle(as_text(text), overrides(regions, diagonal, kind, box, rules)), time_limit)


def links(puzzle: Typed | Answer) -> dict[str, str]:
    """The puzzle to take to other programs, by the name of each format that can hold it. Raises ValueError."""
    grid = puzzle.grid if isinstance(puzzle, Answer) else puzzle
    if grid is None:
        raise PuzzleError("this answer holds no puzzle")
    return exports(grid if isinstance(grid, Grid) else typed_grid(read_puzzle(as_text(grid))))


def overrides(
    regions: str | None, diagonal: bool, kind: str | None, box: Box | None, rules: Iterable[str] = ()
) -> Overrides:
    """Raises PuzzleError if they contradict each other."""
    if diagonal and regions is not None:
        raise PuzzleError("a puzzle is either a jigsaw or diagonal: give the regions or ask for diagonals, not both")
    if diagonal and kind not in (None, Diagonal.name):
        raise PuzzleError(f"a puzzle is either {kind} or diagonal: ask for one, not both")
    added = tuple(map(constraint_for, rule_names(rules)))
    return Overrides(Diagonal.name if diagonal else kind, (box[0], box[1]) if box else None, regions, added)


def as_text(puzzle: Typed) -> str:
    """Raises PuzzleError for a value that is none of the forms of `Typed`."""
    if isinstance(puzzle, str):
        return puzzle
    if isinstance(puzzle, Grid | Mapping):
        return msgspec.json.encode(puzzle).decode()
    if isinstance(puzzle, bytes) or not isinstance(puzzle, Iterable):
        raise PuzzleError(f"expected text, a list of rows or an array, not {type(puzzle).__name__}")
    items = list(puzzle)
    if all(isinstance(item, str) for item in items) and any(len(item) > 2 for item in items):
        return "\n".join(items)
    if all(isinstance(item, Iterable) and not isinstance(item, str) for item in items):
        rows = [" ".join(map(_mark, row)) for row in items]
    else:
        rows = join_rows(list(map(_mark, items)), max(math.isqrt(len(items)), 1))
    return msgspec.json.encode({"givens": rows}).decode()


def _mark(value: object) -> str:
    """A cell of a list or an array: a number of any type, a symbol, or nothing."""
    text = str(value).strip().removesuffix(".0")
    return BLANK if text in ("", "None", "nan") else text


def answer(puzzle: TypedPuzzle, time_limit: float = TIME_LIMIT_S) -> Answer:
    grid = solved_grid(puzzle, time_limit)
    short = as_puzzle(grid) if fits_puzzles(grid) else None
    return Answer(
        status=grid.status,
        solution=short.solution if short else None,
        reason_code=grid.reason_code,
        reason=grid.reason,
        kind=grid.kind,
        givens=short.givens if short else None,
        regions=short.regions if short else None,
        difficulty=grid.difficulty,
        conflicts=grid.conflicts,
        grid=grid,
    )


def typed_grid(puzzle: TypedPuzzle) -> Grid:
    """With no verdict yet."""
    grid = new_grid(puzzle.rules, puzzle.givens, puzzle.entries)
    return replace(grid, unchecked_marks=list(puzzle.unchecked_marks))


def solved_grid(puzzle: TypedPuzzle, time_limit: float = TIME_LIMIT_S) -> Grid:
    """The puzzle with its verdict. An ambiguous one has two of its solutions."""
    layout = puzzle.rules.layout
    outcome = solver.solve(puzzle.givens, puzzle.rules, math.inf, time_limit)
    grid = settle(typed_grid(puzzle), outcome)
    if grid.reason_code == "unknown_rules":
        return grid
    if outcome.status == "ambiguous":
        one, other = outcome.examples
        differing = wire_cells([cell for cell in layout.cells if one[cell] != other[cell]], layout)
        grid = replace(grid, examples=[layout.to_rows(one), layout.to_rows(other)], differing=differing)
    return with_offer(replace(grid, reason=_reason(outcome, layout, time_limit)))


def _reason(outcome: solver.Outcome, layout: Layout, time_limit: float) -> str | None:
    if outcome.conflicts:
        return f"No solution: givens clash at {'; '.join(map(layout.cell_name, outcome.conflicts))}"
    if outcome.status == "invalid":
        return "No solution: look for a mistyped digit"
    if outcome.status == "ambiguous":
        return "Several solutions: look for a missing digit, or a rule such as the diagonals"
    if outcome.status == "gave_up":
        return (
            f"Gave up at the time limit of {time_limit:g} s: look for missing digits or a wrong region, or allow longer"
        )
    return None
