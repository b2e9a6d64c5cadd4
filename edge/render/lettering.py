"""Text in the font that is built into Pillow, so that pictures look the same on a machine that has no fonts.

That font has no accents and no other alphabets, so a text that needs them is set in one of the machine's.
"""

import unicodedata
from contextlib import suppress
from functools import lru_cache

import cv2
import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageFont, features

from edge.vision.types import Image

Colour = tuple[int, int, int]  # blue, green, red
Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

_SYSTEM_FONTS = ("DejaVuSans.ttf", "Arial.ttf")  # Debian's and macOS's.
_NO_CHARACTER = "\uffff"  # Every font draws its box for this.
_TRIAL_SIZE = 24


@lru_cache(maxsize=8)
def _loaded(size: int, is_built_in: bool) -> Font:
    for name in () if is_built_in else _SYSTEM_FONTS:
        with suppress(OSError):
            return ImageFont.truetype(name, max(size, 1))
    return ImageFont.load_default(max(size, 1))


def _font(text: str, size: int) -> Font:
    return _loaded(size, text.isascii() or not _lacking(text, is_built_in=True))


def _lacking(text: str, is_built_in: bool) -> list[str]:
    font = _loaded(_TRIAL_SIZE, is_built_in)
    box = bytes(font.getmask(_NO_CHARACTER))
    return [character for character in text if not character.isascii() and bytes(font.getmask(character)) == box]


def why_unprintable(text: str) -> str | None:
    """The end of a sentence about the text, if it cannot be printed as it was typed."""
    if not text.isprintable():
        return "must be one line, with no control characters"
    if _lacking(text, is_built_in=True) and (lacking := _lacking(text, is_built_in=False)):
        advice = "Latin, Greek and Cyrillic letters need the package fonts-dejavu-core"
        return f"has {lacking[0]!r}, which no font here can print: leave it out. {advice}"
    if any(unicodedata.bidirectional(character) in ("R", "AL") for character in text) and not features.check("raqm"):
        return "runs from right to left, which needs the package libfribidi0"
    return None


def text_mask(text: str, size: int, bold: int = 0) -> Image:
    """How much of each pixel one line of text covers. `size` is the font's, `bold` the pixels added to each stroke."""
    mask = PIL.Image.new("L", (text_width(text, size) + 2 * bold + 2, round(size * 1.3) + 2 * bold))
    ImageDraw.Draw(mask).text((bold + 1, bold), text, 255, _font(text, size), stroke_width=bold)
    return np.asarray(mask)


def digit_mask(digit: str, size: int, bold: int = 0) -> Image:
    """The digit's mask, cut to its ink so that it can be centred."""
    mask = text_mask(digit, size, bold)
    left, top, width, height = cv2.boundingRect(mask)
    return mask[top : top + height, left : left + width]


def text_width(text: str, size: int) -> int:
    return round(_font(text, size).getlength(text))


def wrap(text: str, size: int, width: int, most_lines: int | None = None) -> list[str]:
    """Lines no wider than `width`. A text that needs too many ends in an ellipsis."""
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    if most_lines and len(lines) > most_lines:
        lines[most_lines - 1 :] = [lines[most_lines - 1].rpartition(" ")[0] + " ..."]
    return lines


def stamp(canvas: Image, mask: Image, left: int, top: int, colour: Colour) -> None:
    """Paints through a mask onto a BGR canvas, leaving out what falls off it."""
    area = canvas[max(top, 0) : max(top + mask.shape[0], 0), max(left, 0) : max(left + mask.shape[1], 0)]
    cover = mask[max(-top, 0) :, max(-left, 0) :][: area.shape[0], : area.shape[1], None] / np.float32(255)
    area[:] = area + (np.array(colour, np.float32) - area) * cover + 0.5
