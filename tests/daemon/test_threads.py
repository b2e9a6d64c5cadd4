"""The daemon's real threads, with a camera and a clock that the test steers, and a socket that plays systemd."""

import socket
import sqlite3
import threading
import time
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest

from edge.config.hardware import ButtonSettings, DisplaySettings, LedSettings
from edge.config.settings import Config, DeviceSettings
from edge.contract.topics import Topics
from edge.daemon.daemon import Daemon
from edge.daemon.live.scanner import LiveScanner
from edge.daemon.workers import panel
from edge.render.marks import GREEN
from tests.support.device import Remote
from tests.support.live import SteeredCamera, empty_desk, plain_screen, screenshot, shot
from tests.support.waiting import DEADLINE_S, wait_until


class Clock:
    ahead_s = 0.0

    def __call__(self):
        return time.monotonic() + self.ahead_s


@pytest.fixture
def camera():
    return SteeredCamera(empty_desk())


@pytest.fixture
def said(tmp_path, monkeypatch):
    """All that systemd has been told."""
    lines = []

    def listen():
        while line := listener.recv(4096):
            lines.append(line.decode())

    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(str(tmp_path / "n"))
        monkeypatch.setenv("NOTIFY_SOCKET", listener.getsockname())
        thread = threading.Thread(target=listen)
        thread.start()
        yield lines
        listener.shutdown(socket.SHUT_RD)
        thread.join()


@pytest.fixture
def serve(broker, tmp_path, camera, said):
    """Starts the daemon, and gives a Remote that also has its `clock` and its `stop`."""

    def serve(wait=True, **sections):
        config = Config(DeviceSettings("test", state_dir=str(tmp_path)), broker.settings, **sections)
        remote = Remote(SimpleNamespace(topic=Topics("sudoku", "test").of, log=""), broker.record() if wait else None)
        remote.clock = Clock()
        remote.stop = threading.Event()
        thread = threading.Thread(target=Daemon(config, camera, remote.clock).run, args=[remote.stop])
        thread.start()
        stack.callback(thread.join, DEADLINE_S)
        stack.callback(remote.stop.set)
        stack.callback(camera.running.set)
        if wait:
            remote.wait("availability")
        return remote

    with ExitStack() as stack:
        yield serve


def green_pixels(path):
    return int((screenshot(path)[60:540, 760:1240] == GREEN).all(axis=2).sum())


def test_with_no_camera_and_no_broker_it_is_ready_and_says_so(broker, serve, said, camera):
    camera.unplugged = True
    broker.stop()
    remote = serve(wait=False)
    wait_until(lambda: f"STATUS=Camera down, waiting for {broker.url}" in said and said.count("WATCHDOG=1") >= 2)
    broker.start()
    wait_until(lambda: f"STATUS=Camera down, connected to {broker.url}" in said)
    remote.stop.set()
    wait_until(lambda: said[-1] == "STOPPING=1")
    assert said[0] == "READY=1"


def test_a_lost_camera_is_reported_answered_for_and_reopened(serve, camera):
    remote = serve()
    camera.unplugged = True
    assert remote.status(camera="down")["advice"] == "No camera found"
    assert remote.ask("capture")["reason_code"] == "camera_down"
    camera.picture = shot()
    camera.unplugged = False
    remote.wait("result", lambda message: message.json["status"] == "solved")


def test_a_hung_camera_is_reported_and_starves_the_watchdog(serve, said, camera, caplog):
    remote = serve()
    remote.status(camera="ok")
    camera.running.clear()
    wait_until(lambda: camera.is_waiting)
    remote.clock.ahead_s = 40
    assert remote.ask("capture")["reason_code"] == "camera_down"
    wait_until(lambda: any(line.startswith("STATUS=Camera down") for line in said) and "Stuck: " in caplog.text)
    fed = said.count("WATCHDOG=1")
    since = remote.recorder.mark()
    remote.send("cmd/preview")  # A status now comes at every other tick.
    wait_until(lambda: len(remote.heard("status", since)) >= 4)
    assert said.count("WATCHDOG=1") == fed
    camera.running.set()
    wait_until(lambda: said.count("WATCHDOG=1") > fed)


