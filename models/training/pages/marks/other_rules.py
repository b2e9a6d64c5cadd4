"""Draws the marks of rules beyond houses and cages, but for the lines through cells."""

from collections.abc import Iterator

import numpy as np

from edge.vision.cells.labels import Ink, Trait
from edge.vision.markings.labels import Mark
from edge.vision.types import Floats
from models.training.chance import one_of, some_of
from models.training.pages.canvas import LUMA
from models.training.pages.marks.sketch import Sketch, ring, rounded_square

_POINTING = {(0, -1): Mark.POINTS_UP, (-1, 0): Mark.POINTS_LEFT, (0, 1): Mark.POINTS_DOWN, (1, 0): Mark.POINTS_RIGHT}


def _some_segments(page: Sketch) -> Iterator[tuple[Floats, Floats]]:
    """The middle of each, and a step across it."""
    share = page.rng.choice([0.15, 0.3, 0.7])
    for across in (np.array([1, 0]), np.array([0, 1])):
        for cell in page.some_cells(share):
            if (cell + across).max() < page.size and page.is_free(cell + across / 2 + 0.5):
                yield cell + across / 2 + 0.5, across


def dots(page: Sketch) -> None:
    """White and black dots; or diamonds, or dots with numbers, which mean something else."""
    rng = page.rng
    style = rng.choice(["plain", "diamonds", "numbered"], p=(0.88, 0.05, 0.07))
    radius = rng.uniform(0.14, 0.2) if style == "numbered" else rng.uniform(0.06, 0.2)
    width = rng.uniform(0.01, min(0.05, 0.3 * radius))
    face = page.type(1.15 * radius)
    rim = page.tone(0.3) if page.chance(0.3) else page.ink
    white = page.paper if page.chance(0.5) else page.white
    is_clear = style == "plain" and page.chance(0.2)  # The grid's line shows through.
    black = page.tone(0.35) if page.chance(0.35) else page.ink
    black_rim = one_of(rng, (*6 * [black], *3 * [page.ink], page.white))
    white_share = rng.choice([0.55, 0.55, 1, 0.1])
    misprint = rng.normal(0, 0.04, 2) * page.chance(0.15)
    for middle, _ in _some_segments(page):
        points = ring(middle + misprint, radius, 4 if style == "diamonds" else 16)
        if is_white := page.chance(white_share):
            page.shape(points, None if is_clear else white, rim, width)
        else:
            page.shape(points, black, black_rim, width)
        page.label(middle, Mark.DOT)
        if style == "numbered":
            page.stamp(face.mask(str(rng.integers(1, 10))), middle + misprint, page.ink if is_white else page.paper)
        elif style == "plain":
            page.label(middle, Mark.WHITE_DOT if is_white else Mark.BLACK_DOT)


def corner_dots(page: Sketch) -> None:
    radius = page.rng.uniform(0.1, 0.32)
    width = page.rng.uniform(0.01, 0.035)
    face = page.type(radius * 0.6)
    numbered = radius > 0.18 and page.chance(0.6)
    for cell in page.some_cells(0.3):
        if min(cell):
            page.shape(ring(cell, radius), page.paper if numbered or page.chance(0.7) else page.ink, page.ink, width)
            if numbered:
                page.stamp(face.mask(str(page.rng.integers(1, 999))), cell, page.ink)
            page.label(cell, Mark.DOT)


def signs(page: Sketch) -> None:
    """Strokes, solid triangles or a typeface's own; or notches, where the grid's line itself bends into the sign."""
    rng = page.rng
    style = rng.choice(["strokes", "solid", "typeset", "notches"], p=(0.45, 0.1, 0.25, 0.2))
    depth = rng.uniform(0.045, 0.15)
    spread = np.clip(depth * rng.uniform(0.7, 2.2), 0.07, 0.22)
    width = 0 if style == "solid" else rng.uniform(0.015, min(0.075, 0.5 * spread))
    glyph = page.type(rng.uniform(0.25, 0.5)).mask("<")
    cleared = style == "notches" or page.chance(0.45)
    colour = page.tone(0.4) if page.chance(0.4) else page.ink
    lead = 1 if style == "notches" else rng.choice([0, 0, 0, 0.5, 1, -0.5])  # At 1, the arms start on the line.
    for middle, across in _some_segments(page):
        step = across * rng.choice([-1, 1])
        pointing = _POINTING[step[0], step[1]]
        tip = step * depth
        arm = across[::-1] * spread
        if cleared:
            page.fill(middle - arm - across * 0.06, middle + arm + across * 0.06, page.paper)
        if style == "typeset":
            page.stamp(np.rot90(glyph, pointing - Mark.POINTS_LEFT).copy(), middle + rng.normal(0, 0.01, 2), colour)
        else:
            page.stroke(middle + lead * tip + np.array([arm - tip, tip, -arm - tip]), colour, width)
        page.label(middle, Mark.SIGN, pointing)


