"""`sudoku-edge doctor`, with a real broker and daemon. Stand-ins play the Pi's firmware and pins."""

import shutil
import sys

import cv2
import msgspec
import pytest

from edge.cli.main import main
from edge.config import board
from edge.hardware import gpio
from edge.tools.doctor import system as doctor_system
from tests.support.broker import Broker
from tests.support.daemon import Daemon
from tests.tools.doctor.conftest import says


def test_a_sound_installation_passes(doctor, broker, photo):
    report = doctor("config,model,camera,focus,broker,disk", mqtt={"broker": broker.url}, camera={"source": photo})
    assert [finding.split()[0] for finding in report.values()] == ["ok"] * 6, report


def test_a_bad_config_is_named_and_the_rest_is_still_checked(doctor):
    report = doctor("config,model,screen", camera={"sauce": "x"})
    assert says(report["config"], "fail", "sauce")
    assert says(report["model"], "ok")
    assert says(report["screen"], "skip", "configuration")


def test_the_text_report_gives_the_remedy(tmp_path, capsys):
    assert main(["doctor", "--config", str(tmp_path / "none.toml"), "--only", "config"]) == 1
    finding, remedy, _, summary = capsys.readouterr().out.splitlines()
    assert finding.startswith("FAIL  config")
    assert (remedy.split()[0], summary) == ("->", "To mend: config.")


def test_a_broken_library_is_a_finding(doctor, monkeypatch):
    monkeypatch.setitem(sys.modules, "edge.reading.pipeline", None)
    assert says(doctor("model")["model"], "fail", "edge.reading.pipeline", "Install again")


def test_a_folder_of_networks_that_cannot_be_used_is_named(doctor, tmp_path):
    assert says(doctor("model", model={"folder": tmp_path / "absent"})["model"], "fail", "absent", "[model]")
    assert says(doctor("model")["model"], "ok")


def test_a_missing_camera(doctor, tmp_path):
    report = doctor("camera,focus", camera={"source": tmp_path / "gone.jpg"})
    assert says(report["camera"], "fail", "gone.jpg", "[camera]")
    assert says(report["focus"], "skip")


def test_a_missing_library_is_not_blamed_on_the_cable(doctor, monkeypatch):
    monkeypatch.setitem(sys.modules, "picamera2", None)
    assert says(doctor("camera")["camera"], "fail", "python3-picamera2", "--system-site-packages")


def test_blur_and_an_empty_view(doctor, photo):
    cv2.imwrite(str(photo), cv2.GaussianBlur(cv2.imread(str(photo)), (0, 0), 4))
    assert says(doctor("focus", camera={"source": photo})["focus"], "fail", "blurred", "lens")
    cv2.imwrite(str(photo), cv2.imread(str(photo)) * 0)
    assert says(doctor("focus", camera={"source": photo})["focus"], "warn", "nothing in view")


def test_a_running_daemon_is_asked_about_its_camera(doctor, broker, photo, tmp_path):
    config = {"mqtt": {"broker": broker.url}, "device": {"id": "test"}, "camera": {"source": tmp_path / "held"}}
    with Daemon(broker, tmp_path / "daemon", photo):
        broker.record().wait("+/+/status", lambda message: message.json["camera"] == "ok")
        assert says(doctor("camera", **config)["camera"], "ok", "running daemon")
    assert says(doctor("camera", **config)["camera"], "fail", "held")  # its last status is not believed


def test_broker_trouble_is_told_apart(doctor, tmp_path):
    assert says(doctor("broker")["broker"], "fail", "cannot reach", "running")
    with Broker(tmp_path / "broker", username="ann", password="right", tls=True) as broker:
        good = msgspec.structs.asdict(broker.settings)
        assert says(doctor("broker", mqtt=good)["broker"], "ok")
        refused = doctor("broker", mqtt=good | {"password": "hunter2"})["broker"]
        assert says(refused, "fail", "refused us", "password")
        assert "hunter2" not in refused
        assert says(doctor("broker", mqtt=good | {"ca_file": ""})["broker"], "fail", "not trusted")
        assert says(doctor("broker", mqtt={"broker": broker.url.replace("mqtts", "mqtt")})["broker"], "fail")


