"""A puzzle as it was typed, before its alphabet and its rules are known."""

import re
from dataclasses import dataclass, field, replace

from edge.contract.grid import BLANK, GridConstraint, GridHouse
from edge.puzzle.layout import PuzzleError
from edge.puzzle.rules import Box

BLANK_MARKS = "0._*?xX-·•□"
# While a text is read, these stand for a player's +1 to +9, so that every cell is one character.
ENTRY_MARKS = "\u2460\u2461\u2462\u2463\u2464\u2465\u2466\u2467\u2468"
BAR = re.compile("[|!\u2502\u2503\u2551]")
DECORATION = re.compile(r"[\s|!:,;/\[\](){}\"'`+\u2500-\u257f]+")
RULED_LINE = re.compile(r"[^\w]*(?:[-=~\u2500\u2501\u2550]{2}|- -)[^\w]*|[ |]*__[_ |]*")


@dataclass
class Draft:
    """`givens`, `entries` and `regions` hold a mark for each place of a square, row by row."""

    line: int
    givens: list[str]
    entries: list[str] | None = None
    kind: str | None = None
    box: Box | None = None
    symbols: list[str] | None = None
    regions: list[str] | None = None
    cages: list[tuple[int, list[tuple[int, int]]]] = field(default_factory=list)  # Each sum, with rows and columns.
    constraints: list[GridConstraint] = field(default_factory=list)
    houses: list[GridHouse] = field(default_factory=list)
    unchecked_marks: list[str] = field(default_factory=list)  # What it has of rules that are not known.


def as_entry(digit: str) -> str:
    return ENTRY_MARKS[int(digit) - 1]


def with_entries_apart(draft: Draft) -> Draft:
    """Moves each of `ENTRY_MARKS` from the givens to the entries."""
    if set(ENTRY_MARKS).isdisjoint(draft.givens):
        return draft
    digits = {mark: str(digit) for digit, mark in enumerate(ENTRY_MARKS, 1)}
    entries = [digits.get(mark, mark) for mark in draft.entries or draft.givens]
    return replace(draft, givens=[BLANK if mark in digits else mark for mark in draft.givens], entries=entries)


class TextError(PuzzleError):
    """Text that is not a puzzle. The message names the line."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(line, message)
        self.line = line
        self.message = message

    def __str__(self) -> str:
        return self.message


Found = Draft | TextError
