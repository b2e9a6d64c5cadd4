"""What is still to be sent to one open page. A slow page skips to the newest, so it costs little memory."""

import asyncio
from collections.abc import AsyncIterator, Hashable
from contextlib import suppress

import msgspec

from edge.dashboard.fleet import Fleet, Summary

MAX_UNSENT_BYTES = 12 * 2**20  # It holds the largest snapshot and the largest page of history, in base64.
MAX_UNSENT_MESSAGES = 64
SIGN_OF_LIFE_S = 10.0  # A browser does not notice by itself that the server has lost power.
SIGN_OF_LIFE = b'{"type":"alive"}'
PAUSE_S = 0.02  # The pause between batches bounds how often a busy broker redraws a page.


class Page:
    def __init__(self, fleet: Fleet) -> None:
        self.devices: set[str] = set()
        self.lacks: set[tuple[str, str]] = set()  # The topics, by device, of which it has been sent nothing yet.
        self._fleet = fleet
        self._told: tuple[bool, dict[str, Summary]] | None = None
        self._unsent: dict[Hashable, bytes] = {}
        self._news = asyncio.Event()
        self.wake()

    def wake(self) -> None:
        self._news.set()

    def offer(self, subject: Hashable, message: bytes) -> None:
        """Queue a message in place of the last one on the same subject."""
        self._unsent.pop(subject, None)
        self._unsent[subject] = message
        while len(self._unsent) > MAX_UNSENT_MESSAGES or sum(map(len, self._unsent.values())) > MAX_UNSENT_BYTES:
            self._take_oldest()
        self.wake()

    async def messages(self) -> AsyncIterator[bytes]:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(SIGN_OF_LIFE_S):
                    await self._news.wait()
            self._news.clear()
            yield self._fleet_changes() or SIGN_OF_LIFE
            while self._unsent:
                yield self._take_oldest()
            await asyncio.sleep(PAUSE_S)

    def _take_oldest(self) -> bytes:
        return self._unsent.pop(next(iter(self._unsent)))

    def _fleet_changes(self) -> bytes | None:
        before = self._told
        self._told = (self._fleet.broker, dict(self._fleet.devices))
        if before == self._told:
            return None
        known = before[1] if before else {}
        devices = self._fleet.devices
        data = {
            "broker": self._fleet.broker,
            "complete": before is None,
            "devices": [summary for key, summary in devices.items() if known.get(key) != summary],
            "gone": list(known.keys() - devices.keys()),
        }
        return msgspec.json.encode({"type": "fleet", "data": data})
