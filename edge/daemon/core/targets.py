"""Which grid of which result a command means."""

from edge.contract.messages import AboutGame, CorrectCommand, Refusal
from edge.contract.puzzles import puzzle_indexes
from edge.contract.ranking import is_sudoku
from edge.contract.result import Result
from edge.games.puzzles import is_playable


def found(result: Result | None, result_id: str | None) -> Result:
    """Raises Refusal."""
    if result:
        return result
    if result_id is None:
        raise Refusal("no_puzzle", "No puzzle has been read yet. Capture one first")
    raise Refusal(
        "unknown_result",
        "No stored result has that id. It may have left the history: capture it again",
    )


def grid_index(result: Result, asked: CorrectCommand | AboutGame) -> int | None:
    """The place in `grids`, if there is such a grid.

    By default it is the main one. But a program that reads only `puzzles` means the first of those, if it is a Sudoku.
    """
    if asked.grid is not None:
        return asked.grid if asked.grid < len(result.grids) else None
    indexes = puzzle_indexes(result.grids, result.in_play)
    if asked.puzzle is None:
        return indexes[0] if indexes and is_sudoku(result.grids[indexes[0]]) else result.main_index
    return indexes[asked.puzzle] if asked.puzzle < len(indexes) else None


def puzzle_index(result: Result, index: int) -> int | None:
    """The place in `puzzles` of the grid with this place in `grids`."""
    indexes = puzzle_indexes(result.grids, result.in_play)
    return indexes.index(index) if index in indexes else None


def playable_index(result: Result, asked: AboutGame) -> int:
    """Raises Refusal."""
    index = grid_index(result, asked)
    if index is None:
        raise Refusal("no_puzzle", "That result has no such puzzle. Capture one first")
    grid = result.grids[index]
    if grid.solution is None:
        raise Refusal(
            "not_solved",
            f"That needs one solution, and this puzzle is {grid.status}. Correct it first",
        )
    if not is_playable(grid):
        raise Refusal("complete", "This is a page of answers: every cell is printed, so there is nothing to play")
    return index
