"""Reads a Sudoku from a photo and solves it: `scan`, `solve` and `hint`. Importing this package loads nothing else."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from edge.contract.answer import Answer
    from edge.contract.result import Result
    from edge.puzzle.solve_text import links, solve
    from edge.reading.files import scan, scan_pages
    from edge.tools.hinting import hint
    from edge.vision.loading import ImageError

__version__ = "0.2.0"
__all__ = ["Answer", "ImageError", "Result", "hint", "links", "scan", "scan_pages", "solve"]

_HOMES = {
    "scan": "edge.reading.files",
    "scan_pages": "edge.reading.files",
    "solve": "edge.puzzle.solve_text",
    "links": "edge.puzzle.solve_text",
    "hint": "edge.tools.hinting",
    "Answer": "edge.contract.answer",
    "Result": "edge.contract.result",
    "ImageError": "edge.vision.loading",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'edge' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
