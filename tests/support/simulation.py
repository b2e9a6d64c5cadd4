"""The daemon's state machine with a real store, solver and coach, and with no thread, socket or clock.

Each effect is done at once, unless its kind is `held`, which is how a test makes work slow.
"""

import json
from collections import deque
from datetime import UTC, datetime, timedelta
from pathlib import Path

from msgspec.structs import replace

from edge.config.settings import Config
from edge.contract.messages import Refusal
from edge.daemon import pictures
from edge.daemon.core import effects, events
from edge.daemon.core.machine import Machine
from edge.daemon.workers.solver import corrected, made
from edge.daemon.workers.store import StoreJobs
from edge.mqtt.commands import Command
from edge.mqtt.connection import encoded
from edge.puzzle.hints import next_hint
from edge.storage.store import Store
from tests.support.puzzles import known_result

PICTURES = pictures.keep(None)
ANSWER_TOPICS = ("result", "hint", "history", "game", "games", "journal", "record", "photo", "error")
EPOCH = datetime(2026, 3, 2, 12, tzinfo=UTC)


class PowerCut(Exception):
    pass


class Simulation:
    def __init__(self, folder: Path, config: Config | None = None):
        self.folder = folder
        self.config = config or Config()
        self.now = 1000.0
        self.sent = []  # Each is a topic's name and its payload.
        self.retained = {}
        self.in_view = known_result()  # A capture reads this.
        self.sheets = ()  # The live scanner's numbers for its grids.
        self.effects_until_power_cut = None
        self.start()

    def restart(self, connect=True):
        """As after a kill: only the card and the broker remember."""
        self.store.close()
        self.start(connect)

    def start(self, connect: bool = True):
        self.store = Store(self.folder, "pi", 1000, lock_wait_s=0.01)
        self.jobs = StoreJobs(self.store)
        self.machine = Machine(self.config, self.now, lambda: EPOCH + timedelta(seconds=self.now))
        self.held = ()
        self.waiting = []
        self.is_connected = False
        self._events = deque()
        self.happen(*self.jobs.load())
        if connect:
            self.connect()

    def connect(self, max_payload_bytes=2**28):
        self.is_connected = True
        self.happen(events.Connected(max_payload_bytes, dict(self.retained)))

    def disconnect(self):
        self.is_connected = False
        self.happen(events.Disconnected())

    def happen(self, *happenings: events.Event):
        self._events.extend(happenings)
        while self._events:
            for effect in self.machine.handle(self._events.popleft(), self.now):
                if isinstance(effect, self.held):
                    self.waiting.append(effect)
                else:
                    self._perform(effect)

    def release(self):
        """Do the work that was held."""
        self.held = ()
        while self.waiting:
            self._perform(self.waiting.pop(0))
        self.happen()

    def wait(self, seconds):
        for _ in range(round(seconds * 5)):
            self.now += 0.2
            self.happen(events.Tick("ok"))

    def see(self, *grids, trigger="auto"):
        self.in_view = known_result(*grids)
        self.happen(events.Scanned(replace(self.in_view, trigger=trigger), PICTURES))
        return self.store.latest()

    def button(self, *gestures: str):
        self.happen(*map(events.ButtonUsed, gestures))

    def send(self, name, payload="", request=None):
        self.happen(events.CommandReceived(Command(name, request, encoded(payload))))

    def ask(self, name, payload=""):
        """The one message that answers a command."""
        request = str(len(self.sent))
        self.send(name, payload, request)
        answers = [json.loads(payload) for topic, payload in self.sent[int(request) :] if topic in ANSWER_TOPICS]
        (answer,) = [each for each in answers if each["request"] == request]
        return answer

    def heard(self, name):
        payloads = [payload for topic, payload in self.sent if topic == name and payload]
        return [json.loads(payload) if payload.startswith(b"{") else payload.decode("latin-1") for payload in payloads]

    def last(self, name):
        return self.heard(name)[-1]

    def _perform(self, effect):
        if self.effects_until_power_cut is not None:
            self.effects_until_power_cut -= 1
            if self.effects_until_power_cut < 0:
                self.effects_until_power_cut = None
                raise PowerCut
        try:
            self._events.extend(self._answers_to(effect))
        except Refusal as refusal:
            self._events.append(events.CommandFailed(effect.command, refusal))

    def _answers_to(self, effect: effects.Effect) -> list[events.Event]:
        match effect:
            case effects.Publish():
                if self.is_connected:
                    self._deliver(effect)
                if effect.receipt:
                    yield events.Delivery(effect.receipt, self.is_connected)
            case effects.StoreJob():
                yield from self.jobs.do(effect)
            case effects.Capture(command, trigger):
                result = replace(self.in_view, trigger=trigger, request=command.request)
                yield events.Scanned(result, PICTURES, self.sheets)
            case effects.Correct():
                yield corrected(effect)
            case effects.MakePuzzle():
                yield made(effect)
            case effects.FindHint(board, grid, notes):
                yield events.HintFound(board, next_hint(grid, notes))
            case effects.Measure(with_preview):
                yield events.Measured(preview=b"picture" if with_preview else None)
            case effects.Show(display):
                self.display = display

    def _deliver(self, message):
        payload = encoded(message.payload)
        self.sent.append((message.name, payload))
        if message.retain:
            self.retained = {name: kept for name, kept in (self.retained | {message.name: payload}).items() if kept}


def open_places(puzzle):
    return [place for place in puzzle.rules.layout.cells if not puzzle.givens[place]]


def cell_at(puzzle, place, is_right=True):
    """A cell with its right symbol, or a wrong one, as commands name them."""
    layout = puzzle.rules.layout
    digit = puzzle.solution[place] if is_right else puzzle.solution[place] % layout.size + 1
    return {"row": place // layout.columns + 1, "col": place % layout.columns + 1, "symbol": layout.symbol(digit)}
