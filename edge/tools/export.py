"""Fetches a device's latest sheets over MQTT, each with its photo and as it was last corrected."""

import queue
import secrets
import time
from collections.abc import Iterator
from contextlib import closing
from typing import TypeVar

import cv2
import msgspec
import numpy as np

from edge.config.settings import Config
from edge.contract import topics
from edge.contract.commands import COMMANDS
from edge.contract.messages import ErrorMessage, HistoryCommand, HistoryMessage, PhotoCommand, PhotoMessage
from edge.contract.result import Result
from edge.daemon.pictures import THUMBNAIL_PX
from edge.mqtt.client import Client
from edge.mqtt.connection import Connection, Message
from edge.storage.database import PHOTOS_KEPT
from edge.vision.loading import Photo

PATIENCE_S = 20.0  # For each answer. A locked store is waited for almost as long.

T = TypeVar("T")


class _Answer(msgspec.Struct):
    request: str | None = None


class _Device:
    """Every method raises ValueError, with a sentence for people."""

    def __init__(self, config: Config) -> None:
        self._topics = topics.Topics(config.mqtt.prefix, config.device_id)
        self._heard: queue.Queue[Message | Connection | str] = queue.Queue()  # Text is a trouble.
        put = self._heard.put
        self._client = Client(config.mqtt, "export", on_connect=put, on_message=put, on_trouble=put)

    def connect(self) -> None:
        self._client.start()
        connection = self._next()
        assert isinstance(connection, Connection)
        self._connection = connection
        connection.subscribe(map(self._topics.of, (topics.HISTORY, topics.PHOTO, topics.ERROR)), qos=1)

    def close(self) -> None:
        self._client.stop()

    def ask(self, name: str, payload: object, kind: type[T]) -> T:
        time.sleep(1 / COMMANDS[name].per_second)
        request = secrets.token_hex(8)
        self._connection.publish(self._topics.command(name, request), payload)
        while True:
            message = self._next()
            if isinstance(message, Message) and msgspec.json.decode(message.payload, type=_Answer).request == request:
                if message.topic == self._topics.of(topics.ERROR):
                    raise ValueError(msgspec.json.decode(message.payload, type=ErrorMessage).reason)
                return msgspec.json.decode(message.payload, type=kind)

    def _next(self) -> Message | Connection:
        try:
            heard = self._heard.get(timeout=PATIENCE_S)
        except queue.Empty:
            where = f"The device {self._topics.device} does not answer at {self._client.address}"
            raise ValueError(f"{where}. Check that it runs, and its id") from None
        if isinstance(heard, str):
            raise ValueError(heard)
        return heard


def sheets_on(config: Config) -> Iterator[tuple[Photo, Result]]:
    """One for each picture that has a grid. Raises ValueError, with a sentence for people."""
    with closing(_Device(config)) as device:
        device.connect()
        taken: set[bytes] = set()
        # A correction has its result's photo, so the first result that has a photo is the last word on it.
        for result in sorted(_latest_results(device), key=lambda result: result.trigger != "correction"):
            if not any(grid.crossings for grid in result.grids):
                continue
            jpeg = device.ask("photo", PhotoCommand(result.id or ""), PhotoMessage).jpeg
            if jpeg in taken:
                continue
            taken.add(jpeg)
            pixels = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
            if pixels is not None and max(pixels.shape) > THUMBNAIL_PX:
                yield Photo(pixels, result.width, result.height), result


def _latest_results(device: _Device) -> list[Result]:
    """Those that still have their photo, the newest first."""
    results: list[Result] = []
    while len(results) < PHOTOS_KEPT:
        asked = HistoryCommand(before=results[-1].seq if results else None, limit=PHOTOS_KEPT - len(results))
        page = device.ask("history", asked, HistoryMessage)
        results += page.results
        if not page.more:
            break
    return results
