"""Backtracking with constraint propagation, for every kind. It looks for a second solution, so `solved` is a proof."""

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from random import Random
from typing import Literal

from edge.puzzle.arithmetic import SumCheck
from edge.puzzle.board import BROKEN, SOLVED, board_for
from edge.puzzle.checks import Check, ConstraintCheck
from edge.puzzle.layout import Digits, with_digits
from edge.puzzle.rules import Constraint, Rules
from edge.puzzle.sums import implied_sums

DEFAULT_GUESSES = 25_000  # Three times what the hardest known 9 x 9 classics take.
LARGEST_IMPLIED_SUM = 6  # In cells. A longer sum costs more to check than it rules out.

Verdict = Literal["solved", "ambiguous", "invalid", "gave_up"]


@dataclass(frozen=True)
class Outcome:
    status: Verdict
    solution: Digits | None = None  # Only when there is exactly one.
    examples: tuple[Digits, ...] = ()  # The solutions found: at most two.
    conflicts: list[int] = field(default_factory=list)  # Givens that clash with each other or with a cage.
    work: int = 0  # Guesses made.


def solve(
    givens: Digits,
    rules: Rules,
    limit: float = DEFAULT_GUESSES,
    seconds: float = math.inf,
    random: Random | None = None,
) -> Outcome:
    """Solves a grid, and gives up rather than pass `limit` guesses or run for more than `seconds`.

    With `random` the guesses are shuffled, which is how the generator comes by its solutions.
    """
    board = board_for(rules)
    state = board.start(givens)
    if state == BROKEN or (rules.parts and rules.conflicts(givens)):
        return Outcome("invalid", conflicts=rules.conflicts(givens))
    search = (_ConstrainedSearch if rules.constraints else _Search)(rules, limit, time.monotonic() + seconds, random)
    placed = [cell * board.size + digit - 1 for cell, digit in enumerate(givens) if digit] if rules.parts else []
    first_two = islice(search.solutions(state, placed), 2)
    found = tuple(with_digits(givens, map(board.placement, candidates)) for candidates in first_two)
    if len(found) == 2:
        return Outcome("ambiguous", examples=found, work=search.work)
    if search.gave_up:
        return Outcome("gave_up", examples=found, work=search.work)
    if found:
        return Outcome("solved", found[0], found, work=search.work)
    return Outcome("invalid", work=search.work)


class _Search:
    def __init__(self, rules: Rules, limit: float, deadline: float, random: Random | None) -> None:
        self.board = board_for(rules)
        self.limit = limit
        self.deadline = deadline
        self.random = random
        self.work = 0
        self.gave_up = False

    def solutions(self, state: int, placed: list[int]) -> Iterator[list[int]]:
        state = self.narrow(state, placed)
        if state == SOLVED:
            yield placed
        elif state != BROKEN:
            options = self.board.options(state, self.next_demand(state))
            if self.random:
                self.random.shuffle(options)
            for candidate in options:
                if self.work >= self.limit or time.monotonic() > self.deadline:
                    self.gave_up = True
                    return
                self.work += 1
                yield from self.solutions(state & self.board.survivors[candidate], [*placed, candidate])

    def narrow(self, state: int, placed: list[int]) -> int:
        """Draws the conclusions that need no guess."""
        return self.board.propagate(state, placed)

    def next_demand(self, state: int) -> int:
        return self.board.tightest(state)


class _ConstrainedSearch(_Search):
    """Also checks the constraints, and guesses first in the cells that have been in the most trouble.

    The constraints are checked first, then the sums that cages imply from the shortest up, and any progress goes back
    to the start. Most killers never need the longer ones, so a check is built only when it is first reached.
    """

    def __init__(self, rules: Rules, limit: float, deadline: float, random: Random | None) -> None:
        super().__init__(rules, limit, deadline, random)
        self._rules = rules
        self._stated = [check for part in rules.parts for check in self._checks_of(part)]
        self._implied: dict[int, list[Check]] = {}
        # A killer's trouble is in its sums. Sparser rules fail mostly in the houses, which then guide the guesses too.
        self._minds_houses = rules.constraints != rules.cages
        self._trouble = [1.0] * rules.layout.places
        for check in self._stated:
            self._blame(check.cells)

    def _checks_of(self, part: Constraint) -> list[Check]:
        sums: list[Check] = [SumCheck(each, self._rules, self.board) for each in part.sums(self._rules)]
        return sums or [ConstraintCheck(part, self._rules, self.board)]

    def narrow(self, state: int, placed: list[int]) -> int:
        board = self.board
        guess = placed[-1:]
        while (state := board.propagate(state, placed)) != BROKEN:
            filled = sum(map(board.cell_bit.__getitem__, placed))
            for checks in self._tiers():
                narrowed = self._checked(checks, state, filled)
                if narrowed != state or state == SOLVED:
                    break
            if narrowed in (state, BROKEN):
                return narrowed
            if time.monotonic() > self.deadline:  # On a large grid, one round of checks can be slow.
                self.gave_up = True
                return BROKEN
            state = narrowed
        if self._minds_houses:
            self._blame([candidate // board.size for candidate in guess])
        return BROKEN

    def _tiers(self) -> Iterator[list[Check]]:
        yield self._stated
        for length in range(1, LARGEST_IMPLIED_SUM + 1) if self._rules.cages else ():
            if length not in self._implied:
                sums = [each for each in implied_sums(self._rules, LARGEST_IMPLIED_SUM) if each.length == length]
                self._implied[length] = [SumCheck(each, self._rules, self.board) for each in sums]
                for check in self._implied[length]:
                    self._blame(check.cells)
            yield self._implied[length]

    def _checked(self, checks: list[Check], state: int, filled: int) -> int:
        cell_fields = self.board.cell_fields
        cell_state = state & cell_fields | filled
        for check in checks:
            bits = check.ruled_out(cell_state)
            if bits == BROKEN:
                self._blame(check.cells)
                return BROKEN
            if gone := state & bits:
                state ^= gone
                cell_state = state & cell_fields | filled
        return state

    def next_demand(self, state: int) -> int:
        """The one with the most trouble for each of its candidates."""
        board = self.board
        trouble = self._trouble
        fields = state & board.cell_fields
        top, best = 0.0, 0
        for cell in sorted(range(len(trouble)), key=trouble.__getitem__, reverse=True):
            if trouble[cell] < 2 * top:  # An open cell has at least two candidates.
                break
            if count := (fields >> cell * board.field_bits & board.all_digits).bit_count():
                score = trouble[cell] / count
                if score > top or (score == top and cell < best):
                    top, best = score, cell
        if self._minds_houses and len(board.options(state, best)) > 2:
            for demand, one, other in board.pairs(state):
                score = (trouble[one // board.size] + trouble[other // board.size]) / 4
                if score > top:
                    top, best = score, demand
        return best

    def _blame(self, cells: Sequence[int]) -> None:
        for cell in cells:
            self._trouble[cell] += 1 / len(cells)
