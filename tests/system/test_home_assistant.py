"""A real Home Assistant finds a real daemon by itself."""

import json
import re

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from edge.config.settings import Config, DeviceSettings
from edge.contract.grid import BLANK, GAP, Cell, Repair, split_rows
from edge.contract.result import Result
from edge.mqtt.discovery import discovery, discovery_topic
from tests.support import rigs
from tests.support.broker import Broker
from tests.support.browser import chromium, new_page
from tests.support.daemon import Daemon
from tests.support.dashboard import PUZZLE, PretendDevice, made_up_result
from tests.support.device import Remote, photo_file, photo_of
from tests.support.home_assistant import home_assistant
from tests.support.puzzles import generated, packed, unpacked
from tests.support.waiting import wait_until
from tests.system.machine import RIGS

pytestmark = [pytest.mark.system, pytest.mark.timeout(1800)]

GIVENS = packed(PUZZLE.givens)
SOLUTION = packed(PUZZLE.solution)

RECORDED_BYTES = 16384  # Home Assistant keeps no history of larger attributes.
OTHER_SHAPES = [("classic", 4), ("classic", 6), ("classic", 16), ("killer", 9), ("windoku", 9), ("samurai", 9)]
WINDOW_CELLS = 36
CARD = {"type": "custom:sudoku-edge-card", "entity": "sensor.kitchen_puzzle"}


@pytest.fixture(scope="module")
def broker(tmp_path_factory):
    rigs.install("home-assistant.sh")
    with rigs.loopback_only(), Broker(tmp_path_factory.mktemp("broker")) as running:
        yield running


@pytest.fixture(scope="module")
def home(broker, tmp_path_factory):
    with home_assistant(tmp_path_factory.mktemp("home"), broker, [CARD]) as running:
        yield running
        assert not re.findall(r"(?:ERROR|WARNING).*\[homeassistant\.\S*(?:mqtt|template|core|schema).*", running.log)


@pytest.fixture
def daemon(broker, home, tmp_path):
    config = {"device": {"name": "Kitchen"}}
    with Daemon(broker, tmp_path, photo_file(tmp_path), config=config) as running:
        home.wait("sensor.kitchen_solution", SOLUTION)
        yield running


def announce(broker, name):
    device = PretendDevice(broker.record(), name.lower())
    config = Config(device=DeviceSettings(id=name.lower(), name=name))
    device.recorder.publish(discovery_topic(config), discovery(config), retain=True)
    return device


def test_the_entities_show_the_puzzle_and_the_device(home, daemon, broker):
    home.wait("sensor.kitchen_status", "solved", trigger="auto")
    home.wait("sensor.kitchen_puzzle", GIVENS, kind="classic", solution=SOLUTION)
    home.wait("sensor.kitchen_difficulty", "easy")
    home.wait("sensor.kitchen_camera", "ok")
    home.wait("select.kitchen_reveal", "solution")
    home.wait("switch.kitchen_auto_scan", "on")
    assert float(home.wait("sensor.kitchen_memory")["state"]) > 0
    assert home.fetch("/api/image_proxy/image.kitchen_snapshot").startswith(b"\xff\xd8")
    shown = {entity: state["state"] for entity, state in home.states().items() if ".kitchen_" in entity}
    assert len(shown) == len(discovery(Config())["components"])
    assert "unavailable" not in shown.values()
    daemon.kill()
    home.wait("sensor.kitchen_puzzle", "unavailable")


def test_the_game_shows_what_is_left(home, daemon):
    left = GIVENS.count("0")
    home.wait("sensor.kitchen_cells_left", str(left))
    home.wait("sensor.kitchen_game", "playing", left=left, finished=False, hints_used=0)


