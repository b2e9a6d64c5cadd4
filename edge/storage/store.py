"""The history, the outbox, the games and the settings of one device.

No method raises for a fault of the card. A lock is waited for. When the card is full or read-only, or a lock outlasts
the wait, what is new waits in memory, and goes to the card by itself when it can.
"""

import logging
import time
import uuid
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec.structs import replace

from edge.contract.games import GamesCommand, GameSummary, RecordMessage
from edge.contract.messages import HistoryCommand
from edge.contract.result import Result
from edge.games.game import Game
from edge.games.journal import Cover, Step
from edge.games.views import summary_of
from edge.storage import filters
from edge.storage.card import Card
from edge.storage.database import GAME_TABLES, Database, Pictures
from edge.storage.schema import DROPPED_KEY, LAST_SEQ_KEY, SETTINGS_LOST_KEY, Row, as_json, decode_result, game_rows

log = logging.getLogger(__name__)

LOCK_WAIT_S = 15.0  # No call blocks for longer. This is half of the unit's WatchdogSec.


class StoreHealth(NamedTuple):
    storage: Literal["disk", "memory"]
    waiting: int  # These results have not been sent yet.
    dropped: int  # These were pruned before they could be sent.
    fault: str | None  # It says why the store is in memory, such as "database or disk is full".
    damaged: str | None  # It names the file that was set aside since the start, if one was.


class Setting(NamedTuple):
    value: str | None
    certain: bool  # If this is false, another value may have been chosen that was not kept or cannot be read.


def store_path(folder: Path, device: str) -> Path:
    return folder / f"{device}.sqlite3"


