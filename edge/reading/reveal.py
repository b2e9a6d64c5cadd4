"""Reveal modes: how much of the answer a player is shown."""

from typing import Literal, get_args

from msgspec.structs import astuple, replace

from edge.puzzle.rules import with_digits
from edge.reading.result import Cube, Puzzle, Result

Reveal = Literal["solution", "check", "hint"]
REVEALS: tuple[Reveal, ...] = get_args(Reveal)


def next_reveal(reveal: Reveal) -> Reveal:
    """The mode that a long press of the button steps to."""
    return REVEALS[(REVEALS.index(reveal) + 1) % len(REVEALS)]


def redact(result: Result, reveal: Reveal) -> Result:
    """The result as the mode allows it to be seen. Everything shown or sent is made from this."""
    if reveal == "solution":
        return result
    return replace(result, puzzles=list(map(_unsolved, result.puzzles)), cube=_unsolved_cube(result))


def _unsolved(puzzle: Puzzle) -> Puzzle:
    """A doubtful mark is read as the solution's digit if it could be that, so its entry would give the cell away.

    It still would after a correction that leaves the puzzle with no solution.
    """
    entries = with_digits(puzzle.entries, ((cell.index, 0) for cell in puzzle.doubtful))
    return replace(puzzle, solution=None, entries=entries)


def _unsolved_cube(result: Result) -> Cube | None:
    """A cube's faces are solutions, so each gives way to the digits printed on it."""
    printed = {puzzle.solution: puzzle.givens for puzzle in result.puzzles}
    if result.cube is None or not printed.keys() >= set(astuple(result.cube)):
        return None
    return Cube(*(printed[face] for face in astuple(result.cube)))
