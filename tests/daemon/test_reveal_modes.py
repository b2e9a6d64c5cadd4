"""No spoilers, from the real daemon."""

import io
import shutil

import numpy as np
from PIL import Image

from edge.puzzle.cube import generate_cube
from edge.puzzle.variants import rules_for
from edge.render.page import draw_page
from edge.render.scene import Pose, photograph_pages
from tests.support.daemon import Daemon
from tests.support.device import Remote, photo, photo_file
from tests.support.puzzles import packed
from tests.support.waiting import wait_until


def drawn_cells(snapshot, result):
    """How many cells that are blank on the paper have something in them in the snapshot."""
    puzzle, grey = result["puzzles"][0], np.asarray(Image.open(io.BytesIO(snapshot)).convert("L"))
    crossings = np.reshape(puzzle["crossings"], (10, 10, 2))
    centres = ((crossings[:-1, :-1] + crossings[1:, 1:]) / 2).reshape(81, 2).round().astype(int)
    patches = [grey[y - 8 : y + 8, x - 8 : x + 8] for x, y in centres[[digit == "0" for digit in puzzle["givens"]]]]
    return sum(np.ptp(patch) > 50 for patch in patches)


def assert_no_spoiler(messages, solution):
    assert messages
    forms = [solution.encode(), " ".join(solution[:9]).encode()]
    assert not [message.topic for message in messages if any(form in message.payload for form in forms)]


def test_hidden_modes_show_the_solution_nowhere_and_solution_mode_brings_it_back(broker, tmp_path):
    puzzle, recorder = photo()[1], broker.record()
    with Daemon(broker, tmp_path, photo_file(tmp_path)) as daemon:
        remote = Remote(daemon, recorder)
        first = remote.wait("result").json
        remote.wait_until_told(first)
        assert drawn_cells(remote.snapshot_of(first), first) == puzzle.givens.count("0")
        for mode in ("check", "hint"):
            since = recorder.mark()
            remote.set("reveal", mode)
            assert_no_spoiler(broker.retained().values(), puzzle.solution)
            assert remote.ask("scan", photo()[0])["status"] == "solved"
            assert remote.ask("correct", {"id": first["id"], "kind": "classic"})["status"] == "solved"
            assert remote.ask("hint")["place"]
            assert remote.ask("history")["results"][-1]["id"] == first["id"]
            remote.settle()
            assert_no_spoiler(recorder.messages(since=since), puzzle.solution)
            assert [drawn_cells(message.payload, first) for message in remote.heard("snapshot", since)] == [0] * 4
        remote.set("reveal", "solution")
        assert broker.retained()[daemon.topic("result")].json["puzzles"][0]["solution"] == puzzle.solution
        remote.settle()
    events = [message.json["id"] for message in remote.heard("event")]
    assert events == list(dict.fromkeys(message.json["id"] for message in remote.heard("result")))


def test_a_cube_s_faces_are_hidden_too(broker, tmp_path):
    faces = generate_cube()
    printed = [tuple(0 if index % 4 == 0 else digit for index, digit in enumerate(face)) for face in faces]
    poses = [Pose(2, 0, 0.9, x) for x in (0.17, 0.5, 0.83)]
    pages = [draw_page(face, rules_for("classic")) for face in printed]
    picture = photograph_pages(list(zip(pages, poses, strict=True)), (2000, 800))
    upload, recorder = io.BytesIO(), broker.record()
    Image.fromarray(picture[..., ::-1]).save(upload, "JPEG", quality=90)
    with Daemon(broker, tmp_path) as daemon:
        remote = Remote(daemon, recorder)
        solved = remote.ask("scan", upload.getvalue())["cube"]
        remote.set("reveal", "check")
        hidden = broker.retained()[daemon.topic("result")].json
    assert list(solved.values()) == list(map(packed, faces))
    assert list(hidden["cube"].values()) == list(map(packed, printed))


def test_modes_survive_a_kill_and_a_lock_overrules_them(broker, tmp_path):
    recorder = broker.record()
    with Daemon(broker, tmp_path) as daemon:
        remote = Remote(daemon, recorder)
        remote.set("reveal", "hint")
        remote.set("auto", "OFF")
        daemon.kill()
        daemon.source, since = photo_file(tmp_path), recorder.mark()
        daemon.start()
        assert [remote.wait(name, since=since).text for name in ("reveal/state", "auto/state")] == ["hint", "OFF"]
        remote.set("reveal", "solution")
        assert remote.ask("capture")["puzzles"][0]["solution"]
        daemon.stop()
        assert "auto" not in [message.json["trigger"] for message in remote.heard("result")]

        daemon.config, since = {"reveal": {"mode": "check", "locked": True}}, recorder.mark()
        daemon.start()
        remote.wait("availability", lambda message: message.text == "online", since)
        remote.send("reveal/set", "solution")
        assert remote.wait("error").json["reason_code"] == "locked"
        assert [message.text for message in remote.heard("reveal/state", since)] == ["check"]
        assert_no_spoiler(broker.retained().values(), photo()[1].solution)


def test_a_retained_solution_that_the_store_has_lost_is_cleared(broker, tmp_path):
    with Daemon(broker, tmp_path) as daemon:
        remote = Remote(daemon, broker.record())
        before = remote.ask("scan", photo()[0])
        daemon.stop()
        shutil.rmtree(daemon.state_dir)
        daemon.config = {"reveal": {"mode": "check"}}
        daemon.start()
        wait_until(lambda: not set(map(daemon.topic, ("result", "snapshot", "game"))) & broker.retained().keys())
        assert remote.ask("capture")["seq"] > before["seq"]
