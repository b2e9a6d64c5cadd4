"""What the store's tests share."""

from contextlib import closing

from edge.contract.messages import HistoryCommand
from edge.contract.result import Result
from edge.storage.database import Pictures
from edge.storage.store import Store

PICTURES = Pictures(b"photo" * 20_000, b"thumbnail" * 200)


def opened(folder, cap=100, lock_wait_s=0):
    return closing(Store(folder, "pi", cap, lock_wait_s))


def add(store, count=1):
    return [store.add(Result(status="no_grid"), PICTURES) for _ in range(count)]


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
