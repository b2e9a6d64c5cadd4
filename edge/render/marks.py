"""What is drawn on a puzzle in a picture. Each kind of mark has a shape of its own as well as a colour."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import cycle

import msgspec
import numpy as np
from msgspec.structs import replace

from edge.contract.grid import BLANK, GAP, Cell, Grid, split_rows
from edge.contract.hint import Hint, Slide
from edge.render.hint_marks import SlideMarks, slide_of
from edge.render.lettering import Colour
from edge.render.mesh import Drawing, Layer
from edge.render.palette import AMBER, BLUE, GREEN, RED, STATUS_COLOURS, VIOLET, WHITE
from edge.render.rule_marks import layers_of
from edge.render.shapes import border, centre, disc, glyph, square
from edge.vision.types import Floats, Image

_REGION_COLOURS: tuple[Colour, ...] = (
    *((90, 200, 255), (255, 190, 110), (170, 150, 255)),
    *((150, 225, 130), (250, 140, 200), (110, 245, 245)),
    *((235, 235, 110), (110, 160, 255), (255, 150, 140)),
)

# These sizes are in cells.
_DIGIT_HEIGHT = 0.54
_CAGED_DIGIT_HEIGHT = 0.42  # It leaves a cage's sum in view.
_BADGE_OFFSET = np.array([0.3, -0.3])
_SUM_OFFSET = np.array([-0.3, -0.3])
_BADGE_RADIUS = 0.2
_BADGE_DIGIT_HEIGHT = 0.24
_OUTLINE_WIDTH = 0.06
_REGION_WIDTH = 0.045
_CAGE_WIDTH = 0.02
_CAGE_INSET = 0.07

_HALO = 4  # Hundredths of the font size. A white edge keeps digits legible on dark screens and over pencil notes.
_SHOW_READINGS = ("invalid", "ambiguous")  # Each given and sum then gets a badge, so that a misreading stands out.


def crossings_of(grid: Grid) -> Floats:
    """(rows + 1, columns + 1, 2), in the scanned picture's pixels."""
    return np.array(grid.crossings, np.float32).reshape(grid.rows + 1, grid.columns + 1, 2)


def draw_grid(
    canvas: Image,
    grid: Grid,
    crossings: Floats,
    hint: Hint | None = None,
    *,
    halo: bool = True,
    covered: frozenset[int] = frozenset(),
) -> None:
    """Draws on a BGR canvas in place, at `crossings` in its pixels. Only what the grid holds is drawn.

    Leaving out the white `halo` around digits nearly halves the time. `covered` cells get no digits or tints.
    """
    unplaced = replace(grid, corners=[], crossings=[], confidence=[], probability=None)
    slide = slide_of(hint) if hint else Slide(title="", text="")
    _drawing(msgspec.msgpack.encode((unplaced, slide)), halo, covered).draw(canvas, crossings)


@lru_cache(maxsize=8)
def _drawing(grid_and_slide: bytes, halo: bool, covered: frozenset[int]) -> Drawing:
    """It is made once while the page moves. A Grid holds lists, so the cache goes by its encoding."""
    grid, slide = msgspec.msgpack.decode(grid_and_slide, type=tuple[Grid, Slide])
    marks = _Marks(grid, halo, covered)
    hinted = SlideMarks(grid, slide)
    tints = [*marks.house_tints(), *marks.rule_tints(), hinted.tint(covered)]
    tints.append(marks.tint(RED, marks.cells(grid.mistakes + grid.conflicts)))
    layers = [*marks.borders(), *marks.answers(hinted.written_in()), *hinted.layers()]
    layers += [*marks.faults(), *marks.uncertainties()]
    return Drawing(tints, layers, grid.rows, grid.columns)


