"""Decodes a photo. Pillow reads the header, so that a picture that costs too much is refused before it is decoded.

It decodes the pixels too, but for the formats that phones send. OpenCV gives an ordinary JPEG as BGR in 60% of Pillow's
time; and Pillow's own copies of a large HEIC or WebP would take it past the memory that the daemon allows.
"""

import math
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, BinaryIO

import cv2
import numpy as np
import PIL.Image
from PIL import ExifTags, ImageOps
from PIL.JpegImagePlugin import JpegImageFile

from edge.vision.loading import jpeg
from edge.vision.loading.photo import (
    BAND_PIXELS,
    ImageError,
    Photo,
    check_size,
    damaged,
    reduced,
    reduced_size,
    reduction,
    to_bgr,
    to_bytes,
    too_large,
)
from edge.vision.types import Image

# The formats that Pillow may open, each with how many copies of the picture its decoder holds at worst.
_COPIES = {"JPEG": 0, "PNG": 1, "GIF": 3, "BMP": 3, "PPM": 3, "WEBP": 4, "TIFF": 3, "AVIF": 4, "HEIF": 4}
_PLAIN_HEIC_BYTES = 5  # For each pixel.
_PLAIN_WEBP_BYTES = 8
_REDUCED_BYTES = 4  # For each pixel of the reduced picture.
_DECODER_BYTES = 8 * 2**20  # A decoder takes this much for itself.
_THUMBNAIL = 1  # The bit that marks one among a TIFF's pages.
DECODER_ERRORS = (
    *(OSError, ValueError, SyntaxError, EOFError, TypeError, IndexError, RuntimeError),
    *(struct.error, cv2.error),
)

# Pillow warns of odd metadata, and of sizes that we check ourselves.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")
warnings.filterwarnings("ignore", category=PIL.Image.DecompressionBombWarning)


class Raster:
    """A photo, or the pages of a TIFF. Raises ImageError."""

    def __init__(self, stream: BinaryIO, max_memory: int | None, max_pages: int) -> None:
        self._stream = stream
        self._max_memory = max_memory
        with _as_image_errors():
            picture = _open(stream)
            is_tiff = picture.format == "TIFF"
            self._frames = _tiff_pages(picture, max_pages) if is_tiff else [picture.tell()]
            self.has_unread_frames = not is_tiff and getattr(picture, "is_animated", False)
        self.page_count = len(self._frames)
        self._jpeg = (picture, stream.tell()) if picture.format == "JPEG" else None  # Its header is read only once.

    def photo(self, page: int) -> Photo:
        with _as_image_errors():
            picture = self._jpeg[0] if self._jpeg else _open(self._stream)
            picture.seek(self._frames[page - 1])
            if self._jpeg:
                pixels = _decode_jpeg(*self._jpeg, self._stream, self._max_memory)
            elif picture.format == "HEIF":
                pixels = _decode_heic(self._stream, self._max_memory)
            elif _is_plain_webp(picture):
                pixels = _decode_webp(picture, self._stream, self._max_memory)
            else:
                _check_cost(picture.size, _bytes_per_pixel(picture), self._max_memory)
                pixels = _upright_pixels(picture)
            short, long = sorted(picture.size)
            del picture
            pixels = to_bgr(to_bytes(pixels))
        width, height = (short, long) if pixels.shape[0] > pixels.shape[1] else (long, short)
        return Photo(pixels, width, height, page if self.page_count > 1 else None)


def has_signature(start: bytes) -> bool:
    """Whether a file begins as a photo does. Text does not, even if its first letters are a BMP's."""
    is_text = start.isascii() and b"\0" not in start
    tests = (PIL.Image.OPEN[name][1] for name in _formats())
    return not is_text and any(accepts and accepts(start) for accepts in tests)


@cache
def _formats() -> list[str]:
    """Those that this Pillow has. Their readers are imported only when a file is no JPEG or PNG."""
    import pillow_heif

    pillow_heif.register_heif_opener()
    PIL.Image.init()
    return [name for name in _COPIES if name in PIL.Image.OPEN]


def _open(stream: BinaryIO) -> PIL.Image.Image:
    stream.seek(0)
    start = stream.read(32)
    stream.seek(0)
    if start.startswith(jpeg.START):
        return JpegImageFile(stream)
    try:
        with suppress(PIL.UnidentifiedImageError):
            return PIL.Image.open(stream, formats=["PNG"])
        return PIL.Image.open(stream, formats=_formats())
    except DECODER_ERRORS:
        if has_signature(start):
            raise
    raise ImageError("not_an_image", "The file is not an image: use JPEG, PNG, HEIC, PDF, WebP, GIF, BMP or TIFF")


@contextmanager
def _as_image_errors() -> Iterator[None]:
    try:
        yield
    except ImageError:
        raise
    except PIL.Image.DecompressionBombError:
        raise too_large() from None
    except MemoryError:
        raise ImageError("too_large", "There is not enough memory for this picture: make it smaller") from None
    except DECODER_ERRORS as error:
        raise damaged() from error


