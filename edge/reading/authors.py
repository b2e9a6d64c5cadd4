"""Tells the setter's digits from the player's. The model judges each cell alone; this looks at the whole page."""

import numpy as np

from edge.reading.sighting import Sighting
from edge.vision.labels import Ink
from edge.vision.types import Floats

FEWEST_GIVENS = 17  # no classic puzzle has fewer
FEWEST_PRINTED = 6  # with less print than this, a puzzle was copied out by hand
SPREAD_FLOOR = np.array([0.05, 0.05, 0.12])  # how much one ink's two hues and log depth vary at the least
MOST_SAY = 6.0  # log odds that a digit's colour may add to the model's opinion
OTHER_HUE = 0.22  # a digit this far in hue from the givens is in another ink...
OTHER_HUE_SPREADS = 6  # ...if that is also this many times their own scatter
SURE = 1 - 1e-5


def setter_chances(sighting: Sighting) -> list[Floats]:
    """For each cell, the chance that a digit there is a given. Two answers if it is open which ink is the setter's."""
    features = _features(sighting.colours)
    printed = _printed(sighting, features)
    if (printed * sighting.filled).sum() < FEWEST_PRINTED and sighting.filled.sum() >= FEWEST_GIVENS - 1:
        printed = np.full(81, SURE)
    members = printed * sighting.filled > 0.5
    return [np.minimum(printed, ink) for ink in _inks(features, members, sighting.colours.mean(axis=1) < 0)]


def _features(colours: Floats) -> Floats:
    """Two hues, which do not depend on how thin or blurred a stroke is, and the log of its depth."""
    depth = np.maximum(abs(colours.mean(axis=1)), 0.02)
    blue, green, red = (colours / depth[:, None]).T
    return np.column_stack([(red - blue) / 2, (2 * green - red - blue) / 3, np.log(depth)])


def _printed(sighting: Sighting, features: Floats) -> Floats:
    """Starts from the model's opinion, and adds how each digit's ink compares with the page's print and writing."""
    opinion = sighting.logits[:, 9 + Ink.PRINT] - sighting.logits[:, 9 + Ink.HAND]
    odds = opinion
    for _ in range(3):
        chance = _chance(odds)
        printed, written = chance * sighting.filled, (1 - chance) * sighting.filled
        prior = np.log((printed.sum() - printed + 0.3) / (written.sum() - written + 0.3))  # from the other cells
        odds = opinion + prior.clip(-3, 3)
        if min(printed.sum(), written.sum()) >= 3:
            odds = odds + (_likeness(features, printed) - _likeness(features, written)).clip(-MOST_SAY, MOST_SAY)
    return _chance(odds)


def _chance(odds: Floats) -> Floats:
    chance: Floats = 1 / (1 + np.exp(-odds.astype(np.float64).clip(-30, 30)))
    return chance


def _likeness(features: Floats, weights: Floats) -> Floats:
    """The log likelihood of each cell under a long-tailed fit to the weighted ones."""
    away = features - np.average(features, axis=0, weights=weights)
    spread = np.hypot(1.25 * np.average(abs(away), axis=0, weights=weights), SPREAD_FLOOR)
    likeness: Floats = -(3 * np.log1p(np.square(away / spread) / 5) + np.log(spread)).sum(axis=1)
    return likeness


def _inks(features: Floats, members: Floats, selected: Floats) -> list[Floats]:
    """Where would-be givens come in several colours, the chance that each is in the setter's; the plainest ink first.

    A `selected` digit, shown light on dark, says nothing of its colour.
    """
    hues, left, answers = features[:, :2], members & ~selected, []
    while left.sum() >= FEWEST_GIVENS and len(answers) < 2:
        apart = np.linalg.norm(hues[left, None] - hues[left], axis=2)
        radius = np.sort(apart, axis=1)[:, FEWEST_GIVENS * 2 // 3]
        seed = np.argmin(np.linalg.norm(hues[left], axis=1) + 3 * radius)
        near = apart[seed] < OTHER_HUE
        away = np.linalg.norm(hues - np.median(hues[left][near], axis=0), axis=1)
        limit = max(OTHER_HUE, OTHER_HUE_SPREADS * float(np.median(away[left][near])))
        if (left & (away < limit)).sum() + (members & selected).sum() < FEWEST_GIVENS:
            break
        second_ink = (members & ~selected & (away > 1.5 * limit)).any()
        answers.append(np.where(selected | (not second_ink), SURE, _chance((1 - away / limit) * 14)))
        left &= away > limit
    return answers or [np.full(81, SURE)]
