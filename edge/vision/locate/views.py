"""What the finder network is shown, and what it answers. Training and scanning share this."""

import math
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import cv2
import numpy as np

from edge.vision.cells.model import shipped
from edge.vision.flatten import project
from edge.vision.locate.lattice import within
from edge.vision.locate.levels import Pyramid, rescaled
from edge.vision.locate.parameters import LEAST_CORE_LOGIT, LEAST_CORE_SITES, WIDE_PX
from edge.vision.types import Floats, Image

STRIDE_PX = 4  # The network answers once for each square of this side: a *site*.
BLOCK_PX = 32  # The sides of a view are multiples of this.
PITCH_PX = 15  # The side of a cell in a close view.
UNSEEN = 64  # What stands for the world beyond the picture. No real patch is evenly of this level.
_MARGIN_CELLS = 2  # Both sides together.
_LEAST_PITCH_PX = 13.5  # Cells are made a little smaller if that saves a block.
_LONGEST_VIEW = 3  # Times the side of the square. A long strip is shrunk further.
_SHARPNESS = 1.1  # A view may be sampled from a halving that has a little less detail than it could show.
_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
_AROUND_PX = 15
_CONTRAST_SITES = 7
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


@dataclass(frozen=True, eq=False)
class View:
    """A part of a picture, and what the network made of it."""

    grey: Image
    seen: Image  # For each site, whether it is in the picture.
    outputs: Floats  # (`Output`, row, column)
    to_picture: Floats

    @cached_property
    def cores(self) -> list[Image]:
        """The sites of each piece of core, largest first."""
        labels = cv2.connectedComponents(((self.outputs[Output.CORE] > 0) & self.seen).view(np.uint8), None, 4)[1]
        areas = np.bincount(labels.ravel())[1:]
        pieces = (labels == label + 1 for label in np.argsort(-areas) if areas[label] >= LEAST_CORE_SITES)
        return [core for core in pieces if self.mean(Output.CORE, core) > LEAST_CORE_LOGIT]

    def mean(self, output: Output, sites: Image) -> float:
        return cv2.mean(self.outputs[output], sites.view(np.uint8))[0]

    def pitch(self, sites: Image) -> float:
        """The side of a cell there, in sites."""
        return math.exp(self.mean(Output.PITCH, sites)) * PITCH_PX / STRIDE_PX

    def in_picture(self, sites: Floats) -> Floats:
        """Where points lie that are given as a column and a row of sites."""
        return project(sites * STRIDE_PX + (STRIDE_PX - 1) / 2, self.to_picture)


def normalised(grey: Image, seen: Image) -> Image:
    """As int8: each pixel against those round it, so that light does not count and a faint line still shows."""
    unseen = ~seen
    levels = grey.copy()
    levels[unseen] = round(cv2.mean(grey, seen.view(np.uint8))[0])
    detail = levels - cv2.boxFilter(levels, cv2.CV_32F, (_AROUND_PX, _AROUND_PX))
    size = abs(detail)
    by_site = cv2.resize(size, None, None, 1 / STRIDE_PX, 1 / STRIDE_PX, cv2.INTER_AREA)
    size += cv2.resize(cv2.blur(by_site, (_CONTRAST_SITES, _CONTRAST_SITES)) + _NOISE_LEVELS, size.shape[::-1])
    view = cv2.divide(detail, size, scale=127, dtype=cv2.CV_8S)
    view[unseen] = UNSEEN
    return view


def wide_view(pyramid: Pyramid, size_px: int) -> View:
    """All of the picture, with the area of a square of this side."""
    height, width = pyramid.grey.shape
    shrink = max(math.sqrt(height * width), max(height, width) / _LONGEST_VIEW) / size_px
    level, halvings = pyramid.level_for(shrink * _SHARPNESS)
    size = [max(round(side / shrink), 1) for side in (width, height)]
    padded = [_whole_blocks(side + 2 * STRIDE_PX) for side in size]
    left, top = ((whole - side) // 2 for whole, side in zip(padded, size, strict=True))
    grey = np.zeros(padded[::-1], np.uint8)
    seen = np.zeros(padded[::-1], bool)
    part = np.s_[top : top + size[1], left : left + size[0]]
    grey[part], seen[part] = cv2.resize(level, size), True
    place = (_SQUARE * size + np.array([left, top]) - 0.5).astype(np.float32)
    picture = (_SQUARE * level.shape[::-1] * 2**halvings - 0.5).astype(np.float32)
    return _view(grey, seen, cv2.getPerspectiveTransform(place, picture), "first" if size_px == WIDE_PX else "later")


def close_view(pyramid: Pyramid, corners: Floats, cells: Floats) -> View:
    """A grid of so many cells across and down, squared up to cells of about `PITCH_PX`, with a cell round it."""
    size = [_whole_blocks((count + _MARGIN_CELLS) * _LEAST_PITCH_PX) for count in cells]
    pitch_px = min(PITCH_PX, *(size / (cells + _MARGIN_CELLS)))
    place = ((_SQUARE - 0.5) * cells * pitch_px + np.array(size) / 2 - 0.5).astype(np.float32)
    level, halvings = pyramid.level_for(math.sqrt(cv2.contourArea(corners) / cv2.contourArea(place)) * _SHARPNESS)
    from_level = cv2.getPerspectiveTransform(rescaled(corners, halvings), place)
    grey = cv2.warpPerspective(level, from_level, size, borderMode=cv2.BORDER_REPLICATE)
    to_picture = cv2.getPerspectiveTransform(place, corners)
    seen = np.ones_like(grey)
    if not within(project(_SQUARE * size, to_picture), pyramid.grey.shape).all():
        seen = cv2.warpPerspective(np.ones_like(level), from_level, size, flags=cv2.INTER_NEAREST)
    return _view(grey, seen.view(bool), to_picture, "later")


def _whole_blocks(length_px: float) -> int:
    return math.ceil(length_px / BLOCK_PX) * BLOCK_PX


def _view(grey: Image, seen: Image, to_picture: Floats, purpose: str) -> View:
    """First views have a copy of the network to themselves, whose input then keeps its shape from frame to frame."""
    outputs = shipped("finder", purpose).logits(normalised(grey, seen)[None])[0]
    middles = np.s_[STRIDE_PX // 2 :: STRIDE_PX]
    return View(grey, seen[middles, middles].copy(), outputs.transpose(2, 0, 1).copy(), to_picture)
