import cv2
import numpy as np
import pytest

from edge.vision.motion import ChangeDetector
from tests.support.live import SECOND, shot


@pytest.fixture
def detector():
    detector = ChangeDetector()
    assert detector.changed(shot())
    return detector


@pytest.mark.parametrize("noise", [2, 8])
def test_sensor_noise_is_no_change(noise):
    random, detector = np.random.default_rng(0), ChangeDetector()
    frames = ((shot() + random.normal(0, noise, (600, 800, 1))).clip(0, 255).astype(np.uint8) for _ in range(12))
    assert [detector.changed(frame) for frame in frames] == [True] + [False] * 11


@pytest.mark.parametrize("x", range(200, 205))
def test_one_faint_pencil_stroke_is_a_change(detector, x):
    stroke = cv2.line(np.zeros_like(shot()), (x + 4, 140), (x, 162), (50, 50, 50), 1, cv2.LINE_AA)
    assert detector.changed(cv2.subtract(shot(seed=1), stroke))


def test_another_puzzle_lost_focus_and_another_size_are_changes(detector):
    assert detector.changed(shot(SECOND.givens))
    assert detector.changed(cv2.GaussianBlur(shot(SECOND.givens), (0, 0), 1.5))
    assert detector.changed(shot()[:300])


def test_a_slow_drift_adds_up(detector):
    assert any(detector.changed(cv2.subtract(shot(), (level,) * 3)) for level in range(12))
