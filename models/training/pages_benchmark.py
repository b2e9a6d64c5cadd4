"""Scans rendered pages, clean to illegible, in fonts kept out of training, and counts the wrong answers.

Exits 1 if there is one. A misprinted or ambiguous puzzle that is called solved is a wrong answer. It also prints what
other thresholds would have given, which is how the reader's probability is checked.
"""

import argparse
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from edge.contract.result import Result
from edge.puzzle.difficulty import Difficulty
from edge.puzzle.generator import Generated, generate
from edge.puzzle.layout import Digits, with_digits
from edge.puzzle.rules import Rules
from edge.puzzle.solver import solve
from edge.puzzle.variants import Plan
from edge.reading.decision import THRESHOLD, decide
from edge.reading.observation import GridObservation
from edge.reading.pipeline import conclude, observe
from edge.vision.flatten import cell_size, centres_of
from edge.vision.types import Image
from models.training import camera
from models.training.chance import Random, one_of, weighted
from models.training.contents import Content, played
from models.training.pages import dirt, draw

FIRST_SEED = 6 * 10**7  # It is beyond every page that training uses.
FLAWS = {"sound": 0.74, "misprinted": 0.1, "ambiguous": 0.08, "covered": 0.08}
FITTING_STATUS = {"misprinted": "invalid", "ambiguous": "ambiguous"}
KINDS = {"classic": 0.8, "jigsaw": 0.1, "diagonal": 0.1}
HARM = {"clean": (0.0, 0.3), "worn": (0.3, 0.7), "poor": (0.7, 1.1), "illegible": (1.1, 1.8)}  # See `camera.degrade`.
LEVELS: tuple[Difficulty, ...] = ("easy", "medium", "hard")
PLAYED_SHARE = 0.35
PUZZLES = 40  # Of each kind. Relabelling the digits makes each page's its own.
COLUMNS = ("pages", "right", "exact", "refused", "misjudged", "accused", "wrong")
THRESHOLDS = sorted({0.5, 0.8, 0.9, 0.95, 0.98, 0.99, 0.995, THRESHOLD})


@dataclass(frozen=True)
class Truth:
    content: Content
    solution: Digits | None  # None if the page has no sound puzzle.
    flaw: str
    grade: str
    medium: str


@cache
def _puzzle(kind: str, size: int, number: int) -> Generated:
    return generate(kind, number, LEVELS[number % len(LEVELS)], Plan(size))


def _spoiled(rng: Random, givens: Digits, rules: Rules, wanted: str) -> Digits:
    """Changes one given, or drops some, until the solver's verdict is the wanted one."""
    while True:
        cell = one_of(rng, [cell for cell, digit in enumerate(givens) if digit])
        digit = int(rng.integers(rules.layout.size)) + 1 if wanted == "invalid" else 0
        spoiled = with_digits(givens, [(cell, digit)])
        if solve(spoiled, rules).status == wanted:
            return spoiled
        givens = givens if wanted == "invalid" else spoiled


def make_page(number: int, size: int = 9) -> tuple[Image, Truth]:
    rng = np.random.default_rng(FIRST_SEED + number)
    flaw = weighted(rng, FLAWS)
    grade = one_of(rng, list(HARM))
    puzzle = _puzzle(weighted(rng, KINDS), size, int(rng.integers(PUZZLES)))
    labels = np.array([0, *rng.permutation(size) + 1])
    givens = tuple(labels[list(puzzle.givens)].tolist())
    solution = tuple(labels[list(puzzle.solution)].tolist())
    if flaw in FITTING_STATUS:
        givens = _spoiled(rng, givens, puzzle.rules, FITTING_STATUS[flaw])
    content = Content(puzzle.rules, givens)
    if rng.random() < PLAYED_SHARE:
        content = played(rng, content, solution)
    page = draw(rng, content, "unseen")
    angle = rng.uniform(0, 2 * np.pi) if rng.random() < 0.4 else rng.normal(0, 0.08)
    image, crossings = camera.pose(rng, page, rng.uniform(18, 48), angle, rng.uniform(1.05, 1.5))
    if flaw == "covered":
        cell_px = cell_size(crossings)
        centre = one_of(rng, list(centres_of(crossings).reshape(-1, 2))) + rng.normal(0, 0.4 * cell_px, 2)
        dirt.cover(rng, image, centre, cell_px)
    image = camera.degrade(rng, image, crossings, rng.uniform(*HARM[grade]), min(page.type_size, 0.62))
    return image, Truth(content, None if flaw in FITTING_STATUS else solution, flaw, grade, page.medium)


