"""What a picture of a sheet means for a game: whether it is that game's sheet, and which cells' ink has changed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from edge.contract.grid import BLANK, GAP, Cell, Grid, join_rows, split_rows
from edge.daemon.core.look import Look
from edge.games.board import Board
from edge.games.game import Game
from edge.games.journal import MISFIT, MOST_STEPS, Handwriting, Reading, Step
from edge.games.puzzles import doubtful_places, is_same_puzzle, puzzle_of, same_answer
from edge.vision.ink.handwriting import FEWEST_PAIRS, is_other_hand

MOST_RUBBED_OUT = 2
KEPT_PER_RUBBED_OUT = 2  # A sheet must keep this many of a game's marks for each one that it has lost.
MOST_FILLED_SHARE = 0.5  # A sheet that would fill in more of a game than this at once is far ahead of it.
LIKELIEST = 0.5  # From this confidence, the ink alone suggests the symbol that was read.
SAMPLES_KEPT = 12


@dataclass(frozen=True)
class Seen:
    """One picture of one solved grid. A cell without a reading could not be seen."""

    grid: Grid
    readings: Mapping[int, Reading]  # A given that is in plain view has one too: it may be pen, taken for print.
    handwriting: Handwriting = field(default_factory=dict)

    def first_step(self) -> Step:
        puzzle = puzzle_of(self.grid)
        return Step(source="ink", puzzle=puzzle, ink=self._changed_ink(Board(puzzle)))

    def step_for(self, board: Board) -> Step | None:
        """None if the sheet is as the game knows it."""
        puzzle = self._with_late_givens(board.puzzle)
        ink = self._changed_ink(board.after(Step(source="ink", puzzle=puzzle)))
        return Step(source="ink", puzzle=puzzle, ink=ink) if ink or puzzle else None

    def unseen(self) -> frozenset[int]:
        givens = enumerate(split_rows(self.grid.givens))
        return frozenset(place for place, given in givens if given != GAP and place not in self.readings)

    def handwriting_for(self, game: Game) -> Handwriting:
        """The samples that the game keeps, once it has taken this picture."""
        samples = {**game.cover.handwriting, **self.handwriting}
        places = [place for place in samples if game.board.ink_at(place).sure != BLANK]
        return {place: samples[place] for place in places[:SAMPLES_KEPT]}

    def _changed_ink(self, board: Board) -> dict[int, Reading]:
        readings = ((place, self.readings[place]) for place in board.open_places if place in self.readings)
        return {
            place: reading
            for place, reading in readings
            if _is_news(board, place, reading) or self._may_be_overwritten(board, place, reading)
        }

    def _may_be_overwritten(self, board: Board, place: int, reading: Reading) -> bool:
        """The solution's help can make a wrong digit that was written over a right one read as that right one."""
        is_against_ink = reading.is_aided and bool(self.grid.confidence) and self.grid.confidence[place] < LIKELIEST
        return is_against_ink and board.ink_at(place).doubt is None

    def _with_late_givens(self, puzzle: Grid) -> Grid | None:
        """The puzzle with the givens that a thumb hid when its game began, if any show now."""
        givens, seen_givens = split_rows(puzzle.givens), split_rows(self.grid.givens)
        hidden = doubtful_places(puzzle)
        late = {place for place in hidden & self.readings.keys() if givens[place] == BLANK != seen_givens[place]}
        if not late or not same_answer(puzzle, self.grid):
            return None
        symbols = [seen_givens[place] if place in late else given for place, given in enumerate(givens)]
        doubtful = [Cell.at(place, puzzle.columns) for place in sorted(hidden - late)]
        givens_rows = join_rows(symbols, puzzle.columns)
        return replace(puzzle, givens=givens_rows, doubtful=doubtful, difficulty=self.grid.difficulty)


def seen_in_grid(grid: Grid, handwriting: Handwriting | None = None) -> Seen:
    """What a result's grid says. A doubtful cell in which nothing was read counts as unseen too."""
    hidden = {cell.index_in(grid.columns) for cell in grid.unseen}
    readings = _plain_givens(grid)
    for place, (entry, is_doubtful) in _entries_and_doubts(grid).items():
        if place not in hidden and not (is_doubtful and entry == BLANK):
            readings[place] = Reading(entry, is_unsure=is_doubtful, is_aided=is_doubtful)
    return Seen(grid, readings, handwriting or {})


def seen_in_look(look: Look, ink_counts: Mapping[int, int]) -> Seen:
    """`ink_counts` has, for each cell that was seen before on this sheet, how often its ink had changed by then."""
    readings = _plain_givens(look.grid)
    for place, (given, cell) in enumerate(zip(split_rows(look.grid.givens), look.cells, strict=True)):
        if given == BLANK and cell.state != "unseen":
            is_rewritten = ink_counts.get(place, cell.ink) != cell.ink
            readings[place] = Reading(cell.symbol, cell.state == "unsure", is_rewritten=is_rewritten)
    return Seen(look.grid, readings, look.handwriting)


def _plain_givens(grid: Grid) -> dict[int, Reading]:
    doubtful = doubtful_places(grid)
    givens = enumerate(split_rows(grid.givens))
    return {place: Reading(given) for place, given in givens if given not in (BLANK, GAP) and place not in doubtful}