def test_the_controls_work_and_only_a_new_result_is_an_event(home, daemon):
    home.call("press", "button.kitchen_capture")
    event = home.wait("event.kitchen_result", event_type="solved", trigger="command")
    wait_until(lambda: home.last_run("sudoku_solved"), "the manual's automation")
    home.call("select_option", "select.kitchen_reveal", option="check")
    home.wait("sensor.kitchen_solution", "unknown")
    home.wait("sensor.kitchen_puzzle", GIVENS, solution=None)
    home.call("turn_off", "switch.kitchen_auto_scan")
    home.wait("switch.kitchen_auto_scan", "off")
    home.call("press", "button.kitchen_hint")
    place = home.wait("sensor.kitchen_last_hint", result=event["attributes"]["id"])["attributes"]["place"]
    assert str(place["digit"]) == SOLUTION[Cell(place["row"], place["col"]).index]
    assert home.wait("event.kitchen_result")["state"] == event["state"]


def test_the_card_draws_the_grid_and_presses_the_buttons(home, daemon, broker):
    with chromium() as browser:
        page = new_page(browser)
        home.open_cards(page)
        card = page.locator("sudoku-edge-card")
        expect(card.locator("svg")).to_have_text(SOLUTION)
        home.call("select_option", "select.kitchen_reveal", option="hint")
        expect(card.locator("svg")).to_have_text(GIVENS.replace("0", ""))
        card.get_by_role("button", name="Hint").click()
        expect(card.locator("rect.place")).to_have_count(1)
        card.get_by_role("button", name="Capture").click()
        home.wait("sensor.kitchen_status", "solved", trigger="command")
        # The same page again is the same game, so the hint stands until a move is made.
        expect(card.locator("rect.place")).to_have_count(1)
        hint = home.wait("sensor.kitchen_last_hint")["attributes"]
        place = hint["place"]
        move = {"game": hint["game"], "row": place["row"], "col": place["col"], "symbol": str(place["digit"])}
        broker.record().publish(daemon.topic("cmd/move"), move)
        expect(card.locator("rect.place")).to_have_count(0)


def test_a_photo_of_each_kind_shows_in_the_entities_and_on_the_card(home, daemon, broker):
    """The card's picture of each is left among the rigs, to be looked at."""
    remote = Remote(daemon, broker.record())
    with chromium() as browser:
        page = new_page(browser)
        home.open_cards(page)
        card = page.locator("sudoku-edge-card")
        for kind, size in OTHER_SHAPES:
            puzzle = generated(kind, size=size)
            solution = puzzle.rules.layout.to_rows(puzzle.solution)
            before = home.last_run("sudoku_solved")
            result = remote.ask("scan", photo_of(puzzle))
            wait_until(lambda before=before: home.last_run("sudoku_solved") != before, "the manual's automation")
            grid = home.wait("sensor.kitchen_grid", kind, result=result["id"], solution=solution)
            assert len(json.dumps(grid["attributes"], separators=(",", ":"))) < RECORDED_BYTES
            home.wait("sensor.kitchen_status", "solved")
            home.wait("sensor.kitchen_verdict", "solved")
            home.wait("sensor.kitchen_solution", "unknown")
            home.wait("sensor.kitchen_cells_left", str(split_rows(result["grids"][0]["givens"]).count(BLANK)))
            expect(card.locator(".digits text")).to_have_text([each for each in split_rows(solution) if each != GAP])
            expect(card.locator("svg .sum")).to_have_text([str(cage["sum"]) for cage in result["grids"][0]["cages"]])
            expect(card.locator("rect.given")).to_have_count(sum(map(bool, puzzle.givens)))
            expect(card.locator("rect.shaded")).to_have_count(WINDOW_CELLS if kind == "windoku" else 0)
            expect(card.locator("h2")).to_have_text("Solved")
            card.screenshot(path=RIGS / f"card-{kind}-{size}.png")


