"""How many cells lie along the sides of an outline."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from edge.vision.arrays import median
from edge.vision.locate import samurai
from edge.vision.locate.lattice import LARGEST_SIDE, SMALLEST_SIDE, SUDOKU_SIDES
from edge.vision.locate.ridges import Lines, line_depths, summed_along
from edge.vision.types import Floats, Image

SIDE_PX = 192  # Of the flattened outline.
STRIPS = 8  # Each is measured alone, so that lines may bend.
PARTS = 3  # Of a strip. A line must run through all of them.
PART_PX = SIDE_PX // (STRIPS * PARTS)
WIDEST_LINE_PX = 7
COUNTS = (*range(2, LARGEST_SIDE + 1), samurai.SIDE)
LEAST_CONTRAST = 0.15  # Between where a count puts lines and where it puts none; a clean grid has about 0.6.
PLAIN_CONTRAST = 0.3  # Other kinds of line are measured only if this count comes to nothing.
GUTTER_WEIGHT = 0.6
MOST_COUNTS = 2

_SOFTEN = np.array([[0.25, 0.5, 0.25]], np.float32)
_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32) * SIDE_PX - 0.5


class Count(NamedTuple):
    contrast: float
    cells: int
    lines: Lines


def count_cells(grey: Image, corners: Floats, usual: Lines) -> Iterator[Count]:
    """The likely sizes of a grid with these corners, likeliest first. There are none if nothing is ruled."""
    flat = _flattened(grey, corners)
    parts = summed_along(flat, PART_PX)
    gutters = _gutters(flat)
    counts = _counts(parts, usual, gutters)
    is_ruled = bool(counts)
    if usual is not Lines.EDGES and counts and counts[0].contrast > PLAIN_CONTRAST:
        yield counts.pop(0)
    for lines in (Lines.EDGES, Lines.DARK, Lines.LIGHT):
        if lines is not usual and (is_ruled or lines is Lines.EDGES):  # Lines of either shade have edges.
            counts += _counts(parts, lines, gutters)
            is_ruled |= bool(counts)
    # The middle of a line is found more exactly than its edges, and the spaces between digits can pass for lines.
    counts.sort(key=lambda count: -count.contrast * (1 if count.lines is usual is not Lines.EDGES else 0.75))
    for count in counts[:MOST_COUNTS]:
        if count.cells * samurai.BOX_SIDE == samurai.SIDE:
            yield count._replace(cells=samurai.SIDE)
        yield count


def plainest_contrast(grey: Image, corners: Floats, lines: Lines) -> float:
    """That of the likeliest size, or 0."""
    flat = _flattened(grey, corners)
    counts = _counts(summed_along(flat, PART_PX), lines, _gutters(flat))
    return counts[0].contrast if counts else 0


def _flattened(grey: Image, corners: Floats) -> Image:
    to_flat = cv2.getPerspectiveTransform(corners, _SQUARE)
    return cv2.warpPerspective(grey, to_flat, (SIDE_PX, SIDE_PX), borderMode=cv2.BORDER_REPLICATE)


def _gutters(flat: Image) -> Floats:
    """(direction, count): how much more detail, such as digits, lies between the lines than along them."""
    ups = cv2.reduce(cv2.absdiff(flat[4:-4], flat[2:-6]), 0, cv2.REDUCE_SUM, dtype=cv2.CV_32S)
    sides = cv2.reduce(cv2.transpose(cv2.absdiff(flat[:, 4:-4], flat[:, 2:-6])), 0, cv2.REDUCE_SUM, dtype=cv2.CV_32S)
    detail = np.vstack([sides, ups]).astype(np.float32)
    return np.asarray((detail @ _waves()) / (detail.sum(axis=1, keepdims=True) + 1))


@cache
def _waves() -> Floats:
    """(position, count): 1 in the middles of the cells, and -1 on the lines."""
    return np.asarray(-np.cos(2 * np.pi * np.outer((np.arange(SIDE_PX) + 0.5) / SIDE_PX, COUNTS)), np.float32)


def _counts(parts: Floats, lines: Lines, gutters: Floats) -> list[Count]:
    contrasts = _contrasts(_strengths(parts, lines))
    together = np.minimum(contrasts.mean(axis=0), 2 * contrasts.min(axis=0)) + GUTTER_WEIGHT * gutters.min(axis=0)
    # Only the boxes may be ruled. A grid has as many boxes as it has cells to a side.
    down, across = (COUNTS[index] for index in contrasts.argmax(axis=1))
    if down * across in SUDOKU_SIDES[:-1]:
        boxed = COUNTS.index(down * across)
        together[boxed] = max(together[boxed], contrasts.max(axis=1).min() / 2 + gutters[:, boxed].min())
    counts = [Count(contrast, cells, lines) for contrast, cells in zip(together.tolist(), COUNTS, strict=True)]
    counts = sorted(counts[COUNTS.index(SMALLEST_SIDE) :], key=lambda count: -count.contrast)[:MOST_COUNTS]
    return [count for count in counts if count.contrast > max(LEAST_CONTRAST, counts[0].contrast / 2)]


def _strengths(parts: Floats, lines: Lines) -> Floats:
    """(position, direction and strip): from 0 to 1, with faint lines counting nearly as much as heavy ones."""
    depths = line_depths(parts, lines, WIDEST_LINE_PX, PARTS, _SOFTEN)[1]
    level = 0.5 * depths[:, 8:-8].mean() + 2 * median(depths[:, ::4].ravel()) + 2
    return np.asarray(depths.T / (depths.T + np.float32(level)))


def _contrasts(strengths: Floats) -> Floats:
    """(direction, count)."""
    halves, signs = _combs()
    # The eighth root of a sum of eighth powers is nearly their maximum, and takes one product.
    strongest = np.sqrt(np.sqrt(np.sqrt(halves @ np.square(np.square(np.square(strengths + np.float32(1e-3)))))))
    return np.asarray((signs @ strongest).reshape(len(COUNTS), 2, STRIPS).mean(axis=2).T)


@cache
def _combs() -> tuple[Floats, Floats]:
    """Each count cuts the side into half cells, about its lines and between them in turn.

    This gives the positions in each, and weights that set the mean of those about against that of those between.
    """
    starts = np.concatenate([(np.arange(2 * count) + 0.5) * SIDE_PX / (2 * count) for count in COUNTS])
    signs = np.zeros((len(COUNTS), len(starts)), np.float32)
    first = 0
    for row, count in zip(signs, COUNTS, strict=True):
        row[first : first + 2 * count - 1 : 2] = -1 / count
        row[first + 1 : first + 2 * count - 1 : 2] = 1 / (count - 1)
        first += 2 * count
    starts = np.rint(starts)[:, None]
    positions = np.arange(SIDE_PX)
    return ((positions >= starts) & (positions < np.roll(starts, -1))).astype(np.float32), signs
