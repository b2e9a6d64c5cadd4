"""What the releases stored opens whole.

second_release.json has what that release itself said of each game, and then after each undo that it would make.
"""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from edge.contract.puzzles import with_grids
from edge.storage.store import Store
from tests.storage.support import drain, history, opened, written_by
from tests.support.simulation import Simulation

OLD_GAMES = json.loads(Path(__file__).with_name("second_release.json").read_text())

# It dies, as in a power cut, at the given call that writes or renames anything.
DYING_UPGRADE = """
import os, pathlib, sys
from edge.storage.store import Store
calls = 0
def count(frame, event, function):
    global calls
    if event == "c_call" and function.__name__ in ("execute", "executescript", "link", "unlink", "replace", "fsync"):
        calls += getattr(function, "__self__", None).__class__ not in (str, bytes)
        if calls == int(sys.argv[2]):
            os._exit(9)
sys.setprofile(count)
Store(pathlib.Path(sys.argv[1]), "pi", 100)
sys.setprofile(None)
print(calls)
"""


def rows(path, query):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(query).fetchall()


def stored_json(folder):
    return [json.loads(text) for (text,) in rows(folder / "pi.sqlite3", "SELECT json FROM results ORDER BY seq")]


def board_of(game):
    return [game["grid"]["entries"], game["grid"]["doubtful"], game["grid"]["mistakes"], game["notes"]]


def test_the_first_release_s_store_opens_whole_and_gains_grids(tmp_path):
    written = stored_json(written_by("first", tmp_path))
    with opened(tmp_path) as store:
        results = history(store)
        assert store.setting("reveal") == ("check", True)
        assert store.setting("auto") == ("OFF", True)
        assert store.pictures(1) == (b"photo", b"thumbnail")
        assert drain(store) == results[3:]
        assert store.health() == ("disk", 0, 0, None, None)
    for result, old in zip(results, written, strict=True):
        assert old.items() <= json.loads(result.to_json()).items()
        assert with_grids(result, result.grids) == result
    assert {grid.kind for result in results for grid in result.grids} == {"classic", "jigsaw", "diagonal"}


def test_the_second_release_s_results_and_modes_open_whole_with_their_true_status(tmp_path):
    written = stored_json(written_by("second", tmp_path))
    assert {old.get("actual", old)["status"] for old in written} == {"other_kind", "solved"}
    with opened(tmp_path) as store:
        results = history(store)
        assert (store.setting("reveal"), store.setting("auto")) == (("hint", True), ("OFF", True))
        assert drain(store) == results[-2:]
    assert {(result.status, result.reason) for result in results} == {("solved", None)}
    for result, old in zip(results, written, strict=True):
        new = json.loads(result.to_json())
        assert all(new[key] == old[key] for key in ("id", "seq", "time", "trigger", "corrects", "puzzles"))
        assert all(before.items() <= after.items() for before, after in zip(old["grids"], new["grids"], strict=True))


@pytest.mark.parametrize("game_id", OLD_GAMES)
def test_every_game_of_the_second_release_opens_as_it_was_with_every_undo(tmp_path, game_id):
    device = Simulation(written_by("second", tmp_path))
    device.send("reveal/set", "solution")
    old = OLD_GAMES[game_id]
    game = device.ask("game", {"id": old["game"]["result"], "grid": old["game"]["result_grid"]})
    assert game["id"] == game_id
    assert old["game"].items() <= (game["grid"] | game).items()
    boards = [board_of(game)]
    while game["can_undo"]:
        game = device.ask("undo", {"game": game_id})
        boards.append(board_of(game))
    assert boards == old["undone"]
    device.store.close()


def test_old_games_keep_their_order_their_hint_and_their_place_in_the_record(tmp_path):
    device = Simulation(written_by("second", tmp_path))
    assert [game["id"] for game in device.ask("games")["games"]] == list(OLD_GAMES)[::-1]
    assert device.ask("record")["finished"] == sum(old["game"]["finished"] for old in OLD_GAMES.values()) == 1
    hinted = next(iter(OLD_GAMES))
    assert device.store.game(hinted).hint_stage == 2
    assert device.ask("game", {"id": history(device.store)[0].id})["id"] == hinted, "an earlier look at its sheet"
    assert not device.heard("progress")
    device.store.close()


def test_the_upgrade_runs_once_and_leaves_the_old_file_as_it_was(tmp_path):
    old = (written_by("second", tmp_path) / "pi.sqlite3").read_bytes()
    Store(tmp_path, "pi", 100).close()
    new = (tmp_path / "pi.sqlite3").read_bytes()
    Store(tmp_path, "pi", 100).close()
    assert (tmp_path / "pi.sqlite3").read_bytes() == new
    assert (tmp_path / "pi.sqlite3.version-1").read_bytes() == old


def test_a_kill_at_any_point_of_the_upgrade_loses_nothing(tmp_path):
    def upgrade(folder, fatal_call):
        command = [sys.executable, "-c", DYING_UPGRADE, written_by("second", folder), str(fatal_call)]
        return subprocess.run(command, capture_output=True, text=True)

    def content(folder):
        tables = ("results", "photos", "settings", "games", "steps", "sheets")
        return [sorted(rows(folder / "pi.sqlite3", f"SELECT * FROM {table}")) for table in tables]

    calls = int(upgrade(tmp_path / "whole", 0).stdout)
    # The last calls are those that swap the files.
    for fatal_call in (calls // 20, calls // 2, *range(calls - 26, calls - 8, 3)):
        folder = tmp_path / str(fatal_call)
        assert upgrade(folder, fatal_call).returncode == 9
        with opened(folder) as store:
            assert store.health() == ("disk", 2, 0, None, None)
        assert content(folder) == content(tmp_path / "whole")
