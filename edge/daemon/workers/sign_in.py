"""The thread that gets a sign-in code from the dashboard, for the screen to show as a QR code.

The dashboard alone makes and judges codes. This thread asks it over HTTP on this machine, with the password that both
read from the configuration, so a code passes through no file, no log and no broker.
"""

import base64
import http.client
import logging
import math
import threading
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import msgspec

from edge.config.settings import DashboardSettings
from edge.daemon import pictures
from edge.daemon.core.events import Event, Measured, Scanned
from edge.daemon.live.panel import Invitation
from edge.daemon.workers.base import Context, Worker

log = logging.getLogger(__name__)

PATH = "/api/invitation"
TIMEOUT_S = 3.0
POLL_S = 1.0  # The code leaves the screen this soon after a phone has used it.
IDLE_S = 10.0
OWN_HOSTS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
FAILURES = (OSError, http.client.HTTPException, msgspec.DecodeError)

Reply = TypeVar("Reply")


class _Issued(msgspec.Struct):
    code: str
    seconds: float


class _State(msgspec.Struct):
    open: bool


class SignInWorker(Worker):
    """Calls `show` whenever the invitation changes."""

    name = "Sign-in"

    def __init__(self, context: Context, settings: DashboardSettings, show: Callable[[Invitation], None]) -> None:
        super().__init__(context)
        self._settings = settings
        self._show = show
        self._asked_at: float | None = None
        self._answered_at: float | None = None
        self._valid_until = -math.inf
        self._lock = threading.Lock()

    def ask(self, asked_at: float | None) -> None:
        """Each new time is a request for a new code. It never waits."""
        if asked_at != self._asked_at:
            self._asked_at = asked_at
            self.wake()

    def post_guarded(self, event: Event) -> None:
        """For the threads that take pictures. The camera may see the screen, so none leaves while a code is valid.

        A result's picture is worth more than the code, which is withdrawn. A preview is left out.
        """
        if isinstance(event, Scanned) and not self._withdraw():
            event = replace(event, pictures=pictures.keep(None))
        elif isinstance(event, Measured) and self._is_valid:
            event = replace(event, preview=None)
        self._post(event)

    def step(self) -> None:
        with self._lock:
            try:
                if self._answered_at != self._asked_at:
                    self._answered_at = self._asked_at
                    self._issue()
                elif self._is_valid and not self._request("GET", _State).open and self._is_valid:
                    self._valid_until = -math.inf
                    self._show(Invitation("used", self._clock()))
            except FAILURES as error:
                log.warning("The dashboard gave no sign-in code: %s", error)
                self._show(Invitation("failed", self._clock()))
        self.rest(POLL_S if self._is_valid else IDLE_S)

    def release(self) -> None:
        self._withdraw()

    @property
    def _is_valid(self) -> bool:
        return self._clock() < self._valid_until

    def _issue(self) -> None:
        asked_at = self._clock()
        issued = self._request("POST", _Issued)
        self._valid_until = self._clock() + issued.seconds
        self._show(Invitation("open", asked_at, issued.code, issued.seconds))

    def _withdraw(self) -> bool:
        """Whether no code is valid any more."""
        with self._lock:
            if not self._is_valid:
                return True
            self._show(Invitation())
            try:
                self._send("DELETE")
            except FAILURES:
                return False
            self._valid_until = -math.inf
            return True

    def _request(self, method: str, reply: type[Reply]) -> Reply:
        return msgspec.json.decode(self._send(method), type=reply)

    def _send(self, method: str) -> bytes:
        settings = self._settings
        login = base64.b64encode(f"screen:{settings.password}".encode()).decode()
        connection = http.client.HTTPConnection(OWN_HOSTS.get(settings.host, settings.host), settings.port, TIMEOUT_S)
        try:
            connection.request(method, PATH, headers={"Authorization": f"Basic {login}"})
            response = connection.getresponse()
            if response.status >= http.client.MULTIPLE_CHOICES:
                raise OSError(f"it answered {response.status} {response.reason}")
            return response.read()
        finally:
            connection.close()
