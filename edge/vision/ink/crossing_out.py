"""Tells the strokes that cross a digit out from the small digit that is written beside it. All pictures are masks."""

import cv2
import numpy as np

from edge.vision.ink.picture import PITCH, SIDE
from edge.vision.types import Floats, Image

SHORTEST_STRIKE_PX = 0.4 * PITCH
STRIKE_WIDTH_PX = 4
MOST_STRIKES = 6  # A zigzag is several.
FURTHEST_STRIKE_PX = 0.24 * PITCH  # From the old digit's middle to the strike's.
STEEPEST_STRIKE_DEGREES = 66
LOPSIDED_PX = 3
LEAST_NEW_PX = 7  # Along a strike's middle line, so much is new ink. The rest may lie on the old digit.
LEAST_HEIGHT_PX = 0.2 * PITCH  # Of a small digit.
LEAST_DIGIT_PX = 16
LEAST_SURPLUS_PX = 28
LEAST_OWN_PX = 14
THIN_SPREAD_PX = 1.5
SMALL_DIGIT_PX = (15, 21)  # The width and height of a usual one.
_NEAR = np.ones((3, 3), np.uint8)

_ANGLES = np.radians(np.arange(-STEEPEST_STRIKE_DEGREES, STEEPEST_STRIKE_DEGREES + 1, 4))
_OFFSETS = np.arange(-round(FURTHEST_STRIKE_PX), round(FURTHEST_STRIKE_PX) + 1)
_STEPS = np.arange(-round(0.5 * PITCH), round(0.5 * PITCH) + 1)
_ALONG = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)[:, None, None]
_LINES = (_ALONG * _STEPS[:, None] + _ALONG[..., ::-1] * (-1, 1) * _OFFSETS[:, None, None]).reshape(-1, len(_STEPS), 2)
"""(lines, steps, 2): the points of each line that a strike may follow, from the old digit's middle."""


def strikes(old: Image, new: Image, counted: Image) -> Image:
    """The long straight strokes of new ink that run through the old digit, as far as `counted` shows them."""
    found = np.zeros_like(new)
    left, top, width, height = cv2.boundingRect(old)
    points = (_LINES + np.array([left + width / 2, top + height / 2])).round().astype(int).clip(0, SIDE - 1)
    pixels = points[..., 1] * SIDE + points[..., 0]
    unbroken = _run_through_middle(cv2.morphologyEx(cv2.bitwise_or(old, new), cv2.MORPH_CLOSE, _NEAR).take(pixels) > 0)
    unbroken &= (unbroken.sum(axis=1) >= SHORTEST_STRIKE_PX)[:, None]
    for _ in range(MOST_STRIKES if height else 0):
        gains = (unbroken & (cv2.subtract(counted, found).take(pixels) > 0)).sum(axis=1)
        best = gains.argmax()
        if gains[best] < LEAST_NEW_PX:
            break
        start, end = points[best, unbroken[best]][[0, -1]].tolist()
        cv2.line(found, start, end, (255,), STRIKE_WIDTH_PX)
    return found


def replacement(old: Image, new: Image) -> Image | None:
    """The small digit that was written together with the strikes, if there is one.

    Strikes leave as much ink on one side of the old digit as on the other. The small digit is what has no opposite.
    """
    left, top, width, height = cv2.boundingRect(old)
    outside = cv2.subtract(new, hull(old))
    opposite = cv2.warpAffine(
        new, np.array([[-1.0, 0, 2 * left + width - 1], [0, -1, 2 * top + height - 1]]), (SIDE, SIDE)
    )
    counts, others = (
        cv2.boxFilter(mask // 255, cv2.CV_32F, SMALL_DIGIT_PX, normalize=False, borderType=cv2.BORDER_CONSTANT)
        for mask in (outside, cv2.subtract(opposite, hull(old)))
    )
    surplus = counts - others
    if surplus.max() < LEAST_SURPLUS_PX:
        return None
    middle = np.argwhere(surplus >= 0.9 * surplus.max()).mean(axis=0)[::-1]
    corners = [(middle + side * np.array(SMALL_DIGIT_PX) / 2).round().astype(int).tolist() for side in (-1, 1)]
    window = cv2.rectangle(np.zeros_like(new), corners[0], corners[1], (255,), cv2.FILLED)
    struck = strikes(old, new, cv2.subtract(new, window))
    # Near the old digit, what lies on a strike is the strike's. Further out it is the small digit's.
    tangle = cv2.bitwise_and(cv2.dilate(struck, _NEAR), cv2.dilate(hull(old), _NEAR, iterations=2))
    core = small_digit(cv2.subtract(new & window, tangle), gap_px=2)
    if core is None or np.count_nonzero(cv2.subtract(core, strikes(old, new, new))) < LEAST_OWN_PX:
        return None
    return None if _is_slash(core) else new & cv2.dilate(hull(core), _NEAR)


def small_digit(new: Image, gap_px: int = 6) -> Image | None:
    """The largest group of strokes, if it is large enough for a digit. Old ink may have cut it in pieces."""
    count, labels = cv2.connectedComponents(cv2.dilate(new, _NEAR, iterations=gap_px // 2))
    mark = max(((labels == label) & (new > 0) for label in range(1, count)), key=np.count_nonzero, default=None)
    if mark is None or np.count_nonzero(mark) < LEAST_DIGIT_PX or np.ptp(np.nonzero(mark)[0]) < LEAST_HEIGHT_PX:
        return None
    return np.asarray(mark * np.uint8(255))


def runs_through(old: Image, new: Image) -> bool:
    """Whether new strokes cut the old digit's body: they lie within its outline, and are not only joined to it."""
    return 3 * cv2.countNonZero(new & cv2.dilate(hull(old), _NEAR)) > cv2.countNonZero(new)


def hull(mask: Image) -> Image:
    points = cv2.findNonZero(mask)
    hull = np.zeros_like(mask)
    return hull if points is None else cv2.fillConvexPoly(hull, cv2.convexHull(points), (255,))


def _is_slash(mark: Image) -> bool:
    """One straight stroke that leans too far for a 1."""
    spreads, axes = np.linalg.eigh(np.cov(np.nonzero(mark)))
    return bool(spreads[0] < THIN_SPREAD_PX**2 and abs(axes[0, 1]) < np.cos(np.radians(90 - STEEPEST_STRIKE_DEGREES)))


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
