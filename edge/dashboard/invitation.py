"""The code in the QR picture on a device's screen. It signs one browser in, once, within a minute."""

import secrets
import time

from aiohttp import web

PATH = "/api/invitation"
OPEN_S = 60


class Invitation:
    """There is one at a time. It is held only in memory, and handed only to whoever gave the password itself."""

    def __init__(self) -> None:
        self._code = ""
        self._ends_at = 0.0

    @property
    def is_open(self) -> bool:
        return bool(self._code) and time.monotonic() < self._ends_at

    def renew(self) -> str:
        self._code = secrets.token_urlsafe(16)
        self._ends_at = time.monotonic() + OPEN_S
        return self._code

    def accept(self, code: str) -> bool:
        if not (self.is_open and secrets.compare_digest(code.encode(errors="replace"), self._code.encode())):
            return False
        self._code = ""
        return True

    def routes(self) -> list[web.RouteDef]:
        return [web.post(PATH, self._make), web.get(PATH, self._tell), web.delete(PATH, self._withdraw)]

    async def _make(self, _request: web.Request) -> web.Response:
        return web.json_response({"code": self.renew(), "seconds": OPEN_S})

    async def _tell(self, _request: web.Request) -> web.Response:
        return web.json_response({"open": self.is_open})

    async def _withdraw(self, _request: web.Request) -> web.Response:
        self._code = ""
        return web.Response(status=204)
