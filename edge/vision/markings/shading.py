"""Whether a page shows a kind's extra houses: by shading their cells, outlining them, or ruling a line through them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from edge.vision.arrays import median
from edge.vision.cells.tiles import MARGIN, PITCH
from edge.vision.markings.page import Markings
from edge.vision.markings.segments import segments_of
from edge.vision.types import Floats

LEAST_TINT = 0.02  # In log colour, above the paper's own unevenness.
LEAST_OUTLINE_CELLS = 0.008  # An outline adds this width of black to a segment.
LEAST_RULING = 0.02  # The share of the light that a ruled line takes away.
_TOWARDS_CORNERS_PX = (np.r_[4:9, 19:24] * PITCH // 28)[:, None]  # Along a cell's diagonal, clear of most digits.
LEAST_RULED_SHARE = 0.25  # Of a house's cells.
_BANKS = np.array([[1, 1] + [0] * 7, [0] * 7 + [1, 1]], np.float32).T / 2  # The means of a cut's two ends.
_THIRDS = np.full(3, 1 / 3, np.float32)

Houses = tuple[tuple[int, ...], ...]


@dataclass(frozen=True, eq=False)
class _Outline:
    """The segments between some houses and the other cells."""

    on_it: Floats  # For each segment of the grid.
    inside: Floats  # The cell on the inner side of each segment of the outline.
    outside: Floats
    shares: Floats  # (houses, outline): averages the outline's segments house by house.


@cache
def _outline(houses: Houses, size: int) -> _Outline:
    segments = segments_of(size, size)
    marked = np.isin(np.arange(size * size), np.concatenate(houses))
    on_it = segments.dividing(marked)
    inside = np.where(marked[segments.first], segments.first, segments.second)[on_it]
    outside = (segments.first + segments.second)[on_it] - inside
    members = np.array([np.isin(inside, house) for house in houses], np.float32)
    return _Outline(on_it, inside, outside, members / members.sum(axis=1, keepdims=True))


def houses_shown(markings: Markings, houses: Houses) -> float:
    """From 0 to 1: how much of the least marked house is marked, less what is marked alike elsewhere."""
    outline = _outline(houses, markings.size)
    return max(_shaded(markings, outline), _outlined(markings, outline), _ruled(markings, houses))


def _shaded(markings: Markings, outline: _Outline) -> float:
    """Goes by the steps of colour between neighbours, which uneven light hardly changes."""
    colours = np.log(markings.cells.paper)
    steps = colours[outline.inside] - colours[outline.outside]
    tint = median(steps)
    strength = float(tint @ tint)
    if strength < LEAST_TINT**2:
        return 0
    shade = colours @ tint / strength
    others = abs(shade[markings.segments.first] - shade[markings.segments.second])[~outline.on_it]
    return float((outline.shares @ (steps @ tint > 0.45 * strength)).min() - (others > 0.45).mean())


def _outlined(markings: Markings, outline: _Outline) -> float:
    usual = median(markings.walls[~outline.on_it])
    extra = median(markings.walls[outline.on_it]) - usual
    if extra < LEAST_OUTLINE_CELLS:
        return 0
    heavy = markings.walls > usual + extra / 2
    others = max(float(heavy[~outline.on_it].mean()) - 0.4, 0)  # The borders of the boxes are heavy too.
    return float((outline.shares @ heavy[outline.on_it]).min()) - 2 * others


def _ruled(markings: Markings, houses: Sequence[tuple[int, ...]]) -> float:
    least = 1.0
    for house in houses:
        if least < LEAST_RULED_SHARE or (places := _ruling_places(house, markings.size)) is None:
            return 0
        shades = np.sort(markings.cells.flat.take(places), axis=1)[:, len(_TOWARDS_CORNERS_PX) // 2]
        darker = (shades.astype(np.float32) @ _BANKS).min(axis=1) - shades[:, 3:6].min(axis=1)
        light = markings.cells.paper.take(house, axis=0) @ _THIRDS
        least = min(least, np.count_nonzero(darker > LEAST_RULING * light) / len(house))
    return least


@cache
def _ruling_places(house: tuple[int, ...], size: int) -> Floats | None:
    """Short cuts across the line that would run through a slanting house, as indexes into the flat grid."""
    row, column = np.divmod(np.array(house), size)
    slopes = set(np.diff(column).tolist())
    if set(np.diff(row).tolist()) != {1} or slopes not in ({1}, {-1}):
        return None
    sideways = (_TOWARDS_CORNERS_PX if slopes == {1} else PITCH - 1 - _TOWARDS_CORNERS_PX) + np.arange(-4, 5)
    rows = MARGIN + PITCH * row[:, None, None] + _TOWARDS_CORNERS_PX
    return np.asarray(rows * (size * PITCH + 2 * MARGIN) + MARGIN + PITCH * column[:, None, None] + sideways)
