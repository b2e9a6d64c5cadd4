"""The configuration: each section is a struct that declares its keys, defaults, bounds and descriptions."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, field

from edge.config import board
from edge.config.broker import MqttSettings
from edge.config.file import ConfigError, build, read_toml
from edge.config.hardware import ButtonSettings, CameraSettings, DisplaySettings, LedSettings
from edge.contract.reveal import Reveal
from edge.contract.topics import DEVICE_ID

__all__ = ["INSTALLED_CONFIG", "Config", "ConfigError", "DashboardSettings", "load_config"]

INSTALLED_CONFIG = Path("/etc/sudoku-edge/config.toml")


class AutoSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """When a puzzle in view is published without being asked for."""

    forget_after_s: Annotated[
        float, Meta(ge=0, le=86400, description="A puzzle out of view for this many seconds is published again")
    ] = 10.0
    give_up_after_s: Annotated[
        float, Meta(ge=0.1, le=600, description="A grid that holds still this many seconds unsolved is published")
    ] = 3.0


class DeviceSettings(Struct, frozen=True, forbid_unknown_fields=True):
    id: Annotated[
        str,
        Meta(
            description="The id in topics: up to 64 letters, digits, - and _. Empty takes it from the board's serial",
            pattern=rf"^({DEVICE_ID})?\Z",
        ),
    ] = ""
    name: Annotated[str, Meta(description="The name on dashboards. Empty is Sudoku and the id", max_length=64)] = ""
    state_dir: Annotated[
        str,
        Meta(description="Where results are kept. Empty is /var/lib/sudoku-edge, else ~/.local/state/sudoku-edge"),
    ] = ""


class RevealSettings(Struct, frozen=True, forbid_unknown_fields=True):
    mode: Annotated[
        Reveal, Meta(description="What is shown until someone changes it: solution, check (mistakes only) or hint")
    ] = "solution"
    locked: Annotated[bool, Meta(description="Hold that mode against MQTT and the button, for a kiosk")] = False


class ModelSettings(Struct, frozen=True, forbid_unknown_fields=True):
    folder: Annotated[str, Meta(description="A folder of networks to read with. Empty is the shipped ones")] = ""


class HistorySettings(Struct, frozen=True, forbid_unknown_fields=True):
    max_results: Annotated[
        int, Meta(description="How many results are kept, those waiting for the broker included", ge=1, le=5000)
    ] = 1000


class DashboardSettings(Struct, frozen=True, forbid_unknown_fields=True):
    host: Annotated[
        str, Meta(description="The address to listen on. Any but loopback needs a password", min_length=1)
    ] = "127.0.0.1"
    port: Annotated[int, Meta(description="The port to listen on", ge=0, le=65535)] = 8080
    password: Annotated[str, Meta(description="The password that the page asks for")] = ""
    allowed_hosts: Annotated[
        tuple[str, ...], Meta(description="Other names under which the page may be opened, such as a proxy's")
    ] = ()

    def __repr__(self) -> str:
        return f"DashboardSettings({self.host}:{self.port})"


class Config(Struct, frozen=True, forbid_unknown_fields=True):
    device: DeviceSettings = field(default_factory=DeviceSettings)
    mqtt: MqttSettings = field(default_factory=MqttSettings)
    camera: CameraSettings = field(default_factory=CameraSettings)
    auto: AutoSettings = field(default_factory=AutoSettings)
    model: ModelSettings = field(default_factory=ModelSettings)
    reveal: RevealSettings = field(default_factory=RevealSettings)
    display: DisplaySettings = field(default_factory=DisplaySettings)
    button: ButtonSettings = field(default_factory=ButtonSettings)
    led: LedSettings = field(default_factory=LedSettings)
    history: HistorySettings = field(default_factory=HistorySettings)
    dashboard: DashboardSettings = field(default_factory=DashboardSettings)

    @property
    def device_id(self) -> str:
        return self.device.id or board.board_id()

    @property
    def device_name(self) -> str:
        return self.device.name or f"Sudoku {self.device_id}"

    @property
    def state_dir(self) -> Path:
        return board.expanded(self.device.state_dir) if self.device.state_dir else board.default_state_dir()

    @property
    def model_folder(self) -> Path | None:
        """None stands for the shipped networks."""
        return board.expanded(self.model.folder) if self.model.folder else None


def load_config(path: Path | str | None = None, overrides: Mapping[str, object] | None = None) -> Config:
    """Read the file, or with none given the installed one if this user may. Raises ConfigError.

    `overrides` are flags, as {"mqtt.broker": value}; those that are None were not given.
    """
    if path is None and os.access(INSTALLED_CONFIG, os.R_OK):
        path = INSTALLED_CONFIG
    table = {} if path is None else read_toml(board.expanded(str(path)))
    flags = {name: value for name, value in (overrides or {}).items() if value is not None}
    return build(Config, table, str(path), flags)
