"""Cuts a flat grid into the grey tiles that the model reads. Training uses this same code."""

from functools import cached_property

import cv2
import numpy as np

from edge.vision.types import Image

PITCH = 28  # Pixels to a cell.
TILE = 32  # Pixels: a cell and a rim, for strokes that cross a line and cuts that are a little off.
MARGIN = 6  # Pixels round the flat grid.
INNER = slice(7, TILE - 7)  # The part of a tile that no grid line reaches.
MIDDLE = slice(5, TILE - 5)  # The part that holds a usual symbol whole.
GAIN = 80  # The int8 steps for ink of full contrast.
FAINTEST_SHARE = 0.12  # Ink that is fainter than this, beside the page's, is not amplified further.
LEAST_SHARE_OF_LINES = 0.25  # With LEAST_CONTRAST, this keeps an empty grid's noise from becoming ink.
LEAST_CONTRAST = 0.03
CELLS_TO_A_SYMBOL = 9  # The page's contrast is that which at least one cell in so many has.
WHITE_LEVEL = 240  # No digit is lighter than such paper.


def cut(flat: Image) -> Image:
    """(places, TILE, TILE), with a last axis of colours if the flat grid has one."""
    rows, columns = ((side - 2 * MARGIN) // PITCH for side in flat.shape[:2])
    flat = np.ascontiguousarray(flat)
    shape = (TILE, TILE, *flat.shape[2:])
    down, across = flat.strides[:2]
    start = (MARGIN - (TILE - PITCH) // 2) * (down + across)
    strides = (PITCH * down, PITCH * across, *flat.strides)
    tiles: Image = np.ndarray((rows, columns, *shape), flat.dtype, flat, start, strides)
    return tiles.reshape(-1, *shape)


def with_colour_darkened(flat: Image, grey: Image) -> Image:
    """Halfway from grey to the darkest channel: a red pen on a grey cell can be as bright as the cell."""
    blue, green, red = cv2.split(flat)
    return cv2.addWeighted(grey, 0.5, cv2.min(cv2.min(blue, green), red), 0.5, 0)


def _sorted(parts: Image) -> Image:
    return np.sort(parts.reshape(len(parts), -1), axis=1, kind="stable")


def is_dark_theme(tiles: Image, light_lines: bool) -> bool:
    """Whether the digits are lighter than their cells. They go with the lines, unless they clearly do not."""
    darkest, lightest = _sorted(tiles[:, 7:-7:2, 7:-7:2])[:, [1, -2]].T
    paper = _sorted(tiles[:, 4:-3:4, 4:-3:4])[:, 24].astype(np.float32)
    if np.count_nonzero(paper > WHITE_LEVEL) > len(paper) / 2:
        return False  # The bare corners of a cell that a thermometer fills would pass for a light digit.
    light = np.square(lightest - paper).mean()
    dark = np.square(paper - darkest).mean()
    return not _outweighs(dark, light) if light_lines else _outweighs(light, dark)


def _outweighs(one: float, other: float) -> bool:
    return bool(one > 2.5 * other + 25)  # The constant, in grey levels squared, keeps noise from deciding.


class Shades:
    """Dark-on-light grey tiles, with the level of each one's paper and the depth of its ink."""

    def __init__(self, tiles: Image) -> None:
        self._tiles = tiles
        inner = _sorted(tiles[:, INNER, INNER])
        whole = _sorted(tiles[:, 4:-4:2, 4:-4:2])
        self._paper = whole[:, whole.shape[1] // 2].astype(np.float32)
        self._depth = np.maximum(self._paper - inner[:, 4], inner[:, -5] - self._paper)
        # Contrast is relative to the light, which a shadow changes. The offset tames black cells.
        self._light = self._paper + 16
        self._contrasts = np.minimum(self._depth / self._light, 1)

    @cached_property
    def page_contrast(self) -> float:
        count = len(self._tiles)
        lines = np.sort((self._paper - self._tiles[:, TILE // 2].min(axis=1)) / self._light)[count // 2]
        symbols = np.sort(self._contrasts)[-(count // CELLS_TO_A_SYMBOL) - 1]
        return float(max(symbols, LEAST_SHARE_OF_LINES * lines, LEAST_CONTRAST))

    def normalised(self, page_contrast: float | None = None) -> Image:
        """int8 tiles with paper at 0 and ink positive. Unless it is given, the page's contrast is that of these.

        A tile is scaled halfway between its own contrast and the page's. Faint pencil comes up far enough to read, and
        stays faint enough for the model to tell it, and print showing through, from the page's own print.
        """
        page = page_contrast or self.page_contrast
        halfway = np.sqrt(page * np.maximum(self._contrasts, FAINTEST_SHARE * page))
        scale = np.maximum(halfway * self._light, self._depth * 0.8)
        ink = self._tiles.reshape(len(self._tiles), -1).astype(np.float32)
        ink -= self._paper[:, None]
        ink *= (-GAIN / scale)[:, None]
        steps = cv2.addWeighted(ink, 1, ink, 0, 0, dtype=cv2.CV_8S)  # Rounds and saturates at once.
        return steps.reshape(self._tiles.shape)


def normalise(tiles: Image) -> Image:
    return Shades(tiles).normalised()
