import pytest

from edge.contract.commands import COMMANDS
from edge.contract.grid import Cell
from edge.daemon.core.effects import FindGame, SaveGame
from tests.daemon.core.sheets import FIRST, GIVEN, SECOND, A, B, C, filled, on_wire, pencilled
from tests.support.puzzles import EVERY_SHAPE, generated, known_grid
from tests.support.simulation import cell_at, open_places


@pytest.fixture
def game(device):
    device.see(known_grid(FIRST))
    return {"game": device.last("game")["id"]}


@pytest.mark.parametrize(("kind", "size"), [shape for shape in EVERY_SHAPE if shape[1] in (4, 9, 12)])
def test_a_whole_game_with_a_restart_in_the_middle(device, kind, size):
    puzzle = generated(kind, size=size)
    device.see(known_grid(puzzle))
    started = device.last("game")
    places = open_places(puzzle)
    assert (started["left"], started["finished"]) == (len(places), False)
    for half in (places[::2], places[1::2]):
        device.restart()
        device.held = (SaveGame,)
        for place in half:
            device.send("move", {"game": started["id"]} | cell_at(puzzle, place))
        device.release()
    ended = device.last("game")
    assert (ended["id"], ended["left"], ended["finished"]) == (started["id"], 0, True)
    assert device.store.latest().seq == 1, "a move makes no result"


def test_a_full_grid_with_a_mistake_is_not_finished(device, game):
    device.see(pencilled(*open_places(FIRST)[1:]))
    answer = device.ask("move", game | cell_at(FIRST, A, is_right=False))
    assert (answer["left"], answer["finished"], len(answer["grid"]["mistakes"])) == (0, False, 1)


def test_quick_moves_on_a_slow_card_are_all_kept_and_answered_only_once_stored(device, game):
    device.held = (SaveGame,)
    for place in (A, B, C):
        device.send("move", game | cell_at(FIRST, place), request=f"move-{place}")
    assert filled(device.last("game")) == set()
    device.release()
    assert [answer["request"] for answer in device.heard("game")[-3:]] == [f"move-{place}" for place in (A, B, C)]
    device.restart()
    assert filled(device.last("game")) == {A, B, C}


def test_another_puzzle_leaves_my_game_alone_and_it_can_be_resumed_in_three_ways(device, game):
    first = device.store.latest()
    device.see(known_grid(SECOND))
    assert device.last("game")["id"] != game["game"]
    assert filled(device.ask("move", game | cell_at(FIRST, A))) == {A}
    for resume in (
        lambda: device.send("game", game),
        lambda: device.send("game", {"id": first.id, "grid": 0}),
        lambda: device.see(known_grid(FIRST)),
    ):
        device.see(known_grid(SECOND))
        resume()
        assert (device.last("game")["id"], filled(device.last("game"))) == (game["game"], {A})


def test_notes_toggle_and_undo_takes_back_one_tap_at_a_time(device, game):
    cell = game | cell_at(FIRST, A)
    for symbol in "3153":
        device.send("move", cell | {"symbol": symbol, "as": "note"})
    for _ in range(2):
        device.send("move", cell)
    assert device.last("game")["notes"] == [on_wire(Cell.at(A)) | {"symbols": ["1", "5"]}]
    assert filled(device.ask("undo", game)) == set()
    assert [device.ask("undo", game)["can_undo"] for _ in range(4)] == [True, True, True, False]
    assert device.last("game")["notes"] == []
    assert device.ask("undo", game)["reason_code"] == "nothing_to_undo"


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (cell_at(FIRST, GIVEN, is_right=False), "bad_move"),
        ({"col": 10}, "bad_move"),
        ({"symbol": "A"}, "bad_move"),
        ({"symbol": ""}, "bad_move"),
        ({"row": 0}, "bad_payload"),
        ({"game": "another"}, "unknown_game"),
    ],
)
def test_a_bad_move_is_explained_and_changes_nothing(device, game, change, code):
    assert device.ask("move", game | cell_at(FIRST, A) | change)["reason_code"] == code
    assert len(device.heard("game")) == 1


