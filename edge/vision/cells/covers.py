"""Finds cells that a finger or a hand hides whole. Their tiles are bare, so the tile network never sees them."""

import cv2
import numpy as np

from edge.vision.arrays import median
from edge.vision.cells.observation import CellReading
from edge.vision.cells.tiles import MARGIN, PITCH
from edge.vision.types import Floats

ODD_COLOUR = 30  # In levels of one colour, between a cover and the usual paper.
SAME_COLOUR = 20  # The same, between two cells under one cover.
LOST_BORDER = 0.2  # Of the border's usual contrast.
PLAIN_BORDER = 25  # In grey levels. A fainter border is not missed.


def covered(cells: CellReading, is_foreign: Floats, is_bare: Floats) -> Floats:
    """A bare cell of an odd colour is covered if that colour runs over the grid's border, or on from a hidden cell.

    An app's highlight has an odd colour too, but ends at the border.
    """
    is_odd: Floats = abs(cells.paper - median(cells.paper)).max(axis=1) > ODD_COLOUR
    if not (is_odd & is_bare).any():
        return np.zeros_like(is_odd)
    reached: Floats = is_odd & (is_foreign | (is_bare & _lacks_border(cells)))
    if not reached.any():
        return reached
    is_alike = abs(cells.paper[:, None] - cells.paper[reached]).max(axis=2).min(axis=1) < SAME_COLOUR
    may_be_covered = (reached | (is_odd & is_bare & is_alike)).reshape(cells.shape)
    patches = cv2.connectedComponents(may_be_covered.astype(np.uint8))[1].ravel()
    return np.asarray(np.isin(patches, patches[reached]) & is_bare)


def _lacks_border(cells: CellReading) -> Floats:
    lacks = np.zeros(cells.shape, bool)
    for turns in range(4):
        strip = np.rot90(cells.flat, turns)[: 2 * MARGIN, MARGIN:-MARGIN]
        middles = strip.reshape(2 * MARGIN, -1, PITCH)[..., PITCH // 3 : -PITCH // 3].mean(axis=2)
        contrasts = np.ptp(middles, axis=0)
        usual = median(contrasts)
        np.rot90(lacks, turns)[0] |= (usual > PLAIN_BORDER) & (contrasts < LOST_BORDER * usual)
    return lacks.ravel()
