"""What any Sudoku page may show, none of which is a rule: lines, digits, notes, highlights and the text around it."""

import cv2
import numpy as np

from edge.vision.markings.labels import Mark
from edge.vision.types import Floats, Image
from models.training import strokes
from models.training.markings.canvas import Canvas, Pen, ring, rounded_square

TEXT = "Sudoku Easy No. 4821 Fill in the grid so that every row, column and box holds 1 to 9 Hard 12:05 Undo"
WORDS = TEXT.split()


def shade(page: Canvas, boxes: Floats) -> None:
    """Shaded boxes, an app's highlights, or cells drawn as tiles."""
    rng = page.rng
    level = page.tone(0.04, 0.3)
    column, row = rng.integers(page.size, size=2)
    style = rng.integers(14)
    for y, x in np.ndindex(page.size, page.size):
        if (boxes[y, x] % 2, x == column or y == row, page.chance(0.35), False)[min(style, 3)]:
            page.tint(x, y, level)
    if style == 3:
        reach = rng.uniform(0.42, 0.49)
        radius = rng.uniform(0, 0.15)
        tile, between = (level, page.paper) if page.chance(0.5) else (page.paper, level)
        page.fill((0, 0), (page.size, page.size), between)
        page.papers[:] = tile
        for x, y in page.some_cells(1):
            page.stroke(rounded_square((x + 0.5, y + 0.5), reach, radius), tile, 0)
    if page.chance(0.12):
        page.tint(column, row, page.tone(0.15, 0.6))


def rule_cells(page: Canvas, may_be_dashed: bool) -> None:
    rng = page.rng
    pen = Pen(page.tone(0.1, 0.5) if page.chance(0.5) else page.tone(0.6), rng.uniform(0.008, 0.035))
    if may_be_dashed and page.chance(0.08):
        pen = Pen(pen.level, pen.width, rng.uniform(0.02, 0.12), rng.uniform(0.02, 0.08))
    short = rng.uniform(0.08, 0.2) if page.chance(0.03) else 0
    for line in range(page.size + 1):
        spans = [(at + short, at + 1 - short) for at in range(page.size)] if short else [(0, page.size)]
        for start, end in spans:
            page.rule(pen, False, line, start, end)
            page.rule(pen, True, line, start, end)


def rule_borders(page: Canvas, labels: Floats, pen: Pen) -> None:
    """Draws the segments between cells with different labels, and the grid's frame."""
    padded = np.pad(labels, 1, constant_values=-1)
    for upright, grid in ((False, padded), (True, padded.T)):
        for line, along in np.argwhere(grid[:-1, 1:-1] != grid[1:, 1:-1]).tolist():
            page.rule(pen, upright, line, along, along + 1)


def print_digits(page: Canvas, cells: list[tuple[int, int]], crowded: bool) -> None:
    """On a `crowded` page, the digits keep clear of the sums."""
    rng = page.rng
    face = page.type(rng.uniform(0.3, 0.56 if crowded else 0.72))
    shift = 0.5 + rng.normal(0, 0.02, 2) + crowded * page.chance(0.5) * rng.uniform(0, 0.12, 2)
    level = page.tone(0.45) if page.chance(0.6) else page.ink
    for cell in cells:
        page.stamp(face.mask(str(rng.integers(1, 10))), cell + shift, level)
        page.label(np.add(cell, 0.5), Mark.SYMBOL)


def _handwritten(page: Canvas, height: float, weight: float) -> Image:
    side = max(4, round(height * page.pitch * strokes.CANVAS_PX / strokes.HEIGHT_PX))
    drawn = strokes.Habits(page.rng).draw(int(page.rng.integers(1, 10)), max(1, round(weight * strokes.HEIGHT_PX)))
    return cv2.resize(drawn, (side, side), interpolation=cv2.INTER_AREA)


def play(page: Canvas, cells: list[tuple[int, int]], crowded: bool) -> None:
    """A player's pen: entries, notes, rings and crossings-out."""
    rng = page.rng
    level = page.tone(0.3)
    weight = rng.uniform(0.04, 0.12)
    entries = [_handwritten(page, rng.uniform(0.4, 0.85), weight) for _ in range(4)]
    notes = [_handwritten(page, rng.uniform(0.16, 0.32), 1.5 * weight) for _ in range(5)]
    noted = rng.choice([0, 0.3, 0.8])
    untidy = rng.uniform(0.02, 0.12)
    for cell in cells:
        if page.chance(noted):
            top = rng.choice([0.18, 0.18, 0.5, 0.82])
            for left in np.arange(rng.uniform(0.5 if crowded and top < 0.3 else 0.12, 0.7), 0.95, 0.2):
                page.stamp(notes[rng.integers(5)], cell + rng.normal((left, top), 0.03), level)
        if not page.chance(noted):
            page.stamp(entries[rng.integers(4)], cell + rng.normal(0.52, untidy, 2), level)
            page.label(np.add(cell, 0.5), Mark.SYMBOL)
        if page.chance(0.04):
            loop = ring((0, 0), rng.uniform(0.15, 0.45), 14, rng.uniform(0, 6)) @ rng.normal(np.eye(2), 0.17)
            page.stroke(cell + rng.normal(0.5, 0.08, 2) + loop + rng.normal(0, 0.012, loop.shape), level, weight / 3)
        if page.chance(0.05):
            page.stroke(cell + rng.normal(0.5, 0.22, (rng.integers(2, 7), 2)), level, weight / 3)


