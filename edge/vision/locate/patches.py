"""Where a wide view shows something like a puzzle."""

from dataclasses import dataclass

import cv2
import numpy as np

from edge.vision.flatten import project
from edge.vision.locate.levels import Pyramid
from edge.vision.locate.parameters import WIDE_PX
from edge.vision.locate.views import View, wide_view
from edge.vision.types import Floats, Image

_DIAGONALS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], np.float32)
_MOST_CELLS = 23
_FULL_SHARE = 0.86  # Of its hull. A core that fills less is too ragged to show a slant, and gets a rectangle.


@dataclass(frozen=True, eq=False)
class Patch:
    """A rough place for a grid. Only a close view can tell whether one is there."""

    corners: Floats  # Clockwise, in the picture.
    cells: Floats  # About how many there are, across and down.


def glimpse(grey: Image) -> list[Patch]:
    """A cheap look at a live frame of any size."""
    view = wide_view(Pyramid(grey), WIDE_PX)
    return [patch_of(view, core) for core in view.cores]


def patch_of(view: View, core: Image) -> Patch:
    """The least quadrilateral round the core, grown by the cell that lies round that."""
    rim = cv2.convexHull(cv2.findNonZero(core.view(np.uint8))).astype(np.float32)
    hull = cv2.convexHull((rim + _DIAGONALS / 2).reshape(-1, 2))
    is_full = np.count_nonzero(core) > _FULL_SHARE * cv2.contourArea(hull)
    corners = cv2.approxPolyN(hull, 4).reshape(4, 2) if is_full else cv2.boxPoints(cv2.minAreaRect(hull))
    corners = corners[(np.arange(4) + corners.sum(axis=1).argmin()) % 4]  # From the top left, as most puzzles are held.
    sides = np.linalg.norm(corners - corners[[1, 2, 3, 0]], axis=1)
    cells = ((sides[:2] + sides[2:]) / (2 * view.pitch(core))).clip(1, _MOST_CELLS)
    grown = project(_DIAGONALS * (cells + 2), cv2.getPerspectiveTransform(_DIAGONALS * cells, corners))
    return Patch(view.in_picture(grown), cells + 2)
