from itertools import pairwise, permutations

import cv2
import numpy as np
import pytest

from edge.puzzle.cube import assemble, generate_cube
from edge.puzzle.difficulty import DIFFICULTIES, difficulty
from edge.puzzle.generator import generate
from edge.puzzle.hints.coach import coaching
from edge.puzzle.setting import MARKED_KINDS
from edge.puzzle.solver import solve
from edge.puzzle.variants import Plan, rules_for
from tests.puzzle.plain import is_solution, plain_solutions
from tests.support.puzzles import EVERY_SHAPE, generated, known_grid, packed

NINES = ["classic", "jigsaw", "diagonal", "windoku"]


@pytest.mark.parametrize(("kind", "size"), EVERY_SHAPE)
def test_every_shape_has_one_solution_and_its_true_difficulty(kind, size):
    puzzle = generated(kind, size=size)
    assert (puzzle.rules.kind, puzzle.rules.layout.size) == (kind, size)
    assert is_solution(puzzle.solution, puzzle.givens, puzzle.rules)
    assert solve(puzzle.givens, puzzle.rules).solution == puzzle.solution
    assert difficulty(puzzle.givens, puzzle.rules) == puzzle.difficulty == "easy"


@pytest.mark.parametrize("level", DIFFICULTIES)
@pytest.mark.parametrize("kind", NINES)
def test_the_level_is_the_one_asked_for_and_the_kind_s_rules_are_needed(kind, level):
    puzzle = generated(kind, 0, level)
    assert difficulty(puzzle.givens, puzzle.rules) == level
    assert (solve(puzzle.givens, rules_for()).status == "solved") == (kind == "classic")


@pytest.mark.parametrize(("level", "size"), [*((level, 9) for level in DIFFICULTIES), ("easy", 6)])
@pytest.mark.parametrize("kind", MARKED_KINDS)
def test_a_puzzle_with_marks_has_one_solution_and_needs_them(kind, level, size):
    puzzle = generated(kind, 0, level, size)
    assert puzzle.difficulty == level
    assert level != "expert" or 3.4 < coaching(known_grid(puzzle), to_end=True).rating <= 4.4
    assert solve(puzzle.givens, puzzle.rules).solution == puzzle.solution
    assert solve(puzzle.givens, rules_for(plan=Plan(size))).status == "ambiguous"


@pytest.mark.parametrize("kind", ["thermometer", "arrow"])
def test_lines_neither_share_a_cell_nor_cross(kind):
    for seed in range(5):
        lines = [each.cells for each in generated(kind, seed).rules.constraints]
        points = [divmod(cell, 9) for line in lines for cell in line]
        steps = [(divmod(one, 9), divmod(other, 9)) for line in lines for one, other in pairwise(line)]
        points += [tuple(np.mean(step, axis=0)) for step in steps]
        assert len(lines) > 5
        assert len(set(points)) == len(points)


def test_a_gentle_puzzle_has_far_fewer_blanks_than_an_easy_one():
    for seed in range(5):
        assert generated("classic", seed, "gentle").givens.count(0) <= 32 < 45 <= generated(seed=seed).givens.count(0)


def test_a_level_that_a_size_lacks_is_not_claimed():
    puzzle = generated("classic", 0, "expert", size=4)
    assert puzzle.difficulty == difficulty(puzzle.givens, puzzle.rules) != "expert"


@pytest.mark.parametrize("kind", NINES)
def test_a_plain_search_finds_no_second_solution(kind):
    puzzle = generated(kind)
    assert list(plain_solutions(puzzle.givens, puzzle.rules)) == [puzzle.solution]


def test_the_seed_decides_the_puzzle():
    assert generate("jigsaw", 7) == generate("jigsaw", 7) != generate("jigsaw", 8)


def test_regions_and_cages_are_each_in_one_piece():
    jigsaw = generated("jigsaw").rules
    assert jigsaw.regions != rules_for().regions
    for group in (*jigsaw.houses_of_role("region"), *generated("killer").rules.cages):
        mask = np.isin(np.arange(81), group.cells).reshape(9, 9).astype(np.uint8)
        assert cv2.connectedComponents(mask, connectivity=4)[0] == 2


def test_a_cube_is_assembled_from_any_order_among_other_grids():
    assert all(is_solution(face, face, rules_for()) for face in generate_cube(1))
    faces = tuple(map(packed, generate_cube(1)))
    for grids in permutations([*faces, packed(generated().solution)]):
        assert tuple(grids[index] for index in assemble(grids)) == faces


def test_faces_whose_edges_differ_are_no_cube():
    top, left, right = map(packed, generate_cube(1))
    assert assemble([top, left]) is None
    assert assemble([top, left, right[:9] + right[18:27] + right[9:18] + right[27:]]) is None
