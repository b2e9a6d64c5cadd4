"""The queries on one SQLite database, on the card or in memory. Faults are store.py's job."""

import sqlite3
from typing import Any, NamedTuple

from edge.contract.result import Result
from edge.storage import rows
from edge.storage.schema import DROPPED_KEY, SCHEMA, SCHEMA_VERSION

PHOTOS_KEPT = 20  # Older results keep only their thumbnail.
GAMES_KEPT = 100
CACHE_KIB = 256
JOURNAL_KEPT_BYTES = 2**20

# A journal that persists keeps its room on the card, so that small changes can still be written when the card is
# full. Debian's default for secure_delete writes zeros over every freed page.
PRAGMAS = f"""
PRAGMA journal_mode = PERSIST;
PRAGMA journal_size_limit = {JOURNAL_KEPT_BYTES};
PRAGMA synchronous = FULL;
PRAGMA cache_size = -{CACHE_KIB};
PRAGMA secure_delete = FAST;
"""


class NewerSchema(sqlite3.OperationalError):
    """Written by a later version, as after a rollback. It is left as it is."""


class Pictures(NamedTuple):
    """JPEGs with nothing drawn on them, so that what is drawn can follow the reveal mode."""

    photo: bytes
    thumbnail: bytes


class Database:
    """Results are kept whole, solution included. Every method may raise sqlite3.Error or msgspec.DecodeError."""

    def __init__(self, path: str, cap: int, lock_wait_s: float = 0) -> None:
        self._cap = cap
        # A transaction takes its lock at the start, so that it waits once at most.
        self.sql = sqlite3.connect(path, timeout=lock_wait_s, isolation_level="EXCLUSIVE", check_same_thread=False)
        try:
            self._prepare()
        except (sqlite3.Error, UnicodeDecodeError):
            self.close()
            raise

    def close(self) -> None:
        self.sql.close()

    def wait_for_locks(self, seconds: float) -> None:
        self.sql.execute(f"PRAGMA busy_timeout = {round(seconds * 1000)}")

    def add(self, result: Result, pictures: Pictures) -> None:
        with self.sql:
            row = (result.seq, result.id, rows.encode(result), pictures.thumbnail)
            self.sql.execute("INSERT INTO results VALUES (?, ?, 0, ?, ?)", row)
            self.sql.execute("INSERT OR REPLACE INTO photos VALUES (?, ?)", (result.seq, pictures.photo))
            self.prune()

    def mark_sent(self, seq: int) -> None:
        with self.sql:
            self.sql.execute("UPDATE results SET sent = 1 WHERE seq = ?", (seq,))

    def last_seq(self) -> int:
        return int(self._value("SELECT coalesce(max(seq), 0) FROM results"))

    def waiting(self) -> int:
        return int(self._value("SELECT count(*) FROM results WHERE sent = 0"))

    def oldest_unsent(self) -> Result | None:
        return self._result("WHERE sent = 0 ORDER BY seq")

    def latest(self) -> Result | None:
        return self._result("ORDER BY seq DESC")

    def find(self, result_id: str) -> Result | None:
        return self._result("WHERE id = ?", result_id)

    def page(self, before: int, limit: int) -> list[tuple[Result, bytes]]:
        query = "SELECT seq, json, thumbnail FROM results WHERE seq < ? ORDER BY seq DESC LIMIT ?"
        found = self.sql.execute(query, (before, limit)).fetchall()
        return [(rows.decode(seq, text), thumbnail) for seq, text, thumbnail in found]

    def pictures(self, seq: int) -> Pictures:
        query = "SELECT coalesce(jpeg, thumbnail), thumbnail FROM results LEFT JOIN photos USING (seq) WHERE seq = ?"
        return Pictures(*(self.sql.execute(query, (seq,)).fetchone() or (b"", b"")))

    def photo_bytes(self) -> int:
        return int(self._value("SELECT total(length(jpeg)) FROM photos"))

    def free_bytes(self) -> int:
        """The room inside the file that nothing uses."""
        return int(self._value("PRAGMA freelist_count") * self._value("PRAGMA page_size"))

    def setting(self, key: str) -> Any:
        return self._value("SELECT value FROM settings WHERE key = ?", key)

    def count(self, key: str) -> int:
        """A setting that is a whole number, or else 0."""
        value = self.setting(key)
        return value if isinstance(value, int) else 0

    def remember(self, key: str, value: str | int) -> None:
        with self.sql:
            self.sql.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (key, value))

    def save_game(self, game_id: str, record: bytes) -> None:
        with self.sql:
            touched = "SELECT coalesce(max(touched), 0) + 1 FROM games"
            self.sql.execute(f"INSERT OR REPLACE INTO games VALUES (?, ({touched}), ?)", (game_id, record))
            self.prune()

    def game(self, game_id: str) -> bytes | None:
        record: bytes | None = self._value("SELECT record FROM games WHERE id = ?", game_id)
        return record

    def games(self) -> dict[str, bytes]:
        return dict(self.sql.execute("SELECT id, record FROM games ORDER BY touched").fetchall())

    def prune(self) -> None:
        """Drop the oldest, inside the caller's transaction. Age goes by number: the clock may be wrong by years."""
        newest_to_go = self._value("SELECT seq FROM results ORDER BY seq DESC LIMIT 1 OFFSET ?", self._cap)
        if unsent := self._value("SELECT count(*) FROM results WHERE sent = 0 AND seq <= ?", newest_to_go):
            dropped = (DROPPED_KEY, self.count(DROPPED_KEY) + unsent)
            self.sql.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", dropped)
        self.sql.execute("DELETE FROM results WHERE seq <= ?", (newest_to_go,))
        self._keep_newest("photos", "seq", min(PHOTOS_KEPT, self._cap))
        self._keep_newest("games", "touched", GAMES_KEPT)

    def _keep_newest(self, table: str, order: str, count: int) -> None:
        newest_to_go = f"SELECT {order} FROM {table} ORDER BY {order} DESC LIMIT 1 OFFSET ?"
        self.sql.execute(f"DELETE FROM {table} WHERE {order} <= ({newest_to_go})", (count,))

    def _prepare(self) -> None:
        version = self._value("PRAGMA user_version")
        if version > SCHEMA_VERSION:
            raise NewerSchema(f"its format is version {version}, and this program knows {SCHEMA_VERSION}")
        self.sql.executescript(PRAGMAS)
        if not self._value("SELECT count(*) FROM sqlite_master WHERE name = 'games'"):
            self.sql.executescript(SCHEMA)
        # A torn index gives no error: it only fails to find the reveal mode.
        if (verdict := self._value("PRAGMA integrity_check(settings)")) != "ok":
            raise sqlite3.DatabaseError(verdict)

    def _result(self, clause: str, *values: object) -> Result | None:
        found = self.sql.execute(f"SELECT seq, json FROM results {clause} LIMIT 1", values).fetchall()
        return rows.decode(*found[0]) if found else None

    def _value(self, query: str, *values: object) -> Any:
        found = self.sql.execute(query, values).fetchall()
        return found[0][0] if found else None
