"""The line fit: pulls a lattice onto the lines that are really there, and says how many of them it saw.

Arrays here hold both directions at once: [0] the level lines, and [1] the upright ones, transposed. A *segment* is the
stretch of a line along one cell. Its *profile* says how deep a line is seen at each offset across it.
"""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from edge.contract.grid import USUAL_SIZE
from edge.vision.arrays import median
from edge.vision.flatten import cell_size, flatten
from edge.vision.locate import parameters
from edge.vision.locate.lattice import Lattice, cell_depths, within
from edge.vision.locate.levels import Pyramid, rescaled
from edge.vision.types import Floats, Image

PITCH_PX = 20  # The side of a cell while fitting.
PART_PX = 4  # A segment is measured in parts of this length. Two more lie beyond each border.
REACH_PX = 5  # How far a line may lie from where the network put it.
SMOOTH_CELLS = 2.0  # Profiles are blurred so far along their line, so that a clear segment guides its neighbours.
STIFFNESS = 1.0  # Against bending a line, where a clear segment weighs 1.
HOLD = 0.03  # Against moving it at all.

_DARK, _LIGHT = cv2.MORPH_BLACKHAT, cv2.MORPH_TOPHAT
_WIDEST_LINE = np.ones((1, 9), np.uint8)
_OFFSETS = np.arange(-REACH_PX, REACH_PX + 1)
_MIDDLE = PITCH_PX // 2 + np.arange(-2, 2)
_PULL = 0.01 * np.square(_OFFSETS, dtype=np.float32)  # Towards the guess, where there is no line.
_SOFTEN = cv2.getGaussianKernel(5, 0.8).T / PART_PX  # It also turns a part's sum into its mean.


def snapped(pyramid: Pyramid, grid: Lattice, is_sure: bool = True) -> Lattice:
    """With its support. Where few lines are seen, the crossings stay. `is_sure`: that the grid ends where it does."""
    grey, halvings = pyramid.level_for(cell_size(grid.crossings) / PITCH_PX)
    flat = flatten(grey, rescaled(grid.crossings, halvings), PITCH_PX, 2 * PART_PX)
    both = np.concatenate([cv2.transpose(flat), flat])
    parts = both.reshape(-1, PART_PX, len(flat)).sum(axis=1, dtype=np.int16)
    lines = _inner_lines(grid.crossings)
    has_cell = cell_depths(grid.rows, grid.gaps) > 0
    expected = within((lines[:, :, 1:] + lines[:, :, :-1]) / 2, pyramid.grey.shape) & has_cell[1:]
    likelier, other = (_LIGHT, _DARK) if grid.light_lines else (_DARK, _LIGHT)
    fit = _fit(cv2.morphologyEx(parts, likelier, _WIDEST_LINE), expected)
    if fit[0] < parameters.LEAST_SUPPORT:  # Some themes have light digits between dark lines.
        fit = max(fit, _fit(cv2.morphologyEx(parts, other, _WIDEST_LINE), expected), key=lambda each: each[0])
    support, offsets, runs_on = fit
    if support > parameters.LEAST_SUPPORT and abs(offsets).max() < parameters.MOST_PULL_CELLS:
        grid = replace(grid, crossings=_moved(grid.crossings, offsets))
    is_part = grid.is_part or (runs_on.any() and _runs_out_of_view(runs_on, grid.crossings, pyramid.grey, is_sure))
    return replace(grid, support=support, is_part=bool(is_part))


