"""A 9 x 9 as one line, as nine rows, or broken anywhere between its rows. It is the reader of last resort."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from edge.contract.grid import USUAL_SIZE
from edge.puzzle.formats.draft import BLANK_MARKS, DECORATION, ENTRY_MARKS, RULED_LINE, Draft, Found, TextError

_CELLS = USUAL_SIZE**2
_BLANKS = BLANK_MARKS + "oO"
_AS_ZERO = str.maketrans(dict.fromkeys(_BLANKS, "0"))
_CELL = f"[1-9{ENTRY_MARKS}{re.escape(BLANK_MARKS)}]"
_ONE_LINE = re.compile(f"(?<!{_CELL}){_CELL}{{{_CELLS}}}(?!{_CELL})")
_WORD = re.compile(r"(?![xX]{3}|[oO]{3})[^\W\d_]{3}")
_LONGEST_ROW = 40  # Cells. A longer line was meant as a whole puzzle.


@dataclass(frozen=True)
class _Line:
    number: int
    cells: str = ""
    fault: str | None = None

    @property
    def rows(self) -> int:
        return max(1, round(len(self.cells) / USUAL_SIZE))


def read(lines: list[str], first_number: int = 1) -> Iterator[Found]:
    pending: list[_Line] = []
    for paragraph in _paragraphs(lines, first_number):
        if pending and sum(line.rows for line in pending + paragraph) > USUAL_SIZE:
            yield from _grids(pending)
            pending = []
        pending += paragraph  # Blank lines may part the bands of one puzzle.
    yield from _grids(pending)


def has_one_liner(line: str) -> bool:
    """Whether a whole 9 x 9 stands in the line as one word, whatever is beside it."""
    return any(map(_ONE_LINE.fullmatch, DECORATION.split(line)))


def _paragraphs(lines: list[str], first_number: int) -> Iterator[list[_Line]]:
    """Runs of rows. A puzzle on one line is a run by itself."""
    has_dashes = any("-" in line and re.search("[1-9]", line) and not _WORD.search(line) for line in lines)
    read_lines = (_read_line(number, line, has_dashes) for number, line in enumerate(lines, first_number))
    for is_row, run in groupby(filter(None, read_lines), lambda line: 0 < len(line.cells) <= _LONGEST_ROW):
        members = [line for line in run if line.cells]
        yield from [members] if is_row else ([line] for line in members)


def _read_line(number: int, text: str, dash_is_blank: bool) -> _Line | None:
    """None for a ruled line, and no cells for a blank line or a title."""
    cells = DECORATION.sub("", text)
    is_row_of_blanks = cells == "_" * USUAL_SIZE or (cells == "-" * USUAL_SIZE and dash_is_blank)
    if RULED_LINE.fullmatch(text) and not is_row_of_blanks:
        return None
    if whole := _ONE_LINE.search(text):  # Lists put a name, a rating or the solution beside it.
        return _Line(number, whole[0].translate(_AS_ZERO))
    stray = re.sub(_CELL, "", cells)
    if set(stray) <= set(_BLANKS) and len(cells) >= USUAL_SIZE - 1:
        stray = ""
    known = len(cells) - len(stray)
    if stray and known <= _LONGEST_ROW and (_WORD.search(text) or known <= len(stray)):
        return _Line(number)
    if stray:
        return _Line(number, cells, f"has {stray[0]!r}: use 1 to 9, and . or 0 for a blank")
    if len(cells) % USUAL_SIZE:
        advice = f"a row needs {USUAL_SIZE} and a puzzle {_CELLS}, with . or 0 for a blank"
        return _Line(number, cells, f"has {len(cells)} cells: {advice}")
    return _Line(number, cells.translate(_AS_ZERO))


def _grids(lines: list[_Line]) -> Iterator[Found]:
    rows = sum(line.rows for line in lines)
    faults = [TextError(line.number, f"line {line.number} {line.fault}") for line in lines if line.fault]
    if faults and len(lines) == rows > USUAL_SIZE and not rows % USUAL_SIZE:
        for start in range(0, rows, USUAL_SIZE):
            yield from _grids(lines[start : start + USUAL_SIZE])
    elif faults:
        yield faults[0]
    elif rows % USUAL_SIZE:
        first = lines[0].number
        place = f"lines {first} to {lines[-1].number} have" if lines[1:] else f"line {first} has"
        yield TextError(first, f"{place} {rows * USUAL_SIZE} cells: a puzzle needs {_CELLS}, in {USUAL_SIZE} rows")
    else:
        numbers = [line.number for line in lines for _ in range(line.rows)]
        cells = "".join(line.cells for line in lines)
        for start in range(0, len(cells), _CELLS):
            yield Draft(numbers[start // USUAL_SIZE], list(cells[start : start + _CELLS]))
