"""The outlines that pages and overlays draw, in cells: x runs along the columns and y down the rows."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache

import cv2
import numpy as np

from edge.render.lettering import digit_mask
from edge.vision.types import Floats

_GLYPH_SIZE_PX = 200  # A symbol is traced at this size.
_GLYPH_HEIGHT_PX = 0.7 * _GLYPH_SIZE_PX
_WIDEST_GLYPH = 1.2  # Times its height. A number of two digits is narrowed to this.
_DASH_PERIOD = 0.2
_STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))  # To the cell above, right, below and left, as x and y.


def centre(cell: int, columns: int) -> Floats:
    row, column = divmod(cell, columns)
    return np.array([column + 0.5, row + 0.5])


def square(middle: Floats, half: float) -> Floats:
    return np.asarray(middle + half * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]))


def disc(middle: Floats, radius: float) -> Floats:
    angles = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    return np.asarray(middle + radius * np.stack([np.cos(angles), np.sin(angles)], axis=1))


def border(cells: Collection[int], columns: int, inset: float = 0) -> Iterator[Floats]:
    """The edge of a group of cells, as the two ends of a line for each cell's side, `inset` cells inside it."""
    places = {(cell % columns, cell // columns) for cell in cells}
    for x, y in sorted(places):
        for out_x, out_y in _STEPS:
            if (x + out_x, y + out_y) in places:
                continue
            middle = np.array([x + 0.5, y + 0.5]) + (0.5 - inset) * np.array([out_x, out_y])
            ends = []
            for along_x, along_y in ((-out_y, out_x), (out_y, -out_x)):
                if (x + along_x, y + along_y) not in places:
                    reach = 0.5 - inset  # An outer corner.
                elif (x + along_x + out_x, y + along_y + out_y) in places:
                    reach = 0.5 + inset  # An inner corner.
                else:
                    reach = 0.5
                ends.append(middle + reach * np.array([along_x, along_y]))
            yield np.array(ends)


def dashes(ends: Floats, period: float = _DASH_PERIOD) -> list[Floats]:
    """A straight line, as dashes that begin and end on ink."""
    count = max(1, round(float(np.linalg.norm(ends[1] - ends[0])) / period))
    return list(np.linspace(ends[0], ends[1], 2 * count).reshape(count, 2, 2))


def arrow_head(line: Floats, length: float) -> Floats:
    """Two barbs that meet at a line's last point."""
    back = line[-2] - line[-1]
    back = back / np.linalg.norm(back) * length
    aside = np.array([-back[1], back[0]]) / 2
    return np.array([line[-1] + back + aside, line[-1], line[-1] + back - aside])


def note_place(cell: int, digit: int, columns: int, symbols: Sequence[str]) -> tuple[Floats, float]:
    """Where a candidate stands in its cell, laid out as on a keypad, and the room that it has there."""
    across = int(np.ceil(np.sqrt(len(symbols))))
    row, column = divmod(digit - 1, across)
    room = 0.9 / across
    return centre(cell, columns) + (np.array([column, row]) - (across - 1) / 2) * room, room


def glyph(symbol: str, middle: Floats, height: float, spread: int = 0) -> list[Floats]:
    """A symbol's outlines. `spread` fattens it, in hundredths of its font size, for a halo."""
    return [middle + outline * height for outline in _traced(symbol, spread)]


@cache
def _traced(symbol: str, spread: int) -> list[Floats]:
    mask = digit_mask(symbol, _GLYPH_SIZE_PX, 1 + spread * _GLYPH_SIZE_PX // 100)
    outlines, _ = cv2.findContours((mask > 127).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    middle = (np.array(mask.shape[::-1]) - 1) / 2
    narrowing = min(1, _WIDEST_GLYPH * mask.shape[0] / mask.shape[1])
    scale = np.array([narrowing, 1]) / _GLYPH_HEIGHT_PX
    return [(cv2.approxPolyDP(outline, 1.1, True)[:, 0] - middle) * scale for outline in outlines]
