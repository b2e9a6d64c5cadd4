"""A whole game, and a phone's sign-in, through the real daemon, reader, broker and dashboard.

A file is the screen, and only the camera and the button's wire are the test's.
"""

import itertools
import queue
import socket
import threading
from contextlib import ExitStack
from types import SimpleNamespace
from urllib.parse import urlsplit

import cv2
import numpy as np
import pytest

from edge.config.hardware import ButtonSettings, DisplaySettings
from edge.config.settings import Config, DashboardSettings, DeviceSettings, RevealSettings
from edge.contract.topics import Topics
from edge.daemon.daemon import Daemon
from edge.daemon.workers import panel
from edge.puzzle.layout import with_digits
from edge.render.screen.painter import Painter
from edge.render.screen.sight import SignInCode, Welcome
from tests.support.dashboard import Dashboard
from tests.support.device import Remote
from tests.support.live import FIRST, SteeredCamera, empty_desk, shot
from tests.support.simulation import open_places
from tests.support.waiting import DEADLINE_S, wait_until

PASSWORD = "correct horse"
FORM = {"Content_Type": "application/x-www-form-urlencoded"}


class Desk:
    """What a person at the device can do and see."""

    def __init__(self, path, size, depth):
        self.camera = SteeredCamera(empty_desk())
        self.camera.period_s = 1 / 15
        self.path, self._shape = path, (size[1], size[0], depth)
        path.write_bytes(bytes(size[0] * size[1] * depth))
        self.sight = None  # The last that was painted.
        self._edges = queue.Queue()
        self._times = itertools.count(-10_000, 10)

    def edges(self, timeout_s):
        try:
            return self._edges.get(timeout=timeout_s)
        except queue.Empty:
            return []

    def press(self, seconds=0.1):
        """The edges' times are long past, so that a hold takes none."""
        down_at = next(self._times)
        self._edges.put([(True, down_at), (False, down_at + seconds)])

    def choose(self, choice):
        """Of a question that has just opened."""
        for chosen in range(1, self.sight.caption.choices.index(choice) + 1):
            self.press()
            self.wait(lambda sight, chosen=chosen: sight.caption.chosen == chosen)
        before = self.sight.caption
        self.press(seconds=2)
        self.wait(lambda sight: sight.caption != before)

    def wait(self, where):
        return wait_until(lambda: (sight := self.sight) and where(sight) and sight, lambda: self.sight.caption)

    def read(self, words):
        return self.wait(lambda sight: words in f"{sight.caption.heading}. {sight.caption.text}")

    def screenshot(self):
        pixels = np.fromfile(self.path, np.uint8).reshape(self._shape)
        return cv2.cvtColor(pixels, cv2.COLOR_BGR5652BGR if self._shape[2] == 2 else cv2.COLOR_BGRA2BGR)

    def scan_code(self):
        """The code is random, and OpenCV's older detector misses about one sound code in a hundred."""
        detectors = (cv2.QRCodeDetector(), cv2.QRCodeDetectorAruco())
        return wait_until(lambda: max(each.detectAndDecode(self.screenshot())[0] for each in detectors), "a QR code")


@pytest.fixture
def sit_down(broker, tmp_path, monkeypatch):
    def sit_down(size, depth, **sections):
        desk = Desk(tmp_path / "screen", size, depth)

        class WatchedPainter(Painter):
            def paint(self, sight):
                desk.sight = sight
                return super().paint(sight)

        monkeypatch.setattr(panel, "Painter", WatchedPainter)
        monkeypatch.setattr(panel, "Button", lambda _: SimpleNamespace(edges=desk.edges, close=lambda: None))
        sections |= {"display": DisplaySettings(str(desk.path)), "button": ButtonSettings(enabled=True)}
        config = Config(DeviceSettings("test", state_dir=str(tmp_path / "state")), broker.settings, **sections)
        desk.remote = Remote(SimpleNamespace(topic=Topics("sudoku", "test").of, log=""), broker.record())
        stop = threading.Event()
        thread = threading.Thread(target=Daemon(config, desk.camera).run, args=[stop])
        thread.start()
        stack.callback(thread.join, DEADLINE_S)
        stack.callback(stop.set)
        desk.wait(lambda sight: isinstance(sight.main, Welcome) and sight.main.is_broker_up)
        return desk

    with ExitStack() as stack:
        yield sit_down


