import cv2
import numpy as np
import pytest

from edge.vision.cells import tiles


@pytest.mark.parametrize("side", [4, 9, 21])
def test_tiles_are_cut_row_by_row(side):
    y, x = (np.indices((side * tiles.PITCH + 2 * tiles.MARGIN,) * 2) - tiles.MARGIN) // tiles.PITCH
    assert tiles.cut(side * y + x)[:, 16, 16].tolist() == list(range(side * side))


def test_a_red_pen_shows_on_a_cell_that_is_as_bright():
    flat = np.array([[(60, 60, 220), (108, 108, 108)]], np.uint8)
    grey = cv2.cvtColor(flat, cv2.COLOR_BGR2GRAY)
    pen, cell = tiles.with_colour_darkened(flat, grey)[0].tolist()
    assert grey[0, 0] == grey[0, 1]
    assert cell - pen > 20


@pytest.mark.parametrize(("paper", "is_dark"), [(255, False), (90, True)])
def test_white_paper_is_no_dark_theme_however_many_cells_a_broad_line_fills(paper, is_dark):
    page = np.full((81, tiles.TILE, tiles.TILE), paper, np.uint8)
    page[:27] = paper - 50
    page[:27, :11, :11] = paper
    assert tiles.is_dark_theme(page, light_lines=False) == is_dark
