"""The likeliest cause of a refusal, as one of `results.REASONS`."""

from dataclasses import replace

import numpy as np

from edge.reading.chances import SURE, Chances
from edge.reading.findings import Reading
from edge.reading.observation import GridObservation
from edge.vision.flatten import cell_size
from edge.vision.focus import is_blurred
from edge.vision.markings.houses import shows_boxes
from edge.vision.types import Image

SMALL_CELL_PX = 20
DARK_LEVEL = 35
ILLEGIBLE = ("unclear", "blurred", "too_small", "too_dark")


def why_no_grid(image: Image) -> str:
    return "too_dark" if (image[::16, ::16] < DARK_LEVEL).mean() > 0.98 else "not_found"


def why_unreadable(observation: GridObservation) -> str:
    """A fault of the picture is blamed only where the picture has it."""
    if observation.outside.any():
        return "cut_off"
    if observation.glare.any() or observation.has_spot_of_glare:
        return "glare"
    if cell_size(observation.crossings) < SMALL_CELL_PX:
        return "too_small"
    if np.median(observation.cells.paper) < DARK_LEVEL:
        return "too_dark"
    if is_blurred(observation.cells.flat):
        return "blurred"
    return "covered" if observation.foreign.max() > 1 / 2 else "unclear"


def doubts_only_roles(chances: Chances) -> bool:
    """Whether every digit is plain, but not whose it is. A better picture would not help."""
    return bool(chances.digits.max(axis=1).min() > SURE > chances.printed.max(axis=1).min())


def fails_by_unseen_boxes(reading: Reading, observation: GridObservation) -> bool:
    """Such a puzzle may be a sound jigsaw whose borders are too faint to follow."""
    rules = reading.candidate.rules
    if reading.outcome.status != "invalid" or not rules.box or rules.cages or rules.layout.gaps:
        return False
    unboxed = replace(rules, houses=tuple(house for house in rules.houses if house.role != "region"))
    return not (unboxed.conflicts(reading.givens) or shows_boxes(observation.markings, rules.box))
