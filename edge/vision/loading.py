"""Opens pictures as people have them, and says plainly why when it cannot.

Pillow reads every header, so that a picture that is too large is refused before it is decoded.
"""

import importlib
import io
import os
import stat
import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import cv2
import numpy as np
import PIL.Image

from edge.vision.types import Image

MAX_PIXELS = 80_000_000  # takes the photos of a 64 MP phone
MAX_BYTES = 256 * 2**20  # an uncompressed picture of that size
MAX_SIDE = 2800  # pixels; a longer picture is halved until it fits, as more detail reads no better
BAND_ROWS = 256  # a large picture is converted a band at a time, so that only one whole copy is ever held
FORMATS = ("JPEG", "PNG", "GIF", "BMP", "PPM", "WEBP", "TIFF", "AVIF", "HEIF")
SUFFIXES = (".jpg", ".jpeg", ".png", ".gif", ".bmp", ".pgm", ".ppm", ".webp", ".tif", ".tiff", ".avif", ".heic")

_SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG", b"GIF8", b"II*\0", b"MM\0*")
_HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis", b"mif1", b"msf1")
_JPEG_SCALES = {
    1: cv2.IMREAD_COLOR,
    2: cv2.IMREAD_REDUCED_COLOR_2,
    4: cv2.IMREAD_REDUCED_COLOR_4,
    8: cv2.IMREAD_REDUCED_COLOR_8,
}
_JPEG_END = b"\xff\xd9"
_EXIF_ORIENTATION = 0x0112
# EXIF orientation: whether to transpose, then the code for cv2.flip.
_UPRIGHT = {2: (False, 1), 3: (False, -1), 4: (False, 0), 5: (True, None), 6: (True, 1), 7: (True, -1), 8: (True, 0)}
_WARNING_FILTERS = threading.Lock()
_DECODER_ERRORS = (OSError, ValueError, SyntaxError, EOFError, TypeError, IndexError, RuntimeError, struct.error)


