"""A dictionary that keeps only what was put in last."""

from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


def put_last(recent: dict[K, V], key: K, value: V, most: int) -> None:
    recent.pop(key, None)
    recent[key] = value
    if len(recent) > most:
        del recent[next(iter(recent))]
