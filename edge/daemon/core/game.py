"""One game as a value, and what a move or an undo makes of it.

A *place* counts a grid's cells row by row from 0. The stored record of a game is this struct as JSON, so a new field
needs a default.
"""

from msgspec import Struct
from msgspec.structs import replace

from edge.contract.grid import BLANK, GAP, Cell, Grid, join_rows, split_rows
from edge.contract.messages import GameMessage, Mark, Notes, Refusal
from edge.contract.reveal import Reveal, redact_grid

MOST_UNDOS = 200


class CellState(Struct, frozen=True, array_like=True):
    """What the player has in one cell."""

    place: int
    symbol: str = BLANK
    notes: list[str] = []
    is_doubtful: bool = False


class Game(Struct, frozen=True, kw_only=True):
    id: str
    grid: Grid  # Its entries, doubtful cells and mistakes are the player's as they stand.
    paper: dict[int, str] = {}  # The pencil that was last read for sure, by place.
    notes: dict[int, list[str]] = {}
    undos: list[CellState] = []  # What each move overwrote, with the latest last.
    elapsed_s: float = 0.0
    hints_used: int = 0
    hint_stage: int = 0  # The furthest stage that was shown since the board last changed.
    revision: int = 0
    result: str | None = None
    result_grid: int = 0
    result_puzzle: int | None = None  # Its place in that result's `puzzles`, if it has one.

    @property
    def left(self) -> int:
        cells = zip(split_rows(self.grid.givens), split_rows(self.grid.entries), strict=True)
        empty = {place for place, (given, entry) in enumerate(cells) if given == entry == BLANK}
        return len(empty | doubtful_places(self.grid))

    @property
    def finished(self) -> bool:
        return self.left == 0 and not self.grid.mistakes

    @property
    def is_in_play(self) -> bool:
        return bool(self.undos or self.paper) and not self.finished

    def cell(self, place: int) -> CellState:
        symbol = split_rows(self.grid.entries)[place]
        return CellState(place, symbol, self.notes.get(place, []), place in doubtful_places(self.grid))

    def message(self, reveal: Reveal, links: dict[str, str], request: str | None) -> GameMessage:
        cells = {place: Cell.at(place, self.grid.columns) for place in sorted(self.notes)}
        return GameMessage(
            id=self.id,
            grid=redact_grid(self.grid, reveal),
            left=self.left,
            finished=self.finished,
            elapsed_s=int(self.elapsed_s),
            hints_used=self.hints_used,
            notes=[Notes(cell.row, cell.col, self.notes[place]) for place, cell in cells.items()],
            can_undo=bool(self.undos),
            revision=self.revision,
            result=self.result,
            result_grid=self.result_grid,
            links=links,
            request=request,
        )


def doubtful_places(grid: Grid) -> set[int]:
    columns = grid.columns
    return {cell.index_in(columns) for cell in grid.doubtful}


def with_move(game: Game, move: Mark) -> Game:
    """Raises Refusal."""
    symbol = (move.symbol or "").strip().upper()
    symbols = game.grid.symbols
    before = game.cell(_open_place(game.grid, move))
    if symbol != BLANK and symbol not in symbols:
        raise Refusal(
            "bad_move",
            f"This puzzle's symbols go from {symbols[0]} to {symbols[-1]}, and . clears a cell",
        )
    if move.role == "entry":
        after = replace(before, symbol=symbol, is_doubtful=False)
    else:
        marked = set() if symbol == BLANK else set(before.notes) ^ {symbol}
        after = replace(before, notes=[each for each in symbols if each in marked])
    if after == before:
        return game
    return replace(with_cells(game, [after]), undos=[*game.undos, before][-MOST_UNDOS:])


def with_undo(game: Game) -> Game:
    """Raises Refusal."""
    if not game.undos:
        raise Refusal(
            "nothing_to_undo",
            "There is no move to take back. Pencil on the paper must be rubbed out",
        )
    return replace(with_cells(game, game.undos[-1:]), undos=game.undos[:-1])


def _open_place(grid: Grid, cell: Cell) -> int:
    place = cell.index_in(grid.columns)
    if cell.row > grid.rows or cell.col > grid.columns or split_rows(grid.givens)[place] == GAP:
        raise Refusal("bad_move", f"This puzzle has no cell at {cell.name}")
    if split_rows(grid.givens)[place] != BLANK:
        raise Refusal("bad_move", f"The digit in {cell.name} is printed. If it was misread, correct the reading")
    return place


def with_cells(game: Game, cells: list[CellState]) -> Game:
    grid = game.grid
    entries = split_rows(grid.entries)
    doubtful = doubtful_places(grid)
    notes = dict(game.notes)
    for cell in cells:
        entries[cell.place] = cell.symbol
        notes[cell.place] = cell.notes
        doubtful = doubtful | {cell.place} if cell.is_doubtful else doubtful - {cell.place}
    answers = enumerate(zip(entries, split_rows(grid.solution or []), strict=True))
    wrong = {place for place, (entry, answer) in answers if entry not in (BLANK, answer)}
    marked = replace(
        grid,
        entries=join_rows(entries, grid.columns),
        doubtful=[Cell.at(place, grid.columns) for place in sorted(doubtful)],
        mistakes=[Cell.at(place, grid.columns) for place in sorted(wrong - doubtful)],
    )
    return replace(
        game,
        grid=marked,
        notes={place: symbols for place, symbols in notes.items() if symbols},
        hint_stage=game.hint_stage if marked == grid else 0,
    )
