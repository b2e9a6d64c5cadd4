"""Puzzles of other sizes than 9 x 9, as rows or on one line. It also takes the labels off rows and columns."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from edge.contract.grid import GAP, MOST_SYMBOLS, USUAL_SIZE
from edge.puzzle.formats import nines
from edge.puzzle.formats.draft import BAR, BLANK_MARKS, DECORATION, ENTRY_MARKS, RULED_LINE, Draft, Found, TextError
from edge.puzzle.formats.resolve import outlined_layouts
from edge.puzzle.formats.tables import is_counting
from edge.puzzle.layout import FEWEST_SYMBOLS, Layout, alphabets
from edge.puzzle.rules import Box

_BLANK = f"[{re.escape(BLANK_MARKS)}]"
_WIDE_MARK = re.compile(
    f"1[0-6]|0?[1-9]|[{ENTRY_MARKS}]|{_BLANK}{{1,2}}"
)  # It is a cell of a puzzle that has numbers over 9.
_ROW = re.compile(f"(?:[0-9A-Pa-p{ENTRY_MARKS}]|{_BLANK})+")
_TITLE = re.compile(r"\b[A-Z][a-z]{2}")
_SIDES = range(FEWEST_SYMBOLS, MOST_SYMBOLS + 1)


@dataclass(frozen=True)
class _Row:
    index: int
    marks: list[str]
    after_space: bool  # An empty line stands above it.


def marks_of(text: str) -> list[str]:
    """A cell is one character, unless there are more than nine that stand apart and some are wider."""
    words = [word for word in DECORATION.split(text) if word]
    if len(words) > USUAL_SIZE and all(map(_WIDE_MARK.fullmatch, words)):
        return [word if word[0] == "1" else word[-1] for word in words]
    return list("".join(words))


def read(lines: list[str]) -> Iterator[Found]:
    outlines = outlined_layouts()
    for rows in list(_runs(lines)):
        _take_labels_off(rows, lines)
        start = 0
        while start < len(rows):
            found, count = _puzzle_at(rows, start, lines, outlines)
            if found:
                for index in range(rows[start].index, rows[start + count - 1].index + 1):
                    lines[index] = ""
                yield found
            start += count


def _runs(lines: list[str]) -> Iterator[list[_Row]]:
    """Lines that could be rows, with only ruled and empty lines between them."""
    rows: list[_Row] = []
    for index, line in enumerate(lines):
        marks = marks_of(line)
        if not marks or (RULED_LINE.fullmatch(line) and not _is_spelt_row(line)):
            continue
        if _ROW.fullmatch("".join(marks)) and not _TITLE.search(line):
            rows.append(_Row(index, marks, after_space=not lines[index - 1].strip()))
        elif rows:
            yield rows
            rows = []
    yield rows


def _is_spelt_row(line: str) -> bool:
    """A row of blanks and gaps, such as `. . . - - - . . .`, is no ruled line."""
    return line.count(".") > line.count("-")


def _take_labels_off(rows: list[_Row], lines: list[str]) -> None:
    """A square of rows that are one mark too long, and count down their first marks; and a heading above it."""
    start = 0
    while start < len(rows):
        side = len(rows[start].marks) - 1
        block = rows[start : start + side] if side in _SIDES else []
        labels = [row.marks[0] for row in block if len(row.marks) == side + 1]
        following = rows[start + side : start + side + 1]
        goes_on = any(len(row.marks) == side + 1 and row.marks[0] != labels[0] for row in following if labels)
        if len(labels) == side and is_counting(labels) and not goes_on:
            for row in block:
                lines[row.index] = lines[row.index].replace(row.marks.pop(0), "", 1)
            if start and is_counting(rows[start - 1].marks):
                lines[rows.pop(start - 1).index] = ""
        start += 1


def _puzzle_at(rows: list[_Row], start: int, lines: list[str], outlines: dict[int, Layout]) -> tuple[Found | None, int]:
    """The puzzle that starts at this row, if it is not a 9 x 9, and how many rows to go on by."""
    first = rows[start]
    for layout in outlines.values():
        if draft := _outlined(rows[start : start + layout.rows], layout):
            return draft, layout.rows
    if _is_whole_puzzle(first.marks, outlines) and not nines.has_one_liner(lines[first.index]):
        return Draft(first.index + 1, first.marks), 1
    below = [row for row in rows[start + 1 : start + 2] if not row.after_space]
    for side in dict.fromkeys(len(row.marks) for row in [first, *below]):
        block = rows[start : start + side]
        if side == USUAL_SIZE or (side not in _SIDES and side not in outlines) or not _is_mostly(block, side):
            continue
        if _is_heading(rows, start, side):
            lines[first.index] = ""
            return None, 1
        return _square(block, side, lines), len(block)
    return None, 1


def _outlined(block: list[_Row], layout: Layout) -> Draft | None:
    """A samurai whose gaps are spaces: each row has just its own cells."""
    widths = Counter(cell // layout.columns for cell in layout.cells)
    if [len(row.marks) for row in block] != list(widths.values()):
        return None
    marks = iter(mark for row in block for mark in row.marks)
    return Draft(block[0].index + 1, [GAP if place in layout.gaps else next(marks) for place in range(layout.places)])


def _is_whole_puzzle(marks: list[str], outlines: dict[int, Layout]) -> bool:
    """A line of 16 cells may also be a row of a 16 x 16, in which no symbol stands twice."""
    side = math.isqrt(len(marks))
    if side**2 != len(marks) or side == USUAL_SIZE or side not in _SIDES:
        return side**2 == len(marks) and side in outlines
    used = {mark.upper() for mark in marks} - set(BLANK_MARKS + ENTRY_MARKS)
    symbols = [mark for mark in marks if mark not in BLANK_MARKS]
    has_repeats = len(set(symbols)) < len(symbols) or len(marks) > MOST_SYMBOLS
    return has_repeats and any(used <= set(alphabet) for alphabet in alphabets(side))


def _is_mostly(block: list[_Row], side: int) -> bool:
    return 2 * sum(len(row.marks) == side for row in block) > side


def _is_heading(rows: list[_Row], start: int, side: int) -> bool:
    """Whether a whole square stands below this row, and ends where a square that began with it would not."""
    below = rows[start + 1 : start + side + 1]
    if len(below) < side or any(len(row.marks) != side for row in below):
        return False
    first = rows[start].marks
    is_last = len(rows) == start + side + 1
    return (is_counting(first) and is_last) or (len(first) != side and (is_last or not below[-1].after_space))


def _square(block: list[_Row], side: int, lines: list[str]) -> Found:
    line = block[0].index + 1
    for row in block:
        if len(row.marks) != side:
            fault = f"has {len(row.marks)} cells, but the rows around it have {side}"
            return TextError(line, f"line {row.index + 1} {fault}")
    if len(block) < side:
        return TextError(
            line, f"lines {line} to {block[-1].index + 1} are {len(block)} rows of {side}: it needs {side}"
        )
    return Draft(line, [mark for row in block for mark in row.marks], box=_barred_box(lines[block[0].index], side))


def _barred_box(line: str, side: int) -> Box | None:
    """The box that the bars in a row show."""
    boxes = sum(1 for part in BAR.split(line) if part.strip())
    return (boxes, side // boxes) if side in _SIDES and 1 < boxes < side and side % boxes == 0 else None
