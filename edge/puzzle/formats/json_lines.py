"""Puzzles as JSON: a grid's keys, or a result or an answer that holds grids. Other keys are ignored."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import cast

import msgspec

from edge.contract.grid import BLANK, MOST_SYMBOLS, USUAL_SIZE, GridConstraint, GridHouse
from edge.puzzle.formats import nines
from edge.puzzle.formats.cages import blank_around
from edge.puzzle.formats.draft import Draft, Found, TextError
from edge.puzzle.formats.other_json import puzzle_texts
from edge.puzzle.formats.squares import marks_of
from edge.puzzle.layout import Layout, PuzzleError

_START = re.compile(r"\s*[\[{]")
_CLOSING = {"{": "}", "[": "]", "[{": "}]"}
_LIST_OF_GRIDS = re.compile(r'\s*\[\s*(?:\[\s*\[|"[^"]{16})')
_Marks = str | list[str | list[int | str | None]] | None


class _Cell(msgspec.Struct):
    row: int
    col: int


class _Cage(msgspec.Struct):
    sum: int
    cells: list[_Cell]


class _Constraint(GridConstraint, frozen=True, forbid_unknown_fields=True):
    """A mistyped key, such as `value`, would otherwise leave another rule than the one meant."""


class _Typed(msgspec.Struct):
    kind: str | None = None
    box: tuple[int, int] | None = None
    symbols: list[str] | None = None
    givens: _Marks = None
    entries: _Marks = None
    regions: str | list[str | list[int | str | _Cell | None]] | None = None
    cages: list[_Cage] | None = None
    constraints: list[_Constraint] | None = None
    houses: list[GridHouse] | None = None
    unchecked_marks: list[str] | None = None
    grid: "_Typed | None" = None
    grids: "list[_Typed] | None" = None
    puzzles: "list[_Typed] | None" = None


def read(lines: list[str], read_text: Callable[[str], list[Found]]) -> Iterator[Found]:
    """`read_text` reads the puzzles in other programs' JSON. What has none is left for the plainer readers."""
    for first, end in _values(lines):
        if found := _value(" ".join(lines[first:end]), first + 1, read_text):
            lines[first:end] = [""] * (end - first)
            yield from found


def _values(lines: list[str]) -> list[tuple[int, int]]:
    """The lines of each value: the rest of the text, or from a bracket by itself to its mate, or one line."""
    starts = [index for index, line in enumerate(lines) if _START.match(line)]
    if starts and _is_json(" ".join(lines[starts[0] :])):
        return [(starts[0], len(lines))]
    values: list[tuple[int, int]] = []
    for first in starts:
        if values and first < values[-1][1]:
            continue
        if closing := _CLOSING.get(lines[first].rstrip()):
            ends = (index + 1 for index in range(first, len(lines)) if lines[index].rstrip() == closing)
            values.append((first, next(ends, len(lines))))
        elif '":' in lines[first] or _LIST_OF_GRIDS.match(lines[first]):
            values.append((first, first + 1))
    return values


def _is_json(text: str) -> bool:
    try:
        msgspec.json.decode(text, type=msgspec.Raw)
    except (msgspec.DecodeError, RecursionError):
        return False
    return True


def _value(text: str, line: int, read_text: Callable[[str], list[Found]]) -> list[Found]:
    if not any(f'"{key}"' in text for key in ("givens", "cages", "constraints")):
        try:
            texts = puzzle_texts(msgspec.json.decode(text))
        except (msgspec.DecodeError, RecursionError):
            texts = []
        found = [_placed(each, line, count) for count, text in enumerate(texts, 1) for each in read_text(text)]
        if found or ('"kind"' not in text and '"grids"' not in text) or nines.has_one_liner(text):
            return found
    return list(_objects(text, line))


def _placed(found: Found, line: int, count: int) -> Found:
    """Its lines were counted within one puzzle, where they are rows."""
    if isinstance(found, Draft):
        return replace(found, line=line)
    fault = re.sub(r"\bline(?=s? \d)", "row", found.message)
    return TextError(line, f"puzzle {count} of the JSON on line {line}: {fault}")


def _objects(text: str, line: int) -> Iterator[Found]:
    try:
        decoded = msgspec.json.decode(text, type=_Typed | list[_Typed], strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        yield TextError(line, f"line {line} is not a puzzle in JSON: {error}")
        return
    for outer in decoded if isinstance(decoded, list) else [decoded]:
        for typed in outer.grids or outer.puzzles or [outer.grid or outer]:
            try:
                yield _draft(typed, line)
            except PuzzleError as error:
                yield TextError(line, f"the puzzle on line {line}: {error}")


def _draft(typed: _Typed, line: int) -> Draft:
    cages = [(cage.sum, [(cell.row, cell.col) for cell in cage.cells]) for cage in typed.cages or []]
    givens = _square(typed.givens, "givens")
    if givens is None:
        if not cages and not typed.constraints:
            raise PuzzleError("it has neither `givens` nor `cages` nor `constraints`")
        size = len(typed.symbols or ()) or math.prod(typed.box or (USUAL_SIZE,))
        givens = [BLANK] * min(size, MOST_SYMBOLS) ** 2 if typed.constraints else blank_around(cages)
    entries = _square(typed.entries, "entries")
    if entries and len(entries) != len(givens):
        raise PuzzleError(f"`entries` has {len(entries)} cells, and `givens` {len(givens)}")
    if odd := [symbol for symbol in typed.symbols or [] if not symbol.isalnum()]:
        raise PuzzleError(f"`symbols` has {odd[0][:8]!r}: use letters or numbers")
    regions = _regions(typed, math.isqrt(len(givens)))
    rules = (cages, list[GridConstraint](typed.constraints or []), typed.houses or [], typed.unchecked_marks or [])
    return Draft(line, givens, entries, typed.kind, typed.box, typed.symbols, regions, *rules)


def _regions(typed: _Typed, side: int) -> list[str] | None:
    """They are rows of labels, or a list of each region's cells."""
    groups = typed.regions if isinstance(typed.regions, list) else []
    listed = [(label, cell) for label, cells in enumerate(groups, 1) for cell in cells if isinstance(cell, _Cell)]
    if not listed:
        return _square(cast(_Marks, typed.regions), "regions")
    layout = Layout(side, side, ())
    labels: dict[int, str] = {}
    for label, place in listed:
        cell = layout.cell_at(place.row, place.col)
        if cell in labels:
            raise PuzzleError(f"{layout.cell_name(cell)} is in two regions: {labels[cell]} and {label}")
        labels[cell] = str(label)
    if missing := [cell for cell in layout.cells if cell not in labels]:
        raise PuzzleError(f"{layout.cell_name(missing[0])} is in no region")
    return [labels[cell] for cell in layout.cells]


def _square(marks: _Marks, key: str) -> list[str] | None:
    if not marks:
        return None
    if isinstance(marks, str):
        cells = marks_of(marks)
        if math.isqrt(len(cells)) ** 2 != len(cells):
            raise PuzzleError(f"`{key}` has {len(cells)} cells, which make no square")
        return cells
    rows = [_row(row, len(marks)) for row in marks]
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows):
            raise PuzzleError(f"row {number} of `{key}` has {len(row)} cells, but there are {len(rows)} rows")
    return [mark for row in rows for mark in row]


def _row(row: str | list[int | str | None], side: int) -> list[str]:
    if not isinstance(row, str):
        return ["." if mark in (None, "") else str(mark) for mark in row]
    words = row.split()
    return words if 2 * len(words) > side else list("".join(words))
