"""The one rule for which of a picture's grids is the main one."""

from collections.abc import Sequence

from edge.contract.grid import BLANK, GAP, Grid, split_rows

LEAST_GIVEN_SHARE = 0.1  # A refused grid is taken for a Sudoku if this share of its cells hold sure givens.


def main_first(grids: Sequence[Grid], in_play: int | None = None) -> list[int]:
    """The grids' indexes: the one in play, then the Sudokus from the largest in the picture, then all else."""
    return sorted(range(len(grids)), key=lambda at: (at != in_play, not is_sudoku(grids[at]), -grids[at].area))


def is_sudoku(grid: Grid) -> bool:
    """False for what is only ruled like one, such as an arrow-word or a table, and was refused."""
    if grid.status != "unreadable":
        return True
    if grid.reason_code == "no_boxes":
        return False
    cells = split_rows(grid.givens)
    doubtful = {cell.index_in(grid.columns) for cell in grid.doubtful}
    sure_givens = sum(symbol not in (BLANK, GAP) and at not in doubtful for at, symbol in enumerate(cells))
    return bool(grid.cages) or sure_givens >= LEAST_GIVEN_SHARE * len(cells)
