"""Finds shaded cells that neither the known rules nor an app's highlights account for."""

from collections.abc import Collection

import cv2
import numpy as np

from edge.puzzle.rules import Rules
from edge.vision.arrays import median
from edge.vision.markings.page import Markings
from edge.vision.markings.unknown import MAYBE_DECORATION
from edge.vision.types import Floats

LEAST_STEP = 0.07  # In log colour, between a shaded cell and a plain one beside it.
LEAST_CONTRAST = 6  # Between the usual step across the shading's outline and the usual step elsewhere.
SHARP_SHARE = 0.85  # Of the shading's outline, that must show such a step.
LEAST_OUTLINE_SIDES = 2  # In sides of the grid. The edge of a shadow is shorter.
FEWEST_CELLS = 3
BLACK_SHARE = 0.3  # Of the plain paper's light.
BLACK_CHANCE = 0.95


def odd_shading(markings: Markings, rules: Rules, explained: Collection[int] = ()) -> dict[str, float]:
    """In words, with the chance that it states a rule. The `explained` cells have marks that may darken them."""
    shaded = shaded_cells(markings)
    if shaded is None:
        return {}
    if min(_unexplained(markings, rules, cells, explained) for cells in (shaded, ~shaded)) < FEWEST_CELLS:
        return {}
    light = markings.cells.paper.mean(axis=1)
    if np.median(light[shaded]) > BLACK_SHARE * np.median(light[~shaded]):
        return {"shaded cells": MAYBE_DECORATION}
    has_digits = markings.filled.sum() >= markings.size  # A crossword has black cells too.
    return {"black cells": BLACK_CHANCE if has_digits else MAYBE_DECORATION}


def shaded_cells(markings: Markings) -> Floats | None:
    """The darker of two sorts of cell, if there are two sorts with a sharp outline between them."""
    segments = markings.segments
    colours = np.log(markings.cells.paper + 8)
    steps = colours[segments.second] - colours[segments.first]
    sharp = np.linalg.norm(steps, axis=1) > LEAST_STEP
    if sharp.sum() < LEAST_OUTLINE_SIDES * markings.size:
        return None
    tint = np.linalg.eigh(steps[sharp].T @ steps[sharp])[1][:, -1]
    depths = _without_lighting(markings, steps @ tint * sharp) * -np.sign(tint.sum())
    levels = cv2.normalize(depths, depths, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
    shaded: Floats = levels.ravel() > cv2.threshold(levels, 0, 1, cv2.THRESH_OTSU)[0]
    outline = segments.dividing(shaded)
    if outline.sum() < LEAST_OUTLINE_SIDES * markings.size or outline.all():
        return None
    sizes = abs(steps @ tint)
    least = max(LEAST_STEP, float(median(sizes[outline])) / 2)
    is_even = (sizes[outline] > least).mean() > SHARP_SHARE and (sizes[~outline] < least).mean() > SHARP_SHARE
    return shaded if is_even and median(sizes[outline]) > LEAST_CONTRAST * median(sizes[~outline]) else None


def _without_lighting(markings: Markings, sharp_steps: Floats) -> Floats:
    """The cells' levels that best fit the sharp steps alone, so that gradual changes of light drop out."""
    segments = markings.segments
    cells = np.eye(markings.size**2, dtype=np.float32)
    differences = cells[segments.second] - cells[segments.first]
    levels: Floats = np.linalg.solve(differences.T @ differences + 1e-3 * cells, differences.T @ sharp_steps)
    return levels


def _unexplained(markings: Markings, rules: Rules, marked: Floats, explained: Collection[int]) -> int:
    """How many marked cells are left when the likeliest ordinary reason for marking some is allowed for.

    Setters shade whole houses and the givens. Apps shade digits, and all that the chosen cell can see.
    """
    left = marked & ~markings.filled
    for house in rules.houses:
        if house.role in ("region", "extra") and marked[list(house.cells)].mean() > SHARP_SHARE:
            left[list(house.cells)] = False
    cells = set(np.flatnonzero(left).tolist()).difference(explained)
    fewest = len(cells)
    for cell in rules.layout.cells:
        lit = [house.cells for house in rules.houses if cell in house.cells and marked[list(house.cells)].mean() > 0.7]
        fewest = min(fewest, len(cells.difference([cell], *lit)))
    return fewest
