"""A Bookworm card from flash.sh, in a chroot: firstrun.sh, then the real installer with the real apt and pip.

The tests are the steps of one story, and run in order.
"""

import json
import re
import shutil
import tomllib

import pytest

from tests.support.packaging import ROOT, altered_wheel, run, write_scene
from tests.system.machine import HOSTNAME, SECRETS, USER, WIFI, Chroot, flash

pytestmark = [pytest.mark.system, pytest.mark.timeout(3600)]

CONFIG, SETUP = "/etc/sudoku-edge/config.toml", "/etc/systemd/system/sudoku-edge-setup.service"
REPORT = "/boot/firmware/sudoku-edge-setup.txt"
ENABLED = "etc/systemd/system/multi-user.target.wants"
INSTALL = "/root/deploy/install.sh"
BROKER_USER = 'o\'brien "the" $USER'
NUMPY = "-c 'import numpy; print(numpy.__version__, numpy.__file__)'"

LOCKED = set(re.findall(r"(?m)^\S+==\S+", (ROOT / "deploy/locks/python3.11.txt").read_text()))


@pytest.fixture(scope="module")
def pi(tmp_path_factory, wheel):
    folder = tmp_path_factory.mktemp("bookworm")
    broker = ("--broker", "mqtt://127.0.0.1:1884", "--broker-user", BROKER_USER)
    flash("bookworm", folder / "card.img", wheel, *broker, "--camera", "/dev/video0")
    pi = Chroot(folder / "card.img", folder / "root")
    shutil.copytree(pi.root / "boot/firmware/sudoku-edge/deploy", pi.root / "root/deploy")
    shutil.copy(wheel, pi.root / "root")
    pi.run(f"chmod +x /boot/firmware/firstrun.sh {INSTALL}")  # as everything is on a FAT partition
    pi.run(re.search(r"systemd\.run=(\S+)", pi.read("/boot/firmware/cmdline.txt"))[1])
    yield pi
    shutil.rmtree(folder)


def start_setup_unit(pi, check=True):
    return pi.run(re.search(r"ExecStart=(.*)", pi.read(SETUP))[1], check=check)


def installed_libraries(pi):
    listed = pi.run("/opt/sudoku-edge/current/bin/python -m pip list --local --format freeze --exclude sudoku-edge")
    return set(listed.stdout.lower().replace("_", "-").split())


def test_the_name_and_the_login_arrive_intact(pi):
    assert pi.read("/etc/hostname") == f"{HOSTNAME}\n"
    assert pi.run("getent passwd 1000").stdout == f"{USER}:x:1000:1000::/home/{USER}:/bin/bash\n"
    hashed = pi.run(f"getent shadow {USER}").stdout.split(":")[1]
    again = run("openssl", "passwd", "-6", "-salt", hashed.split("$")[2], "-stdin", input=SECRETS["PI_PASSWORD"])
    assert again.stdout.strip() == hashed
    assert "sudo" in pi.run(f"id -nG {USER}").stdout.split()
    assert (pi.root / ENABLED / "ssh.service").is_symlink()


def test_network_manager_reads_the_wifi_as_it_was_typed(pi):
    path = "/etc/NetworkManager/system-connections/wifi.nmconnection"
    rewrite = 'nmcli --offline connection modify "$@" <' + path
    same = 'wifi.ssid "$NAME" wifi-sec.psk "$KEY"'
    as_read = pi.run(f"set -- connection.id wifi; {rewrite}").stdout
    as_typed = pi.run(f"set -- {same}; {rewrite}", NAME=WIFI, KEY=SECRETS["WIFI_PASSWORD"]).stdout
    assert "psk=" in as_read
    assert re.sub("uuid=.*", "", as_read) == re.sub("uuid=.*", "", as_typed)
    assert pi.run(f"stat -c %a {path}").stdout == "600\n"


def test_the_radio_is_switched_on(pi):
    assert "WirelessEnabled=true" in pi.read("/var/lib/NetworkManager/NetworkManager.state")
    assert pi.run("cat /var/lib/systemd/rfkill/*:wlan").stdout == "0\n"


def test_the_boot_partition_is_left_clean(pi):
    left = sorted(path.name for path in (pi.root / "boot/firmware").iterdir())
    assert left == ["cmdline.txt", "issue.txt", "sudoku-edge-wifi.txt"]
    assert pi.read("/boot/firmware/cmdline.txt").endswith("rootwait cfg80211.ieee80211_regdom=GB\n")


def test_without_a_network_the_setup_fails_and_stays_scheduled(pi):
    failed = start_setup_unit(pi, check=False)
    assert failed.returncode == 1
    assert re.search("The cause\n.*is the network up", pi.read(REPORT))
    assert (pi.root / ENABLED / "sudoku-edge-setup.service").is_symlink()


def test_with_a_network_it_installs_the_service_and_removes_itself(pi):
    pi.plug_in()
    printed = start_setup_unit(pi).stdout
    config = tomllib.loads(pi.read(CONFIG))
    login = {"username": BROKER_USER, "password": SECRETS["BROKER_PASSWORD"]}
    assert config["mqtt"] == {"broker": "mqtt://127.0.0.1:1884", **login}
    assert config["dashboard"] == {"host": "0.0.0.0", "password": SECRETS["DASHBOARD_PASSWORD"]}
    assert pi.run(f"stat -c '%a %U %G' {CONFIG}").stdout == "640 root sudoku-edge\n"
    assert not any(secret in printed for secret in SECRETS.values())
    ours = sorted(path.name for path in (pi.root / ENABLED).glob("sudoku*"))
    assert ours == ["sudoku-edge-dashboard.service", "sudoku-edge-wifi.service", "sudoku-edge.service"]
    assert not (pi.root / "var/lib/sudoku-edge-setup").exists()
    assert not (pi.root / "usr/sbin/mosquitto").exists()
    assert not (pi.root / REPORT[1:]).exists()
    assert config["camera"] == {"source": "/dev/video0"}
    assert installed_libraries(pi) == LOCKED


