"""What the role network is told of each cell: its colours and the tile network's outputs, as a row of numbers.

Looks are given twice: as they are, and as differences from the page's usual symbol. Those are squeezed by arcsinh, so
that int8 keeps both the slight difference between two greys and the large one between black and red.
"""

import math

import numpy as np

from edge.vision.arrays import median
from edge.vision.cells.labels import GLYPH, INK, MENDED, STYLE, WRITER, WRITER_UNIT, Ink
from edge.vision.cells.model import softmax
from edge.vision.types import Floats

# The columns that are compared between cells.
HAND = slice(0, 12)  # Only its distances mean the same for every tile network, so the role network is not shown it.
PAPER = slice(12, 15)
INK_COLOUR = slice(15, 18)
LIKELIEST_GLYPH = slice(18, 19)
FILLED = slice(19, 20)
COLUMNS = 65
SHOWN = slice(HAND.stop, COLUMNS)

_BLACK_LEVEL = np.float32(16)  # Added before a logarithm, to tame black cells.
_OPPONENTS = np.array([[1 / 3, -1, -2 / 3], [1 / 3, 0, 4 / 3], [1 / 3, 1, -2 / 3]], np.float32)
"""From blue, green and red to lightness, red against blue, and green against purple."""

# Of the looks: the paper's colour, the ink's, the light that the ink takes from the paper, and the style.
_SPREADS = np.repeat(np.array([0.25, 60, 0.3, 3], np.float32), [3, 3, 3, 6])  # About how much each varies among pages.
_SLIGHT = np.repeat(np.array([0.02, 6, 0.03, 0.5], np.float32), [3, 3, 3, 6])  # And among the givens of one screenshot.


def describe(outputs: Floats, colours: Floats, dark: bool) -> Floats:
    """(places, COLUMNS), from the tile network's outputs and `CutGrid.colours`. An empty cell has only its paper."""
    inks = softmax(outputs[:, INK])
    filled = inks[:, [Ink.PRINT]] + inks[:, [Ink.HAND]]
    symbols = filled[:, 0] >= min(0.5, filled.max())
    back, ink = colours[:, 0] + _BLACK_LEVEL, colours[:, 1] + _BLACK_LEVEL
    paper = np.log(back / 256) @ _OPPONENTS
    looks = np.hstack([paper, (ink - 96) @ _OPPONENTS, (1 - ink / back) @ _OPPONENTS, outputs[:, STYLE]])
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
