"""Where a page's cages end.

The marks network sees their own lines, and the role network sees heavy borders and colours too. Each gives
the log odds that each segment divides two cages. The sums then show which of them fits the page.
"""

import cv2
import numpy as np

from edge.vision.markings.labels import Mark
from edge.vision.markings.page import Markings
from edge.vision.types import Floats

MOST_ODDS = 9.0  # No segment is surer than this, since anything may lie on a page.


def border_odds(markings: Markings) -> list[Floats]:
    lines = markings.close_look.on_segments(Mark.CAGE_LINE).clip(-MOST_ODDS, MOST_ODDS)
    seen = markings.cage_borders.clip(-MOST_ODDS, MOST_ODDS)
    return [lines, seen, (lines + seen).clip(-MOST_ODDS, MOST_ODDS)]


def enclosures(size: int, borders: Floats) -> Floats:
    """For each cell, the number of the area that these segments enclose it in, from 0."""
    below, beside = ~borders.reshape(2, size - 1, size)
    joined = np.zeros((2 * size - 1, 2 * size - 1), np.uint8)
    joined[::2, ::2] = 1
    joined[1::2, ::2] = below
    joined[::2, 1::2] = beside.T
    return cv2.connectedComponents(joined, connectivity=4)[1][::2, ::2].ravel() - 1
