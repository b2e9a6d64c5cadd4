"""The near-twin benchmark: `python -m scripts.twins`. Exits 1 if a page gets a wrong answer, or none.

Each seeded sequence shows the live scanner a puzzle, and then a page that differs in a few givens: first blurred,
under a hand or in glare, with a capture as the page changes, and then sharp for two seconds.
"""

import argparse
import random
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property

import cv2
import numpy as np

from edge.config.settings import Config
from edge.contract.grid import Grid
from edge.daemon.live.scanner import LiveScanner
from edge.hardware.frames import Frame
from edge.puzzle.generator import Generated, generate
from edge.puzzle.layout import Digits, with_digits
from edge.puzzle.solver import solve
from edge.render.page import draw_page, page_crossings
from edge.render.scene import Pose, photograph
from edge.vision.flatten import cell_size, centres_of, project
from edge.vision.types import Image

SIZE = (480, 420)
PRINT_CELL_PX = 48
FPS = 10
PUZZLES = 40
POSES = (Pose(3, 8, 0.95), Pose(-6, 14, 0.9))
FIRST_S = 0.4
SHARP_S = 2.0
# These are sigmas as shares of a cell: 0.1 is 6 pixels at 60 to a cell.
BLURS = (0.03, 0.05, 0.075, 0.1)
SKIN = (120, 150, 205)
CONFIG = Config()
FAULTS = ("wrong", "unanswered")


@dataclass(frozen=True)
class Page:
    puzzle: Generated
    givens: Digits
    pose: Pose

    @cached_property
    def print(self) -> Image:
        return draw_page(self.givens, self.puzzle.rules, cell=PRINT_CELL_PX)

    def photo(self) -> Image:
        return photograph(self.print, self.pose, SIZE)

    @cached_property
    def solution(self) -> list[str] | None:
        solution = solve(self.givens, self.puzzle.rules).solution
        return self.puzzle.rules.layout.to_rows(solution) if solution else None

    def is_answered_by(self, grid: Grid) -> bool:
        return (grid.givens, grid.solution) == (self.puzzle.rules.layout.to_rows(self.givens), self.solution)

    def hides_misprint_from(self, grid: Grid) -> bool:
        """Whether the page has no solution only through givens that could not be seen, and the result marks those.

        No reader can tell such a page from a sound one, and the givens in view must prove the answer.
        """
        read = self.puzzle.rules.layout.from_rows(grid.givens)
        unread = {cell for cell, digit in enumerate(read) if digit != self.givens[cell]}
        marked = {cell.index for cell in grid.doubtful}
        is_proved = replace(self, givens=read).solution == grid.solution
        return self.solution is None and is_proved and unread <= marked and not any(read[cell] for cell in unread)


@cache
def first_page(number: int) -> tuple[Page, Image]:
    puzzle = generate("classic", number, "easy" if number % 2 else "medium")
    page = Page(puzzle, puzzle.givens, POSES[number % len(POSES)])
    return page, page.photo()


def twin_of(page: Page, chance: random.Random) -> Page:
    """With one or eight givens fewer, with one more, or with one or two others and if possible another solution."""
    printed = [cell for cell, digit in enumerate(page.givens) if digit]
    way = chance.choice(["fewer", "more", "other", "other", "other"])
    if way == "fewer":
        changes = [(cell, 0) for cell in chance.sample(printed, chance.choice([1, 8]))]
    elif way == "more":
        cell = chance.choice([cell for cell, digit in enumerate(page.givens) if not digit])
        changes = [(cell, page.puzzle.solution[cell])]
    else:
        for _ in range(40):
            cells = chance.sample(printed, chance.choice([1, 2]))
            changes = [(cell, (page.givens[cell] + chance.randrange(8)) % 9 + 1) for cell in cells]
            if replace(page, givens=with_digits(page.givens, changes)).solution:
                break
    return replace(page, givens=with_digits(page.givens, changes))


