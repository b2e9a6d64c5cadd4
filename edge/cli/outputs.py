"""Files that `scan` writes. None ever replaces a file that is already there."""

import os
import shutil
from itertools import count
from pathlib import Path

import cv2

from edge.cli import photos
from edge.contract.result import Result
from edge.contract.summary import describe
from edge.vision.loading import Photo

FAILED = "failed"
_JPEG_QUALITY = 90
_LONGEST_STEM_BYTES = 200  # This leaves room for our endings within a file system's 255.
_LONGEST_SUFFIX = 8


def save_result(folder: Path, path: Path, result: Result, photo: Photo | None) -> None:
    """The annotated picture, and for one that was not solved a copy of it and the reason."""
    from edge.render.overlay import annotate

    stem = stem_for(path, result)
    if photo is not None:
        _, jpeg = cv2.imencode(".jpg", annotate(photo.pixels, result), (cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY))
        _free_path(folder, stem, ".jpg").write_bytes(jpeg.tobytes())
    if result.status == "solved":
        return
    (folder / FAILED).mkdir(exist_ok=True)
    suffix = ".png" if result.page else path.suffix[:_LONGEST_SUFFIX]
    copy = _free_path(folder / FAILED, stem, suffix, ".reason.txt")
    if photo is not None and result.page:
        copy.write_bytes(cv2.imencode(suffix, photo.pixels)[1].tobytes())
    elif photo is not None:
        shutil.copyfile(path, copy)
    code = (result.main_grid or result).reason_code
    reason = f"{photos.label(result)}\n{result.status} ({code})\n{describe(result)}\n"
    copy.with_name(copy.name.removesuffix(suffix) + ".reason.txt").write_text(reason, encoding="utf-8")


def stages_folder(folder: Path, stem: str, alone: bool) -> Path:
    """The folder itself for one photo if it is empty, and otherwise a new one inside it."""
    if alone and not any(folder.iterdir()):
        return folder
    inner = _free_path(folder, stem, "")
    inner.mkdir()
    return inner


def stem_for(path: Path, result: Result) -> str:
    """The start of the names of the files that are made from a photo or a page."""
    whole_characters = os.fsencode(path.stem)[:_LONGEST_STEM_BYTES].decode(errors="ignore")
    stem = os.fsdecode(whole_characters.encode()) or "photo"
    return f"{stem}-page-{result.page}" if result.page else stem


def _free_path(folder: Path, stem: str, *endings: str) -> Path:
    """A path with the first ending, under a name that is free with each of them."""
    for number in count(1):
        name = f"{stem}-{number}" if number > 1 else stem
        paths = [folder / (name + ending) for ending in endings]
        if not any(map(os.path.lexists, paths)):
            break
    return paths[0]
