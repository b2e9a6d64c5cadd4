"""Pulls a lattice onto the lines that are really there, and says how many of them it saw.

Arrays here hold both directions at once: [0] the level lines, and [1] the upright ones, transposed. A *segment* is the
stretch of a line along one cell.
"""

from functools import cache

import cv2
import numpy as np

from edge.vision.arrays import median
from edge.vision.flatten import cell_size, flatten
from edge.vision.locate.lattice import Lattice, within
from edge.vision.locate.levels import Pyramid, rescaled
from edge.vision.locate.parameters import GOOD_SUPPORT, LEAST_SUPPORT, MOST_PULL_CELLS
from edge.vision.locate.ridges import Lines, line_depths, summed_along
from edge.vision.locate.sheet import middles, moved, smoothed
from edge.vision.types import Floats, Image

PITCH_PX = 20  # The side of a cell while fitting.
REACH_PX = 5  # How far a line may lie from where the network put it.
WIDEST_LINE_PX = 9
FIFTHS = 5  # A segment is measured in this many parts.
BEND_COST = 0.04  # For each squared pixel between neighbouring segments, where a clear segment earns about 0.5.

_OFFSETS = np.arange(-REACH_PX, REACH_PX + 1)
_SHARPNESS = 30  # See `_trace`. Much more would overflow.
_BEND = np.exp(-_SHARPNESS * BEND_COST * np.square(_OFFSETS[:, None] - _OFFSETS))
_PULL = 0.004 * np.square(_OFFSETS, dtype=np.float32)  # Towards the guess, where there is no line.
_SOFTEN = cv2.getGaussianKernel(7, 1.1).T * (FIFTHS / PITCH_PX)  # It also turns a fifth's sum into its mean.


def snapped(pyramid: Pyramid, grid: Lattice) -> tuple[Floats, float]:
    """Its crossings, and the share of its inner lines that is there. Where few are, the crossings stay."""
    grey, halvings = pyramid.level_for(cell_size(grid.crossings) / PITCH_PX)
    guess = rescaled(grid.crossings, halvings)
    parts = summed_along(flatten(grey, guess, PITCH_PX, PITCH_PX), PITCH_PX // FIFTHS)
    by_fifth = parts.reshape(2, (grid.rows + 2) * FIFTHS, -1)
    by_fifth[:, [FIFTHS, -FIFTHS - 1]] = by_fifth[:, [FIFTHS + 1, -FIFTHS - 2]]  # A heavy border may fill these.
    offsets, support = _fit(parts, Lines.LIGHT if grid.light_lines else Lines.DARK, guess, grey, grid.gaps)
    if support < GOOD_SUPPORT:  # Beside a shaded cell, a thin line is only a step.
        by_edges, edge_support = _fit(parts, Lines.EDGES, guess, grey, grid.gaps)
        offsets, support = by_edges if edge_support > support + 0.1 else offsets, max(support, edge_support)
    if support < LEAST_SUPPORT or abs(offsets).max() > MOST_PULL_CELLS:
        return grid.crossings, support
    return rescaled(moved(guess, offsets), -halvings), support


def _fit(parts: Floats, lines: Lines, guess: Floats, grey: Image, gaps: frozenset[int]) -> tuple[Floats, float]:
    """The offsets in cells, and the support in the direction that has less."""
    cells = len(guess) - 1
    ridges = line_depths(parts, lines, WIDEST_LINE_PX, FIFTHS, _SOFTEN).reshape(2, cells + 2, -1)
    ridges = ridges[:, 1:-1].transpose(0, 2, 1)  # Direction, position across and segment.
    profiles = ridges[:, _near_lines(cells)].transpose(0, 1, 3, 2)  # Direction, line, segment and offset.
    offsets = _offsets(profiles)
    to_segments = middles(cells)
    depths = _picked(profiles, (offsets @ to_segments.T + REACH_PX).astype(int).clip(0, 2 * REACH_PX))
    exists = np.ones((cells, cells), bool)
    exists.flat[list(gaps)] = False
    expected = within(to_segments @ np.array([guess, guess.transpose(1, 0, 2)]), grey.shape)[:, 1:-1] & exists[1:]
    present = _present(ridges, depths)[:, 1:-1] & expected
    return offsets / PITCH_PX, float((present.sum(axis=(1, 2)) / (expected.sum(axis=(1, 2)) + 1e-6)).min())


@cache
def _near_lines(cells: int) -> Floats:
    """(line, offset): positions in the flat picture."""
    return np.asarray(PITCH_PX * np.arange(1, cells + 2)[:, None] + _OFFSETS)


def _trace(gain: Floats) -> Floats:
    """For each line, the smooth run of offsets that collects most `gain` (line, segment, offset).

    This is Viterbi's method on steep exponentials, whose sum is nearly their maximum: a step is then one product.
    """
    odds = np.exp(_SHARPNESS * gain.transpose(1, 0, 2)).astype(np.float64, order="C")
    for segment in range(1, len(odds)):
        odds[segment] *= odds[segment - 1].dot(_BEND)
    path = [odds[-1].argmax(axis=1)]
    for total in odds[-2::-1]:
        path.append((total * _BEND.take(path[-1], axis=0)).argmax(axis=1))
    return np.array(path[::-1]).T


def _picked(values: Floats, places: Floats) -> Floats:
    """One of the values along the last axis, at each of `places`."""
    picked: Floats = values.take(places + np.arange(0, values.size, values.shape[-1]).reshape(places.shape))
    return picked


def _offsets(profiles: Floats) -> Floats:
    """(direction, line, crossing): how far across its line each crossing should move, in pixels."""
    cells = profiles.shape[2]
    profiles = profiles.reshape(-1, cells, len(_OFFSETS))
    gain = profiles / (profiles + median(profiles.max(axis=2).ravel()) + 0.3)  # A half for the usual line.
    path = _trace(gain - _PULL)
    path = path.clip(1, 2 * REACH_PX - 1)
    before, at, after = (_picked(profiles, path + step) for step in (-1, 0, 1))
    peak = ((after - before) / np.maximum(4 * at - 2 * (before + after), 1e-3)).clip(-1, 1)
    measured = (path - REACH_PX + 0.5 + peak).reshape(2, -1, cells)
    trust = np.minimum(2 * _picked(gain, path), 1).reshape(measured.shape) ** 2
    return np.array([smoothed(*pair) for pair in zip(measured, trust, strict=True)])


def _present(ridges: Floats, depths: Floats) -> Floats:
    """Which segments stand out from what the middles of the cells show, where there should be no line."""
    cells = ridges.shape[2]
    by_cell = ridges[:, PITCH_PX:-PITCH_PX].reshape(2, cells, PITCH_PX, cells)
    between = by_cell[:, :, PITCH_PX // 2 - 2 : PITCH_PX // 2 + 2].max(axis=2)
    clutter = np.sort(between.reshape(2, -1))[:, cells**2 // 3, None, None]
    present: Floats = depths > np.maximum(2 * clutter + 0.3, 0.06 * median(depths[:, 1:-1].ravel()))
    return present
