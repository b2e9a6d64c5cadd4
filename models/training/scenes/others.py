"""What is no puzzle, and most of all what looks like one: text, keypads, tables, forms, boards and desks."""

import cv2
import numpy as np

from edge.vision.types import Image
from models.training.chance import Random, one_of
from models.training.pages import dirt
from models.training.scenes.puzzles import Thing
from models.training.scenes.text import DIGITS, LETTERS, stamp, word

PITCH_PX = 32


def _white(rows: float, columns: float) -> Image:
    return np.full((int(rows * PITCH_PX) + 3, int(columns * PITCH_PX) + 3), 255, np.uint8)


def _rule(image: Image, shade: int, width_px: int, across_px: int = PITCH_PX, down_px: int = PITCH_PX) -> None:
    for offset in range(width_px):
        image[offset::down_px] = image[:, offset::across_px] = shade


def paragraph(rng: Random, font: str) -> Thing:
    em_px = one_of(rng, (9, 11, 14, 18, 26, 44))
    lines = one_of(rng, (1, 1, 2, 4, int(300 / em_px)))
    step = em_px * rng.uniform(1.1, 1.7)
    image = _white(lines * step / PITCH_PX, rng.uniform(4, 11))
    for line in range(lines):
        x = 0.0
        while x < image.shape[1] - 2 * em_px:
            text = word(rng, DIGITS if rng.random() < 0.1 else LETTERS)
            x = stamp(image, text, font, x, (line + 0.5) * step, em_px, is_centred=False) + 0.3 * em_px
    return Thing(255 - image if lines < 3 and rng.random() < 0.25 else image, PITCH_PX)


