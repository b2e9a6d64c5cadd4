"""What Home Assistant is told about a device: its entities, in one retained message."""

from typing import get_args

from edge import __version__
from edge.config.settings import Config
from edge.contract.games import Occasion
from edge.contract.result import Status
from edge.contract.reveal import Reveal

Entity = dict[str, object]

LONGEST_STATE = 255  # Home Assistant shows "unknown" for a state with more characters.
LONGEST_REASON = 1000  # Its recorder drops attributes of more than 16 kB in all.
MOST_MARKED_CELLS = 60
# A cleared topic has no JSON, and must clear its entities too. `grid` is a game's, or the main one of a result's.
PREAMBLE = (
    "{% set data = value_json | default({}) %}"
    "{% set puzzle = (data.get('puzzles') or [{}])[0] %}"
    "{% set grid = data.grid if data.get('grid') is mapping else (data.get('grids') or [{}])[data.get('main') or 0] %}"
)
PUZZLE_KEYS = (
    "kind",
    "givens",
    "entries",
    "regions",
    "solution",
    "repairs",
    "doubtful",
    "conflicts",
    "mistakes",
)
GRID_KEYS = (
    "kind",
    "status",
    "reason",
    "difficulty",
    "box",
    "symbols",
    "givens",
    "entries",
    "solution",
    "regions",
    "cages",
)
MARKED_CELL_KEYS = "mistakes", "doubtful", "conflicts", "repairs"
GAME_KEYS = "id", "left", "finished", "elapsed_s", "hints_used", "mistakes_made", "unchecked", "result"

# Each of these keys of `status` has a name, a unit and a device class.
GAUGES = {
    "fps": ("Frame rate", "fps", None),
    "focus": ("Focus", None, None),
    "temperature_c": ("Temperature", "°C", "temperature"),
    "memory_mb": ("Memory", "MB", "data_size"),
    "uptime_s": ("Uptime", "s", "duration"),
    "waiting": ("Results waiting", None, None),
    "dropped": ("Results dropped", None, None),
}


def discovery_topic(config: Config) -> str:
    return f"{config.mqtt.discovery_prefix}/device/{config.device_id}/config"


def birth_topics(config: Config) -> set[str]:
    """Where Home Assistant says that it has started. That is a setting of its own, which may not follow the prefix."""
    return {f"{config.mqtt.discovery_prefix}/status", "homeassistant/status"}


def discovery(config: Config) -> dict[str, object]:
    device_id = config.device_id
    base = f"{config.mqtt.prefix}/{device_id}"
    entities = _results(base) | _games(base) | _record(base) | _controls(base) | _diagnostics(base)
    return {
        "device": {
            "identifiers": [f"sudoku-edge-{device_id}"],
            "name": config.device_name,
            "model": "sudoku-edge",
            "sw_version": __version__,
        },
        "origin": {"name": "sudoku-edge", "sw_version": __version__},
        "availability_topic": f"{base}/availability",
        "components": {
            key: {"unique_id": f"sudoku-edge-{device_id}-{key}", **entity} for key, entity in entities.items()
        },
    }


def _results(base: str) -> dict[str, Entity]:
    result = f"{base}/result"
    about = _fields("data", "id", "time", "trigger", "reason_code")
    about["reason"] = f"data.get('reason') and data.reason[:{LONGEST_REASON}]"
    result_id = {"result": "data.get('id')"}
    puzzle = _fields("puzzle", *PUZZLE_KEYS) | result_id
    return {
        "snapshot": _entity("image", "Snapshot", "image", image_topic=f"{base}/snapshot", content_type="image/jpeg"),
        "status": _sensor("Status", "check-circle-outline", result, "data.get('status')") | _attributes(result, about),
        "puzzle": _sensor("Puzzle", "grid", result, "puzzle.get('givens')") | _attributes(result, puzzle),
        "solution": _sensor("Solution", "grid-large", result, "puzzle.get('solution')"),
        "difficulty": _sensor("Difficulty", "gauge", result, "grid.get('difficulty')"),
        "verdict": _sensor("Verdict", "check-circle-outline", result, "data.get('status')"),
        "grid": _sensor("Grid", "grid", result, "grid.get('kind')") | _attributes(result, _grid() | result_id),
        "result": _entity(
            "event",
            "Result",
            "flash",
            state_topic=f"{base}/event",
            event_types=list(get_args(Status)),
        ),
    }


