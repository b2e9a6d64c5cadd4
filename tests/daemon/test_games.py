"""Games through the real daemon and broker, with rendered photos, and with kills for restarts."""

import time

import pytest

from edge.puzzle.layout import with_digits
from tests.support.daemon import Daemon
from tests.support.device import Remote, photo, photo_of
from tests.support.players import Players
from tests.support.puzzles import generated, packed
from tests.support.simulation import open_places
from tests.support.waiting import wait_until

PUZZLE = generated(size=6, level="medium")


class Device(Remote):
    def show(self, paper, _hidden, _unsure):
        return self.ask("scan", photo_of(PUZZLE, with_digits(PUZZLE.rules.layout.blank, paper.items())))

    def ask(self, command, payload=b""):
        """These players ask more often than a person would."""
        answer = super().ask(command, payload)
        if answer.get("reason_code") == "rate_limited":
            time.sleep(0.2)
            return self.ask(command, payload)
        return answer

    def restart(self):
        self.daemon.kill()
        self.daemon.start()


@pytest.fixture
def device(broker, tmp_path):
    recorder = broker.record()
    with Daemon(broker, tmp_path, config={"reveal": {"mode": "check"}}) as daemon:
        yield Device(daemon, recorder)
    assert "Traceback" not in daemon.log


def test_three_people_play_their_copies(device):
    Players(device, PUZZLE, seed=1).play(steps=16)
    assert [message.json["event_type"] for message in device.heard("progress")].count("started") == 3


def test_a_copy_that_has_all_of_a_game_s_digits_in_another_hand_is_another_game(device):
    def game_of(count, shift_px=0):
        written = [(place, PUZZLE.solution[place]) for place in open_places(PUZZLE)[:count]]
        result = device.ask("scan", photo_of(PUZZLE, with_digits(PUZZLE.rules.layout.blank, written), shift_px))
        return device.ask("game", {"id": result["id"]})

    mine = game_of(6)
    device.restart()
    assert game_of(None, shift_px=8)["id"] != mine["id"]
    assert device.ask("game", {"game": mine["id"]})["grid"] == mine["grid"]
    assert game_of(9)["id"] == mine["id"]


def test_a_puzzle_without_a_picture_is_typed_linked_or_made(device):
    puzzle = generated()
    typed = device.ask("scan", packed(puzzle.givens).encode())
    assert (typed["status"], typed["puzzles"][0]["givens"]) == ("solved", packed(puzzle.givens))
    game = device.ask("game", {"id": typed["id"]})
    linked = device.ask("scan", game["links"]["sudokupad"].encode())
    assert linked["grids"][0]["givens"] == game["grid"]["givens"]
    assert device.ask("game")["id"] != game["id"]
    assert "line 1" in device.ask("scan", b"1 2 3 x")["reason"]
    made = device.ask("new", {"kind": "jigsaw", "difficulty": "easy", "size": 6})
    assert (made["grid"]["kind"], made["grid"]["solution"], len(made["grid"]["symbols"])) == ("jigsaw", None, 6)
    assert device.ask("hint", {"stage": 1})["game"] == made["id"]
    assert len(device.ask("games")["games"]) == 3


def test_every_upload_that_a_kill_cuts_off_gets_word(device):
    requests = {f"upload-{number}" for number in range(12)}

    def answers(name):
        return {message.json["request"] for message in device.heard(name)} & requests

    for request in requests:
        device.send(f"cmd/scan/{request}", photo()[0])
    device.ask("history")  # The store does its jobs in order, so it now knows of them all, or is about to.
    wait_until(lambda: answers("result"))
    device.restart()
    wait_until(lambda: answers("result") | answers("error") == requests)
    assert {message.json["reason_code"] for message in device.heard("error")} == {"interrupted"}
