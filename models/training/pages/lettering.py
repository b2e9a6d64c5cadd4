"""Puts symbols and candidate notes into cells, in type or with a pen."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from edge.vision.cells.labels import Ink, Style
from edge.vision.types import Floats, Image
from models.training.chance import Random, one_of, weighted
from models.training.pages import strikes
from models.training.pages.canvas import CENTRE, NOBODY, Canvas, resized
from models.training.writers import Hand, Typeface

WIDEST = 0.88  # Of a cell. Wider text is squeezed.
STRAYING_SHARE = 0.06  # Of the written symbols.
_BESIDE = {
    (1, -1): 42,
    (-1, -1): 20,
    (1, 1): 10,
    (-1, 1): 6,
    (1, 0): 14,
    (-1, 0): 4,
    (0, -1): 4,
}  # A replacement's place.
_LOOKS = [Style.HEIGHT, Style.ACROSS, Style.DOWN, Style.STROKE, Style.WIDTH]


@dataclass
class Type:
    """A typeface at one size and place in its cells."""

    face: Typeface
    size: float
    stretch: float = 1
    shift: Floats = field(default_factory=lambda: CENTRE)
    lower_case: bool = False
    _masks: dict[str, tuple[Image, float]] = field(default_factory=dict, init=False)

    def mask(self, canvas: Canvas, text: str) -> tuple[Image, float]:
        """The text at this size, and how far its middle lies below that of a digit."""
        if text not in self._masks:
            shape, drop = self.face.shape(text.lower() if self.lower_case else text)
            scale = self.size * canvas.pitch_px / self.face.height_px
            across = min(scale * self.stretch, WIDEST * canvas.pitch_px / shape.shape[1])
            self._masks[text] = resized(shape, across, scale), drop * self.size
        return self._masks[text]

    def put(self, canvas: Canvas, text: str, cell: int, shift: Floats, colour: Floats, opacity: float = 1) -> None:
        mask, drop = self.mask(canvas, text)
        canvas.stamp(mask, cell, np.add(shift, (0, drop)), colour, opacity)

    def set_digit(self, canvas: Canvas, digit: int, cell: int, colour: Floats) -> None:
        self.put(canvas, canvas.layout.symbol(digit), cell, self.shift, colour)
        canvas.inks[cell] = Ink.PRINT
        canvas.credit(cell, (self.face.path, self.face.bolder_px, self.size))
        stroke = self.face.stroke * self.size
        canvas.styles[cell, _LOOKS] = self.size, *self.shift, stroke, self.face.width * self.stretch


def random_type(rng: Random, canvas: Canvas, font: str, size: float) -> Type:
    if canvas.layout.symbols[-1].isdigit() and canvas.layout.size > 9:
        size = min(size, rng.uniform(0.45, 0.68))
    shift = rng.normal(0, (0.015, 0.035)) * one_of(rng, (0.5, 1, 1, 2.4))
    if canvas.content.rules.cages and rng.random() < 0.7:
        size = min(size, rng.uniform(0.38, 0.6))
        shift += rng.uniform(0, (0.05, 0.1))
    bolder_px = 2 if Typeface(font).stroke < 0.05 else one_of(rng, (0, 0, 0, 0, 1, 2))
    face = Typeface(font, bolder_px, int(rng.integers(1, 11)))
    stretch = float(np.exp(rng.normal(0, 0.08)))
    return Type(face, size, stretch, shift.clip(-0.16, 0.16), rng.random() < 0.25)


class Pen:
    """One person writing with one pen or pencil."""

    def __init__(self, rng: Random, hand: Hand, colour: Floats) -> None:
        self._rng = rng
        self._hand = hand
        self.colour = colour
        self.size = rng.triangular(0.28, 0.64, 1)
        self.opacity = rng.uniform(0.7, 1)
        self._shift = rng.normal(0, 0.04, 2)
        self._is_neat = False
        self._narrowness = rng.uniform(0.6, 1.05)  # Some squeeze two figures into the room of one, and some do not.

    def imitate(self, size: float, colour: Floats) -> None:
        """Takes to writing much as the givens are printed."""
        rng = self._rng
        self._hand.tidy_up()
        self._is_neat = True
        self.size = min(size * rng.triangular(0.8, 1.03, 1.5), 0.85)
        self.colour = np.clip(colour + rng.normal(0, 3, 3) + rng.normal(0, 10), 0, 255)
        self.opacity = rng.uniform(0.92, 1)
        self._shift = rng.normal(0, 0.02, 2)

    def put(self, canvas: Canvas, text: str, cell: int, size: float, shift: Floats, strength: float = 1) -> Image:
        shape = self._hand.shape(text)
        width = shape.shape[1] * (self._narrowness if len(text) > 1 else 0.85)
        scale = size * canvas.pitch_px / max(shape.shape[0], width)
        mask = resized(shape, min(scale, 0.95 * canvas.pitch_px / shape.shape[1]), scale)
        canvas.stamp(mask, cell, shift, self.colour, self.opacity * strength)
        return mask

    def write_digit(self, canvas: Canvas, digit: int, cell: int) -> None:
        rng = self._rng
        size = self.size * (1 + rng.uniform(-1, 1) * (0.05 if self._is_neat else 0.14))
        scatter = (0.04 + 0.15 * (1 - self.size)) * self._hand.untidiness
        shift = (self._shift + rng.normal(0, scatter, 2)).clip(-0.3, 0.3)
        if rng.random() < STRAYING_SHARE and not self._is_neat:
            shift = self._astray(canvas, cell, shift)
        if corrected := rng.random() < 0.025:
            self.put(canvas, str(rng.integers(1, 10)), cell, size * 0.9, shift, rng.uniform(0.2, 0.55))
        mask = self.put(
            canvas, canvas.layout.symbol(digit), cell, size, shift, rng.uniform(0.95 if self._is_neat else 0.8, 1)
        )
        if corrected or rng.random() < 0.02:
            for _ in range(2):
                canvas.stamp(mask, cell, shift + rng.normal(0, 0.025, 2), self.colour, self.opacity)
        canvas.inks[cell] = Ink.HAND
        canvas.credit(cell, self)
        canvas.styles[cell, _LOOKS[:3]] = size, *shift

    def strike_out(self, canvas: Canvas, cell: int, size: float, shift: Floats) -> None:
        """The digit that stands there, of this size and at this shift."""
        mask = strikes.strike(self._rng, int(max(size, 0.35) * canvas.pitch_px))
        canvas.stamp(mask, cell, shift + self._rng.normal(0, 0.03, 2), self.colour, self.opacity)
        canvas.inks[cell] = Ink.NOTES
        canvas.writers[cell] = NOBODY
        canvas.styles[cell] = np.nan

    def write_beside(self, canvas: Canvas, digit: int, cell: int, old_size: float) -> None:
        """A replacement, in the room that a struck digit has left."""
        rng = self._rng
        size = rng.triangular(0.22, 0.34, 0.48 if old_size > 0.55 else 0.55)
        room = np.array([0.5 - 0.3 * size, 0.5 - 0.48 * size]) * rng.uniform(0.72, 1.03, 2)
        shift = room * weighted(rng, _BESIDE) + rng.normal(0, 0.02, 2)
        mask = self.put(canvas, canvas.layout.symbol(digit), cell, size, shift)
        if rng.random() < 0.6:  # The pen is as wide as before, and is pressed harder.
            canvas.stamp(mask, cell, shift + rng.normal(0, 0.006, 2), self.colour, self.opacity)
        canvas.inks[cell] = Ink.HAND
        canvas.mended[cell] = True
        canvas.styles[cell, _LOOKS[:3]] = size, *shift

    def _astray(self, canvas: Canvas, cell: int, shift: Floats) -> Floats:
        """Onto a line of the cell. At the grid's edge, where no neighbour could own it, a symbol strays further."""
        axis = int(self._rng.integers(2))
        place = divmod(cell, canvas.layout.columns)[1 - axis]
        outwards = {0: -1, canvas.layout.rows - 1: 1}.get(place)
        moved = shift.copy()
        moved[axis] = outwards * self._rng.uniform(0.3, 0.55) if outwards else self._rng.uniform(-0.38, 0.38)
        return moved

    def ring(self, canvas: Canvas, cell: int) -> None:
        """A loose one, round whatever the cell holds."""
        rng = self._rng
        angles = rng.uniform(0, 6) + np.linspace(0, rng.uniform(5.8, 7), 16)
        loop = np.column_stack([np.cos(angles), np.sin(angles)]) @ rng.normal(np.eye(2), 0.1) * rng.uniform(0.33, 0.48)
        shifts = loop + rng.normal(0, 0.04, 2) + rng.normal(0, 0.01, loop.shape)
        canvas.line(canvas.middle_px(cell) + canvas.pitch_px * shifts, self.colour, 1 + canvas.pitch_px // 64)

    def scribble(self, canvas: Canvas, cell: int, size: float, shift: Floats) -> None:
        """Something struck out."""
        side = max(4, int(size * canvas.pitch_px))
        points = self._rng.uniform(0, side, (int(self._rng.integers(12, 26)), 2)).astype(np.int32)
        mask = cv2.polylines(np.zeros((side, side), np.uint8), [points], False, (255,), 1, cv2.LINE_AA)
        canvas.stamp(mask, cell, shift, self.colour, self.opacity)


class Notes:
    """Where one app or player puts candidates: as on a keypad, in a line, or in the corners."""

    def __init__(self, rng: Random, canvas: Canvas, typed: bool, digit_size: float) -> None:
        self._rng = rng
        self._count = canvas.layout.size
        self._side = int(np.ceil(np.sqrt(self._count)))
        self._way = weighted(rng, {"keypad": 7 if typed else 2.5, "line": 2 if typed else 6, "corners": 1})
        self._line = one_of(rng, (-0.28, -0.25, 0, 0.27))
        self._span = rng.uniform(0.6, 0.75) if canvas.content.rules.cages else rng.uniform(0.78, 0.95)
        largest = 0.36 if self._way == "line" and not typed else 0.8 * self._span / self._side
        self.size = min(rng.uniform(0.6, 1) * largest, digit_size * (0.7 if typed else 0.85))

    def places(self) -> list[tuple[int, Floats]]:
        """One cell's candidates, each with its shift."""
        count = min(self._count, one_of(self._rng, (1, 2, 2, 2, 3, 3, 4, 6 if self._way == "keypad" else 2)))
        digits = np.sort(self._rng.permutation(self._count)[:count])
        if self._way == "corners":
            shifts = np.array([(-1, -1), (1, -1), (-1, 1), (1, 1)])[:count] * self._span / 3
        elif self._way == "keypad" or (count == 1 and self.size > 0.22):
            keys = digits if self._way == "keypad" else np.zeros(1, int)
            shifts = (np.column_stack([keys % self._side, keys // self._side]) + 0.5) / self._side - 0.5
            shifts *= self._span
        else:
            across = (np.arange(count) - (count - 1) / 2) * min(self.size * 0.85, 0.85 / count)
            shifts = np.column_stack([across, np.full(count, self._line)])
        return list(zip((digits + 1).tolist(), shifts, strict=True))
