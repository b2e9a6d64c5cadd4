from dataclasses import replace

import cv2
import numpy as np
import pytest

from edge.vision.flatten import grey_of, project
from edge.vision.tracking import Track
from tests.support.live import FIRST, REST, SECOND, crossings_at, empty_desk, shot, swaying


@pytest.fixture
def track():
    return Track(grey_of(shot()), crossings_at(REST))


def error_px(track, pose):
    return np.abs(project(crossings_at(REST), track.motion) - crossings_at(pose)).max()


def test_it_stays_on_a_swaying_page_without_drift(track):
    for step in [*range(20), *range(20, -1, -1)]:
        assert track.follow(grey_of(shot(pose=swaying(step))))
        assert error_px(track, swaying(step)) < 2


def test_it_follows_a_page_turned_upside_down(track):
    for turn in range(3, 184, 9):
        pose = replace(REST, turn=turn)
        assert track.follow(grey_of(shot(pose=pose)))
    assert error_px(track, pose) < 2


def test_a_jerk_of_exactly_one_cell_is_not_mistaken_for_rest(track):
    pose = replace(REST, x=0.5 + 46 / 800)
    assert track.follow(grey_of(shot(pose=pose))) and error_px(track, pose) < 2


def test_it_holds_through_blur_dimming_and_a_hand(track):
    covered = cv2.ellipse(grey_of(shot()), (540, 470), (190, 90), 45, 0, 360, 140, -1)
    for picture in (cv2.GaussianBlur(grey_of(shot()), (0, 0), 3), grey_of(shot()) // 3, covered):
        assert track.follow(picture) and error_px(track, REST) < 3


@pytest.mark.parametrize("givens", [SECOND.givens, FIRST.givens.translate(str.maketrans("123456789", "234567891"))])
def test_another_puzzle_in_the_same_place_is_dropped_in_its_first_frame(track, givens):
    assert not track.follow(grey_of(shot(givens)))


def test_a_lost_grid_is_found_again(track):
    assert not track.follow(grey_of(empty_desk()))
    assert not track.follow(np.zeros((50, 50), np.uint8))
    assert track.follow(grey_of(shot(seed=1)))


def test_crossings_that_are_no_grid_are_refused():
    with pytest.raises(ValueError, match="do not span"):
        Track(grey_of(shot()), np.zeros((10, 10, 2)))
