"""Labelled views of scenes, as the finder network trains on them."""

from collections.abc import Callable, Sequence
from pathlib import Path

import cv2
import numpy as np

from edge.vision.flatten import project
from edge.vision.locate.views import PITCH_PX, STRIDE_PX, normalised
from edge.vision.types import Floats, Image
from models.training import photos
from models.training.chance import Random, one_of, smooth_noise, weighted
from models.training.fonts import FontSet, pick
from models.training.scenes import others, puzzles
from models.training.scenes.layout import Stock, laid_out
from models.training.scenes.puzzles import Thing
from models.training.scenes.sheet import SIDE_PX, Placed, centred, grown

VIEW_PX = 160
SITES = VIEW_PX // STRIDE_PX
OVERSAMPLING = 1.4  # Pixels of the sheet to one of the view.
SCENES_OF_A_PUZZLE = 10
PHOTOS_SHARE = 0.12  # Of the puzzles.
UNSEEN = 3  # In the place of a depth; see `Sheet.truth`.
PITCH_STEPS = 48  # A pitch is kept as its log, in so many steps to 1.
UPRIGHT_RADIANS = 0.3
LOOKALIKES = (others.table, others.form, others.crossword, others.crossword, others.chess, others.go)

_SITES = (np.stack(np.meshgrid(np.arange(SITES), np.arange(SITES)), axis=-1) + 0.5).astype(np.float32) * STRIDE_PX
_SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], np.float32)


