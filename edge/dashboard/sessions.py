"""The browsers that are signed in. They are kept in a file, so that they outlive a restart."""

import hmac
import logging
import os
import secrets
from contextlib import suppress
from pathlib import Path

from edge.config.board import expanded

log = logging.getLogger(__name__)

MAX_SESSIONS = 1000  # Past this, the browser that signed in first is signed out.


def default_file() -> Path:
    """In the folder that systemd gives the service, whose user has no home; or else in the user's own."""
    if folder := os.environ.get("STATE_DIRECTORY"):
        return Path(folder, "sessions")
    state = os.environ.get("XDG_STATE_HOME") or "~/.local/state"
    return expanded(state) / "sudoku-edge-dashboard" / "sessions"


class Sessions:
    """A browser holds a random token. A session is that token's HMAC under the password.

    So the file lets nobody in and tells nothing of the password, and a new password signs everyone out.
    """

    def __init__(self, password: str, file: Path) -> None:
        self._password = password
        self._file = file
        self._sessions: list[str] = []
        with suppress(OSError, UnicodeError):
            self._sessions = file.read_text(encoding="ascii").split()

    def find(self, token: str) -> str | None:
        session = self._session_of(token)
        return session if session in self._sessions else None

    def begin(self) -> str:
        """The token for the browser."""
        token = secrets.token_urlsafe(32)
        self._keep([*self._sessions, self._session_of(token)][-MAX_SESSIONS:])
        return token

    def end(self, session: str) -> None:
        self._keep([other for other in self._sessions if other != session])

    def end_all(self) -> None:
        self._keep([])

    def _session_of(self, token: str) -> str:
        return hmac.new(self._password.encode(), token.encode(errors="replace"), "sha256").hexdigest()

    def _keep(self, sessions: list[str]) -> None:
        self._sessions = sessions
        draft = self._file.with_suffix(".new")
        try:
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with draft.open("w", encoding="ascii") as file:
                file.write("\n".join(sessions))
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self._file)
        except OSError as error:
            log.warning("Cannot write %s (%s), so a restart will sign everyone out", self._file, error.strerror)
            with suppress(OSError):
                self._file.unlink()  # It may hold a session that has just ended.
