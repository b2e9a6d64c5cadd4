"""Tests wait for conditions, never for a fixed time."""

import os
import secrets
import socket
import time
from contextlib import suppress

DEADLINE_S = 60  # generous: only a failing test ever waits this long
# Linux gives outgoing connections ports from 32768 up, so one below that stays free until its server starts.
PORTS = range(10_000, 32_768)


def wait_until(condition, what="the condition", timeout=DEADLINE_S):
    """Poll until `condition()` is true, and return its value. `what` may be a function, called on failure."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"timed out waiting for {what() if callable(what) else what}")
        time.sleep(0.02)
    return value


def free_port():
    """Tests that run side by side draw from different shares of the ports."""
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    share = PORTS[worker :: int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1"))]
    while True:
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", secrets.choice(share)))
            return probe.getsockname()[1]