def rendered(seed: int, scenes: int, data: Path | None, fonts: FontSet) -> dict[str, Image]:
    """`labels` are (scene, row, column): the depth, the place in a cell across and down in 256ths, and the pitch."""
    rng = np.random.default_rng(seed)
    stock = _stock(rng, scenes // SCENES_OF_A_PUZZLE + 1, data, fonts)
    views, labels, upright = zip(*(_scene(rng, stock) for _ in range(scenes)), strict=True)
    return {"views": np.stack(views), "labels": np.stack(labels), "upright": np.array(upright)}


def _stock(rng: Random, count: int, data: Path | None, fonts: FontSet) -> Stock:
    def some(share: float, *draw: Callable[[Random, str], Thing]) -> Sequence[Thing]:
        return [one_of(rng, draw)(rng, pick(rng, fonts, "print")) for _ in range(int(share * count) + 1)]

    mnist = data / "mnist.npz" if data and (data / "mnist.npz").exists() else None
    own = [puzzles.drawn(rng, fonts, mnist) for _ in range(count * 3 // 5 + 1)]
    own += [puzzles.marked(rng, fonts) for _ in range(count // 6)]
    own += [puzzles.sparely_ruled(rng, fonts) for _ in range(count // 5)]
    own += [puzzles.terminal(rng, fonts) for _ in range(count // 8)]
    real = [puzzles.photographed(image, at) for image, at, _ in photos.sheets(data, "train")] if data else []
    own += [one_of(rng, real) for _ in range(int(PHOTOS_SHARE * count) * bool(real))]
    sorts = ([others.paragraph], [others.keypad], [others.toolbar], LOOKALIKES, [others.picture])
    return Stock(own, *(some(0.15, *sort) for sort in sorts))


def _scene(rng: Random, stock: Stock) -> tuple[Image, Image, bool]:
    """A close view is roughly squared up, with cells of about `PITCH_PX`. A wide one is of any slant and size."""
    is_close = rng.random() < 0.55
    sort = weighted(rng, {"puzzles": 84, "lookalikes": 9, "texts": 1.5, "keypads": 2, "toolbars": 1, "pictures": 2.5})
    thing = one_of(rng, getattr(stock, sort))
    cells = len(thing.rows) or 11
    cell_px = PITCH_PX * np.exp(rng.normal(0, 0.16)) if is_close else max(np.exp(rng.uniform(3.2, 5.6)) / cells, 2.4)
    room = max(cell_px * cells - VIEW_PX, 0) / 2 + one_of(rng, (15, 15, 30, 70) if is_close else (20, 45, 80))
    main = centred(thing, cell_px * OVERSAMPLING, *(SIDE_PX / 2 + rng.uniform(-room, room, 2) * OVERSAMPLING))
    sheet = laid_out(rng, stock, main)
    is_photo = rng.random() < (0.3 if thing.is_screen else 0.8)
    if is_photo and rng.random() < 0.2:
        _lay_a_hand(rng, sheet.image, main)
    angle = rng.normal(0, 0.08 if is_close or is_photo else 0.003) * one_of(rng, (0.2, 1, 1.5))
    angle = rng.uniform(-0.8, 0.8) if is_photo and not is_close and rng.random() < 0.5 else angle
    points = _lens(rng, angle, is_photo, is_close, cell_px)
    dense = _at_every_pixel(points)
    grey = cv2.remap(sheet.image, dense - 0.5, np.empty(0), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    seen = _seen(rng, dense, main)
    depth, across, down, pitch = sheet.truth(points[..., 0], points[..., 1])
    depth[~seen[STRIDE_PX // 2 :: STRIDE_PX, STRIDE_PX // 2 :: STRIDE_PX]] = UNSEEN
    (x_down, y_down), (x_across, y_across) = (np.gradient(points, axis=axis).transpose(2, 0, 1) for axis in (0, 1))
    pitch /= np.sqrt(abs(x_across * y_down - x_down * y_across)) / STRIDE_PX
    labels = [depth, across % 1 * 256, down % 1 * 256, np.log(pitch.clip(1, 190)) * PITCH_STEPS + 0.5]
    view = normalised(_spoiled(rng, grey, cell_px) if is_photo else grey, seen)
    return view, np.stack(labels, axis=-1).astype(np.uint8), abs(angle) < UPRIGHT_RADIANS


def _lens(rng: Random, angle: float, is_photo: bool, is_close: bool, cell_px: float) -> Floats:
    """The point of the sheet that each site shows."""
    slant = one_of(rng, (0.01, 0.05, 0.1 if is_close else 0.22)) * (is_photo or is_close)
    stretch = np.exp(rng.normal(0, one_of(rng, (0.02, 0.1, 0.18))) * np.array([0.7, -0.7]))
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    quad = ((_SQUARE + rng.uniform(-slant, slant, (4, 2))) * stretch) @ turn * VIEW_PX / 2 * OVERSAMPLING + SIDE_PX / 2
    points = project(_SITES, cv2.getPerspectiveTransform((_SQUARE + 1) * VIEW_PX / 2, quad.astype(np.float32)))
    if is_photo and rng.random() < 0.5:
        bend = rng.normal(0, rng.uniform(0, 0.2) * min(cell_px, 20), (3, 3, 2)).astype(np.float32)
        points += cv2.resize(bend, (SITES, SITES), interpolation=cv2.INTER_CUBIC)
    return points


def _at_every_pixel(points: Floats) -> Floats:
    padded = np.pad(points, ((1, 1), (1, 1), (0, 0)), "reflect", reflect_type="odd")
    return np.ascontiguousarray(
        cv2.resize(padded, None, None, STRIDE_PX, STRIDE_PX)[STRIDE_PX:-STRIDE_PX, STRIDE_PX:-STRIDE_PX]
    )


def _seen(rng: Random, points: Floats, main: Placed) -> Image:
    """What the picture's edges leave: they may be far off, on the puzzle's very border, near it, or through it."""
    pitch = main.thing.pitch_px * main.scale
    margins = np.full(4, 1000.0)
    is_small = main.box[2] - main.box[0] < SIDE_PX / 3 and pitch < PITCH_PX
    style = "far" if is_small else weighted(rng, {"far": 44, "tight": 21, "near": 15, "through": 11, "cells": 9})
    if style == "tight":
        margins = rng.uniform(-0.02, one_of(rng, (0.03, 0.2)), 4) * pitch
        margins[1::2] += (rng.random() < 0.4) * rng.uniform(1, 9, 2) * pitch
    elif style != "far":
        margins = rng.uniform(0, 2, 4) * pitch + 1000 * (rng.random(4) < 0.4)
    if style == "through":
        cut = rng.permutation(4)[: one_of(rng, (1, 1, 2, 4))]
        margins[cut] = -(rng.random(len(cut)) ** 1.5) * min(0.55, 1.1 / len(cut)) * (main.box[2] - main.box[0])
    if style == "cells" and (side := len(main.thing.rows)):  # A smaller square of whole cells, and stubs of lines.
        kept = min(one_of(rng, (4, 4, 6, 8, 9, 9, 9, 10)), side - 1)
        before = np.array([one_of(rng, (0, side - kept, rng.integers(side - kept + 1))) for _ in range(2)])
        cut = np.r_[before, side - kept - before]
        margins = (rng.uniform(0.04, 0.7) * rng.uniform(0.7, 1, 4) - cut) * pitch + 1000 * (cut == 0) * rng.integers(2)
    left, top, right, bottom = grown(main.box, margins)
    if style in ("near", "through") and rng.random() < 0.5:
        turn = cv2.getRotationMatrix2D(
            ((left + right) / 2 % SIDE_PX, (top + bottom) / 2 % SIDE_PX), rng.normal(0, 6), 1
        )
        points = cv2.transform(points, turn)
    first, last = np.maximum([left, top], 0.0), np.minimum([right, bottom], float(SIDE_PX))
    return np.asarray(cv2.inRange(points, first, last) > 0)


def _lay_a_hand(rng: Random, image: Image, main: Placed) -> None:
    """An arm that comes in from any side, with fingers and perhaps a pen."""
    pitch = main.thing.pitch_px * main.scale
    tip = rng.uniform(main.box[:2], main.box[2:])
    heading, skin, size = rng.uniform(0, 2 * np.pi), rng.uniform(30, 220), pitch * rng.uniform(0.5, 1.5)
    way = np.array([np.cos(heading), np.sin(heading)])
    palm = tip + 4 * size * way
    strokes = [(palm, palm + 20 * size * way, 4.5 * size, skin)]
    strokes += [(palm, tip + rng.normal(0, size, 2), size * 1.1, skin * rng.uniform(0.85, 1.1)) for _ in range(4)]
    strokes += [(tip, tip + rng.normal(0, 5 * size, 2), size * 0.45, rng.uniform(0, 255))]
    for start, end, width, shade in one_of(rng, (strokes, strokes[:-1], strokes[-1:], strokes[1:2])):
        cv2.line(image, start.astype(int).tolist(), end.astype(int).tolist(), (shade,), int(width) + 1, cv2.LINE_AA)


def _spoiled(rng: Random, grey: Image, cell_px: float) -> Image:
    """Blur, poor and uneven light, a shadow, glare and noise."""
    harm = rng.random() ** 1.5
    blur = 0.2 + harm * rng.random(2) * 0.12 * min(cell_px, 30)
    levels: Floats = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), blur[0], sigmaY=blur[1])
    levels += (levels.mean() - levels) * np.float32(rng.random() * 0.85 * harm)
    levels *= np.exp(smooth_noise(rng, 3, grey.shape) * np.float32(0.25 * harm)) * np.float32(
        rng.uniform(1 - 0.7 * harm, 1)
    )
    if rng.random() < 0.3:
        levels *= 1 - (smooth_noise(rng, 3, grey.shape) * np.float32(rng.uniform(2, 30))).clip(0, 1) * np.float32(
            rng.uniform(0.1, 0.6)
        )
    if rng.random() < 0.12:
        levels += (smooth_noise(rng, 4, grey.shape) - 0.8).clip(0, 1) * np.float32(rng.uniform(50, 400))
    levels += rng.standard_normal(levels.shape, np.float32) * np.float32(rng.uniform(0.2, 0.8 + 3 * harm))
    return levels.clip(0, 255).astype(np.uint8)
