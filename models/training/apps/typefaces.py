"""A font for a web page, in a plain and a bold weight of one family."""

import re
from functools import cache

from PIL import ImageFont

from models.training import fonts
from models.training.chance import Random, one_of

USUAL = re.compile("roboto-|inter|opensans|lato|liberationsans|heros|nunito|montserrat|poppins|source-sans|rubik", re.I)
WEIGHT = re.compile(r"\b(extra|ultra|semi|demi)? ?(light|regular|book|roman|medium|bold|black|heavy)\b|\s", re.I)
UNFIT = re.compile("ital|obli|slant|ocr", re.I)  # OCR-B has hollow and inverted faces.
BOLDER = 1.25  # The least ratio of ink between a bold face and its plain one.


@cache
def _family(path: str) -> str:
    return WEIGHT.sub("", " ".join(map(str, ImageFont.truetype(path).getname())))


def _ink(path: str) -> float:
    return float(fonts.glyph(path, "8").mask.sum())


def pick(rng: Random, font_set: fonts.FontSet) -> dict[str, str]:
    """Font files by CSS weight. Chromium emboldens a plain one that stands alone, and has a fallback for none."""
    is_usual = rng.random() < 0.6
    while path := fonts.pick(rng, font_set, "print"):
        if UNFIT.search(_family(path)) or (is_usual and not USUAL.search(path)):
            continue
        package = next(files for files in fonts.families("print") if path in files)
        faces = sorted((each for each in package if _family(each) == _family(path)), key=_ink)
        plain = one_of(rng, faces[: (len(faces) + 1) // 2])
        bolder = [each for each in faces if _ink(each) > BOLDER * _ink(plain)]
        return {"normal": plain} | ({"bold": one_of(rng, bolder)} if bolder else {})
    return {}
