"""The pages of the history and of the list of games, and a result's photo."""

import msgspec
from msgspec.structs import asdict, replace

from edge.contract.games import MAX_CSV_PAGE, MAX_GAMES_PAGE, GamesCommand, GamesMessage
from edge.contract.messages import MAX_HISTORY_PAGE, HistoryCommand, HistoryItem, HistoryMessage, PhotoCommand
from edge.contract.reveal import Reveal, redact
from edge.contract.topics import GAMES, HISTORY
from edge.daemon.core.effects import Effects, FindHistory, FindPhoto, ListGames, Publish
from edge.daemon.core.events import GamesListed, HistoryFound
from edge.games.record import as_csv
from edge.mqtt.commands import Command

USUAL_PAGE = 20
MAX_PAGE_BYTES = 4 * 2**20
ENVELOPE_BYTES = 1024  # The message's own keys and its request id fit in this.


def ask_results(command: Command) -> Effects:
    """One row more than is wanted shows whether older ones remain."""
    asked = command.decode(HistoryCommand)
    yield FindHistory(command, asked, _results_wanted(asked) + 1)


def answer_results(found: HistoryFound, reveal: Reveal, max_payload_bytes: int) -> Effects:
    """A page that would be too large for the broker is cut short, and says that there is more."""
    room = min(max_payload_bytes, MAX_PAGE_BYTES) - ENVELOPE_BYTES
    items: list[HistoryItem] = []
    for result, thumbnail, games in found.rows[: _results_wanted(found.command.decode(HistoryCommand))]:
        item = HistoryItem(**asdict(redact(result, reveal)), thumbnail=thumbnail, games=games)
        room -= len(msgspec.json.encode(item)) + 1
        if room < 0 and items:
            break
        items.append(item)
    more = len(found.rows) > len(items)
    yield Publish(HISTORY, HistoryMessage(request=found.command.request, results=items, more=more))


def ask_games(command: Command) -> Effects:
    asked = command.decode(GamesCommand)
    yield ListGames(command, asked, _games_wanted(asked) + 1)


def answer_games(found: GamesListed) -> Effects:
    asked = found.command.decode(GamesCommand)
    games = found.games[: _games_wanted(asked)]
    more = len(found.games) > len(games)
    next_before = games[-1].seq if more else None
    message = GamesMessage(request=found.command.request, games=games, more=more, next_before=next_before)
    if asked.format == "csv":
        message = replace(message, games=[], csv=as_csv(games, with_header=asked.before is None))
    yield Publish(GAMES, message)


def ask_photo(command: Command) -> Effects:
    yield FindPhoto(command, command.decode(PhotoCommand).id)


def _results_wanted(asked: HistoryCommand) -> int:
    return min(asked.limit or USUAL_PAGE, MAX_HISTORY_PAGE)


def _games_wanted(asked: GamesCommand) -> int:
    if asked.format == "csv":
        return min(asked.limit or MAX_CSV_PAGE, MAX_CSV_PAGE)
    return min(asked.limit or USUAL_PAGE, MAX_GAMES_PAGE)