def test_a_whole_game_with_a_pen_and_the_button(sit_down):
    desk = sit_down((1280, 720), 4, reveal=RevealSettings("hint"))
    *places, _ = open_places(FIRST)
    entries = FIRST.rules.layout.blank

    def write(*cells):
        nonlocal entries
        entries = with_digits(entries, cells)
        desk.camera.picture = shot(entries=entries)

    write()
    assert desk.read("Ready to play").main.grid.solution is None
    write((places[0], FIRST.solution[places[0]] % 9 + 1))
    assert desk.read("1 mistake").tally.wrong == 1
    write((places[0], FIRST.solution[places[0]]))
    desk.read("No mistakes so far")
    for step in range(1, 5):
        desk.press()
        desk.read(f"Hint, step {step} of")
    write(*((place, FIRST.solution[place]) for place in places))  # The last digit is too faint for the camera.
    desk.wait(lambda sight: sight.tally and sum(sight.tally) - sight.tally.unseen == len(places))
    desk.press(seconds=2)
    desk.wait(lambda sight: sight.header.reveal == "check" and sight.button.held is None)
    desk.remote.settle()
    while (sight := desk.sight).caption.heading != "Finished":
        if choices := sight.caption.choices:
            truth = str(FIRST.solution[sight.main.asked])
            desk.choose(truth if truth in choices else "Yes" if truth in sight.caption.text else "No")
        else:  # A press also reads the page afresh, which may settle the very cell that it asks about.
            desk.press()
            desk.wait(lambda newer, older=sight: newer.caption != older.caption)
    assert "with 1 hint" in desk.read("Finished").caption.text
    assert desk.remote.wait("game", lambda message: message.json["finished"]).json["mistakes_made"] >= 1
    desk.camera.picture = empty_desk()
    desk.wait(lambda sight: isinstance(sight.main, Welcome))


def test_a_code_on_the_screen_signs_one_phone_in_and_goes_nowhere_else(sit_down, broker, tmp_path, caplog):
    caplog.set_level("DEBUG")
    with Dashboard(broker, tmp_path / "dashboard", host="0.0.0.0", password=PASSWORD) as dashboard:
        desk = sit_down((1920, 1080), 2, dashboard=DashboardSettings("0.0.0.0", dashboard.port, PASSWORD))

        def sign_in(link):
            cookie = dashboard.request("POST", "/login", urlsplit(link).fragment, **FORM).headers.get("Set-Cookie", "")
            return dashboard.request("GET", "/api/devices", Cookie=cookie.partition(";")[0]).status

        desk.press()
        first = desk.scan_code()
        assert urlsplit(first).port == dashboard.port
        assert [sign_in(first), sign_in(first)] == [200, 401]
        desk.read("Signed in")

        desk.press()
        second = desk.scan_code()
        desk.camera.picture = desk.screenshot()  # The camera is turned on the screen.
        since = desk.remote.recorder.mark()
        desk.remote.send("cmd/preview")
        desk.remote.wait("status", since=desk.remote.recorder.mark())
        assert isinstance(desk.sight.main, SignInCode) and not desk.remote.heard("preview", since)
        desk.remote.ask("capture")
        assert sign_in(second) == 401
        desk.wait(lambda sight: isinstance(sight.main, Welcome))
    said = [caplog.text.encode(), dashboard.log.encode(), *(each.payload for each in desk.remote.recorder.messages())]
    assert not any(link.partition("=")[2].encode() in text for link in (first, second) for text in said)


def test_with_the_dashboard_down_the_screen_says_so_and_shows_no_code(sit_down):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        desk = sit_down((1280, 720), 2, dashboard=DashboardSettings("0.0.0.0", deaf.getsockname()[1], PASSWORD))
        desk.press()
        assert isinstance(desk.read("No sign-in code").main, Welcome)
