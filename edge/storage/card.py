"""Keeps a database joined to its file, whatever the card does: it upgrades, mends, and holds room in reserve."""

import errno
import logging
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Callable
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from typing import Literal, TypeVar

import msgspec

from edge.storage.claim import Claim, StoreInUse
from edge.storage.database import Database
from edge.storage.rebuild import OldFile, rebuild
from edge.storage.schema import VERSION

log = logging.getLogger(__name__)

FAULTS = (sqlite3.Error, OSError, msgspec.DecodeError, UnicodeDecodeError)
# SQLITE_ERROR is what a missing table or a garbled schema gives.
DAMAGE_CODES = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR}
NO_ROOM_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
FULL = "database or disk is full"
RESERVE_BYTES = 4 * 2**20
JOURNAL_BYTES = 2**18  # A change needs room for the old content of the pages that it touches.

T = TypeVar("T")


class NewerFormat(OSError):
    """A later version wrote the file, which is left as it is."""


class Card:
    """Only Store uses it. Raises StoreInUse."""

    def __init__(self, path: Path, cap: int, lock_wait_s: float) -> None:
        self.fault: str | None = None  # It says why rows wait in memory, for as long as they may have to.
        self.damaged: Path | None = None
        self.last_seq = 0  # Store keeps it at the highest number in use, in case the file's cannot be read.
        self.database = Database(cap)
        self._path = path
        self._lock_wait_s = lock_wait_s
        self._claim = Claim(path)
        # The file itself; the file unlocked and only read; or a temporary copy of what could be read of it.
        self._reads: Literal["file", "glance", "copy"] | None = None
        self._is_damage_seen = False
        self.write()

    @property
    def is_writable(self) -> bool:
        """A full card is, for as long as its reserve lasts."""
        return self._reads == "file"

    def close(self) -> None:
        self.write()
        self.database.sql.close()
        self._claim.release()

    def read(self, query: Callable[[Database], T]) -> T:
        """The query is tried again after a fault, on the next best source."""
        for _ in range(3):
            try:
                return query(self.database)
            except FAULTS as error:
                self._fail(error)
        return query(self.database)

    def write(self) -> None:
        """Move what waits to the file, as far as the card allows. A card that has failed is not waited for."""
        try:
            if self._reads != "file":
                self._open()
            self._write_through()
        except StoreInUse:
            if self._reads is None:
                raise
        except FAULTS as error:
            self._fail(error)

    def _open(self) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        self._claim.take()
        if self._is_damage_seen or not self._path.exists() or self._version() < VERSION:
            self._replace_file()
        self._reads = None
        self.database.attach(str(self._path.absolute()))
        self._reads = "file"

    def _version(self) -> int:
        """Raises one of FAULTS unless the file can be written. Opening it also undoes a write that was cut short."""
        with closing(sqlite3.connect(self._path, timeout=0 if self.fault else self._lock_wait_s)) as sql:
            (version,) = sql.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise NewerFormat(f"its format is version {version}, and this program knows {VERSION}")
            sql.execute("PRAGMA journal_mode = PERSIST")
            # A torn index gives no error: it only fails to find the reveal mode. An emptied file has no such table.
            if (verdict := sql.execute("PRAGMA integrity_check(settings)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(verdict)
            sql.execute("BEGIN EXCLUSIVE")
            sql.execute("DELETE FROM settings WHERE false")
            return int(version)

    def _replace_file(self) -> None:
        """The new file is made beside the old, and takes its name only when whole. The old one is kept."""
        new = Path(f"{self._path}.new")
        exists = self._path.exists()
        if not self._has_room(2 * self._path.stat().st_size + JOURNAL_BYTES if exists else JOURNAL_BYTES):
            raise OSError(FULL)
        for leftover in (new, Path(f"{new}-journal")):
            leftover.unlink(missing_ok=True)
        builder = Database(cap=0)
        with closing(builder.sql):
            builder.attach(str(new.absolute()))
            is_sound = rebuild(self._path, builder, self.last_seq) and not self._is_damage_seen
        Path(f"{new}-journal").unlink(missing_ok=True)
        if exists:
            self._keep_old_file(is_sound)
        Path(f"{self._path}-journal").unlink(missing_ok=True)
        new.replace(self._path)
        _sync_folder(self._path.parent)
        self._is_damage_seen = False

    def _keep_old_file(self, is_sound: bool) -> None:
        """It gets a second name, so that no moment is without a store."""
        if is_sound:
            kept = Path(f"{self._path}.version-{OldFile(self._path).version}")
            log.info("The store is upgraded to version %s. The old one is kept as %s", VERSION, kept)
        else:
            names = (Path(f"{self._path}.damaged-{number}") for number in count(1))
            kept = self.damaged = next(name for name in names if not name.exists())
            log.error("The store is damaged. It is kept as %s, and a new one has all that could be read", kept)
        kept.unlink(missing_ok=True)
        try:
            kept.hardlink_to(self._path)
        except OSError:  # FAT has no links.
            shutil.copyfile(self._path, kept)

    def _write_through(self) -> None:
        """On a full card the reserve is given up, and the file keeps that room for itself. Photos then wait."""
        database = self.database
        has_reserve = self._hold_reserve()
        if has_reserve:
            try:
                database.write_through()
            except sqlite3.OperationalError as error:
                if _code(error) == sqlite3.SQLITE_BUSY or self._has_room(RESERVE_BYTES):
                    raise
                database.sql.execute("DROP TABLE card.reserve")
                has_reserve = False
        if not has_reserve:
            free_bytes = database.value("PRAGMA card.freelist_count") * database.value("PRAGMA card.page_size")
            self._set_fault(FULL)
            database.write_through(with_photos=False, with_sent=free_bytes > RESERVE_BYTES // 2)
        elif self.fault:
            log.info("The store is back in %s, with all that it held", self._path)
            self.fault = None
        database.wait_for_locks(self._lock_wait_s)

    def _hold_reserve(self) -> bool:
        """Writes nothing if the room is held already, or cannot be had."""
        if not self.database.value("SELECT 1 FROM card.sqlite_master WHERE name = 'reserve'"):
            if not self._has_room(2 * RESERVE_BYTES):
                return False
            self.database.sql.execute(f"CREATE TABLE card.reserve AS SELECT zeroblob({RESERVE_BYTES}) AS room")
        # Another program that has written to the file may have deleted its journal.
        journal = Path(f"{self._path}-journal")
        if not journal.exists() or journal.stat().st_size < JOURNAL_BYTES:
            with suppress(OSError), journal.open("ab") as file:
                os.posix_fallocate(file.fileno(), 0, JOURNAL_BYTES)
        return True

    def _has_room(self, size: int) -> bool:
        """Asks the file system without writing to it, since a full card is asked again and again."""
        try:
            with tempfile.TemporaryFile(dir=self._path.parent) as probe:
                os.posix_fallocate(probe.fileno(), self._path.stat().st_size if self._path.exists() else 0, size)
        except OSError as error:
            if error.errno not in NO_ROOM_ERRORS:
                raise
            return False
        return True

    def _fail(self, error: Exception) -> None:
        """Mend the file if it is damaged. Failing that, read on from the next best source."""
        if _is_damage(error) and self._reads != "glance" and not self._is_damage_seen:
            self._is_damage_seen = True
            self._reads = None
            self.write()
            return
        self._set_fault(str(error), _advice(error))
        self.database.wait_for_locks(0)
        if self._reads == "file" and str(error) == FULL:
            return
        if self._reads in (None, "file") or (self._reads == "glance" and _is_damage(error)):
            self._stand_in(may_glance=self._reads != "glance" and not self._is_damage_seen)

    def _stand_in(self, may_glance: bool) -> None:
        database = self.database
        if may_glance:
            with suppress(*FAULTS):
                # An immutable database is read whoever holds its lock.
                database.attach(f"{self._path.absolute().as_uri()}?mode=ro&immutable=1")
                if database.value("PRAGMA card.user_version") == VERSION:
                    self._reads = "glance"
                    return
        self._reads = "copy"
        try:
            database.attach("")
            rebuild(self._path, database, self.last_seq)
        except FAULTS:  # There is no room for a temporary file either.
            database.attach(":memory:")
            rebuild(self._path / "nothing", database, self.last_seq)

    def _set_fault(self, fault: str, advice: str = "Free some space on the card") -> None:
        if fault != self.fault:
            log.error("Cannot use %s (%s). %s", self._path, fault, advice)
        self.fault = fault


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _code(error: Exception) -> int | None:
    code: int | None = getattr(error, "sqlite_errorcode", None)
    return code and code & 0xFF


def _is_damage(error: Exception) -> bool:
    """Whether the file is at fault, rather than the place where it lies."""
    if code := _code(error):
        return code in DAMAGE_CODES
    return not isinstance(error, OSError)  # What is left is a row that does not decode.


def _advice(error: Exception) -> str:
    if _code(error) == sqlite3.SQLITE_BUSY:
        return "What is new waits in memory until the program that holds it, such as a backup, lets go"
    if isinstance(error, NewerFormat):
        return "What is new waits in memory, and a restart loses it. Install the later version again"
    return (
        "What it cannot take waits in memory until it can, and a restart loses that. "
        "Check the free space, the folder's permissions and the card"
    )
