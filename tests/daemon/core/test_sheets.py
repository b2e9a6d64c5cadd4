"""Which game a picture belongs to, and what it may do to it."""

from types import SimpleNamespace

import pytest

from edge.contract.grid import Cell, split_rows
from edge.daemon import pictures
from edge.daemon.core.effects import FindGamesOfPuzzle
from edge.daemon.core.events import Looked
from edge.daemon.core.look import CellLook, Look
from edge.puzzle.layout import with_digits
from edge.reading.results import refused
from tests.daemon.core.sheets import FIRST, GIVEN, OPEN, SECOND, A, B, C, filled, pencilled, places
from tests.support.puzzles import generated, known_grid
from tests.support.simulation import cell_at

SOME = OPEN[3:9]


def shown(device, *grids):
    device.see(*grids)
    return device.last("game")


def tap(device, place, **changes):
    return device.ask("move", {"game": device.last("game")["id"]} | cell_at(FIRST, place) | changes)


def printed(givens, **changes):
    return known_grid(SimpleNamespace(rules=FIRST.rules, givens=givens), **changes)


def look(device, cells, sheet=1, puzzle=FIRST, is_in_play=True):
    every = tuple(cells.get(place, CellLook("blank")) for place in range(81))
    device.happen(Looked(Look(sheet, known_grid(puzzle), every, is_in_play)))
    return device.last("game")


def right(place, ink=1):
    return CellLook("symbol", str(FIRST.solution[place]), ink)


def wrong(place, ink=1):
    return CellLook("symbol", str(FIRST.solution[place] % 9 + 1), ink)


def test_pencil_and_taps_are_moves_in_one_game(device):
    first = shown(device, pencilled())
    tap(device, A)
    assert filled(shown(device, pencilled(*SOME, B))) == {A, B, *SOME}
    rubbed = shown(device, pencilled(*SOME, C))
    assert (rubbed["id"], filled(rubbed)) == (first["id"], {A, C, *SOME})


def test_two_copies_and_a_blank_one_are_three_games_and_each_result_opens_its_own(device):
    copies = [pencilled(*OPEN), pencilled(*OPEN[3:], wrong=(A, B, C)), pencilled()]
    results = [device.see(copy) for copy in copies]
    device.restart()
    games = [device.ask("game", {"id": result.id, "grid": 0}) for result in results]
    assert [game["grid"]["entries"] for game in games] == [copy.entries for copy in copies]
    assert [shown(device, copy)["id"] for copy in copies] == [game["id"] for game in games]
    assert [item["games"] for item in device.ask("history")["results"][:2:-1]] == [[game["id"]] for game in games]


def test_a_blank_copy_shows_nobody_a_game_that_was_finished_by_taps(device):
    game = {"game": shown(device, pencilled())["id"]}
    device.ask("move", game | {"cells": [cell_at(FIRST, place) for place in OPEN]})
    assert filled(shown(device, pencilled())) == set()
    assert device.ask("game", game)["finished"]


def test_a_finished_copy_does_not_fill_in_a_game_of_taps(device):
    shown(device, pencilled())
    mine = tap(device, A)
    assert shown(device, pencilled(*OPEN))["id"] != mine["id"]


def test_a_mark_or_two_in_common_do_not_let_a_finished_copy_fill_in_a_game_of_taps(device):
    shown(device, pencilled(B, C))
    mine = tap(device, A)
    assert shown(device, pencilled(*OPEN))["id"] != mine["id"]


HIDDEN = {"doubtful": [Cell.at(A)], "unseen": [Cell.at(A)]}


@pytest.mark.parametrize(
    "answers",
    [
        printed(FIRST.solution),
        printed(with_digits(FIRST.solution, [(A, 0)]), **HIDDEN),
        pencilled(*OPEN, typeset_entries=True),
        pencilled(*OPEN[1:], typeset_entries=True, **HIDDEN),
    ],
)
def test_a_page_of_answers_touches_no_game(device, answers):
    mine = shown(device, pencilled(*SOME))
    result = device.see(answers)
    assert device.heard("game") == [mine]
    assert device.ask("game", {"id": result.id})["reason_code"] == "complete"


