"""A digit whose role is in doubt, on a page that is otherwise plain."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from edge.reading.advice import why_unreadable
from edge.reading.interpret import interpret
from edge.reading.pipeline import observe
from edge.reading.results import ROLES_UNCLEAR
from edge.render.page import draw_page
from edge.render.scene import photograph
from edge.vision.cells.labels import Trait
from tests.support.puzzles import generated

PUZZLE = generated()


def with_setter_odds(seen, odds):
    traits = seen.cells.traits.copy()
    traits[:, Trait.GIVEN] = odds
    return replace(seen, cells=replace(seen.cells, traits=traits))


@pytest.mark.parametrize(("odds", "is_given"), [(-0.3, True), (-8, False)])
def test_a_lone_right_digit_is_a_given_unless_it_is_plainly_the_player_s(odds, is_given):
    cell = PUZZLE.givens.index(0)
    printed = (*PUZZLE.givens[:cell], PUZZLE.solution[cell], *PUZZLE.givens[cell + 1 :])
    (seen,) = observe(photograph(draw_page(printed, PUZZLE.rules)))
    setter_odds = seen.cells.setter_odds.copy()
    setter_odds[cell] = odds
    grid = interpret(with_setter_odds(seen, setter_odds))
    layout = PUZZLE.rules.layout
    assert (grid.status, grid.repairs) == ("solved", [])
    assert layout.from_rows(grid.givens) == (printed if is_given else PUZZLE.givens)
    assert any(layout.from_rows(grid.entries)) != is_given


def test_a_picture_whose_only_doubt_is_roles_is_not_called_blurred_or_far_away():
    page = draw_page(PUZZLE.solution, PUZZLE.rules, cell=57)
    (seen,) = observe(cv2.resize(page, None, fx=1 / 3, fy=1 / 3, interpolation=cv2.INTER_AREA))
    grid = interpret(with_setter_odds(seen, np.where(PUZZLE.givens, 0.1, -0.1)))
    assert why_unreadable(seen) == "too_small"
    assert (grid.status, grid.reason_code, grid.reason) == ("unreadable", "unclear", ROLES_UNCLEAR)
    assert grid.doubtful
