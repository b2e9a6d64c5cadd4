"""Which of a close view's numbered cells are the puzzle: the square that best explains what the network saw."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from edge.puzzle.variants import rules_for
from edge.vision.locate.numbering import Numbering
from edge.vision.locate.parameters import MOST_LEFT_OVER, SIDES, SURE_LOGIT, UNSEEN_COST
from edge.vision.locate.views import Output, View
from edge.vision.types import Floats

SAMURAI = rules_for("samurai").layout
_ROOM_CELLS = 13  # Round the core, for a grid that goes on out of view.


@dataclass(frozen=True)
class Extent:
    left: int
    top: int
    side: int
    is_part: bool

    @property
    def gaps(self) -> frozenset[int]:
        return SAMURAI.gaps if self.side == SAMURAI.rows else frozenset()


def extent_of(view: View, numbering: Numbering) -> Extent | None:
    """A square's score is the sum of the logits that its cells are inside, and that its inner ones are core."""
    cells = np.floor(numbering.places).astype(np.intp)
    own = cells[numbering.core]
    first = own.min(axis=0) - _ROOM_CELLS
    columns, rows = own.max(axis=0) + _ROOM_CELLS + 1 - first
    if max(rows, columns) > 2 * (SAMURAI.rows + _ROOM_CELLS):
        return None
    at = (cells - first).clip(0, (columns - 1, rows - 1)) @ (1, columns)
    seen = view.seen.ravel()
    sites = np.bincount(at, seen, rows * columns)
    logits = view.outputs.reshape(len(seen), -1)[:, : Output.PITCH].clip(-SURE_LOGIT, SURE_LOGIT)
    # Whatever lies off this puzzle counts against it, even if it is in another.
    inside = np.where(numbering.on, logits[:, Output.INSIDE], -abs(logits[:, Output.INSIDE]))
    core = np.where(numbering.core, logits[:, Output.CORE], -abs(logits[:, Output.CORE]))
    whole = np.maximum(sites, np.median(sites[sites > 0]) / 2)
    inside, core = ((np.bincount(at, x * seen, len(sites)) / whole).reshape(rows, columns) for x in (inside, core))
    inside -= UNSEEN_COST * (sites == 0).reshape(rows, columns)
    sums = cv2.integral(inside), cv2.integral(core)
    best = (0.0, 0, 0, 0)
    for side, odds in SIDES.items():
        scores = _scores(*sums, side)
        top, left = divmod(int(scores.argmax()), scores.shape[1])
        best = max(best, (scores[top, left] + odds, left, top, side))
    _, left, top, side = best
    if not side:
        return None
    found = core.clip(0)
    within = found[top : top + side, left : left + side].sum()
    return Extent(left + first[0], top + first[1], side, bool(within < (1 - MOST_LEFT_OVER) * found.sum()))


def _scores(inside: Floats, core: Floats, side: int) -> Floats:
    """For each place of the top left corner, from the tables of running sums."""
    if side != SAMURAI.rows:
        return _squares(inside, side) + _squares(core, side - 2)[1:-1, 1:-1]
    tables = (np.diff(np.diff(sums, axis=0), axis=1).astype(np.float32) for sums in (inside, core))
    first, second = (cv2.matchTemplate(x, shape, cv2.TM_CCORR) for x, shape in zip(tables, _samurai(), strict=True))
    return first + second


def _squares(sums: Floats, side: int) -> Floats:
    columns = sums[side:] - sums[:-side]
    return np.asarray(columns[:, side:] - columns[:, :-side])


@cache
def _samurai() -> tuple[Floats, Floats]:
    """Its cells, and its core."""
    cells = np.ones((SAMURAI.rows, SAMURAI.columns), np.float32)
    cells.flat[list(SAMURAI.gaps)] = 0
    return cells, cv2.erode(cells, np.ones((3, 3), np.uint8), borderValue=(0,))
