"""Requests for hints: which game each is about, how far into the hint it goes, and what it costs the game."""

from dataclasses import dataclass

from msgspec.structs import asdict

from edge.contract.hint import STAGES, Hint
from edge.contract.messages import FAILED, HintCommand, HintMessage, Refusal
from edge.contract.result import Result
from edge.contract.topics import HINT
from edge.daemon.core.effects import Effects, FindHint, FindResult, Publish, refusal_of
from edge.daemon.core.events import HintFound
from edge.daemon.core.games import Games
from edge.daemon.core.paper import seen_in_grid
from edge.daemon.core.recent import put_last
from edge.daemon.core.sheets import Sheets
from edge.daemon.core.targets import found, playable_index, puzzle_index
from edge.games.game import Game
from edge.games.journal import HintTaken, Step
from edge.mqtt.commands import Command
from edge.puzzle.hints import at_stage, hint_key

BOARDS_KEPT = 16
MOST_WAITING = 20


@dataclass(frozen=True)
class _Request:
    """It is about the game as that stands when the hint is ready, unless it has an `outdated` one."""

    command: Command
    game_id: str
    result: Result | None = None  # It is set if the game was named by a grid of this.
    index: int = 0
    outdated: Game | None = None  # The grid as that result had it, if the sheet has been read otherwise since.


class Hints:
    def __init__(self, games: Games, sheets: Sheets) -> None:
        self._games = games
        self._sheets = sheets
        self._found: dict[bytes, Hint | None] = {}
        self._waiting: list[_Request] = []
        self._is_searching = False

    def ask(self, command: Command, now: float) -> Effects:
        asked = _decoded(command)
        if asked.names_result or (asked.game is None and self._games.in_play is None):
            yield FindResult(command, asked.id, then=self._ask_about)
        else:
            yield from self._take(_Request(command, self._games.named(asked.game).id), now)

    def _ask_about(self, command: Command, result: Result | None, now: float) -> Effects:
        asked = _decoded(command)
        result = found(result, asked.id)
        index = playable_index(result, asked)
        game = self._sheets.open(result, index)
        if game.cover.revision == 0:
            yield from self._games.touch(game, grid=(result.id or "", index))
        seen = seen_in_grid(result.grids[index])
        has_moved_on = seen.step_for(game.board) or any(step.source == "correction" for step in game.journal)
        outdated = self._games.begun(seen.first_step()) if has_moved_on and game.cover.result != result.id else None
        yield from self._take(_Request(command, game.id, result, index, outdated), now)

    def found(self, event: HintFound, now: float) -> Effects:
        self._is_searching = False
        put_last(self._found, event.board, event.hint, BOARDS_KEPT)
        waiting = self._waiting
        self._waiting = []
        for request in waiting:
            try:
                yield from self._take(request, now)
            except Refusal as refusal:
                yield refusal_of(request.command, refusal)

    def prepare(self, game: Game) -> Effects:
        """Have the game's hint ready for the screen."""
        if not game.finished and _board(game) not in self._found:
            yield from self._search(game)

    def whole(self, game: Game) -> Hint | None:
        """The hint for the game as it stands, if that has been worked out."""
        return self._found.get(_board(game))

    def at_stage(self, game: Game, stage: int) -> Hint | None:
        hint = self.whole(game) if stage else None
        return hint and at_stage(hint, stage)

    def _take(self, request: _Request, now: float) -> Effects:
        game = request.outdated or self._games.named(request.game_id)
        if game.finished:
            raise Refusal("complete", "The puzzle is complete, with no mistakes. Well done")
        if _board(game) in self._found:
            yield from self._answer(request, game, now)
        elif len(self._waiting) < MOST_WAITING:
            self._waiting.append(request)
            yield from self._search(game)
        else:
            raise Refusal("busy", "Other hints are being worked out. Ask again in a moment")

    def _search(self, game: Game) -> Effects:
        if not self._is_searching:
            self._is_searching = True
            yield FindHint(_board(game), game.grid, dict(game.notes))

    def _answer(self, request: _Request, game: Game, now: float) -> Effects:
        stage = _decoded(request.command).stage or STAGES
        whole = self.whole(game)
        if whole is None:
            del self._found[_board(game)]  # The next request tries again.
            raise FAILED
        hint = at_stage(whole, game.hint_stage + 1 if isinstance(stage, str) else stage)
        if hint.stage > game.hint_stage and not request.outdated:
            step = Step(source="hint", hint=HintTaken(whole.technique, hint.stage, is_new=game.hint_stage == 0))
            yield from self._games.touch(self._games.played(game, step, now))
            game = self._games.named(game.id)
        yield Publish(HINT, _message(hint, request, game))


def _message(hint: Hint, request: _Request, game: Game) -> HintMessage:
    result = request.result
    return HintMessage(
        **asdict(hint),
        result=result.id if result else game.cover.result,
        puzzle=puzzle_index(result, request.index) if result else game.cover.result_puzzle,
        grid=request.index if result else game.cover.result_grid,
        game=None if request.outdated else game.id,
        revision=game.cover.revision,
        request=request.command.request,
    )


def _decoded(command: Command) -> HintCommand:
    """A button's word, such as PRESS, asks for the usual hint.

    Anything else must be sound JSON: a mistyped stage would otherwise give away a digit that was not asked for.
    """
    if command.word == "next":
        return HintCommand(stage="next")
    return HintCommand() if command.word.isalpha() else command.decode(HintCommand)


def _board(game: Game) -> bytes:
    return hint_key(game.grid, game.notes)
