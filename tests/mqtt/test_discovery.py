"""The entities' templates, rendered as Home Assistant renders them. The system tests run Home Assistant itself."""

import json

import msgspec
import pytest
from jinja2.sandbox import ImmutableSandboxedEnvironment
from msgspec.structs import replace

from edge.config.settings import Config, DeviceSettings
from edge.contract.grid import Cell
from edge.contract.result import Result
from edge.daemon.core.paper import new_game
from edge.mqtt.discovery import discovery
from tests.support.puzzles import EVERY_SHAPE, generated, known_grid, known_result, packed

ENTITIES = discovery(Config(device=DeviceSettings(id="pi", name="Hall")))["components"]
FIRST_RELEASE = (
    "snapshot status puzzle solution difficulty last_hint result capture hint reveal auto camera last_error "
    "fps focus temperature_c memory_mb uptime_s waiting dropped"
)
JINJA = ImmutableSandboxedEnvironment()
JINJA.filters["to_json"] = lambda value: json.dumps(value, separators=(",", ":"))


def rendered(topic, payload):
    """Each sensor of the topic, as its state and its attributes."""
    variables = {} if payload is None else {"value_json": json.loads(msgspec.json.encode(payload))}
    sensors = {}
    for key, entity in ENTITIES.items():
        if entity.get("state_topic") == f"sudoku/pi/{topic}":
            state = JINJA.from_string(entity["value_template"]).render(variables)
            attributes = JINJA.from_string(entity.get("json_attributes_template", "{}")).render(variables)
            assert len(state) <= 255 and len(attributes) < 16384
            sensors[key] = (state, json.loads(attributes))
    return sensors


def test_the_first_releases_entities_keep_their_ids_and_meaning():
    assert all(ENTITIES[key]["unique_id"] == f"sudoku-edge-pi-{key}" for key in FIRST_RELEASE.split())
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
    sensors = rendered("game", game.message("check", {}, None))
    assert (sensors["game"][0], sensors["left"][0]) == ("playing", str(game.left))
    assert (sensors["game"][1]["grid"]["givens"], sensors["game"][1]["grid"]["solution"]) == (grid.givens, None)


def test_the_largest_grid_of_a_page_is_shown():
    small = known_grid(generated(), corners=[(0, 0), (9, 0), (9, 9), (0, 9)])
    assert rendered("result", known_result(small, known_grid(generated("windoku")), small))["grid"][0] == "windoku"


def test_a_result_without_a_grid_and_a_cleared_topic_clear_their_entities():
    assert rendered("result", Result(status="no_grid"))["verdict"][0] == "no_grid"
    for topic in ("result", "game", "hint"):
        assert {state for state, _ in rendered(topic, None).values()} == {"None"}


def test_a_long_hint_is_cut_to_fit():
    assert rendered("hint", {"text": "x" * 5000})["last_hint"][0] == "x" * 255
