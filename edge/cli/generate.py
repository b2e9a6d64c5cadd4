"""`sudoku-edge generate`: makes puzzles, as text, JSON, a printable page or a booklet."""

import argparse
import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import msgspec

from edge.cli.terminal import OK, Progress, complain, printable
from edge.cli.typed import box_shape
from edge.contract.classroom import LONGEST_TITLE
from edge.contract.puzzles import as_puzzle, fits_puzzles
from edge.puzzle.difficulty import DIFFICULTIES
from edge.puzzle.generator import KINDS, Generated
from edge.puzzle.grids import new_grid
from edge.puzzle.layout import PuzzleError, Symbols, alphabets
from edge.puzzle.series import random_seed, series
from edge.puzzle.variants import Plan
from edge.puzzle.writing import format_puzzle

MOST_AS_TEXT = 10_000
MOST_IN_PDF = 600
_PRINTED = (".pdf", ".png")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    kinds = f"{', '.join(KINDS)}; several, between commas, take turns (default: classic)"
    levels = f"{', '.join(DIFFICULTIES)}; several, between commas, take turns (default: easy)"
    add("--kind", type=_some_of(KINDS), default=["classic"], metavar="KIND", help=kinds)
    add("--difficulty", type=_some_of(DIFFICULTIES), metavar="LEVEL", help=levels)
    add("--rising", action="store_true", help="the levels rise instead, by default from the gentlest to hard")
    add("--size", type=int, metavar="N", help="the number of symbols, from 4 to 16 (default: 9)")
    add("--box", type=box_shape, metavar="ROWSxCOLUMNS", help="the shape of one box, such as 3x2")
    add("--symbols", metavar="FIRST-LAST", help="such as 1-16, 0-F, 1-G or A-P (default: numbers)")
    add("--seed", type=int, metavar="N", help="the same seed gives the same puzzle; default: a random one")
    add("--count", type=int, default=1, metavar="N", help="make this many, from consecutive seeds")
    add("--out", type=Path, metavar="FILE", help="a new .pdf or .png to print, or .txt; default: standard output")
    add("--json", action="store_true", help="one line of JSON for each puzzle, with its solution")
    printing = parser.add_argument_group("printing").add_argument
    printing("--per-page", type=int, choices=(1, 2, 4, 6), default=1, help="puzzles to a page (default: 1)")
    printing("--paper", type=str.lower, choices=("a4", "letter"), default="a4", help="default: a4")
    printing("--title", help="at the top of each page")
    printing("--name-line", action="store_true", help="a line for the player's name on each page")
    printing("--large-print", action="store_true", help="grids that fill the page, bold digits and large text")
    printing("--answers", action="store_true", help="add pages of solutions at the end of a PDF")


def run(args: argparse.Namespace) -> int:
    suffix = args.out.suffix.lower() if args.out else ".txt"
    if problem := _problem(args, suffix):
        return complain(problem)
    first = random_seed() if args.seed is None else args.seed
    try:
        puzzles = _puzzles(args, first)
        as_text = _as_json if args.json or suffix == ".jsonl" else _as_text
        texts = (as_text(puzzle, seed) for seed, puzzle in enumerate(puzzles, first))
        if not args.out:
            sys.stdout.writelines(texts)
            return OK
        with _new_file(args.out) as file:
            if suffix in _PRINTED:
                _print(puzzles, first, args, file)
            else:
                file.writelines(map(str.encode, texts))
    except PuzzleError as error:
        return complain(error)
    except OSError as error:
        if not args.out:
            raise
        return complain(args.out, "cannot save", error.strerror)
    made = ", ".join(args.kind + (args.difficulty or ["rising" if args.rising else "easy"]))
    print(f"Saved {printable(args.out)}: {made}, seed {first}", file=sys.stderr)
    return OK


