"""Finds every grid in a picture: propose, then verify.

The search goes from coarse to fine, since coarse is cheap and sees through blur and noise. It ends as soon as what it
has found explains the picture, or too many of its guesses have come to nothing.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import cv2
import numpy as np

from edge.vision.flatten import cell_size, corners_of
from edge.vision.locate import guesses, samurai
from edge.vision.locate.evening import evenly_round
from edge.vision.locate.findings import MOST_GRIDS, MOST_OUTSIDE, Findings
from edge.vision.locate.glimpse import glimpse
from edge.vision.locate.glyphs import Glyphs, grid_of_glyphs, grids_of_slanted_glyphs
from edge.vision.locate.guesses import Guess, Look
from edge.vision.locate.lattice import LARGEST_SIDE, LEAST_SUPPORT, SUDOKU_SIDES, Lattice, fit
from edge.vision.locate.levels import has_light_marks, is_noiseless, level_for, pyramid, rescaled
from edge.vision.locate.proposals import SMALLEST_OUTLINE_PX
from edge.vision.locate.ridges import Lines
from edge.vision.locate.sheet import squared_up, subdivided, window
from edge.vision.locate.snapping import PITCH_PX, Picture
from edge.vision.types import Floats, Image

__all__ = ["MOST_GRIDS", "MOST_OUTSIDE", "find_grids"]

MOST_MISSES = 9  # Guesses in one picture that give no Sudoku. Each one found earns another.
MOST_MISSES_RUNNING = 2  # The same from one source.
FURTHER_MISSES_ON_SCREENS = 4
FIRST_PATIENCE = 2  # See `Look`.
SURE_CONTRAST = 0.55  # See `counting`.
SAME_GUESS_CELLS = 0.2
GLYPH_SEARCH_PX = 700  # The least length of the picture in which digits are sought.
GLYPH_CONTRAST = 0.35  # Rows and columns of digits give a count at least this plain.
UNRULED_SUPPORT = 0.25  # About that of a grid with only its boxes ruled.
CLOSE_UP_SHARE = 0.3  # Of the picture. A larger outline has been seen well enough.
BOXES_OF = {4: 4, 7: 3}  # A lattice of this side may be just the boxes of another, which have this many cells a side.

Source = Callable[[Look], Iterator[Guess]]


def find_grids(grey: Image) -> list[Lattice]:
    """Largest first. Parts of puzzles, and grids that the frame cuts off, are given only when there is no whole one.

    The list holds one more than `MOST_GRIDS` if the page has too many, so that the caller can say so.
    """
    if min(grey.shape) < SMALLEST_OUTLINE_PX:
        return []
    search = _Search(pyramid(grey))
    search.run()
    search.try_close_up()
    search.try_glyphs()
    grids = search.findings.puzzles()
    return [replace(grid, crossings=squared_up(grid.crossings)) for grid in grids] if search.is_screen else grids


class _Search:
    def __init__(self, levels: list[Image]) -> None:
        self._levels = levels
        self._tried: list[Guess] = []
        self._misses_left = MOST_MISSES
        self._usual = Lines.LIGHT if has_light_marks(levels[-1]) else Lines.DARK
        self.is_screen = is_noiseless(levels[0])
        self.findings = Findings(levels[0])

    def run(self) -> None:
        for look, sources in self._plan():
            for source in sources:
                self._follow(source(look))
            if self._misses_left <= 0 or self.findings.is_complete(look.level, look.is_coarsest):
                return

    def try_close_up(self) -> None:
        """A phone or a card on a desk shows as an outline, in which the grid may be too small and faint to show."""
        grey = self._levels[0]
        findings = self.findings
        if findings.has_sudoku or findings.boards or not findings.outlines:
            return
        left, top, width, height = cv2.boundingRect(max(findings.outlines, key=cv2.contourArea).clip(0))
        part = grey[top : top + height, left : left + width]
        if part.size < CLOSE_UP_SHARE * grey.size and glimpse(part):
            close_up = _Search(pyramid(part))
            close_up.run()
            for grid in close_up.findings.puzzles():
                findings.add(replace(grid, crossings=grid.crossings + np.array([left, top], np.float32)))

    def try_glyphs(self) -> None:
        """Where no well ruled grid was found, its digits may still show one."""
        if self.findings.has_ruled_cells:
            return
        if found := next(self._by_glyphs(), None):
            centres = _standing(found.centres)
            grid = Lattice(evenly_round(centres), UNRULED_SUPPORT, is_part=found.is_part, glyphs=centres)
            self.findings.add_unruled(replace(grid, light_lines=self._usual is Lines.LIGHT))

    def _by_glyphs(self) -> Iterator[Glyphs]:
        """A screenshot is upright. In a photo, the outline that was counted most plainly gives the slant."""
        if self.is_screen:
            level = level_for(self._levels, max(self._levels[0].shape), GLYPH_SEARCH_PX)
            if found := grid_of_glyphs(self._levels[level], self._usual):
                yield Glyphs(rescaled(found.centres, -level), found.is_part)
        plainest = max(self._tried, key=lambda guess: guess.contrast, default=None)
        if plainest and plainest.contrast > GLYPH_CONTRAST and not self.findings.has_sudoku:
            yield from grids_of_slanted_glyphs(self._levels[0], corners_of(plainest.crossings), self._usual)

    def _plan(self) -> Iterator[tuple[Look, tuple[Source, ...]]]:
        """In the order of how often each finds a grid that those before it did not, for what it costs."""
        coarsest = len(self._levels) - 1
        usual = self._usual
        other = Lines.DARK if usual is Lines.LIGHT else Lines.LIGHT

        def look(level: int, lines: Lines, patience: int = 1) -> Look:
            return Look(self._levels, level, lines, self.findings, patience)

        outlines = (guesses.classic_in_largest, guesses.in_outlines, guesses.off_chess_board, guesses.in_bold_outline)
        insides = (guesses.around_cells, guesses.in_doubtful_outlines)
        shapes = (guesses.in_outlines, *insides)
        yield look(coarsest, usual, FIRST_PATIENCE), (*outlines, *insides, guesses.round_middle_box)
        if coarsest:
            yield look(coarsest - 1, usual), shapes
        if self.findings.is_view_taken:
            return
        if coarsest > 2:  # Only a large photo has the detail for a grid that is so small in it.
            yield look(coarsest - 2, usual), shapes
        yield look(coarsest, Lines.EDGES), shapes
        self._misses_left += FURTHER_MISSES_ON_SCREENS * self.is_screen  # Apps draw grids in many ways.
        yield look(coarsest, other), (guesses.in_outlines, guesses.in_doubtful_outlines)
        if coarsest and (self.is_screen or usual is Lines.LIGHT):
            # Small sheets of paper on a dark desk pass for light marks.
            yield look(coarsest - 1, Lines.EDGES if usual is Lines.DARK else Lines.DARK), shapes

    def _follow(self, source: Iterator[Guess]) -> None:
        running = 0
        for guess in source:
            if any(_is_same(guess, other) for other in self._tried):
                continue
            grid = _fitted(self._levels, guess)
            if guess.is_hasty and not grid:
                continue
            self._tried.append(guess)
            is_hit = grid is not None and self.findings.add(grid) and self.findings.is_sudoku(grid)
            running = 0 if is_hit else running + 1
            self._misses_left += 1 if is_hit else -max(1, (grid.rows if grid else 0) // 6)
            if running >= MOST_MISSES_RUNNING + len(self.findings.places) or self._misses_left <= 0:
                return
            if self.findings.is_full or (grid and not is_hit and self.findings.is_of_a_board):
                return


def _is_same(one: Guess, other: Guess) -> bool:
    if one.lines is not other.lines or one.crossings.shape != other.crossings.shape:
        return False
    apart = abs(corners_of(one.crossings)[:, None] - corners_of(other.crossings)).max(axis=2).min(axis=1)
    return bool(apart.max() < SAME_GUESS_CELLS * cell_size(one.crossings))


def _fitted(levels: list[Image], guess: Guess, may_be_boxes: bool = True) -> Lattice | None:
    level = level_for(levels, cell_size(guess.crossings), PITCH_PX)
    picture = Picture(levels[level], guess.lines)
    grid = fit(picture, rescaled(guess.crossings, level), guess.is_hasty, may_be_boxes)
    cells = len(guess.crossings) - 1
    if (not grid or grid.rows < cells) and guess.contrast > SURE_CONTRAST and cells in SUDOKU_SIDES[3:-1]:
        # The lines are plainly where the guess has them, and something that lies over them led the fit astray.
        grid = Lattice(rescaled(guess.crossings, level), LEAST_SUPPORT)
    if not grid:
        return None
    crossings = _standing(rescaled(grid.crossings, -level))
    if not grid.board_share and (parts := BOXES_OF.get(grid.rows)):
        # The inner boxes are the surer, and a fit grows. A samurai is found from a corner.
        boxes = crossings if grid.rows * parts > LARGEST_SIDE else crossings[1:-1, 1:-1]
        finer = _fitted(levels, Guess(subdivided(boxes, parts), guess.lines), may_be_boxes=False)
        if finer and finer.rows == len(boxes[1:]) * parts < grid.rows * parts:  # Heavy lines stopped it.
            whole = window(finer.crossings, -parts, -parts, grid.rows * parts)
            finer = _fitted(levels, Guess(whole, guess.lines), may_be_boxes=False) or finer
        if finer and finer.rows > grid.rows and finer.support >= LEAST_SUPPORT and (finer.gaps or not grid.gaps):
            return finer
        if grid.gaps:
            grid = replace(grid, support=LEAST_SUPPORT, gaps=samurai.GAPS)
            crossings = subdivided(crossings, parts)
    return replace(grid, crossings=crossings, light_lines=guess.lines is Lines.LIGHT)


def _standing(crossings: Floats) -> Floats:
    """Turned so that its rows run as nearly left to right as they can, which is how most puzzles are held."""
    middle = len(crossings) // 2
    across = (crossings[middle, -1] - crossings[middle, 0]).tolist()
    down = (crossings[-1, middle] - crossings[0, middle]).tolist()
    turns = round(math.atan2(down[0] - across[1], across[0] + down[1]) / (math.pi / 2)) % 4
    return np.rot90(crossings, turns).copy() if turns else crossings
