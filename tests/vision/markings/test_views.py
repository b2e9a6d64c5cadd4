"""What the markings networks are shown in parts is what they would be shown whole."""

import numpy as np
import pytest

from edge.render.page import draw_page, page_crossings
from edge.vision.cells.model import shipped
from edge.vision.flatten import flatten, grey_of
from edge.vision.markings.close_look import read_sites
from edge.vision.markings.views import page_view
from tests.support.puzzles import generated


def printed(size):
    puzzle = generated("classic", size=size)
    return grey_of(draw_page(puzzle.givens, puzzle.rules)), page_crossings(puzzle.rules.layout)


@pytest.mark.parametrize("size", [4, 9, 12])
def test_strips_give_the_sites_of_the_whole_page(size):
    grey, crossings = printed(size)
    whole = shipped("marks").logits(page_view(grey, crossings, False)[None])[0]
    assert np.array_equal(read_sites(grey, crossings, False), whole)


def test_chosen_rows_and_columns_are_those_of_the_whole_flat_grid():
    grey, crossings = printed(9)
    rows, columns = np.arange(5, 590, 2), np.arange(0, 590, 3)
    whole = flatten(grey, crossings, 64, 8)[np.ix_(rows, columns)]
    assert abs(flatten(grey, crossings, 64, 8, (rows, columns)).astype(int) - whole).mean() < 0.01
