"""Typed puzzles on the command line: as an argument, in a file, or on standard input."""

import argparse
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from edge.cli.rule_flag import add_rule_argument
from edge.config.text import decode
from edge.puzzle.formats import Overrides, TypedPuzzle, read_puzzles
from edge.puzzle.layout import PuzzleError
from edge.puzzle.rules import Box
from edge.puzzle.solve_text import overrides
from edge.puzzle.variants import VARIANTS

MAX_BYTES = 16 * 2**20  # About 200,000 puzzles.
_OFFICE_FILES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # How .xlsx, .ods and .docx begin; and .xls and .doc.
_WORD = re.compile("[a-np-wyzA-NP-WYZ]{2}")  # An x or an o may stand for a blank.
_PUZZLE = re.compile(r"[0-9.A-Pa-p]{81}|://|^\s*[{\[]")


def add_rule_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--kind", choices=list(VARIANTS), help="for rules that rows cannot show, such as a windoku's")
    add("--box", type=box_shape, metavar="ROWSxCOLUMNS", help="the shape of one box, such as 3x2")
    add("--regions", metavar="R", help="solve as a jigsaw: a region's label for each cell, or a file of them")
    add("--diagonal", action="store_true", help="both diagonals also hold each digit once")
    add_rule_argument(parser)


def box_shape(text: str) -> Box:
    if match := re.fullmatch(r"\s*(\d{1,2})\s*[xX,]\s*(\d{1,2})\s*", text):
        return int(match[1]), int(match[2])
    raise argparse.ArgumentTypeError(f"{text!r} is not ROWSxCOLUMNS, such as 2x3")


def overrides_of(args: argparse.Namespace) -> Overrides:
    """From the flags of `add_rule_arguments`. Raises PuzzleError."""
    try:
        regions = None if args.regions is None else text_of(args.regions)
    except PuzzleError as error:
        raise PuzzleError(f"--regions: {error}") from None
    return overrides(regions, args.diagonal, args.kind, args.box, args.rule)


def puzzles_in(source: str, given: Overrides) -> Iterator[TypedPuzzle | PuzzleError]:
    """At least one puzzle or error. An error from a file names the file."""
    name = f"{os.fsencode(source).decode(errors='replace')}: " if is_file(source) else ""
    try:
        found = read_puzzles(text_of(source), given)
    except PuzzleError as error:
        found = iter([error])
    is_empty = True
    for each in found:
        is_empty = False
        yield PuzzleError(f"{name}{each}") if isinstance(each, PuzzleError) else each
    if is_empty:
        yield PuzzleError(f"{name}no puzzle found: expected rows of cells, such as 81 digits and dots")


def is_file(source: str) -> bool:
    """Something that is not there is still taken for a file if it has a word in it and cannot be a puzzle."""
    looks_like_a_path = "\n" not in source and _WORD.search(source) and (len(source) < 81 or os.sep in source)
    return os.path.lexists(source) or bool(looks_like_a_path and not _PUZZLE.search(source))


def text_of(source: str) -> str:
    """Raises PuzzleError."""
    if source == "-":
        if sys.stdin is None:
            raise PuzzleError("standard input is closed: give the puzzle, or a file")
        return _read(sys.stdin.buffer)
    if not is_file(source):
        return source
    try:
        with Path(source).open("rb") as file:
            return _read(file)
    except OSError as error:
        raise PuzzleError(f"cannot open the file: {error.strerror}") from None


def _read(stream: BinaryIO) -> str:
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise PuzzleError(f"the text is too large: the limit is {MAX_BYTES >> 20} MB; split it")
    if data.startswith(_OFFICE_FILES):
        raise PuzzleError("this is a workbook, a document or an archive: save the puzzle as CSV or as plain text")
    text = decode(data)
    if text is None or "\0" in text:
        raise PuzzleError("this is not a text file; for a photo, use `sudoku-edge scan`")
    return text
