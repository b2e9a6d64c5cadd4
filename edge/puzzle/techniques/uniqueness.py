"""Techniques that rest on the puzzle having one solution: a candidate that would leave it two is false."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import partial
from itertools import combinations

from edge.puzzle.rules import House, Rules
from edge.puzzle.techniques.base import Deduction, Technique
from edge.puzzle.techniques.position import Position
from edge.puzzle.techniques.tables import Candidates, members
from edge.puzzle.techniques.words import Words


def _can_swap(rules: Rules, one: set[int], other: set[int]) -> bool:
    """Whether two digits could change places between these cells, with no house or cage the wiser."""
    return all(len(one.intersection(cells)) == len(other.intersection(cells)) for cells in rules.groups)


class UniqueRectangle(Technique):
    name = "unique_rectangle"
    idea = "a unique rectangle: four cells that must not all be left with the same two digits"
    rating = 4.5

    @abstractmethod
    def ways_out(self, position: Position, corners: Candidates, deadly: Candidates) -> Iterator[Deduction]:
        """For a rectangle with these candidates in all, which must not be filled from the `deadly` ones alone."""

    def find(self, position: Position) -> Iterator[Deduction]:
        tables = position.tables
        notes = position.notes if tables.rules.allows_uniqueness else {}
        columns = tables.rules.layout.columns
        for cell, pair in notes.items():
            if pair.bit_count() != 2:
                continue
            alike = [peer for peer in sorted(tables.rules.peers[cell]) if notes.get(peer, 0) & pair == pair]
            for beside in (peer for peer in alike if peer // columns == cell // columns):
                for below in (peer for peer in alike if peer % columns == cell % columns):
                    opposite = below + beside - cell
                    if notes.get(opposite, 0) & pair != pair or pair not in (notes[beside], notes[below]):
                        continue
                    if _can_swap(tables.rules, {cell, opposite}, {beside, below}):
                        ones = tables.of_digit(1, (cell, beside, below, opposite))
                        yield from self.ways_out(position, ones * tables.all_digits, ones * pair)

    @staticmethod
    def danger(deadly: Candidates, words: Words) -> str:
        return (
            f"If {words.cells(deadly)} held only {words.digits(deadly)}, "
            "those could be swapped, and the puzzle would have two solutions."
        )


class RectangleWithOneWayOut(UniqueRectangle):
    """Types 1 and 2: the other candidates are all in one cell, or all of one digit."""

    def ways_out(self, position: Position, corners: Candidates, deadly: Candidates) -> Iterator[Deduction]:
        extra = corners & position.open & ~deadly
        if extra and (removes := position.open & position.tables.seen_by_all(extra)):
            yield Deduction(self, partial(self._reason, deadly, extra), deadly, position.absent(corners), removes)

    def _reason(self, deadly: Candidates, extra: Candidates, words: Words) -> Iterator[str]:
        yield self.danger(deadly, words)
        yield f"So {words.cells(extra, 'or')} is {words.digits(extra, 'or')}."


class RectangleWithLockedDigit(UniqueRectangle):
    """Type 4: one of the two digits must be in the two cells that have other candidates, so the second cannot be."""

    def ways_out(self, position: Position, corners: Candidates, deadly: Candidates) -> Iterator[Deduction]:
        tables = position.tables
        roof = tables.in_cells(tables.cells(corners & position.open & ~deadly))
        if (roof & deadly).bit_count() != 4:
            return
        for demand, left in position.either_or:
            if demand.house and left & roof & deadly == left:
                needs = position.absent(corners & ~roof | demand.candidates)
                reason = partial(self._reason, deadly, demand.house, left)
                yield Deduction(self, reason, deadly, needs, roof & deadly ^ left)

    def _reason(self, deadly: Candidates, house: House, left: Candidates, words: Words) -> Iterator[str]:
        yield self.danger(deadly, words)
        fits = f"In {words.house(house)}, {words.digit_of(left)} fits only in {words.cells(left)}"
        yield f"{fits}, and the other two corners have no other digits."


class UniversalGrave(Technique):
    """If every demand had two candidates left, those not in one solution would make a second, under plain rules."""

    name = "bug"
    idea = "a bivalue universal grave: nearly every empty cell has two digits left, and it cannot be all of them"
    rating = 5.6

    def find(self, position: Position) -> Iterator[Deduction]:
        tables = position.tables
        crowded = position.open & tables.in_cells(cell for cell, mask in position.notes.items() if mask.bit_count() > 2)
        if tables.rules.constraints or not 0 < len(tables.cells(crowded)) <= 3:
            return
        spare = members(crowded & ~position.decisive)
        for extra in map(sum, combinations([1 << each for each in spare], len(tables.cells(crowded)))):
            is_grave = all((left & ~extra).bit_count() == 2 for _, left in position.unmet)
            if is_grave and (removes := position.open & tables.seen_by_all(extra)):
                yield Deduction(self, partial(self._reason, extra), extra, position.absent(tables.everything), removes)

    @staticmethod
    def _reason(extra: Candidates, words: Words) -> Iterator[str]:
        yield f"Suppose that {' and '.join(map(words.is_false, members(extra)))}."
        yield "Then every empty cell has two digits left, and every missing digit has two places."
        yield "A puzzle like that never has just one solution."
        yield f"So {' or '.join(map(words.is_true, members(extra)))}."
