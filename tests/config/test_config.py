import re
import tomllib
from pathlib import Path

import msgspec
import pytest

from edge.config import board
from edge.config import settings as config
from edge.config.settings import Config, ConfigError, load_config
from scripts.reference import GENERATED, ROOT


@pytest.fixture
def load(tmp_path):
    def load(text, **overrides):
        path = tmp_path / "config.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_config(path, overrides)

    return load


@pytest.mark.parametrize("name", GENERATED)
def test_generated_files_match_the_structs(name):
    assert (ROOT / name).read_text() == GENERATED[name](), "run: python -m scripts.reference"


def test_the_shipped_file_shows_the_defaults(load):
    shipped = (ROOT / "deploy/config.toml").read_text()
    uncommented, keys = re.subn(r"(?m)^# (\w+ = )", r"\1", shipped)
    assert keys == sum(len(getattr(Config(), section).__struct_fields__) for section in Config.__struct_fields__)
    assert load(shipped) == load(uncommented) == Config()


def test_every_key_of_a_released_config_file_loads_with_its_value():
    path = Path(__file__).with_name("released.toml")
    loaded = msgspec.json.decode(msgspec.json.encode(load_config(path)))
    written = tomllib.loads(path.read_text())
    assert sum(map(len, written.values())) > 30
    assert {name: {key: loaded[name][key] for key in keys} for name, keys in written.items()} == written


def test_paths_may_start_at_the_home_folder(load, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    load("[device]\nstate_dir = '~/state'\n[model]\nfolder = '~/networks'")
    assert load_config("~/config.toml").model_folder == tmp_path / "networks"
    assert load_config("~/config.toml").state_dir == tmp_path / "state"


def test_with_no_file_given_the_installed_one_is_read_if_there_is_one(tmp_path, monkeypatch):
    monkeypatch.setattr(config, "INSTALLED_CONFIG", tmp_path / "installed.toml")
    assert load_config() == Config()
    config.INSTALLED_CONFIG.write_text("[device]\nid = 'hall'")
    assert load_config().device_id == "hall"


def test_flags_override_the_file(load):
    loaded = load("[device]\nid = 'file'\nname = 'Hall'", **{"device.id": "flag", "device.name": None})
    assert (loaded.device_id, loaded.device_name) == ("flag", "Hall")
    with pytest.raises(ConfigError, match=r'command line: \[device\] id = "a/b" is not allowed'):
        load("", **{"device.id": "a/b"})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_as_editors_save_them(load, encoding, newline):
    assert load(f'[device]{newline}name = "Küche"{newline}'.encode(encoding)).device_name == "Küche"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[mqtt]\nbrokr = 'x'", "[mqtt] has no key 'brokr'. Did you mean broker?"),
        ("[mqtt]\nrotation = 90", "If it is meant for [camera], move it there"),
        ("[mqtt]\nhost = 'hub'", "[mqtt] has no key 'host'. Use one of: broker, "),
        ("[display]\nzzz = 1", "use one of: device"),
        ("[MQTT]", "there is no section [MQTT]. Did you mean mqtt?"),
        ("broker = 'x'", "'broker' stands outside any section. Move it under [mqtt]"),
        ("[[mqtt]]", "mqtt is a section"),
        ("[camera]\nrotation = 45", "rotation = 45 is not allowed. Use one of 0, 90, 180, 270"),
        ("[camera]\nfps = nan", "fps = NaN is not allowed. Use a number (at least 1, at most 60)"),
        ("[camera]\ncrop = [10, 10, 90, 90]", "Use four numbers from 0 to 1"),
        ("[camera]\ncrop = [0.2, 0.8]", "Use four numbers from 0 to 1"),
        ("[camera]\ncrop = [0.2, 0.2, 0.2, 0.2]", "[camera] crop keeps too little"),
        ("[reveal]\nlocked = 'true'", "Use true or false, without quotes"),
        ("[mqtt]\nprefix = 'a/#'", "no + or #"),
        ("[mqtt]\nbroker = 'http://x'", "must look like mqtt://HOST:PORT"),
        ("[mqtt]\nca_file = 'ca.pem'", "begin its address with mqtts://"),
        ("[mqtt]\nbroker = mqtt://x", "Invalid value (at line 2, column 10). Write each key once"),
        ("[device]\nname = \u201cHall\u201d", "in plain quotes"),
        ("[device] # a\u00a0b\nname =\u00a0'Hall'", "Line 2 has a no-break space"),
        ("[mqtt]\n[mqtt]", "Cannot declare ('mqtt',) twice"),
        (b"\x81\x8d\xff", "Save it again as UTF-8"),
        pytest.param(b"#" * (2**20 + 1), "over 1 MB", id="huge"),
    ],
)
def test_a_mistake_is_refused_with_its_name_and_the_remedy(load, text, message):
    with pytest.raises(ConfigError, match=re.escape(message)):
        load(text)


@pytest.mark.parametrize(
    "text",
    [
        "[mqtt]\npassword = 73519",
        "[mqtt]\npassword = '73519'",
        "[mqtt]\npasword = '73519'",
        "[mqtt]\npassword = 73519x",
        "[mqtt]\nbroker = 'mqtt://me:73519@'",
        "[dashboard]\npassword = ['73519']",
    ],
)
def test_refusals_never_quote_a_password(load, text):
    with pytest.raises(ConfigError) as refusal:
        load(text)
    assert "73519" not in str(refusal.value)


def test_a_printed_config_holds_no_password(load):
    text = "[mqtt]\nbroker = 'mqtt://me:73519@pi'\npassword = '73519'\n[dashboard]\npassword = '73519'"
    assert "73519" not in repr(load(text))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ConfigError, match=r"cannot read .*absent\.toml: No such file"):
        load_config(tmp_path / "absent.toml")


def test_copies_of_one_card_get_the_ids_of_their_boards(tmp_path):
    serial = tmp_path / "sys/firmware/devicetree/base/serial-number"
    serial.parent.mkdir(parents=True)
    for number in ("a3e2f1c4", "5b7d9e01"):
        serial.write_text(f"10000000{number}\0")
        assert board.board_id(tmp_path) == number
    serial.write_text("0000000000000000\0")
    assert re.fullmatch("(?!0{8})[0-9a-f]{8}", board.board_id(tmp_path))


def test_state_goes_to_the_user_s_folder_where_the_service_has_none(tmp_path, monkeypatch):
    monkeypatch.delenv("STATE_DIRECTORY", raising=False)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    monkeypatch.setattr(board, "INSTALLED_STATE", tmp_path / "installed")
    assert Config().state_dir == tmp_path / "sudoku-edge"
    board.INSTALLED_STATE.mkdir()
    assert Config().state_dir == tmp_path / "installed"
    monkeypatch.setenv("STATE_DIRECTORY", "/from/systemd")
    assert Config().state_dir == Path("/from/systemd")
