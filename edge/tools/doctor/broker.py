"""The doctor's visit to the broker: whether it lets us in and takes our messages, and what the daemon last told it."""

import queue
from contextlib import suppress
from typing import Literal, NamedTuple

import msgspec

from edge.config.settings import Config
from edge.contract import topics
from edge.mqtt.client import Client
from edge.mqtt.connection import Connection, TooLarge
from edge.mqtt.discovery import discovery, discovery_topic
from edge.mqtt.trouble import denial
from edge.tools.doctor.finding import Finding

PATIENCE_S = 10.0  # This allows for the broker's answers over slow Wi-Fi.
CHECK_MQTT = "Check [mqtt] in the configuration"


class Status(msgspec.Struct, frozen=True):
    """The part of the daemon's status that the doctor uses. The daemon may be of another version."""

    camera: str
    fps: float = 0.0
    focus: float | None = None
    advice: str | None = None
    storage: str = "disk"
    storage_trouble: str | None = None
    denied: tuple[str, ...] = ()


class Visit(NamedTuple):
    """`status` is None unless this device's daemon is online."""

    finding: Finding
    status: Status | None = None


def visit_broker(config: Config) -> Visit:
    device = topics.Topics(config.mqtt.prefix, config.device_id)
    names = [device.of(topics.AVAILABILITY), device.of(topics.STATUS)]
    retained: dict[str, bytes] = {}
    outcomes: queue.Queue[str | Connection] = queue.Queue()  # It gets a trouble, or the connection once all is heard.

    def ask(connection: Connection) -> None:
        connection.subscribe(names).add_done_callback(lambda _: hand_over(connection))

    def hand_over(connection: Connection) -> None:
        if not connection.is_closed:  # Otherwise its trouble follows.
            outcomes.put(connection)

    try:
        client = Client(
            config.mqtt,
            "doctor",
            on_connect=ask,
            on_message=lambda message: retained.update({message.topic: message.payload}),
            on_trouble=outcomes.put,
        )
    except ValueError as error:
        return Visit(Finding("fail", str(error), CHECK_MQTT))
    client.start()
    try:
        outcome = outcomes.get(timeout=PATIENCE_S)
        if isinstance(outcome, str):
            return Visit(_finding("fail", outcome))
        status = _status(*map(retained.get, names))
        return Visit(_check_access(config, outcome, status) or Finding("ok", f"connected to {client.address}"), status)
    except (queue.Empty, TimeoutError):
        remedy = "Check the port, and mqtt:// against mqtts://"
        return Visit(Finding("fail", f"{client.address} gave no MQTT answer", remedy))
    finally:
        client.stop()


def _check_access(config: Config, connection: Connection, status: Status | None) -> Finding | None:
    """A daemon that is online tells which of its topics are refused. Failing that, one that nobody reads is tried.

    Home Assistant is sent what the daemon sends it, which changes nothing there.
    """
    device = topics.Topics(config.mqtt.prefix, config.device_id)
    probes: dict[str, object] = {} if status else {device.of("doctor"): b""}
    if config.mqtt.home_assistant:
        probes[discovery_topic(config)] = discovery(config)
    for topic, payload in probes.items():
        with suppress(TooLarge):  # The daemon's log tells of that.
            connection.publish(topic, payload).result(PATIENCE_S)
    denied = dict.fromkeys(status.denied if status else (), "Not authorized") | connection.denied
    if reason := denied.get(device.of("doctor")):
        return _finding("fail", denial(device.of("#"), reason))
    if reason := denied.get(device.of(topics.RESULT)):
        return _finding("fail", denial(device.of(topics.RESULT), reason))
    return _finding("warn", denial(", ".join(denied), next(iter(denied.values())))) if denied else None


def _finding(state: Literal["warn", "fail"], trouble: str) -> Finding:
    problem, _, remedy = trouble.rpartition(". ") if ". " in trouble else (trouble, "", CHECK_MQTT)
    return Finding(state, problem[0].lower() + problem[1:], remedy)


def _status(availability: bytes | None, status: bytes | None) -> Status | None:
    if status and availability == topics.ONLINE.encode():
        with suppress(msgspec.DecodeError):
            return msgspec.json.decode(status, type=Status)
    return None