def test_a_group_of_marks_is_one_step_and_a_bad_one_spoils_it_all(device, game):
    marks = [cell_at(FIRST, A), on_wire(Cell.at(B)) | {"symbols": ["7", "2"]}]
    assert device.ask("move", game | {"cells": [*marks, cell_at(FIRST, GIVEN)]})["reason_code"] == "bad_move"
    made = device.ask("move", game | {"cells": marks})
    assert (filled(made), made["notes"]) == ({A}, [on_wire(Cell.at(B)) | {"symbols": ["2", "7"]}])
    assert [[cell["symbol"], cell["notes"]] for cell in made["undos"][0]] == [[".", []]] * 2
    undone = device.ask("undo", game)
    assert (filled(undone), undone["notes"], undone["can_undo"], undone["can_redo"]) == (set(), [], False, True)
    device.restart()
    assert device.ask("redo", game)["notes"] == made["notes"]
    assert device.ask("redo", game)["reason_code"] == "nothing_to_redo"


def test_a_step_that_is_sent_again_with_its_key_is_answered_and_not_made_again(device, game):
    note = game | cell_at(FIRST, A) | {"as": "note", "key": "one"}
    assert device.ask("move", note)["notes"] == device.ask("move", note)["notes"] != []
    device.send("move", game | cell_at(FIRST, B))
    device.send("undo", game | {"key": "two"})
    device.restart()
    assert device.ask("undo", game | {"key": "two"})["notes"] != []


def test_the_clock_starts_with_play_runs_while_one_thinks_and_leaves_out_pauses(device, game):
    def clock_after(seconds, command, payload):
        device.now += seconds
        answer = device.ask(command, game | payload)
        return answer["elapsed_s"], answer["clock_stops_in_s"]

    assert clock_after(720, "game", {}) == (0, 0)
    assert clock_after(5, "move", cell_at(FIRST, A)) == (0, 600)
    assert clock_after(90, "game", {}) == (90, 510)
    assert clock_after(86400, "move", cell_at(FIRST, B)) == (600, 600)
    assert clock_after(10, "game", {"pause": True}) == (610, 0)
    assert clock_after(300, "move", cell_at(FIRST, C)) == (610, 600)
    assert clock_after(5, "move", {"cells": [cell_at(FIRST, place) for place in open_places(FIRST)]}) == (615, 0)
    assert clock_after(100, "game", {}) == (615, 0)


def test_starting_again_is_a_new_game_and_the_old_one_stays(device, game):
    device.ask("move", game | cell_at(FIRST, A))
    again = device.ask("game", game | {"restart": True})
    assert (again["id"] != game["game"], filled(again), again["can_undo"]) == (True, set(), False)
    device.see(known_grid(FIRST))
    assert device.last("game")["id"] == again["id"]
    assert filled(device.ask("game", game)) == {A}


def test_a_game_that_has_left_memory_is_fetched_and_its_moves_keep_their_order(device, game):
    device.see(known_grid(SECOND))
    device.restart()
    device.held = (FindGame,)
    device.send("move", game | cell_at(FIRST, A))
    device.send("move", game | cell_at(FIRST, B))
    device.send("undo", game)
    device.send("move", {"game": "none"} | cell_at(FIRST, A))
    device.release()
    assert (filled(device.last("game")), device.last("error")["reason_code"]) == ({A}, "unknown_game")


def test_a_new_puzzle_is_a_game_on_no_sheet(device):
    made = device.ask("new", {"kind": "killer", "difficulty": "easy", "size": 4, "seed": 0})
    assert (made["grid"]["kind"], made["result"], device.heard("result")) == ("killer", None, [])
    assert device.ask("hint")["game"] == made["id"]
    device.see(known_grid(generated("killer", size=4)))
    assert (device.last("game")["id"] != made["id"], device.last("game")["grid"]["cages"]) == (
        True,
        made["grid"]["cages"],
    )


@pytest.mark.parametrize("asked", [{"kind": "chess"}, {"difficulty": "evil"}, {"kind": "samurai", "size": 4}, {"x": 1}])
def test_a_puzzle_that_cannot_be_made_is_refused(device, asked):
    assert device.ask("new", asked)["reason_code"] == "bad_payload"


@pytest.mark.parametrize("name", COMMANDS)
def test_no_command_fails_for_want_of_a_payload(device, name):
    device.send(name)
    assert "internal_error" not in [error["reason_code"] for error in device.heard("error")]
