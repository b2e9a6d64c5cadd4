"""Patterns in the places of one digit."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from edge.puzzle.rules import House
from edge.puzzle.techniques.base import Deduction, Technique
from edge.puzzle.techniques.position import Position
from edge.puzzle.techniques.tables import Candidates, members, union
from edge.puzzle.techniques.words import Words


class _Fork(NamedTuple):
    """A digit's places in a house, in two parts: it is in one or the other."""

    house: House
    near: Candidates
    far: Candidates
    absent: Candidates


class TwoForks(Technique):
    """Two forks whose near parts see each other. One of the far parts then holds the digit."""

    grouped = False  # Whether a part may be several cells.

    @abstractmethod
    def suits(self, first: House, second: House) -> bool:
        """Whether forks in these houses go by this technique's name."""

    def find(self, position: Position) -> Iterator[Deduction]:
        seen_by_all = position.tables.seen_by_all
        for forks in self._forks(position).values():
            sights = [(fork, seen_by_all(fork.near), seen_by_all(fork.far) & position.open) for fork in forks]
            for index, (first, near_sees, first_sees) in enumerate(sights):
                for second, _, second_sees in sights[index + 1 :]:
                    removes = first_sees & second_sees
                    if removes and second.near & near_sees == second.near and self.suits(first.house, second.house):
                        pattern = first.near | first.far | second.near | second.far
                        reason = partial(self._reason, first, second)
                        yield Deduction(self, reason, pattern, first.absent | second.absent, removes)

    def _forks(self, position: Position) -> dict[int, list[_Fork]]:
        forks: dict[int, list[_Fork]] = {}
        for demand, left in position.unmet if self.grouped else position.either_or:
            if demand.house is None:
                continue
            if left.bit_count() == 2:
                parts = {left & -left}
            else:
                parts = {left & other for _, other in position.tables.overlaps[demand.house]} - {0, left}
            found = forks.setdefault(position.tables.digit(left.bit_length() - 1), [])
            for part in sorted(parts | {left ^ part for part in parts}):
                found.append(_Fork(demand.house, part, left ^ part, demand.candidates ^ left))
        return forks

    @staticmethod
    def _reason(first: _Fork, second: _Fork, words: Words) -> Iterator[str]:
        digit = words.digit_of(first.near)
        for fork in (first, second):
            yield f"In {words.house(fork.house)}, {digit} fits only in {words.cells(fork.near | fork.far)}."
        ends = [members(part)[0] for part in (first.far, first.near, second.near, second.far)]
        for number, (start, end) in enumerate(pairwise(ends)):
            words.arrow(start, end, dashed=number == 1)
        near = f"{words.cells(first.near, 'or')} and in {words.cells(second.near, 'or', ringed=True)}"
        yield f"It cannot be both in {near}."
        yield f"So it is in {words.cells(first.far | second.far, 'or')}."


class Skyscraper(TwoForks):
    name = "skyscraper"
    idea = "a skyscraper: a digit with two places in each of two parallel lines, one of each being level"
    rating = 4.0

    def suits(self, first: House, second: House) -> bool:
        return first.role == second.role and first.role in ("row", "column")


class Kite(TwoForks):
    name = "two_string_kite"
    idea = "a two-string kite: a digit with two places in a row and two in a column, one of each seeing the other"
    rating = 4.1

    def suits(self, first: House, second: House) -> bool:
        return {first.role, second.role} == {"row", "column"}


class TurbotFish(TwoForks):
    name = "turbot_fish"
    idea = "a turbot fish: a digit with two pairs of places, one of each pair seeing the other"
    rating = 4.2

    def suits(self, first: House, second: House) -> bool:
        return True


class GroupedTurbotFish(TurbotFish):
    name = "grouped_turbot_fish"
    idea = "an empty rectangle or the like: a digit in two pairs of groups, one of each seeing the other"
    rating = 4.3
    grouped = True


class Colouring(Technique):
    """Places that are joined as either-or pairs take two colours in turn, and all of one colour are true."""

    name = "colouring"
    idea = "colouring: mark in two colours, by turns, the places of a digit wherever it has only two"
    rating = 5.4

    def find(self, position: Position) -> Iterator[Deduction]:
        rivals = position.tables.rivals
        pairs = {left: demand.candidates ^ left for demand, left in position.either_or if demand.house}
        while pairs:
            colours, needs = self._take_cluster(pairs)
            sights = [union(map(rivals, members(colour))) for colour in colours]
            clashing = union(colour for colour, sees in zip(colours, sights, strict=True) if colour & sees)
            if removes := clashing or position.open & sights[0] & sights[1]:
                reason = partial(self._reason, colours, bool(clashing))
                yield Deduction(self, reason, colours[0] | colours[1], needs, removes)

    @staticmethod
    def _take_cluster(pairs: dict[Candidates, Candidates]) -> tuple[list[Candidates], Candidates]:
        """Takes out of `pairs` all that are joined to the first, and gives their two colours and what they need."""
        start = next(iter(pairs))
        colours = [start & -start, 0]
        needs = 0
        while touching := [pair for pair in pairs if pair & (colours[0] | colours[1])]:
            for pair in touching:
                known = 0 if pair & colours[0] else 1
                colours[1 - known] |= pair & ~colours[known]
                needs |= pairs.pop(pair)
        return colours, needs

    @staticmethod
    def _reason(colours: list[Candidates], clash: bool, words: Words) -> Iterator[str]:
        digit = words.digit_of(colours[0])
        yield f"Follow {digit} wherever it has only two places."
        yield f"It is either in all of {words.cells(colours[0])}, or in all of {words.cells(colours[1], ringed=True)}."
        yield "Two cells of one set see each other." if clash else "No cell that sees both sets can hold it."
