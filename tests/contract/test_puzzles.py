"""The main grid, and `status` and `puzzles`, which are derived from `grids`."""

import pytest
from msgspec.structs import replace

from edge.contract.grid import Cell
from edge.contract.puzzles import with_grids
from edge.contract.summary import describe
from edge.render.page import page_crossings
from tests.support.puzzles import EVERY_SHAPE, generated, known_grid, known_result, packed


def sized(puzzle, cell, **changes):
    return known_grid(puzzle, page_crossings(puzzle.rules.layout, cell), **changes)


def test_puzzles_are_the_released_kinds_largest_first():
    kinds = {"classic": 30, "killer": 90, "jigsaw": 50, "windoku": 60, "diagonal": 40}
    result = known_result(*(sized(generated(kind), cell) for kind, cell in kinds.items()))
    assert [grid.kind for grid in result.grids] == list(kinds)
    assert [puzzle.kind for puzzle in result.puzzles] == ["jigsaw", "diagonal", "classic"]
    assert result.puzzles[0].solution == packed(generated("jigsaw").solution)
    assert result.main_grid.kind == "killer"


@pytest.mark.parametrize(("kind", "size"), EVERY_SHAPE)
def test_the_status_is_the_main_grid_s_whatever_its_kind(kind, size):
    result = known_result(known_grid(generated(kind, size=size)))
    assert result.status == "solved"
    assert bool(result.puzzles) == (size == 9 and kind in ("classic", "jigsaw", "diagonal"))


def test_a_large_sudoku_that_is_refused_outranks_a_small_one_that_is_solved():
    refused = sized(generated("killer"), 90, status="unreadable", solution=None, reason="Too far")
    result = known_result(sized(generated(), 30), refused)
    assert (result.status, result.reason) == ("unreadable", "Too far")
    assert describe(result) == "1 of 2 puzzles solved. Too far"


@pytest.mark.parametrize(
    "signs", [{"reason_code": "no_boxes"}, {"reason_code": "unclear", "doubtful": [Cell.at(at) for at in range(70)]}]
)
def test_a_lattice_that_is_no_sudoku_never_outranks_one(signs):
    lattice = sized(generated(seed=2), 90, status="unreadable", solution=None, **signs)
    result = known_result(lattice, sized(generated(), 30))
    assert (result.status, result.main_index) == ("solved", 1)
    assert result.puzzles[0].solution == packed(generated().solution)


def test_the_grid_in_play_outranks_a_larger_one():
    result = known_result(sized(generated(seed=2), 90, status="invalid", solution=None), sized(generated(), 30))
    played = with_grids(replace(result, in_play=1), result.grids)
    assert (result.status, played.status, played.main_index) == ("invalid", "solved", 1)
    assert played.puzzles[0].solution == packed(generated().solution)


def test_a_page_that_is_full_and_right_is_called_finished():
    puzzle = generated()
    entries = tuple(0 if given else digit for given, digit in zip(puzzle.givens, puzzle.solution, strict=True))
    assert describe(known_result(known_grid(puzzle, entries=entries))).endswith(", finished with no mistakes")
    started = (*entries[:40], *puzzle.rules.layout.blank[40:])
    assert describe(known_result(known_grid(puzzle, entries=started))).endswith(", no mistakes")
