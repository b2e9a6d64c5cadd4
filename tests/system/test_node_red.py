"""A real Node-RED runs the shipped flow against a real daemon, and a browser uses its page."""

import re

import pytest
from playwright.sync_api import expect

from edge.contract.grid import BLANK, Cell, split_rows
from tests.dashboard.looks import expect_picture
from tests.support import rigs
from tests.support.broker import Broker
from tests.support.browser import chromium, new_page
from tests.support.daemon import Daemon
from tests.support.dashboard import PUZZLE, PretendDevice, made_up_result
from tests.support.device import Remote, photo_file
from tests.support.node_red import node_red
from tests.support.puzzles import generated, packed
from tests.system.machine import RIGS

pytestmark = [pytest.mark.system, pytest.mark.timeout(900)]

GIVENS = packed(PUZZLE.givens)
SOLUTION = packed(PUZZLE.solution)


@pytest.fixture
def broker(tmp_path):
    rigs.install("node-red.sh")
    with rigs.loopback_only(), Broker(tmp_path / "broker") as running:
        yield running


@pytest.fixture
def page(broker, tmp_path):
    with node_red(tmp_path / "node-red", broker) as address, chromium() as browser:
        page = new_page(browser)
        page.goto(address)
        yield page
    assert not re.findall(r"\[error\].*", (tmp_path / "node-red/output.log").read_text())


def choose(page, menu, option):
    page.locator(".v-select", has_text=menu).click()
    page.get_by_role("option", name=option).click()


def test_the_flow_shows_a_daemon_and_commands_it(broker, page, tmp_path):
    heard, grid = broker.record(), page.locator(".sudoku-grid")
    with Daemon(broker, tmp_path / "daemon", photo_file(tmp_path)) as daemon:
        expect(grid).to_have_text(SOLUTION)
        assert grid.bounding_box()["width"] > 300
        expect_picture(page.get_by_alt_text("The latest snapshot"))
        page.get_by_role("button", name="Capture").click()
        heard.wait(daemon.topic("result"), lambda message: message.json["trigger"] == "command")
        choose(page, "Reveal", "Hints")
        expect(grid).to_have_text(GIVENS.replace("0", ""))
        page.get_by_role("button", name="Hint", exact=True).click()
        expect(page.locator(".sudoku-hint")).to_have_text(heard.wait(daemon.topic("hint")).json["text"])
        expect(grid.locator(".place")).to_have_count(1)
        page.locator(".v-switch input").click()
        heard.wait(daemon.topic("auto/state"), lambda message: message.text == "OFF")
    expect(page.locator(".sudoku h2")).to_have_text("The device is offline")


def test_the_flow_draws_rules_and_tells_of_a_finished_game(broker, page, tmp_path):
    """The page's picture of each kind is left among the rigs, to be looked at."""
    heard = broker.record()
    with Daemon(broker, tmp_path / "daemon") as daemon:
        for kind in ("thermometer", "arrow", "kropki", "xv"):
            grid = Remote(daemon, heard).ask("new", {"kind": kind, "seed": 1})["grid"]
            shapes = [shape for each in grid["constraints"] for shape in each["shapes"]]
            expect(page.locator(".sudoku-rules")).to_contain_text(grid["constraints"][0]["words"])
            expect(page.locator(".sudoku-grid svg > *")).to_have_count(len(shapes))
            board = page.locator(".sudoku-grid").bounding_box()
            assert page.locator(".sudoku-grid svg > *").last.bounding_box()["y"] > board["y"] + board["height"] / 18
            page.screenshot(path=RIGS / f"flow-{kind}.png")
        since = heard.mark()
        page.get_by_role("button", name="New game").click()
        game = heard.wait(daemon.topic("game"), lambda message: message.json["grid"]["kind"] == "classic", since).json
        givens, solution = (split_rows(game["grid"][key]) for key in ("givens", "solution"))
        for cell in (Cell.at(at) for at, given in enumerate(givens) if given == BLANK):
            move = {"game": game["id"], "row": cell.row, "col": cell.col, "symbol": solution[cell.index]}
            heard.publish(daemon.topic("cmd/move"), move)
        expect(page.get_by_text("with 0 mistakes and 0 hints")).to_be_visible()
        expect(page.locator(".sudoku h2")).to_have_text("Finished, and all correct")


def test_the_flow_switches_devices_and_keeps_their_text_as_text(broker, page):
    other = generated("jigsaw", 3)
    first, second = (PretendDevice(broker.record(), name) for name in ("first", "second"))
    first.say("result", b"{not JSON")
    first.show(made_up_result())
    second.show(made_up_result(generated=other))
    expect(page.locator(".sudoku-grid")).to_have_text(SOLUTION)
    choose(page, "Device", "second")
    expect(page.locator(".sudoku-grid")).to_have_text(packed(other.solution))
    page.get_by_role("button", name="Capture").click()
    second.wait_for("cmd/capture")
    second.say("error", {"reason": "<i>Too many</i>"}, retain=False)
    expect(page.get_by_text("<i>Too many</i>")).to_be_visible()