def _games(base: str) -> dict[str, Entity]:
    game = f"{base}/game"
    hint = f"{base}/hint"
    state = "('finished' if data.finished else 'playing') if data else None"
    about_game = _fields("data", *GAME_KEYS) | {"grid": _mapping(_grid())}
    about_hint = _fields("data", "result", "puzzle", "technique", "cells", "place", "game", "stage", "stages")
    return {
        "game": _sensor("Game", "pencil-outline", game, state) | _attributes(game, about_game),
        "left": _sensor("Cells left", "counter", game, "data.get('left')") | {"state_class": "measurement"},
        "mistakes_made": _sensor("Mistakes made", "close-circle-outline", game, "data.get('mistakes_made')")
        | {"state_class": "measurement"},
        "progress": _entity(
            "event", "Progress", "flag-checkered", state_topic=f"{base}/progress", event_types=list(get_args(Occasion))
        ),
        "last_hint": _sensor("Last hint", "lightbulb-on-outline", hint, "data.get('text')")
        | _attributes(hint, about_hint),
    }


def _record(base: str) -> dict[str, Entity]:
    record = f"{base}/record"
    return {
        "games_finished": _sensor("Games finished", "trophy-outline", record, "data.get('finished')")
        | _attributes(record, _fields("data", "flawless"))
        | {"state_class": "total"},
        "streak": _sensor("Streak", "fire", record, "data.get('streak_days')")
        | _attributes(record, _fields("data", "best_streak_days"))
        | {"unit_of_measurement": "d"},
    }


def _grid() -> dict[str, str]:
    """What a card needs to draw a grid of any kind. Rows and columns go without saying."""
    marked = {key: f"grid.get('{key}', [])[:{MOST_MARKED_CELLS}]" for key in MARKED_CELL_KEYS}
    houses = "grid.get('houses', []) | selectattr('role', 'in', ['region', 'extra']) | list"
    shapes = "grid.get('constraints', []) | map(attribute='shapes') | sum(start=[])"
    rules = "grid.get('constraints', []) | map(attribute='words') | unique | list"
    return _fields("grid", *GRID_KEYS) | marked | {"houses": houses, "shapes": shapes, "rules": rules}


def _controls(base: str) -> dict[str, Entity]:
    return {
        "capture": _entity("button", "Capture", "camera", command_topic=f"{base}/cmd/capture"),
        "hint": _entity("button", "Hint", "lightbulb-outline", command_topic=f"{base}/cmd/hint"),
        "nudge": _entity("button", "Nudge", "lightbulb-question-outline", command_topic=f"{base}/cmd/hint")
        | {"payload_press": '{"stage": "next"}'},
        "new_game": _entity("button", "New game", "dice-multiple-outline", command_topic=f"{base}/cmd/new")
        | {"payload_press": '{"kind": "classic", "difficulty": "easy"}'},
        "reveal": _entity("select", "Reveal", "eye-outline", options=list(get_args(Reveal)))
        | _setting(f"{base}/reveal"),
        "auto": _entity("switch", "Auto scan", "scan-helper") | _setting(f"{base}/auto"),
    }


def _diagnostics(base: str) -> dict[str, Entity]:
    status = f"{base}/status"
    error = f"{base}/error"
    entities = {
        "camera": _sensor("Camera", "webcam", status, "data.get('camera')"),
        "storage": _sensor("Storage", "sd", status, "data.get('storage')")
        | _attributes(status, _fields("data", "storage_trouble")),
        "last_error": _sensor("Last error", "alert-circle-outline", error, "data.get('reason')"),
        **{key: _gauge(status, key, *details) for key, details in GAUGES.items()},
    }
    return {key: entity | {"entity_category": "diagnostic"} for key, entity in entities.items()}


def _entity(platform: str, name: str, icon: str, **options: object) -> Entity:
    return {"platform": platform, "name": name, "icon": f"mdi:{icon}", **options}


def _sensor(name: str, icon: str, topic: str, expression: str) -> Entity:
    """A text cut to fit.

    A missing one renders as "None", which Home Assistant takes for unknown.
    """
    template = f"{PREAMBLE}{{{{ (({expression}) | string)[:{LONGEST_STATE}] }}}}"
    return _entity("sensor", name, icon, state_topic=topic, value_template=template)


def _gauge(topic: str, key: str, name: str, unit: str | None, device_class: str | None) -> Entity:
    optional = {"unit_of_measurement": unit, "device_class": device_class}
    return {
        "platform": "sensor",
        "name": name,
        "state_topic": topic,
        "value_template": f"{{{{ value_json.get('{key}') }}}}",
        "state_class": "measurement",
        "suggested_display_precision": 2 if key == "focus" else 0,
        **{option: value for option, value in optional.items() if value},
    }


def _setting(topic: str) -> Entity:
    return {"command_topic": f"{topic}/set", "state_topic": f"{topic}/state"}


def _fields(source: str, *keys: str) -> dict[str, str]:
    return {key: f"{source}.get('{key}')" for key in keys}


def _mapping(expressions: dict[str, str]) -> str:
    return "{" + ", ".join(f"'{key}': {expression}" for key, expression in expressions.items()) + " }"


def _attributes(topic: str, expressions: dict[str, str]) -> Entity:
    template = f"{PREAMBLE}{{{{ {_mapping(expressions)} | to_json }}}}"
    return {"json_attributes_topic": topic, "json_attributes_template": template}
