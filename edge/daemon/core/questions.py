"""What the screen may ask about the grid in play, and how one button answers.

A press opens a question, further presses move through its choices, and a hold picks one. No question depends on the
solution: it names only what the ink alone suggests, and offers every symbol in its usual order.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from edge.contract.grid import BLANK, GAP, Grid, split_rows
from edge.games.game import Game

YES, NO, EMPTY, LATER = "Yes", "No", "Empty", "Later"
PATIENCE_S = 20.0  # A question that is left alone for this long closes, and the button is its usual self again.
MOST_UNCLEAR_GIVENS = 6  # With more, a better picture is quicker than the button.
LAST_CELLS = 3  # Empty cells are asked about when this many are left, or a quarter of those that there were.

Topic = Literal["unclear", "wrong", "empty", "given", "rule"]


@dataclass(frozen=True)
class Question:
    sheet: int
    topic: Topic
    symbols: tuple[str, ...] = ()
    place: int | None = None
    guess: str | None = None  # The symbol or the rule that a yes stands for. Without one, every symbol is a choice.
    chosen: int = 0

    @property
    def choices(self) -> tuple[str, ...]:
        if self.topic == "rule":
            return YES, NO
        return (YES, NO, LATER) if self.guess else (LATER, *self.symbols, EMPTY)

    @property
    def subject(self) -> tuple[int, int | None]:
        return self.sheet, self.place


class Answer(NamedTuple):
    question: Question
    value: str  # A symbol, BLANK, or the rule that was accepted.


def about_game(sheet: int, game: Game) -> list[Question]:
    """Each cell that may stand between a filled page and "Finished": unclear, taken for wrong, or taken for empty."""
    grid = game.grid
    symbols = tuple(grid.symbols)
    entries = split_rows(grid.entries)
    open_places = [place for place, given in enumerate(split_rows(grid.givens)) if given == BLANK]
    wrong = [cell.index_in(grid.columns) for cell in grid.mistakes]
    empty = [place for place in open_places if entries[place] == BLANK and place not in game.unsure]
    is_near_the_end = len(empty) <= max(LAST_CELLS, len(open_places) // 4) and len(empty) < len(open_places)
    return [
        *(Question(sheet, "unclear", symbols, place, game.guess(place)) for place in sorted(game.unsure)),
        *(Question(sheet, "wrong", symbols, place, entries[place]) for place in wrong),
        *(Question(sheet, "empty", symbols, place) for place in empty if is_near_the_end),
    ]


def about_unsolved(sheet: int, grid: Grid) -> list[Question]:
    """What could turn this reading into a solved one: a rule that is on offer, or a few unclear givens."""
    if rule := grid.offered_kind or grid.offered_rule:
        return [Question(sheet, "rule", guess=rule)]
    if grid.reason_code != "unclear" or len(grid.doubtful) > MOST_UNCLEAR_GIVENS:
        return []
    givens = [None if symbol in (BLANK, GAP) else symbol for symbol in split_rows(grid.givens)]
    places = [cell.index_in(grid.columns) for cell in grid.doubtful]
    return [Question(sheet, "given", tuple(grid.symbols), place, givens[place]) for place in places]


class Dialogue:
    """One round of questions at a time. A round asks about each cell once, and ends early with "Later"."""

    def __init__(self) -> None:
        self.question: Question | None = None
        self._waiting: Sequence[Question] = ()
        self._opened_as: Question | None = None
        self._answered: set[tuple[int, int | None]] = set()
        self._put_off: Question | None = None  # The next round starts after this one.
        self._declined: Question | None = None
        self._used_at = 0.0

    @property
    def offer(self) -> Question | None:
        """The question that a press would open."""
        return None if self.question else next(iter(self._in_turn()), None)

    def update(self, waiting: Sequence[Question], now: float) -> None:
        """An open question closes if its cell has changed, so that a hold never answers one that was not read."""
        self._waiting = [question for question in waiting if question != self._declined]
        if self._opened_as not in self._waiting or now - self._used_at > PATIENCE_S:
            self._ask(None)

    def open(self, now: float) -> None:
        self._used_at = now
        self._answered = set()
        self._ask(self.offer)

    def next_choice(self, now: float) -> None:
        if question := self.question:
            self._used_at = now
            self.question = replace(question, chosen=(question.chosen + 1) % len(question.choices))

    def keep_open(self, now: float) -> None:
        self._used_at = now

    def choose(self, now: float) -> Answer | None:
        question = self.question
        if question is None:
            return None
        self._used_at = now
        choice = question.choices[question.chosen]
        if choice == LATER:
            self._put_off = self._opened_as
            self._ask(None)
        elif choice == NO and question.topic == "rule":
            self._declined = self._opened_as
            self._waiting = ()
            self._ask(None)
        elif choice == NO:
            self.question = replace(question, guess=None, chosen=0)
        else:
            self._answered.add(question.subject)
            self._ask(next((each for each in self._in_turn() if each.subject not in self._answered), None))
            return Answer(question, {YES: question.guess, EMPTY: BLANK}.get(choice) or choice)
        return None

    def _ask(self, question: Question | None) -> None:
        self.question = self._opened_as = question

    def _in_turn(self) -> list[Question]:
        waiting = list(self._waiting)
        first = waiting.index(self._put_off) + 1 if self._put_off in waiting else 0
        return waiting[first:] + waiting[:first]
