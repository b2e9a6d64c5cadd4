"""Maps between a photo and the flat grid.

*Crossings* are where the lines meet in the photo: (rows + 1, columns + 1, 2) pixels, [row, column] -> (x, y).
"""

import math
from functools import cache

import cv2
import numpy as np

from edge.vision.types import Floats, Image

_BAND_PIXELS = 2**15  # A grid is flattened this much at a time, since its maps take eight bytes a pixel.


@cache
def flat_crossings(rows: int, columns: int) -> Floats:
    """The crossings of a flat grid, in cells. The array is shared, so it is read-only."""
    crossings: Floats = np.stack(np.meshgrid(np.arange(columns + 1), np.arange(rows + 1)), axis=-1).astype(np.float32)
    crossings.flags.writeable = False
    return crossings


def shape_of(crossings: Floats) -> tuple[int, int]:
    """The rows and columns of cells."""
    return crossings.shape[0] - 1, crossings.shape[1] - 1


def project(points: Floats, homography: Floats) -> Floats:
    return cv2.perspectiveTransform(points.reshape(-1, 1, 2).astype(np.float32), homography).reshape(points.shape)


def corners_of(crossings: Floats) -> Floats:
    """Clockwise from the top left."""
    rows, columns = shape_of(crossings)
    bottom_left = rows * (columns + 1)
    return crossings.reshape(-1, 2).take((0, columns, bottom_left + columns, bottom_left), axis=0)


def cell_size(crossings: Floats) -> float:
    """The side of an average cell, in pixels."""
    rows, columns = shape_of(crossings)
    return math.sqrt(cv2.contourArea(corners_of(crossings).astype(np.float32)) / (rows * columns))


def centres_of(crossings: Floats) -> Floats:
    middles: Floats = (crossings[:-1, :-1] + crossings[1:, :-1] + crossings[:-1, 1:] + crossings[1:, 1:]) / 4
    return middles


def grey_of(image: Image) -> Image:
    return image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)


def halved(image: Image) -> Image:
    height = image.shape[0] // 2
    width = image.shape[1] // 2
    return cv2.resize(image[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)


@cache
def _spread(cells: int, pitch: int, margin: int) -> Floats:
    """Weights that interpolate crossings over the pixels of one side of the flat grid, and on into its margin."""
    at = (np.arange(cells * pitch + 2 * margin) - margin + 0.5) / pitch
    before = np.clip(np.floor(at).astype(int), 0, cells - 1)
    weights = np.zeros((len(at), cells + 1), np.float32)
    weights[np.arange(len(at)), before] = 1 - (at - before)
    weights[np.arange(len(at)), before + 1] = at - before
    return weights


def _shrunk(image: Image, crossings: Floats, pitch: int, margin: int) -> tuple[Image, Floats]:
    """Averages the grid's part of the image down, so that sampling it at `pitch` skips no thin stroke."""
    while (size := cell_size(crossings)) > 1.6 * pitch:
        reach = size * (margin / pitch + 0.3) * 1.5
        left, top = np.maximum(crossings.min(axis=(0, 1)) - reach, 0).astype(int)
        right, bottom = np.maximum(crossings.max(axis=(0, 1)) + reach, 0).astype(int)
        part = image[top:bottom, left:right]
        if min(part.shape[:2]) < 4:
            break
        image = halved(part)
        crossings = np.subtract(crossings, (left + 0.5, top + 0.5), dtype=np.float32) * np.float32(0.5)
    return image, crossings


def flatten(
    image: Image, crossings: Floats, pitch: int, margin: int, only: tuple[Floats, Floats] | None = None
) -> Image:
    """The grid seen straight on, `pitch` pixels to a cell, with `margin` pixels around it.

    `only` lists the rows and the columns of that picture which are wanted.
    """
    image, crossings = _shrunk(image, crossings.astype(np.float32), pitch, margin)
    down, across = (_spread(cells, pitch, margin) for cells in shape_of(crossings))
    if only:
        down, across = down[only[0]], across[only[1]]
    xs, ys = crossings[..., 0] @ across.T, crossings[..., 1] @ across.T  # OpenCV is quicker with two maps than one.
    flat = np.empty((len(down), len(across), *image.shape[2:]), image.dtype)
    rows = _BAND_PIXELS // len(across)
    for top in range(0, len(down), rows):
        band = down[top : top + rows]
        cv2.remap(image, band @ xs, band @ ys, cv2.INTER_LINEAR, flat[top : top + rows], cv2.BORDER_REPLICATE)
    return flat
