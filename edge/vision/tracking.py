"""Following a grid from frame to frame, and knowing when it is no longer the same one.

The grid is flattened from where it is expected and lined up with how it looked when it was read, so errors never
add up; and its digits must still look as they did. After a jerk, optical flow gives a second place to look.
"""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from edge.vision.flatten import centres_of, corners_of, flat_crossings, project
from edge.vision.types import Floats, Image

CELL_PX = 14  # of the flattened grid: the least at which digits are told apart
ALIGN_ROWS = (0, 0.22, 0.44, 0.78, 1)  # As shares of the grid's side. None of their crossings is in a samurai's gap.
ALIGN_COLUMNS = (0, 0.22, 0.56, 0.78, 1)
FLOW_LINES = (0, 0.33, 0.67, 1)  # A classic grid's box corners, which repeat least.
FLOW_CELL_PX = 12  # flow is taken on a picture halved until cells are about this small, so its window spans several
STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03)
FEWEST_POINTS = 7  # a homography takes four; the rest vouch for it
OUTLIER_PX = 1.2  # a point further than this from the others' consensus is under a finger, or slipped
SETTLED_PX = 3.0  # a correction larger than this is followed by another
MOVING_PX = 1.0  # from one picture to the next; the track's own jitter is far less
PATCH = np.mgrid[-4:5, -4:5].reshape(2, -1).T.astype(np.float32)  # about a cell's centre: the digit without the lines
INKED_SHARE = 0.4  # of the contrast of the boldest cells: less is a blank
BOLD_SHARE = 0.6  # Of the contrast where lines cross. A grid whose boldest cells have less has no digits.
WHOLE_CELL = 1.4  # Stretches a patch out to a cell's cage lines.
FEWEST_DIGITS = 4  # in view, to tell one puzzle from another
# Median correlations with the first picture. Blur lowers that of digits and of lines alike; another puzzle lowers
# only that of digits, to 0.2 as a rule, and to 0.8 at most if it has other digits in the very same cells and font.
LEAST_LIKENESS = 0.6
DIGITS_BEHIND_LINES = 0.13


