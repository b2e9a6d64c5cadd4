"""The JSON payloads other than the result, and the limits on what a device accepts."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from edge.contract.grid import Cell, Correction, Grid, GridCage, GridConstraint
from edge.contract.hint import STAGES, Hint
from edge.contract.result import Result, Status, Trigger

MAX_UPLOAD_BYTES = 16 * 2**20  # It holds a phone's JPEG, and a Zero 2 W can hold a few copies of it.
MAX_UPLOAD_PAGES = 20  # Each page of a PDF is a result, and a book would push out the history.
MAX_COMMAND_BYTES = 16 * 2**10
MAX_REQUEST_CHARS = 128
MAX_REASON_CHARS = 255  # Home Assistant shows no longer state.
MAX_HISTORY_PAGE = 50
PREVIEW_LEASE_S = 10.0
MAX_SEQ = 2**53 - 1  # JavaScript holds no larger whole number exactly.

Index = Annotated[int, Meta(ge=0, le=MAX_SEQ)]
Moment = Annotated[datetime, Meta(tz=True)]
Key = Annotated[str, Meta(max_length=MAX_REQUEST_CHARS)]


class Refusal(Exception):
    """A command that will not be carried out: a stable word for programs, and a sentence for people."""

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(reason)
        self.code = code


FAILED = Refusal("internal_error", "The device failed at this command. Its log has the details")
STOPPING = Refusal("stopping", "The device is shutting down. Send it again when it is back online")


class CorrectCommand(Struct, frozen=True):
    """`grid` is a place in the result's `grids`, and `puzzle` one in its `puzzles`."""

    id: str
    cells: list[Correction] = []
    puzzle: Index | None = None
    grid: Index | None = None
    kind: str | None = None
    cages: list[GridCage] = []
    constraints: list[GridConstraint] = []
    remove: list[GridConstraint] = []


class AboutGame(Struct, frozen=True, forbid_unknown_fields=True):
    """Names a game by its own id, or by a result's `id` and a grid of that result. By default, the one in play."""

    game: str | None = None
    id: str | None = None
    puzzle: Index | None = None
    grid: Index | None = None

    @property
    def names_result(self) -> bool:
        return self.game is None and (self.id, self.puzzle, self.grid) != (None, None, None)


class GameCommand(AboutGame, frozen=True, forbid_unknown_fields=False):
    restart: bool = False
    pause: bool = False  # The clock stops until the next step.


class HintCommand(AboutGame, frozen=True):
    """Without a `stage` the whole hint is given. "next" is one stage more than the game has been shown."""

    stage: Annotated[int, Meta(ge=1, le=STAGES)] | Literal["next"] | None = None


class Mark(Cell, frozen=True):
    """Writes `symbol` in a cell, or as a note turns that pencil mark on or off. "." clears.

    `symbols` sets all of the cell's notes.
    """

    symbol: str | None = None
    symbols: list[str] | None = None
    role: Literal["entry", "note"] = field(default="entry", name="as")

    def __post_init__(self) -> None:
        if (self.symbol is None) == (self.symbols is None):
            raise ValueError("a cell needs either `symbol` or `symbols`")


class MoveCommand(Struct, frozen=True):
    """One step: the marks in `cells`, or else the one whose keys stand beside `game`.

    A step whose `key` the game has had already is answered, and not made again.
    """

    game: str
    cells: list[Mark] | None = None
    key: Key | None = None


class UndoCommand(Struct, frozen=True):
    """For `undo` and `redo`: a step of a `game`, or the correction that made the result with this `id`."""

    game: str | None = None
    id: str | None = None
    key: Key | None = None

    def __post_init__(self) -> None:
        if self.game is None and self.id is None:
            raise ValueError("it needs a `game`, or a result's `id`")


class PageCommand(Struct, frozen=True):
    """A page of a list, newest first, and the filters that results and games share. `until` is not included."""

    before: Index | None = None
    limit: Annotated[int, Meta(ge=1)] | None = None
    since: Moment | None = None
    until: Moment | None = None
    kind: str | None = None
    size: Index | None = None


