"""JPEG, which alone can be decoded straight to a smaller size, and which cameras often leave unfinished."""

import io
import re
from typing import Any

import cv2
import PIL.Image

from edge.vision.loading.photo import damaged

START = b"\xff\xd8\xff"
END = b"\xff\xd9"
_START_OF_SCAN = b"\xff\xda"
_RESTART = re.compile(rb"\xff([\xd0-\xd7])")
_RESTARTS_IN_TURN = bytes(range(0xD0, 0xD8))
_READ_AHEAD = bytes(8)  # The decoder asks for up to this much beyond the last pixel's data.
_FILLERS = (bytes(1024), bytes(range(255)) * 4)
_COLOUR_FLAGS = {1: cv2.IMREAD_COLOR, 2: cv2.IMREAD_REDUCED_COLOR_2, 4: cv2.IMREAD_REDUCED_COLOR_4}


def colour_flag(factor: int) -> int:
    """What asks OpenCV for BGR that is smaller by this power of two, or by 8 at most."""
    return _COLOUR_FLAGS.get(factor, cv2.IMREAD_REDUCED_COLOR_8)


def has_one_scan(picture: Any, data: bytes, pixels_start: int) -> bool:
    """Whether all its colours come together, top to bottom. Only then can it be decoded a few rows at a time."""
    scan_header = data[pixels_start - 8 - 2 * picture.layers : pixels_start]
    return not picture.info.get("progressive") and scan_header.startswith(_START_OF_SCAN)


def coefficient_bytes(picture: Any) -> float:
    """What a JPEG of several scans needs for each pixel, whatever size it is decoded to."""
    blocks = [across * down for _, across, down, _ in picture.layer]
    return float(2 * sum(blocks) / max(*blocks, 1))


def decode(data: bytes, size: tuple[int, int], mode: str | None = None) -> PIL.Image.Image:
    """At no less than `size`. Raises OSError if the data stops short of the last pixel and has no end marker."""
    picture = PIL.Image.open(io.BytesIO(data), formats=["JPEG"])
    picture.draft(mode, size)
    picture.load()
    return picture


def decode_strictly(data: bytes, pixels_start: int, size: tuple[int, int], mode: str | None = None) -> PIL.Image.Image:
    """A JPEG of one scan, with or without its end marker. Raises OSError unless it has data for every pixel.

    The marker is taken off, since a decoder that meets it early fills in the rest with grey.
    """
    end = data.find(END, pixels_start)
    data = data[:end] if end > 0 else data.rstrip(b"\0")
    restarts = b"".join(_RESTART.findall(data, pixels_start))
    if not (_RESTARTS_IN_TURN * len(restarts)).startswith(restarts):
        raise OSError("A part of the JPEG is missing")
    return decode(data + _READ_AHEAD, size, mode)


def decode_unended_scans(data: bytes, size: tuple[int, int]) -> PIL.Image.Image:
    """A JPEG of several scans without its end marker. Its last scan is whole if what follows makes no difference."""
    checksums = {hash(decode(data + filler + END, size).tobytes()) for filler in _FILLERS}
    if len(checksums) > 1:
        raise damaged()
    return decode(data + END, size)
