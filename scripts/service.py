"""What the benchmarks take from the service's unit, so that they measure the daemon as it is installed."""

import re
from pathlib import Path

UNIT = Path(__file__).parents[1] / "deploy" / "sudoku-edge.service"


def service_environment() -> dict[str, str]:
    """Its settings for the C library's heap."""
    return dict(re.findall(r"\b(MALLOC_\w+)=(\d+)", UNIT.read_text()))
