"""Finds every grid in a picture.

A wide view shows patches; `closer` finds the grid in each; and the line fit makes its crossings exact.
"""

import math
from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np

from edge.vision.arrays import median
from edge.vision.flatten import cell_size
from edge.vision.locate import parameters
from edge.vision.locate.closer import Found, grid_at, plain_grid
from edge.vision.locate.lattice import Lattice
from edge.vision.locate.levels import Pyramid, is_noiseless
from edge.vision.locate.patches import Patch, patch_of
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
    view = wide_view(pyramid, parameters.WIDE_PX)
    plain = None if grids else plain_grid(view, grey)
    others = view.cores[1:] if plain else view.cores
    grids = _with_more([plain] if plain else grids, pyramid, (patch_of(view, core) for core in others))
    smallest_share = math.sqrt(min((grid.area for grid in grids), default=0) / grey.size)
    if smallest_share * parameters.WIDE_PX < parameters.SMALL_GRID_PX:
        view = wide_view(pyramid, int(np.clip(math.sqrt(grey.size) / parameters.SECOND_SHRINK, *parameters.SECOND_PX)))
        grids = _with_more(grids, pyramid, (patch_of(view, core) for core in view.cores))
    chosen = sorted([grid for grid in grids if grid.is_whole] or grids, key=lambda grid: -grid.area)
    return [_exact(pyramid, grid) for grid in chosen[: parameters.MOST_GRIDS + 1]]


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


def _exact(pyramid: Pyramid, found: Found) -> Lattice:
    grid = snapped(pyramid, found.lattice, found.score >= parameters.SURE_SCORE)
    if grid.glyphs is not None and grid.support < parameters.GOOD_SUPPORT:
        return replace(grid, crossings=found.lattice.crossings)
    crossings = _squared_up(grid.crossings) if is_noiseless(pyramid.grey) else grid.crossings
    return replace(grid, crossings=crossings, glyphs=None)


def _squared_up(crossings: Floats) -> Floats:
    """With exactly level and upright lines, if they very nearly are, as in a screenshot."""
    across, down = median(crossings[..., 0]), median(crossings[..., 1].T)
    errors = abs(crossings - np.dstack(np.meshgrid(across, down)))
    if (errors < parameters.STRAIGHT_CELLS * cell_size(crossings)).mean() < 3 / 4:
        return crossings
    for lines in (across, down):
        pitch = (lines[-2] - lines[1]) / (len(lines) - 3)
        for border, expected in ((0, lines[1] - pitch), (-1, lines[-2] + pitch)):
            if abs(lines[border] - expected) > parameters.BORDER_SLACK_CELLS * pitch:
                lines[border] = expected
    return np.dstack(np.meshgrid(across, down))
