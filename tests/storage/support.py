"""What the store's tests share."""

import sqlite3
from contextlib import closing
from pathlib import Path

from edge.contract.games import GamesCommand
from edge.contract.messages import HistoryCommand
from edge.contract.result import Result
from edge.storage.database import Pictures
from edge.storage.store import Store
from tests.support.games import new_game, tapped
from tests.support.puzzles import generated, known_grid

PICTURES = Pictures(b"photo" * 20_000, b"thumbnail" * 200)


def opened(folder, cap=100, lock_wait_s=0):
    return closing(Store(folder, "pi", cap, lock_wait_s))


def add(store, count=1):
    return [store.add(Result(status="no_grid"), PICTURES) for _ in range(count)]


def game_after(taps, game_id="game"):
    """A 4 x 4 with so many right taps. With 99 it is finished."""
    game = new_game(known_grid(generated(size=4)), game_id)
    return tapped(game, game.board.open_places[:taps])


def game_ids(store):
    """The one that was touched last is at the end."""
    return [game.id for game in reversed(store.games(GamesCommand(), 100_000))]


def drain(store):
    sent = []
    while result := store.oldest_unsent():
        sent.append(result)
        store.mark_sent(result.seq)
    return sent


def history(store):
    """Every result, oldest first."""
    return store.page(HistoryCommand(), 10_000)[::-1]


def filled(folder, count):
    """The results and the path of a closed store whose reveal mode is `check`."""
    with opened(folder) as store:
        store.remember("reveal", "check")
        return add(store, count), store.path


def written_by(release, folder):
    folder.mkdir(exist_ok=True)
    with closing(sqlite3.connect(folder / "pi.sqlite3")) as database:
        database.executescript((Path(__file__).parent / f"{release}_release.sql").read_text())
    return folder
