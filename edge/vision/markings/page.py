"""All that a page shows about its rules. The cheap measures are taken at once, and the dear ones when asked for."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from edge.contract.grid import USUAL_SIZE
from edge.vision.cells.labels import GLYPHS, Ink
from edge.vision.cells.observation import CellReading
from edge.vision.flatten import grey_of
from edge.vision.locate.lattice import Lattice
from edge.vision.markings.close_look import (
    CONVINCING_SUMS_SHARE,
    CloseLook,
    clear_sums_share,
    look_again,
    read_corners,
    read_sites,
    turns_of_sums,
)
from edge.vision.markings.glance import may_have_marks, may_have_sums
from edge.vision.markings.labels import Mark
from edge.vision.markings.segments import Segments, segments_of
from edge.vision.markings.walls import wall_inks
from edge.vision.types import Floats, Image

FEW_DIGITS_SHARE = 0.1  # Of the cells. Fewer digits make no puzzle by themselves, nor say which way is up.
CLASSIC_DIGITS_SHARE = 0.2  # Of the cells. No classic has fewer than 17 givens.
CLEAR_CHANCE = 0.99
NO_SYMBOL_ODDS = -3  # The log odds below which the marks model is believed that a cell has no digit.
_ROUND_GLYPHS = (GLYPHS.index("0"), GLYPHS.index("O"))
_IN_CELLS = (Mark.CIRCLE, Mark.SQUARE, Mark.ARROWHEAD)
_BETWEEN_CELLS = (Mark.LINE, Mark.DOT, Mark.SIGN, Mark.LETTER)


@dataclass(frozen=True, eq=False)
class Markings:
    image: Image
    cells: CellReading
    gaps: frozenset[int]
    walls: Floats  # (segments,): the weight of each, as a width of black in cells.
    faintest: Floats  # The same by its lightest part alone, for digits that fill their cells.
    filled: Floats  # (cells,): whether each holds a digit.
    is_busy: bool  # Whether a glance shows anything that may be a cage or another mark.

    @property
    def size(self) -> int:
        """The number of rows, and of columns."""
        return self.cells.shape[0]

    @property
    def segments(self) -> Segments:
        return segments_of(*self.cells.shape)

    @property
    def turns(self) -> int:
        """Quarter turns, anticlockwise, by which the cage sums lie. A killer may have no other digits to go by."""
        if not self.is_busy or _clear_digits_share(self.cells) >= FEW_DIGITS_SHARE:
            return 0
        if clear_sums_share(self.close_look.corners) > CONVINCING_SUMS_SHARE:
            return 0
        return turns_of_sums(self._grey, self.cells.crossings, self.cells.dark)

    @property
    def phantoms(self) -> Floats:
        """(size, size): cells with only a mark in them, such as an arrow's head, which was taken for something more."""
        if self.gaps or not (self.is_busy or _clear_digits_share(self.cells) < CLASSIC_DIGITS_SHARE):
            return np.zeros(self.cells.shape, bool)
        look = self.close_look
        is_marked = np.max([look.in_cells(mark) for mark in _IN_CELLS], axis=0) > 0
        is_marked |= cv2.dilate(look.sites[..., _BETWEEN_CELLS].max(axis=2), np.ones((3, 3)))[2:-2:2, 2:-2:2] > 0
        seems_bare = self.cells.inks[:, Ink.BLANK].reshape(self.cells.shape) > CLEAR_CHANCE
        if self.size > USUAL_SIZE:  # Its symbols may include an O or a 0, which is just a circle.
            is_marked &= ~np.isin(self.cells.glyphs.argmax(axis=1), _ROUND_GLYPHS).reshape(self.cells.shape)
        return np.asarray(is_marked & ~seems_bare & (look.in_cells(Mark.SYMBOL) < NO_SYMBOL_ODDS))

    @cached_property
    def close_look(self) -> CloseLook:
        place = (self._grey, self.cells.crossings, self.cells.dark)
        return CloseLook(read_sites(*place), look_again(*place, read_corners(*place)))

    @cached_property
    def _grey(self) -> Image:
        return grey_of(self.image)


def read_markings(image: Image, cells: CellReading, lattice: Lattice) -> Markings:
    level = grey_of(cells.paper.reshape(*cells.shape, 3))
    inks = wall_inks(cells.flat, level)
    ordered = np.sort(inks)
    walls = ordered[:, :3].mean(axis=1)  # Hardly a digit reaches the lightest parts.
    ink = cells.ink_logits.argmax(axis=1)
    filled = (ink == Ink.PRINT) | (ink == Ink.HAND)
    written = ((ink == Ink.HAND) | (ink == Ink.NOTES)).reshape(cells.shape)
    is_bare = _clear_digits_share(cells) < FEW_DIGITS_SHARE
    is_busy = is_bare or may_have_sums(cells.flat, level) or may_have_marks(inks, written)
    return Markings(image, cells, lattice.gaps, walls, ordered[:, 0], filled, is_busy and not lattice.gaps)


def _clear_digits_share(cells: CellReading) -> float:
    """Of the cells. A sum that lies on its side may pass for a digit, but seldom for a clear one."""
    return float((cells.inks[:, Ink.PRINT] + cells.inks[:, Ink.HAND] > CLEAR_CHANCE).mean())
