"""The chance of each box shape, and of each kind's extra houses, going by what the page shows."""

import math
from typing import TypeVar

import numpy as np

from edge.puzzle.rules import Box, Rules
from edge.puzzle.variants import VARIANTS, Plan, rules_for
from edge.puzzle.variants.base import Announcement, box_shapes
from edge.vision.markings.page import Markings
from edge.vision.markings.regions import box_likeness

LEAST_CHANCE = 0.005  # Less likely choices are not offered.
BOX_EVIDENCE = 14.0  # The log odds that perfectly drawn borders give to their box shape.
BOX_HABIT = 1.0  # The log odds by which each box shape is rarer than the one before it.
LEAST_BOX_LIKENESS = 0.55  # With less, a grid shows no boxes. Lines that are all alike get up to even odds.
EVEN_SHARE = 0.45  # With this share of their cells marked, extra houses are as likely as not.
FAINT_SHARE = 0.3  # With less, they are not offered. The windows of a windoku give the diagonals 0.29.
SHARE_EVIDENCE = 12.0  # The log odds between no cell marked and all of them.
MOST_SHADING_ODDS = 2.9  # Shading may be only decoration.

Choice = TypeVar("Choice")


def kinds_announced_by(announcement: Announcement, size: int) -> list[str]:
    return [each.name for each in VARIANTS.values() if each.announced_by == announcement and size in each.sizes]


def box_chances(markings: Markings) -> dict[Box, float]:
    """Likeliest first. A grid of the usual size has boxes even if it shows none, as one copied by hand may not."""
    shapes = box_shapes(markings.size)
    if markings.size == Plan().size:
        return dict.fromkeys(shapes, 1)
    likeness = {box: box_likeness(markings, box) for box in shapes}
    if max(likeness.values(), default=0) < LEAST_BOX_LIKENESS:
        return {}
    return _chances({box: BOX_EVIDENCE * likeness[box] - BOX_HABIT * rank for rank, box in enumerate(shapes)})


def shows_boxes(markings: Markings, box: Box) -> bool:
    return box_likeness(markings, box) >= LEAST_BOX_LIKENESS


def kind_chances(markings: Markings, plan: Plan) -> dict[str, float]:
    """Among the plain kind, and those whose extra houses are marked."""
    odds = dict.fromkeys(kinds_announced_by("nothing", plan.size), 0.0)
    for kind in kinds_announced_by("shading", plan.size):
        if (share := _houses_shown(markings, rules_for(kind, plan))) >= FAINT_SHARE:
            odds[kind] = min(SHARE_EVIDENCE * (share - EVEN_SHARE), MOST_SHADING_ODDS)
    return _chances(odds)


def _houses_shown(markings: Markings, rules: Rules) -> float:
    """Up to 1: how much of the least shaded extra house is shaded, less what is shaded elsewhere."""
    if markings.shaded.max() < FAINT_SHARE:
        return 0
    houses = [list(house.cells) for house in rules.houses_of_role("extra")]
    elsewhere = np.delete(markings.shaded, np.concatenate(houses))
    return float(min(markings.shaded[house].mean() for house in houses) - elsewhere.mean())


def _chances(log_odds: dict[Choice, float]) -> dict[Choice, float]:
    """Likeliest first, without those that are too unlikely to try."""
    ranked = sorted(log_odds, key=log_odds.__getitem__, reverse=True)
    odds = {choice: math.exp(log_odds[choice] - log_odds[ranked[0]]) for choice in ranked}
    kept = {choice: each for choice, each in odds.items() if each > LEAST_CHANCE}
    return {choice: each / sum(kept.values()) for choice, each in kept.items()}
