"""Follows the lines through cells from their bulbs and rings, as thermometers and arrows."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from edge.puzzle.constraints.arrows import Arrow, TwoDigitArrow
from edge.puzzle.constraints.thermometer import Thermometer
from edge.puzzle.rules import Constraint

LEAST_HEAD_ODDS = -3  # In log odds, at the end of a line from a ring. A digit may cover much of an arrow's head.

Path = tuple[int, ...]


@dataclass(frozen=True)
class Lines:
    size: int
    steps: Collection[Path]  # Pairs of cells that a line joins.
    bulbs: Collection[int]
    rings: Collection[int]
    pills: Collection[Path]  # The tens and the units.
    heads: Mapping[int, float]  # For each cell, the log odds that an arrow's head is in it.

    def constraints(self) -> list[Constraint] | None:
        """None unless every step is part of a thermometer or an arrow, and every bulb has its line."""
        found: list[Constraint] = []
        walked: set[Path] = set()
        for start in self._starts:
            pill = next((each for each in self.pills if start in each), ())
            paths = [path for first in self._joined[start] for path in self._paths((start, first))]
            if start in self.bulbs and not paths:
                return None
            for path in paths:
                walked.update(pairwise(path))
                if start in self.bulbs and self.heads[path[-1]] < 0:
                    found.append(Thermometer(path))
                elif start not in self.bulbs and self.heads[path[-1]] > LEAST_HEAD_ODDS:
                    found.append(TwoDigitArrow(pill + path[1:]) if pill else Arrow(path))
                else:
                    return None
        is_two_way = any(step[::-1] in walked for step in walked)  # A false step has joined two lines end to end.
        return found if len(walked) == len(self.steps) and not is_two_way else None

    @cached_property
    def _starts(self) -> set[int]:
        return {*self.bulbs, *self.rings, *(cell for pill in self.pills for cell in pill)}

    @cached_property
    def _joined(self) -> dict[int, set[int]]:
        joined = defaultdict(set)
        for one, other in self.steps:
            joined[one].add(other)
            joined[other].add(one)
        return joined

    def _paths(self, path: Path) -> list[Path]:
        """Every way on to an end. A way that runs into another circle is that circle's line, or a between line."""
        before, here = path[-2:]
        if here in self._starts or here in path[:-1] or len(path) > self.size:
            return []
        onward = self._onward(before, here)
        found = [longer for cell in onward for longer in self._paths((*path, cell))]
        return found or ([path] if not onward or self.heads[here] > 0 else [])

    def _onward(self, before: int, here: int) -> set[int]:
        """Three ways are a fork, unless an arrow ends there. Otherwise lines meet, and a straight one goes on."""
        ways = self._joined[here]
        if len(ways) < 3 or (len(ways) == 3 and self.heads[here] < 0):
            return ways - {before}
        straight = {cell for cell in ways if 2 * here - cell in ways}
        if before in straight:
            return {2 * here - before}
        bent = ways - straight - {before}
        return bent if len(bent) < 2 else {before}  # Which way it goes cannot be told, and turning back ends the path.
