"""The live scanner: frames and times go in, and out come the results that are worth publishing and the games' looks.

A *reading* is the whole pipeline, which proves a puzzle. A *look* judges the changed cells of a sheet that is known.
"""

import dataclasses
import math
import time
import weakref
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from msgspec.structs import astuple, replace

from edge.config.settings import AutoSettings
from edge.contract.grid import BLANK, GAP, Cell, Grid, split_rows
from edge.contract.result import Result
from edge.daemon.core.look import Look
from edge.daemon.live.auto import AutoPublisher
from edge.daemon.live.cover import covered_cells
from edge.daemon.live.matching import Sighting, same_answer
from edge.daemon.live.pacing import COVERED_S, FOLLOWING_S, PLAYING_S, Pacing
from edge.daemon.live.sheet import Sheet
from edge.daemon.live.sheets import Sheets
from edge.daemon.live.view import LiveView, Scene
from edge.hardware.frames import Frame
from edge.reading.pipeline import conclude, observe
from edge.reading.results import REASONS, holding
from edge.vision.focus import SHARP_ENOUGH, focus_score

LOOK_S = 0.19  # From one look to the next, while the picture changes: every third frame at 15 a second.


class _Reading(NamedTuple):
    result: Result
    sightings: list[Sighting]


class LiveScanner:
    """`see` takes every frame, on the camera's thread. The reader's thread does the rest, when it has time.

    `step` does both at once, for a replay of frames.
    """

    def __init__(self, settings: AutoSettings) -> None:
        self.view = LiveView()
        self.sheet_numbers: tuple[int | None, ...] = ()  # For each grid of the latest result.
        self.advice: str | None = None  # What would help the camera read.
        self._is_auto = True
        self._corrected: Mapping[int, Grid] = {}
        self._publisher = AutoPublisher(settings)
        self._pacing = Pacing()
        self._sheets = Sheets(self.view)
        self._latest = _Reading(Result(status="no_grid"), [])
        # The reference is weak: frames are large.
        self._latest_frame: Callable[[], Frame | None] = lambda: None
        self._looked_at = -math.inf
        self._is_look_due = False

    def step(self, frame: Frame, now: float) -> Result | None:
        self.see(frame, now)
        if self.wants_look(now):
            self.look(now)
        return self.read(frame, now) if self.wants_reading(now) else None

    def see(self, frame: Frame, now: float) -> bool:
        """Follow the grids in view, and say whether the picture changed."""
        changed = self.view.step(frame)
        if changed:
            self._pacing.changed(now)
            self._is_look_due = True
        return changed

    def configure(self, is_auto: bool, corrected: Mapping[int, Grid], now: float) -> None:
        """`corrected` has the puzzles that people have made of readings, by sheet. Any thread may call this."""
        if (is_auto, corrected) != (self._is_auto, self._corrected):
            self._is_auto, self._corrected = is_auto, corrected
            self._pacing.changed(now)
            self._is_look_due = True

    def next_work_at(self) -> float:
        """Before then no look and no reading is wanted, unless the picture changes."""
        return min(self._next_look_at(), self._pacing.next_reading_at(is_tracking=bool(self.view.scene.tracked)))

    def wants_look(self, now: float) -> bool:
        return now >= self._next_look_at()

    @property
    def needs_detail(self) -> bool:
        """Whether the next look should have a frame with all of the camera's pixels."""
        return self._sheets.needs_detail(self.view.scene)

    def look(self, now: float) -> None:
        """At the latest frame. `new_looks` has what came of it."""
        self._is_look_due = False
        self._looked_at = now
        self._sheets.correct(self._corrected)
        had_doubts = self._has_doubts
        self._sheets.look(self.view.scene, now)
        if self._has_doubts and not had_doubts:
            self._pacing.hurry()
        self._pace()
        if self._sheets.followed:
            self.advice = None

    def new_looks(self) -> list[Look]:
        """For the games: each sheet on which something has changed since the last call."""
        return self._sheets.new_looks()

    def wants_reading(self, now: float) -> bool:
        scene = self.view.scene
        return scene.frame is not None and self._pacing.wants_reading(scene.frame.small, now, bool(scene.tracked))

    def read(self, frame: Frame, now: float, is_asked_for: bool = False) -> Result | None:
        """The result, if it is to be published. `now` is a time from before the frame was taken."""
        scene = self.view.scene
        if self._is_look_due and self._looked_at < now:
            self.look(now)
        if frame is not self._latest_frame():  # A photo is the same frame every time.
            self._latest = _read(frame, scene)
            self._latest_frame = weakref.ref(frame)
        result, sightings = self._latest
        sheets = self._sheets.take(sightings, frame, (result.width, result.height), scene, now)
        followed = self._sheets.followed
        told = [
            _as_followed(each, sheet) if sheet in followed else each
            for each, sheet in zip(sightings, sheets, strict=True)
            if not (sheet in followed and _is_misreading(each.grid, sheet))
        ]
        tracked = [sheet.sighting for sheet in self._sheets.in_view if sheet.is_vouched_for]
        is_news = self._publisher.see(told, now, tracked)
        is_published = is_asked_for or (is_news and self._is_auto)
        if is_published:
            self._publisher.published(sightings)
            self._sheets.note_published(sheets)
        for index, (sighting, sheet) in enumerate(zip(sightings, sheets, strict=True)):
            if sheet and sighting.is_solved and (is_published or self._publisher.knows(sighting)):
                sheets[index] = self._announced(sheet, sighting, frame, is_published)
        self._note(result, sightings, now)
        return self._finished(result, sheets) if is_published else None

    @property
    def _has_doubts(self) -> bool:
        """An untouched grid beside a game can wait."""
        in_play = self._sheets.in_play
        sheets = [in_play] if in_play and in_play.is_written_on else self._sheets.in_view
        return any(sheet.wants_reading for sheet in sheets)

    def _pace(self) -> None:
        sheets = self._sheets.followed
        if self._has_doubts or self._sheets.in_play not in sheets:
            self._pacing.tracking_pause_s = FOLLOWING_S
        elif any(sheet.is_under_something for sheet in self._sheets.in_view):
            self._pacing.tracking_pause_s = COVERED_S
        else:
            self._pacing.tracking_pause_s = PLAYING_S if any(sheet.is_written_on for sheet in sheets) else FOLLOWING_S

    def _next_look_at(self) -> float:
        is_due = self._is_look_due or any(sheet.is_waiting for sheet in self._sheets.in_view)
        return self._looked_at + LOOK_S if is_due and not self._sheets.is_empty else math.inf

    def _announced(self, sheet: Sheet, sighting: Sighting, frame: Frame, is_published: bool) -> Sheet:
        is_better = (
            is_published and not sheet.is_written_on and not sighting.covered and sheet.grid is sheet.sighting.grid
        )
        if is_better and sighting.givens != sheet.sighting.givens and not sheet.is_waiting:
            sheet = self._sheets.start_afresh(sheet, sighting, frame)
        sheet.is_announced = True
        return sheet

    def _note(self, result: Result, sightings: list[Sighting], now: float) -> None:
        sheets = self._sheets.in_view
        if any(sheet.is_blurred for sheet in sheets) or (sightings and not any(each.is_sharp for each in sightings)):
            self.advice = REASONS["blurred"]
        else:
            self.advice = None if any(sheet.is_vouched_for for sheet in sheets) else result.reason
        self._pace()
        self._pacing.read(
            now,
            saw_grid=bool(sightings),
            saw_answer=any(each.is_solved for each in sightings),
            is_undecided=self._publisher.is_undecided,
            is_blurred=result.reason_code == "blurred",
        )

    def _finished(self, result: Result, sheets: list[Sheet | None]) -> Result:
        """A result stands on its own frame. Only a crossing-out is told better by the sheet's earlier pictures."""
        sheets = [None if _is_misreading(*each) else each[1] for each in zip(result.grids, sheets, strict=True)]
        self.sheet_numbers = tuple(sheet.number if sheet else None for sheet in sheets)
        grids = [
            sheet.marked(grid, only_crossed_out=True)
            if sheet and sheet.is_solved and same_answer(grid, sheet.grid)
            else grid
            for grid, sheet in zip(result.grids, sheets, strict=True)
        ]
        playing = self._sheets.in_play
        is_played = (
            playing is not None and playing in sheets and len(grids) > 1 and (playing.is_written_on or playing.entries)
        )
        result = replace(result, trigger="auto", in_play=sheets.index(playing) if is_played else None)
        return holding(result, grids) if grids else result


