"""Puzzles as people type, paste and save them.

Each format has a *reader*, which takes the lines that it recognises and leaves empty ones in their place. A new
format is a reader and a line in `_READERS`.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator

from edge.contract.grid import BLANK
from edge.puzzle.formats import barred, cages, json_lines, lists, nines, programs, squares, tables, unread
from edge.puzzle.formats.draft import RULED_LINE, Draft, Found, TextError, as_entry, with_entries_apart
from edge.puzzle.formats.resolve import Overrides, TypedPuzzle, region_labels, resolve
from edge.puzzle.layout import PuzzleError

__all__ = ["Overrides", "TypedPuzzle", "read_puzzle", "read_puzzles"]

LONGEST_LINE = 2000  # Characters, for anything but JSON, XML, links and lists of puzzles.

_LOOKALIKES = {"\u2013": "-", "\u2014": "-", "\u2212": "-", "\ufeff": None, "\u200b": None, "\x1a": None}
_COMMENT = re.compile(r"#.*|(?<!:)//.*")
# `generate` writes this comment above rows that cannot show their rules.
_ADVICE = re.compile(r"# solve with --(?:kind (?P<kind>\w+)|(?P<diagonal>diagonal)|regions (?P<regions>\S+))")
_CODE = re.compile(r"^\s*[^\W\d][^\[{]*[=(] *(?=[\[{])")  # It is `board = ` or `array(`, before the first row.
_ROW_LABEL = re.compile(r"^\s*(?:row|line|r) ?\d{1,2}\b(?:\.(?= ))?", re.IGNORECASE)
_FLOATS = re.compile(r"[\s\[]*(?:\d{1,2}\.0?[\s,]+){3,}\d{1,2}\.0?[\s,\])]*")  # It is a row as numpy prints it.
_NOTHING = re.compile(r"\b(?:null|None|nil)(?=\s*[,\]])")  # It is a blank in a program's list.
_LONG_NUMBER = re.compile(r'(?<![^\s,;"])(?:\d(?:\.\d{1,20})?[eE]\+0{0,2}[01]|\d{1,2}\.00)(?![^\s,;"])')
_ENTRY = re.compile(r"\+([1-9])")
_PLUS_BEFORE_BLANK = re.compile(r"\+[0._*?xX]")
_NO_OVERRIDES = Overrides()


def _take_off_comments(lines: list[str]) -> Iterator[Found]:
    lines[:] = [_COMMENT.sub("", line) for line in lines]
    yield from ()


def _spell_numbers(lines: list[str]) -> Iterator[Found]:
    """A spreadsheet's format or numpy's `savetxt` may write 5 as 5.00 or 5.000e+00."""
    lines[:] = [_LONG_NUMBER.sub(lambda number: f"{float(number[0]):g}", line) for line in lines]
    yield from ()


def _mark_entries(lines: list[str]) -> Iterator[Found]:
    """A + before a digit makes it the player's. Where one stands before a blank too, they only part the boxes."""
    if not any(_PLUS_BEFORE_BLANK.search(line) and not RULED_LINE.fullmatch(line[:LONGEST_LINE]) for line in lines):
        lines[:] = [_ENTRY.sub(lambda entry: as_entry(entry[1]), line) for line in lines]
    yield from ()


def _tidy(lines: list[str]) -> Iterator[Found]:
    """Takes off code and row labels, and refuses lines that are too long to look at."""
    for index, line in enumerate(lines):
        if len(line) > LONGEST_LINE:
            lines[index] = ""
            yield TextError(index + 1, f"line {index + 1} is far too long for a puzzle")
            continue
        line = _NOTHING.sub(BLANK, _ROW_LABEL.sub("", _CODE.sub("", line)))
        lines[index] = re.sub(r"\.0?", "", line) if _FLOATS.fullmatch(line) else line


def _read_json(lines: list[str]) -> Iterator[Found]:
    return json_lines.read(lines, lambda text: _found(text.splitlines()))


_READERS: tuple[Callable[[list[str]], Iterator[Found]], ...] = (
    unread.refuse,
    programs.read_opensudoku,
    _read_json,
    programs.read_links,
    tables.refuse_errors,
    _take_off_comments,
    _spell_numbers,
    _mark_entries,
    lists.read,
    _tidy,
    cages.read,
    programs.read_all_candidates,
    programs.read_saved_games,
    programs.read_candidate_grids,
    barred.rewrite,
    tables.rewrite,
    squares.read,
    nines.read,
)


def read_puzzles(text: str, overrides: Overrides = _NO_OVERRIDES) -> Iterator[TypedPuzzle | PuzzleError]:
    """Each puzzle in the text, or what is wrong with it, so that a bad one does not hide the rest."""
    lines = unicodedata.normalize("NFKC", text).translate(str.maketrans(_LOOKALIKES)).splitlines()
    advice = {number: match for number, line in enumerate(lines, 1) if (match := _ADVICE.match(line))}
    for each in cages.attached(_found(lines)):
        if isinstance(each, Draft) and (match := advice.get(each.line - 1)):
            each.kind = match["kind"] or match["diagonal"]
            each.regions = region_labels(match["regions"], math.isqrt(len(each.givens))) if match["regions"] else None
        yield _resolved(each, overrides) if isinstance(each, Draft) else each


def _found(lines: list[str]) -> list[Found]:
    return sorted((each for reader in _READERS for each in reader(lines)), key=lambda each: each.line)


def read_puzzle(text: str, overrides: Overrides = _NO_OVERRIDES) -> TypedPuzzle:
    """The one puzzle in the text. Raises PuzzleError."""
    puzzles = []
    for each in read_puzzles(text, overrides):
        if isinstance(each, PuzzleError):
            raise each
        puzzles.append(each)
    if len(puzzles) != 1:
        raise PuzzleError(f"expected one puzzle, such as a line of 81 cells, but found {len(puzzles) or 'none'}")
    return puzzles[0]


def _resolved(draft: Draft, overrides: Overrides) -> TypedPuzzle | PuzzleError:
    try:
        return resolve(with_entries_apart(draft), overrides)
    except PuzzleError as error:
        return TextError(draft.line, f"the puzzle on line {draft.line}: {error}")
