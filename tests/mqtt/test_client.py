"""The client wrapper by itself, against Mosquitto."""

import asyncio
import queue
import re
import signal
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from edge.cli import demo
from edge.config.broker import MqttSettings, parse_broker
from edge.mqtt.client import Client
from edge.mqtt.connection import TooLarge
from tests.support.broker import Broker
from tests.support.waiting import DEADLINE_S

PASSWORD = "p@ss w0rd/$'"


class Inbox(queue.Queue):
    def next(self):
        return self.get(timeout=DEADLINE_S)


@contextmanager
def running(settings, on_message=None, **options):
    told = SimpleNamespace(connections=Inbox(), messages=Inbox(), troubles=Inbox())
    client = Client(
        settings,
        "test",
        on_connect=told.connections.put,
        on_message=on_message or told.messages.put,
        on_trouble=told.troubles.put,
        **options,
    )
    client.start()
    try:
        yield told
    finally:
        client.stop()


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("mqtt://pi.local", "mqtt://pi.local:1883"),
        ("mqtts://pi.local/", "mqtts://pi.local:8883"),
        (" pi:1884 ", "mqtt://pi:1884"),
        ("MQTT://me:secret@[::1]:2", "mqtt://[::1]:2"),
        ("ws://pi:9001", "ws://pi:9001/mqtt"),
        ("wss://me:secret@cloud.example/a/b?token=secret", "wss://cloud.example:443/a/b"),
    ],
)
def test_addresses_print_without_credentials(url, address):
    assert str(parse_broker(url)) == address


@pytest.mark.parametrize(
    "url",
    [
        "",
        "http://pi",
        "mqtt://pi:0",
        "mqtt://pi:99999",
        "mqtt://a..b",
        "mqtt://me:secret",
        "mqtt://me:secret/x@pi",
        "ws://me:1/secret@pi",
    ],
)
def test_bad_addresses_are_refused_without_being_quoted(url):
    with pytest.raises(ValueError, match="mqtt://HOST:PORT") as refusal:
        parse_broker(url)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("tls", "websockets"), [(True, False), (False, True), (True, True)], ids=["mqtts", "ws", "wss"]
)
def test_large_messages_pass_both_ways_on_every_transport(tmp_path, tls, websockets):
    options = {"tls": tls, "websockets": websockets, "client_certificates": tls and not websockets}
    payload = bytes(range(256)) * 1000
    with Broker(tmp_path, username="me", password=PASSWORD, **options) as broker, running(broker.settings) as told:
        connection = told.connections.next()
        assert connection.subscribe(["echo"], qos=1).result(DEADLINE_S)
        assert connection.publish("echo", payload).result(DEADLINE_S)
        assert told.messages.next().payload == payload


def test_credentials_may_be_in_the_address(tmp_path):
    broker = Broker(tmp_path, username="me", password="p@ss")
    with broker, running(MqttSettings(broker.url.replace("//", "//me:p%40ss@"))) as told:
        assert told.connections.next().publish("hello", "").result(DEADLINE_S)


def test_a_certificate_may_lie_in_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    files = {"ca_file": "~/certificate.pem", "cert_file": "~/certificate.pem", "key_file": "~/key.pem"}
    with (
        Broker(tmp_path, tls=True, client_certificates=True) as broker,
        running(replace(broker.settings, **files)) as told,
    ):
        assert told.connections.next().publish("hello", "").result(DEADLINE_S)


@pytest.mark.parametrize(
    ("change", "explanation"),
    [
        (lambda good: replace(good, password=PASSWORD + "x"), "Check [mqtt] username and password"),
        (lambda good: replace(good, ca_file=""), "certificate is not trusted"),
        (lambda good: replace(good, broker=good.broker.replace("127.0.0.1", "localhost")), "not valid for 'localhost'"),
        (lambda good: replace(good, broker=good.broker.replace("mqtts", "mqtt"), ca_file=""), "needs mqtts://"),
    ],
    ids=["password", "authority", "host name", "no TLS"],
)
def test_a_failure_to_connect_is_explained_without_the_password(tmp_path, change, explanation):
    broker = Broker(tmp_path, username="me", password=PASSWORD, tls=True)
    with broker, running(change(broker.settings)) as told:
        trouble = told.troubles.next()
    assert explanation in trouble
    assert PASSWORD not in trouble
    assert told.connections.empty()


