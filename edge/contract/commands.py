"""The one table of the commands that a device takes: how often, how large, and where each is answered.

Each is carried out by the method of its name in `edge.daemon.core.handlers`. Beside the table stands the payload of
each topic on which a device sends JSON.
"""

from typing import NamedTuple

from edge.contract import classroom, games, messages, topics
from edge.contract.messages import MAX_COMMAND_BYTES, MAX_UPLOAD_BYTES
from edge.contract.result import Result

MAX_MOVE_BYTES = 64 * 2**10  # One move may set the notes of every cell of a samurai.


class Terms(NamedTuple):
    """A command may come `burst` times at once, and `per_second` times a second for ever."""

    answered_on: str
    burst: int = 20
    per_second: float = 5
    max_bytes: int = MAX_COMMAND_BYTES
    names_game: bool = False  # Its payload may have a `game`, which is fetched from the store first.

    @property
    def takes_file(self) -> bool:
        return self.max_bytes == MAX_UPLOAD_BYTES

    @property
    def size_in_words(self) -> str:
        return f"{self.max_bytes >> 20} MiB" if self.max_bytes >> 20 else f"{self.max_bytes >> 10} KiB"


COMMANDS = {
    "capture": Terms(topics.RESULT),
    "scan": Terms(topics.RESULT, max_bytes=MAX_UPLOAD_BYTES),
    "mark": Terms(topics.MARKED, max_bytes=MAX_UPLOAD_BYTES),
    "correct": Terms(topics.RESULT),
    "history": Terms(topics.HISTORY),
    "preview": Terms(topics.PREVIEW),
    "hint": Terms(topics.HINT, names_game=True),
    "new": Terms(topics.GAME),
    "game": Terms(topics.GAME, names_game=True),
    "move": Terms(topics.GAME, 400, 25, MAX_MOVE_BYTES, names_game=True),
    "undo": Terms(topics.GAME, 400, 25, names_game=True),
    "redo": Terms(topics.GAME, 400, 25, names_game=True),
    "games": Terms(topics.GAMES),
    "journal": Terms(topics.JOURNAL, names_game=True),
    "record": Terms(topics.RECORD),
    "photo": Terms(topics.PHOTO),
    "booklet": Terms(topics.BOOKLET, 5, 0.2),
    topics.REVEAL_SET: Terms(topics.REVEAL_STATE, per_second=2),
    topics.AUTO_SET: Terms(topics.AUTO_STATE, per_second=2),
}

PAYLOADS: dict[str, type] = {
    topics.RESULT: Result,
    topics.EVENT: messages.EventMessage,
    topics.STATUS: messages.StatusMessage,
    topics.HINT: messages.HintMessage,
    topics.GAME: messages.GameMessage,
    topics.GAMES: games.GamesMessage,
    topics.JOURNAL: games.JournalMessage,
    topics.RECORD: games.RecordMessage,
    topics.PROGRESS: games.ProgressMessage,
    topics.HISTORY: messages.HistoryMessage,
    topics.PHOTO: messages.PhotoMessage,
    topics.RULES: games.RulesMessage,
    topics.MARKED: classroom.MarkedPage,
    topics.BOOKLET: classroom.BookletPart,
    topics.ERROR: messages.ErrorMessage,
}
