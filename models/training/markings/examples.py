"""Labelled views of drawn pages, as the two markings networks train on them."""

import cv2
import numpy as np

from edge.vision.markings.labels import Corner
from edge.vision.markings.views import corner_views, page_view
from edge.vision.types import Image
from models.training.fonts import FontSet
from models.training.markings.pages import photograph

SPARE_PX = 2  # Around each corner, to shift it in.
BARE_CORNERS_KEPT = 0.22
NEGATIVES_SHARE = 0.02  # Of the pages: a dark theme is not always known for one.


def rendered(seed: int, pages: int, fonts: FontSet) -> dict[str, Image]:
    rng = np.random.default_rng(seed)
    cv2.setRNGSeed(seed)
    parts: dict[str, list[Image]] = {"pages": [], "marks": [], "corners": [], "sums": []}
    for _ in range(pages):
        page, image, crossings = photograph(rng, fonts)
        negative = page.chance(NEGATIVES_SHARE)
        parts["pages"].append(page_view(image, crossings, negative)[None])
        parts["marks"].append(page.marks[None])
        kept = (page.corners.ravel() != Corner.NOTHING) | (rng.random(page.corners.size) < BARE_CORNERS_KEPT)
        parts["corners"].append(corner_views(image, crossings, negative, SPARE_PX)[kept])
        parts["sums"].append(np.column_stack([page.corners.ravel(), page.sums.ravel()])[kept])
    return {name: np.concatenate(arrays) for name, arrays in parts.items()}
