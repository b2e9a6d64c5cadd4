"""A Trixie card from flash.sh, in a VM: real cloud-init, systemd, picamera2, GPIO line, framebuffer and SSH.

The tests share one VM, since a boot is too slow to give each its own. Any of them can be run alone.
"""

import base64
import io
import json
import re
import shutil
import subprocess
import tomllib
import urllib.error
import urllib.request
import zipfile

import cv2
import pytest
from PIL import Image

from edge.config.broker import MqttSettings
from edge.reading.pipeline import scan_image
from edge.render.scene import sample_scenes
from tests.support.broker import Recorder
from tests.support.packaging import ROOT, altered_wheel, run
from tests.support.puzzles import packed
from tests.system.machine import (
    HOSTNAME,
    PATIENCE_S,
    RIGS,
    SCRIPTS,
    SECRETS,
    USER,
    WIFI,
    Pi,
    boot_partition,
    flash,
    need,
    patiently,
)

pytestmark = [pytest.mark.system, pytest.mark.timeout(2 * PATIENCE_S)]

CONFIG = "/etc/sudoku-edge/config.toml"
ON_TRIAL = "test -e /run/systemd/system/sudoku-edge-dashboard.service"
# Faults that the installer's first test cannot see.
CRASHES = {
    "edge/cli/run.py": """
def serve(config, _):
    for store in config.state_dir.glob("*.sqlite3"):
        store.write_text("a format of its own")
    raise RuntimeError("broken on purpose")
"""
}
IS_BLIND = {"edge/hardware/picamera.py": "def _find_camera(): raise CameraError('blind on purpose')"}


@pytest.fixture(scope="module")
def scene():
    """The photo and puzzle that the camera sees: one that a player has started."""
    return next((photo, puzzle) for name, photo, puzzle in sample_scenes((1280, 720)) if name == "started")


@pytest.fixture(scope="module")
def new_pi(tmp_path_factory, wheel, scene):
    """On its first boot, with no libraries to be had."""
    need("qemu-system-x86", "openssh-client")
    pi = Pi(tmp_path_factory.mktemp("vm"))
    cv2.imwrite(str(pi.shared / "frames/0.jpg"), scene[0])
    flash("trixie", pi.card, wheel, "--ssh-key", f"{pi.key}.pub", "--hdmi", "--button", "--led", PI_PASSWORD="")
    assert b"DASHBOARD_PASSWORD=" in boot_partition(pi.card)
    try:
        pi.power_on()
        yield pi
    finally:
        pi.power_off()
        pi.card.unlink()


@pytest.fixture(scope="module")
def pi(new_pi):
    """Set up. The libraries come only after the setup has failed once, and has said why on the boot partition."""
    new_pi.wait_for("grep -qs 'is the network up' /boot/firmware/sudoku-edge-setup.txt")
    run(SCRIPTS / "build-wheels.sh", "3.13", "x86_64", RIGS / "wheels")
    shutil.copytree(RIGS / "wheels", new_pi.shared / "wheels", dirs_exist_ok=True)
    new_pi.wait_for("test ! -e /var/lib/sudoku-edge-setup")
    return new_pi


@pytest.fixture
def installed(pi):
    """The version that runs before the test."""
    return pi.sudo("basename $(readlink /opt/sudoku-edge/current)").partition("-")[0]


@pytest.fixture
def heard(pi):
    """A client of the VM's own Mosquitto, with the login that the installer made."""
    mqtt = tomllib.loads(pi.sudo(f"cat {CONFIG}"))["mqtt"]
    settings = MqttSettings(f"mqtt://127.0.0.1:{pi.ports[1883]}", mqtt["username"], mqtt["password"])
    with Recorder(settings, ("sudoku/#",)) as recorder:
        yield recorder


def status(heard, **wanted):
    """The next status with these values, not counting a retained one."""

    def is_wanted(message):
        return not message.retain and wanted.items() <= message.json.items()

    return heard.wait("+/+/status", is_wanted, heard.mark(), PATIENCE_S).json


