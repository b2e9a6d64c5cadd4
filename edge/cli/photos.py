"""Finds the photos that a command was pointed at, and scans each so that one bad file never stops the rest."""

import argparse
import os
import re
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from edge.cli.terminal import complain, printable
from edge.contract.result import Result
from edge.reading.pipeline import scan_photo
from edge.vision.cells.model import ModelError, use_folder
from edge.vision.loading import ImageError, Photo, PictureFile, is_picture

NAMES_SHOWN = 20


@dataclass(frozen=True)
class Scan:
    """A photo or a page. If it could not be read there is no `photo`, and the result's status is `error`."""

    result: Result
    photo: Photo | None = None
    page_count: int = 1


def add_model_argument(parser: argparse.ArgumentParser) -> None:
    """The networks are taken into use as the option is parsed, so a folder at fault is a usage error."""
    parser.add_argument("--model", type=_used, metavar="FOLDER", help="read with these networks, not the shipped ones")


def _used(folder: str) -> Path:
    try:
        use_folder(Path(folder))
    except ModelError as error:
        raise argparse.ArgumentTypeError(printable(error)) from None
    return Path(folder)


def expanded(paths: Iterable[str], skip: Collection[Path]) -> list[str]:
    """Each folder gives way to its photos. One that has none stays in the list, to be reported in its turn."""
    found = ((path, find_photos(Path(path), skip) if is_folder(path) else []) for path in paths)
    return [each for path, photos in found for each in list(map(str, photos)) or [path]]


def find_photos(folder: Path, skip: Collection[Path] = (), expected_suffix: str | None = None) -> list[Path]:
    """The pictures in a folder and those below it, 2 before 10, and any folder that could not be looked into.

    What it passes over is named on standard error, but for the `skip` folders and files with the expected suffix.
    """
    skipped = {path.resolve() for path in skip}
    found: list[Path] = []
    passed_over = defaultdict[str, list[Path]](list)
    for parent, folders, files in os.walk(folder, onerror=lambda error: found.append(Path(error.filename))):
        wanted = [name for name in folders if Path(os.path.realpath(Path(parent, name))) not in skipped]
        folders.clear()
        for path in (Path(parent, name) for name in wanted + files):
            if path.name.startswith("."):
                passed_over["hidden"].append(path)
            elif path.name in wanted and path.is_symlink():
                passed_over["a link to a folder"].append(path)
            elif path.name in wanted:
                folders.append(path.name)
            elif is_picture(path):
                found.append(path)
            elif path.suffix != expected_suffix:
                passed_over["not a picture"].append(path)
    for why, paths in passed_over.items():
        names = [name_of(path.relative_to(folder)) for path in sorted(paths, key=_natural)]
        more = f" and {len(names) - NAMES_SHOWN} more" if len(names) > NAMES_SHOWN else ""
        complain(name_of(folder), f"passed over as {why}", ", ".join(names[:NAMES_SHOWN]) + more)
    return sorted(found, key=_natural)


def is_folder(path: str | Path) -> bool:
    """False, too, for a path that cannot be looked at."""
    return os.path.isdir(path)  # noqa: PTH112


def name_of(path: str | Path) -> str:
    """The path as it was given, whatever the locale, but for bytes that JSON cannot hold."""
    return os.fsencode(path).decode(errors="replace")


def label(result: Result) -> str:
    """The file's name, with the page if it has pages."""
    return f"{result.source}, page {result.page}" if result.page else f"{result.source}"


def read(path: str | Path) -> Iterator[Scan]:
    """One scan for a photo, or one for each page of a PDF or a TIFF, made as it is asked for."""
    started = time.perf_counter()
    try:
        with PictureFile(_as_file(path)) as file:
            if file.has_unread_frames:
                complain(name_of(path), "it holds several frames, and only one is read: save any other by itself")
            for page in range(1, file.page_count + 1):
                yield _scan(path, file, page, started)
                started = time.perf_counter()
    except Exception as error:
        yield Scan(_failure(path, error))


def _as_file(path: str | Path) -> str | Path:
    """A folder comes here only if it gave no photos."""
    if not is_folder(path):
        return path
    try:
        os.scandir(path).close()
    except OSError as error:
        raise ImageError("cannot_open", f"The folder cannot be opened: {error.strerror}") from None
    raise ImageError("empty", "There are no photos in this folder")


def _scan(path: str | Path, file: PictureFile, page: int, started: float) -> Scan:
    try:
        photo = file.photo(page)
        load_ms = round((time.perf_counter() - started) * 1000, 2)
        result = scan_photo(photo)
    except Exception as error:
        return Scan(replace(_failure(path, error), page=page if file.has_pages else None), None, file.page_count)
    timing = {"load": load_ms} | result.timing_ms | {"total": round(result.timing_ms.get("total", 0) + load_ms, 2)}
    return Scan(replace(result, source=name_of(path), page=photo.page, timing_ms=timing), photo, file.page_count)


def _failure(path: str | Path, error: Exception) -> Result:
    if not isinstance(error, ImageError):
        error = ImageError("internal_error", f"The reader failed on this picture: {error!r}")
    failed = Result(status="error", reason_code=error.code, reason=error.message, timing_ms={"total": 0.0})
    return replace(failed, source=name_of(path))


def _natural(path: Path) -> list[list[str | int]]:
    pieces = (re.split(r"(\d+)", name) for name in path.parts)
    return [[int(piece) if index % 2 else piece for index, piece in enumerate(name)] for name in pieces]
