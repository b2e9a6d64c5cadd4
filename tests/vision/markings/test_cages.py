"""A killer's cages and sums, in each way of drawing them, and what the arithmetic mends."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from edge.contract.grid import Cell, SumRepair
from edge.puzzle.rules import Cage, House
from edge.puzzle.variants import rules_for, with_constraints
from edge.reading.pipeline import scan_image
from edge.render.page import draw_page
from edge.render.scene import Pose, photograph, played
from edge.render.shapes import border
from tests.support.markings import WHITE, Sheet
from tests.support.puzzles import generated, known_grid

PUZZLE = generated("killer", 1, "medium")
CAGES = PUZZLE.rules.cages
TINTS = [(255, 225, 200), (200, 245, 255), (205, 240, 200), (225, 205, 250), (235, 235, 235), (250, 250, 170)]


def with_sums(sheet, sign="", cages=CAGES):
    for cage in cages:
        y, x = divmod(cage.cells[0], 9)
        sheet.text(f"{cage.total}{sign}", (x + 0.3 + 0.08 * len(sign), y + 0.24), 0.17)
    return sheet


def solid_insets():
    sheet = Sheet(PUZZLE.givens, rules_for())
    for cage in CAGES:
        for side in border(cage.cells, 9, 0.08):
            sheet.line(side, (170, 90, 40), 1)
    return with_sums(sheet)


def heavy_borders(sign=""):
    outlines = tuple(House("a cage", "region", cage.cells) for cage in CAGES)
    return with_sums(Sheet(PUZZLE.givens, replace(rules_for(), houses=outlines)), sign)


def colours():
    sheet = Sheet(PUZZLE.givens, rules_for())
    used = {}
    for cage in CAGES:
        beside = {used.get(near) for cell in cage.cells for near in PUZZLE.rules.layout.neighbours(cell)}
        tint = next(tint for tint in TINTS if tint not in beside)
        used |= dict.fromkeys(cage.cells, tint)
        sheet.tint(cage.cells, tint)
    return with_sums(sheet)


def without_sum(sheet, cage):
    y, x = divmod(cage.cells[0], 9)
    cv2.rectangle(sheet.image, sheet.at(x + 0.06, y + 0.06), sheet.at(x + 0.5, y + 0.36), WHITE, -1)
    return sheet


@pytest.mark.parametrize("draw", [solid_insets, heavy_borders, colours])
def test_other_ways_of_drawing_cages(draw):
    best = draw().read(thorough=False).candidates[0]
    assert best.rules == PUZZLE.rules
    assert best.chance > 0.9


@pytest.mark.parametrize("turn", [7, 95, 184, 262])
def test_a_photo_with_no_givens_is_turned_upright_by_its_sums(turn):
    puzzle = next(each for seed in range(20) if not any((each := generated("killer", seed, "expert")).givens))
    [grid] = scan_image(photograph(draw_page(puzzle.givens, puzzle.rules), Pose(turn, 12, 0.9))).grids
    expected = known_grid(puzzle)
    assert (grid.status, grid.cages, grid.solution) == ("solved", expected.cages, expected.solution)


def test_a_given_in_a_cage_of_its_own_needs_no_sum():
    pairs = [cage for cage in CAGES if len(cage.cells) == 2][::3]
    bare = [cell for cage in pairs for cell in cage.cells]
    cages = [cage for cage in CAGES if cage not in pairs]
    outlines = [
        House("a cage", "region", cells) for cells in [cage.cells for cage in cages] + [(cell,) for cell in bare]
    ]
    givens = tuple(digit if cell in bare else PUZZLE.givens[cell] for cell, digit in enumerate(PUZZLE.solution))
    sheet = with_sums(Sheet(givens, replace(rules_for(), houses=tuple(outlines))), cages=cages)
    [grid] = scan_image(sheet.image).grids
    assert len(bare) >= 4 and not grid.sum_repairs
    assert grid.solution == known_grid(PUZZLE).solution
    assert [cage.sum for cage in grid.cages] == [cage.total for cage in cages]


def test_a_players_entries_do_not_hide_the_cages():
    reading = Sheet(PUZZLE.givens, PUZZLE.rules, played(PUZZLE, 45)).read(thorough=False)
    assert reading.candidates[0].rules == PUZZLE.rules


def test_a_dark_theme():
    sheet = Sheet(PUZZLE.givens, PUZZLE.rules)
    [grid] = scan_image(255 - sheet.image).grids
    assert grid.cages == known_grid(PUZZLE).cages


def test_a_killer_whose_givens_alone_solve_it_is_still_a_killer():
    givens = tuple(digit * (cell % 5 > 0) for cell, digit in enumerate(PUZZLE.solution))
    assert Sheet(givens, PUZZLE.rules).read(thorough=False).candidates[0].rules == PUZZLE.rules


def test_one_lost_sum_follows_from_the_total_and_is_disclosed():
    cage = CAGES[7]
    best = without_sum(Sheet(PUZZLE.givens, PUZZLE.rules), cage).read().candidates[0]
    place = Cell.at(cage.cells[0])
    assert best.rules == PUZZLE.rules
    assert best.sum_repairs == (SumRepair(place.row, place.col, 0, cage.total),)


def test_two_lost_sums_leave_no_reading_likely():
    one, *_, other = [cage for cage in CAGES if len(cage.cells) == 2 and 8 <= cage.total <= 12]
    reading = without_sum(without_sum(Sheet(PUZZLE.givens, PUZZLE.rules), one), other).read()
    assert all(each.chance < 0.6 for each in reading.candidates)
    assert {one.cells[0], other.cells[0]} <= set(reading.doubtful)


def test_lost_sums_side_by_side_give_the_true_answer_or_none():
    one, other = [cage for cage in CAGES if len(cage.cells) == 2 and 8 <= cage.total <= 12][:2]
    [grid] = scan_image(without_sum(without_sum(Sheet(PUZZLE.givens, PUZZLE.rules), one), other).image).grids
    assert grid.status == "unreadable" or (grid.solution == known_grid(PUZZLE).solution and grid.sum_repairs)


def test_cages_may_leave_cells_free():
    rules = replace(PUZZLE.rules, constraints=tuple(cage for cage in CAGES if cage.cells[0] < 27))
    assert Sheet(PUZZLE.givens, rules).read().candidates[0].rules == rules


def test_a_misprinted_sum_is_not_mended_into_another_puzzle():
    cages = (Cage(CAGES[0].total + 1, CAGES[0].cells), *CAGES[1:])
    [grid] = scan_image(draw_page(PUZZLE.givens, replace(PUZZLE.rules, constraints=cages))).grids
    assert grid.solution in (None, known_grid(PUZZLE).solution)
    assert grid.status == "unreadable" or grid.sum_repairs


def test_from_too_far_the_advice_is_about_the_sums():
    page = draw_page(PUZZLE.givens, PUZZLE.rules)
    far = cv2.GaussianBlur(cv2.resize(page, None, fx=0.24, fy=0.24, interpolation=cv2.INTER_AREA), (0, 0), 0.6)
    [grid] = scan_image(np.pad(far, ((60, 60), (60, 60), (0, 0)), "edge")).grids
    assert (grid.status, grid.reason_code) == ("unreadable", "sums_too_small")


def test_a_kenken_is_not_taken_for_a_killer():
    reading = heavy_borders("x").read()
    assert "cages with arithmetic signs" in reading.unknown_marks
    assert not reading.shown.cages


def test_a_killer_with_shaded_diagonals_has_both_rules():
    reading = Sheet(PUZZLE.givens, replace(rules_for("diagonal"), constraints=CAGES)).read()
    assert reading.shown == with_constraints(rules_for("diagonal"), CAGES)
    assert not reading.unknown_marks
