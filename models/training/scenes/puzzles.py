"""The puzzles of a scene: drawn pages, pages of marks, terminals and real photos, in grey."""

from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from edge.vision.flatten import flatten, grey_of
from edge.vision.types import Floats, Image
from models.training import pages
from models.training.chance import Random, one_of, some_of, weighted
from models.training.contents import SHARES, Content, marked_content, random_content
from models.training.fonts import FontSet, pick
from models.training.pages import lines
from models.training.pages.canvas import Canvas
from models.training.scenes.text import stamp

SHAPES = SHARES | {("classic", 9): 44, ("samurai", 9): 8, ("classic", 4): 6, ("classic", 6): 5, ("classic", 16): 7}
MARKED_SIDES = {9: 14, 6: 3, 4: 1, 5: 1.5, 7: 1.5, 8: 1, 10: 0.5, 11: 0.5, 12: 0.5}
SPARE_SHAPES = {("classic", 9): 10.0, ("samurai", 9): 5, ("classic", 16): 2, ("classic", 12): 1, ("classic", 6): 1}
SPARE_PITCH_PX = 36
PHOTO_PITCH_PX = 36
PHOTO_MARGIN_CELLS = 2


@dataclass(frozen=True, eq=False)
class Thing:
    """Something flat. Only a puzzle has cells."""

    image: Image
    pitch_px: float  # The side of a cell, or of whatever it has in place of cells.
    columns: Floats = field(default_factory=lambda: np.empty((0, 2)))  # Where each begins and ends, in pixels.
    rows: Floats = field(default_factory=lambda: np.empty((0, 2)))
    gaps: frozenset[int] = frozenset()
    is_screen: bool = False

    @property
    def paper(self) -> int:
        return int(np.median(self.image[[1, -2], ::5]))


def _spans(edges: Floats) -> Floats:
    return np.column_stack([edges[:-1], edges[1:]])


def drawn(rng: Random, fonts: FontSet, mnist: Path | None) -> Thing:
    return _page_of(rng, random_content(rng, SHAPES), fonts, mnist)


def marked(rng: Random, fonts: FontSet) -> Thing:
    """With cages or the marks of other rules, in any size."""
    return _page_of(rng, marked_content(rng, weighted(rng, MARKED_SIDES)), fonts, None)


def _page_of(rng: Random, content: Content, fonts: FontSet, mnist: Path | None) -> Thing:
    page = pages.draw(rng, content, fonts, mnist)
    across, down = page.crossings[0, :, 0] + 0.5, page.crossings[:, 0, 1] + 0.5
    pitch = np.sqrt((across[1] - across[0]) * (down[1] - down[0]))
    gaps = content.rules.layout.gaps
    thing = Thing(grey_of(page.image), pitch, _spans(across), _spans(down), gaps, page.medium == "screen")
    box = content.rules.box
    return _with_boxes_apart(rng, thing, box) if box and thing.is_screen and rng.random() < 0.2 else thing


