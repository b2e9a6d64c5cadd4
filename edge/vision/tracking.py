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
FEWEST_STILL_POINTS = 4  # to show that a page has not moved
CLEAR_CONSENSUS = 0.75  # of the points
OUTLIER_PX = 1.2  # a point further than this from the others' consensus is under a finger, or slipped
SETTLED_PX = 3.0  # a correction larger than this is followed by another
MOST_PASSES = 3
MOVING_PX = 1.0  # from one picture to the next; the track's own jitter is far less
STILL_PX = 0.3  # If STILL_SHARE of the points have moved by less, the page has not: a hand or a shadow moved the rest.
STILL_SHARE = 0.6
COVERED_ERROR = 0.75  # A point whose window differs from the first picture's by this share of its contrast is covered.
SEEN_LIKENESS = 0.5  # Where lines cross. With less, the crossing is covered.
RULED_SHARE = 0.3  # Of the usual contrast where lines cross. With less, no lines are printed there.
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
        self._appearance = _Appearance(self._template, project(points, self._to_flat))
        self._contrasts = abs(_patches(self._template, self._sheet.align_points[:, None] + PATCH * 1.8)).mean(axis=1)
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

    @property
    def step_cells(self) -> float:
        """How far a corner moved in the latest step, at most."""
        corners = project(self._sheet.corners, self._pose)
        back = project(corners, np.linalg.inv(self._step @ self._pose))
        return float(np.abs(back - self._sheet.corners).max()) / CELL_PX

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
            yield self._step @ self._pose if self.is_moving else self._pose
            yield from self._flow(grey)

    def _flow(self, grey: Image) -> Iterator[Floats]:
        before, shrink = self._sheet.reduced(self._last, self._pose, FLOW_CELL_PX)
        after, _ = self._sheet.reduced(grey, self._pose, FLOW_CELL_PX)
        points = project(self._sheet.flow_points, shrink @ self._pose)
        moved, errors = _matches(before, after, points, window_px=21, levels=3)
        start, end = points[np.isfinite(errors)], moved[np.isfinite(errors)]
        if len(start) >= FEWEST_POINTS:
            shift = cv2.estimateAffinePartial2D(start, end, ransacReprojThreshold=3, maxIters=50)[0]
            if shift is not None:
                yield np.linalg.inv(shrink) @ np.vstack([shift, (0, 0, 1)]) @ shrink @ self._pose

    def _align(self, grey: Image, pose: Floats) -> Floats | None:
        """The true pose near this one, if the same puzzle is there."""
        points = self._sheet.align_points
        corners = self._sheet.corners
        for _ in range(MOST_PASSES):
            flat = self._sheet.flatten(grey, pose)
            inside = _inside(points, pose, grey)
            correction, is_clear = _correction(
                self._template, flat, points[inside], self._contrasts[inside], may_be_still=pose is self._pose
            )
            if correction is None or not self._sheet.is_plausible(pose := pose @ correction):
                return None
            if np.abs(project(corners, correction) - corners).max() < (SETTLED_PX if is_clear else 2 * STILL_PX):
                break
        assert correction is not None
        return pose if self._appearance.match(flat, correction, _inside(self._appearance.points, pose, grey)) else None


