"""Reads one cell's ink with the tile network. It never sees the puzzle, or any other cell."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from edge.vision.cells import mends, model, tiles
from edge.vision.cells.labels import GLYPH, GLYPHS, INK, RARITY, Ink
from edge.vision.ink.change import FRESH_SHARE, LEAST_PX, SLACK, STROKE_SHARE, inside, strokes, without
from edge.vision.ink.crossing_out import SMALL_DIGIT_PX, hull
from edge.vision.ink.picture import PITCH, RIM, SIDE
from edge.vision.types import Floats, Image

PAPER_LEVEL = 230
VIEW_HEIGHTS_CELLS = (0.52, 0.66)  # A mark is also read in the middle of a clean cell, at each of these sizes.
FAINT_PARTS = 0.7  # A pencil stroke fades in places, so a mark is cut out with thresholds this much lower.
LINE_INK = 60  # Of that cell's lines.
OLD_INK_SHARES = (0.35, 0.6)  # Ink that does not count is shown at each of these strengths.
# A replacement is read with each share of the old ink, and as if it had each height.
CLOSE_UPS = list(itertools.product((0.25, 0.5, 1.0), (0.27, 0.4)))
REPLACEMENT_ODDS = 0.0  # With higher log odds from the mends network, a replacement is read.


class InkReading(NamedTuple):
    inks: Floats  # The chance of each `Ink`.
    symbols: Floats  # The chance of each of the puzzle's symbols, if the cell holds one.

    @property
    def filled(self) -> float:
        return float(self.inks[Ink.PRINT] + self.inks[Ink.HAND])

    @property
    def likeliest(self) -> int:
        """The likeliest symbol's index."""
        return int(self.symbols.argmax())

    @property
    def chance(self) -> float:
        """That the cell holds the likeliest symbol."""
        return self.filled * float(self.symbols.max())


class InkReader:
    """`page_contrast` is that of the page's print, from 0 to 1. The network tells faint marks by it."""

    def __init__(self, symbols: Sequence[str], page_contrast: float) -> None:
        self._glyphs = [GLYPHS.index(symbol) for symbol in symbols]
        self._page_contrast = page_contrast

    def in_place(self, ink: Image, faintest: float, old: Image | None = None) -> InkReading:
        """Its size and its place in the cell tell a digit from a note. `old` is ink that does not count."""
        alone = ink if old is None else without(ink, old)
        mark = strokes(alone, FAINT_PARTS * faintest, FAINT_PARTS * STROKE_SHARE)
        views = [alone]
        if old is None or not old.any():
            views += _redrawn(alone, mark)
        else:
            for share in OLD_INK_SHARES:
                faded = _with_old_ink(ink, alone, share)
                views += [faded, *_redrawn(faded, hull(mark))]
        outputs = model.shipped().logits(_tiles(views, self._page_contrast))
        return InkReading(model.softmax(outputs[:1, INK])[0], self._symbols(outputs))

    def find_replacement(self, ink: Image, old: Image, faintest: float) -> Floats | None:
        """The middle of a small digit that is new, and stands beside one that is struck out."""
        alone = without(ink, old)
        ruled = cv2.max(alone, cv2.subtract(ink, inside(ink)))
        sites = _mends([ink, ruled])[0].mean(axis=0)
        new = strokes(alone, faintest, FRESH_SHARE)
        across, down = _pixels(mends.SITES).round().astype(int).T
        new_px = cv2.boxFilter(new // 255, -1, SMALL_DIGIT_PX, normalize=False)[down, across]
        odds, where = mends.locate(np.where(new_px >= LEAST_PX, sites, sites.min())[None])
        return _pixels(where[0]) if odds[0] > REPLACEMENT_ODDS else None

    def replacement(self, ink: Image, old: Image, middle: Floats) -> InkReading:
        """The small digit round that pixel, in close-up."""
        alone = without(ink, old)
        views = [
            _enlarged(_with_old_ink(ink, alone, share), middle, SIDE / (2 * height_cells * PITCH))
            for share, height_cells in CLOSE_UPS
        ]
        return InkReading(np.eye(len(Ink))[Ink.HAND], self._symbols(model.shipped().logits(_tiles(views))))

    def _symbols(self, outputs: Floats) -> Floats:
        odds = outputs[:, GLYPH].mean(axis=0)[self._glyphs] + RARITY[self._glyphs]
        chances: Floats = model.softmax(odds[None])[0]
        return chances


def _greys(views: Sequence[Image], side_px: int) -> Image:
    small = np.array([cv2.resize(view, (side_px, side_px), interpolation=cv2.INTER_AREA) for view in views])
    return (PAPER_LEVEL - small * np.float32(PAPER_LEVEL / 255)).astype(np.uint8)


def _tiles(views: Sequence[Image], page_contrast: float | None = None) -> Image:
    return tiles.Shades(_greys(views, tiles.TILE)).normalised(page_contrast)


def _mends(views: Sequence[Image]) -> tuple[Floats, Floats]:
    return mends.by_site(model.shipped("mends").logits(mends.views(_greys(views, mends.TILE))))


def _with_old_ink(whole: Image, alone: Image, share: float) -> Image:
    """The new ink alone lacks what lies on older strokes, and the whole cell has too much."""
    return cv2.addWeighted(whole, share, alone, 1 - share, 0)


def _pixels(from_middle_cells: Floats) -> Floats:
    return (SIDE - 1) / 2 + PITCH * from_middle_cells


def _enlarged(ink: Image, middle: Floats, scale: float) -> Image:
    moved = np.column_stack([scale * np.eye(2), (SIDE - 1) / 2 - scale * middle])
    return cv2.warpAffine(ink, moved, (SIDE, SIDE), flags=cv2.INTER_CUBIC)


def _redrawn(ink: Image, mark: Image) -> list[Image]:
    left, top, width, height = cv2.boundingRect(mark)
    if not height:
        return []
    alone = cv2.bitwise_and(ink, cv2.dilate(mark, SLACK))
    middle = np.array([left + (width - 1) / 2, top + (height - 1) / 2])
    views = []
    for cells in VIEW_HEIGHTS_CELLS:
        view = _enlarged(alone, middle, cells * PITCH / max(height, 0.8 * width))
        view[[RIM - 1, RIM, -RIM - 1, -RIM]] = view[:, [RIM - 1, RIM, -RIM - 1, -RIM]] = LINE_INK
        views.append(view)
    return views
