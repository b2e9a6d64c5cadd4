"""The few likeliest sets of constraints that a page's marks may be, each with its chance."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from edge.puzzle.constraints.added_houses import FallingDiagonal, RisingDiagonal
from edge.puzzle.constraints.borders import XV, BlackDot, ConsecutiveBar, Inequality, WhiteDot
from edge.puzzle.constraints.single_cells import Even, Odd
from edge.puzzle.rules import Constraint
from edge.vision.markings.close_look import CloseLook
from edge.vision.markings.constraints.lines import Lines
from edge.vision.markings.constraints.sightings import SORT_OF, Sighting, ruled_diagonals, sightings
from edge.vision.markings.labels import Mark
from edge.vision.markings.page import Markings

MOST_CHOICES = 300
MOST_READINGS = 8
LEAST_SHARE = 1e-4  # Of the likeliest choice's chance.
LEAST_READING_CHANCE = 0.003
SURE = 0.9
LOOSE_LINE_WEIGHT = 0.02  # Of a page with a line that is no thermometer or arrow, beside one without.

Choice = list[tuple[Sighting, Mark]]


@dataclass(frozen=True)
class MarksFindings:
    readings: list[tuple[frozenset[Constraint], float]]  # Likeliest first.
    unexplained: CloseLook  # Without the marks of the likeliest.
    doubtful: tuple[int, ...]  # A cell of each mark that is unsure.


def read_constraints(markings: Markings) -> MarksFindings | None:
    """None if the lines cannot be followed."""
    look = markings.close_look
    heads = dict(enumerate(look.in_cells(Mark.ARROWHEAD).ravel().tolist()))
    diagonals = {(RisingDiagonal if mark == Mark.RISING else FallingDiagonal)() for mark in ruled_diagonals(look)}
    weights: dict[frozenset[Constraint], float] = defaultdict(float)
    likeliest = None
    whole = 1.0
    seen = sightings(markings)
    for chance, choice in islice(_choices(seen), MOST_CHOICES):
        constraints = _constraints(choice, heads, markings.size)
        if constraints is None:
            whole -= (1 - LOOSE_LINE_WEIGHT) * chance
        else:
            weights[constraints | diagonals] += chance
            likeliest = choice if likeliest is None else likeliest
    ranked = sorted(weights, key=lambda each: -weights[each])[:MOST_READINGS]
    readings = [(each, weights[each] / whole) for each in ranked if weights[each] > LEAST_READING_CHANCE * whole]
    if not readings or likeliest is None:
        return None
    doubtful = tuple(each.cells[0] for each in seen if each.options[0][0] < SURE)
    return MarksFindings(readings, _without(look, likeliest), doubtful)


def _choices(seen: Sequence[Sighting]) -> Iterator[tuple[float, Choice]]:
    """One option for each sighting, in every way, likeliest first."""
    best = math.prod(each.options[0][0] for each in seen)
    changes = sorted(
        ((chance / each.options[0][0], at, mark) for at, each in enumerate(seen) for chance, mark in each.options[1:]),
        key=lambda change: -change[0],
    )
    changes = [change for change in changes if change[0] > LEAST_SHARE]
    heap: list[tuple[float, tuple[int, ...]]] = [(-1, ())]
    while heap and -heap[0][0] > LEAST_SHARE:
        lightness, made = heapq.heappop(heap)
        if (following := made[-1] + 1 if made else 0) < len(changes):
            # Each set of changes is reached once: by adding the next change, or by taking it in place of the last.
            for kept in {made, made[:-1]}:
                more = (*kept, following)
                heapq.heappush(heap, (-math.prod(changes[index][0] for index in more), more))
        changed = {changes[index][1]: changes[index][2] for index in made}
        if len(changed) == len(made):
            marks = (changed.get(at, each.likeliest) for at, each in enumerate(seen))
            yield -lightness * best, [(each, mark) for each, mark in zip(seen, marks, strict=True) if mark is not None]


def _constraints(choice: Choice, heads: dict[int, float], size: int) -> frozenset[Constraint] | None:
    steps = [each.cells for each, mark in choice if SORT_OF[mark] == Mark.LINE]
    bulbs, rings = ([each.cells[0] for each, mark in choice if mark == start] for start in (Mark.BULB, Mark.RING))
    pills = [each.cells for each, mark in choice if mark == Mark.PILL]
    lines = Lines(size, steps, bulbs, rings, pills, heads).constraints()
    others = (_constraint(mark, each.cells) for each, mark in choice)
    return None if lines is None else frozenset([*lines, *filter(None, others)])


def _constraint(mark: Mark, cells: tuple[int, ...]) -> Constraint | None:
    """None for a part of a line."""
    if mark in (Mark.X, Mark.V):
        return XV(cells, (10 if mark == Mark.X else 5,))
    if SORT_OF[mark] == Mark.SIGN:
        return Inequality(cells if mark in (Mark.POINTS_UP, Mark.POINTS_LEFT) else cells[::-1])
    plain = {
        Mark.WHITE_DOT: WhiteDot,
        Mark.BLACK_DOT: BlackDot,
        Mark.BAR: ConsecutiveBar,
        Mark.ODD: Odd,
        Mark.EVEN: Even,
    }
    return plain[mark](cells) if mark in plain else None


def _without(look: CloseLook, choice: Choice) -> CloseLook:
    """A ring with no line stays, since it states no known rule."""
    sites = look.sites.copy()
    on_lines = {cell for each, mark in choice if SORT_OF[mark] == Mark.LINE for cell in each.cells}
    on_lines |= {cell for each, mark in choice if mark == Mark.PILL for cell in each.cells}
    for each, mark in choice:
        if SORT_OF[mark] == Mark.LINE:
            sites[each.site][Mark.LINE] = -np.inf
        elif mark != Mark.RING or each.cells[0] in on_lines:
            sites[each.site][list(set(SORT_OF.values()) - {Mark.LINE})] = -np.inf
    for cell in on_lines:
        sites[2:-2:2, 2:-2:2][divmod(cell, len(sites) // 2 - 1)][Mark.SPLIT] = -np.inf  # A slanting line's look-alike.
    return replace(look, sites=sites)
