"""Shapes drawn on a grid as it lies in a picture. They are given in grid units: x and y from 0 to 9.

The digits are outlines, so they follow any perspective or bend, and a whole solution is one call to OpenCV.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from edge.render.lettering import Colour, digit_mask
from edge.vision.types import Floats, Image

SUBPIXEL_BITS = 4
TINT_OPACITY = 0.3
_GLYPH_SIZE = 200  # pixels at which a character is traced
_GLYPH_HEIGHT = 0.7 * _GLYPH_SIZE  # of a digit in that font


@dataclass(frozen=True)
class Layer:
    """Shapes of one colour: filled (a shape inside another is a hole), or lines `width` cells wide."""

    colour: Colour
    shapes: Sequence[Floats]
    width: float = 0.0


class Drawing:
    """Translucent tints under opaque marks, made ready once to be drawn on many frames."""

    def __init__(self, tints: Sequence[Layer], marks: Sequence[Layer]) -> None:
        self._tints = [_Pinned(layer) for layer in tints if layer.shapes]
        self._marks = [_Pinned(layer) for layer in marks if layer.shapes]

    def draw(self, canvas: Image, crossings: Floats) -> None:
        points = np.asarray(crossings, np.float32).reshape(100, 2)
        cell = float(np.linalg.norm(points[99] - points[0]) + np.linalg.norm(points[90] - points[9])) / (18 * 2**0.5)
        left, top = np.clip(points.min(axis=0), 0, None).astype(int)
        right, bottom = np.clip(points.max(axis=0), 0, None).astype(int)
        area = canvas[top:bottom, left:right]
        if self._tints and area.size:
            tinted = area.copy()
            for tint in self._tints:
                tint.draw(tinted, points - np.array([left, top], np.float32), cell)
            area[:] = cv2.addWeighted(tinted, TINT_OPACITY, area, 1 - TINT_OPACITY, 0, dst=tinted)
        for mark in self._marks:
            mark.draw(canvas, points, cell)


class _Pinned:
    """A layer whose every point is a fixed blend of the four crossings around it."""

    def __init__(self, layer: Layer) -> None:
        self._layer = layer
        ends = np.cumsum([len(shape) for shape in layer.shapes]).tolist()
        self._spans = [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]
        points = np.concatenate(layer.shapes)
        origin = np.clip(points.astype(int), 0, 8)
        u, v = (points - origin).T
        self._around = (origin @ (1, 10))[:, None] + np.array([0, 1, 10, 11])
        weights = np.stack([(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v], axis=1)
        self._weights = (weights * 2**SUBPIXEL_BITS).astype(np.float32)[:, None]

    def draw(self, canvas: Image, crossings: Floats, cell: float) -> None:
        points = (self._weights @ crossings.take(self._around, axis=0)).astype(np.int32)
        shapes, layer = [points[span] for span in self._spans], self._layer
        if layer.width:
            thickness = max(1, round(layer.width * cell))
            cv2.polylines(canvas, shapes, False, layer.colour, thickness, cv2.LINE_AA, SUBPIXEL_BITS)
        else:
            cv2.fillPoly(canvas, shapes, layer.colour, cv2.LINE_AA, SUBPIXEL_BITS)


def centre(cell: int) -> Floats:
    return np.array([cell % 9 + 0.5, cell // 9 + 0.5])


def square(middle: Floats, half: float) -> Floats:
    return np.asarray(middle + half * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]))


def disc(middle: Floats, radius: float) -> Floats:
    angles = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    return np.asarray(middle + radius * np.stack([np.cos(angles), np.sin(angles)], axis=1))


def glyph(character: str, middle: Floats, height: float, spread: int = 0) -> list[Floats]:
    """A character's outlines. `spread` fattens it, in hundredths of its font size, for a halo."""
    return [middle + outline * height for outline in _traced(character, spread)]


@cache
def _traced(character: str, spread: int) -> list[Floats]:
    mask = digit_mask(character, _GLYPH_SIZE, 1 + spread * _GLYPH_SIZE // 100)
    outlines, _ = cv2.findContours((mask > 127).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    middle = (np.array(mask.shape[::-1]) - 1) / 2
    return [(cv2.approxPolyDP(outline, 1.1, True)[:, 0] - middle) / _GLYPH_HEIGHT for outline in outlines]
