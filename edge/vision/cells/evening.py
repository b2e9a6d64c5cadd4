"""Gives even cells to digits that stand unevenly, as they do in a terminal."""

import math

import cv2
import numpy as np

from edge.vision.flatten import cell_size
from edge.vision.types import Floats, Image


def evened(image: Image, crossings: Floats, centres: Floats) -> Image:
    """A copy in which each glyph is moved to the middle of its upright cell, without what lies between the boxes."""
    for axis, line in enumerate((np.s_[:, 0, 1], np.s_[0, :, 0])):
        lines, middles, pixels = crossings[line], centres[line], np.arange(image.shape[axis])
        cells = np.searchsorted(lines[1:-1], pixels)
        room = np.diff(middles).min() / 2
        sources = middles[cells] + (pixels - (lines[cells] + lines[cells + 1]) / 2).clip(-room, room)
        image = image.take(np.floor(sources + 0.5).astype(int), axis, mode="clip")
    return image


def rule_boxes(image: Image, crossings: Floats) -> None:
    """A cell with no line anywhere near it would look covered."""
    left, top, width, height = cv2.boundingRect(crossings.reshape(-1, 2).clip(0).astype(np.int32))
    ink = 255 if image[top : top + height, left : left + width].mean() < 128 else 0
    lines = np.concatenate([crossings[::3], crossings.swapaxes(0, 1)[::3]]).round().astype(np.int32)
    cv2.polylines(image, list(lines), False, (ink,) * 3, math.ceil(cell_size(crossings) / 25))
