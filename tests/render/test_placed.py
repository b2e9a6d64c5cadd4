import numpy as np

from edge.render.palette import GREEN
from edge.render.placed import Placed, outlined
from edge.render.scene import SIZE
from tests.support.puzzles import generated, known_scene


def test_the_preview_has_the_outline_and_no_digits():
    shot, result = known_scene(generated())
    preview = outlined(shot, [Placed(result.grids[0], np.diag([1 / SIZE[0], 1 / SIZE[1], 1]))])
    is_green = (np.abs(preview.astype(int) - GREEN) < 25).all(axis=2)
    assert preview.shape == (480, 640, 3) and is_green.any()
    assert not is_green[180:300, 260:380].any()