def _some_of(names: Iterable[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        chosen = [word.strip().lower() for word in text.split(",")]
        if unknown := [word for word in chosen if word not in names]:
            raise argparse.ArgumentTypeError(f"invalid choice: {unknown[0]!r} (choose from {', '.join(names)})")
        return chosen

    return parse


def _problem(args: argparse.Namespace, suffix: str) -> str | None:
    if suffix not in (*_PRINTED, ".txt", ".jsonl"):
        return "--out must end in .pdf, .png, .txt or .jsonl"
    if args.json and suffix in _PRINTED:
        return f"--json cannot be saved as {suffix}"
    if args.answers and suffix != ".pdf":
        return "--answers needs --out with a .pdf; for solutions as text, use --json"
    if (args.name_line or args.large_print) and suffix not in _PRINTED:
        return "--name-line and --large-print need --out with a .pdf or a .png"
    if args.title and len(args.title) > LONGEST_TITLE:
        return f"--title must be one line of at most {LONGEST_TITLE} characters"
    if args.out and args.out.exists():
        return f"{args.out}: this file already exists: remove it or choose another name"
    most = {".pdf": MOST_IN_PDF, ".png": args.per_page}.get(suffix, MOST_AS_TEXT)
    return None if 1 <= args.count <= most else f"--count must be from 1 to {most} for {suffix[1:].upper()} output"


def _puzzles(args: argparse.Namespace, first_seed: int) -> Iterator[Generated]:
    """Raises PuzzleError."""
    implied = args.box[0] * args.box[1] if args.box else Plan.size
    size = implied if args.size is None else args.size
    plan = Plan(size, args.box, _symbols(args.symbols, size))
    progress = Progress(range(args.count), "puzzles") if args.out else None
    for puzzle in series(args.kind, args.difficulty, args.rising, args.count, first_seed, plan):
        yield puzzle
        if progress:
            progress.step()


def _symbols(wanted: str | None, size: int) -> Symbols:
    named = {f"{symbols[0]}-{symbols[-1]}": symbols for symbols in alphabets(size)}
    if wanted is None:
        return alphabets(size)[0]
    if wanted.upper() not in named:
        raise PuzzleError(f"--symbols must be one of {', '.join(named)} for --size {size}")
    return named[wanted.upper()]


def _as_json(puzzle: Generated, seed: int) -> str:
    """A grid's keys. Those that hold cells are 81 characters where `puzzles` could hold the grid, and else rows."""
    solution = puzzle.rules.layout.to_rows(puzzle.solution)
    grid = msgspec.structs.replace(new_grid(puzzle.rules, puzzle.givens), solution=solution)
    cells = as_puzzle(grid) if fits_puzzles(grid) else grid
    facts = {"kind": grid.kind, "difficulty": puzzle.difficulty, "seed": seed}
    facts |= {"givens": cells.givens, "regions": cells.regions, "solution": cells.solution}
    facts |= {"box": grid.box, "symbols": grid.symbols, "cages": grid.cages, "constraints": grid.constraints}
    return json.dumps(msgspec.to_builtins(facts)) + "\n"


def _as_text(puzzle: Generated, seed: int) -> str:
    return format_puzzle(new_grid(puzzle.rules, puzzle.givens), puzzle.difficulty, f"seed {seed}") + "\n"


def _print(puzzles: Iterable[Generated], first_seed: int, args: argparse.Namespace, file: BinaryIO) -> None:
    """Raises PuzzleError."""
    from edge.render.booklet import Booklet, as_png  # OpenCV is slow to import, and text needs none of it.
    from edge.render.lettering import why_unprintable
    from edge.render.pdf import write_pdf

    if problem := why_unprintable(args.title or ""):
        raise PuzzleError(f"--title {problem}")
    looks = (args.per_page, args.paper, args.answers, args.large_print, args.name_line)
    sheets = Booklet(puzzles, first_seed, args.title, *looks).sheets()
    if args.out.suffix.lower() == ".pdf":
        write_pdf(sheets, file)
    else:
        file.write(as_png(next(sheets)))


@contextmanager
def _new_file(path: Path) -> Iterator[BinaryIO]:
    """It is removed unless it was written whole."""
    file = path.open("xb")
    try:
        with file:
            yield file
    except BaseException:
        path.unlink()
        raise
