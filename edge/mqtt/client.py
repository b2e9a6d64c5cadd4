"""The MQTT client of the daemon, the dashboard, the doctor and the demo: it connects, and keeps connecting."""

import logging
import math
import secrets
import ssl
import threading
import time
from collections.abc import Callable

from edge.config.board import expanded
from edge.config.broker import MqttSettings, parse_broker
from edge.contract.messages import MAX_UPLOAD_BYTES
from edge.mqtt.connection import Connection, Login, Message
from edge.mqtt.trouble import ended, unreachable

log = logging.getLogger(__name__)

FIRST_RETRY_S = 0.5
LAST_RETRY_S = 4.0
GOODBYE_S = 1.0
MQTT_5_ANSWER_S = 4.0  # Some older brokers misread the greeting, and wait for the rest of it.
STUCK_AFTER_S = 120.0  # This outlasts a name lookup and a TLS handshake that both time out.
# An MQTT 5 broker withholds a larger message, of which paho would hold three copies.
MAX_INCOMING_BYTES = 2 * MAX_UPLOAD_BYTES + 2**20


class Client:
    """Calls back from a thread of its own. Raises ValueError, with a remedy, for a certificate that cannot be used.

    Subscribe in `on_connect`, since a new connection remembers nothing. `on_trouble` gets a sentence whenever an
    attempt fails or a connection ends.
    """

    def __init__(
        self,
        settings: MqttSettings,
        role: str,
        *,
        on_connect: Callable[[Connection], None],
        on_message: Callable[[Message], None],
        on_trouble: Callable[[str], None] = lambda trouble: None,
        will: Message | None = None,
        max_incoming_bytes: int = MAX_INCOMING_BYTES,
    ) -> None:
        self.address = parse_broker(settings.broker)
        self.connection: Connection | None = None  # It is None while the broker is away.
        # Clients with equal ids evict each other, so no two processes share one, whatever their config.
        client_id = f"sudoku-edge-{role}-{secrets.token_hex(4)}"
        tls = _tls_context(settings) if self.address.tls else None
        self._login = Login(settings, client_id, tls, will, max_incoming_bytes)
        self._on_connect = on_connect
        self._on_message = on_message
        self._on_trouble = on_trouble
        self._retry_s = FIRST_RETRY_S
        self._polled_at = time.monotonic()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._keep_connected, name="mqtt", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if connection := self.connection:
            connection.disconnect()
        if self._thread.is_alive():
            self._thread.join(GOODBYE_S)

    @property
    def is_stuck(self) -> bool:
        return time.monotonic() - self._polled_at > STUCK_AFTER_S

    def _keep_connected(self) -> None:
        while not self._stopping.is_set():
            try:
                trouble = self._attempt()
            except OSError as error:
                trouble = unreachable(self.address, error)
            except Exception as error:  # Whatever went wrong, the next connection starts clean.
                trouble = f"The connection to {self.address} failed: {error!r}"
            self.connection = None
            if not self._stopping.is_set():
                self._on_trouble(trouble)
            self._stopping.wait(self._retry_s)
            self._retry_s = min(self._retry_s * 2, LAST_RETRY_S)

    def _attempt(self) -> str:
        """Stay connected for as long as that works, and say why it ended.

        An older broker gets MQTT 3.1.1.
        """
        for use_mqtt_5 in (True, False) if self._login.settings.may_speak_mqtt_5 else (False,):
            connection = Connection(self._login, use_mqtt_5, self._accepted, self._received)
            self._converse(connection, MQTT_5_ANSWER_S if use_mqtt_5 else math.inf)
            if connection.answer is not None and connection.answer != "Unsupported protocol version":
                break
        return ended(self.address, connection)

    def _converse(self, connection: Connection, patience_s: float) -> None:
        self._polled_at = time.monotonic()
        try:
            connection.open()
            deadline = time.monotonic() + patience_s
            while connection.poll() and (connection.answer is not None or time.monotonic() < deadline):
                self._polled_at = time.monotonic()
        finally:
            connection.close()

    def _accepted(self, connection: Connection) -> None:
        self.connection = connection
        self._retry_s = FIRST_RETRY_S
        if self._stopping.is_set():
            connection.disconnect()
        else:
            self._on_connect(connection)

    def _received(self, message: Message) -> None:
        try:
            self._on_message(message)
        except Exception:
            log.exception("A message from the broker could not be handled")


def _tls_context(settings: MqttSettings) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=expanded(settings.ca_file) if settings.ca_file else None)
    except OSError as error:
        raise ValueError(f"cannot use ca_file {settings.ca_file} ({error.strerror}): give a PEM file") from None
    try:
        if settings.cert_file:
            key_file = expanded(settings.key_file) if settings.key_file else None
            context.load_cert_chain(expanded(settings.cert_file), key_file, password="")
    except OSError as error:
        remedy = "give a PEM file and its unencrypted key"
        raise ValueError(f"cannot use cert_file {settings.cert_file} ({error.strerror}): {remedy}") from None
    return context
