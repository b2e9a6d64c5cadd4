"""A picture at several sizes, so that a small view of it skips no thin line."""

import math

import cv2
import numpy as np

from edge.vision.flatten import halved
from edge.vision.types import Floats, Image

FLAT_SHARE = 0.5
LIGHT_SKEW = 0.04  # Where marks are as often light as dark, dark lines are the likelier.


class Pyramid:
    """A grey picture and its halvings, which are made when they are first needed."""

    def __init__(self, grey: Image) -> None:
        self.grey = grey
        self._levels = [grey]

    def level_for(self, shrink: float) -> tuple[Image, int]:
        """The smallest one that is shrunk no more than this, and how often it was halved."""
        halvings = max(min(math.floor(math.log2(shrink) + 1e-3), min(self.grey.shape).bit_length() - 1), 0)
        while len(self._levels) <= halvings:
            self._levels.append(halved(self._levels[-1]))
        return self._levels[halvings], halvings


def rescaled(points: Floats, halvings: int) -> Floats:
    return np.asarray((points + 0.5) / 2.0**halvings - 0.5, np.float32)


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
