"""Results from puzzles that were sent as text or as a link, in place of a picture."""

import binascii
import re
import time
from collections.abc import Iterator
from itertools import islice

from edge.contract.result import Result
from edge.puzzle.formats import TypedPuzzle, read_puzzles
from edge.puzzle.layout import PuzzleError
from edge.puzzle.solve_text import solved_grid
from edge.reading.results import holding
from edge.vision.loading import starts_as_picture

MAX_TEXT_BYTES = 256 * 2**10  # It holds the longest link, or a result with all its keys.
MAX_PUZZLES = 20  # Each is a result, and a collection would push out the history.
TIME_LIMIT_S = 10.0  # For each puzzle.

_SNIFFED_BYTES = 1024
_DATA_URL = re.compile(rb'\s*"?data:')
_BASE64_START = re.compile(rb'\s*"?([A-Za-z0-9+/]{24})')


def is_typed(payload: bytes) -> bool:
    """Whether it is text, and neither a picture nor one in base64. A line of 81 digits is valid base64 too."""
    start = payload[:_SNIFFED_BYTES]
    base64 = _BASE64_START.match(start)
    if _DATA_URL.match(start) or (base64 and starts_as_picture(binascii.a2b_base64(base64[1]))):
        return False
    return bool(start.strip()) and b"\0" not in start and not starts_as_picture(start)


def typed_results(payload: bytes) -> Iterator[Result]:
    """A result for each puzzle, solved as it is asked for. Raises PuzzleError at once if any part is at fault."""
    if len(payload) > MAX_TEXT_BYTES:
        raise PuzzleError(f"the text is too large: the limit is {MAX_TEXT_BYTES >> 10} KiB")
    puzzles = []
    for found in islice(read_puzzles(payload.decode("utf-8", "replace")), MAX_PUZZLES + 1):
        if isinstance(found, PuzzleError):
            raise found
        puzzles.append(found)
    if not puzzles:
        raise PuzzleError("no puzzle found: send a picture, a link, or rows of cells such as 81 digits and dots")
    if len(puzzles) > MAX_PUZZLES:
        raise PuzzleError(f"there are more than {MAX_PUZZLES} puzzles: send at most that many at once")
    return map(_result, puzzles)


def _result(puzzle: TypedPuzzle) -> Result:
    started = time.perf_counter()
    grid = solved_grid(puzzle, TIME_LIMIT_S)
    spent_ms = round(1000 * (time.perf_counter() - started), 2)
    return holding(Result(status=grid.status, timing_ms={"solve": spent_ms, "total": spent_ms}), [grid])
