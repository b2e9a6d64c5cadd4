import pytest

from edge.puzzle.generator import generate
from edge.reading.result import Cell, Cube, Result
from edge.reading.reveal import next_reveal, redact
from edge.render.page import page_crossings
from tests.support.results import known_puzzle


@pytest.fixture(scope="module")
def result():
    puzzles = [known_puzzle(generate("classic", seed), page_crossings(), mistakes=[Cell(1, 2)]) for seed in range(3)]
    return Result(status="solved", puzzles=puzzles, cube=Cube(*(puzzles[face].solution for face in (2, 0, 1))))


def test_solution_mode_hides_nothing(result):
    assert redact(result, "solution") == result


@pytest.mark.parametrize("mode", ["check", "hint"])
def test_other_modes_hide_every_solution_and_keep_the_verdict(result, mode):
    shown = redact(result, mode)
    assert not any(puzzle.solution in shown.to_json() for puzzle in result.puzzles)
    assert [(puzzle.status, puzzle.mistakes) for puzzle in shown.puzzles] == [("solved", [Cell(1, 2)])] * 3
    assert shown.cube == Cube(*(result.puzzles[face].givens for face in (2, 0, 1)))


def test_long_presses_go_round_the_modes():
    assert [next_reveal(mode) for mode in ("solution", "check", "hint")] == ["check", "hint", "solution"]
