"""Finds a square grid's boxes or irregular regions, from the borders that the role network sees."""

from functools import cache

import numpy as np

from edge.puzzle.rules import Box
from edge.vision.cells.model import sigmoid
from edge.vision.markings.page import Markings
from edge.vision.markings.segments import Segments, segments_of
from edge.vision.types import Floats

CLEAR_ODDS = 4  # The log odds at which a segment has a whole vote.
ATTEMPTS = 12  # Shaken attempts at settling doubtful borders.
LEAD_SEGMENTS = 1.0  # The best regions must beat any others by this many clear segments.
MOST_CONTRARY_SHARE = 0.056  # Of the segments: regions may overrule no more.
LIKE_BOXES = 0.6  # A smudged classic grid has this `box_likeness`, or more.
FEWEST_BORDERS_SHARE = 0.25  # Of the segments: no irregular regions have fewer borders.

Regions = tuple[int, ...]
"""A label for each cell."""


class UnclearRegionsError(Exception):
    """The page shows irregular regions that cannot be made out."""


@cache
def box_borders(box: Box) -> Floats:
    height, width = box
    size = height * width
    row, column = np.divmod(np.arange(size * size), size)
    return segments_of(size, size).dividing(row // height * size + column // width)


def box_likeness(markings: Markings, box: Box) -> float:
    """From -1 to 1: how much more of these boxes' borders is drawn than of the other segments."""
    drawn, borders = sigmoid(markings.borders), box_borders(box)
    return float(drawn[borders].mean() - drawn[~borders].mean())


def irregular_regions(markings: Markings, box: Box | None) -> Regions | None:
    """None unless the page clearly shows regions other than these boxes. Raises UnclearRegionsError."""
    votes = (markings.borders / CLEAR_ODDS).clip(-1.5, 1.5)
    if not _against_boxes(votes, box):
        return None
    if regions := _best_regions(votes, markings.segments, markings.size):
        return regions
    if (votes > 0).mean() < FEWEST_BORDERS_SHARE or (box and box_likeness(markings, box) > LIKE_BOXES):
        return None
    raise UnclearRegionsError


def _against_boxes(votes: Floats, box: Box | None) -> bool:
    """Borders inside the boxes and none between them, in numbers that no smudge explains."""
    if box is None:
        return True
    borders = box_borders(box)
    fewest = box[0] * box[1] // 2
    return bool((votes[~borders] > 0.4).sum() >= fewest and (votes[borders] < -0.4).sum() >= fewest)


def _best_regions(votes: Floats, segments: Segments, size: int) -> Regions | None:
    random = np.random.default_rng(0)
    shaken = (votes + random.normal(0, 0.6 * attempt / ATTEMPTS, len(votes)) for attempt in range(ATTEMPTS))
    found = {_grow(each, segments, size) for each in shaken}
    scored = sorted(((float(votes[segments.dividing(each)].sum()), each) for each in found if each), reverse=True)
    if not scored or (len(scored) > 1 and scored[0][0] - scored[1][0] < LEAD_SEGMENTS):
        return None
    best = scored[0][1]
    return best if (segments.dividing(best) != (votes > 0)).mean() <= MOST_CONTRARY_SHARE else None


def _grow(votes: Floats, segments: Segments, size: int) -> Regions | None:
    """Joins cells across the most open segments first, never past a region's size, which then holds a faint border."""
    groups = [[cell] for cell in range(size * size)]
    order = np.argsort(votes)
    for first, second in zip(segments.first[order].tolist(), segments.second[order].tolist(), strict=True):
        one = groups[first]
        other = groups[second]
        if one is not other and len(one) + len(other) <= size:
            one += other
            for cell in other:
                groups[cell] = one
    labels = tuple(map(min, groups))
    return labels if len(set(labels)) == size else None
