"""A booklet from the real daemon is filled in, and marked by it."""

import base64

import cv2
import pytest

from edge.contract.classroom import MAX_BOOKLET_PUZZLES
from edge.puzzle.generator import generate
from edge.puzzle.variants import Plan
from edge.render.scene import played
from edge.vision.loading import load_pages
from tests.classroom.pile import filled_in
from tests.support.broker import Broker
from tests.support.daemon import Daemon
from tests.support.device import Remote
from tests.support.pictures import as_pdf


@pytest.fixture(scope="module")
def remote(tmp_path_factory):
    folder = tmp_path_factory.mktemp("classroom")
    with Broker(folder / "broker") as broker:
        recorder = broker.record()
        with Daemon(broker, folder) as daemon:
            yield Remote(daemon, recorder)
    assert "Traceback" not in daemon.log


def answers(remote, command, payload, topic, is_last):
    since = remote.recorder.mark()
    remote.send(f"cmd/{command}/class-4b", payload)
    remote.wait(topic, lambda message: is_last(message.json), since)
    messages = [message.json for message in remote.heard(topic, since)]
    assert {message["request"] for message in messages} == {"class-4b"}
    return messages


def test_a_booklet_comes_in_parts_and_its_filled_sheets_are_marked_with_no_result_or_game(remote):
    asked = {"count": 2, "size": 6, "seed": 7, "name_line": True, "answers": True}
    parts = answers(remote, "booklet", asked, "booklet", lambda part: part["part"] == part["parts"])
    pdf = b"".join(base64.b64decode(part["data"]) for part in parts)
    *sheets, solutions = (photo.pixels[..., 0] for photo in load_pages(pdf))
    puzzles = [generate(seed=seed, plan=Plan(6)) for seed in (7, 8)]
    pile = [
        cv2.cvtColor(filled_in(sheets[at], [puzzle], [played(puzzle, 36, wrong=at)], "Ada"), cv2.COLOR_BGR2GRAY)
        for at, puzzle in enumerate(puzzles)
    ]
    pages = answers(remote, "mark", as_pdf([*pile, solutions]), "marked", lambda page: page["page"] == page["pages"])
    assert [page["answers"] for page in pages] == [False, False, True]
    rows = [(row["number"], len(row["wrong"]), row["finished"]) for page in pages for row in page["rows"]]
    assert rows == [(1, 0, True), (2, 1, False)]
    assert base64.b64decode(pages[1]["picture"]).startswith(b"\xff\xd8")
    assert not [message for topic in ("result", "game", "event") for message in remote.heard(topic) if message.payload]


@pytest.mark.parametrize(
    ("command", "payload", "code"),
    [
        ("booklet", {"count": MAX_BOOKLET_PUZZLES + 1}, "bad_payload"),
        ("booklet", {"kinds": ["chess"]}, "bad_payload"),
        ("booklet", {"large": True}, "bad_payload"),
        ("mark", b"\0not a picture", "not_an_image"),
    ],
)
def test_what_cannot_be_done_is_refused(remote, command, payload, code):
    assert remote.ask(command, payload)["reason_code"] == code
