"""Pulls a lattice onto the lines that are really there, and says how many of them it saw.

Arrays here hold both directions at once: [0] the level lines, and [1] the upright ones, transposed. A *segment* is the
stretch of a line along one cell.
"""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from edge.contract.grid import USUAL_SIZE
from edge.vision.arrays import median
from edge.vision.flatten import cell_size, flatten
from edge.vision.locate.lattice import Lattice, cell_depths, within
from edge.vision.locate.levels import Pyramid, rescaled
from edge.vision.locate.parameters import (
    GOOD_SUPPORT,
    MOST_PULL_CELLS,
    PULLING_SUPPORT,
    RUNS_ON_SHARE,
    SMALL_PULL_CELLS,
    STUB_CELLS,
)
from edge.vision.locate.ridges import Lines, line_depths, summed_along
from edge.vision.locate.sheet import middles, moved, smoothed
from edge.vision.types import Floats

PITCH_PX = 20  # The side of a cell while fitting.
REACH_PX = 5  # How far a line may lie from where the network put it.
WIDEST_LINE_PX = 9
FIFTHS = 5  # A segment is measured in this many parts.
RULED_SHARE = 0.45  # Of its segments, for a line to pull.
BEND_COST = 0.04  # For each squared pixel between neighbouring segments, where a clear segment earns about 0.5.

_OFFSETS = np.arange(-REACH_PX, REACH_PX + 1)
_SHARPNESS = 30  # See `_trace`. Much more would overflow.
_BEND = np.exp(-_SHARPNESS * BEND_COST * np.square(_OFFSETS[:, None] - _OFFSETS))
_PULL = 0.004 * np.square(_OFFSETS, dtype=np.float32)  # Towards the guess, where there is no line.
_SOFTEN = cv2.getGaussianKernel(7, 1.1).T * (FIFTHS / PITCH_PX)  # It also turns a fifth's sum into its mean.


class _Fit(NamedTuple):
    offsets: Floats  # (direction, line, crossing), in cells.
    support: float  # In the direction that has less.
    runs_on: Floats  # (direction, inner line, end): whether it goes on beyond the border.


