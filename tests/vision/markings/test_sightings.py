"""What the marks network says of one site is weighed by what the rest of the page shows."""

import numpy as np
import pytest

from edge.puzzle.variants import rules_for
from edge.vision.markings.constraints.sightings import sightings
from edge.vision.markings.labels import Mark
from tests.support.markings import Sheet
from tests.support.puzzles import generated

FIRST_CELL = (2, 2)
RIGHT_OF_IT = (2, 3)
OTHER_SIDES = [(6, 5), (10, 9), (14, 3)]


def option_at(site, odds):
    """The likeliest there, on a page where the network sees only these log odds, by site and mark."""
    markings = Sheet(generated().givens, rules_for()).markings()
    sites = markings.close_look.sites
    sites[:] = -15
    for (place, mark), value in odds.items():
        sites[place][mark] = value
    return next(each.options[0] for each in sightings(markings) if each.site == site)


@pytest.mark.parametrize(("others", "mark"), [(OTHER_SIDES, Mark.WHITE_DOT), ([], None)])
def test_a_faint_dot_is_believed_only_among_clear_ones(others, mark):
    odds = {(site, each): 10 for site in [RIGHT_OF_IT, *others] for each in (Mark.DOT, Mark.WHITE_DOT)}
    chance, likeliest = option_at(RIGHT_OF_IT, odds | {(RIGHT_OF_IT, Mark.DOT): 0})
    assert likeliest == mark
    assert chance > 0.7


@pytest.mark.parametrize(("lines", "mark"), [(OTHER_SIDES, Mark.BULB), ([], Mark.ODD)])
def test_a_filled_circle_is_no_bulb_on_a_page_without_lines(lines, mark):
    circle = {Mark.CIRCLE: 10, Mark.BULB: np.log(3), Mark.ODD: -np.log(3)}
    odds = {(cell, each): value for cell in (FIRST_CELL, (8, 8)) for each, value in circle.items()}
    assert option_at(FIRST_CELL, odds | {(site, Mark.LINE): 10 for site in lines})[1] == mark
