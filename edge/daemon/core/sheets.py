"""Brings pictures to games: each solved grid goes to the game of its sheet, or starts one."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from msgspec.structs import replace

from edge.contract.grid import Grid
from edge.contract.result import Result
from edge.daemon.core.effects import Effects, FindGamesOfPuzzle
from edge.daemon.core.events import ResultSaved
from edge.daemon.core.games import RESULT_GRIDS_KEPT, SHEETS_KEPT, Games, ResultGrid
from edge.daemon.core.look import Look
from edge.daemon.core.paper import Seen, correction_step, game_of_sheet, has_puzzle_of, seen_in_grid, seen_in_look
from edge.daemon.core.recent import put_last
from edge.daemon.core.targets import puzzle_index
from edge.games.board import Board
from edge.games.game import Game
from edge.games.journal import Step
from edge.games.puzzles import is_playable, solution_key


class Correction(NamedTuple):
    old: Result
    new: Result
    # `follow` brings a result into line with a game in which a correction was undone or redone.
    way: Literal["correct", "undo", "redo", "follow"]
    places: dict[int, set[int]]  # Those that the person spoke of, by grid.


class Sheets:
    def __init__(self, games: Games) -> None:
        self._games = games
        self._ink_counts: dict[int, dict[int, int]] = {}  # By sheet, and by each place that has been seen on it.
        self._waiting: dict[int, list[Look]] = {}  # The store is looking for the games of these sheets' puzzles.
        self._sheet_of_grid: dict[ResultGrid, int] = {}

    def sheet_of(self, result: Result, index: int) -> int | None:
        """The live scanner's number for a grid of one of its results, or of a correction of one."""
        return self._sheet_of_grid.get(_named(result, index))

    # The live scanner's looks.

    def looked(self, look: Look, now: float) -> Effects:
        if not is_playable(look.grid):
            return
        game = self._games.of_sheet(look.sheet)
        if look.sheet in self._waiting:
            self._waiting[look.sheet].append(look)
        elif game and has_puzzle_of(game, seen_in_grid(look.grid)):
            yield from self._take_look(look, game, now)
        else:
            self._waiting[look.sheet] = [look]
            yield FindGamesOfPuzzle(look.sheet, solution_key(look.grid))

    def go_on_with(self, sheet: int, stored: Iterable[Game], now: float) -> Effects:
        first, *later = self._waiting.pop(sheet)
        self._ink_counts.pop(sheet, None)
        # Two blank copies may lie side by side, and no ink tells them apart.
        beside = None if first.is_in_play else self._games.of_sheet(self._games.sheet_in_play)
        taken = [beside.id] if beside and not beside.board.ink else []
        yield from self._take_look(first, self._match(seen_in_look(first, {}), stored, taken), now)
        for look in later:
            yield from self.looked(look, now)

    def _take_look(self, look: Look, known: Game | None, now: float) -> Effects:
        games = self._games
        counts = self._ink_counts.get(look.sheet, {})
        seen = seen_in_look(look, counts)
        counts = counts | {place: look.cells[place].ink for place in seen.readings}
        put_last(self._ink_counts, look.sheet, counts, SHEETS_KEPT)
        # A hand comes and goes too often to be told of, so only what has never been seen on the sheet counts.
        game = self._updated(known, seen, now).with_cover(unseen=seen.unseen() - counts.keys())
        is_turned_to = look.is_in_play and games.sheet_in_play != look.sheet
        games.follow(look.sheet, game)
        games.sheet_in_play = look.sheet if look.is_in_play else games.sheet_in_play
        if is_turned_to or _has_new_ink(known, game) or (known and look.is_in_play and known.unseen != game.unseen):
            yield from games.touch(game)
            if not look.is_in_play and (in_play := games.of_sheet(games.sheet_in_play)) and in_play.id != game.id:
                yield from games.touch(in_play)
        elif known is None:
            yield from games.keep(game)

    # Results.

    def see(self, saved: ResultSaved, now: float) -> Effects:
        """The main grid becomes the game in play, unless the player has written in another."""
        result = saved.result
        for index, sheet in enumerate(saved.sheets):
            if sheet is not None:
                put_last(self._sheet_of_grid, _named(result, index), sheet, RESULT_GRIDS_KEPT)
        taken: set[str] = set()
        for index in sorted(range(len(result.grids)), key=lambda index: index != result.main_index):
            followed = self._games.of_sheet(self.sheet_of(result, index))
            if followed is None and not is_playable(result.grids[index]):
                continue
            known = game = followed
            if game is None:
                seen = seen_in_grid(result.grids[index], saved.handwriting[index])
                known = self._match(seen, saved.games, taken)
                game = self._updated(known, seen, now).with_cover(unseen=seen.unseen())
            taken.add(game.id)
            is_touched = index == result.main_index or _has_new_ink(known, game)
            yield from self._link(game, result, index, is_touched)

    def open(self, result: Result, index: int) -> Game:
        """The game of that very sheet. If it has none, a new one, which is kept once it is touched."""
        if game := self._games.of_result(result.id, index):
            return game
        seen = seen_in_grid(result.grids[index])
        return _seen_in(self._games.begun(seen.first_step()).with_cover(unseen=seen.unseen()), result, index)

    def corrected(self, correction: Correction, saved: ResultSaved, now: float) -> Effects:
        """Each sheet keeps its game, and a grid that has changed is one step in it."""
        old, new = correction.old, correction.new
        for index, (before, after) in enumerate(zip(old.grids, new.grids, strict=True)):
            is_concerned = after != before or index in correction.places
            if (sheet := self.sheet_of(old, index)) is not None:
                put_last(self._sheet_of_grid, _named(new, index), sheet, RESULT_GRIDS_KEPT)
            game = self._games.of_result(old.id, index)
            if game is None and is_concerned and is_playable(after):
                # The ink is as the picture had it, so that the same picture again does not outrank the correction.
                seen = Seen(after, seen_in_grid(before).readings, saved.handwriting[index])
                game = self._updated(self._match(seen, saved.games), seen, now)
                before = replace(after, entries=before.entries, doubtful=before.doubtful)
            if game is None:
                continue
            step = _step_of(correction, game.board, before, index) if is_concerned else None
            game = self._games.played(game, step, now)
            if sheet is not None:
                self._games.follow(sheet, game)
            yield from self._link(game, new, index, bool(step) or (is_concerned and after.solution is not None))

    def _match(self, seen: Seen, stored: Iterable[Game], taken: Iterable[str] = ()) -> Game | None:
        if not seen.grid.corners:  # A typed puzzle is on no sheet.
            return None
        game = game_of_sheet(seen, (game for game in self._games.latest_first(stored) if game.id not in taken))
        return game and self._games.adopt(game)

    def _updated(self, known: Game | None, seen: Seen, now: float) -> Game:
        if known is None:
            game = self._games.begun(seen.first_step()).with_cover(corners=seen.grid.corners)
        else:
            game = self._games.played(known, seen.step_for(known.board), now)
        return game.with_cover(handwriting=seen.handwriting_for(game))

    def _link(self, game: Game, result: Result, index: int, is_touched: bool) -> Effects:
        game = _seen_in(game, result, index)
        if is_touched:
            yield from self._games.touch(game, grid=_named(result, index))
        else:
            yield from self._games.keep(game, _named(result, index))


def _step_of(correction: Correction, board: Board, before: Grid, index: int) -> Step | None:
    """If the game's next undo or redo is of this very correction, it makes that, which is exact."""
    old, new, way, places = correction
    if way == "follow":
        return None
    stack, earlier_id = (board.undos, old.undo_to) if way == "undo" else (board.redos, new.undo_to)
    if way != "correct" and stack and stack[-1].results and stack[-1].results[0] == earlier_id:
        return Step(source=way)
    step = correction_step(board, before, new.grids[index], places.get(index, ()))
    return step and replace(step, results=(old.id or "", new.id or ""))


def _named(result: Result, index: int) -> ResultGrid:
    return result.id or "", index


def _seen_in(game: Game, result: Result, index: int) -> Game:
    corners = result.grids[index].corners
    return game.with_cover(
        result=result.id, result_grid=index, result_puzzle=puzzle_index(result, index), corners=corners
    )


def _has_new_ink(known: Game | None, game: Game) -> bool:
    return len(game.journal) > len(known.journal) if known else bool(game.journal[0].ink)
