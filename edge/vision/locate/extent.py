"""Which of a view's numbered cells are the puzzle: the square that best explains what the network saw."""

from dataclasses import dataclass

import cv2
import numpy as np

from edge.contract.grid import USUAL_SIZE
from edge.puzzle.variants import rules_for
from edge.vision.flatten import flat_crossings
from edge.vision.locate.lattice import cell_depths
from edge.vision.locate.numbering import Numbering
from edge.vision.locate.parameters import CELL_COST, CLEAR_LOGIT, MOST_LEFT_OVER, OUT_OF_VIEW_COST, SIDES, SURE_LOGIT
from edge.vision.locate.views import PITCH_PX, STRIDE_PX, Output, View
from edge.vision.types import Floats

SAMURAI_SIDE = 21
_FEWEST_SITES = (PITCH_PX / STRIDE_PX) ** 2 / 2  # A cell of which fewer are seen counts for less.
_EDGE_SITES = 9  # A little over a cell to each side.


@dataclass(frozen=True)
class Extent:
    places: Floats  # Of its crossings, by the numbering.
    gaps: frozenset[int]
    score: float  # At best it is 1.
    is_part: bool
    is_alone: bool  # Whether its cells, and no others, are clearly inside.


def extent_of(view: View, numbering: Numbering) -> Extent | None:
    """A square's score is the sum of the logits that its cells are inside, and that its inner ones are core."""
    if not (tables := _by_cell(view, numbering)):
        return None
    first, inside, core, seen = tables
    is_clear = inside > CLEAR_LOGIT
    _, _, width, height = cv2.boundingRect(is_clear.view(np.uint8))
    likeliest = max(width, height)
    sides = {side for side in SIDES if -3 <= side - likeliest <= 1} | {USUAL_SIZE}
    if likeliest > USUAL_SIZE:
        sides.add(SAMURAI_SIDE)
    room = max(max(sides) - min(width, height), 0)  # A grid may go on out of view.
    inside, core, seen = (cv2.copyMakeBorder(x, room, room, room, room, cv2.BORDER_CONSTANT) for x in tables[1:])
    best_case = sum(float(x.clip(0).sum()) for x in (inside, core))
    # A square of cells that fills the picture is taken for a whole grid, however rare its size.
    is_square = np.count_nonzero(is_clear) == likeliest**2
    beyond_cost = OUT_OF_VIEW_COST + is_square * SIDES.get(likeliest, 0)
    best = (0.0, 0, 0, 0)
    for side in sorted(sides, key=lambda side: abs(side - likeliest)):
        if best_case - CELL_COST * side**2 - SIDES[side] < best[0]:
            continue
        depths = cell_depths(side, _gaps(side))
        goes_beyond = _sums(seen, depths > 0) < np.count_nonzero(depths) - side / 2
        scores = _sums(inside, depths > 0) + _sums(core, depths > 1) - beyond_cost * goes_beyond
        _, score, _, (left, top) = cv2.minMaxLoc(scores[: 1 - side, : 1 - side])
        best = max(best, (score - CELL_COST * side**2 - SIDES[side], left, top, side))
    score, left, top, side = best
    if not side:
        return None
    found = core.clip(0)
    is_part = found[top + 1 : top + side - 1, left + 1 : left + side - 1].sum() < (1 - MOST_LEFT_OVER) * found.sum()
    places = flat_crossings(side, side) + np.add(first, (left - room, top - room), dtype=np.float32)
    score /= SURE_LOGIT * float(cell_depths(side, _gaps(side)).sum())
    return Extent(places, _gaps(side), score, bool(is_part), is_square and side == likeliest)


def _by_cell(view: View, numbering: Numbering) -> tuple[Floats, Floats, Floats, Floats] | None:
    """The first column and row in view; each cell's mean logits, inside and core; and whether it is seen."""
    cells = np.floor(numbering.places).astype(np.int32)
    first = cells.min(axis=1)
    columns, rows = (cells.max(axis=1) - first + 1).tolist()
    if max(columns, rows) > 3 * SAMURAI_SIDE:
        return None
    at = (cells[1] - first[1]) * columns + cells[0] - first[0]
    sites = np.bincount(at, view.seen.ravel(), rows * columns).astype(np.float32).reshape(rows, columns)
    # At the picture's edge, the network cannot tell the rim of a grid from the last cells that are in view.
    well_seen = cv2.erode(view.seen.view(np.uint8), np.ones((_EDGE_SITES, _EDGE_SITES), np.uint8))

    def means(output: Output, is_own: Floats, counts: Floats) -> Floats:
        # Whatever lies off this puzzle counts against it, even if it is in another.
        votes = np.minimum(abs(view.outputs[output]), SURE_LOGIT) * (2 * is_own - np.float32(1)) * counts
        sums = np.bincount(at, votes.ravel(), sites.size).astype(np.float32).reshape(rows, columns)
        return np.asarray(sums / np.maximum(sites, _FEWEST_SITES))

    inside, core = means(Output.INSIDE, numbering.on, view.seen), means(Output.CORE, view.cores[0], well_seen)
    return first, inside, core, (sites > _FEWEST_SITES / 2).astype(np.float32)


def _sums(table: Floats, shape: Floats) -> Floats:
    """Under the shape, for each place of its top left corner."""
    return cv2.filter2D(table, -1, shape.astype(np.float32), anchor=(0, 0), borderType=cv2.BORDER_CONSTANT)


def _gaps(side: int) -> frozenset[int]:
    return rules_for("samurai").layout.gaps if side == SAMURAI_SIDE else frozenset()
