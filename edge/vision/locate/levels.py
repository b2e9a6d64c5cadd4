"""The sizes at which a picture is searched."""

import math

import cv2
import numpy as np

from edge.vision.flatten import halved
from edge.vision.types import Floats, Image

COARSEST_PX = 420  # The longest side of the first halving that is searched.
FLAT_SHARE = 0.5
LIGHT_SKEW = 0.04  # Where marks are as often light as dark, dark lines are the likelier.


def pyramid(grey: Image) -> list[Image]:
    """The picture and its halvings, down to the one that is searched first."""
    levels = [grey]
    while max(levels[-1].shape) > COARSEST_PX and min(levels[-1].shape) > 1:
        levels.append(halved(levels[-1]))
    return levels


def rescaled(points: Floats, halvings: int) -> Floats:
    return np.asarray((points + 0.5) / 2.0**halvings - 0.5, np.float32)


def level_for(levels: list[Image], length_px: float, wanted_px: float) -> int:
    """The smallest level in which a length of the full picture still has this many pixels."""
    halvings = math.floor(math.log2(length_px / wanted_px + 1e-3))
    return min(max(halvings, 0), len(levels) - 1)


def is_noiseless(grey: Image) -> bool:
    """Whether most neighbouring pixels are the very same, as in a screenshot and in hardly any photo."""
    rows = grey[::32]
    return bool(np.count_nonzero(rows[:, 2:] == rows[:, :-2]) > FLAT_SHARE * rows.size)


def has_light_marks(grey: Image) -> bool:
    """Whether the fine detail is mostly lighter than what lies round it, as in a dark theme."""
    rows = grey[::5]
    detail = cv2.subtract(rows, cv2.blur(rows, (7, 1)), dtype=cv2.CV_32F).ravel()
    # Thin marks stand far from the mean around them, and push their surroundings a little the other way.
    return bool(detail @ abs(detail) > LIGHT_SKEW * (detail @ detail))