def bars(page: Sketch) -> None:
    rng = page.rng
    style = rng.choice(["hollow", "solid", "rounded", "highlighted"], p=(0.45, 0.25, 0.15, 0.15))
    # A solid bar along the whole side would be a region's border.
    length = rng.uniform(0.2, 0.5 if style in ("hollow", "highlighted") else 0.38)
    depth = rng.uniform(0.04, 0.11)
    fill = {"hollow": page.tone(0, 0.5), "highlighted": page.tone(0.15, 0.45)}.get(style, page.tone(0.25))
    rim = page.tone(0.45), rng.uniform(0.01, 0.025)
    for middle, across in _some_segments(page):
        along = across[::-1] * length
        aside = across * depth
        corners = middle + np.array([along + aside, along - aside, -along - aside, aside - along])
        if style == "rounded":
            page.stroke([middle - 0.8 * along, middle + 0.8 * along], fill, 2 * depth)
        else:
            page.shape(corners, fill, rim[0] if style == "hollow" else None, rim[1])
        if style == "highlighted":
            page.stroke([middle - along, middle + along], *rim)
        page.label(middle, Mark.BAR)


def letters(page: Sketch) -> None:
    rng = page.rng
    height = max(rng.uniform(0.15, 0.38), 7 / page.pitch)
    face = page.type(height)
    ground = rng.choice(["none", "square", "disc", "ring"], p=(0.25, 0.45, 0.2, 0.1))
    reach = height * rng.uniform(0.4, 0.7)
    case = str.lower if height > 0.25 and page.chance(0.2) else str.upper
    colour = page.tone(0.45) if page.chance(0.3) else page.ink
    shift = rng.normal(0, 0.015, 2)
    for middle, across in _some_segments(page):
        if ground == "square":
            page.fill(middle - reach, middle + reach, page.paper)
        elif ground != "none":
            page.shape(ring(middle, max(reach, 0.75 * height)), page.paper, colour if ground == "ring" else None, 0.012)
        letter = Mark.X if page.chance(0.5) else Mark.V
        page.stamp(face.mask(case(letter.name)), middle + shift, colour)
        page.label(
            middle, *((Mark.SIGN, Mark.POINTS_DOWN) if letter == Mark.V and across[1] else (Mark.LETTER, letter))
        )


def shapes(page: Sketch) -> None:
    """Filled circles and squares for odd and even digits, and shapes of other meanings."""
    rng = page.rng
    reach = rng.uniform(0.24, 0.47)
    half_side = min(reach * rng.uniform(0.85, 1), 0.43)
    rounding = rng.choice([0.01, 0.01, 0.07])
    colour = page.grey(0.1, 0.45) if page.chance(0.85) else page.grey(0.45, 0.7)
    rim = page.tone(0.4) if page.chance(0.15) else None
    style = rng.choice(["parity", "hollow", "triangles", "extremes"], p=(0.72, 0.14, 0.06, 0.08))
    for cell in page.some_cells(rng.uniform(0.2, 0.6)):
        middle = np.array(cell) + 0.5
        if not page.is_free(middle) or page.is_on_a_line(cell):
            continue
        if style == "hollow":
            page.shape(ring(middle, reach), None, page.ink, 0.02)
            page.label(middle, Mark.CIRCLE, Mark.RING)
        elif style == "extremes":
            _extreme(page, middle, colour)
        elif page.chance(0.5):
            page.shape(ring(middle, reach), colour, rim, 0.015)
            page.label(middle, Mark.CIRCLE, Mark.ODD)
        elif style == "triangles":
            page.stroke(ring(middle + np.array([0, 0.1]), reach + 0.05, 3, -np.pi / 2), colour, 0)
            page.label(middle, Mark.SQUARE)
        else:
            page.shape(rounded_square(middle, half_side, rounding), colour, rim, 0.015)
            page.label(middle, Mark.SQUARE, Mark.EVEN)


def _extreme(page: Sketch, middle: Floats, colour: Floats) -> None:
    """A minimum or a maximum: a grey cell with a small arrowhead at each side."""
    page.stroke(rounded_square(middle, page.rng.uniform(0.45, 0.5), 0.01), colour, 0)
    tip, back = page.rng.permutation([0.35, 0.44])
    for out in ring((0, 0), 1, 4):
        aside = 0.12 * out[::-1]
        page.stroke(middle + np.array([back * out + aside, tip * out, back * out - aside]), page.ink, 0.03)
    page.label(middle, Mark.SQUARE)


def kakuro(page: Sketch) -> None:
    """Its clues, among cells that are only dark."""
    rng, canvas = page.rng, page.canvas
    colour = page.tone(0.1)
    ink = page.paper if abs((colour - page.paper) @ LUMA) > abs((colour - page.ink) @ LUMA) else page.ink
    face = page.type(rng.uniform(0.2, 0.3))
    width = rng.uniform(0.015, 0.05)
    for cell in some_of(rng, [cell for cell in canvas.content.blanks if cell not in canvas.content.notes], 0.45):
        y, x = canvas.layout.place(cell)
        canvas.fill([cell], colour)
        canvas.traits[cell, Trait.SHADED] = 1
        if page.chance(0.75):
            canvas.inks[cell] = Ink.OTHER
            page.stroke([(x, y), (x + 1, y + 1)], ink, width)
            page.label((x + 0.5, y + 0.5), Mark.SPLIT)
            for across, down in ((0.72, 0.3), (0.3, 0.74)):
                if page.chance(0.65):
                    page.stamp(face.mask(str(rng.integers(3, 46))), (x + across, y + down), ink)
