"""Glyphs from the Debian font packages that fonts.txt lists."""

import subprocess
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from edge.vision.types import Image

SIZE = 72  # px to the em
LETTERS = "AEFHKMNPRUVWXYadefhkmnprtuwxy#%&?@"  # none of them passes for a digit
NOT_FOR_DIGITS = (
    "symbol",
    "d050000l",
    "math",
    "initial",
    "biolinum_k",
    "hairline",
    "thin",
    "outline",
    "z003",
    "chorus",
)

Face = dict[str, Image]


def packages(role: str) -> list[str]:
    rows = [line.split() for line in Path(__file__).with_name("fonts.txt").read_text().splitlines()]
    return [f"fonts-{name}" for row in rows if row[0] == role for name in row[1:]]


@cache
def families(role: str) -> list[list[str]]:
    """The font files of each package. Drawing a package first keeps large families from crowding out small ones."""
    found = []
    for package in packages(role):
        listing = subprocess.run(["dpkg", "-L", package], capture_output=True, text=True, check=False)
        if listing.returncode:
            raise SystemExit(f"The font package {package} is missing: run `make fonts`")
        files = [name for name in listing.stdout.splitlines() if name.endswith((".ttf", ".otf"))]
        files = sorted(name for name in files if not any(word in name.lower() for word in NOT_FOR_DIGITS))
        found.append([name for name in files if _has_digits(name)])
    return [files for files in found if files]


def _glyph(font: ImageFont.FreeTypeFont, character: str) -> Image:
    canvas = Pillow.new("L", (2 * SIZE, 2 * SIZE))
    ImageDraw.Draw(canvas).text((SIZE // 2, SIZE // 4), character, 255, font)
    return np.asarray(canvas.crop(canvas.getbbox() or (0, 0, 1, 1)))


def _has_digits(path: str) -> bool:
    font = ImageFont.truetype(path, SIZE)
    return len({_glyph(font, digit).tobytes() for digit in "178"}) == 3


@cache
def face(path: str) -> Face:
    font = ImageFont.truetype(path, SIZE) if path else ImageFont.load_default(SIZE)
    assert isinstance(font, ImageFont.FreeTypeFont)
    return {character: _glyph(font, character) for character in "123456789" + LETTERS}


def pick(rng: np.random.Generator, role: str) -> Face:
    if role == "print" and rng.random() < 0.03:
        return face("")  # Pillow's own, in which `generate` prints
    choices = families(role)
    weights = np.sqrt([len(files) for files in choices])
    files = choices[rng.choice(len(choices), p=weights / weights.sum())]
    upright = [name for name in files if not any(word in name.lower() for word in ("ital", "obli"))]
    files = upright if upright and rng.random() < 0.9 else files
    return face(files[rng.integers(len(files))])
