"""All that can happen to the daemon.

Workers post these from their threads, and the state machine takes them.
"""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from edge.contract.games import GameSummary, RecordMessage
from edge.contract.grid import Grid
from edge.contract.hint import Hint
from edge.contract.messages import Refusal
from edge.contract.result import Result
from edge.daemon.core.look import Look
from edge.games.game import Game
from edge.games.journal import Handwriting
from edge.hardware.gpio import Gesture
from edge.mqtt.commands import Command
from edge.storage.database import Pictures
from edge.storage.store import Setting, StoreHealth

if TYPE_CHECKING:
    from edge.daemon.core.effects import WithResult

CameraState = Literal["ok", "starting", "down"]
Receipt = Literal["result", "event", "preview", "progress"]


class Event:
    """Something that has happened."""


# From the daemon's loop.


@dataclass(frozen=True)
class Tick(Event):
    """Comes about five times a second."""

    camera: CameraState
    fps: float = 0.0
    advice: str | None = None
    denied: tuple[str, ...] = ()  # The broker's access list refused our last message on each of these topics.
    sheets: tuple[int, ...] | None = None  # Those that the live scanner has in view. None says nothing of them.


class Stopping(Event):
    """The daemon was asked to stop."""


# From the broker.


@dataclass(frozen=True)
class Connected(Event):
    max_payload_bytes: int
    # What the broker held of ours, by topic name.
    retained: dict[str, bytes] = field(default_factory=dict)


class Disconnected(Event):
    """The broker is away."""


class HomeAssistantStarted(Event):
    """It may have missed what is retained."""


@dataclass(frozen=True)
class CommandReceived(Event):
    command: Command


@dataclass(frozen=True)
class Delivery(Event):
    """What became of a message that was published with a receipt."""

    receipt: Receipt
    delivered: bool


# From the camera, the uploads and the button.


@dataclass(frozen=True)
class Scanned(Event):
    """`sheets` numbers the grids that the live scanner follows. A Looked just before this tells of their cells."""

    result: Result
    pictures: Pictures
    sheets: tuple[int | None, ...] = ()


@dataclass(frozen=True)
class Looked(Event):
    """The live scanner has seen a change on a sheet whose puzzle it knows. It makes no result."""

    look: Look


@dataclass(frozen=True)
class UploadRead(Event):
    """All its pages have been posted."""

    command: Command


@dataclass(frozen=True)
class Measured(Event):
    focus: float | None = None
    temperature_c: float | None = None
    memory_mb: float | None = None
    preview: bytes | None = None


@dataclass(frozen=True)
class ButtonUsed(Event):
    gesture: Gesture


# From the store.


@dataclass(frozen=True)
class StoreLoaded(Event):
    """Comes first of all, and again whenever the store returns to the card."""

    settings: dict[str, Setting]
    last_game: "GameSaved | None"  # The one that was in play.
    record: RecordMessage


@dataclass(frozen=True)
class StoreChecked(Event):
    health: StoreHealth


@dataclass(frozen=True)
class ResultSaved(Event):
    """The result now has its id and number. `games` are the latest stored ones that have its puzzles."""

    result: Result
    sheets: tuple[int | None, ...]
    games: list[Game]
    handwriting: list[Handwriting]  # For each of its grids.


@dataclass(frozen=True)
class ResultFound(Event):
    command: Command
    result: Result | None
    games: dict[tuple[str, int], Game]  # Those of its sheets, by its id and their place in its `grids`.
    then: "WithResult"


@dataclass(frozen=True)
class GameFound(Event):
    game_id: str
    game: Game | None


@dataclass(frozen=True)
class GamesOfPuzzleFound(Event):
    sheet: int
    games: list[Game]


@dataclass(frozen=True)
class GamesListed(Event):
    command: Command
    games: list[GameSummary]


@dataclass(frozen=True)
class HistoryFound(Event):
    command: Command
    rows: list[tuple[Result, bytes, list[str | None]]]  # Each with its thumbnail and the ids of its sheets' games.


@dataclass(frozen=True)
class OutgoingLoaded(Event):
    """The result is as the reveal mode allows. It is None if there is nothing to send."""

    ticket: int
    result: Result | None = None
    is_unsent: bool = False
    snapshot: bytes | None = None


@dataclass(frozen=True)
class GameSaved(Event):
    game: Game
    links: dict[str, str]
    kept: bool = True  # Whether the card has it.
    record: RecordMessage | None = None  # It is set if the game has just been added to it.


@dataclass(frozen=True)
class SettingSaved(Event):
    key: str
    kept: bool


# From the solver and the coach.


@dataclass(frozen=True)
class Corrected(Event):
    result: Result


@dataclass(frozen=True)
class PuzzleMade(Event):
    command: Command
    puzzle: Grid


@dataclass(frozen=True)
class HintFound(Event):
    """The hint is None if it could not be worked out."""

    board: bytes
    hint: Hint | None


# From any worker.


@dataclass(frozen=True)
class Answered(Event):
    """An answer that needs nothing of the daemon's state, and is published as it is."""

    topic: str
    payload: object


@dataclass(frozen=True)
class CommandFailed(Event):
    """Any worker may say so of the command that it was working for."""

    command: Command
    refusal: Refusal
