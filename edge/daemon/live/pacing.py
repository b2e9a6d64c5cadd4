"""When a frame is worth a full reading.

A device spends most of its life seeing no puzzle, so that must be cheap.
"""

import math

import cv2
import numpy as np

from edge.vision.locate.patches import Patch, glimpse
from edge.vision.types import Floats, Image

# The times from one full reading to the next.
DECIDING_S = 0.1  # There is a grid in view, and whether to publish it is still open.
FOLLOWING_S = 0.5  # A known grid moves, or is in doubt.
# The cells of a known sheet are looked at instead, and readings only find a page that is put beside it.
PLAYING_S = 4.0  # The sheet has been written on.
COVERED_S = 12.0  # Something lies on it, which makes a reading slow and seldom of use.
SECOND_LOOK_S = 1.0  # An unsolved grid has come to rest, and focus and exposure may still settle.
SEARCHING_S = 0.3  # Something new in view is ruled like a grid.
AMONG_BOARDS_S = 0.7  # The same, while such things keep proving to be no puzzle.
# The picture changes and no glimpse shows anything new. This finds what glimpses miss.
BLIND_S = 3.0

GLIMPSE_S = 0.26  # This is every fourth frame at 15 frames a second.
SETTLING_S = 4.0  # Second looks end this long after the last change.
LONGEST_DECISION_S = 6.0  # A grid that is waved about for longer is only followed.
# A puzzle under a hand or out of focus can pass for a board, and looks much the same once it is clear.
RESTING_S = 0.3  # So a board that has been still for this long is searched once more.
AFTER_GRID_S = 4.0  # And nothing is taken for a board so soon after a puzzle was seen.
BOARDS_KEPT = 16
BOARD_PX = 24  # A rejected board is remembered as a thumbnail with this side.
SAME_BOARD = 0.8  # Thumbnails of one board correlate at least this well.


class Pacing:
    """`changed` may be called from any thread, and the rest from one."""

    def __init__(self) -> None:
        self._changed_at = -math.inf
        self._read_at = -math.inf
        self._glimpsed_at = -math.inf
        self._grid_seen_at = -math.inf
        self._undecided_since = math.inf
        self._saw_grid = False
        self._saw_answer = False
        self.tracking_pause_s = FOLLOWING_S  # Between readings while a grid is tracked.
        self._is_hurried = False
        self._was_misled = False  # The last reading followed a glimpse, and found no puzzle.
        self._glimpsed: list[Floats] = []
        self._rejected: list[Floats] = []

    def changed(self, now: float) -> None:
        self._changed_at = now

    def hurry(self) -> None:
        """A known sheet has come into doubt."""
        self._is_hurried = True

    def next_reading_at(self, is_tracking: bool) -> float:
        """Before then, `wants_reading` would say no, unless the picture changes."""
        has_changed = self._changed_at > self._read_at
        if self._is_hurried:
            return self._read_at + DECIDING_S
        if self._undecided_since <= self._read_at:
            is_dragging_on = self._read_at - self._undecided_since > LONGEST_DECISION_S
            return self._read_at + (FOLLOWING_S if is_dragging_on else DECIDING_S)
        if not (self._saw_grid or is_tracking):
            pause_s = AMONG_BOARDS_S if self._was_misled else SEARCHING_S
            return max(self._glimpsed_at + GLIMPSE_S, self._read_at + pause_s) if has_changed else math.inf
        if has_changed and is_tracking:
            return self._read_at + self.tracking_pause_s
        if has_changed:
            return self._read_at + (DECIDING_S if self._saw_answer else FOLLOWING_S)
        is_settling = self._read_at < self._changed_at + SETTLING_S
        is_settling &= not self._saw_answer and self.tracking_pause_s == FOLLOWING_S
        return self._read_at + SECOND_LOOK_S if is_settling else math.inf

    def wants_reading(self, small: Image, now: float, is_tracking: bool) -> bool:
        """With no grid in view, this takes a glimpse of the small grey frame."""
        if now < self.next_reading_at(is_tracking):
            return False
        if self._saw_grid or is_tracking or self._is_hurried or self._undecided_since <= self._read_at:
            return True
        self._glimpsed_at = now
        self._glimpsed = [_thumbnail(small, each) for each in glimpse(small)]
        if self._glimpsed and now - self._changed_at >= RESTING_S:
            return True
        return now - self._read_at >= BLIND_S or not all(map(self._was_rejected, self._glimpsed))

    def read(self, began_at: float, *, saw_grid: bool, saw_answer: bool, is_undecided: bool, is_blurred: bool) -> None:
        """Note a full reading.

        If it found no puzzle, what was glimpsed before it is a board or a form, unless it was blurred.
        """
        self._read_at = began_at
        self._saw_grid = saw_grid
        self._saw_answer = saw_answer
        self._is_hurried = False
        if saw_grid:
            self._grid_seen_at = began_at
        if began_at - self._grid_seen_at < AFTER_GRID_S:
            self._glimpsed = []
        self._was_misled = bool(self._glimpsed) and not saw_grid
        self._undecided_since = min(self._undecided_since, began_at) if is_undecided else math.inf
        boards = [] if is_blurred else self._glimpsed
        self._rejected = [] if saw_grid else [*boards, *self._rejected][:BOARDS_KEPT]
        self._glimpsed = []

    def _was_rejected(self, thumbnail: Floats) -> bool:
        return any(float(thumbnail @ board) >= SAME_BOARD for board in self._rejected)


def _thumbnail(grey: Image, seen: Patch) -> Floats:
    """As a unit vector, so that a product of two is their correlation, whatever the light and the place."""
    left, top, width, height = cv2.boundingRect(seen.corners.clip(0, np.array(grey.shape[::-1], np.float32) - 1))
    patch = grey[top : top + height, left : left + width]
    levels = cv2.resize(patch, (BOARD_PX, BOARD_PX), interpolation=cv2.INTER_AREA).astype(np.float32).ravel()
    levels -= levels.mean()
    return np.asarray(levels / (np.linalg.norm(levels) + 1e-6))
