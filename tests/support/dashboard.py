"""The real `sudoku-edge dashboard` as a child process, and devices that say whatever a test wants."""

import http.client
import io
import json
import os
import re
import subprocess
import sys
import threading
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec.structs import replace
from PIL import Image

from edge.contract.messages import ErrorMessage, StatusMessage
from edge.contract.topics import Topics
from tests.support.puzzles import generated, known_grid, known_result
from tests.support.waiting import DEADLINE_S, wait_until

PUZZLE = generated("classic", 1, "easy")  # It is the one in device.photo_file().


@dataclass
class Reply:
    status: int
    headers: dict
    text: str


class Dashboard:
    """`with Dashboard(broker, folder) as dashboard`; `settings` are keys of the [dashboard] section."""

    def __init__(self, broker, folder, **settings):
        self.broker = broker
        self.folder = Path(folder)
        self.settings = {"port": 0, **settings}
        self.folder.mkdir(parents=True, exist_ok=True)

    @property
    def log(self):
        return (self.folder / "dashboard.log").read_text()

    def start(self):
        config = self.folder / "dashboard.toml"
        sections = {"mqtt": msgspec.structs.asdict(self.broker.settings), "dashboard": self.settings}
        with config.open("w") as file:
            for section, keys in sections.items():
                print(f"[{section}]", *(f"{k} = {json.dumps(v)}" for k, v in keys.items()), sep="\n", file=file)
        environment = {**os.environ, "STATE_DIRECTORY": str(self.folder)}
        with (self.folder / "dashboard.log").open("w") as log:
            command = [sys.executable, "-m", "edge", "dashboard", "--config", config]
            self.process = subprocess.Popen(command, stdout=log, stderr=log, env=environment)
        found = wait_until(lambda: re.search(r"Dashboard: \S+:(\d+)/", self.log), lambda: self.log)
        self.port = self.settings["port"] = int(found[1])
        self.url = f"http://127.0.0.1:{self.port}/"
        return self

    def stop(self):
        self.process.terminate()
        try:
            return self.process.wait(DEADLINE_S)
        finally:
            self.process.kill()

    def request(self, method, path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=DEADLINE_S)
        try:
            connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
            response = connection.getresponse()
            return Reply(response.status, dict(response.headers), response.read().decode())
        finally:
            connection.close()

    def devices(self):
        return {device["id"]: device for device in json.loads(self.request("GET", "/api/devices").text)["devices"]}

    def wait_for(self, device_id):
        wait_until(lambda: self.devices().get(device_id, {}).get("online"), f"{device_id} to be listed")

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()


HEARTBEAT_S = 3
HEALTHY = {"version": "1", "name": "", "camera": "ok", "storage": "disk", "reveal_locked": False}
HEALTHY |= dict.fromkeys(["fps", "uptime_s", "waiting", "dropped"], 0)
HEALTHY |= dict.fromkeys(["focus", "advice", "temperature_c", "memory_mb"])


class PretendDevice:
    """Like a real one, it keeps giving signs of life, until `alive` is false."""

    def __init__(self, recorder, device_id="pretend"):
        self.recorder = recorder
        self.topics = Topics("sudoku", device_id)
        self._taken = set()
        self.say("availability", "online")
        self._beat()

    def _beat(self):
        if self.alive:
            self.recorder.client.publish(self.topics.of("availability"), "online")
        if self.recorder.client.is_connected():
            timer = threading.Timer(HEARTBEAT_S, self._beat)
            timer.daemon = True
            timer.start()

    def report(self, **status):
        self.say("status", StatusMessage(**HEALTHY | status))

    def refuse(self, request, reason, code="bad_payload"):
        self.say("error", ErrorMessage(command="", request=request, reason_code=code, reason=reason), retain=False)

    def say(self, name, payload, retain=True):
        if name == "availability":
            self.alive = payload == "online"
        payload = msgspec.json.encode(payload) if isinstance(payload, msgspec.Struct) else payload
        self.recorder.publish(self.topics.of(name), payload, retain=retain)

    def show(self, result, shade=200):
        self.say("snapshot", jpeg(result.id, shade))
        self.say("result", result)

    def wait_for(self, name, since=0):
        return self.recorder.wait(self.topics.of(name), since=since)

    def next_command(self, name):
        """The oldest command of this name that has not been taken yet, and its request id."""
        message = self.recorder.wait(self.topics.command(name, "+"), lambda heard: id(heard) not in self._taken)
        self._taken.add(id(message))  # One that is sent again has the same topic and payload.
        return message, message.topic.rpartition("/")[2]


def made_up_result(result_id="first", generated=PUZZLE, seq=1, **changes):
    """`changes` are fields of its one grid, but `entries` are Digits."""
    return replace(known_result(known_grid(generated, **changes)), id=result_id, seq=seq, time="2026-01-02T03:04:05Z")


def jpeg(comment, shade=200):
    file = io.BytesIO()
    Image.new("L", (64, 48), shade).save(file, "JPEG", comment=comment)
    return file.getvalue()
