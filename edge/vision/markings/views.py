"""The pictures that the two markings models are shown. Training uses this same code."""

import cv2
import numpy as np

from edge.vision.flatten import flatten, shape_of
from edge.vision.types import Floats, Image

PAGE_PITCH_PX = 48
SITE_PX = PAGE_PITCH_PX // 2  # From one site to the next. Each sees a cell to every side.
PAGE_MARGIN_PX = 72  # The outermost sites lie half a cell outside the grid, and each sees a cell around it.
CORNER_PITCH_PX = 64
CORNER_MARGIN_PX = 8
CORNER_SHAPE_PX = (40, 56)
PAGE_GAIN = 14  # The int8 steps that a page's mean contrast takes.
CORNER_GAIN = 26  # The int8 steps that a corner's standard deviation takes.
LEAST_CONTRAST = 1.5  # In grey levels. It keeps the noise of a bare page from becoming ink.


def page_view(grey: Image, crossings: Floats, dark: bool) -> Image:
    """The grid and its surroundings straight on, as int8, with the light evened out and ink positive."""
    flat = flatten(grey, crossings, PAGE_PITCH_PX, PAGE_MARGIN_PX)
    around = cv2.blur(flat, (PAGE_PITCH_PX, PAGE_PITCH_PX))
    grid = (slice(PAGE_MARGIN_PX, -PAGE_MARGIN_PX),) * 2
    contrast = cv2.mean(cv2.absdiff(flat[grid], around[grid]))[0] + LEAST_CONTRAST
    gain = (-PAGE_GAIN if dark else PAGE_GAIN) / contrast
    return cv2.addWeighted(around, gain, flat, -gain, 0, dtype=cv2.CV_8S)


def corner_views(grey: Image, crossings: Floats, dark: bool, spare_px: int = 0, pitch: int = CORNER_PITCH_PX) -> Image:
    """The top left corner of each cell, as int8 with ink positive. Training asks for `spare_px` to shift them in."""
    height, width = (side + 2 * spare_px for side in CORNER_SHAPE_PX)
    rows, columns = shape_of(crossings)
    down, across = (
        pitch * np.arange(cells)[:, None] + np.arange(side) for cells, side in ((rows, height), (columns, width))
    )
    corners = flatten(grey, crossings, pitch, CORNER_MARGIN_PX + spare_px, (down.ravel(), across.ravel()))
    pixels = corners.reshape(rows, height, columns, width).swapaxes(1, 2).astype(np.float32, order="C")
    pixels = pixels.reshape(-1, height, width)
    start = CORNER_MARGIN_PX + spare_px + 3  # The cell's own lines are left out of the measure.
    inner = pixels[:, start : height - spare_px, start : width - spare_px].reshape(len(pixels), -1)
    paper = inner.mean(axis=1, keepdims=True)
    inner = inner - paper
    contrast = np.sqrt(np.einsum("ij,ij->i", inner, inner) / inner.shape[1])[:, None]
    contrast = np.maximum(contrast, 0.4 * contrast.mean()) + LEAST_CONTRAST
    ink = pixels.reshape(len(pixels), -1)
    ink -= paper
    ink *= (CORNER_GAIN if dark else -CORNER_GAIN) / contrast
    return cv2.addWeighted(ink, 1, ink, 0, 0, dtype=cv2.CV_8S).reshape(pixels.shape)  # Rounds and saturates at once.
