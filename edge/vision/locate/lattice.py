"""A grid's place in a picture, and how a rough guess becomes one."""

from dataclasses import dataclass

from edge.vision.arrays import median
from edge.vision.flatten import cell_size, centres_of
from edge.vision.locate import boards, samurai
from edge.vision.locate.boxes import fit_boxes
from edge.vision.locate.extent import Extent
from edge.vision.locate.ridges import Lines
from edge.vision.locate.settling import (
    FOUND_SUPPORT,
    GROWING_SUPPORT,
    LEAST_SUPPORT,
    MOST_UNEVEN,
    SETTLED_CELLS,
    WHOLE_SUPPORT,
    Fit,
    better_of_unbent,
    fit_in_place,
    is_plausible,
    settle,
)
from edge.vision.locate.sheet import window
from edge.vision.locate.snapping import Picture, Ruling, snap, within
from edge.vision.types import Floats

__all__ = ["LEAST_SUPPORT", "Lattice", "fit", "outside"]

CLASSIC_SIDE = 9  # The likeliest size, for when the picture does not tell.
SUDOKU_SIDES = (4, 6, 8, 9, 10, 12, 16, samurai.SIDE)
SMALLEST_SIDE = 4
LARGEST_SIDE = 16  # But for a samurai.

# These are shares of the inner segments.
SHADED_SUPPORT = 0.9
GO_SUPPORT = 0.65
BOXES_SUPPORT = 0.5  # With less, a grid whose boxes fit is not tried in other ways.

STRAY_SHARE = 0.3  # Of the depth of a lattice's own lines, for one through its cells to count.
GO_SIDE = 18
GO_MARGIN_CELLS = 3


@dataclass(frozen=True, eq=False)
class Lattice:
    """A square grid of any size in a picture. A samurai is one lattice of 21 x 21 places, with gaps."""

    crossings: Floats  # (rows + 1, columns + 1, 2); they run on through the gaps.
    support: float  # The share of the inner lines that was seen.
    light_lines: bool = False
    gaps: frozenset[int] = frozenset()  # Places that hold no cell, counted row by row as in `Layout.gaps`.
    is_part: bool = False  # Whether it belongs to a larger puzzle, whose whole was not found.
    is_neat: bool = True  # Whether its cells are even, and its lines end at its border.
    is_boxed: bool = False  # Whether it was placed by the borders of its boxes alone.
    board_share: float = 0  # If it lies on a board game or a crossword: about how much of that it covers.
    glyphs: Floats | None = None  # If it was found by its digits: where they stand, which may be unevenly.

    @property
    def rows(self) -> int:
        return len(self.crossings) - 1

    @property
    def columns(self) -> int:
        return int(self.crossings.shape[1]) - 1


def fit(picture: Picture, guess: Floats, is_hasty: bool = False, may_be_boxes: bool = True) -> Lattice | None:
    """The grid at or near `guess`, if there is one. It has the guess's cells, but may have more or fewer.

    A hasty guess, which cost nothing to make, is dropped unless it is nearly right.
    """
    if len(guess) > samurai.SIDE:
        corner = fit_in_place(picture, guess[: samurai.GRID_SIDE + 1, : samurai.GRID_SIDE + 1])
        return (
            (_go_board(picture, Fit(corner, Extent(corner))) or _samurai(picture, corner, (0, 0))) if corner else None
        )
    if not is_plausible(guess, picture.grey.shape):
        return None
    first = snap(picture, guess)
    if first.support >= SHADED_SUPPORT:
        return _by_cells(picture, first, guess)
    boxed = _by_boxes(picture, first, guess) if may_be_boxes and first.size in SUDOKU_SIDES else None
    if boxed and boxed.is_neat and not BOXES_SUPPORT < boxed.support < FOUND_SUPPORT:
        return boxed
    if is_hasty:
        return None
    grid = _by_cells(picture, first, guess)
    return grid if not boxed or (grid and grid.is_neat and grid.support >= SHADED_SUPPORT) else boxed


def _by_boxes(picture: Picture, first: Ruling, guess: Floats) -> Lattice | None:
    if not (boxed := fit_boxes(picture, guess, first)):
        return None
    ruling = boxed.ruling
    if ruling.unevenness > MOST_UNEVEN or samurai.corner_of(ruling):
        return None
    if ruling.support > LEAST_SUPPORT:  # There are cell lines after all, and the page may be bent.
        finer = snap(picture, ruling.crossings)
        ruling = finer if finer.support >= max(min(ruling.support, WHOLE_SUPPORT), SHADED_SUPPORT) else ruling
    return Lattice(ruling.crossings, _support_with_edges(picture, ruling), is_neat=boxed.is_framed, is_boxed=True)


def _by_cells(picture: Picture, first: Ruling, guess: Floats) -> Lattice | None:
    """A lattice larger than `LARGEST_SIDE` that is no samurai is followed no further, and is given as a part."""
    found = settle(picture, guess, first)
    while found and (smaller := found.extent.shrunk()):
        found = settle(picture, window(found.ruling.crossings, *smaller)) if smaller.cells >= SMALLEST_SIDE else None
    if found and (board := _go_board(picture, found)):
        return board
    if found:
        found = better_of_unbent(picture, found)
    while found:
        corner = samurai.corner_of(found.ruling)
        if corner and not _has_stones(picture, found) and (whole := _samurai(picture, found.ruling, corner)):
            return whole
        if not (larger := _grown(picture, found)):
            break
        found = larger
    if found and found.ruling.size != CLASSIC_SIDE:
        found = _drawn_in_pen(picture, found) or found
    return _lattice(picture, found) if found and found.is_grid else None


