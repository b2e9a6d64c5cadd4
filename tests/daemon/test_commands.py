"""Games, staged hints, other kinds and other forms of upload, from one real daemon behind websockets."""

import base64

import pytest

from edge.contract.messages import MAX_UPLOAD_PAGES
from edge.render.page import draw_page
from tests.support.broker import Broker
from tests.support.daemon import Daemon
from tests.support.device import Remote, photo, photo_of
from tests.support.pictures import as_pdf
from tests.support.puzzles import generated, packed
from tests.support.simulation import cell_at, open_places


@pytest.fixture(scope="module")
def remote(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    with Broker(folder / "broker", websockets=True) as broker:
        recorder = broker.record()
        with Daemon(broker, folder) as daemon:
            yield Remote(daemon, recorder)
    assert "Traceback" not in daemon.log


def test_a_small_puzzle_is_played_to_the_end_with_a_hint_and_a_kill(remote):
    puzzle = generated(size=4)
    result = remote.ask("scan", photo_of(puzzle))
    assert (result["status"], result["puzzles"], result["grids"][0]["status"]) == ("solved", [], "solved")
    game = {"game": remote.ask("game", {"id": result["id"]})["id"]}
    assert [remote.ask("hint", game | {"stage": stage})["place"] is None for stage in (1, 4)] == [True, False]
    first, *others = open_places(puzzle)
    assert remote.ask("move", game | cell_at(puzzle, first))["links"]["sudokupad"].startswith("https://")
    remote.daemon.kill()
    remote.daemon.start()
    *_, ended = [remote.ask("move", game | cell_at(puzzle, place)) for place in others]
    assert (ended["finished"], ended["hints_used"]) == (True, 1)


@pytest.mark.parametrize(
    "written",
    [
        base64.b64encode,
        lambda data: base64.encodebytes(data).replace(b"\n", b"\r\n"),
        lambda data: b"data:image/jpeg;base64," + base64.b64encode(data),
        lambda data: b'"' + base64.b64encode(data).rstrip(b"=") + b'"\n',
    ],
    ids=["bare", "in lines", "data URL", "quoted and unpadded"],
)
def test_an_upload_may_be_in_base64(remote, written):
    data, puzzle = photo()
    assert (
        remote.ask("scan", written(data + b"\0" * ((1 - len(data)) % 3)))["puzzles"][0]["solution"] == puzzle.solution
    )


def pdf_of(*seeds):
    return as_pdf(draw_page(generated(seed=seed).givens, generated().rules)[..., 0] for seed in seeds)


def test_each_page_of_a_pdf_is_a_result(remote):
    remote.send("cmd/scan/book", pdf_of(1, 2))
    remote.wait("result", lambda message: message.json["page"] == 2)
    pages = [message.json for message in remote.heard("result") if message.json["request"] == "book"]
    solutions = [(page["page"], page["puzzles"][0]["solution"]) for page in pages]
    assert solutions == [(seed, packed(generated(seed=seed).solution)) for seed in (1, 2)]


def test_a_pdf_with_too_many_pages_is_refused_with_the_limit(remote):
    blank = draw_page(generated().givens, generated().rules)[:8, :8, 0]
    assert str(MAX_UPLOAD_PAGES) in remote.ask("scan", as_pdf([blank] * (MAX_UPLOAD_PAGES + 1)))["reason"]


def test_a_second_daemon_on_the_same_folder_is_refused_and_names_the_first(remote, tmp_path):
    second = Daemon(remote.daemon.broker, tmp_path)
    second.state_dir = remote.daemon.state_dir
    assert second.start(wait=False).process.wait(60) == 2
    assert str(remote.daemon.process.pid) in second.log
