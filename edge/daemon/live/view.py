"""What is in view now: the latest readings, each pinned to its grid as that moves.

It takes one step a frame.
"""

import math
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from edge.daemon.core.paper import same_answer
from edge.daemon.live.matching import Look, changes, contradicts, resembles
from edge.hardware.frames import Frame
from edge.render.placed import Placed
from edge.vision.flatten import project
from edge.vision.motion import ChangeDetector
from edge.vision.tracking import Track, scaling

MOST_GRIDS = 4  # These are tracked at once: a cube's faces and one more.
# What is found after a longer gap may be a near twin, so only a new reading brings a grid back.
LOST_FRAMES = 3
FAILED_READINGS = 3  # An answer goes after this many in a row that no hand explains.


@dataclass(frozen=True)
class Scene:
    """A frame and the puzzles that are held in it, with the answers first."""

    frame: Frame | None = None
    placed: tuple[Placed, ...] = ()

    @property
    def is_solved(self) -> bool:
        return any(placed.grid.status == "solved" for placed in self.placed)


class _Pin:
    """A look and the track of its grid. Raises ValueError if the grid cannot be tracked."""

    def __init__(self, look: Look, frame: Frame, read_size: tuple[int, int]) -> None:
        height, width = frame.small.shape
        self.look = look
        self.misses = 0
        self.failed_readings = 0
        self._to_small = scaling(width / read_size[0], height / read_size[1])
        self._to_shares = np.array([[1 / width, 0, 0.5 / width], [0, 1 / height, 0.5 / height], [0, 0, 1]])
        self._frame: Frame | None = frame
        self.track = Track(frame.small, project(np.array(look.grid.crossings), self._to_small))

    @property
    def placed(self) -> Placed:
        return Placed(self.look.grid, self._to_shares @ self.track.motion @ self._to_small)

    def follow(self, frame: Frame) -> None:
        is_own_frame = frame is self._frame
        self._frame = None
        self.misses = 0 if is_own_frame or self.track.follow(frame.small) else self.misses + 1

    def overlaps(self, other: "_Pin") -> bool:
        x, y = self.look.centre
        centre, edge = project(np.array([(x, y), (x + self.look.side / 2, y)]), self.track.motion @ self._to_small)
        (theirs,) = project(np.array([other.look.centre]), other.track.motion @ other._to_small)
        return math.dist(centre, theirs) < math.dist(centre, edge)


class _Offer(NamedTuple):
    pins: list[_Pin]
    is_blurred: bool


class LiveView:
    """`offer` may be called from any thread, `step` from one.

    `scene` is replaced whole, so anyone may look at it.
    """

    def __init__(self) -> None:
        self.scene = Scene()
        self.breaks = 0  # It grows with every frame in which a grid may have given way to another.
        self._detector = ChangeDetector()
        self._pins: list[_Pin] = []
        self._offered: deque[_Offer] = deque(maxlen=1)

    def offer(
        self,
        looks: Sequence[Look],
        frame: Frame,
        read_size: tuple[int, int],
        is_blurred: bool = False,
    ) -> None:
        """Pin a reading of `frame`, which may be several frames old by now, and was read at that width and height."""
        pins = []
        for look in sorted(looks, key=lambda look: -look.side)[:MOST_GRIDS]:
            with suppress(ValueError):
                pins.append(_Pin(look, frame, read_size))
        self._offered.append(_Offer(pins, is_blurred))

    def step(self, frame: Frame) -> bool:
        """Take the next frame, and say whether it changed.

        `scene.placed` stays the same object while nothing does.
        """
        changed = frame is not self.scene.frame and self._has_changed(frame)
        # A lost grid runs out of frames even while the view is still.
        followed = [pin for pin in self._pins if changed or pin.misses]
        if not (changed or followed or self._offered):
            self.scene = Scene(frame, self.scene.placed)
            return False
        offer = self._offered.popleft() if self._offered else None
        followed += offer.pins if offer else []
        for pin in followed:
            pin.follow(frame)
        if not (self._pins or followed) or any(pin.misses for pin in followed):
            self.breaks += 1
        pins = _merged(self._pins, offer) if offer else self._pins
        self._pins = [pin for pin in pins if pin.misses < LOST_FRAMES]
        self.scene = Scene(frame, tuple(pin.placed for pin in _visible(self._pins)))
        return changed

    def clear(self) -> None:
        """The camera has gone."""
        self.scene = Scene()
        self.breaks += 1
        self._detector = ChangeDetector()
        self._pins = []

    def _has_changed(self, frame: Frame) -> bool:
        """A page that was moving a frame ago is taken to be moving still, which spares the comparison."""
        if any(pin.track.is_moving for pin in self._pins):
            self._detector = ChangeDetector()
            return True
        return self._detector.changed(frame.pixels)


def _merged(old: Sequence[_Pin], offer: _Offer) -> list[_Pin]:
    """The new readings, and the old answers that they do not replace: one bad reading takes no answer away."""
    new = [pin for pin in offer.pins if not pin.misses]
    answers = []
    for answer in (pin for pin in old if pin.look.is_solved):
        if successor := next((pin for pin in new if _replaces(pin, answer)), None):
            successor.look = _steadied(answer.look, successor.look)
            continue
        if offer.is_blurred or any(pin.look.is_clear and pin.overlaps(answer) for pin in new):
            answer.failed_readings += 1
        if answer.failed_readings < FAILED_READINGS:
            answers.append(answer)
    return [*_visible([*answers, *new]), *(answer for answer in answers if answer.misses)][: MOST_GRIDS + 1]


def _replaces(new: _Pin, answer: _Pin) -> bool:
    if new.look.is_solved:
        return new.overlaps(answer) or (answer.misses > 0 and resembles(new.look, answer.look))
    return new.overlaps(answer) and contradicts(new.look, answer.look)


def _steadied(old: Look, new: Look) -> Look:
    """The old marks in the new place, if the new reading says the same less surely.

    Otherwise they would flicker.
    """
    is_less_sure = len(new.grid.doubtful) + len(new.grid.repairs) > len(old.grid.doubtful) + len(old.grid.repairs)
    if is_less_sure and same_answer(old.grid, new.grid) and not changes(old, new):
        return Look(replace(old.grid, corners=new.grid.corners, crossings=new.grid.crossings))
    return new


def _visible(pins: Sequence[_Pin]) -> list[_Pin]:
    """The held ones, answers first, without failed readings of a grid that has an answer."""
    answers = [pin for pin in pins if not pin.misses and pin.look.is_solved]
    others = [pin for pin in pins if not pin.misses and pin not in answers]
    return answers + [pin for pin in others if not any(pin.overlaps(answer) for answer in answers)]
