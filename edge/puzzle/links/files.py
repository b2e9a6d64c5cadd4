"""A puzzle as the text of a file."""

from msgspec.structs import replace

from edge.puzzle.grids import new_grid
from edge.puzzle.layout import merged
from edge.puzzle.links.sketch import LinkedPuzzle
from edge.puzzle.variants import rules_for
from edge.puzzle.writing import format_json, format_puzzle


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
    """Only JSON can say that some marks were not checked."""
    grid = replace(new_grid(puzzle.rules, puzzle.givens), unchecked_marks=list(puzzle.unchecked_marks))
    return format_json(grid) + "\n" if grid.unchecked_marks else format_puzzle(grid)
