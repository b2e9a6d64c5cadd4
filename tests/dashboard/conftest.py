import pytest

from tests.support.browser import chromium, new_page
from tests.support.dashboard import Dashboard, PretendDevice


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def open_page(browser):
    """Opens pages, and fails the test if one throws, breaks its security policy or calls on another host."""
    pages, faults = [], []

    def opened(address, **options):
        page = new_page(browser, **options)
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(("http://127.0.0.1:", "data:")) or faults.append(sent.url))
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
