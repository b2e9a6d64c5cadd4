"""The commands by which a game is played: open it, start it again, move, undo and redo, and replay it."""

from contextlib import suppress

import msgspec

from edge.contract.games import JournalCommand
from edge.contract.grid import Grid
from edge.contract.messages import GameCommand, Mark, MoveCommand, Refusal, UndoCommand
from edge.contract.result import Result
from edge.contract.topics import JOURNAL
from edge.daemon.core.corrections import Corrections
from edge.daemon.core.effects import Effects, FindGame, FindResult, Publish
from edge.daemon.core.games import Games
from edge.daemon.core.modes import Modes
from edge.daemon.core.paper import seen_in_grid
from edge.daemon.core.sheets import Sheets
from edge.daemon.core.targets import found, playable_index
from edge.games.game import Game
from edge.games.journal import Step
from edge.games.moves import step_of_marks
from edge.games.views import journal_of
from edge.mqtt.commands import Command

MOST_WAITING = 400
NOTHING_TO_UNDO = ("nothing_to_undo", "There is no move to take back. Pencil on the paper must be rubbed out")
NOTHING_TO_REDO = ("nothing_to_redo", "No move has been taken back since the last one was made")


class _NamesGame(msgspec.Struct):
    game: str | None = None


class Play:
    def __init__(self, games: Games, sheets: Sheets, corrections: Corrections, modes: Modes) -> None:
        self._games = games
        self._sheets = sheets
        self._corrections = corrections
        self._modes = modes
        self._waiting: dict[str, list[Command]] = {}  # By the id of the game that the store is fetching for them.

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting)

    def missing_game(self, command: Command) -> str | None:
        """The id of the game that the command names, if that must be fetched first."""
        game_id = None
        with suppress(Refusal):  # The command's own handler will say what is wrong with it.
            game_id = command.decode(_NamesGame).game
        return game_id if game_id in self._waiting or self._games.get(game_id) is None else None

    def fetch(self, game_id: str, command: Command) -> Effects:
        if sum(map(len, self._waiting.values())) >= MOST_WAITING:
            raise Refusal("busy", "Other commands are waiting for the store. Send it again in a moment")
        if game_id not in self._waiting:
            yield FindGame(game_id)
        self._waiting.setdefault(game_id, []).append(command)

    def fetched(self, game_id: str, game: Game | None) -> list[Command]:
        """The commands that waited for it, in order."""
        if game:
            self._games.adopt(game)
        return self._waiting.pop(game_id)

    def open(self, command: Command, now: float) -> Effects:
        asked = command.decode(GameCommand)
        if asked.names_result:
            yield FindResult(command, asked.id, then=self._open_result)
        else:
            yield from self._open(self._games.named(asked.game), command, now)

    def _open_result(self, command: Command, result: Result | None, now: float) -> Effects:
        asked = command.decode(GameCommand)
        result = found(result, asked.id)
        index = playable_index(result, asked)
        game = self._sheets.open(result, index)
        if game.cover.revision == 0:
            yield from self._games.keep(game, (result.id or "", index))
        yield from self._open(game, command, now)

    def begin(self, command: Command, puzzle: Grid) -> Effects:
        yield from self._games.touch(self._games.begun(seen_in_grid(puzzle).first_step()), command)

    def move(self, command: Command, now: float) -> Effects:
        asked = command.decode(MoveCommand)
        marks = [command.decode(Mark)] if asked.cells is None else asked.cells
        game = self._games.named(asked.game)
        step = None if _has_had(game, asked.key) else step_of_marks(game.board, marks, asked.key)
        yield from self._games.touch(self._games.played(game, step, now), command)

    def undo_or_redo(self, command: Command, now: float) -> Effects:
        asked = command.decode(UndoCommand)
        game = self._games.named(asked.game)
        is_undo = command.name == "undo"
        changes = game.board.undos if is_undo else game.board.redos
        if _has_had(game, asked.key):
            yield from self._games.touch(game, command)
            return
        if not changes:
            raise Refusal(*(NOTHING_TO_UNDO if is_undo else NOTHING_TO_REDO))
        step = Step(source="undo" if is_undo else "redo", key=asked.key)
        yield from self._games.touch(self._games.played(game, step, now), command)
        if changes[-1].results:
            before_id, after_id = changes[-1].results
            yield from self._corrections.follow(command.name, game, before_id if is_undo else after_id)

    def journal(self, command: Command) -> Effects:
        asked = command.decode(JournalCommand)
        game = self._games.named(asked.game)
        yield Publish(JOURNAL, journal_of(game, asked.after, self._modes.reveal, command.request))

    def _open(self, game: Game, command: Command, now: float) -> Effects:
        asked = command.decode(GameCommand)
        if asked.restart:
            yield from self._restart(game, command)
            return
        if asked.pause and game.running_since is not None:
            game = self._games.played(game, Step(source="pause"), now)
        yield from self._games.touch(game, command)

    def _restart(self, old: Game, command: Command) -> Effects:
        """A sheet that has no ink on it goes with the new attempt. One that has stays with the old."""
        new = self._games.begun(Step(source="ink", puzzle=old.board.puzzle))
        cover = msgspec.structs.replace(old.cover, id=new.id, revision=0, unseen=frozenset(), handwriting={})
        last_seen = None
        if not any(step.ink for step in old.journal):
            self._games.hand_over_sheets(old, new)
            last_seen = (cover.result, cover.result_grid) if cover.result else None
        yield from self._games.touch(Game.folded(cover, new.journal), command, last_seen)


def _has_had(game: Game, key: str | None) -> bool:
    return key is not None and any(step.key == key for step in game.journal)
