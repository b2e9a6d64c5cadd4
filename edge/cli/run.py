"""`sudoku-edge run`: the daemon."""

import argparse
import signal
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from edge.cli.terminal import OK, complain
from edge.config.settings import INSTALLED_CONFIG, Config, ConfigError, load_config
from edge.daemon.systemd import start_logging

if TYPE_CHECKING:
    from edge.hardware.frames import Source

# Each flag overrides one key of the file.
FLAGS = {
    "--source": (
        "camera.source",
        "SOURCE",
        "picamera (the default), a V4L2 device, a URL, a photo, a folder or a video",
    ),
    "--broker": ("mqtt.broker", "URL", "mqtt://HOST:PORT, mqtts://, ws:// or wss:// (default: this computer)"),
    "--device-id": ("device.id", "ID", "the id in topics (default: from the board's serial)"),
    "--state-dir": ("device.state_dir", "DIR", "where results and modes are kept"),
    "--display": ("display.device", "FBDEV", "draw the live view on this framebuffer, such as /dev/fb0"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_arguments(parser, *FLAGS)


def add_config_arguments(parser: argparse.ArgumentParser, *flags: str) -> None:
    parser.add_argument("--config", type=Path, metavar="FILE", help=f"TOML file (default: {INSTALLED_CONFIG}, if any)")
    for flag in flags:
        key, metavar, job = FLAGS[flag]
        parser.add_argument(flag, dest=key, metavar=metavar, help=job)


def config_of(args: argparse.Namespace) -> Config:
    """Raises ConfigError."""
    return load_config(args.config, {key: getattr(args, key, None) for key, _, _ in FLAGS.values()})


def run(args: argparse.Namespace) -> int:
    stop = threading.Event()
    stop_on_signals(stop, signal.SIGTERM, signal.SIGINT)
    start_logging()
    try:
        config = config_of(args)
    except ConfigError as error:
        return complain(error)
    return serve(config, stop)


def stop_on_signals(stop: threading.Event, *numbers: signal.Signals) -> None:
    """Only the first signal sets it. A second may interrupt the first's handler, which holds the event's lock."""
    first = threading.Lock()

    def handle(*_: object) -> None:
        if first.acquire(blocking=False):
            stop.set()

    for number in numbers:
        signal.signal(number, handle)


def serve(config: Config, stop: threading.Event, source: "Source | None" = None) -> int:
    """Run the daemon on this thread until `stop` is set, and return the exit code."""
    from edge.daemon.daemon import Daemon  # OpenCV loads only once the config has passed.
    from edge.vision.cells.model import use_folder

    try:
        use_folder(config.model_folder)
        daemon = Daemon(config, source)
    except ValueError as error:  # A network, a source, a certificate or the store is at fault.
        return complain(error)
    daemon.run(stop)
    return OK
