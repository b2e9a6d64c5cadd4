"""The grids found so far in one picture: which of two rivals stays, and whether to look for more."""

import math

import cv2

from edge.vision.flatten import cell_size, centres_of, corners_of
from edge.vision.locate.lattice import CLASSIC_SIDE, SUDOKU_SIDES, Lattice, outside
from edge.vision.types import Floats, Image

MOST_GRIDS = 30
MOST_OUTSIDE = 2  # Cells that may lie out of the picture in a grid that counts as whole.
FILLS_VIEW = 0.25  # The share of the picture in grids at which the first, coarse search is enough.
CERTAIN_SUPPORT = 0.94  # No other guess is tried for the same place.
GOOD_SUPPORT = 0.75  # No other kind of line is tried.
MOST_OVERLAP = 0.18  # Of the smaller of two grids. Those of a samurai share a ninth.
BOARD_SUPPORT = 0.6  # What the pieces leave to be seen of a board's lines.
SAME_OUTLINE = 0.012  # Of its side.
BOARD_FILLS_VIEW = 0.15
BOXES_SUPPORT = 0.7  # What a grid counts for beside its rivals if its boxes fit.
FRAMED_BOXES_SUPPORT = 0.9  # The same, if its border does too.
SAME_PLACE_CELLS = 0.25
FINER_CELLS = 0.6  # Squared paper has at least two squares to a cell, if it has more than one.
BOX_SHARE = 0.15  # Of a classic grid, with room for a slant.


