"""Slows the guessing of the password, without letting one person's wrong ones lock out another."""

import ipaddress
import time
from collections import Counter, deque
from collections.abc import Hashable

from aiohttp import web

from edge.dashboard.guard import is_loopback

WINDOW_S = 60.0
# So many wrong passwords are heard in that time. A program can pose as many browsers, and perhaps as many addresses.
MAX_OF_A_BROWSER = 10
MAX_OF_AN_ADDRESS = 40
MAX_OF_ALL = 400

Allowances = dict[Hashable, int]


class Guesses:
    def __init__(self) -> None:
        self._wrong: deque[tuple[float, Allowances]] = deque()

    def are_used_up(self, allowances: Allowances) -> bool:
        while self._wrong and time.monotonic() - self._wrong[0][0] >= WINDOW_S:
            self._wrong.popleft()
        used = Counter(guesser for _, guessers in self._wrong for guesser in guessers)
        return any(used[guesser] >= most for guesser, most in allowances.items())

    def count_wrong(self, allowances: Allowances) -> None:
        self._wrong.append((time.monotonic(), allowances))


def allowances_of(request: web.Request, browser: str) -> Allowances:
    address = _address(request)
    return {(address, browser): MAX_OF_A_BROWSER, address: MAX_OF_AN_ADDRESS, None: MAX_OF_ALL}


def _address(request: web.Request) -> str:
    """A proxy on this computer is believed about whom it serves. One IPv6 computer has a whole /64 to choose from."""
    address = request.remote or ""
    if is_loopback(address):
        address = request.headers.get("X-Forwarded-For", address).rpartition(",")[2].strip()
    try:
        return str(ipaddress.ip_network((address, 64 if ":" in address else 32), strict=False))
    except ValueError:
        return ""
