"""The tables of the store, and the rows that a result and a game make in them."""

from collections.abc import Iterator
from typing import Any

import msgspec

from edge.contract.result import Result
from edge.games.game import Game
from edge.games.puzzles import solution_key
from edge.games.views import summary_of

VERSION = 2  # A change of format raises it, and teaches `rebuild` to read the one before.

# It is made twice, on the card and in memory, so the names are qualified. Only finished games are many, so only they
# are indexed for the list's filters, and a move writes to none of those indexes.
TABLES = """
CREATE TABLE {0}.settings (key TEXT PRIMARY KEY, value NOT NULL);
CREATE TABLE {0}.results (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, sent INTEGER NOT NULL, json TEXT NOT NULL, thumbnail BLOB NOT NULL
);
CREATE INDEX {0}.outbox ON results (seq) WHERE sent = 0;
CREATE TABLE {0}.photos (seq INTEGER PRIMARY KEY, jpeg BLOB NOT NULL);
CREATE TABLE {0}.games (
    id TEXT PRIMARY KEY, seq INTEGER NOT NULL, shelf TEXT NOT NULL, solution_key TEXT NOT NULL,
    summary TEXT NOT NULL, cover TEXT NOT NULL
);
CREATE INDEX {0}.games_in_order ON games (seq);
CREATE INDEX {0}.games_by_shelf ON games (shelf, seq);
CREATE INDEX {0}.games_by_solution ON games (solution_key, seq);
CREATE INDEX {0}.finished_by_kind ON games (shelf, json_extract(summary, '$.kind'), seq) WHERE shelf = 'finished';
CREATE INDEX {0}.finished_by_size ON games (shelf, json_extract(summary, '$.size'), seq) WHERE shelf = 'finished';
CREATE INDEX {0}.finished_by_level ON games (shelf, json_extract(summary, '$.difficulty'), seq)
    WHERE shelf = 'finished';
CREATE TABLE {0}.steps (game TEXT, number INTEGER, json TEXT NOT NULL, PRIMARY KEY (game, number));
CREATE TABLE {0}.sheets (result TEXT, grid INTEGER, game TEXT NOT NULL, PRIMARY KEY (result, grid));
"""
KEYS = {
    "settings": ("key",),
    "results": ("seq",),
    "photos": ("seq",),
    "games": ("id",),
    "steps": ("game", "number"),
    "sheets": ("result", "grid"),
}

# These keys of the settings table are the store's own.
DROPPED_KEY = "dropped"  # It counts the results that were pruned before they were sent.
LAST_SEQ_KEY = "last_seq"  # No lower number may be given to a result or a game, though the card may lack that row.
SETTINGS_LOST_KEY = "settings_lost"  # It is set when damage may have cost some settings.
RECORD_KEY = "record"

Row = tuple[Any, ...]


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def decode_result(seq: int, text: object) -> Result:
    """Raises msgspec.DecodeError if the row is garbled."""
    result = msgspec.json.decode(str(text), type=Result)
    if result.seq != seq:  # Such a result could never be marked as sent.
        raise msgspec.DecodeError(f"result {seq} is garbled")
    return result


def game_rows(game: Game, seq: int, first_step: int = 0) -> Iterator[tuple[str, Row]]:
    """Each with its table's name."""
    for number, step in enumerate(game.journal[first_step:], first_step):
        yield "steps", (game.id, number, as_json(step))
    summary = msgspec.structs.replace(summary_of(game), seq=seq)
    yield "games", (game.id, seq, _shelf(game), solution_key(game.grid), as_json(summary), as_json(game.cover))


def _shelf(game: Game) -> str:
    """Each shelf keeps its own number of games, so a pile of scans never pushes out one that was played."""
    if game.finished:
        return "finished"
    if len(game.journal) > 1:
        return "played"
    return "seen" if game.cover.revision else "unopened"
