"""Other programs' JSON, whatever its keys: every grid and link in it is a puzzle, but for solutions beside them."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from edge.contract.grid import BLANK, LONGEST_SIDE
from edge.puzzle.formats.draft import BLANK_MARKS, DECORATION
from edge.puzzle.layout import FEWEST_SYMBOLS

_BLANK = re.escape(BLANK_MARKS)
_CELLS = re.compile(f"[1-4{_BLANK}]{{16}}|[1-6{_BLANK}]{{36}}|[1-9{_BLANK}]{{70,}}|[0-9A-Pa-p{_BLANK}]{{144,}}")
_ROW = re.compile(f"[0-9A-Pa-p{_BLANK}]+")
_LINK = re.compile(r"https?://[^\s=]+=\S{25}|https?://\S{70}")  # Others only say where a puzzle is from.
_SOLUTION_KEY = re.compile("solution|solved|answer", re.IGNORECASE)


def puzzle_texts(value: Any) -> list[str]:
    """Each puzzle as text for the other readers, in the order in which they stand."""
    if isinstance(value, str):
        return [value] if _LINK.match(value) or _CELLS.fullmatch(DECORATION.sub("", value)) else []
    if isinstance(value, dict):
        puzzles = list(_within(each for key, each in value.items() if not _SOLUTION_KEY.search(key)))
        return _without_full_grids(puzzles or list(_within(value.values())))
    if not isinstance(value, list):
        return []
    if rows := _rows(value):
        return ["\n".join(" ".join(row) for row in rows)]
    puzzles = list(_within(value))
    return _without_full_grids(puzzles) if len(value) == 2 else puzzles


def _within(values: Any) -> Iterator[str]:
    return (text for value in values for text in puzzle_texts(value))


def _without_full_grids(texts: list[str]) -> list[str]:
    return [text for text in texts if not set(text).isdisjoint(BLANK_MARKS)] or texts


def _rows(items: list[Any]) -> list[list[str]] | None:
    """A grid as a flat list or as rows. One that is nearly square is taken too, so that its fault is named."""
    side = math.isqrt(len(items))
    if flat := _marks(items):
        fits = side > FEWEST_SYMBOLS or set(flat) <= set("1234" + BLANK_MARKS)
        is_square = side**2 == len(flat) and FEWEST_SYMBOLS <= side <= LONGEST_SIDE
        return [flat[start : start + side] for start in range(0, len(flat), side)] if is_square and fits else None
    if not FEWEST_SYMBOLS <= len(items) <= LONGEST_SIDE:
        return None
    rows = [_marks(item) or _spelt(item) for item in items]
    usual = Counter(map(len, rows)).most_common(1)[0][0]
    return rows if all(rows) and usual >= FEWEST_SYMBOLS and abs(usual - len(rows)) <= 1 else None


def _marks(items: Any) -> list[str]:
    """Empty unless every item is a cell."""
    if not isinstance(items, list) or any(isinstance(item, list | dict | bool) for item in items):
        return []
    marks = [BLANK if item in (None, "", " ", -1) else str(item).removesuffix(".0") for item in items]
    return marks if all(len(mark) <= 2 for mark in marks) else []


def _spelt(row: Any) -> list[str]:
    """A row as one string."""
    cells = DECORATION.sub("", row) if isinstance(row, str) else ""
    if not _ROW.fullmatch(cells):
        return []
    return row.split() if 2 * len(row.split()) > len(cells) else list(cells)
