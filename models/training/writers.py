"""Sources of symbol shapes: one typeface, or one person's hand, for a whole page."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from edge.vision.types import Floats, Image
from models.training import fonts
from models.training.chance import Random, one_of, weighted
from models.training.strokes import CANVAS_PX, HEIGHT_PX, Habits

PRINTED_FORMS_SHARE = 0.25  # Of the neat hands that follow a font: these trace a typeface, with an even pen.
_KNOTS = 6  # Along each side of the mesh that bends a written shape.
_STEPS = (np.arange(_KNOTS) + 0.5) * CANVAS_PX / _KNOTS - CANVAS_PX / 2
_MESH = np.stack(np.meshgrid(_STEPS, _STEPS), axis=-1)


def cropped(mask: Image) -> Image:
    x, y, width, height = cv2.boundingRect(cv2.threshold(mask, 40, 255, cv2.THRESH_BINARY)[1])
    return mask[y : y + height, x : x + width] if width else mask


def _thickened(mask: Image, px: int) -> Image:
    return cv2.dilate(mask, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (px, px))) if px > 1 else mask


def _side_by_side(masks: list[Image], tops: list[int], gap_px: int) -> Image:
    height = max(top + len(mask) for top, mask in zip(tops, masks, strict=True)) - min(tops)
    line = np.zeros((height, sum(mask.shape[1] + gap_px for mask in masks) - gap_px), np.uint8)
    left = 0
    for mask, top in zip(masks, tops, strict=True):
        line[top - min(tops) :, left:][: len(mask), : mask.shape[1]] = mask
        left += mask.shape[1] + gap_px
    return line


class Typeface:
    """A font's glyphs, with `bolder_px` more ink than they were drawn with. Sizes are parts of a digit's height."""

    def __init__(self, path: str, bolder_px: int = 0, gap_px: int = 6) -> None:
        self.path = path
        self.bolder_px = bolder_px
        self._gap_px = gap_px
        eight = fonts.glyph(path, "8")
        self.height_px = len(eight.mask) + bolder_px
        self._middle_px = eight.top + len(eight.mask) / 2
        self.stroke = (_stroke_px(path) + bolder_px) / self.height_px
        self.width = (eight.mask.shape[1] + bolder_px) / self.height_px

    def shape(self, text: str) -> tuple[Image, float]:
        """The text, and how far its middle lies below that of a digit."""
        glyphs = [fonts.glyph(self.path, character) for character in text]
        tops = [glyph.top for glyph in glyphs]
        mask = _side_by_side([glyph.mask for glyph in glyphs], tops, self._gap_px + self.bolder_px)
        drop = (min(tops) + len(mask) / 2 - self._middle_px) / self.height_px
        if self.bolder_px:
            mask = cropped(_thickened(np.pad(mask, self.bolder_px), self.bolder_px + 1))
        return mask, drop


@cache
def _stroke_px(path: str) -> float:
    """Twice the area over the outline."""
    masks = [fonts.glyph(path, digit).mask for digit in "2358"]
    found = (cv2.findContours(np.pad(mask // 100, 1), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0] for mask in masks)
    outline = sum(cv2.arcLength(contour, True) for contours in found for contour in contours)
    return 2 * sum(float(mask.sum()) for mask in masks) / 255 / max(outline, 1)


@cache
def load_mnist(path: Path) -> list[Image]:
    """The images of each digit, by digit."""
    with np.load(path) as data:
        images, labels = data["images"], data["labels"]
    return [images[labels == digit] for digit in range(10)]


def _centred(mask: Image) -> Image:
    scale = HEIGHT_PX / max(mask.shape)
    move = (CANVAS_PX - scale * np.array(mask.shape[::-1])) / 2
    return cv2.warpAffine(mask, np.column_stack([np.eye(2) * scale, move]), (CANVAS_PX, CANVAS_PX))


def _thinned(mask: Image) -> Image:
    """The middle of each stroke, about three pixels wide."""
    depth = cv2.distanceTransform(cv2.threshold(mask, 80, 255, cv2.THRESH_BINARY)[1], cv2.DIST_L2, 3)
    core = (depth - cv2.dilate(depth, np.ones((3, 3), np.uint8)) + 1.15) * np.minimum(depth, 1) * 400
    return np.asarray(core.clip(0, 255), np.uint8)


@cache
def _font_shape(path: str, character: str, thin: bool) -> Image:
    mask = _centred(fonts.glyph(path, character).mask)
    return _thinned(mask) if thin else mask


@cache
def _pressures() -> Floats:
    """Smooth fields of about unit size, for the uneven pressure of a pen."""
    rng = np.random.default_rng(0)
    coarse = [rng.normal(0, 1, (knots, knots)).astype(np.float32) for knots in (6, 10, 24) * 20]
    return np.array([cv2.resize(field, (CANVAS_PX, CANVAS_PX)) for field in coarse])


class Hand:
    """One person's writing. No two shapes that it gives are the same."""

    def __init__(self, rng: Random, font_set: fonts.FontSet, mnist: Path | None) -> None:
        self._rng = rng
        self._font_set = font_set
        self._has_fonts = font_set != "builtin"  # Pillow's own font is no handwriting.
        self._source = weighted(rng, {"strokes": 36, "font": 24 * self._has_fonts, "mnist": 40 if mnist else 0})
        self._mnist = load_mnist(mnist) if mnist else []
        self._font = fonts.pick(rng, font_set, "script")
        self._habits = Habits(rng)
        self._pen_px = one_of(rng, (3, 3, 4, 4, 5, 5, 6, 8))
        self._thin = rng.random() < 0.65
        self._slant = rng.normal(0.1, 0.16)
        self._width = np.exp(rng.normal(0, 0.13))
        self._unevenness = one_of(rng, (0.05, 0.15, 0.3))
        self.untidiness = one_of(rng, (0.35, 0.6, 1, 1))

    def tidy_up(self) -> None:
        """Makes it upright, even and regular, as a careful person's hand is."""
        rng = self._rng
        self._source = weighted(rng, {"strokes": 3, "font": 7 * self._has_fonts})
        self._pen_px = one_of(rng, (4, 5, 6, 7, 8, 9))
        self._thin = rng.random() < 0.4
        if self._source == "font" and rng.random() < PRINTED_FORMS_SHARE:
            self._font = fonts.pick(rng, self._font_set, "print")
            self._thin = True
        self._slant = rng.normal(0.01, 0.04)
        self._width = np.exp(rng.normal(0, 0.06))
        self._unevenness = 0.03
        self.untidiness = rng.uniform(0.05, 0.35)

    def shape(self, text: str) -> Image:
        masks = [self._character(character) for character in text]
        if len(masks) == 1:
            return masks[0]
        return _side_by_side(masks, self._rng.integers(7, size=len(masks)).tolist(), int(self._rng.integers(2, 12)))

    def _character(self, character: str) -> Image:
        rng = self._rng
        pose = np.eye(2) + self.untidiness * rng.normal(0, ((0.1, 0.07), (0.11, 0.03)))
        pose[0, 0] *= self._width
        pose[1, 0] += self._slant * (0.4 if self._source == "mnist" else 1)
        mesh = _MESH @ pose + rng.normal(CANVAS_PX / 2, 0.6 + 1.3 * self.untidiness, _MESH.shape)
        places = cv2.resize(mesh.astype(np.float32), (CANVAS_PX, CANVAS_PX))
        mask = cv2.remap(self._plain(character), places, np.empty(0), cv2.INTER_LINEAR)
        pressure = _pressures()[rng.integers(len(_pressures()))]
        return cropped(cv2.multiply(mask, 1 + self._unevenness * (pressure - 0.3), dtype=cv2.CV_8U))

    def _plain(self, character: str) -> Image:
        if self._source == "strokes" and character.isdigit():
            return self._habits.draw(int(character), self._pen_px)
        if self._source == "mnist" and character in "123456789":
            images = self._mnist[int(character)]
            mask = _centred(images[self._rng.integers(len(images)), 3:-3, 3:-3])
            mask = _thinned(mask) if self._thin else mask
        else:
            mask = _font_shape(self._font, character, self._thin)
        return _thickened(mask, self._pen_px - 2) if self._thin else mask
