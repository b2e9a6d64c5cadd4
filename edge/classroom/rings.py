"""A sheet to hand back: the photo with its mistakes ringed. No digit is drawn, so the player can try again."""

from collections.abc import Sequence

import cv2
import numpy as np

from edge.classroom.sheet import GridOnSheet
from edge.contract.classroom import MarkedPuzzle, marks_in_words
from edge.contract.grid import Cell
from edge.render.lettering import Colour, stamp, text_mask, wrap
from edge.render.page import INK, PAPER
from edge.vision.flatten import cell_size
from edge.vision.loading import Photo
from edge.vision.types import Floats, Image

LONGEST_SIDE_PX = 1600
_SHORTEST_SIDE_PX = 640  # A narrower picture would leave no room for the words.
_WRONG: Colour = (30, 30, 220)
_UNSURE: Colour = (0, 130, 235)

# These sizes are in cells.
_RING_RADIUS = 0.44
_RING_WIDTH = 0.055
_RING_POINTS = 48
_DOT_EVERY = 4  # Points. The dots tell the rings apart on a grey printer.
_SUBPIXEL_BITS = 3
_TURNS = (None, cv2.ROTATE_90_COUNTERCLOCKWISE, cv2.ROTATE_180, cv2.ROTATE_90_CLOCKWISE)


def ringed(photo: Photo, grids: Sequence[GridOnSheet], rows: Sequence[MarkedPuzzle]) -> Image:
    """Upright, with a line of words under it for each row. The first rows are those of the grids."""
    height, width = photo.pixels.shape[:2]
    scale = min(max(1, _SHORTEST_SIDE_PX / min(height, width)), LONGEST_SIDE_PX / max(height, width))
    size = max(1, round(width * scale)), max(1, round(height * scale))
    canvas = cv2.resize(photo.pixels, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    for grid, row in zip(grids, rows, strict=False):
        crossings = (grid.crossings + 0.5) * scale - 0.5
        stroke = max(2, round(cell_size(crossings) * _RING_WIDTH))
        for cell in row.wrong:
            cv2.polylines(canvas, [_ring(crossings, cell)], True, _WRONG, stroke, cv2.LINE_AA, _SUBPIXEL_BITS)
        for cell in row.unsure:
            for dot in _ring(crossings, cell)[::_DOT_EVERY].tolist():
                cv2.line(canvas, dot, dot, _UNSURE, stroke + stroke // 2, cv2.LINE_AA, _SUBPIXEL_BITS)
    if grids and (turn := _turn(grids[0].crossings)) is not None:
        canvas = cv2.rotate(canvas, turn)
    lines = [(f"No. {row.number}: " if row.number else "") + marks_in_words(row) for row in rows]
    if any(row.wrong for row in rows):
        lines.append("A red ring shows a mistake.")
    if any(row.unsure for row in rows):
        lines.append("A dotted orange ring shows a cell that could not be read for sure.")
    return _with_words_below(canvas, lines)


def _ring(crossings: Floats, cell: Cell) -> Floats:
    """It lies on the page, so it is an ellipse on a tilted one."""
    corners = crossings[cell.row - 1 : cell.row + 1, cell.col - 1 : cell.col + 1]
    across = (corners[:, 1] - corners[:, 0]).mean(axis=0)
    down = (corners[1] - corners[0]).mean(axis=0)
    angles = np.linspace(0, 2 * np.pi, _RING_POINTS, endpoint=False)[:, None]
    points = corners.mean(axis=(0, 1)) + _RING_RADIUS * (np.cos(angles) * across + np.sin(angles) * down)
    return np.asarray(np.rint(points * 2**_SUBPIXEL_BITS), np.int32)


def _turn(crossings: Floats) -> int | None:
    """What `cv2.rotate` must do for the grid's top to be at the top."""
    down_x, down_y = crossings[-1, 0] - crossings[0, 0]
    return _TURNS[round(float(np.arctan2(-down_x, down_y)) / (np.pi / 2)) % 4]


def _with_words_below(canvas: Image, texts: Sequence[str]) -> Image:
    width = canvas.shape[1]
    size = max(12, width // 44)
    pitch = round(size * 1.4)
    lines = [line for text in texts for line in wrap(text, size, width - 2 * size)]
    below = np.full(((len(lines) + 1) * pitch, width, 3), PAPER, np.uint8)
    for number, line in enumerate(lines):
        stamp(below, text_mask(line, size), size, pitch // 2 + number * pitch, INK)
    return np.vstack([canvas, below])
