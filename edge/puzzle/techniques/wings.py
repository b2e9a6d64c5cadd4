"""Wings: a few cells with few digits, of which one must hold a certain digit."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from edge.puzzle.rules import House
from edge.puzzle.techniques.base import Deduction, Technique
from edge.puzzle.techniques.position import Position
from edge.puzzle.techniques.subsets import tight_groups
from edge.puzzle.techniques.tables import Candidates, members
from edge.puzzle.techniques.words import Words, capital, spelt


def _cells_with(position: Position, count: int) -> list[int]:
    """The cells that have so many digits left."""
    return [cell for cell, mask in position.notes.items() if mask.bit_count() == count]


class PivotWing(Technique):
    """A pivot sees two cells of two digits each. It has two digits in an XY-wing, and three in an XYZ-wing."""

    def __init__(self, pivot_digits: int, rating: float) -> None:
        self._pivot_digits = pivot_digits
        self.rating = rating
        letters = "XYZ"[:pivot_digits]
        self.name = f"{letters.lower()}_wing"
        self.idea = (
            f"an {letters}-wing: a cell with {spelt(pivot_digits)} digits left that sees two cells with two each"
        )

    def find(self, position: Position) -> Iterator[Deduction]:
        tables = position.tables
        notes = position.notes
        pairs = _cells_with(position, 2)
        for pivot in _cells_with(position, self._pivot_digits):
            near = [cell for cell in pairs if cell in tables.rules.peers[pivot] and notes[cell] & notes[pivot]]
            for first, second in combinations(near, 2):
                shared = notes[first] & notes[second]
                if shared.bit_count() != 1 or notes[pivot] | shared != notes[first] | notes[second]:
                    continue
                cells = tables.in_cells((pivot, first, second))
                ends = cells & position.open & tables.of_digit(shared.bit_length())
                if removes := position.open & tables.seen_by_all(ends):
                    parts = [position.open & tables.in_cells([cell]) for cell in (pivot, first, second)]
                    reason = partial(self._reason, parts, ends)
                    yield Deduction(self, reason, cells & position.open, position.absent(cells), removes)

    @staticmethod
    def _reason(parts: list[Candidates], ends: Candidates, words: Words) -> Iterator[str]:
        pivot, first, second = parts
        tables = words.tables
        yield f"{capital(words.cells(pivot))} is {words.digits(pivot, 'or')}."
        for wing, verb in ((first, "sees"), (second, "also sees")):
            link = wing & ~ends
            for start in members(pivot & tables.seen_by_all(link)):
                words.arrow(start, members(link)[0], dashed=True)
            yield f"It {verb} {words.cells(wing, ringed=True)}, which is {words.digits(wing, 'or')}."
        yield f"Whichever it is, {words.digit_of(ends)} goes in {words.cells(ends, 'or')}."


class WWing(Technique):
    name = "w_wing"
    idea = "a W-wing: two cells with the same two digits, which together see all the places of one of them"
    rating = 5.5

    def find(self, position: Position) -> Iterator[Deduction]:
        tables = position.tables
        for first, second in combinations(_cells_with(position, 2), 2):
            if position.notes[first] != position.notes[second]:
                continue
            cells = tables.in_cells((first, second))
            both = cells & position.open
            for shift in members(position.notes[first]):
                linked = both & tables.of_digit(shift + 1)
                if not (removes := position.open & tables.seen_by_all(both ^ linked)):
                    continue
                one, other = map(tables.rivals, members(linked))
                for house, demands in tables.house_demands.items():
                    left = demands[shift].candidates & position.open
                    if left and not left & ~(one | other):
                        needs = position.absent(cells | demands[shift].candidates)
                        yield Deduction(self, partial(self._reason, both, linked, house), both | left, needs, removes)

    @staticmethod
    def _reason(both: Candidates, linked: Candidates, house: House, words: Words) -> Iterator[str]:
        digit = words.digit_of(linked)
        yield f"{capital(words.cells(both))} are each {words.digits(both, 'or')}."
        yield f"If both were {digit}, it would have no place in {words.house(house)}."
        yield f"So one of them is {words.digit_of(both ^ linked)}."


class SetWing(Technique):
    """A cell with two digits, and some cells of a house with one digit more than there are cells."""

    def __init__(self, count: int, rating: float) -> None:
        self._count = count
        self.rating = rating
        letters = "UVWXYZ"[-count - 1 :]
        self.name = f"{letters.lower()}_wing"
        self.idea = (
            f"a {letters}-wing: {spelt(count)} cells with {spelt(count + 1)} digits, and a cell with two of them"
        )

    def find(self, position: Position) -> Iterator[Deduction]:
        tables = position.tables
        pairs = _cells_with(position, 2)
        for house in tables.rules.houses:
            position.effort.check_time()
            empty = [cell for cell in house.cells if cell in position.notes]
            outside = [cell for cell in pairs if cell not in empty and not tables.rules.peers[cell].isdisjoint(empty)]
            for chosen, digits in tight_groups([position.notes[cell] for cell in empty], self._count, self._count + 1):
                group = tables.in_cells(empty[index] for index in chosen)
                for cell in outside:
                    if not position.notes[cell] & ~digits:
                        yield from self._with_cell(position, group, tables.cell_demands[cell].candidates)

    def _with_cell(self, position: Position, group: Candidates, cell: Candidates) -> Iterator[Deduction]:
        tables = position.tables
        inside = group & position.open
        pair = cell & position.open
        for link in members(pair):
            if inside & tables.of_digit(tables.digit(link)) & ~tables.rivals(link):
                continue
            other = pair ^ 1 << link
            ends = other | inside & tables.of_digit(tables.digit(other.bit_length() - 1))
            if removes := position.open & tables.seen_by_all(ends):
                reason = partial(self._reason, inside, pair, ends)
                yield Deduction(self, reason, inside | pair, position.absent(group | cell), removes)

    @staticmethod
    def _reason(inside: Candidates, pair: Candidates, ends: Candidates, words: Words) -> Iterator[str]:
        yield f"{capital(words.cells(inside))} can hold only {words.digits(inside)}, and need all but one of those."
        holds = f"{capital(words.cells(pair, ringed=True))} is {words.digits(pair, 'or')}"
        yield f"{holds}, and as {words.digit_of(pair & ~ends)} it takes that digit from them."
        yield f"Either way, {words.digit_of(ends)} goes in {words.cells(ends, 'or')}."
