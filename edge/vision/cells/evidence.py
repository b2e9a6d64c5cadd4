"""What the role network is told of each cell: its colours and the tile network's outputs, as a row of numbers.

Looks are given twice: as they are, and as differences from the page's usual symbol. Those are squeezed by arcsinh, so
that int8 keeps both the slight difference between two greys and the large one between black and red.
"""

import math

import numpy as np

from edge.vision.arrays import median
from edge.vision.cells.labels import GLYPH, INK, MENDED, STYLE, WRITER, WRITER_UNIT, Ink
from edge.vision.cells.model import softmax
from edge.vision.cells.tiles import MIDDLE
from edge.vision.types import Floats, Image

# The columns that are compared between cells.
HAND = slice(0, 12)  # Only its distances mean the same for every tile network, so the role network is not shown it.
PAPER = slice(12, 15)
INK_COLOUR = slice(15, 18)
LIKELIEST_GLYPH = slice(18, 19)
FILLED = slice(19, 20)
OTHER_LOOKS = slice(20, 32)
INK_HUES = slice(20, 22)
COLUMNS = 71
SHOWN = slice(HAND.stop, COLUMNS)

_BLACK_LEVEL = np.float32(16)  # Added before a logarithm, to tame black cells.
_NOISE_STEPS = 4  # Of a tile's int8 steps.
_USUAL_AREA_PX = 90
_HARDLY_FILLED = 1e-3  # The chance of a symbol below which a tile's strokes are not measured.
_OPPONENTS = np.array([[1 / 3, -1, -2 / 3], [1 / 3, 0, 4 / 3], [1 / 3, 1, -2 / 3]], np.float32)
"""From blue, green and red to lightness, red against blue, and green against purple."""
_OF_A_NEGATIVE = _OPPONENTS * np.array([1, -1, -1], np.float32)  # So that red is red in a dark theme too.

# For each of the looks: about how much it varies among pages, and how much among the givens of one screenshot.
_SPREADS, _SLIGHT = np.array(
    [
        *[(0.25, 0.02)] * 3,  # The paper's colour.
        *[(60, 6)] * 3,  # The ink's.
        *[(0.3, 0.03)] * 2,  # Its hues, as shares of the light that it takes from the paper. Blur leaves these.
        (0.7, 0.06),  # How much light that is.
        (0.5, 0.1),  # The area of its strokes.
        (0.8, 0.1),  # The two together.
        (0.4, 0.08),  # The fineness of its strokes.
        *[(3, 0.5)] * 6,  # Each `Style`.
    ],
    np.float32,
).T


def _strokes(tiles: Image) -> Floats:
    """(places, 2): the logarithms of the area and of the fineness of each tile's ink. A usual digit has about 0."""
    ink = np.maximum(abs(tiles[:, MIDDLE, MIDDLE].astype(np.float32)) - _NOISE_STEPS, 0.1)
    rows = ink.reshape(len(ink), -1)
    steps = np.hstack([np.diff(rows), rows[:, ink.shape[2] :] - rows[:, : -ink.shape[2]]])
    energy = np.einsum("ij,ij->i", rows, rows)
    area = np.square(rows.sum(axis=1)) / energy / _USUAL_AREA_PX
    fineness = 2 * np.einsum("ij,ij->i", steps, steps) / energy + 0.01
    return np.column_stack([np.log(area), np.log(fineness)])


def describe(outputs: Floats, tiles: Image, colours: Floats, dark: bool) -> Floats:
    """(places, COLUMNS), from the tile network's outputs and what `CutGrid` holds. An empty cell has only its paper."""
    inks = softmax(outputs[:, INK])
    filled = inks[:, [Ink.PRINT]] + inks[:, [Ink.HAND]]
    symbols = filled[:, 0] >= min(0.5, filled.max())
    opponents = _OF_A_NEGATIVE if dark else _OPPONENTS
    back, ink = colours[:, 0] + _BLACK_LEVEL, colours[:, 1] + _BLACK_LEVEL
    paper = np.log(back / 256) @ opponents
    taken = (1 - ink / back) @ opponents
    depth = abs(taken) @ np.array([[1], [0.5], [0.5]], np.float32) + np.float32(0.02)
    area, fineness = np.zeros((2, len(outputs), 1), np.float32)
    if len(some := np.flatnonzero(filled > _HARDLY_FILLED)):
        area[some, 0], fineness[some, 0] = _strokes(tiles[some]).T
    strokes = [taken[:, 1:] / depth, np.log(2 * depth), area, area + np.log(2 * depth), fineness]
    looks = np.hstack([paper, (ink - 96) @ opponents, *strokes, outputs[:, STYLE]])
    odd_looks = np.arcsinh((looks - median(looks[symbols])) / _SLIGHT) / 2
    odd_paper = np.arcsinh((paper - median(paper if symbols.all() else paper[~symbols])) / _SLIGHT[:3]) / 2
    looks /= _SPREADS
    looks[:, 3:] *= filled
    odd_looks[:, 3:] *= filled
    hand = (outputs[:, WRITER] - median(outputs[symbols, WRITER])) * np.float32(WRITER_UNIT) * filled
    glyphs = softmax(outputs[:, GLYPH]) * filled
    page = np.array([dark, math.log(len(outputs) / 81)], np.float32)
    columns = [
        hand,
        looks[:, :6],
        glyphs.argmax(axis=1, keepdims=True) / 16,
        filled,
        looks[:, 6:],
        odd_looks[:, :-1],
        odd_paper,
        np.log(np.square(hand).sum(axis=1, keepdims=True) + np.float32(0.1)) / 2,
        np.log(inks + 1e-4) / 3 + 1,
        glyphs[:, 1:10],
        glyphs.max(axis=1, keepdims=True),
        filled * (1 + np.tanh(outputs[:, [MENDED]] / 2)),
        np.broadcast_to(page, (len(outputs), len(page))),
    ]
    return np.concatenate(columns, axis=1, dtype=np.float32)
