"""The ways in which people strike a digit out."""

import cv2
import numpy as np

from edge.vision.types import Floats, Image
from models.training.chance import Random, one_of, weighted

WAYS = {"slash": 30, "cross": 25, "level": 10, "slashes": 10, "zigzag": 17, "loops": 8}
_FINE = 4  # Strokes are drawn so many times larger and then shrunk, so that they can be thinner than a pixel.
SAME_DIGIT_WEIGHT = 0.05  # Beside each other digit. A smudged digit is sometimes struck out and written again.


def other_digit(rng: Random, digit: int, size: int) -> int:
    """The one that this replaces, or is replaced by. So the networks learn that a struck 7's replacement is no 7."""
    return weighted(rng, dict.fromkeys(range(1, size + 1), 1.0) | ({digit: SAME_DIGIT_WEIGHT} if digit else {}))


def strike(rng: Random, side_px: int) -> Image:
    """The mask of the strokes through a digit that is about `side_px` tall."""
    side = int(1.5 * side_px) * _FINE
    mask = np.zeros((side, side), np.uint8)
    width = max(2, round(_FINE * rng.triangular(0.6, 1.3, 2.8)))
    reach = rng.uniform(0.22, 0.42, 2) * side
    for stroke in _strokes(rng, weighted(rng, WAYS)):
        points = side / 2 + reach * (stroke + rng.normal(0, 0.06, stroke.shape))
        cv2.polylines(mask, [points.astype(np.int32)], False, (rng.uniform(190, 255),), width)
    return cv2.resize(mask, None, fx=1 / _FINE, fy=1 / _FINE, interpolation=cv2.INTER_AREA)


def _strokes(rng: Random, way: str) -> list[Floats]:
    """Each is a row of points, from -1 to 1 across and down."""
    rising = np.array([[-1, 1], [0, 0], [1, -1]]) * (1, rng.uniform(0.5, 1.1))
    falling = rising * (1, -1)
    if way == "cross":
        return [rising, falling]
    if way == "level":
        rows = one_of(rng, [[0.0], [-0.2, 0.2]])
        return [rising * (1.15, 0.15) + (0, row) for row in rows]
    if way == "zigzag":
        steps = np.linspace(-0.8, 0.8, int(rng.integers(4, 11)))
        zigzag = np.column_stack([0.9 * (-1) ** np.arange(len(steps)), steps])
        zigzag[:, 1] -= zigzag[:, 0] * rng.uniform(0, 0.4)
        return [zigzag[:, :: one_of(rng, (1, -1))]]
    if way == "loops":
        turns = np.linspace(0, 2 * np.pi * rng.uniform(2.5, 5), 40)
        return [np.column_stack([0.7 * np.cos(turns), 0.5 * np.sin(turns) + np.linspace(-0.5, 0.5, 40)])]
    slash = one_of(rng, (rising, rising, falling))
    return [slash + offset for offset in ((-0.2, 0), (0.2, 0))] if way == "slashes" else [slash]
