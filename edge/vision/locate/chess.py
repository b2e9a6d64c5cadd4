"""Finds a chess board from the points at which four of its squares meet, which is far cheaper than fitting lines."""

import cv2
import numpy as np

from edge.vision.arrays import median
from edge.vision.flatten import halved
from edge.vision.types import Floats, Image

REACH_PX = 2  # In the halved picture: from a junction to where its squares are sampled, along each axis.
LEAST_STEP_LEVELS = 10  # Between a junction and each of its squares.
FEWEST_JUNCTIONS = 16
MOST_JUNCTIONS = 52  # A chess board has 49, and a chequered classic grid has 64.
MOST_CANDIDATES = 200
INNER_SHARE = (6 / 8) ** 2  # Of a board, within its outermost junctions.
NEIGHBOURS = 6  # Pieces make false junctions, which may be nearer than the four true neighbours.
MOST_STRETCH = 1.5  # Between a side and the usual one.
LEAST_COVER = 0.6  # Of the board, by a square for each junction. Shaded cells meet in the same way here and there.
MOST_UNEVEN = 0.12  # Of the step between two squares. The chequered boxes of a samurai hold lines and digits.

_ALONG = np.linspace(0.25, 0.75, 5)[:, None]
_ASIDE = np.array([-0.3, -0.2, 0.2, 0.3])  # In lengths of a square's side.


def chess_board(grey: Image) -> Floats | None:
    """The outline of the inner squares, or of as many as the pieces leave to be seen."""
    points = 2 * _junctions(halved(grey)) + (0.5 + 0.5j)
    if not FEWEST_JUNCTIONS <= len(points) <= MOST_CANDIDATES:
        return None
    nearest = np.argsort(abs(points[:, None] - points), axis=1)[:, 1 : NEIGHBOURS + 1]
    sides = points[nearest] - points[:, None]
    is_side = _divides_plain_squares(grey, points[:, None], sides)
    if not is_side.any():
        return None
    lengths = np.sort(abs(sides[is_side]))
    usual_px = lengths[len(lengths) * 3 // 4]  # False sides round a piece are shorter.
    is_side &= (abs(sides) < MOST_STRETCH * usual_px) & (abs(sides) > usual_px / MOST_STRETCH)
    is_side &= (is_side.sum(axis=1) >= 2)[nearest]
    on_board = is_side.sum(axis=1) >= 2
    if not FEWEST_JUNCTIONS <= on_board.sum() <= MOST_JUNCTIONS:
        return None
    hull = cv2.convexHull(points[on_board].astype(np.complex64).view(np.float32).reshape(-1, 2))
    return hull[:, 0] if on_board.sum() * usual_px**2 > LEAST_COVER * cv2.contourArea(hull) else None


def _junctions(grey: Image) -> Floats:
    """As complex numbers. Two opposite squares are lighter than a junction, and the other two darker."""
    smooth = cv2.GaussianBlur(grey, (3, 3), 0)
    rim = round(1.4 * REACH_PX)
    height, width = (side - 2 * rim for side in grey.shape)
    if min(height, width) < 1:
        return np.zeros(0, complex)

    def moved(across: int, down: int) -> Image:
        return smooth[rim + down : rim + down + height, rim + across : rim + across + width]

    centre = moved(0, 0)
    steps = np.zeros_like(centre)
    for x, y in ((REACH_PX, REACH_PX), (rim, 0)):
        pairs = ((moved(x, y), moved(-x, -y)), (moved(-y, x), moved(y, -x)))
        for light, dark in (pairs, pairs[::-1]):
            steps = cv2.max(steps, cv2.min(cv2.subtract(cv2.min(*light), centre), cv2.subtract(centre, cv2.max(*dark))))
    spots = cv2.findContoursLinkRuns(cv2.threshold(steps, LEAST_STEP_LEVELS, 1, cv2.THRESH_BINARY)[1])[0]
    boxes = np.array([cv2.boundingRect(spot) for spot in spots]).reshape(-1, 4)
    return np.asarray((boxes[:, :2] + (boxes[:, 2:] - 1) / 2 + rim) @ np.array([1, 1j]))


def _divides_plain_squares(grey: Image, starts: Floats, sides: Floats) -> Floats:
    """Whether each side has one even shade to its left, and another to its right."""
    places = starts[..., None, None] + sides[..., None, None] * (_ALONG + 1j * _ASIDE)
    rows = np.rint(places.imag).astype(int).clip(0, grey.shape[0] - 1)
    columns = np.rint(places.real).astype(int).clip(0, grey.shape[1] - 1)
    shades = grey[rows, columns].astype(np.float32).reshape(*sides.shape, len(_ALONG), 2, 2)
    shades = shades.transpose(2, 4, 3, 0, 1).reshape(-1, 2, *sides.shape)
    usual = median(shades)
    step = abs(usual[0] - usual[1])
    return np.asarray((step > 2 * LEAST_STEP_LEVELS) & (abs(shades - usual).mean(axis=(0, 1)) < MOST_UNEVEN * step))