def _with_boxes_apart(rng: Random, thing: Thing, box: tuple[int, int]) -> Thing:
    """As in an app whose box lines take room of their own."""
    gap_px = int(rng.uniform(0.04, 0.3) * thing.pitch_px)
    image, spans = thing.image, []
    level = one_of(rng, (None, thing.paper))
    for axis, (own, step) in enumerate(zip((thing.rows, thing.columns), box, strict=True)):
        at = np.repeat(own[step::step, 0].astype(int), gap_px)
        image = np.insert(image, at, image.take(at, axis) if level is None else level, axis)
        spans.append(own + (np.arange(len(own)) // step * gap_px)[:, None])
    return Thing(image, thing.pitch_px, spans[1], spans[0], thing.gaps, is_screen=True)


def sparely_ruled(rng: Random, fonts: FontSet) -> Thing:
    """The rare styles in which lines say little: only boxes, no border, faint cells, or pen on squared paper."""
    content = random_content(rng, SPARE_SHAPES)
    rules, pitch = content.rules, SPARE_PITCH_PX
    canvas = Canvas(content, np.full(3, 255.0), pitch)
    style = weighted(rng, {"boxes": 4, "faint": 3, "squared": 3 * (not rules.layout.gaps), "even": 2, "none": 1})
    pen, outer = np.full(3, rng.uniform(0, 130)), lines.outer_lines(rules.layout)
    boxes = lines.borders(rules.layout, rules.regions)
    if style == "squared":
        step = pitch // one_of(rng, (1, 2, 2, 3))
        canvas.image[::step] = canvas.image[:, ::step] = rng.uniform(150, 235)
        lines.draw_by_hand(rng, canvas, pen, on_squares=True)
        lines.rule(canvas, boxes, pen, int(rng.integers(2, 4)))
    elif style != "none":
        thin = np.full(3, rng.uniform(205, 245)) if style == "faint" else pen
        lines.rule(canvas, lines.cell_lines(rules.layout), thin, int(style != "boxes"))
        lines.rule(canvas, [run for run in boxes if run not in outer], pen, int(rng.integers(1, 5)))
        if rng.random() < 0.35:
            lines.rule(canvas, outer, canvas.paper, 1)
        else:
            lines.rule(canvas, outer, pen, int(rng.integers(1, 5)))
    image = grey_of(canvas.image)
    font, em_px = pick(rng, fonts, "script" if style == "squared" else "print"), rng.uniform(0.5, 0.95) * pitch
    share = rng.uniform(0.25, 0.7) * (style == "none" or rng.random() < 0.85)
    for cell in some_of(rng, rules.layout.cells, share):
        y, x = (np.array(divmod(cell, rules.layout.columns)) + 1.5 + rng.normal(0, 0.015, 2)) * pitch
        stamp(image, str(rng.integers(1, rules.layout.size + 1)), font, x, y, em_px)
    spans = _spans((np.arange(rules.layout.rows + 1) + 1.0) * pitch)
    is_screen = style != "squared" and rng.random() < 0.6
    image = cv2.convertScaleAbs(image, alpha=rng.uniform(0.6, 1))
    return Thing(
        255 - image if is_screen and rng.random() < 0.4 else image, pitch, spans, spans, rules.layout.gaps, is_screen
    )


def terminal(rng: Random, fonts: FontSet) -> Thing:
    """Set in characters, where a rule between boxes takes a character's room. Or digits that only stand in rows."""
    width, height = int(rng.integers(14, 22)), int(rng.integers(32, 42))
    across = one_of(rng, (1, 2, 2, 2, 3, 3, 4))
    down = one_of(rng, (1, 2)) if across == 4 else 1
    gap = (one_of(rng, (0, 1, 1, 2, 2, across)) * width, one_of(rng, (0, 1, 1, 1)) * height * (down == 1))
    spans = []
    for step, extra in zip((across * width, down * height), gap, strict=True):
        starts = 60 + np.arange(9) * step + np.arange(9) // 3 * extra
        spans.append(np.column_stack([starts, starts + step]))
    columns, rows = spans
    image: Image = np.full((rows[-1, 1] + 60, columns[-1, 1] + 60), 255, np.uint8)
    font, blank, share = pick(rng, fonts, "print"), one_of(rng, ".._0     "), rng.triangular(0.28, 0.35, 0.9)
    for y in rows.mean(axis=1):
        for x in columns.mean(axis=1):
            stamp(image, str(rng.integers(1, 10)) if rng.random() < share else blank, font, x, y, 0.85 * height)
    xs, ys = (np.r_[own[::3, 0] - extra / 2, own[-1, 1] + extra / 2] for own, extra in zip(spans, gap, strict=True))
    rules = np.full_like(image, 255)
    inner = slice(None) if rng.random() < 0.7 else slice(1, -1)
    shade, weight = int(rng.integers(170)), int(rng.integers(1, 4))
    for x in xs[inner].astype(int):
        rules[int(ys[0]) : int(ys[-1]), x : x + weight] = shade
    if rng.random() < 0.5:
        rules[np.arange(len(rules)) % height < height / 5] = 255
    is_inked = np.arange(int(xs[0]), int(xs[-1])) % width >= one_of(rng, (0, width / 3))
    for y in ys[inner].astype(int) if rng.random() < 0.65 else ():
        rules[y : y + weight, int(xs[0]) : int(xs[-1])][:, is_inked] = shade
    image = np.minimum(image, rules) if rng.random() < 0.85 else image
    if rng.random() < 0.6:  # A second look makes the cells square, whatever that does to the characters.
        stretch = np.ptp(rows) / np.ptp(columns)
        image, columns = cv2.resize(image, None, None, stretch, 1), columns * stretch
    pitch = np.sqrt((columns[-1, 1] - columns[0, 0]) * (rows[-1, 1] - rows[0, 0])) / 9
    return Thing(one_of(rng, (image, 255 - image)), pitch, columns, rows, is_screen=True)


def photographed(image: Image, crossings: Floats) -> Thing:
    flat = flatten(grey_of(image), crossings, PHOTO_PITCH_PX, PHOTO_MARGIN_CELLS * PHOTO_PITCH_PX)
    spans = _spans((np.arange(len(crossings)) + PHOTO_MARGIN_CELLS) * float(PHOTO_PITCH_PX))
    return Thing(cv2.convertScaleAbs(flat), PHOTO_PITCH_PX, spans, spans)