def test_a_locked_store_holds_up_neither_the_watchdog_nor_the_camera(serve, said, camera, tmp_path):
    remote = serve()
    with closing(sqlite3.connect(tmp_path / "test.sqlite3", timeout=DEADLINE_S)) as other:
        other.execute("BEGIN EXCLUSIVE")
        for request in "abc":
            remote.send(f"cmd/capture/{request}")
        wait_until(lambda: camera.fresh_frames >= 3)
        fed = said.count("WATCHDOG=1")
        wait_until(lambda: said.count("WATCHDOG=1") >= fed + 2)
    remote.wait("event", lambda message: message.json["request"] == "c")
    assert [(event.json["request"], event.json["seq"]) for event in remote.heard("event")] == [
        ("a", 1),
        ("b", 2),
        ("c", 3),
    ]


def test_captures_beyond_the_limit_are_refused_and_a_stop_answers_the_rest(serve, camera):
    remote = serve()
    remote.status(camera="ok")
    camera.running.clear()
    for request in range(12):
        remote.send(f"cmd/capture/{request}")
    assert remote.wait("error", lambda message: message.json["request"] == "11").json["reason_code"] == "busy"
    remote.stop.set()
    camera.running.set()
    remote.wait("availability", lambda message: message.text == "offline")
    answers = remote.heard("result") + remote.heard("error")
    assert sorted(int(answer.json["request"]) for answer in answers) == list(range(12))


def test_a_fault_in_the_reader_still_answers_a_capture(serve, camera, monkeypatch):
    camera.picture = shot()
    with monkeypatch.context() as patch:
        patch.setattr(LiveScanner, "read", lambda *_, **__: 1 / 0)
        remote = serve()
        assert remote.ask("capture")["reason_code"] == "internal_error"
    remote.wait("result", lambda message: message.json["status"] == "solved")


def test_the_screen_may_come_late_follows_the_mode_and_may_change_depth(serve, camera, tmp_path):
    path = tmp_path / "fb"
    camera.picture = shot()
    remote = serve(display=DisplaySettings(str(path)))
    assert remote.wait("result").json["status"] == "solved"
    plain_screen(path)
    wait_until(lambda: green_pixels(path) > 200)
    remote.set("reveal", "check")
    wait_until(lambda: green_pixels(path) == 0)
    path.unlink()
    plain_screen(path, depth=2)
    wait_until(lambda: any(path.read_bytes()))


def test_a_broken_screen_and_a_missing_gpio_chip_are_logged_and_harm_nothing(serve, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(panel.Painter, "paint", lambda *_: 1 / 0)
    chip = str(tmp_path / "gpiochip")
    screen = DisplaySettings(str(plain_screen(tmp_path / "fb")))
    remote = serve(display=screen, button=ButtonSettings(True, chip=chip), led=LedSettings(True, chip=chip))
    wait_until(lambda: all(part in caplog.text for part in ("Screen: division by zero", "Button: ", "LED: ")))
    assert remote.ask("capture")["status"] == "no_grid"
    assert caplog.text.count("Screen: division by zero") == 1


def test_the_buttons_edges_reach_the_state_machine(serve, monkeypatch):
    edges = []
    pressed = threading.Event()

    def read_edges(timeout_s):
        return [edges.pop(0)] if pressed.wait(timeout_s) and edges else pressed.clear() or []

    monkeypatch.setattr(panel, "Button", lambda _: SimpleNamespace(edges=read_edges, close=lambda: None))
    remote = serve(button=ButtonSettings(enabled=True))
    edges += [(True, 1), (False, 1.1), (True, 2), (False, 4)]
    pressed.set()
    remote.wait("reveal/state", lambda message: message.text == "check")
    remote.settle()
    assert [event.json["trigger"] for event in remote.heard("event")] == ["button", "button", "command"]
