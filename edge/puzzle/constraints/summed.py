"""The rules that are sums: cages, arrows, little killers and region sum lines."""

from __future__ import annotations

from typing import TYPE_CHECKING

from edge.puzzle.arithmetic import adder_for
from edge.puzzle.constraints.base import Constraint

if TYPE_CHECKING:
    from edge.puzzle.masks import Masks
    from edge.puzzle.rules import Rules


class Summed(Constraint):
    """A subclass gives its `sums`."""

    def narrow(self, masks: Masks, rules: Rules) -> Masks:
        left = dict(zip(self.cells, masks, strict=True))
        for balance in self.sums(rules):
            adder = adder_for(balance, rules)
            left.update(zip(adder.cells, adder.narrow([left[cell] for cell in adder.cells])[0], strict=True))
        return list(left.values())

    def required(self, masks: Masks, rules: Rules) -> int:
        left = dict(zip(self.cells, masks, strict=True))
        digits = 0
        for balance in self.sums(rules):
            adder = adder_for(balance, rules)
            for _, needed in adder.narrow([left[cell] for cell in adder.cells])[1]:
                digits |= needed
        return digits
