"""The password: a form and a cookie for people, HTTP Basic for scripts."""

import base64
import secrets
import time
from collections import deque
from pathlib import Path
from string import Template
from urllib.parse import parse_qs

from aiohttp import web
from aiohttp.typedefs import Handler

COOKIE = "sudoku_edge"
COOKIE_S = 90 * 24 * 3600
MAX_GUESSES, GUESS_WINDOW_S = 10, 60.0  # wrong ones, from everyone together; those signed in are not held up


class Login:
    """A restart signs everyone out, so changing the password does too."""

    def __init__(self, password: str, form: Path) -> None:
        self._password = password
        self._form = Template(form.read_text(encoding="utf-8"))
        self._session = secrets.token_urlsafe(32)
        self._failures: deque[float] = deque(maxlen=MAX_GUESSES)

    @web.middleware
    async def require(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if (request.method, request.path) == ("POST", "/login"):
            return await self._sign_in(request)
        if request.match_info.route.name == "static" or _same(request.cookies.get(COOKIE, ""), self._session):
            return await handler(request)
        guess = _basic_password(request)
        if guess is None:
            return self._ask(401, "")
        return self._refusal(guess) or await handler(request)

    async def _sign_in(self, request: web.Request) -> web.Response:
        form = parse_qs((await request.read()).decode(errors="replace"))
        if refusal := self._refusal(form.get("password", [""])[0]):
            return refusal
        response = web.Response(status=303, headers={"Location": "./"})
        response.set_cookie(COOKIE, self._session, max_age=COOKIE_S, httponly=True, samesite="Lax")
        return response

    def _refusal(self, guess: str) -> web.Response | None:
        if len(self._failures) == MAX_GUESSES and time.monotonic() - self._failures[0] < GUESS_WINDOW_S:
            return self._ask(429, "Too many wrong passwords. Wait a minute.")
        if _same(guess, self._password):
            return None
        self._failures.append(time.monotonic())
        return self._ask(401, "That is not the password.")

    def _ask(self, status: int, problem: str) -> web.Response:
        return web.Response(status=status, text=self._form.substitute(problem=problem), content_type="text/html")


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def _basic_password(request: web.Request) -> str | None:
    scheme, _, credentials = request.headers.get("Authorization", "").partition(" ")
    try:
        return base64.b64decode(credentials).decode().partition(":")[2] if scheme.lower() == "basic" else None
    except ValueError:
        return None
