"""Which cells are under a hand or lost in glare.

Those hide the grid's lines, and a shadow does not.
"""

import cv2
import numpy as np

from edge.vision.flatten import flatten, shape_of
from edge.vision.types import Floats, Image

CELL_PX = 12
REACH_PX = 3  # A line is compared with the paper this far to each side of it.
FAINTEST_LINE = 0.08  # Lines with less contrast than this are too faint or too blurred to go by.
HIDDEN_SHARE = 0.25  # A line with less than this share of the usual contrast is hidden.
HIDDEN_SIDES = 2
PAPER_PERCENTILE = 70  # This much of a cell is darker than its paper, at most.
# A covered cell is also darker or lighter than the page by this share, or the lines are just faint.
OTHER_SHADE = 0.1
MIDDLE_PERCENTILES = (10, 75)  # A middle is under the cover if both have its shade. A digit would darken the first.
EVEN_SHARE = 0.15  # A strip across the frame that varies by less than this share of the usual is even.


def covered_cells(grey: Image, crossings: Floats, gaps: frozenset[int] = frozenset()) -> frozenset[int]:
    """Places are counted row by row from 0. `crossings` are in the picture's pixels, a row of them for each line."""
    rows, columns = shape_of(crossings)
    flat = flatten(grey, crossings, CELL_PX, CELL_PX).astype(np.float32)
    across = _line_contrast(flat, rows, columns)
    down = _line_contrast(flat.T, columns, rows).T
    usual = float(np.median(np.concatenate([across.ravel(), down.ravel()])))
    if usual < FAINTEST_LINE:
        return frozenset()
    sides = np.stack([across[:-1], across[1:], down[:, :-1], down[:, 1:]])
    has_no_lines = (sides < HIDDEN_SHARE * usual).sum(axis=0) >= HIDDEN_SIDES
    for turns in range(4):
        np.rot90(has_no_lines, turns)[0] |= _crossed_from_above(np.rot90(flat, turns))
    has_no_lines.flat[list(gaps)] = False
    if not has_no_lines.any():
        return frozenset()
    cells = flat[CELL_PX:-CELL_PX, CELL_PX:-CELL_PX].reshape(rows, CELL_PX, columns, CELL_PX)
    shades = np.percentile(cells, PAPER_PERCENTILE, axis=(1, 3))
    paper = float(np.median(shades))
    covered = has_no_lines & (np.abs(shades - paper) > OTHER_SHADE * paper)
    return frozenset(np.flatnonzero(covered | _rim_of(covered, cells, paper)).tolist()) - gaps


def _crossed_from_above(flat: Floats) -> Floats:
    """For each cell of the top row, whether one even shade runs into it from the margin, where the rest shows a frame.

    A thumb that holds the page may hide no other line.
    """
    strips = flat[CELL_PX - REACH_PX : 2 * CELL_PX - REACH_PX, CELL_PX + CELL_PX // 2 : -CELL_PX : CELL_PX]
    unevenness = np.ptp(strips, axis=0)
    crossed: Floats = unevenness < EVEN_SHARE * np.median(unevenness)
    return crossed


def _rim_of(covered: Floats, cells: Floats, paper: float) -> Floats:
    """A fingertip can hide a cell's digit and leave its lines. Its middle then has the shade of the cover beside it."""
    middles = cells[:, REACH_PX:-REACH_PX, :, REACH_PX:-REACH_PX]
    spans = np.percentile(middles, MIDDLE_PERCENTILES, axis=(1, 3))
    rim = np.zeros_like(covered)
    for row, column in np.argwhere(covered).tolist():
        cover = np.median(middles[row, :, column])
        is_like_cover = (np.abs(spans - cover) < np.abs(paper - cover) / 2).all(axis=0)
        around = np.s_[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2]
        rim[around] |= is_like_cover[around]
    return rim


def _line_contrast(flat: Floats, rows: int, columns: int) -> Floats:
    """For the top and the bottom side of each cell: how much darker, or lighter, it is than both its banks."""
    by_cell = flat[:, CELL_PX:-CELL_PX].reshape(len(flat), columns, CELL_PX)
    profiles = by_cell[:, :, REACH_PX:-REACH_PX].mean(axis=2)
    window = np.ones((2 * REACH_PX + 1, 1), np.uint8)
    lightest = cv2.morphologyEx(profiles, cv2.MORPH_CLOSE, window)
    darkest = cv2.morphologyEx(profiles, cv2.MORPH_OPEN, window)
    at_lines = CELL_PX * np.arange(1, rows + 2)[:, None] + np.arange(-2, 2)
    contrast: Floats = ((lightest - darkest) / (lightest + 1))[at_lines].max(axis=1)
    return contrast
