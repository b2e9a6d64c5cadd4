"""From a sighting to a puzzle: its kind, its givens, the player's entries, and a verdict."""

import numpy as np

from edge.puzzle.rules import BOXES, Rules, conflicts, rules_for
from edge.reading import advice
from edge.reading.authors import FEWEST_GIVENS, setter_chances
from edge.reading.entries import read_entries
from edge.reading.result import Cell, Puzzle, Repair
from edge.reading.search import Choice, choose
from edge.reading.sighting import Sighting
from edge.reading.typeface import printed_shapes
from edge.reading.verdict import refuse, settle
from edge.vision.finder import MOST_OUTSIDE
from edge.vision.flatten import corners_of
from edge.vision.labels import Ink
from edge.vision.lattice import LEAST_SUPPORT
from edge.vision.regions import find_regions
from edge.vision.stats import median
from edge.vision.types import Floats

MARKED_DIAGONALS = 0.65  # the share of each diagonal's cells that must be shaded or ruled
FAINT_DIAGONALS = 0.25  # with this share, the diagonals count if the puzzle cannot do without them
MAYBE_ENTRY = 0.1  # no answer may rest on a digit with this chance of being the player's...
MAYBE_FIRST_ENTRY = 0.35  # ...or this, on a page with no other sign of a player...
MAYBE_BLANK = 0.3  # ...or on a mark with less than this chance of being a digit
PLAIN_PRINT = 0.995  # the model's own chance of print, beyond which a digit is not suspected for being odd
SURE_GIVEN = 0.9  # a given read less surely is listed as doubtful, unless the puzzle's being solved bears it out
FEWEST_DIGITS = 4  # a grid with fewer is an empty one
MOST_GIVENS, COLOURLESS = 42, 0.15  # cells; the share of the light that their ink takes away
MOST_ILLEGIBLE = 0.7  # see `_illegible_print`
MOST_FOREIGN = 25  # cells; a grid with more that hold no Sudoku mark is something else


def is_sudoku(sighting: Sighting, support: float) -> bool:
    """False for what is only ruled like one: a crossword, a form, a board game. Digits must vouch for faint lines."""
    if support < LEAST_SUPPORT and _plain_digits(sighting) < max(FEWEST_GIVENS - 2, 0.7 * sighting.filled.sum()):
        return advice.is_blurred(sighting) and sighting.filled.sum() >= FEWEST_GIVENS  # worth advice, at least
    foreign = sighting.inks[~sighting.outside, Ink.OTHER].sum()
    return bool(foreign < min(MOST_FOREIGN, 3 + 1.5 * _plain_digits(sighting)))


def interpret(sighting: Sighting) -> Puzzle:
    regions = find_regions(sighting.walls, sighting.paper)
    rules, chances, choice = _best_reading(sighting, regions or BOXES)
    obstacle = _obstacle(sighting, regions, choice)
    entries, doubtful = read_entries(sighting, choice.givens, None if obstacle else choice.outcome.solution)
    used = np.array([int(given) or int(entry) for given, entry in zip(choice.givens, entries, strict=True)])
    sure = chances[np.arange(81), [int(given) for given in choice.givens]] > (SURE_GIVEN if obstacle else 0.5)
    puzzle = Puzzle(
        kind=rules.kind,
        status="unreadable",
        givens=choice.givens,
        entries=entries,
        regions=rules.regions,
        confidence=_rounded(sighting.digits[np.arange(81), used].clip(0, 1) * (1 - sighting.inks[:, Ink.OTHER]), 3),
        doubtful=[Cell.at(cell) for cell in range(81) if cell in doubtful or not sure[cell]],
        repairs=_repairs(choice),
        conflicts=[Cell.at(cell) for cell in choice.outcome.conflicts],
        corners=[(x, y) for x, y in corners_of(sighting.crossings).astype(float).round(1).tolist()],
        crossings=[(x, y) for x, y in sighting.crossings.reshape(-1, 2).astype(float).round(1).tolist()],
    )
    return refuse(puzzle, obstacle) if obstacle else settle(puzzle, choice.outcome)


def _rounded(values: Floats, places: int) -> list[float]:
    return list(values.astype(float).round(places).tolist())


