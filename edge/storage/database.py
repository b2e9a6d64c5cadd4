"""One SQLite connection that reads a store's file and the rows that wait for it as if they were one.

    main.results   in memory: rows that the card does not have yet. Every write goes here first
    card.results   the file. `write_through` moves the waiting rows to it, which is usually done at once
    all_results    a view of both, in which a waiting row hides the card's

So a card that fails changes one thing: rows wait for longer. Every method may raise sqlite3.Error.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import msgspec

from edge.contract.games import GameSummary, RecordMessage
from edge.games.record import with_finish
from edge.storage.schema import DROPPED_KEY, KEYS, RECORD_KEY, TABLES, VERSION, Row, as_json

PHOTOS_KEPT = 20  # Older results keep only their thumbnail.
GAMES_KEPT = {"finished": 10_000, "played": 1000, "seen": 1000, "unopened": 1000}
MOST_WAITING_RESULTS = 500  # About 10 MB.
GAME_TABLES = ("games", "steps", "sheets")

# A journal that persists keeps its room on the card, so that small changes can still be written when the card is
# full. Debian's default for secure_delete writes zeros over every freed page.
CARD_PRAGMAS = """
PRAGMA card.journal_mode = PERSIST;
PRAGMA card.journal_size_limit = 1048576;
PRAGMA card.synchronous = FULL;
PRAGMA card.cache_size = -256;
PRAGMA card.secure_delete = FAST;
"""


class Pictures(NamedTuple):
    """JPEGs with nothing drawn on them, so that what is drawn can follow the reveal mode."""

    photo: bytes
    thumbnail: bytes


class Database:
    def __init__(self, cap: int) -> None:
        self.finishes: list[GameSummary] = []  # These wait to be added to the card's record.
        self.dropped = 0  # So does this to its count of dropped results.
        self._cap = cap
        self.sql = sqlite3.connect(":memory:", uri=True, isolation_level=None, check_same_thread=False)
        self.sql.executescript(TABLES.format("main"))
        for table, key in KEYS.items():
            same_row = " AND ".join(f"waiting.{column} = kept.{column}" for column in key)
            self.sql.execute(
                f"CREATE TEMP VIEW all_{table} AS SELECT * FROM main.{table} UNION ALL SELECT * FROM card.{table} kept"
                f" WHERE NOT EXISTS (SELECT 1 FROM main.{table} waiting WHERE {same_row})"
            )

    def attach(self, uri: str) -> None:
        """Take this file for the card. An empty name is a temporary one."""
        self.detach()
        self.sql.execute("ATTACH ? AS card", (uri,))
        self.sql.executescript(CARD_PRAGMAS)

    def detach(self) -> None:
        with suppress(sqlite3.OperationalError):  # None was attached.
            self.sql.execute("DETACH card")

    def create_tables(self) -> None:
        self.sql.executescript(f"BEGIN; {TABLES.format('card')} PRAGMA card.user_version = {VERSION}; COMMIT;")

    def wait_for_locks(self, seconds: float) -> None:
        self.sql.execute(f"PRAGMA busy_timeout = {round(seconds * 1000)}")

    def rows(self, query: str, *values: object) -> list[Row]:
        return self.sql.execute(query, values).fetchall()

    def value(self, query: str, *values: object) -> Any:
        found = self.rows(query, *values)
        return found[0][0] if found else None

    def put(self, rows: Iterable[tuple[str, Row]], schema: str = "main") -> None:
        for table, row in rows:
            self.sql.execute(f"INSERT OR REPLACE INTO {schema}.{table} VALUES ({', '.join('?' * len(row))})", row)

    def setting(self, key: str) -> Any:
        return self.value("SELECT value FROM all_settings WHERE key = ?", key)

    def count(self, key: str) -> int:
        """A setting that is a whole number, or else 0."""
        value = self.setting(key)
        return value if isinstance(value, int) else 0

    def record(self) -> RecordMessage:
        record = msgspec.json.decode(str(self.setting(RECORD_KEY) or "{}"), type=RecordMessage)
        for game in self.finishes:
            record = with_finish(record, game)
        return record

    def is_waiting(self, *tables: str) -> bool:
        return any(self.value(f"SELECT 1 FROM main.{table} LIMIT 1") for table in tables)

    def limit_waiting_results(self) -> None:
        self.dropped += self._prune_results("main", min(self._cap, MOST_WAITING_RESULTS))

    def write_through(self, with_photos: bool = True, with_sent: bool = True) -> None:
        """Move the waiting rows to the card, the smallest first: a card that is nearly full may still take those.

        Without `with_sent`, a result that the broker has gives up its room on the card, and goes on waiting.
        """
        if self.is_waiting("settings"):
            with self.transaction():
                self._move("settings")
        if self.is_waiting(*GAME_TABLES):
            self._write_games()
        if self.is_waiting("results") or (with_photos and self.is_waiting("photos")):
            self._write_results(with_photos, with_sent)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """It takes its lock at the start, so that it waits once at most."""
        self.sql.execute("BEGIN EXCLUSIVE")
        with self.sql:
            yield

    def _write_games(self) -> None:
        shelves = self.rows("SELECT DISTINCT shelf FROM main.games")
        with self.transaction():
            for table in GAME_TABLES:
                self._move(table)
            if self.finishes:
                self.put([("settings", (RECORD_KEY, as_json(self.record())))], "card")
            for (shelf,) in shelves:
                oldest = "SELECT id FROM card.games WHERE shelf = ? ORDER BY seq DESC LIMIT -1 OFFSET ?"
                ids = self.rows(oldest, shelf, GAMES_KEPT[shelf])
                self.sql.executemany("DELETE FROM card.games WHERE id = ?", ids)
                self.sql.executemany("DELETE FROM card.steps WHERE game = ?", ids)
        self.finishes = []

    def _write_results(self, with_photos: bool, with_sent: bool) -> None:
        with self.transaction():
            if not with_sent:
                self.sql.execute("DELETE FROM card.results WHERE seq IN (SELECT seq FROM main.results WHERE sent)")
            self._move("results", "true" if with_sent else "NOT sent")
            if with_photos:
                self._move("photos")
            if dropped := self.dropped + self._prune_results("card", self._cap):
                self.put([("settings", (DROPPED_KEY, self.count(DROPPED_KEY) + dropped))], "card")
        self.dropped = 0

    def _move(self, table: str, condition: str = "true") -> None:
        self.sql.execute(f"INSERT OR REPLACE INTO card.{table} SELECT * FROM main.{table} WHERE {condition}")
        self.sql.execute(f"DELETE FROM main.{table} WHERE {condition}")

    def _prune_results(self, schema: str, cap: int) -> int:
        """Drop the oldest, and count those that were unsent. Age goes by number: the clock may be wrong by years."""
        newest_to_go = "SELECT seq FROM {}.{} ORDER BY seq DESC LIMIT 1 OFFSET ?"
        photo = self.value(newest_to_go.format(schema, "photos"), min(PHOTOS_KEPT, cap))
        self.sql.execute(f"DELETE FROM {schema}.photos WHERE seq <= ?", (photo,))
        seq = self.value(newest_to_go.format(schema, "results"), cap)
        old = self.rows(f"SELECT id, sent FROM {schema}.results WHERE seq <= ?", seq)
        self.sql.executemany(f"DELETE FROM {schema}.sheets WHERE result = ?", [row[:1] for row in old])
        self.sql.execute(f"DELETE FROM {schema}.results WHERE seq <= ?", (seq,))
        return sum(not sent for _, sent in old)
