"""The pictures that a device could not solve, read from outside the daemon for a bug report."""

import sqlite3
from contextlib import closing
from pathlib import Path

from edge.contract.result import Result
from edge.storage.schema import decode_result

LOCK_WAIT_S = 10.0


def last_refused(path: Path, count: int) -> list[tuple[Result, bytes]]:
    """The newest unsolved results that still have their photo, with it. Raises sqlite3.Error or msgspec.DecodeError."""
    query = "SELECT seq, json, jpeg FROM photos JOIN results USING (seq) ORDER BY seq DESC"
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, timeout=LOCK_WAIT_S)) as database:
        found = database.execute(query).fetchall()
    results = [(decode_result(seq, text), photo) for seq, text, photo in found]
    return [(result, photo) for result, photo in results if result.status != "solved"][:count]
