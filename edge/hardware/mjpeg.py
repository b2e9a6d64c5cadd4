"""Frames from a camera that sends each as a JPEG. Torn ones are told here, before anyone reads them."""

import io
import math
from functools import cached_property

import cv2
import numpy as np
import PIL.Image
from msgspec.structs import replace

from edge.config.hardware import WHOLE_PICTURE, CameraSettings
from edge.hardware.frames import LIVE_SIDE_PX, TRACKING_SIDE_PX, Frame, cropped, live_frame
from edge.vision.loading import jpeg
from edge.vision.loading.photo import reduction
from edge.vision.loading.raster import DECODER_ERRORS
from edge.vision.types import Image

FOURCC = cv2.VideoWriter.fourcc(*"MJPG")
MOST_TORN_IN_A_ROW = 30
MOST_PIXELS = 20_000_000  # A header that says more is torn.
_GREY_SCALES = {1: cv2.IMREAD_GRAYSCALE, 2: cv2.IMREAD_REDUCED_GRAYSCALE_2, 4: cv2.IMREAD_REDUCED_GRAYSCALE_4}


class JpegFrame(Frame):
    """Only a small grey picture is decoded at first, which is all that an idle device looks at."""

    def __init__(self, data: bytes, settings: CameraSettings) -> None:
        stream = io.BytesIO(data)
        header = PIL.Image.open(stream, formats=["JPEG"])
        if math.prod(header.size) > MOST_PIXELS:
            raise ValueError("The frame is too large")
        factor = reduction(*header.size, TRACKING_SIDE_PX)
        size = max(1, header.width // factor), max(1, header.height // factor)
        if jpeg.has_one_scan(header, data, stream.tell()):
            small = jpeg.decode_strictly(data, stream.tell(), size, "L")
        else:
            small = jpeg.decode(data, size, "L")
        super().__init__(np.asarray(small.convert("L")), settings)
        self._data = np.frombuffer(data + jpeg.END, np.uint8)
        self._live_factor = reduction(*header.size, LIVE_SIDE_PX)
        self._sharp_factor = reduction(*header.size)

    @property
    def sharp(self) -> Frame:
        if self._sharp is None and self._sharp_factor != self._live_factor:
            already_cropped = replace(self._settings, crop=WHOLE_PICTURE)
            self._sharp = Frame(self._decoded(jpeg.colour_flag(self._sharp_factor)), already_cropped)
        return self._sharp or self

    def _luma(self) -> Image:
        return self._decoded(_GREY_SCALES.get(self._live_factor, cv2.IMREAD_REDUCED_GRAYSCALE_8))

    def _bgr(self) -> Image:
        return self._live_colour

    @cached_property
    def _live_colour(self) -> Image:
        return self._decoded(jpeg.colour_flag(self._live_factor))

    def _decoded(self, flag: int) -> Image:
        pixels: Image | None = cv2.imdecode(self._data, flag | cv2.IMREAD_IGNORE_ORIENTATION)
        if pixels is None:  # The two decoders disagree about this frame, and the small picture is all that there is.
            return self.pixels if flag in _GREY_SCALES.values() else cv2.cvtColor(self.pixels, cv2.COLOR_GRAY2BGR)
        return cropped(pixels, self._settings)


def retrieved(capture: cv2.VideoCapture) -> Image | None:
    """What was last grabbed: BGR pixels, or the bytes of a JPEG as one row. None if it is empty or broken."""
    try:
        arrived, pixels = capture.retrieve()
    except cv2.error:
        return None
    return pixels if arrived and pixels is not None and pixels.size else None


def whole_frame(pixels: Image | None, settings: CameraSettings) -> Frame | None:
    """The frame for what `retrieved` gave, or None if it is torn."""
    if pixels is None:
        return None
    if pixels.ndim == 3:
        return live_frame(pixels, settings)
    try:
        return JpegFrame(pixels.tobytes(), settings)
    except (*DECODER_ERRORS, PIL.Image.DecompressionBombError):
        return None
