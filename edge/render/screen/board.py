"""The clean, upright board: any grid from its houses and shapes, with the game on it."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from edge.contract.grid import BLANK, GAP, Cell, Grid, split_rows
from edge.contract.hint import Slide
from edge.render.hint_marks import draw_slide
from edge.render.lettering import Colour, text_width
from edge.render.palette import AMBER, GREEN, RED, VIOLET, WHITE
from edge.render.rule_marks import cage_shapes, draw_rules
from edge.render.screen import cell_marks
from edge.render.screen.sight import Board
from edge.render.screen.style import BACKGROUND, INK, MUTED, PAPER, PEN, fill, write_symbol
from edge.render.shapes import border, note_place
from edge.vision.types import Floats

_THIN_LINE: Colour = (200, 190, 184)
_EXTRA_HOUSE: Colour = (240, 228, 220)
_NOTE: Colour = (125, 112, 105)
_LABEL_PX = 15  # The font of the row and column numbers on a 720p screen.

# These sizes are in cells.
_FONT = 0.72
_SUM_FONT = 0.28
_SUM_INSET = 0.045
_CROWDED_FONT = 0.62  # For numbers of two digits, and beside a cage's sum.
_HEAVY_LINE = 0.05
_FRAME = 0.06
_BADGE = 0.2


class Window(NamedTuple):
    """The rows and columns of a grid that are shown, counted from 0."""

    rows: range
    columns: range

    def holds(self, cells: Iterable[Cell]) -> bool:
        return all(cell.row - 1 in self.rows and cell.col - 1 in self.columns for cell in cells)


class Margins(NamedTuple):
    """The room, in cells, that clues outside the grid need."""

    left: int
    top: int
    right: int
    bottom: int


class DrawnBoard:
    """A board drawn on a picture of its own, without the stripes of unseen cells, which come and go with a hand."""

    def __init__(self, board: Board, width: int, height: int, scale: float) -> None:
        self.picture = np.empty((height, width, 3), np.uint8)
        self._grid = grid = board.grid
        self._columns = grid.columns
        self._givens = split_rows(grid.givens)
        self._window = window = _window_for(board)
        self._label_px = max(1, round(_LABEL_PX * scale))
        labels, rim = round(1.4 * self._label_px), round(3 * scale)
        self._margins = margins = _margins_for(grid)
        across = margins.left + len(window.columns) + margins.right
        down = margins.top + len(window.rows) + margins.bottom
        self._side = side = max(1, min((width - labels - rim) // across, (height - labels - rim) // down))
        # Where the grid's own top left corner is, which may be outside the window.
        self._left = (width + labels - rim - side * across) // 2 + side * (margins.left - window.columns.start)
        self._top = (height + labels - rim - side * down) // 2 + side * (margins.top - window.rows.start)
        self._shown = [place for place, given in enumerate(self._givens) if given != GAP and self._is_in_window(place)]
        self._tints = {place: _EXTRA_HOUSE for house in grid.houses if house.role == "extra" for place in house.cells}
        self._tints |= dict.fromkeys(self._places(grid.doubtful), cell_marks.UNCLEAR_TINT)
        self._tints |= dict.fromkeys(self._places(grid.mistakes + grid.conflicts), cell_marks.WRONG_TINT)
        self._draw(board)

    def square(self, place: int) -> tuple[slice, slice]:
        """The pixels of one cell. There are none for a cell outside the window."""
        left, top = self._corner(place)
        side = self._side if self._is_in_window(place) else 0
        return slice(top, top + side), slice(left, left + side)

    def _draw(self, board: Board) -> None:
        grid = board.grid
        across = np.arange(grid.columns + 1, dtype=np.float32) * self._side + self._left
        down = np.arange(grid.rows + 1, dtype=np.float32) * self._side + self._top
        crossings = np.dstack(np.meshgrid(across, down))
        fill(self.picture, BACKGROUND)
        self._draw_paper()
        draw_rules(self.picture, [each for each in cage_shapes(grid) if each.shape == "outline"], crossings, _NOTE)
        self._draw_regions()
        draw_rules(self.picture, grid.shapes, crossings, INK, PAPER)
        self._draw_symbols()
        self._draw_sums()
        self._draw_faults()
        if board.slide:
            draw_slide(self.picture, grid, board.slide, crossings)
        else:
            self._draw_notes(board)
        self._clear_outside_window()
        self._draw_labels()
        if board.asked is not None:
            self._point_at(board.asked)

    def _draw_paper(self) -> None:
        if any(self._margins):
            fill(self.picture[self._extent()], PAPER)
        for place in self._shown:
            left, top = self._corner(place)
            corners = (left, top), (left + self._side, top + self._side)
            cv2.rectangle(self.picture, *corners, self._tints.get(place, PAPER), -1)
            cv2.rectangle(self.picture, *corners, _THIN_LINE, 1)

    def _draw_sums(self) -> None:
        """They are set in the font, which is sharper at so small a size than a shape is, and over a mistake's ring."""
        size = max(1, round(self._side * _SUM_FONT))
        for cage in self._grid.cages:
            place = min(self._places(cage.cells))
            left, top = self._at(place, _SUM_INSET, _SUM_INSET)
            clearing = self.picture[top : top + size, left : left + text_width(str(cage.sum), size) + 2]
            fill(clearing, self._tints.get(place, PAPER))
            write_symbol(clearing, str(cage.sum), size, (clearing.shape[1] // 2, len(clearing) // 2), INK)

    def _draw_regions(self) -> None:
        regions = tuple(house.cells for house in self._grid.houses if house.role == "region")
        width = max(2, round(self._side * _HEAVY_LINE))
        sides = np.rint(_sides_of(regions, self._columns) * self._side + (self._left, self._top)).astype(int)
        starts, ends = sides.min(axis=1) - width // 2, sides.max(axis=1) - width // 2 + width - 1
        for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
            cv2.rectangle(self.picture, start, end, INK, -1)

    def _draw_symbols(self) -> None:
        grid = self._grid
        entries = split_rows(grid.entries)
        answers = split_rows(grid.solution) if grid.solution else [BLANK] * len(entries)
        wrong, unclear = self._places(grid.mistakes), self._places(grid.doubtful)
        size = max(1, round(self._side * (_CROWDED_FONT if grid.cages or len(grid.symbols[-1]) > 1 else _FONT)))
        for place in self._shown:
            middle = self._at(place, 0.5, 0.5)
            if self._givens[place] != BLANK:
                write_symbol(self.picture, self._givens[place], size, middle, INK, round(size / 64))
            elif place in unclear:
                cell_marks.question_mark(self.picture[self.square(place)])
            elif entries[place] != BLANK:
                write_symbol(self.picture, entries[place], size, middle, RED if place in wrong else PEN)
            elif answers[place] != BLANK:
                write_symbol(self.picture, answers[place], size, middle, GREEN)
            if place in wrong:
                cell_marks.ring(self.picture[self.square(place)])
            if place in wrong | unclear and self._givens[place] == BLANK != answers[place]:
                self._badge(place, answers[place], GREEN)

    def _draw_faults(self) -> None:
        """Of the reading: givens that clash or are unclear, and digits and sums that the rules overruled."""
        grid = self._grid
        for place in self._places(grid.conflicts):
            self._frame(place, RED)
        for place in self._places([*grid.repairs, *grid.sum_repairs]):
            self._frame(place, VIOLET)
        for place in self._places(grid.doubtful):
            if self._givens[place] != BLANK:
                self._badge(place, "?", AMBER)

    def _draw_notes(self, board: Board) -> None:
        grid = board.grid
        entries = split_rows(grid.entries)
        unclear = self._places(grid.doubtful)
        for place, symbols in board.notes.items():
            if grid.solution or entries[place] != BLANK or place in unclear:
                continue
            for symbol in symbols:
                (x, y), room = note_place(place, grid.symbols.index(symbol) + 1, self._columns, grid.symbols)
                middle = round(self._left + x * self._side), round(self._top + y * self._side)
                write_symbol(self.picture, symbol, max(1, round(0.95 * room * self._side)), middle, _NOTE)

    def _extent(self, rim: int = 0) -> tuple[slice, slice]:
        """The pixels of the window with its margins."""
        (rows, columns), margins, side = self._window, self._margins, self._side
        top, bottom = (self._top + side * row for row in (rows.start - margins.top, rows.stop + margins.bottom))
        left, right = (self._left + side * at for at in (columns.start - margins.left, columns.stop + margins.right))
        return slice(max(0, top - rim), bottom + rim), slice(max(0, left - rim), right + rim)

    def _clear_outside_window(self) -> None:
        rows, columns = self._extent(rim=max(2, round(self._side * _HEAVY_LINE)))
        for area in (self.picture[: rows.start], self.picture[rows.stop :]):
            fill(area, BACKGROUND)
        for area in (self.picture[:, : columns.start], self.picture[:, columns.stop :]):
            fill(area, BACKGROUND)

    def _draw_labels(self) -> None:
        """Numbers along the top and the left. Those of a samurai count within each of its grids, as its hints do."""
        shown = set(self._shown)
        reach = round(0.85 * self._label_px)
        labels = {}  # By the row and column of the spot, where a row's number and a column's may meet.
        for house in (house for house in self._grid.houses if shown.issuperset(house.cells)):
            for number, place in enumerate(sorted(house.cells), 1):
                row, column = divmod(place, self._columns)
                if house.role == "row" and place - self._columns not in shown:
                    x, y = self._at(place, 0.5, -self._margins.top)
                    labels[row - 1, column] = number, (x, y - reach)
                elif house.role == "column" and (column == 0 or place - 1 not in shown):
                    x, y = self._at(place, -self._margins.left, 0.5)
                    labels[row, column - 1] = number, (x - reach, y)
        for number, middle in labels.values():
            write_symbol(self.picture, str(number), self._label_px, middle, MUTED)

    def _point_at(self, place: int) -> None:
        """All but this cell is dimmed."""
        kept = self.picture[self.square(place)].copy()
        cv2.addWeighted(self.picture, 0.55, np.full_like(self.picture, BACKGROUND), 0.45, 0, dst=self.picture)
        self.picture[self.square(place)] = kept
        width = max(2, round(self._side * _FRAME * 1.5))
        cv2.rectangle(self.picture, self._at(place, 0, 0), self._at(place, 1, 1), AMBER, width, cv2.LINE_AA)

    def _frame(self, place: int, colour: Colour) -> None:
        corners = self._at(place, 0.08, 0.08), self._at(place, 0.92, 0.92)
        cv2.rectangle(self.picture, *corners, colour, max(1, round(self._side * _FRAME / 2)))

    def _badge(self, place: int, symbol: str, colour: Colour) -> None:
        middle = self._at(place, 1 - _BADGE, _BADGE)
        cv2.circle(self.picture, middle, round(self._side * _BADGE), colour, -1, cv2.LINE_AA)
        write_symbol(self.picture, symbol, max(1, round(self._side * _BADGE * 1.6)), middle, WHITE)

    def _places(self, cells: Iterable[Cell]) -> set[int]:
        return {cell.index_in(self._columns) for cell in cells}

    def _is_in_window(self, place: int) -> bool:
        row, column = divmod(place, self._columns)
        return row in self._window.rows and column in self._window.columns

    def _corner(self, place: int) -> tuple[int, int]:
        return self._at(place, 0, 0)

    def _at(self, place: int, across: float, down: float) -> tuple[int, int]:
        """The pixel at these shares of a cell's width and height."""
        row, column = divmod(place, self._columns)
        return self._left + round((column + across) * self._side), self._top + round((row + down) * self._side)


@lru_cache(maxsize=2)
def _sides_of(regions: tuple[tuple[int, ...], ...], columns: int) -> Floats:
    """(sides, 2 ends, x and y), in cells."""
    return np.array([side for cells in regions for side in border(cells, columns)]).reshape(-1, 2, 2)


def _margins_for(grid: Grid) -> Margins:
    points = [point for shape in grid.shapes for point in shape.points]
    beyond = [(x < 0, y < 0, x > grid.columns, y > grid.rows) for x, y in points]
    return Margins(*(any(point[edge] for point in beyond) for edge in range(4)))


def _window_for(board: Board) -> Window:
    """The whole puzzle; but a hint that stays within one grid of a samurai gets that grid alone, and so larger."""
    grid = board.grid
    marked = _marked_cells(board.slide) if board.slide else []
    whole = Window(range(grid.rows), range(grid.columns))
    return next((window for window in _square_grids(grid) if marked and window.holds(marked)), whole)


def _marked_cells(slide: Slide) -> list[Cell]:
    cells = [cell for group in slide.houses + slide.clues for cell in group] + slide.cells + slide.ringed
    return [*cells, *slide.pattern, *slide.removes, *([slide.place] if slide.place else [])]


def _square_grids(grid: Grid) -> list[Window]:
    """Each square whose rows are all houses."""
    size = len(grid.symbols)
    starts = {divmod(min(house.cells), grid.columns) for house in grid.houses if house.role == "row"}
    squares = [Window(range(row, row + size), range(column, column + size)) for row, column in sorted(starts)]
    return [square for square in squares if all((row, square.columns.start) in starts for row in square.rows)]
