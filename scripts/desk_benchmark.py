"""The benchmark of whole games: `make bench-desk`. Exits 1 if a row misses what is needed.

Each seed is a film of a person who solves a page from start to end. It goes through the real live scanner, machine,
store and screen, and what the game holds is compared with what is on the paper in every frame.
"""

import argparse
import json
import logging
import statistics
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import cv2

from edge.contract.grid import BLANK, split_rows
from edge.render.film.paper import Printed
from edge.render.film.stage import Shot
from edge.tools.bench import scenes, work
from scripts.desk_films import PencilPage, film, pencil_pages
from scripts.desk_rig import SLACK_S, Rig
from tests.support.button import TAP, answer

FPS = 15
QUICK_FPS = 5  # There are as many looks, and the tracker has further to follow.
IN_TIME_S = 1.5
GRACE_S = 0.5  # The screen and the overlay may lag behind the paper by this much.
FIRST_UNTUNED_SEED = 2000  # Lower seeds, and the pencil pages that they use, are for tuning.
MOST_QUESTIONS = 30
Row = tuple[str, str, str, bool]
"""What is measured, the figure, what is needed, and whether that is met."""


class Outcome(NamedTuple):
    tally: dict[str, int]
    remarks: list[str]
    yardstick_ms: float


@dataclass
class _Written:
    """What is in one cell of the paper. 0 is nothing that counts."""

    digit: int = 0
    earlier: int = 0
    in_view_since: float = 0
    is_scored: bool = True
    is_accused: bool = False
    is_passed: bool = False


class Referee:
    """Counts, for one film. It says what went wrong, so that the moment can be looked at."""

    def __init__(self, rig: Rig, puzzle: Printed) -> None:
        self.tally: Counter[str] = Counter()
        self.remarks: list[str] = []
        self._rig = rig
        self._puzzle = puzzle
        self._solution = puzzle.rules.layout.to_rows(puzzle.solution)
        self._cells = {place: _Written() for place, given in enumerate(puzzle.givens) if not given}
        self._other_answer: list[str] | None = None
        self._other_seen_at = 0.0

    def watch(self, shot: Shot) -> None:
        if shot.puzzle and shot.puzzle != self._puzzle:
            self._other_answer = shot.puzzle.rules.layout.to_rows(shot.puzzle.solution)
            self._other_seen_at = shot.time
        elif len(shot.hidden) == len(self._puzzle.givens):
            self._other_seen_at = shot.time
        is_shown = any(placed.grid.solution == self._other_answer for placed in self._rig.scanner.view.scene.placed)
        if self._other_answer and is_shown and shot.time - self._other_seen_at > GRACE_S:
            self._other_answer = None
            self._fault("other answer", shot, 0)
        game = self._rig.game
        game = game if game and game.grid.solution == self._solution else None
        entries = split_rows(game.grid.entries) if game else []
        mistakes = {cell.index_in(game.grid.columns) for cell in game.grid.mistakes} if game else set()
        for place, cell in self._cells.items():
            digit = shot.digits.get(place, 0)
            if digit != cell.digit:
                cell = self._cells[place] = _Written(digit, cell.digit or cell.earlier, shot.time, is_scored=not digit)
            if place in shot.hidden:
                cell.in_view_since = shot.time
            in_view_s = shot.time - cell.in_view_since + SLACK_S
            is_unsure = game is not None and place in game.unsure
            held = 0 if not game or is_unsure or entries[place] == BLANK else int(entries[place])
            is_wrong = digit not in (0, self._puzzle.solution[place])
            if not cell.is_scored and (held == digit or in_view_s >= IN_TIME_S):
                cell.is_scored = True
                self._score(shot, place, held == digit, is_wrong, is_unsure)
            is_stale = held == cell.earlier and in_view_s < IN_TIME_S
            if place in mistakes and not (is_wrong or is_stale or cell.is_accused):
                cell.is_accused = True
                self._fault("accused", shot, place)
            is_praised = self._rig.sight.caption.tone == "good" and in_view_s >= GRACE_S
            if is_wrong and not cell.is_passed and (is_praised or held == self._puzzle.solution[place]):
                cell.is_passed = True
                self._fault("passed", shot, place)

    def finish(self, last: Shot) -> None:
        """The player answers each question truly, with the button alone."""
        rig = self._rig
        self.tally["finished unaided"] += bool(rig.game and rig.game.finished)
        for _ in range(MOST_QUESTIONS):
            if rig.display.offer and not rig.display.question:
                rig.button(*TAP)
            place = rig.display.question.place if rig.display.question else None
            if place is None or not rig.game or rig.game.finished:
                break
            self._fault("questions", last, place)
            answer(rig, str(last.digits.get(place) or self._puzzle.solution[place]))  # Or a given that a hand hid.
        self.tally["finished"] += bool(rig.game and rig.game.finished and rig.game.grid.solution == self._solution)
        self.tally["results"] += len(rig.results)
        self.tally["games"] += 1

    def _score(self, shot: Shot, place: int, is_held: bool, is_wrong: bool, is_unsure: bool) -> None:
        self.tally.update(["digits", "wrong digits" if is_wrong else "right digits"])
        if not is_held:
            self._fault("late", shot, place)
            self.tally["unmarked"] += is_wrong
            self.tally["unmarked and not doubtful"] += is_wrong and not is_unsure

    def _fault(self, kind: str, shot: Shot, place: int) -> None:
        self.tally[kind] += 1
        self.remarks.append(f"{kind} {place} at {shot.time:.1f} s")


