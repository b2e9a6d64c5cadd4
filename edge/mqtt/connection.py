"""One connection to a broker. This is the only module that touches paho.

Every connection has a paho client of its own. One that lived on would queue without limit during an outage, and
then send what it had queued under a reveal mode that no longer holds.
"""

import socket
import ssl
import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from typing import Any, NamedTuple

import msgspec
from paho.mqtt import client as paho
from paho.mqtt.client import WebsocketConnectionError as WebsocketConnectionError
from paho.mqtt.enums import CallbackAPIVersion, MQTTErrorCode, MQTTProtocolVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode

from edge.config.broker import MqttSettings, parse_broker

KEEPALIVE_S = 20  # The broker announces a dead client after one and a half of these.
LARGEST_PACKET_BYTES = 2**28 - 1  # MQTT itself allows no more.
HEADER_BYTES = 16  # A packet is at most this much longer than its topic and payload.
BOOKKEEPING_BYTES = 2048  # paho holds about this much for a message beside its payload.
MOST_IN_FLIGHT = 10  # Some brokers hang up on a client that has more messages unacknowledged.


class Message(NamedTuple):
    topic: str
    payload: bytes
    retained: bool = False


class Login(NamedTuple):
    """All that is the same for every connection of one client."""

    settings: MqttSettings
    client_id: str
    tls: ssl.SSLContext | None
    will: Message | None
    max_incoming_bytes: int


class _Sending(NamedTuple):
    topic: str
    info: paho.MQTTMessageInfo
    size: int
    done: Future[bool]

    @property
    def is_answered(self) -> bool:
        """paho counts a message as published even when the broker's answer is a refusal."""
        return self.info.rc == MQTTErrorCode.MQTT_ERR_SUCCESS and self.info.is_published()


class TooLarge(ValueError):
    """The broker has said that it would hang up at a message of this size."""


class Connection:
    """`open` and `poll` belong to the network thread, where the callbacks run.

    Any thread may call the rest.
    """

    def __init__(
        self,
        login: Login,
        use_mqtt_5: bool,
        on_accepted: Callable[["Connection"], None],
        on_message: Callable[[Message], None],
    ) -> None:
        self.answer: ReasonCode | None = None  # The broker's reply to our greeting.
        self.farewell: ReasonCode | None = None  # Why the broker ended the connection, if it said.
        self.denied: dict[str, str] = {}  # The topics whose last message was refused, each with the reason.
        self.max_packet_bytes = LARGEST_PACKET_BYTES
        self.unsent_bytes = {0: 0, 1: 0}  # These are by QoS.
        self._on_accepted = on_accepted
        self._barrier_filter = f"{login.settings.prefix}/barrier"
        self._lock = threading.Lock()
        self.is_closed = False
        # Each QoS completes in order.
        self._sending: dict[int, deque[_Sending]] = {0: deque(), 1: deque()}
        self._refusals: dict[int, str] = {}  # These are by packet id.
        self._subscribing: dict[int | None, tuple[Future[bool], bool]] = {}
        self._paho = _paho_client(login, use_mqtt_5)
        self._paho.on_connect = self._answered
        self._paho.on_disconnect = self._disconnected
        self._paho.on_publish = self._acknowledged
        self._paho.on_subscribe = self._subscribed
        self._paho.on_unsubscribe = self._passed_barrier
        self._paho.on_message = lambda _client, _data, got: on_message(_message(got))

    def publish(self, topic: str, payload: object, *, retain: bool = False, qos: int = 1) -> Future[bool]:
        """Send bytes, text, or anything else as JSON. Raises TooLarge.

        The future says whether it was written (QoS 0) or accepted (QoS 1) before the connection ended.
        A refusal shows in `denied`; a broker that speaks only MQTT 3.1.1 has no way to tell of one.
        """
        data = encoded(payload)
        if len(data) > self.room_for(topic):
            raise TooLarge(f"The broker takes messages of at most {self.max_packet_bytes:,} bytes")
        done: Future[bool] = Future()
        done.set_running_or_notify_cancel()
        size = len(data) + BOOKKEEPING_BYTES
        info = self._paho.publish(topic, data, qos, retain)
        with self._lock:
            self._sending[qos].append(_Sending(topic, info, size, done))
            self.unsent_bytes[qos] += size
        self._settle()
        return done

    def room_for(self, topic: str) -> int:
        """The largest payload, in bytes, that the broker takes on this topic."""
        return self.max_packet_bytes - len(topic.encode()) - HEADER_BYTES

    def subscribe(self, filters: Iterable[str], qos: int = 0) -> Future[bool]:
        """The future says whether all were granted, once what the broker retains for them has been delivered."""
        done: Future[bool] = Future()
        done.set_running_or_notify_cancel()
        with self._lock:
            _, packet_id = self._paho.subscribe([(name, qos) for name in filters])
            self._subscribing[packet_id] = (done, True)
        self._settle()
        return done

    def unsubscribe(self, filters: Iterable[str]) -> None:
        self._paho.unsubscribe(list(filters))

    def disconnect(self) -> None:
        """Leave once all that was published has been written. The will is not sent."""
        self._paho.disconnect()

    def open(self) -> None:
        """Raises OSError."""
        self._paho.reconnect()

    def poll(self) -> bool:
        """Do the network's work for up to a second. False once the connection has ended."""
        alive = self._paho.loop() == MQTTErrorCode.MQTT_ERR_SUCCESS
        self._settle()
        return alive

    def close(self) -> None:
        """Give up on all that is still under way."""
        self.is_closed = True
        if connection := self._paho.socket():
            connection.close()
        self._settle()

    def _settle(self) -> None:
        outcomes = []
        with self._lock:
            for qos, queue in self._sending.items():
                while queue and (self.is_closed or queue[0].is_answered):
                    sending = queue.popleft()
                    self.unsent_bytes[qos] -= sending.size
                    outcomes.append((sending.done, self._was_accepted(sending) if qos else sending.is_answered))
            if self.is_closed:
                outcomes += [(done, False) for done, _ in self._subscribing.values()]
                self._subscribing.clear()
        for done, outcome in outcomes:
            done.set_result(outcome)

    def _was_accepted(self, sending: _Sending) -> bool:
        if not sending.is_answered:
            return False
        refusal = self._refusals.pop(sending.info.mid, None)
        if refusal:
            self.denied[sending.topic] = refusal
        else:
            self.denied.pop(sending.topic, None)
        return refusal is None

    def _answered(self, _client: Any, _data: Any, _flags: Any, answer: ReasonCode, properties: Any) -> None:
        if not answer.is_failure and (lack := _what_it_lacks(properties)):
            answer = ReasonCode(PacketTypes.CONNACK, lack)
            self.disconnect()
        self.answer = answer
        if not answer.is_failure:
            self.max_packet_bytes = getattr(properties, "MaximumPacketSize", LARGEST_PACKET_BYTES)
            self._on_accepted(self)

    def _disconnected(self, _client: Any, _data: Any, flags: paho.DisconnectFlags, reason: ReasonCode, _: Any) -> None:
        if flags.is_disconnect_packet_from_server:
            self.farewell = reason

    def _acknowledged(self, _client: Any, _data: Any, packet_id: int, reason: ReasonCode, _properties: Any) -> None:
        if reason.is_failure:
            self._refusals[packet_id] = str(reason)

    def _subscribed(self, _client: Any, _data: Any, packet_id: int, codes: list[ReasonCode], _properties: Any) -> None:
        """A broker sends what it retains before it confirms an unsubscription that follows."""
        with self._lock:
            done, _ = self._subscribing.pop(packet_id)
            _, barrier_id = self._paho.unsubscribe(self._barrier_filter)
            self._subscribing[barrier_id] = (done, not any(code.is_failure for code in codes))

    def _passed_barrier(self, _client: Any, _data: Any, packet_id: int, _codes: Any, _properties: Any) -> None:
        with self._lock:
            done, granted = self._subscribing.pop(packet_id, (None, False))
        if done:
            done.set_result(granted)


