"""The one owner of the daemon's state. It sends each event to the part whose business that is."""

import logging
from collections.abc import Callable
from datetime import UTC, datetime

from edge.config.settings import Config
from edge.contract.commands import COMMANDS
from edge.contract.messages import FAILED, STOPPING, Refusal
from edge.daemon.core import effects, events, history
from edge.daemon.core.announcer import Announcer
from edge.daemon.core.button import BUTTON, Services
from edge.daemon.core.corrections import Corrections
from edge.daemon.core.desk import Desk
from edge.daemon.core.effects import Effect, Effects
from edge.daemon.core.games import Games
from edge.daemon.core.handlers import Handlers
from edge.daemon.core.hints import Hints
from edge.daemon.core.modes import AUTO, REVEAL, Modes
from edge.daemon.core.outbox import Outbox
from edge.daemon.core.play import Play
from edge.daemon.core.progress import UNSENT_PROGRESS, Progress
from edge.daemon.core.sheets import Sheets
from edge.daemon.core.slides import Slides
from edge.daemon.core.status import Status
from edge.daemon.core.uploads import UPLOADS, Uploads
from edge.mqtt.commands import Command

log = logging.getLogger(__name__)


class Machine:
    """Times are monotonic seconds, and `calendar` gives the dates that games are stamped with.

    The first event must be StoreLoaded.
    """

    def __init__(
        self, config: Config, now: float, calendar: Callable[[], datetime] = lambda: datetime.now(UTC)
    ) -> None:
        self._modes = Modes(config.reveal)
        self._status = Status(config, now)
        self._outbox = Outbox(self._modes, self._status)
        self._uploads = Uploads()
        self._progress = Progress(calendar)
        self._games = Games(self._progress, calendar)
        self._sheets = Sheets(self._games)
        self._corrections = Corrections(self._sheets)
        self._play = Play(self._games, self._sheets, self._corrections, self._modes)
        self._hints = Hints(self._games, self._sheets)
        self._announcer = Announcer(self._modes, self._status, self._outbox, self._games, self._progress)
        self._handlers = Handlers(
            self._announcer,
            self._corrections,
            self._hints,
            self._modes,
            self._outbox,
            self._play,
            self._progress,
            self._status,
            self._uploads,
        )
        slides = Slides(self._hints)
        services = Services(self._modes, self._games, slides, self._handlers.correct, self._announcer.set_reveal)
        self._desk = Desk(config, services, self._sheets)
        self._unsaved_scans = 0
        self._is_stopping = False

    @property
    def is_settled(self) -> bool:
        """Whether all that it has taken on is stored, and sent as far as the broker allows."""
        is_saving = self._unsaved_scans or self._modes.is_saving or self._games.is_saving
        is_sending = self._outbox.step != "idle" or self._progress.is_sending
        return not (is_saving or is_sending or self._corrections.is_busy or self._play.is_busy)

    def handle(self, event: events.Event, now: float) -> list[Effect]:
        """Never raises. A command that fails, for whatever reason, is answered with an error."""
        done = self._answering(getattr(event, "command", None), self._react(event, now))
        _collect(self._announcer.go_on(now), done)
        if not isinstance(event, events.Measured | events.Delivery):
            _collect(self._desk.show(now), done)
        return done

    def _answering(self, command: Command | None, source: Effects) -> list[Effect]:
        done: list[Effect] = []
        if (refusal := _collect(source, done)) and command:
            _collect(self._refuse(command, refusal), done)
        return done

    def _react(self, event: events.Event, now: float) -> Effects:
        match event:
            case events.Tick():
                if event.sheets is not None:
                    self._desk.track(event.sheets, now)
                yield from self._status.tick(event, now)
                yield from self._progress.tick()
            case events.Measured():
                yield from self._status.measured(event, now)
            case events.Stopping():
                self._is_stopping = True
            case events.Connected():
                self._desk.is_broker_up = True
                yield from self._announcer.connected(event)
                yield from self._uploads.connected()
            case events.Disconnected():
                self._desk.is_broker_up = False
                yield from self._announcer.disconnected()
            case events.HomeAssistantStarted():
                yield from self._announcer.introduce()
            case events.Delivery(receipt="preview"):
                self._status.preview_left()
            case events.Delivery(receipt="progress"):
                yield from self._progress.delivered(event.delivered)
            case events.Delivery():
                yield from self._outbox.delivered(event, now)
            case events.CommandReceived():
                yield from self._admit(event.command, now)
            case events.CommandFailed():
                yield from self._refuse(event.command, event.refusal)
            case events.Answered():
                yield effects.Publish(event.topic, event.payload)
            case events.ButtonUsed():
                yield from self._desk.use_button(event.gesture, now)
            case events.Scanned():
                if self._modes.auto or event.result.trigger != "auto":
                    self._unsaved_scans += 1
                    yield effects.SaveResult(event.result, event.pictures, event.sheets)
            case events.Looked():
                self._desk.looked(event.look.sheet, now)
                yield from self._sheets.looked(event.look, now)
            case events.UploadRead():
                yield from self._uploads.finish(event.command)
            case events.Corrected():
                yield from self._corrections.corrected(event.result)
            case events.PuzzleMade():
                yield from self._play.begin(event.command, event.puzzle)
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
            case events.SettingSaved(key) if key == UPLOADS:
                yield from self._uploads.saved()
            case events.SettingSaved(key) if key in (REVEAL, AUTO):
                yield from self._modes.saved(event)
            case events.ResultSaved():
                yield from self._take_result(event, now)
            case events.ResultFound():
                yield from self._go_on_with_result(event, now)
            case events.GameFound():
                for command in self._play.fetched(event.game_id, event.game):
                    yield from self._answering(command, self._obey(command, now))
            case events.GamesOfPuzzleFound():
                yield from self._sheets.go_on_with(event.sheet, event.games, now)
            case events.HistoryFound():
                yield from history.answer_results(event, self._modes.reveal, self._status.max_payload_bytes)
            case events.GamesListed():
                yield from history.answer_games(event)
            case events.OutgoingLoaded():
                yield from self._outbox.loaded(event, now)
            case events.GameSaved():
                yield from self._games.saved(event, self._modes.reveal, now)

    def _load(self, stored: events.StoreLoaded) -> Effects:
        reveal = self._modes.reveal
        yield from self._modes.load(stored.settings)
        self._uploads.load(stored.settings[UPLOADS].value)
        self._games.load(stored.last_game)
        self._progress.load(stored.record, stored.settings[UNSENT_PROGRESS].value)
        if self._status.is_announced or self._modes.reveal != reveal:
            yield from self._announcer.introduce()

    def _admit(self, command: Command, now: float) -> Effects:
        if self._is_stopping:
            raise STOPPING
        if COMMANDS[command.name].names_game and (game_id := self._play.missing_game(command)):
            yield from self._play.fetch(game_id, command)
        else:
            yield from self._obey(command, now)

    def _obey(self, command: Command, now: float) -> Effects:
        yield from self._handlers.of(command.name)(command, now)

    def _go_on_with_result(self, event: events.ResultFound, now: float) -> Effects:
        for grid, game in event.games.items():
            self._games.adopt(game, grid)
        yield from event.then(event.command, event.result, now)

    def _take_result(self, event: events.ResultSaved, now: float) -> Effects:
        result = event.result
        log.info("Result %s: %s (%s)", result.seq, result.status, result.trigger)
        yield from self._outbox.wake()
        if result.trigger == "correction":
            yield from self._corrections.saved(event, now)
        else:
            self._unsaved_scans -= 1
            yield from self._sheets.see(event, now)
        yield from self._desk.saved(result, now)

    def _refuse(self, command: Command, refusal: Refusal) -> Effects:
        if command is BUTTON:
            self._desk.press_refused()
        else:
            yield effects.refusal_of(command, refusal)
        yield from self._corrections.finish(command)
        yield from self._uploads.finish(command)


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
