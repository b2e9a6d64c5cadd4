"""A grid cut up for the networks: its tiles, and the colours that the tiles leave out."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import cv2
import numpy as np

from edge.vision.arrays import median
from edge.vision.cells import tiles as cells
from edge.vision.cells.labels import Style
from edge.vision.cells.tiles import INNER, TILE
from edge.vision.flatten import flatten, grey_of, halved
from edge.vision.types import Floats, Image

SMALL_SYMBOL_CELLS = 0.52  # A symbol up to this height fits a close-up.
WIDEST_VIEW_CELLS = 0.73  # The side of a close-up is twice its symbol's height, within these bounds.
CLOSEST_VIEW_CELLS = 0.42
PAGE_PITCH = 16  # Pixels to a cell in the page network's view, which has 7 more for its margins.
BLOCK_PX = 4
PAGE_GAIN = 44
FAINT_INK = 0.15  # Of the page's contrast. Deeper ink is squeezed, which leaves fine int8 steps for shading.
LEAST_PAGE_CONTRAST = 0.15
DARKEST_PAPER = 24

_SELDOM_INKED = [y * TILE + x for y in (6, 10, 21, 25) for x in (6, 8, 23, 25)]
_RING = 3 * np.array(_SELDOM_INKED) + np.arange(3)[:, None]  # Those pixels' places in a tile, for each colour.
_PAPER_SHARE = 170  # What a pixel of paper is after the division, as a byte.
_INKS = 1 - np.arange(256, dtype=np.float32) / _PAPER_SHARE


@dataclass(frozen=True, eq=False)
class CutGrid:
    image: Image
    crossings: Floats
    exists: Floats  # (rows, columns): false in a samurai's gaps.
    dark: bool  # Whether `flat` is a negative, to make its symbols dark on light.
    flat: Image  # In colour.
    grey: Image

    @cached_property
    def tiles(self) -> Image:
        return self._shades.normalised()

    @cached_property
    def _shades(self) -> cells.Shades:
        return cells.Shades(cells.cut(self._darkened))

    @cached_property
    def _darkened(self) -> Image:
        return cells.with_colour_darkened(self.flat, self.grey)

    @cached_property
    def _coloured_tiles(self) -> Image:
        return cells.cut(self.flat)

    @cached_property
    def paper(self) -> Floats:
        """(places, 3): each cell's background in `flat`."""
        ring = np.sort(self._coloured_tiles.reshape(self.exists.size, -1).take(_RING, axis=1).astype(np.float32))
        paper: Floats = ring[..., 7:11] @ np.full(4, 0.25, np.float32)
        return paper

    def colours(self, inked: Floats) -> Floats:
        """(places, 2, 3): each cell's paper, and its strokes. They differ only at the `inked` places."""
        colours: Floats = np.repeat(self.paper[:, None], 2, axis=1)
        weights = self.tiles[inked, INNER, INNER].astype(np.float32)
        weights = np.square(np.square(weights)).reshape(len(weights), 1, weights.shape[1] ** 2) + np.float32(1e-3)
        pixels = self._coloured_tiles[inked, INNER, INNER].astype(np.float32).reshape(len(weights), weights.shape[2], 3)
        colours[inked, 1] = (weights @ pixels)[:, 0] / weights.sum(axis=2)
        return colours

    def page_view(self) -> Image:
        """The whole grid for the page network: small, in colour and int8, with the paper at 0 and ink positive.

        Each pixel is divided by the usual paper, as bright as that is round its cell. Shadows go, and shading stays.
        """
        scale = 2 * PAGE_PITCH / cells.PITCH
        small = cv2.resize(halved(self.flat), None, fx=scale, fy=scale)
        usual = median(self.paper) + 1
        light = cv2.medianBlur(self.paper.sum(axis=1).reshape(self.exists.shape), 3) / usual.sum()
        paper = (light[..., None] * usual).clip(DARKEST_PAPER, 255).astype(np.uint8)
        shares = cv2.divide(small, cv2.resize(paper, small.shape[1::-1]), scale=_PAPER_SHARE)
        faint_ink = FAINT_INK * max(self._shades.page_contrast, LEAST_PAGE_CONTRAST)
        steps = PAGE_GAIN * np.arcsinh(_INKS / faint_ink)
        return cv2.LUT(shares, steps.clip(-127, 127).round().astype(np.int8))

    def moved(self, places: Floats, shifts: Floats) -> Image:
        """The tiles at these places, cut further across and down by `shifts` pixels, as far as the margin allows."""
        slack = cells.MARGIN - (TILE - cells.PITCH) // 2
        rows, columns = np.divmod(places, self.exists.shape[1])
        starts = cells.PITCH * np.column_stack([columns, rows]) + slack + shifts.round().clip(-slack, slack).astype(int)
        tiles = np.array([self._darkened[top : top + TILE, left : left + TILE] for left, top in starts.tolist()])
        return cells.Shades(tiles).normalised(self._shades.page_contrast)

    def close_ups(self, places: Floats, styles: Floats) -> Image:
        """Tiles that show the small symbols at these places larger, and centred. `styles` are theirs, in cells."""
        sides_cells = (2 * styles[:, Style.HEIGHT]).clip(CLOSEST_VIEW_CELLS, WIDEST_VIEW_CELLS)
        return cells.normalise(self._squares(places, styles[:, [Style.ACROSS, Style.DOWN]], sides_cells, TILE))

    def finer(self, places: Floats, side_px: int) -> Image:
        """What the tiles at these places show, in more pixels, and as grey levels."""
        return self._squares(places, np.zeros((len(places), 2)), np.full(len(places), TILE / cells.PITCH), side_px)

    def _squares(self, places: Floats, shifts: Floats, sides_cells: Floats, side_px: int) -> Image:
        """Grey, and cut from the picture itself. Each is `shifts` cells from the middle of its place."""
        rows, columns = np.divmod(places, self.exists.shape[1])
        origin = self.crossings[rows, columns]
        sides = np.stack([self.crossings[rows, columns + 1], self.crossings[rows + 1, columns]], 1) - origin[:, None]
        middles = origin + ((0.5 + shifts[:, None]) @ sides)[:, 0]
        frames = np.concatenate([sides * sides_cells[:, None, None], middles[:, None]], axis=1, dtype=np.float32)
        points = (_samples(2 * side_px) @ frames).reshape(-1, 2 * side_px, 2)  # Twice as fine, to miss no thin stroke.
        strip = cv2.remap(self.image, points, np.empty(0), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        strip = _in_colour(halved(strip))
        strip = cv2.bitwise_not(strip) if self.dark else strip
        return cells.with_colour_darkened(strip, grey_of(strip)).reshape(-1, side_px, side_px)

    def upright(self, turns: int, mirrored: bool) -> "CutGrid":
        """The grid as it was printed, if its symbols lie in this pose."""

        def undone(array: Floats) -> Floats:
            turned = np.rot90(array, -turns)
            return np.ascontiguousarray(turned[:, ::-1] if mirrored else turned)

        crossings, exists, flat, grey = map(undone, (self.crossings, self.exists, self.flat, self.grey))
        return CutGrid(self.image, crossings, exists, self.dark, flat, grey)


@cache
def _samples(side: int) -> Floats:
    """The x, y and 1 of each of side x side points, spread over a unit square round 0."""
    steps = (np.arange(side) + 0.5) / side - 0.5
    return np.stack(np.meshgrid(steps, steps, 1), axis=-1, dtype=np.float32).reshape(-1, 3)


def in_blocks(views: Any) -> Any:
    """Page views, with each block of 4 x 4 pixels as the channels of one place. Runtimes are slow on three channels."""
    count, height, width, _ = views.shape
    blocks = views[:, 2:-1, 2:-1].reshape(count, height // BLOCK_PX, BLOCK_PX, width // BLOCK_PX, -1)
    return blocks.swapaxes(2, 3).reshape(count, height // BLOCK_PX, width // BLOCK_PX, -1)


def _in_colour(image: Image) -> Image:
    return image if image.ndim == 3 else cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)


def cut_grid(image: Image, crossings: Floats, light_lines: bool, gaps: frozenset[int]) -> CutGrid:
    exists = np.ones((crossings.shape[0] - 1, crossings.shape[1] - 1), bool)
    exists.flat[list(gaps)] = False
    flat = _in_colour(flatten(image, crossings, cells.PITCH, cells.MARGIN))
    grey = grey_of(flat)
    if dark := cells.is_dark_theme(cells.cut(grey)[exists.ravel()], light_lines):
        flat = cv2.bitwise_not(flat)
        grey = cv2.bitwise_not(grey)
    return CutGrid(image, crossings, exists, dark, flat, grey)
