"""Keeps glibc's allocator frugal. With another C library these do nothing."""

import ctypes
from contextlib import suppress

M_ARENA_MAX = -8  # from malloc.h
_LIBC = ctypes.CDLL(None)


def share_between_threads() -> None:
    """Call before any thread starts, or each keeps its own pool of freed picture buffers."""
    with suppress(AttributeError):
        _LIBC.mallopt(M_ARENA_MAX, 1)


def give_back() -> None:
    """Return freed memory to the system, after work that needed an unusual amount."""
    with suppress(AttributeError):
        _LIBC.malloc_trim(0)
