"""How hard a puzzle is, in a word: by the rating of the hardest step that it needs."""

import math
import time
from functools import lru_cache
from typing import Literal, get_args

from edge.puzzle.board import SOLVED, board_for
from edge.puzzle.layout import Digits, with_digits
from edge.puzzle.rules import Rules
from edge.puzzle.techniques.ladder import LADDER
from edge.puzzle.techniques.position import OutOfTime, Position
from edge.puzzle.techniques.singles import HiddenSingle, NakedSingle

Difficulty = Literal["gentle", "easy", "medium", "hard", "expert"]
DIFFICULTIES: tuple[Difficulty, ...] = get_args(Difficulty)

# On Sudoku Explainer's scale. Newspapers' easy puzzles need only hidden singles in boxes, their medium ones those in
# rows and columns too, and their hardest stop at pairs and X-wings.
HIGHEST_RATINGS = (1.2, 1.5, 3.4)
# A gentle puzzle is an easy one with so many of its cells given: 49 of 81, or 33 where cages or other marks help.
GENTLE_SHARE = 0.6
GENTLE_SHARE_WITH_CLUES = 0.4
RATING_SECONDS = 2.0  # Of processor time. A puzzle that takes longer than this to work through is expert.


def level_of(rating: float) -> Difficulty:
    """It is never gentle, which also takes many givens."""
    return DIFFICULTIES[1 + sum(rating > highest for highest in HIGHEST_RATINGS)]


def gentle_share(rules: Rules) -> float:
    return GENTLE_SHARE_WITH_CLUES if rules.constraints else GENTLE_SHARE


@lru_cache(maxsize=64)
def difficulty(givens: Digits, rules: Rules) -> Difficulty:
    """For a puzzle that has a solution. One that has several is expert."""
    try:
        hardest = _hardest_rating(givens, rules)
    except OutOfTime:
        hardest = math.inf
    is_full = len(givens) - givens.count(0) >= gentle_share(rules) * len(rules.layout.cells)
    return "gentle" if is_full and hardest <= HIGHEST_RATINGS[0] else level_of(hardest)


def _hardest_rating(givens: Digits, rules: Rules) -> float:
    """It tries no technique that is expert, and is infinite if one is needed."""
    if not rules.constraints:
        givens, hardest = _by_singles(givens, rules)
        if hardest:
            return hardest
    position = Position.of(givens, rules)
    position.effort.deadline = time.thread_time() + RATING_SECONDS
    position, hardest = worked(position, HIGHEST_RATINGS[-1])
    return math.inf if position.open else hardest


def _by_singles(givens: Digits, rules: Rules) -> tuple[Digits, float | None]:
    """How far singles get; and if that is to the end, the rating of the hardest sort that was needed.

    Most printed puzzles need no more, and the solver's board finds them quicker than the techniques do.
    """
    board = board_for(rules)
    state = board.start(givens)
    placed: list[int] = []
    for rating, among in _sorts_of_single(rules):
        if (state := board.propagate(state, placed, among)) == SOLVED:
            return givens, rating
    return with_digits(givens, map(board.placement, placed)), None


@lru_cache(maxsize=4)
def _sorts_of_single(rules: Rules) -> list[tuple[float, int | None]]:
    board = board_for(rules)
    regions = board.house_fields(number for number, house in enumerate(rules.houses) if house.role == "region")
    houses = board.house_fields(range(len(rules.houses)))
    return [
        (HiddenSingle(in_regions=True).rating, regions),
        (HiddenSingle(in_regions=False).rating, houses),
        (NakedSingle.rating, None),
    ]


def worked(position: Position, highest: float) -> tuple[Position, float]:
    """How far the techniques up to a rating get, making all their moves at once; and the hardest that was needed."""
    rules = position.tables.rules
    rungs = [each for each in LADDER if each.rating <= highest and not each.is_special_case and each.applies_to(rules)]
    hardest = 0.0
    while position.open:
        for technique in rungs:
            if (after := technique.sweep(position)) is not position:
                hardest = max(hardest, technique.rating)
                position = after
                break
        else:
            break
        position.effort.check_time()
    return position, hardest
