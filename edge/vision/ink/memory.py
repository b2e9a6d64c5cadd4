"""The last picture of each cell of a page, and how a new picture differs from it."""

from collections.abc import Collection
from typing import NamedTuple

import cv2
import numpy as np

from edge.vision.ink.change import LEAST_PX, CellChange, beyond, cell_change
from edge.vision.ink.cover import KnownLines, under_thin_pen
from edge.vision.ink.picture import INSET, MARGIN, PITCH, InkPicture, cell_area, cell_means
from edge.vision.types import Floats, Image

PEN_TIP_PX = 10  # Of new ink on a cell's lines.
THICKEST_STROKE_PX = 6
PEN_SHARE = 0.6  # A pen has less than this share of the paper's brightness.


class Comparison(NamedTuple):
    hidden: frozenset[int]
    veiled: frozenset[int]  # These have never shown their lines: something has lain there all along, or a deep shadow.
    changes: dict[int, CellChange]  # Of the cells in view. One that is seen for the first time has changed.
    is_blurred: bool = False


class InkMemory:
    def __init__(self, first: InkPicture, hidden: frozenset[int]) -> None:
        self.known = InkPicture(first.ink.copy(), first.ground.copy())
        self.faintest = first.faintest
        self.never_seen = set(hidden)
        self._lines: KnownLines | None = None
        self._beside_hidden: Floats = np.zeros(first.paper.size, bool)  # At the last comparison.

    def compare(self, now: InkPicture, doubted: Collection[int] = ()) -> Comparison:
        """The `doubted` places count as changed, however little they differ."""
        if self._lines is None:
            self._lines = KnownLines(self.known)
        hidden, framed, is_blurred = self._lines.cover(now)
        if is_blurred:
            return Comparison(frozenset(range(len(hidden))), frozenset(), {}, is_blurred=True)
        faintest = _for_each_pixel(now.faintest.reshape(now.shape))
        added = beyond(now.smooth, self.known.smooth, faintest)
        hidden |= _pixels_in_cells(under_thin_pen(added)) > 0
        differing = _pixels_in_cells(added | beyond(self.known.smooth, now.smooth, faintest)) >= LEAST_PX
        unveiled = {place for place in self.never_seen if framed[place]}
        wanted = unveiled | (set(doubted) - self.never_seen)
        differing[list(wanted)] = True
        self._beside_hidden = cv2.dilate(hidden.reshape(now.shape).astype(np.uint8), np.ones((3, 3))).ravel() > 0
        changes = {}
        for place in np.flatnonzero(differing & ~hidden).tolist():
            change = cell_change(self.known.cell(place), now.cell(place), now.faintest[place])
            if self._is_pen_tip(change, now, place):
                hidden[place] = True
            elif change.is_real or place in wanted:
                changes[place] = change
        return Comparison(frozenset(np.flatnonzero(hidden).tolist()), frozenset(self.never_seen - unveiled), changes)

    def remember(self, place: int, now: InkPicture) -> None:
        area = cell_area(place, now.shape[1], rim=2)
        if self._beside_hidden[place] and place not in self.never_seen:
            # A hand's edge may lie along one of its lines, so those only ever gain ink.
            self.known.ink[area] = np.maximum(self.known.ink[area], now.ink[area])
            area = cell_area(place, now.shape[1], rim=-INSET)
        self.known.ink[area] = now.ink[area]
        if place in self.never_seen:
            self.never_seen.remove(place)
            self.known.ground[area] = now.ground[area]
            self._lines = None
        self.known = InkPicture(self.known.ink, self.known.ground)

    def _is_pen_tip(self, change: CellChange, now: InkPicture, place: int) -> bool:
        """A tip is too thin to hide a line. It shows as new ink that leads to a hidden cell, or to the pen itself."""
        may_lead_to_a_pen = self._beside_hidden[place] or (
            _has_dark_neighbour(now, place) and not _has_dark_neighbour(self.known, place)
        )
        return bool(may_lead_to_a_pen) and (
            change.rim_px >= PEN_TIP_PX or (change.added_px > 0 and change.thickness_px > THICKEST_STROKE_PX)
        )


def _has_dark_neighbour(picture: InkPicture, place: int) -> bool:
    """Whether something wide and dark lies on the cell's lines or just outside them. A scribble lies within."""
    around = picture.ground[cell_area(place, picture.shape[1], MARGIN)].copy()
    around[MARGIN + INSET : -MARGIN - INSET, MARGIN + INSET : -MARGIN - INSET] = 255
    return bool(around.min() < PEN_SHARE * picture.paper.flat[place])


def _pixels_in_cells(mask: Image) -> Floats:
    return np.asarray(cell_means(mask, INSET).ravel() * ((PITCH - 2 * INSET) ** 2 / 255))


def _for_each_pixel(cells: Floats) -> Image:
    pixels = cv2.resize(cells.clip(max=255).astype(np.uint8), None, fx=PITCH, fy=PITCH, interpolation=cv2.INTER_NEAREST)
    return cv2.copyMakeBorder(pixels, MARGIN, MARGIN, MARGIN, MARGIN, cv2.BORDER_REPLICATE)
