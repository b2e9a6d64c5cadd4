"""Home Assistant's sensors, with their templates rendered as it renders them. The system tests run the real one."""

import json

import msgspec
from jinja2.sandbox import ImmutableSandboxedEnvironment

from edge.config.settings import Config, DeviceSettings
from edge.mqtt.discovery import discovery

ENTITIES = discovery(Config(device=DeviceSettings(id="pi", name="Hall")))["components"]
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
