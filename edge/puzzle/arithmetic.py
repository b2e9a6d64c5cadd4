"""Narrows the digits of cells that must make a sum: a cage's, an arrow's, or one that follows from others."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from edge.puzzle.checks import Check, Needs
from edge.puzzle.masks import Masks, families_for

if TYPE_CHECKING:
    from edge.puzzle.board import Board
    from edge.puzzle.rules import Rules
    from edge.puzzle.sums import Sum


class Adder:
    """One sum, split into *groups* of cells that count alike and are all peers of each other."""

    def __init__(self, balance: Sum, rules: Rules) -> None:
        self.cells: tuple[int, ...] = ()
        """Group by group: the order of the masks that `narrow` takes."""
        self.groups: list[tuple[int, slice]] = []
        """How many times each group's digits count, and where its cells are in `cells`."""
        for weight, cells in balance.terms:
            for group in peer_groups(cells, rules):
                self.groups.append((weight, slice(len(self.cells), len(self.cells) + len(group))))
                self.cells += tuple(group)
        self._total = balance.total
        self._families = families_for(rules.layout.size)

    def narrow(self, masks: Masks) -> tuple[Masks, Needs]:
        """The digits that can still make the total, and those that each group must hold."""
        families = self._families
        reachable = [families.reachable(masks[span]) for _, span in self.groups]
        wanted = self._wanted([sets[-1] for sets in reachable])
        if not all(wanted):
            return [0] * len(masks), []
        after: Masks = []
        needs = []
        for (_, span), steps, sets in zip(self.groups, reachable, wanted, strict=True):
            after += families.supported(masks[span], steps, sets)
            needs.append((span, families.in_all(sets)))
        return after, needs

    def _wanted(self, possible: list[int]) -> list[int]:
        """Each group's sets that can make the total with some sets of the other groups."""
        with_total = self._families.with_total
        weights = [weight for weight, _ in self.groups]
        if weights == [1]:
            return [possible[0] & with_total[self._total] if 0 <= self._total < len(with_total) else 0]
        shares = [
            [weight * total for total, sets in enumerate(with_total) if sets & family]
            for weight, family in zip(weights, possible, strict=True)
        ]
        offset = len(with_total) * sum(map(abs, weights))  # Totals are bits of an integer, and may be negative.
        earlier = [1 << offset]
        for options in shares[:-1]:
            earlier.append(_moved(earlier[-1], options))
        needed = 1 << offset + self._total if self._total >= -offset else 0
        wanted = [0] * len(shares)
        for index in reversed(range(len(shares))):
            reached = earlier[index] << offset
            fitting = [share for share in shares[index] if reached >> offset - share & needed]
            wanted[index] = possible[index] & sum(with_total[share // weights[index]] for share in fitting)
            needed = _moved(needed, [-share for share in fitting])
        return wanted


adder_for = lru_cache(maxsize=512)(Adder)


class SumCheck(Check):
    def __init__(self, balance: Sum, rules: Rules, board: Board) -> None:
        self._adder = Adder(balance, rules)
        super().__init__(self._adder.cells, rules, board)

    def narrow(self, masks: Masks) -> tuple[Masks, Needs]:
        return self._adder.narrow(masks)


def _moved(totals: int, steps: list[int]) -> int:
    """Every total that is one of the steps away from one of these."""
    moved = 0
    for step in steps:
        moved |= totals << step if step >= 0 else totals >> -step
    return moved


def peer_groups(cells: tuple[int, ...], rules: Rules) -> list[list[int]]:
    """The cells, split so that those of a group are all peers of each other."""
    groups: list[list[int]] = []
    for cell in cells:
        group = next((group for group in groups if rules.peers[cell].issuperset(group)), None)
        if group is None:
            groups.append([cell])
        else:
            group.append(cell)
    return groups
