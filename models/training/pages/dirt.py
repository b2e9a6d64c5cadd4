"""Things that lie on a page and are no part of the puzzle."""

import cv2
import numpy as np

from edge.vision.types import Floats, Image
from models.training.chance import one_of, smooth_noise, weighted

COVER_SHAPES = {"oval": 33, "strip": 20, "finger": 17, "spot": 20, "scrap": 10}


def blemish(rng: np.random.Generator, image: Image, pitch: int) -> None:
    """Specks, smudges, stray strokes and the shadow of a fold."""
    stain = np.zeros(image.shape[:2], np.uint8)
    for _ in range(rng.integers(5, 40)):
        at, depth = rng.uniform(0, len(image), 2), rng.uniform(20, 200)
        if (style := rng.random()) < 0.5:
            cv2.circle(stain, at.astype(int).tolist(), int(rng.integers(1, 3)), (depth,), -1, cv2.LINE_AA)
        elif style < 0.75:
            end = at + rng.normal(0, 0.09 * pitch, 2)
            cv2.line(stain, at.astype(int).tolist(), end.astype(int).tolist(), (depth,), 1, cv2.LINE_AA)
        else:
            cv2.ellipse(stain, (at.tolist(), (rng.uniform(0.1, 0.7, 2) * pitch).tolist(), depth), (depth / 6,), -1)
    for _ in range(rng.integers(3)):
        ends = rng.uniform(0, len(image), (2, 2)).astype(int).tolist()
        cv2.line(stain, ends[0], ends[1], (rng.uniform(8, 45),), int(rng.integers(1, 6)), cv2.LINE_AA)
    cv2.subtract(image, cv2.merge([cv2.blur(stain, (2, 2))] * 3), image)


def _outline(rng: np.random.Generator, mask: Image, shape: str, centre: Floats, pitch: float) -> None:
    """A finger ends at `centre`, and comes from beyond the picture's edge: most often the nearest."""
    size = np.array([rng.uniform(0.4, 2), rng.uniform(1.5, 6)]) * pitch * one_of(rng, (1, 1, 1, 1, 1.8))
    if shape in ("spot", "scrap"):
        size = rng.triangular(0.7, 1, 2) * rng.uniform(0.85, 1.2, 2) * pitch
    if shape == "finger":
        outwards = centre / mask.shape[::-1] - 1 / 2 + rng.normal(0, 0.15, 2)
        far = centre + outwards / np.linalg.norm(outwards) * sum(mask.shape)
        width = int(rng.triangular(0.6, 0.9, 2) * pitch)
        cv2.line(mask, centre.astype(int).tolist(), far.astype(int).tolist(), (255,), width)
    elif shape in ("oval", "spot"):
        cv2.ellipse(mask, (centre.tolist(), size.tolist(), rng.uniform(0, 180)), (255,), -1)
    else:
        angle = 90 if shape == "strip" and rng.random() < 1 / 2 else rng.uniform(0, 180)
        cv2.fillConvexPoly(mask, cv2.boxPoints((centre.tolist(), size.tolist(), angle)).astype(np.int32), (255,))


def cover(rng: np.random.Generator, image: Image, centre: Floats, pitch: float) -> Image:
    """Lays a hand, a finger, a pen, a coin, a scrap, glare or an app's banner over the picture, and returns where."""
    mask = np.zeros(image.shape[:2], np.uint8)
    shape = weighted(rng, COVER_SHAPES)
    _outline(rng, mask, shape, centre, pitch)
    skin = np.array([rng.uniform(0.45, 0.85), rng.uniform(0.65, 0.88), 1])
    colour = one_of(rng, (skin, skin, np.ones(3), np.ones(3), rng.uniform(0.1, 1, 3))) * rng.uniform(30, 245)
    softness = one_of(rng, (0.02, 0.05, 0.12))
    if is_glare := shape in ("oval", "spot") and rng.random() < 0.3:
        colour, softness = np.full(3, 255), rng.uniform(0.1, 0.5 if shape == "oval" else 0.25)
    thing = cv2.rectangle(np.empty_like(image), (0, 0), image.shape[1::-1], colour.tolist(), -1)
    if not is_glare and rng.random() < 0.6:  # It is rounded, and casts a shadow.
        bulk = cv2.blur(mask, (int(pitch * rng.uniform(0.3, 1)),) * 2) * np.float32(1 / 255)
        light = 0.6 + 0.4 * bulk + 0.05 * smooth_noise(rng, 24, image.shape)
        shadow = 1 - rng.uniform(0, 0.5) * np.roll(bulk, rng.normal(0, pitch / 4, 2).astype(int), (0, 1))
        for picture, gain in ((thing, light), (image, shadow)):
            cv2.multiply(picture, cv2.merge([gain] * 3), picture, dtype=cv2.CV_8U)
    elif shape == "strip" and rng.random() < 0.5:
        start = [cv2.boundingRect(mask)[0], int(centre[1])]
        cv2.putText(thing, "Tap a cell, then a number", start, 0, pitch / rng.uniform(60, 120), (255 - colour).tolist())
    share = cv2.blur(mask, (int(2 * softness * pitch) | 1,) * 2) * np.float32(1 / 255)
    image[:] = cv2.blendLinear(thing, image, share, 1 - share)
    return mask


def blot(rng: np.random.Generator, pitch: int) -> Image:
    """The mask of a drop of ink, which is large enough to hide a digit or much of one."""
    axes = rng.uniform(0.3, 0.8) * pitch * rng.uniform(0.8, 1.25, 2)
    ellipse = (pitch / 2, pitch / 2), axes.tolist(), rng.uniform(0, 180)
    return cv2.ellipse(np.zeros((pitch, pitch), np.uint8), ellipse, (255,), cv2.FILLED, cv2.LINE_AA)


def piece(rng: np.random.Generator, pitch: int) -> Image:
    """The mask of a turned shape on a broad foot, solid or outlined, such as stands on a chessboard."""
    half = np.column_stack([np.r_[rng.uniform(0.04, 0.3, 5), 0.32, 0.32], np.linspace(-0.38, 0.38, 7)])
    outline = ((np.vstack([half, half[::-1] * (-1, 1)]) + 0.5) * pitch).astype(np.int32)
    width = cv2.FILLED if rng.random() < 0.6 else 2
    return cv2.drawContours(np.zeros((pitch, pitch), np.uint8), [outline], 0, (255,), width, cv2.LINE_AA)
