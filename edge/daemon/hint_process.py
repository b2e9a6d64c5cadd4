"""The daemon's child that works out hints. A line of JSON brings a grid and its notes, and one takes the hint back."""

import os
import signal
import sys

import msgspec

from edge.contract.grid import Grid
from edge.puzzle.hints import next_hint

NICENESS = 5  # On a busy board, frames come first.


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # It ends with its input, when the daemon does.
    os.nice(NICENESS)
    for line in sys.stdin.buffer:
        hint = next_hint(*msgspec.json.decode(line, type=tuple[Grid, dict[int, list[str]]]))
        sys.stdout.buffer.write(msgspec.json.encode(hint) + b"\n")
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
