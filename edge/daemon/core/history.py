"""The pages of the history."""

import msgspec
from msgspec.structs import asdict

from edge.contract.messages import (
    MAX_HISTORY_PAGE,
    MAX_SEQ,
    HistoryCommand,
    HistoryItem,
    HistoryMessage,
)
from edge.contract.reveal import Reveal, redact
from edge.contract.topics import HISTORY
from edge.daemon.core.effects import Effects, FindHistory, Publish
from edge.daemon.core.events import HistoryFound
from edge.mqtt.commands import Command

MAX_PAGE_BYTES = 4 * 2**20
ENVELOPE_BYTES = 1024  # The message's own keys and its request id fit in this.


def ask(command: Command) -> Effects:
    """One row more than is wanted shows whether older ones remain."""
    asked = command.decode(HistoryCommand)
    yield FindHistory(command, MAX_SEQ if asked.before is None else asked.before, _limit(command) + 1)


def answer(found: HistoryFound, reveal: Reveal, max_payload_bytes: int) -> Effects:
    """A page that would be too large for the broker is cut short, and says that there is more."""
    room = min(max_payload_bytes, MAX_PAGE_BYTES) - ENVELOPE_BYTES
    items: list[HistoryItem] = []
    for result, thumbnail in found.rows[: _limit(found.command)]:
        item = HistoryItem(**asdict(redact(result, reveal)), thumbnail=thumbnail)
        room -= len(msgspec.json.encode(item)) + 1
        if room < 0 and items:
            break
        items.append(item)
    more = len(found.rows) > len(items)
    yield Publish(HISTORY, HistoryMessage(request=found.command.request, results=items, more=more))


def _limit(command: Command) -> int:
    return min(command.decode(HistoryCommand).limit or 20, MAX_HISTORY_PAGE)
