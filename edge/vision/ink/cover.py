"""Which cells of a known page cannot be seen.

Whatever lies on a cell came from outside it, and so hides a stretch of its lines. A shadow hides none.
"""

from typing import NamedTuple

import cv2
import numpy as np

from edge.vision.ink.picture import MARGIN, PITCH, InkPicture
from edge.vision.types import Floats, Image

REACH_PX = 3  # A line is sought this far to each side of its place.
GONE_SHARE = 0.35  # A stretch of line with less than this share of its ink is hidden.
NOISE_PEAK = 1.5  # The most noise within that reach, as a multiple of its median.
BLACK_SHARE = 0.17  # What has less than this share of its former light is no shadow.
SHORTEST_GAP = np.ones((1, 5), np.uint8)
BLURRED_SHARE = 0.5  # If even the plainest lines have less than this share of their ink, the picture is blurred.
PLAINEST_SHARE = 0.85  # Where they stand among all lines. A hand may hide most of the others.
THIN_PERCENTILE = 35  # Most of the lines are thin ones.
FAINTEST_LINE = 12
OTHER_SHADE = 0.15  # Where no lines are printed, a cell is covered if its shade changes by this share beside the rest.
LONGEST_MARK_CELLS = 2.2  # A straight mark that is longer than this is a thin pen, or its shadow.
WIDEST_PEN_CELLS = 0.45
BRIDGE = np.ones((11, 11), np.uint8)  # It joins a mark's parts across a grid line.


class Cover(NamedTuple):
    hidden: Floats  # For each place: whether a line that was round it has gone.
    framed: Floats  # Whether it has lines all round, as plain as is usual on this page.
    is_blurred: bool = False


class KnownLines:
    """A page's lines as they were last seen."""

    def __init__(self, known: InkPicture) -> None:
        self._paper = known.paper
        self._usual_paper = known.usual_paper + 1
        self._grounds = _grounds(known)
        lines = _along_lines(known.smooth)
        self._usual = float(np.percentile(lines, THIN_PERCENTILE))
        self._ink = cv2.erode(lines, SHORTEST_GAP).clip(max=max(self._usual, FAINTEST_LINE)).astype(np.float32)
        self._is_printed = self._ink >= np.maximum(FAINTEST_LINE, _for_lines(known.faintest.reshape(known.shape)))
        self._samples = np.flatnonzero(self._is_printed & (lines <= 1.5 * self._usual))[::7]
        self._sampled_ink = lines.take(self._samples)
        self._is_unruled = ~_cells_beside(_for_sides(self._is_printed).mean(axis=2) > 1 / 2)

    def cover(self, now: InkPicture) -> Cover:
        lines = _along_lines(now.smooth)
        kept = np.sort(lines.take(self._samples) / self._sampled_ink)
        sharpness = min(float(kept[int(PLAINEST_SHARE * len(kept))]), 1) if len(kept) else 1
        # On a dark pen there is enough noise to pass for the line beneath it.
        grounds = _grounds(now)
        more_noise = np.maximum(now.noise_on(grounds) - now.noise, 0)
        gone = lines - NOISE_PEAK * more_noise < GONE_SHARE * sharpness * self._ink
        gone |= grounds < self._grounds * (BLACK_SHARE * now.usual_paper / self._usual_paper)
        hidden = _cells_with_gaps(self._is_printed & gone)
        if self._is_unruled.any():
            shades = (now.paper + 1) / (self._paper + 1)
            hidden |= self._is_unruled & (abs(shades / np.median(shades) - 1) > OTHER_SHADE)
        framed = ~_cells_with_gaps(lines < GONE_SHARE * sharpness * self._usual)
        return Cover(hidden.ravel(), framed.ravel(), sharpness < BLURRED_SHARE)


def under_thin_pen(added: Image) -> Image:
    """Of a mask of new ink, the marks that are too long to be writing."""
    pens = np.zeros_like(added)
    for outline in cv2.findContours(cv2.dilate(added, BRIDGE), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        width, length = sorted(side - len(BRIDGE) for side in cv2.minAreaRect(outline)[1])
        if length > LONGEST_MARK_CELLS * PITCH and width < WIDEST_PEN_CELLS * PITCH:
            cv2.fillPoly(pens, [outline], (255,))
    return cv2.bitwise_and(pens, added)


def _along_lines(ink: Image) -> Image:
    """A row for each line across, and then for each line down: its ink from end to end. Grids are square."""
    offsets = range(MARGIN - REACH_PX - 1, MARGIN + REACH_PX + 1)
    count = (len(ink) - 2 * MARGIN) // PITCH + 1
    strips = [
        np.max([each[offset::PITCH][:count, MARGIN:-MARGIN] for offset in offsets], axis=0) for each in (ink, ink.T)
    ]
    return np.vstack(strips)


def _grounds(picture: InkPicture) -> Floats:
    """The brightness along each line, without its ink."""
    return np.vstack([each[MARGIN::PITCH, MARGIN:-MARGIN] for each in (picture.ground, picture.ground.T)], dtype="f4")


def _for_sides(lines: Floats) -> Floats:
    return lines.reshape(len(lines), -1, PITCH)


def _cells_beside(sides: Floats) -> Floats:
    """From a truth for each cell's side, in the order of `_along_lines`, to whether each cell has such a side."""
    across, down = np.split(sides, 2)
    beside: Floats = across[:-1] | across[1:] | (down[:-1] | down[1:]).T
    return beside


def _cells_with_gaps(gone: Floats) -> Floats:
    return _cells_beside(_for_sides(cv2.erode(gone.view(np.uint8), SHORTEST_GAP)).any(axis=2))


def _for_lines(cells: Floats) -> Floats:
    """For each pixel of each line, the larger value of the two cells beside it."""
    padded = (np.pad(each, ((1, 1), (0, 0))) for each in (cells, cells.T))
    return np.repeat(np.vstack([np.maximum(each[:-1], each[1:]) for each in padded]), PITCH, axis=1)
