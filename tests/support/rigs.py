"""Runs the Home Assistant and Node-RED rigs, in a network of their own with nothing but loopback."""

import ctypes
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.waiting import DEADLINE_S

ROOT = Path(__file__).parents[2]
CLONE_NEWNET = 0x40000000


def install(rig):
    subprocess.run([ROOT / "scripts/rigs" / rig, "install"], check=True)


@contextmanager
def loopback_only():
    """Move this thread, and so every thread and process that it starts, into a new network namespace."""
    libc = ctypes.CDLL(None, use_errno=True)
    with Path("/proc/thread-self/ns/net").open() as outside:
        assert libc.unshare(CLONE_NEWNET) == 0, f"this test needs root ({os.strerror(ctypes.get_errno())})"
        try:
            subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
            yield
        finally:
            assert libc.setns(outside.fileno(), CLONE_NEWNET) == 0


@contextmanager
def running(rig, *arguments, log):
    with log.open("w") as output:
        command = [ROOT / "scripts/rigs" / rig, "run", *map(str, arguments)]
        process = subprocess.Popen(command, stdout=output, stderr=output)
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(DEADLINE_S)
        finally:
            process.kill()