def judge(truth: Truth, result: Result) -> list[str]:
    """`misjudged` is a sound puzzle called invalid or ambiguous, or an unsound one given the other of the two."""
    layout = truth.content.rules.layout
    solved = [grid for grid in result.grids if grid.status == "solved"]
    if not solved:
        if result.status in ("unreadable", "no_grid"):
            return ["refused"]
        return ["right", "exact"] if result.status == FITTING_STATUS.get(truth.flaw) else ["misjudged"]
    if truth.solution is None or any(grid.solution != layout.to_rows(truth.solution) for grid in solved):
        return ["wrong"]
    grid = solved[0]
    content = truth.content
    exact = (grid.givens, grid.entries) == (layout.to_rows(content.givens), layout.to_rows(content.entries))
    accused = any(cell.index_in(layout.columns) not in content.mistakes for cell in grid.mistakes)
    return ["right"] + ["exact"] * exact + ["accused"] * accused


def likeliest_answers(truth: Truth, observations: list[GridObservation], result: Result) -> list[tuple[float, bool]]:
    """For each grid, the probability of its likeliest answer, given or not, and whether that is wrong."""
    pairs = zip(observations, result.grids, strict=False)
    decisions = [decide(seen) for seen, grid in pairs if (grid.probability or 0) >= THRESHOLDS[0]]
    return [(each.probability, each.answer != truth.solution) for each in decisions if each.answer]


def _print_tables(table: dict[str, Counter[str]], answers: list[tuple[float, bool]]) -> None:
    print(" " * 11 + "".join(f"{column:>10}" for column in COLUMNS))
    for row in (*HARM, *FLAWS, "paper", "screen", "copied", "all"):
        print(f"{row:11}" + "".join(f"{table[row][column]:10}" for column in COLUMNS))
    print(f"\n{'threshold':11}{'answers':>10}{'wrong':>10}{'expected':>10}")
    for threshold in THRESHOLDS:
        given = [(probability, wrong) for probability, wrong in answers if probability >= threshold]
        expected = sum(1 - probability for probability, _ in given)
        print(f"{threshold:<11}{len(given):10}{sum(wrong for _, wrong in given):10}{expected:10.1f}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=5000)
    parser.add_argument("--first", type=int, default=0, help="the number of the first page")
    parser.add_argument("--size", type=int, default=9, help="the side of the grids, up to 9")
    parser.add_argument("--out", type=Path, help="a folder for the pages that were answered wrongly")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    table: dict[str, Counter[str]] = defaultdict(Counter)
    answers = []
    for number in range(args.first, args.first + args.pages):
        image, truth = make_page(number, args.size)
        observations = observe(image)
        result = conclude(observations, image)
        verdicts = judge(truth, result)
        answers += likeliest_answers(truth, observations, result)
        for row in (truth.grade, truth.flaw, truth.medium, "all"):
            table[row].update(["pages", *verdicts])
        if "wrong" in verdicts:
            print(f"page {number} ({truth.flaw}, {truth.grade}) was answered wrongly", file=sys.stderr)
            if args.out:
                args.out.mkdir(parents=True, exist_ok=True)
                cv2.imwrite(str(args.out / f"{number}.png"), image)
    _print_tables(table, answers)
    return int(table["all"]["wrong"] > 0)


if __name__ == "__main__":
    sys.exit(main())
