"""All that the state machine can ask for.

Each kind of job goes to one worker, which does its jobs in order.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from edge.contract.games import GamesCommand, NewCommand
from edge.contract.grid import Grid
from edge.contract.messages import CorrectCommand, HistoryCommand, Refusal
from edge.contract.result import Result, Trigger
from edge.contract.reveal import Reveal
from edge.contract.topics import ERROR
from edge.daemon.core.display import Display
from edge.daemon.core.events import Receipt
from edge.games.game import Game
from edge.mqtt.commands import Command
from edge.storage.database import Pictures


class Effect:
    """Something to be done."""


Effects = Iterator[Effect]
WithResult = Callable[[Command, Result | None, float], Effects]  # The rest of a command, once its result is found.


@dataclass(frozen=True)
class ForCommand(Effect):
    """Work that someone waits for. A worker that cannot do it answers with CommandFailed."""

    command: Command


# For the broker.


@dataclass(frozen=True)
class Publish(Effect):
    """A message that is neither retained nor has a receipt is dropped while the network is behind."""

    name: str  # The topic below the device's own.
    payload: object
    retain: bool = False
    receipt: Receipt | None = None


class PublishDiscovery(Effect):
    """Describe the device to Home Assistant."""


def refusal_of(command: Command, refusal: Refusal) -> Publish:
    return Publish(ERROR, command.refused(refusal))


# For the camera, the screen and the LED.


@dataclass(frozen=True)
class Capture(ForCommand):
    """Gives exactly one Scanned, from a fresh frame."""

    trigger: Trigger


@dataclass(frozen=True)
class Show(Effect):
    display: Display


@dataclass(frozen=True)
class Measure(Effect):
    with_preview: bool


class ReadUpload(ForCommand):
    """Gives a Scanned for each page or typed puzzle, and then an UploadRead."""


class MarkSheets(ForCommand):
    """Gives an Answered for each page."""


class MakeBooklet(ForCommand):
    """Gives an Answered for each part of the file."""


# For the store.


class StoreJob(Effect):
    """Work for the one thread that touches the database."""


@dataclass(frozen=True)
class SaveResult(StoreJob):
    """Without pictures of its own, it takes those of the result that it corrects."""

    result: Result
    pictures: Pictures | None
    sheets: tuple[int | None, ...] = ()


@dataclass(frozen=True)
class FindResult(ForCommand, StoreJob):
    result_id: str | None  # None asks for the latest.
    then: WithResult


@dataclass(frozen=True)
class FindHistory(ForCommand, StoreJob):
    asked: HistoryCommand
    limit: int


@dataclass(frozen=True)
class FindPhoto(ForCommand, StoreJob):
    result_id: str


@dataclass(frozen=True)
class FindGame(StoreJob):
    game_id: str


@dataclass(frozen=True)
class FindGamesOfPuzzle(StoreJob):
    """Asks for the games that a newly followed sheet may belong to."""

    sheet: int
    solution_key: str


@dataclass(frozen=True)
class ListGames(ForCommand, StoreJob):
    asked: GamesCommand
    limit: int


@dataclass(frozen=True)
class LoadOutgoing(StoreJob):
    """Asks for the oldest unsent result, and failing that for the latest if `or_latest` is set."""

    ticket: int
    reveal: Reveal
    or_latest: bool
    always_snapshot: bool  # Otherwise a result that has newer ones waiting behind it goes without.


@dataclass(frozen=True)
class MarkSent(StoreJob):
    seq: int


@dataclass(frozen=True)
class ContinueAfter(StoreJob):
    seq: int


@dataclass(frozen=True)
class SaveGame(StoreJob):
    game: Game
    first_step: int  # The store has those before it.
    grids: tuple[tuple[str, int], ...]  # These grids of results show its sheet.
    is_touched: bool  # Otherwise it keeps its place in the list.


@dataclass(frozen=True)
class SaveSetting(StoreJob):
    key: str
    value: str


# For the solver and the coach.


@dataclass(frozen=True)
class Correct(ForCommand):
    result: Result
    asked: CorrectCommand
    grid: int


@dataclass(frozen=True)
class MakePuzzle(ForCommand):
    asked: NewCommand


@dataclass(frozen=True)
class FindHint(Effect):
    board: bytes  # It names the position, and comes back with the hint.
    grid: Grid
    notes: dict[int, list[str]]
