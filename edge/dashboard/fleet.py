"""A line about each device on the broker. It holds no grid and no picture, so it has no answer to give away."""

import time
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from edge.contract import topics

MAX_DEVICES = 1000
MAX_WORD_CHARS = 128
SILENT_AFTER_S = 35.0  # A device sends its status every 10 s.
SUMMARY_TOPICS = topics.AVAILABILITY, topics.STATUS, topics.RESULT


class Summary(Struct, frozen=True):
    """A broker that was restarted from its saved state calls a dead device online, so only live messages count."""

    id: str
    online: bool = False
    heard: bool = False  # It has spoken since the dashboard reached the broker.
    silent: bool = False  # The broker calls it online, but it has not spoken for too long.
    name: str | None = None
    camera: str | None = None
    status: str | None = None
    time: str | None = None
    storage_trouble: bool = False


class Fleet:
    def __init__(self) -> None:
        self.broker = False
        self.devices: dict[str, Summary] = {}
        self._silent_from: dict[str, float] = {}

    def set_broker(self, connected: bool) -> None:
        """A broker that comes back may have forgotten the devices, so each is offline until it says otherwise."""
        self.broker = connected
        self.devices = {key: replace(old, online=False, heard=False, silent=False) for key, old in self.devices.items()}
        self._silent_from.clear()

    def hear(self, device: str, name: str, content: Any, is_live: bool = True) -> bool:
        """Take in a message, which is live unless the broker had retained it. True if the list changed."""
        before = self.devices.get(device)
        if content is None and name == topics.AVAILABILITY:
            self._forget(device)  # Clearing this topic is how a retired device is removed.
        elif content is not None and (before or (name in SUMMARY_TOPICS and self._make_room())):
            summary = _updated(before or Summary(device), name, content)
            if is_live or device not in self._silent_from:
                self._silent_from[device] = time.monotonic() + SILENT_AFTER_S
            if is_live:
                summary = replace(summary, online=summary.online or summary.silent, heard=True, silent=False)
            self.devices[device] = summary
        return self.devices.get(device) != before

    def notice_silence(self) -> bool:
        """True if the list changed."""
        now = time.monotonic()
        silent = [key for key, since in self._silent_from.items() if since <= now and self.devices[key].online]
        for key in silent:
            self.devices[key] = replace(self.devices[key], online=False, silent=True)
        return bool(silent)

    def _forget(self, device: str) -> None:
        self.devices.pop(device, None)
        self._silent_from.pop(device, None)

    def _make_room(self) -> bool:
        if len(self.devices) >= MAX_DEVICES:
            self._forget(next((key for key, summary in self.devices.items() if not summary.online), ""))
        return len(self.devices) < MAX_DEVICES


def _updated(summary: Summary, name: str, content: Any) -> Summary:
    def words(*keys: str) -> dict[str, Any]:
        return {key: content[key] and content[key][:MAX_WORD_CHARS] for key in keys}

    if name == topics.STATUS:
        trouble = content["storage"] == "memory" or bool(content["storage_trouble"])
        return replace(summary, storage_trouble=trouble, **words("name", "camera"))
    if name == topics.RESULT:
        return replace(summary, **words("status", "time"))
    if name == topics.AVAILABILITY:
        return replace(summary, online=content == topics.ONLINE, silent=False)
    return summary
