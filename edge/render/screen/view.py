"""The camera's view, closed in on the puzzles, with the marks on each."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from msgspec.structs import replace

from edge.render.marks import draw_grid
from edge.render.placed import Placed
from edge.render.screen.style import BACKGROUND, CARD, TEXT, fill, fitting, rounded, write
from edge.vision.flatten import corners_of
from edge.vision.types import Floats, Image

_ROOM = 1.16  # A new crop is this many times as large as the puzzles in it.
_LOOSEST = 1.5  # The crop follows the puzzles only when they leave it, or it is this many times too large.


class Crop(NamedTuple):
    """In the frame's pixels."""

    left: int
    top: int
    width: int
    height: int


class View:
    """It keeps its crop from frame to frame, so that the picture stands still while the page is nudged."""

    def __init__(self) -> None:
        self._crop: Crop | None = None

    def draw(self, area: Image, picture: Image | None, placed: Sequence[Placed]) -> None:
        if picture is None or not placed:
            self._crop = None
        if picture is None:
            fill(area, CARD)
            return
        height, width = picture.shape[:2]
        crossings = [item.crossings(width, height) for item in placed]
        if crossings:
            self._crop = self._cropped(crossings, width, height, area.shape[1] / area.shape[0])
        crop = self._crop or Crop(0, 0, width, height)
        part = picture[crop.top : crop.top + crop.height, crop.left : crop.left + crop.width]
        shown = _letterboxed(area, part)
        scale = np.array([shown.shape[1] / crop.width, shown.shape[0] / crop.height])
        for item, points in zip(placed, crossings, strict=True):
            # Only a solution's digits would be painted on a hand, and a new cover means making the marks anew.
            covered = item.covered if item.grid.solution else frozenset()
            in_view = (points + 0.5 - (crop.left, crop.top)) * scale - 0.5
            # The board shows the rules, and tinting them here would cost more than all the rest.
            draw_grid(shown, replace(item.grid, houses=[], constraints=[]), in_view, halo=False, covered=covered)

    def _cropped(self, crossings: list[Floats], width: int, height: int, aspect: float) -> Crop:
        corners = np.concatenate([corners_of(points) for points in crossings]).clip(0, (width, height))
        (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
        down = max(_ROOM * max(bottom - top, (right - left) / aspect), height / 8, 1)
        size = min(width, max(1, round(down * aspect))), min(height, round(down))
        if (old := self._crop) and old.left + old.width <= width and old.top + old.height <= height:
            is_inside = old.left <= left and right <= old.left + old.width
            is_inside &= old.top <= top and bottom <= old.top + old.height
            if is_inside and old.height <= _LOOSEST * size[1]:
                return old
        return Crop(
            round(np.clip((left + right - size[0]) / 2, 0, width - size[0])),
            round(np.clip((top + bottom - size[1]) / 2, 0, height - size[1])),
            *size,
        )


def draw_notice(area: Image, notice: str, scale: float) -> None:
    """A dark label along the foot of the view."""
    height, width = area.shape[:2]
    margin, depth = round(10 * scale), round(52 * scale)
    label = area[max(0, height - margin - depth) : height - margin, margin : width - margin]
    rounded(label, BACKGROUND, margin)
    size = fitting(notice, round(28 * scale), label.shape[1] - 2 * margin)
    write(label, notice, size, (label.shape[1] // 2, len(label) // 2), TEXT, "centre")


def _letterboxed(area: Image, picture: Image) -> Image:
    """Puts the whole picture in the middle of the area, between bars, and returns that part."""
    scale = min(area.shape[0] / picture.shape[0], area.shape[1] / picture.shape[1])
    height, width = (max(1, round(side * scale)) for side in picture.shape[:2])
    top, left = (area.shape[0] - height) // 2, (area.shape[1] - width) // 2
    for bar in (area[:top], area[top + height :], area[:, :left], area[:, left + width :]):
        fill(bar, CARD)
    shown = area[top : top + height, left : left + width]
    cv2.resize(picture, (width, height), dst=shown, interpolation=cv2.INTER_LINEAR)
    return shown
