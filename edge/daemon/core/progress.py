"""Tells how the player is getting on: a `progress` message for each occasion, and the retained record."""

from collections import deque
from collections.abc import Callable, Iterable
from datetime import date, datetime

from msgspec.structs import replace

from edge.contract.games import Occasion, ProgressMessage, RecordMessage
from edge.contract.topics import PROGRESS, RECORD
from edge.daemon.core.effects import Effects, Publish
from edge.games.game import Game
from edge.games.record import as_of

MOST_WAITING = 1000


class Progress:
    """Messages go one at a time, and wait in memory while the broker is away."""

    def __init__(self, calendar: Callable[[], datetime]) -> None:
        self.record = RecordMessage()
        self._calendar = calendar
        self._published_on: date | None = None
        self._waiting: deque[ProgressMessage] = deque(maxlen=MOST_WAITING)
        self._sending: ProgressMessage | None = None
        self._is_connected = False

    @property
    def is_sending(self) -> bool:
        return self._sending is not None

    def tell(self, occasions: Iterable[tuple[Occasion, Game]], record: RecordMessage | None) -> Effects:
        """The record goes first, so that an automation finds the finished game in it."""
        if record:
            self.record = record
            yield from self.publish_record()
        self._waiting.extend(_message(occasion, game) for occasion, game in occasions)
        yield from self._send_next()

    def publish_record(self, request: str | None = None) -> Effects:
        self._published_on = self._today()
        yield Publish(RECORD, replace(as_of(self.record, self._published_on), request=request), retain=True)

    def tick(self) -> Effects:
        """A streak can end at midnight."""
        if self._published_on not in (None, self._today()):
            yield from self.publish_record()

    def connected(self) -> Effects:
        self._is_connected = True
        yield from self._send_next()

    def disconnected(self) -> None:
        self._is_connected = False

    def delivered(self, is_delivered: bool) -> Effects:
        """One that was not delivered goes again at the next connection or occasion."""
        sent, self._sending = self._sending, None
        if is_delivered:
            yield from self._send_next()
        elif sent:
            self._waiting.appendleft(sent)

    def _send_next(self) -> Effects:
        if self._waiting and self._is_connected and self._sending is None:
            self._sending = self._waiting.popleft()
            yield Publish(PROGRESS, self._sending, receipt="progress")

    def _today(self) -> date:
        return self._calendar().astimezone().date()


def _message(occasion: Occasion, game: Game) -> ProgressMessage:
    return ProgressMessage(
        event_type=occasion,
        game=game.id,
        kind=game.grid.kind,
        difficulty=game.grid.difficulty,
        elapsed_s=int(game.journal[-1].elapsed_s),
        left=game.left,
        hints_used=game.hints_used,
        mistakes_made=game.mistakes_made,
    )
