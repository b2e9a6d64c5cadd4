import pytest
from msgspec.structs import replace

from edge.contract.grid import Cell
from edge.contract.result import Cube
from edge.contract.reveal import redact
from edge.puzzle.layout import with_digits
from tests.support.puzzles import EVERY_SHAPE, generated, known_grid, known_result


@pytest.fixture(scope="module")
def result():
    result = known_result(*(known_grid(generated(seed=seed), mistakes=[Cell(1, 2)]) for seed in range(3)))
    return replace(result, cube=Cube(*(result.puzzles[face].solution for face in (2, 0, 1))), cube_grids=(2, 0, 1))


def test_solution_mode_hides_nothing(result):
    assert redact(result, "solution") == result


@pytest.mark.parametrize("mode", ["check", "hint"])
def test_other_modes_hide_every_solution_and_keep_the_verdict(result, mode):
    shown = redact(result, mode)
    assert not any(puzzle.solution in shown.to_json() for puzzle in result.puzzles)
    assert not any(row in shown.to_json() for grid in result.grids for row in grid.solution)
    assert [(puzzle.status, puzzle.mistakes) for puzzle in shown.puzzles] == [("solved", [Cell(1, 2)])] * 3
    assert shown.cube == Cube(*(result.puzzles[face].givens for face in (2, 0, 1)))


@pytest.mark.parametrize("status", ["solved", "invalid"])
@pytest.mark.parametrize(("kind", "size"), EVERY_SHAPE)
def test_a_doubtful_entry_does_not_give_its_cell_away(kind, size, status):
    puzzle = generated(kind, size=size)
    layout = puzzle.rules.layout
    scribble, clear = [(cell, puzzle.solution[cell]) for cell in layout.cells if not puzzle.givens[cell]][-2:]
    entries = with_digits(layout.blank, [scribble, clear])
    grid = known_grid(puzzle, entries=entries, doubtful=[Cell.at(scribble[0], layout.columns)], status=status)
    (shown,) = redact(known_result(grid), "check").grids
    assert (layout.from_rows(shown.entries), shown.solution) == (with_digits(layout.blank, [clear]), None)
