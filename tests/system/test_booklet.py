"""A long booklet scans back whole, in the memory of a short one."""

import json
import subprocess
import sys

import pytest

from edge.puzzle.variants import VARIANTS
from edge.render.booklet import Booklet
from tests.support.pictures import as_pdf
from tests.support.puzzles import generated
from tests.system.machine import need

pytestmark = [pytest.mark.system, pytest.mark.timeout(1800)]

PUZZLES = 60
TIMES = 10
MOST_GROWTH = 1.03  # Where the allocator happens to put things moves the peak by a megabyte or two.


def scanned(path):
    """The solutions, and the peak memory. A small process starts the scan, since a child inherits its parent's peak."""
    report = path.with_suffix(".peak")
    scan = [sys.executable, "-m", "edge", "scan", "--json", path]
    lines = subprocess.check_output(["time", "--format=%M", f"--output={report}", *scan]).splitlines()
    return [grid["solution"] for line in lines for grid in json.loads(line)["grids"]], int(report.read_text())


def test_ten_times_the_pages_take_no_more_memory(tmp_path):
    need("time")
    kinds = list(VARIANTS)
    puzzles = [generated(kinds[seed % len(kinds)], seed) for seed in range(PUZZLES)]
    sheets = list(Booklet(puzzles, 0, per_page=6).sheets())
    peaks = []
    for times in (1, TIMES):
        (tmp_path / "booklet.pdf").write_bytes(as_pdf(sheets * times))
        solutions, peak = scanned(tmp_path / "booklet.pdf")
        assert solutions == [puzzle.rules.layout.to_rows(puzzle.solution) for puzzle in puzzles] * times
        peaks.append(peak)
    assert peaks[1] < MOST_GROWTH * peaks[0]
