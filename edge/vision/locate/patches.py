"""Where a wide view shows something like a puzzle."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from edge.vision.flatten import project
from edge.vision.locate.levels import Pyramid
from edge.vision.locate.parameters import LEAST_CORE_LOGIT, LEAST_CORE_SITES, WIDE_PX
from edge.vision.locate.views import Output, View, wide_view
from edge.vision.types import Floats, Image

_DIAGONALS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], np.float32)
_MOST_CELLS = 23
_QUAD_SHARE = 0.86  # Of a patch's hull. If the patch or its four corners cover less, it is no plain slanted square.


@dataclass(frozen=True, eq=False)
class Patch:
    """A rough place for a grid. Only a close view can tell whether one is there."""

    corners: Floats  # Clockwise, in the picture.
    cells: Floats  # About how many there are, across and down.


def glimpse(grey: Image) -> list[Patch]:
    """A cheap look at a live frame of any size."""
    return list(patches_in(wide_view(Pyramid(grey), WIDE_PX)))


def patches_in(view: View) -> Iterator[Patch]:
    """Largest first."""
    count, labels, sizes, _ = cv2.connectedComponentsWithStats(view.core.view(np.uint8), connectivity=4)
    areas = sizes[:, cv2.CC_STAT_AREA]
    for label in sorted(range(1, count), key=lambda label: -areas[label]):
        if areas[label] >= LEAST_CORE_SITES and view.mean(Output.CORE, core := labels == label) > LEAST_CORE_LOGIT:
            yield _patch(view, core)


def _patch(view: View, core: Image) -> Patch:
    """The core's outline, grown by the cell that lies round it."""
    pitch = view.pitch(core)
    rim = cv2.convexHull(cv2.findNonZero(core.view(np.uint8))).astype(np.float32)
    corners = _corners(cv2.convexHull((rim + _DIAGONALS / 2).reshape(-1, 2))[:, 0], np.count_nonzero(core))
    top, right, bottom, left = (math.dist(*ends) for ends in pairwise([*corners.tolist(), corners[0]]))
    cells = (np.array([top + bottom, left + right], np.float32) / (2 * pitch)).clip(1, _MOST_CELLS)
    grown = project(_DIAGONALS * (cells + 2), cv2.getPerspectiveTransform(_DIAGONALS * cells, corners))
    if not cv2.isContourConvex(grown):
        grown = corners + (corners - corners.mean(axis=0)) * (2 / cells.mean())
    return Patch(view.in_picture(grown), cells + 2)


def _corners(hull: Floats, area: int) -> Floats:
    """Its furthest points along the diagonals of the least rectangle round it; or else that rectangle's corners."""
    box = cv2.boxPoints(cv2.minAreaRect(hull))
    box = box[(np.arange(4) + box.sum(axis=1).argmin()) % 4]  # From the top left, so that most views are upright.
    squared = project(hull, cv2.getPerspectiveTransform(box, _DIAGONALS))
    quad = hull[(squared @ _DIAGONALS.T).argmax(axis=0)]
    share = cv2.contourArea(quad) / cv2.contourArea(hull)
    if min(share, area / cv2.contourArea(hull)) < _QUAD_SHARE or not cv2.isContourConvex(quad):
        return np.asarray(box)
    return np.asarray(quad.mean(axis=0) + (quad - quad.mean(axis=0)) / np.float32(math.sqrt(share)))
