"""The live scanner: frames and times go in, and the results that are worth publishing come out."""

import time
import weakref
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from edge.config.settings import AutoSettings
from edge.contract.grid import BLANK, GAP, Cell, Grid, split_rows
from edge.contract.result import Result
from edge.daemon.live.auto import AutoPublisher
from edge.daemon.live.cover import covered_cells
from edge.daemon.live.matching import Look
from edge.daemon.live.pacing import Pacing
from edge.daemon.live.view import LiveView
from edge.hardware.frames import Frame
from edge.reading.decision import THRESHOLD
from edge.reading.observation import GridObservation
from edge.reading.pipeline import conclude, observe
from edge.reading.results import REASONS, holding, refused
from edge.vision.focus import SHARP_ENOUGH, focus_score

EARLIER_LOOKS = 4  # This many frames of one sheet may firm up a reading.


class _Reading(NamedTuple):
    result: Result
    looks: list[Look]
    is_blurred: bool = False


class LiveScanner:
    """`see` takes every frame, on the camera's thread. The reader's thread does the rest, when it has time.

    `step` does both at once, for a replay of frames.
    """

    def __init__(self, settings: AutoSettings) -> None:
        self.view = LiveView()
        self._is_auto = True
        self._publisher = AutoPublisher(settings)
        self._pacing = Pacing()
        self._latest = _Reading(Result(status="no_grid"), [])
        # The reference is weak: frames are large.
        self._latest_frame: Callable[[], Frame | None] = lambda: None
        self._earlier: deque[GridObservation] = deque(maxlen=EARLIER_LOOKS)
        self._breaks_at_earlier = -1

    def step(self, frame: Frame, now: float) -> Result | None:
        self.see(frame, now)
        return self.read(frame, now) if self.wants_reading(now) else None

    def see(self, frame: Frame, now: float) -> bool:
        """Follow the grids in view, and say whether the picture changed."""
        changed = self.view.step(frame)
        if changed:
            self._pacing.changed(now)
        return changed

    def set_auto(self, is_auto: bool, now: float) -> None:
        if is_auto != self._is_auto:
            self._is_auto = is_auto
            self._pacing.changed(now)

    @property
    def advice(self) -> str | None:
        """What would help the camera read."""
        latest = self._latest
        if latest.is_blurred:
            return REASONS["blurred"]
        if self.view.scene.is_solved:
            return None
        grid = latest.result.main_grid
        return grid.reason if grid else latest.result.reason

    def next_look_at(self) -> float:
        return self._pacing.next_look_at(is_tracking=bool(self.view.scene.placed))

    def wants_reading(self, now: float) -> bool:
        scene = self.view.scene
        if scene.frame is None or now < self.next_look_at():
            return False
        return self._pacing.wants_reading(scene.frame.small, now, is_tracking=bool(scene.placed))

    def read(self, frame: Frame, now: float, is_asked_for: bool = False) -> Result | None:
        """The result, if it is to be published. `now` is a time from before the frame was taken."""
        was_following = self.view.scene.is_solved
        if frame is not self._latest_frame():  # A photo is the same frame every time.
            self._latest = self._read_afresh(frame)
            self._latest_frame = weakref.ref(frame)
        result, looks, is_blurred = self._latest
        self.view.offer(looks, frame, (result.width, result.height), is_blurred)
        is_news = self._publisher.see(looks, now, was_following)
        is_published = is_asked_for or (is_news and self._is_auto)
        if is_published:
            self._publisher.published(looks)
        saw_answer = any(look.is_solved for look in looks)
        self._pacing.read(
            now,
            saw_grid=bool(looks),
            saw_answer=saw_answer,
            is_undecided=self._publisher.is_undecided,
            is_blurred=result.reason_code == "blurred",
        )
        return replace(result, trigger="auto") if is_published else None

    def _read_afresh(self, frame: Frame) -> _Reading:
        started = time.perf_counter()
        image = frame.sharp.colour
        observations = observe(image)
        observed = time.perf_counter()
        result = conclude(observations, image, self._earlier_looks(observations))
        ended = time.perf_counter()
        seconds = {"read": observed - started, "solve": ended - observed, "total": ended - started}
        result = replace(result, timing_ms={stage: round(1000 * spent, 2) for stage, spent in seconds.items()})
        looks = [_look_at(grid, result, frame) for grid in result.grids]
        if any(look.covered or not look.is_sharp for look in looks):
            result = holding(result, [_with_cover_in_doubt(look) for look in looks])
        if looks:
            return _Reading(result, looks, is_blurred=not any(look.is_sharp for look in looks))
        placed = self.view.scene.placed
        return _Reading(result, [], is_blurred=bool(placed) and not _is_sharp(frame, placed[0].centre))

    def _earlier_looks(self, observations: list[GridObservation]) -> list[list[GridObservation]]:
        """Earlier frames count only if the tracker has held the sheet in every frame since, and it is the only one."""
        if self.view.breaks != self._breaks_at_earlier or len(observations) != 1:
            self._earlier.clear()
        earlier = list(self._earlier)
        self._breaks_at_earlier = self.view.breaks
        self._earlier.extend(observations if len(observations) == 1 else [])
        return [earlier]


def _look_at(grid: Grid, result: Result, frame: Frame) -> Look:
    size = np.array([result.width, result.height])
    shares = (np.array(grid.crossings).reshape(grid.rows + 1, grid.columns + 1, 2) + 0.5) / size
    gaps = frozenset(place for place, symbol in enumerate(split_rows(grid.givens)) if symbol == GAP)
    covered = covered_cells(frame.small, shares * frame.small.shape[::-1] - 0.5, gaps)
    x, y = shares.mean(axis=(0, 1))
    if (grid.status == "solved" and _has_plain_givens(grid)) or _is_sharp(frame, (x, y)):
        return Look(grid, covered)
    return Look(refused(grid, "blurred") if grid.status == "solved" else grid, covered, is_sharp=False)


def _has_plain_givens(grid: Grid) -> bool:
    """Whether this frame alone shows each given, with no help from the rules or from earlier frames.

    In a blurred frame that help can turn a misprinted page, or a near twin of the last, into another puzzle.
    """
    cells = zip(split_rows(grid.givens), grid.confidence, strict=True)
    is_any_unsure = any(confidence < THRESHOLD for given, confidence in cells if given not in (BLANK, GAP))
    return not is_any_unsure and not any(repair.read for repair in grid.repairs)


def _with_cover_in_doubt(look: Look) -> Grid:
    """A covered cell that was read as blank may hold print or pencil.

    A game must not take it for rubbed out.
    """
    grid = look.grid
    hidden = {Cell.at(place, grid.columns) for place in look.covered if look.symbols[place] == BLANK}
    return replace(grid, doubtful=sorted(hidden | set(grid.doubtful), key=lambda cell: (cell.row, cell.col)))


def _is_sharp(frame: Frame, centre: tuple[float, float]) -> bool:
    return (focus_score(frame.grey, centre) or 0) >= SHARP_ENOUGH