class Findings:
    """All points are in the picture's full-size pixels."""

    def __init__(self, grey: Image) -> None:
        self._grey = grey
        self._grids: list[Lattice] = []
        self._cut_off: set[Lattice] = set()
        self.outlines: list[Floats] = []
        """The shapes whose cells have been counted."""
        self.places: list[Floats] = []
        """The corners of the grids that need no more guesses."""
        self.boards: list[Floats] = []
        """The outlines of board games and crosswords."""
        self._board_area = 0.0

    def add(self, grid: Lattice) -> bool:
        """Where two grids overlap, the better stays."""
        if outside(grid.crossings, self._grey.shape).sum() > MOST_OUTSIDE:
            self._cut_off.add(grid)
        rivals = [other for other in self._grids if _overlap(grid, other)]
        if any(self._beats(other, grid) for other in rivals):
            return False
        self._grids = [other for other in self._grids if other not in rivals] + [grid]
        if grid.board_share:
            self.add_board(corners_of(grid.crossings), grid.board_share)
        elif _is_certain(grid):
            self.places.append(corners_of(grid.crossings))
        return True

    def add_board(self, corners: Floats, share: float = 1) -> None:
        """`share` is how much of the whole board lies within the corners."""
        self.boards.append(corners)
        self._board_area = max(self._board_area, cv2.contourArea(corners) / share)

    def is_new_outline(self, corners: Floats) -> bool:
        """Notes it too. Each look at the picture sees many of the same shapes."""
        slack_px = SAME_OUTLINE * math.sqrt(cv2.contourArea(corners))
        if any(abs(corners[:, None] - other).max(axis=2).min(axis=1).max() < slack_px for other in self.outlines):
            return False
        self.outlines.append(corners)
        return True

    def add_unruled(self, grid: Lattice) -> None:
        """Digits that stand in rows and columns outweigh doubtful lines, but for lines that agree with them."""
        rivals = [other for other in self._grids if _overlap(grid, other)]
        for other in rivals:
            are_notes = other.rows in SUDOKU_SIDES and _area(other) > 2 * _area(grid)
            is_same = other.rows == grid.rows and _agree(grid, other)
            if are_notes or is_same or (other.is_part and other.rows == grid.rows):
                return
        self._grids = [other for other in self._grids if other not in rivals] + [grid]

    def puzzles(self) -> list[Lattice]:
        grids = [grid for grid in self._grids if not grid.board_share]
        whole = [grid for grid in grids if self._is_whole(grid)]
        return sorted(whole or grids, key=lambda grid: -_area(grid))[: MOST_GRIDS + 1]

    def is_sudoku(self, grid: Lattice) -> bool:
        """As far as its lines tell."""
        is_sound = ((grid.is_boxed and grid.is_neat) or grid.support >= GOOD_SUPPORT) and self._is_whole(grid)
        is_sound &= grid.is_neat or grid.rows >= CLASSIC_SIDE
        return is_sound and grid.rows in SUDOKU_SIDES and not grid.board_share

    @property
    def has_sudoku(self) -> bool:
        return any(map(self.is_sudoku, self._grids))

    @property
    def has_ruled_cells(self) -> bool:
        """In a terminal the rule between two boxes takes a character, so boxes alone do not place the cells."""
        return any(_is_certain(grid) and grid.support >= BOARD_SUPPORT for grid in self._grids)

    @property
    def is_full(self) -> bool:
        return len(self.places) > MOST_GRIDS and sum(map(self._is_whole, self._grids)) > MOST_GRIDS

    @property
    def is_view_taken(self) -> bool:
        """Whether well ruled grids, of any kind, are what the picture is of."""
        ruled = [grid for grid in self._grids if grid.is_boxed or grid.support >= BOARD_SUPPORT]
        area = sum(_area(grid) for grid in ruled if grid not in self._cut_off)
        return bool(area > FILLS_VIEW * self._grey.size)

    @property
    def is_view_filled(self) -> bool:
        """Whether there is no room for another grid as large as those that are certain."""
        return bool(sum(map(cv2.contourArea, self.places)) > self._grey.size / 2)

    @property
    def is_of_a_board(self) -> bool:
        """Whether the picture is mainly of a board game."""
        return bool(self._board_area > BOARD_FILLS_VIEW * self._grey.size)

    def is_complete(self, level: int, is_coarsest: bool) -> bool:
        """Whether a Sudoku has been found, and no smaller one is likely to have been missed beside it."""
        if not self.has_sudoku:
            return self.is_of_a_board and (level == 0 or not is_coarsest)
        # On a page of several, text beside a grid can merge with its outline in the coarsest look.
        return level == 0 or not is_coarsest or (self.is_view_taken and len(self.places) < 2)

    def _is_whole(self, grid: Lattice) -> bool:
        return not grid.is_part and grid not in self._cut_off

    def _beats(self, one: Lattice, other: Lattice) -> bool:
        """Much smaller cells within a classic grid are its notes, or the squares of its paper."""
        fine, coarse = sorted((one, other), key=lambda grid: cell_size(grid.crossings))
        is_classic = coarse.rows == CLASSIC_SIDE and (coarse.is_boxed or _is_certain(coarse)) and self._is_whole(coarse)
        if is_classic and cell_size(fine.crossings) < FINER_CELLS * cell_size(coarse.crossings):
            return one is coarse
        return self._merit(one) >= self._merit(other)

    def _merit(self, grid: Lattice) -> float:
        """Some cells of a grid, or a guess that has slid off the picture, can be as well ruled as the grid itself."""
        doubts = (grid in self._cut_off) + (grid.rows not in SUDOKU_SIDES) + (grid.is_part and not _is_certain(grid))
        doubts += 2 * bool(grid.board_share)
        support = max(grid.support, (FRAMED_BOXES_SUPPORT if grid.is_neat else BOXES_SUPPORT) * grid.is_boxed)
        return support + 0.3 * math.log(grid.rows) + 0.05 * (grid.rows == CLASSIC_SIDE) - 0.15 * doubts


def _is_certain(grid: Lattice) -> bool:
    if grid.rows < CLASSIC_SIDE and not (grid.is_neat and grid.rows in SUDOKU_SIDES):
        return False  # It may be some cells of a larger grid.
    return (grid.is_boxed and grid.is_neat) or grid.support >= CERTAIN_SUPPORT


def _agree(unruled: Lattice, ruled: Lattice) -> bool:
    assert unruled.glyphs is not None
    apart = abs(unruled.glyphs - centres_of(ruled.crossings)).max() / cell_size(ruled.crossings)
    if ruled.support >= GOOD_SUPPORT:
        return bool(apart < SAME_PLACE_CELLS)
    return ruled.is_boxed and bool(apart < SAME_PLACE_CELLS / 2)


def _area(grid: Lattice) -> float:
    return cv2.contourArea(corners_of(grid.crossings))


def _overlap(one: Lattice, other: Lattice) -> bool:
    shared = cv2.intersectConvexConvex(corners_of(one.crossings), corners_of(other.crossings))[0]
    return shared > MOST_OVERLAP * min(_area(one), _area(other))
