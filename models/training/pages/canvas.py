"""The sheet that a page is drawn on, and the record of what each cell was given."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from edge.vision.cells.labels import Ink, Style, Trait
from edge.vision.markings.labels import Mark
from edge.vision.types import Floats, Image
from models.training.chance import Random
from models.training.contents import Content

CENTRE = np.zeros(2)
NOBODY = -1
LUMA = np.array([0.114, 0.587, 0.299])


def mixed(under: Floats, over: Floats, share: float) -> Floats:
    colour: Floats = under + (over - under) * share
    return colour


def random_hue(rng: Random, saturation: float, value: float, degrees: float | None = None) -> Floats:
    hsv = np.array([[[rng.uniform(0, 360) if degrees is None else degrees % 360, saturation, value]]], np.float32)
    return np.asarray(cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)[0, 0], float)


class Canvas:
    """Colours are blue, green and red from 0 to 255. Lengths and places are in cells, unless they end in `_px`."""

    def __init__(self, content: Content, paper: Floats, pitch_px: int) -> None:
        self.content = content
        self.layout = content.rules.layout
        self.paper = paper
        self.pitch_px = pitch_px
        shape = ((self.layout.rows + 2) * pitch_px, (self.layout.columns + 2) * pitch_px, 3)
        self.image: Image = np.empty(shape, np.uint8)
        self.rectangle((0, 0), shape[1::-1], paper)
        self.inks = np.full(self.layout.places, Ink.BLANK)
        self.styles = np.full((self.layout.places, len(Style)), np.nan)
        self.writers = np.full(self.layout.places, NOBODY)  # Equal for symbols in one typeface or by one pen.
        self.mended = np.zeros(self.layout.places, bool)  # Whether a symbol stands beside one that is struck out.
        self.traits = np.zeros((self.layout.places, len(Trait)), np.int8)  # Those of the rules' marks.
        self.sites = np.zeros((2 * self.layout.rows + 3, 2 * self.layout.columns + 3, len(Mark)), np.uint8)
        self.corners = np.zeros((self.layout.places, 2), np.uint8)  # What each holds, as a `Corner`, and its number.
        self.heavy_px = 0  # The width of the lines between boxes.
        self._known_writers: list[object] = []
        self.backs = np.tile(paper, (self.layout.places, 1))

    def credit(self, cell: int, writer: object) -> None:
        if writer not in self._known_writers:
            self._known_writers.append(writer)
        self.writers[cell] = self._known_writers.index(writer)

    def note_borders(self, labels: Sequence[int], below: Trait, right: Trait) -> None:
        """Records that the page shows where cells with different labels meet."""
        grid = np.reshape(labels, (self.layout.rows, self.layout.columns))
        traits = self.traits.reshape(*grid.shape, -1)
        traits[:-1, :, below] = grid[:-1] != grid[1:]
        traits[:, :-1, right] = grid[:, :-1] != grid[:, 1:]

    def note_regions(self) -> None:
        self.note_borders(self.content.rules.regions, Trait.BORDER_BELOW, Trait.BORDER_RIGHT)

    def every_other_box(self, parity: int) -> list[int]:
        """The cells of the boxes that would be white on a chessboard, or for a parity of 1 black."""
        assert self.content.rules.box
        height, width = self.content.rules.box
        places = enumerate(map(self.layout.place, range(self.layout.places)))
        chosen = [cell for cell, (row, column) in places if (row // height + column // width) % 2 == parity]
        return [cell for cell in chosen if cell not in self.layout.gaps]

    def by_cell(self, picture: Image) -> Image:
        """(rows, pixels, columns, pixels): the cells of a mask that is as large as the image."""
        pitch = self.pitch_px
        return picture[pitch:-pitch, pitch:-pitch].reshape(self.layout.rows, pitch, -1, pitch)

    def corner_px(self, cell: int) -> tuple[int, int]:
        """The x and y of a cell's top left."""
        row, column = divmod(cell, self.layout.columns)
        return (column + 1) * self.pitch_px, (row + 1) * self.pitch_px

    def middle_px(self, cell: int) -> Floats:
        return np.add(self.corner_px(cell), self.pitch_px / 2)

    def rectangle(self, start_px: tuple[int, ...], end_px: tuple[int, ...], colour: Floats) -> None:
        """Up to `end_px`, and without it."""
        cv2.rectangle(self.image, start_px, (end_px[0] - 1, end_px[1] - 1), colour.tolist(), cv2.FILLED)

    def line(self, points_px: Floats, colour: Floats, width_px: int) -> None:
        cv2.polylines(self.image, [(points_px * 16).astype(np.int32)], False, colour.tolist(), width_px, cv2.LINE_AA, 4)

    def fill(self, cells: Iterable[int], colour: Floats, inset: float = 0, rounding: float = 0) -> None:
        """A `rounding` of 1 makes a disc."""
        inset_px = round(inset * self.pitch_px)
        side = self.pitch_px - 2 * inset_px
        patch = _rounded_square(side, int(rounding * (side - 1) / 2)) if rounding else None
        for cell in cells:
            x, y = self.corner_px(cell)
            if patch is None:
                self.rectangle((x + inset_px, y + inset_px), (x + inset_px + side, y + inset_px + side), colour)
            else:
                self.paint(patch, x + inset_px, y + inset_px, colour)
            self.backs[cell] = colour

    def outline(self, cell: int, colour: Floats, width_px: int, inset_px: int) -> None:
        x, y = self.corner_px(cell)
        far = self.pitch_px - 1 - inset_px
        cv2.rectangle(self.image, (x + inset_px, y + inset_px), (x + far, y + far), colour.tolist(), width_px)

    def stamp(self, mask: Image, cell: int, shift: Floats, colour: Floats, opacity: float = 1) -> None:
        """Paints a mask with its middle at `shift` from the cell's."""
        x, y = self.corner_px(cell)
        left = round(x + (0.5 + shift[0]) * self.pitch_px - mask.shape[1] / 2)
        top = round(y + (0.5 + shift[1]) * self.pitch_px - mask.shape[0] / 2)
        self.paint(mask, max(left, 0), max(top, 0), colour, opacity)

    def paint(self, mask: Image, left_px: int, top_px: int, colour: Floats, opacity: float = 1) -> None:
        under = self.image[top_px : top_px + mask.shape[0], left_px : left_px + mask.shape[1]]
        weight = mask[: under.shape[0], : under.shape[1]] * np.float32(opacity / 255)
        over = cv2.rectangle(np.empty_like(under), (0, 0), under.shape[1::-1], colour.tolist(), cv2.FILLED)
        under[:] = cv2.blendLinear(over, under, weight, 1 - weight)


def _rounded_square(side: int, radius: int) -> Image:
    beyond = np.maximum(abs(np.arange(side) - (side - 1) / 2) - ((side - 1) / 2 - radius), 0)
    return np.asarray((radius + 1 - np.hypot(beyond, beyond[:, None])).clip(0, 1) * 255, np.uint8)


def resized(mask: Image, across: float, down: float) -> Image:
    size = (max(1, round(mask.shape[1] * across)), max(1, round(mask.shape[0] * down)))
    return cv2.resize(mask, size, interpolation=cv2.INTER_AREA)
