"""Hints lists of puzzles to the end, and fails if the coach misses a bound.

    python scripts/coach_benchmark.py DIR [--every N] [--yardstick-ms MS] [--also FILE ...] [--links FILE]

DIR holds rated.txt (a puzzle and its Sudoku Explainer rating on each line) and top95.txt. Times are processor times.
The file of links has a line of JSON for each: its `link`, and its `solution`, which is null for one to leave out.
"""

import argparse
import json
import statistics
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from edge.contract.grid import Grid
from edge.contract.hint import Step
from edge.puzzle.formats import TypedPuzzle, read_puzzles
from edge.puzzle.grids import rules_of
from edge.puzzle.hints import next_hint
from edge.puzzle.hints.coach import all_steps
from edge.puzzle.hints.path import HINT_SECONDS, Reveal, every_step
from edge.puzzle.layout import with_digits
from edge.puzzle.links import puzzle_in_link
from edge.puzzle.solve_text import solved_grid
from edge.puzzle.techniques.position import Position

LEAST_CORRELATION = 0.95
MOST_REVEALED_SHARE = 0.01
LEAST_LINKS_FINISHED = 0.8  # With no reveal.
MOST_MEDIAN_YARDSTICKS = 2
MOST_OVERRUN = 1.25  # The slowest hint, as a multiple of the time that a hint is allowed.


@dataclass
class Tally:
    ratings: list[float] = field(default_factory=list)
    hint_ms: list[float] = field(default_factory=list)
    unsound: int = 0  # Steps.
    revealed: int = 0  # Puzzles.


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth puzzle only")
    parser.add_argument("--yardstick-ms", type=float, default=10, metavar="MS", help="the median may be twice this")
    parser.add_argument("--also", nargs="+", default=[], metavar="FILE", help="more lists in DIR, which must be sound")
    parser.add_argument("--links", type=Path, metavar="FILE", help="links to puzzles with other rules")
    args = parser.parse_args()
    tallies = {name: measure(args.folder / name, args.every) for name in ("rated.txt", "top95.txt", *args.also)}
    rated = tallies["rated.txt"]
    lines = (args.folder / "rated.txt").read_text().splitlines()[:: args.every]
    correlation = statistics.correlation(ranks(rated.ratings), ranks([float(line.split()[1]) for line in lines]))
    print(f"Rank correlation with rated.txt: {correlation:.3f}")
    slowest_ms = max(max(tally.hint_ms) for tally in tallies.values())
    bounds = {
        "no unsound step": not any(tally.unsound for tally in tallies.values()),
        "reveals in rated.txt": rated.revealed <= MOST_REVEALED_SHARE * len(rated.ratings),
        "no reveal in top95.txt": not tallies["top95.txt"].revealed,
        "rank correlation": correlation >= LEAST_CORRELATION,
        "median time": statistics.median(rated.hint_ms) < MOST_MEDIAN_YARDSTICKS * args.yardstick_ms,
        "slowest time": slowest_ms < MOST_OVERRUN * HINT_SECONDS * 1000,
    }
    if args.links:
        bounds |= measure_links(args.links, args.every)
    for name in (name for name, is_met in bounds.items() if not is_met):
        print(f"MISSED: {name}")
    return 0 if all(bounds.values()) else 1


def measure(path: Path, every: int) -> Tally:
    tally = Tally()
    for puzzle in list(read_puzzles(path.read_text()))[::every]:
        if not isinstance(puzzle, TypedPuzzle):
            sys.exit(f"{path}: {puzzle}")
        grid = solved_grid(puzzle)
        steps = all_steps(grid)
        tally.ratings.append(max(step.rating or 0 for step in steps))
        steps += play(puzzle, grid, tally.hint_ms)
        tally.unsound += sum(not is_sound(step, grid) for step in steps)
        tally.revealed += any(step.technique == "reveal" for step in steps)
    times = sorted(tally.hint_ms)
    print(
        f"{path.name}: {len(tally.ratings)} puzzles, {tally.unsound} unsound steps, {tally.revealed} with a reveal; "
        f"{len(times)} hints, median {statistics.median(times):.1f} ms, "
        f"99th percentile {times[len(times) * 99 // 100]:.0f} ms, slowest {times[-1]:.0f} ms",
        flush=True,
    )
    return tally


def measure_links(path: Path, every: int) -> dict[str, bool]:
    """Takes each to the end, remembering eliminations as a player with notes does, or as far as its first reveal."""
    rows = [row for row in map(json.loads, path.read_text().splitlines()) if row["solution"]][::every]
    finished = unsound = 0
    for row in rows:
        puzzle = puzzle_in_link(row["link"])
        if puzzle is None:
            sys.exit(f"{path}: not a puzzle's link: {row['link'][:60]}")
        solution = puzzle.rules.layout.from_rows(row["solution"])
        start = Position.of(puzzle.givens, puzzle.rules, solution)
        true = start.effort.solution
        for step in every_step(start):
            unsound += bool(step.removes & true or step.places & ~true)
            if step.name == Reveal.name:
                break
        else:
            finished += 1
    print(f"{path.name}: {len(rows)} links, {unsound} unsound steps, {finished} finished with no reveal")
    return {"no unsound step in a link": not unsound, "links finished": finished >= LEAST_LINKS_FINISHED * len(rows)}


def play(puzzle: TypedPuzzle, grid: Grid, hint_ms: list[float]) -> Iterator[Step]:
    """As a player who writes each hinted digit and keeps no notes."""
    layout = puzzle.rules.layout
    entries = layout.blank
    while True:
        started = time.process_time()
        hint = next_hint(replace(grid, entries=layout.to_rows(entries)))
        if hint is None:
            return
        hint_ms.append((time.process_time() - started) * 1000)
        yield from hint.steps
        if hint.place is None:
            return  # The last digit was wrong, and has been counted.
        entries = with_digits(entries, [(hint.place.index_in(layout.columns), hint.place.digit)])


def is_sound(step: Step, grid: Grid) -> bool:
    solution = rules_of(grid).layout.from_rows(grid.solution or [])
    if step.place and solution[step.place.index_in(grid.columns)] != step.place.digit:
        return False
    return all(solution[gone.index_in(grid.columns)] != gone.digit for gone in step.removes)


def ranks(values: list[float]) -> list[float]:
    """Equal values share the mean of their ranks."""
    ordered = sorted(values)
    return [ordered.index(value) + (ordered.count(value) - 1) / 2 for value in values]


if __name__ == "__main__":
    sys.exit(main())
