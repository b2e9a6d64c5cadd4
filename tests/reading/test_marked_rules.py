"""Pictures of puzzles with thermometers, arrows, dots and their kin are solved, or else refused."""

import numpy as np
import pytest

from edge.contract.grid import Correction
from edge.puzzle.constraints.borders import XV, ConsecutiveBar, Inequality, WhiteDot
from edge.puzzle.constraints.chess import AntiKnight
from edge.puzzle.constraints.pairwise import neighbouring_pairs
from edge.puzzle.constraints.unmarked_borders import AllBars, AllXV
from edge.puzzle.grids import new_grid, rules_of
from edge.puzzle.layout import with_digits
from edge.puzzle.rules import Cage
from edge.puzzle.setting import MARKED_KINDS
from edge.puzzle.solver import solve
from edge.puzzle.variants import rules_for, stated, with_constraints, with_only
from edge.reading.correction import correct
from edge.reading.marked_rules import has_rival_caption
from edge.reading.pipeline import scan_image
from edge.render.page import draw_page
from edge.render.scene import photograph, played
from tests.support.markings import Sheet
from tests.support.puzzles import generated, needing


def drawn(rules):
    return {each for each in rules.constraints if each.cells}


def marked(puzzle, mark):
    """The mark on every border where the puzzle's solution allows it."""
    digits = puzzle.solution
    pairs = neighbouring_pairs(puzzle.rules.layout)
    return [mark(pair) for pair in pairs if mark().allows(digits[pair[0]], digits[pair[1]], 9)]


def thinned(givens, rules):
    """Without the givens that the rules make needless."""
    for cell in np.flatnonzero(givens).tolist():
        fewer = with_digits(givens, [(cell, 0)])
        givens = fewer if np.count_nonzero(fewer) > 5 and solve(fewer, rules, 100).solution else givens
    return givens


def assert_read(page, rules, solution):
    [grid] = scan_image(page).grids
    assert grid.solution == rules.layout.to_rows(solution)
    assert drawn(rules_of(grid)) == drawn(rules)
    assert not grid.unchecked_marks
    return grid


@pytest.mark.parametrize("kind", MARKED_KINDS)
def test_a_photo_of_each_printed_kind_is_solved(kind):
    puzzle = generated(kind, 1, "medium")
    assert_read(photograph(draw_page(puzzle.givens, puzzle.rules), 1), puzzle.rules, puzzle.solution)


@pytest.mark.parametrize("kind", ["inequality", "xv", "arrow"])
def test_a_page_on_its_side(kind):
    puzzle = generated(kind, 1, "medium")
    assert_read(np.rot90(draw_page(puzzle.givens, puzzle.rules)).copy(), puzzle.rules, puzzle.solution)


@pytest.mark.parametrize("kind", ["kropki", "thermometer"])
def test_a_dark_theme(kind):
    puzzle = generated(kind, 1, "medium")
    assert_read(255 - draw_page(puzzle.givens, puzzle.rules), puzzle.rules, puzzle.solution)


def test_a_slip_on_a_marked_page_is_a_mistake():
    puzzle = generated("thermometer", 1, "medium")
    page = draw_page(puzzle.givens, puzzle.rules, played(puzzle, 12, wrong=1))
    assert len(assert_read(page, puzzle.rules, puzzle.solution).mistakes) == 1


def test_dots_on_a_jigsaw():
    puzzle = generated("jigsaw")
    rules = with_constraints(puzzle.rules, marked(puzzle, WhiteDot))
    assert_read(draw_page(thinned(puzzle.givens, rules), rules), rules, puzzle.solution)


def test_one_cage_among_arrows():
    puzzle = generated("arrow", 1, "medium")
    taken = {cell for arrow in puzzle.rules.constraints for cell in arrow.cells}
    pair = next(pair for pair in neighbouring_pairs(puzzle.rules.layout) if taken.isdisjoint(pair))
    rules = with_constraints(puzzle.rules, [Cage(sum(puzzle.solution[cell] for cell in pair), pair)])
    assert_read(draw_page(puzzle.givens, rules), rules, puzzle.solution)


def test_all_marks_are_taken_to_be_shown_only_where_the_puzzle_needs_it():
    puzzle = generated("xv", 3, "medium")
    marks_alone = with_only(puzzle.rules, drawn(puzzle.rules))
    assert solve(puzzle.givens, marks_alone).status == "ambiguous"
    grid = assert_read(draw_page(puzzle.givens, marks_alone), puzzle.rules, puzzle.solution)
    assert AllXV() in rules_of(grid).constraints
    grid = assert_read(draw_page(thinned(puzzle.solution, marks_alone), marks_alone), puzzle.rules, puzzle.solution)
    assert AllXV() not in rules_of(grid).constraints


def test_signs_with_no_givens_are_not_taken_for_digits():
    puzzle = generated(seed=4)  # Its signs alone leave one solution.
    pairs = [sorted(pair, key=puzzle.solution.__getitem__) for pair in neighbouring_pairs(puzzle.rules.layout)]
    rules = with_constraints(puzzle.rules, [Inequality(tuple(pair)) for pair in pairs])
    blank = rules.layout.blank
    grid = assert_read(photograph(draw_page(blank, rules), 2), rules, puzzle.solution)
    assert grid.givens == grid.entries == rules.layout.to_rows(blank)


def test_bars():
    puzzle = generated()
    rules = with_constraints(puzzle.rules, [*marked(puzzle, ConsecutiveBar), AllBars()])
    assert_read(draw_page(thinned(puzzle.givens, rules), rules), rules, puzzle.solution)


def test_a_caption_that_would_solve_the_puzzle_too_is_a_rival():
    puzzle = needing(AntiKnight(), XV((0, 1), (10,)))
    assert has_rival_caption(puzzle.givens, with_only(puzzle.rules, [*drawn(puzzle.rules), AllXV()]))
    assert not has_rival_caption(puzzle.givens, puzzle.rules)


@pytest.mark.parametrize("kind", ["thermometer", "arrow"])
def test_a_page_that_lacks_a_mark_is_refused_and_mended_by_adding_it(kind):
    puzzle = generated(kind, 1, "medium")
    lost, rest = next(
        (each, rest)
        for each in stated(puzzle.rules)
        if solve(puzzle.givens, rest := with_only(puzzle.rules, drawn(puzzle.rules) - {each})).status == "ambiguous"
    )
    result = scan_image(draw_page(puzzle.givens, rest))
    assert (result.status, result.reason_code) == ("unreadable", "unknown_rules")
    assert drawn(rules_of(result.grids[0])) == drawn(rest)
    addition = new_grid(with_constraints(rules_for(), [lost]), puzzle.givens).constraints
    confirmed = [Correction(at.row, at.col, puzzle.givens[at.index_in(9)]) for at in result.grids[0].doubtful]
    assert correct(result, confirmed, constraints=addition).grids[0].solution == rest.layout.to_rows(puzzle.solution)


def test_a_line_of_another_rule_beside_known_marks_is_refused():
    puzzle = generated("kropki", 1, "medium")
    sheet = Sheet(puzzle.givens, puzzle.rules)
    sheet.line([(2.5, 2.5), (3.5, 3.5), (4.5, 2.5), (5.5, 3.5)], (120, 210, 120), 14)
    assert scan_image(sheet.image).reason_code == "unknown_rules"


def test_marks_that_contradict_the_digits_never_blame_the_puzzle():
    puzzle, other = generated(), generated("thermometer", 1, "medium")
    assert scan_image(draw_page(puzzle.givens, other.rules)).reason_code == "unknown_rules"
