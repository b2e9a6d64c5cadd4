"""A short game in Firefox and in WebKit, against Mosquitto and the real daemon."""

import base64
import itertools
import json
import os
import re
import shutil
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pytest
import websocket
from axe_playwright_python.base import AXE_SCRIPT
from PIL import Image
from selenium import webdriver
from selenium.webdriver.common.by import By

from edge.render.page import draw_page
from tests.support import rigs
from tests.support.broker import Broker
from tests.support.daemon import Daemon
from tests.support.dashboard import PUZZLE, Dashboard
from tests.support.waiting import wait_until

pytestmark = [pytest.mark.system, pytest.mark.timeout(900)]

BROKER_LIMIT_BYTES = 2_000_000
WINDOW = {"width": 500, "height": 800}  # Neither browser makes its window as narrow as a phone.


class Firefox:
    """Debian's own build, by WebDriver BiDi. Debian has no geckodriver, and Playwright needs newer commands."""

    def __init__(self, connection):
        self._connection = connection
        self._ids = itertools.count()
        self._call("session.new", capabilities={})
        self._context = self._call("browsingContext.getTree")["contexts"][0]["context"]
        self._call("browsingContext.setViewport", context=self._context, viewport=WINDOW)

    @classmethod
    @contextmanager
    def opened(cls, folder):
        log = folder / "firefox.log"
        command = ["firefox-esr", "--headless", "--profile", folder, "--remote-debugging-port", "0"]
        with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as firefox:
            try:
                address = wait_until(lambda: re.search(r"ws://\S+", log.read_text()), log.read_text)[0]
                with closing(websocket.create_connection(f"{address}/session", suppress_origin=True)) as connection:
                    yield cls(connection)
            finally:
                firefox.terminate()

    def _call(self, method, **params):
        self._connection.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        answer = json.loads(self._connection.recv())
        assert answer["type"] == "success", answer
        return answer["result"]

    def _run(self, script):
        answer = self._call("script.evaluate", expression=script, target={"context": self._context}, awaitPromise=True)
        assert answer["type"] == "success", answer
        return answer["result"]

    def _element(self, selector):
        found = f"const found = document.querySelector({json.dumps(selector)})"
        return {"sharedId": self._run(f"{{ {found}; found.scrollIntoView({{block: 'nearest'}}); found }}")["sharedId"]}

    def _act(self, kind, *actions):
        self._call(
            "input.performActions", context=self._context, actions=[{"type": kind, "id": kind, "actions": actions}]
        )

    def goto(self, address):
        self._call("browsingContext.navigate", context=self._context, url=address, wait="complete")

    def evaluate(self, script):
        return json.loads(self._run(f"(async () => JSON.stringify((await {script}) ?? null))()")["value"])

    def click(self, selector):
        move = {
            "type": "pointerMove",
            "x": 0,
            "y": 0,
            "origin": {"type": "element", "element": self._element(selector)},
        }
        self._act("pointer", move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0})

    def type(self, text):
        self._act("key", *({"type": way, "value": letter} for letter in text for way in ("keyDown", "keyUp")))

    def upload(self, selector, path):
        self._call("input.setFiles", context=self._context, element=self._element(selector), files=[str(path)])

    def screenshot(self, path):
        picture = self._call("browsingContext.captureScreenshot", context=self._context)
        Path(path).write_bytes(base64.b64decode(picture["data"]))


class WebKit:
    """WebKitGTK's MiniBrowser, on a screen of its own."""

    def __init__(self, driver):
        self.goto = driver.get
        self.evaluate = lambda script: driver.execute_script(f"return {script}")
        self._driver = driver
        self.type = lambda text: driver.switch_to.active_element.send_keys(text)
        self.upload = lambda selector, path: driver.find_element(By.CSS_SELECTOR, selector).send_keys(str(path))
        self.screenshot = driver.save_screenshot

    def click(self, selector):
        """The driver itself does not scroll to what lies under the page's header."""
        element = self._driver.find_element(By.CSS_SELECTOR, selector)
        self._driver.execute_script("arguments[0].scrollIntoView({block: 'nearest'})", element)
        element.click()

    @classmethod
    @contextmanager
    def opened(cls, _folder):
        with subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as screen:
            try:
                environment = {**os.environ, "DISPLAY": f":{screen.stdout.readline().strip()}"}
                service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=environment)
                with webdriver.WebKitGTK(service=service) as driver:
                    driver.set_window_size(**WINDOW)
                    yield cls(driver)
            finally:
                screen.terminate()


def large_photo(path):
    """Its grain makes it too large for the broker, so the browser must shrink it."""
    page = Image.fromarray(draw_page(PUZZLE.givens, PUZZLE.rules)).convert("RGB")
    pixels = np.asarray(page.resize((1200, 1200 * page.height // page.width)), np.int16)
    grainy = pixels + np.random.default_rng(0).integers(-8, 8, pixels.shape)
    Image.fromarray(grainy.clip(0, 255).astype(np.uint8)).save(path)
    assert path.stat().st_size > BROKER_LIMIT_BYTES
    return path


@pytest.fixture
def dashboard(tmp_path):
    with rigs.loopback_only():
        broker = Broker(tmp_path / "broker")
        broker.more_config.append(f"max_packet_size {BROKER_LIMIT_BYTES}")
        daemon = Daemon(broker, tmp_path / "daemon", config={"reveal": {"mode": "check"}})
        with broker, daemon, Dashboard(broker, tmp_path, password="open") as running:
            yield running


@pytest.mark.parametrize("kind", [Firefox, WebKit])
def test_signing_in_uploading_playing_and_reloading(dashboard, tmp_path, kind):
    def wait_for(selector, text=""):
        shown = f"[...document.querySelectorAll('{selector}')].filter(e => e.offsetParent).map(e => e.textContent)"
        wait_until(lambda: any(text in each for each in browser.evaluate(shown)), lambda: browser.evaluate(shown))

    first, second = [index for index, digit in enumerate(PUZZLE.givens) if not digit][:2]
    with kind.opened(tmp_path) as browser:
        browser.goto(dashboard.url + "#device=test&view=health")
        browser.click("#password")
        browser.type("open")
        browser.click("button")
        wait_for("#vitals", "Online")
        browser.click("[value=puzzle]")
        browser.upload("#upload-file", large_photo(tmp_path / "large.png"))
        wait_for("#headline", "Ready to play")

        browser.click(f'[data-index="{first}"]')
        browser.type(str(PUZZLE.solution[first]))
        browser.click(f'[data-index="{second}"]')
        browser.click(f'#keypad [value="{PUZZLE.solution[second] % 9 + 1}"]')
        wait_for("#headline", "mistake")
        browser.click("#undo")
        wait_for("#grid[aria-busy=false]")
        address = browser.evaluate("location.href")
        browser.goto("about:blank")
        browser.goto(address)
        wait_for("#headline", "No mistakes so far")
        browser.click("#candidates")
        browser.click("#ask-hint")
        wait_for("#panel.hint")
        browser.screenshot(str(tmp_path / "page.png"))

        hint_ends = browser.evaluate("document.getElementById('panel').getBoundingClientRect().bottom + scrollY")
        assert hint_ends <= browser.evaluate("innerHeight")
        assert browser.evaluate("document.documentElement.scrollWidth <= innerWidth")
        run_axe = f"(async () => {{ {AXE_SCRIPT}\n return (await window.axe.run()).violations.map(v => v.id) }})()"
        assert browser.evaluate(run_axe) == []
