"""The ways in which a page may show where its cages end: by lines of their own, by heavy borders, or by colour.

Each way gives the log odds that each segment divides two cages. On a page without cage lines, so does the role
network. The sums then show which way fits the page.
"""

import cv2
import numpy as np

from edge.puzzle.variants.base import box_shapes
from edge.vision.markings.labels import Mark
from edge.vision.markings.page import Markings
from edge.vision.types import Floats

MOST_ODDS = 9.0  # No segment is surer than this, since anything may lie on a page.
FEWEST_LINES_SHARE = 0.2  # Of the segments. Fewer lines make no killer whose cages fill the grid.
HEAVY_ODDS = 5.0  # For a segment of the usual weight of the heavy ones.
COLOUR_ODDS = 4.5  # For each factor of e by which a step of colour exceeds the threshold.
MOST_COLOUR_ODDS = 6.0
BRIGHTNESS_WEIGHT = 0.35  # Beside hue, which shadows do not change.
COLOUR_NOISE = 0.008  # In log colour.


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
