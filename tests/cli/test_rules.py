"""Rules beside the houses, through the commands and the library."""

import json
from functools import cache
from random import Random

import cv2
import pytest

import edge
from edge.puzzle.constraints import constraint_for
from edge.puzzle.grids import new_grid
from edge.puzzle.layout import with_digits
from edge.puzzle.solver import solve
from edge.puzzle.variants import rules_for, with_constraints
from edge.render.page import draw_page
from tests.cli.invoke import invoke
from tests.support.puzzles import generated, packed


@cache
def needing(*names):
    """Givens that have one solution with these rules, and several without."""
    rules = with_constraints(rules_for(), map(constraint_for, names))
    random = Random(1)
    solution = givens = solve(rules.layout.blank, rules, random=random).examples[0]
    for cell in random.sample(range(81), 58):
        fewer = with_digits(givens, [(cell, 0)])
        givens = fewer if solve(fewer, rules).solution else givens
    return givens, rules.layout.to_rows(solution)


def test_a_rule_is_offered_and_then_taken_by_name():
    givens, solution = needing("anti-king")
    (bare,) = invoke("solve", packed(givens), "--json").lines
    assert (bare["status"], bare["grid"]["offered_rule"]) == ("ambiguous", "anti-king")
    (ruled,) = invoke("solve", packed(givens), "--rule", "Anti King", "--json").lines
    assert (ruled["kind"], ruled["grid"]["solution"]) == ("variant", solution)
    assert "anti-king: " in invoke("solve", packed(givens), "--rule", "anti-king").out
    assert edge.solve(packed(givens), rules="anti-king").grid.solution == solution


def test_rules_add_up_and_a_result_is_taken_back_with_them():
    givens, solution = needing("anti-king", "falling-diagonal")
    line = invoke("solve", packed(givens), "--rule", "anti-king", "--rule", "falling-diagonal", "--json").out
    grid = json.loads(line)["grid"]
    data_alone = {key: grid[key] for key in ("givens", "houses", "cages", "constraints")}
    for again in (line, json.dumps(data_alone), json.dumps({**data_alone, "houses": []})):
        assert invoke("solve", again, "--json").lines[0]["grid"] == grid
    assert grid["solution"] == solution


@pytest.mark.parametrize("kind", ["diagonal", "windoku", "jigsaw", "killer", "samurai"])
def test_houses_and_cages_state_a_puzzle_without_its_kind(kind):
    puzzle = generated(kind)
    grid = json.loads(edge.solve(new_grid(puzzle.rules, puzzle.givens)).to_json())["grid"]
    answer = edge.solve({key: grid[key] for key in ("givens", "houses", "cages")})
    assert (answer.kind, answer.grid.solution) == (kind, puzzle.rules.layout.to_rows(puzzle.solution))


def test_a_picture_takes_a_rule(tmp_path):
    givens, solution = needing("anti-king")
    path = tmp_path / "page.png"
    cv2.imwrite(str(path), draw_page(givens, rules_for()))
    assert invoke("scan", path).code == 1
    assert invoke("scan", path, "--rule", "anti-king", "--json").lines[0]["grids"][0]["solution"] == solution
    assert edge.scan(path, rules=["anti-king"]).main_grid.solution == solution


@pytest.mark.parametrize("command", ["solve", "scan"])
@pytest.mark.parametrize("name", ["thermometer", "anti-bishop"])
def test_a_rule_that_needs_marks_or_is_unknown_is_a_usage_error(command, name):
    ran = invoke(command, "0" * 81, "--rule", name)
    assert (ran.code, ran.out, "anti-knight" in ran.err) == (2, "", True)


def test_a_puzzle_is_exported_and_comes_back():
    line = packed(generated().givens)
    links = edge.links(line)
    assert set(links) >= {"sudokupad", "sudokuwiki", "sdk", "text"}
    assert invoke("solve", line, "--links", "--json").lines[0]["links"] == links == edge.links(edge.solve(line))
    assert links["sudokupad"] in invoke("solve", line, "--links").out
    for name in links:
        assert edge.solve(invoke("solve", line, "--export", name).out).givens == line


def test_a_format_that_cannot_hold_the_puzzle_is_refused():
    ran = invoke("solve", packed(generated(size=6).givens), "--export", "sdk")
    assert (ran.code, ran.out, "choose from sudokupad" in ran.err) == (2, "", True)
