"""Finds every grid in a picture.

A wide view shows patches. Each is squared up into a close view, whose cells are numbered; the square that they make
gives the crossings; and one round of the line fit makes those exact.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from edge.vision.flatten import cell_size, corners_of, flat_crossings
from edge.vision.locate import parameters
from edge.vision.locate.evening import evenly_round, uneven_middles
from edge.vision.locate.extent import extent_of
from edge.vision.locate.lattice import Lattice, outside
from edge.vision.locate.levels import Pyramid, has_light_marks, is_noiseless
from edge.vision.locate.numbering import numbered
from edge.vision.locate.patches import Patch, patches_in
from edge.vision.locate.sheet import squared_up
from edge.vision.locate.snapping import snapped
from edge.vision.locate.views import close_view, wide_view
from edge.vision.types import Floats, Image


@dataclass(frozen=True, eq=False)
class _Found:
    """What one close view showed."""

    lattice: Lattice
    corners: Floats
    agreement: float
    score: float
    is_whole: bool

    @property
    def area(self) -> float:
        return cv2.contourArea(self.corners)

    def overlaps(self, other: "_Found") -> bool:
        shared = cv2.intersectConvexConvex(self.corners, other.corners)[0]
        return shared > parameters.MOST_OVERLAP * min(self.area, other.area)


def find_grids(grey: Image, expected: Iterable[Patch] = ()) -> list[Lattice]:
    """Largest first. Parts of puzzles, and grids that the frame cuts off, are given only when there is no whole one.

    The list holds one more than `MOST_GRIDS` if the page has too many, so that the caller can say so. The live view
    says where the grids that it tracks are `expected`, which a wide view may not show under a hand.
    """
    if min(grey.shape) < min(parameters.SIDES) * parameters.SMALLEST_CELL_PX:
        return []
    pyramid = Pyramid(grey)
    grids = [grid for grid in _with_more([], pyramid, expected) if grid.is_whole]
    for size_px in parameters.WIDE_PX:
        grids = _with_more(grids, pyramid, patches_in(wide_view(pyramid, size_px)))
        smallest_px = size_px * math.sqrt(min((grid.area for grid in grids), default=0) / grey.size)
        if smallest_px > parameters.SMALL_GRID_PX or parameters.LEAST_DETAIL * size_px > math.sqrt(grey.size):
            break
    chosen = sorted([grid for grid in grids if grid.is_whole] or grids, key=lambda grid: -grid.area)
    return [_exact(pyramid, grid.lattice) for grid in chosen[: parameters.MOST_GRIDS + 1]]


def _with_more(grids: list[_Found], pyramid: Pyramid, patches: Iterable[Patch]) -> list[_Found]:
    """Of two grids that overlap, the one that scores more stays."""
    misses = 0
    for patch in patches:
        if misses >= parameters.MOST_MISSES or sum(grid.is_whole for grid in grids) > parameters.MOST_GRIDS:
            break
        middle = patch.corners.mean(axis=0).tolist()
        if any(cv2.pointPolygonTest(grid.corners, middle, False) > 0 for grid in grids):
            continue
        if not (new := _grid_at(pyramid, patch)):
            misses += 1
        elif all(new.score > grid.score for grid in grids if grid.overlaps(new)):
            grids = [*(grid for grid in grids if not grid.overlaps(new)), new]
    return grids


def _grid_at(pyramid: Pyramid, patch: Patch) -> _Found | None:
    """A small grid may be only the boxes of a large one, whose cells were too faint to show from afar."""
    found = _settled(pyramid, patch)
    if found and (side := parameters.BOXES_OF.get(found.lattice.rows)):
        finer = _look(pyramid, Patch(found.corners, np.full(2, side)))
        if finer and finer.lattice.rows == side and finer.agreement > parameters.LEAST_AGREEMENT:
            return finer
    return found


def _settled(pyramid: Pyramid, patch: Patch) -> _Found | None:
    """Looks again until the grid is where the view was made for. If it never is, the best look counts."""
    looks = []
    for _ in range(parameters.MOST_LOOKS):
        if not (found := _look(pyramid, patch)):
            break
        looks.append(found)
        side = found.lattice.rows
        moved_cells = abs(found.corners - patch.corners).max() / cell_size(found.lattice.crossings)
        is_as_expected = moved_cells < parameters.SETTLED_CELLS and abs(patch.cells / side - 1).max() < 1 / 5
        if is_as_expected and (found.agreement > parameters.GOOD_AGREEMENT or (patch.cells == side).all()):
            looks = [found]
            break
        patch = Patch(found.corners, np.full(2, side))
    best = max(looks, key=lambda found: found.agreement, default=None)
    return best if best and best.agreement > parameters.LEAST_AGREEMENT else None


def _look(pyramid: Pyramid, patch: Patch) -> _Found | None:
    grey = pyramid.grey
    if not _is_plausible(patch.corners, patch.cells.prod(), grey):
        return None
    view = close_view(pyramid, patch.corners, patch.cells)
    if not (numbering := numbered(view)) or not (extent := extent_of(view, numbering)):
        return None
    places = flat_crossings(extent.side, extent.side) + np.array([extent.left, extent.top], np.float32)
    crossings = view.in_picture(numbering.sites_at(places))
    corners = corners_of(crossings)
    if not _is_plausible(corners, extent.side**2, grey):
        return None
    middles = None if extent.gaps else uneven_middles(numbering, places[:-1, :-1] + 0.5)
    glyphs = None if middles is None else view.in_picture(middles)
    rows, columns = (slice(side // 5, -side // 5) for side in view.grey.shape)
    cut_off = np.count_nonzero(outside(crossings, grey.shape))
    is_part = extent.is_part or 2 * cut_off > extent.side**2
    lattice = Lattice(crossings, 0, has_light_marks(view.grey[rows, columns]), extent.gaps, is_part, glyphs)
    is_whole = not is_part and cut_off <= parameters.MOST_OUTSIDE
    return _Found(lattice, corners, numbering.agreement, extent.score, is_whole)


def _is_plausible(corners: Floats, cells: float, grey: Image) -> bool:
    if not abs(corners).max() < 4 * max(grey.shape) or not cv2.isContourConvex(corners):
        return False
    return cv2.contourArea(corners, oriented=True) > cells * parameters.SMALLEST_CELL_PX**2


def _exact(pyramid: Pyramid, grid: Lattice) -> Lattice:
    grid = snapped(pyramid, grid)
    crossings = grid.crossings
    glyphs = grid.glyphs if grid.support < parameters.GOOD_SUPPORT else None
    if glyphs is not None:
        crossings = evenly_round(glyphs)
    elif is_noiseless(pyramid.grey):
        crossings = squared_up(crossings)
    turns = _turns_to_stand(crossings)
    glyphs = None if glyphs is None else np.rot90(glyphs, turns).copy()
    return replace(grid, crossings=np.rot90(crossings, turns).copy(), glyphs=glyphs)


def _turns_to_stand(crossings: Floats) -> int:
    """So that its rows run as nearly left to right as they can, which is how most puzzles are held."""
    middle = len(crossings) // 2
    across = (crossings[middle, -1] - crossings[middle, 0]).tolist()
    down = (crossings[-1, middle] - crossings[0, middle]).tolist()
    return round(math.atan2(down[0] - across[1], across[0] + down[1]) / (math.pi / 2))
