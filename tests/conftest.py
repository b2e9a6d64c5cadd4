import os
import secrets
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session", autouse=True)
def _state_outside_the_home(tmp_path_factory):
    """Nothing reads or writes the state in its user's home, not even a fixture that several tests share."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(autouse=True)
def _state_of_its_own(monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", f"{os.environ['XDG_STATE_HOME']}/{secrets.token_hex(8)}")


@pytest.fixture
def broker(tmp_path):
    """A running Mosquitto."""
    from tests.support.broker import Broker

    with Broker(tmp_path / "broker") as running:
        yield running


@pytest.fixture
def tools(tmp_path, monkeypatch):
    """tools("name", "script") puts a stand-in for a program first on the PATH."""
    folder = tmp_path / "bin"
    folder.mkdir()
    (tmp_path / "work").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "work"))
    monkeypatch.setenv("PATH", f"{folder}:{Path(sys.executable).parent}:{os.environ['PATH']}:/usr/sbin:/sbin")

    def fake(name, script):
        (folder / name).write_text(f"#!/bin/bash\n{script}\n")
        (folder / name).chmod(0o755)

    return fake
