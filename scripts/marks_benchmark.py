"""Scans our own printed pages of each kind with marks, through the simulated camera.

Usage: python scripts/marks_benchmark.py [--pages N] [--first-seed N] [--kinds KIND ...]
Levels take turns, and every third page has been started in pen. Exits 1 if any answer is wrong, or too few are right.
"""

import argparse
import statistics
import sys
import time
from collections import Counter

from edge.puzzle.difficulty import Difficulty
from edge.puzzle.generator import Generated, generate
from edge.puzzle.grids import rules_of
from edge.puzzle.setting import MARKED_KINDS
from edge.reading.pipeline import scan_image
from edge.render.page import draw_page
from edge.render.scene import photograph, played
from edge.vision.types import Image

LEAST_RIGHT = 0.9
LEVELS: tuple[Difficulty, ...] = ("easy", "medium", "hard", "medium")
ENTRIES = 15


def page(kind: str, seed: int) -> tuple[Image, Generated]:
    puzzle = generate(kind, seed, LEVELS[seed % len(LEVELS)])
    entries = played(puzzle, 0 if seed % 3 else ENTRIES, seed=seed)
    return photograph(draw_page(puzzle.givens, puzzle.rules, entries, seed=seed), seed, seed=seed), puzzle


def verdict(photo: Image, puzzle: Generated) -> str:
    """An `exact` answer is right, and has every mark of the page and no other."""
    result = scan_image(photo)
    if result.status != "solved":
        return result.reason_code or result.status
    grid = result.grids[0]
    if grid.solution != puzzle.rules.layout.to_rows(puzzle.solution):
        return "wrong"
    read, printed = ({each for each in rules.constraints if each.cells} for rules in (rules_of(grid), puzzle.rules))
    return "exact" if read == printed else "right"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=20, help="of each kind")
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--kinds", nargs="+", choices=MARKED_KINDS, default=list(MARKED_KINDS))
    args = parser.parse_args()
    total: Counter[str] = Counter()
    for kind in args.kinds:
        verdicts: Counter[str] = Counter()
        seconds = []
        for seed in range(args.first_seed, args.first_seed + args.pages):
            photo, puzzle = page(kind, seed)
            start = time.process_time()
            verdicts[verdict(photo, puzzle)] += 1
            seconds.append(time.process_time() - start)
        print(f"{kind}: {dict(verdicts)}; CPU median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s")
        total += verdicts
    right = total["exact"] + total["right"]
    print(f"{right} of {total.total()} right, {total['exact']} with exactly their marks, {total['wrong']} wrong")
    return int(bool(total["wrong"]) or right < LEAST_RIGHT * total.total())


if __name__ == "__main__":
    sys.exit(main())
