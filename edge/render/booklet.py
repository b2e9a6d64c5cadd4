"""Puzzles laid out on sheets of paper, and a sheet as a PNG file."""

import io
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import cv2
import numpy as np
import PIL.Image

from edge.puzzle.generator import KINDS, Generated
from edge.puzzle.instructions import instructions
from edge.render.lettering import Colour, stamp, text_mask, text_width, wrap
from edge.render.page import INK, PAPER, GridPrinter
from edge.render.pdf import DPI
from edge.render.tag import NAME_ZONE, TAG_ZONE, Tag
from edge.vision.types import Image

PAPERS = {"a4": (1654, 2339), "letter": (1700, 2200)}  # Width and height in pixels.
ARRANGEMENTS = {1: (1, 1), 2: (1, 2), 4: (2, 2), 6: (2, 3)}  # For so many to a page: how many across and down.
ANSWERS_PER_PAGE = 6
ANSWER_INK: Colour = (115, 115, 115)

# These sizes are in pixels.
_MARGIN = 110
_HEADING_FONT = 60
_HEADING_ROOM = 90
_GUTTER = 70
_LARGEST_CELL = 140  # About 18 mm. Large print has no such limit.
_TEXT_FONT = 32
_LARGE_TEXT_FONT = 50  # 18 points.

# These are in sides of a grid.
_LABEL_ROOM = 0.115
_LABEL_FONT = 0.045
_LABEL_CLEARANCE = 0.055  # Print that is nearer to a grid can pass for a part of it.
_NAME_ROOM = -NAME_ZONE[1] - _LABEL_ROOM
_TAG_ROOM = TAG_ZONE[3] - 1

_LINE_PITCH = 1.35  # Times the font's size.
_MOST_FOR_RULES = 0.1  # Of the page's height.
_MOST_FOR_LARGE_RULES = 0.22