@pytest.mark.parametrize("written", [(), SOME, OPEN[:-5]])
@pytest.mark.parametrize("misread", [(), (OPEN[-1],)])
def test_answers_of_which_one_is_missed_or_misread_fill_in_no_game(device, monkeypatch, written, misread):
    monkeypatch.setattr(pictures, "handwriting", lambda *_: [dict.fromkeys(written, b"sample")])
    mine = shown(device, pencilled(*written))
    monkeypatch.setattr(pictures, "handwriting", lambda *_: [{}])
    device.see(pencilled(*OPEN[:-1], wrong=misread, typeset_entries=True))
    assert device.ask("game", {"game": mine["id"]})["grid"] == mine["grid"]


def test_screenshots_of_one_game_in_an_app_are_one_game(device):
    counts = (0, len(OPEN) // 3, 2 * len(OPEN) // 3, len(OPEN) - 1)
    games = [shown(device, pencilled(*OPEN[:count], typeset_entries=count > 0)) for count in counts]
    assert (len({game["id"] for game in games}), games[-1]["left"]) == (1, 1)


def test_glare_and_then_a_clear_look_do_not_bring_back_a_digit_that_a_tap_mended(device):
    shown(device, pencilled(*SOME, wrong=[A]))
    mended = tap(device, A)
    for glare in (pencilled(*SOME, doubtful=[Cell.at(A)]), pencilled(*SOME, wrong=[A], doubtful=[Cell.at(A)])):
        assert shown(device, glare)["grid"] == shown(device, pencilled(*SOME, wrong=[A]))["grid"] == mended["grid"]


def test_new_ink_outranks_a_tap_and_an_undo_brings_the_tap_back(device):
    shown(device, pencilled(*SOME))
    tapped = tap(device, A)
    assert places(shown(device, pencilled(*SOME, wrong=[A]))["grid"]["mistakes"]) == {A}
    assert device.ask("undo", {"game": tapped["id"]})["grid"] == tapped["grid"]
    assert shown(device, pencilled(*SOME, wrong=[A]))["grid"] == tapped["grid"]


def test_a_doubtful_digit_over_an_earlier_one_is_not_called_checked(device):
    shown(device, pencilled(*SOME, A))
    game = shown(device, pencilled(*SOME, wrong=[A], doubtful=[Cell.at(A)]))
    assert (places(game["grid"]["doubtful"]), game["checked"], game["unchecked"]) == ({A}, len(SOME), 1)
    assert tap(device, A)["unchecked"] == 0
    assert device.ask("undo", {"game": game["id"]})["grid"] == game["grid"]


@pytest.mark.parametrize(("chance_by_ink", "doubtful"), [(0.2, {A}), (0.8, set())])
def test_the_solution_s_help_does_not_pass_an_overwritten_digit_for_the_earlier_one(device, chance_by_ink, doubtful):
    """The reader gives the right digit for an unclear one, even if the ink looks more like another."""
    shown(device, pencilled(*OPEN[:-1]))
    confidence = [chance_by_ink if place == A else 0.99 for place in range(81)]
    game = shown(device, pencilled(*OPEN, doubtful=[Cell.at(A)], confidence=confidence))
    assert (places(game["grid"]["doubtful"]), game["finished"]) == (doubtful, not doubtful)


def test_a_hidden_cell_changes_nothing_and_is_counted_as_unchecked(device):
    before = shown(device, pencilled(*SOME, A))
    hidden = [Cell.at(A), Cell.at(B)]
    game = shown(device, pencilled(*SOME, wrong=[A], doubtful=hidden, unseen=hidden))
    assert (game["grid"], places(game["unseen"]), game["unchecked"]) == (before["grid"], {A, B}, 2)


def test_a_symbol_that_the_puzzle_lacks_is_a_mistake(device):
    game = shown(device, pencilled(*OPEN[1:], misfits=[Cell.at(A)], mistakes=[Cell.at(A)]))
    assert (game["finished"], places(game["grid"]["mistakes"]), A in filled(game)) == (False, {A}, False)
    assert tap(device, A)["finished"]


@pytest.mark.parametrize("is_hidden_first", [True, False])
def test_a_given_under_a_thumb_is_a_given(device, is_hidden_first):
    whole = with_digits(FIRST.solution, [(A, 0), (B, 0)])
    looks = [printed(whole), printed(with_digits(whole, [(GIVEN, 0)]), doubtful=[Cell.at(GIVEN)])]
    first, second = [shown(device, grid) for grid in (looks[::-1] if is_hidden_first else looks)]
    assert (second["id"], second["grid"]["givens"], second["left"]) == (first["id"], looks[0].givens, 2)


def test_pen_that_is_taken_for_print_costs_no_move(device):
    shown(device, pencilled())
    mine = tap(device, A)
    shown(device, printed(with_digits(FIRST.givens, [(B, FIRST.solution[B])])))
    game = shown(device, pencilled(B))
    assert (game["id"], filled(game)) == (mine["id"], {A, B})


def test_another_puzzle_with_the_solution_of_a_finished_one_is_a_new_game(device):
    finished = shown(device, pencilled(*OPEN))
    other = shown(device, printed(with_digits(FIRST.solution, [(GIVEN, 0)])))
    assert (other["id"] == finished["id"], other["left"]) == (False, 1)


def test_the_second_grid_of_a_page_is_listed_once_it_is_written_in_and_its_first_result_opens_it(device):
    small = {"corners": [(0, 0), (9, 0), (9, 9), (0, 9)]}
    page = device.see(pencilled(**small), known_grid(SECOND))
    assert [game["result_grid"] for game in device.heard("game")] == [1]
    assert len(device.ask("games")["games"]) == 1
    written = shown(device, pencilled(A, **small), known_grid(SECOND))
    assert (filled(written), len(device.ask("games")["games"])) == ({A}, 2)
    assert device.ask("game", {"id": page.id, "grid": 0})["id"] == written["id"]


def test_a_result_s_id_alone_means_the_first_of_puzzles_unless_that_is_no_sudoku(device):
    six = known_grid(generated(size=6), corners=[(0, 0), (999, 0), (999, 999), (0, 999)])
    for nine, meant in ((pencilled(), 1), (refused(pencilled(), "no_boxes"), 0)):
        assert device.ask("game", {"id": device.see(six, nine).id})["result_grid"] == meant


# Corrections.


def test_a_correction_holds_while_the_page_is_unchanged_and_is_no_mistake_of_the_players(device):
    result = device.see(pencilled(*SOME, wrong=[A]))
    device.ask("correct", {"id": result.id, "cells": [cell_at(FIRST, A) | {"as": "entry"}]})
    game = shown(device, pencilled(*SOME, wrong=[A]))
    assert (game["grid"]["mistakes"], game["mistakes_made"], filled(game)) == ([], 0, {A, *SOME})


def test_mending_a_reading_does_not_start_the_clock(device):
    result = device.see(pencilled(*SOME, wrong=[A]))
    game = {"game": device.last("game")["id"]}
    device.ask("correct", {"id": result.id, "cells": [cell_at(FIRST, A) | {"as": "entry"}]})
    for command in ("game", "undo", "redo"):
        device.now += 60
        answer = device.ask(command, game)
        assert (answer["elapsed_s"], answer["clock_stops_in_s"]) == (0, 0)


def test_a_better_or_worse_look_at_the_same_ink_does_not_start_the_clock(device):
    for grid in (pencilled(*SOME, A, doubtful=[Cell.at(A)]), pencilled(*SOME, A)) * 2:
        assert shown(device, grid)["clock_stops_in_s"] == 0
    shown(device, pencilled(*SOME, wrong=[A], doubtful=[Cell.at(A)]))
    assert shown(device, pencilled(*SOME, A, B))["clock_stops_in_s"] > 0


@pytest.mark.parametrize("written", [(), SOME])
def test_after_starting_again_the_result_and_its_corrections_go_with_the_sheet(device, written):
    """A sheet with no ink on it goes with the new attempt."""
    result = device.see(pencilled(*written))
    old = tap(device, A)
    new = device.ask("game", {"game": old["id"], "restart": True})
    device.restart()
    of_sheet = old if written else new
    assert device.ask("game", {"id": result.id})["id"] == of_sheet["id"]
    device.ask("correct", {"id": result.id, "cells": [cell_at(FIRST, B)]})
    assert (device.last("game")["id"], device.last("game")["left"]) == (of_sheet["id"], of_sheet["left"] - 1)


@pytest.mark.parametrize("role", ["entry", "given"])
@pytest.mark.parametrize("undo_by", ["game", "id"])
@pytest.mark.parametrize("redo_by", ["game", "id"])
def test_a_correction_is_undone_and_redone_exactly_in_its_game_and_its_result(device, role, undo_by, redo_by):
    def state():
        device.restart()
        return device.last("game")["grid"], device.last("result")["grids"]

    def names(key):
        return {key: device.last("game" if key == "game" else "result")["id"]}

    device.see(pencilled(*SOME, wrong=[A], doubtful=[Cell.at(A)]))
    before = state()
    device.ask("correct", names("id") | {"cells": [cell_at(FIRST, A) | {"as": role}]})
    after = state()
    assert after[0] != before[0]
    for _ in range(2):
        device.ask("undo", names(undo_by))
        assert state() == before
        assert (device.last("game")["can_undo"], device.last("result")["undo_to"]) == (False, None)
        device.ask("redo", names(redo_by))
        assert state() == after
    assert not device.heard("error")


def test_corrections_of_a_refused_reading_are_undone_one_by_one_doubts_included(device):
    original = device.see(refused(pencilled(doubtful=[Cell.at(A), Cell.at(GIVEN)]), "unclear"))
    results = [device.last("result")]
    for cell in (cell_at(FIRST, A, is_right=False), cell_at(FIRST, A) | {"symbol": "."}):
        results.append(device.ask("correct", {"id": results[-1]["id"], "cells": [cell]}))
    assert device.ask("history", {"id": original.id})["results"][0]["id"] == results[-1]["id"]
    undone = results.pop()
    for earlier in reversed(results):
        undone = device.ask("undo", {"id": undone["id"]})
        assert (undone["grids"], undone["status"]) == (earlier["grids"], earlier["status"])
    assert device.ask("undo", {"id": undone["id"]})["reason_code"] == "nothing_to_undo"


# The live scanner's looks.


def test_a_followed_sheet_keeps_its_game_whatever_is_rubbed_out_and_makes_no_result(device):
    game = look(device, {place: right(place) for place in SOME})
    cleared = look(device, {place: CellLook("blank", ink=2) for place in SOME})
    assert (cleared["id"], filled(cleared), device.heard("result")) == (game["id"], set(), [])


def test_a_sheet_that_comes_back_finds_its_game_in_the_store(device):
    game = look(device, {place: right(place) for place in SOME})
    device.see(known_grid(SECOND))
    device.restart()
    device.held = (FindGamesOfPuzzle,)
    look(device, {place: right(place, 0) for place in SOME}, sheet=7)
    look(device, {place: right(place, 0) for place in SOME} | {A: right(A)}, sheet=7)
    device.release()
    assert (device.last("game")["id"], filled(device.last("game"))) == (game["id"], {A, *SOME})


def test_a_tap_gives_way_when_the_ink_is_rewritten_and_not_to_notes_or_a_hand(device):
    look(device, {A: wrong(A)})
    tap(device, A)
    tapped = tap(device, B)
    assert look(device, {A: CellLook("unseen"), B: CellLook("blank", ink=1)})["grid"] == tapped["grid"]
    assert look(device, {A: wrong(A), B: CellLook("blank", ink=1)})["grid"] == tapped["grid"]
    assert places(look(device, {A: wrong(A, ink=2), B: CellLook("blank", ink=1)})["grid"]["mistakes"]) == {A}


def test_only_a_guess_by_ink_alone_is_offered_to_the_player(device):
    device.send("reveal/set", "check")
    game = shown(device, pencilled(*SOME, A, doubtful=[Cell.at(A)]))
    assert split_rows(game["grid"]["entries"])[A] == "."
    assert device.store.game(game["id"]).guess(A) is None
    look(device, {place: right(place) for place in SOME} | {A: CellLook("unsure", "4")})
    assert device.store.game(game["id"]).guess(A) == "4"


def test_the_game_in_play_is_the_sheet_that_was_last_written_in(device):
    left = look(device, {})
    assert look(device, {}, sheet=2, puzzle=SECOND, is_in_play=False) == left
    other = look(device, {}, sheet=2, puzzle=SECOND)
    assert device.ask("hint", {"stage": 1})["game"] == other["id"] != left["id"]


def test_two_blank_copies_side_by_side_are_two_games(device):
    left = look(device, {})
    look(device, {}, sheet=2, is_in_play=False)
    assert look(device, {A: right(A)}, sheet=2)["id"] != left["id"]


def test_the_game_in_play_is_the_same_after_a_restart(device):
    page = (pencilled(A, corners=[(0, 0), (9, 0), (9, 9), (0, 9)]), known_grid(SECOND))
    shown(device, *page)
    in_play = shown(device, *page)
    device.restart()
    assert (device.ask("game")["id"], in_play["result_grid"]) == (in_play["id"], 1)


def test_two_full_copies_never_settle_each_other_s_doubts(device):
    one, other = (shown(device, pencilled(*OPEN, doubtful=[Cell.at(place)])) for place in (A, B))
    assert (one["id"] != other["id"], other["finished"], places(other["grid"]["doubtful"])) == (True, False, {B})
    assert shown(device, pencilled(*OPEN))["finished"]