def spoiled(picture: Image, page: Page, cell: int, chance: random.Random) -> Image:
    """Out of focus, or with a hand or glare on the cell that tells the twins apart."""
    rules = page.puzzle.rules
    crossings = project(page_crossings(rules.layout, PRINT_CELL_PX), page.pose.matrix(page.print, SIZE))
    side = cell_size(crossings)
    x, y = centres_of(crossings).reshape(-1, 2)[cell].astype(int).tolist()
    way = chance.choice(["blur", "blur", "hand", "glare"])
    if way == "blur":
        return cv2.GaussianBlur(picture, (0, 0), side * chance.choice(BLURS))
    if way == "hand":
        wrist = (chance.randrange(SIZE[0]), SIZE[1] + 40)
        return cv2.line(picture.copy(), (x, y), wrist, SKIN, round(side * chance.uniform(1, 2)), cv2.LINE_AA)
    spot = cv2.circle(np.zeros_like(picture), (x, y), round(side * chance.uniform(0.7, 1.5)), (255, 255, 255), -1)
    return cv2.add(picture, cv2.blur(spot, (round(side),) * 2))


def play(seed: int) -> Iterator[str]:
    """What happened in one sequence, as words to count."""
    chance = random.Random(seed)
    first, first_picture = first_page(seed % PUZZLES)
    twin = twin_of(first, chance)
    sharp = twin.photo()
    differing = next(cell for cell, digit in enumerate(twin.givens) if digit != first.givens[cell])
    bad = spoiled(sharp, twin, differing, chance)
    # A real camera never gives the same frame twice, so the spoiled page trembles by a pixel.
    bad_frames = [_frame(np.roll(bad, shift, axis=1)) for shift in (0, 1)]
    shots = [(first, _frame(first_picture))] * round(FIRST_S * FPS)
    capture_at = len(shots) + chance.randrange(2)
    shots += [(twin, frame) for frame in bad_frames for _ in range(chance.choice([1, 3, 8]))]
    shots += [(twin, _frame(sharp))] * round(SHARP_S * FPS)
    scanner = LiveScanner(CONFIG.auto)
    last = None
    for number, (page, frame) in enumerate(shots):
        result = scanner.step(frame, number / FPS)
        captured = scanner.read(frame, number / FPS, is_asked_for=True) if number == capture_at else None
        for grid in (each.main_grid for each in (result, captured) if each and each.main_grid):
            assert grid is not None
            last = (page, grid)
            yield "results"
            if grid.status == "solved" and grid.solution != page.solution:
                yield "solved round a hidden misprint" if page.hides_misprint_from(grid) else "wrong"
    if last is None or not _is_final(twin, last[1], _frame(sharp)):
        yield "unanswered"
    else:
        yield f"ended {last[1].status}"


def _is_final(page: Page, published: Grid, sharp: Frame) -> bool:
    """Whether what stays retained is the page's own answer, or else no worse than the sharp page gives by itself."""
    if page.is_answered_by(published):
        return True
    alone = LiveScanner(CONFIG.auto).read(sharp, 0, is_asked_for=True)
    expected = alone.main_grid if alone else None
    return expected is not None and (published.givens, published.solution) == (expected.givens, expected.solution)


def _frame(picture: Image) -> Frame:
    return Frame(picture, CONFIG.camera)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sequences", type=int, default=2000)
    parser.add_argument("--first-seed", type=int, default=0)
    args = parser.parse_args()
    cv2.setNumThreads(1)
    tally: Counter[str] = Counter(dict.fromkeys(FAULTS, 0))
    for seed in range(args.first_seed, args.first_seed + args.sequences):
        words = list(play(seed))
        tally.update(words)
        if faults := set(words) & set(FAULTS):
            print(f"seed {seed}: {', '.join(sorted(faults))}", flush=True)
    print(f"{args.sequences} sequences: " + ", ".join(f"{count} {word}" for word, count in tally.items()))
    return int(any(tally[fault] for fault in FAULTS))


if __name__ == "__main__":
    sys.exit(main())
