"""A digit whose role is in doubt, on a page that is otherwise plain."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from edge.puzzle.layout import with_digits
from edge.puzzle.solver import solve
from edge.reading.advice import why_unreadable
from edge.reading.interpret import interpret
from edge.reading.pipeline import observe
from edge.reading.results import ROLES_UNCLEAR
from edge.render.page import draw_page
from edge.render.scene import photograph
from tests.support.puzzles import generated

PUZZLE = generated()


def with_castings(seen, *castings):
    """Each is a chance, and the log odds that each place's symbol is a given."""
    chances, odds = map(np.array, zip(*castings, strict=True))
    return replace(seen, cells=replace(seen.cells, casting_chances=chances, setter_odds=odds))


def typed(digits):
    (seen,) = observe(photograph(draw_page(digits, PUZZLE.rules)))
    return seen


def marking(givens):
    return np.where(givens, 9.0, -9.0)


@pytest.mark.parametrize(("odds", "is_given"), [(-0.3, True), (-8, False)])
def test_a_lone_right_digit_is_a_given_unless_it_is_plainly_the_player_s(odds, is_given):
    cell = PUZZLE.givens.index(0)
    printed = (*PUZZLE.givens[:cell], PUZZLE.solution[cell], *PUZZLE.givens[cell + 1 :])
    seen = typed(printed)
    setter_odds = marking(PUZZLE.givens)
    setter_odds[cell] = odds
    grid = interpret(with_castings(seen, (1, setter_odds)))
    layout = PUZZLE.rules.layout
    assert (grid.status, grid.repairs) == ("solved", [])
    assert layout.from_rows(grid.givens) == (printed if is_given else PUZZLE.givens)
    assert any(layout.from_rows(grid.entries)) != is_given


def test_a_picture_whose_only_doubt_is_roles_is_not_called_blurred_or_far_away():
    page = draw_page(PUZZLE.solution, PUZZLE.rules, cell=57)
    (seen,) = observe(cv2.resize(page, None, fx=1 / 3, fy=1 / 3, interpolation=cv2.INTER_AREA))
    grid = interpret(with_castings(seen, (1, np.where(PUZZLE.givens, 0.1, -0.1))))
    assert why_unreadable(seen) == "too_small"
    assert (grid.status, grid.reason_code, grid.reason) == ("unreadable", "unclear", ROLES_UNCLEAR)
    assert grid.doubtful


def test_the_casting_whose_givens_make_a_puzzle_wins_over_a_likelier_one_with_a_clash():
    empty = [cell for cell, digit in enumerate(PUZZLE.givens) if not digit]
    one, other = next((a, b) for a in empty for b in empty if a != b and a // 9 == b // 9)
    digits = with_digits(PUZZLE.solution, [(one, PUZZLE.solution[other])])
    grid = interpret(with_castings(typed(digits), (0.55, marking(PUZZLE.givens)), (0.45, -marking(PUZZLE.givens))))
    assert (grid.status, PUZZLE.rules.layout.from_rows(grid.givens), grid.repairs) == ("solved", PUZZLE.givens, [])
    assert [cell.index_in(9) for cell in grid.mistakes] == [one]


def test_many_plain_slips_do_not_hand_the_page_to_an_unlikely_casting():
    empty = [cell for cell, digit in enumerate(PUZZLE.givens) if not digit]
    slips = {cell // 9: (cell, max(PUZZLE.givens[cell // 9 * 9 :][:9])) for cell in empty}
    seen = typed(with_digits(PUZZLE.givens, slips.values()))
    grid = interpret(with_castings(seen, (0.98, marking(PUZZLE.givens)), (0.02, -marking(PUZZLE.givens))))
    assert (grid.status, len(grid.mistakes)) == ("solved", len(slips))


@pytest.mark.parametrize(("chance_of_one_hand", "is_solved"), [(0.3, False), (0.99, True)])
def test_an_answer_does_not_rest_on_a_casting_in_which_the_player_s_digits_are_givens(chance_of_one_hand, is_solved):
    fewer = (0,) * 27 + PUZZLE.givens[27:]
    assert solve(fewer, PUZZLE.rules).status == "ambiguous"
    castings = [(chance_of_one_hand, marking(PUZZLE.givens)), (1 - chance_of_one_hand, marking(fewer))]
    grid = interpret(with_castings(typed(PUZZLE.givens), *sorted(castings, key=lambda each: -each[0])))
    assert (grid.status == "solved") == is_solved


@pytest.mark.parametrize(("chance_of_one_hand", "status"), [(0.55, "unreadable"), (0.95, "solved")])
def test_a_full_grid_does_not_prove_itself_right_when_it_may_be_in_two_hands(chance_of_one_hand, status):
    half_of_the_entries = np.maximum(PUZZLE.givens, np.arange(81) % 2)
    castings = (chance_of_one_hand, marking(PUZZLE.solution)), (1 - chance_of_one_hand, marking(half_of_the_entries))
    assert interpret(with_castings(typed(PUZZLE.solution), *castings)).status == status
