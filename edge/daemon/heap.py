"""Tunes Python's collector and glibc's allocator. Another C library is left as it is."""

import ctypes
import gc
from contextlib import suppress

# These numbers are from malloc.h.
M_TRIM_THRESHOLD = -1
M_MMAP_THRESHOLD = -3
M_ARENA_MAX = -8

_LIBC = ctypes.CDLL(None)


def share_between_threads() -> None:
    """Call before any thread starts, or each keeps its own pool of freed picture buffers."""
    with suppress(AttributeError):
        _LIBC.mallopt(M_ARENA_MAX, 1)
        # A 720p frame is reused from the heap, and anything larger goes straight back to the system.
        _LIBC.mallopt(M_MMAP_THRESHOLD, 3_000_000)
        _LIBC.mallopt(M_TRIM_THRESHOLD, 8 * 2**20)


def keep_for_reuse() -> None:
    """For a run through many pictures, each of which would otherwise fault its buffers in afresh."""
    with suppress(AttributeError):
        _LIBC.mallopt(M_TRIM_THRESHOLD, 32 * 2**20)
        _LIBC.mallopt(M_MMAP_THRESHOLD, 8 * 2**20)


def give_back() -> None:
    """Return freed memory to the system, after work that needed an unusual amount."""
    with suppress(AttributeError):
        _LIBC.malloc_trim(0)


def tidy() -> None:
    """Between the pages of a long document. The solver's tables of earlier puzzles wait for a full collection."""
    gc.collect()
    give_back()
