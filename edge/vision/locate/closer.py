"""From a patch to a lattice: square the patch up, number its cells, and take the square that they make."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from edge.contract.grid import MOST_SYMBOLS, USUAL_SIZE
from edge.vision.flatten import cell_size, corners_of, flat_crossings
from edge.vision.locate import parameters
from edge.vision.locate.extent import extent_of
from edge.vision.locate.lattice import Lattice, grid_within, outside
from edge.vision.locate.levels import Pyramid, has_light_marks, is_noiseless
from edge.vision.locate.numbering import numbered
from edge.vision.locate.patches import Patch, patch_of
from edge.vision.locate.snapping import snapped
from edge.vision.locate.typed import typed_middles
from edge.vision.locate.views import STRIDE_PX, View, close_view
from edge.vision.types import Floats, Image


@dataclass(frozen=True, eq=False)
class Found:
    """What one view showed."""

    lattice: Lattice
    corners: Floats
    agreement: float
    score: float
    is_whole: bool
    is_alone: bool = False  # This and the score are those of its `Extent`.

    @property
    def area(self) -> float:
        return cv2.contourArea(self.corners)

    @property
    def is_plain(self) -> bool:
        return self.lattice.rows == USUAL_SIZE and self.agreement > parameters.PLAIN_AGREEMENT

    def overlaps(self, other: "Found") -> bool:
        shared = cv2.intersectConvexConvex(self.corners, other.corners)[0]
        return shared > parameters.MOST_OVERLAP * min(self.area, other.area)


def plain_grid(view: View, grey: Image) -> Found | None:
    """A 9 x 9 that is so large, upright and clear in a wide view that it needs no close one."""
    is_large = view.cores and view.pitch(view.cores[0]) > parameters.PLAIN_PITCH_SITES
    found = _grid_in(view, grey) if is_large else None
    return found if found and found.is_plain and found.is_whole and found.is_alone else None


def grid_at(pyramid: Pyramid, patch: Patch) -> Found | None:
    """A small grid may be only the boxes of a large one, whose cells were too faint to show from afar."""
    found = _settled(pyramid, patch)
    boxes = found or _from_afar(pyramid, patch)
    if boxes and (side := parameters.BOXES_OF.get(boxes.lattice.rows)):
        heavy = snapped(pyramid, Lattice(grid_within(boxes.corners, parameters.BOXES_ALONG[side]), 0))
        corners = corners_of(heavy.crossings)
        finer = _grid_in(close_view(pyramid, corners, np.full(2, side)), pyramid.grey)
        if finer and finer.lattice.rows == side:
            by_boxes = replace(finer.lattice, crossings=grid_within(corners, side))
            return finer if finer.agreement >= parameters.GOOD_AGREEMENT else replace(finer, lattice=by_boxes)
    is_settled = found and (found.agreement > parameters.GOOD_AGREEMENT or found.lattice.gaps)
    if not is_settled and is_noiseless(pyramid.grey):
        return _typed(pyramid, patch, found.agreement if found else 0) or found
    return found


def _from_afar(pyramid: Pyramid, patch: Patch) -> Found | None:
    """Where faint cells only half show, no count fits. In a smaller view they vanish, and leave a 16 x 16's boxes."""
    as_boxes = Patch(patch.corners, np.full(2, parameters.BOXES_ALONG[MOST_SYMBOLS]))
    return _settled(pyramid, as_boxes) if patch.cells.min() > parameters.AFAR_CELLS else None


def _typed(pyramid: Pyramid, patch: Patch, rival_agreement: float) -> Found | None:
    """In a screenshot of a terminal, the boxes stand apart, so that no smooth sheet fits the cells."""
    points = patch.corners
    for _ in range(3):  # Each view shows better where the grid ends, which is vague from afar.
        (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
        upright = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
        if not _is_plausible(upright, USUAL_SIZE**2, pyramid.grey):
            return None
        view = close_view(pyramid, upright, np.full(2, USUAL_SIZE + 1))
        if not view.cores:
            return None
        points = patch_of(view, view.cores[0]).corners
    middles, agreement = typed_middles(view)
    glyphs = view.in_picture(middles)
    pitches = (glyphs[-1, -1] - glyphs[0, 0]) / (USUAL_SIZE - 1)
    crossings = glyphs[0, 0] + (flat_crossings(USUAL_SIZE, USUAL_SIZE) - 0.5) * pitches
    lattice = Lattice(crossings, 0, has_light_marks(view.grey), glyphs=glyphs)
    is_whole = not outside(crossings, pyramid.grey.shape).any()
    is_better = agreement > max(parameters.GOOD_AGREEMENT, rival_agreement)
    return Found(lattice, corners_of(crossings), agreement, parameters.SURE_SCORE, is_whole) if is_better else None


def _settled(pyramid: Pyramid, patch: Patch) -> Found | None:
    """Looks again until the grid is where the view was made for. If it never is, the best look counts."""
    looks = []
    for look in range(parameters.MOST_LOOKS):
        if not _is_plausible(patch.corners, patch.cells.prod(), pyramid.grey):
            break
        view = close_view(pyramid, patch.corners, patch.cells)
        if found := _grid_in(view, pyramid.grey):
            side = found.lattice.rows
            moved_cells = abs(found.corners - patch.corners).max() / cell_size(found.lattice.crossings)
            is_as_expected = moved_cells < parameters.SETTLED_CELLS and _are_alike(patch.cells, side)
            if is_as_expected and (found.is_plain or (patch.cells == side).all()):
                return found
            looks.append(found)
            patch = Patch(found.corners, np.full(2, side))
        elif not look and view.cores and not _are_alike(patch.cells, (better := patch_of(view, view.cores[0])).cells):
            patch = better  # The cells were too large or too small in this view to be numbered.
        else:
            break
    return max(looks, key=lambda found: found.agreement * found.score, default=None)


def _are_alike(cells: Floats, others: Floats | int) -> bool:
    return bool(abs(cells / others - 1).max() < 1 / 5)


def _grid_in(view: View, grey: Image) -> Found | None:
    numbering = numbered(view) if view.cores else None
    if not numbering or numbering.agreement < parameters.LEAST_AGREEMENT or not (extent := extent_of(view, numbering)):
        return None
    crossings = view.in_picture(numbering.sites_at(extent.places))
    corners = corners_of(crossings)
    cells = (len(crossings) - 1) ** 2
    if not _is_plausible(corners, cells, grey):
        return None
    left, top, width, height = (STRIDE_PX * each for each in cv2.boundingRect(view.cores[0].view(np.uint8)))
    light_lines = has_light_marks(view.grey[top : top + height, left : left + width])
    cut_off = np.count_nonzero(outside(crossings, grey.shape))
    lattice = Lattice(crossings, 0, light_lines, extent.gaps, extent.is_part or 2 * cut_off > cells)
    is_whole = not lattice.is_part and cut_off <= parameters.MOST_OUTSIDE
    found = Found(lattice, corners, numbering.agreement, extent.score, is_whole, extent.is_alone)
    return None if is_whole and extent.score < parameters.LEAST_SCORE else found


def _is_plausible(corners: Floats, cells: float, grey: Image) -> bool:
    is_shapely = abs(corners).max() < 4 * max(grey.shape) and cv2.isContourConvex(corners)
    return is_shapely and cv2.contourArea(corners, oriented=True) > cells * parameters.SMALLEST_CELL_PX**2
