"""From an observation to a Grid: its rules, its givens, the player's entries, and a verdict."""

import numpy as np
from msgspec.structs import replace

from edge.contract.grid import Cell, Grid, Point, Repair
from edge.puzzle.grids import new_grid, settle, wire_cells
from edge.puzzle.layout import Digits, merged
from edge.puzzle.offers import with_offer
from edge.puzzle.variants import variant_for
from edge.reading.advice import ILLEGIBLE, doubts_only_roles
from edge.reading.chances import SURE, Chances
from edge.reading.decision import Decision, decide
from edge.reading.entries import read_entries
from edge.reading.observation import GridObservation
from edge.reading.results import REASONS, ROLES_UNCLEAR, refused
from edge.vision.cells.labels import Ink
from edge.vision.flatten import corners_of
from edge.vision.types import Floats

PLAYED_CHANCE = 0.75  # That one digit is an entry. From there, the page has a sign of a player.


def interpret(observation: GridObservation) -> Grid:
    decision = decide(observation)
    grid = _read(observation, decision)
    if decision.refusal in ILLEGIBLE and doubts_only_roles(observation.chances):
        return refused(grid, "unclear", ROLES_UNCLEAR)
    if decision.refusal:
        return refused(
            grid, decision.refusal, REASONS[decision.refusal].format(", ".join(decision.marks.unknown_marks))
        )
    grid = settle(grid, decision.reading.outcome)
    return replace(grid, reason=_offer_in_words(decision)) if decision.offer else with_offer(grid)


def _read(observation: GridObservation, decision: Decision) -> Grid:
    chances = observation.chances
    reading = decision.reading
    rules = reading.candidate.rules
    solution = reading.outcome.solution if decision.is_solved else None
    givens = _with_strays(reading.casting, reading.givens, solution) if solution else reading.givens
    entries, unsure = read_entries(chances, givens, solution, observation.cells.mended)
    misfits = observation.misfits & (np.array(givens) == 0)
    entries = tuple(np.where(misfits, 0, entries).tolist())
    shown = merged(givens, entries)
    unseen = observation.hidden > 1 / 2
    doubtful = np.flatnonzero((unsure & ~misfits) | unseen | _unsure_givens(chances, decision)).tolist()
    if not decision.is_solved:
        doubtful = sorted({*doubtful, *decision.disputed, *decision.marks.doubtful})
    if decision.refusal:  # A digit that is in doubt is shown together with whatever it clashes with.
        clashing = {peer for cell in doubtful for peer in rules.peers[cell] if 0 < shown[cell] == shown[peer]}
        doubtful = sorted({*doubtful, *clashing})
    return replace(
        new_grid(rules, givens, entries),
        probability=round(decision.probability, 4),
        confidence=(chances.digits[np.arange(len(shown)), shown] * (1 - observation.hidden)).round(3).tolist(),
        doubtful=wire_cells(doubtful, rules.layout),
        unseen=wire_cells(np.flatnonzero(unseen).tolist(), rules.layout),
        misfits=wire_cells(np.flatnonzero(misfits).tolist(), rules.layout),
        typeset_entries=_are_typeset(observation, entries),
        repairs=_repairs(reading.casting, reading.givens, rules.layout.columns),
        sum_repairs=list(reading.candidate.sum_repairs),
        conflicts=wire_cells(reading.outcome.conflicts, rules.layout),
        offered_kind=decision.offer.kind if decision.offer else None,
        unchecked_marks=_unchecked_marks(decision),
        corners=_points(corners_of(observation.crossings)),
        crossings=_points(observation.crossings),
    )


def _with_strays(chances: Chances, givens: Digits, solution: Digits) -> Digits:
    """On a page with no other sign of a player, a plain right digit whose role is in doubt is listed as a given.

    The solution was proved without it.
    """
    if chances.entries.max() > PLAYED_CHANCE or chances.entries.sum() > 3 / 2:
        return givens
    is_plain = chances.digits[np.arange(len(givens)), solution] > SURE
    return tuple(np.where(is_plain, solution, givens).tolist())


def _are_typeset(observation: GridObservation, entries: Digits) -> bool:
    """Most of them decide, since a neat digit can pass for print and a blurred one for handwriting."""
    inks = observation.cells.inks[np.array(entries) > 0]
    return bool((inks[:, Ink.PRINT] > SURE).sum() > len(inks) / 2)


def _unsure_givens(chances: Chances, decision: Decision) -> Floats:
    """A grid's being solved bears out a given that the picture alone leaves in some doubt."""
    givens = np.array(decision.reading.givens)
    places = np.arange(len(givens))
    if decision.is_solved:
        unsure: Floats = (givens > 0) & (chances.digits[places, givens] < 1 / 2)
    else:
        shown = chances.printed[places, givens]
        unsure = shown < SURE
        # There must be a cell to confirm, or no correction could say that the reading is right.
        unsure[shown.argmin()] |= decision.refusal in ILLEGIBLE
    return unsure


def _unchecked_marks(decision: Decision) -> list[str]:
    """Marks that a fault of the picture may have made are not reported."""
    are_real = (decision.is_solved or decision.refusal == "unknown_rules") and decision.marks.unknown_chance > 1 - SURE
    return list(decision.marks.unknown_marks) if are_real else []


def _repairs(chances: Chances, givens: Digits, columns: int) -> list[Repair]:
    likeliest = chances.printed.argmax(axis=1)
    changed = {cell: Cell.at(cell, columns) for cell in np.flatnonzero(likeliest != givens).tolist()}
    return [Repair(place.row, place.col, int(likeliest[cell]), givens[cell]) for cell, place in changed.items()]


def _points(points: Floats) -> list[Point]:
    xs, ys = points.reshape(-1, 2).astype(float).round(1).T.tolist()
    return list(zip(xs, ys, strict=True))


def _offer_in_words(decision: Decision) -> str:
    assert decision.offer
    read_as = decision.reading.candidate.rules.kind
    title = variant_for(decision.offer.kind).title
    offer = f"it has one solution as a {title}. If the page calls it that, correct its kind to {decision.offer.kind}"
    return f"Ambiguous as a {read_as}; {offer}"
