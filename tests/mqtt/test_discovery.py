"""The entities that Home Assistant is told of."""

import re

import pytest
from msgspec.structs import replace

from edge.contract.games import RecordMessage
from edge.contract.grid import Cell
from edge.contract.puzzles import with_grids
from edge.contract.result import Result
from edge.games.views import message_of
from tests.support.entities import ENTITIES, rendered
from tests.support.games import new_game
from tests.support.packaging import ROOT
from tests.support.puzzles import EVERY_SHAPE, generated, known_grid, known_result, packed

RELEASED = (
    "snapshot status puzzle solution difficulty last_hint result capture hint reveal auto camera last_error "
    "fps focus temperature_c memory_mb uptime_s waiting dropped verdict grid game left nudge storage"
)


def test_the_released_entities_keep_their_ids_and_meaning():
    assert all(ENTITIES[key]["unique_id"] == f"sudoku-edge-pi-{key}" for key in RELEASED.split())
    sensors = rendered("result", known_result(known_grid(generated())))
    states = [sensors[key][0] for key in ("status", "puzzle", "solution")]
    assert states == ["solved", packed(generated().givens), packed(generated().solution)]


@pytest.mark.parametrize(("kind", "size"), [shape for shape in EVERY_SHAPE if shape[1] in (6, 9, 16)])
def test_every_kind_fits_with_every_cell_marked(kind, size):
    grid = known_grid(generated(kind, size=size))
    cells = [Cell.at(place, grid.columns) for place in range(grid.rows * grid.columns)]
    sensors = rendered("result", known_result(replace(grid, doubtful=cells, conflicts=cells, mistakes=cells)))
    assert (sensors["verdict"][0], sensors["grid"][0], sensors["grid"][1]["solution"]) == (
        "solved",
        kind,
        grid.solution,
    )
    game = new_game(grid)
    sensors = rendered("game", message_of(game, "check", 0))
    assert (sensors["game"][0], sensors["left"][0]) == ("playing", str(game.left))
    assert (sensors["game"][1]["grid"]["givens"], sensors["game"][1]["grid"]["solution"]) == (grid.givens, None)


def test_the_main_grid_of_a_page_is_shown():
    small = known_grid(generated(), corners=[(0, 0), (9, 0), (9, 9), (0, 9)])
    page = known_result(small, known_grid(generated("windoku")), small)
    assert rendered("result", page)["grid"][0] == "windoku"
    assert rendered("result", with_grids(replace(page, in_play=2), page.grids))["grid"][0] == "classic"


def test_the_record_gives_the_games_finished_and_the_streak():
    sensors = rendered("record", RecordMessage(finished=12, flawless=5, streak_days=3, best_streak_days=4))
    assert sensors == {"games_finished": ("12", {"flawless": 5}), "streak": ("3", {"best_streak_days": 4})}


def test_the_manual_lists_every_entity_but_the_diagnostic_ones():
    listed = set(re.findall(r"`(\w+)\.kitchen_(\w+)`", (ROOT / "docs/integrations.md").read_text()))
    shown = [entity for entity in ENTITIES.values() if "entity_category" not in entity]
    assert listed == {(entity["platform"], entity["name"].lower().replace(" ", "_")) for entity in shown}


def test_a_result_without_a_grid_and_a_cleared_topic_clear_their_entities():
    assert rendered("result", Result(status="no_grid"))["verdict"][0] == "no_grid"
    for topic in ("result", "game", "hint", "record"):
        assert {state for state, _ in rendered(topic, None).values()} == {"None"}


def test_a_long_hint_is_cut_to_fit():
    assert rendered("hint", {"text": "x" * 5000})["last_hint"][0] == "x" * 255
