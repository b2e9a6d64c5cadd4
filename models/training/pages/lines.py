"""Rules a grid: printed lines from black to missing, dotted ones, and lines drawn by hand."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from edge.puzzle.layout import Digits, Layout
from edge.vision.cells.labels import Trait
from edge.vision.types import Floats
from models.training.chance import Random, one_of
from models.training.pages.canvas import Canvas

USUAL_PITCH_PX = 48

Run = tuple[int, int, int, int]
"""A straight line's ends, in cells: x, y, x, y."""


def _runs(marked: Floats) -> Iterator[tuple[int, int, int]]:
    """The line, start and end of each stretch of marked segments."""
    lines, places = np.nonzero(np.diff(np.pad(marked, ((0, 0), (1, 1))).astype(int)))
    return zip(lines[::2].tolist(), places[::2].tolist(), places[1::2].tolist(), strict=True)


@lru_cache(maxsize=256)
def borders(layout: Layout, labels: Digits) -> list[Run]:
    """The lines between cells of different labels. Outside the grid the label is 0."""
    grid = np.pad(np.reshape(labels, (layout.rows, layout.columns)), 1)
    across = [(start, y, end, y) for y, start, end in _runs(np.diff(grid[:, 1:-1], axis=0) != 0)]
    return across + [(x, start, x, end) for x, start, end in _runs(np.diff(grid[1:-1], axis=1).T != 0)]


def cell_lines(layout: Layout) -> list[Run]:
    return borders(layout, tuple(0 if place in layout.gaps else place + 1 for place in range(layout.places)))


def outer_lines(layout: Layout) -> list[Run]:
    return borders(layout, tuple(int(place not in layout.gaps) for place in range(layout.places)))


def rule(canvas: Canvas, runs: list[Run], colour: Floats, width_px: int, dash_px: int = 0, trim_px: int = 0) -> None:
    """Solid lines; or dashed ones; or ones that stop `trim_px` short of each crossing."""
    if not width_px:
        return
    for run in runs:
        left, top, right, bottom = ((end + 1) * canvas.pitch_px - width_px // 2 for end in run)
        if not dash_px and not trim_px:
            canvas.rectangle((left, top), (right + width_px, bottom + width_px), colour)
            continue
        strip = canvas.image[top : bottom + width_px, left : right + width_px]
        strip = strip if top == bottom else strip.swapaxes(0, 1)
        along = np.arange(strip.shape[1])
        strip[:, along // dash_px % 2 == 0 if dash_px else (along + trim_px) % canvas.pitch_px > 2 * trim_px] = colour


def rule_grid(rng: Random, canvas: Canvas, thin: Floats, heavy: Floats, style: str = "solid") -> None:
    """`style` is that of the lines between cells: solid, dotted, trimmed or missing."""
    rules = canvas.content.rules
    thin_px = one_of(rng, (1, 1, 1, 2))
    heavy_px = thin_px + int(rng.integers(1, 5) if rules.box is None else rng.integers(5))
    heavy_px = max(heavy_px, round(heavy_px * canvas.pitch_px / USUAL_PITCH_PX * rng.random() ** 0.3))
    if rules.box is None and canvas.traits[:, Trait.BORDER_BELOW].any() and rng.random() < 0.25:
        heavy, heavy_px = thin, thin_px  # The regions' tints alone show them.
    elif canvas.content.unboxed:
        heavy, heavy_px = thin, thin_px * (style != "missing")
    thin_ink, heavy_ink = (abs(colour - canvas.paper).sum() for colour in (thin, heavy))
    if heavy_px * heavy_ink > 1.2 * thin_px * thin_ink * (style != "missing"):
        canvas.note_regions()
    if style != "missing":
        dash_px = int(rng.integers(2, 6)) if style == "dotted" else 0
        trim_px = int(rng.integers(3, 10)) if style == "trimmed" else 0
        rule(canvas, cell_lines(canvas.layout), thin, thin_px, dash_px, trim_px)
    canvas.heavy_px = heavy_px
    outer = outer_lines(canvas.layout)
    inner = [run for run in borders(canvas.layout, rules.regions) if run not in outer]
    rule(canvas, inner, heavy, heavy_px)
    rule(canvas, outer, heavy, one_of(rng, (heavy_px,) * 7 + (thin_px, heavy_px + 4, 0)))


def draw_by_hand(rng: Random, canvas: Canvas, colour: Floats, on_squares: bool) -> None:
    """With a ruler or without. On squared paper, only the boxes may be drawn."""
    wobble_px = one_of(rng, (0.2, 0.6, 1.2, 1.8))
    boxes = borders(canvas.layout, canvas.content.rules.regions)
    runs = boxes if on_squares and rng.random() < 0.5 else cell_lines(canvas.layout)
    heavy_px = one_of(rng, (1, 2, 3)) if canvas.content.rules.box else 3
    if heavy_px > 1 or runs is boxes:
        canvas.note_regions()
    for some, width_px in ((runs, 1), (boxes, heavy_px)):
        for run in some:
            start, end = (np.reshape(run, (2, 2)) + 1) * canvas.pitch_px - 0.5
            points = np.linspace(start, end, 6) + rng.normal(0, wobble_px, (6, 2))
            points[[0, -1]] += np.sign(end - start) * rng.normal(0, 2.5 * wobble_px, (2, 1))
            canvas.line(points, colour, width_px)


def square_the_paper(rng: Random, canvas: Canvas, colour: Floats) -> None:
    """Squared paper with one to three squares to a cell, or lined paper."""
    step_px = canvas.pitch_px / one_of(rng, (1, 2, 2, 3))
    height, width = canvas.image.shape[:2]
    canvas.image[np.arange(0, height - 1, step_px).astype(int)] = colour
    if rng.random() < 0.8:
        canvas.image[:, np.arange(0, width - 1, step_px).astype(int)] = colour
