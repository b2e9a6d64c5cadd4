"""Reveal modes: how much of the answer a player is shown."""

from typing import Literal, get_args

from msgspec.structs import astuple, replace

from edge.reading.result import Cube, Result

Reveal = Literal["solution", "check", "hint"]
REVEALS: tuple[Reveal, ...] = get_args(Reveal)


def next_reveal(reveal: Reveal) -> Reveal:
    """The mode that a long press of the button steps to."""
    return REVEALS[(REVEALS.index(reveal) + 1) % len(REVEALS)]


def redact(result: Result, reveal: Reveal) -> Result:
    """The result as the mode allows it to be seen. Everything shown or sent is made from this."""
    if reveal == "solution":
        return result
    puzzles = [replace(puzzle, solution=None) for puzzle in result.puzzles]
    return replace(result, puzzles=puzzles, cube=_unsolved_cube(result))


def _unsolved_cube(result: Result) -> Cube | None:
    """A cube's faces are solutions, so each gives way to the digits printed on it."""
    printed = {puzzle.solution: puzzle.givens for puzzle in result.puzzles}
    if result.cube is None or not printed.keys() >= set(astuple(result.cube)):
        return None
    return Cube(*(printed[face] for face in astuple(result.cube)))
