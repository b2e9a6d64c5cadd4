# mypy: allow-untyped-calls
"""The soak benchmark: `python -m scripts.soak`. Exits 1 if a result is lost or wrong, or if memory grows.

The real daemon runs in a child process, with a scripted camera, against a Mosquitto of its own on loopback.
"""

import argparse
import logging
import multiprocessing
import os
import random
import re
import signal
import sys
import tempfile
import threading
import time
from itertools import pairwise
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from edge.config.hardware import CameraSettings
from edge.config.settings import Config, DeviceSettings, HistorySettings
from edge.contract.commands import COMMANDS
from edge.contract.grid import BLANK, split_rows
from edge.contract.topics import Topics
from edge.daemon.daemon import Daemon
from edge.hardware.frames import CameraError, Frame
from scripts.service import service_environment
from tests.support.broker import Broker
from tests.support.device import Remote, photo, photo_file
from tests.support.waiting import wait_until

# Each round also has one broker restart and one camera fault.
FRAMES = 5000
CAPTURES = 35
UPLOADS = 15
BAD_COMMANDS = 500
WARM_ROUNDS = 2
MOST_GROWTH = 0.10
PUZZLES = 3
MOVES_EVERY_FRAMES = 200  # The page then shifts by a few pixels.
PROCESSES = multiprocessing.get_context("spawn")


class ScriptedCamera:
    """Shows one of the photos, far faster than a real camera. The other process sets `puzzle` and `fault`."""

    period_s = 0.002

    def __init__(self, folder: Path) -> None:
        self.frames, self.puzzle, self.fault = (PROCESSES.RawValue("i", 0) for _ in range(3))
        self._folder = folder
        self._shown = (-1, -1)
        self._pixels = np.empty(0)

    def open(self) -> None:
        if self.fault.value:
            raise CameraError("The camera is unplugged")

    def read(self, sharp: bool = False, fresh: bool = False) -> Frame:
        if self.fault.value:
            raise (CameraError, OSError)[self.fault.value % 2]("The camera stopped")
        self.frames.value += 1
        wanted = self.puzzle.value, self.frames.value // MOVES_EVERY_FRAMES % 5
        if wanted != self._shown:
            self._pixels = np.roll(cv2.imread(str(self._folder / f"{wanted[0]}.jpg")), 3 * wanted[1], axis=1)
            self._shown = wanted
        return Frame(self._pixels, CameraSettings())

    def close(self) -> None:
        pass


def serve(config: Config, camera: ScriptedCamera, log: Path) -> None:
    logging.basicConfig(filename=log, level=logging.INFO)
    stop = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    Daemon(config, camera).run(stop)


