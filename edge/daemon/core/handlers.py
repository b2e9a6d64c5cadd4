"""What each of the contract's COMMANDS does: `cmd/move` is the method `move`, and `reveal/set` is `reveal_set`."""

from collections.abc import Callable
from dataclasses import dataclass

from edge.contract.games import NewCommand
from edge.contract.messages import UndoCommand
from edge.daemon.core import effects, history
from edge.daemon.core.announcer import Announcer
from edge.daemon.core.corrections import Corrections
from edge.daemon.core.effects import Effects
from edge.daemon.core.hints import Hints
from edge.daemon.core.modes import Modes
from edge.daemon.core.outbox import Outbox
from edge.daemon.core.play import Play
from edge.daemon.core.progress import Progress
from edge.daemon.core.status import Status
from edge.daemon.core.uploads import Uploads
from edge.mqtt.commands import Command


@dataclass(frozen=True)
class Handlers:
    """Each passes its command to the part that owns the state, or straight to a worker. Each may raise Refusal."""

    announcer: Announcer
    corrections: Corrections
    hints: Hints
    modes: Modes
    outbox: Outbox
    play: Play
    progress: Progress
    status: Status
    uploads: Uploads

    def of(self, name: str) -> Callable[[Command, float], Effects]:
        """The name must be one of COMMANDS."""
        handler: Callable[[Command, float], Effects] = getattr(self, name.replace("/", "_"))
        return handler

    def capture(self, command: Command, _now: float) -> Effects:
        yield effects.Capture(command, "command")

    def scan(self, command: Command, _now: float) -> Effects:
        return self.uploads.ask(command)

    def mark(self, command: Command, _now: float) -> Effects:
        yield effects.MarkSheets(command)

    def booklet(self, command: Command, _now: float) -> Effects:
        yield effects.MakeBooklet(command)

    def correct(self, command: Command, _now: float) -> Effects:
        return self.corrections.ask(command, self.outbox.sent_seq)

    def history(self, command: Command, _now: float) -> Effects:
        return history.ask_results(command)

    def photo(self, command: Command, _now: float) -> Effects:
        return history.ask_photo(command)

    def preview(self, _command: Command, now: float) -> Effects:
        self.status.renew_preview(now)
        return iter(())

    def hint(self, command: Command, now: float) -> Effects:
        return self.hints.ask(command, now)

    def new(self, command: Command, _now: float) -> Effects:
        yield effects.MakePuzzle(command, command.decode(NewCommand))

    def game(self, command: Command, now: float) -> Effects:
        return self.play.open(command, now)

    def move(self, command: Command, now: float) -> Effects:
        return self.play.move(command, now)

    def undo(self, command: Command, now: float) -> Effects:
        is_of_result = command.decode(UndoCommand).game is None
        return self.correct(command, now) if is_of_result else self.play.undo_or_redo(command, now)

    redo = undo

    def journal(self, command: Command, _now: float) -> Effects:
        return self.play.journal(command)

    def games(self, command: Command, _now: float) -> Effects:
        return history.ask_games(command)

    def record(self, command: Command, _now: float) -> Effects:
        return self.progress.publish_record(command.request)

    def reveal_set(self, command: Command, _now: float) -> Effects:
        return self.announcer.set_reveal(command.word)

    def auto_set(self, command: Command, _now: float) -> Effects:
        return self.modes.set_auto(command.word)
