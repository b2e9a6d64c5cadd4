"""The one thread that touches the database, so that a lock or a slow card holds up nothing but storing."""

import logging
from collections.abc import Iterable, Iterator
from functools import lru_cache

import msgspec

from edge.contract import topics
from edge.contract.games import GamesCommand
from edge.contract.grid import Grid
from edge.contract.messages import PhotoMessage
from edge.contract.result import Result
from edge.contract.reveal import redact, redact_grid
from edge.daemon import pictures
from edge.daemon.core import effects, events
from edge.daemon.core.modes import AUTO, REVEAL
from edge.daemon.core.progress import UNSENT_PROGRESS
from edge.daemon.core.targets import found
from edge.daemon.core.uploads import UPLOADS
from edge.daemon.workers.base import Context, JobWorker
from edge.games.game import Game
from edge.games.puzzles import solution_key
from edge.puzzle.links import exports
from edge.storage.store import Store

log = logging.getLogger(__name__)

GAMES_OF_PUZZLE = 30  # A picture is compared with this many of its puzzle's stored games, the latest ones.


class StoreJobs:
    """Does each job at once, and gives the events that answer it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._was_on_disk = store.storage == "disk"

    def load(self) -> Iterator[events.Event]:
        store = self._store
        settings = {key: store.setting(key) for key in (REVEAL, AUTO, UPLOADS, UNSENT_PROGRESS)}
        games = self._games(summary.id for summary in store.games(GamesCommand(), limit=1))
        last_game = events.GameSaved(games[0], _links(games[0])) if games else None
        yield events.StoreLoaded(settings, last_game, store.record())
        yield events.StoreChecked(store.health())

    def retry(self) -> Iterator[events.Event]:
        if not self._was_on_disk:
            self._store.retry()
            yield from self._check()

    def do(self, job: effects.Effect) -> Iterator[events.Event]:
        store = self._store
        match job:
            case effects.SaveResult(result, kept, sheets):
                keys = {solution_key(grid) for grid in result.grids if grid.solution}
                games = [game for key in keys for game in self._games_of_puzzle(key)]
                kept = kept or store.pictures(result.seq or 0)
                yield events.ResultSaved(
                    store.add(result, kept), sheets, games, pictures.handwriting(kept.photo, result)
                )
            case effects.FindResult(command, result_id, then):
                named = store.latest() if result_id is None else store.find(result_id)
                yield events.ResultFound(command, named, dict(self._games_of_result(named)) if named else {}, then)
            case effects.FindHistory():
                yield self._history(job)
            case effects.FindPhoto(command, result_id):
                photo = store.pictures(found(store.find(result_id), result_id).seq or 0).photo
                yield events.Answered(topics.PHOTO, PhotoMessage(request=command.request, id=result_id, jpeg=photo))
            case effects.FindGame(game_id):
                yield events.GameFound(game_id, store.game(game_id))
            case effects.FindGamesOfPuzzle(sheet, key):
                yield events.GamesOfPuzzleFound(sheet, self._games_of_puzzle(key))
            case effects.ListGames(command, asked, limit):
                yield events.GamesListed(command, store.games(asked, limit))
            case effects.LoadOutgoing():
                yield self._outgoing(job)
            case effects.MarkSent(seq):
                store.mark_sent(seq)
            case effects.ContinueAfter(seq):
                store.continue_after(seq)
            case effects.SaveGame(game, first_step, grids, is_touched):
                is_kept = store.save_game(game, first_step, grids, is_touched)
                record = store.record() if game.was_finished_since(first_step) else None
                yield events.GameSaved(game, _links(game), is_kept, record)
            case effects.SaveSetting(key, value):
                yield events.SettingSaved(key, store.remember(key, value))
        yield from self._check()

    def _check(self) -> Iterator[events.Event]:
        health = self._store.health()
        has_returned = health.storage == "disk" and not self._was_on_disk
        self._was_on_disk = health.storage == "disk"
        yield from self.load() if has_returned else [events.StoreChecked(health)]

    def _games(self, ids: Iterable[str]) -> list[Game]:
        return [game for game in map(self._store.game, ids) if game]

    def _games_of_puzzle(self, key: str) -> list[Game]:
        return self._games(self._store.game_ids_with(key, GAMES_OF_PUZZLE))

    def _games_of_result(self, result: Result) -> Iterator[tuple[tuple[str, int], Game]]:
        for index, game_id in enumerate(self._store.game_ids_of(result)):
            if game_id and (game := self._store.game(game_id)):
                yield (result.id or "", index), game

    def _history(self, job: effects.FindHistory) -> events.HistoryFound:
        store = self._store
        if job.asked.id is None:
            results = store.page(job.asked, job.limit)
        else:
            results = [found(store.newest_correction(job.asked.id), job.asked.id)]
        rows = [(result, store.thumbnail(result.seq or 0), store.game_ids_of(result)) for result in results]
        return events.HistoryFound(job.command, rows)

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


def _links(game: Game) -> dict[str, str]:
    """They are made without the solution, whatever the reveal mode."""
    try:
        return _exports(msgspec.json.encode(redact_grid(game.board.grid, "check")))
    except Exception:  # Otherwise no move would be answered again.
        log.exception("Cannot make the links of game %s", game.id)
        return {}


@lru_cache(maxsize=8)
def _exports(grid_json: bytes) -> dict[str, str]:
    """They are most of the cost of a step, and notes and hints leave them as they are."""
    return exports(msgspec.json.decode(grid_json, type=Grid))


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
