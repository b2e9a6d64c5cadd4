"""A puzzle is known by its content: its rules and its givens. Many sheets can carry one."""

import hashlib

from msgspec.structs import replace

from edge.contract.grid import BLANK, GAP, Grid, join_rows, split_rows
from edge.puzzle.grids import rules_id

MOST_NEW_GIVENS = 4  # A digit in pen may pass for print. With more than this, it is another puzzle.


def puzzle_of(seen: Grid) -> Grid:
    """The solved grid without the player's part, and without what belongs to one picture."""
    blank = [GAP if symbol == GAP else BLANK for symbol in split_rows(seen.givens)]
    entries = join_rows(blank, seen.columns)
    return replace(seen, entries=entries, mistakes=[], misfits=[], unseen=[], confidence=[], corners=[], crossings=[])


def is_playable(grid: Grid) -> bool:
    """Whether it is solved and leaves something to do. A page with print in every cell that can be seen does not."""
    to_do = {place for place, given in enumerate(split_rows(grid.givens)) if given == BLANK}
    to_do -= {cell.index_in(grid.columns) for cell in grid.unseen}
    if grid.typeset_entries and not grid.mistakes:
        to_do -= filled_places(grid.entries)
    return grid.solution is not None and bool(to_do)


def solution_key(grid: Grid) -> str:
    """Every reading of a puzzle has the same, whatever hid some of its givens."""
    return hashlib.sha256(" ".join(grid.solution or []).encode()).hexdigest()[:16]


def same_answer(one: Grid, other: Grid) -> bool:
    return one.solution is not None and one.solution == other.solution and rules_id(one) == rules_id(other)


def is_same_puzzle(puzzle: Grid, seen: Grid) -> bool:
    """Whether a new reading has a game's puzzle, but for cells that were hidden, and for pen taken for print."""
    if not same_answer(puzzle, seen):
        return False
    given, seen_given = filled_places(puzzle.givens), filled_places(seen.givens)
    missing = given - seen_given - filled_places(seen.entries) - doubtful_places(seen)
    new = seen_given - given - doubtful_places(puzzle)
    # A finished sheet has a digit for every given of any puzzle with its solution, so the print must agree too.
    is_print_alike = len(given ^ seen_given) <= len(given & seen_given) or bool(puzzle.cages)
    return is_print_alike and len(missing) + len(new) <= MOST_NEW_GIVENS and not (missing and new)


def filled_places(rows: list[str]) -> set[int]:
    return {place for place, symbol in enumerate(split_rows(rows)) if symbol not in (BLANK, GAP)}


def doubtful_places(grid: Grid) -> set[int]:
    columns = grid.columns
    return {cell.index_in(columns) for cell in grid.doubtful}
