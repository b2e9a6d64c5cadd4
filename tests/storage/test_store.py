"""What the store keeps, and for how long, on a sound card."""

import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from edge.contract.games import GamesCommand
from edge.storage.claim import StoreInUse
from edge.storage.database import GAMES_KEPT, PHOTOS_KEPT
from edge.storage.store import Store
from scripts.games_benchmark import fill
from tests.storage.support import PICTURES, add, drain, game_after, game_ids, history, opened

# It prints each number once the store has returned it, until it is killed.
WRITER = """
import pathlib, sys
from tests.storage.support import add, opened
with opened(pathlib.Path(sys.argv[1]), cap=5000) as store:
    while True:
        (result,) = add(store)
        store.remember("auto", str(result.seq))
        print(result.seq, flush=True)
"""


def test_results_games_and_settings_survive_reopening(tmp_path):
    with opened(tmp_path) as store:
        first, *rest = add(store, 3)
        store.mark_sent(first.seq)
        assert store.setting("reveal") == (None, True)
        assert store.remember("reveal", "hint")
        assert store.save_game(game_after(3), sheets=[(first.id, 0)])
    with opened(tmp_path) as store:
        assert store.health() == ("disk", 2, 0, None, None)
        assert drain(store) == rest
        assert add(store)[0].seq == 4
        assert store.setting("reveal") == ("hint", True)
        assert store.find(first.id) == first
        assert store.game("game").journal == game_after(3).journal


def test_the_cap_counts_only_unsent_results_as_dropped_and_bounds_the_file(tmp_path):
    with opened(tmp_path, cap=30) as store:
        add(store, 10)
        drain(store)
        add(store, 35)
        size = store.path.stat().st_size
        assert store.health().dropped == 5
        assert [result.seq for result in drain(store)] == list(range(16, 46))
        assert store.pictures(46 - PHOTOS_KEPT) == PICTURES
        assert store.pictures(45 - PHOTOS_KEPT).photo == PICTURES.thumbnail
        add(store, 100)
        assert store.path.stat().st_size < 1.1 * size


def test_each_sort_of_game_makes_room_only_for_its_own_and_the_record_outlives_them(tmp_path, monkeypatch):
    for shelf in GAMES_KEPT:
        monkeypatch.setitem(GAMES_KEPT, shelf, 2)
    with opened(tmp_path) as store:
        for name, taps in (("played", 1), ("finished", 99), ("seen", 0)):
            for number in range(4):
                store.save_game(game_after(taps, f"{name} {number}"))
        assert game_ids(store) == [f"{name} {number}" for name in ("played", "finished", "seen") for number in (2, 3)]
        assert store.record().finished == 4
    with closing(sqlite3.connect(store.path)) as database:
        assert database.execute("SELECT count(DISTINCT game) FROM steps").fetchone() == (6,)


@pytest.mark.parametrize("wanted", [{}, {"finished": False}, {"kind": "killer"}, {"size": 4}, {"difficulty": "expert"}])
def test_the_list_takes_no_more_work_with_more_finished_games(tmp_path, wanted):
    def steps_of_sqlite(count):
        fill(tmp_path / str(count), count)
        steps = []
        with opened(tmp_path / str(count)) as store:
            store._database.sql.set_progress_handler(lambda: steps.append(1), 1)
            assert len(store.games(GamesCommand(**wanted), 20)) == (0 if wanted else 20)
            return len(steps)

    assert steps_of_sqlite(300) == steps_of_sqlite(30)


def test_a_step_that_cannot_be_read_costs_only_its_own_game(tmp_path):
    with opened(tmp_path) as store:
        for game_id in ("torn", "sound"):
            store.save_game(game_after(2, game_id))
    with closing(sqlite3.connect(store.path)) as database, database:
        database.execute("UPDATE steps SET json = '{' WHERE game = 'torn' AND number = 0")
    with opened(tmp_path) as store:
        assert (store.game("torn"), store.game("sound").checked) == (None, 2)


def test_order_and_retention_ignore_the_clock(tmp_path, monkeypatch):
    made = []
    now = time.time()
    with opened(tmp_path, cap=3) as store:
        for days in (0, 400, -400, 3, -3):
            monkeypatch.setattr(time, "time", lambda days=days: now + days * 86400)
            made += add(store)
        assert made[2].time < made[0].time < made[1].time
        assert history(store) == drain(store) == made[2:]


def test_a_second_daemon_is_refused_and_told_of_the_first(tmp_path):
    with opened(tmp_path) as first:
        with pytest.raises(StoreInUse, match=f"process {os.getpid()}.*pi.sqlite3"):
            Store(tmp_path, "pi", 100)
        Store(tmp_path, "another-device", 100).close()
        made = add(first)
    with opened(tmp_path) as second:
        assert drain(second) == made


def test_what_it_has_confirmed_survives_a_kill(tmp_path):
    for lines in (1, 4, 9):
        with subprocess.Popen([sys.executable, "-c", WRITER, tmp_path], stdout=subprocess.PIPE) as writer:
            confirmed = [int(writer.stdout.readline()) for _ in range(lines)][-1]
            writer.kill()
        with opened(tmp_path, cap=5000) as store:
            numbers = [result.seq for result in history(store)]
            assert numbers == list(range(1, len(numbers) + 1))
            assert store.waiting() == len(numbers) >= int(store.setting("auto").value) >= confirmed
            assert store.health().damaged is None
