"""The screen's colours, and the strokes that its panes share. Sizes are in pixels."""

from functools import lru_cache
from typing import Literal

import cv2
import numpy as np

from edge.render.lettering import Colour, digit_mask, text_mask, text_width
from edge.render.screen.sight import Tone
from edge.vision.types import Image

# Around the board.
BACKGROUND: Colour = (28, 20, 16)
CARD: Colour = (52, 40, 33)
RAISED: Colour = (84, 68, 58)
HOLDING: Colour = (170, 100, 30)
TEXT: Colour = (250, 246, 244)
MUTED: Colour = (198, 182, 170)
TONES: dict[Tone, Colour] = {
    "plain": MUTED,
    "good": (140, 215, 85),
    "bad": (120, 120, 255),
    "unsure": (70, 195, 255),
    "hint": (255, 190, 115),
}

# On the board.
PAPER: Colour = (248, 252, 252)
INK: Colour = (40, 32, 28)
PEN: Colour = (190, 85, 20)

_kept_text_mask = lru_cache(maxsize=96)(text_mask)
_kept_digit_mask = lru_cache(maxsize=160)(digit_mask)


def write(
    area: Image,
    text: str,
    size: int,
    at: tuple[int, int],
    colour: Colour = TEXT,
    align: Literal["left", "centre", "right"] = "left",
) -> int:
    """One line, whose middle is at the height of `at`. Returns its width."""
    mask = _kept_text_mask(text, size)
    height, width = mask.shape
    left = at[0] - {"left": 0, "centre": width // 2, "right": width}[align]
    _blend(area, mask, left, at[1] - round(0.48 * height), colour)
    return int(width)


def write_symbol(area: Image, symbol: str, size: int, middle: tuple[int, int], colour: Colour, bold: int = 0) -> None:
    """Its ink is centred on `middle`."""
    mask = _kept_digit_mask(symbol, size, bold)
    _blend(area, mask, middle[0] - mask.shape[1] // 2, middle[1] - mask.shape[0] // 2, colour)


def _blend(area: Image, mask: Image, left: int, top: int, colour: Colour) -> None:
    """As `lettering.stamp` does, in a tenth of the time, since it keeps to whole bytes."""
    part = area[max(top, 0) : max(top + mask.shape[0], 0), max(left, 0) : max(left + mask.shape[1], 0)]
    if part.size:
        cover = cv2.cvtColor(mask[max(-top, 0) :, max(-left, 0) :][: len(part), : part.shape[1]], cv2.COLOR_GRAY2BGR)
        paint = np.empty_like(cover)
        fill(paint, colour)
        cv2.subtract(part, cv2.multiply(part, cover, scale=1 / 255), dst=part)
        cv2.add(part, cv2.multiply(paint, cover, scale=1 / 255), dst=part)


@lru_cache(maxsize=128)
def fitting(text: str, size: int, width: int) -> int:
    """The font size, at most `size`, at which the text is no wider than `width`."""
    return max(1, min(size, size * width // max(1, text_width(text, size))))


def rounded(area: Image, colour: Colour, radius: int) -> None:
    """Fills the area, but for its corners."""
    bottom, right = area.shape[0] - 1, area.shape[1] - 1
    radius = min(radius, bottom // 2, right // 2)
    if radius < 0:
        return
    for x in (radius, right - radius):
        for y in (radius, bottom - radius):
            cv2.circle(area, (x, y), radius, colour, -1, cv2.LINE_AA)
    cv2.rectangle(area, (radius, 0), (right - radius, bottom), colour, -1)
    cv2.rectangle(area, (0, radius), (right, bottom - radius), colour, -1)


def fill(area: Image, colour: Colour) -> None:
    """OpenCV does this some twenty times as fast as numpy, which goes a channel at a time."""
    if area.size:
        cv2.rectangle(area, (0, 0), (area.shape[1], area.shape[0]), colour, -1)
