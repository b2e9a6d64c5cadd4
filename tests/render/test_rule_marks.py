import numpy as np
import pytest

from edge.contract.grid import Shape
from edge.render.rule_marks import cage_shapes, draw_rules
from tests.support.puzzles import generated, known_grid

CELL = 100
LINES = np.arange(1, 11, dtype=np.float32) * CELL
CROSSINGS = np.dstack(np.meshgrid(LINES, LINES))
GREY = (128, 128, 128)


def drawn(*shapes):
    """Gives the colour at a point, in cells."""
    canvas = np.full((11 * CELL, 11 * CELL, 3), GREY, np.uint8)
    draw_rules(canvas, shapes, CROSSINGS, ink=(0, 0, 0), paper=(255, 255, 255))
    return canvas, lambda x, y: tuple(canvas[round((y + 1) * CELL), round((x + 1) * CELL)])


def test_lines_and_discs_have_their_size_and_colours_and_cover_in_order():
    _, at = drawn(
        Shape("line", [(0.5, 0.5), (2.5, 0.5)], 0.3, "#ff0000"),
        Shape("disc", [(0.5, 0.5)], 0.8, "ink", "paper"),
        Shape("line", [(4.1, 4.1), (4.9, 4.1), (4.9, 4.9), (4.1, 4.9)], 0.02, "ink", "#00ff00"),
    )
    assert [at(1.5, 0.62), at(1.5, 0.7)] == [(0, 0, 255), GREY]
    assert [at(0.7, 0.5), at(0.5, 0.9), at(0.5, 0.95)] == [(255, 255, 255), (0, 0, 0), GREY]
    assert [at(4.5, 4.5), at(4.1, 4.5)] == [(0, 255, 0), (0, 0, 0)]


@pytest.mark.parametrize("point", [(-0.5, 3.5), (9.5, 9.5), (4.5, -0.5)])
def test_a_clue_outside_the_grid_is_centred_on_its_point(point):
    canvas, _ = drawn(Shape("text", [point], 0.4, "ink", text="35"))
    ys, xs = np.nonzero(canvas[..., 0] < 64)
    assert np.allclose([(xs.min() + xs.max()) / 2, (ys.min() + ys.max()) / 2], (np.array(point) + 1) * CELL, atol=2)
    assert np.ptp(ys) == pytest.approx(0.4 * CELL, abs=5)


def test_cages_are_drawn_inside_every_cell_of_a_killer():
    canvas, _ = drawn(*cage_shapes(known_grid(generated("killer"))))
    cells = (canvas[CELL:-CELL, CELL:-CELL, 0] < 64).reshape(9, CELL, 9, CELL)
    assert cells.any(axis=(1, 3)).all()
    assert not cells[:, 40:60, :, 40:60].any()
