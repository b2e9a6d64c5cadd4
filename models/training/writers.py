"""Sources of digit shapes: one typeface, or one person's hand, for a whole page."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from edge.vision.types import Image
from models.training import fonts, strokes

Writer = Callable[[int], Image]
"""Gives a digit's shape: white on black, cropped."""


def _cropped(mask: Image) -> Image:
    x, y, width, height = cv2.boundingRect((mask > 40).astype(np.uint8))
    return mask[y : y + height, x : x + width] if width else mask


@cache
def load_mnist(path: Path) -> list[Image]:
    """The images of each digit, by digit."""
    with np.load(path) as data:
        images, labels = data["images"], data["labels"]
    return [images[labels == digit] for digit in range(10)]


def _from_mnist(rng: np.random.Generator, images: Image, thin: bool) -> Image:
    mask: Image = cv2.resize(images[rng.integers(len(images))], (64, 64), interpolation=cv2.INTER_CUBIC)
    if not thin:
        return mask
    depth = cv2.distanceTransform((mask > 90).astype(np.uint8), cv2.DIST_L2, 3)  # keep the middle of each stroke
    core = (depth - cv2.dilate(depth, np.ones((5, 5), np.uint8)) + 1.5).clip(0, 1) * (depth > 0)
    return np.asarray(core * 255, np.uint8)


def hand(rng: np.random.Generator, mnist: Path | None) -> Writer:
    style, weight, face = rng.random(), rng.uniform(0.045, 0.14), fonts.pick(rng, "hand")

    def write(digit: int) -> Image:
        if style < 0.1:
            return face[str(digit)]
        if style < 0.6 and mnist:
            return _cropped(_from_mnist(rng, load_mnist(mnist)[digit], thin=style < 0.27))
        return _cropped(strokes.draw(rng, digit, weight))

    return write


def typeface(rng: np.random.Generator, face: fonts.Face) -> Writer:
    """The face's digits, with more or less ink than it was drawn with."""
    spread = rng.choice([1, 1, 1, 2, 3])
    shapes = [cv2.dilate(np.pad(face[str(d)], 2), np.ones((spread, spread), np.uint8)) for d in range(1, 10)]
    return lambda digit: shapes[digit - 1]
