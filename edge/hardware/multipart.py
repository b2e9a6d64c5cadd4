"""Cuts an MJPEG stream, as it comes over HTTP, into its JPEGs.

Cameras put the boundary before each picture or after it, and some use another than they declare. So a picture is
found by its own first bytes, and ends where its Content-Length says or, without one, at the next line of dashes.
"""

import re
from collections.abc import Iterable, Iterator

MOST_BYTES = 16 * 2**20
JPEG_START = b"\xff\xd8\xff"
LENGTH = re.compile(rb"content-length: *([1-9]\d{0,8})", re.IGNORECASE)
# Two dashes that begin a line, or that follow a JPEG's end marker at once or after a bare line feed.
BOUNDARY = re.compile(rb"--(?:(?<=\r\n--)|(?<=\xff\xd9--)|(?<=\xff\xd9\n--))")


def jpegs(chunks: Iterable[bytes]) -> Iterator[bytes | None]:
    """With None after each chunk, so that the caller can give up. Ends with the chunks, or at MOST_BYTES of none."""
    waiting = bytearray()
    for chunk in chunks:
        searched = max(0, len(waiting) - 1)
        waiting += chunk
        while span := _first_picture(waiting, searched):
            yield bytes(waiting[span]).rstrip(b"\r\n")
            del waiting[: span.stop]
            searched = 0
        if len(waiting) > MOST_BYTES:
            return
        yield None


def _first_picture(data: bytearray, searched: int) -> slice | None:
    """Where it lies, if all of it has come. No boundary begins before `searched`."""
    start = data.find(JPEG_START)
    if start < 0:
        return None
    if lengths := LENGTH.findall(data, 0, start):
        end = start + int(lengths[-1])
        return slice(start, end) if end <= len(data) else None
    boundary = BOUNDARY.search(data, max(start, searched))
    return slice(start, boundary.start()) if boundary else None
