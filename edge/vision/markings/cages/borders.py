"""Where a page's cages end: at lines of their own, which the marks network sees, or at heavy borders or other colours.

Each way gives the log odds that each segment divides two cages. The sums then show which way the page uses.
"""

import cv2
import numpy as np

from edge.vision.markings.labels import Mark
from edge.vision.markings.page import Markings
from edge.vision.types import Floats

MOST_ODDS = 9.0  # No segment is surer than this, since anything may lie on a page.


def border_odds(markings: Markings) -> list[Floats]:
    lines = markings.close_look.on_segments(Mark.CAGE_LINE)
    return [odds.clip(-MOST_ODDS, MOST_ODDS) for odds in (lines, markings.cage_borders, lines + markings.cage_borders)]


def enclosures(size: int, borders: Floats) -> Floats:
    """For each cell, the number of the area that these segments enclose it in, from 0."""
    below, beside = ~borders.reshape(2, size - 1, size)
    joined = np.zeros((2 * size - 1, 2 * size - 1), np.uint8)
    joined[::2, ::2] = 1
    joined[1::2, ::2] = below
    joined[::2, 1::2] = beside.T
    return cv2.connectedComponents(joined, connectivity=4)[1][::2, ::2].ravel() - 1