class ImageError(ValueError):
    """A picture that cannot be used. `code` is a stable word for programs, `message` a sentence for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Photo:
    pixels: Image  # upright BGR, reduced if the picture was large
    width: int  # of the upright picture before it was reduced
    height: int


def load(source: str | os.PathLike[str] | bytes, max_whole_pixels: int = MAX_PIXELS) -> Photo:
    """Opens a file, or a file's bytes, whatever its name. Raises ImageError.

    Only a baseline JPEG is decoded straight to a reduced size. Any other picture takes 4 to 8 bytes a pixel for a
    moment, so a caller that is short of memory can refuse those over `max_whole_pixels`.
    """
    with io.BytesIO(source) if isinstance(source, bytes) else _open_file(Path(source)) as stream:
        _check_length(stream)
        try:
            return _decode(stream, max_whole_pixels)
        except ImageError:
            raise
        except PIL.Image.DecompressionBombError:
            raise _too_large("The picture is too large", MAX_PIXELS) from None
        except MemoryError:
            raise ImageError("too_large", "There is not enough memory for this picture: make it smaller") from None
        except _DECODER_ERRORS as error:
            raise _damaged() from error


def from_array(array: Any) -> Photo:
    """Takes grey, BGR or BGRA pixels: 8 or 16 bits, or floats from 0 to 1 or to 255. Raises ImageError."""
    pixels = np.asarray(array)
    if pixels.shape[2:] not in ((), (1,), (3,), (4,)) or pixels.ndim < 2 or not pixels.size:
        raise ImageError("not_an_image", f"Expected an array of height x width (x 1, 3 or 4), not {pixels.shape}")
    if pixels.dtype.kind not in "buif":
        raise ImageError("not_an_image", f"Expected an array of numbers, not of {pixels.dtype}")
    height, width = pixels.shape[:2]
    _check_size(width, height, MAX_PIXELS)
    return Photo(_to_bgr(_shrunk(np.ascontiguousarray(_to_bytes(pixels)))), width, height)


def is_picture(path: Path) -> bool:
    """Whether a file in a folder is meant to be a picture, by its name or else by its first bytes."""
    if path.suffix.lower() in SUFFIXES:
        return True
    with suppress(ImageError, OSError), _open_file(path) as stream:
        start = stream.read(16)
        return start.startswith(_SIGNATURES) or start[8:12] in (b"WEBP", *_HEIC_BRANDS) or _is_bmp(start)
    return False


def _is_bmp(start: bytes) -> bool:
    return start[:2] == b"BM" and start[6:10] == bytes(4)


def _open_file(path: Path) -> BinaryIO:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise ImageError("not_an_image", "This is a folder or a device, not a file: give the path of a picture")
        return path.open("rb")
    except (FileNotFoundError, NotADirectoryError):
        raise ImageError("missing", "No such file: check the path") from None
    except OSError as error:
        raise ImageError("cannot_open", f"The file cannot be opened: {error.strerror}") from None


def _check_length(stream: BinaryIO) -> None:
    length = stream.seek(0, os.SEEK_END)
    stream.seek(0)
    if length == 0:
        raise ImageError("empty", "The file is empty: copy or save the picture again")
    if length > MAX_BYTES:
        raise ImageError("too_large", f"The file is too large: the limit is {MAX_BYTES >> 20} MB; save it as a JPEG")


def _check_size(width: int, height: int, limit: int) -> None:
    if width * height > limit:
        raise _too_large(f"The picture is too large ({width} x {height})", limit)


def _too_large(what: str, limit: int) -> ImageError:
    return ImageError("too_large", f"{what}: the limit is {limit / 1e6:g} megapixels; make it smaller")


def _damaged() -> ImageError:
    return ImageError("damaged", "The picture is truncated or damaged: copy or save it again")


def _decode(stream: BinaryIO, max_whole_pixels: int) -> Photo:
    picture = _read_header(stream)
    width, height = picture.size
    is_jpeg = picture.format in ("JPEG", "MPO")
    _check_size(width, height, MAX_PIXELS if is_jpeg and not picture.info.get("progressive") else max_whole_pixels)
    pixels = _decode_jpeg(picture, stream) if is_jpeg else None
    if pixels is None:
        if is_jpeg:
            picture.draft(None, _reduced_size(width, height))
        picture.load()
        if not is_jpeg:
            width, height = picture.size  # a TIFF is turned upright as it loads
        pixels = _in_bands(picture)
    transpose, flip = _UPRIGHT.get(_orientation(picture), (False, None))
    pixels = _to_bgr(_shrunk(pixels))
    if transpose:
        pixels, width, height = cv2.transpose(pixels), height, width
    return Photo(pixels if flip is None else cv2.flip(pixels, flip), width, height)


def _read_header(stream: BinaryIO) -> PIL.Image.Image:
    start = stream.read(16)
    is_heic = start[4:8] == b"ftyp" and start[8:12] in _HEIC_BRANDS
    if is_heic:
        with suppress(ImportError):
            importlib.import_module("pillow_heif").register_heif_opener()
    for name in FORMATS:
        with _quietly(), suppress(PIL.UnidentifiedImageError, KeyError):  # KeyError: this Pillow lacks the format
            return PIL.Image.open(stream, formats=[name])
    if is_heic:
        advice = "save it as a JPEG (on an iPhone: Settings, Camera, Formats, Most Compatible) or install pillow-heif"
        raise ImageError("unsupported_format", f"This is a HEIC photo: {advice}")
    if start.startswith(b"%PDF"):
        raise ImageError("unsupported_format", "This is a PDF: save the page as a PNG, or take a screenshot of it")
    if start.startswith(_SIGNATURES):
        raise _damaged()
    raise ImageError("not_an_image", "The file is not an image: use JPEG, PNG, WebP, GIF, BMP or TIFF")


def _decode_jpeg(picture: PIL.Image.Image, stream: BinaryIO) -> Image | None:
    """The quick way, or None for the careful one: OpenCV would pad a truncated file, and guesses at CMYK."""
    pixels_start = stream.tell()
    stream.seek(0)
    data = stream.read()
    if picture.mode == "CMYK" or data.rfind(_JPEG_END, pixels_start) < 0:
        return None
    flags = _JPEG_SCALES[min(_reduction(*picture.size), 8)] | cv2.IMREAD_IGNORE_ORIENTATION
    return cv2.imdecode(np.frombuffer(data, np.uint8), flags)


def _in_bands(picture: PIL.Image.Image) -> Image:
    """Any mode, as reduced grey, BGR or BGRA."""
    factor, (width, height) = _reduction(*picture.size), picture.size
    deep = picture.mode.startswith(("I", "F"))
    mode = "F" if deep else "RGBA" if picture.has_transparency_data else "RGB"
    rows = BAND_ROWS * factor
    bands = (picture.crop((0, top, width, min(top + rows, height))) for top in range(0, height, rows))
    pixels: Image = np.concatenate([np.asarray(band.convert(mode).reduce(factor)) for band in bands])
    if deep:
        return _to_bytes(pixels)
    return cv2.cvtColor(pixels, cv2.COLOR_RGBA2BGRA if mode == "RGBA" else cv2.COLOR_RGB2BGR)


@contextmanager
def _quietly() -> Iterator[None]:
    """Pillow warns of odd metadata, and of sizes that we check ourselves. The filters are shared by all threads."""
    with _WARNING_FILTERS, warnings.catch_warnings(action="ignore"):
        yield


def _orientation(picture: PIL.Image.Image) -> int:
    try:
        with _quietly():
            return int(picture.getexif().get(_EXIF_ORIENTATION, 1))
    except _DECODER_ERRORS:
        return 1  # broken metadata is no reason to refuse good pixels


def _reduction(width: int, height: int) -> int:
    factor = 1
    while max(width, height) > MAX_SIDE * factor:
        factor *= 2
    return factor


def _reduced_size(width: int, height: int) -> tuple[int, int]:
    factor = _reduction(width, height)
    return max(width // factor, 1), max(height // factor, 1)


def _shrunk(pixels: Image) -> Image:
    height, width = pixels.shape[:2]
    size = _reduced_size(width, height)
    return pixels if size == (width, height) else cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)


def _to_bytes(pixels: Image) -> Image:
    """Deeper pixels seldom use their whole range (12 bits are stored in 16), so the brightest becomes white."""
    if pixels.dtype == np.uint8:
        return pixels
    values = np.nan_to_num(pixels.astype(np.float32), copy=False, posinf=0).clip(min=0)
    values *= 255 / (float(values.max()) or 1)
    return np.asarray(values.round(), np.uint8)


def _to_bgr(pixels: Image) -> Image:
    if pixels.shape[2:] == (3,):
        return pixels
    if pixels.shape[2:] != (4,):
        return cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGR)
    colour, alpha = cv2.cvtColor(pixels, cv2.COLOR_BGRA2BGR), cv2.extractChannel(pixels, 3)
    if not alpha.any():  # screen grabbers leave the fourth byte unset
        return colour
    light_ink = alpha.mean() < 128 and min(cv2.mean(colour, alpha)[:3]) > 128
    cover = cv2.cvtColor(alpha, cv2.COLOR_GRAY2BGR)
    on_black = cv2.multiply(colour, cover, scale=1 / 255)
    return on_black if light_ink else cv2.add(on_black, cv2.bitwise_not(cover))