def press(pi, heard):
    heard.sync()
    newest = max((message.json["seq"] for message in heard.messages("+/+/result")), default=0)
    pi.sudo("gpio-sim press 17")

    def is_ours(message):
        return message.json["trigger"] == "button" and message.json["seq"] > newest

    return heard.wait("+/+/result", is_ours, timeout=PATIENCE_S).json


def update_command(pi, wheel, checkout=ROOT):
    return [checkout / "deploy/update.sh", "--ssh-config", pi.ssh_config, "--wheel", wheel, "pi"]


def assert_runs(pi, heard, version):
    assert status(heard, camera="ok", version=version)
    assert pi.sudo("readlink /opt/sudoku-edge/current").startswith(f"/opt/sudoku-edge/releases/{version}-")
    assert pi.unit("FragmentPath") == "/usr/local/lib/systemd/system/sudoku-edge.service"


def test_cloud_init_sets_the_name_the_login_and_the_wifi(pi):
    pi.wait_for("test -e /run/cloud-init/result.json")
    assert json.loads(pi.sudo("cat /run/cloud-init/result.json"))["v1"]["errors"] == []
    assert pi.sudo("echo $SUDO_USER@$(uname -n)") == f"{USER}@{HOSTNAME}"
    assert pi.sudo(f"cat ~{USER}/.ssh/authorized_keys") == pi.key.with_suffix(".pub").read_text().strip()
    assert {"spi", "i2c", "render"} <= set(pi.sudo(f"id -nG {USER}").split())
    assert pi.sudo("nmcli radio wifi") == "enabled"
    assert "passwordauthentication no" in pi.sudo("sshd -T")
    wifi = "uuid $(nmcli -g UUID,TYPE connection | sed -n 's/:802-11-wireless//p')"
    fields = "802-11-wireless.ssid,802-11-wireless-security.psk"
    shown = pi.sudo(f"LC_ALL=C.UTF-8 nmcli --show-secrets --escape no -g {fields} connection show {wifi}; echo end")
    assert shown.splitlines() == [WIFI, SECRETS["WIFI_PASSWORD"], "end"]


def test_the_setup_retries_until_the_libraries_can_be_had(pi):
    assert f"http://{HOSTNAME}.local:8080/" in pi.sudo("journalctl -u sudoku-edge-setup")
    assert pi.sudo("systemctl is-active sudoku-edge sudoku-edge-dashboard mosquitto").split() == ["active"] * 3


def test_no_password_is_left_on_the_boot_partition_or_in_the_journal(pi):
    mqtt_password = tomllib.loads(pi.sudo(f"cat {CONFIG}"))["mqtt"]["password"]
    left = boot_partition(pi.card).decode(errors="replace") + pi.sudo("journalctl --no-pager")
    for trace in (mqtt_password, "$d ", "$h `b`"):  # parts of the Wi-Fi's and the dashboard's that no quoting changes
        assert trace not in left
    assert pi.sudo("ls /boot/firmware").split() == ["cmdline.txt", "issue.txt", "meta-data", "sudoku-edge-wifi.txt"]
    assert "userconfig" not in pi.sudo("cat /boot/firmware/cmdline.txt; ls /etc/systemd/system/multi-user.target.wants")


def test_the_services_are_unprivileged_and_sandboxed(pi):
    for unit in ("sudoku-edge", "sudoku-edge-dashboard"):
        exposure = re.search(r"exposure level for \S+ ([\d.]+)", pi.sudo(f"systemd-analyze security {unit}"))[1]
        print(unit, "exposure", exposure)
        assert float(exposure) <= 3.0
        assert pi.sudo(f"stat -c %u /proc/{pi.unit('MainPID', unit)}") != "0"


def test_the_broker_and_the_dashboard_want_their_passwords(pi):
    page = urllib.request.Request(f"http://127.0.0.1:{pi.ports[8080]}/api/devices", headers={"Host": HOSTNAME})
    pi.wait_for("ss -ltn | grep -q :8080")
    with pytest.raises(urllib.error.HTTPError, match="401"):
        urllib.request.urlopen(page)
    page.add_header("Authorization", "Basic " + base64.b64encode(f":{SECRETS['DASHBOARD_PASSWORD']}".encode()).decode())
    assert len(patiently(lambda: json.load(urllib.request.urlopen(page))["devices"], "the device to be listed")) == 1
    anonymous = pi.sudo("touch /tmp/empty.toml; sudoku-edge doctor --config /tmp/empty.toml --only broker", check=False)
    assert "refused us" in anonymous


