"""Decodes a photo. Pillow reads every header, so that a picture that costs too much is refused before it is decoded.

It decodes most formats too. OpenCV has ordinary JPEG, which it gives as BGR in 60% of Pillow's time, and WebP, for
which it needs half the memory. HEIC goes round Pillow to save a copy.
"""

import math
import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

import cv2
import numpy as np
import PIL.Image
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
_COPIES = {"JPEG": 0, "PNG": 1, "GIF": 3, "BMP": 3, "PPM": 3, "WEBP": 4, "TIFF": 3, "AVIF": 4}
# These are the bytes that decoding takes for each pixel.
_WEBP_BYTES = 8
_HEIC_BYTES = 5
_DEEP_HEIC_BYTES = 16
_REDUCED_BYTES = 4
_DECODER_BYTES = 8 * 2**20  # A decoder takes this much for itself.

_SIGNATURES = (jpeg.START, b"\x89PNG", b"GIF8", b"II*\0", b"MM\0*")
_HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis", b"mif1", b"msf1")
_EXIF_ORIENTATION = 0x0112
_FIRST_TRANSPOSED = 5  # EXIF orientations from this one on swap width and height.
_FLIP_CODES = {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}  # For each EXIF orientation: what cv2.flip does after that.
_WARNING_FILTERS = threading.Lock()
DECODER_ERRORS = (
    *(OSError, ValueError, SyntaxError, EOFError, TypeError, IndexError, RuntimeError),
    *(struct.error, cv2.error),
)


def has_signature(start: bytes) -> bool:
    """Whether a file begins as a photo does."""
    is_bmp = start[:2] == b"BM" and start[6:10] == bytes(4)
    return is_bmp or start.startswith(_SIGNATURES) or start[8:12] in (b"WEBP", b"avif", *_HEIC_BRANDS)


def decode(stream: BinaryIO, max_memory: int | None) -> Photo:
    """Raises ImageError."""
    try:
        return _decode(stream, max_memory)
    except ImageError:
        raise
    except PIL.Image.DecompressionBombError:
        raise too_large() from None
    except MemoryError:
        raise ImageError("too_large", "There is not enough memory for this picture: make it smaller") from None
    except DECODER_ERRORS as error:
        raise damaged() from error


def _decode(stream: BinaryIO, max_memory: int | None) -> Photo:
    stream.seek(0)
    start = stream.read(16)
    picture = _read_header(stream, start)
    if picture is None:
        if start[4:8] == b"ftyp" and start[8:12] in _HEIC_BRANDS:
            return _decode_heic(stream, max_memory)
        if has_signature(start):
            raise damaged()
        raise ImageError("not_an_image", "The file is not an image: use JPEG, PNG, HEIC, PDF, WebP, GIF, BMP or TIFF")
    size = picture.size
    if picture.format in ("JPEG", "MPO"):
        pixels = _decode_jpeg(picture, stream, max_memory)
    elif picture.format == "WEBP" and not getattr(picture, "is_animated", False):
        _check_cost(size, _WEBP_BYTES, max_memory)
        stream.seek(0)
        pixels = _with_opencv(stream.read(), cv2.IMREAD_UNCHANGED)
    else:
        _check_cost(size, _bytes_per_pixel(picture), max_memory)
        picture.load()
        size = picture.size  # A TIFF is turned upright as it loads.
        pixels = _in_bands(picture)
    orientation = _orientation(picture)
    del picture
    pixels = to_bgr(to_bytes(pixels))
    if orientation in range(_FIRST_TRANSPOSED, 9):
        pixels = cv2.transpose(pixels)
        size = size[1], size[0]
    if orientation in _FLIP_CODES:
        cv2.flip(pixels, _FLIP_CODES[orientation], dst=pixels)
    return Photo(pixels, *size)


def _read_header(stream: BinaryIO, start: bytes) -> PIL.Image.Image | None:
    if start.startswith(jpeg.START):
        stream.seek(0)
        with _quietly(), suppress(SyntaxError):
            return JpegImageFile(stream)  # `open` would first import the readers of four more formats.
    for name in _COPIES:
        with _quietly(), suppress(PIL.UnidentifiedImageError, KeyError):  # KeyError: this Pillow lacks the format.
            return PIL.Image.open(stream, formats=[name])
    return None


def _bytes_per_pixel(picture: PIL.Image.Image) -> int:
    copies = _COPIES[picture.format or ""] + 2 * ("loop" in picture.info)  # An animation keeps earlier frames.
    return copies * (1 if picture.mode in ("1", "L", "P") else 4)


def _check_cost(size: tuple[int, int], bytes_per_pixel: float, max_memory: int | None) -> None:
    check_size(*size)
    cost = _DECODER_BYTES + math.prod(size) * bytes_per_pixel + math.prod(reduced_size(*size)) * _REDUCED_BYTES
    if max_memory is not None and cost > max_memory:
        need = f"opening it would take {cost / 2**20:.0f} MB of memory, and the limit is {max_memory >> 20} MB"
        advice = "make it smaller, or save it as an ordinary JPEG"
        raise ImageError("too_large", f"The picture is too large ({size[0]} x {size[1]}): {need}; {advice}")


def _decode_jpeg(picture: PIL.Image.Image, stream: BinaryIO, max_memory: int | None) -> Image:
    """OpenCV would fill in a truncated file, and guesses at CMYK."""
    pixels_start = stream.tell()
    stream.seek(0)
    data = stream.read()
    has_one_scan = jpeg.has_one_scan(picture, data, pixels_start)
    _check_cost(picture.size, 0 if has_one_scan else jpeg.coefficient_bytes(picture), max_memory)
    size = reduced_size(*picture.size)
    if data.rfind(jpeg.END, pixels_start) < 0:
        if has_one_scan:
            return _in_bands(jpeg.decode_strictly(data, pixels_start, size))
        return _in_bands(jpeg.decode_unended_scans(data, size))
    if picture.mode == "CMYK":
        return _in_bands(jpeg.decode(data, size))
    return _with_opencv(data, jpeg.colour_flag(reduction(*picture.size)) | cv2.IMREAD_IGNORE_ORIENTATION)


def _decode_heic(stream: BinaryIO, max_memory: int | None) -> Photo:
    """The library turns the picture upright."""
    import pillow_heif

    stream.seek(0)
    picture = pillow_heif.open_heif(stream, bgr_mode=True)
    is_plain = picture.info["bit_depth"] == 8 and picture.info.get("chroma") == 420 and not picture.has_alpha
    _check_cost(picture.size, _HEIC_BYTES if is_plain else _DEEP_HEIC_BYTES, max_memory)
    pixels = np.array(reduced(np.asarray(picture)))  # This is a copy, since the library's buffer goes with `picture`.
    return Photo(to_bgr(to_bytes(pixels)), *picture.size)


def _with_opencv(data: bytes, flags: int) -> Image:
    pixels: Image | None = cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    if pixels is None:
        raise damaged()
    return reduced(pixels)


def _in_bands(picture: PIL.Image.Image) -> Image:
    """Any mode, as reduced BGR, BGRA, or grey in floats."""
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


@contextmanager
def _quietly() -> Iterator[None]:
    """Pillow warns of odd metadata, and of sizes that we check ourselves. The filters are shared by all threads."""
    with _WARNING_FILTERS, warnings.catch_warnings(action="ignore"):
        yield


def _orientation(picture: PIL.Image.Image) -> int:
    try:
        with _quietly():
            return int(picture.getexif().get(_EXIF_ORIENTATION, 1))
    except DECODER_ERRORS:
        return 1  # Broken metadata is no reason to refuse good pixels.
