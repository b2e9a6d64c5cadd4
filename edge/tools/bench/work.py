"""The work that the benchmark times, in CPU milliseconds on one core. Each function returns the cost of one item."""

import math
import os
import statistics
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import cv2

from edge.puzzle.formats import TypedPuzzle
from edge.puzzle.generator import Generated
from edge.puzzle.solver import solve
from edge.reading.files import scan
from edge.tools.bench.scenes import SCREEN, decoded

Item = TypeVar("Item")

REPEATS = 3  # Of work that alone is over too soon to time.


class BenchError(Exception):
    """The work did not do what it should, so its time would mean nothing."""


def cpu_ms(work: Callable[[Item], object], items: Sequence[Item]) -> float:
    started = time.process_time()
    for item in items:
        work(item)
    return (time.process_time() - started) * 1000 / len(items)


def yardstick(photo: Path) -> None:
    """The first step alone of the textbook method: decode, blur, Canny, Hough lines."""
    smooth = cv2.blur(cv2.cvtColor(decoded(photo), cv2.COLOR_BGR2GRAY), (3, 3))
    cv2.HoughLines(cv2.Canny(smooth, threshold1=30, threshold2=90), rho=2, theta=math.radians(1), threshold=300)


def stage_ms(photos: Iterable[Path]) -> dict[str, float]:
    """The mean of each stage, as the results report it."""
    timings = [scan(photo).timing_ms for photo in photos]
    stages = dict.fromkeys(stage for timing in timings for stage in timing if stage != "total")
    return {stage: statistics.fmean(timing.get(stage, 0) for timing in timings) for stage in stages}


def solving_ms(puzzles: Sequence[TypedPuzzle | Generated]) -> float:
    return cpu_ms(lambda puzzle: solve(puzzle.givens, puzzle.rules), puzzles)


def solved_scan_ms(photo: Path) -> float:
    """The first scan of a kind builds its tables, so it is not timed."""
    if scan(photo).status != "solved":
        raise BenchError(f"The rendered {photo.stem} was not solved")
    return cpu_ms(scan, [photo] * REPEATS)


def refusal_ratio(photos: Sequence[Path]) -> float:
    """Against the yardstick of the same photos, since clutter lengthens both."""
    return cpu_ms(scan, photos) / cpu_ms(yardstick, photos)


def large_photo_ratio(large: Path, small: Path) -> float:
    return cpu_ms(scan, [large] * REPEATS) / cpu_ms(scan, [small] * REPEATS)


def blank_screen(path: Path) -> Path:
    """A file that stands in for a 32-bit framebuffer."""
    path.write_bytes(bytes(SCREEN[0] * SCREEN[1] * 4))
    return path


@contextmanager
def one_core() -> Iterator[None]:
    """Child processes inherit it."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    cv2.setNumThreads(1)
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
