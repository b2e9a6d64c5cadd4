"""A Sudoku cube: three solved faces that hold the same digits along the edges they share."""

from collections.abc import Sequence
from itertools import permutations
from random import Random

from edge.puzzle.generator import complete
from edge.puzzle.layout import Digits
from edge.puzzle.variants import rules_for

Face = Sequence[str]  # Its symbols, row by row.

SIDE = 9
# The edges of a face.
TOP = slice(0, SIDE)
BOTTOM = slice(-SIDE, None)
LEFT = slice(0, None, SIDE)
RIGHT = slice(SIDE - 1, None, SIDE)


def assemble(faces: Sequence[Face]) -> tuple[int, int, int] | None:
    """The indexes of the top, left and right faces among solved grids, or None if no three fit together."""
    for top, left, right in permutations(range(len(faces)), 3):
        if _fits(faces[top], faces[left], faces[right]):
            return top, left, right
    return None


def _fits(top: Face, left: Face, right: Face) -> bool:
    return top[BOTTOM] == left[TOP] and left[RIGHT] == right[LEFT] and top[RIGHT][::-1] == right[TOP]


def generate_cube(seed: int = 0) -> tuple[Digits, Digits, Digits]:
    """The full top, left and right faces of a cube."""
    random = Random(f"cube {seed}")
    rules = rules_for()
    blank = rules.layout.blank
    while True:
        top = complete(blank, rules, random)
        left = top and complete(top[BOTTOM] + blank[SIDE:], rules, random)
        if top and left:
            edges = list(blank)
            edges[TOP] = top[RIGHT][::-1]
            edges[LEFT] = left[RIGHT]
            if right := complete(tuple(edges), rules, random):
                return top, left, right