def _fit(ridges: Floats, expected: Floats) -> tuple[float, Floats, Floats]:
    """The support; the offsets in cells, by (direction, line, crossing); and which inner lines' ends run on."""
    cells = expected.shape[2]
    by_part = cv2.filter2D(ridges.astype(np.float32), -1, _SOFTEN).reshape(2, len(ridges) // 2, -1)
    by_part[:, [2, -3]] = by_part[:, [3, -4]]  # A heavy border may fill the parts beside it.
    # A segment is as deep as its weakest part, which keeps the strokes of digits out.
    depths = by_part[:, 2:-2].reshape(2, cells, PITCH_PX // PART_PX, -1).min(axis=2)
    lines = 2 * PART_PX + PITCH_PX * np.arange(cells + 1)
    profiles = depths[..., lines[:, None] + _OFFSETS].transpose(0, 2, 1, 3)  # Direction, line, segment and offset.
    usual = median(profiles.max(axis=3).ravel())
    # A line stands out from what the middles of the cells show, where there should be none.
    clutter = np.sort(depths[..., lines[:-1, None] + _MIDDLE].max(axis=3).reshape(2, -1))[:, cells**2 // 3]
    least = np.maximum(2 * clutter[:, None, None] + 0.3, 0.06 * usual)
    gains = profiles / (profiles + usual + 0.3)  # A half for the usual line.
    places = (_tables(cells)[0] @ gains - _PULL).argmax(axis=3).clip(1, 2 * REACH_PX - 1)
    before, at, after = np.take_along_axis(profiles, places[..., None] + [-1, 0, 1], 3).transpose(3, 0, 1, 2)
    tops = ((after - before) / np.maximum(4 * at - 2 * (before + after), 1e-3)).clip(-0.7, 0.7)  # Of a parabola.
    offsets = _smoothed(places - REACH_PX + 0.5 + tops, np.minimum(2 * at / (at + usual + 0.3), 1) ** 2)
    present = (at > least)[:, 1:-1]
    support = ((present & expected).sum(axis=(1, 2)) / (expected.sum(axis=(1, 2)) + 1e-6)).min()
    ends = np.s_[:, 1:-1, :: cells - 1]
    beyond = by_part[[[[0]], [[1]]], [0, -1], lines[1:-1, None] + places[ends] - REACH_PX]
    return float(support), offsets / PITCH_PX, (at[ends] > least) & (beyond > parameters.RUNS_ON_SHARE * at[ends])


def _smoothed(measured: Floats, trust: Floats) -> Floats:
    """At its crossings, the offsets of the stiff line that is nearest to each line's measured segments."""
    _, middles, stiffness = _tables(measured.shape[2])
    weighted = middles.T * trust[:, :, None]
    return np.linalg.solve(weighted @ middles + stiffness, weighted @ measured[..., None])[..., 0]


@cache
def _tables(cells: int) -> tuple[Floats, Floats, Floats]:
    """Along a line: a blur of its segments; weights from its crossings to its segments; and the cost of bending it."""
    blur = np.exp(-np.square((np.arange(cells)[:, None] - np.arange(cells)) / SMOOTH_CELLS, dtype=np.float32) / 2)
    each = np.eye(cells + 1)
    bends = np.diff(each, 2, axis=0)
    return blur / blur.sum(axis=1)[:, None], (each[1:] + each[:-1]) / 2, STIFFNESS * bends.T @ bends + HOLD * each


def _moved(crossings: Floats, offsets: Floats) -> Floats:
    down, across = np.gradient(crossings, axis=(0, 1))
    return np.asarray(crossings + down * offsets[0, :, :, None] + across * offsets[1].T[..., None], np.float32, "C")


def _inner_lines(crossings: Floats) -> Floats:
    return np.array([crossings, crossings.transpose(1, 0, 2)])[:, 1:-1]


def _runs_out_of_view(runs_on: Floats, crossings: Floats, grey: Image, is_sure: bool) -> bool:
    """Whether lines go on to the picture's edge both ways, as from some cells of a larger grid. One way is a keypad."""
    lines = _inner_lines(crossings)
    ends = lines[:, :, [0, -1]]
    near, far = (within(ends + cells * (ends - lines[:, :, [1, -2]]), grey.shape) for cells in parameters.STUB_CELLS)
    out = runs_on & near
    goes_on = (out & ~(far & is_sure)).mean(axis=1) > 1 / 2
    if out.shape[1] == USUAL_SIZE - 1:  # Only a samurai goes on from just a corner box, so that counts however far.
        goes_on |= (out[:, :3].all(axis=1) | out[:, -3:].all(axis=1)) & (out.mean(axis=1) <= 1 / 2)
    return bool(goes_on.any(axis=1).all())
