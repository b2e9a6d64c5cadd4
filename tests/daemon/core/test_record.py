"""How a player is getting on: `progress`, the list of games, the record, and a game's replay."""

import csv
from datetime import timedelta

import pytest

from edge.contract.grid import Cell
from tests.daemon.core.sheets import FIRST, OPEN, A, B, pencilled
from tests.support.puzzles import generated, known_grid
from tests.support.simulation import EPOCH, cell_at, open_places

DAY_S = 86400


def play(device, seed=0, seconds_each=2, kind="classic", hints=0, slips=0, leave=0):
    puzzle = generated(kind, seed, size=4)
    device.see(known_grid(puzzle))
    game = {"game": device.last("game")["id"]}
    for number, place in enumerate(open_places(puzzle)[leave:]):
        if number < hints:
            device.send("hint", game)
        if number < slips:
            device.send("move", game | cell_at(puzzle, place, is_right=False))
        device.send("move", game | cell_at(puzzle, place))
        device.now += seconds_each
    return device.last("game")


def occasions(device):
    return [message["event_type"] for message in device.heard("progress")]


def test_each_occasion_is_told_once_whatever_is_undone_shown_again_or_restarted(device):
    for _ in range(2):
        device.see(pencilled(*OPEN[2:], wrong=[A]))
    game = {"game": device.last("game")["id"]}
    device.see(pencilled(*OPEN[2:], A))
    device.send("move", game | cell_at(FIRST, B))
    device.restart()
    for name in ("undo", "redo", "game"):
        device.send(name, game)
    assert occasions(device) == ["started", "mistake", "finished"]
    assert {message["game"] for message in device.heard("progress")} == {game["game"]}
    assert device.ask("record")["finished"] == 1


@pytest.mark.parametrize("restarts", [0, 2])
def test_occasions_wait_out_an_outage(device, restarts):
    device.disconnect()
    device.see(pencilled(*OPEN))
    for _ in range(restarts):
        device.restart(connect=False)
    device.connect()
    assert (occasions(device), device.last("record")["finished"]) == (["started", "finished"], 1)
    assert [topic for topic, _ in device.sent if topic in ("availability", "progress")][-3] == "availability"
    device.restart()
    assert len(occasions(device)) == 2


def test_the_record_has_times_hints_mistakes_and_techniques_by_level(device):
    games = [play(device, 0, 9, hints=2), play(device, 1, 3, slips=1), play(device, 2, 5), play(device, 3, leave=1)]
    device.see(pencilled(*OPEN))
    device.restart()
    record = device.last("record")
    small, large = record["levels"]
    times = [game["elapsed_s"] for game in games[:3]]
    assert (small["finished"], small["recent_s"], small["best_s"], small["total_s"]) == (3, times, times[1], sum(times))
    assert (small["hints_used"], small["mistakes_made"], sum(record["techniques"].values())) == (2, 1, 2)
    assert (large["finished"], large["timed"], large["best_s"]) == (1, 0, None), "it came in finished"
    assert (record["finished"], record["flawless"]) == (4, 2)


def test_a_streak_grows_by_the_day_and_ends_after_a_day_without_a_game(device):
    streaks = []
    for seed, days in enumerate((0, 0, 1, 1, 2)):
        device.now += days * DAY_S
        play(device, seed)
        streaks.append(device.last("record")["streak_days"])
    assert (streaks, device.last("record")["best_streak_days"]) == ([1, 1, 2, 3, 1], 3)
    for expected in (1, 0):
        device.now += DAY_S
        device.wait(0.2)
        assert device.last("record")["streak_days"] == expected


@pytest.fixture
def ids(device):
    """Three games on three days, the latest first."""
    made = []
    for options in ({}, {"kind": "killer", "slips": 1}, {"seed": 1, "leave": 1}):
        made.append(play(device, **options)["id"])
        device.now += DAY_S
    return made[::-1]


@pytest.mark.parametrize(
    ("asked", "wanted"),
    [
        ({}, [0, 1, 2]),
        ({"finished": False}, [0]),
        ({"kind": "classic", "finished": True}, [2]),
        ({"size": 9}, []),
        ({"difficulty": "' OR 1 --"}, []),
        ({"since": (EPOCH + timedelta(days=1)).isoformat()}, [0, 1]),
        ({"since": "2026-03-03T00:00:00-05:00", "until": "2026-03-04T00:00:00-05:00"}, [1]),
    ],
)
def test_the_list_is_filtered_on_the_device(device, ids, asked, wanted):
    assert [game["id"] for game in device.ask("games", asked)["games"]] == [ids[at] for at in wanted]


def test_the_list_and_its_csv_come_in_pages_and_agree_with_each_game(device, ids):
    first = device.ask("games", {"limit": 2, "format": "csv"})
    second = device.ask("games", {"before": first["next_before"], "format": "csv"})
    assert (first["more"], second["more"]) == (True, False)
    rows = list(csv.DictReader((first["csv"] + second["csv"]).splitlines()))
    assert [row["id"] for row in rows] == ids
    for row, listed in zip(rows[1:], device.ask("games")["games"][1:], strict=True):
        game = device.ask("game", {"game": row["id"]})
        for key in ("finished", "elapsed_s", "hints_used", "mistakes_made", "left"):
            assert row[key] == str(listed[key]).lower() == str(game[key]).lower()


def test_the_history_is_filtered_on_the_device(device, ids):
    device.see()
    for asked, count in (
        ({"kind": "killer"}, 1),
        ({"kind": "cube"}, 0),
        ({"size": 4}, 3),
        ({"has_game": False}, 1),
        ({"status": "solved", "since": "2020-01-01T00:00:00Z"}, 3),
        ({"until": "2020-01-01T00:00:00Z"}, 0),
    ):
        assert len(device.ask("history", asked)["results"]) == count, asked
    assert device.ask("history", {"since": "2020-01-01T00:00:00"})["reason_code"] == "bad_payload"


def test_a_replay_tells_each_step_and_hides_what_the_mode_hides(device):
    device.send("reveal/set", "check")
    device.see(pencilled(A, doubtful=[Cell.at(A)]))
    game = {"game": device.last("game")["id"]}
    for name, payload in (("move", cell_at(FIRST, A)), ("hint", {"stage": 2}), ("undo", {})):
        device.now += 4
        device.send(name, game | payload)
    journal = device.ask("journal", game)
    told = [
        (step["source"], step["elapsed_s"], [cell["symbol"] for cell in step["cells"]]) for step in journal["steps"]
    ]
    digit = str(FIRST.solution[A])
    assert told == [("ink", 0, ["."]), ("confirmation", 0, [digit]), ("hint", 4, []), ("undo", 8, ["."])]
    assert (journal["grid"]["solution"], journal["more"]) == (None, False)
    assert device.ask("journal", game | {"after": 3})["steps"] == journal["steps"][3:]
