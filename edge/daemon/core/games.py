"""The games that are in memory: which is in play, which sheet is whose, and their way to the card and the broker.

A change is stored before it is published, so no answered move is lost. Older games are fetched when they are named.
"""

import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime

from msgspec.structs import replace

from edge.contract.games import Occasion
from edge.contract.grid import Cell
from edge.contract.messages import GameMessage, Mark, Refusal
from edge.contract.reveal import Reveal
from edge.contract.topics import GAME
from edge.daemon.core.effects import Effects, Publish, SaveGame, refusal_of
from edge.daemon.core.events import GameSaved
from edge.daemon.core.progress import Progress
from edge.daemon.core.recent import put_last
from edge.games.game import Game
from edge.games.journal import MOST_STEPS, Cover, Step
from edge.games.moves import step_of_marks
from edge.games.views import message_of
from edge.mqtt.commands import Command

GAMES_IN_MEMORY = 64
SHEETS_KEPT = 16
RESULT_GRIDS_KEPT = 256
NOT_KEPT = Refusal("not_kept", "The game holds for now, but the store cannot be written, so a restart may lose it")

ResultGrid = tuple[str, int]  # A result's id, and a place in its `grids`.


@dataclass
class _Unsaved:
    """What waits for one game's next write."""

    first_step: int
    grids: list[ResultGrid] = field(default_factory=list)
    answers: list[Command | None] = field(default_factory=list)  # None is a change that nobody asked for.
    occasions: list[tuple[Occasion, Game]] = field(default_factory=list)


