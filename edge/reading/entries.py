"""Reads what the player wrote, and decides what may be held against them."""

import numpy as np

from edge.puzzle.layout import Digits
from edge.reading.chances import LEAST_CHANCE, SURE, Chances
from edge.reading.weights import entry_expectation
from edge.vision.types import Floats

MOST_PAGE_ODDS = 20.0  # The other cells' being filled, or empty, multiplies a cell's odds by no more than this.
LEAST_OWN_CHANCE = 0.01  # A mark is never taken for a digit that its own ink gives a smaller chance.
MANY_VAGUE_MARKS = 4  # That may or may not be digits.
SLIP_CHANCE = 0.85  # From this chance, with slips as rare as they are, a wrong entry is called a mistake.
SURE_MENDED_SLIP = 0.97  # The same for a wrong replacement, which may be only an old note beside a heavy digit.


def read_entries(
    chances: Chances, givens: Digits, solution: Digits | None, mended: Floats | float = 0
) -> tuple[Digits, Floats]:
    """The entries, and whether each place without a given is doubtful.

    Whether a cell holds an entry is settled by ink alone. The solution only helps to tell which digit an unclear one
    is, and that entry is then always doubtful: the reveal modes rely on this to keep the solution out of `entries`.
    It gives no such help in a cell that is surely mended, whose struck digit may be the solution's.
    """
    free = np.array(givens) == 0
    places = np.arange(len(givens))
    marks = chances.digits[:, 1:]
    filled = _filled(chances, free)
    written = free & (filled > 1 / 2)
    shapes = marks / marks.sum(axis=1, keepdims=True)
    digits = shapes.argmax(axis=1)
    sure = shapes.max(axis=1) >= SURE
    if solution and written.any():
        informed = shapes
        for _ in range(2):  # The second round counts slips without those that were only unclear digits.
            expected = shapes * entry_expectation(informed * written[:, None], solution)
            informed = expected / expected.sum(axis=1, keepdims=True)
        favoured = informed.argmax(axis=1)
        may_help = (shapes[places, favoured] >= LEAST_OWN_CHANCE) & (filled >= SURE) & (mended < SURE)
        digits = np.where(may_help, favoured, digits)
        is_wrong = digits + 1 != np.array(solution)
        is_no_note = _chance_of_note(chances.blank, free, written & is_wrong) < (1 - SURE) * expected.sum(axis=1)
        is_plain_slip = is_no_note & (informed[places, digits] > SLIP_CHANCE)
        is_plain_slip = np.where(mended > 1 / 2, shapes[places, digits] >= SURE_MENDED_SLIP, is_plain_slip)
        sure = np.where(is_wrong, is_plain_slip, shapes[places, digits] >= SURE)
    sure = np.where(written, sure & (filled >= SURE), filled < 1 - SURE)
    return tuple(np.where(written, digits + 1, 0).tolist()), free & ~sure


def _chance_of_note(blank: Floats, free: Floats, wrong: Floats) -> Floats:
    """Slips are rarer than notes and scribbles, so where other marks may be notes, a wrong digit may be one too.

    One or two faint marks count for less than a page that has many.
    """
    is_vague = free & (blank > 1 - SURE) & (blank < SURE)
    if is_vague.sum() >= MANY_VAGUE_MARKS:
        return np.maximum(blank, blank[wrong | is_vague].mean() / MANY_VAGUE_MARKS)
    return np.maximum(blank, np.sqrt(blank * np.mean(blank[wrong].tolist() or 0)))


def _filled(chances: Chances, free: Floats) -> Floats:
    """A lone mark on an untouched page is more often dirt, and a lone gap in a full one a faint digit."""
    filled = 1 - chances.blank
    others = filled[free].sum() - filled * free
    page_odds = ((others + 1 / 2) / (free.sum() - free - others + 1 / 2)).clip(1 / MOST_PAGE_ODDS, MOST_PAGE_ODDS)
    legible = chances.digits[:, 1:].max(axis=1) / (filled + LEAST_CHANCE)
    odds = filled * np.where(legible > 1 / 2, page_odds, np.minimum(page_odds, 1))
    informed: Floats = odds / (odds + chances.blank)
    return informed
