import pytest


@pytest.fixture
def broker(tmp_path):
    """A running Mosquitto."""
    from tests.support.broker import Broker

    with Broker(tmp_path / "broker") as running:
        yield running
