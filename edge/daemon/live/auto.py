"""When to publish unasked. Sightings and times go in, and decisions come out."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from edge.config.settings import AutoSettings
from edge.contract.grid import BLANK
from edge.daemon.live.matching import (
    Sighting,
    changes,
    contradicts,
    could_be,
    print_differs,
    resembles,
    same_answer,
)


class Steady(NamedTuple):
    """How often, and over how long, something must be read before it is believed."""

    readings: int
    seconds: float


NEW_PUZZLE = Steady(2, 0.1)  # A unique solution is strong evidence already.
DOUBTED = Steady(3, 0.7)  # This leaves time for a better picture, as when a thumb lifts.
# Other entries than were published, on a sheet that is not followed, make it another copy of the puzzle.
MORE_ENTRIES = Steady(3, 0.6)  # This outlasts a pen's tip passing over a cell.
FEWER_ENTRIES = Steady(4, 2.5)  # This outlasts the blur that hides faint pencil.
# A sharp and uncovered grid is given up on after this share of `give_up_after_s`.
CLEAR_FAILURE_SHARE = 0.4
GAP_S = 1.0  # Blurred or empty frames for this long do not end a run of readings.
STILL_SHARE = 0.08  # A grid that stays within this share of its side holds still, even in a hand.
AS_SURE = 0.01  # Readings whose probabilities differ by less are equally sure.
UNSOLVED = "unsolved"


@dataclass
class _Known:
    sighting: Sighting
    gone_since: float = math.inf


@dataclass
class _Run:
    """One piece of news, and the readings that have told it."""

    needs: Steady
    first: float
    last: float
    readings: int = 0

    @property
    def is_steady(self) -> bool:
        return self.readings >= self.needs.readings and self.last - self.first >= self.needs.seconds


class AutoPublisher:
    """Remembers what was published last, and says when the camera has steadily told something else."""

    def __init__(self, settings: AutoSettings) -> None:
        self._settings = settings
        self._known: list[_Known] = []
        self._runs: dict[Hashable, _Run] = {}
        self._resting: Sighting | None = None

    @property
    def is_undecided(self) -> bool:
        """Whether another reading is wanted even if the picture does not change."""
        return any(not run.is_steady for run in self._runs.values())

    def see(self, sightings: Sequence[Sighting], now: float, tracked: Sequence[Sighting] = ()) -> bool:
        """Whether to publish this reading.

        `tracked` are earlier answers whose sheets are known to be in view, whatever this reading made of them.
        """
        solved = [sighting for sighting in sightings if sighting.is_solved]
        is_following = bool(tracked)
        self._forget_the_absent([*sightings, *tracked], now)
        news = dict(item for sighting in solved for item in self._news_in(sighting))
        if sightings and not solved and not is_following:
            news.update(self._failure_in(max(sightings, key=lambda sighting: sighting.side)))
        # A failed reading ends no run at once, and no run of answers while their sheet is still tracked.
        self._runs = {
            key: run
            for key, run in self._runs.items()
            if key in news or (not solved and (now - run.last <= GAP_S or (is_following and key != UNSOLVED)))
        }
        for key, needs in news.items():
            run = self._runs.setdefault(key, _Run(needs, now, now))
            run.needs = needs
            run.last = now
            run.readings += 1
        return any(self._runs[key].is_steady for key in news)

    def knows(self, sighting: Sighting) -> bool:
        """Whether this answer is the one that was published."""
        return not any(self._news_in(sighting))

    def published(self, sightings: Sequence[Sighting]) -> None:
        """Note what went out, asked for or not.

        Answers to other grids of the same page stay known.
        """
        if not sightings:
            return
        others = [
            known for known in self._known if not any(resembles(sighting, known.sighting) for sighting in sightings)
        ]
        is_same_page = len(others) < len(self._known)
        self._known = [known for known in others if is_same_page and known.sighting.is_solved]
        self._known += [_Known(sighting) for sighting in sightings]
        self._runs.clear()

    def _forget_the_absent(self, sightings: Sequence[Sighting], now: float) -> None:
        self._known = [known for known in self._known if now - known.gone_since < self._settings.forget_after_s]
        for known in self._known:
            is_in_view = any(could_be(sighting, known.sighting) for sighting in sightings)
            known.gone_since = math.inf if is_in_view else min(known.gone_since, now)

    def _news_in(self, sighting: Sighting) -> Iterator[tuple[Hashable, Steady]]:
        alike = [
            known.sighting for known in self._known if known.sighting.is_solved and resembles(sighting, known.sighting)
        ]
        same = next((old for old in alike if same_answer(sighting.grid, old.grid)), None)
        answer = tuple(sighting.grid.solution or ())
        if same is None:
            # Nearly the last puzzle, with another answer, may well be a misreading.
            yield answer, DOUBTED if alike or sighting.grid.doubtful or sighting.covered else NEW_PUZZLE
            return
        if not sighting.is_written_on and _tells_roles_better(same, sighting):
            yield (answer, tuple(sighting.givens)), DOUBTED
        if sighting.is_followed:
            return
        for place, symbol in changes(same, sighting).items():
            if same.givens[place] != BLANK:
                yield (answer, place, symbol), DOUBTED
            else:
                yield (answer, place, symbol), FEWER_ENTRIES if symbol == BLANK else MORE_ENTRIES

    def _failure_in(self, sighting: Sighting) -> Iterator[tuple[Hashable, Steady]]:
        if any(_is_same_failure(known.sighting, sighting) for known in self._known):
            self._runs.pop(UNSOLVED, None)
            return
        if any(_is_worse_sighting(known.sighting, sighting) for known in self._known):
            return
        if self._resting is None or _has_moved(self._resting, sighting):
            self._resting = sighting
            self._runs.pop(UNSOLVED, None)
        share = CLEAR_FAILURE_SHARE if sighting.is_clear else 1
        yield UNSOLVED, Steady(DOUBTED.readings, share * self._settings.give_up_after_s)


def _tells_roles_better(known: Sighting, sighting: Sighting) -> bool:
    """Blur makes print pass for pencil, and pen for print. A sighting that is no less sure puts that right."""
    is_as_sure = (sighting.grid.probability or 0) >= (known.grid.probability or 0) - AS_SURE
    return is_as_sure and any(
        sighting.givens[place] != known.givens[place] for place in sighting.sure.keys() - changes(known, sighting)
    )


def _is_worse_sighting(known: Sighting, failed: Sighting) -> bool:
    """Whether blur or a hand may be all that keeps this from being the answer that was published."""
    if not known.is_solved or failed.is_clear:
        return False
    return resembles(failed, known) and not contradicts(failed, known)


def _is_same_failure(known: Sighting, failed: Sighting) -> bool:
    if known.is_solved or not could_be(failed, known):
        return False
    if not failed.is_clear:
        return not contradicts(failed, known)
    if not known.is_clear or known.grid.status != failed.grid.status:
        return False
    if failed.grid.status == "unreadable":
        return not print_differs(known, failed)
    is_written_on = bool(set(changes(known, failed).values()) - {BLANK})
    # Which digits are print decides what is wrong with a puzzle, so that counts even where it is in doubt.
    same_digits = {place for place, symbol in enumerate(failed.symbols) if symbol == known.symbols[place]}
    places = same_digits | failed.sure.keys()
    return not is_written_on and all(failed.givens[place] == known.givens[place] for place in places)


def _has_moved(before: Sighting, after: Sighting) -> bool:
    return math.dist(before.centre, after.centre) + abs(before.side - after.side) / 2 > STILL_SHARE * before.side
