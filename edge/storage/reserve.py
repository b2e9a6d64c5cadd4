"""Room that the database holds on the card in advance, so that what is new can be written when the card is full."""

import errno
import os
import tempfile
from pathlib import Path

from edge.storage.database import Database

RESERVE_BYTES = 4 * 2**20
JOURNAL_BYTES = 2**18  # A change needs room for the old content of the pages that it touches.
NO_ROOM_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def keep(database: Database, path: Path) -> None:
    """Writes nothing if the room is held already."""
    if not _is_kept(database):
        database.sql.execute(f"CREATE TABLE reserve AS SELECT zeroblob({RESERVE_BYTES}) AS room")
    # Another program that has written to the database may have deleted its journal.
    with Path(f"{path}-journal").open("ab") as journal:
        os.posix_fallocate(journal.fileno(), 0, JOURNAL_BYTES)


def release(database: Database) -> None:
    """The file keeps its size, so no other program can take the room."""
    database.sql.execute("DROP TABLE IF EXISTS reserve")


def is_running_out(database: Database) -> bool:
    """Whether half of the released room has been used."""
    return database.free_bytes() < RESERVE_BYTES // 2


def can_grow(path: Path, by_bytes: int) -> bool:
    """Asks the file system for the room without writing to it, since a full card is asked again and again."""
    try:
        with tempfile.TemporaryFile(dir=path.parent) as probe:
            os.posix_fallocate(probe.fileno(), path.stat().st_size, by_bytes)
    except OSError as error:
        if error.errno not in NO_ROOM_ERRORS:
            raise
        return False
    return True


def _is_kept(database: Database) -> bool:
    return bool(database.sql.execute("SELECT 1 FROM sqlite_master WHERE name = 'reserve'").fetchall())
