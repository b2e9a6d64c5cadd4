import cv2
import pytest

from edge.puzzle.layout import with_digits
from edge.storage.database import Pictures
from edge.storage.store import Store
from tests.support.browser import chromium, new_page
from tests.support.daemon import Daemon
from tests.support.dashboard import Dashboard, PretendDevice, jpeg
from tests.support.puzzles import known_scene

OWN_ADDRESSES = "http://127.0.0.1:", "data:", "blob:"


@pytest.fixture(scope="package")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def open_page(browser):
    """Opens pages, and fails the test if one throws, breaks its security policy or calls on another host."""
    pages = []
    faults = []

    def opened(address, **options):
        page = new_page(browser, **options)
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on(
            "request",
            lambda sent: sent.url.startswith(OWN_ADDRESSES) or faults.append(sent.url),
        )
        pages.append(page)
        page.goto(address)
        return page

    yield opened
    for page in pages:
        page.context.close()
    assert not faults


@pytest.fixture
def dashboard(broker, tmp_path):
    with Dashboard(broker, tmp_path) as running:
        yield running
    assert "Traceback" not in running.log


@pytest.fixture
def device(broker):
    return PretendDevice(broker.record())


@pytest.fixture
def start_daemon(broker, tmp_path):
    """Starts the real daemon, facing an empty desk, with these results in its history. It hides the solution."""
    started = []

    def start(*results, reveal="check"):
        daemon = Daemon(broker, tmp_path / "daemon", config={"reveal": {"mode": reveal}})
        daemon.state_dir.mkdir()
        store = Store(daemon.state_dir, daemon.topics.device, cap=100)
        daemon.results = [store.add(result, Pictures(jpeg(""), jpeg(""))) for result in results]
        store.close()
        started.append(daemon)
        return daemon.start()

    yield start
    for daemon in started:
        daemon.stop()
        print(daemon.log)  # It is shown when the test has failed.


@pytest.fixture
def photo_of(tmp_path):
    def save(puzzle, name="photo.jpg", written=()):
        entries = with_digits(puzzle.rules.layout.blank, written)
        cv2.imwrite(str(tmp_path / name), known_scene(puzzle, entries=entries)[0])
        return tmp_path / name

    return save
