"""The flags with which a person overrules what `scan` read."""

import argparse
import re
from typing import Literal, NamedTuple

from msgspec.structs import replace

from edge.cli.rule_flag import add_rule_argument
from edge.contract.grid import BLANK, LONGEST_SIDE, Cell, Correction, Grid, GridCage, split_rows
from edge.contract.result import Result
from edge.puzzle.variants import VARIANTS
from edge.reading.correction import correct
from edge.reading.files import with_rules

_DIGIT = re.compile(r"(\d{1,2}),(\d{1,2}),(\d{1,2}|[a-z.])(?:,(given|entry))?")
_CAGE = re.compile(r"(\d{1,3})=((?:r\d{1,2}c\d{1,2}[,+]?)+)")
_ROLES: dict[str, Literal["given", "entry"]] = {"given": "given", "entry": "entry"}


class _Digit(NamedTuple):
    cell: Cell
    symbol: str
    role: Literal["given", "entry"] | None  # None where the person did not say, which means a given.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--correct",
        type=_parse,
        action="append",
        default=[],
        metavar="ROW,COL,DIGIT",
        help="overrule a given (0 clears it), handwriting (3,5,9,entry), a cage (12=r1c1,r1c2) or a sum; repeatable",
    )
    add("--kind", choices=list(VARIANTS), help="overrule the kind of puzzle")
    add_rule_argument(parser)
    add("--grid", type=int, metavar="N", help="correct the page's Nth puzzle (default: its largest)")


def apply(result: Result, args: argparse.Namespace) -> Result:
    """Raises ValueError, with a message for a person."""
    if not (args.correct or args.kind or args.rule):
        return result
    index = _index(result, args)
    digits = [_on(result.grids[index], each) for each in args.correct if isinstance(each, _Digit)]
    cages = [each for each in args.correct if isinstance(each, GridCage)]
    corrected = correct(result, digits, index, args.kind, cages)
    return with_rules(corrected, args.rule, None if args.grid is None else index)


def as_inked(read: Result, corrected: Result, args: argparse.Namespace) -> Result:
    """The corrected result as labels to train on, in which handwriting must not pass for print.

    A plain ROW,COL,DIGIT makes a given of any cell. Where the reader saw none and the puzzle does not need one, it is
    handwriting if it was read as that, and else it is left out as doubtful.
    """
    if corrected == read:
        return read
    index = _index(read, args)
    before = read.grids[index]
    givens, entries = split_rows(before.givens), split_rows(before.entries)
    for digit in (each for each in args.correct if isinstance(each, _Digit) and each.role is None):
        place = digit.cell.index_in(before.columns)
        entry = _on(before, digit._replace(role="entry"))
        if givens[place] != BLANK or entry.symbol == BLANK:
            continue
        trial = correct(corrected, [entry], index)
        grid = trial.grids[index]
        if grid.status == "solved":
            grid = replace(grid, doubtful=grid.doubtful + [digit.cell] * (entries[place] == BLANK))
            corrected = replace(trial, grids=[*trial.grids[:index], grid, *trial.grids[index + 1 :]])
    return corrected


def _index(result: Result, args: argparse.Namespace) -> int:
    index: int | None = result.main_index if args.grid is None else args.grid - 1
    if index is None or not result.grids:
        raise ValueError("There is no puzzle in this picture to correct")
    if not 0 <= index < len(result.grids):
        raise ValueError(f"There is no puzzle {args.grid}: this picture has {len(result.grids)}")
    return index


def _on(grid: Grid, digit: _Digit) -> Correction:
    """A 0 clears the cell, unless it is one of the puzzle's symbols."""
    clears = digit.symbol == "0" and "0" not in grid.symbols
    return Correction(
        digit.cell.row, digit.cell.col, role=digit.role or "given", symbol=BLANK if clears else digit.symbol
    )


def _parse(text: str) -> _Digit | GridCage:
    plain = "".join(text.lower().split())
    if match := _DIGIT.fullmatch(plain):
        return _Digit(_cell(text, match[1], match[2]), match[3], _ROLES.get(match[4]))
    if match := _CAGE.fullmatch(plain):
        cells = (_cell(text, row, column) for row, column in re.findall(r"r(\d+)c(\d+)", match[2]))
        return GridCage(int(match[1]), list(dict.fromkeys(cells)))
    raise argparse.ArgumentTypeError(f"{text!r} is not ROW,COL,DIGIT, such as 3,5,9, nor a cage, such as 12=r1c1,r1c2")


def _cell(text: str, row: str, column: str) -> Cell:
    cell = Cell(int(row), int(column))
    if not (1 <= cell.row <= LONGEST_SIDE and 1 <= cell.col <= LONGEST_SIDE):
        raise argparse.ArgumentTypeError(f"{text!r} is not ROW,COL,DIGIT: rows and columns are 1 to {LONGEST_SIDE}")
    return cell
