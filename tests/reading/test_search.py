"""The inference, on chances that are made up so that each case is exact."""

from itertools import product

import numpy as np
import pytest

from edge.puzzle.layout import with_digits
from edge.puzzle.solver import solve
from edge.reading.chances import Chances
from edge.reading.decision import THRESHOLD
from edge.reading.entries import read_entries
from edge.reading.rules_reading import Candidate
from edge.reading.search import Search
from edge.render.scene import played
from tests.support.puzzles import EVERY_SHAPE, generated

PUZZLE = generated("classic", 2, "hard")
GIVEN = [cell for cell, digit in enumerate(PUZZLE.givens) if digit]
EMPTY = [cell for cell, digit in enumerate(PUZZLE.givens) if not digit]


def chances_of(givens, entries=None, doubts=None, size=9):
    """`doubts` gives some cells' chances: of a given by its digit, an entry by minus its digit, and a blank by 0."""
    table = np.full((len(givens), 2 * size + 1), 1e-7)
    for cell, given in enumerate(givens):
        for state, chance in (doubts or {}).get(cell, {given or -(entries or givens)[cell]: 1}).items():
            table[cell, state] = chance
    table /= table.sum(axis=1, keepdims=True)
    return Chances(table[:, 0], table[:, 1 : size + 1], table[:, :size:-1])


def findings(chances, rules=PUZZLE.rules):
    return Search([chances], [Candidate(rules, 1)]).run()


def chance_of_truth(chances, puzzle=PUZZLE):
    return findings(chances, puzzle.rules).chance_of("solved", puzzle.solution)


def changed(status):
    """Each (cell, digit) that gives the puzzle this status when it replaces a given."""
    for change in product(GIVEN, range(1, 10)):
        outcome = solve(with_digits(PUZZLE.givens, [change]), PUZZLE.rules)
        if outcome.status == status and outcome.solution != PUZZLE.solution:
            yield change


def needed_givens():
    return [cell for cell in GIVEN if not solve(with_digits(PUZZLE.givens, [(cell, 0)]), PUZZLE.rules).solution]


@pytest.mark.parametrize(("kind", "size"), EVERY_SHAPE)
def test_a_clear_page_of_any_shape_is_near_certain(kind, size):
    puzzle = generated(kind, size=size)
    assert chance_of_truth(chances_of(puzzle.givens, played(puzzle, 5, wrong=1), size=size), puzzle) > 0.999


def test_a_doubtful_misreading_is_repaired_and_a_sure_one_is_a_misprint():
    cell, digit = next(changed("invalid"))
    doubtful = findings(chances_of(PUZZLE.givens, doubts={cell: {digit: 0.7, PUZZLE.givens[cell]: 0.3}}))
    assert doubtful.best.givens == PUZZLE.givens
    assert doubtful.chance_of("solved", PUZZLE.solution) > THRESHOLD
    assert findings(chances_of(with_digits(PUZZLE.givens, [(cell, digit)]))).chance_of("invalid") > 0.99


def test_many_doubts_do_not_add_up_when_each_other_digit_would_clash():
    puzzle = generated("samurai")
    cells = [cell for cell, digit in enumerate(puzzle.givens) if digit]
    doubts = {}
    for cell in cells[::2]:
        clashing = {puzzle.givens[peer] for peer in puzzle.rules.peers[cell].intersection(cells[1::2])}
        doubts[cell] = {puzzle.givens[cell]: 0.8} | dict.fromkeys(clashing, 0.05)
    assert chance_of_truth(chances_of(puzzle.givens, doubts=doubts), puzzle) > THRESHOLD


def test_two_sound_readings_share_the_chance_as_the_picture_does():
    cell, digit = next(changed("solved"))
    chances = chances_of(PUZZLE.givens, doubts={cell: {digit: 0.2, PUZZLE.givens[cell]: 0.8}})
    assert chance_of_truth(chances) == pytest.approx(0.8, abs=0.01)


def test_a_players_entries_choose_between_two_sound_readings():
    cell, digit = next(changed("solved"))
    doubts = {cell: {digit: 0.6, PUZZLE.givens[cell]: 0.4}}
    assert chance_of_truth(chances_of(PUZZLE.givens, played(PUZZLE, len(EMPTY)), doubts)) > THRESHOLD


def test_a_player_who_is_wrong_everywhere_does_not_change_the_answer():
    assert chance_of_truth(chances_of(PUZZLE.givens, played(PUZZLE, 30, wrong=30))) > THRESHOLD


