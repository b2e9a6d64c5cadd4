import pytest
from msgspec.structs import replace

from edge.contract.grid import Cell, GridCage, split_rows
from edge.daemon.core.effects import Correct, LoadOutgoing, SaveResult
from edge.puzzle.grids import settle
from edge.reading.results import refused
from tests.support.live import FIRST
from tests.support.puzzles import generated, known_grid, known_result
from tests.support.simulation import cell_at, open_places

A, B = open_places(FIRST)[:2]


@pytest.mark.parametrize("slow", [Correct, SaveResult, LoadOutgoing])
def test_two_at_once_are_both_kept(device, slow):
    original = device.see(known_grid(FIRST))
    device.held = (slow,)
    for place in (A, B):
        device.send("correct", {"id": original.id, "cells": [cell_at(FIRST, place)]})
    device.release()
    givens = split_rows(device.last("result")["grids"][0]["givens"])
    assert [givens[place] for place in (A, B)] == [str(FIRST.solution[place]) for place in (A, B)]
    assert [result["corrects"] for result in device.heard("result")] == [None, original.id, original.id]


def test_one_that_is_sent_after_an_answer_starts_from_the_result_that_it_names(device):
    original = device.see(known_grid(FIRST))
    *_, last = [device.ask("correct", {"id": original.id, "cells": [cell_at(FIRST, place)]}) for place in (A, B)]
    assert last["puzzles"][0]["givens"][A] == "0"


def test_taps_survive_a_correction_and_its_taking_back(device):
    original = device.see(known_grid(FIRST))
    changed = device.ask("correct", {"id": original.id, "cells": [cell_at(FIRST, A)]})
    tapped = device.ask("move", {"game": device.last("game")["id"]} | cell_at(FIRST, B))
    device.ask("correct", {"id": changed["id"], "cells": [cell_at(FIRST, A) | {"symbol": "."}]})
    assert device.last("game")["grid"]["entries"] == tapped["grid"]["entries"]


def test_a_refused_one_holds_up_none_behind_it(device):
    original = device.see(known_grid(FIRST))
    device.held = (Correct,)
    for asked in ({"kind": "samurai"}, {"id": "gone", "kind": "classic"}, {"cells": [cell_at(FIRST, A)]}):
        device.send("correct", {"id": original.id} | asked)
    device.release()
    assert [error["reason_code"] for error in device.heard("error")] == ["bad_correction", "unknown_result"]
    assert device.last("result")["trigger"] == "correction"


@pytest.mark.parametrize("kind", ["classic", "jigsaw"])
def test_one_that_changes_nothing_lifts_no_refusal(device, kind):
    covered = refused(known_grid(generated(kind), doubtful=[Cell(1, 1)]), "covered")
    assert device.ask("correct", {"id": device.see(covered).id, "kind": kind})["status"] == "unreadable"


def test_a_jigsaw_keeps_its_regions_through_another_kind_and_a_restart(device):
    original = device.see(known_grid(generated("jigsaw")))
    classic = device.ask("correct", {"id": original.id, "kind": "classic"})
    device.restart()
    again = device.ask("correct", {"id": classic["id"], "kind": "jigsaw"})
    assert (again["status"], again["grids"][0]["regions"]) == ("solved", original.grids[0].regions)


def test_a_cages_sum_is_corrected(device):
    sound = known_grid(generated("killer"))
    cage, *others = sound.cages
    misread = replace(sound, cages=[GridCage(cage.sum + 1, cage.cells), *others])
    original = device.see(refused(misread, "cages_unclear"))
    cell = {"row": cage.cells[0].row, "col": cage.cells[0].col}
    mended = device.ask("correct", {"id": original.id, "grid": 0, "cages": [{"sum": cage.sum, "cells": [cell]}]})
    assert (mended["status"], mended["grids"][0]["solution"]) == ("solved", settle(sound).solution)
    assert device.last("game")["result"] == mended["id"]


def test_puzzle_counts_in_puzzles_and_grid_in_grids(device):
    page = device.see(known_grid(generated(size=6)), known_grid(FIRST))
    for place in ({}, {"puzzle": 0}, {"grid": 1}):
        answer = device.ask("correct", {"id": page.id, "cells": [cell_at(FIRST, A)]} | place)
        assert answer["puzzles"][0]["givens"][A] == str(FIRST.solution[A])
    assert device.ask("correct", {"id": page.id, "puzzle": 1, "kind": "classic"})["reason_code"] == "bad_correction"


def test_taps_follow_a_puzzle_through_corrections_that_leave_it_unsolved(device):
    original = device.see(known_grid(FIRST))
    game = device.ask("move", {"game": device.last("game")["id"]} | cell_at(FIRST, B))
    broken = device.ask("correct", {"id": original.id, "cells": [cell_at(FIRST, A, is_right=False)]})
    device.ask("correct", {"id": broken["id"], "cells": [cell_at(FIRST, A)]})
    mended = device.last("game")
    assert (broken["status"], mended["left"]) == ("invalid", game["left"] - 1)
    assert mended["grid"]["entries"] == game["grid"]["entries"]


def test_only_a_correction_of_the_cameras_result_reaches_the_live_scanner(device):
    device.in_view, device.sheets = known_result(known_grid(FIRST)), (7,)
    in_view = device.ask("capture")
    upload = device.see(known_grid(FIRST), trigger="upload")
    device.send("correct", {"id": upload.id, "cells": [cell_at(FIRST, A)]})
    assert device.display.corrected == {}
    device.send("correct", {"id": in_view["id"], "cells": [cell_at(FIRST, A)]})
    assert device.display.corrected[7].givens == device.last("result")["grids"][0]["givens"]
