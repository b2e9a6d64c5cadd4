"""Tells how the player is getting on: a `progress` message for each occasion, and the retained record."""

from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime

import msgspec
from msgspec.structs import replace

from edge.contract.games import Occasion, ProgressMessage, RecordMessage
from edge.contract.topics import PROGRESS, RECORD
from edge.daemon.core.effects import Effects, Publish, SaveSetting
from edge.games.game import Game
from edge.games.record import as_of

UNSENT_PROGRESS = "unsent_progress"
MOST_WAITING = 200


class Progress:
    """Messages go one at a time, and those that must wait for the broker are noted on the card."""

    def __init__(self, calendar: Callable[[], datetime]) -> None:
        self.record = RecordMessage()
        self._calendar = calendar
        self._published_on: date | None = None
        self._waiting: deque[ProgressMessage] = deque(maxlen=MOST_WAITING)
        self._sending: ProgressMessage | None = None
        self._is_connected = False
        self._stored: list[ProgressMessage] | None = None  # It is None until the store has opened.

    @property
    def is_sending(self) -> bool:
        return self._sending is not None

    def load(self, record: RecordMessage, unsent: str | None) -> None:
        self.record = record
        if self._stored is None:
            with suppress(msgspec.DecodeError):
                self._waiting.extend(msgspec.json.decode(unsent or "[]", type=list[ProgressMessage]))
            self._stored = list(self._waiting)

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

    def disconnected(self) -> Effects:
        self._is_connected = False
        yield from self._save()

    def delivered(self, is_delivered: bool) -> Effects:
        """One that was not delivered goes again at the next connection or occasion."""
        sent, self._sending = self._sending, None
        if is_delivered:
            yield from self._send_next()
        elif sent:
            self._waiting.appendleft(sent)
            yield from self._save()

    def _send_next(self) -> Effects:
        if self._waiting and self._is_connected and self._sending is None:
            self._sending = self._waiting.popleft()
            yield Publish(PROGRESS, self._sending, receipt="progress")
        if self._stored or not self._is_connected:
            yield from self._save()

    def _save(self) -> Effects:
        """The one that is on its way is left out, so that a restart never sends one twice."""
        if list(self._waiting) != self._stored:
            self._stored = list(self._waiting)
            yield SaveSetting(UNSENT_PROGRESS, msgspec.json.encode(self._stored).decode())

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
