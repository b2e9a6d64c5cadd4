"""Generated puzzles, and grids made from what is known of them, for tests that should not depend on the reader."""

from functools import cache
from random import Random

import cv2
from hypothesis import HealthCheck, settings
from msgspec.structs import replace

from edge.contract.grid import BLANK, join_rows
from edge.contract.puzzles import with_grids
from edge.contract.result import Result
from edge.puzzle.difficulty import difficulty
from edge.puzzle.generator import Generated, generate
from edge.puzzle.grids import new_grid, settle
from edge.puzzle.layout import with_digits
from edge.puzzle.solver import solve
from edge.puzzle.variants import VARIANTS, Plan, rules_for, with_constraints
from edge.render.page import draw_page, page_crossings
from edge.render.scene import SIZE, Pose, photograph

EVERY_SHAPE = [*((kind, 9) for kind in VARIANTS), *(("classic", size) for size in (4, 6, 8, 10, 12, 16))]
quick = settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


@cache
def generated(kind="classic", seed=0, level="easy", size=9):
    return generate(kind, seed, level, Plan(size=size))


@cache
def needing(*constraints, size=9):
    """A puzzle under these constraints that has several solutions without them."""
    plain = rules_for("classic", Plan(size))
    rules = with_constraints(plain, constraints)
    random = Random(0)
    givens = solution = solve(rules.layout.blank, rules, random=random).examples[0]
    for cell in random.sample(rules.layout.cells, size * size):
        fewer = with_digits(givens, [(cell, 0)])
        if fewer.count(0) <= 0.85 * size * size and solve(fewer, rules).solution:
            givens = fewer
    assert solve(givens, plain).status == "ambiguous"
    return Generated(givens, solution, rules, difficulty(givens, rules))


def packed(digits):
    """A 9 x 9's digits as the 81 characters of `puzzles`."""
    return "".join(map(str, digits))


def unpacked(digits):
    """81 digits as the rows of a 9 x 9."""
    return join_rows(digits.replace("0", BLANK), 9)


def known_grid(puzzle, crossings=None, entries=None, **changes):
    """The solved grid as a flawless reader would give it; `changes` are its fields."""
    crossings = page_crossings(puzzle.rules.layout) if crossings is None else crossings
    grid = replace(
        settle(new_grid(puzzle.rules, puzzle.givens, entries)),
        confidence=[0.99] * len(puzzle.givens),
        corners=[tuple(point) for point in crossings[[0, 0, -1, -1], [0, -1, -1, 0]].tolist()],
        crossings=[tuple(point) for point in crossings.reshape(-1, 2).tolist()],
    )
    return replace(grid, **changes)


def known_result(*grids, size=SIZE):
    return with_grids(Result(status="no_grid", width=size[0], height=size[1]), grids)


def known_scene(puzzle, pose=None, entries=None, **changes):
    """A photo of the puzzle, and its result."""
    pose = pose or Pose(turn=6, tilt=18)
    page = draw_page(puzzle.givens, puzzle.rules, entries)
    crossings = cv2.perspectiveTransform(page_crossings(puzzle.rules.layout), pose.matrix(page))
    return photograph(page, pose), known_result(known_grid(puzzle, crossings, entries, **changes))
