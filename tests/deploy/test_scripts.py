"""What can be shown of the scripts and units without installing anything. tests/system/ runs them for real."""

import base64
import re
import shutil
import sys
import tarfile
import tomllib

import pytest

from edge.config.settings import load_config
from edge.contract.messages import MAX_UPLOAD_BYTES
from tests.deploy.conftest import script
from tests.support.packaging import ROOT, run

SCRIPTS = ("install.sh", "flash.sh", "update.sh")


def test_shellcheck_is_content():
    found = [path for folder in ("deploy", "scripts/rigs") for path in (ROOT / folder).rglob("*.sh")]
    assert len(found) > len(SCRIPTS)
    run("shellcheck", "--external-sources", *found, cwd=ROOT)


@pytest.mark.parametrize("name", SCRIPTS)
def test_help_and_usage_errors(name):
    helped = script(name, "--help")
    assert (helped.returncode, "--dry-run" in helped.stdout) == (0, True)
    for mistake, message in {"--dry-rnu": "unknown option --dry-rnu", "--wheel": "--wheel needs a value"}.items():
        refused = script(name, "--dry-run", mistake)
        assert (refused.returncode, message in refused.stderr) == (2, True)


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd's tools")
@pytest.mark.parametrize("unit", ["sudoku-edge.service", "sudoku-edge-dashboard.service"])
def test_the_units_are_sandboxed(unit):
    run("systemd-analyze", "security", "--offline=true", "--threshold=30", ROOT / "deploy" / unit)


@pytest.mark.parametrize("name", ["sudoku-edge.service", "sudoku-edge-dashboard.service"])
def test_a_service_waits_for_no_network_and_is_not_restarted_on_a_bad_config(name):
    unit = (ROOT / "deploy" / name).read_text()
    assert not re.search(r"(?m)^(After|Wants|Requires)=.*(mosquitto|network-online)", unit)
    assert "\nRestartPreventExitStatus=2\n" in unit


def test_the_installed_broker_takes_the_largest_upload_in_base64():
    limit = re.search(r"max_packet_size (\d+)", (ROOT / "deploy/lib/mosquitto.conf").read_text())[1]
    assert int(limit) > len(base64.encodebytes(bytes(MAX_UPLOAD_BYTES))) + 1000


def test_the_sandbox_hides_no_device():
    unit = (ROOT / "deploy/sudoku-edge.service").read_text()
    assert not re.search(r"(?m)^(PrivateDevices|DeviceAllow|DevicePolicy|ProtectClock|DynamicUser)=", unit)


@pytest.mark.parametrize(("options", "plan"), [([], "run one inference"), (["--purge"], "remove the configuration")])
def test_a_dry_install_only_talks(tools, tmp_path, options, plan):
    tools("dpkg", "echo arm64")
    for changer in ("apt-get", "systemctl", "systemd-sysusers", "install", "mktemp", "rm", "ln", "mv", "userdel"):
        tools(changer, f"echo {changer} >>{tmp_path}/changed; exit 1")
    done = script("install.sh", "--dry-run", "--broker", "mqtt://hub", *options)
    assert done.returncode == 0, done.stderr
    assert all(line.startswith("Would: ") for line in done.stdout.splitlines())
    assert plan in done.stdout
    assert not (tmp_path / "changed").exists()


def test_a_given_broker_is_noticed_whatever_follows_it(tools):
    """More than a pipe holds, so that a search which stops at the first match always stops too soon."""
    tools("dpkg", "echo arm64")
    done = script("install.sh", "--dry-run", "--broker", "mqtt://hub", *["--broker-user", "a" * 50_000] * 8)
    assert (done.returncode, "mosquitto" in done.stdout.lower()) == (0, False), done.stderr


def test_a_32_bit_system_is_told_what_to_flash(tools):
    tools("dpkg", "echo armhf")
    done = script("install.sh", "--dry-run")
    assert (done.returncode, "flash the 64-bit" in done.stderr) == (1, True)


def test_one_dead_host_does_not_stop_the_others(tools, tmp_path, wheel):
    receive = f"cat >{tmp_path}/sent.tar.gz; echo /var/tmp/sudoku-edge.abc123"
    install = f'echo "${{@: -2:1}}" >>{tmp_path}/installed'
    tools("ssh", f'case "$*" in *"-- dead "*) exit 255;; *mktemp*) {receive};; *) {install};; esac')
    assert "Would: update dead" in script("update.sh", "--dry-run", "one", "dead").stdout
    assert not (tmp_path / "sent.tar.gz").exists()
    done = script("update.sh", "--wheel", wheel, "one", "dead", "ann@two")
    assert (done.returncode, done.stderr) == (1, "update.sh: not updated: dead\n")
    assert (tmp_path / "installed").read_text().split() == ["one", "ann@two"]
    with tarfile.open(tmp_path / "sent.tar.gz") as sent:
        assert {f"./{wheel.name}", "./deploy/install.sh", "./deploy/locks/python3.13.txt"} <= set(sent.getnames())


def configure(path, *options, **env):
    run(sys.executable, ROOT / "deploy/lib/configure.py", path, *options, env=env)
    return load_config(path)


def test_options_become_a_config_that_the_daemon_accepts(tmp_path):
    path, secret = shutil.copy(ROOT / "deploy/config.toml", tmp_path), "a'b\"c $d \\1 \\g<0> é 😀"
    options = ("--broker", "mqtt://hub", "--broker-user", "ann", "--hdmi", "--button", "--led", "--open-dashboard")
    config = configure(path, *options, BROKER_PASSWORD=secret, DASHBOARD_PASSWORD=secret * 2)
    assert (config.mqtt.broker, config.mqtt.username, config.mqtt.password) == ("mqtt://hub", "ann", secret)
    assert (config.dashboard.host, config.dashboard.password) == ("0.0.0.0", secret * 2)
    assert (config.display.device, config.button.enabled, config.led.enabled) == ("/dev/fb0", True, True)
    moved = configure(path, "--broker", "mqtt://other")
    assert (moved.mqtt.username, moved.mqtt.password, moved.dashboard) == ("", "", config.dashboard)


@pytest.mark.parametrize(
    ("option", "value"),
    [
        *(("--camera", source) for source in ("picamera", "1", "/dev/video0", "/dev/v4l/by-id/usb-C270-video-index0")),
        *(("--camera", source) for source in ("rtsp://camera.lan:8554/live?size=2&x='", "http://[fd00::1]/capture")),
        ("--camera", "rtsps://camera.lan:7441/key"),
        *(("--broker", broker) for broker in ("mqtts://hub.example.", "ws://hub:9001", "wss://hub/mqtt")),
    ],
)
def test_what_the_installer_accepts_the_daemon_accepts(tools, tmp_path, option, value):
    tools("dpkg", "echo arm64")
    done = script("install.sh", "--dry-run", "--broker", "mqtt://hub", option, value)
    assert done.returncode == 0, done.stderr
    config = configure(shutil.copy(ROOT / "deploy/config.toml", tmp_path), option, value)
    assert value in (config.camera.source, config.mqtt.broker)


@pytest.mark.parametrize("button", ["", "[button]", "[button] # mine\n# enabled = false\n enabled=false\n"])
def test_the_rest_of_an_edited_config_is_kept(tmp_path, button):
    path, mine = tmp_path / "config.toml", "# my notes\n[led]\nenabled = false # broken\n"
    path.write_text(mine + button)
    configure(path, "--button")
    assert path.read_text().startswith(mine)
    assert tomllib.loads(path.read_text()) == {"led": {"enabled": False}, "button": {"enabled": True}}
