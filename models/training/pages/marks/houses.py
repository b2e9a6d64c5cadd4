"""Tinted regions, extra houses, and cells that are shaded for some other rule."""

from collections.abc import Sequence

import numpy as np

from edge.vision.cells.labels import Trait
from edge.vision.markings.labels import Mark
from edge.vision.types import Floats
from models.training.chance import one_of, smooth_noise, some_of, weighted
from models.training.pages.canvas import mixed, random_hue
from models.training.pages.marks.outlines import labelled, outline
from models.training.pages.marks.sketch import Ruler, Sketch


def tints(page: Sketch, groups: Sequence[tuple[int, ...]], are_distinct: bool) -> list[Floats]:
    """One for each group of cells, from a few. Neighbours never share one if they are `distinct`."""
    rng, layout = page.rng, page.canvas.layout
    count = one_of(rng, (3, 4, 4, 5, 9))
    numbers: dict[int, int] = {}
    for cells in groups:
        taken = {numbers.get(beside) for cell in cells for beside in layout.neighbours(cell) if are_distinct}
        free = [number for number in range(count) if number not in taken] or [count]
        count = max(count, free[-1] + 1)
        numbers |= dict.fromkeys(cells, one_of(rng, free))
    palette = _palette(page, count)
    return [palette[numbers[cells[0]]] for cells in groups]


def _palette(page: Sketch, count: int) -> list[Floats]:
    """Hues from all round the circle, or shades of one. The first may be the paper's own."""
    rng = page.rng
    steps = rng.permutation(count) + rng.uniform(-0.25, 0.25, count)
    if page.chance(0.12):
        deepest = page.tone(0.25, 0.5)
        return [mixed(page.paper, deepest, max(step, 0) / (count - 1)) for step in steps]
    first, depth = rng.uniform(0, 360), rng.triangular(0.1, 0.3, 0.6)
    hues = (random_hue(rng, 0.85, rng.uniform(205, 255), first + 360 * step / count) for step in steps)
    palette = [mixed(page.paper, hue, depth * rng.uniform(0.75, 1.25)) for hue in hues]
    return [page.paper, *palette[1:]] if page.chance(0.15) else palette


def tint_regions(page: Sketch) -> None:
    rules = page.canvas.content.rules
    if rules.box is None and page.chance(0.5):
        regions = [house.cells for house in rules.houses_of_role("region")]
        for cells, tint in zip(regions, tints(page, regions, True), strict=True):
            page.canvas.fill(cells, tint)
        page.canvas.note_regions()


def show_extra_houses(page: Sketch) -> None:
    """Or, on a plain grid, the shading of some other rule."""
    rng, canvas = page.rng, page.canvas
    rules = canvas.content.rules
    depth = rng.triangular(0.04, 0.14, 0.45)
    shade = mixed(page.paper, random_hue(rng, 0.85, 225), 1.5 * depth)
    shade = shade if page.chance(0.4) else mixed(page.paper, page.ink, depth)
    way = weighted(rng, {"shaded": 6, "ruled": 3, "both": 0.5})
    ruler = Ruler(mixed(shade, page.ink, rng.uniform(0.15, 0.9)), rng.uniform(0.01, 0.06))
    dash = one_of(rng, (1, 1, 1, 0.08, 0.125, 0.25))
    extra = [house.cells for house in rules.houses_of_role("extra")]
    for cells in extra:
        canvas.traits[list(cells), Trait.SHADED] = 1
        canvas.fill(cells if way != "ruled" else (), shade)
    for cells in extra if way != "shaded" else ():
        if cells[1] == cells[0] + 1:
            outline(page, labelled(page, [cells]), Ruler(ruler.colour, ruler.width + 0.02), one_of(rng, (0.02, 0.08)))
        else:
            _rule_diagonal(page, Mark.RISING if cells[0] else Mark.FALLING, ruler, dash)
    if canvas.content.shaded and not (rules.cages or extra or rules.box is None):
        _shade_some(page, shade)


def _rule_diagonal(page: Sketch, slant: Mark, ruler: Ruler, dash: float) -> None:
    """It is a line like any other to the marks network. The reader knows a diagonal by where it runs."""
    top, slope = (0, 1) if slant == Mark.FALLING else (page.size, -1)
    for start in np.arange(0, page.size, dash):
        along = np.array([start, start + (dash if dash == 1 else 0.6 * dash)])
        page.stroke(np.column_stack([along, top + slope * along]), ruler.colour, ruler.width)
    for step in range(1, page.size):
        page.label((step, top + slope * step), Mark.LINE, slant)


def _shade_some(page: Sketch, shade: Floats) -> None:
    """Scattered cells, patches of them, stripes, or the black cells of other puzzles."""
    rng, canvas = page.rng, page.canvas
    layout = canvas.layout
    cells = some_of(rng, layout.cells, rng.uniform(0.08, 0.55))
    if (draw := rng.random()) < 0.3:
        field = smooth_noise(rng, 5, (layout.rows, layout.columns)).ravel()
        cells = [cell for cell in layout.cells if field[cell] > 0.5]
    elif draw < 0.5:
        cells = some_of(rng, canvas.content.blanks, rng.uniform(0.2, 0.6))
        shade = mixed(shade, page.ink, rng.uniform(0.6, 1))
    elif draw < 0.65:
        rows, columns = rng.random((2, layout.rows)) < 0.35
        cells = [cell for cell in layout.cells if rows[cell // page.size] != columns[cell % page.size]]
    if canvas.content.is_patterned:
        quarter = np.isin(np.arange(layout.places), cells).reshape(layout.rows, -1)
        inwards = np.minimum(np.arange(layout.rows), np.arange(layout.rows)[::-1])
        cells = [cell for cell in layout.cells if quarter[np.ix_(inwards, inwards)].flat[cell]]
    canvas.fill(cells, shade)
    canvas.traits[cells, Trait.SHADED] = 1
