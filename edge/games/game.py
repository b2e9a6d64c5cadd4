"""One attempt at a puzzle: its journal, folded step by step into a board, a clock and some counts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, reduce

import msgspec

from edge.contract.grid import BLANK, Grid
from edge.games.board import Board
from edge.games.journal import Cover, Step

LONGEST_PAUSE_S = 600.0  # A longer time between two steps counts as this much.
UNTIMED_SHARE = 0.1  # A game has no time to speak of if more of it than this was done before its clock ran.


@dataclass(frozen=True)
class Game:
    cover: Cover
    journal: tuple[Step, ...]
    board: Board
    hints: tuple[str | None, ...] = ()  # The technique of each hint that was taken.
    hint_stage: int = 0  # The furthest stage that was shown since the board last changed.
    slips: frozenset[tuple[int, str]] = frozenset()  # Each wrong symbol that has stood in a place.
    steps_to_finish: int | None = None  # The journal was this long when the game was first finished.
    entries_before_clock: int = 0
    running_since: float | None = None  # The last step's monotonic time, while the clock runs. A restart stops it.

    @classmethod
    def folded(cls, cover: Cover, journal: Sequence[Step]) -> "Game":
        """Raises LookupError or ValueError for a journal with steps missing."""
        if journal[0].puzzle is None:
            raise ValueError("the journal does not start with a puzzle")
        return reduce(cls.after, journal, cls(cover, (), Board(journal[0].puzzle)))

    def after(self, step: Step) -> "Game":
        before = self.board
        board = before.after(step)
        slips = self.slips
        if step.source == "correction":  # What was misread was no slip of the player's.
            slips -= {(place, before.symbol(place)) for place in step.entries}
        if step.puzzle or board.puzzle is not before.puzzle:
            slips = frozenset((place, symbol) for place, symbol in slips if symbol != board.solution[place])
        is_unchanged = all(getattr(board, part) == getattr(before, part) for part in ("entries", "doubtful", "notes"))
        hint_stage = self.hint_stage if is_unchanged and board.puzzle is before.puzzle else 0
        return replace(
            self,
            journal=(*self.journal, step),
            board=board,
            hints=(*self.hints, step.hint.technique) if step.hint and step.hint.is_new else self.hints,
            hint_stage=step.hint.stage if step.hint else hint_stage,
            slips=slips | {(place, board.entries[place]) for place in board.mistakes},
            steps_to_finish=self.steps_to_finish or (len(self.journal) + 1 if board.is_finished else None),
            entries_before_clock=self.entries_before_clock if step.elapsed_s else len(board.entries),
        )

    def played(self, step: Step, now: float, time: datetime) -> "Game":
        """The game after a step that is made at this moment."""
        game = self.after(msgspec.structs.replace(step, time=time, elapsed_s=round(self.elapsed_at(now), 1)))
        stays_stopped = self._mends_reading(step) and not self.clock_stops_in(now)
        return replace(game, running_since=None if game.finished or step.source == "pause" or stays_stopped else now)

    def _mends_reading(self, step: Step) -> bool:
        """A correction is no play. Nor is taking one back, or a better or worse look at the same ink."""
        if step.source == "ink":
            return all(self.board.may_be_same_ink(place, reading) for place, reading in step.ink.items())
        changes = {"undo": self.board.undos, "redo": self.board.redos}.get(step.source)
        return bool(changes[-1].results) if changes else step.source == "correction"

    def with_cover(self, **changes: object) -> "Game":
        return replace(self, cover=msgspec.structs.replace(self.cover, **changes))

    def was_finished_since(self, steps: int) -> bool:
        """Whether it was first finished after it had so many steps. Undo and redo do not finish it twice."""
        return (self.steps_to_finish or 0) > steps

    def elapsed_at(self, now: float) -> float:
        thinking_s = 0.0 if self.running_since is None else min(now - self.running_since, LONGEST_PAUSE_S)
        return self.journal[-1].elapsed_s + thinking_s

    def clock_stops_in(self, now: float) -> float:
        return 0.0 if self.running_since is None else max(0.0, self.running_since + LONGEST_PAUSE_S - now)

    def guess(self, place: int) -> str | None:
        """What the ink alone suggests for a doubtful cell. The player may be shown it in any reveal mode."""
        doubt = self.board.ink_at(place).doubt
        return doubt.symbol if doubt and not doubt.is_aided and doubt.symbol in self.board.puzzle.symbols else None

    @property
    def id(self) -> str:
        return self.cover.id

    @cached_property
    def grid(self) -> Grid:
        """Its entries, doubtful cells and mistakes are the player's as they stand."""
        return msgspec.structs.replace(self.board.grid, corners=self.cover.corners)

    @property
    def notes(self) -> Mapping[int, list[str]]:
        return {place: symbols for place, symbols in self.board.notes.items() if self.board.givens[place] == BLANK}

    @property
    def left(self) -> int:
        return self.board.left

    @property
    def finished(self) -> bool:
        return self.board.is_finished

    @property
    def checked(self) -> int:
        return len(self.board.entries)

    @property
    def unsure(self) -> frozenset[int]:
        return self.board.doubtful

    @property
    def unseen(self) -> frozenset[int]:
        """The cells that the latest picture hid, unless the player has said what is in them or all is known."""
        hidden = self.cover.unseen.intersection(self.board.open_places) - self.unsure - self.board.words.keys()
        return frozenset() if self.finished else hidden

    @property
    def hints_used(self) -> int:
        return len(self.hints)

    @property
    def mistakes_made(self) -> int:
        return len(self.slips)

    @property
    def is_timed(self) -> bool:
        most_before = max(1.0, UNTIMED_SHARE * len(self.board.open_places))
        return self.journal[-1].elapsed_s > 0 and self.entries_before_clock <= most_before
