"""The board with its candidates, at one moment of a solve."""

import math
import time
from dataclasses import dataclass, field
from functools import cached_property

from edge.puzzle.checks import Check
from edge.puzzle.layout import Digits
from edge.puzzle.rules import Rules
from edge.puzzle.sums import Sum
from edge.puzzle.techniques.tables import Candidates, Demand, Tables, members, tables_for, union


class OutOfTime(Exception):
    """The search for a step has used up its processor time."""


@dataclass
class Effort:
    """What the positions of one solve share. It belongs to one thread."""

    solution: Candidates = 0  # Never a reason for a step. It only saves trying to refute what is true.
    deadline: float = math.inf  # On the clock of `time.thread_time`, so that a busy machine gives the same hints.
    checks: dict[Sum | int, Check] = field(default_factory=dict)  # For each sum, and for each clue by its number.

    def check_time(self) -> None:
        if time.thread_time() > self.deadline:
            raise OutOfTime


@dataclass(frozen=True)
class Position:
    tables: Tables
    possible: Candidates  # It includes the placed ones.
    placed: Candidates
    effort: Effort

    @classmethod
    def of(cls, digits: Digits, rules: Rules, solution: Digits = ()) -> "Position":
        """With every candidate that no digit in its houses or its cage rules out."""
        tables = tables_for(rules)
        placed, true = (
            sum(1 << tables.candidate(cell, digit) for cell, digit in enumerate(grid) if digit)
            for grid in (digits, solution)
        )
        return cls(tables, tables.everything, 0, Effort(true)).after(placed=placed)

    def after(self, removed: Candidates = 0, placed: Candidates = 0) -> "Position":
        possible = self.possible & ~removed
        for candidate in members(placed):
            possible &= self.tables.left_by(candidate)
        return Position(self.tables, possible, self.placed | placed, self.effort)

    @cached_property
    def open(self) -> Candidates:
        """The candidates of the empty cells."""
        return self.possible & ~self.placed

    @cached_property
    def notes(self) -> dict[int, int]:
        """For each empty cell, a bit for each digit that it can hold. The lowest bit is the digit 1."""
        tables = self.tables
        masks = ((cell, self.open >> cell * tables.stride & tables.all_digits) for cell in tables.cell_demands)
        return {cell: mask for cell, mask in masks if mask}

    @cached_property
    def unmet(self) -> list[tuple[Demand, Candidates]]:
        """Each demand that no digit meets yet, with the candidates that it has left."""
        candidates = self.open
        return [(demand, left) for demand in self.tables.demands if (left := demand.candidates & candidates)]

    @cached_property
    def either_or(self) -> list[tuple[Demand, Candidates]]:
        """The demands with two candidates left, of which one is true. Solvers call them strong links."""
        return [(demand, left) for demand, left in self.unmet if left.bit_count() == 2]

    @cached_property
    def decisive(self) -> Candidates:
        """The candidates whose removal lets a digit be written at once."""
        return union(left for _, left in self.either_or)

    @cached_property
    def suspects(self) -> list[int]:
        """The candidates that are worth trying to refute, the decisive ones first."""
        false = self.open & ~self.effort.solution
        return members(false & self.decisive) + members(false & ~self.decisive)

    def absent(self, candidates: Candidates) -> Candidates:
        return candidates & ~self.possible
