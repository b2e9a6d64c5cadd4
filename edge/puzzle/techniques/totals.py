"""The sums that a killer's techniques work with, what each rules out, and how to say so."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from edge.puzzle.arithmetic import SumCheck
from edge.puzzle.board import BROKEN, board_for
from edge.puzzle.rules import House
from edge.puzzle.sums import Sum, areas, balances
from edge.puzzle.techniques.position import Position
from edge.puzzle.techniques.tables import Candidates, Tables, members, union
from edge.puzzle.techniques.words import Words, capital, listed

MOST_CELLS = 6  # Nobody adds up more innies or outies than this.
MOST_COMBINATIONS_LISTED = 6


class Total(NamedTuple):
    balance: Sum
    scope: Candidates  # Every digit in its cells.
    area: tuple[House, ...] = ()  # The houses that it follows from; none for a cage.

    @property
    def house(self) -> House | None:
        return self.area[0] if len(self.area) == 1 else None


@lru_cache(maxsize=4)
def cage_totals(tables: Tables) -> list[Total]:
    return [Total(Sum(cage.total, cage.cells), tables.in_cells(cage.cells)) for cage in tables.rules.cages]


@lru_cache(maxsize=4)
def leftover_totals(tables: Tables) -> list[Total]:
    """Innies and outies, each from the smallest area that gives it."""
    found: dict[Sum, Total] = {}
    for area in sorted(areas(tables.rules), key=len):
        for balance in balances(tables.rules, area):
            cells = balance.added + balance.taken
            if 0 < len(cells) <= MOST_CELLS and balance not in found:
                found[balance] = Total(balance, tables.in_cells(cells), tuple(area))
    for cage in cage_totals(tables):
        found.pop(cage.balance, None)
    return list(found.values())


def empty_cells(position: Position, total: Total) -> int:
    return len(total.balance.added) + len(total.balance.taken) - (total.scope & position.placed).bit_count()


def ruled_out(position: Position, total: Total, possible: Candidates) -> Candidates:
    """If the sum cannot be made at all, which happens only under a supposition, that is all of its candidates."""
    checks = position.effort.checks
    if (check := checks.get(total.balance)) is None:
        rules = position.tables.rules
        check = checks[total.balance] = SumCheck(total.balance, rules, board_for(rules))
    bits = check.ruled_out(possible)
    return possible & (total.scope if bits == BROKEN else bits)


def sum_reason(position: Position, total: Total, removes: Candidates, words: Words) -> Iterator[str]:
    tables = position.tables
    yield from _statement(total, words)
    left = total.scope & position.possible & ~ruled_out(position, total, position.possible)
    empty = total.scope & position.open
    if not left:
        yield "The digits that are left cannot make that."
    elif len(tables.cells(empty)) == 1 and left & empty:
        if len(tables.cells(total.scope)) > 1:
            yield f"That leaves {words.digit_of(left & empty)} for {words.cells(empty)}."
    elif 0 < len(ways := _combinations(position, total, left)) <= MOST_COMBINATIONS_LISTED:
        sums = ["+".join(words.ordered(way)) for way in ways]
        yield f"That can now only be {listed(sums, 'or')}."
    elif removes & total.scope:
        yield "Not every candidate can be part of that."
    if outside := removes & ~total.scope:
        yield f"Every way uses {words.digits(outside)}."


def _statement(total: Total, words: Words) -> Iterator[str]:
    tables = words.tables
    balance = total.balance
    alone = len(balance.added) == 1 and not balance.taken
    amount = words.digit(balance.total) if alone else str(balance.total)
    if not total.area:
        yield f"{capital(words.clue('cage', balance.added))} adds up to {amount}."
        return
    yield from _arithmetic(total, words)
    added = words.cells(tables.in_cells(balance.added))
    if not balance.taken:
        yield f"So {added} must {'be' if alone else 'add up to'} {amount}."
        return
    taken = words.cells(tables.in_cells(balance.taken), ringed=True)
    gap = f"{abs(balance.total)} {'more' if balance.total > 0 else 'less'} than" if balance.total else "the same as"
    yield f"So {added} must come to {gap} {taken}."


def _arithmetic(total: Total, words: Words) -> Iterator[str]:
    """The two totals whose difference is left over."""
    balance = total.balance
    whole = len(total.area) * sum(words.tables.digits)
    yield f"The digits in {words.houses(total.area)} add up to {whole}."
    area = {cell for house in total.area for cell in house.cells}
    counted = area.symmetric_difference(balance.added + balance.taken)
    cages = [cage for cage in words.tables.rules.cages if counted.issuperset(cage.cells)]
    for cage in cages:
        words.mark_clue(cage.cells)
    amount = sum(cage.total for cage in cages)
    if balance.taken:
        yield f"The cages that lie there, some with cells outside, add up to {amount}."
    elif balance.added[0] in area:
        yield f"The cages wholly inside add up to {amount}."
    else:
        yield f"The cages that cover them add up to {amount}."


def _combinations(position: Position, total: Total, left: Candidates) -> list[tuple[int, ...]]:
    """The sets of digits that the cells can hold, where those all see each other; else none."""
    tables = position.tables
    cells = total.balance.added
    if total.balance.taken or any(other not in tables.rules.peers[cell] for cell, other in combinations(cells, 2)):
        return []
    digits = sorted({tables.digit(candidate) for candidate in members(left)})
    ways = [way for way in combinations(digits, len(cells)) if sum(way) == total.balance.total]
    narrowed = {way: left & union(map(tables.of_digit, way)) for way in ways}
    return [way for way, kept in narrowed.items() if kept & ~ruled_out(position, total, kept)]
