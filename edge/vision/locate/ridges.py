"""How strongly a flattened picture shows a line at each place, for each kind of line."""

from enum import Enum, auto

import cv2
import numpy as np

from edge.vision.types import Floats, Image

_SLOPE = np.array([[-1, 0, 1]], np.float32)


class Lines(Enum):
    DARK = auto()
    LIGHT = auto()
    EDGES = auto()  # For cells told apart by their shade, by gaps, or by lines that are dark here and light there.


def summed_along(flat: Image, length_px: int) -> Floats:
    """(part, position across): sums over short stretches of the level lines, and then of the upright ones."""
    both = np.concatenate([cv2.transpose(flat), flat]).astype(np.int16)
    return np.asarray(both.reshape(-1, length_px, len(flat)).sum(axis=1, dtype=np.int16))


def line_depths(parts: Floats, lines: Lines, widest_px: int, run: int, soften: Floats) -> Floats:
    """The depth of a line that goes through a whole `run` of parts.

    It is that of the weakest part, which is what keeps the strokes of digits out. `soften` is a filter across.
    """
    width = parts.shape[1]
    if lines is Lines.EDGES:
        slopes = cv2.filter2D(parts.astype(np.float32), -1, _SLOPE).reshape(-1, run, width)
        steady = np.maximum(np.maximum(slopes.min(axis=1), -slopes.max(axis=1)), 0)
        # Closing makes one ridge of a line's two edges.
        ridges = cv2.morphologyEx(steady, cv2.MORPH_CLOSE, np.ones((1, widest_px // 2 | 1), np.uint8))
        return cv2.filter2D(ridges, -1, soften)
    operation = cv2.MORPH_BLACKHAT if lines is Lines.DARK else cv2.MORPH_TOPHAT
    depths = cv2.morphologyEx(parts, operation, np.ones((1, widest_px), np.uint8))
    softened = cv2.filter2D(depths.astype(np.float32), -1, soften).reshape(-1, run, width)
    return np.asarray(softened.min(axis=1))
