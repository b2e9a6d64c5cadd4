"""Results, events, modes and status through outages, power cuts and a sick card."""

import sqlite3
from contextlib import closing, contextmanager, suppress
from itertools import count

import pytest

from edge.config.settings import Config, RevealSettings
from edge.daemon.core import effects, events
from edge.daemon.core.games import Games
from tests.storage.support import history
from tests.support.live import FIRST, SECOND
from tests.support.puzzles import known_grid
from tests.support.simulation import PowerCut, Simulation, cell_at, open_places

GRID = known_grid(FIRST)
SPOILER = GRID.solution[0].encode()


@contextmanager
def locked(device):
    with closing(sqlite3.connect(device.store.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        yield


def spoilers(messages):
    return [name for name, payload in messages if SPOILER in payload]


def test_a_power_cut_at_any_step_loses_no_event(tmp_path):
    repeats = 0
    for step in count():
        device = Simulation(tmp_path / str(step))
        device.effects_until_power_cut = step
        with suppress(PowerCut):
            device.see(GRID)
            break
        device.restart()
        heard = [event["id"] for event in device.heard("event")]
        assert set(heard) == {result.id for result in history(device.store)}
        repeats += len(heard) - len(set(heard))
        device.store.close()
    device.store.close()
    assert step > 8
    assert repeats == 1, "only a cut between the event and the status just behind it repeats the event"


def test_an_outage_ends_with_everything_in_order_and_one_snapshot(device):
    device.disconnect()
    ids = [device.see(GRID).id for _ in range(3)]
    device.connect()
    assert [[each["id"] for each in device.heard(name)] for name in ("result", "event")] == [ids, ids]
    assert [snapshot["id"] for snapshot in device.heard("snapshot")] == ids[-1:]


def test_a_result_that_was_on_its_way_when_the_mode_changed_is_sent_under_the_new_mode(device):
    device.held = (effects.LoadOutgoing, effects.SaveGame, effects.FindHistory)
    device.see(GRID)
    device.send("history")
    device.send("reveal/set", "check")
    device.release()
    assert all(device.heard(name) for name in ("result", "snapshot", "game", "history"))
    assert spoilers(device.sent) == []


def test_a_mode_is_confirmed_only_when_it_is_stored_and_nothing_retained_spoils(device):
    device.see(GRID)
    assert set(spoilers(device.retained.items())) == {"result", "snapshot", "game"}
    device.held = (effects.StoreJob,)
    device.send("reveal/set", "check")
    assert (device.last("reveal/state"), device.display.reveal) == ("solution", "check")
    device.release()
    assert (device.sent[-1], spoilers(device.retained.items())) == (("reveal/state", b"check"), [])


def test_a_mode_that_changed_during_an_outage_replaces_the_retained_snapshot_first(device):
    device.see(GRID)
    device.disconnect()
    for _ in range(3):
        device.see(GRID)
    device.button("long_press")
    device.sent.clear()
    device.connect()
    names = [name for name, _ in device.sent]
    assert names.index("snapshot") < names.index("reveal/state")
    assert spoilers(device.sent) == []


def test_a_mode_that_the_card_did_not_take_holds_is_reported_and_is_kept_later(device):
    with locked(device):
        device.send("reveal/set", "check")
        device.wait(1)
        assert (device.last("error")["reason_code"], device.last("reveal/state")) == ("not_kept", "check")
        assert "locked" in device.last("status")["storage_trouble"]
    device.happen(*device.jobs.retry())
    device.wait(1)
    assert (device.last("status")["storage"], device.last("status")["storage_trouble"]) == ("disk", None)
    device.restart()
    assert device.last("reveal/state") == "check"


@pytest.mark.parametrize("mode", ["check", "hint"])
def test_a_start_on_a_locked_store_gives_nothing_away_and_loses_nothing(device, mode):
    device.send("reveal/set", mode)
    device.see(known_grid(SECOND))
    game = device.ask("move", {"game": device.last("game")["id"]} | cell_at(SECOND, open_places(SECOND)[0]))
    with locked(device):
        device.restart()
        device.see(GRID)
    device.happen(*device.jobs.retry())
    assert (device.last("reveal/state"), spoilers(device.sent)) == (mode, [])
    assert [event["seq"] for event in device.heard("event")] == [1, 2]
    assert device.ask("game", {"game": game["id"]})["left"] == game["left"]


def test_a_store_that_lost_its_settings_shows_less_until_someone_chooses(device):
    device.store.close()
    device.store.path.write_bytes(b"torn" * 1000)
    device.start()
    device.see(GRID)
    assert (device.last("reveal/state"), spoilers(device.sent)) == ("check", [])
    assert "damaged" in device.last("status")["storage_trouble"]
    device.send("reveal/set", "solution")
    device.restart()
    assert device.last("reveal/state") == "solution"


def test_a_lock_holds_against_the_button(device):
    device.config = Config(reveal=RevealSettings("check", locked=True))
    device.restart()
    device.button("long_press", "hold")
    assert device.display.reveal == "check"


def test_results_pass_a_broker_that_hangs_up_at_snapshots(device):
    device.disconnect()
    device.see(GRID)
    for _ in range(3):
        device.held = (effects.Publish,)
        device.connect()
        device.waiting.clear()
        device.happen(events.Delivery("result", delivered=False), events.Disconnected())
    device.release()
    device.connect()
    assert (len(device.heard("event")), device.heard("snapshot")) == (1, [])


def test_a_page_of_history_is_cut_to_what_the_broker_takes(device):
    for _ in range(5):
        device.see(GRID)
    device.connect(max_payload_bytes=3 * len(device.retained["result"]))
    page = device.ask("history")
    assert ([item["seq"] for item in page["results"]], page["more"]) == ([5, 4], True)


def test_a_bug_is_answered_on_error(device, monkeypatch):
    monkeypatch.setattr(Games, "named", lambda *_: 1 / 0)
    assert device.ask("game")["reason_code"] == "internal_error"


def test_commands_are_refused_at_a_stop(device):
    device.happen(events.Stopping())
    assert device.ask("capture")["reason_code"] == "stopping"


def test_a_preview_lapses_unless_renewed_and_the_status_then_slows_down(device):
    for _ in range(2):
        device.send("preview")
        device.wait(4)
    device.wait(7)
    assert 65 <= len(device.heard("preview")) <= 70
    assert len(device.heard("status")) > 28
    device.sent.clear()
    device.wait(30)
    assert [name for name, _ in device.sent] == ["status"] * 3
