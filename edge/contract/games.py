"""The payloads about games, other than the game itself: the list, a journal, the record, and what is on offer."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from edge.contract.grid import MOST_SYMBOLS, Grid, RuleInfo
from edge.contract.messages import BoardCell, Index, PageCommand

MAX_GAMES_PAGE = 50
MAX_CSV_PAGE = 2000
MAX_JOURNAL_PAGE = 1000

Occasion = Literal["started", "mistake", "finished"]
# `upgrade` is what an earlier release had stored, and could not take back.
StepSource = Literal["ink", "tap", "confirmation", "correction", "hint", "undo", "redo", "pause", "upgrade"]


class NewCommand(Struct, frozen=True, forbid_unknown_fields=True):
    """The same `seed` gives the same puzzle."""

    kind: str = "classic"
    difficulty: str = "easy"
    size: Annotated[int, Meta(ge=1, le=MOST_SYMBOLS)] | None = None
    seed: Index | None = None


class GamesCommand(PageCommand, frozen=True):
    """`since` and `until` go by when a game was last played."""

    finished: bool | None = None
    difficulty: str | None = None
    format: Literal["json", "csv"] = "json"


class JournalCommand(Struct, frozen=True):
    game: str
    after: Index = 0  # This many steps are left out at the start.


class GameSummary(Struct, frozen=True, kw_only=True):
    """One line of the list. A doubtful entry is blank in it."""

    id: str
    seq: int = 0  # The list's order. A game gets a new number whenever it is played.
    finished: bool
    kind: str
    marks: list[str] = []  # The rules that are drawn on a variant, such as "thermometer", each once.
    size: int
    difficulty: str | None
    elapsed_s: int
    hints_used: int
    mistakes_made: int
    left: int
    to_fill: int  # The cells that the setter left blank.
    techniques: list[str] = []  # Those of the hints that were taken, one for each.
    is_timed: bool = False  # The clock saw the game from its first digit.
    started_at: datetime | None = None
    played_at: datetime | None = None
    finished_at: datetime | None = None
    givens: list[str] = []
    entries: list[str] = []
    result: str | None = None
    result_grid: int = 0


class GamesMessage(Struct, frozen=True, kw_only=True):
    """With `more`, send `next_before` as `before` for the next page. CSV has its header on the first page only."""

    request: str | None
    games: list[GameSummary]
    more: bool
    next_before: int | None = None
    csv: str | None = None


class JournalStep(Struct, frozen=True, kw_only=True):
    source: StepSource
    time: datetime | None
    elapsed_s: int
    cells: list[BoardCell]  # As the step left them.
    grid: Grid | None = None  # The puzzle from here on, if the step changed it.
    technique: str | None = None
    stage: int | None = None


class JournalMessage(Struct, frozen=True, kw_only=True):
    """To replay a game, start from `grid`, which has no entries, and put in each step's `cells`."""

    request: str | None
    game: str
    grid: Grid
    after: int
    steps: list[JournalStep]
    more: bool


class LevelRecord(Struct, frozen=True, kw_only=True):
    """The finished games of one kind, size and difficulty. Times are of the `timed` ones."""

    kind: str
    size: int
    difficulty: str | None
    finished: int = 0
    timed: int = 0
    total_s: int = 0
    best_s: int | None = None
    recent_s: list[int] = []  # The latest is last.
    hints_used: int = 0
    mistakes_made: int = 0


class RecordMessage(Struct, frozen=True, kw_only=True):
    """All the games that were ever finished on this device. Days are the device's local ones, as 2026-12-31."""

    finished: int = 0
    flawless: int = 0  # These took no hint and had no mistake.
    streak_days: int = 0  # The days in a row with a finished game, up to today or yesterday.
    best_streak_days: int = 0
    days: dict[str, int] = {}  # How many were finished, on each of the latest days that had any.
    levels: list[LevelRecord] = []
    techniques: dict[str, int] = {}  # How many hints each technique needed.
    request: str | None = None


class ProgressMessage(Struct, frozen=True, kw_only=True):
    event_type: Occasion
    game: str
    kind: str
    difficulty: str | None
    elapsed_s: int
    left: int
    hints_used: int
    mistakes_made: int


class KindInfo(Struct, frozen=True):
    kind: str
    title: str
    sizes: list[int]


class RulesMessage(Struct, frozen=True, kw_only=True):
    """The rules that a correction can add, and what `cmd/new` and `cmd/booklet` can make."""

    rules: list[RuleInfo]
    kinds: list[KindInfo]
    difficulties: list[str]  # The easiest is first.
