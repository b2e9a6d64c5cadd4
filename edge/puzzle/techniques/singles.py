"""Techniques that place a digit: some demand has one candidate left."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from edge.puzzle.techniques.base import Deduction, Technique
from edge.puzzle.techniques.position import Position
from edge.puzzle.techniques.tables import Candidates, Demand, Tables
from edge.puzzle.techniques.words import Words, capital


class Single(Technique):
    @abstractmethod
    def demands(self, tables: Tables) -> list[Demand]:
        """The demands that it looks at."""

    def find(self, position: Position) -> Iterator[Deduction]:
        # People see a single first where few cells are empty.
        lone = sorted(self._lone(position), key=lambda single: _empty_cells(position, single[0]))
        return (_last_of(self, position, demand, left) for demand, left in lone)

    def sweep(self, position: Position) -> Position:
        """It goes on until none is left. Every scan is rated, so this loop makes no object for a step."""
        left_by = position.tables.left_by
        possible, placed = position.possible, position.placed
        unmet = [demand.candidates for demand in self.demands(position.tables) if not demand.candidates & placed]
        while True:
            waiting = []
            for candidates in unmet:
                if (left := candidates & possible).bit_count() != 1:
                    waiting.append(candidates)
                elif not left & placed:
                    placed |= left
                    possible &= left_by(left.bit_length() - 1)
            if len(waiting) == len(unmet):
                break
            unmet = waiting
        return position if placed == position.placed else replace(position, possible=possible, placed=placed)

    def _lone(self, position: Position) -> list[tuple[Demand, Candidates]]:
        candidates = position.open
        demands = self.demands(position.tables)
        return [(demand, left) for demand in demands if (left := demand.candidates & candidates).bit_count() == 1]


class HiddenSingle(Single):
    name = "hidden_single"
    idea = "a hidden single: a digit that has only one place left"

    def __init__(self, in_regions: bool) -> None:
        self._in_regions = in_regions
        self.rating = 1.2 if in_regions else 1.5

    def demands(self, tables: Tables) -> list[Demand]:
        return tables.region_demands if self._in_regions else tables.line_demands


class LastCell(Technique):
    name = HiddenSingle.name
    rating = 1.0
    is_special_case = True
    idea = "a last empty cell, which takes the one digit that is missing"

    def find(self, position: Position) -> Iterator[Deduction]:
        tables = position.tables
        for house, whole in tables.in_houses.items():
            if (whole & position.placed).bit_count() == len(house.cells) - 1:
                for demand in tables.house_demands[house]:
                    if left := demand.candidates & position.open:
                        yield _last_of(self, position, demand, left)


class NakedSingle(Single):
    name = "naked_single"
    idea = "a naked single: a cell in which only one digit still fits"
    rating = 2.3

    def demands(self, tables: Tables) -> list[Demand]:
        return list(tables.cell_demands.values())


def _last_of(technique: Technique, position: Position, demand: Demand, left: Candidates) -> Deduction:
    rivals = position.tables.struck_by(left)
    reason = partial(_reason, demand, left)
    return Deduction(technique, reason, left, demand.candidates ^ left, rivals, left, demand.house)


def _reason(demand: Demand, left: Candidates, words: Words) -> Iterator[str]:
    if demand.house:
        yield f"The only place for {words.digit_of(left)} in {words.house(demand.house)} is {words.cells(left)}."
    else:
        yield f"{capital(words.cells(left))} can only be {words.digit_of(left)}: every other digit is ruled out there."


def _empty_cells(position: Position, demand: Demand) -> int:
    house = demand.house
    return len(house.cells) - (position.tables.in_houses[house] & position.placed).bit_count() if house else 0
