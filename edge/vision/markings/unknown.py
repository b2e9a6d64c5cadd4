"""Names the marks on a page that state rules beyond its houses and cages."""

import math

import numpy as np

from edge.puzzle.variants.base import box_shapes
from edge.vision.arrays import median
from edge.vision.cells.tiles import MARGIN, PITCH
from edge.vision.markings.close_look import CloseLook
from edge.vision.markings.labels import Corner, Mark
from edge.vision.markings.page import FEW_DIGITS_SHARE, Markings
from edge.vision.markings.regions import box_borders
from edge.vision.types import Floats

CLEAR_ODDS = 1.5  # The log odds from which a mark counts.
FEWEST_MARKS = 2  # One alone is more likely a blot.
CONVINCING_MARKS = 2.6  # The chance that they state a rule grows with the square of their count over this.
MAYBE_DECORATION = 0.5  # The most that is given to marks that apps and players make too.
RULED_SHARE = 0.6
FEWEST_CLUES = 5
OPERATIONS_SHARE = 0.3  # Of the corner numbers, for a KenKen.
RULED_CELLS = 0.7  # The share of the cells that a line of the paper must cross. No thermometers fill so many.
LEAST_RULING = 0.02  # The share of the light that it takes away.
_NEAR_SIDE = slice(PITCH // 9, PITCH // 4)  # Clear of a cell's own line, and of its digit.
_INSIDE = slice(PITCH // 4, -PITCH // 4)

ARITHMETIC_CAGES = "cages with arithmetic signs"
CORNER_CIRCLES = "circles on the corners of cells"
_ON_SEGMENTS = {
    Mark.DOT: "dots between cells",
    Mark.SIGN: "inequality signs",
    Mark.LETTER: "letters between cells",
}


def drawn_marks(markings: Markings, look: CloseLook) -> dict[str, float]:
    """Each sort of mark in words, with the chance that it states a rule. `look` may lack marks that were read."""
    is_bare = markings.filled.mean() < FEW_DIGITS_SHARE
    found = {words: _chance(_count(look.on_segments(mark))) for mark, words in _ON_SEGMENTS.items()}
    found["bars between cells"] = min(_chance(count_bars(markings, look)), 1 if is_bare else MAYBE_DECORATION)
    found[CORNER_CIRCLES] = _chance(_count(look.on_crossings(Mark.DOT)))
    found["kakuro clues"] = _chance(_count(_off_ruled_diagonals(look.in_cells(Mark.SPLIT))))
    found[ARITHMETIC_CAGES] = _chance(_operations(markings))
    found["clues round the edge"] = min(_chance(_clues(markings)), MAYBE_DECORATION)
    if _is_on_ruled_paper(markings):
        found = {words: found[words] for words in (ARITHMETIC_CAGES, CORNER_CIRCLES)}  # No line passes for these.
    elif not found["kakuro clues"]:
        found |= _lines_and_shapes(markings, look)
    return {words: chance for words, chance in found.items() if chance}


def _is_on_ruled_paper(markings: Markings) -> bool:
    """Whether a line crosses most cells at one place, from side to side. The paper's lines would pass for marks."""
    size = markings.size
    cells = markings.cells.flat[MARGIN:-MARGIN, MARGIN:-MARGIN].reshape(size, PITCH, size, PITCH)
    lighter = np.sort(cells.swapaxes(1, 2).reshape(-1, PITCH, PITCH), axis=0)[int(RULED_CELLS * size**2)]
    for tile in (lighter, lighter.T):
        shades = np.maximum(tile[_NEAR_SIDE].mean(axis=0), tile[::-1][_NEAR_SIDE].mean(axis=0))[_INSIDE]
        if shades.min() < (1 - LEAST_RULING) * median(shades):
            return True
    return False


def _count(odds: Floats) -> int:
    return int((odds > CLEAR_ODDS).sum())


def _chance(count: float) -> float:
    return 1 - math.exp(-((count / CONVINCING_MARKS) ** 2)) if count >= FEWEST_MARKS else 0


def _off_ruled_diagonals(odds: Floats) -> Floats:
    """Without the sites of a diagonal that is marked nearly all along, as a Sudoku X's may be."""
    falling = np.eye(len(odds), dtype=bool)
    for diagonal in (falling, falling[::-1]):
        if (odds[diagonal] > 0).mean() > RULED_SHARE:
            odds = np.where(diagonal, 0, odds)
    return odds


def count_bars(markings: Markings, look: CloseLook) -> int:
    """A blurred line looks like a bar too, but not beside the page's other lines."""
    heavy = np.minimum(markings.marked[markings.segments.first], markings.marked[markings.segments.second]) > 1 / 2
    for box in box_shapes(markings.size):
        heavy &= ~box_borders(box)
    return _count(look.on_segments(Mark.BAR)[heavy])


def _lines_and_shapes(markings: Markings, look: CloseLook) -> dict[str, float]:
    """Apps put rings round digits, and so do players, so only a shape in an empty cell counts by itself."""
    slanting = _off_ruled_diagonals(look.on_crossings(Mark.LINE))
    lines = _chance((_count(look.on_segments(Mark.LINE)) + _count(slanting)) / 2)
    if lines and _count(look.in_cells(Mark.CIRCLE)):
        return {"arrows" if _count(look.in_cells(Mark.ARROWHEAD)) else "thermometers": lines}
    empty = ~markings.filled.reshape(markings.size, markings.size)
    shapes = {Mark.CIRCLE: "circles in cells", Mark.SQUARE: "squares in cells"}
    found = {
        words: min(_chance(_count(look.in_cells(mark)[empty])), MAYBE_DECORATION) for mark, words in shapes.items()
    }
    return found | {"lines through cells": lines}


def _operations(markings: Markings) -> int:
    chances = markings.close_look.corner_chances
    operations = int((chances[:, Corner.OPERATION] > 0.8).sum())
    return operations if operations > OPERATIONS_SHARE * (chances[:, Corner.NOTHING] < 1 / 2).sum() else 0


def _clues(markings: Markings) -> int:
    """Numbers along one side alone are more likely an app's keys, or a caption."""
    sides = np.sort((markings.close_look.outside(Mark.CLUE) > 0).sum(axis=1))
    return int(sides.sum()) if sides[-2] >= FEWEST_MARKS and sides.sum() >= FEWEST_CLUES else 0
