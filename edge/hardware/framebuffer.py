"""A Linux framebuffer. Written to rather than mapped, so that a screen that goes away is an error and not a signal."""

import errno
import fcntl
import math
import os
import stat
import struct
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from edge.vision.types import Image

# From linux/fb.h: the requests, and the leading fields of the structures that they fill.
GET_VARIABLE_INFO, GET_FIXED_INFO = 0x4600, 0x4602
VARIABLE_INFO, FIXED_INFO = struct.Struct("9I"), struct.Struct("16sL4I3HI")
INFO_BYTES = 160

# By bits a pixel and the bit at which red starts.
PACKINGS = {
    (16, 11): cv2.COLOR_BGR2BGR565,
    (16, 0): cv2.COLOR_RGB2BGR565,
    (16, 10): cv2.COLOR_BGR2BGR555,
    (32, 16): cv2.COLOR_BGR2BGRA,
    (32, 0): cv2.COLOR_BGR2RGBA,
}
BAND_ROWS = 48  # packed and written at a time: a band stays in the cache, and no second whole screen is kept
LARGEST_CANVAS_PX = 1920 * 1200  # a bigger screen is drawn smaller and enlarged, to spare memory


class Layout(NamedTuple):
    """How pixels lie in the device's memory; `stride` and `start` are in bytes."""

    width: int
    height: int
    bits: int
    red_at: int
    stride: int
    start: int = 0


# A plain file of exactly a 720p screen's size stands in for one, for benchmarks and screenshots.
PLAIN_FILES = {1280 * 720 * 4: Layout(1280, 720, 32, 16, 1280 * 4), 1280 * 720 * 2: Layout(1280, 720, 16, 11, 1280 * 2)}


class Framebuffer:
    """An open screen. Everything here raises OSError when it is missing, unsuitable or failing."""

    def __init__(self, path: str | Path) -> None:
        self._path = Path(path)
        self._descriptor = os.open(path, os.O_RDWR | os.O_NONBLOCK)
        try:
            self.layout = _read_layout(self._descriptor)
        except OSError:
            self.close()
            raise
        width, height, bits, _, stride, _ = self.layout
        self._zoom = math.ceil(math.sqrt(width * height / LARGEST_CANVAS_PX))
        self.size = width // self._zoom, height // self._zoom
        """The width and height of the pictures that `show` takes."""
        self._band = np.zeros((BAND_ROWS * self._zoom, stride), np.uint8)
        shape = len(self._band), self.size[0] * self._zoom, bits // 8
        self._band_pixels: Image = np.ndarray(shape, np.uint8, self._band, strides=(stride, bits // 8, 1))

    def show(self, picture: Image) -> None:
        for top in range(0, len(picture), BAND_ROWS):
            rows = self._pack(picture[top : top + BAND_ROWS])
            offset = self.layout.start + top * self._zoom * self.layout.stride
            if os.pwrite(self._descriptor, rows.data, offset) < rows.nbytes:
                raise OSError(errno.ENOSPC, "the screen is smaller than it said")

    def is_current(self) -> bool:
        """False once the screen was replaced, or changed its size or depth."""
        same = os.path.samestat(self._path.stat(), os.fstat(self._descriptor))
        return same and _read_layout(self._descriptor) == self.layout

    def close(self) -> None:
        os.close(self._descriptor)

    def _pack(self, rows: Image) -> Image:
        if self._zoom > 1:
            rows = cv2.resize(rows, None, fx=self._zoom, fy=self._zoom, interpolation=cv2.INTER_NEAREST)
        cv2.cvtColor(rows, PACKINGS[self.layout.bits, self.layout.red_at], dst=self._band_pixels[: len(rows)])
        return self._band[: len(rows)]


def _read_layout(descriptor: int) -> Layout:
    status = os.fstat(descriptor)
    if stat.S_ISREG(status.st_mode) and status.st_size in PLAIN_FILES:
        return PLAIN_FILES[status.st_size]
    width, height, _, _, left, top, bits, _, red_at = _ask(descriptor, GET_VARIABLE_INFO, VARIABLE_INFO)
    stride = _ask(descriptor, GET_FIXED_INFO, FIXED_INFO)[-1] or width * bits // 8
    if (bits, red_at) not in PACKINGS or not (width and height):
        raise OSError(errno.EINVAL, f"cannot draw on {width} x {height} at {bits} bits; set a depth of 16 or 32")
    return Layout(width, height, bits, red_at, stride, top * stride + left * bits // 8)


def _ask(descriptor: int, request: int, fields: struct.Struct) -> tuple[int, ...]:
    try:
        return fields.unpack_from(fcntl.ioctl(descriptor, request, bytes(INFO_BYTES)))
    except OSError as error:
        if error.errno == errno.ENOTTY:
            raise OSError(errno.ENOTTY, "not a framebuffer; name one such as /dev/fb0") from error
        raise
