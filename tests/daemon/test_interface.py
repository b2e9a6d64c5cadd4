"""The documented MQTT interface, used as another program would use it.

One real daemon has a rendered photo in view. A change that needs an edit here breaks other people's programs.
"""

import base64
import io
import json
from datetime import UTC, datetime

import pytest
from jsonschema import validate
from PIL import Image

from edge import __version__
from edge.contract.messages import MAX_UPLOAD_BYTES
from scripts.reference import result_schema
from tests.support.broker import Broker
from tests.support.daemon import Daemon
from tests.support.device import Remote, jpeg_comment, photo, photo_file
from tests.support.waiting import wait_until


@pytest.fixture(scope="module")
def remote(tmp_path_factory):
    folder = tmp_path_factory.mktemp("commands")
    with Broker(folder / "broker", username="me", password="hunter2!", tls=True) as broker:
        recorder = broker.record()
        with Daemon(broker, folder, photo_file(folder), config={"mqtt": {"prefix": "home/games"}}) as daemon:
            remote = Remote(daemon, recorder)
            remote.wait("event")
            yield remote
    assert "Traceback" not in daemon.log
    assert "hunter2" not in daemon.log


def cell(index, digit, role="given"):
    return {"row": index // 9 + 1, "col": index % 9 + 1, "digit": int(digit), "as": role}


def test_a_photo_in_view_arrives_once_as_a_snapshot_and_then_its_solution(remote):
    remote.settle()
    (message,) = [message for message in remote.heard("result") if message.json["trigger"] == "auto"]
    result, puzzle = message.json, photo()[1]
    validate(result, json.loads(result_schema()))
    assert (result["status"], result["device"], result["seq"], message.qos) == ("solved", "test", 1, 1)
    assert (result["puzzles"][0]["givens"], result["puzzles"][0]["solution"]) == (puzzle.givens, puzzle.solution)
    assert abs(datetime.fromisoformat(result["time"]) - datetime.now(UTC)).total_seconds() < 600
    before = remote.heard("#")[remote.heard("#").index(message) - 1]
    assert (before.topic, jpeg_comment(before.payload)) == ("home/games/test/snapshot", result["id"])
    assert Image.open(io.BytesIO(before.payload)).width == result["width"]


def test_what_is_retained(remote):
    remote.wait("game")
    retained = remote.daemon.broker.retained()
    names = ["availability", "result", "snapshot", "status", "reveal/state", "auto/state", "game", "record", "rules"]
    assert retained.keys() == {*map(remote.daemon.topic, names), "homeassistant/device/test/config"}
    assert retained["home/games/test/availability"].text == "online"


def test_status(remote):
    status = remote.status(camera="ok", waiting=0)
    assert (status["version"], status["dropped"], status["storage"]) == (__version__, 0, "disk")
    assert status["memory_mb"] > 10
    assert {"fps", "focus", "advice", "temperature_c", "uptime_s"} <= status.keys()


def test_capture_with_and_without_a_request_id(remote):
    assert remote.ask("capture", b"\xff anything")["trigger"] == "command"
    since = remote.recorder.mark()
    remote.send("cmd/capture", "PRESS")
    result = remote.wait("result", since=since).json
    assert (result["status"], result["trigger"], result["request"]) == ("solved", "command", None)


def test_an_upload_is_solved(remote):
    data, puzzle = photo(2)
    result = remote.ask("scan", data)
    assert (result["trigger"], result["puzzles"][0]["solution"]) == ("upload", puzzle.solution)
    assert remote.snapshot_of(result)


def test_a_correction_makes_a_new_result_and_can_be_taken_back(remote):
    original, puzzle = remote.ask("capture"), photo()[1]
    blank = puzzle.givens.index("0")
    broken = remote.ask("correct", {"id": original["id"], "cells": [cell(blank, int(puzzle.solution[blank]) % 9 + 1)]})
    assert (broken["status"], broken["trigger"], broken["corrects"]) == ("invalid", "correction", original["id"])
    assert remote.snapshot_of(broken)
    assert remote.ask("hint", {"id": broken["id"]})["reason_code"] == "not_solved"
    mended = remote.ask("correct", {"id": broken["id"], "cells": [cell(blank, 0)]})
    assert mended["puzzles"][0]["solution"] == puzzle.solution
    assert original["seq"] < broken["seq"] < mended["seq"]


def test_a_hint_is_the_next_step_but_a_mistake_comes_first(remote):
    result, puzzle = remote.ask("capture"), photo()[1]
    hint = remote.ask("hint", "PRESS")
    index = (hint["place"]["row"] - 1) * 9 + hint["place"]["col"] - 1
    assert (hint["result"], puzzle.givens[index]) == (result["id"], "0")
    assert hint["place"]["digit"] == int(puzzle.solution[index])
    remote.ask("correct", {"id": result["id"], "cells": [cell(index, hint["place"]["digit"] % 9 + 1, "entry")]})
    assert remote.ask("hint")["technique"] == "mistake"
    assert remote.ask("hint", {"id": result["id"]})["text"] == hint["text"]


def test_a_finished_puzzle_needs_no_hint(remote):
    puzzle = photo()[1]
    cells = [cell(index, puzzle.solution[index], "entry") for index in range(81) if puzzle.givens[index] == "0"]
    remote.ask("correct", {"id": remote.ask("capture")["id"], "cells": cells})
    assert remote.ask("hint")["reason_code"] == "complete"


def test_history_pages_from_the_newest(remote):
    newest = [remote.ask("capture") for _ in range(3)][::-1]
    first = remote.ask("history", {"limit": 2})
    thumbnails = [Image.open(io.BytesIO(base64.b64decode(item.pop("thumbnail")))) for item in first["results"]]
    assert all(item.pop("games") for item in first["results"])
    assert (first["results"], first["more"], thumbnails[0].width) == (newest[:2], True, 200)
    rest = remote.ask("history", {"before": newest[1]["seq"], "limit": 10**9})
    assert [item["seq"] for item in rest["results"]] == list(range(newest[2]["seq"], 0, -1))
    assert not rest["more"]


@pytest.mark.parametrize(
    ("command", "payload", "code"),
    [
        ("reboot", b"", "unknown_command"),
        ("scan", b"", "empty"),
        ("scan", b"not a picture", "not_an_image"),
        pytest.param("scan", bytes(MAX_UPLOAD_BYTES + 1), "too_large", id="huge"),
        pytest.param("capture", bytes(2 * MAX_UPLOAD_BYTES), "too_large", id="twice as huge"),
        ("correct", b"{", "bad_payload"),
        ("correct", {"id": "x"}, "bad_payload"),
        ("correct", {"id": "x", "kind": "nonsense"}, "bad_payload"),
        ("correct", {"id": "' OR 1=1 --", "cells": [cell(0, 1)]}, "unknown_result"),
        ("history", {"before": 2**64}, "bad_payload"),
        ("history", {"limit": 0}, "bad_payload"),
        ("hint", {"puzzle": 7}, "no_puzzle"),
    ],
)
def test_a_bad_command_is_explained_and_changes_nothing(remote, command, payload, code):
    results = len(remote.heard("result"))
    error = remote.ask(command, payload)
    assert (error["command"], error["reason_code"]) == (command, code)
    assert error["reason"]
    assert len(remote.heard("result")) == results


def test_a_correction_of_a_puzzle_that_is_not_there_is_refused(remote):
    asked = {"id": remote.ask("capture")["id"], "puzzle": 3, "kind": "diagonal"}
    assert remote.ask("correct", asked)["reason_code"] == "bad_correction"
    for wrong in (cell(81, 1), cell(0, 10)):
        assert remote.ask("correct", {"id": asked["id"], "cells": [wrong]})["reason_code"] == "bad_payload"


@pytest.mark.parametrize("mode", ["reveal", "auto"])
def test_an_unknown_mode_is_refused(remote, mode):
    remote.send(f"{mode}/set", "maybe")
    assert remote.wait("error", lambda message: message.json["command"] == f"{mode}/set").json["reason"]
    assert remote.heard(f"{mode}/state")[-1].text in ("solution", "ON")


def test_previews_come_only_when_asked_for(remote):
    assert not remote.heard("preview")
    remote.send("cmd/preview")
    preview = remote.wait("preview")
    assert preview.qos == 0
    assert Image.open(io.BytesIO(preview.payload)).width <= 640


def test_home_assistant_s_start_brings_discovery_and_state_but_no_event(remote):
    remote.settle()
    since = remote.recorder.mark()
    remote.recorder.publish("homeassistant/status", "online")
    remote.recorder.wait("homeassistant/device/test/config", since=since)
    assert remote.wait("result", since=since).json["id"] == remote.heard("event")[-1].json["id"]
    remote.settle()
    assert len(remote.heard("event", since)) == 1


def test_every_command_of_a_flood_gets_one_answer(remote):
    since, requests = remote.recorder.mark(), [f"flood-{number}" for number in range(300)]
    for request in requests:
        remote.recorder.client.publish(remote.daemon.topic(f"cmd/capture/{request}"), qos=1)

    def answered():
        return sorted(message.json["request"] for name in ("result", "error") for message in remote.heard(name, since))

    wait_until(lambda: len(answered()) >= len(requests))
    assert answered() == sorted(requests)
    assert {message.json["reason_code"] for message in remote.heard("error", since)} <= {"rate_limited", "busy"}
    assert len(remote.heard("result", since)) < 100
    assert remote.ask("history")["results"]
