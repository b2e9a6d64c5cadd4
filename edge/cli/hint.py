"""`sudoku-edge hint`: explains the next step in a puzzle, or every step."""

import argparse
from collections.abc import Iterator

from edge.cli import typed
from edge.cli.terminal import OK, complain, exit_code
from edge.contract.hint import Coaching
from edge.puzzle.difficulty import level_of
from edge.puzzle.formats import Overrides
from edge.puzzle.layout import PuzzleError
from edge.puzzle.solve_text import solved_grid
from edge.tools.hinting import coach_grid, is_picture_file, overruled, without_grid


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("puzzles", nargs="+", metavar="PUZZLE|FILE|PHOTO", help="whatever solve takes, or a photo")
    typed.add_rule_arguments(parser)
    add("--all", action="store_true", help="go on to the end, and rate the puzzle")
    add("--json", action="store_true", help="print one line of JSON for each puzzle")


def run(args: argparse.Namespace) -> int:
    try:
        overrides = typed.overrides_of(args)
    except PuzzleError as error:
        return complain(error)
    code = OK
    for source in args.puzzles:
        answers = _in_photo if is_picture_file(source) else _in_text
        for answer in answers(source, overrides, args.all):
            code = max(code, exit_code(answer.status))
            if answer.status == "error":
                complain(answer.reason)
            if args.json or answer.status != "error":
                print(answer.to_json() if args.json else _report(answer), flush=True)
    return code


def _in_text(source: str, overrides: Overrides, to_end: bool) -> Iterator[Coaching]:
    for puzzle in typed.puzzles_in(source, overrides):
        if isinstance(puzzle, PuzzleError):
            yield Coaching(status="error", reason_code="bad_input", reason=str(puzzle))
        else:
            yield coach_grid(solved_grid(puzzle), to_end)


def _in_photo(path: str, overrides: Overrides, to_end: bool) -> Iterator[Coaching]:
    from edge.cli import photos  # OpenCV is slow to import, and text needs none of it.

    for scan in photos.read(path):
        try:
            result = overruled(scan.result, overrides)
        except ValueError as error:
            yield Coaching(status="error", reason_code="bad_input", reason=f"{photos.label(scan.result)}: {error}")
            continue
        if result.status == "error":
            reason = f"{photos.label(result)}: {result.reason}"
            yield Coaching(status="error", reason_code=result.reason_code, reason=reason)
        elif not result.grids:
            yield without_grid(result)
        for grid in result.grids:
            yield coach_grid(grid, to_end)


def _report(answer: Coaching) -> str:
    if answer.status != "solved":
        return f"{answer.reason or answer.status}\n"
    lines = []
    for number, step in enumerate(answer.steps, 1):
        rating = f", {step.rating}" if step.rating else ""
        text = step.text.replace("\n", "\n     ")
        lines.append(f"{number:3}. [{step.title}{rating}] {text}")
    if answer.rating:
        lines.append(f"Rating: {answer.rating} ({level_of(answer.rating)})")
    lines = lines or ["The puzzle is finished, and right."]
    if answer.unchecked_marks:
        lines.append(f"Not checked: {', '.join(answer.unchecked_marks)}")
    return "\n".join(lines) + "\n"