@pytest.mark.parametrize(
    ("options", "change", "explanation"),
    [
        ({"tls": True, "client_certificates": True}, {"cert_file": "", "key_file": ""}, "cert_file"),
        ({}, {"broker": "ws://127.0.0.1:{}"}, "ws://"),
        ({}, {"broker": "mqtts://127.0.0.1:{}"}, "TLS|mqtts://"),
    ],
    ids=["no client certificate", "no websockets", "no TLS there"],
)
def test_the_wrong_kind_of_port_is_not_taken_for_a_broker_that_is_off(tmp_path, options, change, explanation):
    with Broker(tmp_path, **options) as broker:
        settings = replace(broker.settings, **{key: value.format(broker.port) for key, value in change.items()})
        with running(settings) as told:
            remedy = told.troubles.next().rpartition(". ")[2]
    assert re.search(explanation, remedy), remedy


def test_a_broker_that_speaks_only_mqtt_3_is_reached(monkeypatch):
    monkeypatch.setattr("edge.mqtt.client.MQTT_5_ANSWER_S", 0.1)

    async def is_delivered():
        async with demo.local_broker() as url:
            with running(MqttSettings(url)) as told:
                connection = await asyncio.to_thread(told.connections.next)
                return await asyncio.wrap_future(connection.publish("hello", ""))

    assert asyncio.run(is_delivered())


def test_a_subscription_is_confirmed_after_what_the_broker_retains(broker):
    sender = broker.record("nothing")
    for number in range(30):
        sender.publish(f"kept/{number}", "x", retain=True)
    with running(broker.settings) as told:
        assert told.connections.next().subscribe(["kept/#"]).result(DEADLINE_S)
        assert told.messages.qsize() == 30


def test_a_failing_handler_does_not_stop_the_client(broker):
    seen = Inbox()

    def handler(message):
        seen.put(message.topic)
        raise RuntimeError("a bug")

    with running(broker.settings, handler) as told:
        told.connections.next().subscribe(["in/#"]).result(DEADLINE_S)
        for topic in ("in/1", "in/2"):
            broker.record().publish(topic)
            assert seen.next() == topic
        assert told.troubles.empty()


def test_oversized_messages_never_arrive_and_block_nothing(broker):
    with running(broker.settings, max_incoming_bytes=10_000) as told:
        told.connections.next().subscribe(["in"], qos=1).result(DEADLINE_S)
        sender = broker.record("nothing")
        for payload in [bytes(20_000)] * 50 + [b"next"]:
            sender.publish("in", payload)
        assert told.messages.next().payload == b"next"


def test_the_brokers_own_limit_is_named_and_costs_no_connection(tmp_path):
    broker = Broker(tmp_path)
    broker.more_config = ["max_packet_size 2000000"]
    with broker, running(broker.settings) as told:
        connection = told.connections.next()
        with pytest.raises(TooLarge, match="2,000,000 bytes"):
            connection.publish("out", bytes(2_000_000))
        assert connection.publish("out", bytes(connection.room_for("out"))).result(DEADLINE_S)


def test_what_a_dead_connection_held_is_not_sent_on_the_next(broker):
    with running(broker.settings) as told:
        dead = told.connections.next()
        broker.send_signal(signal.SIGSTOP)
        spoiler = dead.publish("result", "a spoiler", retain=True)
        broker.send_signal(signal.SIGKILL)
        broker.restart()
        assert told.connections.next().publish("marker", "x").result(DEADLINE_S)
        assert spoiler.result(DEADLINE_S) is False
        assert dead.publish("result", "another", retain=True).result(DEADLINE_S) is False
        assert broker.retained() == {}
