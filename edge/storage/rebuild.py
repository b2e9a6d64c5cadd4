"""Fills a new store from an old file, row by row. That is how a store is upgraded, and how a damaged one is saved."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from edge.contract.games import GameSummary, RecordMessage
from edge.games.journal import Cover, Step
from edge.storage import version_1
from edge.storage.database import Database
from edge.storage.schema import KEYS, LAST_SEQ_KEY, RECORD_KEY, SETTINGS_LOST_KEY, VERSION, Row, decode_result

UNREADABLE = (sqlite3.Error, UnicodeDecodeError)
ROW_TYPES = {
    "settings": tuple[str, str | int],
    "results": tuple[int, str, int, str, bytes],
    "photos": tuple[int, bytes],
    "games": tuple[str, int, str, str, str, str],
    "steps": tuple[str, int, str],
    "sheets": tuple[str, int, str],
}
DROP_STEPS_AFTER_A_GAP = """
DELETE FROM card.steps WHERE (game, number) IN (
    SELECT game, number FROM (
        SELECT game, number, row_number() OVER (PARTITION BY game ORDER BY number) - 1 AS place FROM card.steps
    ) WHERE number != place
)
"""


class OldFile:
    """Reads what it can of a file, without changing or locking it."""

    def __init__(self, path: Path) -> None:
        self.version = VERSION
        self.torn: set[str] = set()  # Some rows of these tables could not be read.
        self._path = path
        with suppress(*UNREADABLE), closing(self._open()) as sql:
            (self.version,) = sql.execute("PRAGMA user_version").fetchone()

    def rows(self, table: str) -> Iterator[Row]:
        """Those beyond a torn page are reached from the other end, so a row may come twice."""
        for order in ("ASC", "DESC"):
            try:
                with closing(self._open()) as sql:
                    yield from sql.execute(f"SELECT * FROM {table} ORDER BY rowid {order}")
                return
            except UNREADABLE:
                self.torn.add(table)

    def _open(self) -> sqlite3.Connection:
        sql = sqlite3.connect(f"{self._path.absolute().as_uri()}?mode=ro&immutable=1", uri=True)
        sql.text_factory = _text_or_none
        # SQLite then reads a file that is shorter than its header says, as far as it goes.
        sql.execute("PRAGMA writable_schema = ON")
        return sql


def rebuild(path: Path, database: Database, last_seq: int) -> bool:
    """Fill the database's empty card from the file, and say whether the file was sound.

    `last_seq` is the highest number that is known to be in use, or 0.
    """
    database.create_tables()
    if not path.exists() and path.parent.is_dir():
        return True
    old = OldFile(path)
    with database.transaction():
        for table in ("settings", "results", "photos") if old.version == 1 else KEYS:
            database.put(_sound_rows(old, table), "card")
        if "steps" in old.torn:
            database.sql.execute(DROP_STEPS_AFTER_A_GAP)
        if "settings" in old.torn:
            database.put([("settings", (SETTINGS_LOST_KEY, 1))], "card")
        if "results" in old.torn:
            # If the numbers in use cannot be known, the clock is ahead of any count of results.
            floor = max(database.count(LAST_SEQ_KEY), last_seq or int(time.time()))
            database.put([("settings", (LAST_SEQ_KEY, floor))], "card")
        is_sound = not old.torn
        if old.version == 1:
            version_1.add_games(old.rows("games"), database)
    return is_sound


def _sound_rows(old: OldFile, table: str) -> Iterator[tuple[str, Row]]:
    for row in old.rows(table):
        try:
            yield table, _checked(table, row, old.version)
        except (msgspec.DecodeError, ValueError):
            old.torn.add(table)


def _checked(table: str, row: Row, version: int) -> Row:
    """The row in today's format. Raises msgspec.DecodeError or ValueError if it is garbled."""
    msgspec.convert(row, ROW_TYPES[table], builtin_types=[bytes])
    if table == "results":
        row = (*row[:3], version_1.result_json(row[3]), row[4]) if version == 1 else row
        decode_result(row[0], row[3])
    elif table == "games":
        msgspec.json.decode(row[4], type=GameSummary)
        msgspec.json.decode(row[5], type=Cover)
    elif table == "steps":
        msgspec.json.decode(row[2], type=Step)
    elif row[0] == RECORD_KEY:
        msgspec.json.decode(str(row[1]), type=RecordMessage)
    return row


def _text_or_none(data: bytes) -> str | None:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return None
