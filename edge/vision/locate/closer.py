"""From a patch to a lattice: square the patch up, number its cells, and take the square that they make."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from edge.contract.grid import USUAL_SIZE
from edge.vision.flatten import cell_size, corners_of, flat_crossings
from edge.vision.locate import parameters
from edge.vision.locate.evening import evenly_round, typed_middles
from edge.vision.locate.extent import extent_of
from edge.vision.locate.lattice import Lattice, grid_within, outside
from edge.vision.locate.levels import Pyramid, has_light_marks, is_noiseless
from edge.vision.locate.numbering import numbered
from edge.vision.locate.patches import Patch, patches_in
from edge.vision.locate.views import View, close_view
from edge.vision.types import Floats, Image


@dataclass(frozen=True, eq=False)
class Found:
    """What one close view showed."""

    lattice: Lattice
    corners: Floats
    agreement: float
    score: float  # For each cell; see `extent_of`.
    is_whole: bool

    @property
    def area(self) -> float:
        return cv2.contourArea(self.corners)

    def overlaps(self, other: "Found") -> bool:
        shared = cv2.intersectConvexConvex(self.corners, other.corners)[0]
        return shared > parameters.MOST_OVERLAP * min(self.area, other.area)


def grid_at(pyramid: Pyramid, patch: Patch) -> Found | None:
    """A small grid may be only the boxes of a large one, whose cells were too faint to show from afar."""
    found = _settled(pyramid, patch)
    if found and (side := parameters.BOXES_OF.get(found.lattice.rows)):
        finer = _grid_in(close_view(pyramid, found.corners, np.full(2, side)), pyramid.grey)
        if finer and finer.lattice.rows == side:
            by_boxes = replace(finer.lattice, crossings=grid_within(found.corners, side))
            return finer if finer.agreement >= parameters.GOOD_AGREEMENT else replace(finer, lattice=by_boxes)
    is_settled = found and (found.agreement > parameters.GOOD_AGREEMENT or found.lattice.gaps)
    if not is_settled and is_noiseless(pyramid.grey):
        return _typed(pyramid, patch, found.agreement if found else 0) or found
    return found


def _typed(pyramid: Pyramid, patch: Patch, rival_agreement: float) -> Found | None:
    """In a screenshot of a terminal, the boxes stand apart, so that no smooth sheet fits the cells."""
    points = patch.corners
    for _ in range(2):  # The first view shows where the grid ends, which is vague from afar.
        (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
        upright = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
        if not _is_plausible(upright, USUAL_SIZE**2, pyramid.grey):
            return None
        view = close_view(pyramid, upright, np.full(2, USUAL_SIZE + 1))
        if not (closer := next(patches_in(view), None)):
            return None
        points = closer.corners
    middles, agreement = typed_middles(view)
    glyphs = view.in_picture(middles)
    lattice = Lattice(evenly_round(glyphs), 0, has_light_marks(view.grey), glyphs=glyphs)
    corners = corners_of(lattice.crossings)
    is_whole = not outside(lattice.crossings, pyramid.grey.shape).any()
    is_better = agreement > max(parameters.GOOD_AGREEMENT, rival_agreement)
    return Found(lattice, corners, agreement, parameters.SURE_LOGIT, is_whole) if is_better else None


def _settled(pyramid: Pyramid, patch: Patch) -> Found | None:
    """Looks again until the grid is where the view was made for. If it never is, the best look counts."""
    looks = []
    for _ in range(parameters.MOST_LOOKS):
        if not _is_plausible(patch.corners, patch.cells.prod(), pyramid.grey):
            break
        view = close_view(pyramid, patch.corners, patch.cells)
        if found := _grid_in(view, pyramid.grey):
            side = found.lattice.rows
            moved_cells = abs(found.corners - patch.corners).max() / cell_size(found.lattice.crossings)
            is_as_expected = moved_cells < parameters.SETTLED_CELLS and _are_alike(patch.cells, side)
            is_plain = side == USUAL_SIZE and found.agreement > parameters.GOOD_AGREEMENT
            if is_as_expected and (is_plain or (patch.cells == side).all()):
                return found
            looks.append(found)
            patch = Patch(found.corners, np.full(2, side))
        elif (better := next(patches_in(view), None)) and not _are_alike(patch.cells, better.cells):
            patch = better  # The cells were too large or too small in this view to be numbered.
        else:
            break
    return max(looks, key=lambda found: found.agreement, default=None)


def _are_alike(cells: Floats, others: Floats | int) -> bool:
    return bool(abs(cells / others - 1).max() < 1 / 5)


def _grid_in(view: View, grey: Image) -> Found | None:
    numbering = numbered(view)
    if not numbering or numbering.agreement < parameters.LEAST_AGREEMENT or not (extent := extent_of(view, numbering)):
        return None
    places = flat_crossings(extent.side, extent.side) + np.array([extent.left, extent.top], np.float32)
    crossings = view.in_picture(numbering.sites_at(places))
    corners = corners_of(crossings)
    if not _is_plausible(corners, extent.side**2, grey):
        return None
    rows, columns = (slice(side // 5, -side // 5) for side in view.grey.shape)
    cut_off = np.count_nonzero(outside(crossings, grey.shape))
    is_part = extent.is_part or 2 * cut_off > extent.side**2
    lattice = Lattice(crossings, 0, has_light_marks(view.grey[rows, columns]), extent.gaps, is_part)
    is_whole = not is_part and cut_off <= parameters.MOST_OUTSIDE
    return Found(lattice, corners, numbering.agreement, extent.score / (extent.side**2 - len(extent.gaps)), is_whole)


def _is_plausible(corners: Floats, cells: float, grey: Image) -> bool:
    if not abs(corners).max() < 4 * max(grey.shape) or not cv2.isContourConvex(corners):
        return False
    return cv2.contourArea(corners, oriented=True) > cells * parameters.SMALLEST_CELL_PX**2
