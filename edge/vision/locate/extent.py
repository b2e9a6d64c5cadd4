"""Where a grid ends: whether a guess should slide, grow or shrink to cover just the cells that are ruled.

A *band* is a column of cells (in direction 0) or a row (in direction 1). The first and last are those of the ring.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from edge.vision.locate.snapping import UNSEEN, Ruling
from edge.vision.types import Floats

BETTER_BAND = 0.2  # How much better ruled a band must be than the one that is given up for it.
BARE_BAND = 0.24  # The share of its lines that every band of a grid must show.
GOES_ON = 0.6  # Of the inner bands' lines and ink: a ring with this much is more of the same grid.
PEN_WEIGHT = 1.6  # A pen's line against that of the paper's squares.
FRAME_SHARE = 0.75  # Of its segments, for a border to count as drawn.


class Window(NamedTuple):
    """A square, in cells from a guess's top left."""

    left: int
    top: int
    cells: int


class Extent:
    def __init__(self, ruling: Ruling) -> None:
        self._ruling = ruling
        self._size = ruling.size
        self._lines = ruling.ruled[:, 1:-1].sum(axis=1) / (self._size - 1)  # (direction, band)
        # Text beside a grid, or the squares of the paper, can pass for thin lines but not for heavy ones.
        ink = np.where(ruling.seen, np.minimum(ruling.depths, ruling.usual), UNSEEN * ruling.usual)
        self._ink = ink.sum(axis=1) / ruling.usual.sum(axis=1)
        self._worth: list[list[float]] = ((self._lines + self._ink) / 2).tolist()

    @cached_property
    def _borders(self) -> Floats:
        """(direction, side, segment)."""
        return self._ruling.present[:, :: self._size, 1:-1]

    @cached_property
    def is_framed(self) -> bool:
        """Whether at least three borders are drawn."""
        return bool(np.sort(self._borders.sum(axis=2).ravel())[1] > FRAME_SHARE * self._size)

    @cached_property
    def _is_filled(self) -> Floats:
        """(direction, inner band). Borders on both sides vouch for a band that something covers."""
        return np.asarray((self._lines[:, 1:-1] >= BARE_BAND) | self._borders.all(axis=1))

    @property
    def is_ruled_throughout(self) -> bool:
        return bool(self._is_filled.all())

    @cached_property
    def _goes_on(self) -> Floats:
        """(direction, end): whether the lines run on through the ring, as far as the picture shows it."""
        ruling = self._ruling
        ink = np.minimum(ruling.stubs, ruling.usual).sum(axis=1) / ruling.usual.sum(axis=1)
        lines = (ruling.stubs > ruling.usual / 2).sum(axis=1) / (self._size + 1)
        is_ruled = self._lines[:, :: self._size + 1] > GOES_ON * self._lines[:, 1:-1].mean(axis=1, keepdims=True)
        # On squared paper the thin lines run on, but a border drawn in pen ends at the corner.
        borders = (ruling.stubs > ruling.usual / 2)[:, :: self._size].any(axis=1)
        return np.asarray((ink > GOES_ON) & borders & np.where(self._is_ring_seen, is_ruled, lines > GOES_ON))

    @cached_property
    def _is_ring_seen(self) -> Floats:
        return np.asarray(2 * self._ruling.seen[:, :, :: self._size + 1].sum(axis=1) > self._size)

    @property
    def ways_on(self) -> int:
        """In how many of the two directions the lines run on. One may be an app's keypad, or a table beneath."""
        return int(self._goes_on.any(axis=1).sum())

    def step(self) -> tuple[int, int]:
        """The move by a cell, across and down, that trades a bare band at one end for a ruled one at the other."""
        across, down = (_better_step(bands) for bands in self._worth)
        return across, down

    def grown(self) -> Window | None:
        """A larger square that takes in the ring where it is ruled."""
        if not (self._goes_on & self._is_ring_seen).any():
            return None
        if self._goes_on.all():
            return Window(-1, -1, self._size + 2)
        ends = self._goes_on + np.array(self._worth)[:, [0, -1]] / 2
        left, top = (-int(first > last) for first, last in ends.tolist())
        return Window(left, top, self._size + 1)

    def drawn_in_pen(self) -> Window | None:
        """On squared paper: the smaller square that heavier lines enclose."""
        weights = self._ruling.usual[:, :, 0]
        heavy = [np.flatnonzero(each > PEN_WEIGHT * min(each[0], each[-1])).tolist() for each in weights]
        if not all(heavy):
            return None
        rows, columns = (lines[-1] - lines[0] for lines in heavy)
        return Window(heavy[1][0], heavy[0][0], rows) if rows == columns else None

    def shrunk(self) -> Window | None:
        """A smaller square that leaves out bare bands, if both directions end in some."""
        # Where cells are ruled, a border does not vouch for bare bands all round: it is the edge of the page.
        bands = self._lines[:, 1:-1] >= BARE_BAND if self._ruling.support > 0.5 else self._is_filled
        spans = [np.flatnonzero(filled).tolist() for filled in bands]
        if not all(spans):
            return None
        cells = max(span[-1] - span[0] + 1 for span in spans)
        return Window(spans[0][0], spans[1][0], cells) if cells < self._size else None


def _better_step(bands: list[float]) -> int:
    back = bands[0] - bands[-2]
    forward = bands[-1] - bands[1]
    if max(back, forward) < BETTER_BAND:
        return 0
    return -1 if back > forward else 1