def print_notes(page: Canvas, cells: list[tuple[int, int]], crowded: bool) -> None:
    """An app's notes: each digit in its own place, or a row of them in the middle."""
    rng = page.rng
    step = rng.uniform(0.17, 0.22) if crowded else rng.uniform(0.24, 0.32)
    face = page.type(step * rng.uniform(0.55, 0.8))
    middle = np.array([0.5, 0.5]) + crowded * rng.uniform((0, 0.06), (0.08, 0.13))
    level = page.tone(0.35)
    in_a_row = page.chance(0.25)
    for cell in cells:
        digits = np.flatnonzero(rng.random(9) < 0.35).tolist()
        if in_a_row:
            page.stamp(face.mask("".join(str(digit + 1) for digit in digits[:4]) or "5"), cell + middle, level)
            continue
        for digit in digits:
            offset = step * np.array([digit % 3 - 1, digit // 3 - 1])
            page.stamp(face.mask(str(digit + 1)), cell + middle + offset, level)


def select(page: Canvas) -> None:
    """The frame that an app draws round the chosen cell."""
    rng = page.rng
    frame = rounded_square(rng.integers(page.size, size=2) + 0.5, rng.uniform(0.44, 0.52), rng.uniform(0, 0.08))
    page.stroke(frame, page.tone(0.3, 0.9), rng.uniform(0.04, 0.1), closed=True)


def surround(page: Canvas) -> None:
    """On each side: nothing, text, a rule, a dark desk, the next grid, or letters that name the lines."""
    rng = page.rng
    face = page.type(rng.uniform(0.15, 0.5))
    for side in range(4):
        upright = side % 2 == 1
        away = rng.uniform(0.2, 1)
        at = -away if side < 2 else page.size + away
        style = rng.integers(9)
        if style < 2:
            mask = face.mask(" ".join(rng.choice(WORDS, 2 if upright else rng.integers(1, 5))))[:, : page.pitch * 5]
            mask = mask[:, : round(page.pitch * (1.5 - away))] if upright else mask
            spacing = len(mask) / page.pitch * rng.uniform(1.2, 3)
            for y in np.arange(rng.random(), page.size, spacing) if upright else [at - (side < 2) * spacing / 3]:
                x = (-1.5 if side < 2 else at) if upright else rng.uniform(0, 2)
                page.stamp(mask, (x, y), page.ink, centred=False)
        elif style == 2:
            page.rule(Pen(page.tone(0.3), rng.uniform(0.01, 0.2)), upright, at, -1.4, page.size + 1.4)
        elif style == 3:
            near, far = (-2, at + 0.15) if side < 2 else (at - 0.15, page.size + 2)
            corners = np.array([(-2, near), (page.size + 2, far)])
            start, end = corners[:, ::-1] if upright else corners
            page.fill(start, end, page.tone(0.1))
        elif style == 4 and page.chance(0.4):
            for line in range(page.size):
                place = (line + 0.5, -0.35 if side < 2 else page.size + 0.35)
                page.stamp(face.mask("ABCDEFGHJKLM"[line]), place[::-1] if upright else place, page.ink)


def wear(page: Canvas) -> None:
    """Print that shows through, specks and creases."""
    rng = page.rng
    if page.chance(0.3):
        back = cv2.blur(np.roll(page.image[::-1], rng.integers(page.pitch, size=2), axis=(0, 1)), (5, 5))
        share = rng.uniform(0.02, 0.1)
        page.image = cv2.addWeighted(page.image, 1 - share, back, share, 0)
    for _ in range(rng.integers(25)):
        page.stroke(ring(rng.uniform(0, page.size, 2), rng.uniform(0.005, 0.03), 5), page.tone(0.2), 0)
    if page.chance(0.3):
        page.stroke(rng.uniform(-1, page.size + 1, (2, 2)), page.tone(0.05, 0.2), rng.uniform(0.01, 0.04))


def rule_diagonals(page: Canvas) -> None:
    """These are lines like any other to the model. The reader knows the diagonals by where they run."""
    level = page.tone(0.2)
    width = page.rng.uniform(0.01, 0.05)
    dash = page.rng.choice([1, 1, 1, 0.08, 0.125, 0.25])
    slants = [(Mark.FALLING,), (Mark.RISING,), (Mark.FALLING, Mark.RISING)][min(page.rng.integers(4), 2)]
    for slant in slants:
        top, slope = (0, 1) if slant == Mark.FALLING else (page.size, -1)
        for start in np.arange(0, page.size, dash):
            along = np.array([start, start + (dash if dash == 1 else 0.6 * dash)])
            page.stroke(np.column_stack([along, top + slope * along]), level, width)
        for step in range(1, page.size):
            page.label((step, top + slope * step), Mark.LINE, slant)
