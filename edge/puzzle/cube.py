"""A Sudoku cube: three solved faces that hold the same digits along the edges they share."""

from collections.abc import Sequence
from itertools import permutations


def assemble(faces: Sequence[str]) -> tuple[int, int, int] | None:
    """The indexes of the top, left and right faces among solved grids, or None if no three fit together."""
    for top, left, right in permutations(range(len(faces)), 3):
        if _fits(faces[top], faces[left], faces[right]):
            return top, left, right
    return None


def _fits(top: str, left: str, right: str) -> bool:
    return top[72:] == left[:9] and left[8::9] == right[::9] and top[8::9][::-1] == right[:9]
