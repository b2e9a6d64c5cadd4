"""What the finder network is shown, and what it answers. Training and scanning share this."""

import math
from dataclasses import dataclass
from enum import IntEnum

import cv2
import numpy as np

from edge.vision.cells.model import shipped
from edge.vision.flatten import project
from edge.vision.locate.levels import Pyramid, rescaled
from edge.vision.types import Floats, Image

STRIDE_PX = 4  # The network answers once for each square of this side: a *site*.
BLOCK_PX = 32  # The sides of a view are multiples of this.
PITCH_PX = 15  # The side of a cell in a close view.
UNSEEN = 64  # What stands for the world beyond the picture. No real patch is evenly of this level.
_MARGIN_CELLS = 2.5  # Both sides together.
_LONGEST_VIEW = 3  # Times the side of the square. A long strip is shrunk further.
_SHARPNESS = 1.1  # A view may be sampled from a halving that has a little less detail than it could show.
_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
_AROUND_PX = 15
_CONTRAST_PX = 31
_NOISE_LEVELS = 1.5


class Output(IntEnum):
    """For each site. The first two are logits."""

    INSIDE = 0  # It lies in a cell of a puzzle.
    CORE = 1  # That cell is not on the puzzle's rim. So the cores of two puzzles never touch.
    PITCH = 2  # The log of a cell's side, in units of `PITCH_PX`.
    ACROSS_COS = 3  # Its place within the cell, as an angle: 0 on the left line, and half a turn in the middle.
    ACROSS_SIN = 4
    DOWN_COS = 5
    DOWN_SIN = 6


def normalised(grey: Image, seen: Image) -> Image:
    """As int8: each pixel against those round it, so that light does not count and a faint line still shows."""
    levels = np.where(seen, grey, np.float32(cv2.mean(grey, seen.view(np.uint8))[0]))
    detail = levels - cv2.blur(levels, (_AROUND_PX, _AROUND_PX))
    size = abs(detail)
    usual = cv2.blur(size, (_CONTRAST_PX, _CONTRAST_PX)) + _NOISE_LEVELS
    return np.where(seen, (127 * detail / (size + usual)).astype(np.int8), np.int8(UNSEEN))


@dataclass(frozen=True, eq=False)
class View:
    """A part of a picture, and what the network made of it."""

    grey: Image
    seen: Image  # For each site, whether it is in the picture.
    outputs: Floats  # (row, column, `Output`)
    _to_picture: Floats

    def in_picture(self, sites: Floats) -> Floats:
        """Where points lie that are given as a column and a row of sites."""
        return project((sites + 0.5) * STRIDE_PX - 0.5, self._to_picture)


def wide_view(pyramid: Pyramid, size_px: int) -> View:
    """All of the picture, with the area of a square of this side."""
    height, width = pyramid.grey.shape
    shrink = max(math.sqrt(height * width) / size_px, max(height, width) / size_px / _LONGEST_VIEW)
    size = [max(round(side / shrink), 1) for side in (width, height)]
    padded = [_whole_blocks(side + 2 * STRIDE_PX) for side in size]
    picture = (np.array([width, height]) * _SQUARE - 0.5).astype(np.float32)
    place = (size * _SQUARE + np.subtract(padded, size) // 2 - 0.5).astype(np.float32)
    return _view(pyramid, picture, place, padded, shrink)


def close_view(pyramid: Pyramid, corners: Floats, cells: Floats) -> View:
    """A grid of so many cells across and down, squared up to cells of `PITCH_PX`, and a cell or two round it."""
    size = [_whole_blocks((count + _MARGIN_CELLS) * PITCH_PX) for count in cells]
    place = ((_SQUARE - 0.5) * cells * PITCH_PX + np.array(size) / 2 - 0.5).astype(np.float32)
    return _view(pyramid, corners, place, size, math.sqrt(cv2.contourArea(corners) / cv2.contourArea(place)))


def _whole_blocks(length_px: float) -> int:
    return math.ceil(length_px / BLOCK_PX) * BLOCK_PX


def _view(pyramid: Pyramid, corners: Floats, place: Floats, size: list[int], shrink: float) -> View:
    """`corners` of the picture come to lie at `place` in the view."""
    level, halvings = pyramid.level_for(shrink * _SHARPNESS)
    from_level = cv2.getPerspectiveTransform(rescaled(corners, halvings), place)
    grey = cv2.warpPerspective(level, from_level, size, borderMode=cv2.BORDER_REPLICATE)
    seen = cv2.warpPerspective(np.ones_like(level), from_level, size, flags=cv2.INTER_NEAREST).view(bool)
    outputs = shipped("finder").logits(normalised(grey, seen)[None])[0]
    middles = np.s_[STRIDE_PX // 2 :: STRIDE_PX]
    return View(grey, seen[middles, middles], outputs, cv2.getPerspectiveTransform(place, corners))
