"""What the finder network is shown, and what it answers. Training and scanning share this."""

from enum import IntEnum

import cv2
import numpy as np

from edge.vision.types import Image

STRIDE_PX = 4  # The network answers once for each square of this side: a *site*.
BLOCK_PX = 32  # The sides of a view are multiples of this.
PITCH_PX = 15  # The side of a cell in a close view.
UNSEEN = 64  # What stands for the world beyond the picture. No real patch is evenly of this level.
_AROUND_PX = 15
_CONTRAST_PX = 31
_NOISE_LEVELS = 1.5


class Output(IntEnum):
    """For each site. The first two are logits."""

    INSIDE = 0  # It lies in a cell of a puzzle.
    CORE = 1  # That cell is not on the puzzle's rim. So the cores of two puzzles never touch.
    PITCH = 2  # The log of a cell's side, in units of `PITCH_PX`.
    ACROSS_COS = 3  # Its place within the cell, as an angle: 0 on the left line, and half a turn in the middle.
    ACROSS_SIN = 4
    DOWN_COS = 5
    DOWN_SIN = 6


def normalised(grey: Image, seen: Image) -> Image:
    """As int8: each pixel against those round it, so that light does not count and a faint line still shows."""
    levels = np.where(seen, grey, np.float32(cv2.mean(grey, seen.view(np.uint8))[0]))
    detail = levels - cv2.blur(levels, (_AROUND_PX, _AROUND_PX))
    size = abs(detail)
    usual = cv2.blur(size, (_CONTRAST_PX, _CONTRAST_PX)) + _NOISE_LEVELS
    return np.where(seen, (127 * detail / (size + usual)).astype(np.int8), np.int8(UNSEEN))
