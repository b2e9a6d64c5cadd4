"""Passes a device's messages to the pages that watch it.

Nothing of a result or a picture is kept here. A page that opens is served by subscribing afresh, so it gets
what the broker retains at that moment, in the reveal mode of that moment. Other pages are not sent that again.
"""

import asyncio
import re
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager

import msgspec

from edge.config.broker import MqttSettings
from edge.contract import topics
from edge.contract.topics import Topics
from edge.dashboard import payloads
from edge.dashboard.fleet import SUMMARY_TOPICS, Fleet
from edge.dashboard.link import Link
from edge.dashboard.page import Page
from edge.mqtt.connection import Message

WATCHED_TOPICS = [name for name in payloads.READERS if name != topics.AVAILABILITY]
CLEARED_TOPICS = topics.AVAILABILITY, topics.RESULT, topics.SNAPSHOT, topics.GAME  # An empty message is news here.
SILENCE_CHECK_S = 2.0
MAX_WATCHED_DEVICES = 16  # A page watches the device that it shows, and those from which it awaits an answer.


class Relay:
    def __init__(self, settings: MqttSettings) -> None:
        self.prefix = settings.prefix
        self.fleet = Fleet()
        self.link = Link(settings, self._set_broker, self._hear)
        self.pages: set[Page] = set()

    @contextmanager
    def open_page(self) -> Iterator[Page]:
        page = Page(self.fleet)
        self.pages.add(page)
        try:
            yield page
        finally:
            self.watch(page, [])
            self.pages.remove(page)

    def watch(self, page: Page, names: list[str]) -> None:
        """Turn the page to these devices. A name that is no device id is passed over."""
        before = page.devices
        page.devices = {name for name in names[:MAX_WATCHED_DEVICES] if re.fullmatch(topics.DEVICE_ID, name)}
        for device in before - self._watched():
            self.link.unsubscribe(self._filters(device))
        page.lacks = {lack for lack in page.lacks if lack[0] in page.devices} | _every_topic(page.devices - before)
        for device in page.devices - before:
            self.link.subscribe(self._filters(device))
        # A page holds its commands back until it hears this, so that no answer comes ahead of the subscription.
        page.offer("watching", msgspec.json.encode({"type": "watching", "data": sorted(page.devices)}))

    async def notice_silence(self) -> None:
        """Runs until it is cancelled."""
        while True:
            await asyncio.sleep(SILENCE_CHECK_S)
            if self.fleet.notice_silence():
                self._wake_pages()

    def _watched(self) -> set[str]:
        return {device for page in self.pages for device in page.devices}

    def _filters(self, device: str) -> Iterator[str]:
        return map(Topics(self.prefix, device).of, WATCHED_TOPICS)

    def _set_broker(self, connected: bool) -> None:
        self.fleet.set_broker(connected)
        self._wake_pages()
        if connected:
            for page in self.pages:
                page.lacks = _every_topic(page.devices)
            self.link.subscribe(map(Topics(self.prefix, "+").of, SUMMARY_TOPICS))
            for device in self._watched():
                self.link.subscribe(self._filters(device))

    def _hear(self, message: Message) -> None:
        device, name = topics.split_topic(self.prefix, message.topic) or ("", "")
        if name not in payloads.READERS or not re.fullmatch(topics.DEVICE_ID, device):
            return
        content = payloads.read(name, message.payload)
        if content is None and (message.payload or name not in CLEARED_TOPICS):
            return
        if self.fleet.hear(device, name, content, is_live=not message.retained):
            self._wake_pages()
        if name in WATCHED_TOPICS:
            self._forward(device, name, content, message.retained)

    def _forward(self, device: str, name: str, content: object, is_retained: bool) -> None:
        pages = [page for page in self.pages if device in page.devices]
        pages = [page for page in pages if not is_retained or (device, name) in page.lacks]
        if not pages:
            return
        news = msgspec.json.encode({"type": name.removesuffix("/state"), "device": device, "data": content})
        for page in pages:
            page.lacks.discard((device, name))
            page.offer((device, name, _subject(content)), news)

    def _wake_pages(self) -> None:
        for page in self.pages:
            page.wake()


def _every_topic(devices: Iterable[str]) -> set[tuple[str, str]]:
    return {(device, name) for device in devices for name in WATCHED_TOPICS}


def _subject(content: object) -> Hashable:
    """Messages about different games or results, and the parts of different answers, never replace each other."""
    keys = "request", "id", "page", "part"
    return tuple(str(content.get(key)) for key in keys) if isinstance(content, dict) else None