@dataclass(frozen=True)
class Booklet:
    """Each puzzle has its number and a tag, and each page has its puzzles' rules at its foot."""

    puzzles: Iterable[Generated]
    first_seed: int
    title: str | None = None  # None for the name of each page's kind.
    per_page: int = 1
    paper: str = "a4"
    answers: bool = False
    large_print: bool = False
    name_line: bool = False

    def page_count(self, puzzles: int) -> int:
        return math.ceil(puzzles / self.per_page) + self.answers * math.ceil(puzzles / ANSWERS_PER_PAGE)

    def sheets(self) -> Iterator[Image]:
        """Each page in grey, and its puzzles, are made only when it is asked for. The answers come last."""
        coming = iter(self.puzzles)
        printed: list[Generated] = []
        while puzzles := list(islice(coming, self.per_page)):
            yield self._sheet(puzzles, len(printed), is_answers=False)
            printed += puzzles
        for first in range(0, len(printed) if self.answers else 0, ANSWERS_PER_PAGE):
            yield self._sheet(printed[first : first + ANSWERS_PER_PAGE], first, is_answers=True)

    @property
    def _font(self) -> int:
        return _LARGE_TEXT_FONT if self.large_print else _TEXT_FONT

    def _sheet(self, puzzles: Sequence[Generated], first: int, is_answers: bool) -> Image:
        width, height = PAPERS[self.paper]
        sheet = np.full((height, width, 3), PAPER, np.uint8)
        titles = {KINDS[puzzle.kind] for puzzle in puzzles}
        heading = (self.title or (titles.pop() if len(titles) == 1 else "Sudoku")) + ": answers" * is_answers
        _letter(sheet, heading, _HEADING_FONT, _MARGIN, _MARGIN, width - 2 * _MARGIN)
        top = _MARGIN + _HEADING_ROOM
        bottom = height - _MARGIN if is_answers else self._print_rules(sheet, _rule_paragraphs(puzzles, first + 1))

        across, down = ARRANGEMENTS[ANSWERS_PER_PAGE if is_answers else self.per_page]
        has_name = self.name_line and not is_answers
        slot_width = (width - 2 * _MARGIN + _GUTTER) // across
        slot_height = _LABEL_ROOM + 1 + _TAG_ROOM
        room = min(slot_width - _GUTTER, int((bottom - top) / (has_name * _NAME_ROOM + down * slot_height)))
        for slot, puzzle in enumerate(puzzles):
            columns = puzzle.rules.layout.columns
            cell = room // columns if self.large_print else min(room // columns, _LARGEST_CELL)
            side = cell * columns
            left = _MARGIN + slot % across * slot_width + (slot_width - _GUTTER - side) // 2
            above = top + round(room * (has_name * _NAME_ROOM + slot // across * slot_height + _LABEL_ROOM))
            if has_name and slot == 0:
                self._print_name_line(sheet, left, above, side)
            self._print_label(sheet, puzzle, first + slot, left, above, side)
            Tag(first + slot + 1, slot, len(puzzles), is_answers).draw(sheet, left, above, side, INK)
            printer = GridPrinter(sheet, puzzle.rules, left, above, cell, is_bold=self.large_print)
            printer.print_puzzle(puzzle.givens)
            if is_answers:
                pairs = zip(puzzle.givens, puzzle.solution, strict=True)
                printer.typeset(tuple(0 if given else digit for given, digit in pairs), ANSWER_INK)
        return cv2.cvtColor(sheet, cv2.COLOR_BGR2GRAY)

    def _print_label(self, sheet: Image, puzzle: Generated, index: int, left: int, top: int, side: int) -> None:
        text = f"No. {index + 1}   {KINDS[puzzle.kind]}, {puzzle.difficulty}   (seed {self.first_seed + index})"
        size = min(self._font, round(side * _LABEL_FONT))
        _letter(sheet, text, size, left, top - round(side * _LABEL_CLEARANCE + size * _LINE_PITCH), side)

    def _print_name_line(self, sheet: Image, left: int, top: int, side: int) -> None:
        level = top - round(side * (_LABEL_ROOM + 0.02))
        _letter(sheet, "Name", self._font, left, level - self._font, side)
        sheet[level : level + 2, left + text_width("Name  ", self._font) : left + side] = INK

    def _print_rules(self, sheet: Image, paragraphs: Sequence[str]) -> int:
        """Returns where they begin. Many kinds on one page make the font smaller."""
        height, width = sheet.shape[:2]
        most = _MOST_FOR_LARGE_RULES if self.large_print else _MOST_FOR_RULES
        for size in range(self._font, 0, -2):
            lines = [line for text in paragraphs for line in wrap(text, size, width - 2 * _MARGIN)]
            if len(lines) * size * _LINE_PITCH <= height * most:
                break
        pitch = round(size * _LINE_PITCH)
        top = height - _MARGIN - len(lines) * pitch
        for number, line in enumerate(lines):
            stamp(sheet, text_mask(line, size), _MARGIN, top + number * pitch, INK)
        return top - pitch // 2


def _rule_paragraphs(puzzles: Sequence[Generated], first_number: int) -> list[str]:
    """What holds for all the puzzles, and then what some add, after their numbers."""
    rules = [instructions(puzzle.rules) for puzzle in puzzles]
    shared = [sentence for sentence in rules[0] if all(sentence in own for own in rules)]
    numbers = defaultdict[str, list[str]](list)
    for number, own in enumerate(rules, first_number):
        numbers[" ".join(sentence for sentence in own if sentence not in shared)].append(str(number))
    return [" ".join(shared), *(f"No. {', '.join(them)}: {added}" for added, them in numbers.items() if added)]


def _letter(sheet: Image, text: str, size: int, left: int, top: int, room: int) -> None:
    """One line, made smaller if it would not fit."""
    size = min(size, size * room // max(text_width(text, size), 1))
    stamp(sheet, text_mask(text, size), left, top, INK)


def as_png(sheet: Image) -> bytes:
    file = io.BytesIO()
    PIL.Image.fromarray(sheet).save(file, "PNG", dpi=(DPI, DPI))
    return file.getvalue()