def _plain_digits(sighting: Sighting) -> int:
    return int((sighting.digits[:, 1:].max(axis=1) > 0.8).sum())


def _best_reading(sighting: Sighting, regions: str) -> tuple[Rules, Floats, Choice]:
    """The first way to take the picture that solves it; failing that, the likeliest way."""
    tried = []
    for setter in setter_chances(sighting):
        given = printed_shapes(sighting, setter) * (sighting.filled * setter)[:, None]
        chances = np.column_stack([np.maximum(1 - given.sum(axis=1), 1e-6), given])
        for rules, choice in _choices(sighting, regions, chances, _unproven(sighting, setter)):
            tried.append((rules, chances, choice))
            # Only a reading that needs no repair may overturn what the picture first suggested.
            if choice.trusted and choice.outcome.solution and (len(tried) == 1 or choice.givens == choice.likeliest):
                return tried[-1]
    return tried[0]


def _unproven(sighting: Sighting, setter: Floats) -> list[int]:
    """Cells on which no answer may rest. Plain print stays proven when a shadow or a stray stroke makes it odd."""
    entry = sighting.filled * (1 - setter)
    maybe_entry = entry > (MAYBE_ENTRY if entry.max() > SURE_GIVEN else MAYBE_FIRST_ENTRY)
    plain_print = (sighting.inks[:, Ink.PRINT] > PLAIN_PRINT) & (entry < SURE_GIVEN)
    return list(np.flatnonzero((maybe_entry & ~plain_print) | (sighting.filled < MAYBE_BLANK)).tolist())


def _choices(sighting: Sighting, regions: str, chances: Floats, unproven: list[int]) -> list[tuple[Rules, Choice]]:
    """The reading under each kind of rules that the picture allows, likeliest kind first."""
    plain, diagonal = rules_for("classic" if regions == BOXES else "jigsaw", regions), rules_for("diagonal")
    choice = choose(chances, plain, unproven)
    answer = choice.outcome.solution if choice.givens == choice.likeliest else None
    if regions != BOXES or (answer and conflicts(answer, diagonal)) or sighting.diagonal < FAINT_DIAGONALS:
        return [(plain, choice)]
    both = [(plain, choice), (diagonal, choose(chances, diagonal, unproven))]
    return both[::-1] if sighting.diagonal >= MARKED_DIAGONALS else both


def _obstacle(sighting: Sighting, regions: str | None, choice: Choice) -> str | None:
    """The reason code, if the reading is not to be trusted."""
    if sighting.outside.sum() > MOST_OUTSIDE:
        return "cut_off"
    if sighting.filled.sum() < FEWEST_DIGITS:
        return "empty"
    if regions is None:
        return "regions_unclear"
    if choice.outcome.status == "gave_up":
        return "out_of_time"
    if _may_hide_entries(sighting, choice.givens):
        return "too_dark"
    hidden = sighting.inks[:, Ink.OTHER].max() > 0.5 or advice.has_glare(sighting)
    if (
        not choice.trusted
        or _illegible_print(sighting, choice.givens) > MOST_ILLEGIBLE
        or (hidden and not choice.outcome.solution)
    ):
        return advice.why_unreadable(sighting)
    return None


def _illegible_print(sighting: Sighting, givens: str) -> float:
    """How many printed digits may have been left out for being illegible. Any of them could contradict the answer."""
    left_out = np.array([given == "0" for given in givens]) & (sighting.shapes.max(axis=1) < 0.6)
    return float(sighting.inks[left_out, Ink.PRINT].sum())


def _may_hide_entries(sighting: Sighting, givens: str) -> bool:
    """More givens than a setter gives, in ink too faint to show a second colour."""
    depths = sighting.colours[[given != "0" for given in givens]].mean(axis=1)
    return bool(len(depths) > MOST_GIVENS and median(depths) < COLOURLESS)


def _repairs(choice: Choice) -> list[Repair]:
    pairs = enumerate(zip(choice.likeliest, choice.givens, strict=True))
    return [Repair(cell // 9 + 1, cell % 9 + 1, int(read), int(used)) for cell, (read, used) in pairs if read != used]
