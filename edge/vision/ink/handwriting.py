"""Tells two copies of a puzzle apart by their handwriting, where they hold the same digits.

A *sample* is a tiny picture of one written cell. Two photos of one stroke give nearly the same, and nobody writes a
digit twice with the same shape at the same spot of its cell.
"""

import statistics
from collections.abc import Iterable

import cv2
import numpy as np

from edge.vision.ink.picture import FAINTEST_INK
from edge.vision.types import Image

SAMPLE_PX = 12
EDGE_PX = 6  # This much is cut off each side of a cell's ink, with the grid's lines in it.
FEWEST_PAIRS = 3  # Fewer say nothing: one of them may have been smudged, or written again.
SAME_LIKENESS = 0.85  # docs/games.md gives the likeness of real sheets on either side of it.


def sample_of(cell: Image) -> bytes | None:
    """From one cell of an InkPicture. None if it shows no ink."""
    inside = cv2.GaussianBlur(cell, (0, 0), 1)[EDGE_PX:-EDGE_PX, EDGE_PX:-EDGE_PX]
    if inside.max() < FAINTEST_INK:
        return None
    return cv2.resize(inside, (SAMPLE_PX, SAMPLE_PX), interpolation=cv2.INTER_AREA).tobytes()


def likeness(one: bytes, other: bytes) -> float:
    """Their correlation, from -1 to 1, at the best shift of up to a pixel."""
    whole, moved = (np.frombuffer(sample, np.uint8).reshape(SAMPLE_PX, SAMPLE_PX) for sample in (one, other))
    return float(cv2.matchTemplate(whole, moved[1:-1, 1:-1], cv2.TM_CCOEFF_NORMED).max())


def is_other_hand(pairs: Iterable[tuple[bytes, bytes]]) -> bool:
    """Each pair shows one cell with the same symbol, in two pictures."""
    likenesses = [likeness(*pair) for pair in pairs]
    return len(likenesses) >= FEWEST_PAIRS and statistics.median(likenesses) < SAME_LIKENESS
