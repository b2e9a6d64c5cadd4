"""Five grids that share their corner boxes. Each is fitted alone, so that the page may bend between them."""

from collections.abc import Callable
from functools import cache

import cv2
import numpy as np

from edge.vision.flatten import cell_size
from edge.vision.locate.sheet import window
from edge.vision.locate.snapping import Ruling
from edge.vision.types import Floats

Place = tuple[int, int]
"""Left and top, in cells."""

SIDE = 21
GRID_SIDE = 9
BOX_SIDE = 3
CENTRE = (6, 6)
GRIDS = (CENTRE, (0, 0), (12, 0), (0, 12), (12, 12))
RUNS_ON = 0.3  # Of a line's usual depth, beyond the border.
PLAINLY_RUNS_ON = 0.55
FEWEST_JOINING_LINES = 4  # Of a corner box's eight, for a second grid to be sought there.
MOST_SUPPORT_WITH_GAP = 0.97
CLEAR_SUPPORT = 0.85
LEAST_LEAD = 8  # In segments: how much better a samurai must explain the lines than a plain square does.
LEAST_AGREEMENT = 0.75  # Segments that agree, less those that do not, as a share of all.
MOST_SLIP_CELLS = 0.35  # Between two grids' ideas of where their shared box is.


def _cells() -> Floats:
    cells = np.zeros((SIDE, SIDE), bool)
    for left, top in GRIDS:
        cells[top : top + GRID_SIDE, left : left + GRID_SIDE] = True
    return cells


GAPS = frozenset(np.flatnonzero(~_cells()).tolist())
BOX_GAPS = frozenset(np.flatnonzero(~_cells()[::BOX_SIDE, ::BOX_SIDE]).tolist())  # The same in a lattice of its boxes.


@cache
def _segments(margin: int) -> Floats:
    """(line, segment): 1 where a samurai has lines, and -1 in its gaps and all round it. Both directions are alike."""
    cells = np.pad(_cells(), ((1, 1), (0, 0)))
    return 2 * np.pad(cells[1:] | cells[:-1], margin).astype(np.float32) - 1


def corner_of(ruling: Ruling) -> Place | None:
    """Where a samurai's top left would lie from the ruling's, if its lines may have that pattern."""
    if ruling.size == GRID_SIDE and (joined := _joined_corners(ruling)).any():
        bottom, right = divmod(int(joined.argmax()), 2)
        left, top = CENTRE if joined.sum() > 2 else GRIDS[-1 - 2 * bottom - right]
        return -left, -top
    return _matched(ruling) if ruling.size >= GRID_SIDE and ruling.support < MOST_SUPPORT_WITH_GAP else None


def are_its_boxes(ruling: Ruling) -> bool:
    """Whether each of the ruling's cells is a samurai's box: every line of one is there, and none crosses a gap."""
    if ruling.size * BOX_SIDE != SIDE:
        return False
    is_ruled = _segments(0)[::BOX_SIDE, ::BOX_SIDE] > 0
    clear = (ruling.depths > RUNS_ON * np.median(ruling.usual))[:, :, 1:-1]
    return bool(clear[:, is_ruled].mean() > CLEAR_SUPPORT and clear[:, ~is_ruled].sum() <= 1)


def is_plainly_joined(ruling: Ruling) -> bool:
    """Whether lines run on from a corner box as in a samurai: both ways, or one way and then out of the picture."""
    runs_on = _runs_on(ruling, PLAINLY_RUNS_ON)
    if _joints(runs_on).max() >= 2 * BOX_SIDE or _box_joints(ruling).any():
        return True
    # With no border, only the two lines within the box show. Then no line of another box may run on.
    if (_by_box(runs_on).min(axis=0) >= BOX_SIDE - 1).any() and not runs_on[:, BOX_SIDE + 1 : -BOX_SIDE - 1].any():
        return True
    whole_box = _by_box(runs_on) > BOX_SIDE
    hidden = _by_box(~ruling.seen[:, :, :: ruling.size + 1]) > BOX_SIDE
    return bool((whole_box[0] & hidden[1]).any() or (whole_box[1] & hidden[0]).any())


def _joined_corners(ruling: Ruling) -> Floats:
    """(top or bottom, left or right): where a second grid is worth seeking."""
    runs_on = _runs_on(ruling)
    if runs_on.sum() < 2:
        return np.zeros((2, 2), bool)
    has_gaps = runs_on[:, BOX_SIDE + 1 : -BOX_SIDE - 1].sum() <= 2
    return np.asarray(_box_joints(ruling) | (has_gaps & (_joints(runs_on) >= FEWEST_JOINING_LINES)))


