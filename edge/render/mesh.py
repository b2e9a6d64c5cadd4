"""Shapes drawn on a grid as it lies in a picture. They are given in cells, as in `shapes.py`.

The digits are outlines, so they follow any perspective or bend, and a whole solution is one call to OpenCV.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from edge.render.lettering import Colour
from edge.vision.types import Floats, Image

SUBPIXEL_BITS = 4
TINT_OPACITY = 0.3


@dataclass(frozen=True)
class Layer:
    """Shapes of one colour: filled (a shape inside another is a hole), or lines `width` cells wide."""

    colour: Colour
    shapes: Sequence[Floats]
    width: float = 0.0


class Drawing:
    """Translucent tints under opaque marks, made ready once to be drawn on many frames."""

    def __init__(self, tints: Sequence[Layer], marks: Sequence[Layer], rows: int, columns: int) -> None:
        self._tints = [_Pinned(layer, rows, columns) for layer in tints if layer.shapes]
        self._marks = [_Pinned(layer, rows, columns) for layer in marks if layer.shapes]

    def draw(self, canvas: Image, crossings: Floats) -> None:
        """`crossings` is (rows + 1, columns + 1, 2), in the canvas's pixels."""
        points = np.asarray(crossings, np.float32).reshape(-1, 2)
        diagonals = math.dist(crossings[0, 0], crossings[-1, -1]) + math.dist(crossings[0, -1], crossings[-1, 0])
        cell = diagonals / 2 / math.hypot(crossings.shape[0] - 1, crossings.shape[1] - 1)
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

    def __init__(self, layer: Layer, rows: int, columns: int) -> None:
        self._colour = layer.colour
        self._width = layer.width
        ends = np.cumsum([len(shape) for shape in layer.shapes]).tolist()
        self._spans = [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]
        points = np.concatenate(layer.shapes)
        origin = np.clip(points.astype(int), 0, (columns - 1, rows - 1))
        u, v = (points - origin).T
        around = (origin @ (1, columns + 1))[:, None] + np.array([0, 1, columns + 1, columns + 2])
        self._around = around.astype(np.int16)
        weights = np.stack([(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v], axis=1)
        self._weights = (weights * 2**SUBPIXEL_BITS).astype(np.float32)[:, None]

    def draw(self, canvas: Image, crossings: Floats, cell: float) -> None:
        points = (self._weights @ crossings.take(self._around, axis=0)).astype(np.int32)
        shapes = [points[span] for span in self._spans]
        if self._width:
            thickness = max(1, round(self._width * cell))
            cv2.polylines(canvas, shapes, False, self._colour, thickness, cv2.LINE_AA, SUBPIXEL_BITS)
        else:
            cv2.fillPoly(canvas, shapes, self._colour, cv2.LINE_AA, SUBPIXEL_BITS)