def test_a_button_press_turns_a_camera_frame_into_a_result(pi, heard, scene):
    status(heard, camera="ok")
    result = press(pi, heard)
    assert (result["status"], result["width"], result["height"]) == ("solved", 1280, 720)
    assert result["puzzles"][0]["solution"] == packed(scene[1].solution)
    pi.wait_for("test $(gpio-sim read 27) = 1")  # the LED
    assert pi.unit("StatusText").startswith("Camera ok")


def test_a_pdf_is_read_inside_the_sandbox(pi, heard, scene, tmp_path):
    Image.fromarray(scene[0][..., ::-1]).save(tmp_path / "page.pdf")
    device = heard.wait("+/+/status").topic.removesuffix("/status")
    heard.publish(f"{device}/cmd/scan/pdf", (tmp_path / "page.pdf").read_bytes())
    result = heard.wait("+/+/result", lambda message: message.json["request"] == "pdf", timeout=PATIENCE_S).json
    assert result["status"] == "solved", result["reason"]


def test_the_screen_shows_the_answer_on_the_page(pi, scene):
    """Read back by our own reader: the page's givens, with most of the solution beside them."""

    def shows_the_answer():
        screen = pi.screenshot()
        cv2.imwrite(str(RIGS / "hdmi.jpg"), screen)
        for puzzle in scan_image(screen).puzzles:
            cells = zip(puzzle.givens, puzzle.entries, packed(scene[1].solution), strict=True)
            return sum(answer in (given, entry) for given, entry, answer in cells) >= 70
        return False

    patiently(shows_the_answer, f"the answer; see {RIGS}/hdmi.jpg")
    assert pi.sudo("cat /sys/class/tty/tty0/active") == "tty9"


def test_the_doctor_is_content(pi):
    report = [json.loads(line) for line in pi.sudo("sudoku-edge doctor --json").splitlines()]
    assert {line["check"] for line in report if line["state"] != "ok"} == {"power"}, report


def test_the_trial_uses_the_real_devices_and_the_bundle_holds_no_password(pi, heard):
    press_until_heard = "(while sleep 5; do gpio-sim press 17; done) >/dev/null 2>&1 & trap 'kill $!' EXIT"
    lines = pi.sudo(f"{press_until_heard}; sudoku-edge doctor --json --only config --trial --bundle /tmp/bug.zip")
    print(lines)
    states = {line["check"]: line["state"] for line in map(json.loads, lines.splitlines())}
    assert {check for check, state in states.items() if state != "ok"} == {"picture", "led"}  # Nobody looked at those.
    assert {"reading", "button", "speed"} <= states.keys()
    status(heard, camera="ok")
    with zipfile.ZipFile(io.BytesIO(base64.b64decode(pi.sudo("base64 /tmp/bug.zip")))) as bundle:
        assert b"Connected to" in bundle.read("logs/sudoku-edge.txt")
        everything = b"".join(map(bundle.read, bundle.namelist())).decode(errors="replace")
    for trace in (tomllib.loads(pi.sudo(f"cat {CONFIG}"))["mqtt"]["password"], "$h `b`"):
        assert trace not in everything


def test_a_bad_config_stops_the_dashboard_for_good(pi):
    pi.sudo(f"cp -p {CONFIG} /tmp/good.toml; echo 'prot = 1' >>{CONFIG}; systemctl restart sudoku-edge-dashboard")
    try:
        pi.wait_for("systemctl is-failed sudoku-edge-dashboard")
        assert pi.unit("NRestarts", "sudoku-edge-dashboard") == "0"
    finally:
        pi.sudo(f"cp -p /tmp/good.toml {CONFIG}; systemctl restart sudoku-edge-dashboard")


