"""A game as it goes on the wire: whole, as a line of the list, and step by step. Each heeds the reveal mode."""

from collections.abc import Iterator
from itertools import islice

from edge.contract.games import MAX_JOURNAL_PAGE, GameSummary, JournalMessage, JournalStep, StepSource
from edge.contract.grid import BLANK, Cell
from edge.contract.messages import BoardCell, GameMessage, Notes
from edge.contract.reveal import Reveal, redact_grid
from edge.games.board import Board
from edge.games.game import Game
from edge.games.journal import Step

UNDOS_SHOWN = 20
# A list of steps ends early once it has told of this many cells, which keeps its message small.
MOST_UNDO_CELLS = 200
MOST_JOURNAL_CELLS = 5000


def message_of(game: Game, reveal: Reveal, now: float) -> GameMessage:
    """Without its links, and as the answer to no request."""
    board = game.board
    cell_at = {place: Cell.at(place, board.puzzle.columns) for place in game.notes.keys() | game.unseen}
    return GameMessage(
        id=game.id,
        grid=redact_grid(game.grid, reveal),
        left=game.left,
        finished=game.finished,
        elapsed_s=int(game.elapsed_at(now)),
        hints_used=game.hints_used,
        notes=[Notes(cell_at[place].row, cell_at[place].col, marks) for place, marks in sorted(game.notes.items())],
        mistakes_made=game.mistakes_made,
        checked=game.checked,
        unchecked=len(game.unsure | game.unseen),
        unseen=[cell_at[place] for place in sorted(game.unseen)],
        clock_stops_in_s=int(game.clock_stops_in(now)),
        can_undo=bool(board.undos),
        can_redo=bool(board.redos),
        undos=list(islice(_repeated(board, "undo", reveal), UNDOS_SHOWN)),
        redos=list(islice(_repeated(board, "redo", reveal), UNDOS_SHOWN)),
        revision=game.cover.revision,
        result=game.cover.result,
        result_grid=game.cover.result_grid,
    )


def summary_of(game: Game) -> GameSummary:
    puzzle = game.board.puzzle
    return GameSummary(
        id=game.id,
        finished=game.finished,
        kind=puzzle.kind,
        marks=list(dict.fromkeys(constraint.rule for constraint in puzzle.constraints if constraint.cells)),
        size=len(puzzle.symbols),
        difficulty=puzzle.difficulty,
        elapsed_s=int(game.journal[-1].elapsed_s),
        hints_used=game.hints_used,
        mistakes_made=game.mistakes_made,
        left=game.left,
        to_fill=len(game.board.open_places),
        techniques=[technique for technique in game.hints if technique],
        is_timed=game.is_timed,
        started_at=game.journal[0].time,
        played_at=game.journal[-1].time,
        finished_at=game.journal[game.steps_to_finish - 1].time if game.steps_to_finish and game.finished else None,
        givens=puzzle.givens,
        entries=redact_grid(game.grid, "check").entries,
        result=game.cover.result,
        result_grid=game.cover.result_grid,
    )


def journal_of(game: Game, after: int, reveal: Reveal, request: str | None) -> JournalMessage:
    assert game.journal[0].puzzle
    start = board = Board(game.journal[0].puzzle)
    steps: list[JournalStep] = []
    room = MOST_JOURNAL_CELLS
    for number, step in enumerate(game.journal):
        if len(steps) == MAX_JOURNAL_PAGE or room < 0:
            break
        before, board = board, board.after(step)
        if number >= after:
            steps.append(_told(step, before, board, reveal))
            room -= len(steps[-1].cells) + (len(board.givens) if steps[-1].grid else 0)
    more = after + len(steps) < len(game.journal)
    grid = redact_grid(start.grid, reveal)
    return JournalMessage(request=request, game=game.id, grid=grid, after=after, steps=steps, more=more)


def _told(step: Step, before: Board, board: Board, reveal: Reveal) -> JournalStep:
    return JournalStep(
        source=step.source,
        time=step.time,
        elapsed_s=int(step.elapsed_s),
        cells=_changed_cells(before, board, reveal),
        grid=None if board.puzzle == before.puzzle else redact_grid(board.grid, reveal),
        technique=step.hint.technique if step.hint else None,
        stage=(step.hint.stage or None) if step.hint else None,
    )


def _repeated(board: Board, source: StepSource, reveal: Reveal) -> Iterator[list[BoardCell]]:
    """What each of a run of undos, or of redos, would change."""
    room = MOST_UNDO_CELLS
    while room > 0 and (board.undos if source == "undo" else board.redos):
        before, board = board, board.after(Step(source=source))
        cells = _changed_cells(before, board, reveal)
        room -= len(cells)
        yield cells


def _changed_cells(before: Board, board: Board, reveal: Reveal) -> list[BoardCell]:
    if board.puzzle is before.puzzle:
        layers = ((before.ink, board.ink), (before.words, board.words), (before.notes, board.notes))
        places = {at for old, new in layers if old is not new for at in (*old, *new) if old.get(at) != new.get(at)}
    else:
        places = {*before.open_places, *board.open_places}
    cells = [(_cell(before, place, reveal), _cell(board, place, reveal)) for place in sorted(places)]
    return [new for old, new in cells if new != old]


def _cell(board: Board, place: int, reveal: Reveal) -> BoardCell:
    cell = Cell.at(place, board.puzzle.columns)
    is_doubtful = board.is_doubtful(place)
    symbol = BLANK if is_doubtful and reveal != "solution" else board.shown(place)
    return BoardCell(cell.row, cell.col, symbol, board.notes.get(place, []), is_doubtful, board.is_mistake(place))
