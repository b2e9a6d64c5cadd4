"""The sources of guesses. Each takes one look at the picture and yields rough grids, the likeliest first."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import cv2
import numpy as np

from edge.vision.locate import counting
from edge.vision.locate.chess import INNER_SHARE, chess_board
from edge.vision.locate.findings import BOX_SHARE, Findings
from edge.vision.locate.lattice import CLASSIC_SIDE, outside
from edge.vision.locate.levels import level_for, rescaled
from edge.vision.locate.proposals import Shapes, bold_ink_of, grid_within, ink_of
from edge.vision.locate.ridges import Lines
from edge.vision.locate.sheet import window
from edge.vision.types import Floats, Image

BOLD_OUTLINE_SHARE = 0.1  # Of the picture. One this large is tried as a classic grid, whatever its count.
DOUBTFUL_CONTRAST = 0.25  # A less plain count waits until the other sources have had their turn.
MOST_OUTLINES = 5  # That are counted in one look. Each grid found earns two more.


class Guess(NamedTuple):
    crossings: Floats  # In the picture's full-size pixels.
    lines: Lines
    is_hasty: bool = False  # Whether nothing was measured to make it.
    contrast: float = 0  # How plainly its cells were counted.


class Look:
    """One level of the picture, with one kind of line taken for ink."""

    def __init__(self, levels: list[Image], level: int, lines: Lines, findings: Findings, patience: int) -> None:
        """`patience` is how many outlines are counted although no cells show in them."""
        self.patience = patience
        self.levels = levels
        self.level = level
        self.lines = lines
        self.is_coarsest = level == len(levels) - 1
        self.findings = findings
        self.doubtful: list[Guess] = []

    @cached_property
    def shapes(self) -> Shapes:
        return Shapes(self.ink_without_boards(ink_of(self.levels[self.level], self.lines)))

    def ink_without_boards(self, ink: Image) -> Image:
        for corners in self.findings.boards:
            cv2.fillConvexPoly(ink, rescaled(corners, self.level).astype(np.int32), (0,))
        return ink

    @property
    def done(self) -> list[Floats]:
        """The corners, in this level, of the grids that need no more guesses."""
        return [rescaled(corners, self.level) for corners in self.findings.places]

    @property
    def found(self) -> int:
        return len(self.findings.places)

    def is_done(self, points: Floats) -> bool:
        """Whether the middle of these points lies in a place that is found, unless that is far too small for them."""
        points = rescaled(points.reshape(-1, 2), -self.level)
        middle = points.mean(axis=0).tolist()
        places = (*self.findings.places, *self.findings.boards)
        around = [corners for corners in places if cv2.pointPolygonTest(corners, middle, False) >= 0]
        return any(cv2.contourArea(each) > BOX_SHARE * cv2.contourArea(cv2.convexHull(points)) for each in around)


def classic_in_largest(look: Look) -> Iterator[Guess]:
    """Most pictures are of one classic grid, and counting its cells would take nearly as long as fitting it."""
    for outline in islice(look.shapes.outlines(), 1):
        yield Guess(grid_within(rescaled(outline, -look.level), CLASSIC_SIDE), look.lines, is_hasty=True)


def in_outlines(look: Look) -> Iterator[Guess]:
    return _counted(look, look.shapes.outlines())


def off_chess_board(look: Look) -> Iterator[Guess]:
    """This makes no guess, but spares the later sources many."""
    if not look.found and (corners := chess_board(look.levels[look.level])) is not None:
        look.findings.add_board(rescaled(corners, -look.level), INNER_SHARE)
    return iter(())


def in_bold_outline(look: Look) -> Iterator[Guess]:
    if look.findings.is_view_taken or look.found > 2 or look.lines is not Lines.DARK:
        return
    for outline in islice(Shapes(look.ink_without_boards(bold_ink_of(look.levels[look.level]))).outlines(), 1):
        corners = rescaled(outline, -look.level)
        yield from _counted(look, iter([outline]))
        if not look.is_done(outline) and cv2.contourArea(corners) > BOLD_OUTLINE_SHARE * look.levels[0].size:
            yield Guess(grid_within(corners, CLASSIC_SIDE), look.lines, is_hasty=True)


def around_cells(look: Look) -> Iterator[Guess]:
    for centres, grids in () if look.findings.is_view_filled else look.shapes.patches(look.done):
        for crossings in grids:
            if not look.is_done(centres):
                yield Guess(rescaled(crossings, -look.level), look.lines)


def in_doubtful_outlines(look: Look) -> Iterator[Guess]:
    for guess in sorted(look.doubtful, key=lambda guess: -guess.contrast):
        if not look.is_done(rescaled(guess.crossings, look.level)):
            yield guess


def round_middle_box(look: Look) -> Iterator[Guess]:
    """With no outer border, the middle box of a classic grid may be its only closed shape."""
    for corners in () if look.found or look.findings.boards else look.shapes.boxes():
        third = CLASSIC_SIDE // 3
        crossings = window(grid_within(rescaled(corners, -look.level), third), -third, -third, CLASSIC_SIDE)
        if not outside(crossings, look.levels[0].shape).any():
            yield Guess(crossings, look.lines)
            return


def _counted(look: Look, outlines: Iterator[Floats]) -> Iterator[Guess]:
    bare = 0
    for outline in outlines:
        if look.is_done(outline):
            continue
        if bare >= look.patience + look.found and not look.shapes.is_divided(outline):
            continue
        corners = rescaled(outline, -look.level)
        sharp = level_for(look.levels, math.sqrt(cv2.contourArea(corners)), 0.8 * counting.SIDE_PX)
        if not look.findings.is_new_outline(corners):
            continue
        bare += 1
        for count in counting.count_cells(look.levels[sharp], rescaled(corners, sharp), look.lines):
            guess = Guess(grid_within(corners, count.cells), count.lines, contrast=count.contrast)
            if count.contrast < DOUBTFUL_CONTRAST:
                look.doubtful.append(guess)
                continue
            yield guess
            if look.is_done(outline):
                break
        if bare >= MOST_OUTLINES + 2 * look.found:
            return
