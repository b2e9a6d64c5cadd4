"""What the techniques look up about one puzzle's rules.

A *candidate* is a digit in a cell, numbered as its bit is in the cells' fields of a `Board` state. A set of candidates
is an integer with those bits. A *demand* is a set of which exactly one is true: a cell's digits, or a digit's places
in a house. Two candidates are *rivals* if they cannot both be true.
"""

from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from itertools import combinations
from typing import NamedTuple

from edge.puzzle.rules import House, Rules

Candidates = int


def members(candidates: Candidates) -> list[int]:
    """The numbers of the bits that are set, lowest first."""
    found = []
    while candidates:
        highest = candidates.bit_length() - 1
        found.append(highest)
        candidates ^= 1 << highest
    found.reverse()
    return found


def union(sets: Iterable[Candidates]) -> Candidates:
    together = 0
    for candidates in sets:
        together |= candidates
    return together


class Demand(NamedTuple):
    candidates: Candidates
    house: House | None = None  # None for a cell's demand.


class Tables:
    def __init__(self, rules: Rules) -> None:
        layout = rules.layout
        self.rules = rules
        self.stride = layout.size + 1
        self.digits = range(1, layout.size + 1)
        self.all_digits = (1 << layout.size) - 1
        self.everything = self.in_cells(layout.cells)
        self.cell_demands = {cell: Demand(self.all_digits << cell * self.stride) for cell in layout.cells}
        self.house_demands: dict[House, list[Demand]] = {}
        """For each house, a demand for each digit in order."""
        self._houses_of: list[list[list[Demand]]] = [[] for _ in range(layout.places)]
        for house in rules.houses:
            first = self.of_digit(1, house.cells)
            demands = self.house_demands[house] = [Demand(first << shift, house) for shift in range(layout.size)]
            for cell in house.cells:
                self._houses_of[cell].append(demands)
        self.in_houses = {house: self.in_cells(house.cells) for house in rules.houses}
        self.region_demands: list[Demand] = []
        self.line_demands: list[Demand] = []  # Those of rows, columns and extra houses.
        for house, demands in self.house_demands.items():
            (self.region_demands if house.role == "region" else self.line_demands).extend(demands)
        self.demands = [*self.cell_demands.values(), *self.region_demands, *self.line_demands]
        self._ones = self.of_digit(1, layout.cells)
        self._peers = cache(lambda cell: self.of_digit(1, rules.peers[cell]))
        self.rivals = cache(self._rivals)
        self.left_by = cache(lambda candidate: self.everything ^ self.struck_by(1 << candidate))
        self.demands_of = cache(self._demands_of)

    def candidate(self, cell: int, digit: int) -> int:
        return cell * self.stride + digit - 1

    def cell(self, candidate: int) -> int:
        return candidate // self.stride

    def digit(self, candidate: int) -> int:
        return candidate % self.stride + 1

    def cells(self, candidates: Candidates) -> list[int]:
        return sorted({self.cell(candidate) for candidate in members(candidates)})

    def of_digit(self, digit: int, cells: Iterable[int] | None = None) -> Candidates:
        """The digit in these cells, or in all."""
        ones = self._ones if cells is None else sum(1 << cell * self.stride for cell in cells)
        return ones << digit - 1

    def in_cells(self, cells: Iterable[int]) -> Candidates:
        """Every digit in these cells."""
        return self.of_digit(1, cells) * self.all_digits

    def seen_by_all(self, candidates: Candidates) -> Candidates:
        """The candidates that are false as soon as any one of these is true."""
        seen = self.everything
        for candidate in members(candidates):
            seen &= self.rivals(candidate)
        return seen

    def struck_by(self, placed: Candidates) -> Candidates:
        """The rivals of one candidate that need no explaining: those in its cell, its houses and its cage."""
        candidate = placed.bit_length() - 1
        cell = self.cell(candidate)
        near = union(demand.candidates for demand in self.demands_of(candidate))
        near |= union(self.in_cells(cage.cells) for cage in self.rules.cages if cell in cage.cells)
        return self.rivals(candidate) & near

    def _rivals(self, candidate: int) -> Candidates:
        cell, shift = divmod(candidate, self.stride)
        return self._peers(cell) << shift | self.cell_demands[cell].candidates ^ 1 << candidate

    def _demands_of(self, candidate: int) -> list[Demand]:
        cell, shift = divmod(candidate, self.stride)
        return [self.cell_demands[cell], *(demands[shift] for demands in self._houses_of[cell])]

    @cached_property
    def overlaps(self) -> dict[House, list[tuple[House, Candidates]]]:
        """For each house, the others that share several cells with it, and all of those others' candidates."""
        found: dict[House, list[tuple[House, Candidates]]] = {house: [] for house in self.in_houses}
        for (first, in_first), (second, in_second) in combinations(self.in_houses.items(), 2):
            if (in_first & in_second).bit_count() > len(self.digits):
                found[first].append((second, in_second))
                found[second].append((first, in_first))
        return found

    @cached_property
    def squares(self) -> list[tuple[list[House], list[House]]]:
        """The rows and the columns of each square grid: a samurai has five."""
        rows = {house.cells[0]: house for house in self.rules.houses_of_role("row")}
        columns = {house.cells[0]: house for house in self.rules.houses_of_role("column")}
        return [
            ([rows[cell] for cell in columns[corner].cells], [columns[cell] for cell in rows[corner].cells])
            for corner in sorted(rows.keys() & columns.keys())
            if rows.keys() >= set(columns[corner].cells) and columns.keys() >= set(rows[corner].cells)
        ]


tables_for = lru_cache(maxsize=4)(Tables)
