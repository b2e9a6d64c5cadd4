"""Describes each symbol of a page for the role network: its ink, its paper and its type, beside the page's others."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from edge.vision.arrays import median
from edge.vision.cells.labels import GLYPH, INK, MENDED, SAME_WRITER, STYLE, WRITER, WRITER_UNIT, Ink, Style
from edge.vision.cells.model import softmax
from edge.vision.cells.tiles import MIDDLE
from edge.vision.cells.twins import fineness, signatures
from edge.vision.types import Floats, Image

LEAST_FILLED = 0.005  # A cell with less chance of holding a symbol gets no role.
_BLACK_LEVEL = np.float32(16)  # Added before a logarithm, to tame black cells.
_NOISE_STEPS = 4  # Of a tile's int8 steps.
_USUAL_AREA_PX = 50
_OPPONENTS = np.array([[1 / 3, -1 / 2, -1 / 3], [1 / 3, 0, 2 / 3], [1 / 3, 1 / 2, -1 / 3]], np.float32)
"""From blue, green and red to lightness, red against blue, and green against purple."""

# For each of the looks: about how much it varies among pages, and how much among the givens of one screenshot.
_SPREADS = np.array(
    [
        *[(0.2, 0.02)] * 2,  # The ink's hues, as the light that it takes from the paper.
        (0.7, 0.06),  # Its depth.
        (80, 8),  # Its own colour.
        *[(30, 3)] * 2,
        (0.4, 0.02),  # The paper's colour.
        *[(0.1, 0.01)] * 2,
        *[(3, 0.4)] * 3,  # The height, stroke and width.
        *[(2.5, 0.7)] * 2,  # The place in the cell.
        (0.5, 0.15),  # The area of the ink.
        (0.8, 0.15),  # Its amount, which blur does not change.
        (0.25, 0.04),  # The fineness of its strokes.
        (5, 2),  # The odds of print against handwriting.
    ],
    np.float32,
).T
INK_HUES = slice(4, 6)  # Of the looks.
LOOKS = _SPREADS.shape[1]
"""The features begin with this many looks, and then the same as differences from the page's usual ones."""


@dataclass(frozen=True, eq=False)
class Looks:
    """A row for each cell that may hold a symbol."""

    shape: tuple[int, int]  # The grid's rows and columns.
    places: Floats
    filled: Floats  # The chance that it holds one.
    features: Floats
    glyphs: Floats  # The likeliest.
    twins: Floats  # See `twins.signatures`.
    same_writer: Floats  # For each two, the chance that one typeface or one hand made both. It is 0 on the diagonal.


@lru_cache(maxsize=8)
def _nearness(rows: int, columns: int) -> Floats:
    """Between each two places."""
    row, column = np.divmod(np.arange(rows * columns, dtype=np.float32), columns)
    apart = np.square(row[:, None] - row) + np.square(column[:, None] - column)
    near: Floats = 1 / np.square(0.5 + apart)
    return near


def _beside_blanks(paper: Floats, blank: Floats, places: Floats, near: Floats) -> Floats:
    """How each cell's paper differs from the empty cells': those nearby, the usual one, and the most like it."""
    if not blank.any():
        return np.zeros((len(places), 8), np.float32)
    own = paper[places]
    blanks = paper[blank]
    weights = near[places][:, blank]
    nearby = weights @ blanks / weights.sum(axis=1, keepdims=True)
    apart = abs(own.T[:, :, None] - blanks.T[:, None]).sum(axis=0)
    differences = np.column_stack([own - nearby, own - median(blanks), apart.min(axis=1)])
    return np.column_stack([np.arcsinh(differences * 60) / 2, 2 * (apart < 0.025).mean(axis=1)])


def _highlights(paper: Floats) -> Floats:
    """For each place, how much its row and its column stand out, and how it stands beside the cell that does so most.

    These show which cell is selected.
    """
    rows, columns = paper.shape[:2]
    apart = np.arcsinh(abs(paper - median(paper.reshape(-1, 3))).sum(axis=2) * 40) / 2
    table = np.empty((rows, columns, 3), np.float32)
    table[..., 0] = apart.mean(axis=1, keepdims=True)
    table[..., 1] = apart.mean(axis=0)
    table[..., 2] = np.sqrt(apart.max() - apart)
    return table.reshape(-1, 3)


