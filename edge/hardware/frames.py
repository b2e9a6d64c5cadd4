"""A frame, and what every source of frames promises."""

from functools import cached_property
from typing import Protocol

import cv2

from edge.config.hardware import WHOLE_PICTURE, CameraSettings
from edge.vision.loading.photo import reduction
from edge.vision.types import Image

TRACKING_SIDE_PX = 800  # The tracker's picture is halved until it fits, since more detail does not steady it.
LIVE_SIDE_PX = 1280  # A bigger picture is shown at no more than this, and read at its own size.
LEAST_SENSOR_FPS = 10  # A slower sensor takes many seconds to start and to focus. Frames beyond `fps` are not read.
TURNS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}


class CameraError(Exception):
    """No frames for now; worth another try."""


class SourceError(ValueError):
    """A file that cannot be played, or a mistyped URL; trying again will not help."""


class Frame:
    """One picture, with the other forms of it made only when asked for. Nobody draws on any of them.

    It is made from what costs nothing more: BGR here, and grey in a subclass.
    `grey`, `small` and `colour` are cropped, turned and flipped as configured. `pixels` are only cropped.
    """

    def __init__(self, pixels: Image, settings: CameraSettings, sharp: "Frame | None" = None) -> None:
        self._settings = settings
        self._sharp = sharp
        self.pixels = cropped(pixels, settings)

    @property
    def sharp(self) -> "Frame":
        """The same moment with the most pixels that the source gave."""
        return self._sharp or self

    @property
    def grey(self) -> Image:
        return self._upright(self._luma())

    @cached_property
    def small(self) -> Image:
        small = _brightness(self.pixels)
        while max(small.shape) > TRACKING_SIDE_PX:
            small = cv2.resize(small, (small.shape[1] // 2, small.shape[0] // 2), interpolation=cv2.INTER_LINEAR)
        return self._upright(small)

    @property
    def colour(self) -> Image:
        return self._upright(self._bgr())

    def _luma(self) -> Image:
        """This and `_bgr` are cropped, but lie as the camera gave them."""
        return _brightness(self.pixels)

    def _bgr(self) -> Image:
        return self.pixels

    def _upright(self, picture: Image) -> Image:
        if self._settings.flip:
            picture = cv2.flip(picture, 1)
        return cv2.rotate(picture, TURNS[self._settings.rotation]) if self._settings.rotation else picture


class YuvFrame(Frame):
    """A YUV420 buffer of `height * 3 / 2` rows, each padded beyond `width`. Grey costs nothing."""

    def __init__(self, planes: Image, width: int, settings: CameraSettings, sharp: Frame | None = None) -> None:
        super().__init__(planes[: len(planes) * 2 // 3, :width], settings, sharp)
        self._planes = planes
        self._width = width

    def _bgr(self) -> Image:
        padded = cv2.cvtColor(self._planes, cv2.COLOR_YUV2BGR_I420)  # It takes BT.601, from 16 to 235.
        return cropped(padded[:, : self._width], self._settings)


def cropped(picture: Image, settings: CameraSettings) -> Image:
    """A view of what the crop keeps of a picture that lies as the camera gave it."""
    if settings.crop == WHOLE_PICTURE:
        return picture
    left, top, right, bottom = settings.crop
    for _ in range(settings.rotation // 90):  # The crop is turned back, a quarter at a time.
        left, top, right, bottom = top, 1 - right, bottom, 1 - left
    if settings.flip:
        left, right = 1 - right, 1 - left
    return picture[_span(top, bottom, picture.shape[0]), _span(left, right, picture.shape[1])]


def _span(start: float, end: float, length: int) -> slice:
    first = min(round(start * length), length - 1)
    return slice(first, max(first + 1, round(end * length)))


def live_frame(pixels: Image, settings: CameraSettings) -> Frame:
    """For BGR pixels of any size."""
    whole = Frame(pixels, settings)
    factor = reduction(pixels.shape[1], pixels.shape[0], LIVE_SIDE_PX)
    if factor == 1:
        return whole
    size = max(1, pixels.shape[1] // factor), max(1, pixels.shape[0] // factor)
    return Frame(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), settings, whole)


def _brightness(pixels: Image) -> Image:
    """Green is most of it, and quicker to get."""
    return pixels if pixels.ndim == 2 else cv2.extractChannel(pixels, 1)


class Source(Protocol):
    """A camera, or a file playing as one. It may be opened again after it was closed."""

    period_s: float
    """The time from one frame to the next."""

    def open(self) -> None:
        """Raises CameraError."""

    def read(self, sharp: bool = False, fresh: bool = False) -> Frame:
        """The newest frame; raises CameraError.

        With `sharp`, it comes with its full detail. With `fresh`, it was exposed after this call began,
        or for a network stream it arrived after that.
        """

    def close(self) -> None:
        """Harmless when not open."""