def test_a_missing_camera_is_a_state_and_is_found_when_it_comes(pi, heard):
    pi.sudo("touch /run/camera-missing; systemctl restart sudoku-edge")
    try:
        started = pi.unit("InvocationID")
        first = status(heard, camera="down")
        assert press(pi, heard)["reason_code"] == "camera_down"
        assert "ribbon cable" in pi.sudo("sudoku-edge doctor --only camera", check=False)
        patiently(lambda: status(heard, camera="down")["uptime_s"] > first["uptime_s"] + 35, "a watchdog period")
        assert pi.unit("StatusText").startswith("Camera down")
    finally:
        pi.sudo("rm /run/camera-missing")
    status(heard, camera="ok")
    assert pi.unit("InvocationID") == started


def test_the_watchdog_ends_a_hang(pi, heard):
    status(heard, camera="ok")
    hung = pi.unit("InvocationID")
    pi.sudo("touch /run/camera-hangs")
    try:
        status(heard, camera="down")
        pi.wait_for("journalctl -u sudoku-edge | grep -q 'Watchdog timeout'")
    finally:
        pi.sudo("rm /run/camera-hangs")
    status(heard, camera="ok")
    assert pi.unit("InvocationID") != hung
    assert "dispatch_or_hang" in pi.sudo("journalctl -u sudoku-edge")  # the log says where it hung


def test_an_update_over_ssh_keeps_the_config(pi, heard, wheel, tmp_path):
    config = pi.sudo(f"cat {CONFIG}")
    assert "Updated: pi" in run(*update_command(pi, altered_wheel(wheel, tmp_path, "90"))).stdout
    assert_runs(pi, heard, "90")
    assert pi.sudo(f"cat {CONFIG}") == config
    assert len(pi.sudo("ls -d /opt/sudoku-edge/releases/* /var/tmp/sudoku-edge.*", check=False).split()) == 1


@pytest.mark.parametrize(
    ("fault", "evidence"), [(CRASHES, "broken on purpose"), (IS_BLIND, "fail now: camera")], ids=["crashes", "is-blind"]
)
def test_a_broken_update_is_rolled_back(pi, heard, installed, wheel, tmp_path, fault, evidence):
    failed = run(*update_command(pi, altered_wheel(wheel, tmp_path, "91", fault)), check=False)
    assert failed.returncode == 1
    assert evidence in failed.stdout
    assert f"rolled back to {installed}-" in failed.stderr
    assert_runs(pi, heard, installed)
    assert not re.search("damaged|trial", pi.sudo("ls /var/lib/sudoku-edge"))


def test_an_update_that_is_killed_is_rolled_back(pi, heard, installed, wheel, tmp_path):
    with subprocess.Popen(update_command(pi, altered_wheel(wheel, tmp_path, "92")), stdin=subprocess.DEVNULL) as update:
        pi.wait_for(ON_TRIAL)
        pi.sudo("kill -KILL $(cat /run/sudoku-edge-install.lock)")
        assert update.wait() == 1
    pi.wait_for(f"! {ON_TRIAL}")
    assert_runs(pi, heard, installed)


def test_after_a_power_cut_in_an_update_the_old_release_starts_at_boot(pi, heard, installed, wheel, scene, tmp_path):
    before = press(pi, heard)
    with subprocess.Popen(update_command(pi, altered_wheel(wheel, tmp_path, "93")), stdin=subprocess.DEVNULL):
        pi.sudo("printf 'name = Elsewhere\\npassword = open sesame' >/boot/firmware/sudoku-edge-wifi.txt")
        pi.wait_for(f"{ON_TRIAL} && sync")
        pi.power_off()
    pi.power_on()
    assert_runs(pi, heard, installed)
    after = press(pi, heard)
    assert after["puzzles"][0]["solution"] == packed(scene[1].solution)
    assert after["seq"] > before["seq"]
    # The same boot took the Wi-Fi's new password.
    assert (
        pi.sudo("nmcli --show-secrets -g 802-11-wireless-security.psk connection show sudoku-edge-wifi")
        == "open sesame"
    )
    assert b"open sesame" not in boot_partition(pi.card)
    pi.sudo("nmcli connection delete sudoku-edge-wifi")
