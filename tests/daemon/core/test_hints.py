"""Hints, over MQTT and through the button."""

import pytest

from edge.config.hardware import ButtonSettings
from edge.config.settings import Config, RevealSettings
from edge.daemon.core.effects import Capture, FindHint
from edge.daemon.core.events import HintFound
from edge.puzzle.layout import with_digits
from tests.support.live import FIRST, SECOND, look_of
from tests.support.puzzles import generated, known_grid
from tests.support.simulation import cell_at, open_places


@pytest.fixture
def game(device):
    device.config = Config(reveal=RevealSettings("hint"), button=ButtonSettings(enabled=True))
    device.restart()
    device.see(known_grid(FIRST))
    return {"game": device.last("game")["id"]}


def on_screen(device):
    return next(reversed(device.display.slides), None)


def move_of(hint):
    return {"row": hint["place"]["row"], "col": hint["place"]["col"], "symbol": str(hint["place"]["digit"])}


def test_stages_hold_the_digit_back_and_count_as_one_hint(device, game):
    hints = [device.ask("hint", game | {"stage": "next"}) for _ in range(5)]
    assert [(hint["stage"], hint["place"] is not None) for hint in hints] == [
        *((stage, False) for stage in (1, 2, 3)),
        *[(4, True)] * 2,
    ]
    assert {hint["puzzle"] for hint in hints} == {0}
    assert not any("earlier" in hint for hint in hints)
    assert device.ask("hint", game | {"stage": 1})["text"] == hints[0]["text"]
    assert device.last("game")["hints_used"] == 1


def test_a_hint_goes_when_the_board_changes_and_the_next_starts_from_there(device, game):
    first = device.ask("hint", "PRESS")
    assert on_screen(device).text == first["slides"][0]["text"]
    device.send("move", game | move_of(first))
    assert on_screen(device) is None
    assert device.ask("hint")["place"] != first["place"]
    assert device.last("game")["hints_used"] == 2


def test_a_hinted_digit_that_is_read_as_print_does_not_give_the_next_one_away(device, game):
    place = device.ask("hint")["place"]
    written = with_digits(FIRST.givens, [((place["row"] - 1) * 9 + place["col"] - 1, place["digit"])])
    device.see(look_of(givens=written).grid)
    assert device.ask("hint", game | {"stage": "next"})["stage"] == 1


def test_a_wrong_tap_is_pointed_out_first(device, game):
    wrong = cell_at(FIRST, open_places(FIRST)[-1], is_right=False)
    device.send("move", game | wrong)
    hint = device.ask("hint")
    assert (hint["technique"], hint["cells"]) == ("mistake", [{"row": wrong["row"], "col": wrong["col"]}])


def test_a_slow_hint_holds_up_no_move_and_is_for_the_board_as_it_then_stands(device, game):
    device.held = (FindHint,)
    device.send("hint", game)
    assert device.ask("move", game | cell_at(FIRST, open_places(FIRST)[0], is_right=False))["grid"]["mistakes"]
    device.release()
    assert [hint["technique"] for hint in device.heard("hint")] == ["mistake"]


def test_a_hint_that_could_not_be_worked_out_is_an_error_and_can_be_asked_again(device, game):
    device.held = (FindHint,)
    device.send("hint")
    device.happen(HintFound(device.waiting.pop().board, None))
    device.release()
    assert device.last("error")["reason_code"] == "internal_error"
    assert device.ask("hint")["place"]


@pytest.mark.parametrize(
    "payload", ['{"id": 7}', '{"id": "abc"', '{"stage": 9}', '{"puzzle": -1}', "[1]", '{"Stage": 1}', '{"result": "x"}']
)
def test_a_malformed_request_is_an_error_and_gives_nothing_away(device, game, payload):
    assert device.ask("hint", payload)["reason_code"] == "bad_payload"
    assert not device.heard("hint")


def test_a_kind_that_puzzles_cannot_hold_has_hints_too(device):
    result = device.see(known_grid(generated(size=6)))
    hint = device.ask("hint")
    assert (hint["result"], hint["puzzle"], hint["grid"]) == (result.id, None, 0)
    assert hint["place"]


def test_the_screen_wears_no_hint_of_an_upload(device, game):
    device.see(known_grid(SECOND), trigger="upload")
    assert device.ask("hint")["place"]
    assert on_screen(device) is None


def test_with_no_screen_each_press_gives_a_result_and_one_stage(device, game):
    for stage in (1, 2, 3, 4):
        device.button("press", "tap")
        assert device.last("hint")["stage"] == stage
    assert [result["trigger"] for result in device.heard("result")] == ["auto", *["button"] * 4]


def test_presses_that_outrun_the_camera_each_count(device, game):
    device.held = (Capture,)
    device.button("press", "tap", "press", "tap")
    device.release()
    assert [hint["stage"] for hint in device.heard("hint")] == [1, 2]


def test_long_presses_spend_no_hint_and_only_a_hold_shows_the_solution(device, game):
    for _ in range(4):
        device.button("press", "long_press")
    assert device.heard("reveal/state")[-4:] == ["check", "hint", "check", "hint"]
    assert not device.heard("hint")
    device.button("press", "long_press", "hold")
    assert device.display.reveal == "solution"


def test_without_a_button_the_screen_tells_all_but_the_digit_unasked(device):
    device.see(known_grid(FIRST))
    assert on_screen(device) is None
    device.send("reveal/set", "hint")
    assert (on_screen(device).number, on_screen(device).place) == (on_screen(device).count - 1, None)
    assert (device.heard("hint"), device.last("game")["hints_used"]) == ([], 0)


@pytest.mark.parametrize("payload", ['{"game": "GAME", "stag": 1}', '{"stage": 1, "x": 2}', "1", "stage=1", "stage 1"])
def test_a_mistyped_stage_is_refused_and_gives_no_digit(device, game, payload):
    assert device.ask("hint", payload.replace("GAME", game["game"]))["reason_code"] == "bad_payload"


def test_with_no_payload_a_hint_is_about_the_game_in_play_and_not_the_latest_result(device, game):
    device.see(known_grid(SECOND), trigger="upload")
    device.send("game", game)
    assert device.ask("hint")["game"] == game["game"]


def test_a_note_that_has_lost_the_true_digit_is_pointed_out(device, game):
    device.ask("hint", game)
    device.send("move", game | cell_at(FIRST, open_places(FIRST)[0], is_right=False) | {"as": "note"})
    assert device.ask("hint", game)["technique"] == "wrong_note"
