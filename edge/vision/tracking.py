"""Following a grid from frame to frame, and knowing when it is no longer the same one.

The grid is flattened from where it is expected and lined up with how it looked when it was read, so errors never
add up; and its digits must still look as they did. After a jerk, optical flow gives a second place to look.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from edge.vision.flatten import FLAT_CROSSINGS, centres_of, corners_of, project
from edge.vision.types import Floats, Image

CELL_PX = 14  # of the flattened grid: the least at which digits are told apart
FLAT_PX = 11 * CELL_PX  # a cell of margin all round
LATTICE = (FLAT_CROSSINGS + 1) * CELL_PX
CORNERS = corners_of(LATTICE)
FLOW_POINTS = LATTICE[::3, ::3].reshape(-1, 2)  # box corners, which repeat least
ALIGN_POINTS = LATTICE[np.ix_([0, 2, 4, 7, 9], [0, 2, 5, 7, 9])].reshape(-1, 2)
FLOW_CELL_PX = 12  # flow is taken on a picture halved until cells are about this small, so its window spans several
STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03)
FEWEST_POINTS = 7  # a homography takes four; the rest vouch for it
OUTLIER_PX = 1.2  # a point further than this from the others' consensus is under a finger, or slipped
SETTLED_PX = 3.0  # a correction larger than this is followed by another
MOVING_PX = 1.0  # from one picture to the next; the track's own jitter is far less
PATCH = np.mgrid[-4:5, -4:5].reshape(2, -1).T.astype(np.float32)  # about a cell's centre: the digit without the lines
INKED_SHARE = 0.4  # of the contrast of the boldest cells: less is a blank
FEWEST_DIGITS = 5  # in view, to tell one puzzle from another
# Median correlations with the first picture. Blur lowers that of digits and of lines alike; another puzzle lowers
# only that of digits, to 0.2 as a rule, and to 0.8 at most if it has other digits in the very same cells and font.
LEAST_LIKENESS = 0.6
DIGITS_BEHIND_LINES = 0.13


class Track:
    """One grid, followed from the grey picture in which its `crossings` were found."""

    def __init__(self, grey: Image, crossings: Floats) -> None:
        points = crossings.reshape(10, 10, 2).astype(np.float32)
        self._pose: Floats = cv2.findHomography(LATTICE.reshape(-1, 2), points.reshape(-1, 2))[0]
        if self._pose is None or not _is_plausible(self._pose):
            raise ValueError("These crossings do not span a grid")
        self._to_flat = np.linalg.inv(self._pose)
        self._last, self._step = grey, np.eye(3)
        self._template = _flatten(grey, self._pose)
        self._looks = _Looks(self._template, project(points, self._to_flat))
        self.held = True
        """Whether the grid was found, and was the same one, in the latest picture."""

    @property
    def motion(self) -> Floats:
        """The homography from the first picture to the latest one in which the grid was held."""
        return np.asarray(self._pose @ self._to_flat)

    @property
    def is_moving(self) -> bool:
        corners = project(CORNERS, self._pose)
        return bool(np.abs(project(corners, self._step) - corners).max() > MOVING_PX)

    def follow(self, grey: Image) -> bool:
        """Look for the grid in a new picture. A lost grid is found again if it comes back near where it was."""
        poses = (self._align(grey, guess) for guess in self._guesses(grey))
        pose = next((pose for pose in poses if pose is not None), None)
        self._step = pose @ cv2.invert(self._pose)[1] if self.held and pose is not None else np.eye(3)
        self.held = pose is not None
        if pose is not None:
            self._pose, self._last = pose, grey
        return self.held

    def _guesses(self, grey: Image) -> Iterator[Floats]:
        if grey.shape == self._last.shape:
            yield self._step @ self._pose
            yield from self._flow(grey)

    def _flow(self, grey: Image) -> Iterator[Floats]:
        before, shrink = _reduced(self._last, self._pose, FLOW_CELL_PX)
        after, _ = _reduced(grey, self._pose, FLOW_CELL_PX)
        start, end = _matches(before, after, project(FLOW_POINTS, shrink @ self._pose), window_px=21, levels=3)
        if len(start) >= FEWEST_POINTS:
            shift = cv2.estimateAffinePartial2D(start, end, ransacReprojThreshold=3, maxIters=50)[0]
            if shift is not None:
                yield np.linalg.inv(shrink) @ np.vstack([shift, (0, 0, 1)]) @ shrink @ self._pose

    def _align(self, grey: Image, pose: Floats) -> Floats | None:
        """The true pose near this one, if the same puzzle is there."""
        for _ in range(2):
            flat = _flatten(grey, pose)
            correction = _correction(self._template, flat, ALIGN_POINTS[_inside(ALIGN_POINTS, pose, grey)])
            if correction is None or not _is_plausible(pose := pose @ correction):
                return None
            if np.abs(project(CORNERS, correction) - CORNERS).max() < SETTLED_PX:
                break
        assert correction is not None
        return pose if self._looks.match(flat, correction, _inside(self._looks.points, pose, grey)) else None


class _Looks:
    """How a flat grid's digits, and some of its line crossings, looked at first."""

    def __init__(self, flat: Image, crossings: Floats) -> None:
        centres = centres_of(crossings).reshape(-1, 2)
        contrast = _patches(flat, centres[:, None] + PATCH).std(axis=1)
        digits = centres[contrast >= INKED_SHARE * np.percentile(contrast, 90)]
        self.points = np.vstack([digits, crossings[1:9:2, 2:9:2].reshape(-1, 2)])
        self._is_digit = np.arange(len(self.points)) < len(digits)
        self._pixels = self.points[:, None] + PATCH
        self._first = _unit(_patches(flat, self._pixels))

    def match(self, flat: Image, correction: Floats, in_view: Floats) -> bool:
        likeness = (_unit(_patches(flat, project(self._pixels, correction))) * self._first).sum(axis=1)
        digits, lines = (sorted(likeness[in_view & kind].tolist()) for kind in (self._is_digit, ~self._is_digit))
        if len(digits) < FEWEST_DIGITS or not lines:
            return False
        return bool(digits[len(digits) // 2] >= max(LEAST_LIKENESS, lines[len(lines) // 2] - DIGITS_BEHIND_LINES))


def scaling(x: float, y: float) -> Floats:
    """The homography between two sizes of one picture, whose pixels' centres do not coincide."""
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])


