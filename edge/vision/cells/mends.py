"""Reads a cell in which a digit is struck out, and its replacement stands beside it.

The tile network can tell that a cell may be mended, but the replacement is too small for it. The mends network sees the
cell in more pixels. At each of its *sites* it gives the log odds that a replacement stands there, and that one's glyph.
"""

import numpy as np

from edge.vision.cells import model, tiles
from edge.vision.cells.grid import CutGrid
from edge.vision.cells.labels import GLYPH, INK, MENDED, Ink
from edge.vision.cells.model import sigmoid, softmax
from edge.vision.types import Floats, Image

TILE = 44  # Pixels for what a usual tile shows.
PITCH = TILE * tiles.PITCH / tiles.TILE
RIM_PX = 6  # Of bare paper round a tile, so that the outermost sites see as far as the others.
SITES = (np.indices((7, 7)).T.reshape(-1, 2) - 3) * 4 / PITCH
"""Row by row: across and down from the cell's middle, in cells."""

LEAST_ODDS = -5.0  # With lower log odds from the tile network, a cell is taken to be whole.
# The log odds that a cell is mended, from those of the tile network and of the mends network: a logistic fit on the
# tuning pages.
TILE_WEIGHT = 0.67
MENDS_WEIGHT = 0.76
USUAL_ODDS = -1.4
LONE_VOICE = 0.25  # The mends network is believed this far even against the tile network, which may miss a thin stroke.
SAME_PLACE_CELLS = 0.22
FAINTEST_LEVELS = 12  # Of grey. Fainter ink is not amplified further.
_INNER = slice(7, -7)  # No grid line reaches it.


def views(greys: Image) -> Image:
    """int8, with each tile's paper at 0 and its deepest ink at `tiles.GAIN`."""
    inner = np.sort(greys[:, _INNER, _INNER].reshape(len(greys), -1), kind="stable").astype(np.float32)
    paper, deepest = inner[:, [-inner.shape[1] // 4, inner.shape[1] // 100]].T[..., None, None]
    steps = (paper - greys) * tiles.GAIN / np.maximum(paper - deepest, FAINTEST_LEVELS)
    return np.pad(steps.round().clip(-127, 127).astype(np.int8), ((0, 0), (RIM_PX, RIM_PX), (RIM_PX, RIM_PX)))


def by_site(logits: Floats) -> tuple[Floats, Floats]:
    """The network's outputs, as (cells, sites) log odds and (cells, sites, glyphs) logits."""
    logits = logits.reshape(len(logits), len(SITES), -1)
    return logits[..., 0], logits[..., 1:]


def locate(odds: Floats) -> tuple[Floats, Floats]:
    """From each site's log odds: those that there is a replacement at all, and its likeliest place."""
    is_near = np.linalg.norm(SITES - SITES[odds.argmax(axis=1)][:, None], axis=2) < SAME_PLACE_CELLS
    near = softmax(odds) * is_near
    return np.logaddexp.reduce(odds, axis=1), near @ SITES / near.sum(axis=1, keepdims=True)


def replacements(odds: Floats, glyphs: Floats) -> Floats:
    """(cells, glyphs) chances, supposing that each cell is mended. Each site has a say by its own chance."""
    chances = softmax(glyphs.reshape(-1, glyphs.shape[2])).reshape(glyphs.shape)
    mixed: Floats = (softmax(odds)[:, None] @ chances)[:, 0]
    return mixed


def read_replacements(grid: CutGrid, outputs: Floats) -> Floats:
    """Each place's chance of being mended. By that chance, its replacement's glyph is mixed into `outputs`.

    A cell that is as likely mended as not is so left doubtful between two digits, and never passes as either.
    """
    chances = np.zeros(len(outputs))
    is_written = np.isin(outputs[:, INK].argmax(axis=1), (Ink.HAND, Ink.NOTES))
    places = np.flatnonzero(is_written & (outputs[:, MENDED] > LEAST_ODDS))
    if not len(places):
        return chances
    sites, glyphs = by_site(model.shipped("mends").logits(views(grid.finer(places, TILE))))
    own_odds = locate(sites)[0]
    odds = TILE_WEIGHT * outputs[places, MENDED] + MENDS_WEIGHT * own_odds + USUAL_ODDS
    chances[places] = mended = np.maximum(sigmoid(odds), LONE_VOICE * sigmoid(own_odds))
    outputs[places, INK.start + Ink.HAND] += np.maximum(odds, 0)  # A replacement is a digit, and no note.
    mixed = mended[:, None] * replacements(sites, glyphs) + (1 - mended[:, None]) * softmax(outputs[places, GLYPH])
    outputs[places, GLYPH] = np.log(mixed + 1e-9)
    return chances
