"""Measures the ink on each segment of a flat grid. Every scan does this, so it is cheap."""

import cv2
import numpy as np

from edge.vision.cells.tiles import MARGIN, PITCH
from edge.vision.types import Floats, Image

REACH_PX = 5  # To each side of a line.
LIGHT_LINES_CELLS = 0.002  # Lines whose ink is on average this far below none are lighter than the paper.
PARTS = 7  # A segment is measured in this many parts, of which the two at its ends are dropped.


def wall_inks(flat: Image, level: Floats) -> Floats:
    """(segments, 5): the ink along each segment, as a width of black in cells. Blur does not change it.

    `level` is the grey of each cell's paper. The lines may be lighter than the paper.
    """
    inks = _darkness(flat, level)
    return _darkness(255 - flat, 257 - level) if inks.mean() < -LIGHT_LINES_CELLS else inks


def _darkness(flat: Image, level: Floats) -> Floats:
    inks: Floats = np.concatenate([_below(flat, level), _below(cv2.transpose(flat), level.T)]) / PITCH
    return inks


def _below(flat: Image, level: Floats) -> Floats:
    rows, columns = level.shape
    lines = MARGIN + PITCH * np.arange(1, rows)[:, None] + np.arange(-REACH_PX, REACH_PX)
    sides = flat[lines, MARGIN:-MARGIN].reshape(2 * (rows - 1), REACH_PX, -1).sum(axis=1, dtype=np.float32)
    parts = cv2.resize(sides, (columns * PARTS, len(sides)), interpolation=cv2.INTER_AREA)
    parts = parts.reshape(rows - 1, 2, columns, PARTS)[..., 1:-1]
    ink: Floats = 2 * REACH_PX - parts[:, 0] / level[:-1, :, None] - parts[:, 1] / level[1:, :, None]
    return ink.reshape(-1, PARTS - 2)
