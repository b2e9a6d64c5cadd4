"""Reads one cell's ink with the tile network. It never sees the puzzle, or any other cell."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from edge.vision.cells import model, tiles
from edge.vision.cells.labels import GLYPH, GLYPHS, INK, RARITY, Ink
from edge.vision.ink.change import SLACK, STROKE_SHARE, strokes
from edge.vision.ink.crossing_out import hull
from edge.vision.ink.picture import PITCH, RIM, SIDE
from edge.vision.types import Floats, Image

PAPER_LEVEL = 230
VIEW_HEIGHTS_CELLS = (0.52, 0.66)  # A mark is also read in the middle of a clean cell, at each of these sizes.
FAINT_PARTS = 0.7  # A pencil stroke fades in places, so a mark is cut out with thresholds this much lower.
LINE_INK = 60  # Of that cell's lines.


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

    def in_place(self, ink: Image, faintest: float) -> InkReading:
        """Its size and its place in the cell tell a digit from a note."""
        outputs = self._outputs([ink, *_redrawn(ink, strokes(ink, FAINT_PARTS * faintest, FAINT_PARTS * STROKE_SHARE))])
        return InkReading(model.softmax(outputs[:1, INK])[0], self._symbols(outputs))

    def enlarged(self, alone: Image, whole: Image, mark: Image) -> InkReading:
        """For a small digit beside a crossing-out. `mark` is its mask, and is not empty.

        The new ink `alone` lacks what lies on older strokes, and the `whole` cell has too much, so both are read.
        """
        outputs = self._outputs([*_redrawn(alone, mark), *_redrawn(whole, cv2.erode(hull(mark), SLACK) | mark)])
        return InkReading(model.softmax(outputs[:, INK]).mean(axis=0), self._symbols(outputs))

    def _outputs(self, views: Sequence[Image]) -> Floats:
        small = np.array([cv2.resize(view, (tiles.TILE, tiles.TILE), interpolation=cv2.INTER_AREA) for view in views])
        grey = (PAPER_LEVEL - small * np.float32(PAPER_LEVEL / 255)).astype(np.uint8)
        return model.shipped().logits(tiles.Shades(grey).normalised(self._page_contrast))

    def _symbols(self, outputs: Floats) -> Floats:
        odds = outputs[:, GLYPH].mean(axis=0)[self._glyphs] + RARITY[self._glyphs]
        chances: Floats = model.softmax(odds[None])[0]
        return chances


def _redrawn(ink: Image, mark: Image) -> list[Image]:
    left, top, width, height = cv2.boundingRect(mark)
    if not height:
        return []
    alone = cv2.bitwise_and(ink, cv2.dilate(mark, SLACK))
    middle = np.array([left + (width - 1) / 2, top + (height - 1) / 2])
    views = []
    for cells in VIEW_HEIGHTS_CELLS:
        scale = cells * PITCH / max(height, 0.8 * width)
        moved = np.column_stack([scale * np.eye(2), (SIDE - 1) / 2 - scale * middle])
        view = cv2.warpAffine(alone, moved, (SIDE, SIDE), flags=cv2.INTER_CUBIC)
        view[[RIM - 1, RIM, -RIM - 1, -RIM]] = view[:, [RIM - 1, RIM, -RIM - 1, -RIM]] = LINE_INK
        views.append(view)
    return views
