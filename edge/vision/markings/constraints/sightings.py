"""What the marks model saw at each site: the things that it may be, each with its chance."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from edge.vision.markings.close_look import CloseLook
from edge.vision.markings.labels import POINTINGS, Mark
from edge.vision.markings.page import Markings
from edge.vision.markings.unknown import CLEAR_ODDS, FEWEST_MARKS, count_bars
from edge.vision.types import Floats

LEAST_CHANCE = 0.02  # A site with less is bare.
KNOWN_CHANCE = 0.5  # From this chance of being some known mark, a mark is not taken for an unknown one.
LONE_MARK_CHANCE = 0.6  # The most for the only mark of its sort on a page.
# Added to a mark's log odds. In training, a sort is on about one page in four.
SHOWN_SORT_ODDS = 1.2
UNSHOWN_SORT_ODDS = -3
SHARPER = 1.2  # Training keeps the log odds small, for the sake of int8, so clear marks are surer than they say.
RULED_SHARE = 0.8  # A diagonal with a line over this share of its crossings is a Sudoku X's.

_SIGNS = tuple(Mark)[POINTINGS]
_KNOWN = {
    Mark.DOT: (Mark.WHITE_DOT, Mark.BLACK_DOT),
    Mark.LETTER: (Mark.X, Mark.V),
    Mark.SIGN: _SIGNS,
    Mark.CIRCLE: (Mark.BULB, Mark.RING, Mark.ODD),
    Mark.SQUARE: (Mark.EVEN,),
}
SORT_OF = {mark: sort for sort, marks in _KNOWN.items() for mark in marks} | {Mark.BAR: Mark.BAR, Mark.PILL: Mark.PILL}
SORT_OF |= dict.fromkeys((Mark.LINE, Mark.FALLING, Mark.RISING), Mark.LINE)
_SORTS = {sort: (sort,) for sort in SORT_OF.values()} | {Mark.LINE: (Mark.LINE, Mark.FALLING, Mark.RISING)}
_IN_A_CELL = (*_KNOWN[Mark.CIRCLE], Mark.EVEN)
_ON_A_SEGMENT = (*_KNOWN[Mark.DOT], *_KNOWN[Mark.LETTER], Mark.BAR)
_STEPS = {  # From a cell to the next, down and across, with the line that joins them and the signs between them.
    (1, 0): (Mark.LINE, (*_ON_A_SEGMENT, Mark.PILL, Mark.POINTS_UP, Mark.POINTS_DOWN)),
    (0, 1): (Mark.LINE, (*_ON_A_SEGMENT, Mark.PILL, Mark.POINTS_LEFT, Mark.POINTS_RIGHT)),
    (1, 1): (Mark.FALLING, ()),
    (1, -1): (Mark.RISING, ()),
}


@dataclass(frozen=True)
class Sighting:
    cells: tuple[int, ...]  # The cell that it is in, or the two that it lies between, in reading order.
    site: tuple[int, int]
    options: tuple[tuple[float, Mark | None], ...]  # Likeliest first. None is no known mark.

    @property
    def likeliest(self) -> Mark | None:
        return self.options[0][1]


def sightings(markings: Markings) -> list[Sighting]:
    chances = _chances(markings)
    found = []
    for cells, site, marks in _places(markings.size):
        own = chances[site][list(marks)]
        if own.sum() > LEAST_CHANCE:
            own /= max(own.sum(), 1)
            options = [*zip(own.tolist(), marks, strict=True), (1 - float(own.sum()), None)]
            found.append(Sighting(cells, site, tuple(sorted(options, key=lambda option: -option[0]))))
    return found


def _places(size: int) -> Iterator[tuple[tuple[int, ...], tuple[int, int], tuple[Mark, ...]]]:
    """Cells, their site, and marks of which it can have only one."""
    for cell in range(size * size):
        row, column = divmod(cell, size)
        yield (cell,), (2 * row + 2, 2 * column + 2), _IN_A_CELL
        for (down, across), (line, between) in _STEPS.items():
            if row + down < size and 0 <= column + across < size:
                pair, site = (cell, cell + down * size + across), (2 * row + down + 2, 2 * column + across + 2)
                yield pair, site, (line,)
                yield pair, site, between


def _chances(markings: Markings) -> Floats:
    """(sites, sites, len(Mark))."""
    chances: Floats = 1 / (1 + np.exp(-_knowing_the_page(markings.close_look.sites)))
    for sort, marks in _KNOWN.items():
        known = chances[..., marks]
        chances[..., marks] = chances[..., [sort]] * known / np.maximum(known.sum(axis=2, keepdims=True), KNOWN_CHANCE)
    if count_bars(markings, markings.close_look) < FEWEST_MARKS:
        chances[..., Mark.BAR] = 0
    for mark, diagonal in ruled_diagonals(markings.close_look).items():
        chances[3:-3:2, 3:-3:2][diagonal, mark] = 0
    counts = Counter(SORT_OF.get(mark) for mark in np.nonzero(chances[2:-2, 2:-2] > 1 / 2)[2].tolist())
    if not counts[Mark.LINE]:  # A filled circle is then no bulb.
        chances[..., Mark.ODD] += chances[..., Mark.BULB]
        chances[..., Mark.BULB] = 0
    for mark in (*_ON_A_SEGMENT, *_SIGNS, Mark.ODD, Mark.EVEN):
        if counts[SORT_OF[mark]] < FEWEST_MARKS:
            chances[..., mark] *= LONE_MARK_CHANCE
    return chances


def _knowing_the_page(sites: Floats) -> Floats:
    """The model sees two cells at a time. A faint dot is likelier among clear dots, and unlikely on a page of none."""
    odds = sites.astype(np.float64) * SHARPER
    for sort, marks in _SORTS.items():
        clear = np.count_nonzero(sites[2:-2, 2:-2, sort] > CLEAR_ODDS)
        odds[..., marks] += SHOWN_SORT_ODDS if clear >= FEWEST_MARKS else 0 if clear else UNSHOWN_SORT_ODDS
    return odds


def ruled_diagonals(look: CloseLook) -> dict[Mark, Floats]:
    """The long diagonals that a line runs all along, by their slant. Each is a mask of the inner crossings."""
    falling = np.eye(len(look.on_crossings(Mark.LINE)), dtype=bool)
    diagonals = {Mark.FALLING: falling, Mark.RISING: falling[::-1]}
    return {mark: on for mark, on in diagonals.items() if (look.on_crossings(mark)[on] > 0).mean() > RULED_SHARE}
