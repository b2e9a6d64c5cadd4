"""A puzzle in print."""

from functools import lru_cache

import cv2
import numpy as np

from edge.puzzle.layout import Digits, Layout
from edge.puzzle.rules import Cage, Rules
from edge.puzzle.variants import title_of
from edge.render.handwriting import written_number
from edge.render.lettering import Colour, digit_mask, stamp, text_mask
from edge.render.rule_marks import draw_rules
from edge.render.shapes import border
from edge.vision.flatten import flat_crossings
from edge.vision.types import Floats, Image

PAPER: Colour = (255, 255, 255)
INK: Colour = (20, 20, 20)
PEN: Colour = (165, 70, 25)
SHADE: Colour = (208, 208, 208)
CELL = 80  # Pixels.

# These sizes are in cells.
_SIDE_MARGIN = 1
_TOP_MARGIN = 1.6
_BOTTOM_MARGIN = 1.4
_OUTSIDE_CLEARANCE = 0.55  # The title and the caption give way so much to clues outside the grid.
_THIN_LINE = 0.02
_HEAVY_LINE = 0.075
_CAGE_INSET = 0.1
_DASH_PERIOD = 0.125
_STROKE = 0.01  # Added to each side of a digit's strokes.
_BOLD_STROKE = 0.02
_FONT_SIZE = 0.74
_CROWDED_FONT_SIZE = 0.58  # For numbers of two digits, and beside a cage's sum.
_SUM_FONT_SIZE = 0.3

_kept_digit_mask = lru_cache(maxsize=64)(digit_mask)


def draw_page(
    givens: Digits, rules: Rules, entries: Digits | None = None, *, cell: int = CELL, caption: str = "", seed: int = 0
) -> Image:
    """The givens in print and the entries in blue pen, under a title. `seed` varies the handwriting."""
    layout = rules.layout
    height = round((_TOP_MARGIN + layout.rows + _BOTTOM_MARGIN) * cell)
    page = np.full((height, (layout.columns + 2 * _SIDE_MARGIN) * cell, 3), PAPER, np.uint8)
    left, top = page_crossings(layout, cell)[0, 0].astype(int).tolist()
    printer = GridPrinter(page, rules, left, top, cell)
    printer.print_puzzle(givens)
    if entries:
        printer.write(entries, np.random.default_rng(seed))
    title = text_mask(title_of(rules.kind), round(cell * 0.55), round(cell / 100))
    has_clues_outside = any(not 0 <= y <= layout.rows for shape in rules.shapes() for _, y in shape.points)
    clearance = _OUTSIDE_CLEARANCE * has_clues_outside
    stamp(page, title, left, round(cell * (0.55 - clearance)), INK)
    stamp(page, text_mask(caption, round(cell * 0.24)), left, top + round(cell * (layout.rows + 0.35 + clearance)), INK)
    return page


def page_crossings(layout: Layout, cell: int = CELL) -> Floats:
    """Where `draw_page` puts the grid's lines: (rows + 1, columns + 1, 2) pixels."""
    across = np.arange(layout.columns + 1, dtype=np.float32) * cell + round(_SIDE_MARGIN * cell)
    down = np.arange(layout.rows + 1, dtype=np.float32) * cell + round(_TOP_MARGIN * cell)
    return np.dstack(np.meshgrid(across, down))


class GridPrinter:
    """Prints one grid on a BGR page, with its top left corner at `left` and `top`, and `cell` pixels to a cell."""

    def __init__(self, page: Image, rules: Rules, left: int, top: int, cell: int, is_bold: bool = False) -> None:
        self._page = page
        self._rules = rules
        self._layout = rules.layout
        self._origin = np.array([left, top])
        self._cell = cell
        self._boldness = round(cell * (_BOLD_STROKE if is_bold else _STROKE))

    def print_puzzle(self, givens: Digits) -> None:
        for house in self._rules.houses_of_role("extra"):
            for left, top in map(self._corner, house.cells):
                self._page[top : top + self._cell, left : left + self._cell] = SHADE
        for cell in self._layout.cells:
            self._outline((cell,), max(1, round(self._cell * _THIN_LINE)))
        for house in self._rules.houses_of_role("region"):
            self._outline(house.cells, max(3, round(self._cell * _HEAVY_LINE)))
        shapes = [
            shape
            for each in self._rules.constraints
            if not isinstance(each, Cage)
            for shape in each.shapes(self._rules)
        ]
        if shapes:
            crossings = self._origin + flat_crossings(self._layout.rows, self._layout.columns) * self._cell - 0.5
            draw_rules(self._page, shapes, crossings.astype(np.float32), INK, PAPER)
        for cage in self._rules.cages:
            self._print_cage(cage)
        self.typeset(givens, INK)

    def typeset(self, digits: Digits, colour: Colour) -> None:
        is_crowded = self._rules.cages or len(self._layout.symbols[-1]) > 1
        size = round(self._cell * (_CROWDED_FONT_SIZE if is_crowded else _FONT_SIZE))
        for cell in np.flatnonzero(digits).tolist():
            mask = _kept_digit_mask(self._layout.symbol(digits[cell]), size, self._boldness)
            left, top = self._corner(cell)
            left += (self._cell - mask.shape[1]) // 2
            top += (self._cell - mask.shape[0]) // 2
            stamp(self._page, mask, left, top, colour)

    def write(self, entries: Digits, random: np.random.Generator) -> None:
        """In blue pen. The pen knows only numbers, so letters are typed."""
        if not "".join(self._layout.symbols).isdigit():
            self.typeset(entries, PEN)
            return
        for cell in np.flatnonzero(entries).tolist():
            mask = written_number(self._layout.symbol(entries[cell]), self._cell, random)
            stamp(self._page, mask, *self._corner(cell), PEN)

    def _corner(self, cell: int) -> tuple[int, int]:
        row, column = divmod(cell, self._layout.columns)
        return int(self._origin[0]) + column * self._cell, int(self._origin[1]) + row * self._cell

    def _outline(self, cells: tuple[int, ...], width: int) -> None:
        for side in border(cells, self._layout.columns):
            self._bar(side, width)

    def _bar(self, ends: Floats, width: int) -> None:
        """A level or upright line between two points, which are in cells."""
        pixels = np.rint(self._origin + ends * self._cell).astype(int) - width // 2
        cv2.rectangle(self._page, pixels.min(axis=0).tolist(), (pixels.max(axis=0) + width - 1).tolist(), INK, -1)

    def _print_cage(self, cage: Cage) -> None:
        for start, end in border(cage.cells, self._layout.columns, _CAGE_INSET):
            dashes = round(float(np.linalg.norm(end - start)) / _DASH_PERIOD)
            points = np.linspace(start, end, 2 * dashes + 1)
            for dash in points[:-1].reshape(dashes, 2, 2):
                self._bar(dash, max(1, round(self._cell * _THIN_LINE * 0.8)))
        mask = _kept_digit_mask(str(cage.total), round(self._cell * _SUM_FONT_SIZE))
        clearing = max(1, round(self._cell * 0.025))
        left, top = (side + round(self._cell * _CAGE_INSET) - clearing for side in self._corner(cage.cells[0]))
        self._page[top : top + mask.shape[0] + 2 * clearing, left : left + mask.shape[1] + 2 * clearing] = PAPER
        stamp(self._page, mask, left + clearing // 2, top + clearing // 2, INK)
