"""The likeliest cause of a refusal, as one of `results.REASONS`."""

import cv2
import numpy as np

from edge.reading.observation import GridObservation
from edge.vision.flatten import cell_size
from edge.vision.types import Image

SMALL_CELL_PX = 20
DARK_LEVEL = 35
BLURRED_SHARE = 0.62  # A picture that keeps this share of its slopes under more blur was blurred already.


def why_no_grid(image: Image) -> str:
    return "too_dark" if (image[::16, ::16] < DARK_LEVEL).mean() > 0.98 else "not_found"


def why_unreadable(observation: GridObservation) -> str:
    """A fault of the picture is blamed only where the picture has it."""
    if observation.outside.any():
        return "cut_off"
    if observation.glare.any():
        return "glare"
    if cell_size(observation.crossings) < SMALL_CELL_PX:
        return "too_small"
    if np.median(observation.cells.paper) < DARK_LEVEL:
        return "too_dark"
    if _is_blurred(observation.cells.flat):
        return "blurred"
    return "covered" if observation.foreign.max() > 1 / 2 else "unclear"


def _is_blurred(flat: Image) -> bool:
    fine, coarse = (cv2.GaussianBlur(flat.astype(np.float32), (0, 0), sigma) for sigma in (0.7, 1.6))
    return bool(np.std(np.diff(coarse)) > BLURRED_SHARE * np.std(np.diff(fine)))
