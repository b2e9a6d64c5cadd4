"""Glyphs from the font packages that fonts.txt lists."""

import subprocess
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from edge.vision.types import Image

SIZE_PX = 72  # To the em.
NPM_FONTS = Path.home() / ".cache/sudoku-edge/fonts/node_modules/@fontsource"
NOT_FOR_DIGITS = (
    "symbol",
    "d050000l",
    "math",
    "initial",
    "biolinum_k",
    "hairline",
    "thin",
    "outline",
    "-100-",
    "ocrbe",
    "ocrbf",
    "ocrbx",
)
PLAIN_FACES = ("DejaVuSans", "LiberationS", "NimbusSans-", "Roboto-", "OpenSans-", "Inter-", "Carlito")
PILLOWS_OWN = ""  # The path that stands for the font in which `generate` prints.

FontSet = Literal["seen", "unseen", "builtin"]
"""The fonts of training, those kept out of it, or only Pillow's own, which needs no package."""


@dataclass(frozen=True, eq=False)
class Glyph:
    mask: Image  # White on black, cropped.
    top: int  # In px, from a height that all of a font's glyphs share.


def _files(package: str) -> list[str]:
    if package.startswith("@"):
        files = [str(path) for path in (NPM_FONTS / package[1:] / "files").glob("*-latin-[0-9]*.woff")]
    else:
        listing = subprocess.run(["dpkg", "-L", f"fonts-{package}"], capture_output=True, text=True, check=False)
        files = [name for name in listing.stdout.splitlines() if name.endswith((".ttf", ".otf"))]
    if not files:
        raise SystemExit(f"The font package {package} is missing: run `make fonts`")
    return sorted(name for name in files if not any(word in name.lower() for word in NOT_FOR_DIGITS))


@cache
def families(use: str) -> list[list[str]]:
    """The font files of each package. Drawing a package first keeps large families from crowding out small ones."""
    rows = [line.split() for line in Path(__file__).with_name("fonts.txt").read_text().splitlines()]
    return [files for row in rows if row[0] == use for package in row[1:] if (files := _files(package))]


@lru_cache(maxsize=1024)
def _font(path: str, size_px: int = SIZE_PX) -> ImageFont.FreeTypeFont:
    basic = ImageFont.Layout.BASIC
    font = ImageFont.truetype(path, size_px, layout_engine=basic) if path else ImageFont.load_default(size_px)
    assert isinstance(font, ImageFont.FreeTypeFont)
    return font


@cache
def glyph(path: str, character: str) -> Glyph:
    canvas = Pillow.new("L", (2 * SIZE_PX, 2 * SIZE_PX))
    ImageDraw.Draw(canvas).text((SIZE_PX // 2, SIZE_PX * 4 // 3), character, 255, _font(path), "ls")
    box = canvas.getbbox() or (0, 0, 1, 1)
    return Glyph(np.asarray(canvas.crop(box)), box[1])


@cache
def _is_usable(path: str) -> bool:
    return len({glyph(path, character).mask.tobytes() for character in "178Ag"}) == len("178Ag")


def pick(rng: np.random.Generator, fonts: FontSet, use: Literal["print", "script"]) -> str:
    """The path of a font file."""
    if fonts == "builtin" or (use == "print" and rng.random() < 0.03):
        return PILLOWS_OWN
    choices = families(use if fonts == "seen" else f"unseen-{use}")
    weights = np.power([len(files) for files in choices], 0.4 if use == "print" else 0.1)
    while True:
        files = choices[rng.choice(len(choices), p=weights / weights.sum())]
        upright = [name for name in files if not any(word in name.lower() for word in ("ital", "obli"))]
        files = upright if upright and rng.random() < 0.9 else files
        if _is_usable(path := files[rng.integers(len(files))]):
            return path


class SmallType:
    """A random typeface, rendered at its own size as a screen has it. Most publishers use one of a few plain faces."""

    def __init__(self, rng: np.random.Generator, height_px: float, fonts: FontSet) -> None:
        paths = [pick(rng, fonts, "print") for _ in range(8 if rng.random() < 0.45 else 1)]
        path = max(paths, key=lambda each: any(name in each for name in PLAIN_FACES))
        self._font = _font(path, max(6, round(SIZE_PX * height_px / len(glyph(path, "8").mask))))
        self._mode = "L" if rng.random() < 0.93 else "1"
        self._stretch = float(np.exp(rng.normal(0, 0.1))) if rng.random() < 0.4 else 1.0

    def mask(self, text: str) -> Image:
        left, top, right, bottom = map(int, self._font.getbbox(text))
        picture = Pillow.new("L", (max(right - left, 1) + 2, max(bottom - top, 1)))
        draw = ImageDraw.Draw(picture)
        draw.fontmode = self._mode
        draw.text((1 - left, -top), text, 255, self._font)
        return cv2.resize(np.asarray(picture), None, fx=self._stretch, fy=1)
