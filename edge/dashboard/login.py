"""The password: a form and a cookie for people, HTTP Basic for scripts."""

import re
import secrets
from pathlib import Path
from string import Template
from urllib.parse import parse_qsl

from aiohttp import BasicAuth, web
from aiohttp.typedefs import Handler

from edge.dashboard import invitation
from edge.dashboard.guesses import Guesses, allowances_of
from edge.dashboard.sessions import Sessions

COOKIE_S = 90 * 24 * 3600
BROWSER_COOKIE = "sudoku_edge_browser"  # It comes with the form, and tells apart people who share an address.
# The form posts to the address at which it is shown, so that the browser keeps the part after the #.
FORM_PATHS = "/", "/login"


class Login:
    def __init__(self, password: str, form: Path, sessions_file: Path) -> None:
        self.invitation = invitation.Invitation()
        self._password = password
        self._form = Template(form.read_text(encoding="utf-8"))
        self._sessions = Sessions(password, sessions_file)
        self._guesses = Guesses()
        self._serving: list[tuple[str, web.Request]] = []  # With its session, each request in hand, WebSockets too.

    @web.middleware
    async def require(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.method == "POST" and request.path in FORM_PATHS:
            return await self._sign_in(request)
        if request.method == "POST" and request.path == "/logout":
            return await self._sign_out(request)
        if request.match_info.route.name == "static":
            return await handler(request)
        if request.path != invitation.PATH and (session := self._session_of(request)):
            return await self._serve(session, request, handler)
        try:
            credentials = BasicAuth.decode(request.headers.get("Authorization", ""), encoding="utf-8")
        except ValueError:
            return self._ask(request, 401, "")
        refusal = self._refusal(request, credentials.password)
        return await handler(request) if refusal is None else refusal

    async def _serve(self, session: str, request: web.Request, handler: Handler) -> web.StreamResponse:
        self._serving.append((session, request))
        try:
            return await handler(request)
        finally:
            self._serving.remove((session, request))

    def _session_of(self, request: web.Request) -> str | None:
        return self._sessions.find(request.cookies.get(_cookie_name(request), ""))

    async def _sign_in(self, request: web.Request) -> web.Response:
        form = await _form(request)
        if "code" not in form:
            refusal = self._refusal(request, form.get("password", ""))
        elif self.invitation.accept(form["code"]):
            refusal = None
        else:
            refusal = self._ask(request, 401, "That code has expired. Press the button for a new one.")
        if refusal is not None:
            return refusal
        response = back_to_index()
        _set_cookie(response, _cookie_name(request), self._sessions.begin())
        return response

    async def _sign_out(self, request: web.Request) -> web.Response:
        is_everywhere = "everywhere" in await _form(request)
        if session := self._session_of(request):
            if is_everywhere:
                self._sessions.end_all()
            else:
                self._sessions.end(session)
            for its_session, served in self._serving:
                if served.transport and (is_everywhere or its_session == session):
                    served.transport.abort()
        response = back_to_index()
        response.del_cookie(_cookie_name(request), path="")
        return response

    def _refusal(self, request: web.Request, guess: str) -> web.Response | None:
        browser = request.cookies.get(BROWSER_COOKIE) or request.headers.get("User-Agent", "")
        allowances = allowances_of(request, browser)
        if self._guesses.are_used_up(allowances):
            return self._ask(request, 429, "Too many wrong passwords. Wait a minute.")
        if secrets.compare_digest(guess.encode(errors="replace"), self._password.encode()):
            return None
        self._guesses.count_wrong(allowances)
        return self._ask(request, 401, "That is not the password.")

    def _ask(self, request: web.Request, status: int, problem: str) -> web.Response:
        """The form for a person, and a sentence for a program."""
        if request.path not in FORM_PATHS:
            return web.Response(status=status, text=problem or "Sign in first.")
        response = web.Response(status=status, text=self._form.substitute(problem=problem), content_type="text/html")
        if not problem and BROWSER_COOKIE not in request.cookies:
            _set_cookie(response, BROWSER_COOKIE, secrets.token_urlsafe(12))
        return response


def back_to_index() -> web.Response:
    return web.Response(status=303, headers={"Location": "./"})


async def _form(request: web.Request) -> dict[str, str]:
    return dict(parse_qsl((await request.read()).decode(errors="replace"), keep_blank_values=True))


def _set_cookie(response: web.Response, name: str, value: str) -> None:
    """With no path, the cookie is for the folder in which a proxy serves this dashboard."""
    response.set_cookie(name, value, max_age=COOKIE_S, path="", httponly=True, samesite="Lax")


def _cookie_name(request: web.Request) -> str:
    """A browser shares a host's cookies among all its ports, so the name holds the port."""
    return "sudoku_edge_" + re.sub(r"[^A-Za-z0-9]", "_", request.host)
