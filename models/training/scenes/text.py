"""Words and numbers, set in dark ink."""

from functools import lru_cache

import cv2
import numpy as np

from edge.vision.types import Image
from models.training.chance import Random
from models.training.fonts import SIZE_PX, glyph

LETTERS = "eeeaaoottiinnsrhldcumwfgpbSDKT"
DIGITS = "0123456789"
_MIDDLE_PX = SIZE_PX * 4 // 3 - 26  # Of a digit, in the frame of `Glyph.top`.


@lru_cache(maxsize=4096)
def _sized(font: str, character: str, em_px: int) -> tuple[Image, float]:
    """The glyph, dark on white, and its top from the middle of the line."""
    own = glyph(font, character)
    size = [max(1, round(side * em_px / SIZE_PX)) for side in own.mask.shape[::-1]]
    return 255 - cv2.resize(own.mask, size, interpolation=cv2.INTER_AREA), (own.top - _MIDDLE_PX) * em_px / SIZE_PX


def stamp(image: Image, text: str, font: str, x: float, y: float, em_px: float, is_centred: bool = True) -> float:
    """`y` is the middle of the line. It gives where the text ends."""
    glyphs = [_sized(font, character, max(int(em_px), 4)) for character in text.strip()]
    space = 0.08 * em_px
    x -= is_centred * (sum(each.shape[1] + space for each, _ in glyphs) - space) / 2
    for each, top in glyphs:
        part = image[max(round(y + top), 0) :, max(round(x), 0) :][: len(each), : each.shape[1]]
        np.minimum(part, each[: len(part), : part.shape[1]], out=part)
        x += each.shape[1] + space
    return x


def word(rng: Random, alphabet: str = LETTERS, longest: int = 8) -> str:
    return "".join(alphabet[at] for at in rng.integers(len(alphabet), size=rng.integers(longest) + 1))
