"""Lays things out on a flat sheet, and knows afterwards which cell lies at any point of it."""

from dataclasses import dataclass

import cv2
import numpy as np

from edge.vision.locate.lattice import cell_depths
from edge.vision.types import Floats, Image
from models.training.scenes.puzzles import Thing

SIDE_PX = 352
Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""


@dataclass(frozen=True)
class Placed:
    thing: Thing
    scale: float
    left: float  # Of its image, on the sheet.
    top: float

    @property
    def box(self) -> Box:
        """Round its cells, or round all of it if it has none."""
        thing = self.thing
        height, width = thing.image.shape
        own = (0, 0, width, height)
        if len(thing.rows):
            own = (thing.columns[0, 0], thing.rows[0, 0], thing.columns[-1, 1], thing.rows[-1, 1])
        left, top, right, bottom = (self.scale * edge for edge in own)
        return left + self.left, top + self.top, right + self.left, bottom + self.top


def centred(thing: Thing, pitch_px: float, x: float, y: float) -> Placed:
    scale = pitch_px / thing.pitch_px
    left, top, right, bottom = Placed(thing, scale, 0, 0).box
    return Placed(thing, scale, round(x - (left + right) / 2), round(y - (top + bottom) / 2))


def grown(box: Box, by: Floats | float) -> Box:
    left, top, right, bottom = (np.array(box) + np.multiply(by, (-1, -1, 1, 1))).tolist()
    return left, top, right, bottom


def region(box: Box) -> tuple[slice, slice]:
    left, top, right, bottom = (min(max(round(edge), 0), SIDE_PX) for edge in box)
    return slice(top, bottom), slice(left, right)


class Sheet:
    def __init__(self, ground: Image) -> None:
        self.image = ground
        self._placed: list[tuple[Placed, Box]] = []
        self._sized: dict[tuple[Thing, float], Image] = {}

    def lay(self, placed: Placed, margin_px: float = 0, paper: int | None = None) -> None:
        """With so much of its own margin. If `paper` is given, it is printed on paper of that shade."""
        key = thing, scale = placed.thing, placed.scale
        if key not in self._sized:
            self._sized[key] = _resized(thing.image, scale)
        image = self._sized[key]
        whole = np.array([0, 0, *image.shape[::-1]]) + (placed.left, placed.top) * 2
        wanted = np.array(grown(placed.box, margin_px))
        left, top, right, bottom = *np.maximum(whole, wanted)[:2], *np.minimum(whole, wanted)[2:]
        rows, columns = region((left, top, right, bottom))
        if rows.start == rows.stop or columns.start == columns.stop:
            return
        part = image[rows.start - int(placed.top) :, columns.start - int(placed.left) :]
        part = part[: rows.stop - rows.start, : columns.stop - columns.start]
        if paper is not None:
            ink = 255 * (paper < 110)
            part = cv2.convertScaleAbs(part, alpha=(paper - ink) / 255, beta=ink)
        self.image[rows, columns] = part
        self._placed.append((placed, (left, top, right, bottom)))

    def truth(self, x: Floats, y: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """At these points: 0 outside a puzzle, 1 on its rim and 2 in its core; the column; the row; a cell's side."""
        depth, across, down, pitch = np.zeros((4, *x.shape), np.float32)
        for placed, box in self._placed:
            depth[_within(x, y, box)] = 0
            thing = placed.thing
            if not (side := len(thing.rows)):
                continue
            at = _within(x, y, placed.box)
            edges = (np.arange(2 * side) + 1) // 2
            across[at] = np.interp((x[at] - placed.left) / placed.scale, thing.columns.ravel(), edges)
            down[at] = np.interp((y[at] - placed.top) / placed.scale, thing.rows.ravel(), edges)
            depths = cell_depths(side, thing.gaps)
            depth[at] = depths[down[at].astype(int).clip(0, side - 1), across[at].astype(int).clip(0, side - 1)]
            pitch[at] = thing.pitch_px * placed.scale
        return depth, across, down, pitch


def _within(x: Floats, y: Floats, box: Box) -> Floats:
    return np.asarray((x >= box[0]) & (y >= box[1]) & (x < box[2]) & (y < box[3]))


def _resized(image: Image, scale: float) -> Image:
    while scale < 0.6 and min(image.shape) > 3:
        image = cv2.resize(
            image[: len(image) // 2 * 2, : image.shape[1] // 2 * 2], None, None, 0.5, 0.5, cv2.INTER_AREA
        )
        scale *= 2
    return cv2.resize(image, None, None, max(scale, 1 / min(image.shape)), max(scale, 1 / min(image.shape)))
