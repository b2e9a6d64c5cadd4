"""Makes the shapes that constraints are drawn with. Points and sizes are in cells: see `contract.grid.Shape`."""

import math
from collections.abc import Iterable, Sequence

from edge.contract.grid import Point, Shape
from edge.puzzle.layout import Layout

INK = "ink"
PAPER = "paper"
BLACK = "#000000"
WHITE = "#ffffff"
DARK_GREY = "#808080"
GREY = "#c0c0c0"
GREEN = "#67d967"
PURPLE = "#e08ae8"
BLUE = "#5cc2f2"
THIN = 0.04


def middles(cells: Iterable[int], layout: Layout) -> list[Point]:
    return [(cell % layout.columns + 0.5, cell // layout.columns + 0.5) for cell in cells]


def among(cells: Sequence[int], layout: Layout) -> Point:
    """The middle of one cell, the border between two, or the corner that four share."""
    xs, ys = zip(*middles(cells, layout), strict=True)
    return sum(xs) / len(cells), sum(ys) / len(cells)


def towards(start: Point, end: Point, distance: float, turn: float = 0) -> Point:
    """The point at this distance from `start` in the direction of `end`, turned clockwise by `turn` degrees."""
    angle = math.atan2(end[1] - start[1], end[0] - start[0]) + math.radians(turn)
    return start[0] + distance * math.cos(angle), start[1] + distance * math.sin(angle)


def line(points: Iterable[Point], width: float, colour: str, fill: str | None = None) -> Shape:
    return Shape("line", _rounded(points), width, colour, fill)


def disc(centre: Point, across: float, colour: str, fill: str | None = None) -> Shape:
    return Shape("disc", _rounded([centre]), across, colour, fill)


def square(centre: Point, side: float, colour: str) -> Shape:
    x, y = centre
    corners = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
    return line([(x + right * side / 2, y + down * side / 2) for right, down in corners], 0.01, colour, colour)


def outline(cells: Iterable[int], layout: Layout, colour: str = INK) -> Shape:
    return Shape("outline", middles(cells, layout), 0.09, colour)


def text(centre: Point, words: str, height: float, colour: str = INK) -> Shape:
    return Shape("text", _rounded([centre]), height, colour, text=words)


def arrowhead(tip: Point, behind: Point, length: float, colour: str, spread: float = 35) -> Shape:
    """Two strokes that meet at `tip`, and open towards `behind`."""
    return line([towards(tip, behind, length, -spread), tip, towards(tip, behind, length, spread)], THIN, colour)


def _rounded(points: Iterable[Point]) -> list[Point]:
    return [(round(x, 3), round(y, 3)) for x, y in points]