def _is_misreading(grid: Grid, sheet: Sheet | None) -> bool:
    """Another answer than the sheet's, from a frame that hid too much of it to overrule that."""
    if sheet is None or grid.status != "solved":
        return False
    return not (same_answer(grid, sheet.grid) or same_answer(grid, sheet.sighting.grid))


def _as_followed(sighting: Sighting, sheet: Sheet | None) -> Sighting:
    assert sheet is not None
    return dataclasses.replace(sighting, is_followed=True, is_written_on=sheet.is_written_on or sheet.is_waiting)


def _read(frame: Frame, scene: Scene) -> _Reading:
    started = time.perf_counter()
    image = frame.sharp.colour
    observations = observe(image, scene.patches(image.shape))
    observed = time.perf_counter()
    result = conclude(observations, image)
    ended = time.perf_counter()
    seconds = {"read": observed - started, "solve": ended - observed, "total": ended - started}
    result = replace(result, timing_ms={stage: round(1000 * spent, 2) for stage, spent in seconds.items()})
    sightings = [
        _sighting(grid, seen.cells.dark, result, frame) for grid, seen in zip(result.grids, observations, strict=False)
    ]
    if any(each.covered for each in sightings):
        result = holding(result, [_with_cover_in_doubt(each) for each in sightings])
    return _Reading(result, sightings)


def _sighting(grid: Grid, is_dark: bool, result: Result, frame: Frame) -> Sighting:
    size = np.array([result.width, result.height])
    shares = (np.array(grid.crossings).reshape(grid.rows + 1, grid.columns + 1, 2) + 0.5) / size
    gaps = frozenset(place for place, symbol in enumerate(split_rows(grid.givens)) if symbol == GAP)
    covered = covered_cells(frame.small, shares * frame.small.shape[::-1] - 0.5, gaps)
    x, y = shares.mean(axis=(0, 1))
    is_sharp = grid.status == "solved" or (focus_score(frame.grey, (x, y)) or 0) >= SHARP_ENOUGH
    return Sighting(grid, covered, is_sharp, is_dark)


def _with_cover_in_doubt(sighting: Sighting) -> Grid:
    """A covered cell that was read as blank may hold print or pencil."""
    grid = sighting.grid
    hidden = {Cell.at(place, grid.columns) for place in sighting.covered if sighting.symbols[place] == BLANK}
    doubtful, unseen = (sorted(hidden.union(cells), key=astuple) for cells in (grid.doubtful, grid.unseen))
    return replace(grid, doubtful=doubtful, unseen=unseen)
