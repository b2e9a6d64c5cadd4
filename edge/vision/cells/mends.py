"""Reads a cell in which a digit is struck out, and its replacement stands beside it.

The tile network can tell that a cell may be mended, but the replacement is too small for it. So the mends network finds
where that stands, and the tile network reads it in close-up.
"""

import numpy as np

from edge.vision.cells import model
from edge.vision.cells.grid import CutGrid
from edge.vision.cells.labels import GLYPH, GLYPHS, INK, MENDED, Ink, Style
from edge.vision.cells.model import sigmoid, softmax
from edge.vision.cells.tiles import PITCH
from edge.vision.types import Floats, Image

RIM_PX = 8  # Of bare paper round a tile, so that the outermost sites see as far as the others.
SITES = (np.indices((7, 7)).T.reshape(-1, 2) - 3) * 4 / PITCH
"""Where the mends network looks for a replacement, row by row: across and down from the cell's middle, in cells."""

LEAST_ODDS = -4.0  # With lower log odds from the tile network, a cell is taken to be whole.
# The log odds that a cell is mended, from those of the tile network and of the mends network. The two weights are a
# logistic fit on the tuning pages. The constant is one less than it gives, since real pages have fewer mends.
TILE_WEIGHT = 0.84
MENDS_WEIGHT = 0.56
USUAL_ODDS = -1.5
SAME_PLACE_CELLS = 0.22
CLOSE_UPS = np.array([(0.31, 0, 0), (0.27, 0.03, 0.03), (0.27, -0.03, -0.03)])  # Each one's height, and its nudge.
_ANY_DIGIT = np.isin(GLYPHS, list("123456789")) / 9


def views(tiles: Image) -> Image:
    return np.pad(tiles, ((0, 0), (RIM_PX, RIM_PX), (RIM_PX, RIM_PX)))


def locate(logits: Floats) -> tuple[Floats, Floats, Floats]:
    """From each site's log odds: those that there is a replacement, its likeliest place, and the chance of that."""
    logits = logits.reshape(len(logits), len(SITES))
    is_near = np.linalg.norm(SITES - SITES[logits.argmax(axis=1)][:, None], axis=2) < SAME_PLACE_CELLS
    near = softmax(logits) * is_near
    return np.logaddexp.reduce(logits, axis=1), near @ SITES / near.sum(axis=1, keepdims=True), near.sum(axis=1)


def read_replacements(grid: CutGrid, outputs: Floats) -> Floats:
    """Each place's chance of being mended. By that chance, its replacement's glyph is mixed into `outputs`.

    A cell that is as likely mended as not is so left doubtful between two digits, and never passes as either.
    """
    chances = np.zeros(len(outputs))
    is_written = np.isin(outputs[:, INK].argmax(axis=1), (Ink.HAND, Ink.NOTES))
    places = np.flatnonzero(is_written & (outputs[:, MENDED] > LEAST_ODDS))
    if not len(places):
        return chances
    odds, where, is_there = locate(model.shipped("mends").logits(views(grid.tiles[places])))
    odds = TILE_WEIGHT * outputs[places, MENDED] + MENDS_WEIGHT * odds + USUAL_ODDS
    chances[places] = mended = sigmoid(odds)
    outputs[places, INK.start + Ink.HAND] += np.maximum(odds, 0)  # A replacement is a digit, and no note.
    styles = np.zeros((len(places), len(CLOSE_UPS), len(Style)))
    styles[..., [Style.HEIGHT, Style.ACROSS, Style.DOWN]] = np.pad(where, ((0, 0), (1, 0)))[:, None] + CLOSE_UPS
    close = model.shipped().logits(grid.close_ups(places.repeat(len(CLOSE_UPS)), np.concatenate(styles)))
    replacement = softmax(close[:, GLYPH].reshape(len(places), len(CLOSE_UPS), -1).mean(axis=1))
    replacement = is_there[:, None] * replacement + (1 - is_there[:, None]) * _ANY_DIGIT
    mixed = mended[:, None] * replacement + (1 - mended[:, None]) * softmax(outputs[places, GLYPH])
    outputs[places, GLYPH] = np.log(mixed + 1e-9)
    return chances