def test_a_game_shows_its_progress_and_its_end_fires_the_automation_once(home, daemon, broker):
    game = home.wait("sensor.kitchen_game", "playing", left=GIVENS.count("0"))["attributes"]["id"]
    home.wait("sensor.kitchen_storage", "disk")
    home.call("press", "button.kitchen_nudge")
    home.wait("sensor.kitchen_last_hint", stage=1)
    heard = broker.record()
    blanks = [Cell.at(at) for at, given in enumerate(GIVENS) if given == "0"]
    wrong = str(int(SOLUTION[blanks[0].index]) % 9 + 1)
    for cell, symbol in [(blanks[0], wrong), *((cell, SOLUTION[cell.index]) for cell in blanks)]:
        assert home.last_run("sudoku_finished") is None
        heard.publish(daemon.topic("cmd/move"), {"game": game, "row": cell.row, "col": cell.col, "symbol": symbol})
    event = home.wait("event.kitchen_progress", event_type="finished", game=game, mistakes_made=1)
    fired = wait_until(lambda: home.last_run("sudoku_finished"), "the manual's automation")
    home.wait("sensor.kitchen_mistakes_made", "1")
    home.wait("sensor.kitchen_games_finished", "1", flawless=0)
    home.wait("sensor.kitchen_streak", "1")
    finished = heard.wait(daemon.topic("progress"), lambda message: message.json["event_type"] == "finished")
    heard.publish(finished.topic, finished.payload)  # QoS 1 may deliver it twice.
    wait_until(lambda: home.wait("event.kitchen_progress")["state"] != event["state"], "the repeat")
    home.call("press", "button.kitchen_new_game")
    home.wait("sensor.kitchen_game", "playing", result=None)
    assert home.last_run("sudoku_finished") == fired


def test_the_card_draws_rules_from_their_shapes(home, daemon, broker):
    with chromium() as browser:
        page = new_page(browser)
        home.open_cards(page)
        card = page.locator("sudoku-edge-card")
        for kind in ("thermometer", "arrow", "kropki", "xv"):
            grid = Remote(daemon, broker.record()).ask("new", {"kind": kind, "seed": 1})["grid"]
            home.wait("sensor.kitchen_game", "playing")
            expect(card.locator("#rules")).to_contain_text(grid["constraints"][0]["words"])
            expect(card.locator(".shapes > *")).to_have_count(sum(len(each["shapes"]) for each in grid["constraints"]))
            card.screenshot(path=RIGS / f"card-{kind}.png")


def test_worst_case_results_and_errors_fit_every_entity(home, broker):
    device = announce(broker, "Worst")
    cells = [Cell.at(index) for index in range(81)]
    long = 'Trop "flou" {{ 1 }} é ' * 2000
    repairs = [Repair(cell.row, cell.col, 1, 7) for cell in cells]
    givens = unpacked("0" * 80 + "1")
    result = made_up_result(givens=givens, repairs=repairs, doubtful=cells, conflicts=cells, mistakes=cells)
    device.show(replace(result, reason=long, puzzles=result.puzzles * 12))
    assert len(home.wait("sensor.worst_puzzle", "0" * 80 + "1")["attributes"]["repairs"]) == 81
    home.wait("sensor.worst_status", "solved", reason=long[:1000])

    def repeated(name, payload, entity):  # they are not retained, so one sent before the entity subscribes is lost
        device.say(name, payload, retain=False)
        return home.wait(entity)["state"] == long[:255].strip()

    wait_until(lambda: repeated("error", {"reason": long}, "sensor.worst_last_error"), "the error")
    wait_until(lambda: repeated("hint", {"text": long}, "sensor.worst_last_hint"), "the hint")
    device.say("status", {"camera": "down", "focus": None, "temperature_c": None})
    home.wait("sensor.worst_camera", "down")
    home.wait("sensor.worst_temperature", "unknown")
    device.show(Result(status="no_grid", id="empty"))
    home.wait("sensor.worst_puzzle", "unknown", givens=None)
    home.wait("sensor.worst_solution", "unknown")


def test_a_cleared_result_leaves_no_solution_behind(home, broker):
    device = announce(broker, "Cleared")
    device.show(made_up_result())
    home.wait("sensor.cleared_solution", SOLUTION)
    device.say("result", b"")
    home.wait("sensor.cleared_solution", "unknown")
    home.wait("sensor.cleared_puzzle", "unknown", solution=None)