def test_pins(doctor, monkeypatch, tmp_path):
    on = {"enabled": True}
    assert says(doctor("gpio")["gpio"], "skip")
    assert says(doctor("gpio", led=on | {"chip": tmp_path / "none"})["gpio"], "fail", "[led]")
    monkeypatch.setattr(gpio, "line_user", lambda line: {17: gpio.CONSUMER, 4: "w1-gpio"}.get(line.pin))
    assert says(doctor("gpio", button=on, led=on)["gpio"], "ok", "17", "27")
    assert says(doctor("gpio", button=on, led=on | {"pin": 4})["gpio"], "fail", "w1-gpio")


def test_the_screen(doctor, tmp_path):
    screen = tmp_path / "fb0"
    assert says(doctor("screen", display={"device": screen})["screen"], "warn", "video=")
    screen.write_bytes(bytes(1280 * 720 * 2))
    assert says(doctor("screen", display={"device": screen})["screen"], "ok", "1280 x 720, 16 bits")
    screen.write_text("not a screen")
    assert says(doctor("screen", display={"device": screen})["screen"], "fail", "/dev/fb0")


def test_the_disk(doctor, monkeypatch, photo):
    assert says(doctor("disk", device={"state_dir": photo / "below"})["disk"], "fail", "cannot write")
    nearly_full = shutil.disk_usage(photo)._replace(free=5 * 10**6)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: nearly_full)
    assert says(doctor("disk")["disk"], "fail", "only 5 MB")


@pytest.mark.parametrize(
    ("answer", "degrees", "expected"),
    [
        ("throttled=0x0", 50, ("ok",)),
        ("throttled=0x50005", 50, ("fail", "power supply")),
        ("throttled=0x50000", 50, ("warn", "dipped")),
        ("throttled=0x0", 83, ("warn", "heat sink")),
        ("VCHI initialization failed", None, ("skip",)),
    ],
)
def test_power(doctor, tools, monkeypatch, answer, degrees, expected):
    tools("vcgencmd", f"echo {answer}")
    monkeypatch.setattr(board, "temperature_c", lambda: degrees)
    assert says(doctor("power")["power"], *expected)


@pytest.mark.parametrize(
    ("shown", "state"),
    [("not-found\nSubState=dead", "skip"), ("loaded\nSubState=failed", "fail"), ("loaded\nSubState=running", "ok")],
)
def test_the_service(tools, shown, state):
    tools("systemctl", f"echo 'LoadState={shown}\nNRestarts=0\nStatusText=Camera ok'")
    assert doctor_system.judge_unit(doctor_system.read_unit()).state == state


@pytest.mark.parametrize(
    ("restricted", "log", "is_named"),
    [
        ("yes", "ERROR Process Failed to unshare execution context: Operation not permitted", True),
        ("yes", "ERROR IPCPipe Failed to start proxy worker process", True),
        ("yes", "No camera found", False),
        ("no", "ERROR IPCPipe Failed to start proxy worker process", False),
    ],
)
def test_a_camera_that_the_sandbox_blocks(doctor, service, tools, restricted, log, is_named):
    service(RestrictNamespaces=restricted)
    tools("journalctl", f"[[ $* == *_SYSTEMD_INVOCATION_ID=this-run* ]] && echo '{log}'")
    assert says(doctor("camera")["camera"], "fail", "not signed", "RestrictNamespaces=no") == is_named


def test_a_store_that_was_set_aside_is_pointed_out(doctor, tmp_path):
    (tmp_path / "state").mkdir()
    (tmp_path / "state/pi.sqlite3.damaged-1").touch()
    assert says(doctor("disk")["disk"], "warn", "pi.sqlite3.damaged-1")
