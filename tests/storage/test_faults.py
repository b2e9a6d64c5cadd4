"""Locks, a full or read-only card and damage, on real files."""

import random
import shutil
import sqlite3
import subprocess
import threading
from contextlib import closing, contextmanager, suppress

import pytest

from edge.contract.result import Result
from edge.games.journal import Step
from edge.storage.card import RESERVE_BYTES
from edge.storage.schema import VERSION
from tests.storage.support import PICTURES, add, drain, filled, game_after, game_ids, history, opened, written_by
from tests.support.waiting import DEADLINE_S, wait_until

LOCKS = {"a writer": "BEGIN IMMEDIATE", "an exclusive lock": "BEGIN EXCLUSIVE", "a backup": "BEGIN"}


@contextmanager
def locked(path, statement="BEGIN EXCLUSIVE"):
    with closing(sqlite3.connect(path, check_same_thread=False)) as other:
        other.execute(statement)
        other.execute("SELECT count(*) FROM results").fetchall()
        yield other


@pytest.fixture
def card(tmp_path):
    """A small file system of its own."""
    folder = tmp_path / "card"
    folder.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=32m", "card", folder], capture_output=True).returncode:
        pytest.skip("mounting a file system needs root")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def full(card):
    with (card / "filler").open("wb", buffering=0) as filler, suppress(OSError):
        while True:
            filler.write(bytes(2**16))
    yield
    (card / "filler").unlink()


def test_a_long_reader_is_waited_for(tmp_path):
    made, path = filled(tmp_path, 1)

    def a_write_is_waiting():
        """SQLite admits no new reader while a writer waits."""
        with closing(sqlite3.connect(path, timeout=0)) as probe, suppress(sqlite3.OperationalError):
            return not probe.execute("SELECT count(*) FROM results").fetchall()
        return True

    with opened(tmp_path, lock_wait_s=DEADLINE_S) as store:
        writer = threading.Thread(target=lambda: made.extend(add(store, 2)))
        with locked(path, LOCKS["a backup"]):
            writer.start()
            wait_until(a_write_is_waiting)
            assert len(made) == 1
        writer.join()
        assert store.health() == ("disk", 3, 0, None, None)
        assert [result.seq for result in drain(store)] == [1, 2, 3]


@pytest.mark.parametrize("lock", LOCKS)
def test_a_lock_that_outlasts_the_wait_costs_nothing(tmp_path, caplog, lock):
    made, path = filled(tmp_path, 2)
    with opened(tmp_path) as store:
        with locked(path, LOCKS[lock]):
            made += add(store)
            store.mark_sent(1)
            assert not store.remember("auto", "OFF")
            assert not store.save_game(game_after(99))
            store.retry()
            assert store.health() == ("memory", 2, 0, "database is locked", None)
            assert history(store) == made
        store.retry()
        assert store.storage == "disk"
        made += add(store)
    assert "such as a backup" in caplog.text
    with opened(tmp_path) as store:
        assert [result.seq for result in made] == [1, 2, 3, 4]
        assert drain(store) == made[1:]
        assert store.pictures(3) == PICTURES
        assert store.setting("auto").value == "OFF"
        assert (store.game("game").finished, store.record().finished) == (True, 1)


def test_a_store_that_is_locked_at_the_start_is_still_read(tmp_path):
    made, path = filled(tmp_path, 2)
    with locked(path), opened(tmp_path) as store:
        assert store.storage == "memory"
        assert store.setting("reveal") == ("check", False)
        assert drain(store) == made
        assert add(store)[0].seq == 3


def test_a_full_card_keeps_settings_and_numbers_and_takes_the_rest_later(card):
    made, _ = filled(card, 2)
    with opened(card) as store:
        with full(card):
            made += add(store, 2)
            assert store.health() == ("memory", 4, 0, "database or disk is full", None)
            assert store.remember("reveal", "hint")
            assert store.save_game(game_after(2, "short"))
            assert not store.save_game(game_after(2, "long").after(Step(source="pause", key="x" * 2 * RESERVE_BYTES)))
            store.mark_sent(1)
        store.retry()
        assert store.storage == "disk"
    with opened(card) as store:
        assert drain(store) == made[1:]
        assert game_ids(store) == ["short", "long"]


def test_a_restart_on_a_full_card_keeps_the_reveal_mode_and_repeats_no_number(card):
    filled(card, 2)
    with full(card):
        with opened(card) as store:
            assert store.setting("reveal") == ("check", True)
            add(store, 2)
            assert store.remember("reveal", "hint")
            drain(store)
        with opened(card) as store:
            assert store.setting("reveal") == ("hint", True)
            assert store.waiting() == 0
            assert add(store)[0].seq == 5


