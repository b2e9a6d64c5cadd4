"""What cages say about sums: their own, and those that follow because each house has a known total."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from edge.puzzle.rules import House, Rules


@dataclass(frozen=True)
class Sum:
    """The digits in `added`, less those in `taken`, make `total`. Those in `tens` are added ten times."""

    total: int
    added: tuple[int, ...]
    taken: tuple[int, ...] = ()
    tens: tuple[int, ...] = ()

    @property
    def terms(self) -> list[tuple[int, tuple[int, ...]]]:
        """How many times the digits of some cells count."""
        return [(1, self.added), (-1, self.taken), (10, self.tens)]

    @property
    def length(self) -> int:
        return len(self.added) + len(self.taken) + len(self.tens)


@lru_cache(maxsize=4)
def implied_sums(rules: Rules, most_cells: int) -> list[Sum]:
    """The innies and outies of each area, where they are no more than `most_cells`. The smallest come first."""
    cages = _cage_sets(rules)
    house_total = sum(range(rules.layout.size + 1))
    found: dict[tuple[int, int], int] = {}
    for area, inside in _areas(rules.houses):
        for total, added, taken in _balances(cages, inside, len(area) * house_total):
            if 0 < (added | taken).bit_count() <= most_cells:
                found[added, taken] = total
    for cells, total in cages:
        if found.get((cells, 0)) == total:
            del found[cells, 0]
    sums = [Sum(total, _cells(added), _cells(taken)) for (added, taken), total in found.items()]
    return sorted(sums, key=lambda balance: balance.length)


def areas(rules: Rules) -> Iterator[list[House]]:
    """Houses that do not overlap: each by itself, runs of rows, runs of columns, and two or three regions."""
    return (area for area, _ in _areas(rules.houses))


def balances(rules: Rules, area: list[House]) -> Iterator[Sum]:
    """What the area's total says of the cages that cross its border.

    Each such cage counts either by its cells inside (innies) or by its sum less its cells outside (outies). The
    three sums take all by their innies, all by their outies, and each by whichever are fewer.
    """
    inside = _cell_set(cell for house in area for cell in house.cells)
    for total, added, taken in _balances(_cage_sets(rules), inside, len(area) * sum(range(rules.layout.size + 1))):
        yield Sum(total, _cells(added), _cells(taken))


# Below, a set of cells is an integer with a bit for each, since a killer has thousands of pairs of area and cage.


def _cell_set(cells: Iterable[int]) -> int:
    return sum(1 << cell for cell in set(cells))


def _cells(cell_set: int) -> tuple[int, ...]:
    cells = []
    while cell_set:
        lowest = cell_set & -cell_set
        cells.append(lowest.bit_length() - 1)
        cell_set ^= lowest
    return tuple(cells)


@lru_cache(maxsize=4)
def _cage_sets(rules: Rules) -> list[tuple[int, int]]:
    return [(_cell_set(cage.cells), cage.total) for cage in rules.cages]


@lru_cache(maxsize=4)
def _areas(houses: tuple[House, ...]) -> list[tuple[list[House], int]]:
    groups = [[house] for house in houses]
    for role in ("row", "column"):
        lines = [house for house in houses if house.role == role]
        groups += [lines[first : last + 1] for first, last in combinations(range(len(lines)), 2)]
    for count in (2, 3):
        groups += map(list, combinations([house for house in houses if house.role == "region"], count))
    sets = {house: _cell_set(house.cells) for house in houses}
    joined = [(group, sum(sets[house] for house in group)) for group in groups]
    return [(group, cells) for group, cells in joined if cells.bit_count() == len(group) * len(group[0].cells)]


def _balances(cages: list[tuple[int, int]], inside: int, total: int) -> Iterator[tuple[int, int, int]]:
    """Each balance's total, its cells that are added and its cells that are taken."""
    left = inside
    crossing = []
    for cells, cage_total in cages:
        if shared := cells & inside:
            if shared == cells:
                total -= cage_total
                left ^= cells
            else:
                crossing.append((cells, cage_total))
    mostly_inside = [cage for cage in crossing if 2 * (cage[0] & inside).bit_count() > cage[0].bit_count()]
    for by_outies in ([], crossing, mostly_inside):
        rest = total
        counted = 0
        for cells, cage_total in by_outies:
            rest -= cage_total
            counted |= cells
        innies = left & ~counted
        outies = counted & ~inside
        yield (rest, innies, outies) if innies else (-rest, outies, 0)
