"""Pages that a pen has been at: digits struck out and mended, and writing as neat and black as the print."""

from collections import Counter

import cv2
import numpy as np
import pytest

from edge.contract.grid import Cell
from edge.puzzle.layout import with_digits
from edge.puzzle.solver import solve
from edge.reading.pipeline import scan_image
from edge.render.page import CELL
from models.training.contents import Content
from models.training.pages.canvas import CENTRE, Canvas
from models.training.pages.lettering import Pen
from models.training.writers import Hand
from tests.support.photos import CROSSINGS, LAYOUT, PUZZLE, box, page, photo
from tests.support.puzzles import generated

EMPTY = [cell for cell in LAYOUT.cells if not PUZZLE.givens[cell]]
SKIN = (120, 150, 205)


class Player:
    """Someone whose hand is drawn stroke by stroke, with a page from `generate`'s renderer."""

    def __init__(self, seed, givens=PUZZLE.givens, is_neat=False):
        rng = np.random.default_rng(seed)
        self.sheet = page(givens)
        left, top = CROSSINGS[0, 0].astype(int) - CELL
        self.canvas = Canvas(Content(PUZZLE.rules, givens), np.zeros(3), CELL)
        self.canvas.image = self.sheet[top:, left:]
        self.pen = Pen(rng, Hand(rng, "builtin", None), np.array([110, 50, 30]))
        self.pen.size = 0.6
        if is_neat:
            self.pen.imitate(0.55, np.full(3, 25))

    def write(self, cells, digits):
        for cell in cells:
            self.pen.write_digit(self.canvas, digits[cell], cell)

    def mend(self, cell, old, new):
        self.pen.write_digit(self.canvas, old, cell)
        self.pen.strike_out(self.canvas, cell, self.pen.size, CENTRE)
        self.pen.write_beside(self.canvas, new, cell, self.pen.size)


def verdict_on_mending(seed, is_right):
    player = Player(seed)
    cell = EMPTY[20 + seed]
    right = PUZZLE.solution[cell]
    wrong = (right + seed % 8) % 9 + 1
    old, new = (wrong, right) if is_right else (right, wrong)
    player.write(EMPTY[:12], PUZZLE.solution)
    player.mend(cell, old, new)
    (grid,) = scan_image(photo(player.sheet)).grids
    assert grid.status == "solved"
    if Cell.at(cell) in grid.doubtful + grid.mistakes:
        return "mistake" if Cell.at(cell) in grid.mistakes else "doubtful"
    return "right" if LAYOUT.from_rows(grid.entries)[cell] == right else "empty"


def test_the_digit_beside_a_crossing_out_counts_and_is_never_accused():
    verdicts = Counter(verdict_on_mending(seed, is_right=True) for seed in range(20))
    assert verdicts["right"] >= 12
    assert not verdicts["mistake"]


def test_a_right_digit_that_is_struck_out_for_a_wrong_one_never_passes():
    assert "right" not in {verdict_on_mending(seed, is_right=False) for seed in range(20)}


def needed_given():
    """One without which the puzzle has several solutions."""
    given = (cell for cell in LAYOUT.cells if PUZZLE.givens[cell])
    return next(cell for cell in given if not solve(with_digits(PUZZLE.givens, [(cell, 0)]), PUZZLE.rules).solution)


@pytest.mark.parametrize("seed", range(6))
def test_neat_black_writing_does_not_settle_an_ambiguous_puzzle(seed):
    givens = with_digits(PUZZLE.givens, [(needed_given(), 0)])
    player = Player(seed, givens, is_neat=True)
    player.write([needed_given(), *EMPTY[:: 1 + seed * 3]], PUZZLE.solution)
    assert scan_image(photo(player.sheet)).status in ("ambiguous", "unreadable")


@pytest.mark.parametrize("seed", range(3))
def test_a_sudoku_x_that_is_neatly_filled_in_as_a_classic_is_not_finished(seed):
    puzzle = generated("diagonal", level="hard")
    other = next(each for each in solve(puzzle.givens, PUZZLE.rules).examples if each != puzzle.solution)
    player = Player(seed, puzzle.givens, is_neat=True)
    player.write([cell for cell in LAYOUT.cells if not puzzle.givens[cell]], other)
    assert scan_image(photo(player.sheet)).status in ("ambiguous", "unreadable")


def test_a_cell_that_lies_wholly_under_a_finger_is_unseen_and_not_blank():
    sheet = page()
    rows, columns = box(36)
    middle = (rows.start + rows.stop) // 2
    cv2.line(sheet, (0, middle), (columns.stop, middle), SKIN, int(1.5 * CELL))
    (grid,) = scan_image(photo(sheet)).grids
    assert Cell.at(36) in grid.unseen


@pytest.mark.parametrize("cell", [3, 18, 44, 77])
def test_a_fingertip_that_reaches_one_cell_at_the_edge_hides_it(cell):
    sheet = page()
    tip = np.array([(each.start + each.stop) // 2 for each in box(cell)[::-1]])
    outwards = tip - CROSSINGS.mean(axis=(0, 1))
    cv2.line(sheet, tip.tolist(), (tip + 3 * outwards).astype(int).tolist(), SKIN, int(0.8 * CELL))
    (grid,) = scan_image(photo(sheet)).grids
    assert Cell.at(cell) in grid.unseen


@pytest.mark.parametrize("seed", range(6))
def test_a_neat_slip_does_not_stand_in_for_a_given_under_a_finger(seed):
    hidden = needed_given()
    visible = with_digits(PUZZLE.givens, [(hidden, 0)])
    other = next(each for each in solve(visible, PUZZLE.rules).examples if each != PUZZLE.solution)
    player = Player(seed, is_neat=True)
    player.write([cell for cell in EMPTY if other[cell] != PUZZLE.solution[cell]][:3], other)
    cv2.circle(player.sheet[box(hidden, -CELL // 2)], (CELL, CELL), int(0.55 * CELL), SKIN, -1)
    assert scan_image(photo(player.sheet)).status != "solved"
