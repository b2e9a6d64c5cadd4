"""Which cells count as covered, on rendered photos."""

import random

import cv2
import numpy as np
import pytest

from edge.daemon.live.cover import covered_cells
from edge.vision.flatten import cell_size, centres_of
from scripts.twins import SKIN
from tests.support.live import REST, SIZE, crossings_at, frame_of, shot

CROSSINGS = crossings_at(REST)
CENTRES = centres_of(CROSSINGS).reshape(-1, 2)
SIDE = cell_size(CROSSINGS)


def covered(picture):
    small = frame_of(picture).small
    return covered_cells(small, (CROSSINGS + 0.5) * small.shape[1] / SIZE[0] - 0.5)


def with_finger(tip, wrist, width):
    ends = (np.int32(point).tolist() for point in (tip, wrist))
    return cv2.line(shot().copy(), *ends, SKIN, round(SIDE * width), cv2.LINE_AA)


def test_the_cell_under_a_fingertip_is_covered_and_the_row_two_above_it_is_not():
    chance = random.Random(1)
    for cell in range(81):
        found = covered(with_finger(CENTRES[cell], (chance.randrange(SIZE[0]), 2 * SIZE[1]), chance.uniform(1, 1.3)))
        assert cell in found
        assert min(found) // 9 >= cell // 9 - 1


@pytest.mark.parametrize(("cell", "inner"), [(3, 12), (78, 69), (27, 28), (53, 52)])
def test_a_thumb_that_crosses_only_the_frame_covers_its_cell(cell, inner):
    outside = CENTRES[cell] + 4 * (CENTRES[cell] - CENTRES[inner])
    assert covered(with_finger(CENTRES[cell], outside, 0.9)) == {cell}


def test_a_shadow_covers_nothing():
    shade = cv2.line(np.ones(SIZE[::-1], np.float32), (400, 300), (500, 700), 0.6, 120)
    assert not covered((shot() * cv2.blur(shade, (25, 25))[..., None]).astype(np.uint8))
