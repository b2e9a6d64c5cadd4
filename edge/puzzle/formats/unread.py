"""Formats that are too rare to read. Each is named, so that nobody looks for a typing mistake in it."""

import re
from collections.abc import Iterator

from edge.puzzle.formats.draft import Found, TextError

_ADVICE = "which is not read: export the puzzle as 81 digits or as a SudokuPad link, or scan a picture of it"
_LINES = {
    "a killer's code from JSudoku or SumoCue": re.compile(r"\s*(?:\d+x\d+:[a-z]*:k:\d|SumoCueV\d)"),
    "a game id of Simon Tatham's Solo": re.compile(r"\s*(?:\d+x\d+|\d+j)[a-z\d]{0,8}[:#][a-z\d_,]{8,}\s*$"),
}
_FILES = {
    "an ipuz file": re.compile(r"ipuz\.org\\?/v\d"),
    "a saved game of Simon Tatham's Solo": re.compile(r"SAVEFILE:\d+:Simon Tatham"),
    "an RTF document": re.compile(r"^\{\\rtf"),
}


def refuse(lines: list[str]) -> Iterator[Found]:
    text = "\n".join(lines)
    for name, pattern in _FILES.items():
        if pattern.search(text):
            lines[:] = [""] * len(lines)
            yield TextError(1, f"this is {name}, {_ADVICE}")
            return
    for index, line in enumerate(lines):
        for name, pattern in _LINES.items():
            if pattern.match(line):
                lines[index] = ""
                yield TextError(index + 1, f"line {index + 1} is {name}, {_ADVICE}")
