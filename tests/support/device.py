"""Talks to a running daemon as its users' programs do, and makes photos to show it."""

import io
import secrets
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from edge.contract.commands import COMMANDS
from edge.puzzle.generator import generate
from edge.puzzle.layout import with_digits
from edge.render.page import CELL, GridPrinter, draw_page, page_crossings
from edge.render.scene import Pose, photograph
from tests.support.waiting import wait_until


class Printed(NamedTuple):
    """A classic puzzle, as `puzzles` has it."""

    givens: str
    solution: str


def photo_of(puzzle, entries=None, shift_px=0):
    """A JPEG of a generated puzzle on a desk. A digit looks the same whatever else is written, as on one sheet.

    Another person's digits stand `shift_px` further up and to the right.
    """
    layout = puzzle.rules.layout
    page = draw_page(puzzle.givens, puzzle.rules)
    left, top = page_crossings(layout)[0, 0].astype(int).tolist()
    printer = GridPrinter(page, puzzle.rules, left + shift_px, top - shift_px, CELL)
    for place in np.flatnonzero(entries or ()).tolist():
        printer.write(with_digits(layout.blank, [(place, entries[place])]), np.random.default_rng([place, shift_px]))
    picture = photograph(page, Pose(turn=5, tilt=12))
    return cv2.imencode(".jpg", picture)[1].tobytes()


@cache
def photo(seed=1):
    """A JPEG of a classic puzzle on a desk, and the puzzle."""
    puzzle = generate("classic", seed, "easy")
    return photo_of(puzzle), Printed(*("".join(map(str, digits)) for digits in (puzzle.givens, puzzle.solution)))


def photo_file(folder, seed=1):
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{seed}.jpg"
    path.write_bytes(photo(seed)[0])
    return path


def jpeg_comment(data):
    return Image.open(io.BytesIO(data)).info["comment"].decode()


class Remote:
    """A daemon's topics, through a Recorder."""

    def __init__(self, daemon, recorder):
        self.daemon, self.recorder = daemon, recorder

    def heard(self, name, since=0):
        return self.recorder.messages(self.daemon.topic(name), since)

    def wait(self, name, where=lambda message: True, since=0):
        return self.recorder.wait(self.daemon.topic(name), where, since)

    def status(self, since=0, **wanted):
        return self.wait("status", lambda message: wanted.items() <= message.json.items(), since).json

    def send(self, name, payload=b"", **options):
        self.recorder.publish(self.daemon.topic(name), payload, **options)

    def ask(self, command, payload=b""):
        """Send a command, and return the JSON that answers it, a refusal included."""
        request, since = secrets.token_hex(4), self.recorder.mark()
        topic = COMMANDS[command].answered_on if command in COMMANDS else "result"
        self.send(f"cmd/{command}/{request}", payload)

        def answer():
            heard = self.heard(topic, since) + self.heard("error", since)
            return next((message.json for message in heard if message.json["request"] == request), None)

        return wait_until(answer, lambda: f"an answer to {command}:\n{self.daemon.log}")

    def set(self, mode, word):
        since = self.recorder.mark()
        self.send(f"{mode}/set", word)
        self.wait(f"{mode}/state", lambda message: message.text == word, since)

    def settle(self):
        """Return once the daemon has sent all that it had to say."""
        self.wait_until_told(self.ask("capture"))

    def wait_until_told(self, result):
        """Wait for all that follows a result. The camera's own look at the sheet may send a game before it."""
        self.wait("event", lambda message: message.json["id"] == result["id"])
        if result["status"] == "solved":
            self.wait("game", lambda message: message.json["result"] == result["id"])

    def snapshot_of(self, result, since=0):
        return self.wait("snapshot", lambda message: jpeg_comment(message.payload) == result["id"], since).payload
