"""Corrections of results, and their undos and redos, are made one at a time. Each makes a new result.

One that was sent before another was answered builds on that one.
"""

from collections import deque
from dataclasses import dataclass, field
from typing import Literal

from msgspec.structs import replace

from edge.contract.grid import Grid
from edge.contract.messages import CorrectCommand, Refusal, UndoCommand
from edge.contract.result import Result
from edge.daemon.core.effects import Correct, Effects, FindResult, SaveResult
from edge.daemon.core.events import ResultSaved
from edge.daemon.core.sheets import Correction, Sheets
from edge.daemon.core.targets import found, grid_index
from edge.games.game import Game
from edge.mqtt.commands import Command
from edge.puzzle.variants import VARIANTS
from edge.reading.results import holding

MOST_WAITING = 20


@dataclass
class _Pending:
    command: Command
    way: Literal["correct", "undo", "redo", "follow"]
    named_id: str
    base_id: str  # The result that it names, or the newest correction of that.
    base: Result | None = None
    target_id: str | None = None  # Of `follow`: the result from which one grid comes back.
    places: dict[int, set[int]] = field(default_factory=dict)  # Those that it speaks of, by grid.


class Corrections:
    def __init__(self, sheets: Sheets) -> None:
        self._sheets = sheets
        self._pending: deque[_Pending] = deque()
        self._unanswered: dict[str, Result] = {}  # Corrections that are stored but unsent, by the id they named.

    @property
    def is_busy(self) -> bool:
        return bool(self._pending)

    def ask(self, command: Command, sent_seq: int) -> Effects:
        """For `correct`, and for an `undo` or a `redo` that names a result."""
        if command.name == "correct":
            named_id = _checked(command).id
            pending = _Pending(command, "correct", named_id, named_id)
        else:
            named_id = command.decode(UndoCommand).id or ""
            pending = _Pending(command, "undo" if command.name == "undo" else "redo", named_id, named_id)
        if len(self._pending) >= MOST_WAITING:
            raise Refusal("busy", "Other corrections are waiting. Send it again in a moment")
        self._unanswered = {named: new for named, new in self._unanswered.items() if (new.seq or 0) > sent_seq}
        if named_id in self._unanswered:
            pending.base_id = self._unanswered[named_id].id or named_id
        yield from self._queue(pending)

    def follow(self, name: str, game: Game, target_id: str) -> Effects:
        """The game has undone or redone a correction, so its result gets that grid of the target back."""
        if result_id := game.cover.result:
            places: dict[int, set[int]] = {game.cover.result_grid: set()}
            yield from self._queue(_Pending(Command(name), "follow", result_id, result_id, None, target_id, places))

    def _apply_to(self, command: Command, result: Result | None, _now: float) -> Effects:
        pending = self._pending[0]
        pending.base = base = found(result, pending.base_id)
        asked = command.decode(CorrectCommand)
        index = grid_index(base, asked)
        if index is None:
            raise Refusal("bad_correction", "That result has no such puzzle. They are counted from 0")
        grid = base.grids[index]
        _check_range(asked, grid)
        pending.places = {index: {cell.index_in(grid.columns) for cell in asked.cells}}
        yield Correct(command, base, asked, index)

    def corrected(self, result: Result) -> Effects:
        yield from self._save(replace(result, undo_to=self._pending[0].base_id, redo_to=None))

    def _undo_or_redo(self, command: Command, result: Result | None, _now: float) -> Effects:
        """It is called twice: with the result that was named, and then with the one that comes back."""
        pending = self._pending[0]
        base = pending.base
        if pending.way == "follow" and (result is None or (base or result).trigger != "correction"):
            yield from self.finish(command)  # The reading has left the history, or a new picture has replaced it.
        elif base is None:
            pending.base = base = found(result, pending.base_id)
            target_id = pending.target_id or (base.undo_to if command.name == "undo" else base.redo_to)
            if target_id is None:
                raise Refusal(f"nothing_to_{command.name}", f"That result has no correction to {command.name}")
            yield FindResult(command, target_id, then=self._undo_or_redo)
        elif result is None:
            raise Refusal("unknown_result", "The reading to go back to has left the history")
        elif pending.way == "follow" and not _is_same_picture(base, result):
            yield from self.finish(command)
        else:
            if pending.way == "follow":
                pairs = enumerate(zip(base.grids, result.grids, strict=True))
                result = holding(result, [old if index in pending.places else new for index, (new, old) in pairs])
            yield from self._save(replace(result, redo_to=base.id) if command.name == "undo" else result)

    def saved(self, event: ResultSaved, now: float) -> Effects:
        result, done = event.result, self._pending[0]
        assert done.base
        self._unanswered[done.named_id] = result
        for pending in self._pending:
            if pending.named_id == done.named_id:
                pending.base_id = result.id or pending.base_id
        yield from self.finish(done.command)
        yield from self._sheets.corrected(Correction(done.base, result, done.way, done.places), event, now)

    def finish(self, command: Command) -> Effects:
        """Go on to the next correction, if this is the one in hand."""
        if self._pending and self._pending[0].command is command:
            self._pending.popleft()
            if self._pending:
                yield self._find_base(self._pending[0])

    def _queue(self, pending: _Pending) -> Effects:
        self._pending.append(pending)
        if len(self._pending) == 1:
            yield self._find_base(pending)

    def _find_base(self, pending: _Pending) -> FindResult:
        then = self._apply_to if pending.way == "correct" else self._undo_or_redo
        return FindResult(pending.command, pending.base_id, then)

    def _save(self, result: Result) -> Effects:
        """It takes the photo of the result whose number it has."""
        pending = self._pending[0]
        assert pending.base
        result = replace(result, trigger="correction", request=pending.command.request, corrects=pending.named_id)
        yield SaveResult(replace(result, seq=pending.base.seq), pictures=None)


def _is_same_picture(one: Result, other: Result) -> bool:
    """A correction keeps what was measured of the picture."""
    corners = [[grid.corners for grid in result.grids] for result in (one, other)]
    return one.timing_ms == other.timing_ms and corners[0] == corners[1]


def _checked(command: Command) -> CorrectCommand:
    asked = command.decode(CorrectCommand)
    if asked == CorrectCommand(asked.id, puzzle=asked.puzzle, grid=asked.grid):
        raise Refusal("bad_payload", "There is nothing to correct. Give cells, cages, constraints or a kind")
    if asked.kind not in (None, *VARIANTS):
        raise Refusal("bad_payload", f"The kind is one of: {', '.join(VARIANTS)}")
    return asked


def _check_range(asked: CorrectCommand, grid: Grid) -> None:
    size = len(grid.symbols)
    if any(cell.row > grid.rows or cell.col > grid.columns or (cell.digit or 0) > size for cell in asked.cells):
        shape = f"{grid.rows} rows, {grid.columns} columns and digits up to {size}"
        raise Refusal("bad_payload", f"A cell or a digit is out of range: this puzzle has {shape}")