def _tiff_pages(picture: Any, max_pages: int) -> list[int]:
    """The frames that are pages. One whose header is damaged is the last, and fails in its turn."""
    frames: list[int] = []
    for frame in range(2 * max_pages + 1):  # Each page may have a thumbnail.
        try:
            picture.seek(frame)
        except DECODER_ERRORS as error:
            frames += [] if isinstance(error, EOFError) else [frame]
            if len(frames) <= max_pages:
                return frames or [0]
            break
        if not picture.tag_v2.get(ExifTags.Base.NewSubfileType, 0) & _THUMBNAIL:
            frames.append(frame)
    raise ImageError("too_large", f"The TIFF has too many pages: the limit is {max_pages}; split it into smaller files")


def _bytes_per_pixel(picture: PIL.Image.Image) -> int:
    """An animation keeps two earlier frames, and turning a picture upright takes a copy."""
    copies = _COPIES[picture.format or ""] + 2 * ("loop" in picture.info) + ("exif" in picture.info)
    return copies * (1 if picture.mode in ("1", "L", "P") else 4)


def _check_cost(size: tuple[int, int], bytes_per_pixel: float, max_memory: int | None) -> None:
    check_size(*size)
    cost = _DECODER_BYTES + math.prod(size) * bytes_per_pixel + math.prod(reduced_size(*size)) * _REDUCED_BYTES
    if max_memory is not None and cost > max_memory:
        need = f"opening it would take {cost / 2**20:.0f} MB of memory, and the limit is {max_memory >> 20} MB"
        advice = "make it smaller, or save it as an ordinary JPEG"
        raise ImageError("too_large", f"The picture is too large ({size[0]} x {size[1]}): {need}; {advice}")


def _decode_jpeg(picture: PIL.Image.Image, pixels_start: int, stream: BinaryIO, max_memory: int | None) -> Image:
    """OpenCV would fill in a truncated file, and guesses at CMYK."""
    stream.seek(0)
    data = stream.read()
    has_one_scan = jpeg.has_one_scan(picture, data, pixels_start)
    _check_cost(picture.size, 0 if has_one_scan else jpeg.coefficient_bytes(picture), max_memory)
    size = reduced_size(*picture.size)
    if data.rfind(jpeg.END, pixels_start) < 0:
        if has_one_scan:
            return _upright_pixels(jpeg.decode_strictly(data, pixels_start, size))
        return _upright_pixels(jpeg.decode_unended_scans(data, size))
    if picture.mode == "CMYK":
        return _upright_pixels(jpeg.decode(data, size))
    pixels: Image | None = cv2.imdecode(np.frombuffer(data, np.uint8), jpeg.colour_flag(reduction(*picture.size)))
    if pixels is None:
        raise damaged()
    return reduced(pixels)


def _is_plain_webp(picture: Any) -> bool:
    """A still that needs no turning."""
    if picture.format != "WEBP" or picture.is_animated:
        return False
    with suppress(*DECODER_ERRORS):
        return bool(picture.getexif().get(ExifTags.Base.Orientation, 1) == 1)
    return True


def _decode_webp(picture: PIL.Image.Image, stream: BinaryIO, max_memory: int | None) -> Image:
    _check_cost(picture.size, _PLAIN_WEBP_BYTES, max_memory)
    stream.seek(0)
    pixels: Image | None = cv2.imdecode(np.frombuffer(stream.read(), np.uint8), cv2.IMREAD_UNCHANGED)
    if pixels is None:
        raise damaged()
    return reduced(pixels)


def _decode_heic(stream: BinaryIO, max_memory: int | None) -> Image:
    """The library turns the picture upright."""
    import pillow_heif

    stream.seek(0)
    picture = pillow_heif.open_heif(stream, bgr_mode=True)
    is_plain = picture.info["bit_depth"] == 8 and picture.info.get("chroma") == 420 and not picture.has_alpha
    _check_cost(picture.size, _PLAIN_HEIC_BYTES if is_plain else 4 * _COPIES["HEIF"], max_memory)
    return np.array(reduced(np.asarray(picture)))  # This is a copy, since the library's buffer goes with `picture`.


def _upright_pixels(picture: PIL.Image.Image) -> Image:
    """Any mode, as reduced BGR, BGRA, or grey in floats. It is converted in bands, so that no second copy is held."""
    picture.load()
    with suppress(*DECODER_ERRORS):  # Broken metadata is no reason to refuse good pixels.
        ImageOps.exif_transpose(picture, in_place=True)
    width, height = picture.size
    factor = reduction(width, height)
    is_deep = picture.mode.startswith(("I", "F"))
    mode = "F" if is_deep else "RGBA" if picture.has_transparency_data else "RGB"
    shape = math.ceil(height / factor), math.ceil(width / factor)
    pixels: Image = np.empty(shape, np.float32) if is_deep else np.empty((*shape, len(mode)), np.uint8)
    rows = max(1, BAND_PIXELS // (width * factor))
    for top in range(0, len(pixels), rows):
        band = picture.crop((0, top * factor, width, min((top + rows) * factor, height)))
        values = np.asarray(band.convert(mode).reduce(factor))
        swap = cv2.COLOR_RGBA2BGRA if mode == "RGBA" else cv2.COLOR_RGB2BGR
        pixels[top : top + rows] = values if is_deep else cv2.cvtColor(values, swap)
    return pixels
