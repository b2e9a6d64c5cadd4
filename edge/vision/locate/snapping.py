"""Pulls a guess at a square grid onto the lines that are really there, and says which of them it saw.

Arrays here hold both directions at once: [0] the level lines, and [1] the upright ones, transposed. A *segment* is the
stretch of a line along one cell. A line has two more of them than the grid has cells, since the *ring* of cells around
the grid is examined too.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import cv2
import numpy as np

from edge.vision.arrays import median
from edge.vision.flatten import flatten
from edge.vision.locate.ridges import Lines, line_depths, summed_along
from edge.vision.locate.sheet import middles, moved, smoothed
from edge.vision.types import Floats, Image

PITCH_PX = 20  # The side of a cell while fitting.
REACH_PX = 8  # How far a line may lie from the guess.
WIDEST_LINE_PX = 9
LINE_REACH_PX = 6  # To each side of a line, which may be heavy or bent.
FIFTHS = 5  # A segment is measured in this many parts.
BEND_COST = 0.04  # For each squared pixel between neighbouring segments, where a clear segment earns about 0.5.
BORDER_SLACK_PX = 3.5  # A line further than this from where the inner lines put the border belongs to the page.
UNSEEN = 0.35  # What a segment outside the picture counts for: more than bare paper, and less than a line.
STUB_CELLS = 0.25  # This much of the ring must be in the picture to show whether lines run on into it.
SMALL_GRID_CELLS = 8  # A grid up to this size is often some cells of a larger one,
SMALL_GRID_STUB_CELLS = 0.06  # so the least of the ring will do. Beyond the picture's edge, its last pixels repeat.

_OFFSETS = np.arange(-REACH_PX, REACH_PX + 1)
_SHARPNESS = 30  # See `_trace`. Much more would overflow.
_BEND = np.exp(-_SHARPNESS * BEND_COST * np.square(_OFFSETS[:, None] - _OFFSETS))
_PULL = 0.001 * np.square(_OFFSETS, dtype=np.float32)  # Towards the guess, where there is no line.
_SOFTEN = cv2.getGaussianKernel(7, 1.1).T * (FIFTHS / PITCH_PX)  # It also turns a fifth's sum into its mean.


class Picture(NamedTuple):
    """A grey picture, and the kind of line that is sought in it."""

    grey: Image
    lines: Lines = Lines.DARK


@dataclass(frozen=True, eq=False)
class Ruling:
    """What one look at the lines showed. The arrays are (direction, line, segment)."""

    crossings: Floats
    move_cells: float  # How far the crossing that moved most was from the guess.
    depths: Floats  # In grey levels.
    present: Floats
    seen: Floats  # Whether the segment is in the picture.
    stubs: Floats  # (direction, line, end): the depth of the ring's segment next to the border, or 0 if unseen.
    ridges: Floats  # (direction, position across, segment): the depths everywhere in the flattened guess.

    @property
    def size(self) -> int:
        return len(self.crossings) - 1

    @cached_property
    def ruled(self) -> Floats:
        return np.where(self.seen, self.present, UNSEEN)

    @cached_property
    def support(self) -> float:
        """The share of the inner segments that is there, in the direction that has fewer."""
        return float(self.ruled[:, 1:-1, 1:-1].sum(axis=(1, 2)).min()) / (self.size * (self.size - 1))

    @cached_property
    def unevenness(self) -> float:
        """The log of the greatest ratio between the sides of two neighbouring cells."""
        points = self.crossings.view(np.complex64)[..., 0]
        both = np.array([points, points.T])
        lengths = np.log(abs(both[:, 1:] - both[:, :-1]) + 1e-3)
        return float(abs(lengths[:, 1:] - lengths[:, :-1]).max())

    @cached_property
    def usual(self) -> Floats:
        """(direction, line, 1): each line's median depth."""
        middle = self.size // 2 + 1
        usual: Floats = np.sort(self.depths, axis=2)[:, :, middle : middle + 1] + 1e-3
        return usual

    def stray_depth(self, box: tuple[int, int] = (1, 1)) -> float:
        """The usual depth of the heaviest line that runs through the cells, or through boxes of this shape."""
        inside = np.sort(self.ridges[:, PITCH_PX:-PITCH_PX, 1:-1], axis=2)[:, :, self.size // 3]
        by_box = (lines.reshape(-1, step * PITCH_PX) for lines, step in zip(inside, box, strict=True))
        return max(float(each[:, LINE_REACH_PX:-LINE_REACH_PX].max()) for each in by_box)


def snap(picture: Picture, guess: Floats, box: tuple[int, int] = (1, 1)) -> Ruling:
    """Only the borders of boxes of this height and width pull. The lines between them follow."""
    grey = picture.grey
    cells = len(guess) - 1
    parts = summed_along(flatten(grey, guess, PITCH_PX, PITCH_PX), PITCH_PX // FIFTHS)
    by_fifth = parts.reshape(2, (cells + 2) * FIFTHS, -1)
    by_fifth[:, [FIFTHS, -FIFTHS - 1]] = by_fifth[:, [FIFTHS + 1, -FIFTHS - 2]]  # A heavy border may fill these.
    fifths, ridges = line_depths(parts, picture.lines, WIDEST_LINE_PX, FIFTHS, _SOFTEN)
    fifths = fifths.reshape(2, cells + 2, FIFTHS, -1)
    ridges = ridges.reshape(2, cells + 2, -1).transpose(0, 2, 1)  # Direction, position across and segment.
    near_lines = _near_lines(cells)
    profiles = ridges[:, near_lines].transpose(0, 1, 3, 2)  # Direction, line, segment and offset.
    offsets = _offsets(profiles[:, :, 1:-1], box)
    crossings = moved(guess, offsets / PITCH_PX)
    lines = np.array([crossings, crossings.transpose(1, 0, 2)])
    seen = within(middles(cells) @ lines, grey.shape)
    places = (offsets @ middles(cells).T + REACH_PX).astype(int).clip(0, 2 * REACH_PX)
    depths = _picked(profiles, places)
    stubs = depths[:, :, :: cells + 1]
    if not seen.all():
        stubs = _stubs(fifths, near_lines, places) * within(_stub_ends(cells) @ lines, grey.shape)
    present = _present(ridges, depths) & seen
    return Ruling(crossings, abs(offsets).max() / PITCH_PX, depths, present, seen, stubs, ridges)


def within(points: Floats, shape: tuple[int, ...], margin: float = 0) -> Floats:
    x = points[..., 0]
    y = points[..., 1]
    inside: Floats = (np.minimum(x, y) >= margin) & (x < shape[1] - margin) & (y < shape[0] - margin)
    return inside


@cache
def _near_lines(cells: int) -> Floats:
    """(line, offset): positions in the flat picture."""
    return np.asarray(PITCH_PX * np.arange(1, cells + 2)[:, None] + _OFFSETS)


@cache
def _stub_ends(cells: int) -> Floats:
    """From a line's crossings to the points a little beyond its two ends."""
    weights = np.zeros((2, cells + 1))
    stub = SMALL_GRID_STUB_CELLS if cells <= SMALL_GRID_CELLS else STUB_CELLS
    weights[0, :2] = weights[1, :-3:-1] = (1 + stub, -stub)
    return weights


def _stubs(fifths: Floats, near_lines: Floats, places: Floats) -> Floats:
    """Only the second fifth beyond the border is used: the first may hold the border, and the rest be out of view."""
    beyond = np.stack([fifths[:, 0, -2], fifths[:, -1, 1]], axis=-1)
    return _picked(beyond[:, near_lines].transpose(0, 1, 3, 2), places[:, :, [0, -1]])


def _trace(gain: Floats) -> Floats:
    """For each line, the smooth run of offsets that collects most `gain` (line, segment, offset).

    This is Viterbi's method on steep exponentials, whose sum is nearly their maximum: a step is then one product.
    """
    odds = np.exp(_SHARPNESS * gain.transpose(1, 0, 2)).astype(np.float64, order="C")
    for segment in range(1, len(odds)):
        odds[segment] *= odds[segment - 1].dot(_BEND)
    path = [odds[-1].argmax(axis=1)]
    for total in odds[-2::-1]:
        path.append((total * _BEND.take(path[-1], axis=0)).argmax(axis=1))
    return np.array(path[::-1]).T


def _picked(values: Floats, places: Floats) -> Floats:
    """One of the values along the last axis, at each of `places`."""
    picked: Floats = values.take(places + np.arange(0, values.size, values.shape[-1]).reshape(places.shape))
    return picked


def _offsets(profiles: Floats, box: tuple[int, int]) -> Floats:
    """(direction, line, crossing): how far across its line each crossing should move, in pixels."""
    cells = profiles.shape[2]
    profiles = profiles.reshape(-1, cells, len(_OFFSETS))
    if box == (1, 1):
        gain = _gain(profiles)
        path = _trace(gain - _PULL)
        _keep_borders_close(path, gain)
    else:
        pulls = (np.arange(cells + 1) % np.reshape(box, (2, 1)) == 0).ravel()
        gain = np.zeros_like(profiles)
        gain[pulls] = _gain(profiles[pulls])
        path = _trace(gain - _PULL)
    path = path.clip(1, 2 * REACH_PX - 1)
    before, at, after = (_picked(profiles, path + step) for step in (-1, 0, 1))
    peak = ((after - before) / np.maximum(4 * at - 2 * (before + after), 1e-3)).clip(-1, 1)
    measured = (path - REACH_PX + 0.5 + peak).reshape(2, -1, cells)
    trust = np.minimum(2 * _picked(gain, path), 1).reshape(measured.shape) ** 2
    return np.array([smoothed(*pair) for pair in zip(measured, trust, strict=True)])


def _gain(profiles: Floats) -> Floats:
    """From 0 to 1, with a half for the usual line."""
    gain: Floats = profiles / (profiles + median(profiles.max(axis=2).ravel()) + 0.3)
    return gain


def _keep_borders_close(path: Floats, gain: Floats) -> None:
    """Traces the borders again, in place, if one has caught on a line of the page."""
    cells = path.shape[1]
    borders = np.array([0, cells, cells + 1, 2 * cells + 1])
    inward = np.array([1, -1, 1, -1])
    expected = 2 * path[borders + inward] - path[borders + 2 * inward]
    if abs(path[borders] - expected).sum(axis=1).max() > cells * BORDER_SLACK_PX / 2:
        astray = np.arange(len(_OFFSETS)) - expected[..., None]
        gain[borders] /= 1 + np.square(np.square(astray / BORDER_SLACK_PX))
        path[borders] = _trace(gain[borders])


def _present(ridges: Floats, depths: Floats) -> Floats:
    """Which segments stand out from what the middles of the cells show, where there should be no line."""
    cells = ridges.shape[2] - 2
    by_cell = ridges[:, PITCH_PX:-PITCH_PX, 1:-1].reshape(2, cells, PITCH_PX, cells)
    between = by_cell[:, :, PITCH_PX // 2 - 2 : PITCH_PX // 2 + 2].max(axis=2)
    clutter = np.sort(between.reshape(2, -1))[:, cells**2 // 3, None, None]
    present: Floats = depths > np.maximum(2 * clutter + 0.3, 0.06 * median(depths[:, 1:-1, 1:-1].ravel()))
    return present
