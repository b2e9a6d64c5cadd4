"""A grey page to draw on, with the truth about what is drawn. Places are (x, y) in cells, from the grid's top left."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from edge.vision.markings.labels import Corner, Mark
from edge.vision.types import Floats, Image
from models.training import fonts

RIM_CELLS = 1.6
SUBPIXEL_BITS = 4

Place = Sequence[float] | Floats


@dataclass(frozen=True)
class Pen:
    """Draws straight lines along rows and columns. Lengths are in cells, and a pen with no gap draws solid lines."""

    level: float
    width: float
    dash: float = 1
    gap: float = 0
    phase: float = 0


def _random_font(rng: np.random.Generator) -> str:
    families = fonts.families("print")
    files = families[rng.integers(len(families))]
    if rng.random() < 0.35:  # Most publishers use one of a few plain faces.
        plain = ("DejaVuSans", "LiberationS", "NimbusSans-", "Roboto-", "OpenSans-", "Inter-", "Carlito")
        name = plain[rng.integers(len(plain))]
        files = [path for family in families for path in family if name in path] or files
    upright = [path for path in files if "ital" not in path.lower() and "obli" not in path.lower()]
    files = upright if upright and rng.random() < 0.93 else files
    return fonts.PILLOWS_OWN if rng.random() < 0.04 else files[rng.integers(len(files))]


class Type:
    """One random typeface, with figures of one height."""

    def __init__(self, rng: np.random.Generator, height_px: float, font_set: fonts.FontSet) -> None:
        path = fonts.PILLOWS_OWN if font_set == "builtin" else _random_font(rng)
        self._font = _font(path, max(6, round(height_px / _figure_height(path))))
        self._smooth = rng.random() < 0.93
        self._stretch = float(np.exp(rng.normal(0, 0.1))) if rng.random() < 0.4 else 1.0
        self._masks: dict[str, Image] = {}

    def mask(self, text: str) -> Image:
        if text not in self._masks:
            left, top, right, bottom = map(int, self._font.getbbox(text))
            picture = Pillow.new("L", (max(right - left, 1) + 2, max(bottom - top, 1)))
            draw = ImageDraw.Draw(picture)
            draw.fontmode = "L" if self._smooth else "1"
            draw.text((1 - left, -top), text, 255, self._font)
            self._masks[text] = cv2.resize(np.asarray(picture), None, fx=self._stretch, fy=1)
        return self._masks[text]


def _font(path: str, size: int) -> ImageFont.FreeTypeFont:
    font = (
        ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC) if path else ImageFont.load_default(size)
    )
    assert isinstance(font, ImageFont.FreeTypeFont)
    return font


@lru_cache(maxsize=2048)
def _figure_height(path: str) -> float:
    """In ems."""
    _, top, _, bottom = _font(path, 100).getbbox("8")
    return (bottom - top) / 100


class Canvas:
    def __init__(self, rng: np.random.Generator, size: int, pitch: int, font_set: fonts.FontSet) -> None:
        self._font_set = font_set
        self.rng = rng
        self.size = size
        self.pitch = pitch
        self.rim = round(RIM_CELLS * pitch)
        self.paper = 255 - rng.uniform(0, 50) * (rng.random() < 0.5)
        self.ink = rng.uniform(0, 80) * (rng.random() < 0.6)
        self.image: Image = np.full((size * pitch + 2 * self.rim,) * 2, self.paper, np.uint8)
        self.papers = np.full((size, size), self.paper)
        self.marks = np.zeros((2 * size + 3, 2 * size + 3, len(Mark)), np.uint8)
        self.corners = np.full((size, size), Corner.NOTHING, np.uint8)
        self.sums = np.zeros((size, size), np.uint8)

    def chance(self, chance: float) -> bool:
        return bool(self.rng.random() < chance)

    def tone(self, faintest: float, darkest: float = 1) -> float:
        """A grey at a random share of the way from the paper to the ink."""
        return float(self.paper + (self.ink - self.paper) * self.rng.uniform(faintest, darkest))

    def grey(self, faintest: float, darkest: float = 1) -> float:
        """A `tone` that still shows on the darkest cell."""
        return float(self.tone(faintest, darkest) * self.papers.min() / self.paper)

    def type(self, height: float) -> Type:
        return Type(self.rng, height * self.pitch, self._font_set)

    def some_cells(self, share: float) -> list[tuple[int, int]]:
        return [(x, y) for y, x in np.argwhere(self.rng.random((self.size, self.size)) < share).tolist()]

    def label(self, place: Place, *marks: Mark) -> None:
        self.marks[round(2 * place[1]) + 1, round(2 * place[0]) + 1, list(marks)] = 1

    def is_free(self, place: Place) -> bool:
        """Whether no mark lies there yet but a line, which another mark may cover."""
        marks = np.flatnonzero(self.marks[round(2 * place[1]) + 1, round(2 * place[0]) + 1])
        return set(marks.tolist()) <= {Mark.CAGE_LINE, Mark.LINE}

    def is_on_a_line(self, cell: tuple[int, int]) -> bool:
        x, y = cell
        return bool(self.marks[2 * y + 1 : 2 * y + 4, 2 * x + 1 : 2 * x + 4, Mark.LINE].any())

    def tint(self, x: int, y: int, level: float) -> None:
        self.papers[y, x] = level
        self.fill((x, y), (x + 1, y + 1), level)

    def fill(self, start: Place, end: Place, level: float) -> None:
        left, top, right, bottom = (max(0, round(self.rim + self.pitch * value)) for value in (*start, *end))
        self.image[top:bottom, left:right] = min(max(level, 0), 255)

    def rule(self, pen: Pen, upright: bool, at: float, start: float, end: float) -> None:
        """A line down the page at x = `at` if `upright`, or else across it at y = `at`."""
        width = max(1, round(pen.width * self.pitch))
        near = round(self.rim + at * self.pitch - width / 2 + 0.01)
        first = round(self.rim + start * self.pitch - width / 2 + 0.01)
        last = round(self.rim + end * self.pitch + width / 2 + 0.01)
        strip = (self.image.T if upright else self.image)[near : near + width, first:last]
        if pen.gap:
            dash = max(1.0, pen.dash * self.pitch)
            period = dash + max(1.0, pen.gap * self.pitch)
            strip[:, (np.arange(strip.shape[1]) + pen.phase * period) % period < dash] = pen.level
        else:
            strip[:] = pen.level

    def stroke(self, points: Sequence[Place] | Floats, level: float, width: float, closed: bool = False) -> None:
        """A width of 0 fills the shape."""
        pixels = ((np.array(points) * self.pitch + self.rim - 0.5) * 2**SUBPIXEL_BITS).astype(np.int32)
        if width:
            thickness = max(1, round(width * self.pitch))
            cv2.polylines(self.image, [pixels], closed, (level,), thickness, cv2.LINE_AA, SUBPIXEL_BITS)
        else:
            cv2.fillPoly(self.image, [pixels], (level,), cv2.LINE_AA, SUBPIXEL_BITS)

    def shape(self, points: Floats, fill: float | None, outline: float | None, width: float) -> None:
        if fill is not None:
            self.stroke(points, fill, 0)
        if outline is not None:
            self.stroke(points, outline, width, closed=True)

    def stamp(self, mask: Image, place: Place, level: float, centred: bool = True, opacity: float = 1) -> None:
        """Inks a mask, by its middle or else by its top left."""
        height, width = mask.shape
        left = round(self.rim + place[0] * self.pitch - centred * width / 2)
        top = round(self.rim + place[1] * self.pitch - centred * height / 2)
        if min(left, top) >= 0 and max(left + width, top + height) <= len(self.image):
            under = self.image[top : top + height, left : left + width]
            under[:] = under + (np.float32(level) - under) * (mask * np.float32(opacity / 255))


def ring(centre: Place, radius: float, corners: int = 20, turn: float = 0) -> Floats:
    """A regular polygon, which with many corners is a circle."""
    angles = turn + np.arange(corners) * 2 * np.pi / corners
    points: Floats = np.array(centre) + radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return points


def rounded_square(centre: Place, reach: float, radius: float) -> Floats:
    arcs = ring((0, 0), 1, 16, np.pi / 16)
    points: Floats = np.array(centre) + np.sign(arcs) * (reach - radius) + radius * arcs
    return points
