"""The database on the card, and the copy in memory that stands in while the card fails."""

import errno
import logging
import sqlite3
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from edge.storage import reserve, transfer
from edge.storage.claim import Claim, StoreInUse
from edge.storage.database import Database, NewerSchema
from edge.storage.schema import LAST_SEQ_KEY, SETTINGS_LOST_KEY

log = logging.getLogger(__name__)

FAULTS = (sqlite3.Error, OSError, msgspec.DecodeError, UnicodeDecodeError)
# SQLITE_ERROR is what a missing table or a garbled schema gives.
DAMAGE_CODES = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR}

T = TypeVar("T")


class Card:
    """Runs queries on the file while it can, and on the copy while it cannot. Only Store uses it."""

    def __init__(self, path: Path, cap: int, lock_wait_s: float) -> None:
        self.fault: str | None = None  # It says why the copy is in use, for as long as it is.
        self.damaged: Path | None = None
        self.unread_settings = False
        self.last_seq: int | None = None  # Store keeps it at the highest number in use, once that is known.
        self.unsaved: set[str] = set()  # It names the parts of the copy that the file lacks.
        self._path = path
        self._cap = cap
        self._lock_wait_s = lock_wait_s
        self._claim = Claim(path)
        try:
            self._database = self._open(lock_wait_s)
        except FAULTS as error:
            self._move_to_memory(error)
        else:
            self.run(self._keep_reserve)

    def close(self) -> None:
        self.return_to_disk()
        self._database.close()
        self._claim.release()

    def run(self, query: Callable[[Database], T]) -> T:
        try:
            return query(self._database)
        except FAULTS as error:
            if self.fault:
                raise
            self._database.close()
            self._move_to_memory(error)
            return query(self._database)

    def return_to_disk(self) -> None:
        """Write as much of the copy as the file will take, without waiting. If that is all, use the file again."""
        if not self.fault:
            return
        self.unsaved = {"settings", "games"}
        disk = None
        try:
            disk = self._open(0)
            self._write_copy(disk)
            # A lock or a read-only card would go unnoticed if there had been nothing to write.
            disk.remember(LAST_SEQ_KEY, max(disk.last_seq(), disk.count(LAST_SEQ_KEY)))
            disk.wait_for_locks(self._lock_wait_s)
        except (*FAULTS, StoreInUse) as error:
            if disk:
                disk.close()
            if _is_damage(error):
                self._set_aside(error)
            return
        self._database.close()
        self._database = disk
        self.fault = None
        self.unread_settings = False
        log.info("The store is back in %s, with all that it held", self._path)

    def _write_copy(self, disk: Database) -> None:
        """Raises one of FAULTS unless the file has taken all of it, and has its reserve again."""
        is_full = not reserve.can_grow(self._path, reserve.RESERVE_BYTES + self._database.photo_bytes())
        if is_full:
            reserve.release(disk)
        transfer.copy_settings(self._database, disk, is_cramped=is_full and reserve.is_running_out(disk))
        self.unsaved.remove("settings")
        try:
            transfer.copy_games(self._database, disk)
            self.unsaved.remove("games")
        finally:
            if is_full:
                transfer.squeeze_results(self._database, disk)
        if is_full:
            raise OSError(errno.ENOSPC, "The card is still full")
        transfer.copy_results(self._database, disk)
        reserve.keep(disk, self._path)

    def _keep_reserve(self, database: Database) -> None:
        if not self.fault:
            reserve.keep(database, self._path)

    def _open(self, lock_wait_s: float) -> Database:
        self._path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        self._claim.take()
        return Database(str(self._path), self._cap, lock_wait_s)

    def _move_to_memory(self, error: Exception) -> None:
        self.fault = str(error)
        self._database = Database(":memory:", self._cap)
        saved = transfer.salvage(self._path, self._database)
        self.unread_settings = not saved.all_settings
        known = [seq for seq in (saved.last_seq, self.last_seq) if seq is not None]
        # If the numbers in use cannot be known, the clock is ahead of any count of results.
        last_seq = max(known, default=int(time.time()))
        self._database.remember(LAST_SEQ_KEY, max(self._database.count(LAST_SEQ_KEY), last_seq))
        if _is_damage(error) and self._set_aside(error):
            self.return_to_disk()
        if self.fault:
            log.error("Cannot use %s (%s). %s", self._path, error, _advice(error))

    def _set_aside(self, error: Exception) -> bool:
        names = (Path(f"{self._path}.damaged-{number}") for number in count(1))
        try:
            self.damaged = self._path.rename(next(name for name in names if not name.exists()))
            if (journal := Path(f"{self._path}-journal")).exists():
                journal.rename(f"{self.damaged}-journal")
        except OSError:
            return False
        if self.unread_settings:
            self._database.remember(SETTINGS_LOST_KEY, 1)
        log.error("The store is damaged (%s). It is kept as %s, and a new one is begun", error, self.damaged)
        return True


def _code(error: Any) -> int | None:
    return error.sqlite_errorcode & 0xFF if hasattr(error, "sqlite_errorcode") else None


def _is_damage(error: Exception) -> bool:
    """Whether the file is at fault, rather than the place where it lies."""
    if code := _code(error):
        return code in DAMAGE_CODES
    # What is left is a row that does not decode.
    return not isinstance(error, OSError | NewerSchema | StoreInUse)


def _advice(error: Exception) -> str:
    if _code(error) == sqlite3.SQLITE_BUSY:
        return "Results are kept in memory until the program that holds it, such as a backup, lets go"
    if isinstance(error, NewerSchema):
        return "Results are kept in memory, and a restart loses them. Install the later version again"
    return (
        "What it cannot take is kept in memory until it can, and a restart loses that. "
        "Check the free space, the folder's permissions and the card"
    )
