"""A person who solves a page from start to end. Each thing that they do yields the frames that show it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from edge.render.film.paper import Paper
from edge.render.film.stage import SIZE, Shot, Stage
from edge.vision.types import Floats

Shots = Iterator[Shot]
OUT_OF_VIEW = np.array([SIZE[0] / 2, SIZE[1] + 220])
MOVES_BEFORE_MENDING = 2


@dataclass(frozen=True)
class Habits:
    """The chance of each thing, at each digit."""

    slip: float = 0.07
    crossing_out: float = 0.35  # That a slip is crossed out, and not rubbed out.
    notes: float = 0.08
    hovering: float = 0.35
    resting: float = 0.08
    leaning_back: float = 0.12
    pen_down: float = 0.03
    nudge: float = 0.06
    taking_away: float = 0.012
    new_light: float = 0.04


class Player:
    def __init__(self, paper: Paper, random: np.random.Generator, fps: float, habits: Habits | None = None) -> None:
        self.stage = Stage(paper, random)
        self.stage.hand_at = OUT_OF_VIEW
        self._random = random
        self._fps = fps
        self._habits = habits or Habits()
        self._frames = 0
        self._noted: set[int] = set()

    def whole_game(self) -> Shots:
        paper = self.stage.paper
        places = [place for place in paper.puzzle.rules.layout.cells if not paper.puzzle.givens[place]]
        todo = self._random.permutation([place for place in places if place not in paper.digits]).tolist()
        yield from self.wait(2)
        while todo:
            place = todo.pop(0)
            if place in paper.digits:
                yield from self.mend(place, by_crossing_out=self._happens(self._habits.crossing_out))
            elif place not in self._noted and self._happens(self._habits.notes):
                yield from self.note(place)
                todo.insert(int(self._random.integers(1, 10)), place)
            elif self._happens(self._habits.slip):
                yield from self.write(place, self._wrong_digit(place))
                yield from self.lean_back(2)
                todo.insert(MOVES_BEFORE_MENDING, place)
            else:
                yield from self.write(place, paper.puzzle.solution[place])
            yield from self._between_digits()
        yield from self.lean_back(3)

    def wait(self, seconds: float) -> Shots:
        """No hand is quite still."""
        at = self.stage.hand_at
        for _ in self._steps(seconds):
            self.stage.hand_at = None if at is None else at + self._random.normal(0, 0.6, 2)
            yield self._shot()

    def write(self, place: int, digit: int) -> Shots:
        paper = self.stage.paper
        yield from self._work_in(place)
        if place in self._noted and self._happens(1 / 2):
            paper.rub_out(place, self._random.uniform(0.05, 0.2))
        paper.write(place, digit)
        self.stage.redraw()

    def note(self, place: int) -> Shots:
        paper = self.stage.paper
        yield from self._work_in(place)
        paper.note(place, sorted({paper.puzzle.solution[place], self._wrong_digit(place), self._wrong_digit(place)}))
        self._noted.add(place)
        self.stage.redraw()

    def mend(self, place: int, by_crossing_out: bool, digit: int | None = None) -> Shots:
        """With the right digit, unless another is given. Half of the time the hand lifts in between."""
        paper = self.stage.paper
        digit = digit or paper.puzzle.solution[place]
        yield from self._work_in(place)
        if by_crossing_out:
            paper.cross_out(place, self._random)
        else:
            paper.rub_out(place, self._random.uniform(0.05, 0.2))
        self.stage.redraw()
        if self._happens(1 / 2):
            yield from self.lean_back(1)
        yield from self._work_in(place)
        if by_crossing_out:
            paper.write_small(place, digit, side=self._random.choice((-1, 1)))
        else:
            paper.write(place, digit)
        self.stage.redraw()

    def lean_back(self, seconds: float) -> Shots:
        yield from self.reach(OUT_OF_VIEW)
        yield from self.wait(seconds)

    def reach(self, to: Floats, seconds: float = 0.4) -> Shots:
        start = OUT_OF_VIEW if self.stage.hand_at is None else self.stage.hand_at
        for share in self._steps(seconds):
            self.stage.hand_at = start + (to - start) * share
            yield self._shot()

    def leave_pen(self, seconds: float) -> Shots:
        at = self._somewhere()
        yield from self.reach(at)
        self.stage.pen_at = at
        yield from self.lean_back(seconds)
        yield from self.reach(at)
        self.stage.pen_at = None

    def nudge(self) -> Shots:
        shift = self._random.uniform(-0.5, 0.5, 2) * self.stage.cell
        yield from self._slide(shift, float(np.clip(self.stage.turn + self._random.normal(0, 2), -9, 9)), 0.3)

    def take_away(self, seconds: float) -> Shots:
        yield from self.reach(OUT_OF_VIEW)
        yield from self._slide(np.array([0, 1.5 * SIZE[1]]), self.stage.turn, 0.5)
        yield from self.wait(seconds)
        yield from self._slide(self._random.uniform(-20, 20, 2), self._random.uniform(-8, 8), 0.7)
        yield from self.wait(1)

    def slip_in(self, paper: Paper, hiding: int) -> Shots:
        """Another page comes to lie on this one, to within a sixth of a cell, under a hand that stays on one cell."""
        stage = self.stage
        yield from self.reach(stage.middle_of(hiding) - (0, 2 * stage.cell))
        stage.beneath, stage.paper = stage.paper, paper
        stage.shift = np.array([-SIZE[0], 0.0])
        yield from self._slide(
            self._random.uniform(-0.15, 0.15, 2) * stage.cell, stage.turn, self._random.uniform(0.2, 0.8)
        )
        stage.beneath = None
        yield from self.wait(2)
        yield from self.lean_back(1)

    def change_light(self) -> Shots:
        """A lamp or a cloud, and then the camera's exposure makes up for some of it."""
        self.stage.lamp = self._random.uniform(0.5, 1) * self._random.uniform(0.65, 1, (3, 3))
        self.stage.redraw()
        start, end = self.stage.exposure, min(0.85 / self.stage.lamp.mean(), 1 / self.stage.lamp.max()) ** 0.7
        for share in self._steps(0.6):
            self.stage.exposure = start + (end - start) * share
            yield self._shot()

    def _between_digits(self) -> Shots:
        habits = self._habits
        if self._happens(habits.nudge):
            yield from self.nudge()
        if self._happens(habits.new_light):
            yield from self.change_light()
        if self._happens(habits.taking_away):
            yield from self.take_away(self._random.choice((1, 3, 12)))
        elif self._happens(habits.pen_down):
            yield from self.leave_pen(self._random.uniform(2, 4))
        elif self._happens(habits.leaning_back):
            yield from self.lean_back(self._random.uniform(0.5, 2))
        elif self._happens(habits.resting):
            yield from self.reach(self._somewhere())
            yield from self.wait(self._random.uniform(2, 4))
        elif self._happens(habits.hovering):
            yield from self.reach(self._somewhere(), self._random.uniform(0.5, 1.2))

    def _work_in(self, place: int) -> Shots:
        middle = self.stage.middle_of(place)
        yield from self.reach(middle)
        for _ in self._steps(0.4):
            self.stage.hand_at = middle + self._random.uniform(-0.25, 0.25, 2) * self.stage.cell
            yield self._shot()

    def _slide(self, shift: Floats, turn: float, seconds: float) -> Shots:
        stage = self.stage
        start, first_turn = stage.shift, stage.turn
        for share in self._steps(seconds):
            stage.shift = start + (shift - start) * share
            stage.turn = first_turn + (turn - first_turn) * share
            stage.is_moving = share < 1
            stage.redraw()
            yield self._shot()

    def _steps(self, seconds: float) -> list[float]:
        """For each frame, the share of a movement that is done: it starts and ends slowly."""
        shares = np.linspace(0, 1, max(1, round(seconds * self._fps)) + 1)[1:]
        return [float(share * share * (3 - 2 * share)) for share in shares]

    def _shot(self) -> Shot:
        self._frames += 1
        return self.stage.shot(self._frames / self._fps)

    def _somewhere(self) -> Floats:
        cells = self.stage.paper.puzzle.rules.layout.cells
        return self.stage.middle_of(self._random.choice(cells)) + self._random.uniform(-0.5, 0.5, 2) * self.stage.cell

    def _wrong_digit(self, place: int) -> int:
        puzzle = self.stage.paper.puzzle
        size = puzzle.rules.layout.size
        return (puzzle.solution[place] + int(self._random.integers(size - 1))) % size + 1

    def _happens(self, chance: float) -> bool:
        return bool(self._random.random() < chance)