class Store:
    """One file for each device id, for one thread at a time. Raises StoreInUse if another daemon has the file."""

    def __init__(self, folder: Path, device: str, cap: int, lock_wait_s: float = LOCK_WAIT_S) -> None:
        self.path = store_path(folder, device)
        self._device = device
        self._card = Card(self.path, cap, lock_wait_s)
        self._database = self._card.database
        self._catch_up_seq()

    def close(self) -> None:
        self._card.close()

    def health(self) -> StoreHealth:
        waiting = self.waiting()
        dropped = self._count(DROPPED_KEY) + self._database.dropped
        damaged = self._card.damaged.name if self._card.damaged else None
        return StoreHealth(self.storage, waiting, dropped, self._card.fault, damaged)

    @property
    def storage(self) -> Literal["disk", "memory"]:
        return "memory" if self._card.fault else "disk"

    def retry(self) -> None:
        """Return to the card if it has recovered. Every write does this; call it every few seconds besides."""
        self._card.write()

    # The history and the outbox. Results are kept whole, solution included.

    def add(self, result: Result, pictures: Pictures) -> Result:
        """Give the result its id, number and time, and keep it as waiting to be sent."""
        seq = self._catch_up_seq() + 1
        self.continue_after(seq)
        now = datetime.fromtimestamp(time.time(), UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        result = replace(result, id=uuid.uuid4().hex, seq=seq, device=self._device, time=now)
        row = (seq, result.id, 0, as_json(result), pictures.thumbnail)
        self._database.put([("results", row), ("photos", (seq, pictures.photo))])
        self._database.limit_waiting_results()
        self._card.write()
        if self._card.fault:  # A full card may still take the number, so that a restart does not give it out again.
            self._write([("settings", (LAST_SEQ_KEY, seq))])
        return result

    def continue_after(self, seq: int) -> None:
        """Number new results above `seq`."""
        self._card.last_seq = max(self._card.last_seq, seq)

    def oldest_unsent(self) -> Result | None:
        return self._result("WHERE sent = 0 ORDER BY seq")

    def mark_sent(self, seq: int) -> None:
        """Call it once the broker has acknowledged both the result and its event."""
        rows = self._rows("SELECT seq, id, 1, json, thumbnail FROM all_results WHERE seq = ?", seq)
        self._write(("results", row) for row in rows)

    def waiting(self) -> int:
        return len(self._rows("SELECT seq FROM all_results WHERE sent = 0"))

    def latest(self) -> Result | None:
        return self._result("ORDER BY seq DESC")

    def find(self, result_id: str) -> Result | None:
        return self._result("WHERE id = ?", result_id)

    def newest_correction(self, result_id: str) -> Result | None:
        """The last of a result's corrections, and of theirs; or else the result itself."""
        result = self.find(result_id)
        if result is None:
            return None
        family = [result_id]
        later = "SELECT seq, id, json_extract(json, '$.corrects') FROM all_results WHERE seq > ? ORDER BY seq"
        for _, later_id, corrects in self._rows(later, result.seq):
            if corrects in family:
                family.append(later_id)
        return self.find(family[-1])

    def page(self, asked: HistoryCommand, limit: int) -> list[Result]:
        """The results that pass the filters, newest first."""
        condition, values = filters.of_results(asked)
        return self._results(f"WHERE {condition} ORDER BY seq DESC LIMIT ?", *values, limit)

    def pictures(self, seq: int) -> Pictures:
        thumbnail = self.thumbnail(seq)
        return Pictures(self._value("SELECT jpeg FROM all_photos WHERE seq = ?", seq) or thumbnail, thumbnail)

    def thumbnail(self, seq: int) -> bytes:
        return self._value("SELECT thumbnail FROM all_results WHERE seq = ?", seq) or b""

    # The games.

    def save_game(
        self, game: Game, first_step: int = 0, sheets: Iterable[tuple[str, int]] = (), is_touched: bool = True
    ) -> bool:
        """Keep the steps from `first_step` on, and that these grids of results show the game's sheet.

        A game that is touched goes to the head of the list. Returns whether all of it reached the card.
        """
        last_seq = self._value("SELECT seq FROM all_games ORDER BY seq DESC LIMIT 1") or 0
        # While the card cannot be read, this keeps new games ahead of those on it.
        seq = max(last_seq, self._count(LAST_SEQ_KEY)) + 1
        if not is_touched:
            seq = self._value("SELECT seq FROM all_games WHERE id = ?", game.id) or seq
        if game.was_finished_since(first_step):
            finished = Game.folded(game.cover, game.journal[: game.steps_to_finish])
            self._database.finishes.append(summary_of(finished))
        self._write([*game_rows(game, seq, first_step), *(("sheets", (*sheet, game.id)) for sheet in sheets)])
        if len(self._rows("SELECT number FROM all_steps WHERE game = ?", game.id)) < len(game.journal):
            self._write(game_rows(game, seq))  # Damage has cost the card some earlier steps.
        return not self._database.is_waiting(*GAME_TABLES)

    def game(self, game_id: str) -> Game | None:
        cover = self._value("SELECT cover FROM all_games WHERE id = ?", game_id)
        if cover is None:
            return None
        steps = self._rows("SELECT number, json FROM all_steps WHERE game = ? ORDER BY number", game_id)
        try:
            journal = [msgspec.json.decode(text, type=Step) for _, text in steps]
            return Game.folded(msgspec.json.decode(cover, type=Cover), journal)
        except (msgspec.DecodeError, ValueError, LookupError) as error:
            log.warning("The stored game %s cannot be read (%s), and is passed over", game_id, error)
            return None

    def game_ids_with(self, solution_key: str, limit: int) -> list[str]:
        """The latest first."""
        query = "SELECT id, seq FROM all_games WHERE solution_key = ? ORDER BY seq DESC LIMIT ?"
        return [game_id for game_id, _ in self._rows(query, solution_key, limit)]

    def game_ids_of(self, result: Result) -> list[str | None]:
        """For each of its grids, the game of that sheet."""
        ids: dict[int, str] = dict(self._rows("SELECT grid, game FROM all_sheets WHERE result = ?", result.id))
        return [ids.get(index) for index in range(len(result.grids))]

    def games(self, asked: GamesCommand, limit: int) -> list[GameSummary]:
        """The games that pass the filters, the one that was touched last first."""
        condition, values = filters.of_games(asked)

        def newest(database: Database) -> list[GameSummary]:
            rows = []
            for shelf in filters.shelves_of(asked):  # One at a time, so that each goes by its own index.
                query = f"SELECT seq, summary FROM all_games WHERE shelf = '{shelf}' AND {condition}"
                rows += database.rows(f"{query} ORDER BY seq DESC LIMIT ?", *values, limit)
            return [msgspec.json.decode(text, type=GameSummary) for _, text in sorted(rows, reverse=True)[:limit]]

        return self._card.read(newest)

    def record(self) -> RecordMessage:
        return self._card.read(Database.record)

    # The settings.

    def remember(self, key: str, value: str) -> bool:
        """Returns whether it reached the card. If not, it holds in memory, and is written when the card allows."""
        self._write([("settings", (key, value))])
        return not self._database.is_waiting("settings")

    def setting(self, key: str) -> Setting:
        value = self._card.read(lambda database: database.setting(key))
        is_lost = value is None and self._count(SETTINGS_LOST_KEY) > 0
        return Setting(None if value is None else str(value), certain=self._card.is_writable and not is_lost)

    def _write(self, rows: Iterable[tuple[str, Row]]) -> None:
        self._database.put(rows)
        self._card.write()

    def _rows(self, query: str, *values: object) -> list[Row]:
        return self._card.read(lambda database: database.rows(query, *values))

    def _value(self, query: str, *values: object) -> Any:
        return self._card.read(lambda database: database.value(query, *values))

    def _count(self, key: str) -> int:
        return self._card.read(lambda database: database.count(key))

    def _results(self, clause: str, *values: object) -> list[Result]:
        query = f"SELECT seq, json FROM all_results {clause}"
        return self._card.read(lambda database: [decode_result(*row) for row in database.rows(query, *values)])

    def _result(self, clause: str, *values: object) -> Result | None:
        return next(iter(self._results(f"{clause} LIMIT 1", *values)), None)

    def _catch_up_seq(self) -> int:
        """The highest number in use. The file's may not have been readable until now."""
        self.continue_after(self._value("SELECT seq FROM all_results ORDER BY seq DESC LIMIT 1") or 0)
        self.continue_after(self._count(LAST_SEQ_KEY))
        return self._card.last_seq
