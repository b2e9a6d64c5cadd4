"""Whole scans of apps' screens, where the player's digits are typed too."""

import numpy as np
import pytest

from edge.contract.grid import Cell
from edge.puzzle.layout import merged, with_digits
from edge.puzzle.solver import solve
from edge.puzzle.variants import Plan, rules_for
from edge.reading.pipeline import scan_image
from edge.render.scene import played
from tests.support.photos import LAYOUT, PUZZLE, box, page, screenshot

GIVEN = [cell for cell in LAYOUT.cells if PUZZLE.givens[cell]]
EMPTY = [cell for cell in LAYOUT.cells if not PUZZLE.givens[cell]]
BLUE = (215, 110, 30)
RED = (70, 70, 235)
DARK = {"ink": (235, 235, 235), "paper": (46, 43, 43)}
rows = LAYOUT.to_rows

THEMES = {
    "blue entries": {"inks": dict.fromkeys(EMPTY, BLUE)},
    "grey entries": {"inks": dict.fromkeys(EMPTY, (130, 130, 130))},
    "blue givens": {"inks": dict.fromkeys(GIVEN, BLUE)},
    "shaded givens": {"inks": {}, "papers": dict.fromkeys(GIVEN, (205, 205, 205))},
    "dark": {"inks": dict.fromkeys(EMPTY, (255, 170, 110)), **DARK},
    "dark with darker lines": {"inks": dict.fromkeys(EMPTY, (255, 170, 110)), "lines": (10, 10, 10), **DARK},
}


@pytest.mark.parametrize("theme", THEMES)
def test_typed_entries_are_told_from_givens(theme):
    entries = played(PUZZLE, 12, wrong=1)
    (grid,) = scan_image(screenshot(merged(PUZZLE.givens, entries), **THEMES[theme])).grids
    assert (grid.givens, grid.entries, grid.solution) == (rows(PUZZLE.givens), rows(entries), rows(PUZZLE.solution))
    assert len(grid.mistakes) == 1


SPARSE_GIVENS = "002500400200090007090000060000080000600002000100070000000000000900400300000000000"
SPARSE_REGIONS = "112223333111222343111152243666652443666655543675555448777994488777799988799998888"


@pytest.mark.parametrize("count", [1, 6, 30])
def test_a_jigsaw_with_sixteen_givens_keeps_its_typed_entries_apart(count):
    givens = tuple(map(int, SPARSE_GIVENS))
    rules = rules_for("jigsaw", Plan(regions=tuple(map(int, SPARSE_REGIONS))))
    solution = solve(givens, rules).solution
    typed = [cell for cell in LAYOUT.cells if not givens[cell]][::2][:count]
    entries = with_digits(LAYOUT.blank, [(cell, solution[cell]) for cell in typed])
    screen = page(merged(givens, entries), rules=rules)
    for cell in typed:
        screen[box(cell, 6)] = np.maximum(screen[box(cell, 6)], BLUE)
    (grid,) = scan_image(screen).grids
    assert (grid.givens, grid.entries, grid.solution) == (rows(givens), rows(entries), rows(solution))


def clashes():
    """Pairs of a wrong entry and the given that it repeats, where either alone would make a sound puzzle."""
    for entry in EMPTY:
        for given in sorted(PUZZLE.rules.peers[entry].intersection(GIVEN)):
            if solve(with_digits(PUZZLE.givens, [(given, 0), (entry, PUZZLE.givens[given])]), PUZZLE.rules).solution:
                yield entry, given


@pytest.mark.parametrize("blue", [(255, 170, 110), (255, 125, 70)], ids=["lighter", "as light"])
def test_a_red_given_beside_a_blue_mistake_stays_a_given(blue):
    entry, given = next(clashes())
    digits = with_digits(PUZZLE.givens, [(entry, PUZZLE.givens[given])])
    (grid,) = scan_image(screenshot(digits, {entry: blue, given: RED}, **DARK)).grids
    assert (grid.solution, grid.mistakes) == (rows(PUZZLE.solution), [Cell.at(entry)])


def test_a_red_given_is_never_taken_for_the_entry_in_the_selected_cell():
    pairs = list(clashes())[:6]
    assert pairs
    for entry, given in pairs:
        digits = with_digits(PUZZLE.givens, [(entry, PUZZLE.givens[given])])
        (grid,) = scan_image(screenshot(digits, {given: RED}, {entry: (170, 90, 60)}, **DARK)).grids
        asks = grid.status == "unreadable" and {Cell.at(entry), Cell.at(given)} <= set(grid.doubtful)
        assert asks or grid.solution == rows(PUZZLE.solution)


def test_a_misprint_whose_two_digits_are_both_red_is_not_put_down_to_a_player():
    for extra, given in list(clashes())[:6]:
        digits = with_digits(PUZZLE.givens, [(extra, PUZZLE.givens[given])])
        pair = (extra, given)
        screen = screenshot(digits, dict.fromkeys(pair, RED), dict.fromkeys(pair, (210, 205, 250)))
        assert scan_image(screen).status in ("invalid", "unreadable")


@pytest.mark.parametrize(("theme", "shade"), [(DARK, (22, 18, 18)), ({}, (215, 215, 215))], ids=["dark", "light"])
def test_of_two_red_digits_the_one_without_the_givens_shade_is_the_mistake(theme, shade):
    for entry, given in list(clashes())[:6]:
        digits = with_digits(PUZZLE.givens, [(entry, PUZZLE.givens[given])])
        screen = screenshot(digits, dict.fromkeys((entry, given), RED), dict.fromkeys(GIVEN, shade), **theme)
        (grid,) = scan_image(screen).grids
        assert (grid.solution, grid.mistakes) == (rows(PUZZLE.solution), [Cell.at(entry)])
