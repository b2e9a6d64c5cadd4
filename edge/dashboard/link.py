"""The connection to the broker: the MQTT client's thread on one side, the event loop on the other."""

import asyncio
import logging
import threading
from collections.abc import Callable, Iterable

from edge.config.broker import MqttSettings
from edge.dashboard.payloads import MAX_BYTES
from edge.mqtt.client import Client
from edge.mqtt.connection import Connection, Message

log = logging.getLogger(__name__)

MAX_UNHANDLED_MESSAGES = 16  # Past this the socket is not read, and a flood waits at the broker.
MAX_INCOMING_BYTES = MAX_BYTES + 2**10  # The topic is counted too.
SEND_S = 30.0  # This allows for the largest upload over poor Wi-Fi.


class Link:
    """Make it inside the event loop; `on_state` and `on_message` are called there."""

    def __init__(
        self, settings: MqttSettings, on_state: Callable[[bool], None], on_message: Callable[[Message], None]
    ) -> None:
        self._loop = asyncio.get_running_loop()
        self._on_state = on_state
        self._on_message = on_message
        self._room = threading.Semaphore(MAX_UNHANDLED_MESSAGES)
        self._last_trouble = ""
        self._client = Client(
            settings,
            "dashboard",
            on_connect=self._connected,
            on_message=self._received,
            on_trouble=self._failed,
            max_incoming_bytes=MAX_INCOMING_BYTES,
        )

    def start(self) -> None:
        self._client.start()

    async def stop(self) -> None:
        await asyncio.to_thread(self._client.stop)

    def subscribe(self, filters: Iterable[str]) -> None:
        """The broker answers with what it retains, also for a filter that it already has."""
        if connection := self._client.connection:
            connection.subscribe(filters)

    def unsubscribe(self, filters: Iterable[str]) -> None:
        if connection := self._client.connection:
            connection.unsubscribe(filters)

    async def publish(self, topic: str, payload: bytes) -> bool:
        """True once it is sent. Raises TooLarge.

        It goes at QoS 0, so that a command never comes out of a queue long after it was given.
        """
        connection = self._client.connection
        if connection is None:
            return False
        try:
            return await asyncio.wait_for(asyncio.wrap_future(connection.publish(topic, payload, qos=0)), SEND_S)
        except TimeoutError:
            return False

    def _connected(self, _connection: Connection) -> None:
        log.info("Connected to %s", self._client.address)
        self._last_trouble = ""
        self._loop.call_soon_threadsafe(self._on_state, True)

    def _failed(self, trouble: str) -> None:
        """It is logged once, however many times the retry fails in the same way."""
        if trouble != self._last_trouble:
            log.warning("%s", trouble)
        self._last_trouble = trouble
        self._loop.call_soon_threadsafe(self._on_state, False)

    def _received(self, message: Message) -> None:
        self._room.acquire()
        self._loop.call_soon_threadsafe(self._handle, message)

    def _handle(self, message: Message) -> None:
        self._room.release()
        self._on_message(message)