def _what_it_lacks(properties: Any) -> str | None:
    """A broker tells a client with a will by refusing it, and any other only in the small print of its welcome."""
    if not getattr(properties, "RetainAvailable", True):
        return "Retain not supported"
    return "QoS not supported" if getattr(properties, "MaximumQoS", 1) < 1 else None


def _message(received: paho.MQTTMessage) -> Message:
    return Message(received.topic, bytes(received.payload), bool(received.retain))


def encoded(payload: object) -> bytes:
    if isinstance(payload, bytes):
        return payload
    return payload.encode() if isinstance(payload, str) else msgspec.json.encode(payload)


def _paho_client(login: Login, use_mqtt_5: bool) -> paho.Client:
    settings = login.settings
    address = parse_broker(settings.broker)
    client = paho.Client(
        CallbackAPIVersion.VERSION2,
        client_id=login.client_id,
        protocol=MQTTProtocolVersion.MQTTv5 if use_mqtt_5 else MQTTProtocolVersion.MQTTv311,
        transport="websockets" if address.websocket_path else "tcp",
    )
    client.suppress_exceptions = True  # Otherwise one failing callback would end the connection.
    client.max_inflight_messages = MOST_IN_FLIGHT
    # With this set, paho leaves all writing to `loop`.
    client.on_socket_register_write = lambda *_: None
    client.on_socket_open = _send_without_delay
    if address.websocket_path:
        client.ws_set_options(address.websocket_path)
    if username := address.username or settings.username:
        client.username_pw_set(username, address.password or settings.password or None)
    if login.tls:
        client.tls_set_context(login.tls)
    if login.will:
        client.will_set(login.will.topic, login.will.payload, qos=1, retain=login.will.retained)
    limits = Properties(PacketTypes.CONNECT)  # type: ignore[no-untyped-call]
    limits.MaximumPacketSize = login.max_incoming_bytes
    # Mosquitto 2.0 counts a withheld message as in flight for ever.
    limits.ReceiveMaximum = 2**16 - 1
    client.connect_async(address.host, address.port, KEEPALIVE_S, properties=limits if use_mqtt_5 else None)
    return client


def _send_without_delay(_client: Any, _data: Any, connection: Any) -> None:
    """Otherwise a result waits up to 40 ms for its snapshot's acknowledgement."""
    with socket.socket(fileno=socket.dup(connection.fileno())) as plain:
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
