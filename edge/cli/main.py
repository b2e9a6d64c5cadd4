"""The entry point. Only the chosen command's module is imported, so each pays for its own libraries alone."""

import argparse
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence
from types import ModuleType

from edge import __version__

# Each names a module of this package with `add_arguments(parser)` and `run(args) -> int`.
COMMANDS = {
    "run": "watch the camera and publish solutions over MQTT",
    "demo": "try everything on this computer, with no hardware",
    "scan": "read and solve photos",
    "solve": "solve typed puzzles",
    "hint": "explain the next step in a typed puzzle or a photo",
    "check": "compare photos with the truth files beside them",
    "mark": "mark a class's pile of filled sheets",
    "generate": "make puzzles, as text or a printable page",
    "export": "save a device's latest sheets with their labels, to teach the networks",
    "dashboard": "serve the web dashboard",
    "doctor": "check the installation and say how to mend it",
    "bench": "time each stage on this computer",
}
INTERRUPTED, PIPE_CLOSED = 130, 141  # what a shell reports for SIGINT and SIGPIPE


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are tiny; idle threads only spin
    parser = argparse.ArgumentParser(prog="sudoku-edge", description="Reads a Sudoku from a camera or a photo.")
    parser.add_argument("--version", action="version", version=f"sudoku-edge {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, job in COMMANDS.items():
        command = commands.add_parser(name, help=job, description=job[0].upper() + job[1:] + ".")
        if words[:1] == [name]:
            module = _imported(name)
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(words)
    _take_any_character(is_data=getattr(args, "json", False) or getattr(args, "csv", False))
    try:
        return int(args.run(args))
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails again
        return PIPE_CLOSED


def _imported(command: str) -> ModuleType:
    """Collecting garbage while libraries load, and among them again at exit, takes a tenth of a short run."""
    gc.disable()
    try:
        return importlib.import_module(f"edge.cli.{command}")
    finally:
        gc.freeze()
        gc.enable()


def _take_any_character(is_data: bool) -> None:
    """JSON and CSV are UTF-8 under every locale. So is text under an ASCII one, which is a locale left unset."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_utf8 = stream.encoding == "ascii" or (is_data and stream is sys.stdout)
            stream.reconfigure(encoding="utf-8" if is_utf8 else None, errors="replace")
