"""Locked candidates, and the eliminations that a person sees without notes because they give a digit at once."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from edge.puzzle.rules import House, Rules
from edge.puzzle.techniques.base import Deduction, Technique
from edge.puzzle.techniques.position import Position
from edge.puzzle.techniques.tables import Candidates, members
from edge.puzzle.techniques.words import Words


class LockedCandidates(Technique):
    """A digit's places in one house all lie in a second. From a region it is called pointing, and else claiming."""

    name = "locked_candidates"
    idea = "locked candidates: a digit whose places in one row, column or box all lie in another"

    def __init__(self, pointing: bool) -> None:
        self._pointing = pointing
        self.rating = 2.6 if pointing else 2.8

    def find(self, position: Position) -> Iterator[Deduction]:
        candidates = position.open
        for house, overlaps in position.tables.overlaps.items():
            if (house.role == "region") != self._pointing:
                continue
            for demand in position.tables.house_demands[house]:
                if not (left := demand.candidates & candidates):
                    continue
                for other, in_other in overlaps:
                    if left & in_other != left:
                        continue
                    same_digit = position.tables.of_digit(position.tables.digit(left.bit_length() - 1))
                    if removes := candidates & in_other & same_digit & ~left:
                        reason = partial(self._reason, house, other, left)
                        yield Deduction(self, reason, left, demand.candidates ^ left, removes, house=house)

    @staticmethod
    def _reason(house: House, other: House, left: Candidates, words: Words) -> Iterator[str]:
        fits = f"In {words.house(house)}, {words.digit_of(left)} fits only in {words.cells(left)}"
        yield f"{fits}, so it goes nowhere else in {words.house(other)}."


class SeenByAll(Technique):
    """Locked candidates across several houses or cages, which irregular regions and diagonals allow."""

    name = "common_peer"
    idea = "a cell that sees every place that a digit has left in one row, column or region"
    rating = 2.9

    def applies_to(self, rules: Rules) -> bool:
        """With only rows, columns and boxes, it finds nothing that locked candidates do not."""
        return not rules.box or bool(rules.constraints) or len(rules.houses) > 3 * rules.layout.size

    def find(self, position: Position) -> Iterator[Deduction]:
        for demand, left in position.unmet:
            if demand.house and (removes := position.open & position.tables.seen_by_all(left)):
                reason = partial(self._reason, demand.house, left)
                yield Deduction(self, reason, left, demand.candidates ^ left, removes, house=demand.house)

    @staticmethod
    def _reason(house: House, left: Candidates, words: Words) -> Iterator[str]:
        fits = f"In {words.house(house)}, {words.digit_of(left)} fits only in {words.cells(left)}"
        yield f"{fits}, so it goes in no cell that sees all of those."


class Direct(Technique):
    """Another technique, where it leaves a hidden single at once: in its own house, or in one of its own sort."""

    is_special_case = True

    def __init__(self, technique: Technique, rating: float) -> None:
        self._technique = technique
        self.name = technique.name
        self.idea = technique.idea
        self.rating = rating

    def find(self, position: Position) -> Iterator[Deduction]:
        for found in self._technique.find(position):
            if self._leaves_a_single(position, found):
                yield replace(found, technique=self)

    @staticmethod
    def _leaves_a_single(position: Position, found: Deduction) -> bool:
        assert found.house
        rest = position.open & ~found.removes
        is_within = not found.removes & ~position.tables.in_cells(found.house.cells)
        for candidate in members(found.removes):
            for demand in position.tables.demands_of(candidate):
                if demand.house and (demand.candidates & rest).bit_count() == 1:
                    is_near = demand.house is found.house if is_within else demand.house.role == found.house.role
                    if is_near:
                        return True
        return False
