"""Every size and kind, typed as rows and as JSON."""

import json

import numpy as np
import pytest

import edge
from edge.puzzle.formats import read_puzzles
from edge.puzzle.generator import generate
from edge.puzzle.grids import new_grid
from edge.puzzle.layout import Layout, alphabets
from edge.puzzle.links import exports
from edge.puzzle.variants import Plan
from edge.puzzle.writing import format_cage, format_rows
from tests.support.puzzles import EVERY_SHAPE, generated, packed

WAYS_TO_TYPE = {
    "spaced": lambda rows, box: "\n".join(rows),
    "ruled, under a title": lambda rows, box: "Puzzle 12\n\n" + format_rows(rows, box),
    "one line": lambda rows, box: " ".join(rows),
    "lower case": lambda rows, box: "\n".join(rows).lower(),
    "spreadsheet": lambda rows, box: "\n".join(row.replace(" ", ";").replace(".", "") for row in rows),
}


def as_json(puzzle, **changes):
    return json.loads(edge.solve(new_grid(puzzle.rules, puzzle.givens)).to_json())["grid"] | changes


@pytest.mark.parametrize("way", WAYS_TO_TYPE)
@pytest.mark.parametrize(
    ("kind", "size", "alphabet"),
    [*(("classic", size, 0) for size in (4, 6, 8, 10, 12)), *(("classic", 16, n) for n in range(4)), ("samurai", 9, 0)],
)
def test_rows_tell_their_own_size_and_alphabet(kind, size, alphabet, way):
    puzzle = generated(kind, size=size)
    shape = puzzle.rules.layout
    layout = Layout(shape.rows, shape.columns, alphabets(size)[alphabet], shape.gaps)
    answer = edge.solve(WAYS_TO_TYPE[way](layout.to_rows(puzzle.givens), puzzle.rules.box))
    assert (answer.status, answer.kind, answer.solution, answer.givens) == ("solved", kind, None, None)
    assert answer.grid.solution == layout.to_rows(puzzle.solution)


@pytest.mark.parametrize(("kind", "size"), EVERY_SHAPE)
def test_an_answers_grid_can_be_fed_back(kind, size):
    puzzle = generated(kind, size=size)
    grid = as_json(puzzle)
    assert grid["solution"] == puzzle.rules.layout.to_rows(puzzle.solution)
    essentials = {key: grid[key] for key in ("kind", "box", "givens", "regions", "cages")}
    for text in (json.dumps(grid), json.dumps(essentials, indent=2), json.dumps({"status": "x", "grids": [grid]})):
        assert edge.solve(text).grid.solution == grid["solution"]


@pytest.mark.parametrize("kind", ["classic", "jigsaw", "diagonal", "windoku", "killer"])
def test_a_puzzle_that_was_taken_away_can_be_pasted_back(kind):
    puzzle = generated(kind)
    forms = exports(new_grid(puzzle.rules, puzzle.givens))
    assert {"sudokupad", "text"} <= forms.keys()
    for text in (*forms.values(), f"Try this one: {forms['sudokupad']}"):
        grid = edge.solve(text).grid
        assert (grid.kind, grid.solution) == (kind, puzzle.rules.layout.to_rows(puzzle.solution))


def test_tall_boxes_are_told_by_the_bars_or_by_the_digits():
    puzzle = generate("classic", 0, "medium", Plan(6, (3, 2)))
    rows = puzzle.rules.layout.to_rows(puzzle.givens)
    assert edge.solve(rows).grid.box == edge.solve(format_rows(["." + " ." * 5] * 6, (3, 2))).grid.box == (3, 2)
    assert edge.solve(rows, box=(2, 3)).status != "solved"


def test_a_puzzle_that_lacks_a_digit_is_not_solved_with_other_boxes():
    rows = [". . . . . .", "5 . 3 . 4 2", "2 . . . 6 .", ". 3 . . . 5", "6 . . 2 . 4", ". . . . . ."]
    assert (edge.solve(rows, box=(2, 3)).status, edge.solve(rows, box=(3, 2)).status) == ("ambiguous", "solved")
    with pytest.raises(ValueError, match="boxes of 2x3 and with 3x2"):
        edge.solve(rows)


@pytest.mark.parametrize("kind", ["classic", "diagonal", "killer"])
def test_regions_are_never_passed_over_in_silence(kind):
    puzzle = generated(kind)
    jigsaw = as_json(generated("jigsaw"))
    with pytest.raises(ValueError, match="regions that are not its boxes"):
        edge.solve(as_json(puzzle, regions=jigsaw["regions"]))
    with pytest.raises(ValueError, match="regions that are not its boxes"):
        edge.solve(as_json(puzzle), kind=kind, regions=" ".join(jigsaw["regions"]))
    assert edge.solve(as_json(puzzle, regions=packed(puzzle.rules.regions))).status == "solved"
    assert edge.solve(jigsaw, kind="classic").kind == "classic"


@pytest.mark.parametrize(("kind", "size"), [("classic", 9), ("killer", 6), ("jigsaw", 6)])
def test_regions_make_a_jigsaw_only_if_they_are_not_boxes(kind, size):
    puzzle = generated(kind, size=size)
    answer = edge.solve(as_json(puzzle, kind=None, box=None, regions=packed(puzzle.rules.regions)))
    assert (answer.status, answer.kind) == ("solved", kind)


