"""Tests wait for conditions, never for a fixed time."""

import socket
import time

DEADLINE_S = 60  # generous: only a failing test ever waits this long


def wait_until(condition, what="the condition", timeout=DEADLINE_S):
    """Poll until `condition()` is true, and return its value. `what` may be a function, called on failure."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"timed out waiting for {what() if callable(what) else what}")
        time.sleep(0.02)
    return value


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
