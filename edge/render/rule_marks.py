"""Draws the shapes that constraints put on the wire, so that no picture needs to know a rule."""

from collections.abc import Iterable, Iterator

import numpy as np

from edge.contract.grid import Grid, Shape
from edge.render.lettering import Colour
from edge.render.mesh import Drawing, Layer
from edge.render.palette import INK, WHITE
from edge.render.shapes import border, centre, dashes, disc, glyph
from edge.vision.types import Floats, Image

# These sizes are in cells.
_RIM = 0.025
_OUTLINE_WIDTH = 0.016
_DASH_PERIOD = 0.125
_CAGE_INSET = 0.09
_SUM_HEIGHT = 0.19
_SUM_OFFSET = (-0.31, -0.33)
_SUM_CLEARING = 0.3


def draw_rules(
    canvas: Image, shapes: Iterable[Shape], crossings: Floats, ink: Colour = INK, paper: Colour = WHITE
) -> None:
    """Draws on a BGR canvas in place. `crossings` is (rows + 1, columns + 1, 2), in its pixels."""
    rows, columns = crossings.shape[0] - 1, crossings.shape[1] - 1
    Drawing([], layers_of(shapes, columns, ink, paper), rows, columns).draw(canvas, crossings)


def cage_shapes(grid: Grid) -> list[Shape]:
    """Cages come without shapes. Each is an outline, with its sum in a gap at its first cell's corner."""
    shapes = []
    for cage in grid.cages:
        middles = [centre(cell, grid.columns) for cell in sorted(cell.index_in(grid.columns) for cell in cage.cells)]
        x, y = middles[0] + _SUM_OFFSET
        shapes += [
            Shape("outline", [(float(x), float(y)) for x, y in middles], _CAGE_INSET, "ink"),
            Shape("disc", [(x, y)], _SUM_CLEARING - _RIM, "paper", "paper"),
            Shape("text", [(x, y)], _SUM_HEIGHT, "ink", text=str(cage.sum)),
        ]
    return shapes


def layers_of(shapes: Iterable[Shape], columns: int, ink: Colour, paper: Colour) -> list[Layer]:
    def colour_of(name: str) -> Colour:
        if name in ("ink", "paper"):
            return ink if name == "ink" else paper
        red, green, blue = bytes.fromhex(name.removeprefix("#"))
        return blue, green, red

    return [Layer(colour_of(name), parts, width) for shape in shapes for name, parts, width in _parts(shape, columns)]


def _parts(shape: Shape, columns: int) -> Iterator[tuple[str, list[Floats], float]]:
    """Each is a colour, some outlines, and their width, which is 0 where they are filled."""
    points = np.array(shape.points, float)
    if shape.shape == "text":
        yield shape.colour, glyph(shape.text, points[0], shape.size, spread=1) if shape.text else [], 0
    elif shape.shape == "outline":
        cells = [int(y) * columns + int(x) for x, y in points]
        sides = border(cells, columns, shape.size)
        yield shape.colour, [dash for side in sides for dash in dashes(side, _DASH_PERIOD)], _OUTLINE_WIDTH
    elif shape.shape == "disc":
        if shape.fill:
            yield shape.fill, [disc(points[0], shape.size / 2)], 0
        yield shape.colour, [disc(points[0], (shape.size + side * _RIM) / 2) for side in (1, -1)], 0
    else:
        if shape.fill:
            yield shape.fill, [points], 0
            points = np.concatenate([points, points[:1]])
        if shape.size:
            yield shape.colour, [points], shape.size
