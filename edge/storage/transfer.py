"""Moves rows from a file that has failed into memory, and back once the fault has ended."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from edge.contract.messages import MAX_SEQ
from edge.storage import reserve, rows
from edge.storage.database import Database
from edge.storage.schema import DROPPED_KEY, ROW_TYPES

UNREADABLE = (sqlite3.Error, OSError, UnicodeDecodeError)


class Salvage(NamedTuple):
    all_settings: bool
    last_seq: int | None  # It is None if the file's highest number cannot be read.


def salvage(path: Path, memory: Database) -> Salvage:
    """Copy every sound row of the file, without changing or locking it."""
    all_settings = False
    with suppress(*UNREADABLE):
        if path.parent.is_dir() and not (path.exists() and path.stat().st_size):
            return Salvage(all_settings=True, last_seq=0)
        # An immutable database is read whoever holds its lock.
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)) as source:
            source.text_factory = _text_or_none
            with memory.sql:
                whole_tables = [table for table in ROW_TYPES if _copy_sound_rows(source, memory, table)]
            all_settings = "settings" in whole_tables
            (last_seq,) = source.execute("SELECT coalesce(max(seq), 0) FROM results").fetchone()
            return Salvage(all_settings, last_seq if isinstance(last_seq, int) and last_seq < MAX_SEQ // 2 else None)
    return Salvage(all_settings, last_seq=None)


def _copy_sound_rows(source: sqlite3.Connection, memory: Database, table: str) -> bool:
    """Returns whether that was every row. Those beyond a torn page are reached from the other end."""
    whole = True
    for order in ("ASC", "DESC"):
        with suppress(*UNREADABLE):
            for row in source.execute(f"SELECT * FROM {table} ORDER BY rowid {order}"):
                if _is_sound(table, row):
                    _put(memory, table, row)
                else:
                    whole = False
            return whole
        whole = False
    return False


def _text_or_none(data: bytes) -> str | None:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return None


def _is_sound(table: str, row: tuple[Any, ...]) -> bool:
    try:
        msgspec.convert(row, ROW_TYPES[table], builtin_types=[bytes])
        if table == "results":
            rows.decode(row[0], row[3])
    except msgspec.DecodeError:
        return False
    return True


def copy_settings(memory: Database, disk: Database, is_cramped: bool) -> None:
    """Write the settings that differ, and note which results were sent. A full card has room for this.

    If it is cramped, a result that was sent gives up its room, and stays in memory.
    """
    once_sent = "DELETE FROM results" if is_cramped else "UPDATE results SET sent = 1"
    with disk.sql:
        for key, value in memory.sql.execute("SELECT * FROM settings WHERE key != ?", (DROPPED_KEY,)):
            if disk.setting(key) != value:
                _put(disk, "settings", (key, value))
        for (seq,) in disk.sql.execute("SELECT seq FROM results WHERE sent = 0").fetchall():
            if memory.sql.execute("SELECT 1 FROM results WHERE seq = ? AND sent = 1", (seq,)).fetchone():
                disk.sql.execute(f"{once_sent} WHERE seq = ?", (seq,))


def copy_games(memory: Database, disk: Database) -> None:
    """Write the games that differ, in the order in which they were touched."""
    for game_id, record in memory.games().items():
        if disk.game(game_id) != record:
            disk.save_game(game_id, record)


def copy_results(memory: Database, disk: Database) -> None:
    """Write the results that the file lacks, all or none."""
    with disk.sql:
        dropped = disk.count(DROPPED_KEY)
        for table in ("results", "photos"):
            for row in _lacking(memory, disk, table):
                _put(disk, table, row)
        disk.prune()
        # Memory began with the file's count, and has since counted what the file has just dropped.
        if memory.count(DROPPED_KEY) > dropped:
            _put(disk, "settings", (DROPPED_KEY, memory.count(DROPPED_KEY)))


def squeeze_results(memory: Database, disk: Database) -> None:
    """On a full card: write the results that the file lacks one by one, and without their photos.

    Half of the reserve is left to those that nobody has heard of yet.
    """
    for row in _lacking(memory, disk, "results", "sent = 0" if reserve.is_running_out(disk) else "true"):
        with disk.sql:
            _put(disk, "results", row)
            disk.prune()


def _lacking(memory: Database, disk: Database, table: str, condition: str = "true") -> Iterator[tuple[Any, ...]]:
    held = set(disk.sql.execute(f"SELECT seq FROM {table}").fetchall())
    for key in memory.sql.execute(f"SELECT seq FROM {table} WHERE {condition} ORDER BY seq").fetchall():
        if key not in held:
            yield memory.sql.execute(f"SELECT * FROM {table} WHERE seq = ?", key).fetchone()


def _put(database: Database, table: str, row: tuple[Any, ...]) -> None:
    places = ", ".join("?" * len(row))
    database.sql.execute(f"INSERT OR REPLACE INTO {table} VALUES ({places})", row)
