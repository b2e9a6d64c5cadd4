"""Subsets and fish: some demands have, between them, only as many places as there are demands."""

from collections.abc import Iterator, Sequence
from functools import partial

from edge.puzzle.rules import House
from edge.puzzle.techniques.base import Deduction, Technique
from edge.puzzle.techniques.position import Position
from edge.puzzle.techniques.tables import Candidates, members, union
from edge.puzzle.techniques.words import Words, capital, spelt

_SUBSETS = {2: "pair", 3: "triple", 4: "quad"}
_FISH = {2: ("x_wing", "an X-wing"), 3: ("swordfish", "a swordfish"), 4: ("jellyfish", "a jellyfish")}


def tight_groups(masks: Sequence[int], count: int, width: int) -> list[tuple[tuple[int, ...], int]]:
    """Each choice of `count` masks that have `width` bits between them: their indexes, and those bits."""
    small = [(index, mask) for index, mask in enumerate(masks) if 0 < mask.bit_count() <= width]
    if len(small) < count:
        return []
    groups: list[tuple[tuple[int, ...], int]] = [((index,), mask) for index, mask in small]
    for _ in range(count - 1):
        groups = [
            ((*chosen, index), bits | mask)
            for chosen, bits in groups
            for index, mask in small
            if index > chosen[-1] and (bits | mask).bit_count() <= width
        ]
    return [(chosen, bits) for chosen, bits in groups if bits.bit_count() == width]


class NakedSubset(Technique):
    def __init__(self, count: int, rating: float) -> None:
        self._count = count
        self.rating = rating
        self.name = f"naked_{_SUBSETS[count]}"
        self.idea = f"a naked {_SUBSETS[count]}: {spelt(count)} cells with only {spelt(count)} digits between them"

    def find(self, position: Position) -> Iterator[Deduction]:
        tables = position.tables
        for house in tables.rules.houses:
            empty = [cell for cell in house.cells if cell in position.notes]
            if len(empty) <= self._count:
                continue
            for chosen, digits in tight_groups([position.notes[cell] for cell in empty], self._count, self._count):
                inside = tables.in_cells(empty[index] for index in chosen)
                if removes := position.open & tables.of_digit(1, empty) * digits & ~inside:
                    pattern = inside & position.open
                    needs = inside & ~(tables.of_digit(1) * digits)
                    yield Deduction(self, partial(self._reason, house, pattern), pattern, needs, removes, house=house)

    @staticmethod
    def _reason(house: House, pattern: Candidates, words: Words) -> Iterator[str]:
        holds = f"{capital(words.cells(pattern))} can hold only {words.digits(pattern)}"
        yield f"{holds}, so those digits go nowhere else in {words.house(house)}."


class HiddenSubset(Technique):
    def __init__(self, count: int, rating: float) -> None:
        self._count = count
        self.rating = rating
        self.name = f"hidden_{_SUBSETS[count]}"
        self.idea = f"a hidden {_SUBSETS[count]}: {spelt(count)} digits that fit only in the same {spelt(count)} cells"

    def find(self, position: Position) -> Iterator[Deduction]:
        tables = position.tables
        for house, demands in tables.house_demands.items():
            places = [(demand.candidates & position.open) >> shift for shift, demand in enumerate(demands)]
            for chosen, cells in tight_groups(places, self._count, self._count):
                digits = union(demands[index].candidates for index in chosen)
                inside = cells * tables.all_digits
                if removes := position.open & inside & ~digits:
                    pattern = digits & position.open
                    reason = partial(self._reason, house, pattern)
                    yield Deduction(self, reason, pattern, digits & ~inside, removes, house=house)

    @staticmethod
    def _reason(house: House, pattern: Candidates, words: Words) -> Iterator[str]:
        fit = f"In {words.house(house)}, {words.digits(pattern)} fit only in {words.cells(pattern)}"
        yield f"{fit}, so nothing else goes there."


class Fish(Technique):
    def __init__(self, count: int, rating: float) -> None:
        self._count = count
        self.rating = rating
        self.name, title = _FISH[count]
        lines = spelt(count)
        self.idea = (
            f"{title}: a digit that in {lines} rows fits only in the same {lines} columns, or the other way round"
        )

    def find(self, position: Position) -> Iterator[Deduction]:
        for rows, columns in position.tables.squares:
            yield from self._among(position, rows, columns)
            yield from self._among(position, columns, rows)

    def _among(self, position: Position, lines: list[House], across: list[House]) -> Iterator[Deduction]:
        tables = position.tables
        demands = [tables.house_demands[line] for line in lines]
        starts = [line.cells[0] * tables.stride for line in lines]
        crossings = [(cell - lines[0].cells[0]) * tables.stride for cell in lines[0].cells]
        for shift in range(len(tables.digits)):
            # Parallel lines have the same bits once each is moved to the start.
            places = [
                (demand[shift].candidates & position.open) >> start + shift
                for demand, start in zip(demands, starts, strict=True)
            ]
            for chosen, bits in tight_groups(places, self._count, self._count):
                covers = [across[crossings.index(bit)] for bit in members(bits)]
                base = union(demands[index][shift].candidates for index in chosen)
                cover = union(tables.house_demands[line][shift].candidates for line in covers)
                if removes := position.open & cover & ~base:
                    pattern = base & position.open
                    reason = partial(self._reason, [lines[index] for index in chosen], covers, pattern)
                    yield Deduction(self, reason, pattern, base & ~cover, removes)

    @staticmethod
    def _reason(lines: list[House], covers: list[House], pattern: Candidates, words: Words) -> Iterator[str]:
        fits = f"In {words.houses(lines)}, {words.digit_of(pattern)} fits only"
        yield f"{fits} in {words.houses(covers)}, so it goes nowhere else in those {covers[0].role}s."
