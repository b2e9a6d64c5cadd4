"""What the commands share in talking to a person: exit codes, complaints, progress and grids."""

import sys
import time
from collections import Counter
from collections.abc import Sequence

from edge.contract.grid import BLANK, GAP, Grid, split_rows
from edge.puzzle.writing import format_rows

OK = 0
NOT_SOLVED = 1
BAD_INPUT = 2
_WIDEST_LINE = 110  # Characters. Grids that would pass it go below each other.
_GRID_SPACING = 5
_LOG_EVERY_S = 2.0  # when standard error is not a terminal, so that a log is not flooded
_ERASE_LINE = "\r\x1b[K"


def exit_code(status: str) -> int:
    return OK if status == "solved" else BAD_INPUT if status == "error" else NOT_SOLVED


def printable(text: object) -> str:
    """File names may hold control codes, and bytes that are not UTF-8."""
    return "".join(character if character.isprintable() else "\ufffd" for character in str(text))


def complain(*parts: object) -> int:
    """Says what went wrong on standard error, and returns the exit code for it."""
    erase = _ERASE_LINE if sys.stderr.isatty() else ""
    print(erase + ": ".join(map(printable, ("sudoku-edge", *parts))), file=sys.stderr)
    return BAD_INPUT


def rules_in_words(grid: Grid) -> list[str]:
    """One paragraph with a line for each rule that was applied beside the houses and the cages, if there is any."""
    counts = Counter((each.rule, each.words) for each in grid.constraints)
    lines = [f"{rule}{f' ({count})' if count > 1 else ''}: {words}" for (rule, words), count in counts.items()]
    return ["\n".join(lines)] if lines else []


def grids_beside(grid: Grid, *more: tuple[str, list[str]]) -> str:
    """The grid's givens, and its entries, solution and regions if it has them; then any further (heading, rows)."""
    has_entries = not set(split_rows(grid.entries)) <= {BLANK, GAP}
    shown = [("Givens", grid.givens), ("Entries", has_entries and grid.entries), ("Solution", grid.solution)]
    shown += [*more, ("Regions", grid.regions)]
    columns = [[heading, *format_rows(rows, grid.box).splitlines()] for heading, rows in shown if rows]
    width = max(len(line) for column in columns for line in column) + _GRID_SPACING
    across = max(1, _WIDEST_LINE // width)
    bands = [zip(*columns[start : start + across], strict=True) for start in range(0, len(columns), across)]
    return "\n\n".join("\n".join("".join(part.ljust(width) for part in row).rstrip() for row in band) for band in bands)


class Progress:
    """Counts through many files on standard error, and keeps out of the way of standard output."""

    def __init__(self, items: Sequence[object], noun: str = "photos") -> None:
        self._noun = noun
        self._total = len(items)
        self._done = 0
        self._logged = time.monotonic()
        self._live = sys.stderr.isatty()

    def expect_more(self, count: int) -> None:
        """For an item that turns out to be several, as a PDF does."""
        self._total += count

    def step(self, output: str | None = None) -> None:
        """Prints what one file gave, and counts it."""
        self._done += 1
        if self._live and self._total > 1:
            print(_ERASE_LINE, end="", file=sys.stderr, flush=True)
        if output is not None:
            print(output, flush=True)
        if self._done < self._total and (self._live or time.monotonic() - self._logged > _LOG_EVERY_S):
            self._logged = time.monotonic()
            print(
                f"{self._done}/{self._total} {self._noun}", end="" if self._live else "\n", file=sys.stderr, flush=True
            )
