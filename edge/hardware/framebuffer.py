"""A Linux framebuffer, of any size and stride, at 16 or 32 bits."""

import errno
import fcntl
import math
import mmap
import os
import stat
import struct
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from edge.hardware.monitors import shown_size
from edge.vision.types import Image

# From linux/fb.h: the requests, and the leading fields of the structures that they fill.
GET_VARIABLE_INFO = 0x4600
GET_FIXED_INFO = 0x4602
VARIABLE_INFO = struct.Struct("9I")
FIXED_INFO = struct.Struct("16sL4I3HI")
INFO_BYTES = 160

# By bits a pixel and the bit at which red starts.
PACKINGS = {
    (16, 11): cv2.COLOR_BGR2BGR565,
    (16, 0): cv2.COLOR_RGB2BGR565,
    (16, 10): cv2.COLOR_BGR2BGR555,
    (32, 16): cv2.COLOR_BGR2BGRA,
    (32, 0): cv2.COLOR_BGR2RGBA,
}
BAND_ROWS = 180  # So many are enlarged at a time, so that no second whole screen is kept.
LARGEST_CANVAS_PX = 1920 * 1200  # A bigger screen is drawn smaller and enlarged, to spare memory.


class Layout(NamedTuple):
    """How pixels lie in the device's memory; `stride` and `start` are in bytes."""

    width: int
    height: int
    bits: int
    red_at: int
    stride: int
    start: int = 0


# A plain file of exactly a 720p or 1080p screen's size stands in for one, for benchmarks and screenshots.
PLAIN_FILES = {
    width * height * bits // 8: Layout(width, height, bits, red_at, width * bits // 8)
    for width, height in ((1280, 720), (1920, 1080))
    for bits, red_at in ((32, 16), (16, 11))
}


class Framebuffer:
    """An open screen. Everything here raises OSError when it is missing, unsuitable or failing."""

    def __init__(self, path: str | Path) -> None:
        self._path = Path(path)
        self._descriptor = os.open(path, os.O_RDWR | os.O_NONBLOCK)
        try:
            self.layout = _read_layout(self._descriptor)
            self._pixels = _map(self._descriptor, self.layout)
        except OSError:
            self.close()
            raise
        self._zoom = math.ceil(math.sqrt(self.layout.width * self.layout.height / LARGEST_CANVAS_PX))
        self.size = self.layout.width // self._zoom, self.layout.height // self._zoom
        """The width and height of the pictures that `show` takes."""

    def show(self, picture: Image) -> bool:
        """Each pixel is written once, so nothing flickers. False, and nothing drawn, if it must be opened again."""
        if not self._is_current():
            return False
        for top in range(0, len(picture), BAND_ROWS):
            self._write(picture[top : top + BAND_ROWS], top, 0)
        return True

    def update(self, picture: Image, parts: Iterable[tuple[slice, slice]]) -> None:
        """Writes only these rows and columns of the picture. It takes a `show` to notice another screen."""
        for rows, columns in parts:
            if (part := picture[rows, columns]).size:
                self._write(part, rows.start, columns.start)

    def close(self) -> None:
        self._pixels = np.empty(0)  # The mapping goes with its last view.
        os.close(self._descriptor)

    def _is_current(self) -> bool:
        """False once the screen was replaced, or changed its size or depth."""
        same = os.path.samestat(self._path.stat(), os.fstat(self._descriptor))
        return same and _read_layout(self._descriptor) == self.layout

    def _write(self, part: Image, top: int, left: int) -> None:
        if self._zoom > 1:
            part = cv2.resize(part, None, fx=self._zoom, fy=self._zoom, interpolation=cv2.INTER_NEAREST)
        target = self._pixels[top * self._zoom :, left * self._zoom :][: part.shape[0], : part.shape[1]]
        cv2.cvtColor(part, PACKINGS[self.layout.bits, self.layout.red_at], dst=target)


def _map(descriptor: int, layout: Layout) -> Image:
    depth = layout.bits // 8
    memory = mmap.mmap(descriptor, layout.start + (layout.height - 1) * layout.stride + layout.width * depth)
    shape = layout.height, layout.width, depth
    strides = layout.stride, depth, 1
    return np.ndarray(shape, np.uint8, memory, layout.start, strides)


def _read_layout(descriptor: int) -> Layout:
    status = os.fstat(descriptor)
    if stat.S_ISREG(status.st_mode) and status.st_size in PLAIN_FILES:
        return PLAIN_FILES[status.st_size]
    width, height, _, _, left, top, bits, _, red_at = _ask(descriptor, GET_VARIABLE_INFO, VARIABLE_INFO)
    stride = _ask(descriptor, GET_FIXED_INFO, FIXED_INFO)[-1] or width * bits // 8
    if (bits, red_at) not in PACKINGS or not (width and height):
        raise OSError(errno.EINVAL, f"cannot draw on {width} x {height} at {bits} bits; set a depth of 16 or 32")
    width, height = shown_size(status.st_rdev, width, height)
    return Layout(width, height, bits, red_at, stride, top * stride + left * bits // 8)


def _ask(descriptor: int, request: int, fields: struct.Struct) -> tuple[int, ...]:
    try:
        return fields.unpack_from(fcntl.ioctl(descriptor, request, bytes(INFO_BYTES)))
    except OSError as error:
        if error.errno == errno.ENOTTY:
            raise OSError(errno.ENOTTY, "not a framebuffer; name one such as /dev/fb0") from error
        raise
