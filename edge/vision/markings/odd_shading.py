"""Finds shaded cells that the known rules do not account for."""

from collections.abc import Collection

import numpy as np

from edge.puzzle.rules import Rules
from edge.vision.markings.page import Markings
from edge.vision.markings.unknown import MAYBE_DECORATION

FAINT_CHANCE = 0.25  # A pattern that may be only decoration gets less than even odds in each cell.
FEWEST_CELLS = 2.5  # Their chances, added up.
SPILL_SHARE = 0.25  # Of the cells in extra houses. So many more may seem shaded by the outlines beside them.
BLACK_SHARE = 0.3  # Of the plain paper's light.
BLACK_CHANCE = 0.95


def odd_shading(markings: Markings, rules: Rules, explained: Collection[int] = ()) -> dict[str, float]:
    """In words, with the chance that it states a rule. The `explained` cells have marks that may darken them."""
    shaded = markings.shaded > FAINT_CHANCE
    in_extra_houses = [cell for house in rules.houses_of_role("extra") for cell in house.cells]
    unexplained = list(set(np.flatnonzero(shaded)).difference(explained, in_extra_houses))
    if shaded.all() or markings.shaded[unexplained].sum() < FEWEST_CELLS + SPILL_SHARE * len(in_extra_houses):
        return {}
    light = markings.cells.paper.mean(axis=1)
    if np.median(light[shaded]) > BLACK_SHARE * np.median(light[~shaded]):
        return {"shaded cells": MAYBE_DECORATION}
    has_digits = markings.filled.sum() >= markings.size  # A crossword has black cells too.
    return {"black cells": BLACK_CHANCE if has_digits else MAYBE_DECORATION}
