"""Snaps a guess to the lines again and again, and slides it by whole cells, until it stays put."""

import math
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from edge.vision.flatten import cell_size, corners_of
from edge.vision.locate.extent import Extent
from edge.vision.locate.sheet import unbent
from edge.vision.locate.snapping import Picture, Ruling, snap
from edge.vision.types import Floats

SMALLEST_CELL_PX = 5
MOST_STRETCH = 3.5  # The longest side of a grid against its shortest.
SETTLED_CELLS = 0.2  # After a smaller move than this, another round would change little.
SETTLED_IF_FOUND_CELLS = 0.38
MOST_ROUNDS = 9
MOST_REFITS = 2  # Rounds that stay on the same cells.
MOST_UNEVEN = 0.3  # The log of the ratio by which a cell's side may differ from its neighbour's.

# These are shares of the inner segments.
WHOLE_SUPPORT = 0.98  # It leaves no room for a corner gone astray.
FOUND_SUPPORT = 0.95
GROWING_SUPPORT = 0.8  # With less, a large lattice is a board with pieces on it, and is not followed to its ends.
LEAST_SUPPORT = 0.55
FRAMED_SUPPORT = 0.15  # Enough inside a border. The box lines alone are about this much.


class Fit(NamedTuple):
    ruling: Ruling
    extent: Extent

    @property
    def is_supported(self) -> bool:
        return self.ruling.support >= LEAST_SUPPORT or self.extent.is_framed

    @property
    def is_neat(self) -> bool:
        return not self.extent.ways_on and self.ruling.unevenness < MOST_UNEVEN / 2

    @property
    def is_grid(self) -> bool:
        return self.is_supported and self.extent.is_ruled_throughout and self.ruling.unevenness <= MOST_UNEVEN


def settle(picture: Picture, guess: Floats, snapped: Ruling | None = None) -> Fit | None:
    """Snaps and slides the guess until it stays put, and gives up early on one that finds few lines."""
    refits = 0
    for attempt in range(MOST_ROUNDS):
        if snapped and not attempt:
            ruling = snapped
        elif is_plausible(guess, picture.grey.shape):
            ruling = snap(picture, guess)
        else:
            return None
        if ruling.support < FRAMED_SUPPORT:
            return None
        extent = Extent(ruling)
        if ruling.unevenness > 2 * MOST_UNEVEN:
            return Fit(ruling, extent) if ruling.support > GROWING_SUPPORT and not extent.shrunk() else None
        if ruling.support < min(0.26 + 0.12 * attempt, LEAST_SUPPORT) and not extent.is_framed:
            return Fit(ruling, extent) if extent.shrunk() else None
        if any(step := extent.step()):
            guess = unbent(ruling.crossings, *step)
            continue
        refits += 1
        settled = SETTLED_IF_FOUND_CELLS if ruling.support > FOUND_SUPPORT else SETTLED_CELLS
        if ruling.move_cells < settled or refits > MOST_REFITS:
            break
        guess = ruling.crossings
    return Fit(ruling, extent)


def better_of_unbent(picture: Picture, found: Fit) -> Fit:
    """Where the guess was far out, a corner may have caught on the wrong lines. A flat sheet is a second guess."""
    is_sound = found.ruling.support >= WHOLE_SUPPORT and found.ruling.unevenness < MOST_UNEVEN / 2
    if is_sound or not found.extent.is_ruled_throughout or not found.is_supported:
        return found
    flat = unbent(found.ruling.crossings)
    if abs(flat - found.ruling.crossings).max() < SETTLED_CELLS * cell_size(flat):
        return found
    again = settle(picture, flat)
    is_better = again and again.is_grid and (_worth(again.ruling) > _worth(found.ruling) or not found.is_grid)
    return again if again and is_better else found


def fit_in_place(picture: Picture, guess: Floats) -> Ruling | None:
    for _ in range(MOST_REFITS + 1):
        if not is_plausible(guess, picture.grey.shape):
            return None
        ruling = snap(picture, guess)
        guess = ruling.crossings
        if ruling.move_cells < SETTLED_CELLS or ruling.support < 2 * FRAMED_SUPPORT:
            break
    return ruling if ruling.support >= LEAST_SUPPORT and Extent(ruling).is_ruled_throughout else None


def is_plausible(crossings: Floats, shape: tuple[int, ...]) -> bool:
    corners = corners_of(crossings).astype(np.float32)
    if not abs(corners).max() < 2 * max(shape) or not cv2.isContourConvex(corners):
        return False
    points = corners.tolist()
    sides = [math.dist(*ends) for ends in pairwise([*points, points[0]])]
    return min(sides) > max(SMALLEST_CELL_PX * (len(crossings) - 1), max(sides) / MOST_STRETCH)


def _worth(ruling: Ruling) -> float:
    """A border that has caught on the edge of the page leaves the inner lines as they are, but its cells too wide."""
    return ruling.support - 0.2 * ruling.unevenness
