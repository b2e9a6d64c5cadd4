"""How well a solution explains each cell of the picture.

A cell's *state* is 0 if it holds no given, or else the given's digit. A *set of readings* is a table of booleans that
allows each cell some states. Its weight is a product over the cells, so a huge set is weighed as quickly as one.

The network takes every digit to be as likely as any other. A solution expects one digit in each cell, so a given or
an entry that agrees with it weighs `size` times more than the network's chance. An entry that disagrees is a slip.
"""

from functools import lru_cache

import numpy as np

from edge.puzzle.layout import Digits
from edge.puzzle.rules import Rules
from edge.reading.chances import LEAST_CHANCE, Chances
from edge.vision.types import Floats

# Before looking, a player is taken to have made this many slips in this many entries.
USUAL_SLIPS = 0.5
USUAL_ENTRIES = 8.0


@lru_cache(maxsize=8)
def agreeing_states(solution: Digits, size: int) -> Floats:
    """The readings that do not contradict a solution. The table is shared, and must not be changed."""
    agrees: Floats = np.array(solution)[:, None] == np.arange(size + 1)
    agrees[:, 0] = True
    return agrees


def entry_expectation(entries: Floats, solution: Digits) -> Floats:
    """How much likelier each entry is than the network supposed. One slip on a page makes others likelier."""
    size = entries.shape[1]
    agrees = agreeing_states(solution, size)[:, 1:]
    written = entries.sum()
    slip_rate = (written - entries[agrees].sum() + USUAL_SLIPS) / (written + USUAL_ENTRIES)
    return np.where(agrees, size * (1 - slip_rate), size * slip_rate / (size - 1))


def state_weights(chances: Chances, solution: Digits | None) -> Floats:
    """The weight of each state of each cell. Without a solution, every entry is supposed to be right.

    A right digit that is more likely a given than an entry counts wholly as a given: the solution is the same either
    way, and `search.py` weighs what it does to uniqueness.

    Each row is scaled alike for all solutions, so that products neither overflow nor change their ratios.
    """
    size = chances.givens.shape[1]
    hopeful = chances.blank + size * chances.digits[:, 1:].max(axis=1)
    givens = size * chances.givens
    if solution:
        expectation = entry_expectation(chances.entries, solution)
        either = agreeing_states(solution, size)[:, 1:] & (chances.givens > chances.entries)
        givens += either * chances.entries * expectation
        # As an entry, such a digit now matters only to other solutions, in which it is a slip.
        entries = (chances.entries * np.where(either, expectation.min(), expectation)).sum(axis=1)
    else:
        entries = size * chances.entries.max(axis=1)
    weights: Floats = np.column_stack([chances.blank + entries, givens]) / hopeful[:, None]
    return weights


def chances_of_no_clash(weights: Floats, givens: Digits, rules: Rules) -> Floats:
    """For each state, the chance that no peer truly holds that digit as these givens say it does."""
    places = np.arange(len(givens))
    doubts = np.zeros(weights.shape, np.float32)
    doubts[places, givens] = np.log(1 - weights[places, givens] / weights.sum(axis=1) + LEAST_CHANCE)
    doubts[:, 0] = 0
    chances: Floats = np.exp(_peer_table(rules) @ doubts)
    return chances


@lru_cache(maxsize=4)
def _peer_table(rules: Rules) -> Floats:
    table = np.zeros((len(rules.peers), len(rules.peers)), np.float32)
    for row, peers in zip(table, rules.peers, strict=True):
        row[list(peers)] = 1
    return table


def cell_weights(weights: Floats, readings: Floats) -> Floats:
    """Each cell's weight in a set of readings. One solution can make use of only one of its digits."""
    allowed = weights * readings
    total: Floats = allowed[:, 0] + allowed[:, 1:].max(axis=1)
    return total


def total_weight(weights: Floats, readings: Floats) -> float:
    return float(cell_weights(weights, readings).prod())


def split(weights: Floats, readings: Floats, settled: Floats, least: float) -> list[tuple[float, Floats]]:
    """The readings that are not settled, as sets that do not overlap, without those that weigh less than `least`.

    Each set is the first to leave the settled states in one cell.
    """
    rest = readings & ~settled
    inside = cell_weights(weights, settled)
    beyond = cell_weights(weights, rest)
    either = cell_weights(weights, readings)
    weight = float(either.prod())
    cells = np.flatnonzero(weight * beyond > least * either)
    parts = []
    before = readings.copy()
    for cell in cells[np.argsort((inside / either)[cells])].tolist():
        part = before.copy()
        part[cell] = rest[cell]
        parts.append((weight * float(beyond[cell] / either[cell]), part))
        before[cell] = settled[cell]
        weight *= float(inside[cell] / either[cell])
    return parts
