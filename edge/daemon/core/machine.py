"""The one owner of the daemon's state. It sends each event to the part whose business that is."""

import logging

from edge.config.settings import Config
from edge.contract import topics
from edge.contract.messages import FAILED, STOPPING, GameCommand, Refusal
from edge.contract.result import Result
from edge.contract.reveal import next_reveal
from edge.daemon.core import effects, events, history
from edge.daemon.core.announcer import Announcer
from edge.daemon.core.corrections import Corrections
from edge.daemon.core.desk import BUTTON, Desk
from edge.daemon.core.effects import Effect, Effects
from edge.daemon.core.games import Games
from edge.daemon.core.hints import Hints
from edge.daemon.core.modes import Modes
from edge.daemon.core.outbox import Outbox
from edge.daemon.core.status import Status
from edge.daemon.core.targets import found, solved_index
from edge.hardware.gpio import Gesture
from edge.mqtt.commands import Command

log = logging.getLogger(__name__)


class Machine:
    """Times are monotonic seconds. The first event must be StoreLoaded."""

    def __init__(self, config: Config, now: float) -> None:
        self._modes = Modes(config.reveal)
        self._status = Status(config, now)
        self._outbox = Outbox(self._modes, self._status)
        self._games = Games()
        self._hints = Hints(self._games)
        self._corrections = Corrections(self._games)
        self._desk = Desk(self._modes, self._games, self._hints, config.button.enabled)
        self._announcer = Announcer(self._modes, self._status, self._outbox, self._games)
        self._unsaved_scans = 0
        self._is_stopping = False

    @property
    def is_settled(self) -> bool:
        """Whether all that it has taken on is stored, and sent as far as the broker allows."""
        is_saving = self._unsaved_scans or self._modes.is_saving or self._games.is_saving
        return self._outbox.step == "idle" and not is_saving and not self._corrections.is_busy

    def handle(self, event: events.Event, now: float) -> list[Effect]:
        """Never raises. A command that fails, for whatever reason, is answered with an error."""
        done: list[Effect] = []
        refusal = _collect(self._react(event, now), done)
        if refusal and (command := getattr(event, "command", None)):
            _collect(self._refuse(command, refusal), done)
        _collect(self._announcer.go_on(now), done)
        if not isinstance(event, events.Tick | events.Measured | events.Delivery):
            _collect(self._desk.show(), done)
        return done

    def _react(self, event: events.Event, now: float) -> Effects:
        match event:
            case events.Tick():
                yield from self._status.tick(event, now)
            case events.Measured():
                yield from self._status.measured(event, now)
            case events.Stopping():
                self._is_stopping = True
            case events.Connected():
                yield from self._announcer.connected(event)
            case events.Disconnected():
                self._announcer.disconnected()
            case events.HomeAssistantStarted():
                yield from self._announcer.introduce()
            case events.Delivery(receipt="preview"):
                self._status.preview_left()
            case events.Delivery():
                yield from self._outbox.delivered(event, now)
            case events.CommandReceived():
                yield from self._obey(event.command, now)
            case events.CommandFailed():
                yield from self._refuse(event.command, event.refusal)
            case events.ButtonUsed():
                yield from self._use_button(event.gesture, now)
            case events.Scanned():
                if self._modes.auto or event.result.trigger != "auto":
                    self._unsaved_scans += 1
                    yield effects.SaveResult(event.result, event.pictures)
            case events.Corrected():
                yield from self._corrections.corrected(event.result)
            case events.HintFound():
                yield from self._hints.found(event, now)
            case _:
                yield from self._react_to_store(event, now)

    def _react_to_store(self, event: events.Event, now: float) -> Effects:
        match event:
            case events.StoreLoaded():
                yield from self._load(event)
            case events.StoreChecked():
                self._status.store = event.health
            case events.SettingSaved():
                yield from self._modes.saved(event)
            case events.ResultSaved():
                yield from self._take_result(event.result, now)
            case events.ResultFound():
                yield from self._go_on_with(event.command, event.result, now)
            case events.HistoryFound():
                yield from history.answer(event, self._modes.reveal, self._status.max_payload_bytes)
            case events.OutgoingLoaded():
                yield from self._outbox.loaded(event, now)
            case events.GameSaved():
                yield from self._games.saved(event, self._modes.reveal)

    def _load(self, stored: events.StoreLoaded) -> Effects:
        before = (self._modes.reveal, self._modes.auto)
        self._modes.load(stored.settings)
        self._games.load(stored.games, stored.links)
        if (self._modes.reveal, self._modes.auto) != before:
            yield from self._announcer.introduce()

    def _obey(self, command: Command, now: float) -> Effects:
        """A new command goes here, and into LIMITS."""
        if self._is_stopping:
            raise STOPPING
        match command.name:
            case "capture":
                yield effects.Capture(command, "command")
            case "scan":
                yield effects.ReadUpload(command)
            case "correct":
                yield from self._corrections.ask(command, self._outbox.sent_seq)
            case "history":
                yield from history.ask(command)
            case "hint":
                yield from self._hints.ask(command, now)
            case "game":
                yield from self._resume(command, now)
            case "move":
                yield from self._games.move(command, now)
            case "undo":
                yield from self._games.undo(command, now)
            case "preview":
                self._status.renew_preview(now)
            case topics.REVEAL_SET:
                yield from self._set_reveal(command.word)
            case topics.AUTO_SET:
                yield from self._modes.set_auto(command.word)

    def _go_on_with(self, command: Command, result: Result | None, now: float) -> Effects:
        """The command named a result, and the store has looked it up."""
        if command.name == "correct":
            yield from self._corrections.apply_to(result)
        elif command.name == "hint":
            yield from self._hints.ask_about(command, result, now)
        else:
            asked = command.decode(GameCommand)
            result = found(result, asked.id)
            game = self._games.of_result(result, solved_index(result, asked))
            yield from self._games.touch(game, now, command.request)

    def _resume(self, command: Command, now: float) -> Effects:
        asked = command.decode(GameCommand)
        if asked.names_result:
            yield effects.FindResult(command, asked.id)
        else:
            yield from self._games.touch(self._games.named(asked.game), now, command.request)

    def _take_result(self, result: Result, now: float) -> Effects:
        log.info("Result %s: %s (%s)", result.seq, result.status, result.trigger)
        yield from self._outbox.wake()
        if result.trigger == "correction":
            yield from self._corrections.saved(result, now)
        else:
            self._unsaved_scans -= 1
            yield from self._games.see(result, now)
        yield from self._desk.saved(result, now)

    def _set_reveal(self, word: str) -> Effects:
        if saving := list(self._modes.set_reveal(word)):
            yield from saving
            yield from self._announcer.confirm_reveal()
        else:
            yield from self._announcer.repeat_reveal()

    def _use_button(self, gesture: Gesture, now: float) -> Effects:
        if gesture == "press":
            yield from self._desk.press()
        elif gesture == "tap":
            yield from self._desk.tap(now)
        else:
            yield from self._set_reveal("solution" if gesture == "hold" else next_reveal(self._modes.reveal))

    def _refuse(self, command: Command, refusal: Refusal) -> Effects:
        if command is BUTTON:
            self._desk.press_refused()
        else:
            yield effects.refusal_of(command, refusal)
        yield from self._corrections.finish(command)


def _collect(source: Effects, done: list[Effect]) -> Refusal | None:
    """Effects that come before a failure are still owed."""
    try:
        done.extend(source)
    except Refusal as refusal:
        return refusal
    except Exception:
        log.exception("An event could not be handled; the daemon carries on")
        return FAILED
    return None
