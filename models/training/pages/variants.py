"""The marks of a puzzle's rules: tinted regions, extra houses, cages and their sums. None of them is a digit."""

import cv2
import numpy as np

from edge.puzzle.rules import Rules
from edge.vision.cells.labels import Trait
from edge.vision.types import Floats
from models.training.chance import Random, one_of, smooth_noise, some_of, weighted
from models.training.pages import lines
from models.training.pages.canvas import Canvas, mixed
from models.training.pages.decorations import OVER_LINES, UNDER_LINES, decorate
from models.training.pages.lettering import Type
from models.training.writers import Typeface


def random_hue(rng: Random, saturation: float, value: float) -> Floats:
    hsv = np.array([[[rng.uniform(0, 360), saturation, value]]], np.float32)
    return np.asarray(cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)[0, 0], float)


def _tint(rng: Random, canvas: Canvas) -> Floats:
    return mixed(canvas.paper, random_hue(rng, 0.85, 225), rng.uniform(0.2, 0.5))


def every_other_box(rules: Rules) -> list[int]:
    """The cells of the boxes that would be black on a chessboard."""
    assert rules.box
    height, width = rules.box
    places = (divmod(cell, rules.layout.columns) for cell in rules.layout.cells)
    return [row * rules.layout.columns + column for row, column in places if (row // height + column // width) % 2]


def _tint_groups(rng: Random, canvas: Canvas, groups: list[tuple[int, ...]], is_distinct: bool) -> None:
    """From a few tints, of which neighbours never share one if they are `distinct`."""
    tints = [_tint(rng, canvas) for _ in range(one_of(rng, (3, 4, 5, 9)))]
    chosen: dict[int, int] = {}
    for cells in groups:
        taken = {chosen.get(beside) for cell in cells for beside in canvas.layout.neighbours(cell) if is_distinct}
        if not (free := [number for number in range(len(tints)) if number not in taken]):
            free = [len(tints)]
            tints.append(_tint(rng, canvas))
        chosen |= dict.fromkeys(cells, one_of(rng, free))
        canvas.fill(cells, tints[chosen[cells[0]]])


def shade_rules(rng: Random, canvas: Canvas, ink: Floats) -> bool:
    """What lies under the lines and digits. Says whether tints tell every cage from its neighbours."""
    content = canvas.content
    rules = content.rules
    if rules.box is None and rng.random() < 0.5:
        _tint_groups(rng, canvas, [house.cells for house in rules.houses_of_role("region")], True)
        canvas.note_regions()
    has_distinct_cages = False
    if rules.cages and rng.random() < 0.33:
        has_distinct_cages = rng.random() < 0.8
        _tint_groups(rng, canvas, [cage.cells for cage in rules.cages], has_distinct_cages)
    depth = rng.triangular(0.04, 0.14, 0.45)
    shade = mixed(canvas.paper, random_hue(rng, 0.85, 225), 1.5 * depth)
    shade = shade if rng.random() < 0.4 else mixed(canvas.paper, ink, depth)
    _show_extra_houses(rng, canvas, shade, ink)
    if content.shaded and not (rules.cages or rules.houses_of_role("extra") or rules.box is None):
        _shade_some(rng, canvas, shade, ink)
    if content.decorated:
        decorate(rng, canvas, ink, _tint(rng, canvas), UNDER_LINES)
    return has_distinct_cages


def _show_extra_houses(rng: Random, canvas: Canvas, shade: Floats, ink: Floats) -> None:
    is_ruled = rng.random() < 0.33
    colour = mixed(shade, ink, rng.uniform(0.1, 0.8))
    width_px = one_of(rng, (1, 1, 2, 3))
    dashes = one_of(rng, (1, 1, 30, 60, 90))
    for house in canvas.content.rules.houses_of_role("extra"):
        canvas.traits[list(house.cells), Trait.SHADED] = 1
        if not is_ruled:
            canvas.fill(house.cells, shade)
        elif house.cells[1] == house.cells[0] + 1:
            _inset(canvas, [house.cells], colour, one_of(rng, (0, 3)), 1 + width_px, 0)
        else:
            first, last = canvas.middle_px(house.cells[0]), canvas.middle_px(house.cells[-1])
            reach = np.sign(last - first) * canvas.pitch_px / 2
            for dash in np.linspace(first - reach, last + reach, 2 * dashes).reshape(dashes, 2, 2):
                canvas.line(dash, colour, width_px)


def _shade_some(rng: Random, canvas: Canvas, shade: Floats, ink: Floats) -> None:
    """Scattered cells, patches of them, or the black cells of other puzzles."""
    layout = canvas.layout
    cells = some_of(rng, layout.cells, rng.uniform(0.08, 0.55))
    if (draw := rng.random()) < 0.35:
        field = smooth_noise(rng, 5, (layout.rows, layout.columns)).ravel()
        cells = [cell for cell in layout.cells if field[cell] > 0.5]
    elif draw < 0.55:
        cells, shade = (
            some_of(rng, canvas.content.blanks, rng.uniform(0.2, 0.6)),
            mixed(shade, ink, rng.uniform(0.6, 1)),
        )
    if canvas.content.is_patterned:
        quarter = np.isin(np.arange(layout.places), cells).reshape(layout.rows, -1)
        inwards = np.minimum(np.arange(layout.rows), np.arange(layout.rows)[::-1])
        cells = [cell for cell in layout.cells if quarter[np.ix_(inwards, inwards)].flat[cell]]
    canvas.fill(cells, shade)
    canvas.traits[cells, Trait.SHADED] = 1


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


def draw_over_lines(rng: Random, canvas: Canvas, ink: Floats, font: str, has_distinct_cages: bool) -> None:
    if canvas.content.decorated and (rng.random() < 0.3 or not canvas.traits[:, Trait.MARKED].any()):
        decorate(rng, canvas, ink, random_hue(rng, 0.85, 225), OVER_LINES)
    if canvas.content.rules.cages:
        _draw_cages(rng, canvas, ink, font, has_distinct_cages)


def _draw_cages(rng: Random, canvas: Canvas, ink: Floats, font: str, are_tinted: bool) -> None:
    cages = canvas.content.rules.cages
    labels = np.zeros(canvas.layout.places, int)
    for number, cage in enumerate(cages, 1):
        labels[list(cage.cells)] = number
    canvas.note_borders(labels.tolist(), Trait.CAGE_BELOW, Trait.CAGE_RIGHT)
    canvas.traits[:, Trait.MARKED] = 1
    style = weighted(rng, {"dashed": 6, "solid": 2, "heavy": 2.2, "on the lines": 0.8, "tints": 9 * are_tinted})
    inset_px = max(2, round(rng.uniform(0.04, 0.13) * canvas.pitch_px))
    colour = mixed(canvas.paper, ink if rng.random() < 0.8 else random_hue(rng, 0.8, 190), rng.uniform(0.35, 1))
    runs = lines.borders(canvas.layout, tuple(labels.tolist()))
    if style == "heavy":
        lines.rule(canvas, runs, one_of(rng, (ink, ink, colour)), int(rng.integers(2, 6)))
    elif style == "on the lines":
        lines.rule(canvas, runs, colour, int(rng.integers(2, 4)), int(rng.integers(2, 7)))
    elif style != "tints":
        dash_px = int(rng.integers(2, 6)) if style == "dashed" else 0
        _inset(canvas, [cage.cells for cage in cages], colour, inset_px, one_of(rng, (1, 1, 2)), dash_px)
    sums = Type(Typeface(font, one_of(rng, (0, 0, 2))), rng.uniform(0.12, 0.29))
    offset_px = max(2, inset_px + int(rng.integers(-3, 4)))
    for cage in cages:
        mask, _ = sums.mask(canvas, str(cage.total))
        x, y = (side + offset_px for side in canvas.corner_px(cage.cells[0]))
        canvas.rectangle((x, y), (x + mask.shape[1] + 1, y + mask.shape[0] + 1), canvas.backs[cage.cells[0]])
        canvas.paint(mask, x, y, mixed(colour, ink, 0.6))