def _correction(template: Image, flat: Image, points: Floats) -> Floats | None:
    start, end = _matches(template, flat, points, window_px=16, levels=1)
    if len(start) < FEWEST_POINTS:
        return None
    correction, agreed = cv2.findHomography(start, end, cv2.RANSAC, OUTLIER_PX, maxIters=40)
    return correction if correction is not None and cv2.countNonZero(agreed) >= FEWEST_POINTS else None


def _is_plausible(pose: Floats) -> bool:
    corners = project(CORNERS, pose)
    return bool(cv2.isContourConvex(corners) and cv2.contourArea(corners) > 81)


def _reduced(grey: Image, pose: Floats, cell_px: float) -> tuple[Image, Floats]:
    """The picture, halved while that brings its cells nearer to `cell_px`, and the homography to it."""
    cell, scale = cv2.contourArea(project(CORNERS, pose)) ** 0.5 / 9, 1.0
    while cell * scale > 1.5 * cell_px and min(grey.shape) > 2 * cell_px:
        grey, scale = cv2.pyrDown(grey), scale / 2
    return grey, np.diag([scale, scale, 1])


def _flatten(grey: Image, pose: Floats) -> Image:
    """The grid square on, with the light evened out, since optical flow takes brightness to be constant."""
    grey, shrink = _reduced(grey, pose, 1.2 * CELL_PX)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    to_grey: Floats = shrink @ pose
    flat = cv2.warpPerspective(grey, to_grey, (FLAT_PX, FLAT_PX), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return cv2.divide(flat, cv2.blur(flat, (CELL_PX + 1, CELL_PX + 1)), scale=128)


def _matches(before: Image, after: Image, points: Floats, window_px: int, levels: int) -> tuple[Floats, Floats]:
    if not len(points):
        return points, points
    moved, found, _ = cv2.calcOpticalFlowPyrLK(
        before, after, points, points.copy(), winSize=(window_px, window_px), maxLevel=levels, criteria=STOP
    )
    kept = found.ravel() == 1
    return points[kept], moved[kept]


def _inside(points: Floats, pose: Floats, grey: Image) -> Floats:
    x, y = project(points, pose).T
    return np.asarray((x >= 0) & (y >= 0) & (x < grey.shape[1]) & (y < grey.shape[0]))


def _patches(flat: Image, pixels: Floats) -> Floats:
    """A row of grey levels for each row of points, less its mean."""
    patches = cv2.remap(flat, pixels, np.empty(0), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).astype(np.float32)
    return np.asarray(patches - patches.mean(axis=1, keepdims=True))


def _unit(patches: Floats) -> Floats:
    return np.asarray(patches / np.sqrt(np.square(patches).sum(axis=1, keepdims=True) + 1e-6))
