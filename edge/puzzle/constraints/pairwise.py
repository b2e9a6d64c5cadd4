"""The rules that relate two cells at a time: dots, signs, thermometers, whispers and their kin."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

from edge.puzzle.constraints.base import Constraint, Link
from edge.puzzle.masks import Masks, digits_in, mask_of

if TYPE_CHECKING:
    from edge.puzzle.layout import Digits, Layout
    from edge.puzzle.rules import Rules


class _Partners(dict[int, int]):
    """For a mask of one cell, the mask of the digits of the other that go with any of its own."""

    def __init__(self, by_digit: tuple[int, ...]) -> None:
        self.by_digit = by_digit

    def __missing__(self, mask: int) -> int:
        partners = 0
        for digit in digits_in(mask):
            partners |= self.by_digit[digit - 1]
        self[mask] = partners
        return partners


class Pairwise(Constraint):
    """A subclass says which digits it `allows` in a pair, and which are its `pairs` if not each cell and the next."""

    def allows(self, first: int, second: int, size: int) -> bool:
        """It may go by `values`, but not by `cells`: its answers are shared among all uses of the rule."""
        raise NotImplementedError

    def pairs(self) -> Iterable[tuple[int, int]]:
        """As places in `cells`."""
        return pairwise(range(len(self.cells)))

    def narrow(self, masks: Masks, rules: Rules) -> Masks:
        forwards, backwards = _relation(self._anywhere, rules.layout.size)
        narrowed = list(masks)
        before = None
        while narrowed != before:
            before = list(narrowed)
            for first, second in self._there_and_back:
                narrowed[second] &= forwards[narrowed[first]]
                narrowed[first] &= backwards[narrowed[second]]
        return narrowed

    @cached_property
    def _anywhere(self) -> Pairwise:
        """The same rule and numbers without the cells, as the key to its tables."""
        return type(self)((), self.values)

    @cached_property
    def _there_and_back(self) -> list[tuple[int, int]]:
        """One sweep each way settles a line."""
        pairs = list(self.pairs())
        return pairs + pairs[-2::-1]

    def links(self, rules: Rules) -> Iterator[Link]:
        forwards, backwards = _relation(self._anywhere, rules.layout.size)
        for first, second in self.pairs():
            yield self.cells[first], self.cells[second], forwards.by_digit
            yield self.cells[second], self.cells[first], backwards.by_digit

    def broken_by(self, digits: Digits, rules: Rules) -> list[int]:
        """Only the pairs that clash, if there are any."""
        pairs = [(self.cells[first], self.cells[second]) for first, second in self.pairs()]
        filled = [(one, other) for one, other in pairs if digits[one] and digits[other]]
        clashes = [pair for pair in filled if not self.allows(digits[pair[0]], digits[pair[1]], rules.layout.size)]
        return sorted({cell for pair in clashes for cell in pair}) or super().broken_by(digits, rules)


@lru_cache(maxsize=32)
def _relation(rule: Pairwise, size: int) -> tuple[_Partners, _Partners]:
    allows = rule.allows
    digits = range(1, size + 1)
    forwards = (mask_of(*(second for second in digits if allows(first, second, size))) for first in digits)
    backwards = (mask_of(*(first for first in digits if allows(first, second, size))) for second in digits)
    return _Partners(tuple(forwards)), _Partners(tuple(backwards))


def neighbouring_pairs(layout: Layout) -> list[tuple[int, int]]:
    """Every two cells that share a side, in reading order."""
    return [(cell, near) for cell in layout.cells for near in layout.neighbours(cell) if near > cell]
