"""What the device says and shows while its store cannot be written."""

import sqlite3
from contextlib import closing, contextmanager

from tests.daemon.core.sheets import FIRST, A, filled, pencilled
from tests.support.simulation import cell_at


@contextmanager
def unwritable(device):
    """A lock that never ends looks as a read-only card does, and needs no root."""
    with closing(sqlite3.connect(device.store.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        yield


def test_a_move_that_is_not_on_the_card_says_so_and_is_kept_once_it_can_be(device):
    device.see(pencilled())
    with unwritable(device):
        device.send("move", {"game": device.last("game")["id"]} | cell_at(FIRST, A), request="mine")
        assert (filled(device.last("game")), device.last("game")["kept"]) == ({A}, False)
        assert (device.last("error")["reason_code"], device.last("error")["request"]) == ("not_kept", "mine")
    device.happen(*device.jobs.retry())
    assert device.last("game")["kept"]
    device.restart()
    assert filled(device.last("game")) == {A}


def test_a_mode_that_could_not_be_kept_never_gives_way_to_the_solution(device):
    device.send("reveal/set", "hint")
    device.send("reveal/set", "solution")
    with unwritable(device):
        device.send("reveal/set", "check")
        device.restart()
        assert device.last("reveal/state") == "check"
    device.happen(*device.jobs.retry())
    assert device.last("reveal/state") == "check"
    device.restart()
    assert device.last("reveal/state") == "check"


def test_an_emptied_store_hides_the_solution_until_a_mode_is_chosen(device):
    device.send("reveal/set", "check")
    device.store.path.write_bytes(b"")
    for _ in range(2):
        device.restart()
        assert device.last("reveal/state") == "check"
    device.send("reveal/set", "solution")
    device.restart()
    assert device.last("reveal/state") == "solution"
