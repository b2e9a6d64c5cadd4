"""A printed page, and what a player writes on it, rubs out and crosses out."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import cv2
import numpy as np

from edge.puzzle.layout import Digits
from edge.puzzle.rules import Rules
from edge.render.handwriting import written_number
from edge.render.lettering import Colour
from edge.render.page import draw_page, page_crossings
from edge.vision.flatten import cell_size, centres_of
from edge.vision.types import Floats, Image

CELL_PX = 64
MARK_CELLS = 1.25  # A mark is a square of this side round a cell's middle, so that it can run over the lines.
NEWSPRINT = (0.88, 0.915, 0.94, 0)
PENS: dict[str, Colour] = {"blue": (165, 70, 25), "black": (45, 40, 40), "pencil": (135, 130, 130)}

Handwriting = Callable[[int, int], Floats]
"""From a place and a digit to a mark: for each pixel, how much of the pen's colour it has, from 0 to 1."""


class Printed(NamedTuple):
    rules: Rules
    givens: Digits
    solution: Digits


@dataclass
class Paper:
    """`crossings` are those of the grid that is played, in the pixels of `blank`."""

    blank: Image
    crossings: Floats
    puzzle: Printed
    handwriting: Handwriting
    pen: Colour
    digits: dict[int, int] = field(default_factory=dict)  # What the player means each cell to hold.
    _marks: dict[int, Floats] = field(default_factory=dict)

    def picture(self) -> Image:
        picture = self.blank.copy()
        absorbed = 1 - np.array(self.pen, np.float32) / 255
        for place, mark in self._marks.items():
            left, top = (self.middles[place] - len(mark) / 2).round().astype(int)
            patch = picture[top : top + len(mark), left : left + len(mark)]
            patch[:] = patch * (1 - mark[..., None] * absorbed)
        return picture

    @property
    def middles(self) -> Floats:
        return centres_of(self.crossings).reshape(-1, 2)

    def write(self, place: int, digit: int) -> None:
        self._add(place, self.handwriting(place, digit))
        self.digits[place] = digit

    def write_small(self, place: int, digit: int, side: int) -> None:
        """In the top corner, on the left (-1) or the right (1), as after a crossing-out."""
        self._add(place, self._shrunk(self.handwriting(place, digit), 0.55, (0.29 * side, -0.24)))
        self.digits[place] = digit

    def note(self, place: int, candidates: list[int]) -> None:
        for number, digit in enumerate(candidates):
            self._add(place, self._shrunk(self.handwriting(place, digit), 0.4, (0.24 * number - 0.28, -0.29)))

    def rub_out(self, place: int, trace: float) -> None:
        """A smudged share of the ink stays."""
        self._marks[place] = trace * cv2.GaussianBlur(self._marks[place], (0, 0), cell_size(self.crossings) / 60)
        self.digits.pop(place, None)

    def cross_out(self, place: int, random: np.random.Generator) -> None:
        """With a slash, a cross, two bars or a zigzag."""
        ways = (
            [[(-0.3, 0.3), (0.22, -0.22)]],
            [[(-0.27, 0.3), (0.22, -0.22)], [(-0.22, -0.22), (0.27, 0.3)]],
            [[(-0.33, -0.03), (0.33, -0.02)], [(-0.33, 0.14), (0.33, 0.12)]],
            [[(-0.22, -0.15), (0.17, -0.14), (-0.25, 0.05), (0.25, 0.04), (-0.22, 0.24), (0.25, 0.2)]],
        )
        old = self._marks[place]
        cell = cell_size(self.crossings)
        strokes = np.zeros(old.shape, np.uint8)
        for corners in ways[random.integers(len(ways))]:
            points = (np.array(corners) + random.normal(0, 0.025, (len(corners), 2))) * cell + len(old) / 2
            cv2.polylines(strokes, [points.round().astype(np.int32)], False, (255,), round(cell / 32), cv2.LINE_AA)
        self._add(place, strokes.astype(np.float32) * (float(np.percentile(old, 99)) / 255))
        self.digits.pop(place, None)

    def _add(self, place: int, mark: Floats) -> None:
        self._marks[place] = np.maximum(self._marks.get(place, 0), mark)

    def _shrunk(self, mark: Floats, scale: float, shift_cells: tuple[float, float]) -> Floats:
        """The pen stays nearly as thick."""
        x, y = len(mark) * (1 - scale) / 2 + np.array(shift_cells) * cell_size(self.crossings)
        thicker = cv2.blur(cv2.dilate(mark, np.ones((3, 3), np.uint8)), (2, 2))
        return cv2.warpAffine(thicker, np.array([[scale, 0, x], [0, scale, y]]), mark.shape)


def printed_paper(puzzle: Printed, pen: Colour, random: np.random.Generator, beside: Printed | None = None) -> Paper:
    """A page of our own print and handwriting. A second puzzle may stand to the left or the right."""
    pages = [draw_page(each.givens, each.rules, cell=CELL_PX) for each in (puzzle, beside) if each]
    crossings = page_crossings(puzzle.rules.layout, CELL_PX)
    if beside and random.random() < 1 / 2:
        pages.reverse()
        crossings = crossings + np.array([pages[0].shape[1], 0], np.float32)

    def handwriting(place: int, digit: int) -> Floats:
        mask = written_number(puzzle.rules.layout.symbol(digit), CELL_PX, random)
        return np.pad(mask, round(CELL_PX * (MARK_CELLS - 1) / 2)).astype(np.float32) / 255

    return Paper(cv2.multiply(np.hstack(pages), np.array(NEWSPRINT)), crossings, puzzle, handwriting, pen)