class _Sheet:
    """The flattened picture of a grid with `cells` cells to a side, and a cell of margin all round."""

    def __init__(self, cells: int) -> None:
        self.cells = cells
        self.crossings = (flat_crossings(cells, cells) + 1) * CELL_PX
        self.corners = corners_of(self.crossings)
        self.align_points = self._crossings_at(ALIGN_ROWS, ALIGN_COLUMNS)
        self.flow_points = self._crossings_at(FLOW_LINES, FLOW_LINES)

    def is_plausible(self, pose: Floats) -> bool:
        corners = project(self.corners, pose)
        return bool(cv2.isContourConvex(corners) and cv2.contourArea(corners) > self.cells**2)

    def reduced(self, grey: Image, pose: Floats, cell_px: float) -> tuple[Image, Floats]:
        """The picture, halved while that brings its cells nearer to `cell_px`, and the homography to it."""
        cell = math.sqrt(cv2.contourArea(project(self.corners, pose))) / self.cells
        scale = 1.0
        while cell * scale > 1.5 * cell_px and min(grey.shape) > 2 * cell_px:
            grey = cv2.pyrDown(grey)
            scale /= 2
        return grey, np.diag([scale, scale, 1])

    def flatten(self, grey: Image, pose: Floats) -> Image:
        """The grid square on, with the light evened out, since optical flow takes brightness to be constant."""
        grey, shrink = self.reduced(grey, pose, 1.2 * CELL_PX)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        to_grey: Floats = shrink @ pose
        side = (self.cells + 2) * CELL_PX
        flat = cv2.warpPerspective(grey, to_grey, (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return cv2.divide(flat, cv2.blur(flat, (CELL_PX + 1, CELL_PX + 1)), scale=128)

    def _crossings_at(self, down: tuple[float, ...], across: tuple[float, ...]) -> Floats:
        rows, columns = ([round(share * self.cells) for share in shares] for shares in (down, across))
        points: Floats = self.crossings[np.ix_(rows, columns)].reshape(-1, 2)
        return points


class Track:
    """One square grid of any size, followed from the grey picture in which its `crossings` were found.

    The crossings may also be given as one list of points, row by row.
    """

    def __init__(self, grey: Image, crossings: Floats) -> None:
        self._sheet = _Sheet(math.isqrt(crossings.size // 2) - 1)
        points = crossings.reshape(self._sheet.crossings.shape).astype(np.float32)
        self._pose: Floats = cv2.findHomography(self._sheet.crossings.reshape(-1, 2), points.reshape(-1, 2))[0]
        if self._pose is None or not self._sheet.is_plausible(self._pose):
            raise ValueError("These crossings do not span a grid")
        self._to_flat = np.linalg.inv(self._pose)
        self._last = grey
        self._step = np.eye(3)
        self._template = self._sheet.flatten(grey, self._pose)
        self._looks = _Looks(self._template, project(points, self._to_flat))
        self.held = True
        """Whether the grid was found, and was the same one, in the latest picture."""

    @property
    def motion(self) -> Floats:
        """The homography from the first picture to the latest one in which the grid was held."""
        return np.asarray(self._pose @ self._to_flat)

    @property
    def is_moving(self) -> bool:
        corners = project(self._sheet.corners, self._pose)
        return bool(np.abs(project(corners, self._step) - corners).max() > MOVING_PX)

    def follow(self, grey: Image) -> bool:
        """Look for the grid in a new picture. A lost grid is found again if it comes back near where it was."""
        poses = (self._align(grey, guess) for guess in self._guesses(grey))
        pose = next((pose for pose in poses if pose is not None), None)
        self._step = pose @ cv2.invert(self._pose)[1] if self.held and pose is not None else np.eye(3)
        self.held = pose is not None
        if pose is not None:
            self._pose = pose
            self._last = grey
        return self.held

    def _guesses(self, grey: Image) -> Iterator[Floats]:
        if grey.shape == self._last.shape:
            yield self._step @ self._pose
            yield from self._flow(grey)

    def _flow(self, grey: Image) -> Iterator[Floats]:
        before, shrink = self._sheet.reduced(self._last, self._pose, FLOW_CELL_PX)
        after, _ = self._sheet.reduced(grey, self._pose, FLOW_CELL_PX)
        points = project(self._sheet.flow_points, shrink @ self._pose)
        start, end = _matches(before, after, points, window_px=21, levels=3)
        if len(start) >= FEWEST_POINTS:
            shift = cv2.estimateAffinePartial2D(start, end, ransacReprojThreshold=3, maxIters=50)[0]
            if shift is not None:
                yield np.linalg.inv(shrink) @ np.vstack([shift, (0, 0, 1)]) @ shrink @ self._pose

    def _align(self, grey: Image, pose: Floats) -> Floats | None:
        """The true pose near this one, if the same puzzle is there."""
        points = self._sheet.align_points
        corners = self._sheet.corners
        for _ in range(2):
            flat = self._sheet.flatten(grey, pose)
            correction = _correction(self._template, flat, points[_inside(points, pose, grey)])
            if correction is None or not self._sheet.is_plausible(pose := pose @ correction):
                return None
            if np.abs(project(corners, correction) - corners).max() < SETTLED_PX:
                break
        assert correction is not None
        return pose if self._looks.match(flat, correction, _inside(self._looks.points, pose, grey)) else None


class _Looks:
    """How a flat grid's digits, and some of its line crossings, looked at first.

    A killer may have no digits. It is known by its cages and sums: by how its cells differ from their average.
    """

    def __init__(self, flat: Image, crossings: Floats) -> None:
        centres = centres_of(crossings).reshape(-1, 2)
        corners = crossings[1:-1:2, 2:-1:2].reshape(-1, 2)
        contrast = _patches(flat, centres[:, None] + PATCH).std(axis=1)
        line_contrast = np.median(_patches(flat, corners[:, None] + PATCH).std(axis=1))
        boldest = np.sort(contrast)[-max(FEWEST_DIGITS, len(contrast) // 10)]
        middles = _patches(flat, centres[:, None] + PATCH / 2).std(axis=1)  # A cage's sum does not reach them.
        self._has_digits = np.sort(middles)[-FEWEST_DIGITS] > BOLD_SHARE * line_contrast
        cells = centres[contrast >= INKED_SHARE * boldest] if self._has_digits else centres
        self.points = np.vstack([cells, corners])
        self._is_cell = np.arange(len(self.points)) < len(cells)
        self._pixels = self.points[:, None] + PATCH * (1 if self._has_digits else WHOLE_CELL)
        self._first = self._sample(flat, self._pixels)

    def match(self, flat: Image, correction: Floats, in_view: Floats) -> bool:
        likeness = (self._sample(flat, project(self._pixels, correction)) * self._first).sum(axis=1)
        cells, lines = (sorted(likeness[in_view & kind].tolist()) for kind in (self._is_cell, ~self._is_cell))
        if len(cells) < FEWEST_DIGITS or not lines:
            return False
        least = max(LEAST_LIKENESS, lines[len(lines) // 2] - DIGITS_BEHIND_LINES)
        return bool(cells[len(cells) // 2] >= least)

    def _sample(self, flat: Image, pixels: Floats) -> Floats:
        patches = _patches(flat, pixels)
        if not self._has_digits:
            patches[self._is_cell] -= patches[self._is_cell].mean(axis=0)
        return _unit(patches)


def scaling(x: float, y: float) -> Floats:
    """The homography between two sizes of one picture, whose pixels' centres do not coincide."""
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])


def _correction(template: Image, flat: Image, points: Floats) -> Floats | None:
    start, end = _matches(template, flat, points, window_px=16, levels=1)
    if len(start) < FEWEST_POINTS:
        return None
    correction, agreed = cv2.findHomography(start, end, cv2.RANSAC, OUTLIER_PX, maxIters=40)
    return correction if correction is not None and cv2.countNonZero(agreed) >= FEWEST_POINTS else None


def _matches(before: Image, after: Image, points: Floats, window_px: int, levels: int) -> tuple[Floats, Floats]:
    if not len(points):
        return points, points
    moved, found, _ = cv2.calcOpticalFlowPyrLK(
        before, after, points, points.copy(), winSize=(window_px, window_px), maxLevel=levels, criteria=STOP
    )
    kept = found.ravel() == 1
    return points[kept], moved[kept]


def _inside(points: Floats, pose: Floats, grey: Image) -> Floats:
    inside = cv2.inRange(project(points, pose)[:, None], np.zeros(2), np.array(grey.shape[::-1], float))
    return np.asarray(inside[:, 0] > 0)


def _patches(flat: Image, pixels: Floats) -> Floats:
    """A row of grey levels for each row of points, less its mean."""
    patches = cv2.remap(flat, pixels, np.empty(0), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).astype(np.float32)
    return np.asarray(patches - patches.mean(axis=1, keepdims=True))


def _unit(patches: Floats) -> Floats:
    return np.asarray(patches / np.sqrt(np.square(patches).sum(axis=1, keepdims=True) + 1e-6))