def test_a_restart_on_a_full_card_loses_no_result_and_no_move(card):
    made, _ = filled(card, 1)
    for number in range(5):
        with full(card), opened(card) as store:
            made += add(store, 10)
            assert store.save_game(game_after(number))
            assert store.storage == "memory"
    with opened(card) as store:
        assert drain(store) == made
        assert store.game("game").checked == 4
        assert store.pictures(made[-1].seq).thumbnail == PICTURES.thumbnail


def test_a_card_that_stays_full_always_has_room_for_what_is_unsent(card):
    large = PICTURES._replace(thumbnail=bytes(RESERVE_BYTES // 20))
    filled(card, 0)
    with full(card), opened(card) as store:
        for _ in range(40):
            store.mark_sent(store.add(Result(status="no_grid"), large).seq)
        unsent = [store.add(Result(status="no_grid"), large) for _ in range(8)]
    with opened(card) as store:
        assert drain(store) == unsent
        assert add(store)[0].seq == 49


def test_once_the_card_has_room_the_history_is_whole_and_the_reserve_is_held_again(card):
    large = PICTURES._replace(thumbnail=bytes(RESERVE_BYTES // 20))
    with opened(card) as store:
        with full(card):
            made = [store.add(Result(status="no_grid"), large) for _ in range(30)]
            drain(store)
        store.retry()
        assert store.storage == "disk"
    with full(card), opened(card) as store:
        made += add(store, 3)
    with opened(card) as store:
        assert history(store) == made
        assert store.pictures(30) == large


def test_a_first_start_on_a_full_card_counts_from_one(card):
    with full(card), opened(card) as store:
        assert store.setting("reveal") == (None, False)
        assert not store.remember("reveal", "hint")
        assert add(store)[0].seq == 1


def test_a_read_only_card_is_read_and_is_written_once_it_can_be(card):
    made, _ = filled(card, 1)
    subprocess.run(["mount", "-o", "remount,ro", card], check=True)
    with opened(card) as store:
        assert store.setting("reveal") == ("check", False)
        assert not store.remember("reveal", "hint")
        made += add(store)
        subprocess.run(["mount", "-o", "remount,rw", card], check=True)
    with opened(card) as store:
        assert store.setting("reveal").value == "hint"
        assert [result.seq for result in drain(store)] == [1, 2]


def test_a_folder_that_is_out_of_reach_leaves_the_settings_in_doubt_until_it_returns(tmp_path):
    made, _ = filled(tmp_path / "elsewhere", 2)
    (tmp_path / "state").symlink_to(tmp_path / "disk")
    with opened(tmp_path / "state") as store:
        assert store.setting("reveal") == (None, False)
        made += add(store)
        shutil.move(tmp_path / "elsewhere", tmp_path / "disk")
        store.retry()
        assert store.setting("reveal") == ("check", True)
        assert drain(store) == made


def test_results_pruned_in_memory_are_counted_once(tmp_path):
    _, path = filled(tmp_path, 2)
    with opened(tmp_path, cap=3) as store:
        with locked(path):
            made = add(store, 5)
        store.retry()
        assert store.health() == ("disk", 3, 4, None, None)
        assert drain(store) == made[2:]


def test_a_file_of_noise_is_set_aside_and_the_settings_stay_in_doubt(tmp_path):
    (old,), path = filled(tmp_path, 1)
    noise = random.Random(1).randbytes(9000)
    path.write_bytes(noise)
    with opened(tmp_path) as store:
        assert store.health() == ("disk", 0, 0, None, "pi.sqlite3.damaged-1")
    with opened(tmp_path) as store:
        assert store.setting("reveal") == (None, False)
        store.remember("reveal", "solution")
        assert store.setting("reveal") == ("solution", True)
        assert add(store)[0].seq > old.seq
    path.write_bytes(noise[::-1])
    with opened(tmp_path) as store:
        assert store.health().damaged == "pi.sqlite3.damaged-2"
    assert (tmp_path / "pi.sqlite3.damaged-1").read_bytes() == noise


def test_damage_while_it_runs_does_not_make_the_numbers_jump(tmp_path):
    with opened(tmp_path) as store:
        add(store, 2)
        store.path.write_bytes(random.Random(1).randbytes(9000))
        assert add(store)[0].seq == 3
        assert store.health().damaged
    with opened(tmp_path) as store:
        assert add(store)[0].seq == 4


def test_a_garbled_row_costs_only_itself(tmp_path):
    made, path = filled(tmp_path, 5)
    path.write_bytes(path.read_bytes().replace(f'"id":"{made[2].id}"'.encode(), b"\xff" * 39))
    with opened(tmp_path) as store:
        assert drain(store) == made[:2] + made[3:]
        assert store.health() == ("disk", 0, 0, None, "pi.sqlite3.damaged-1")
        assert store.setting("reveal") == ("check", True)
        assert add(store)[0].seq == 6


@pytest.mark.parametrize("seed", range(40, 70))
def test_after_any_tear_it_works_on_and_never_forgets_the_reveal_mode_in_silence(tmp_path, seed):
    chance = random.Random(seed)
    _, path = filled(tmp_path, 2)
    data = bytearray(path.read_bytes())
    start = chance.randrange(80_000 // 512) * 512
    data[start : start + 2048] = chance.choice([bytes(2048), chance.randbytes(2048)])
    path.write_bytes(data[: chance.choice([None, None, start + 100])])
    with opened(tmp_path) as store:
        assert store.setting("reveal") in (("check", True), (None, False))
        new = add(store, 2)
        assert history(store)[-2:] == drain(store)[-2:] == new
        assert store.storage == "disk"


def test_a_later_version_s_store_is_read_and_left_untouched(tmp_path):
    _, path = filled(tmp_path, 1)
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(f"PRAGMA user_version = {VERSION + 1}")
    before = path.read_bytes()
    with opened(tmp_path) as store:
        assert store.setting("reveal") == ("check", False)
        add(store)
        assert [result.seq for result in drain(store)] == [1, 2]
    assert path.read_bytes() == before


@pytest.mark.parametrize("missing_bytes", [1, 100, 4096, 3 * 4096])
def test_a_file_that_is_cut_short_keeps_its_rows(tmp_path, missing_bytes):
    with opened(tmp_path) as store:
        store.save_game(game_after(3))
    made, path = filled(tmp_path, 12)
    path.write_bytes(path.read_bytes()[:-missing_bytes])
    with opened(tmp_path) as store:
        assert history(store)[:11] == made[:11]
        assert (store.setting("reveal"), store.game("game").checked) == (("check", True), 3)
        assert add(store)[0].seq == 13


def test_an_emptied_file_leaves_the_settings_in_doubt(tmp_path):
    _, path = filled(tmp_path, 1)
    path.write_bytes(b"")
    with opened(tmp_path) as store:
        assert (store.setting("reveal"), store.storage) == ((None, False), "disk")


def test_a_locked_history_is_read_where_it_lies_and_not_copied_into_memory(tmp_path):
    made, path = filled(tmp_path, 60)
    with locked(path), opened(tmp_path) as store:
        made += add(store)
        assert history(store) == made
        held = store._database.value("PRAGMA main.page_count") * store._database.value("PRAGMA main.page_size")
        assert held < 2 * len(PICTURES.photo)


def test_an_old_store_on_a_read_only_card_is_read_and_is_upgraded_once_it_can_be(card):
    written_by("second", card)
    subprocess.run(["mount", "-o", "remount,ro", card], check=True)
    with opened(card) as store:
        old_ids = game_ids(store)
        assert (store.setting("reveal").value, len(history(store)), len(old_ids)) == ("hint", 6, 4)
        assert not store.save_game(game_after(1))
        subprocess.run(["mount", "-o", "remount,rw", card], check=True)
    with opened(card) as store:
        assert game_ids(store) == [*old_ids, "game"]


def test_a_game_that_has_lost_a_step_stands_as_it_did_before_it(tmp_path):
    with opened(tmp_path) as store:
        store.save_game(game_after(5))
    with closing(sqlite3.connect(store.path)) as database, database:
        database.execute("UPDATE steps SET json = '{' WHERE number = 3")
    store.path.write_bytes(store.path.read_bytes()[:-4096])
    with opened(tmp_path) as store:
        assert store.game("game").journal == game_after(2).journal


def test_a_game_in_play_is_written_whole_again_after_damage(tmp_path):
    with opened(tmp_path) as store:
        store.save_game(game_after(3))
        store.path.write_bytes(random.Random(1).randbytes(9000))
        assert store.save_game(game_after(4), first_step=4)
    with opened(tmp_path) as store:
        assert store.game("game").journal == game_after(4).journal