def keypad(rng: Random, font: str) -> Thing:
    """Also the numbers along a grid's side. One of nine keys in a row is as wide as a classic."""
    rows, columns = one_of(
        rng, ((1, 9), (1, 9), (1, 9), (9, 1), (2, 5), (2, 5), (3, 3), (3, 4), (4, 3), (2, 9), (1, 4), (1, 6))
    )
    across = PITCH_PX if 9 in (rows, columns) else one_of(rng, (PITCH_PX * 9 // columns, PITCH_PX * 9 // columns, 48))
    down = PITCH_PX if rows == 9 else int(rng.uniform(1, 1.6 if columns > 5 else 2.4) * PITCH_PX)
    image = _white(rows * down / PITCH_PX, columns * across / PITCH_PX)
    style, shade = one_of(rng, ("bare", "bare", "ruled", "keys", "keys", "discs")), int(rng.integers(60, 240))
    em_px, inset, width = rng.uniform(0.45, 1) * PITCH_PX, int(rng.integers(1, 5)), one_of(rng, (1, -1))
    if style == "ruled":
        _rule(image, shade, 1, across, down)
    for number, (row, column) in enumerate(np.ndindex(rows, columns)):
        x, y = column * across, row * down
        if style == "keys":
            cv2.rectangle(image, (x + inset, y + inset), (x + across - inset, y + down - inset), (shade,), width)
        elif style == "discs":
            cv2.circle(image, (x + across // 2, y + down // 2), min(across, down) // 2 - inset, (shade,), width)
        stamp(image, str(number % 9 + 1), font, x + across / 2, y + down / 2, em_px)
    return Thing(image, PITCH_PX)


def toolbar(rng: Random, font: str) -> Thing:
    """An app's row of icons or words, which may lie on a band of colour."""
    count = int(rng.integers(2, 7))
    image = _white(rng.uniform(0.8, 1.8), 9)
    middle, has_words = len(image) // 2, rng.random() < 0.5
    for x in (np.linspace(0.5, 8.5, count) if rng.random() < 0.5 else (np.arange(count) + 0.5) * 9 / count) * PITCH_PX:
        if has_words and rng.random() < 0.7:
            stamp(image, word(rng, one_of(rng, (LETTERS, DIGITS)), 6), font, x, middle, rng.uniform(11, 22))
        else:
            strokes = (rng.uniform(-9, 9, (5, 2)) + np.array([x, middle])).astype(np.int32)
            cv2.polylines(image, [strokes], True, (30,), int(rng.integers(1, 4)), cv2.LINE_AA)
    return Thing(one_of(rng, (image, image, 255 - image // 2, image // 4 * 3)), PITCH_PX)


def table(rng: Random, font: str) -> Thing:
    widths = rng.uniform(1.2, 5, rng.integers(2, 7)) * PITCH_PX
    edges = np.r_[0, widths.cumsum()].astype(int)
    rows = int(rng.integers(3, 14))
    image = _white(rows, edges[-1] / PITCH_PX)
    image[::PITCH_PX] = image[:, edges] = rng.integers(200)
    for left, width in zip(edges, widths, strict=False):
        alphabet = one_of(rng, (DIGITS, LETTERS))
        for row in range(rows):
            stamp(image, word(rng, alphabet, int(width / 13)), font, left + width / 2, (row + 0.5) * PITCH_PX, 19)
    return Thing(image, PITCH_PX)


def form(rng: Random, font: str) -> Thing:
    """Rows of bubbles to be filled in."""
    rows, columns = rng.integers(4, 14, 2).tolist()
    image = _white(rows, columns)
    for row, column in np.ndindex(rows, columns):
        middle = (column * PITCH_PX + 16, row * PITCH_PX + 16)
        cv2.circle(image, middle, 11, (40,), -1 if rng.random() < 0.15 else 1, cv2.LINE_AA)
        stamp(image, "ABCD"[column % 4], font, *middle, 14)
    return Thing(image, PITCH_PX)


def crossword(rng: Random, font: str) -> Thing:
    side = int(rng.integers(10, 18))
    is_black = rng.random((side, side)) < rng.uniform(0.08, 0.25)
    is_black[1::2, 1::2] |= rng.random() < 0.5
    is_black[0] |= rng.random(side) < 0.1
    image = _white(side, side)
    shade, written = int(rng.integers(110)), one_of(rng, (0, 0, 0.5, 1))
    for row, column in np.ndindex(side, side):
        x, y = column * PITCH_PX, row * PITCH_PX
        if is_black[row, column]:
            image[y : y + PITCH_PX, x : x + PITCH_PX] = shade
        elif rng.random() < written:
            stamp(image, word(rng, LETTERS, 1).upper(), font, x + 16, y + 17, 26)
        elif rng.random() < 0.25:
            stamp(image, word(rng, DIGITS, 2), font, x + 8, y + 7, 10)
    _rule(image, shade, int(rng.integers(1, 3)))
    return Thing(image, PITCH_PX)


def chess(rng: Random, font: str) -> Thing:
    light = rng.uniform(130, 255)
    squares = np.where(np.indices((8, 8)).sum(axis=0) % 2, light, light * rng.uniform(0.05, 0.7))
    image = np.kron(squares, np.ones((PITCH_PX, PITCH_PX))).astype(np.uint8)
    image = np.pad(image, PITCH_PX // 2, constant_values=int(rng.integers(256)))
    for x, y in (rng.integers(8, size=(rng.integers(33), 2)) * PITCH_PX + rng.integers(4, 17, 2)).tolist():
        image[y : y + PITCH_PX, x : x + PITCH_PX][dirt.piece(rng, PITCH_PX) > 127] = one_of(rng, (20, 225))
    return Thing(image, PITCH_PX)


def go(rng: Random, font: str) -> Thing:
    side = one_of(rng, (18, 18, 18, 12))
    image = _white(side, side) - np.uint8(rng.integers(40, 130))
    wood = int(image[0, 0])
    _rule(image, int(wood * rng.uniform(0.1, 0.7)), int(rng.integers(1, 3)))
    image = np.pad(image, PITCH_PX, constant_values=wood)
    groups = rng.integers(side + 1, size=(rng.integers(3, 20), 1, 2))
    for group in (groups + rng.normal(0, 1.8, (len(groups), 14, 2))).round().clip(0, side):
        for place in ((group + 1 + rng.normal(0, 0.05, group.shape)) * PITCH_PX).astype(int).tolist():
            cv2.circle(image, place, PITCH_PX // 2 - 1, (one_of(rng, (25, 240)),), -1, cv2.LINE_AA)
    return Thing(image, PITCH_PX)


def picture(rng: Random, font: str) -> Thing:
    """A heap of shapes of all sizes, which has the statistics of a photo; or stripes, or tiles."""
    image: Image = np.full((384, 384), rng.integers(256), np.uint8)
    for _ in range(one_of(rng, (0, 4, 20, 150))):
        shape = (rng.uniform(0, 384, 2).tolist(), np.exp(rng.uniform(1, 5.3, 2)).tolist(), one_of(rng, (0, 0, 33, 70)))
        if rng.random() < 0.5:
            cv2.ellipse(image, shape, (rng.uniform(0, 255),), -1)
        else:
            cv2.fillConvexPoly(image, cv2.boxPoints(shape).astype(np.int32), (rng.uniform(0, 255),))
    if rng.random() < 0.15:
        _rule(image, int(rng.integers(256)), int(rng.integers(1, 5)), one_of(rng, (384, 384, 70)), rng.integers(8, 50))
    grain = rng.normal(
        0,
        one_of(rng, (0, 0, 3, 10, 40)),
        np.exp(rng.uniform(1, 6, 2) if rng.random() < 0.7 else rng.uniform(4, 6, 1)[[0, 0]]).astype(int),
    ).astype(np.float32)
    image = cv2.add(image, cv2.resize(grain, (384, 384), interpolation=cv2.INTER_CUBIC), dtype=cv2.CV_8U)
    return Thing(cv2.GaussianBlur(image, (0, 0), 0.3 + 3 * rng.random() ** 2), PITCH_PX)
