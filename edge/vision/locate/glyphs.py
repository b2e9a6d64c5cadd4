"""Finds a grid that has no cell lines from its digits alone, as a terminal prints one."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from edge.vision.flatten import project
from edge.vision.locate.proposals import ink_of
from edge.vision.locate.ridges import Lines
from edge.vision.types import Floats, Image

SIDES = (9, 16)  # A keypad or a clock would pass for a smaller grid.
DEPTH_LEVELS = 16
VIEW_PX = 440  # The side of a flattened outline.
VIEW_MARGIN_PX = 20
SMALLEST_GLYPH_PX = 6
MOST_GLYPHS = 400  # With more of one height, the picture is of text.
WIDEST = 1.6  # A glyph's width against its height.
NARROWEST = 0.21  # The bars between boxes are narrower.
HEIGHT_RATIO = 1.2  # Between the digits of one type.
SLACK = 0.22  # Of a glyph's height: how far it may stand from its row or column.
PITCHES = (0.6, 6)  # The least and the most that a cell measures, in heights of a glyph.
BOX_GAPS = (0, 1 / 4, 1 / 3, 1 / 2, 2 / 3, 1)  # In cells. A rule between boxes takes a character or two.
COMBS_KEPT = 24  # In each direction.
LEAST_FILLED = 0.24  # Of the cells.
MOST_STRAYS = 0.15  # Glyphs in or beside the grid but in no cell's middle, for each that is in one.


class _Match(NamedTuple):
    worth: float
    columns: Floats  # Their centres.
    rows: Floats
    is_part: bool


class Glyphs(NamedTuple):
    centres: Floats  # (rows, columns, 2), of the cells.
    is_part: bool  # Whether more digits follow round a corner box, as in a samurai.


def grids_of_slanted_glyphs(grey: Image, corners: Floats, lines: Lines) -> Iterator[Glyphs]:
    """For digits whose rows and columns run along the sides of an outline, either way up."""
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32) * VIEW_PX + VIEW_MARGIN_PX
    for turns in (0, 1):
        to_picture = cv2.getPerspectiveTransform(square, np.roll(corners, turns, axis=0))
        size = (VIEW_PX + 2 * VIEW_MARGIN_PX,) * 2
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        view = cv2.warpPerspective(grey, to_picture, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        if found := grid_of_glyphs(view, lines):
            yield Glyphs(project(found.centres, to_picture), found.is_part)


def grid_of_glyphs(grey: Image, lines: Lines) -> Glyphs | None:
    """For upright digits that stand in rows and columns."""
    boxes = cv2.connectedComponentsWithStats(ink_of(grey, lines, DEPTH_LEVELS))[2][1:, :4]
    widths, heights = boxes[:, 2:].T
    may_be_digit = (heights >= SMALLEST_GLYPH_PX) & (widths < WIDEST * heights) & (widths > NARROWEST * heights)
    boxes = _of_usual_height(boxes[may_be_digit])
    matches = [
        match
        for side in SIDES
        if LEAST_FILLED * side**2 <= len(boxes) <= MOST_GLYPHS
        and (match := _best_match(_paired(boxes) if side > 9 else boxes, side))
    ]
    if not matches:
        return None
    best = max(matches, key=lambda match: match.worth)
    return Glyphs(np.stack(np.meshgrid(best.columns, best.rows), axis=-1).astype(np.float32), best.is_part)


def _of_usual_height(boxes: Floats) -> Floats:
    """Those of the height that accounts for most ink."""
    if not len(boxes):
        return boxes
    heights = np.unique(boxes[:, 3])[:, None]
    alike = (boxes[:, 3] >= heights) & (boxes[:, 3] <= HEIGHT_RATIO * heights + 1)
    counts = alike.sum(axis=1)
    worths = counts * heights[:, 0] ** 2 * (counts >= LEAST_FILLED * min(SIDES) ** 2)
    return np.asarray(boxes[alike[worths.argmax()]])


def _paired(boxes: Floats) -> Floats:
    """With the two digits of a number such as 12 in one box."""
    left, top, width, height = boxes.T
    gaps = left - (left + width)[:, None]
    first, second = np.nonzero((gaps >= 0) & (gaps < 0.4 * height) & (abs(top - top[:, None]) < SLACK * height))
    paired = boxes.copy()
    paired[first, 2] = left[second] + width[second] - left[first]
    return np.delete(paired, second, axis=0)


def _best_match(boxes: Floats, side: int) -> _Match | None:
    if not len(boxes):
        return None
    height = float(np.median(boxes[:, 3]))
    across, down = (boxes[:, :2] + (boxes[:, 2:] - 1) / 2).T
    columns = _combs(across, height, side)
    rows = _combs(down, height, side)
    if not len(columns) or not len(rows):
        return None
    on_column, in_width = _membership(across, columns, height)
    on_row, in_height = _membership(down, rows, height)
    placed = on_column @ on_row.T
    strays: Floats = in_width @ in_height.T - placed
    worths = np.where(strays <= MOST_STRAYS * placed, placed - strays, 0)
    column, row = divmod(int(worths.argmax()), len(rows))
    if worths[column, row] < LEAST_FILLED * side**2:
        return None
    is_placed = on_column[column] * on_row[row] > 0
    for positions, comb in ((across, columns[column]), (down, rows[row])):
        taken = set(abs(positions[is_placed, None] - comb).argmin(axis=1).tolist())
        if len(taken) < side - 1 or not {0, side - 1} <= taken:
            return None
    places = np.array([_in_cells(across, columns[column]), _in_cells(down, rows[row])])
    return _Match(float(worths[column, row]), columns[column], rows[row], _go_on_round_a_corner(places, side))


def _in_cells(positions: Floats, comb: Floats) -> Floats:
    return np.asarray((positions - comb[0]) / (comb[-1] - comb[0]) * (len(comb) - 1))


def _go_on_round_a_corner(places: Floats, side: int) -> bool:
    """`places` is (axis, glyph), in cells. Labels, or a keypad, would lie beside the middle boxes too."""
    box = math.isqrt(side)
    cells = np.rint(places[:, (abs(places - np.rint(places)) < SLACK).all(axis=0)])
    ends = np.sign(cells - (side - 1) / 2)
    depths = np.minimum(cells, side - 1 - cells)  # From the nearer border, and negative outside.
    beyond = (depths < 0) & (depths >= -box) & (depths[::-1] >= 0)
    if (beyond & (depths < -1)).sum(axis=1).min() >= 2:
        return True  # The match may lie across two of the grids.
    if (beyond & (depths[::-1] >= box)).sum() > MOST_STRAYS * beyond.sum():
        return False
    above_or_below, beside = ({(x, y) for x, y in ends[:, each].T.tolist()} for each in beyond)
    return bool(above_or_below & beside)


def _combs(positions: Floats, height: float, side: int) -> Floats:
    """(comb, tooth): the evenly spaced runs from one line of glyphs to another that take in most glyphs."""
    ordered = np.sort(positions)
    starts = np.flatnonzero(np.diff(ordered, prepend=-np.inf) > SLACK * height)
    counts = np.diff(starts, append=len(ordered))
    lines = np.add.reduceat(ordered, starts) / counts
    cells = np.arange(side)
    teeth = cells + np.array(BOX_GAPS)[:, None] * (cells // math.isqrt(side))
    pitches = (lines - lines[:, None]) / (side - 1) / height
    first, last = np.nonzero((pitches > PITCHES[0]) & (pitches < PITCHES[1]))
    combs = lines[first, None, None] + (lines[last] - lines[first])[:, None, None] * (teeth / teeth[:, -1:])
    combs = combs.reshape(-1, side)
    nearest = np.searchsorted((lines[1:] + lines[:-1]) / 2, combs)
    closeness = np.maximum(1 - np.square((combs - lines[nearest]) / (SLACK * height)), 0)
    worths = (closeness * np.sqrt(counts[nearest])).sum(axis=1)
    return np.asarray(combs[np.argsort(-worths)[:COMBS_KEPT]])


def _membership(positions: Floats, combs: Floats, height: float) -> tuple[Floats, Floats]:
    """(comb, glyph): whether it is on a tooth, and whether it is in the grid or would be in a further row of it."""
    on_tooth = abs(positions[:, None] - combs[:, None]).min(axis=2) < SLACK * height
    reach = 1.2 * (combs[:, 1:2] - combs[:, :1])
    within = (positions > combs[:, :1] - reach) & (positions < combs[:, -1:] + reach)
    return on_tooth.astype(np.float32), within.astype(np.float32)
