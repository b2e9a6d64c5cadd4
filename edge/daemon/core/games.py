"""Every game that the device knows.

A change is stored before it is published, so no answered move is lost.
"""

from msgspec.structs import replace

from edge.contract.grid import BLANK, GAP, Grid, split_rows
from edge.contract.messages import Mark, MoveCommand, Refusal, UndoCommand
from edge.contract.result import Result
from edge.contract.reveal import Reveal
from edge.contract.topics import GAME
from edge.daemon.core.effects import Effects, Publish, SaveGame
from edge.daemon.core.events import GameSaved
from edge.daemon.core.game import Game, with_move, with_undo
from edge.daemon.core.paper import is_same_puzzle, new_game, with_moves_of, with_paper
from edge.daemon.core.targets import puzzle_index
from edge.mqtt.commands import Command
from edge.storage.database import GAMES_KEPT

LONGEST_PAUSE_S = 600.0  # A longer time between two signs of play counts as this much.


class Games:
    def __init__(self) -> None:
        self._games: dict[str, Game] = {}  # The one that was touched last is at the end.
        self._touched_at: dict[str, float] = {}
        # For each game, the requests that wait for an answer.
        self._unsaved: dict[str, list[str | None]] = {}
        self._saving: list[str | None] | None = None
        self._last_saved: GameSaved | None = None

    @property
    def is_saving(self) -> bool:
        return self._saving is not None

    def load(self, stored: list[Game], links_of_last: dict[str, str]) -> None:
        """What is already in memory is newer."""
        self._games = {game.id: game for game in stored if game.id not in self._games} | self._games
        if stored and self._last_saved is None:
            self._last_saved = GameSaved(stored[-1], links_of_last)

    def named(self, game_id: str | None) -> Game:
        """Without an id, the game that was touched last. Raises Refusal."""
        if game_id is None and not self._games:
            raise Refusal("no_puzzle", "No puzzle has been solved yet. Capture one first")
        game = self._games.get(next(reversed(self._games)) if game_id is None else game_id)
        if game is None:
            raise Refusal(
                "unknown_game",
                "No stored game has that id. Show the puzzle again to start a new one",
            )
        return game

    def of(self, grid: Grid) -> Game | None:
        if grid.solution is None:
            return None
        same = (game for game in self._games.values() if is_same_puzzle(game.grid, grid))
        return max(same, key=lambda game: game.revision, default=None)

    def of_result(self, result: Result, index: int) -> Game:
        """The game of a solved grid. One that is new is kept once it is touched."""
        grid = result.grids[index]
        return self.of(grid) or _seen_in(new_game(grid), result, index)

    def see(self, result: Result, now: float) -> Effects:
        """The largest grid becomes the game last touched, unless the player has written in another."""
        if result.main_index is not None:
            yield from self.see_grid(result, result.main_index, now)
        for index, grid in enumerate(result.grids):
            if index != result.main_index and self._has_new_pencil(grid):
                yield from self.see_grid(result, index, now)

    def see_grid(self, result: Result, index: int, now: float, corrects: Game | None = None) -> Effects:
        grid = result.grids[index]
        if grid.solution is None:
            return
        known = self.of(grid)
        game = with_paper(known, grid) if known else new_game(grid)
        if corrects and corrects.id != game.id:
            game = with_moves_of(game, corrects)
        yield from self.touch(_seen_in(game, result, index), now)

    def move(self, command: Command, now: float) -> Effects:
        move = command.decode(MoveCommand)
        yield from self.touch(with_move(self.named(move.game), command.decode(Mark)), now, command.request)

    def undo(self, command: Command, now: float) -> Effects:
        game = self.named(command.decode(UndoCommand).game)
        yield from self.touch(with_undo(game), now, command.request)

    def touch(self, game: Game, now: float, request: str | None = None) -> Effects:
        """Make this state of the game the present one, and have it stored and published."""
        before = self._games.pop(game.id, None)
        if before is None:
            self._spare_games_in_play()
        pause_s = now - self._touched_at.get(game.id, now)
        played_s = min(pause_s, LONGEST_PAUSE_S) if before and not before.finished else 0
        self._games[game.id] = replace(game, elapsed_s=game.elapsed_s + played_s, revision=game.revision + 1)
        self._touched_at[game.id] = now
        self._unsaved[game.id] = [*self._unsaved.pop(game.id, []), request]
        for old_id in [each for each in list(self._games)[:-GAMES_KEPT] if each not in self._unsaved]:
            del self._games[old_id]
            self._touched_at.pop(old_id, None)
        yield from self._save_next()

    def saved(self, event: GameSaved, reveal: Reveal) -> Effects:
        requests = self._saving or []
        self._saving = None
        if requests:
            self._last_saved = event
        for request in requests:
            yield Publish(GAME, event.game.message(reveal, event.links, request), retain=True)
        yield from self._save_next()

    def announce(self, reveal: Reveal, broker_has_game: bool) -> Effects:
        """Bring the retained game into line with the reveal mode.

        It may have outlived the store.
        """
        if last := self._last_saved:
            yield Publish(GAME, last.game.message(reveal, last.links, None), retain=True)
        elif broker_has_game and reveal != "solution":
            yield Publish(GAME, b"", retain=True)

    def _spare_games_in_play(self) -> None:
        """The oldest game makes room for a new one. Those in play are saved anew instead, up to half of all."""
        if len(self._games) < GAMES_KEPT:
            return
        spared = [game_id for game_id, game in self._games.items() if game.is_in_play][-(GAMES_KEPT // 2) :]
        while (oldest := next(iter(self._games))) in spared:
            self._games[oldest] = self._games.pop(oldest)
            self._unsaved.setdefault(oldest, [])

    def _save_next(self) -> Effects:
        """One at a time: quick moves on a slow card then share a write."""
        if self._unsaved and self._saving is None:
            game_id = next(iter(self._unsaved))
            self._saving = self._unsaved.pop(game_id)
            yield SaveGame(self._games[game_id])

    def _has_new_pencil(self, grid: Grid) -> bool:
        if game := self.of(grid):
            return with_paper(game, grid).paper != game.paper
        return not set(split_rows(grid.entries)) <= {BLANK, GAP}


def _seen_in(game: Game, result: Result, index: int) -> Game:
    return replace(game, result=result.id, result_grid=index, result_puzzle=puzzle_index(result, index))