def _is_news(board: Board, place: int, reading: Reading) -> bool:
    ink = board.ink_at(place)
    word = board.words.get(place)
    if reading.is_rewritten and word:
        # Notes in a cell that a tap has filled change its ink, and write nothing.
        return reading.is_unsure or bool(ink.doubt) or not reading.symbol == ink.sure == BLANK
    if not reading.is_unsure:
        return reading.symbol != ink.sure or ink.doubt is not None
    if ink.doubt is None:  # A worse look at the digit that is known says nothing new.
        return reading.is_rewritten or reading.symbol == BLANK or reading.symbol != ink.sure
    if word and word.answers is not None:
        return False
    return reading.symbol != ink.doubt.symbol or (ink.doubt.is_aided and not reading.is_aided)


def has_puzzle_of(game: Game, seen: Seen) -> bool:
    """A picture may repeat a misreading that has been corrected, so the game's earlier puzzles count too."""
    is_open = len(game.journal) < MOST_STEPS
    return is_open and any(is_same_puzzle(step.puzzle, seen.grid) for step in game.journal if step.puzzle)


def game_of_sheet(seen: Seen, games: Iterable[Game]) -> Game | None:
    """The game whose ink this sheet continues best. Of equals, the first."""
    fits = [(fit, game) for game in games if game.cover.corners and (fit := _fit(game, seen)) is not None]
    return max(fits, key=lambda pair: pair[0])[1] if fits else None


def _fit(game: Game, seen: Seen) -> int | None:
    """How well the sheet's ink continues the game's, or None if it is another sheet.

    When in doubt it is another: one game too many costs nothing, and a wrong match costs someone's work.
    """
    board = game.board
    if not has_puzzle_of(game, seen) or _is_in_other_hand(game, seen) or _would_settle_each_other(board, seen):
        return None
    kept = lost = new = 0
    for place in seen.readings.keys() & set(board.open_places):
        ink, reading = board.ink_at(place), seen.readings[place]
        known = {ink.sure, ink.doubt.symbol if ink.doubt else BLANK} - {BLANK}
        if reading.symbol in known:
            kept += 1
        elif not reading.is_unsure and reading.symbol != board.symbol(place):
            is_lost = ink.sure != BLANK or board.is_outranked(place, reading)
            lost += is_lost
            new += not is_lost and reading.symbol != BLANK
    if lost > (0 if game.finished else MOST_RUBBED_OUT) or kept < KEPT_PER_RUBBED_OUT * lost:
        return None
    # It may be someone's finished copy, or a page of answers of which one was missed or misread.
    is_far_ahead = new > MOST_FILLED_SHARE * len(board.open_places)
    is_game_of_taps = bool(board.words or board.notes) and kept < FEWEST_PAIRS
    if is_far_ahead and (is_game_of_taps or seen.grid.typeset_entries):
        return None
    has_ink = any(ink.sure != BLANK for ink in board.ink.values())
    if not kept and (game.finished or (has_ink and new)):
        return None
    return kept - KEPT_PER_RUBBED_OUT * lost


def _is_in_other_hand(game: Game, seen: Seen) -> bool:
    """Two people's right digits agree, so the digits alone would join one's copy to the other's game."""
    if seen.grid.typeset_entries and not seen.handwriting:
        return bool(game.cover.handwriting)
    return is_other_hand(
        (sample, seen.handwriting[place])
        for place, sample in game.cover.handwriting.items()
        if place in seen.handwriting
        and seen.readings.get(place, Reading(BLANK)).symbol == game.board.ink_at(place).sure
    )


def _would_settle_each_other(board: Board, seen: Seen) -> bool:
    """Any two full copies look alike. If each is sure where the other is not, neither has been checked whole."""
    inks = {place: board.ink_at(place) for place in board.open_places}
    if any(ink.sure == BLANK and not ink.doubt for ink in inks.values()):
        return False
    plain = {place for place, reading in seen.readings.items() if not reading.is_unsure}
    unsure_there = {place for place, ink in inks.items() if ink.doubt}
    return bool(unsure_there & plain) and bool(inks.keys() - plain - unsure_there)


def correction_step(board: Board, before: Grid, after: Grid, named: Iterable[int]) -> Step | None:
    """What a correction of one of the game's results does to the game. `named` are the cells that it spoke of."""
    is_new_puzzle = after.solution is not None and not (before.givens == after.givens and same_answer(before, after))
    puzzle = puzzle_of(after) if is_new_puzzle else None
    board = Board(puzzle or board.puzzle, board.ink, board.words)
    old, new = _entries_and_doubts(before), _entries_and_doubts(after)
    entries: dict[int, str | None] = {}
    for place in {*named, *(place for place in new if new[place] != old.get(place))} & new.keys():
        symbol, is_doubtful = new[place]
        if is_doubtful and place in board.words:
            entries[place] = None
        elif not is_doubtful and (board.symbol(place) != symbol or board.is_doubtful(place)):
            entries[place] = symbol
    return Step(source="correction", puzzle=puzzle, entries=entries) if puzzle or entries else None


def _entries_and_doubts(grid: Grid) -> dict[int, tuple[str, bool]]:
    doubtful = doubtful_places(grid)
    entries = split_rows(grid.entries)
    for cell in grid.misfits:
        entries[cell.index_in(grid.columns)] = MISFIT
    cells = enumerate(zip(split_rows(grid.givens), entries, strict=True))
    return {place: (entry, place in doubtful) for place, (given, entry) in cells if given == BLANK}
