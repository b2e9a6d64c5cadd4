"""The one thread that touches the database, so that a lock or a slow card holds up nothing but storing."""

import logging
from collections.abc import Iterator

import msgspec

from edge.contract.result import Result
from edge.contract.reveal import redact, redact_grid
from edge.daemon import heap, pictures
from edge.daemon.core import effects, events
from edge.daemon.core.game import Game
from edge.daemon.core.modes import AUTO, REVEAL
from edge.daemon.workers.base import Context, JobWorker
from edge.puzzle.links import exports
from edge.storage.store import Store

log = logging.getLogger(__name__)


class StoreJobs:
    """Does each job at once, and gives the events that answer it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._was_on_disk = store.storage == "disk"

    def load(self) -> Iterator[events.Event]:
        settings = {key: self._store.setting(key) for key in (REVEAL, AUTO)}
        games = []
        for game_id, record in self._store.games().items():
            try:
                games.append(msgspec.json.decode(record, type=Game))
            except (msgspec.DecodeError, ValueError) as error:
                log.warning("The stored game %s cannot be read (%s), and is passed over", game_id, error)
        yield events.StoreLoaded(settings, games, _links(games[-1]) if games else {})
        yield events.StoreChecked(self._store.health())

    def retry(self) -> Iterator[events.Event]:
        if not self._was_on_disk:
            self._store.retry()
            yield from self._check()

    def do(self, job: effects.Effect) -> Iterator[events.Event]:
        store = self._store
        match job:
            case effects.SaveResult(result, kept):
                yield events.ResultSaved(store.add(result, kept or store.pictures(result.seq or 0)))
            case effects.FindResult(command, result_id):
                yield events.ResultFound(command, store.latest() if result_id is None else store.find(result_id))
            case effects.FindHistory(command, before, limit):
                yield events.HistoryFound(command, store.page(before, limit))
            case effects.LoadOutgoing():
                yield self._outgoing(job)
            case effects.MarkSent(seq):
                store.mark_sent(seq)
            case effects.ContinueAfter(seq):
                store.continue_after(seq)
            case effects.SaveGame(game):
                store.save_game(game.id, msgspec.json.encode(game))
                yield events.GameSaved(game, _links(game))
            case effects.SaveSetting(key, value):
                yield events.SettingSaved(key, store.remember(key, value))
        yield from self._check()

    def _check(self) -> Iterator[events.Event]:
        health = self._store.health()
        has_returned = health.storage == "disk" and not self._was_on_disk
        self._was_on_disk = health.storage == "disk"
        yield from self.load() if has_returned else [events.StoreChecked(health)]

    def _outgoing(self, job: effects.LoadOutgoing) -> events.OutgoingLoaded:
        unsent = self._store.oldest_unsent()
        result = unsent or (self._store.latest() if job.or_latest else None)
        if result is None:
            return events.OutgoingLoaded(job.ticket)
        shown = redact(result, job.reveal)
        snapshot = self._snapshot(shown) if job.always_snapshot or self._store.waiting() <= 1 else None
        return events.OutgoingLoaded(job.ticket, shown, unsent is not None, snapshot)

    def _snapshot(self, shown: Result) -> bytes:
        try:
            return pictures.snapshot(self._store.pictures(shown.seq or 0).photo, shown)
        except Exception:  # Otherwise this result, and all behind it, would never leave.
            log.exception("Cannot draw the snapshot of result %s", shown.id)
            return pictures.with_comment(pictures.keep(None).photo, shown.id or "")
        finally:
            heap.give_back()  # The work on this result is over, and the next may be hours away.


def _links(game: Game) -> dict[str, str]:
    """They are made without the solution, whatever the reveal mode."""
    try:
        return exports(redact_grid(game.grid, "check"))
    except Exception:  # Otherwise no move would be answered again.
        log.exception("Cannot make the links of game %s", game.id)
        return {}


class StoreWorker(JobWorker):
    name = "Store"
    stuck_after_s = 120.0  # One job may wait for a lock several times over.
    most_waiting = 200

    def __init__(self, context: Context, jobs: StoreJobs) -> None:
        super().__init__(context)
        self._store_jobs = jobs
        self._has_lost_a_job = False

    @property
    def is_stuck(self) -> bool:
        """The state machine would wait for a lost job for ever, which only a restart mends."""
        return self._has_lost_a_job or super().is_stuck

    def do(self, job: effects.Effect) -> None:
        try:
            for event in self._store_jobs.do(job):
                self._post(event)
        except Exception:
            self._has_lost_a_job |= not isinstance(job, effects.ForCommand)
            raise

    def idle(self) -> None:
        for event in self._store_jobs.retry():
            self._post(event)
        super().idle()
