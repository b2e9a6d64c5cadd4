"""Joins whatever narrows the masks of a few cells to the bits of a `Board`, and remembers what it found."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from edge.puzzle.board import BROKEN, Board
from edge.puzzle.masks import Masks, digits_in

if TYPE_CHECKING:
    from edge.puzzle.rules import Constraint, Rules

MOST_REMEMBERED = 4096  # Outcomes kept for each check. They bound the memory of a long search.

Needs = Iterable[tuple[slice, int]]
"""Some of a check's cells, and a mask of the digits that must stand among them."""


class Check:
    """It belongs to one search, since its memory is not locked."""

    def __init__(self, cells: tuple[int, ...], rules: Rules, board: Board) -> None:
        self.cells = cells
        self.fields = sum(board.all_digits << cell * board.field_bits for cell in set(cells))
        self._rules = rules
        self._board = board
        self._remembered: dict[int, int] = {}
        self._seen: dict[tuple[tuple[int, ...], int], int] = {}

    def narrow(self, masks: Masks) -> tuple[Masks, Needs]:
        raise NotImplementedError

    def ruled_out(self, cell_state: int) -> int:
        """The bits of the candidates that are ruled out, or BROKEN.

        `cell_state` is the cells' fields of a state, in which a placed cell has the bit of its digit.
        """
        key = cell_state & self.fields
        bits = self._remembered.get(key)
        if bits is None:
            if len(self._remembered) >= MOST_REMEMBERED:
                self._remembered.clear()
            bits = self._remembered[key] = self._work_out(key)
        return bits

    def _work_out(self, cell_state: int) -> int:
        board = self._board
        before = [cell_state >> cell * board.field_bits & board.all_digits for cell in self.cells]
        after, needs = self.narrow(before)
        if not all(after):
            return BROKEN
        bits = 0
        for cell, old, new in zip(self.cells, before, after, strict=True):
            if old != new:
                for digit in digits_in(old ^ new):
                    bits |= board.bits(cell * board.size + digit - 1)
        for span, needed in needs:
            for digit in digits_in(needed):
                pairs = zip(self.cells[span], after[span], strict=True)
                bits |= self._seen_by(tuple(cell for cell, mask in pairs if mask >> digit - 1 & 1), digit)
        return bits

    def _seen_by(self, places: tuple[int, ...], digit: int) -> int:
        """A digit that must be in one of these places cannot be in a cell that sees them all."""
        key = (places, digit)
        if key not in self._seen:
            seen = frozenset.intersection(*(self._rules.peers[cell] for cell in places))
            self._seen[key] = sum(self._board.bits(cell * self._board.size + digit - 1) for cell in seen)
        return self._seen[key]


class ConstraintCheck(Check):
    def __init__(self, constraint: Constraint, rules: Rules, board: Board) -> None:
        super().__init__(constraint.cells, rules, board)
        self._constraint = constraint

    def narrow(self, masks: Masks) -> tuple[Masks, Needs]:
        after = self._constraint.narrow(masks, self._rules)
        return after, [(slice(None), self._constraint.required(after, self._rules))] if all(after) else []