class _Marks:
    def __init__(self, grid: Grid, halo: bool, covered: frozenset[int]) -> None:
        self._grid = grid
        self._halo = halo
        self._covered = covered
        self._columns = grid.columns
        self._givens = split_rows(grid.givens)
        self._entries = split_rows(grid.entries)
        self._solution = split_rows(grid.solution) if grid.solution else [BLANK] * len(self._givens)

    def cells(self, places: Iterable[Cell]) -> list[int]:
        return [place.index_in(self._columns) for place in places]

    def tint(self, colour: Colour, cells: Iterable[int]) -> Layer:
        return Layer(colour, [square(centre(cell, self._columns), 0.49) for cell in set(cells) - self._covered])

    def house_tints(self) -> list[Layer]:
        extra = [cell for house in self._grid.houses if house.role == "extra" for cell in house.cells]
        regions = zip(cycle(_REGION_COLOURS), self._irregular_regions(), strict=False)
        return [*(self.tint(colour, cells) for colour, cells in regions), self.tint(BLUE, extra)]

    def rule_tints(self) -> list[Layer]:
        """The marks of extra rules as they were read or entered, in blue, with the print showing through."""
        layers = layers_of(self._grid.shapes, self._columns, BLUE, WHITE)
        return [Layer(BLUE, layer.shapes, layer.width) for layer in layers if layer.colour != WHITE]

    def borders(self) -> list[Layer]:
        colour = STATUS_COLOURS.get(self._grid.status, AMBER)
        everything = [cell for cell, symbol in enumerate(self._givens) if symbol != GAP]
        regions = [side for cells in self._irregular_regions() for side in border(cells, self._columns)]
        return [
            Layer(colour, regions, _REGION_WIDTH),
            Layer(colour, list(border(everything, self._columns)), _OUTLINE_WIDTH),
        ]

    def answers(self, hinted: set[int]) -> list[Layer]:
        """The solution in the empty cells, but for those in which a hint shows its candidates or its digit."""
        empty = [cell for cell, given in enumerate(self._givens) if given == self._entries[cell] == BLANK]
        answers = {cell: self._solution[cell] for cell in empty if self._solution[cell] != BLANK and cell not in hinted}
        return self._digits(GREEN, answers)

    def faults(self) -> list[Layer]:
        """A wrong entry is ringed, with the right digit in its corner. Clashing givens are framed."""
        mistakes = self.cells(self._grid.mistakes)
        rings = [disc(centre(cell, self._columns), radius) for cell in mistakes for radius in (0.46, 0.42)]
        right = {cell: self._solution[cell] for cell in mistakes if self._solution[cell] != BLANK}
        return [Layer(RED, rings), *self._badges(RED, right), self._frames(RED, self.cells(self._grid.conflicts))]

    def uncertainties(self) -> list[Layer]:
        """A repaired cell is framed, with the digit or sum used in a corner. A doubtful one has a question mark."""
        grid = self._grid
        repaired = {repair.index_in(self._columns): self._symbol(repair.used) for repair in grid.repairs}
        sums = {repair.index_in(self._columns): str(repair.used) for repair in grid.sum_repairs}
        doubts = {cell: self._doubt(cell) for cell in self.cells(grid.doubtful) if cell not in repaired}
        return [
            *(self._readings() if grid.status in _SHOW_READINGS else []),
            self._frames(VIOLET, repaired | sums),
            *self._badges(VIOLET, repaired),
            *self._badges(VIOLET, sums, _SUM_OFFSET),
            *self._badges(AMBER, doubts),
        ]

    def _readings(self) -> list[Layer]:
        givens = {cell: symbol for cell, symbol in enumerate(self._givens) if symbol not in (BLANK, GAP)}
        sums = {min(self.cells(cage.cells)): str(cage.sum) for cage in self._grid.cages}
        cages = [self.cells(cage.cells) for cage in self._grid.cages]
        sides = [side for cells in cages for side in border(cells, self._columns, _CAGE_INSET)]
        return [Layer(BLUE, sides, _CAGE_WIDTH), *self._badges(BLUE, givens), *self._badges(BLUE, sums, _SUM_OFFSET)]

    def _irregular_regions(self) -> list[tuple[int, ...]]:
        return [house.cells for house in self._grid.houses if house.role == "region" and not self._grid.box]

    def _symbol(self, digit: int) -> str:
        return self._grid.symbols[digit - 1] if digit else "-"

    def _doubt(self, cell: int) -> str:
        """A doubtful entry that may be wrong is not accused, but must not hide the answer."""
        answer = self._solution[cell]
        return answer if self._entries[cell] not in (BLANK, answer) and answer != BLANK else "?"

    def _frames(self, colour: Colour, cells: Iterable[int]) -> Layer:
        return Layer(colour, [square(centre(cell, self._columns), half) for cell in cells for half in (0.47, 0.43)])

    def _digits(self, colour: Colour, symbols: dict[int, str]) -> list[Layer]:
        height = _CAGED_DIGIT_HEIGHT if self._grid.cages else _DIGIT_HEIGHT
        shown = [(symbol, centre(cell, self._columns)) for cell, symbol in symbols.items() if cell not in self._covered]

        def outlines(spread: int) -> list[Floats]:
            return [part for symbol, middle in shown for part in glyph(symbol, middle, height, spread)]

        return [Layer(WHITE, outlines(_HALO) if self._halo else []), Layer(colour, outlines(0))]

    def _badges(self, colour: Colour, texts: dict[int, str], offset: Floats = _BADGE_OFFSET) -> list[Layer]:
        middles = {cell: centre(cell, self._columns) + offset for cell in texts.keys() - self._covered}
        signs = [part for cell, middle in middles.items() for part in glyph(texts[cell], middle, _BADGE_DIGIT_HEIGHT)]
        return [Layer(colour, [disc(middle, _BADGE_RADIUS) for middle in middles.values()]), Layer(WHITE, signs)]
