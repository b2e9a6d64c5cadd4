"""Climbs the ladder from a position: to the next digit, or to the end."""

import time
from collections.abc import Iterator, Sequence
from functools import partial

from edge.puzzle.techniques.base import Deduction, Technique, only_needed
from edge.puzzle.techniques.ladder import LADDER, SHORT_CUT, SINGLES_FIRST
from edge.puzzle.techniques.position import OutOfTime, Position
from edge.puzzle.techniques.tables import Candidates, members
from edge.puzzle.techniques.words import Words

HINT_SECONDS = 4.0  # Of processor time, for the way to one digit.
PATIENT_SHARE = 0.5  # After this share of the time, any argument will do.


class Reveal(Technique):
    """Gives a digit away, in a cell that has the fewest candidates. It is not on the ladder."""

    name = "reveal"
    idea = "a cell to guess in: no reason was found in time for any digit"
    rating = 0.0  # It has none.

    def find(self, position: Position) -> Iterator[Deduction]:
        tables = position.tables
        true = members(position.open & position.effort.solution)
        for candidate in sorted(true, key=lambda each: position.notes[tables.cell(each)].bit_count()):
            digit = 1 << candidate
            yield Deduction(self, partial(self._reason, candidate), digit, 0, tables.struck_by(digit), digit)

    @staticmethod
    def _reason(candidate: int, words: Words) -> Iterator[str]:
        yield f"No reason was found in time, so one cell is revealed: {words.is_true(candidate)}."


def to_next_digit(position: Position, seconds: float = HINT_SECONDS, avoided: Candidates = 0) -> list[Deduction]:
    """The last step places a digit: outside `avoided`, if any single is."""
    return only_needed(_climb(position, SINGLES_FIRST, seconds, avoided)[0])


def to_the_end(position: Position, seconds: float = HINT_SECONDS) -> list[Deduction]:
    """Without the eliminations that lead nowhere."""
    return only_needed(list(every_step(position, seconds)))


def every_step(position: Position, seconds: float = HINT_SECONDS) -> Iterator[Deduction]:
    """To the end, always by the step that rates lowest. Eliminations are remembered; `seconds` is for each digit."""
    while position.open:
        steps, position = _climb(position, LADDER, seconds)
        yield from steps


def _climb(
    position: Position, ladder: Sequence[Technique], seconds: float, avoided: Candidates = 0
) -> tuple[list[Deduction], Position]:
    started = time.thread_time()
    steps = []
    for techniques, share in ((ladder, PATIENT_SHARE), (SHORT_CUT, 1.0)):
        position.effort.deadline = started + share * seconds
        try:
            while step := _easiest(position, techniques, avoided):
                steps.append(step)
                position = position.after(step.removes, step.places)
                if step.places:
                    return steps, position
                position.effort.check_time()
        except OutOfTime:
            continue
        break
    step = next(Reveal().find(position))
    return [*steps, step], position.after(placed=step.places)


def _easiest(position: Position, ladder: Sequence[Technique], avoided: Candidates) -> Deduction | None:
    second_best = None
    for technique in ladder:
        for step in technique.find(position):
            if not step.places & avoided:
                return step if step.places else second_best or step
            second_best = second_best or step
    return second_best
