import cv2
import numpy as np
import pytest

from edge.render.page import draw_page
from edge.render.scene import Pose, photograph, photograph_pages
from edge.vision.flatten import grey_of
from edge.vision.locate.patches import glimpse
from tests.support.puzzles import EVERY_SHAPE, generated

FRAME = (640, 360)


def frame_of(pose, kind="classic", size=9):
    puzzle = generated(kind, size=size)
    return grey_of(photograph(draw_page(puzzle.givens, puzzle.rules), pose, FRAME))


def is_glimpsed_at(frame, pose):
    middle = (pose.x * FRAME[0], pose.y * FRAME[1])
    return any(cv2.pointPolygonTest(each.corners, middle, False) > 0 for each in glimpse(frame))


@pytest.mark.parametrize(("kind", "size"), EVERY_SHAPE)
def test_every_shape_is_glimpsed_where_it_is(kind, size):
    pose = Pose(turn=15, tilt=20, scale=0.8, x=0.7)
    assert is_glimpsed_at(frame_of(pose, kind, size), pose)


def test_small_faint_dark_and_blurred_grids_are_glimpsed():
    small = Pose(turn=30, scale=0.3, x=0.2, y=0.3)  # Its cells have 9 pixels, which is too few to read.
    assert is_glimpsed_at(frame_of(small), small)
    frame = frame_of(Pose())
    for poor in (frame // 10 + 180, frame // 10, 255 - frame, cv2.GaussianBlur(frame, (0, 0), 3)):
        assert is_glimpsed_at(poor, Pose())


def test_a_desk_and_a_blank_sheet_are_not_worth_a_search():
    sheet = np.full((500, 400, 3), 255, np.uint8)
    assert glimpse(grey_of(photograph_pages([], FRAME))) == []
    assert glimpse(grey_of(photograph(sheet, 0, FRAME))) == []


@pytest.mark.parametrize("shape", [(1, 1), (2, 5000), (43, 43), (360, 640), (1080, 1920)])
def test_nor_is_noise_of_any_size(shape):
    assert glimpse(np.random.default_rng(0).integers(0, 256, shape, np.uint8)) == []
