"""Quadruples: digits that must stand around a corner."""

from __future__ import annotations

from itertools import permutations
from typing import TYPE_CHECKING

from edge.puzzle import shapes
from edge.puzzle.constraints.base import Constraint
from edge.puzzle.masks import Masks, mask_of

if TYPE_CHECKING:
    from edge.contract.grid import Shape
    from edge.puzzle.rules import Rules


class Quadruple(Constraint):
    rule = "quadruple"
    title = "quadruple"
    statement = "The digits in a circle on a corner all stand in the four cells around it."
    placing = "corner"
    value_counts = range(1, 5)
    values_are = "its digits"

    def narrow(self, masks: Masks, rules: Rules) -> Masks:
        """Tries each way to give the digits to the cells."""
        kept = [0] * len(masks)
        for places in permutations(range(len(masks)), len(self.values)):
            left = list(masks)
            for place, digit in zip(places, self.values, strict=True):
                bit = 1 << digit - 1
                if not left[place] & bit:
                    break
                peers = rules.peers[self.cells[place]]
                left = [mask & ~bit if cell in peers else mask for cell, mask in zip(self.cells, left, strict=True)]
                left[place] = bit
            else:
                if all(left):
                    kept = [old | new for old, new in zip(kept, left, strict=True)]
        return kept

    def required(self, masks: Masks, rules: Rules) -> int:
        return mask_of(*self.values)

    def shapes(self, rules: Rules) -> list[Shape]:
        x, y = shapes.among(self.cells, rules.layout)
        symbols = [rules.layout.symbol(digit) for digit in self.values]
        rows = [(-0.1, symbols[:2]), (0.1, symbols[2:])] if len(symbols) > 2 else [(0, symbols)]
        texts = [
            shapes.text((x + 0.22 * (place - (len(row) - 1) / 2), y + down), symbol, 0.15)
            for down, row in rows
            for place, symbol in enumerate(row)
        ]
        return [shapes.disc((x, y), 0.56, shapes.INK, shapes.PAPER), *texts]
