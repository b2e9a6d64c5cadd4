"""The player's record. It is a running total, so it costs the same after any number of games, and outlives them."""

from collections import Counter
from collections.abc import Iterable
from datetime import date, datetime, timedelta

from msgspec.structs import replace

from edge.contract.games import GameSummary, LevelRecord, RecordMessage
from edge.contract.spreadsheet import csv_lines

RECENT_TIMES = 20
DAYS_KEPT = 366
CSV_COLUMNS = (
    *("id", "started_at", "played_at", "finished_at", "finished", "kind", "size", "difficulty"),
    *("elapsed_s", "is_timed", "hints_used", "mistakes_made", "left", "to_fill", "techniques"),
)


def with_finish(record: RecordMessage, game: GameSummary) -> RecordMessage:
    """The record with one more finished game."""
    key = (game.kind, game.size, game.difficulty)
    levels = {(level.kind, level.size, level.difficulty): level for level in record.levels}
    levels[key] = _with_game(levels.get(key, LevelRecord(kind=game.kind, size=game.size, difficulty=key[2])), game)
    record = replace(
        record,
        finished=record.finished + 1,
        flawless=record.flawless + (game.hints_used == game.mistakes_made == 0),
        levels=list(levels.values()),
        techniques=dict((Counter(record.techniques) + Counter(game.techniques)).most_common()),
    )
    return _with_day(record, game.finished_at.astimezone().date()) if game.finished_at else record


def as_of(record: RecordMessage, today: date) -> RecordMessage:
    """The stored streak is the one that ended on the last day of play. A whole day without a game ends it."""
    is_alive = any((today - timedelta(days)).isoformat() in record.days for days in (0, 1))
    return record if is_alive else replace(record, streak_days=0)


def _with_game(level: LevelRecord, game: GameSummary) -> LevelRecord:
    level = replace(
        level,
        finished=level.finished + 1,
        hints_used=level.hints_used + game.hints_used,
        mistakes_made=level.mistakes_made + game.mistakes_made,
    )
    if not game.is_timed:
        return level
    return replace(
        level,
        timed=level.timed + 1,
        total_s=level.total_s + game.elapsed_s,
        best_s=game.elapsed_s if level.best_s is None else min(level.best_s, game.elapsed_s),
        recent_s=[*level.recent_s, game.elapsed_s][-RECENT_TIMES:],
    )


def _with_day(record: RecordMessage, day: date) -> RecordMessage:
    """The streak is counted back from this day, so one game under a wrong clock does not end it."""
    days = dict(record.days)
    is_new_day = day.isoformat() not in days
    days[day.isoformat()] = days.get(day.isoformat(), 0) + 1
    streak = 1
    while (day - timedelta(streak)).isoformat() in days:
        streak += 1
    if streak >= DAYS_KEPT:  # It began before the days that are kept.
        streak = max(streak, record.streak_days + is_new_day)
    days = dict(list(days.items())[-DAYS_KEPT:])
    return replace(record, days=days, streak_days=streak, best_streak_days=max(record.best_streak_days, streak))


def as_csv(games: Iterable[GameSummary], with_header: bool) -> str:
    """Every value is a number, a time or one of the program's own words, so none can be taken for a formula."""
    rows = [[_csv_value(getattr(game, column)) for column in CSV_COLUMNS] for game in games]
    return csv_lines([CSV_COLUMNS, *rows] if with_header else rows)


def _csv_value(value: object) -> object:
    if isinstance(value, list):
        return " ".join(value)
    if isinstance(value, datetime):
        return value.astimezone().isoformat(timespec="seconds")
    return value
