# mypy: allow-untyped-calls
"""What a move, the list and a start cost with 1,000 finished games in the store, and with 10,000.

    python -m scripts.games_benchmark

It drives the real state machine and store, and exits 1 if any of them costs half as much again with the larger store.
"""

import sqlite3
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from edge.storage.schema import game_rows
from edge.storage.store import Store
from tests.support.games import new_game, tapped
from tests.support.puzzles import generated, known_grid
from tests.support.simulation import Simulation, cell_at, open_places

COUNTS = (1000, 10_000)
MOST_GROWTH = 1.5
ROUNDS = 30


def fill(folder: Path, count: int) -> Path:
    """Copies of one finished 9 x 9 with a step for each digit. They are written at once, which takes seconds."""
    with closing(Store(folder, "pi", 1000)) as store:
        path = store.path
    game = new_game(known_grid(generated(seed=1)), "ID")
    rows = list(game_rows(tapped(game, game.board.open_places), 0))
    steps = [row[1:] for table, row in rows if table == "steps"]
    *_, shelf, _, summary, cover = rows[-1][1]
    with closing(sqlite3.connect(path)) as database, database:
        for seq in range(1, count + 1):
            name = f"{seq * 0x9E3779B97F4A7C15 % 2**64:016x}"  # As scattered as real ids are.
            texts = [text.replace('"ID"', f'"{name}"').replace('"seq":0', f'"seq":{seq}') for text in (summary, cover)]
            database.execute("INSERT INTO games VALUES (?, ?, ?, ?, ?, ?)", (name, seq, shelf, name, *texts))
            database.executemany("INSERT INTO steps VALUES (?, ?, ?)", [(name, *step) for step in steps])
    return path


def median_ms(work: Callable[[int], object]) -> float:
    times = []
    for number in range(ROUNDS):
        started = time.process_time()
        work(number)
        times.append(1000 * (time.process_time() - started))
    return statistics.median(times)


def measure(folder: Path) -> dict[str, float]:
    device = Simulation(folder)
    puzzle = generated(seed=2)
    places = open_places(puzzle)
    device.see(known_grid(puzzle))
    game = {"game": device.last("game")["id"]}
    costs = {
        "a move": median_ms(lambda number: device.ask("move", game | cell_at(puzzle, places[number]))),
        "the list": median_ms(lambda _: device.ask("games")),
        "its oldest page": median_ms(lambda _: device.ask("games", {"before": 25})),
        "the unfinished": median_ms(lambda _: device.ask("games", {"finished": False})),
        "a rare kind": median_ms(lambda _: device.ask("games", {"kind": "samurai"})),
        "the record": median_ms(lambda _: device.ask("record")),
        "a start": median_ms(lambda _: device.restart(connect=False)),
    }
    assert device.store
    device.store.close()
    return costs


def main() -> int:
    costs = []
    for count in COUNTS:
        with tempfile.TemporaryDirectory() as folder:
            megabytes = fill(Path(folder), count).stat().st_size / 1e6
            costs.append(measure(Path(folder)))
        figures = ", ".join(f"{name} {ms:.2f}" for name, ms in costs[-1].items())
        print(f"{count:,} games, {megabytes:.0f} MB. Median ms of processor time: {figures}")
    return int(any(costs[1][name] > MOST_GROWTH * costs[0][name] for name in costs[0]))


if __name__ == "__main__":
    sys.exit(main())
