"""A result in one line, for captions and the terminal."""

from edge.puzzle.rules import BLANK
from edge.reading.result import Puzzle, Result


def describe(result: Result) -> str:
    if result.cube:
        return "Sudoku cube: the three faces fit together"
    if not result.puzzles:
        return result.reason or ("No puzzle in view" if result.status == "no_grid" else "Something went wrong")
    first = describe_puzzle(result.puzzles[0])
    if len(result.puzzles) == 1:
        return first
    solved = sum(puzzle.status == "solved" for puzzle in result.puzzles)
    return f"{solved} of {len(result.puzzles)} puzzles solved" + ("" if result.status == "solved" else f". {first}")


def describe_puzzle(puzzle: Puzzle) -> str:
    if puzzle.status != "solved":
        return puzzle.reason or puzzle.status.capitalize()
    notes = [f"{'Solved' if puzzle.solution else 'Checked'}: {puzzle.kind}", puzzle.difficulty]
    if puzzle.entries != BLANK and not puzzle.mistakes and not puzzle.doubtful:
        notes.append("no mistakes")
    marked = (("mistake", puzzle.mistakes), ("repair", puzzle.repairs), ("doubtful cell", puzzle.doubtful))
    notes += [f"{len(cells)} {noun}{'s' * (len(cells) > 1)}" for noun, cells in marked if cells]
    return ", ".join(filter(None, notes))
