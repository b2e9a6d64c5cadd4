"""Every candidate of a grid in one big integer, so that Python propagates all houses in a few operations.

A *candidate* is a digit in a cell, numbered `cell * size + digit - 1`. A *demand* is `size` candidates of which exactly
one is true: a cell needs a digit, and each house needs a place for each digit. The cells' demands come first.

A *state* gives each demand a *field*: a bit for each candidate still possible, under a flag that is set until the
demand is met. A candidate so has a bit in each of its demands. Subtracting 1 from all fields at once borrows from the
flag of just the empty ones, which is how contradictions, singles and pairs are found without a loop.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from edge.puzzle.masks import digits_in

if TYPE_CHECKING:
    from edge.puzzle.layout import Digits
    from edge.puzzle.rules import Rules

SOLVED = 0
BROKEN = -1

Groups = tuple[tuple[int, ...], ...]


class _LazyTable(dict[int, int]):
    """Works out an entry when it is first asked for. A 16 x 16's whole table would take 9 MB."""

    def __init__(self, entry: Callable[[int], int]) -> None:
        self._entry = entry

    def __missing__(self, key: int) -> int:
        value = self[key] = self._entry(key)
        return value


class Board:
    """The tables for one set of houses. It holds no state of a search, so threads may share it."""

    def __init__(self, size: int, places: int, houses: Groups, groups: Groups) -> None:
        """`groups` hold no digit twice, but need not hold every digit."""
        self.size = size
        self.field_bits = size + 1
        self.all_digits = (1 << size) - 1
        self._demands = [tuple(range(cell * size, (cell + 1) * size)) for cell in range(places)]
        self._demands += [tuple(cell * size + digit for cell in house) for house in houses for digit in range(size)]
        # It is indexed by `bit_length()`, which is one more than the number of the highest bit.
        self._candidate_at = [-1, *(candidate for demand in self._demands for candidate in (*demand, -1))]
        self._flags = self._each_field(len(self._demands)) << size
        self.cell_fields = self._each_field(places) * self.all_digits
        """The bits of a state that say which digits each open cell can hold."""
        self.cell_bit = _LazyTable(lambda candidate: 1 << candidate + candidate // size)
        """For each candidate, its bit in its cell's field."""

        # These hold for the first digit, and are shifted for the others.
        self._house_bits = [0] * places
        self._house_flags = [0] * places
        self._peers: list[set[int]] = [set() for _ in range(places)]
        for number, house in enumerate(houses):
            field = (places + number * size) * self.field_bits
            for position, cell in enumerate(house):
                self._house_bits[cell] |= 1 << field + position
                self._house_flags[cell] |= 1 << field + size
                self._peers[cell].update(house)
        for group in groups:
            for cell in group:
                self._peers[cell].update(group)
        self._peer_bits = _LazyTable(self._bits_of_peers)

        self.empty = (1 << self.field_bits * len(self._demands)) - 1
        for gap in (cell for cell in range(places) if not self._peers[cell]):
            self.empty ^= (1 << self.field_bits) - 1 << gap * self.field_bits
        self.survivors = _LazyTable(self._survivors)
        """For each candidate, the bits that are left once it is placed."""

    def _each_field(self, count: int) -> int:
        """The lowest bit of so many fields."""
        return ((1 << self.field_bits * count) - 1) // ((1 << self.field_bits) - 1)

    def _bits_of_peers(self, cell: int) -> int:
        bits = self._house_flags[cell]
        for peer in self._peers[cell]:
            bits |= self._house_bits[peer] | 1 << peer * self.field_bits
        return bits

    def _survivors(self, candidate: int) -> int:
        cell, digit = divmod(candidate, self.size)
        peers = self._peer_bits[cell]
        in_cells = peers & self.cell_fields
        same_digit = in_cells << digit | (peers ^ in_cells) << digit * self.field_bits
        own_field = (1 << self.field_bits) - 1 << cell * self.field_bits
        same_cell = own_field | self._house_bits[cell] * self._each_field(self.size)
        return self.empty & ~(same_digit | same_cell)

    def bits(self, candidate: int) -> int:
        """The candidate's bit in each of its demands."""
        cell, digit = divmod(candidate, self.size)
        return 1 << cell * self.field_bits + digit | self._house_bits[cell] << digit * self.field_bits

    def start(self, digits: Digits) -> int:
        """The state with these digits placed, or BROKEN if two of them clash."""
        state = self.empty
        for cell, digit in enumerate(digits):
            if digit:
                if not state & 1 << cell * self.field_bits + digit - 1:
                    return BROKEN
                state &= self.survivors[cell * self.size + digit - 1]
        return state

    def house_fields(self, numbers: Iterable[int]) -> int:
        """The bits of a state that belong to the demands of these houses."""
        width = self.size * self.field_bits
        first = len(self._peers) * self.field_bits
        return sum((1 << width) - 1 << first + number * width for number in numbers)

    def propagate(self, state: int, placed: list[int], among: int | None = None) -> int:
        """Places naked and hidden singles, adding them to `placed`, until none is left or the state is BROKEN.

        With `among`, it looks for them only in those fields.
        """
        size = self.size
        candidate_at = self._candidate_at
        survivors = self.survivors
        while state:
            flags = state & self._flags
            ones = flags >> size
            lowered = state - ones
            if lowered & flags != flags:
                return BROKEN
            lone = ((state & lowered) - ones) & flags ^ flags
            if among is not None:
                lone &= among
            if not lone:
                break
            singles = state & (lone - (lone >> size))
            while singles:
                candidate = candidate_at[singles.bit_length()]
                placed.append(candidate)
                rest = survivors[candidate]
                state &= rest
                singles &= rest
        return state

    def tightest(self, state: int) -> int:
        """An open demand that has the fewest candidates."""
        flags = state & self._flags
        ones = flags >> self.size
        rest = state
        emptied = 0
        while not emptied:
            rest &= rest - ones
            emptied = (rest - ones) & flags ^ flags
        return emptied.bit_length() // self.field_bits - 1

    def pairs(self, state: int) -> list[tuple[int, int, int]]:
        """Each open demand that has just two candidates, and those two, in a state that `propagate` has left."""
        flags = state & self._flags
        ones = flags >> self.size
        rest = state & state - ones
        rest &= rest - ones
        emptied = (rest - ones) & flags ^ flags
        bits = state & emptied - (emptied >> self.size)
        found = []
        while bits:
            upper = bits.bit_length()
            bits ^= 1 << upper - 1
            lower = bits.bit_length()
            bits ^= 1 << lower - 1
            found.append((lower // self.field_bits, self._candidate_at[lower], self._candidate_at[upper]))
        return found

    def options(self, state: int, demand: int) -> list[int]:
        """The candidates that can still meet a demand. A cell's own demand has the cell's number."""
        field = state >> demand * self.field_bits & self.all_digits
        candidates = self._demands[demand]
        return [candidates[digit - 1] for digit in digits_in(field)]

    def placement(self, candidate: int) -> tuple[int, int]:
        """The candidate's cell and digit."""
        return candidate // self.size, candidate % self.size + 1


@lru_cache(maxsize=8)
def board_for(rules: Rules) -> Board:
    """Puzzles that differ only in their marks or their symbols share a board.

    It enforces the groups of the constraints that have no cells of their own to narrow, such as anti-knight.
    """
    groups = tuple(group for each in rules.constraints if not each.cells for group in each.groups(rules))
    return _board(rules.layout.size, rules.layout.places, tuple(house.cells for house in rules.houses), groups)


_board = lru_cache(maxsize=4)(Board)
