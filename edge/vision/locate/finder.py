"""Finds every grid in a picture.

A wide view shows patches; `closer` finds the grid in each; and the line fit makes its crossings exact.
"""

import math
from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np

from edge.vision.locate import parameters
from edge.vision.locate.closer import Found, grid_at
from edge.vision.locate.evening import evenly_round
from edge.vision.locate.lattice import Lattice
from edge.vision.locate.levels import Pyramid, is_noiseless
from edge.vision.locate.patches import Patch, patches_in
from edge.vision.locate.sheet import squared_up
from edge.vision.locate.snapping import snapped
from edge.vision.locate.views import wide_view
from edge.vision.types import Floats, Image


def find_grids(grey: Image, expected: Iterable[Patch] = ()) -> list[Lattice]:
    """Largest first. Parts of puzzles, and grids that the frame cuts off, are given only when there is no whole one.

    The list holds one more than `MOST_GRIDS` if the page has too many, so that the caller can say so. The live view
    says where the grids that it tracks are `expected`, which a wide view may not show under a hand.
    """
    if min(grey.shape) < min(parameters.SIDES) * parameters.SMALLEST_CELL_PX:
        return []
    pyramid = Pyramid(grey)
    grids = [grid for grid in _with_more([], pyramid, expected) if grid.is_whole]
    grids = _with_more(grids, pyramid, patches_in(wide_view(pyramid, parameters.WIDE_PX)))
    smallest_share = math.sqrt(min((grid.area for grid in grids), default=0) / grey.size)
    if smallest_share * parameters.WIDE_PX < parameters.SMALL_GRID_PX:
        size_px = np.clip(math.sqrt(grey.size) / parameters.SECOND_SHRINK, *parameters.SECOND_PX)
        grids = _with_more(grids, pyramid, patches_in(wide_view(pyramid, int(size_px))))
    chosen = sorted([grid for grid in grids if grid.is_whole] or grids, key=lambda grid: -grid.area)
    return [_exact(pyramid, grid.lattice) for grid in chosen[: parameters.MOST_GRIDS + 1]]


def _with_more(grids: list[Found], pyramid: Pyramid, patches: Iterable[Patch]) -> list[Found]:
    """Of two grids that overlap, a whole one stays, or else the surer."""
    misses = 0
    for patch in patches:
        if misses >= parameters.MOST_MISSES or sum(grid.is_whole for grid in grids) > parameters.MOST_GRIDS:
            break
        middle = patch.corners.mean(axis=0).tolist()
        if any(cv2.pointPolygonTest(grid.corners, middle, False) > 0 for grid in grids):
            continue
        if not (new := grid_at(pyramid, patch)):
            misses += 1
        elif all((new.is_whole, new.score) > (grid.is_whole, grid.score) for grid in grids if grid.overlaps(new)):
            grids = [*(grid for grid in grids if not grid.overlaps(new)), new]
    return grids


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
