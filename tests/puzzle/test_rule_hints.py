"""The coach on every constraint. The puzzles are 6 x 6, with marks laid at random and no given to spare."""

import re
from dataclasses import replace as changed
from functools import cache
from random import Random

import msgspec
import pytest

from edge.contract.hint import LONGEST_SLIDE
from edge.puzzle import difficulty as rating
from edge.puzzle.constraints import CONSTRAINTS, constraint_for
from edge.puzzle.generator import Generated, complete
from edge.puzzle.hints import at_stage, next_hint
from edge.puzzle.hints.path import to_the_end
from edge.puzzle.layout import PuzzleError, with_digits
from edge.puzzle.solver import solve
from edge.puzzle.techniques.ladder import LADDER
from edge.puzzle.techniques.position import Effort, Position
from edge.puzzle.techniques.uniqueness import RectangleWithOneWayOut
from edge.puzzle.variants import Plan, rules_for, with_constraints
from tests.puzzle.test_hints import assert_follows_from_what_is_shown, hints_of, slides_of, start_of, with_entries
from tests.support.puzzles import generated

PLAIN = rules_for(plan=Plan(6))
LAYOUT = PLAIN.layout
MARKED = [name for name, rule in CONSTRAINTS.items() if rule.placing != "nowhere" and name != "extra-region"]
MIXES = [[name] for name in MARKED] + [MARKED, ["anti-knight"], ["anti-king", "arrow"], ["non-consecutive"]]
MIXES += [["falling-diagonal", "renban"], ["disjoint-groups", "cage"]]


def some_cells(placing, random):
    start = random.choice(LAYOUT.cells)
    row, column = divmod(start, 6)
    walk = [start]
    for _ in range({"cell": 0, "pair": 1}.get(placing, random.randint(2, 4))):
        walk.append(random.choice(LAYOUT.neighbours(walk[-1])))
    return {
        "corner": LAYOUT.block(row, column, 2, 2),
        "row_or_column": LAYOUT.block(row, 0, 1, 6),
        "diagonal": range(column, 7 * (6 - column), 7),
    }.get(placing, walk)


@cache
def puzzle_with(*names):
    random = Random(str(names))
    rules = with_constraints(PLAIN, [constraint_for(name) for name in names if name not in MARKED])
    while not (solution := complete(LAYOUT.blank, rules, random)):
        pass
    for name in [name for name in names if name in MARKED] * (4 if len(names) < 3 else 1):
        rule = CONSTRAINTS[name]
        for _ in range(3000):
            values = [random.randint(1, 14) for _ in range(rule.value_counts[0])]
            try:
                mark = constraint_for(name, some_cells(rule.placing, random), values)
                mark.check(PLAIN)
                if not any(part.broken_by(solution, rules) for part in mark.parts(rules)):
                    rules = with_constraints(rules, [mark])
                    break
            except PuzzleError:
                continue
    givens = solution
    for cell in random.sample(LAYOUT.cells, 36):
        if solve(fewer := with_digits(givens, [(cell, 0)]), rules).status == "solved":
            givens = fewer
    return Generated(givens, solution, rules, "expert")


@pytest.mark.parametrize("names", MIXES, ids=lambda names: "+".join(names[:3]))
def test_every_rule_is_explained_soundly_and_completely(names):
    puzzle = puzzle_with(*names)
    position = start_of(puzzle)
    solution = position.effort.solution
    steps = to_the_end(position)
    assert_follows_from_what_is_shown(position, steps)
    assert "reveal" not in {step.name for step in steps}
    for number, step in enumerate(steps):
        assert not step.removes & solution
        assert not step.places & ~solution
        if number % 10 == 0:
            blind = changed(position, effort=Effort())
            for found in (found for technique in LADDER if technique.rating < 9 for found in technique.find(blind)):
                assert not found.removes & solution, found.name
                assert not found.needs & position.possible, found.name
        position = position.after(step.removes, step.places)


@pytest.mark.parametrize("names", MIXES, ids=lambda names: "+".join(names[:3]))
def test_a_step_quotes_its_rule_and_marks_it_and_keeps_the_digit_back(names):
    puzzle = puzzle_with(*names)
    rules = {each.rule.replace("-", "_"): each for each in puzzle.rules.constraints}
    quoted = set()
    for hint in hints_of(puzzle):
        for step in (step for step in hint.steps if step.technique in rules):
            assert rules[step.technique].words(puzzle.rules) in step.text
            quoted.add(step.technique)
        for slide in slides_of(hint)[2:-1]:
            assert len(slide.text) <= LONGEST_SLIDE
            assert slide.clues or not slide.text.startswith("Take")
        assert f'"digit":{hint.place.digit}}}' not in msgspec.json.encode(at_stage(hint, 3)).decode()
    assert quoted or names[-1] == "cage"


def test_the_hidden_digit_is_not_called_x_beside_marks_called_so():
    why = at_stage(next(hints_of(generated("xv"))), 3)
    assert why.text.startswith("Call the digit Z.")
    assert {slide.unknown for slide in why.slides} == {"Z"}


def test_a_knights_move_is_told_and_not_taken_for_granted():
    hints = list(hints_of(puzzle_with("anti-knight")))
    step = next(step for hint in hints for step in hint.steps if step.technique == "anti_knight")
    (digit,) = step.pattern
    assert all({abs(gone.row - digit.row), abs(gone.col - digit.col)} == {1, 2} for gone in step.removes)
    assert re.search(rf"Row {digit.row}, column {digit.col} is {digit.digit}\.", step.text)


@pytest.mark.parametrize(("name", "cells", "is_used"), [("cage-without-sum", [0, 1], True), ("odd", [80], False)])
def test_uniqueness_is_used_only_if_every_constraint_allows_it(name, cells, is_used):
    rules = with_constraints(rules_for(), [constraint_for(name, cells)])
    position = Position.of(rules.layout.blank, rules)
    tables = position.tables
    position = position.after(tables.in_cells([0, 1, 27]) & ~(tables.of_digit(1) | tables.of_digit(2)))
    assert any(RectangleWithOneWayOut().find(position)) == is_used


def test_a_rating_that_runs_out_of_time_says_expert(monkeypatch):
    puzzle = generated("thermometer")
    assert rating.difficulty.__wrapped__(puzzle.givens, puzzle.rules) == "easy"
    monkeypatch.setattr(rating, "RATING_SECONDS", -1)
    assert rating.difficulty.__wrapped__(puzzle.givens, puzzle.rules) == "expert"


def test_a_mistake_that_breaks_a_rule_names_it_and_shows_its_cells():
    puzzle = generated("thermometer", 0, "hard")
    line = next(each.cells for each in puzzle.rules.constraints if not any(puzzle.givens[cell] for cell in each.cells))
    digit = next(digit for digit in (9, 8) if all(puzzle.givens[peer] != digit for peer in puzzle.rules.peers[line[0]]))
    hint = next_hint(with_entries(puzzle, [(line[0], digit)]))
    assert hint.text.endswith("is wrong: it breaks a rule (Thermometer).")
    assert tuple(cell.index_in(9) for cell in hint.cells) == line
