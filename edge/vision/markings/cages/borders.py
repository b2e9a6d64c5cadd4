"""The ways in which a page may show where its cages end: by lines of their own, by heavy borders, or by colour.

Each way gives the log odds that each segment divides two cages. On a page without cage lines, so does the role
network. The sums then show which way fits the page.
"""

import cv2
import numpy as np

from edge.puzzle.variants.base import box_shapes
from edge.vision.markings.labels import Mark
from edge.vision.markings.page import Markings
from edge.vision.markings.regions import LEAST_GAP_CELLS, box_borders, two_sorts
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
    heavy = _by_weight(markings)
    colours = _by_colour(markings)
    together = [(other + colours).clip(-MOST_ODDS, MOST_ODDS) for other in (lines, *heavy)]
    learnt = [markings.cage_borders.clip(-MOST_ODDS, MOST_ODDS)] if (lines > 0).mean() < FEWEST_LINES_SHARE else []
    return [lines, *heavy, colours, *together, *learnt]


def _by_weight(markings: Markings) -> list[Floats]:
    """The boxes may have borders too: as heavy as the cages', which then say nothing, or of a weight of their own."""
    ways = []
    for weights in (markings.walls, markings.faintest):
        if (votes := two_sorts(weights, LEAST_GAP_CELLS)) is not None:
            ways.append(HEAVY_ODDS * votes)
    for box in box_shapes(markings.size)[:2]:
        on_boxes = box_borders(box)
        if (inner := two_sorts(markings.walls[~on_boxes], LEAST_GAP_CELLS)) is not None:
            odds = np.zeros(len(on_boxes))
            odds[~on_boxes] = HEAVY_ODDS * inner
            ways.append(odds.copy())
            if (outer := two_sorts(markings.walls[on_boxes], LEAST_GAP_CELLS)) is not None:
                odds[on_boxes] = HEAVY_ODDS * outer
                ways.append(odds)
    return ways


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
