"""Which of a close view's numbered cells are the puzzle: the square that best explains what the network saw."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from edge.contract.grid import USUAL_SIZE
from edge.puzzle.variants import rules_for
from edge.vision.locate.numbering import Numbering
from edge.vision.locate.parameters import MOST_LEFT_OVER, SIDES, SURE_LOGIT, CELL_COST
from edge.vision.locate.views import PITCH_PX, STRIDE_PX, Output, View
from edge.vision.types import Floats

SAMURAI_SIDE = 21
_FEWEST_SITES = (PITCH_PX / STRIDE_PX) ** 2 / 2  # A cell of which fewer are seen counts for less.


@dataclass(frozen=True)
class Extent:
    left: int
    top: int
    side: int
    is_part: bool
    score: float

    @property
    def gaps(self) -> frozenset[int]:
        return rules_for("samurai").layout.gaps if self.side == SAMURAI_SIDE else frozenset()


def extent_of(view: View, numbering: Numbering) -> Extent | None:
    """A square's score is the sum of the logits that its cells are inside, and that its inner ones are core."""
    if not (tables := _by_cell(view, numbering)):
        return None
    first, inside, core = tables
    _, _, width, height = cv2.boundingRect((core > 0).view(np.uint8))
    likeliest = max(width, height) + 2
    sides = {side for side in SIDES if -3 <= side - likeliest <= 1} | {USUAL_SIZE}
    if likeliest > USUAL_SIZE:
        sides.add(SAMURAI_SIDE)
    room = max(max(sides) - min(width, height), 0)  # A grid may go on out of view.
    inside, core = (cv2.copyMakeBorder(each, *4 * [room], cv2.BORDER_CONSTANT) for each in (inside, core))
    best = (0.0, 0, 0, 0)
    for side in sides:
        cells, inner = _shape(side)
        scores = _sums(inside, cells) + _sums(core, inner)
        _, score, _, (left, top) = cv2.minMaxLoc(scores[: 1 - side, : 1 - side])
        best = max(best, (score - CELL_COST * side**2 + SIDES[side], left, top, side))
    score, left, top, side = best
    if not side:
        return None
    found = core.clip(0)
    is_part = found[top : top + side, left : left + side].sum() < (1 - MOST_LEFT_OVER) * found.sum()
    return Extent(left + first[0] - room, top + first[1] - room, side, bool(is_part), score)


def _by_cell(view: View, numbering: Numbering) -> tuple[list[int], Floats, Floats] | None:
    """The first column and row in view, and each cell's mean logits: inside, and core."""
    cells = np.floor(numbering.places).astype(np.int32).reshape(2, -1)
    first = cells.min(axis=1)
    columns, rows = (cells.max(axis=1) - first + 1).tolist()
    if max(columns, rows) > 3 * SAMURAI_SIDE:
        return None
    at = (cells[1] - first[1]) * columns + cells[0] - first[0]
    sites = np.maximum(np.bincount(at, view.seen.ravel(), rows * columns), _FEWEST_SITES)

    def means(output: Output, is_own: Floats) -> Floats:
        # Whatever lies off this puzzle counts against it, even if it is in another.
        votes = np.minimum(abs(view.outputs[output]), SURE_LOGIT) * (2 * is_own - np.float32(1)) * view.seen
        return (np.bincount(at, votes.ravel(), len(sites)) / sites).astype(np.float32).reshape(rows, columns)

    return first.tolist(), means(Output.INSIDE, numbering.on), means(Output.CORE, numbering.core)


def _sums(table: Floats, shape: Floats) -> Floats:
    """Under the shape, for each place of its top left corner."""
    return cv2.filter2D(table, -1, shape, anchor=(0, 0), borderType=cv2.BORDER_CONSTANT)


@cache
def _shape(side: int) -> tuple[Floats, Floats]:
    """A grid's cells, and its core."""
    cells = np.ones((side, side), np.float32)
    cells.flat[list(Extent(0, 0, side, False, 0).gaps)] = 0
    return cells, cv2.erode(cells, np.ones((3, 3), np.uint8), borderValue=(0,))
