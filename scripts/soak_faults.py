# mypy: allow-untyped-calls
"""The soak with faults: `python -m scripts.soak_faults`. Exits 1 if anything is lost, out of order or given away.

The real daemon takes captures, moves and changes of mode, while a seeded chance locks its database, fills its card,
kills it and restarts its Mosquitto.
"""

import argparse
import random
import re
import resource
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from itertools import pairwise
from pathlib import Path

from edge.contract.grid import split_rows
from edge.contract.reveal import REVEALS
from tests.support.broker import Broker
from tests.support.daemon import Daemon
from tests.support.device import Remote, photo, photo_file

FAULTS = ("kill", "kill", "lock", "backup", "broker", "card")
LONGEST_LOCK_S = 2.0
LATEST_STRIKE_S = 0.15  # A kill or a restart comes at most this long after the commands.
FAILURES = ("results lost", "events lost", "out of order", "moves lost", "settings lost", "spoilers")


class FaultSoak:
    def __init__(self, folder: Path, broker: Broker, seed: int) -> None:
        self.counts: Counter[str] = Counter(dict.fromkeys(FAILURES, 0))
        self.daemon = Daemon(broker, folder, photo_file(folder))
        self._broker = broker
        self._chance = random.Random(seed)
        self._remote = Remote(self.daemon, broker.record(durable=True))
        self._database = self.daemon.state_dir / "test.sqlite3"
        self._is_full = False
        self._game = ""
        self._made: list[int] = []  # The number of each result that the daemon's log tells of.

    def start(self) -> None:
        self.daemon.start()
        self._game = self._remote.wait("game").json["id"]

    def step(self, number: int) -> None:
        """A capture, a move and a mode go out together, and a fault strikes at about the same time."""
        fault = self._chance.choice(FAULTS)
        self.counts[fault] += 1
        since = self._remote.recorder.mark()
        place = self._chance.choice([place for place, given in enumerate(photo()[1].givens) if given == "0"])
        move = {"game": self._game, "row": place // 9 + 1, "col": place % 9 + 1, "symbol": str(number % 9 + 1)}
        mode = self._chance.choice(REVEALS)
        commands = [("cmd/capture", ""), (f"cmd/move/{number}", move), ("reveal/set", mode)]
        self._chance.shuffle(commands)
        with closing(sqlite3.connect(self._database, timeout=60)) as other:
            if fault in ("lock", "backup"):
                other.execute("BEGIN EXCLUSIVE" if fault == "lock" else "BEGIN")
                other.execute("SELECT count(*) FROM results").fetchall()
            for name, payload in commands:
                self._remote.send(name, payload)
            time.sleep(self._chance.uniform(0, LONGEST_LOCK_S if other.in_transaction else LATEST_STRIKE_S))
        said = self._strike(fault, since)
        game = self._remote.ask("game", {"game": self._game})
        answers = [message.json for message in self._remote.heard("game", since) if message.payload]
        # A move that the card could not take says so, and may be lost to a kill.
        if any(answer["request"] == str(number) and answer["kept"] for answer in answers):
            self.counts["moves answered"] += 1
            self.counts["moves lost"] += split_rows(game["grid"]["entries"])[place] != move["symbol"]
        if mode in said:
            self.counts["modes confirmed"] += 1
            self.counts["settings lost"] += self._remote.heard("reveal/state")[-1].text != mode

    def _strike(self, fault: str, since: int) -> list[str]:
        """Returns the modes that had been confirmed, and not reported as unkept, when the fault struck."""
        if fault == "card":
            self._is_full = not self._is_full
            self._limit_files()
        elif fault == "kill":
            self.daemon.kill()
        self._remote.recorder.sync()
        is_unkept = any(
            (message.json["command"], message.json["reason_code"]) == ("reveal/set", "not_kept")
            for message in self._remote.heard("error", since)
        )
        said = [] if is_unkept else [message.text for message in self._remote.heard("reveal/state", since)]
        since = self._remote.recorder.mark()
        if fault == "kill":
            self._made += self._logged_results()
            self.daemon.start()
            self._limit_files()
        elif fault == "broker":
            connections = self.daemon.log.count("Connected to")
            self._broker.restart()
            self.daemon.wait_for_log("Connected to", connections + 1)
        if fault in ("kill", "broker"):
            self._remote.wait("availability", lambda message: message.text == "online", since)
        return said

    def _logged_results(self) -> list[int]:
        return [int(seq) for seq in re.findall(r"Result (\d+):", self.daemon.log)]

    def _limit_files(self) -> None:
        """On a full card no file can grow."""
        limit = self._database.stat().st_size if self._is_full else resource.RLIM_INFINITY
        resource.prlimit(self.daemon.pid, resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))

    def finish(self) -> None:
        self._remote.settle()
        self.daemon.stop()
        self._remote.recorder.sync()
        results = {message.json["id"]: message.json["seq"] for message in self._remote.heard("result")}
        events = [message.json["id"] for message in self._remote.heard("event")]
        self.counts["results"] = len(results)
        missing = Counter([*self._made, *self._logged_results()]) - Counter(results.values())
        self.counts["results lost"] = missing.total()
        self.counts["events lost"] = len(results.keys() - set(events))
        self.counts["events repeated"] = len(events) - len(set(events))
        self.counts["out of order"] = sum(later <= earlier for earlier, later in pairwise(results.values()))
        self.counts["spoilers"] = self._spoilers()

    def _spoilers(self) -> int:
        """Messages with the solution, from the confirmation of a hiding mode until the solution is asked for."""
        solution = photo()[1].solution
        forms = [solution.encode(), " ".join(solution[:9]).encode()]
        asked = "solution"
        is_hidden = False
        spoilers = 0
        for message in self._remote.heard("#"):
            if message.topic.endswith("reveal/set"):
                asked = message.text
                is_hidden = is_hidden and asked != "solution"
            is_hidden |= message.topic.endswith("reveal/state") and message.text == asked != "solution"
            spoilers += is_hidden and any(form in message.payload for form in forms)
        return spoilers


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=180)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Broker(Path(folder, "broker"), persistent=True) as broker:
        soak = FaultSoak(Path(folder), broker, args.seed)
        try:
            soak.start()
            for number in range(args.faults):
                soak.step(number)
            soak.finish()
        finally:
            soak.daemon.kill()
    print(", ".join(f"{count} {name}" for name, count in soak.counts.items()))
    return int(any(soak.counts[name] for name in FAILURES))


if __name__ == "__main__":
    sys.exit(main())
