# mypy: allow-untyped-calls
"""The flood benchmark: `python -m scripts.flood`. Exits 1 if a command goes unanswered or memory passes its cap.

The real daemon gets the costliest upload that it accepts, and then ten times the stated rate and size of every command.
It runs under RLIMIT_DATA, which counts all that it has allocated, whether used or not. Its resident peak, which has the
code of its libraries too, must stay under the same cap.
"""

import base64
import io
import json
import re
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import PIL.Image

from edge.contract.commands import COMMANDS, MAX_MOVE_BYTES
from edge.contract.messages import MAX_UPLOAD_BYTES
from scripts.service import service_environment
from tests.support.broker import Broker
from tests.support.daemon import Daemon
from tests.support.device import Remote, photo, photo_file
from tests.support.waiting import wait_until

TIMES = 10
FLOOD_S = 4
CAP_MB = 400
STACK_BYTES = 2**20  # The cap counts each thread's whole stack, which is 8 MiB otherwise and hardly touched.
UNANSWERED = {"preview", "reveal/set", "auto/set"}  # Their answers name no request.
ANSWER_TOPICS = {"error", *(terms.answered_on for name, terms in COMMANDS.items() if name not in UNANSWERED)}
PHOTO_SIDES = range(5000, 3000, -200)  # The first that is accepted is about the costliest.


def peak_mb(daemon: Daemon) -> int:
    return int(re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{daemon.pid}/status").read_text())[0]) // 1024


def costliest_upload(remote: Remote) -> bytes:
    """A PNG is decoded whole. This one is padded to the limit on bytes, and sent in base64."""
    for side in PHOTO_SIDES:
        file = io.BytesIO()
        picture = PIL.Image.open(io.BytesIO(photo()[0])).resize((side, side * 3 // 4), PIL.Image.Resampling.NEAREST)
        picture.save(file, "PNG", compress_level=1)
        payload = base64.b64encode(file.getvalue().ljust(MAX_UPLOAD_BYTES))
        if status := remote.ask("scan", payload).get("status"):
            print(f"a {picture.width} x {picture.height} PNG in {len(payload):,} bytes: {status}")
            return payload
    raise AssertionError("No picture was accepted")


def flood(remote: Remote, upload: bytes) -> dict[str, str]:
    """Returns the command of each request, by its id."""
    game = remote.wait("game").json["id"]
    cell = photo()[1].givens.index("0")
    move = f'{{"game": "{game}", "row": {cell // 9 + 1}, "col": {cell % 9 + 1}, "symbol": "1", "as": "note"}}'
    payloads = {
        **dict.fromkeys(("scan", "mark"), photo()[0]),
        **dict.fromkeys(("undo", "redo", "journal"), json.dumps({"game": game}).encode()),
        "move": move.encode(),
        "new": b'{"kind": "classic", "difficulty": "medium"}',
        "booklet": b'{"count": 2}',
        "photo": json.dumps({"id": remote.wait("result").json["id"]}).encode(),
    }
    requests: dict[str, str] = {}

    def send(name: str, payload: bytes) -> None:
        request = str(len(requests))
        requests[request] = name
        remote.recorder.client.publish(remote.daemon.topic(f"cmd/{name}/{request}"), payload, qos=1)

    for second in range(FLOOD_S):
        for name in COMMANDS.keys() - UNANSWERED:
            for _ in range(round(TIMES * (COMMANDS[name].per_second + COMMANDS[name].burst * (second == 0)))):
                send(name, payloads.get(name, b""))
            send(name, bytes(TIMES * min(COMMANDS[name].max_bytes, MAX_MOVE_BYTES)))
        for payload in (upload, upload, bytes(2 * MAX_UPLOAD_BYTES)):
            send("scan", payload)
        time.sleep(1)
    remote.send("cmd/scan", bytes(TIMES * MAX_UPLOAD_BYTES))  # The broker withholds this one.
    return requests


def main() -> int:
    with tempfile.TemporaryDirectory() as name, Broker(Path(name, "broker")) as broker:
        cap = ("prlimit", f"--data={CAP_MB * 2**20}", f"--stack={STACK_BYTES}")
        daemon = Daemon(broker, Path(name), photo_file(Path(name)), wrapper=cap, env=service_environment())
        remote = Remote(daemon, broker.record(*map(daemon.topic, ANSWER_TOPICS)))
        with daemon:
            remote.wait("game")
            print(f"peak with a puzzle in view: {peak_mb(daemon)} MB")
            upload = costliest_upload(remote)
            print(f"peak after that upload: {peak_mb(daemon)} MB")
            requests = flood(remote, upload)
            answers: dict[str, str] = {}
            heard = 0

            def all_are_answered() -> bool:
                nonlocal heard
                for message in remote.recorder.messages(since=heard):
                    heard += 1
                    answer = message.json
                    answers[answer["request"]] = answer["reason_code"] if message.topic.endswith("/error") else "done"
                return requests.keys() <= answers.keys() or not daemon.is_running

            def unanswered() -> str:
                names = Counter(name for request, name in requests.items() if request not in answers)
                return f"answers to {dict(names)}\n{daemon.log[-2000:]}"

            wait_until(all_are_answered, unanswered, timeout=120)
            assert daemon.is_running, unanswered()
            print(f"{len(requests)} commands:", dict(Counter(answers[request] for request in requests)))
            status = remote.ask("capture").get("status")
            peak = peak_mb(daemon)
            print(f"a capture afterwards: {status}\npeak after the flood: {peak} MB")
            has_failed = "internal_error" in answers.values() or "MemoryError" in daemon.log
    return int(status != "solved" or has_failed or peak > CAP_MB)


if __name__ == "__main__":
    sys.exit(main())
