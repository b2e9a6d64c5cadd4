"""The step that a player's marks make."""

from collections.abc import Sequence

from edge.contract.grid import BLANK, GAP, Cell
from edge.contract.messages import Mark, Refusal
from edge.games.board import Board
from edge.games.journal import Step


def step_of_marks(board: Board, marks: Sequence[Mark], key: str | None = None) -> Step | None:
    """None if they change nothing. Raises Refusal, and then no mark counts."""
    entries: dict[int, str] = {}
    notes: dict[int, list[str]] = {}
    for mark in marks:
        place = _open_place(board, mark)
        named = {_symbol(board, text) for text in ([mark.symbol or ""] if mark.symbols is None else mark.symbols)}
        if mark.symbols is None and mark.role == "entry":
            entries[place] = named.pop()
            continue
        if mark.symbols is None and named != {BLANK}:
            named ^= set(notes.get(place, board.notes.get(place, [])))
        notes[place] = [symbol for symbol in board.puzzle.symbols if symbol in named]
    new_entries = changed_entries(board, entries)
    new_notes = {place: symbols for place, symbols in notes.items() if symbols != board.notes.get(place, [])}
    if not new_entries and not new_notes:
        return None
    is_confirmation = bool(new_entries) and board.doubtful.issuperset(new_entries)
    return Step(source="confirmation" if is_confirmation else "tap", entries=new_entries, notes=new_notes, key=key)


def changed_entries(board: Board, entries: dict[int, str]) -> dict[int, str | None]:
    return {place: new for place, new in entries.items() if new != board.symbol(place) or place in board.doubtful}


def _symbol(board: Board, text: str) -> str:
    symbol = text.strip().upper()
    symbols = board.puzzle.symbols
    if symbol != BLANK and symbol not in symbols:
        raise Refusal("bad_move", f"This puzzle's symbols go from {symbols[0]} to {symbols[-1]}, and . clears a cell")
    return symbol


def _open_place(board: Board, cell: Cell) -> int:
    puzzle = board.puzzle
    place = cell.index_in(puzzle.columns)
    if cell.row > puzzle.rows or cell.col > puzzle.columns or board.givens[place] == GAP:
        raise Refusal("bad_move", f"This puzzle has no cell at {cell.name}")
    if board.givens[place] != BLANK:
        raise Refusal("bad_move", f"The digit in {cell.name} is printed. If it was misread, correct the reading")
    return place
