"""Scans a picture from wherever it is kept."""

import os
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from edge.contract.result import Result
from edge.reading.pipeline import scan_photo
from edge.vision.loading import Photo, PictureSource, from_array, load, load_pages
from edge.vision.types import Image


def scan(source: PictureSource | Image, *, page: int = 1) -> Result:
    """Reads and solves every puzzle in a picture, or on one page of a PDF or a TIFF.

    The source is a path, a file's bytes, a file object, or an array of grey, BGR or BGRA pixels.
    A picture with no puzzle, or one that cannot be solved, is a result with a `status` and a `reason`.
    Raises ImageError only if the picture itself cannot be opened.
    """
    file: Any = source
    is_file = isinstance(source, str | os.PathLike | bytes | bytearray) or hasattr(source, "read")
    return _result(load(file, page=page) if is_file else from_array(source), source)


def scan_pages(source: PictureSource) -> Iterator[Result]:
    """A result for each page of a file, as it is asked for. Raises ImageError."""
    return (_result(photo, source) for photo in load_pages(source))


def _result(photo: Photo, source: object) -> Result:
    path = os.fspath(source) if isinstance(source, str | os.PathLike) else None
    return replace(scan_photo(photo), source=path, page=photo.page)
