"""The real `sudoku-edge run`, as a child process."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import msgspec
import numpy as np
from PIL import Image

from edge.contract.topics import Topics
from tests.support.waiting import DEADLINE_S, wait_until


class Daemon:
    """`with Daemon(broker, folder, source) as daemon`; with no source it looks at an empty desk.

    `config` is {"section": {"key": value}}. Starting it again keeps its state, as a reboot would.
    """

    def __init__(self, broker, folder, source=None, *, device_id="test", config=None, env=None, wrapper=()):
        self.broker, self.folder = broker, Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.state_dir = self.folder / "state"
        self.source = source or self._empty_desk()
        self.config, self.env, self.wrapper = config or {}, env or {}, wrapper
        self.topics = Topics(self.config.get("mqtt", {}).get("prefix", "sudoku"), device_id)
        self.process = None

    def topic(self, name):
        return self.topics.of(name)

    @property
    def pid(self):
        return self.process.pid

    @property
    def is_running(self):
        return self.process.poll() is None

    @property
    def log(self):
        return (self.folder / "daemon.log").read_text()

    def start(self, wait=True):
        """With `wait`, return once it is connected to the broker and takes commands."""
        flags = ["--config", self._write_config(), "--source", self.source, "--state-dir", self.state_dir]
        command = [*self.wrapper, sys.executable, "-m", "edge", "run", *flags, "--device-id", self.topics.device]
        with (self.folder / "daemon.log").open("w") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, env={**os.environ, **self.env})
        if wait:
            self.wait_for_log("Connected to")
        return self

    def wait_for_log(self, text, times=1):
        wait_until(lambda: self.log.count(text) >= times or not self.is_running, lambda: f"{text!r} in {self.log}")
        assert self.log.count(text) >= times, f"the daemon ended:\n{self.log}"

    def stop(self, number=signal.SIGTERM):
        """Signal it and return its exit code."""
        self.process.send_signal(number)
        try:
            return self.process.wait(DEADLINE_S)
        finally:
            self.process.kill()

    def kill(self):
        return self.stop(signal.SIGKILL)

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_):
        if self.process:
            self.stop()

    def _write_config(self):
        sections = {**self.config, "mqtt": msgspec.structs.asdict(self.broker.settings) | self.config.get("mqtt", {})}
        lines = []
        for section, keys in sections.items():
            lines += [f"[{section}]", *(f"{key} = {json.dumps(value)}" for key, value in keys.items())]
        path = self.folder / "config.toml"
        path.write_text("\n".join(lines) + "\n")
        return path

    def _empty_desk(self):
        path = self.folder / "desk.png"
        Image.fromarray(np.full((240, 320), 150, np.uint8)).save(path)
        return path
