"""An opened picture, the limits on one, and how pixels of any sort become 8-bit BGR."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from edge.vision.types import Image

MAX_PIXELS = 80_000_000  # This takes the photos of a 64 MP phone.
MAX_SIDE_PX = 65_535  # This is JPEG's own limit. Decoders pay for each row too, however short it is.
READ_SIDE_PX = 2800  # A longer picture is halved until it fits, since more detail reads no better.
BAND_PIXELS = 2**18  # A large picture is converted this much at a time, so that no more copies of it are held.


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
    """Upright BGR pixels, reduced if the picture was large. `width` and `height` are from before the reduction."""

    pixels: Image
    width: int
    height: int
    page: int | None = None  # This is counted from 1, and only a PDF or a TIFF of several pages has it.


def from_array(array: Any) -> Photo:
    """Takes grey, BGR or BGRA pixels: 8 or 16 bits, or floats from 0 to 1 or to 255. Raises ImageError."""
    pixels = np.asarray(array)
    if pixels.shape[2:] not in ((), (1,), (3,), (4,)) or pixels.ndim < 2 or not pixels.size:
        raise ImageError("not_an_image", f"Expected an array of height x width (x 1, 3 or 4), not {pixels.shape}")
    if pixels.dtype.kind not in "buif":
        raise ImageError("not_an_image", f"Expected an array of numbers, not of {pixels.dtype}")
    height, width = pixels.shape[:2]
    check_size(width, height)
    return Photo(to_bgr(reduced(np.ascontiguousarray(to_bytes(pixels)))), width, height)


def damaged() -> ImageError:
    return ImageError("damaged", "The picture is truncated or damaged: copy or save it again")


def too_large(size: str = "") -> ImageError:
    limit = f"{MAX_PIXELS / 1e6:g} megapixels and {MAX_SIDE_PX:,} pixels a side"
    return ImageError("too_large", f"The picture is too large{size}: the limit is {limit}; make it smaller")


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE_PX:
        raise too_large(f" ({width} x {height})")


def reduction(width: int, height: int, side: int = READ_SIDE_PX) -> int:
    """The power of two by which a picture must be made smaller for its longer side to fit."""
    factor = 1
    while max(width, height) > side * factor:
        factor *= 2
    return factor


def reduced_size(width: int, height: int) -> tuple[int, int]:
    factor = reduction(width, height)
    return max(width // factor, 1), max(height // factor, 1)


def reduced(pixels: Image) -> Image:
    height, width = pixels.shape[:2]
    size = reduced_size(width, height)
    return pixels if size == (width, height) else cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)


def to_bytes(pixels: Image) -> Image:
    """Deeper pixels seldom use their whole range (12 bits are stored in 16), so the brightest becomes white."""
    if pixels.dtype == np.uint8:
        return pixels
    values = pixels.astype(np.float32)
    values[~np.isfinite(values)] = 0
    np.maximum(values, 0, out=values)
    values *= 255 / (float(values.max()) or 1)
    return np.asarray(values.round(out=values), np.uint8)


def to_bgr(pixels: Image) -> Image:
    """From 8-bit grey, BGR or BGRA. What is transparent becomes white, or black behind light ink."""
    if pixels.shape[2:] == (3,):
        return pixels
    if pixels.shape[2:] != (4,):
        return cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGR)
    colour = cv2.cvtColor(pixels, cv2.COLOR_BGRA2BGR)
    alpha = cv2.extractChannel(pixels, 3)
    least, most, _, _ = cv2.minMaxLoc(alpha)
    if most == 0 or least == 255:  # Screen grabbers leave the fourth byte unset.
        return colour
    has_light_ink = cv2.mean(alpha)[0] < 128 and min(cv2.mean(colour, alpha)[:3]) > 128
    rows = BAND_PIXELS // colour.shape[1]
    for top in range(0, len(colour), rows):
        cover = cv2.cvtColor(alpha[top : top + rows], cv2.COLOR_GRAY2BGR)
        on_black = cv2.multiply(colour[top : top + rows], cover, scale=1 / 255)
        colour[top : top + rows] = on_black if has_light_ink else cv2.add(on_black, cv2.bitwise_not(cover))
    return colour