def test_apts_numpy_is_left_alone_and_the_model_runs_on_it(pi):
    ours = pi.run(f"/opt/sudoku-edge/current/bin/python {NUMPY}").stdout
    assert ours == pi.run(f"python3 {NUMPY}").stdout
    assert "/usr/lib/python3/dist-packages/" in ours
    solution = write_scene(pi.root / "tmp/photo.jpg")
    result = json.loads(pi.run("sudoku-edge scan --json /tmp/photo.jpg").stdout)
    assert result["puzzles"][0]["solution"] == solution


def test_repeating_it_needs_no_network_and_changes_only_what_is_asked(pi):
    pi.unplug()
    pi.run(f"echo '# mine' >>{CONFIG}")
    before = pi.read(CONFIG)
    pi.run(f"{INSTALL} --wheel /root/*.whl")
    assert pi.read(CONFIG) == before
    pi.run(f"{INSTALL} --wheel /root/*.whl --button")
    assert tomllib.loads(pi.read(CONFIG)) == tomllib.loads(before) | {"button": {"enabled": True}}
    assert len(list((pi.root / "opt/sudoku-edge/releases").iterdir())) == 1


def test_a_release_that_cannot_read_a_page_is_not_switched_to(pi, wheel):
    broken = altered_wheel(wheel, pi.root / "tmp", "99", {"edge/reading/pipeline.py": "import no_such_library"})
    before = pi.run("sudoku-edge --version; ls /opt/sudoku-edge/releases").stdout
    failed = pi.run(f"{INSTALL} --wheel /tmp/{broken.name}", check=False)
    assert failed.returncode == 1
    assert "no_such_library" in failed.stdout
    assert pi.run("sudoku-edge --version; ls /opt/sudoku-edge/releases").stdout == before
    pi.run("sudoku-edge doctor --only model")  # the files that the two shared are unharmed


def test_a_wheel_that_needs_more_than_the_lock_has_is_refused(pi, wheel):
    needy = altered_wheel(wheel, pi.root / "tmp", "98", requirement="no-such-library")
    failed = pi.run(f"{INSTALL} --wheel /tmp/{needy.name}", check=False)
    assert failed.returncode == 1
    assert "requires no-such-library" in failed.stderr


def test_an_edited_wifi_file_becomes_a_profile_that_network_manager_reads(pi):
    assert (pi.root / ENABLED / "sudoku-edge-wifi.service").is_symlink()
    form = pi.root / "boot/firmware/sudoku-edge-wifi.txt"
    form.write_text(form.read_text().replace("\npassword =", "\npassword = open sesame"))
    pi.run(re.search(r"ExecStart=(.*)", pi.read("/usr/local/lib/systemd/system/sudoku-edge-wifi.service"))[1])
    profile = "/etc/NetworkManager/system-connections/sudoku-edge-wifi.nmconnection"
    as_read = pi.run(f"nmcli --offline connection modify connection.id wifi <{profile}; rm {profile}").stdout
    assert "psk=open sesame\n" in as_read
    assert "sesame" not in form.read_text()


def test_uninstall_keeps_the_config_and_purge_does_not(pi):
    pi.run(f"{INSTALL} --uninstall")
    assert pi.run("find /opt /usr/local /etc -name '*sudoku*'").stdout.split() == ["/etc/sudoku-edge"]
    pi.run(f"{INSTALL} --purge")
    assert pi.run("find /opt /usr/local /etc /var -name '*sudoku*'; grep -r sudoku /etc/passwd || :").stdout == ""


def test_from_a_checkout_with_no_options_it_sets_up_a_broker(pi, wheel):
    pi.plug_in()
    shutil.copytree(wheel.parent / "source", pi.root / "root", dirs_exist_ok=True)
    assert ".local:8080/" in pi.run(INSTALL).stdout
    pi.unplug()  # the broker gets a loopback of its own
    script = """ip link set lo up; install -d -o mosquitto /run/mosquitto /var/log/mosquitto
        mosquitto -c /etc/mosquitto/mosquitto.conf &
        while kill -0 $! && ! ss -ltn | grep -q :1883; do sleep 0.1; done
        sudoku-edge doctor --only broker"""
    pi.run(script)
    settings = "/etc/mosquitto/conf.d/sudoku-edge.conf"
    current = pi.read(settings)
    change = "sed -i 's/^persistence true/persistence false/'"
    pi.run(f"{change} {settings} /opt/sudoku-edge/current/deploy/lib/mosquitto.conf; {INSTALL} --wheel /root/*.whl")
    assert pi.read(settings) == current  # The last release's settings are renewed,
    pi.run(f"{change} {settings}; {INSTALL} --wheel /root/*.whl")
    assert "persistence false" in pi.read(settings)  # and the owner's are not.
    anonymous = pi.run(f"touch /tmp/empty.toml; {script} --config /tmp/empty.toml", check=False)
    assert "refused us" in anonymous.stdout