def test_right_digits_of_unknown_role_leave_the_answer_as_it_is():
    doubts = {cell: {PUZZLE.solution[cell]: 0.5, -PUZZLE.solution[cell]: 0.5} for cell in EMPTY}
    assert chance_of_truth(chances_of(PUZZLE.givens, doubts=doubts)) > 0.999


def test_no_answer_rests_on_a_digit_that_is_probably_the_players():
    cell = needed_givens()[0]
    doubts = {cell: {PUZZLE.givens[cell]: 0.2, -PUZZLE.givens[cell]: 0.8}}
    assert chance_of_truth(chances_of(PUZZLE.givens, doubts=doubts)) < THRESHOLD


def test_a_hidden_given_is_not_guessed_and_a_hidden_blank_is_no_obstacle():
    unknown = {0: 0.65} | dict.fromkeys(range(1, 10), 0.35 / 9)
    for cell in needed_givens()[:8]:
        assert chance_of_truth(chances_of(PUZZLE.givens, doubts={cell: unknown})) < THRESHOLD
    assert chance_of_truth(chances_of(PUZZLE.givens, doubts=dict.fromkeys(EMPTY[:2], unknown))) > THRESHOLD


def test_an_answer_needs_surer_givens_where_part_of_the_grid_is_hidden():
    cell = needed_givens()[0]
    chances = chances_of(PUZZLE.givens, doubts={cell: {PUZZLE.givens[cell]: 0.4, 0: 0.6}})
    in_view, covered = (Search([chances], [Candidate(PUZZLE.rules, 1)], hidden).run() for hidden in (0, 1))
    assert covered.chance_of("solved", PUZZLE.solution) < THRESHOLD < in_view.chance_of("solved", PUZZLE.solution)


def test_random_digits_are_invalid_however_doubtful_some_are():
    digits = np.random.default_rng(0).integers(1, 10, (len(PUZZLE.givens), 2)).tolist()
    doubts = {cell: {other: 0.1, digit: 0.9} for cell, (digit, other) in enumerate(digits) if cell % 2}
    assert findings(chances_of(PUZZLE.rules.layout.blank, doubts=doubts)).chance_of("invalid") > 0.95


def test_the_rules_are_chosen_with_the_digits():
    cross = generated("diagonal")
    for puzzle, chance in ((cross, 0.3), (PUZZLE, 0.9)):
        candidates = [Candidate(cross.rules, chance), Candidate(PUZZLE.rules, 1 - chance)]
        found = Search([chances_of(puzzle.givens)], sorted(candidates, key=lambda each: -each.chance)).run()
        assert found.best.candidate.rules == puzzle.rules
        assert found.chance_of("solved", puzzle.solution) > THRESHOLD


def entry_read(shape):
    """What becomes of one mark on a page that has been well played, and whether it is doubtful."""
    cell = EMPTY[0]
    entries = with_digits(PUZZLE.solution, ((each, 0) for each in GIVEN))
    digits, doubtful = read_entries(chances_of(PUZZLE.givens, entries, {cell: shape}), PUZZLE.givens, PUZZLE.solution)
    return digits[cell], bool(doubtful[cell])


@pytest.mark.parametrize(("vague", "is_excused"), [(1, False), (5, True)])
def test_a_plain_slip_is_excused_only_on_a_page_of_many_marks_that_may_be_notes(vague, is_excused):
    wrong = [PUZZLE.solution[cell] % 9 + 1 for cell in EMPTY]
    doubts = {cell: {0: 0.4, -digit: 0.6} for cell, digit in zip(EMPTY[1 : 1 + vague], wrong[1:], strict=False)}
    entries = with_digits(PUZZLE.solution, [(EMPTY[0], wrong[0]), *((each, 0) for each in GIVEN)])
    doubtful = read_entries(chances_of(PUZZLE.givens, entries, doubts), PUZZLE.givens, PUZZLE.solution)[1]
    assert doubtful[EMPTY[0]] == is_excused


def test_an_entry_is_what_its_own_ink_shows():
    right = PUZZLE.solution[EMPTY[0]]
    wrong = right % 9 + 1
    assert entry_read({-right: 1}) == (right, False)
    assert entry_read({-wrong: 1}) == (wrong, False)
    assert entry_read({-wrong: 0.7, -right: 0.3}) == (right, True)
    assert entry_read({0: 0.7} | dict.fromkeys(range(-9, 0), 0.3 / 9))[0] == 0
