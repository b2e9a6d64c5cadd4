"""What the benchmark can only measure from outside: a process's start, and the daemon's memory."""

import json
import math
import os
import resource
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from edge.config import board
from edge.contract.topics import DEFAULT_PREFIX, RESULT, Topics
from edge.daemon.workers.uploads import MOST_DECODING_BYTES
from edge.tools.bench.scenes import decoded
from edge.tools.bench.work import BenchError, blank_screen
from edge.vision.loading import ImageError, load

COMMAND = (sys.executable, "-m", "edge")
LOOPBACK = "127.0.0.1"
# The systemd unit sets these for the C library's allocator.
AS_THE_SERVICE = {"MALLOC_ARENA_MAX": "1", "MALLOC_MMAP_THRESHOLD_": "3000000", "MALLOC_TRIM_THRESHOLD_": "8388608"}
TOPICS = Topics(DEFAULT_PREFIX, "bench")
SLIDE_S = 1.0
SLIDES = 10  # The daemon is watched for this many, from its first picture on.
PATIENCE_S = 120.0
RESEND_S = 20.0  # An upload is lost if the daemon has not yet subscribed.
WEBP_BYTES_PER_PIXEL = 12  # Less than its decoder takes, so the search for the largest upload starts above it.


def first_answer_ms(photo: Path) -> float:
    """The CPU time of a whole `scan` of one photo, from starting Python to its end."""
    before = _children_s()
    done = subprocess.run([*COMMAND, "scan", "--json", photo], capture_output=True, text=True, check=False)
    if not done.stdout:
        raise BenchError(f"`scan` gave no answer: {done.stderr}")
    return (_children_s() - before) * 1000


def daemon_peaks_mb(photo: Path, folder: Path) -> tuple[float, float | None]:
    """Of `run` on a slideshow of the photo's folder, with the display on; and of the same after its costliest upload.

    The second is None on a computer without Mosquitto.
    """
    screen = blank_screen(folder / "daemon-screen")
    with _own_broker() as (port, has_broker), (folder / "daemon.log").open("w") as log:
        config = _write_config(folder, photo.parent, screen, port)
        command = [*COMMAND, "run", "--config", str(config)]
        with subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | AS_THE_SERVICE) as daemon:
            try:
                _watch(daemon, screen, Path(log.name))
                live_mb = _peak_mb(daemon.pid)
                if not has_broker:
                    return live_mb, None
                _upload(_costliest_upload(photo), port)
                return live_mb, _peak_mb(daemon.pid)
            finally:
                daemon.terminate()


@contextmanager
def _own_broker() -> Iterator[tuple[int, bool]]:
    """A port of ours, and whether a Mosquitto listens there. Without a config file it does so on loopback only."""
    program = shutil.which("mosquitto", path=f"{os.environ.get('PATH', '')}:/usr/sbin")
    with socket.socket() as reserved:
        reserved.bind((LOOPBACK, 0))
        port = reserved.getsockname()[1]
        if program is None:
            yield port, False
            return
    with subprocess.Popen([program, "-p", str(port)], stderr=subprocess.DEVNULL) as broker:
        try:
            yield port, True
        finally:
            broker.terminate()


def _costliest_upload(photo: Path) -> bytes:
    """The photo as the largest WebP that the daemon takes: the format that needs most memory for a pixel."""
    limit = min(board.total_memory() // 4, MOST_DECODING_BYTES)
    pixels = decoded(photo)
    scale = math.sqrt(limit / WEBP_BYTES_PER_PIXEL / math.prod(pixels.shape[:2]))
    while True:
        enlarged = cv2.resize(pixels, None, fx=scale, fy=scale)
        data = cv2.imencode(".webp", enlarged, [cv2.IMWRITE_WEBP_QUALITY, 50])[1].tobytes()
        try:
            load(data, max_memory=limit)
        except ImageError as error:
            if error.code != "too_large":
                raise
            scale *= 0.94
        else:
            return data


def _upload(data: bytes, port: int) -> None:
    """Returns when the daemon has answered."""
    triggers: list[str] = []
    client = Client(CallbackAPIVersion.VERSION2)
    client.on_message = lambda _client, _data, message: triggers.append(json.loads(message.payload)["trigger"])
    client.connect(LOOPBACK, port)
    client.subscribe(TOPICS.of(RESULT))
    started = time.monotonic()
    sent = -math.inf
    try:
        while "upload" not in triggers:
            if time.monotonic() > started + PATIENCE_S:
                raise BenchError("The daemon did not answer an upload")
            if time.monotonic() > sent + RESEND_S:
                sent = time.monotonic()
                client.publish(TOPICS.command("scan"), data)
            client.loop(timeout=0.2)
    finally:
        client.disconnect()


def _write_config(folder: Path, photos: Path, screen: Path, port: int) -> Path:
    settings = {
        "camera.source": str(photos),
        "camera.slide_s": SLIDE_S,
        "display.device": str(screen),
        "device.id": TOPICS.device,
        "device.state_dir": str(folder / "state"),
        "mqtt.broker": f"mqtt://{LOOPBACK}:{port}",
    }
    path = folder / "config.toml"
    path.write_text("".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in settings.items()))
    return path


def _watch(daemon: subprocess.Popen[bytes], screen: Path, log: Path) -> None:
    blank = screen.read_bytes()
    deadline = time.monotonic() + PATIENCE_S
    while screen.read_bytes() == blank and daemon.poll() is None and time.monotonic() < deadline:
        time.sleep(SLIDE_S / 2)
    if daemon.poll() is None:
        time.sleep(SLIDES * SLIDE_S)
    if daemon.poll() is not None or screen.read_bytes() == blank:
        raise BenchError(f"The daemon did not run: {log.read_text()}")


def _peak_mb(pid: int) -> float:
    """From /proc, because what `wait` reports starts from the size of the parent."""
    fields = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return int(fields["VmHWM"].split()[0]) / 1024


def _children_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
