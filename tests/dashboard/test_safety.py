"""What the server refuses, asked over plain HTTP."""

import base64
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from edge.contract.messages import MAX_COMMAND_BYTES
from tests.support.broker import Broker
from tests.support.dashboard import Dashboard, PretendDevice
from tests.support.waiting import DEADLINE_S, wait_until

CAPTURE = "/api/devices/pretend/capture"
UPGRADE = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec_WebSocket_Version": "13"}
UPGRADE["Sec_WebSocket_Key"] = base64.b64encode(bytes(16)).decode()


@pytest.fixture(scope="module")
def broker(tmp_path_factory):
    with Broker(tmp_path_factory.mktemp("broker")) as running:
        yield running


@pytest.fixture(scope="module")
def dashboard(broker, tmp_path_factory):
    PretendDevice(broker.record())
    with Dashboard(broker, tmp_path_factory.mktemp("dashboard"), allowed_hosts=["Sudoku.example"]) as running:
        running.wait_for("pretend")
        yield running
    assert "Traceback" not in running.log


def start(*flags, as_service=False):
    as_systemd_would = ["sh", "-c", 'SYSTEMD_EXEC_PID=$$ exec "$@"', "sh"] if as_service else []
    command = [*as_systemd_would, sys.executable, "-m", "edge", "dashboard", *flags]
    return subprocess.run(command, capture_output=True, text=True, timeout=DEADLINE_S)


@pytest.mark.parametrize("host", ["localhost:80", "127.0.0.1", "[::1]:8080", "sudoku.example", socket.gethostname()])
def test_its_own_names_are_served(dashboard, host):
    reply = dashboard.request("GET", "/", Host=host)
    assert reply.status == 200
    assert "default-src 'self'" in reply.headers["Content-Security-Policy"]


@pytest.mark.parametrize("host", ["other.example", "localhost.other.example", "a@localhost", "192.0.2.1", "[", ""])
@pytest.mark.parametrize("path", ["/", "/api/devices", "/static/main.js"])
def test_a_foreign_host_header_is_refused(dashboard, host, path):
    assert dashboard.request("GET", path, Host=host).status == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site"},
        {"Sec_Fetch_Site": "same-site"},
    ],
)
def test_cross_site_requests_are_refused(dashboard, broker, headers):
    heard = broker.record("+/+/cmd/#")
    assert dashboard.request("POST", CAPTURE, **headers).status == 403
    assert dashboard.request("GET", "/api/events", **UPGRADE, **headers).status == 403
    assert dashboard.request("POST", f"{CAPTURE}?request=own", Origin=dashboard.url.rstrip("/")).status == 202
    assert heard.wait("#").topic == "sudoku/pretend/cmd/capture/own"


def test_a_link_from_another_site_opens_the_page(dashboard):
    assert dashboard.request("GET", "/", Sec_Fetch_Site="cross-site").status == 200


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/api/devices/%23/capture", b"", 404),
        ("/api/devices/pretend%2Fcmd/capture", b"", 404),
        ("/api/devices/pretend/result", b"", 404),
        (f"{CAPTURE}?request=a/b", b"", 400),
        (f"{CAPTURE}?request=%23", b"", 400),
        (CAPTURE, bytes(MAX_COMMAND_BYTES + 1), 413),
        (CAPTURE, [bytes(MAX_COMMAND_BYTES), b"sent in chunks"], 413),
        (CAPTURE, bytes(MAX_COMMAND_BYTES), 202),
    ],
    ids=range(8),
)
def test_only_commands_within_the_limits_are_passed_on(dashboard, path, body, status):
    assert dashboard.request("POST", path, body).status == status


def test_an_offline_device_is_sent_nothing(dashboard, broker):
    PretendDevice(broker.record(), "asleep").say("availability", "offline")
    wait_until(lambda: dashboard.devices().get("asleep", {}).get("online") is False)
    reply = dashboard.request("POST", "/api/devices/asleep/capture")
    assert (reply.status, reply.text) == (503, "The device is offline.")


def test_a_huge_message_is_passed_over_without_being_held(dashboard, device, broker):
    def peak_mb():
        return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{dashboard.process.pid}/status").read_text())[1]) / 1024

    dashboard.wait_for("pretend")
    before = peak_mb()
    device.say("result", bytes(32 * 2**20), retain=False)
    device.report(name="After")
    wait_until(lambda: dashboard.devices()["pretend"]["name"] == "After")
    assert peak_mb() - before < 16


def test_with_no_password_the_login_address_leads_to_the_page(dashboard):
    reply = dashboard.request("GET", "/login")
    assert (reply.status, reply.headers["Location"]) == (303, "./")


def test_a_refused_broker_password_is_reported_but_not_shown(tmp_path):
    with Broker(tmp_path, username="owner", password="the right one") as broker:
        broker.password = "a wrong one"
        with Dashboard(broker, tmp_path) as dashboard:
            wait_until(lambda: "refused us" in dashboard.log, lambda: dashboard.log)
            assert dashboard.request("POST", CAPTURE).text == "The broker is away."
    assert "wrong one" not in dashboard.log


def test_it_will_not_leave_loopback_without_a_password(broker, tmp_path):
    (tmp_path / "empty.toml").touch()
    ended = start("--config", tmp_path / "empty.toml", "--broker", broker.url, "--host", "0.0.0.0", "--port", "0")
    assert ended.returncode == 2
    assert "needs a password" in ended.stderr


def test_a_port_in_use_is_explained(broker, dashboard):
    ended = start("--broker", broker.url, "--host", "127.0.0.1", "--port", str(dashboard.port))
    assert ended.returncode == 2
    assert "already in use" in ended.stderr


def test_a_service_asks_to_be_retried_only_for_a_fault_that_may_pass(broker, dashboard, tmp_path):
    (tmp_path / "bad.toml").write_text("[dashboard]\nport = 'eighty'\n")
    assert start("--config", tmp_path / "bad.toml", as_service=True).returncode == 2
    taken = start("--broker", broker.url, "--port", str(dashboard.port), as_service=True)
    assert taken.returncode == os.EX_TEMPFAIL


def test_it_loads_no_image_library():
    script = "import sys, edge.cli.dashboard; print(*{'cv2', 'numpy', 'PIL'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
