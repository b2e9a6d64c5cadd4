"""What the camera tells a game: each cell of a sheet whose puzzle is known."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from edge.contract.grid import BLANK, Grid
from edge.games.journal import Handwriting

CellState = Literal["blank", "symbol", "unsure", "unseen"]


class CellLook(NamedTuple):
    """What the player has written in one cell. A given, a gap and a cell with only notes are blank."""

    state: CellState
    symbol: str = BLANK  # If it is unsure, this is what the ink alone suggests, if anything.
    ink: int = 0  # How often the cell's ink has changed on this sheet.


@dataclass(frozen=True)
class Look:
    sheet: int  # The same number for as long as the sheet is tracked without a break.
    grid: Grid  # The puzzle, as it was proved.
    cells: tuple[CellLook, ...]  # Row by row.
    is_in_play: bool = True  # Whether this is the sheet in view that was last written in.
    handwriting: Handwriting = field(default_factory=dict, compare=False)
