"""The marks of a puzzle's rules: tinted regions, extra houses, cages and their sums. None of them is a digit."""

import cv2
import numpy as np

from edge.vision.types import Floats
from models.training.chance import Random, one_of, weighted
from models.training.pages import lines
from models.training.pages.canvas import Canvas, mixed
from models.training.pages.decorations import decorate
from models.training.pages.lettering import Type
from models.training.writers import Typeface


def random_hue(rng: Random, saturation: float, value: float) -> Floats:
    hsv = np.array([[[rng.uniform(0, 360), saturation, value]]], np.float32)
    return np.asarray(cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)[0, 0], float)


def _tint(rng: Random, canvas: Canvas) -> Floats:
    return mixed(canvas.paper, random_hue(rng, 0.85, 225), rng.uniform(0.2, 0.5))


def shade_rules(rng: Random, canvas: Canvas, ink: Floats) -> None:
    """What lies under the lines and digits."""
    rules = canvas.content.rules
    if rules.box is None and rng.random() < 0.5:
        for house in rules.houses_of_role("region"):
            canvas.fill(house.cells, _tint(rng, canvas))
    if rules.cages and rng.random() < 0.3:
        tints = [_tint(rng, canvas) for _ in range(5)]
        for cage in rules.cages:
            canvas.fill(cage.cells, one_of(rng, tints))
    shade = _tint(rng, canvas) if rng.random() < 0.4 else mixed(canvas.paper, ink, rng.uniform(0.1, 0.3))
    ruled = rng.random() < 0.3
    for house in rules.houses_of_role("extra"):
        is_block = house.cells[1] == house.cells[0] + 1
        if not ruled:
            canvas.fill(house.cells, shade)
        elif is_block:
            _inset(canvas, [house.cells], mixed(shade, ink, 0.5), 3, 2, 0)
        else:
            first, last = canvas.middle_px(house.cells[0]), canvas.middle_px(house.cells[-1])
            reach = np.sign(last - first) * canvas.pitch_px / 2
            canvas.line(np.array([first - reach, last + reach]), mixed(shade, ink, 0.35), 1)
    if canvas.content.decorated:
        decorate(rng, canvas, ink, _tint(rng, canvas))


def _inset(
    canvas: Canvas, groups: list[tuple[int, ...]], colour: Floats, inset_px: int, width_px: int, dash_px: int
) -> None:
    """Outlines each group of cells, a little inside it."""
    labels = np.zeros(canvas.layout.places, np.uint8)
    for number, cells in enumerate(groups):
        labels[list(cells)] = number % 255 + 1
    grid = np.pad(labels.reshape(canvas.layout.rows, -1), 1)
    wide = cv2.resize(grid, canvas.image.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    near, far = (
        cv2.morphologyEx(wide, cv2.MORPH_GRADIENT, np.ones((2 * reach + 1,) * 2, np.uint8))
        for reach in (inset_px, inset_px + width_px)
    )
    y, x = np.divmod(np.flatnonzero((far > 0) & (near == 0) & (wide > 0)), wide.shape[1])
    drawn = (x + y) // dash_px % 2 == 0 if dash_px else slice(None)
    canvas.image[y[drawn], x[drawn]] = colour


def draw_cages(rng: Random, canvas: Canvas, ink: Floats, font: str) -> None:
    cages = canvas.content.rules.cages
    if not cages:
        return
    style = weighted(rng, {"dashed": 6, "solid": 2, "heavy": 1})
    inset_px = max(2, round(rng.uniform(0.04, 0.13) * canvas.pitch_px))
    colour = mixed(canvas.paper, ink if rng.random() < 0.8 else random_hue(rng, 0.8, 190), rng.uniform(0.45, 1))
    if style == "heavy":
        labels = np.zeros(canvas.layout.places, int)
        for number, cage in enumerate(cages, 1):
            labels[list(cage.cells)] = number
        lines.rule(canvas, lines.borders(canvas.layout, tuple(labels.tolist())), ink, int(rng.integers(3, 6)))
    else:
        dash_px = int(rng.integers(2, 6)) if style == "dashed" else 0
        _inset(canvas, [cage.cells for cage in cages], colour, inset_px, one_of(rng, (1, 1, 2)), dash_px)
    sums = Type(Typeface(font, one_of(rng, (0, 0, 2))), rng.uniform(0.14, 0.29))
    offset_px = max(2, inset_px + int(rng.integers(-3, 4)))
    for cage in cages:
        mask, _ = sums.mask(canvas, str(cage.total))
        x, y = (side + offset_px for side in canvas.corner_px(cage.cells[0]))
        canvas.rectangle((x, y), (x + mask.shape[1] + 1, y + mask.shape[0] + 1), canvas.backs[cage.cells[0]])
        canvas.paint(mask, x, y, mixed(colour, ink, 0.6))
