"""The looks of a wrong, an unclear and an unseen cell. Each has a shape of its own as well as a colour.

They are drawn on one cell's square, on the board and in the key below the camera's view alike.
"""

from functools import lru_cache

import cv2
import numpy as np

from edge.render.lettering import Colour
from edge.render.palette import AMBER, RED
from edge.render.screen.style import write_symbol
from edge.vision.types import Image

WRONG_TINT: Colour = (218, 218, 255)
UNCLEAR_TINT: Colour = (170, 232, 255)
_STRIPE, _BETWEEN_STRIPES = 196, 232  # Of 255: how much of the cell's brightness is left.
_STRIPES = 4  # Across one cell.


def ring(square: Image, colour: Colour = RED) -> None:
    side = len(square)
    middle = (side * 8 - 8, side * 8 - 8)  # In sixteenths of a pixel, as is the radius.
    cv2.circle(square, middle, round(side * 0.41 * 16), colour, max(1, round(side / 24)), cv2.LINE_AA, 4)


def question_mark(square: Image) -> None:
    side = len(square)
    write_symbol(square, "?", round(side * 0.72), (side // 2, side // 2), AMBER, round(side / 50))


def hatch(square: Image) -> None:
    """What is in the cell stays legible beneath the stripes."""
    if square.size:
        cv2.multiply(square, _stripes(len(square)), dst=square, scale=1 / 255)


@lru_cache(maxsize=4)
def _stripes(side: int) -> Image:
    across = np.add.outer(np.arange(side), np.arange(side)) * _STRIPES / side % 1
    cover = np.clip((0.16 - np.abs(across - 0.5)) * side / _STRIPES + 0.5, 0, 1)
    grey = (_BETWEEN_STRIPES + (_STRIPE - _BETWEEN_STRIPES) * cover).astype(np.uint8)
    return np.dstack([grey] * 3)
