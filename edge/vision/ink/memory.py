"""The last picture of each cell of a page, and how a new picture differs from it."""

from typing import NamedTuple

import cv2
import numpy as np

from edge.vision.ink.change import LEAST_PX, CellChange, beyond, cell_change
from edge.vision.ink.cover import KnownLines, under_thin_pen
from edge.vision.ink.picture import INSET, MARGIN, PITCH, InkPicture, cell_area, cell_means
from edge.vision.types import Floats, Image

PEN_TIP_PX = 10  # A tip is too thin to hide a line. It shows as new ink that comes in from a hidden cell.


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

    def compare(self, now: InkPicture) -> Comparison:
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
        differing[list(unveiled)] = True
        beside_hidden = cv2.dilate(hidden.reshape(now.shape).astype(np.uint8), np.ones((3, 3))).ravel()
        changes = {}
        for place in np.flatnonzero(differing & ~hidden).tolist():
            change = cell_change(self.known.cell(place), now.cell(place), now.faintest[place])
            if change.rim_px >= PEN_TIP_PX and beside_hidden[place]:
                hidden[place] = True
            elif change.is_real or place in unveiled:
                changes[place] = change
        return Comparison(frozenset(np.flatnonzero(hidden).tolist()), frozenset(self.never_seen - unveiled), changes)

    def remember(self, place: int, now: InkPicture) -> None:
        area = cell_area(place, now.shape[1], rim=2)
        self.known.ink[area] = now.ink[area]
        if place in self.never_seen:
            self.never_seen.remove(place)
            self.known.ground[area] = now.ground[area]
            self._lines = None
        self.known = InkPicture(self.known.ink, self.known.ground)


def _pixels_in_cells(mask: Image) -> Floats:
    return np.asarray(cell_means(mask, INSET).ravel() * ((PITCH - 2 * INSET) ** 2 / 255))


def _for_each_pixel(cells: Floats) -> Image:
    pixels = cv2.resize(cells.clip(max=255).astype(np.uint8), None, fx=PITCH, fy=PITCH, interpolation=cv2.INTER_NEAREST)
    return cv2.copyMakeBorder(pixels, MARGIN, MARGIN, MARGIN, MARGIN, cv2.BORDER_REPLICATE)