def test_sizes_may_be_mixed_in_one_text():
    puzzles = [generated(size=size) for size in (6, 9, 4, 4, 16, 6)]
    text = "\n\n".join("\n".join(puzzle.rules.layout.to_rows(puzzle.givens)) for puzzle in puzzles)
    assert [found.givens for found in read_puzzles(text)] == [puzzle.givens for puzzle in puzzles]


def test_a_killer_is_its_cages_and_any_givens_above_them():
    puzzle = generated("killer")
    grid = new_grid(puzzle.rules, puzzle.givens)
    cages = "\n".join(map(format_cage, grid.cages))
    assert edge.solve("\n".join([*grid.givens, cages])).grid.solution == puzzle.rules.layout.to_rows(puzzle.solution)
    assert edge.solve(cages.upper()).grid.cages == grid.cages


@pytest.mark.parametrize("size", [4, 9, 16])
def test_lists_and_arrays_are_puzzles(size):
    puzzle = generated(size=size)
    array = np.reshape(puzzle.givens, (size, size))
    with_nones = [[digit or None for digit in row] for row in array.tolist()]
    for form in (array, array.astype(float), array.ravel(), array.tolist(), with_nones):
        assert edge.solve(form).grid.solution == puzzle.rules.layout.to_rows(puzzle.solution)


def cage(total, *places):
    return {"sum": total, "cells": [{"row": row, "col": col} for row, col in places]}


BLANK_ROWS = [". . . ."] * 4
QUARTERS = [cage(0, *((top + n // 2, left + n % 2) for n in range(4)))["cells"] for top in (1, 3) for left in (1, 3)]


@pytest.mark.parametrize(
    ("puzzle", "cause"),
    [
        ({"cages": [cage(2, (2, 3), (2, 4))]}, "cage at row 2, column 3 cannot add up to 2: 2 cells give 3 to 7"),
        ({"cages": [cage(3, (1, 1), (1, 2)), cage(4, (1, 2), (1, 3))]}, "overlap: row 1, column 2"),
        ({"cages": [cage(3, (1, 1), (1, 5))]}, "no cell at row 1, column 5"),
        ({"kind": "killer"}, "needs its cages"),
        ({"constraints": [{"rule": "knight"}]}, "there is no rule 'knight'"),
        ({"constraints": [{"rule": "thermometer", "cells": cage(0, (1, 4), (1, 5))["cells"]}]}, "leaves the grid"),
        ({"constraints": [{"rule": "anti-king"}] * 10_000}, "10,000 constraints"),
        ({"houses": [{"role": "row", "cells": [0, 1, 2, 99]}]}, "house 1 of `houses`"),
        ({"kind": "windoku"}, "9 symbols, not 4"),
        ({"kind": "kakuro"}, "must be one of"),
        ({"regions": [*QUARTERS[:3], QUARTERS[0]]}, "row 1, column 1 is in two regions"),
        ({"regions": ["a a b b", "a a b b", "c c d d", "c c d a"]}, "region 'a' has 5; it starts at row 1, column 1"),
        ({"box": [2, 3]}, "2 x 3 do not fit"),
        ({"givens": [". . . .", ". . .", ". . . .", ". . . ."]}, "row 2 of `givens` has 3 cells"),
        ({"givens": [". . . .", ". . 7 .", "1 . . .", ". . . ."]}, "row 2, column 3 has '7'"),
        ({"symbols": ["A", "B", "C", "."]}, "`symbols` has '.'"),
        ({"symbols": ["A", "B", "C", "D E"]}, "`symbols` has 'D E'"),
        ({"cages": "none"}, r"\$.cages"),
        ("1.....\n..2...\n....3\n.4....\n...5..\n.....6", "line 3 has 5 cells"),
        ("1....\n..2...\n....3.\n.4....\n...5..\n.....6", "line 1 has 5 cells"),
        ("1.....\n..2...\n....3.\n.4....\n...5..", "lines 1 to 5 are 5 rows of 6"),
        ("15 = r1c1 r1", "line 1 is not a cage"),
        ("https://sudokupad.app/ab12cd", "the link on line 1"),
        (7, "not int"),
    ],
)
def test_a_fault_is_named_with_its_place(puzzle, cause):
    with pytest.raises(ValueError, match=cause):
        edge.solve({"givens": BLANK_ROWS} | puzzle if isinstance(puzzle, dict) else puzzle)


def test_an_ambiguous_puzzle_shows_two_solutions_and_where_they_differ():
    grid = edge.solve([". 2 . 4", ". 4 . 2", "2 1 4 3", "4 3 2 1"]).grid
    assert sorted(rows[0] for rows in grid.examples) == ["1 2 3 4", "3 2 1 4"]
    assert [(cell.row, cell.col) for cell in grid.differing] == [(1, 1), (1, 3), (2, 1), (2, 3)]
    assert grid.solution is None


def test_a_search_out_of_time_claims_nothing():
    answer = edge.solve("." * 81, time_limit=1e-9)
    assert (answer.status, answer.reason_code, answer.solution) == ("unreadable", "out_of_time", None)
    assert "time limit" in answer.reason
