"""The sheets on the desk, and the last few that were taken away: which reading is of which, and which is in play."""

import itertools
import math
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from edge.contract.grid import Grid
from edge.daemon.core.look import Look
from edge.daemon.live.matching import Sighting, could_be, print_differs, resembles, same_answer
from edge.daemon.live.sheet import Sheet
from edge.daemon.live.view import LiveView, Pin, Pinned, Scene
from edge.hardware.frames import Frame
from edge.render.placed import Placed
from edge.vision.flatten import cell_size
from edge.vision.ink.picture import InkPicture, ink_picture

MOST_GRIDS = 4  # These are tracked at once: a cube's faces and one more.
MOST_REMEMBERED = 4
SOUGHT_S = 10.0  # A sheet that was lost is sought where it lay for this long, since an arm may be all over it.
FAILED_READINGS = 3  # A doubted sheet goes after this many in a row that no hand explains.
FINE_CELL_PX = 30  # Smaller cells are looked at with all the pixels that the camera has.


@dataclass(eq=False)
class _OnDesk:
    sheet: Sheet
    pin: Pin
    spare: Pin | None = None
    jolts_seen: int = 0
    is_shown: bool = True
    failed_readings: int = 0
    lost_at: float = math.inf
    told: Look | None = None


class Sheets:
    """For the reader's thread."""

    def __init__(self, view: LiveView) -> None:
        self._view = view
        self._desk: list[_OnDesk] = []
        self._away: deque[Sheet] = deque(maxlen=MOST_REMEMBERED)
        self._refused: dict[int, Sighting] = {}  # By number: the unsolved sheets of the latest result.
        self._numbers = itertools.count(1)
        self._held: list[Pinned] = []
        self._may_have_news = False

    @property
    def followed(self) -> list[Sheet]:
        """Those in view whose puzzle is known and published."""
        sheets = (each.sheet for each in self._desk if each.lost_at == math.inf)
        return [sheet for sheet in sheets if sheet.is_announced and sheet.is_vouched_for]

    @property
    def in_view(self) -> list[Sheet]:
        return [each.sheet for each in self._desk if each.lost_at == math.inf]

    @property
    def in_play(self) -> Sheet | None:
        """The one last written in. Until then, the one with most entries, or else the largest."""
        sheets = [each.sheet for each in self._desk if each.sheet.is_solved]
        latest = max((sheet.written_at for sheet in sheets), default=0)
        sheets = [sheet for sheet in sheets if sheet.written_at == latest]
        if len(sheets) > 1:
            return max(sheets, key=lambda sheet: (sheet.entries, sheet.grid.area))
        return sheets[0] if sheets else None

    @property
    def is_empty(self) -> bool:
        return not self._desk

    def needs_detail(self, scene: Scene) -> bool:
        return scene.frame is not None and any(_is_fine(each.placed, scene.frame) for each in scene.tracked.values())

    def look(self, scene: Scene, now: float) -> None:
        """Judge the cells of each known sheet that the tracker holds."""
        for each in list(self._desk):
            if each.spare and each.spare in scene.tracked and each.pin.misses:
                each.pin, each.spare, each.jolts_seen = each.spare, None, -1
            tracked = scene.tracked.get(each.pin)
            if tracked is None or scene.frame is None:
                each.lost_at = min(each.lost_at, now) if each.pin.misses else each.lost_at
                if now - each.lost_at > (SOUGHT_S if each.sheet.is_solved else 0):
                    self._put_away(each)
                continue
            each.lost_at, each.spare = math.inf, None
            if tracked.jolts != each.jolts_seen:
                each.is_shown &= each.jolts_seen >= each.pin.jolts_when_lost
                each.jolts_seen = tracked.jolts
                each.sheet.may_have_been_swapped()
            if each.sheet.is_solved:
                each.sheet.look(_picture(tracked.placed, scene.frame, each.sheet.is_dark), now)
                # A sheet that has only moved stays on show until a reading has had its chance to vouch for it.
                is_doubted = each.sheet.shows_other_print or each.sheet.is_blurred
                each.is_shown = each.sheet.is_vouched_for or (each.is_shown and not is_doubted)
        self._show()

    def take(
        self, sightings: Sequence[Sighting], frame: Frame, read_size: tuple[int, int], scene: Scene, now: float
    ) -> list[Sheet | None]:
        """Give each grid of a full reading its sheet. `scene` is from about the time of the frame."""
        before = list(self._desk)
        found: list[_OnDesk | None] = [None] * len(sightings)
        for index in sorted(range(len(sightings)), key=lambda index: -sightings[index].side)[:MOST_GRIDS]:
            try:
                pin = Pin(sightings[index].grid, frame, read_size)
            except ValueError:
                continue
            piled = [each for each in before if each in self._desk and _overlap(each, pin, scene)]
            there = max(piled, key=lambda each: each.sheet.is_vouched_for, default=None)
            for each in piled if sightings[index].is_solved else ():
                if each is not there and each not in found:
                    self._put_away(each)  # One sheet was slid over another, and the tracker holds both.
            found[index] = self._sheet_of(sightings[index], pin, there, frame, now)
        has_new_puzzle = any(each and each.sheet.is_solved and each not in before for each in found)
        for each in list(self._desk):
            sheet = each.sheet
            each.is_shown = sheet.is_vouched_for or not sheet.is_solved or (each.is_shown and sheet.is_in_passing_blur)
            is_replaced = each.lost_at < math.inf and has_new_puzzle
            if each not in found and (is_replaced or not each.sheet.is_solved):
                self._put_away(each)
        self._show()
        return [each.sheet if each else None for each in found]

    def start_afresh(self, sheet: Sheet, sighting: Sighting, frame: Frame) -> Sheet:
        """A better reading has told the print from the pencil in another way."""
        each = next(each for each in self._desk if each.sheet is sheet)
        picture = _picture(Placed(each.pin.grid, each.pin.pose), frame, sighting.is_dark)
        each.sheet = Sheet(sheet.number, sighting, picture, sighting.is_dark)
        self._show()
        return each.sheet

    def note_published(self, sheets: Sequence[Sheet | None]) -> None:
        self._refused = {sheet.number: sheet.sighting for sheet in sheets if sheet and not sheet.is_solved}

    def correct(self, corrected: Mapping[int, Grid]) -> None:
        """Follow each sheet as the puzzle that a person says it is."""
        for sheet in (*(each.sheet for each in self._desk), *self._away):
            grid = corrected.get(sheet.number, sheet.sighting.grid)
            is_known = grid.givens == sheet.grid.givens and same_answer(grid, sheet.grid)
            if not is_known and grid.rows == sheet.grid.rows:
                sheet.take_puzzle(grid)
                sheet.is_announced = True

    def new_looks(self) -> list[Look]:
        """What the games have not been told yet. The sheet in play comes last."""
        if not self._may_have_news:
            return []
        self._may_have_news = False
        in_play, followed = self.in_play, self.followed
        looks = []
        for each in (each for each in self._desk if each.sheet in followed):
            look = Look(each.sheet.number, each.sheet.grid, each.sheet.looks(), each.sheet is in_play)
            if look != each.told:
                each.told = look
                looks.append(replace(look, handwriting=each.sheet.handwriting()))
        return sorted(looks, key=lambda look: look.is_in_play)

    def _sheet_of(self, sighting: Sighting, pin: Pin, there: _OnDesk | None, frame: Frame, now: float) -> _OnDesk:
        here = Placed(pin.grid, pin.pose)
        if there and self._stays(there, sighting):
            sheet = there.sheet
            if sighting.is_solved and same_answer(sighting.grid, sheet.sighting.grid):
                sheet.take_reading(sighting, _picture(here, frame, sheet.is_dark))
            if (
                not sighting.covered
                and resembles(sighting, sheet.sighting)
                and (sighting.is_solved or sighting.is_clear)
            ):
                there.spare, there.pin, there.jolts_seen = there.pin, pin, 0
            return there
        if there:
            self._put_away(there)
        picture = _picture(here, frame, sighting.is_dark)
        sheet = self._brought_back(sighting, picture, now) or Sheet(
            self._number_for(sighting, there), sighting, picture, sighting.is_dark
        )
        self._desk.append(_OnDesk(sheet, pin))
        return self._desk[-1]

    def _stays(self, each: _OnDesk, sighting: Sighting) -> bool:
        """One bad reading takes no answer away."""
        sheet = each.sheet
        if not sheet.is_solved or sheet.is_contradicted_by(sighting):
            return False
        if sighting.is_solved and (not sheet.is_announced or sheet.is_another or sheet.is_blurred):
            return False
        is_failure = sheet.wants_reading and not sighting.is_solved and (sighting.is_clear or sheet.is_blurred)
        each.failed_readings = each.failed_readings + 1 if is_failure else 0
        return each.failed_readings < FAILED_READINGS

    def _brought_back(self, sighting: Sighting, picture: InkPicture, now: float) -> Sheet | None:
        """A sheet that is known by its handwriting or its print needs no new proof."""
        lost = [each for each in self._desk if each.lost_at < math.inf]
        for sheet in sorted([*self._away, *(each.sheet for each in lost)], key=lambda sheet: -sheet.entries):
            if not (sheet.is_announced and resembles(sighting, Sighting(sheet.as_seen))):
                continue
            sheet.may_have_been_swapped()
            sheet.look(picture, now)
            if sheet.is_contradicted_by(sighting) or sheet.is_unconfirmed_by(sighting):
                continue
            self._desk = [each for each in self._desk if each.sheet is not sheet]
            if sheet in self._away:
                self._away.remove(sheet)
            if not sheet.entries and sheet.grid is sheet.sighting.grid:
                sheet.number = next(self._numbers)  # One untouched copy looks like another.
            return sheet
        return None

    def _number_for(self, sighting: Sighting, there: _OnDesk | None) -> int:
        """A sheet keeps its number until it is a known puzzle, so that a correction of its result finds it."""
        earlier = {there.sheet.number: there.sheet.sighting} if there and not there.sheet.is_announced else {}
        taken = {each.sheet.number for each in self._desk} | {sheet.number for sheet in self._away}
        alike = {number: old for number, old in self._refused.items() if resembles(sighting, old)}
        for number, old in (earlier | alike).items():
            if number not in taken and could_be(sighting, old) and not print_differs(old, sighting):
                return number
        return next(self._numbers)

    def _put_away(self, each: _OnDesk) -> None:
        self._desk.remove(each)
        if each.sheet.is_announced:
            self._away.append(each.sheet)

    def _show(self) -> None:
        self._may_have_news = True
        in_play = self.in_play
        held = [
            Pinned(
                each.pin,
                each.sheet.number,
                each.sheet.as_seen if each.is_shown else None,
                each.sheet.unchecked,
                each.jolts_seen,
                each.spare,
            )
            for each in sorted(self._desk, key=lambda each: (each.sheet is not in_play, not each.sheet.is_solved))
        ]
        if held != self._held:
            self._held = held
            self._view.hold(held)


def _overlap(each: _OnDesk, pin: Pin, scene: Scene) -> bool:
    """A pin that the view has not taken up yet is where it was made."""
    tracked = scene.tracked.get(each.pin)
    if tracked is None and each.pin.misses:
        return False
    old = (tracked.placed if tracked else Placed(each.pin.grid, each.pin.pose)).crossings(1000, 1000)
    new = Placed(pin.grid, pin.pose).crossings(1000, 1000)
    reach = np.maximum(np.ptp(old, axis=(0, 1)), np.ptp(new, axis=(0, 1))) / 2
    return bool((abs(old.mean(axis=(0, 1)) - new.mean(axis=(0, 1))) < 0.8 * reach).all())


def _is_fine(placed: Placed, frame: Frame) -> bool:
    height, width = frame.small.shape
    return cell_size(placed.crossings(width, height)) * max(frame.pixels.shape) / max(width, height) < FINE_CELL_PX


def _picture(placed: Placed, frame: Frame, is_dark: bool) -> InkPicture:
    grey = (frame.sharp if _is_fine(placed, frame) else frame).grey
    return ink_picture(grey, placed.crossings(*grey.shape[::-1]), is_dark)
