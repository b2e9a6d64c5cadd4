"""Finds every grid in a picture.

A wide view shows patches. Each is squared up into a close view, whose cells are numbered; the square that they make
gives the crossings; and one round of the line fit makes those exact.
"""

import math
from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np

from edge.vision.flatten import cell_size, centres_of, corners_of, flat_crossings
from edge.vision.locate import parameters as p
from edge.vision.locate.evening import evenly_round, uneven_middles
from edge.vision.locate.extent import extent_of
from edge.vision.locate.lattice import Lattice, outside
from edge.vision.locate.levels import Pyramid, has_light_marks, is_noiseless
from edge.vision.locate.numbering import numbered, site_points
from edge.vision.locate.patches import Patch, patches_in
from edge.vision.locate.sheet import squared_up
from edge.vision.locate.snapping import snapped
from edge.vision.locate.views import close_view, wide_view
from edge.vision.types import Floats, Image


def find_grids(grey: Image) -> list[Lattice]:
    """Largest first. Parts of puzzles, and grids that the frame cuts off, are given only when there is no whole one.

    The list holds one more than `MOST_GRIDS` if the page has too many, so that the caller can say so.
    """
    if min(grey.shape) < min(p.SIDES) * p.SMALLEST_CELL_PX:
        return []
    pyramid = Pyramid(grey)
    grids: list[Lattice] = []
    for size_px in p.WIDE_PX:
        _add_grids(grids, pyramid, patches_in(wide_view(pyramid, size_px)))
        sides_px = [size_px * math.sqrt(_area(grid) / grey.size) for grid in grids]
        if min(sides_px, default=0) > p.SMALL_GRID_PX or 4 * size_px**2 > grey.size:
            break
    whole = [grid for grid in grids if _is_whole(grid, grey)]
    return [_exact(pyramid, grid) for grid in sorted(whole or grids, key=_area, reverse=True)[: p.MOST_GRIDS + 1]]


def _add_grids(grids: list[Lattice], pyramid: Pyramid, patches: Iterable[Patch]) -> None:
    misses = 0
    for patch in patches:
        if misses >= p.MOST_MISSES or sum(_is_whole(grid, pyramid.grey) for grid in grids) > p.MOST_GRIDS:
            return
        middle = patch.corners.mean(axis=0).tolist()
        if any(cv2.pointPolygonTest(corners_of(grid.crossings), middle, False) > 0 for grid in grids):
            continue
        if grid := _grid_at(pyramid, patch):
            rivals = [other for other in grids if _overlap(grid, other)]
            if all(_area(grid) > _area(other) for other in rivals):
                grids[:] = [other for other in grids if other not in rivals] + [grid]
        misses += grid is None


def _grid_at(pyramid: Pyramid, patch: Patch) -> Lattice | None:
    """Looks again until the grid is where the view was made for."""
    grid = None
    for _ in range(p.MOST_LOOKS):
        grid, agreement = _look(pyramid, patch)
        if grid is None:
            return None
        corners = corners_of(grid.crossings)
        moved_cells = abs(corners - patch.corners).max() / cell_size(grid.crossings)
        if moved_cells < p.SETTLED_CELLS and abs(patch.cells - grid.rows).max() < p.SETTLED_CELLS and agreement > 0.8:
            break
        patch = Patch(corners, np.full(2, grid.rows))
    return grid if agreement > p.LEAST_AGREEMENT else None


def _look(pyramid: Pyramid, patch: Patch) -> tuple[Lattice | None, float]:
    if not _is_plausible(patch.corners, patch.cells.prod(), pyramid.grey):
        return None, 0
    view = close_view(pyramid, patch.corners, patch.cells)
    if not (numbering := numbered(view)) or not (extent := extent_of(view, numbering)):
        return None, 0
    places = flat_crossings(extent.side, extent.side) + np.array([extent.left, extent.top], np.float32)
    sites = site_points(view.seen.shape)
    crossings = view.in_picture(numbering.sites_at(places, sites))
    if not _is_plausible(corners_of(crossings), extent.side**2, pyramid.grey):
        return None, 0
    middles = uneven_middles(numbering, centres_of(places), sites)
    glyphs = None if middles is None else view.in_picture(middles)
    rows, columns = (slice(side // 5, -side // 5) for side in view.grey.shape)
    is_light = has_light_marks(view.grey[rows, columns])
    return Lattice(crossings, 0, is_light, extent.gaps, extent.is_part, glyphs), numbering.agreement


def _exact(pyramid: Pyramid, grid: Lattice) -> Lattice:
    crossings, support = snapped(pyramid, grid)
    glyphs = grid.glyphs if support < p.GOOD_SUPPORT else None
    if glyphs is not None:
        crossings = evenly_round(glyphs)
    elif is_noiseless(pyramid.grey):
        crossings = squared_up(crossings)
    # Its rows are to run as nearly left to right as they can, which is how most puzzles are held.
    middle = len(crossings) // 2
    across = crossings[middle, -1] - crossings[middle, 0]
    down = crossings[-1, middle] - crossings[0, middle]
    turns = round(math.atan2(down[0] - across[1], across[0] + down[1]) / (math.pi / 2))
    glyphs = None if glyphs is None else np.rot90(glyphs, turns).copy()
    return replace(grid, crossings=np.rot90(crossings, turns).copy(), support=support, glyphs=glyphs)


def _is_plausible(corners: Floats, cells: float, grey: Image) -> bool:
    if not abs(corners).max() < 4 * max(grey.shape) or not cv2.isContourConvex(corners):
        return False
    return cv2.contourArea(corners, oriented=True) > cells * p.SMALLEST_CELL_PX**2


def _is_whole(grid: Lattice, grey: Image) -> bool:
    return not grid.is_part and outside(grid.crossings, grey.shape).sum() <= p.MOST_OUTSIDE


def _area(grid: Lattice) -> float:
    return cv2.contourArea(corners_of(grid.crossings))


def _overlap(one: Lattice, other: Lattice) -> bool:
    shared = cv2.intersectConvexConvex(corners_of(one.crossings), corners_of(other.crossings))[0]
    return shared > p.MOST_OVERLAP * min(_area(one), _area(other))
