from itertools import pairwise

import cv2
import numpy as np
import pytest

from edge.vision.flatten import grey_of
from edge.vision.focus import SHARP_ENOUGH, focus_score
from tests.support.live import shot


def blurred(sigma, contrast=1.0):
    grey = cv2.GaussianBlur(grey_of(shot()), (0, 0), sigma) * contrast
    return (grey + np.random.default_rng(0).normal(0, 2, grey.shape)).clip(0, 255).astype(np.uint8)


def test_the_score_falls_steadily_with_blur():
    scores = [focus_score(blurred(sigma)) for sigma in (0.3, 0.8, 1.3, 2, 3, 5, 8)]
    assert all(sharper > softer for sharper, softer in pairwise(scores))
    assert scores[1] > SHARP_ENOUGH > scores[4]


def test_dim_light_is_not_blur():
    assert focus_score(blurred(1, 0.35)) == pytest.approx(focus_score(blurred(1)), abs=0.05)


def test_a_bare_surface_has_no_score():
    assert focus_score(blurred(1, 0) + 100) is None
    assert focus_score(np.zeros((1, 1), np.uint8)) is None
