"""A grid's place in a picture."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from edge.vision.flatten import cell_size, centres_of, flat_crossings, project
from edge.vision.types import Floats, Image


@dataclass(frozen=True, eq=False)
class Lattice:
    """A square grid of any size in a picture. A samurai is one lattice of 21 x 21 places, with gaps."""

    crossings: Floats  # (rows + 1, columns + 1, 2); they run on through the gaps.
    support: float  # The share of the inner lines that was seen.
    light_lines: bool = False
    gaps: frozenset[int] = frozenset()  # Places that hold no cell, counted row by row as in `Layout.gaps`.
    is_part: bool = False  # Whether it belongs to a larger puzzle, whose whole was not found.
    glyphs: Floats | None = None  # If its cells are uneven, as in a terminal: where their middles stand.

    @property
    def rows(self) -> int:
        return len(self.crossings) - 1


@cache
def cell_depths(side: int, gaps: frozenset[int]) -> Image:
    """For each place of a grid: 0 in a gap, 1 on the rim, and 2 in the core. The array is shared."""
    cells = np.ones((side, side), np.uint8)
    cells.flat[list(gaps)] = 0
    return np.asarray(cells + cv2.erode(cells, np.ones((3, 3), np.uint8), borderValue=(0,)))


def grid_within(corners: Floats, cells: int) -> Floats:
    """The crossings of a flat grid with these corners."""
    square = np.array([[0, 0], [cells, 0], [cells, cells], [0, cells]], np.float32)
    return project(flat_crossings(cells, cells), cv2.getPerspectiveTransform(square, corners))


def within(points: Floats, shape: tuple[int, ...], margin: float = 0) -> Floats:
    x = points[..., 0]
    y = points[..., 1]
    inside: Floats = (np.minimum(x, y) >= margin) & (x < shape[1] - margin) & (y < shape[0] - margin)
    return inside


def outside(crossings: Floats, shape: tuple[int, ...]) -> Floats:
    """Which cells, row by row, have their middle out of the picture, or so near its edge that a digit would be cut."""
    return ~within(centres_of(crossings).reshape(-1, 2), shape, 0.15 * cell_size(crossings))