class Soak:
    def __init__(self, folder: Path, broker: Broker) -> None:
        for seed in range(PUZZLES):
            photo_file(folder, seed)
        self._broker = broker
        self._camera = ScriptedCamera(folder)
        self._log = folder / "daemon.log"
        self._log.touch()
        self.topic = Topics("sudoku", "soak").of
        heard = map(self.topic, ("result", "status", "error", "hint", "history", "game", "games", "journal", "+/state"))
        self._remote = Remote(self, broker.record(*heard, durable=True))
        device = DeviceSettings("soak", state_dir=str(folder))
        config = Config(device, broker.settings, history=HistorySettings(max_results=100))
        self.process = PROCESSES.Process(target=serve, args=(config, self._camera, self._log), daemon=True)

    @property
    def log(self) -> str:
        return self._log.read_text()

    def round(self, number: int) -> None:
        self._scan()
        self._flood(random.Random(number))
        self._restart_broker(number)
        self._fail_camera(number)
        wait_until(lambda: self._camera.frames.value >= number * FRAMES, "frames", timeout=600)

    def _scan(self) -> None:
        self._remote.status(camera="ok")
        self._remote.send("cmd/preview")
        for count in range(CAPTURES + UPLOADS):
            began = time.monotonic()
            command, payload = ("capture", b"") if count >= UPLOADS else ("scan", photo(count % PUZZLES)[0])
            result = self._remote.ask(command, payload)
            assert result.get("status") == "solved", result
            time.sleep(max(0, began + 0.6 / COMMANDS[command].per_second - time.monotonic()))  # within burst and rate
        for command, payload in (("hint", b""), ("history", b""), ("correct", {"id": result["id"], "kind": "classic"})):
            assert "command" not in (answer := self._remote.ask(command, payload)), answer
        self._play()
        for mode in ("hint", "solution"):
            self._remote.set("reveal", mode)

    def _play(self) -> None:
        """A new game to its end, with one step taken back and made again."""
        game = self._remote.ask("new", {"kind": "classic", "difficulty": "gentle", "size": 6})
        named = {"game": game["id"]}
        cells = zip(split_rows(game["grid"]["givens"]), split_rows(game["grid"]["solution"]), strict=True)
        for place, (given, symbol) in enumerate(cells):
            if given == BLANK:
                self._remote.ask("move", {**named, "row": place // 6 + 1, "col": place % 6 + 1, "symbol": symbol})
        assert [self._remote.ask(command, named)["finished"] for command in ("undo", "redo")] == [False, True]
        assert self._remote.ask("journal", named)["steps"] and self._remote.ask("games")["games"]

    def _flood(self, chance: random.Random) -> None:
        expected = len(self._remote.heard("error")) + BAD_COMMANDS
        for count in range(BAD_COMMANDS):
            name = chance.choice(["cmd/scan", "cmd/correct", "cmd/history", f"cmd/{count}", "auto/set"])
            noise = b"!" + chance.randbytes(chance.choice([0, 100, 20_000]))
            self._remote.recorder.client.publish(self.topic(name), noise, qos=1)
        wait_until(lambda: len(self._remote.heard("error")) == expected, "a refusal of every bad command")

    def _restart_broker(self, number: int) -> None:
        """It stops just as a result is on its way, and while it is away another puzzle comes into view."""
        captures = self.log.count("(command)")
        self._remote.send("cmd/capture")
        wait_until(lambda: self.log.count("(command)") > captures, "a capture")
        self._broker.stop()
        seen, connections = self.log.count("solved (auto)"), self.log.count("Connected to")
        self._camera.puzzle.value = number % PUZZLES
        wait_until(lambda: self.log.count("solved (auto)") > seen, "a result during the outage")
        self._broker.start()
        wait_until(lambda: self.log.count("Connected to") > connections, "the daemon to reconnect")

    def _fail_camera(self, number: int) -> None:
        self._camera.fault.value = number
        self._remote.status(self._remote.recorder.mark(), camera="down")
        assert self._remote.ask("capture")["reason_code"] == "camera_down"
        since = self._remote.recorder.mark()
        self._camera.fault.value = 0
        self._remote.status(since, camera="ok")

    def megabytes(self, key: str = "VmRSS") -> float:
        return int(re.findall(rf"{key}:\s+(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[0]) / 1024

    def tally(self) -> dict[str, int]:
        """Once the daemon has stopped."""
        self._remote.recorder.sync()
        heard = [message.json for message in self._remote.heard("result")]
        results = list({result["id"]: result for result in heard}.values())
        made, numbers = re.findall(r"Result (\d+):", self.log), [result["seq"] for result in results]
        return {
            "frames": self._camera.frames.value,
            "results made": len(made),
            "bad commands refused": len(self._remote.heard("error")),
            "lost": len(set(map(int, made)) - set(numbers)),
            "out of order": sum(later < earlier for earlier, later in pairwise(numbers)),
            "wrong": sum(map(_is_wrong, results)),
        }


def _is_wrong(result: dict[str, Any]) -> bool:
    truths = {(photo(seed)[1].givens, photo(seed)[1].solution) for seed in range(PUZZLES)}
    solved = [(grid["givens"], grid["solution"]) for grid in result["grids"] if grid["solution"]]
    return any(tuple("".join(split_rows(rows)).replace(BLANK, "0") for rows in each) not in truths for each in solved)


def run_rounds(soak: Soak, rounds: int) -> list[float]:
    """The daemon's resident memory after each round, and then its peak."""
    memory = []
    soak.process.start()
    try:
        for number in range(1, rounds + 1):
            soak.round(number)
            memory.append(soak.megabytes())
            print(f"round {number}/{rounds}: {memory[-1]:.1f} MB", flush=True)
        return [*memory, soak.megabytes("VmHWM")]
    finally:
        soak.process.terminate()
        soak.process.join()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=20, help="each has 5,000 frames and 50 scans (default: 20)")
    rounds = max(parser.parse_args().rounds, WARM_ROUNDS)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # for the child, as the command line does
    os.environ.update(service_environment())
    with tempfile.TemporaryDirectory() as folder, Broker(Path(folder, "broker"), persistent=True) as broker:
        soak = Soak(Path(folder), broker)
        *memory, peak = run_rounds(soak, rounds)
        tally = soak.tally()
    warm, end = memory[WARM_ROUNDS - 1], memory[-1]
    print(f"{rounds * (CAPTURES + UPLOADS)} scans, {rounds} broker restarts, {rounds} camera faults")
    print(", ".join(f"{count} {name}" for name, count in tally.items()))
    print(f"memory: {warm:.1f} MB warm, {end:.1f} MB at the end ({end / warm - 1:+.1%}), {peak:.1f} MB peak")
    return int(any(tally[name] for name in ("lost", "out of order", "wrong")) or end > warm * (1 + MOST_GROWTH))


if __name__ == "__main__":
    sys.exit(main())
