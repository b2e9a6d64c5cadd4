"""Puzzles laid out on sheets of paper, and a sheet as a PNG file."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import PIL.Image

from edge.puzzle.generator import Generated
from edge.puzzle.variants import variant_for
from edge.render.lettering import Colour, stamp, text_mask, text_width
from edge.render.page import INK, PAPER, GridPrinter
from edge.vision.types import Image

DPI = 200
PAPERS = {"a4": (1654, 2339), "letter": (1700, 2200)}  # Width and height in pixels.
ARRANGEMENTS = {1: (1, 1), 2: (1, 2), 4: (2, 2), 6: (2, 3)}  # For so many to a page: how many across and down.
ANSWERS_PER_PAGE = 6
ANSWER_INK: Colour = (115, 115, 115)

# These sizes are in pixels.
_MARGIN = 110
_HEADING_FONT = 60
_HEADING_ROOM = 100
_LABEL_FONT = 30
_LABEL_ROOM = 62
_GUTTER = 60
_LARGEST_CELL = 140  # About 18 mm.


@dataclass(frozen=True)
class Booklet:
    puzzles: Sequence[Generated]
    first_seed: int
    title: str | None = None  # None for the name of the kind.
    per_page: int = 1
    paper: str = "a4"
    answers: bool = False

    def sheets(self) -> Iterator[Image]:
        """Each page in grey, made only when it is asked for. The answers come after all the puzzles."""
        titles = {variant_for(puzzle.rules.kind).title for puzzle in self.puzzles}
        title = self.title or (titles.pop() if len(titles) == 1 else "Sudoku")
        parts = [(title, self.per_page, False)]
        if self.answers:
            parts.append((f"{title}: answers", ANSWERS_PER_PAGE, True))
        for heading, per_page, solved in parts:
            for first in range(0, len(self.puzzles), per_page):
                yield self._sheet(heading, first, per_page, solved)

    def _sheet(self, heading: str, first: int, per_page: int, solved: bool) -> Image:
        width, height = PAPERS[self.paper]
        sheet = np.full((height, width, 3), PAPER, np.uint8)
        _letter(sheet, heading, _HEADING_FONT, _MARGIN, _MARGIN, width - 2 * _MARGIN)
        across, down = ARRANGEMENTS[per_page]
        slot_width = (width - 2 * _MARGIN + _GUTTER) // across
        slot_height = (height - 2 * _MARGIN - _HEADING_ROOM + _GUTTER) // down
        room = min(slot_width, slot_height - _LABEL_ROOM) - _GUTTER
        for slot, puzzle in enumerate(self.puzzles[first : first + per_page]):
            layout = puzzle.rules.layout
            cell = min(room // max(layout.rows, layout.columns), _LARGEST_CELL)
            left = _MARGIN + slot % across * slot_width + (slot_width - _GUTTER - cell * layout.columns) // 2
            top = _MARGIN + _HEADING_ROOM + slot // across * slot_height
            _letter(sheet, self._label(first + slot), _LABEL_FONT, left, top, cell * layout.columns)
            printer = GridPrinter(sheet, puzzle.rules, left, top + _LABEL_ROOM, cell)
            printer.print_puzzle(puzzle.givens)
            if solved:
                pairs = zip(puzzle.givens, puzzle.solution, strict=True)
                printer.typeset(tuple(0 if given else digit for given, digit in pairs), ANSWER_INK)
        return cv2.cvtColor(sheet, cv2.COLOR_BGR2GRAY)

    def _label(self, index: int) -> str:
        puzzle = self.puzzles[index]
        title = variant_for(puzzle.rules.kind).title
        return f"No. {index + 1}   {title}, {puzzle.difficulty}   (seed {self.first_seed + index})"


def _letter(sheet: Image, text: str, size: int, left: int, top: int, room: int) -> None:
    """One line, made smaller if it would not fit."""
    size = min(size, size * room // max(text_width(text, size), 1))
    stamp(sheet, text_mask(text, size), left, top, INK)


def as_png(sheet: Image) -> bytes:
    file = io.BytesIO()
    PIL.Image.fromarray(sheet).save(file, "PNG", dpi=(DPI, DPI))
    return file.getvalue()