class Games:
    def __init__(self, progress: Progress, calendar: Callable[[], datetime]) -> None:
        self.sheet_in_play: int | None = None  # Of the sheets that the camera follows.
        self._progress = progress
        self._calendar = calendar
        self._games: dict[str, Game] = {}  # The one that was used last is at the end.
        self._in_play: str | None = None
        self._by_sheet: dict[int, str] = {}
        self._by_grid: dict[ResultGrid, str] = {}
        self._unsaved: dict[str, _Unsaved] = {}
        self._saving: tuple[str, _Unsaved] | None = None
        self._last_saved: GameSaved | None = None

    @property
    def is_saving(self) -> bool:
        return self._saving is not None

    @property
    def in_play(self) -> Game | None:
        """The one that was touched last."""
        return self.get(self._in_play)

    def get(self, game_id: str | None) -> Game | None:
        return self._games.get(game_id or "")

    def of_sheet(self, sheet: int | None) -> Game | None:
        return None if sheet is None else self.get(self._by_sheet.get(sheet))

    def by_sheet(self) -> dict[int, Game]:
        return {sheet: self._games[game_id] for sheet, game_id in self._by_sheet.items() if game_id in self._games}

    def of_result(self, result_id: str | None, index: int) -> Game | None:
        return self.get(self._by_grid.get((result_id or "", index)))

    def named(self, game_id: str | None) -> Game:
        """Without an id, the game in play. Raises Refusal."""
        if game := self.in_play if game_id is None else self.get(game_id):
            return game
        if game_id is None:
            raise Refusal("no_puzzle", "No puzzle has been solved yet. Capture one first")
        raise Refusal("unknown_game", "No stored game has that id. Show the puzzle again to start a new one")

    def latest_first(self, stored: Iterable[Game]) -> list[Game]:
        """Those in memory, and then those of the stored ones that are not."""
        return [*reversed(self._games.values()), *(game for game in stored if game.id not in self._games)]

    def load(self, last: GameSaved | None) -> None:
        """The store has opened, or has returned to the card with all that it held."""
        if self._last_saved:
            self._last_saved = GameSaved(self._last_saved.game, self._last_saved.links)
        elif last and self._in_play is None:
            self._last_saved = last
            self._in_play = self.adopt(last.game).id

    def adopt(self, stored: Game, grid: ResultGrid | None = None) -> Game:
        """Hold a game that the store has found. What is in memory already is newer."""
        if grid:
            put_last(self._by_grid, grid, self._by_grid.get(grid, stored.id), RESULT_GRIDS_KEPT)
        self._hold(self._games.get(stored.id, stored))
        return self._games[stored.id]

    def follow(self, sheet: int, game: Game) -> None:
        put_last(self._by_sheet, sheet, game.id, SHEETS_KEPT)

    def hand_over_sheets(self, old: Game, new: Game) -> None:
        self._by_sheet = {sheet: new.id if held == old.id else held for sheet, held in self._by_sheet.items()}

    def begun(self, first_step: Step) -> Game:
        """A new game, which is kept once it is given to `keep` or `touch`."""
        return Game.folded(Cover(id=secrets.token_hex(8)), [replace(first_step, time=self._calendar())])

    def played(self, game: Game, step: Step | None, now: float) -> Game:
        """Raises Refusal."""
        if step and len(game.journal) >= MOST_STEPS:
            raise Refusal("too_large", f"This game has had {MOST_STEPS:,} steps, which is the limit. Start it again")
        return game.played(step, now, self._calendar()) if step else game

    def confirm(self, game_id: str, place: int, symbol: str, now: float) -> Effects:
        """The player's word on one cell. Raises Refusal."""
        game = self.named(game_id)
        cell = Cell.at(place, game.grid.columns)
        step = step_of_marks(game.board, [Mark(cell.row, cell.col, symbol)])
        yield from self.touch(self.played(game, step and replace(step, source="confirmation"), now))

    def touch(self, game: Game, command: Command | None = None, grid: ResultGrid | None = None) -> Effects:
        """Make this the game in play, as it now stands, and have it stored and published."""
        before = self.get(game.id)
        game = game.with_cover(revision=game.cover.revision + 1)
        self._in_play = game.id
        unsaved = self._note(game, grid)
        unsaved.answers.append(command)
        unsaved.occasions += [(occasion, game) for occasion in _occasions(before, game)]
        yield from self._save_next()

    def keep(self, game: Game, grid: ResultGrid | None = None) -> Effects:
        """Have it stored, and tell nobody."""
        self._note(game, grid)
        yield from self._save_next()

    def saved(self, event: GameSaved, reveal: Reveal, now: float) -> Effects:
        assert self._saving
        _, done = self._saving
        self._saving = None
        yield from self._save_next()
        if done.answers:
            self._last_saved = event
            message = _message(event, reveal, now)
        for command in done.answers:
            yield Publish(GAME, replace(message, request=command.request if command else None), retain=True)
            if command and not event.kept and command.name != "game":
                yield refusal_of(command, NOT_KEPT)
        yield from self._progress.tell(done.occasions, event.record)

    def announce(self, reveal: Reveal, broker_has_game: bool, now: float) -> Effects:
        """Bring the retained game into line with the reveal mode. It may have outlived the store."""
        if self._last_saved:
            yield Publish(GAME, _message(self._last_saved, reveal, now), retain=True)
        elif broker_has_game and reveal != "solution":
            yield Publish(GAME, b"", retain=True)

    def _note(self, game: Game, grid: ResultGrid | None) -> _Unsaved:
        before = self.get(game.id)
        unsaved = self._unsaved.pop(game.id, None) or _Unsaved(len(before.journal) if before else 0)
        self._unsaved[game.id] = unsaved
        if grid:
            unsaved.grids.append(grid)
            put_last(self._by_grid, grid, game.id, RESULT_GRIDS_KEPT)
        self._hold(game)
        return unsaved

    def _hold(self, game: Game) -> None:
        self._games.pop(game.id, None)
        self._games[game.id] = game
        needed = {self._in_play, self._saving and self._saving[0], *self._unsaved, *self._by_sheet.values()}
        for old_id in list(self._games)[:-GAMES_IN_MEMORY]:
            if old_id not in needed:
                del self._games[old_id]

    def _save_next(self) -> Effects:
        """One at a time: quick moves on a slow card then share a write."""
        if self._unsaved and self._saving is None:
            game_id = next(iter(self._unsaved))
            unsaved = self._unsaved.pop(game_id)
            self._saving = (game_id, unsaved)
            yield SaveGame(self._games[game_id], unsaved.first_step, tuple(unsaved.grids), bool(unsaved.answers))


def _occasions(before: Game | None, game: Game) -> list[Occasion]:
    has_come: dict[Occasion, bool] = {
        "started": game.cover.revision == 1,
        "mistake": bool(game.slips - before.slips if before else game.slips),
        "finished": game.was_finished_since(len(before.journal) if before else 0),
    }
    return [occasion for occasion, is_now in has_come.items() if is_now]


def _message(saved: GameSaved, reveal: Reveal, now: float) -> GameMessage:
    return replace(message_of(saved.game, reveal, now), links=saved.links, kept=saved.kept)
