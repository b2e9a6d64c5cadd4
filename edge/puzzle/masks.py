"""Sets of digits as integers.

A *mask* has a bit for each digit that a cell can hold: bit 0 for the digit 1. A *family* has a bit for each set of
digits, at the place that the set's mask numbers, so adding a digit to every set of a family is one shift.
"""

from functools import cache, lru_cache

Masks = list[int]


def mask_of(*digits: int) -> int:
    return sum(1 << digit - 1 for digit in set(digits))


@lru_cache(maxsize=1024)
def digits_in(mask: int) -> tuple[int, ...]:
    return tuple(shift + 1 for shift in range(mask.bit_length()) if mask >> shift & 1)


class Families:
    """Tables for one number of digits."""

    def __init__(self, size: int) -> None:
        self.lacking = [0] * size
        """For each digit, the family of the sets without it."""
        self.with_total = [1]
        """For each total, the family of the sets that add up to it."""
        for digit in range(size):
            shift = 1 << digit
            for earlier in range(digit):
                self.lacking[earlier] |= self.lacking[earlier] << shift
            self.lacking[digit] = (1 << shift) - 1
            padding = [0] * (digit + 1)
            pairs = zip(self.with_total + padding, padding + self.with_total, strict=True)
            self.with_total = [without | holding << shift for without, holding in pairs]
        self.steps = lru_cache(maxsize=1024)(self._steps)

    def _steps(self, mask: int) -> list[tuple[int, int]]:
        """For each digit of a mask: its bit, which is also its shift, and the sets that lack it."""
        return [(1 << digit, lacking) for digit, lacking in enumerate(self.lacking) if mask >> digit & 1]

    def reachable(self, masks: list[int]) -> list[int]:
        """The sets of different digits that none of the cells, the first one, the first two and so on can hold."""
        families = [1]
        for mask in masks:
            before = families[-1]
            after = 0
            for bit, lacking in self.steps(mask):
                after |= (before & lacking) << bit
            families.append(after)
        return families

    def in_all(self, sets: int) -> int:
        """The mask of the digits that every set of a family holds."""
        return sum(1 << digit for digit, lacking in enumerate(self.lacking) if not sets & lacking)

    def supported(self, masks: list[int], reachable: list[int], wanted: int) -> list[int]:
        """Each cell's digits that lead to one of the wanted sets."""
        kept = [0] * len(masks)
        for index in reversed(range(len(masks))):
            earlier = 0
            for bit, lacking in self.steps(masks[index]):
                if sets := wanted >> bit & lacking & reachable[index]:
                    kept[index] |= bit
                    earlier |= sets
            wanted = earlier
        return kept


families_for = cache(Families)
