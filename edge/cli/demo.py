"""`sudoku-edge demo`: a broker, the daemon and the dashboard in one process, all on loopback."""

import argparse
import asyncio
import importlib.util
import logging
import os
import shutil
import signal
import socket
import subprocess
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from typing import ClassVar

import msgspec
from msgspec.structs import replace

from edge.cli.run import serve, stop_on_signals
from edge.cli.terminal import complain, grids_beside, printable
from edge.config.broker import MqttSettings
from edge.config.file import build
from edge.config.settings import Config, ConfigError
from edge.contract.result import Result
from edge.contract.summary import describe
from edge.contract.topics import RESULT, Topics
from edge.daemon.systemd import start_logging
from edge.dashboard.server import DashboardError, running
from edge.hardware.showreel import Showreel
from edge.mqtt.client import Client
from edge.mqtt.connection import Connection, Message

LOOPBACK = "127.0.0.1"
SLIDE_S = 8.0  # This is long enough to look at an answer and try a hint.
NO_BROKER = "demo needs a broker: sudo apt install mosquitto, or pip install amqtt"


class _OwnBroker(MqttSettings, frozen=True):
    may_speak_mqtt_5: ClassVar[bool] = False  # amqtt does not.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--source", help="a camera, photo, folder or video (default: a film of a game, then sample puzzles)"
    )
    parser.add_argument("--port", type=int, metavar="N", help="the dashboard's port (default: 8080, or a free one)")


def run(args: argparse.Namespace) -> int:
    stop = threading.Event()
    stop_on_signals(stop, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
    start_logging(logging.WARNING)
    for library in ("amqtt", "transitions"):
        logging.getLogger(library).setLevel(logging.ERROR)  # They warn of every client that leaves.
    try:
        return asyncio.run(_show(args.source, args.port, stop))
    except (ConfigError, DashboardError) as error:
        return complain(error)


async def _show(source: str | None, port: int | None, stop: threading.Event) -> int:
    async with AsyncExitStack() as stack:
        config = _config(await stack.enter_async_context(local_broker()), source, port)
        print(f"Dashboard: {await _dashboard(stack, config, any_port=port is None)}")
        print(f"Broker:    {config.mqtt.broker}, topics {config.mqtt.prefix}/{config.device_id}/#")
        print(f"Games:     kept in {printable(str(config.state_dir))}")
        print(
            f"Watching {printable(source or 'a film of a game, then sample puzzles')}. Ctrl+C stops the demo.",
            flush=True,
        )
        stack.enter_context(_printing(config))
        return await asyncio.to_thread(serve, config, stop, None if source else Showreel(config.camera))


def _config(broker: str, source: str | None, port: int | None) -> Config:
    """Never the installed configuration or state: the demo may run beside the real service."""
    flags: dict[str, object] = {
        "device.id": "demo",
        "device.name": "Demo",
        "device.state_dir": f"{os.environ.get('XDG_STATE_HOME') or '~/.local/state'}/sudoku-edge-demo",
        "camera.source": source or "demo",
        "camera.slide_s": SLIDE_S,
    }
    config = build(Config, {}, "", flags if port is None else flags | {"dashboard.port": port})
    return replace(config, mqtt=_OwnBroker(broker))


@asynccontextmanager
async def local_broker() -> AsyncIterator[str]:
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        port = probe.getsockname()[1]
    async with _amqtt(port) if importlib.util.find_spec("amqtt") else _mosquitto(port):
        yield f"mqtt://{LOOPBACK}:{port}"


@asynccontextmanager
async def _amqtt(port: int) -> AsyncIterator[None]:
    from amqtt.broker import Broker

    anyone = {"amqtt.plugins.authentication.AnonymousAuthPlugin": {"allow_anonymous": True}}
    broker = Broker({"listeners": {"default": {"bind": f"{LOOPBACK}:{port}"}}, "plugins": anyone})
    await broker.start()
    try:
        yield
    finally:
        await broker.shutdown()


@asynccontextmanager
async def _mosquitto(port: int) -> AsyncIterator[None]:
    """A device has this one, and not amqtt. Without a config file it listens on loopback only."""
    program = shutil.which("mosquitto", path=f"{os.environ.get('PATH', '')}:/usr/sbin")
    if program is None:
        raise ConfigError(NO_BROKER)
    with subprocess.Popen([program, "-p", str(port)], stderr=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None and not _is_listening(port):
                await asyncio.sleep(0.02)
            yield
        finally:
            process.terminate()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


async def _dashboard(stack: AsyncExitStack, config: Config, any_port: bool) -> str:
    try:
        return await stack.enter_async_context(running(config.mqtt, config.dashboard))
    except DashboardError:
        if not any_port:
            raise
        return await stack.enter_async_context(running(config.mqtt, replace(config.dashboard, port=0)))


@contextmanager
def _printing(config: Config) -> Iterator[None]:
    """One more client of the broker, as anyone's program would be."""
    last_id = None

    def show(message: Message) -> None:
        nonlocal last_id
        result = msgspec.json.decode(message.payload, type=Result)
        if result.id != last_id:  # A change of reveal mode sends the same result again.
            last_id = result.id
            heading = f"Result {result.seq} ({result.trigger}): {printable(describe(result))}"
            print("", heading, *map(grids_beside, result.grids), sep="\n", flush=True)

    def subscribe(connection: Connection) -> None:
        connection.subscribe([Topics(config.mqtt.prefix, config.device_id).of(RESULT)], qos=1)

    client = Client(config.mqtt, "demo", on_connect=subscribe, on_message=show)
    client.start()
    try:
        yield
    finally:
        client.stop()
