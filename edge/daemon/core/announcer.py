"""Keeps what the broker retains up to date: after a connection, a start of Home Assistant, or a change of mode.

The result and the game go first, so that whoever sees a new reveal mode finds no spoiler retained.
"""

from contextlib import suppress

import msgspec

from edge.contract import topics
from edge.contract.messages import MAX_SEQ
from edge.daemon.core.catalogue import rules_message
from edge.daemon.core.effects import ContinueAfter, Effects, Publish, PublishDiscovery
from edge.daemon.core.events import Connected
from edge.daemon.core.games import Games
from edge.daemon.core.modes import AUTO, REVEAL, Modes
from edge.daemon.core.outbox import Outbox
from edge.daemon.core.progress import Progress
from edge.daemon.core.status import Status


class _Retained(msgspec.Struct):
    """All that is needed of a result or a status that any version may have left on the broker."""

    seq: int = 0
    last_event: str | None = None


class Announcer:
    def __init__(self, modes: Modes, status: Status, outbox: Outbox, games: Games, progress: Progress) -> None:
        self._modes = modes
        self._status = status
        self._outbox = outbox
        self._games = games
        self._progress = progress
        self._broker_has_game = False
        self._owes_reveal = False
        self._owes_introduction = False

    def connected(self, event: Connected) -> Effects:
        self._status.max_payload_bytes = event.max_payload_bytes
        self._status.last_event = _decoded(event, topics.STATUS).last_event or self._status.last_event
        self._broker_has_game = topics.GAME in event.retained
        # The broker's result outlives a lost store, so numbering goes on after it if that leaves room to count.
        if 0 < (seq := _decoded(event, topics.RESULT).seq) < MAX_SEQ // 2:
            yield ContinueAfter(seq)
        self._outbox.connected(broker_has_result=topics.RESULT in event.retained)
        yield from self.introduce()

    def disconnected(self) -> Effects:
        self._outbox.disconnected()
        self._status.is_announced = False
        yield from self._progress.disconnected()

    def introduce(self) -> Effects:
        self._owes_introduction = True
        self._owes_reveal = True
        yield PublishDiscovery()
        yield from self._outbox.rewrite(with_snapshot=False)

    def set_reveal(self, word: str) -> Effects:
        """Raises Refusal."""
        if saving := list(self._modes.set_reveal(word)):
            yield from saving
            self._owes_reveal = True
            yield from self._outbox.rewrite(with_snapshot=True)
        elif not self._owes_reveal:
            yield from self._modes.confirm(REVEAL)

    def go_on(self, now: float) -> Effects:
        """Say what is owed, once the retained result is in line."""
        if self._outbox.is_retained_stale or self._modes.is_saving or not self._owes_reveal:
            return
        self._owes_reveal = False
        yield from self._games.announce(self._modes.reveal, self._broker_has_game, now)
        yield from self._modes.confirm(REVEAL)
        if self._owes_introduction:
            self._owes_introduction = False
            self._status.is_announced = True
            yield from self._modes.confirm(AUTO)
            yield Publish(topics.RULES, rules_message(), retain=True)
            yield from self._progress.publish_record()
            yield from self._status.publish(now)
            yield Publish(topics.AVAILABILITY, topics.ONLINE, retain=True)
            # Home Assistant passes over what a device says before it is online.
            yield from self._progress.connected()


def _decoded(event: Connected, name: str) -> _Retained:
    with suppress(ValueError, msgspec.DecodeError, RecursionError):
        return msgspec.json.decode(event.retained.get(name, b"{}"), type=_Retained)
    return _Retained()
