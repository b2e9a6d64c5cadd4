"""`sudoku-edge solve`: solves typed puzzles."""

import argparse

from edge.cli import typed
from edge.cli.terminal import OK, complain, exit_code, grids_beside
from edge.contract.answer import Answer
from edge.contract.grid import Grid
from edge.contract.summary import describe_grid
from edge.puzzle.layout import PuzzleError
from edge.puzzle.solve_text import TIME_LIMIT_S, answer

_NAMED_CELLS = 12  # Of those in which two solutions differ. The JSON has them all.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("puzzles", nargs="+", metavar="PUZZLE|FILE|-", help="rows with . for blanks, JSON, a file of them, or stdin")
    typed.add_rule_arguments(parser)
    add("--time-limit", type=_seconds, default=TIME_LIMIT_S, metavar="S", help="for each puzzle (default: %(default)g)")
    add("--json", action="store_true", help="print one line of JSON for each puzzle")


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
                result = Answer(status="error", reason_code="bad_input", reason=str(puzzle))
            else:
                result = answer(puzzle, args.time_limit)
            code = max(code, exit_code(result.status))
            if args.json:
                print(result.to_json())
            elif result.grid:
                print(_report(result.grid))
    return code


def _seconds(text: str) -> float:
    seconds = float(text)
    if not seconds > 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds above 0")
    return seconds


def _report(grid: Grid) -> str:
    examples = zip(("One solution", "Another"), grid.examples, strict=False)
    parts = [describe_grid(grid), grids_beside(grid, *examples)]
    if grid.differing:
        named = [cell.name for cell in grid.differing[:_NAMED_CELLS]]
        more = len(grid.differing) - len(named)
        parts.append(f"They differ in {'; '.join(named)}" + (f"; and {more} more cells" if more else ""))
    return "\n\n".join(parts) + "\n"
