"""Scans a picture from wherever it is kept."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from edge.contract.grid import GridConstraint
from edge.contract.result import Result
from edge.puzzle.constraints import rule_names
from edge.reading.correction import correct
from edge.reading.pipeline import scan_photo
from edge.vision.loading import Photo, PictureSource, from_array, load, load_pages
from edge.vision.types import Image


def scan(source: PictureSource | Image, *, page: int = 1, rules: Iterable[str] = ()) -> Result:
    """Reads and solves every puzzle in a picture, or on one page of a PDF or a TIFF.

    The source is a path, a file's bytes, a file object, or an array of grey, BGR or BGRA pixels.
    A picture with no puzzle, or one that cannot be solved, is a result with a `status` and a `reason`.
    Raises ImageError only if the picture itself cannot be opened, and ValueError if `rules` cannot be added.
    """
    names = rule_names(rules)
    file: Any = source
    is_file = isinstance(source, str | os.PathLike | bytes | bytearray) or hasattr(source, "read")
    return with_rules(_result(load(file, page=page) if is_file else from_array(source), source), names)


def scan_pages(source: PictureSource, *, rules: Iterable[str] = ()) -> Iterator[Result]:
    """A result for each page of a file, as it is asked for. Raises ImageError."""
    names = rule_names(rules)
    return (with_rules(_result(photo, source), names) for photo in load_pages(source))


def with_rules(result: Result, names: Iterable[str], grid: int | None = None) -> Result:
    """Adds rules that have no marks to one grid, or to all: a page's caption is about all its puzzles."""
    constraints = [GridConstraint(name) for name in names]
    indexes = range(len(result.grids)) if grid is None else [grid]
    for index in indexes if constraints else ():
        result = correct(result, [], index, constraints=constraints)
    return result


def _result(photo: Photo, source: object) -> Result:
    path = os.fspath(source) if isinstance(source, str | os.PathLike) else None
    return replace(scan_photo(photo), source=path, page=photo.page)