def _box_joints(ruling: Ruling) -> Floats:
    """The same by a corner box's inner sides alone, which run on as the next grid's border. Cell lines may be faint."""
    box_lines = np.s_[:, BOX_SIDE:-BOX_SIDE:BOX_SIDE]
    runs_on = _runs_on(ruling, PLAINLY_RUNS_ON)
    sides = runs_on[box_lines].copy()
    # A line drawn by hand overshoots a little. Unless a whole cell of it is seen, its twin must end at the border.
    sides &= ruling.seen[:, :, :: ruling.size + 1][box_lines] | ~sides[:, ::-1]
    sides &= ~runs_on[:, BOX_SIDE + 1 : -BOX_SIDE - 1].all(axis=1, keepdims=True) | ~sides[:, ::-1]
    return np.asarray(sides[0] & sides[1].T)


def _runs_on(ruling: Ruling, share: float = RUNS_ON) -> Floats:
    """(direction, line, end)."""
    ends = np.s_[:, :, :: ruling.size + 1]
    return np.asarray((ruling.stubs > share * ruling.usual) & (ruling.present[ends] | ~ruling.seen[ends]))


def _by_box(ends: Floats) -> Floats:
    """(direction, top or bottom, left or right): sums of (direction, line, end) over each corner box's lines."""
    level, upright = np.stack([ends[:, : BOX_SIDE + 1].sum(axis=1), ends[:, -BOX_SIDE - 1 :].sum(axis=1)], axis=1)
    return np.array([level, upright.T])


def _joints(runs_on: Floats) -> Floats:
    """(top or bottom, left or right): how many of the eight lines of each corner box run on beyond the border."""
    return np.asarray(_by_box(runs_on).sum(axis=0))


def _matched(ruling: Ruling) -> Place | None:
    """For a guess that lies across a gap: the place at which a samurai explains its lines far better than a square."""
    votes = np.where(ruling.seen, 2 * ruling.present.astype(np.float32) - 1, np.float32(0))
    margin = ruling.size // 2
    level, upright = (cv2.matchTemplate(_segments(margin), each, cv2.TM_CCORR) for each in votes)
    agreement = level[1:-1] + upright[1:-1].T  # A line's first segment lies a cell before its first crossing.
    top, left = divmod(int(agreement.argmax()), agreement.shape[1])
    square = votes[:, :, 1:-1].sum() + abs(votes[:, :, :: ruling.size + 1].sum(axis=1)).sum()
    is_samurai = agreement.max() > max(square + LEAST_LEAD, LEAST_AGREEMENT * ruling.seen.sum())
    return (margin - left - 1, margin - top - 1) if is_samurai else None


def find_grids(ruling: Ruling, corner: Place, fit: Callable[[Floats], Ruling | None]) -> dict[Place, Ruling]:
    """Those of the five that are there. It starts with the one nearest the ruling, and goes from box to shared box."""
    middle = (ruling.size - GRID_SIDE) / 2
    first = min(GRIDS, key=lambda grid: abs(np.add(grid, corner) - middle).sum())
    start = fit(window(ruling.crossings, first[0] + corner[0], first[1] + corner[1], GRID_SIDE))
    if not start:
        return {}
    grids = {first: start}
    for place in GRIDS:
        source = first if place == CENTRE else CENTRE
        if place not in grids and source in grids:
            shift = (place[0] - source[0], place[1] - source[1])
            if neighbour := _neighbour(grids[source], shift, fit):
                grids[place] = neighbour
    return grids


def _neighbour(source: Ruling, shift: Place, fit: Callable[[Floats], Ruling | None]) -> Ruling | None:
    """A bent page may be too far from a guess made in one jump, so the second try stops on the way."""
    expected = window(source.crossings, *shift, GRID_SIDE)
    shared = tuple(slice(BOX_SIDE + 1) if step > 0 else slice(-BOX_SIDE - 1, None) for step in shift[::-1])
    best = None
    for hops in (1, 3) if source.support > CLEAR_SUPPORT else (1,):
        found = None
        at = source.crossings
        for _ in range(hops):
            if not (found := fit(window(at, shift[0] // hops, shift[1] // hops, GRID_SIDE))):
                break
            at = found.crossings
        if found and abs(at - expected)[shared].max() < MOST_SLIP_CELLS * cell_size(expected):
            best = found if not best or found.support > best.support else best
            if best.support > MOST_SUPPORT_WITH_GAP:
                break
    return best


def joined(grids: dict[Place, Ruling]) -> Floats:
    """The crossings of the whole. Those in a gap lie evenly between its two sides."""
    total = np.zeros((SIDE + 1, SIDE + 1, 2), np.float32)
    count = np.zeros((SIDE + 1, SIDE + 1, 1), np.float32)
    for (left, top), grid in grids.items():
        block = np.s_[top : top + GRID_SIDE + 1, left : left + GRID_SIDE + 1]
        total[block] += grid.crossings
        count[block] += 1
    crossings: Floats = total / np.maximum(count, 1)
    for lines, known in ((crossings, count), (crossings.transpose(1, 0, 2), count.transpose(1, 0, 2))):
        before = lines[GRID_SIDE]
        after = lines[GRID_SIDE + BOX_SIDE]
        for step in range(1, BOX_SIDE):
            line = GRID_SIDE + step
            lines[line] = np.where(known[line], lines[line], before + (after - before) * step / BOX_SIDE)
    return crossings
