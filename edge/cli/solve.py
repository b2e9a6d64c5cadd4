"""`sudoku-edge solve`: solves typed puzzles."""

import argparse

import msgspec

from edge.cli import typed
from edge.cli.terminal import OK, complain, exit_code, grids_beside, rules_in_words
from edge.contract.answer import Answer
from edge.contract.grid import Grid
from edge.contract.summary import describe_grid
from edge.puzzle.layout import PuzzleError
from edge.puzzle.solve_text import TIME_LIMIT_S, answer, links, typed_grid

_NAMED_CELLS = 12  # Of those in which two solutions differ. The JSON has them all.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("puzzles", nargs="+", metavar="PUZZLE|FILE|-", help="rows with . for blanks, JSON, a file of them, or stdin")
    typed.add_rule_arguments(parser)
    add("--time-limit", type=_seconds, default=TIME_LIMIT_S, metavar="S", help="for each puzzle (default: %(default)g)")
    form = parser.add_mutually_exclusive_group().add_argument
    form("--json", action="store_true", help="print one line of JSON for each puzzle")
    add("--links", action="store_true", help="add links that open the puzzle in SudokuPad and SudokuWiki")
    form("--export", metavar="FORMAT", help="print only the puzzle, unsolved, as: sudokupad, sudokuwiki, sdk or text")


def run(args: argparse.Namespace) -> int:
    try:
        overrides = typed.overrides_of(args)
    except PuzzleError as error:
        return complain(error)
    code = OK
    for source in args.puzzles:
        for puzzle in typed.puzzles_in(source, overrides):
            if isinstance(puzzle, PuzzleError):
                complain(puzzle)
                code = max(code, _print(Answer(status="error", reason_code="bad_input", reason=str(puzzle)), args))
            elif args.export:
                code = max(code, _export(typed_grid(puzzle), args.export.lower()))
            else:
                code = max(code, _print(answer(puzzle, args.time_limit), args))
    return code


def _print(result: Answer, args: argparse.Namespace) -> int:
    formats = links(result) if args.links and result.grid else {}
    if args.json:
        print(msgspec.json.encode(msgspec.structs.asdict(result) | ({"links": formats} if args.links else {})).decode())
    elif result.grid:
        urls = [f"{name}: {text}\n" for name, text in formats.items() if text.startswith("https://")]
        print(_report(result.grid), *urls, sep="\n")
    return exit_code(result.status)


def _export(grid: Grid, name: str) -> int:
    formats = links(grid)
    if name not in formats:
        return complain(f"this puzzle cannot be exported as {name[:20]!r}: choose from {', '.join(formats)}")
    print(formats[name].rstrip("\n"))
    return OK


def _seconds(text: str) -> float:
    seconds = float(text)
    if not seconds > 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds above 0")
    return seconds


def _report(grid: Grid) -> str:
    examples = zip(("One solution", "Another"), grid.examples, strict=False)
    parts = [describe_grid(grid), *rules_in_words(grid), grids_beside(grid, *examples)]
    if grid.differing:
        named = [cell.name for cell in grid.differing[:_NAMED_CELLS]]
        more = len(grid.differing) - len(named)
        parts.append(f"They differ in {'; '.join(named)}" + (f"; and {more} more cells" if more else ""))
    return "\n\n".join(parts) + "\n"
