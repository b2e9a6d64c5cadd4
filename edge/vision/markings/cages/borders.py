"""Where a page's cages end.

The marks network sees their own lines, and the role network a border of any sort. It is unsure of some steps between
pale colours, so those are measured too. Each gives the log odds that each segment divides two cages, and the sums then
show which fits the page.
"""

import cv2
import numpy as np

from edge.vision.markings.labels import Mark
from edge.vision.markings.page import Markings
from edge.vision.types import Floats

MOST_ODDS = 9.0  # No segment is surer than this, since anything may lie on a page.
COLOUR_ODDS = 4.5  # For each factor of e by which a step of colour exceeds the threshold.
MOST_COLOUR_ODDS = 6.0
BRIGHTNESS_WEIGHT = 0.35  # Beside hue, which shadows do not change.
COLOUR_NOISE = 0.008  # In log colour.


def border_odds(markings: Markings) -> list[Floats]:
    lines = markings.close_look.on_segments(Mark.CAGE_LINE).clip(-MOST_ODDS, MOST_ODDS)
    seen = markings.cage_borders.clip(-MOST_ODDS, MOST_ODDS)
    colours = _by_colour(markings)
    together = (lines + seen, lines + colours, seen + colours)
    return [lines, seen, colours, *(odds.clip(-MOST_ODDS, MOST_ODDS) for odds in together)]


def _by_colour(markings: Markings) -> Floats:
    colours = np.log(markings.cells.paper + 16)
    colours -= (1 - BRIGHTNESS_WEIGHT) * colours.mean(axis=1, keepdims=True)
    steps = np.linalg.norm(colours[markings.segments.first] - colours[markings.segments.second], axis=1)
    sizes = np.log1p(steps / COLOUR_NOISE)
    levels = cv2.convertScaleAbs(sizes, alpha=40)
    lower = levels.ravel() <= cv2.threshold(levels, 0, 1, cv2.THRESH_OTSU)[0]
    if lower.all() or not lower.any():
        return np.full(len(steps), -MOST_COLOUR_ODDS)
    threshold = (sizes[lower].mean() + sizes[~lower].mean()) / 2
    odds: Floats = (COLOUR_ODDS * (sizes - threshold)).clip(-MOST_COLOUR_ODDS, MOST_COLOUR_ODDS)
    return odds


def enclosures(size: int, borders: Floats) -> Floats:
    """For each cell, the number of the area that these segments enclose it in, from 0."""
    below, beside = ~borders.reshape(2, size - 1, size)
    joined = np.zeros((2 * size - 1, 2 * size - 1), np.uint8)
    joined[::2, ::2] = 1
    joined[1::2, ::2] = below
    joined[::2, 1::2] = beside.T
    return cv2.connectedComponents(joined, connectivity=4)[1][::2, ::2].ravel() - 1