class HistoryCommand(PageCommand, frozen=True):
    """`kind` and `size` are those of any grid. `id` asks for that result alone, or for its newest correction."""

    id: str | None = None
    status: Status | None = None
    has_game: bool | None = None


class PhotoCommand(Struct, frozen=True):
    id: str


class StatusMessage(Struct, frozen=True, kw_only=True):
    version: str
    name: str
    camera: str
    fps: float
    focus: float | None
    advice: str | None
    temperature_c: float | None
    memory_mb: float | None
    uptime_s: int
    waiting: int
    dropped: int
    storage: Literal["disk", "memory"]
    reveal_locked: bool
    storage_trouble: str | None = None  # A sentence, while the store is locked, full or was found damaged.
    max_upload_bytes: int = MAX_UPLOAD_BYTES  # It is less when the broker says that it takes less.
    last_event: str | None = None  # The id of the result whose event was sent last.
    run: str | None = None  # It changes at every start, so a sender can tell that its command may have been lost.
    denied: tuple[str, ...] = ()  # The broker's access list refused the last message on each of these topics.


class EventMessage(Struct, frozen=True, kw_only=True):
    """Sent once for each result, where the retained `result` is sent again whenever it must be rewritten."""

    event_type: Status
    id: str | None
    seq: int | None
    trigger: Trigger | None
    request: str | None
    reason_code: str | None


class HintMessage(Hint, frozen=True, kw_only=True):
    """A hint and what it is about. `puzzle` is null for a grid that `puzzles` cannot hold."""

    result: str | None
    puzzle: int | None = 0
    grid: int = 0
    game: str | None = None
    revision: int = 0
    request: str | None


class Notes(Cell, frozen=True):
    """The pencil marks of one cell."""

    symbols: list[str]


class BoardCell(Cell, frozen=True):
    """All that a game has in one cell."""

    symbol: str
    notes: list[str]
    doubtful: bool
    mistake: bool


class GameMessage(Struct, frozen=True, kw_only=True):
    """A game as it stands. The grid's `entries` are the player's, from the paper and from moves alike."""

    id: str
    grid: Grid
    left: int
    finished: bool
    elapsed_s: int
    hints_used: int
    notes: list[Notes] = []
    mistakes_made: int = 0
    checked: int = 0  # The entries that were compared with the solution.
    unchecked: int = 0  # The cells that are doubtful or unseen.
    unseen: list[Cell] = []  # The latest picture did not show these.
    clock_stops_in_s: int = 0  # `elapsed_s` runs on for this long, unless a step comes first.
    can_undo: bool = False
    can_redo: bool = False
    undos: list[list[BoardCell]] = []  # What the next few undos would put on the board, the nearest first.
    redos: list[list[BoardCell]] = []
    kept: bool = True  # It is false while the card lacks some of this game.
    revision: int = 0  # It grows with every change, so a late message can be told from a new one.
    result: str | None = None  # The result in which the puzzle was last seen.
    result_grid: int = 0  # Its place in that result's `grids`.
    links: dict[str, str] = {}  # The puzzle to take away, by the name of the format.
    request: str | None = None


class HistoryItem(Result, frozen=True, kw_only=True):
    """A result with a small JPEG of its photo, which is base64 in JSON."""

    thumbnail: bytes
    games: list[str | None] = field(default_factory=list)  # For each of `grids`, the game of that sheet.


class HistoryMessage(Struct, frozen=True, kw_only=True):
    request: str | None
    results: list[HistoryItem]
    more: bool


class PhotoMessage(Struct, frozen=True, kw_only=True):
    """A result's photo with nothing drawn on it, which is base64 in JSON."""

    request: str | None
    id: str
    jpeg: bytes


class ErrorMessage(Struct, frozen=True, kw_only=True):
    command: str
    request: str | None
    reason_code: str
    reason: str
