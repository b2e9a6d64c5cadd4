"""What is in view now: each sheet, pinned to its grid as that moves. It takes one step a frame."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from edge.contract.grid import Grid
from edge.hardware.frames import Frame
from edge.render.placed import Placed
from edge.vision.flatten import project
from edge.vision.locate.patches import Patch
from edge.vision.motion import ChangeDetector
from edge.vision.tracking import Track, scaling
from edge.vision.types import Floats

# What is found after a longer gap may be a near twin, so it is not shown until it has been looked at.
LOST_FRAMES = 3
# A page that lay still and then moves may be another one, slid over it. One that sways in a hand is the same.
LYING_FRAMES = 3
JOLT_CELLS = 0.03


class Tracked(NamedTuple):
    placed: Placed
    jolts: int


@dataclass(frozen=True)
class Scene:
    """A frame and the puzzles that are shown in it, with the one in play first."""

    frame: Frame | None = None
    placed: tuple[Placed, ...] = ()
    tracked: Mapping["Pin", Tracked] = field(default_factory=dict)  # Also those that are not shown.

    @property
    def is_solved(self) -> bool:
        return any(placed.grid.status == "solved" for placed in self.placed)

    def patches(self, shape: tuple[int, ...]) -> list[Patch]:
        """Where the tracked grids lie in a picture of the frame that has this shape."""
        size = np.array(shape[1::-1], np.float32)
        tracked = (each.placed for each in self.tracked.values())
        return [Patch(project(np.array(x.grid.corners), x.pose) * size - 0.5, np.full(2, x.grid.rows)) for x in tracked]


class Pin:
    """The track of a grid that was read from `frame` at that width and height.

    Raises ValueError if the grid cannot be tracked. Only the view's thread changes it.
    """

    def __init__(self, grid: Grid, frame: Frame, read_size: tuple[int, int]) -> None:
        height, width = frame.small.shape
        self.grid = grid
        self.misses = 0
        self.jolts = 0  # It grows with every frame in which the sheet may have given way to another.
        self.jolts_when_lost = 0
        self.frames_at_rest = 0
        self._to_small = scaling(width / read_size[0], height / read_size[1])
        self._to_shares = np.array([[1 / width, 0, 0.5 / width], [0, 1 / height, 0.5 / height], [0, 0, 1]])
        self._frame: Frame | None = frame
        self.track = Track(frame.small, project(np.array(grid.crossings), self._to_small))

    @property
    def pose(self) -> Floats:
        return np.asarray(self._to_shares @ self.track.motion @ self._to_small)

    def follow(self, frame: Frame) -> None:
        is_own_frame = frame is self._frame
        self._frame = None
        if is_own_frame:
            return
        if self.track.follow(frame.small):
            self.misses = 0
            has_moved = self.track.step_cells > JOLT_CELLS
            self.jolts += has_moved and self.frames_at_rest >= LYING_FRAMES
            self.frames_at_rest = 0 if has_moved else self.frames_at_rest + 1
        else:
            self.miss(1)

    def miss(self, frames: int) -> None:
        self.misses += frames
        self.jolts += 1
        if self.misses >= LOST_FRAMES:
            self.jolts_when_lost = self.jolts


class Pinned(NamedTuple):
    """What the reader knows of one sheet. `grid` is None if it must not be shown."""

    pin: Pin
    sheet: int
    grid: Grid | None
    covered: frozenset[int] = frozenset()
    jolts_seen: int = 0  # The pin's, in the frame that was last looked at.
    spare: Pin | None = None  # An earlier pin, in case the page has moved on too far for a new one to catch up.


class LiveView:
    """`hold` may be called from any thread, `step` from one.

    `scene` is replaced whole, so anyone may look at it.
    """

    def __init__(self) -> None:
        self.scene = Scene()
        self._detector = ChangeDetector()
        self._pinned: Sequence[Pinned] = ()
        self._offered: deque[Sequence[Pinned]] = deque(maxlen=1)

    def hold(self, pinned: Sequence[Pinned]) -> None:
        """From the next frame on, follow these and no others."""
        self._offered.append(pinned)

    def step(self, frame: Frame) -> bool:
        """Take the next frame, and say whether it changed.

        `scene.placed` stays the same object while nothing does.
        """
        changed = frame is not self.scene.frame and self._has_changed(frame)
        old = {each.pin for each in self._pinned}
        is_offered = bool(self._offered)
        pinned = self._offered.popleft() if is_offered else self._pinned
        # A grid that is missed runs out of frames even while the view is still.
        due = {each.pin for each in pinned if changed or each.pin not in old or 0 < each.pin.misses < LOST_FRAMES}
        for each in pinned:
            each.pin.frames_at_rest += each.pin not in due
            if each.spare and each.pin not in old:
                each.pin.frames_at_rest = each.spare.frames_at_rest
        if not (changed or due or is_offered):
            self.scene = Scene(frame, self.scene.placed, self.scene.tracked)
            return False
        for pin in due:
            pin.follow(frame)
        self._pinned = [_caught_up(each, frame) if each.pin not in old else each for each in pinned]
        self.scene = self._scene(frame)
        return changed

    def clear(self) -> None:
        """The camera has gone."""
        self.scene = Scene()
        self._detector = ChangeDetector()
        for each in self._pinned:
            each.pin.miss(LOST_FRAMES)

    def _scene(self, frame: Frame) -> Scene:
        tracked = {}
        shown = []
        for pin, sheet, grid, covered, jolts_seen, _ in self._pinned:
            if pin.misses:
                continue
            tracked[pin] = Tracked(Placed(pin.grid, pin.pose), pin.jolts)
            if grid and jolts_seen >= pin.jolts_when_lost:
                here = replace(grid, corners=pin.grid.corners, crossings=pin.grid.crossings)
                shown.append(Placed(here, pin.pose, covered=covered, sheet=sheet))
        return Scene(frame, tuple(shown), tracked)

    def _has_changed(self, frame: Frame) -> bool:
        """A page that was moving a frame ago is taken to be moving still, which spares the comparison."""
        if any(each.pin.track.is_moving for each in self._pinned):
            self._detector = ChangeDetector()
            return True
        return self._detector.changed(frame.pixels)


def _caught_up(new: Pinned, frame: Frame) -> Pinned:
    if not (new.pin.misses and new.spare):
        return new
    new.spare.follow(frame)
    return new._replace(pin=new.spare, jolts_seen=new.spare.jolts_when_lost)
