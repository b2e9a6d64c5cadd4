"""What lies on a scene's sheet: one thing in the middle, and what a page, an app or a desk puts round it."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from models.training.chance import Random, one_of, weighted
from models.training.scenes.puzzles import Thing
from models.training.scenes.sheet import SIDE_PX, Box, Placed, Sheet, centred, grown, region

SIDES = ((0, 1), (0, -1), (1, 0), (-1, 0))

ON_PAPER = {"texts": 10, "keypads": 1, "toolbars": 1, "lookalikes": 1.5, "puzzles": 1, "pictures": 1}
ON_SCREENS = {"texts": 5, "keypads": 9, "toolbars": 9, "lookalikes": 0.3, "puzzles": 0.3, "pictures": 0.5}


@dataclass(frozen=True)
class Stock:
    puzzles: Sequence[Thing]
    texts: Sequence[Thing]
    keypads: Sequence[Thing]
    toolbars: Sequence[Thing]
    lookalikes: Sequence[Thing]
    pictures: Sequence[Thing]


def laid_out(rng: Random, stock: Stock, main: Placed) -> Sheet:
    thing = main.thing
    pitch = thing.pitch_px * main.scale
    sheet = Sheet(one_of(rng, stock.pictures).image[:SIDE_PX, :SIDE_PX].copy())
    paper = thing.paper if rng.random() < 0.85 else int(rng.integers(256))
    reach = weighted(rng, {0.6: 1.5, 3: 2, 9: 2, 200: 7})
    is_phone = thing.is_screen and rng.random() < 0.3
    page = grown(main.box, rng.uniform(0.1, 1, 4) * (np.array([0.7, 9, 0.7, 9]) if is_phone else reach) * pitch)
    if rng.random() < 0.3:
        sheet.image[:] = rng.integers(256)
    sheet.image[region(page)] = paper
    style = weighted(rng, {"bare": 3, "mixed": 10, "many": 3 if len(thing.rows) else 0})
    if style == "many":
        _repeat(rng, sheet, stock, main)
    elif style == "mixed":
        for side in SIDES:
            _pile(rng, sheet, stock, main, side, page, paper)
    sheet.lay(main, pitch * (one_of(rng, (0.1, 0.15, 0.3, 0.6)) if style != "bare" else rng.uniform(0.1, 2)))
    if rng.random() < 0.2:
        _frame(rng, sheet, grown(main.box, pitch * (rng.uniform(0.12, 1) + rng.random(4) * one_of(rng, (0, 0, 1.5)))))
    if not thing.is_screen and rng.random() < 0.07:
        _square_the_paper(rng, sheet, main.box, pitch / one_of(rng, (1, 2, 2, 3)), page)
    return sheet


def _repeat(rng: Random, sheet: Sheet, stock: Stock, main: Placed) -> None:
    """A page of puzzles, in one style or in several."""
    left, top, right, bottom = main.box
    pitch = main.thing.pitch_px * main.scale
    steps = np.array([right - left, bottom - top]) + pitch * (0.3 + rng.random(2) ** 2 * 3.5)
    firsts, lasts = -rng.integers(3, size=2), rng.integers(3, size=2)
    is_mixed = rng.random() < 0.3
    for column in range(firsts[0], lasts[0] + 1):
        for row in range(firsts[1], lasts[1] + 1):
            x, y = steps * (column, row) + ((left + right) / 2, (top + bottom) / 2)
            if (row or column) and max(abs(x - SIDE_PX / 2), abs(y - SIDE_PX / 2)) < (SIDE_PX + steps.max()) / 2:
                other = one_of(rng, stock.puzzles) if is_mixed else main.thing
                sheet.lay(centred(other, pitch * len(main.thing.rows) / len(other.rows), x, y), 0.12 * pitch)


def _pile(rng: Random, sheet: Sheet, stock: Stock, main: Placed, side: tuple[int, int], page: Box, paper: int) -> None:
    """One thing after another, outwards from one side of the main one, as far as the page goes."""
    pitch = main.thing.pitch_px * main.scale
    box = np.reshape(main.box, (2, 2))
    middle, reach = box.mean(axis=0), abs((box[1] - box[0]) @ side) / 2
    for _ in range(weighted(rng, {0: 4, 1: 3, 2: 2, 5: 3})):
        sort = weighted(rng, ON_SCREENS if main.thing.is_screen else ON_PAPER)
        thing = one_of(rng, getattr(stock, sort))
        is_in_line = rng.random() < (0.7 if sort in ("keypads", "toolbars") else 0.2)
        own_pitch = pitch * (1 if is_in_line else np.exp(rng.normal(-0.1, 0.3)))
        left, top, right, bottom = centred(thing, own_pitch, 0, 0).box
        half = abs(np.dot((right - left, bottom - top), side)) / 2
        reach += pitch * (0.2 + 1.5 * rng.random() ** 2) + half
        x, y = middle + reach * np.array(side) + (not is_in_line) * rng.normal(0, 2 * pitch) * np.array(side[::-1])
        if page[0] < x < page[2] and page[1] < y < page[3]:
            is_print = sort in ("texts", "keypads", "toolbars")
            sheet.lay(
                centred(thing, own_pitch, x, y),
                0.1 * own_pitch,
                one_of(rng, (paper,) * 5 + (int(rng.integers(256)),)) if is_print else None,
            )
        reach += half


def _frame(rng: Random, sheet: Sheet, box: Box) -> None:
    first, last = np.reshape(box, (2, 2)).astype(int).tolist()
    cv2.rectangle(sheet.image, first, last, (rng.uniform(0, 255),), one_of(rng, (1, 1, 2, 3)))


def _square_the_paper(rng: Random, sheet: Sheet, box: Box, step_px: float, page: Box) -> None:
    shade = np.ones(sheet.image.shape, np.float32)
    across, down = (np.arange(edge % step_px, SIDE_PX, step_px).astype(int) for edge in box[:2])
    shade[down] = shade[:, across] = 1 - rng.uniform(0.05, 0.25) * min(step_px / 8, 1)
    sheet.image[region(page)] = (sheet.image * shade)[region(page)]