def play(seed: int, is_quick: bool, pencil: PencilPage | None, pictures: Path | None) -> Referee:
    puzzle, shots = film(seed, QUICK_FPS if is_quick else FPS, pencil)
    with tempfile.TemporaryDirectory() as folder:
        rig = Rig(Path(folder), paints=not is_quick)
        referee = Referee(rig, puzzle)
        for shot in shots:
            started = time.process_time()
            rig.take(shot)
            referee.tally.update({"frames": 1, "microseconds": round(1e6 * (time.process_time() - started))})
            remarks = len(referee.remarks)
            referee.watch(shot)
            if pictures and len(referee.remarks) > remarks:
                rig.painter.paint(rig.sight)
                both = cv2.vconcat([shot.pixels, rig.painter.canvas])
                cv2.imwrite(str(pictures / f"{seed}-{shot.time:05.1f}.png"), both)
        referee.finish(shot)
        rig.close()
    return referee


def outcome(seed: int, pencil: PencilPage | None, args: argparse.Namespace, photos: list[Path]) -> Outcome:
    """A game that is kept is not played again."""
    name = f"{seed}{'-pencil' if pencil else ''}{'-quick' if args.quick else ''}.json"
    if args.keep and (args.keep / name).exists():
        return Outcome(**json.loads((args.keep / name).read_text()))
    referee = play(seed, args.quick, pencil, args.pictures)
    played = Outcome(referee.tally, referee.remarks, 0 if args.quick else work.cpu_ms(work.yardstick, photos))
    if args.keep:
        (args.keep / name).write_text(json.dumps(played._asdict()))
    return played


def rows(tally: Counter[str]) -> list[Row]:
    def share(part: int, whole: int, least: float) -> tuple[str, str, bool]:
        return f"{part / max(whole, 1):.1%} ({part} of {whole})", f"{least:.0%}", part >= least * whole

    def never(name: str) -> tuple[str, str, bool]:
        return str(tally[name]), "never", not tally[name]

    digits, wrong, right, accused = (tally[name] for name in ("digits", "wrong digits", "right digits", "accused"))
    return [
        (f"Digits in the game within {IN_TIME_S} s of being uncovered", *share(digits - tally["late"], digits, 0.99)),
        ("Wrong digits marked within that time", *share(wrong - tally["unmarked"], wrong, 0.95)),
        ("Of the rest, not shown as doubtful", *never("unmarked and not doubtful")),
        ("Right digits accused", f"{accused} of {right}", "1 in 2,000", 2000 * accused <= right),
        ("A wrong digit taken for right, or praised", *never("passed")),
        ("Another page's answer", *never("other answer")),
        ("Games finished with the button alone", *share(tally["finished"], tally["games"], 1)),
        ("Games finished with no press", *share(tally["finished unaided"], tally["games"], 0.9)),
    ]


def cpu_row(tally: Counter[str], yardstick_ms: float) -> Row:
    frame_ms = tally["microseconds"] / 1000 / tally["frames"]
    yardsticks = frame_ms / yardstick_ms
    return "CPU a frame, in yardsticks", f"{yardsticks:.2f} ({frame_ms:.1f} ms)", "0.5", yardsticks <= 0.5


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=FIRST_UNTUNED_SEED)
    parser.add_argument("--quick", action="store_true", help="5 frames a second and no painting, so no row for CPU")
    parser.add_argument("--pencil", type=Path, metavar="FOLDER", help="photos of finished pages, for every other game")
    parser.add_argument("--pictures", type=Path, metavar="FOLDER", help="save the frame and the screen at each fault")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep each game's counts, so that a run can resume")
    args = parser.parse_args()
    for wanted in filter(None, (args.pictures, args.keep)):
        wanted.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(1)
    logging.disable(logging.WARNING)
    pages = pencil_pages(args.pencil, for_tuning=args.first_seed < FIRST_UNTUNED_SEED) if args.pencil else []
    tally: Counter[str] = Counter()
    yardsticks = []
    with tempfile.TemporaryDirectory() as folder:
        photos = scenes.save_photos(Path(folder) / "photos")[:3]
        for seed in range(args.first_seed, args.first_seed + args.games):
            # Neighbouring photos are of one puzzle, so a prime step reaches many puzzles soon.
            pencil = pages[seed // 2 * 5 % len(pages)] if pages and seed % 2 else None
            game = outcome(seed, pencil, args, photos)
            yardsticks.append(game.yardstick_ms)
            tally.update(game.tally)
            print(f"seed {seed}{', pencil' if pencil else ''}: {', '.join(game.remarks) or 'flawless'}", flush=True)
    table = rows(tally) if args.quick else [*rows(tally), cpu_row(tally, statistics.median(yardsticks))]
    print("\n" + ", ".join(f"{tally[name]} {name}" for name in ("games", "frames", "results", "questions")))
    for label, figure, needed, is_met in table:
        print(f"{label:<54}{figure:>24}{needed:>12}{'' if is_met else '  MISSED'}")
    return int(not all(row[-1] for row in table))


if __name__ == "__main__":
    sys.exit(main())
