"""Symbols that a grid's size does not allow, and lines that run out of the picture."""

import cv2
import numpy as np
import pytest

from edge.cli.reports import for_people
from edge.contract.grid import Cell, Correction
from edge.contract.summary import describe
from edge.puzzle.layout import with_digits
from edge.reading.correction import correct
from edge.reading.pipeline import scan_image
from edge.render.handwriting import written_number
from edge.render.page import CELL, draw_page, page_crossings
from tests.support.photos import photo
from tests.support.puzzles import generated, known_grid

SMALL = generated(size=4)


def cut_out(puzzle, givens, top, left, rows, columns, rim):
    crossings = page_crossings(puzzle.rules.layout).astype(int)
    (x0, y0), (x1, y1) = crossings[top, left] - rim, crossings[top + rows, left + columns] + rim
    return draw_page(givens, puzzle.rules)[y0:y1, x0:x1].copy()


def written_in(page, layout, cell, digit, seed):
    left, top = page_crossings(layout)[divmod(cell, layout.columns)].astype(int)
    ink = written_number(str(digit), CELL, np.random.default_rng(seed))[..., None] / 255
    under = page[top : top + CELL, left : left + CELL]
    under[:] = under * (1 - ink) + ink * (150, 60, 30)


@pytest.mark.parametrize("rim", [CELL // 8, CELL // 3])
def test_cells_of_a_classic_that_happen_to_be_a_sound_4_x_4_are_only_a_part(rim):
    classic = generated()
    places = [(1 + row) * 9 + 1 + column for row, column in np.ndindex(4, 4)]
    givens = with_digits(classic.rules.layout.blank, zip(places, SMALL.givens, strict=True))
    result = scan_image(cut_out(classic, givens, 1, 1, 4, 4, rim))
    assert (result.status, result.reason_code) == ("unreadable", "part_only")


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("size", "rows", "columns"), [(9, 4, 4), (9, 6, 6), (6, 4, 6), (6, 4, 4)])
def test_no_part_of_a_puzzle_is_solved(seed, size, rows, columns):
    puzzle = generated(seed=seed, size=size)
    top, left = seed % (size - rows + 1), 0 if size == columns else 1
    result = scan_image(cut_out(puzzle, puzzle.givens, top, left, rows, columns, seed * CELL // 30))
    assert result.status in ("unreadable", "no_grid")


@pytest.mark.parametrize("digit", "56789")
def test_a_printed_symbol_outside_the_alphabet_is_never_rounded_to_one_within(digit):
    cell = SMALL.givens.index(0)
    page = draw_page(SMALL.givens, SMALL.rules)
    classic = generated()
    donor = cut_out(classic, (int(digit),) * 81, 1, 1, 1, 1, -6)
    left, top = page_crossings(SMALL.rules.layout)[divmod(cell, 4)].astype(int) + 6
    page[top : top + len(donor), left : left + len(donor)] = donor
    assert scan_image(page).reason_code == "part_only"


def finished_but_for(puzzle, cell, digit, seed):
    page = draw_page(puzzle.givens, puzzle.rules)
    for place, right in enumerate(puzzle.solution):
        if not puzzle.givens[place]:
            written_in(page, puzzle.rules.layout, place, digit if place == cell else right, seed + place)
    return cv2.GaussianBlur(photo(page), (0, 0), 0.8)


def test_a_written_symbol_outside_the_alphabet_is_a_mistake_nine_times_in_ten_and_never_passes():
    cases = [(4, digit) for digit in (5, 6, 7, 8, 9)] + [(6, digit) for digit in (7, 8, 9)] + [(8, 9), (9, 0)]
    marked = 0
    for seed, (size, digit) in enumerate(cases * 2):
        puzzle = generated(size=size)
        cell = [place for place, given in enumerate(puzzle.givens) if not given][seed % 5]
        (grid,) = scan_image(finished_but_for(puzzle, cell, digit, seed)).grids
        assert grid.solution == known_grid(puzzle).solution
        assert Cell.at(cell, size) in grid.mistakes + grid.doubtful
        marked += grid.mistakes == [Cell.at(cell, size)]
    assert marked >= 0.9 * 2 * len(cases)


def test_it_stays_a_mistake_until_that_cell_is_corrected():
    first, second = [Cell.at(place, 4) for place, given in enumerate(SMALL.givens) if not given][:2]
    result = scan_image(finished_but_for(SMALL, first.index_in(4), 5, 0))
    assert describe(result).endswith("1 mistake")
    assert f"{first.name} has a symbol that this puzzle does not use" in for_people(result)

    def corrected(cell):
        return correct(result, [Correction(cell.row, cell.col, SMALL.solution[cell.index_in(4)], "entry")]).grids[0]

    assert (corrected(second).mistakes, corrected(first).mistakes) == ([first], [])
