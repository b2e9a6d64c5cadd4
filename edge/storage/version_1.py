"""Reads what the store's version 1 held, once, when the file is upgraded.

The first release wrote results with only `puzzles`, and no games. The second wrote `grids`, put a status that the
first did not know under `actual`, and kept each game as its latest state with a stack of undos.
"""

import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from edge.contract.games import RecordMessage
from edge.contract.grid import BLANK, Grid, join_rows, split_rows
from edge.contract.result import Puzzle, Result
from edge.games.game import Game
from edge.games.journal import Cover, HintTaken, Reading, Step
from edge.games.puzzles import doubtful_places, filled_places, is_same_puzzle, puzzle_of
from edge.games.record import with_finish
from edge.games.views import summary_of
from edge.puzzle.grids import new_grid
from edge.puzzle.layout import PuzzleError
from edge.puzzle.variants import Plan, rules_for
from edge.reading.results import holding
from edge.storage.database import Database
from edge.storage.schema import RECORD_KEY, Row, as_json, decode_result, game_rows

log = logging.getLogger(__name__)

MOST_RUBBED_OUT = 2
# A grid has these as a puzzle had them.
SHARED_KEYS = (
    *("status", "reason_code", "reason", "difficulty", "confidence"),
    *("doubtful", "repairs", "conflicts", "mistakes", "corners", "crossings"),
)


class OldCell(Struct, frozen=True, array_like=True):
    place: int
    symbol: str = BLANK
    notes: list[str] = []
    is_doubtful: bool = False


class OldGame(Struct, frozen=True, kw_only=True):
    id: str
    grid: Grid
    paper: dict[int, str] = {}  # The pencil that was last read for sure.
    notes: dict[int, list[str]] = {}
    undos: list[OldCell] = []  # What each move overwrote, with the latest last.
    elapsed_s: float = 0.0
    hints_used: int = 0
    hint_stage: int = 0
    revision: int = 0
    result: str | None = None
    result_grid: int = 0
    result_puzzle: int | None = None


def result_json(text: str) -> str:
    """Raises msgspec.DecodeError if it is garbled."""
    fields = msgspec.json.decode(text, type=dict[str, Any])
    actual = msgspec.convert(fields.get("actual", {}), dict[str, Any])
    # With grids, the status is derived afresh.
    result = msgspec.convert(fields | actual | {"status": fields.get("status")}, Result)
    return as_json(holding(result, result.grids or [_grid_of(puzzle) for puzzle in result.puzzles]))


def _grid_of(puzzle: Puzzle) -> Grid:
    rules = rules_for("classic", Plan())
    with suppress(PuzzleError):  # A refused reading may have regions from which no rules can be built.
        rules = rules_for(puzzle.kind, Plan(regions=tuple(puzzle.regions)))
    return replace(
        new_grid(rules, tuple(map(int, puzzle.givens)), tuple(map(int, puzzle.entries))),
        kind=puzzle.kind,
        regions=join_rows(puzzle.regions, 9) if puzzle.kind == "jigsaw" else None,
        solution=join_rows(puzzle.solution, 9) if puzzle.solution else None,
        **{key: getattr(puzzle, key) for key in SHARED_KEYS},
    )


def add_games(rows: Iterable[Row], database: Database) -> None:
    """Put the games on the database's card, which has the results already."""
    record = RecordMessage()
    games: list[OldGame] = []
    for game_id, touched, text in dict.fromkeys(rows):
        try:
            old = msgspec.json.decode(text, type=OldGame)
            seen_at = database.value("SELECT json_extract(json, '$.time') FROM card.results WHERE id = ?", old.result)
            game = _journalled(old, seen_at and datetime.fromisoformat(seen_at))
            database.put(game_rows(game, touched), "card")
        except (msgspec.DecodeError, ValueError, LookupError, TypeError) as error:
            log.warning("The stored game %s cannot be read (%s), and is passed over", game_id, error)
            continue
        games.append(old)
        record = with_finish(record, summary_of(game)) if game.finished else record
    database.put([("settings", (RECORD_KEY, as_json(record)))], "card")
    for seq, text in database.sql.execute("SELECT seq, json FROM card.results"):
        database.put(_sheets_of(decode_result(seq, text), games), "card")


def _sheets_of(result: Result, games: list[OldGame]) -> Iterator[tuple[str, Row]]:
    """All copies of a puzzle were one game. A result keeps it only if the game's ink has grown out of the result's."""
    for index, grid in enumerate(result.grids):
        entries = split_rows(grid.entries)
        written = filled_places(grid.entries) - doubtful_places(grid)
        for old in games:
            is_last_seen = (old.result, old.result_grid) == (result.id, index)
            lost = sum(old.paper.get(place) != entries[place] for place in written)
            is_earlier_look = lost <= min(MOST_RUBBED_OUT, len(written) // 2) and is_same_puzzle(old.grid, grid)
            if is_last_seen or is_earlier_look:
                yield "sheets", (result.id, index, old.id)


def _journalled(old: OldGame, time: datetime | None) -> Game:
    """The undos are taken back to find where they began, and each then becomes a tap."""
    doubtful = doubtful_places(old.grid)
    cells = {
        place: OldCell(place, symbol, old.notes.get(place, []), place in doubtful)
        for place, (given, symbol) in enumerate(zip(*map(split_rows, (old.grid.givens, old.grid.entries)), strict=True))
        if given == BLANK
    }
    taps = []
    for before in reversed(old.undos):
        after = cells[before.place]
        cells[before.place] = before
        is_written = (after.symbol, after.is_doubtful) != (before.symbol, before.is_doubtful)
        entries: dict[int, str | None] = {after.place: after.symbol} if is_written else {}
        taps.append(Step(source="tap", entries=entries, notes={after.place: after.notes}))
    ink = {place: Reading(symbol) for place, symbol in old.paper.items()}
    ink |= {cell.place: Reading(cell.symbol, True, is_aided=True) for cell in cells.values() if cell.is_doubtful}
    sure = [cell for cell in cells.values() if not cell.is_doubtful]
    steps = [
        Step(source="ink", puzzle=replace(puzzle_of(old.grid), doubtful=[]), ink=ink),
        Step(
            source="upgrade",
            entries={cell.place: cell.symbol for cell in sure if cell.symbol != old.paper.get(cell.place, BLANK)},
            notes={cell.place: cell.notes for cell in cells.values() if cell.notes},
        ),
        *reversed(taps),
        *[Step(source="hint", hint=HintTaken(None, old.hint_stage, is_new=True))] * old.hints_used,
    ]
    steps[-1] = replace(steps[-1], elapsed_s=old.elapsed_s)
    cover = Cover(
        id=old.id,
        revision=old.revision,
        result=old.result,
        result_grid=old.result_grid,
        result_puzzle=old.result_puzzle,
        corners=old.grid.corners,
    )
    return Game.folded(cover, [replace(step, time=time) for step in steps])
