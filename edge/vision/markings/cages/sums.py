"""Chooses the cages' sums so that they suit the cages' sizes and add up to the grid's total."""

import heapq
from collections.abc import Iterator
from functools import reduce

import numpy as np

from edge.vision.markings.cages.shapes import Division, SumEvidence, usual_sums
from edge.vision.types import Floats

LEAST_CHANCE = 1e-6  # A less likely number is not tried for a cage.


class SumChoices:
    """The sums of one division into cages."""

    def __init__(self, size: int, division: Division, sums: SumEvidence) -> None:
        chances = np.array([(sums.digits if shape.is_bare else sums.chances)[shape.head] for shape in division.shapes])
        weights = chances * usual_sums(size)[[len(shape.cells) for shape in division.shapes]] + 1e-30
        self._chances = weights / weights.sum(axis=1, keepdims=True)
        self._total = size * sum(range(size + 1))

    @property
    def certainties(self) -> Floats:
        certainties: Floats = self._chances.max(axis=1)
        return certainties

    def chance_of_total(self) -> float:
        """The chance, going by the picture, that the sums add up as they must."""
        totals = reduce(lambda so_far, chances: np.convolve(so_far, chances)[: self._total + 1], self._chances)
        return float(totals[self._total]) if len(totals) > self._total else 0

    def adding_up(self, least: float) -> Iterator[tuple[float, tuple[int, ...]]]:
        """Each choice of sums with the right total and at least this chance, likeliest first."""
        options = [
            [(total, float(chances[total])) for total in np.flatnonzero(chances > LEAST_CHANCE).tolist()]
            for chances in self._chances
        ]
        best = self._best_endings(options)
        heap: list[tuple[float, float, int, tuple[int, ...]]] = [(-best[0, self._total], 1, self._total, ())]
        while heap and -heap[0][0] > least:
            _, chance, left, chosen = heapq.heappop(heap)
            if len(chosen) == len(options):
                yield chance, chosen
                continue
            for total, own in options[len(chosen)]:
                if total <= left and (promise := chance * own * best[len(chosen) + 1, left - total]) > least:
                    heapq.heappush(heap, (-promise, chance * own, left - total, (*chosen, total)))

    def _best_endings(self, options: list[list[tuple[int, float]]]) -> Floats:
        """[cage, total]: the chance of the likeliest sums with this total, for this cage and those after it."""
        best = np.zeros((len(options) + 1, self._total + 1))
        best[-1, 0] = 1
        for cage in reversed(range(len(options))):
            for total, chance in options[cage]:
                if total <= self._total:
                    row = best[cage, total:]
                    np.maximum(row, chance * best[cage + 1, : len(row)], out=row)
        return best
