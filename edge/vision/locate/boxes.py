"""Fits a grid by the borders of its boxes alone. Where cell lines are missing or faint, they would catch on digits."""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from edge.puzzle.rules import Box
from edge.puzzle.variants.base import box_shapes
from edge.vision.flatten import cell_size, flat_crossings, flatten, project
from edge.vision.locate.snapping import Picture, Ruling, snap
from edge.vision.types import Floats, Image

SMALLEST_CELL_PX = 15  # Smaller ones are more likely the thirds of cells.
LIKELY_RATIO = 1.6  # Of the faintest box line's depth to that of the usual cell line, for boxes to be tried.
MOST_RIVAL = 0.65  # Of the faintest box line's depth. A heavier line elsewhere shows that the boxes are others.
SEEN_SHARE = 0.25  # Of its line's usual depth, for a segment to count.
LEAST_SEEN = 0.85  # Of the box lines' segments.
PROMISING_SEEN = 0.65  # The same, for another round to be worth trying.
FRAME_SHARE = 0.25  # Of the faintest box line's depth, for a border to count as drawn.
GUTTER_PITCH_PX = 12
MOST_GUTTER_DETAIL = 0.6  # Between the cells, against that in their middles.
RUNS_ON = 0.5  # Of its usual depth, for a line beyond the border.
SETTLED_CELLS = 0.15
MOST_ROUNDS = 3


class Boxed(NamedTuple):
    ruling: Ruling
    is_framed: bool  # If not, the border is only where the boxes imply it.


def fit_boxes(picture: Picture, guess: Floats, snapped: Ruling) -> Boxed | None:
    """`snapped` is the guess pulled onto every line. None unless some shape of box is plainly what is ruled."""
    box = max(box_shapes(snapped.size), key=lambda box: _faintest(snapped, box), default=None)
    if box is None or cell_size(guess) < SMALLEST_CELL_PX:
        return None
    if _faintest(snapped, box) < LIKELY_RATIO * _usual_cell_line(snapped, box):
        return None
    for _ in range(MOST_ROUNDS):
        ruling = snap(picture, guess, box)
        if _seen_share(ruling, box) < PROMISING_SEEN:
            return None
        is_framed = _is_framed(ruling, box)
        guess = ruling.crossings if is_framed else _from_inner_boxes(ruling.crossings, box)
        if ruling.move_cells < SETTLED_CELLS:
            break
    if _seen_share(ruling, box) < LEAST_SEEN or ruling.stray_depth(box) > MOST_RIVAL * _faintest(ruling, box):
        return None
    if _runs_on(ruling, box) or not _has_gutters(picture.grey, guess, box):
        return None
    return Boxed(replace(ruling, crossings=guess), is_framed)


def _is_framed(ruling: Ruling, box: Box) -> bool:
    return bool(ruling.usual[:, :: ruling.size].min() > FRAME_SHARE * _faintest(ruling, box))


def _from_inner_boxes(crossings: Floats, box: Box) -> Floats:
    """The flat sheet through the points at which inner box lines meet, if there are two of those each way."""
    flat = flat_crossings(len(crossings) - 1, len(crossings) - 1)
    inner = np.s_[box[0] : -1 : box[0], box[1] : -1 : box[1]]
    if min(flat[inner].shape[:2]) < 2:
        return crossings
    homography = cv2.findHomography(flat[inner].reshape(-1, 2), crossings[inner].reshape(-1, 2))[0]
    return crossings if homography is None else project(flat, homography)


def _has_gutters(grey: Image, crossings: Floats, box: Box) -> bool:
    """Whether the writing keeps to the cells. Else these boxes may be the cells of some larger grid."""
    size = len(crossings) - 1
    flat = flatten(grey, crossings, GUTTER_PITCH_PX, 0).astype(np.float32)
    for view, step in zip((flat, flat.T), box, strict=True):
        cells = view.reshape(len(view), size, GUTTER_PITCH_PX)[:, :, 2:-2]
        detail = np.square(cells[:, :, 2:] - cells[:, :, :-2]).sum(axis=(1, 2)).reshape(size, GUTTER_PITCH_PX)
        between = (detail[1:, 0] + detail[:-1, -1])[np.arange(1, size) % step > 0].mean() / 2
        if between >= MOST_GUTTER_DETAIL * detail[:, 3:-3].mean():
            return False
    return True


def _inner(values: Floats, box: Box) -> Floats:
    """From (direction, line, ...) to the lines between boxes, of both directions."""
    return np.concatenate([lines[step:-1:step] for lines, step in zip(values, box, strict=True)])


def _faintest(ruling: Ruling, box: Box) -> float:
    return float(_inner(ruling.usual, box).min())


def _usual_cell_line(ruling: Ruling, box: Box) -> float:
    """In the direction that has the heavier."""
    places = np.arange(ruling.size + 1)
    return max(float(lines[places % step > 0].mean()) for lines, step in zip(ruling.usual, box, strict=True))


def _seen_share(ruling: Ruling, box: Box) -> float:
    return float(_inner(ruling.present & (ruling.depths > SEEN_SHARE * ruling.usual), box)[:, 1:-1].mean())


def _runs_on(ruling: Ruling, box: Box) -> bool:
    """As the lines of some cells of a larger grid do, both ways. A line drawn by hand overshoots only a little."""
    beyond = ruling.stubs > RUNS_ON * ruling.usual
    return all(lines[step:-1:step].any() for lines, step in zip(beyond, box, strict=True))
