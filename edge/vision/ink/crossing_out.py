"""Tells whether new strokes cross a digit out. All pictures are masks."""

import cv2
import numpy as np

from edge.vision.ink.picture import PITCH, SIDE
from edge.vision.types import Floats, Image

SHORTEST_STRIKE_PX = 0.4 * PITCH
FURTHEST_STRIKE_PX = 0.24 * PITCH  # From the old digit's middle to the strike's.
STEEPEST_STRIKE_DEGREES = 66
LOPSIDED_PX = 3
LEAST_NEW_PX = 7  # Along a strike's middle line, so much is new ink. The rest may lie on the old digit.
SMALL_DIGIT_PX = (15, 21)  # The width and height of a usual replacement.
LEAST_DIGIT_PX = 28
LEAST_HEIGHT_PX = 0.2 * PITCH
_NEAR = np.ones((3, 3), np.uint8)

_ANGLES = np.radians(np.arange(-STEEPEST_STRIKE_DEGREES, STEEPEST_STRIKE_DEGREES + 1, 4))
_OFFSETS = np.arange(-round(FURTHEST_STRIKE_PX), round(FURTHEST_STRIKE_PX) + 1)
_STEPS = np.arange(-round(0.5 * PITCH), round(0.5 * PITCH) + 1)
_ALONG = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)[:, None, None]
_LINES = (_ALONG * _STEPS[:, None] + _ALONG[..., ::-1] * (-1, 1) * _OFFSETS[:, None, None]).reshape(-1, len(_STEPS), 2)
"""(lines, steps, 2): the points of each line that a strike may follow, from the old digit's middle."""


def is_struck(old: Image, new: Image) -> bool:
    """Whether a long straight stroke of new ink runs through the old digit."""
    left, top, width, height = cv2.boundingRect(old)
    points = (_LINES + np.array([left + width / 2, top + height / 2])).round().astype(int).clip(0, SIDE - 1)
    pixels = points[..., 1] * SIDE + points[..., 0]
    unbroken = _run_through_middle(cv2.morphologyEx(cv2.bitwise_or(old, new), cv2.MORPH_CLOSE, _NEAR).take(pixels) > 0)
    unbroken &= (unbroken.sum(axis=1) >= SHORTEST_STRIKE_PX)[:, None]
    return bool(height and (unbroken & (new.take(pixels) > 0)).sum(axis=1).max() >= LEAST_NEW_PX)


def away_from(new: Image, small_digit_at: Floats) -> Image:
    """The new strokes that are no part of the small digit."""
    start, end = ((small_digit_at + side * np.array(SMALL_DIGIT_PX) / 2).round().astype(int) for side in (-1, 1))
    return cv2.rectangle(new.copy(), start.tolist(), end.tolist(), (0,), cv2.FILLED)


def is_digit_sized(new: Image) -> bool:
    """The end of a stroke that strays in from the next cell is smaller."""
    return cv2.countNonZero(new) >= LEAST_DIGIT_PX and cv2.boundingRect(new)[3] >= LEAST_HEIGHT_PX


def lone_small_digit(new: Image) -> Floats | None:
    """The middle of the new strokes, if all of them together have a small digit's size. A strike is longer."""
    left, top, width, height = cv2.boundingRect(new)
    fits = is_digit_sized(new) and width <= min(height, SMALL_DIGIT_PX[0]) and height <= SMALL_DIGIT_PX[1]
    return np.array([left + (width - 1) / 2, top + (height - 1) / 2]) if fits else None


def runs_through(old: Image, new: Image) -> bool:
    """Whether new strokes cut the old digit's body: they lie within its outline, and are not only joined to it."""
    return 3 * cv2.countNonZero(new & cv2.dilate(hull(old), _NEAR)) > cv2.countNonZero(new)


def hull(mask: Image) -> Image:
    points = cv2.findNonZero(mask)
    hull = np.zeros_like(mask)
    return hull if points is None else cv2.fillConvexPoly(hull, cv2.convexHull(points), (255,))


def _run_through_middle(inked: Floats) -> Floats:
    """For each line, the inked steps that are joined to its middle one.

    A strike reaches about as far to either side. What goes on beyond that is the small digit.
    """
    middle = inked.shape[1] // 2
    before, after = (
        np.logical_and.accumulate(half, axis=1).sum(axis=1) for half in (inked[:, middle::-1], inked[:, middle:])
    )
    reach = np.minimum(before, after) + LOPSIDED_PX
    return np.asarray((np.minimum(before, reach)[:, None] > -_STEPS) & (np.minimum(after, reach)[:, None] > _STEPS))
