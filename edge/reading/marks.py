"""How far a player has got with a grid, for a table of marks."""

from edge.contract.classroom import MarkedPuzzle
from edge.contract.grid import BLANK, GAP, Cell, Grid, split_rows


def marks_of(grid: Grid) -> MarkedPuzzle:
    """Each cell that the player must fill is right, wrong, empty or unsure. Doubt counts neither way."""
    entries = split_rows(grid.entries)
    filled = sum(entry not in (BLANK, GAP) for entry in entries)
    if grid.status != "solved":
        return MarkedPuzzle(kind=grid.kind, status=grid.status, reason=grid.reason, filled=filled)
    to_fill = [Cell.at(place, grid.columns) for place, given in enumerate(split_rows(grid.givens)) if given == BLANK]
    wrong = [cell for cell in to_fill if cell in grid.mistakes]
    unsure = [cell for cell in to_fill if cell in grid.doubtful and cell not in wrong]
    empty = [cell for cell in to_fill if entries[cell.index_in(grid.columns)] == BLANK and cell not in wrong + unsure]
    finished = False if wrong or empty else None if unsure or grid.unchecked_marks else True
    reason = f"Not checked: {', '.join(grid.unchecked_marks)}" if grid.unchecked_marks else None
    return MarkedPuzzle(
        kind=grid.kind,
        status=grid.status,
        reason=reason,
        filled=filled,
        wrong=wrong,
        empty=empty,
        unsure=unsure,
        finished=finished,
    )