class _Appearance:
    """How a flat grid's digits, and some of its line crossings, looked at first.

    A killer may have no digits. It is known by its cages and sums: by how its cells differ from their average.
    """

    def __init__(self, flat: Image, crossings: Floats) -> None:
        centres = centres_of(crossings).reshape(-1, 2)
        corners = crossings[1:-1, 1:-1].reshape(-1, 2)
        contrast = _patches(flat, centres[:, None] + PATCH).std(axis=1)
        line_contrasts = _patches(flat, corners[:, None] + PATCH).std(axis=1)
        line_contrast = np.median(line_contrasts)
        self._is_ruled = line_contrasts > RULED_SHARE * np.percentile(line_contrasts, 75)
        boldest = np.sort(contrast)[-max(FEWEST_DIGITS, len(contrast) // 10)]
        middles = _patches(flat, centres[:, None] + PATCH / 2).std(axis=1)  # A cage's sum does not reach them.
        self._has_digits = np.sort(middles)[-FEWEST_DIGITS] > BOLD_SHARE * line_contrast
        cells = centres[contrast >= INKED_SHARE * boldest] if self._has_digits else centres
        self.points = np.vstack([cells, corners])
        self._corners_of_cells = np.argsort(np.square(cells[:, None] - corners).sum(axis=2), axis=1)[:, :4]
        self._is_cell = np.arange(len(self.points)) < len(cells)
        self._pixels = self.points[:, None] + PATCH * (1 if self._has_digits else WHOLE_CELL)
        self._first = self._sample(flat, self._pixels)

    def match(self, flat: Image, correction: Floats, in_view: Floats) -> bool:
        likeness = (self._sample(flat, project(self._pixels, correction)) * self._first).sum(axis=1)
        in_view = in_view & self._uncovered(likeness[~self._is_cell])
        cells, lines = (sorted(likeness[in_view & kind].tolist()) for kind in (self._is_cell, ~self._is_cell))
        if len(cells) < FEWEST_DIGITS or not lines:
            return False
        least = max(LEAST_LIKENESS, lines[len(lines) // 2] - DIGITS_BEHIND_LINES)
        return bool(cells[len(cells) // 2] >= least)

    def _uncovered(self, line_likeness: Floats) -> Floats:
        """For each point. A hand may be over most of the page, so a digit counts only where the lines round it show."""
        shows = line_likeness > SEEN_LIKENESS
        cells = np.count_nonzero((shows | ~self._is_ruled)[self._corners_of_cells], axis=1) == 4
        return (
            np.concatenate([cells, shows])
            if np.count_nonzero(cells) >= FEWEST_DIGITS
            else np.ones(len(self.points), bool)
        )

    def _sample(self, flat: Image, pixels: Floats) -> Floats:
        patches = _patches(flat, pixels)
        if not self._has_digits:
            patches[self._is_cell] -= patches[self._is_cell].mean(axis=0)
        return _unit(patches)


def scaling(x: float, y: float) -> Floats:
    """The homography between two sizes of one picture, whose pixels' centres do not coincide."""
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])


def _correction(
    template: Image, flat: Image, points: Floats, contrasts: Floats, may_be_still: bool
) -> tuple[Floats | None, bool]:
    """The homography, and whether nearly all of the points agree on it.

    All are asked first: after a jerk, the furthest look as if they were covered.
    """
    moved, errors = _matches(template, flat, points, window_px=16, levels=1)
    in_sight = errors < COVERED_ERROR * contrasts
    still = np.count_nonzero(np.abs(moved - points)[in_sight].max(axis=1) < STILL_PX) if may_be_still else 0
    if still > STILL_SHARE * len(points):
        return np.eye(3), True
    found = np.isfinite(errors)
    correction, agreeing = _consensus(points[found], moved[found])
    if agreeing < CLEAR_CONSENSUS * len(points) or still >= FEWEST_POINTS:
        if still >= max(FEWEST_STILL_POINTS, STILL_SHARE * np.count_nonzero(in_sight)):
            return np.eye(3), True
        if np.count_nonzero(in_sight) > agreeing:
            correction, agreeing = _consensus(points[in_sight], moved[in_sight])
    return correction if agreeing >= FEWEST_POINTS else None, agreeing >= CLEAR_CONSENSUS * len(points)


def _consensus(start: Floats, end: Floats) -> tuple[Floats | None, int]:
    if len(start) < FEWEST_POINTS:
        return None, 0
    homography, agreed = cv2.findHomography(start, end, cv2.RANSAC, OUTLIER_PX, maxIters=40)
    return homography, 0 if homography is None else cv2.countNonZero(agreed)


def _matches(before: Image, after: Image, points: Floats, window_px: int, levels: int) -> tuple[Floats, Floats]:
    """Where each point went, and by how much its window differs there: without end, if it was not found."""
    if not len(points):
        return points, np.zeros(0)
    moved, found, errors = cv2.calcOpticalFlowPyrLK(
        before, after, points, points.copy(), winSize=(window_px, window_px), maxLevel=levels, criteria=STOP
    )
    return moved, np.where(found.ravel() == 1, errors.ravel(), np.inf)


def _inside(points: Floats, pose: Floats, grey: Image) -> Floats:
    inside = cv2.inRange(project(points, pose)[:, None], np.zeros(2), np.array(grey.shape[::-1], float))
    return np.asarray(inside[:, 0] > 0)


def _patches(flat: Image, pixels: Floats) -> Floats:
    """A row of grey levels for each row of points, less its mean."""
    patches = cv2.remap(flat, pixels, np.empty(0), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).astype(np.float32)
    return np.asarray(patches - patches.mean(axis=1, keepdims=True))


def _unit(patches: Floats) -> Floats:
    return np.asarray(patches / np.sqrt(np.square(patches).sum(axis=1, keepdims=True) + 1e-6))