def _lattice(picture: Picture, found: Fit) -> Lattice | None:
    ruling = found.ruling
    if samurai.are_its_boxes(ruling):
        return Lattice(ruling.crossings, ruling.support, gaps=samurai.BOX_GAPS)
    if ruling.size != CLASSIC_SIDE:
        flat = boards.small_view(picture.grey, ruling.crossings)
        is_crossword = ruling.size not in SUDOKU_SIDES and boards.is_crossword(flat)
        if ruling.size > LARGEST_SIDE or is_crossword or boards.is_chequered(flat):
            return Lattice(ruling.crossings, ruling.support, board_share=1)
    is_part = found.extent.ways_on == 2 or _misses_lines(ruling)
    if not (found.is_neat and ruling.support > GROWING_SUPPORT) and _has_stones(picture, found):
        return _go_board(picture, found)
    return Lattice(ruling.crossings, _support_with_edges(picture, ruling), is_part=is_part, is_neat=found.is_neat)


def _misses_lines(ruling: Ruling) -> bool:
    """Whether a small lattice lacks lines of its own, while others run through its cells: it has the wrong count."""
    if ruling.size >= CLASSIC_SIDE or ruling.support >= SHADED_SUPPORT:
        return False
    return ruling.stray_depth() > STRAY_SHARE * float(median(ruling.usual.ravel()))


def _go_board(picture: Picture, found: Fit) -> Lattice | None:
    """Only where that is plain: digits and shaded cells, too, lie on the crossings of a guess that is astray."""
    ruling = found.ruling
    if ruling.support < (LEAST_SUPPORT if found.extent.ways_on == 2 else GO_SUPPORT):
        return None
    if (found.is_neat and ruling.support > GROWING_SUPPORT) or not _has_stones(picture, found):
        return None
    return Lattice(ruling.crossings, ruling.support, board_share=min(ruling.size / GO_SIDE, 1) ** 2)


def _has_stones(picture: Picture, found: Fit) -> bool:
    """Lines are found where a board is bare, so if they run on, the stones may all lie beyond them."""
    ruling = found.ruling
    if picture.lines is Lines.LIGHT or (ruling.size == CLASSIC_SIDE and ruling.support > FOUND_SUPPORT):
        return False
    margins = (0, GO_MARGIN_CELLS) if found.extent.ways_on else (0,)
    views = (boards.small_view(picture.grey, ruling.crossings, margin) for margin in margins)
    return any(map(boards.has_go_stones, views))


def outside(crossings: Floats, shape: tuple[int, ...]) -> Floats:
    """Which cells, row by row, have their middle out of the picture, or so near its edge that a digit would be cut."""
    return ~within(centres_of(crossings).reshape(-1, 2), shape, 0.15 * cell_size(crossings))


def _grown(picture: Picture, found: Fit) -> Fit | None:
    size = found.ruling.size
    if size > LARGEST_SIDE or not found.extent.ways_on:
        return None
    if size >= CLASSIC_SIDE and found.ruling.support < GROWING_SUPPORT:
        return None
    larger = found.extent.grown()
    grown = settle(picture, window(found.ruling.crossings, *larger)) if larger else None
    # Lines that run on one way only may be those of a keypad, so a classic grid then grows on plain evidence only.
    least = FOUND_SUPPORT if size == CLASSIC_SIDE and found.extent.ways_on == 1 else 0
    return grown if grown and grown.is_grid and grown.ruling.support >= least else None


def _drawn_in_pen(picture: Picture, found: Fit) -> Fit | None:
    inner = found.extent.drawn_in_pen()
    # The inner boxes of a 16 x 16 with no border would pass for an 8 x 8.
    sides = (CLASSIC_SIDE,) if found.ruling.size in SUDOKU_SIDES else SUDOKU_SIDES
    if not inner or inner.cells not in sides or not found.is_grid:
        return None
    return settle(picture, window(found.ruling.crossings, *inner))


def _support_with_edges(picture: Picture, ruling: Ruling) -> float:
    """Beside a shaded cell a thin line is only a step, so a grid that seems to lack some is looked at again."""
    if ruling.support >= SHADED_SUPPORT or picture.lines is Lines.EDGES:
        return ruling.support
    edges = snap(Picture(picture.grey, Lines.EDGES), ruling.crossings)
    return max(ruling.support, edges.support) if edges.move_cells < SETTLED_CELLS else ruling.support


def _samurai(picture: Picture, ruling: Ruling, corner: samurai.Place) -> Lattice | None:
    """The samurai to which these lines belong; or one of its grids as a part, if not all five can be found."""
    grids = samurai.find_grids(ruling, corner, lambda guess: fit_in_place(picture, guess))
    if not grids and ruling.size == samurai.GRID_SIDE and Fit(ruling, Extent(ruling)).is_grid:
        grids = {corner: ruling}  # Only its boxes are ruled, which is too little to find the others by.
    if not grids:
        return None
    support = min(grid.support for grid in grids.values())
    if len(grids) == len(samurai.GRIDS):
        return Lattice(samurai.joined(grids), support, gaps=samurai.GAPS)
    best = max(grids.values(), key=lambda grid: grid.support)
    if len(grids) == 1 and not samurai.is_plainly_joined(best):
        return None
    return Lattice(best.crossings, best.support, is_part=True)
