"""The filters of `cmd/history` and `cmd/games`, as SQL conditions and their values."""

from edge.contract.games import GamesCommand
from edge.contract.messages import HistoryCommand

ANY_GRID = "EXISTS (SELECT 1 FROM json_each(all_results.json, '$.grids') WHERE {} = ?)"
IS_CUBE = "json_type(json, '$.' || ?) = 'object'"


def of_results(asked: HistoryCommand) -> tuple[str, list[object]]:
    time = "julianday(json_extract(json, '$.time'))"
    return _all_that_are_set(
        {
            "seq < ?": asked.before,
            f"{time} >= julianday(?)": asked.since and asked.since.isoformat(),
            f"{time} < julianday(?)": asked.until and asked.until.isoformat(),
            "json_extract(json, '$.status') = ?": asked.status,
            IS_CUBE if asked.kind == "cube" else ANY_GRID.format("json_extract(value, '$.kind')"): asked.kind,
            ANY_GRID.format("json_array_length(value, '$.symbols')"): asked.size,
            "(id IN (SELECT result FROM all_sheets)) = ?": asked.has_game,
        }
    )


def shelves_of(asked: GamesCommand) -> list[str]:
    is_finished = {"finished": True, "played": False, "seen": False}
    return [shelf for shelf in is_finished if asked.finished in (None, is_finished[shelf])]


def of_games(asked: GamesCommand) -> tuple[str, list[object]]:
    time = "julianday(json_extract(summary, '$.played_at'))"
    return _all_that_are_set(
        {
            "seq < ?": asked.before,
            f"{time} >= julianday(?)": asked.since and asked.since.isoformat(),
            f"{time} < julianday(?)": asked.until and asked.until.isoformat(),
            "json_extract(summary, '$.kind') = ?": asked.kind,
            "json_extract(summary, '$.size') = ?": asked.size,
            "json_extract(summary, '$.difficulty') = ?": asked.difficulty,
        }
    )


def _all_that_are_set(conditions: dict[str, object]) -> tuple[str, list[object]]:
    wanted = {condition: value for condition, value in conditions.items() if value is not None}
    return " AND ".join(wanted) or "true", list(wanted.values())