def snapped(pyramid: Pyramid, grid: Lattice, may_repeat: bool = True) -> Lattice:
    """With its support. Where few lines are seen, the crossings stay."""
    grey, halvings = pyramid.level_for(cell_size(grid.crossings) / PITCH_PX)
    guess = rescaled(grid.crossings, halvings)
    parts = summed_along(flatten(grey, guess, PITCH_PX, PITCH_PX), PITCH_PX // FIFTHS)
    by_fifth = parts.reshape(2, (grid.rows + 2) * FIFTHS, -1)
    # A heavy border may fill the fifths beside it. Beyond it, only the second counts: the rest may be out of view.
    by_fifth[:, [FIFTHS, -FIFTHS - 1]] = by_fifth[:, [FIFTHS + 1, -FIFTHS - 2]]
    by_fifth[:, :FIFTHS], by_fifth[:, -FIFTHS:] = by_fifth[:, [FIFTHS - 2]], by_fifth[:, [1 - FIFTHS]]
    has_cell = cell_depths(grid.rows, grid.gaps) > 0
    expected = within(middles(grid.rows) @ _inner_lines(guess), grey.shape) & has_cell[1:]
    fit = _fit(parts, Lines.LIGHT if grid.light_lines else Lines.DARK, expected)
    support = fit.support
    if support < GOOD_SUPPORT:  # Beside a shaded cell, a thin line is only a step.
        by_edges = _fit(parts, Lines.EDGES, expected)
        fit, support = by_edges if by_edges.support > support + 0.1 else fit, max(support, by_edges.support)
    is_pulled = support > PULLING_SUPPORT and abs(fit.offsets).max() < MOST_PULL_CELLS
    crossings = moved(guess, fit.offsets) if is_pulled else guess
    pulled = replace(grid, crossings=rescaled(crossings, -halvings), support=support)
    if may_repeat and is_pulled and abs(fit.offsets).max() > SMALL_PULL_CELLS:
        return snapped(pyramid, pulled, may_repeat=False)
    return replace(pulled, is_part=grid.is_part or _runs_out_of_view(fit, crossings, grey.shape))


def _fit(parts: Floats, lines: Lines, expected: Floats) -> _Fit:
    cells = expected.shape[2]
    ridges = line_depths(parts, lines, WIDEST_LINE_PX, FIFTHS, _SOFTEN).reshape(2, cells + 2, -1).transpose(0, 2, 1)
    profiles = ridges[:, _near_lines(cells)].transpose(0, 1, 3, 2)  # Direction, line, segment and offset.
    peaks = profiles[:, :, 1:-1].max(axis=3)
    least = _least_depth(ridges, peaks)
    # Where only boxes are ruled, the lines that are missing would catch on digits.
    is_ruled = (peaks > least).mean(axis=2) > RULED_SHARE
    offsets = _offsets(profiles[:, :, 1:-1], is_ruled)
    places = (offsets @ middles(cells).T + REACH_PX).astype(int).clip(0, 2 * REACH_PX)
    depths = _picked(profiles[:, :, 1:-1], places)[:, 1:-1]
    present = depths > least
    support = ((present & expected).sum(axis=(1, 2)) / (expected.sum(axis=(1, 2)) + 1e-6)).min()
    beyond = _picked(profiles[:, :, [0, -1]], places[:, :, [0, -1]])[:, 1:-1]
    runs_on = present[:, :, [0, -1]] & (beyond > RUNS_ON_SHARE * depths[:, :, [0, -1]])
    return _Fit(offsets / PITCH_PX, float(support), runs_on)


def _inner_lines(crossings: Floats) -> Floats:
    return np.array([crossings, crossings.transpose(1, 0, 2)])[:, 1:-1]


def _runs_out_of_view(fit: _Fit, crossings: Floats, shape: tuple[int, ...]) -> bool:
    """Whether lines go on to the picture's edge both ways, as from some cells of a larger grid. One way is a keypad."""
    if not fit.runs_on.any():
        return False
    inner_lines = _inner_lines(crossings)
    ends = inner_lines[:, :, [0, -1]]
    outwards = ends - inner_lines[:, :, [1, -2]]
    near, far = (within(ends + cells * outwards, shape) for cells in STUB_CELLS)
    out = fit.runs_on & near & ~far
    goes_on = out.mean(axis=1) > 1 / 2
    if out.shape[1] == USUAL_SIZE - 1:  # A samurai goes on only from a corner box.
        goes_on |= out[:, :2].all(axis=1) | out[:, -2:].all(axis=1)
    return bool(goes_on.any(axis=1).all())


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


def _offsets(profiles: Floats, is_ruled: Floats) -> Floats:
    """(direction, line, crossing): how far across its line each crossing should move, in pixels."""
    cells = profiles.shape[2]
    profiles = profiles.reshape(-1, cells, len(_OFFSETS))
    gain = profiles / (profiles + median(profiles.max(axis=2).ravel()) + 0.3)  # A half for the usual line.
    path = _trace(gain - _PULL)
    path = path.clip(1, 2 * REACH_PX - 1)
    before, at, after = (_picked(profiles, path + step) for step in (-1, 0, 1))
    peak = ((after - before) / np.maximum(4 * at - 2 * (before + after), 1e-3)).clip(-1, 1)
    measured = (path - REACH_PX + 0.5 + peak).reshape(2, -1, cells)
    trust = np.minimum(2 * _picked(gain, path), 1).reshape(measured.shape) ** 2 * is_ruled[..., None]
    return np.array([smoothed(*pair) for pair in zip(measured, trust, strict=True)])


def _least_depth(ridges: Floats, depths: Floats) -> Floats:
    """For each direction. A line stands out from what the middles of the cells show, where there should be none."""
    cells = depths.shape[2]
    by_cell = ridges[:, PITCH_PX:-PITCH_PX, 1:-1].reshape(2, cells, PITCH_PX, cells)
    between = by_cell[:, :, PITCH_PX // 2 - 2 : PITCH_PX // 2 + 2].max(axis=2)
    clutter = np.sort(between.reshape(2, -1))[:, cells**2 // 3, None, None]
    return np.asarray(np.maximum(2 * clutter + 0.3, 0.06 * median(depths.ravel())))
