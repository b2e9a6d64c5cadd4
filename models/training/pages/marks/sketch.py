"""Draws a rule's marks on a canvas, and records them. Places are (x, y) in cells, from the grid's top left."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from edge.vision.markings.labels import Mark
from edge.vision.types import Floats, Image
from models.training.chance import Random, some_of
from models.training.fonts import FontSet, SmallType
from models.training.pages.canvas import LUMA, Canvas, mixed

SUBPIXEL_BITS = 4
COLOURED_SHARE = 0.3  # Of the tones.

Place = Sequence[float] | Floats


@dataclass(frozen=True, eq=False)
class Ruler:
    """Draws straight lines along rows and columns. Lengths are in cells, and one with no gap draws solid lines."""

    colour: Floats
    width: float
    dash: float = 1
    gap: float = 0
    phase: float = 0


class Sketch:
    def __init__(self, rng: Random, canvas: Canvas, ink: Floats, font_set: FontSet) -> None:
        self._font_set = font_set
        self.rng = rng
        self.canvas = canvas
        self.size = canvas.layout.rows
        self.pitch = canvas.pitch_px
        self.paper = canvas.paper
        self.ink = ink
        self.white = np.full(3, 255.0 * (canvas.paper @ LUMA > ink @ LUMA))  # In a dark theme, it is black.

    def chance(self, chance: float) -> bool:
        return bool(self.rng.random() < chance)

    def tone(self, faintest: float, darkest: float = 1, under: Floats | None = None) -> Floats:
        """At a random share of the way from the paper to the ink. Any hue that it has leaves its grey as it is."""
        hue = self.rng.normal(0, 60, 3) * self.chance(COLOURED_SHARE)
        grey = mixed(self.paper if under is None else under, self.ink, self.rng.uniform(faintest, darkest))
        return np.asarray(np.clip(grey + hue - hue @ LUMA, 0, 255))

    def grey(self, faintest: float, darkest: float = 1) -> Floats:
        """A `tone` that still shows on the darker cells."""
        by_depth = np.argsort(abs((self.canvas.backs - self.paper) @ LUMA))
        return self.tone(faintest, darkest, self.canvas.backs[by_depth[len(by_depth) * 9 // 10]])

    def type(self, height: float) -> SmallType:
        return SmallType(self.rng, height * self.pitch, self._font_set)

    def some_cells(self, share: float) -> list[tuple[int, int]]:
        """Fewer, on a page whose marks lie thinly."""
        cells = some_of(self.rng, self.canvas.layout.cells, share * self.canvas.content.mark_density)
        return [(cell % self.size, cell // self.size) for cell in cells]

    def label(self, place: Place, *marks: Mark) -> None:
        self._site(place)[list(marks)] = 1

    def is_free(self, place: Place) -> bool:
        """Whether no mark lies there yet but a line, which another mark may cover."""
        return set(np.flatnonzero(self._site(place)).tolist()) <= {Mark.CAGE_LINE, Mark.LINE}

    def is_on_a_line(self, cell: tuple[int, int]) -> bool:
        x, y = cell
        return bool(self.canvas.sites[2 * y + 1 : 2 * y + 4, 2 * x + 1 : 2 * x + 4, Mark.LINE].any())

    def _site(self, place: Place) -> Image:
        site: Image = self.canvas.sites[round(2 * place[1]) + 1, round(2 * place[0]) + 1]
        return site

    def fill(self, start: Place, end: Place, colour: Floats) -> None:
        left, top, right, bottom = (max(0, round(self.pitch * (value + 1))) for value in (*start, *end))
        self.canvas.image[top:bottom, left:right] = colour

    def rule(self, ruler: Ruler, upright: bool, at: float, start: float, end: float) -> None:
        """A line down the page at x = `at` if `upright`, or else across it at y = `at`."""
        width = max(1, round(ruler.width * self.pitch))
        near, first = (round((place + 1) * self.pitch - width / 2 + 0.01) for place in (at, start))
        last = round((end + 1) * self.pitch + width / 2 + 0.01)
        image = self.canvas.image
        strip = (image.swapaxes(0, 1) if upright else image)[near : near + width, first:last]
        if ruler.gap:
            dash = max(1.0, ruler.dash * self.pitch)
            period = dash + max(1.0, ruler.gap * self.pitch)
            strip[:, (np.arange(strip.shape[1]) + ruler.phase * period) % period < dash] = ruler.colour
        else:
            strip[:] = ruler.colour

    def stroke(self, points: Sequence[Place] | Floats, colour: Floats, width: float, closed: bool = False) -> None:
        """A width of 0 fills the shape."""
        pixels = (((np.array(points) + 1) * self.pitch - 0.5) * 2**SUBPIXEL_BITS).astype(np.int32)
        if width:
            thickness = max(1, round(width * self.pitch))
            cv2.polylines(self.canvas.image, [pixels], closed, colour.tolist(), thickness, cv2.LINE_AA, SUBPIXEL_BITS)
        else:
            cv2.fillPoly(self.canvas.image, [pixels], colour.tolist(), cv2.LINE_AA, SUBPIXEL_BITS)

    def shape(self, points: Floats, fill: Floats | None, outline: Floats | None, width: float) -> None:
        if fill is not None:
            self.stroke(points, fill, 0)
        if outline is not None:
            self.stroke(points, outline, width, closed=True)

    def stamp(self, mask: Image, place: Place, colour: Floats, centred: bool = True) -> None:
        """Inks a mask, by its middle or else by its top left."""
        left, top = np.round((np.array(place) + 1) * self.pitch - centred * np.array(mask.shape[::-1]) / 2).astype(int)
        if 0 <= min(left, top) <= max(left, top) < len(self.canvas.image):
            self.canvas.paint(mask, left, top, colour)


def ring(centre: Place, radius: float, corners: int = 20, turn: float = 0) -> Floats:
    """A regular polygon, which with many corners is a circle."""
    angles = turn + np.arange(corners) * 2 * np.pi / corners
    points: Floats = np.array(centre) + radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return points


def rounded_square(centre: Place, reach: float, radius: float) -> Floats:
    arcs = ring((0, 0), 1, 16, np.pi / 16)
    points: Floats = np.array(centre) + np.sign(arcs) * (reach - radius) + radius * arcs
    return points
