"""Several puzzles on one line."""

import re
from collections.abc import Iterator

from edge.puzzle.formats.draft import BLANK_MARKS, DECORATION, ENTRY_MARKS, Draft, Found, TextError

_BLANK = re.escape(BLANK_MARKS)
_PUZZLE = re.compile(
    f"[1-4{_BLANK}]{{16}}|[1-6{_BLANK}]{{36}}|[1-9{ENTRY_MARKS}{_BLANK}]{{81}}|[0-9A-Pa-p{_BLANK}]{{256}}"
)
_MISCOUNTED = re.compile(f"[1-9{ENTRY_MARKS}{_BLANK}]{{70,92}}")  # A 9 x 9 that has lost or gained some cells.
_ROWS_OF_LARGEST = 16


def read(lines: list[str]) -> Iterator[Found]:
    for index, line in enumerate(lines):
        words = [word for word in DECORATION.split(line) if _PUZZLE.fullmatch(word) or _MISCOUNTED.fullmatch(word)]
        words = [word for word in words if len(set(word)) > 2]  # Others are ruled lines, or masks of 0 and 1.
        if len(words) < 2 or _ROWS_OF_LARGEST == len(words[0]) == len(DECORATION.split(line.strip())):
            continue
        lines[index] = ""
        for count, word in enumerate(_without_solutions(words), 1):
            if _PUZZLE.fullmatch(word):
                yield Draft(index + 1, list(word))
            else:
                yield TextError(index + 1, f"puzzle {count} on line {index + 1} has {len(word)} cells: it needs 81")


def _without_solutions(grids: list[str]) -> list[str]:
    """A full grid beside a puzzle is its solution."""
    return [grid for grid in grids if not set(grid).isdisjoint(BLANK_MARKS)] or grids