def _ink_area(tiles: Image) -> Floats:
    """The logarithm of how much of each tile its symbol would cover at its deepest shade. A usual digit has about 0."""
    ink = np.maximum(abs(tiles[:, MIDDLE, MIDDLE].reshape(len(tiles), -1).astype(np.float32)) - _NOISE_STEPS, 0.1)
    strong = np.square(np.square(ink))
    deepest = (strong * ink).sum(axis=1) / strong.sum(axis=1)
    area: Floats = np.log(ink.sum(axis=1) / deepest / _USUAL_AREA_PX)
    return area


def _by_writer(writers: Floats, filled: Floats) -> tuple[Floats, Floats]:
    """Each symbol's writer beside the others', as features; and `Looks.same_writer`."""
    squares = np.square(writers).sum(axis=1)
    apart = np.maximum(squares[:, None] + squares - 2 * writers @ writers.T, 0)
    same = 0.5 + 0.5 * np.tanh((SAME_WRITER**2 - apart) / 2)
    np.fill_diagonal(same, 0)
    offsets = writers - median(writers[filled >= min(0.5, filled.max())])
    oddness = np.log(np.square(offsets).sum(axis=1) + 0.05)
    return np.column_stack([offsets, oddness, oddness - median(oddness), 2 * same @ filled / filled.sum()]), same


def describe(outputs: Floats, tiles: Image, colours: Floats, exists: Floats, dark: bool) -> Looks | None:
    """From the tile network's outputs and what `CutGrid` holds. None if the page has no symbol."""
    inks = softmax(outputs[:, INK])
    filled = inks[:, Ink.PRINT] + inks[:, Ink.HAND]
    places = np.flatnonzero(filled > LEAST_FILLED)
    if not len(places):
        return None
    rows, columns = exists.shape
    paper = np.log((colours[:, 0] + _BLACK_LEVEL) / 256) @ _OPPONENTS
    chosen = outputs[places]
    back, ink = colours[places].transpose(1, 0, 2)
    taken = (back - ink) / (back + _BLACK_LEVEL) @ _OPPONENTS
    depth = abs(taken).sum(axis=1, keepdims=True) + np.float32(0.02)
    styles = chosen[:, STYLE]
    printed = chosen[:, INK][:, Ink.PRINT] - chosen[:, INK][:, Ink.HAND]
    ink = (ink - 80) @ _OPPONENTS
    hues = taken[:, 1:] / depth
    twins = signatures(tiles[places])
    area = _ink_area(tiles[places])
    strokes = [area, area + np.log(depth[:, 0]), fineness(twins)]
    looks = np.column_stack([hues, np.log(depth), ink, paper[places], styles[:, : Style.CAGED], *strokes, printed])
    sure = looks[filled[places] >= min(0.5, filled.max())]
    shapes = softmax(chosen[:, GLYPH])
    page = [dark, math.log(rows / 9), 4 * filled.sum() / exists.sum() - 2, inks[:, Ink.NOTES].mean() * 5]
    writers, same_writer = _by_writer(chosen[:, WRITER] * np.float32(WRITER_UNIT), filled[places])
    features = [
        looks / _SPREADS[0],
        np.arcsinh((looks - median(sure)) / _SPREADS[1]) / 2,
        _beside_blanks(paper, (filled < 0.5) & exists.ravel(), places, _nearness(rows, columns)),
        _highlights(paper.reshape(rows, columns, 3))[places],
        shapes[:, 1:10],
        np.column_stack([ink[:, 1:] / 30, paper[places, 1:] * 10]) * (-1 if dark else 1),  # These are the true hues.
        np.column_stack([taken[:, 0] / depth[:, 0], filled[places], shapes.max(axis=1), styles[:, Style.CAGED] / 3]),
        np.tile(page, (len(places), 1)),
        np.log(inks[places][:, [Ink.BLANK, Ink.NOTES, Ink.OTHER]] + 1e-4) / 4 + 2,
        np.column_stack([writers, 1 + np.tanh(chosen[:, MENDED] / 2)]),
    ]
    table = np.concatenate(features, axis=1, dtype=np.float32).clip(-5, 5)
    return Looks((rows, columns), places, filled[places], table, shapes.argmax(axis=1), twins, same_writer)
