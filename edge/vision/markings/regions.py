"""Finds a square grid's boxes or irregular regions, from how strongly neighbouring cells are divided."""

from bisect import bisect
from functools import cache

import numpy as np

from edge.puzzle.rules import Box
from edge.vision.arrays import median
from edge.vision.markings.page import Markings
from edge.vision.markings.segments import Segments, segments_of
from edge.vision.types import Floats

CLEAR_DEVIATIONS = 2.5  # Between the heavy segments and the light ones, for there to be two sorts.
LEAST_GAP_CELLS = 0.0043  # The same, as a width of black.
LEAST_BORDER_CELLS = 0.018  # Lighter segments are no sign of regions, unless they form some.
LEAST_BORDER_RATIO = 1.5  # The same, beside the other segments. A screen rounds even lines to uneven widths.
LEAST_TINT = 0.05  # The difference of log colour that marks a border between unlined regions.
CLEAR_ODDS = 4  # The role network's log odds at which a segment has a whole vote.
ATTEMPTS = 12  # Shaken attempts at settling doubtful borders.
LEAD_SEGMENTS = 1.0  # The best regions must beat any others by this many clear segments.
MOST_CONTRARY_SHARE = 0.056  # Of the segments: regions may overrule no more.
MOST_UNSEEN_BORDERS = 3  # Segments.
LIKE_BOXES = 0.6  # In a smudged classic grid, box borders are heavy this much more often than other segments.
MOST_DOUBTFUL_SHARE = 0.15  # With more segments in between, the two sorts are only the halves of one.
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


def tint_steps(markings: Markings) -> Floats:
    """How much the paper's colour changes across each segment, up to a clear change."""
    colours = np.log(markings.cells.paper)
    steps = colours[markings.segments.first] - colours[markings.segments.second]
    clipped: Floats = np.minimum(np.sqrt(np.square(steps).sum(axis=1)), 3 * LEAST_TINT)
    return clipped


def box_likeness(markings: Markings, box: Box) -> float:
    """From -1 to 1: how well heavy lines, or changes of shade, follow the borders of these boxes."""
    borders = box_borders(box)
    return max(
        _correlation(markings.walls, borders, LEAST_GAP_CELLS), _correlation(tint_steps(markings), borders, 0.02)
    )


def _correlation(weights: Floats, borders: Floats, noise: float) -> float:
    centred = borders - borders.mean()
    return float((weights * centred).mean() / (centred.std() * np.hypot(weights.std(), noise / 2)))


def irregular_regions(markings: Markings, box: Box | None) -> Regions | None:
    """None unless the page clearly shows regions other than these boxes. Raises UnclearRegionsError."""
    segments = markings.segments
    votes = two_sorts(markings.walls, LEAST_GAP_CELLS)
    if votes is None:
        tints = two_sorts(tint_steps(markings), LEAST_TINT)
        return None if tints is None else _plain_regions(tints, segments, markings.size, box)
    if not _against_boxes(votes, box):
        return None
    if regions := _best_regions(votes, segments, markings.size):
        return regions
    heavy = votes > 0
    like_boxes = box and heavy[box_borders(box)].mean() - heavy[~box_borders(box)].mean() > LIKE_BOXES
    if like_boxes or np.mean(abs(votes) < 0.5) > MOST_DOUBTFUL_SHARE or heavy.mean() < FEWEST_BORDERS_SHARE:
        return None
    if median(markings.walls[heavy]) < max(LEAST_BORDER_CELLS, LEAST_BORDER_RATIO * median(markings.walls[~heavy])):
        return None
    raise UnclearRegionsError


def faint_regions(markings: Markings, box: Box | None) -> Regions | None:
    """Tries lines, colours, both, and the role network's borders. Regions of the right size prove themselves."""
    ways = [two_sorts(markings.walls, LEAST_GAP_CELLS, 0), two_sorts(tint_steps(markings), LEAST_TINT / 2, 0)]
    votes = [each for each in ways if each is not None]
    votes += [np.mean(votes, axis=0)] if len(votes) > 1 else []
    votes.append((markings.borders / CLEAR_ODDS).clip(-1.5, 1.5))
    found = (_plain_regions(each, markings.segments, markings.size, box) for each in votes)
    return next(filter(None, found), None)


def _plain_regions(votes: Floats, segments: Segments, size: int, box: Box | None) -> Regions | None:
    """With hardly a border that nothing shows: a windoku's plain cells can be cut into regions in many ways."""
    regions = _best_regions(votes, segments, size) if _against_boxes(votes, box) else None
    if regions is None or _are_stripes(regions, size):
        return None
    return regions if (votes[segments.dividing(regions)] < -1 / 2).sum() <= MOST_UNSEEN_BORDERS else None


def _are_stripes(regions: Regions, size: int) -> bool:
    """Light that falls off across a page gives each row, or each column, its own shade."""
    labels = np.reshape(regions, (size, size))
    return bool((labels == labels[0]).all() or (labels.T[0] == labels.T).all())


def two_sorts(weights: Floats, least_gap: float, deviations: float = CLEAR_DEVIATIONS) -> Floats | None:
    """From -1, surely open, to 1, surely a border; None if the weights do not fall into two sorts."""
    ordered = sorted(weights.tolist())
    count = len(ordered)
    threshold = (ordered[count // 7] + ordered[-count // 7]) / 2
    for _ in range(3):
        light = bisect(ordered, threshold)
        if not 0.085 < 1 - light / count < 0.85:
            return None
        low = ordered[light // 2]
        high = ordered[(light + count) // 2]
        threshold = (low + high) / 2
    spread = 1.25 * np.minimum(abs(weights - high), abs(weights - low)).mean()
    if high - low < max(least_gap, deviations * spread):
        return None
    votes: Floats = ((weights - threshold) / (high - threshold)).clip(-1.5, 1.5)
    return votes


def _against_boxes(votes: Floats, box: Box | None) -> bool:
    """Heavy segments inside the boxes and light ones between them, in numbers that no smudge explains."""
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
    """Joins cells across the lightest segments first, never past a region's size, which then holds a faint border."""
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
