"""What a page shows of its rules: what the role network saw, and a close look when that is asked for."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from edge.contract.grid import USUAL_SIZE
from edge.vision.cells.labels import GLYPHS, Ink, Trait
from edge.vision.cells.model import sigmoid
from edge.vision.cells.observation import CellReading
from edge.vision.flatten import grey_of
from edge.vision.markings.close_look import (
    CONVINCING_SUMS_SHARE,
    CloseLook,
    clear_sums_share,
    look_again,
    read_corners,
    read_sites,
    turns_of_sums,
)
from edge.vision.markings.labels import Mark
from edge.vision.markings.segments import Segments, segments_of
from edge.vision.types import Floats, Image

FEW_DIGITS_SHARE = 0.1  # Of the cells. Fewer digits make no puzzle by themselves, nor say which way is up.
CLASSIC_DIGITS_SHARE = 0.2  # Of the cells. No classic has fewer than 17 givens.
FEW_BORDERS_SHARE = 0.1  # Of the segments. The boxes of a 9 x 9 take a quarter.
FEWEST_MARKED_CELLS = 2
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

    @property
    def size(self) -> int:
        """The number of rows, and of columns."""
        return self.cells.shape[0]

    @property
    def segments(self) -> Segments:
        return segments_of(*self.cells.shape)

    @cached_property
    def filled(self) -> Floats:
        """Whether each cell holds a digit."""
        ink = self.cells.ink_logits.argmax(axis=1)
        return np.asarray((ink == Ink.PRINT) | (ink == Ink.HAND))

    @property
    def borders(self) -> Floats:
        """For each segment, the role network's log odds that it is drawn as the border of a box or a region."""
        return self._on_segments(Trait.BORDER_BELOW, Trait.BORDER_RIGHT)

    @property
    def cage_borders(self) -> Floats:
        """The same, that it divides two cages."""
        return self._on_segments(Trait.CAGE_BELOW, Trait.CAGE_RIGHT)

    @property
    def has_borders(self) -> bool:
        """Whether any boxes, regions or cages are drawn."""
        return bool((np.maximum(self.borders, self.cage_borders) > 0).mean() > FEW_BORDERS_SHARE)

    @cached_property
    def shaded(self) -> Floats:
        """For each cell, the chance that it is shaded, outlined or ruled through for some rule."""
        return sigmoid(self.cells.traits[:, Trait.SHADED])

    @cached_property
    def marked(self) -> Floats:
        """For each cell, the chance that it has a cage or touches another mark."""
        return sigmoid(self.cells.traits[:, Trait.MARKED])

    @cached_property
    def is_busy(self) -> bool:
        """Whether the page is worth a close look."""
        is_bare = _clear_digits_share(self.cells) < FEW_DIGITS_SHARE
        return not self.gaps and (is_bare or bool(self.marked.sum() >= FEWEST_MARKED_CELLS))

    def _on_segments(self, below: Trait, right: Trait) -> Floats:
        traits = self.cells.traits.reshape(*self.cells.shape, -1)
        return np.concatenate([traits[:-1, :, below].ravel(), traits[:, :-1, right].T.ravel()])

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


def _clear_digits_share(cells: CellReading) -> float:
    """Of the cells. A sum that lies on its side may pass for a digit, but seldom for a clear one."""
    return float((cells.inks[:, Ink.PRINT] + cells.inks[:, Ink.HAND] > CLEAR_CHANCE).mean())
