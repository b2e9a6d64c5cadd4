from dataclasses import replace
from itertools import islice
from random import Random

import pytest

from edge.puzzle.layout import with_digits
from edge.puzzle.rules import Cage
from edge.puzzle.solver import solve
from edge.puzzle.sums import implied_sums
from edge.puzzle.variants import VARIANTS, Plan, rules_for
from tests.puzzle.plain import is_solution, plain_solutions
from tests.support.puzzles import EVERY_SHAPE, generated

CLASSIC = rules_for()
BLANK = CLASSIC.layout.blank


def assert_agrees_with_a_plain_search(givens, rules):
    expected = list(islice(plain_solutions(givens, rules), 2))
    outcome = solve(givens, rules)
    assert outcome.status == ("invalid", "solved", "ambiguous")[len(expected)]
    assert outcome.solution == (expected[0] if len(expected) == 1 else None)
    assert len(set(outcome.examples)) == len(expected)
    assert all(is_solution(example, givens, rules) for example in outcome.examples)
    return outcome.status


@pytest.mark.parametrize(("kind", "size"), EVERY_SHAPE)
def test_agrees_with_a_plain_search(kind, size):
    puzzle = generated(kind, size=size)
    cells = puzzle.rules.layout.cells
    random = Random(0)
    for spoil in (False, True) * 4:
        blanks = random.sample(cells, min(len(cells) * 6 // 10, 60))
        givens = with_digits(puzzle.solution, [(cell, 0) for cell in blanks])
        if spoil:
            givens = with_digits(givens, [(blanks[0], random.randint(1, size))])
        assert_agrees_with_a_plain_search(givens, puzzle.rules)


def test_sums_lose_no_solution_and_invent_none():
    """Small killers with some cages missing, and some sums spoiled, give every verdict."""
    verdicts = set()
    for seed in range(60):
        random = Random(seed)
        size = random.choice([4, 4, 6])
        solution = generated(size=size).solution
        cages = list(VARIANTS["killer"].plan_around(Plan(size), solution, random.randrange(4), random).cages)
        del cages[: random.randrange(3)]
        cages[-1] = Cage(cages[-1].total + random.choice([0, 0, 1]), cages[-1].cells)
        givens = tuple(digit if size > 4 and random.random() < 0.3 else 0 for digit in solution)
        rules = replace(rules_for("classic", Plan(size)), constraints=tuple(cages))
        verdicts.add(assert_agrees_with_a_plain_search(givens, rules))
    assert verdicts == {"solved", "ambiguous", "invalid"}


def test_innies_and_outies_hold_in_the_solution():
    puzzle = generated("killer")
    sums = implied_sums(puzzle.rules, 6)
    assert any(each.taken for each in sums)
    for each in sums:
        added, taken = (sum(puzzle.solution[cell] for cell in cells) for cells in (each.added, each.taken))
        assert added - taken == each.total


def test_clashing_givens_are_named():
    outcome = solve(with_digits(BLANK, [(0, 5), (8, 5), (40, 5)]), CLASSIC)
    assert (outcome.status, outcome.conflicts) == ("invalid", [0, 8])


def test_a_diagonal_clash_counts_only_under_its_rules():
    givens = with_digits(BLANK, [(0, 5), (80, 5)])
    assert solve(givens, rules_for("diagonal")).conflicts == [0, 80]
    assert solve(givens, CLASSIC).status == "ambiguous"


def test_a_full_cage_with_the_wrong_sum_is_named():
    rules = rules_for("killer", Plan(cages=(Cage(5, (0, 1)),)))
    assert solve(with_digits(BLANK, [(0, 1), (1, 2)]), rules).conflicts == [0, 1]


def test_no_solution_without_a_clash():
    outcome = solve(with_digits(BLANK, [*enumerate(range(1, 9)), (17, 9)]), CLASSIC)
    assert (outcome.status, outcome.conflicts) == ("invalid", [])


def test_an_unfinished_proof_is_never_called_solved():
    puzzle = generated("classic", 0, "expert")
    work = solve(puzzle.givens, CLASSIC).work
    assert work > 0
    for limit in range(work):
        outcome = solve(puzzle.givens, CLASSIC, limit)
        assert (outcome.status, outcome.solution, outcome.work) == ("gave_up", None, limit)
    assert solve(puzzle.givens, CLASSIC, work).solution == puzzle.solution
    assert solve(puzzle.givens, CLASSIC, seconds=-1).status == "gave_up"


def test_the_limit_bounds_empty_jigsaws():
    plans = [VARIANTS["jigsaw"].random_plan(Plan(), Random(seed)) for seed in range(12)]
    outcomes = [solve(BLANK, rules_for("jigsaw", plan), 200) for plan in plans]
    assert max(outcome.work for outcome in outcomes) == 200
    assert {outcome.status for outcome in outcomes} >= {"gave_up", "ambiguous"}


def test_regions_are_numbered_in_order_of_first_appearance():
    labels = tuple("ihgfedcba"[number - 1] for number in CLASSIC.regions)
    assert rules_for("jigsaw", Plan(regions=labels)).regions == CLASSIC.regions
