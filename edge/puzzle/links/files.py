"""A puzzle as the text of a file."""

from edge.puzzle.grids import new_grid
from edge.puzzle.layout import merged
from edge.puzzle.links.sketch import LinkedPuzzle
from edge.puzzle.variants import rules_for
from edge.puzzle.writing import format_puzzle


def sdk(puzzle: LinkedPuzzle) -> str | None:
    """SadMan Software's format, which holds only a classic 9 x 9. It has sections only if there are entries."""
    usual = rules_for()
    if puzzle.rules.houses != usual.houses or puzzle.rules.constraints:
        return None
    givens, state = (
        "".join(row.replace(" ", "") + "\n" for row in usual.layout.to_rows(digits))
        for digits in (puzzle.givens, merged(puzzle.givens, puzzle.entries))
    )
    return f"[Puzzle]\n{givens}[State]\n{state}" if any(puzzle.entries) else givens


def text(puzzle: LinkedPuzzle) -> str:
    return format_puzzle(new_grid(puzzle.rules, puzzle.givens))
