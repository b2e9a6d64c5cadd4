"""Labelled views of drawn pages, as the marks and sums networks train on them."""

from pathlib import Path

import numpy as np

from edge.vision.cells.labels import Ink
from edge.vision.flatten import cell_size, grey_of
from edge.vision.markings.labels import Corner, Mark
from edge.vision.markings.views import corner_views, page_view
from edge.vision.types import Floats, Image
from models.training import camera, pages
from models.training.chance import Random
from models.training.contents import marked_content
from models.training.fonts import FontSet

SIDE = 6  # In cells. The networks see two at most, and small pages give more styles in the same time.
SPARE_PX = 2  # Around each corner, to shift it in.
BARE_CORNERS_KEPT = 0.22
MISTAKEN_THEMES_SHARE = 0.02  # Of the pages: a dark theme is not always known for one.
SMALL_PRINT_CELLS = 0.22


def rendered(seed: int, mnist: Path | None, fonts: FontSet) -> dict[str, Image]:
    rng = np.random.default_rng([seed, 2])
    page = pages.draw(rng, marked_content(rng, SIDE), fonts, mnist, pitch_px=int(rng.integers(44, 88)))
    image, crossings = _seen(rng, page)
    is_dark = page.dark != (rng.random() < MISTAKEN_THEMES_SHARE)
    page.sites[2:-2:2, 2:-2:2, Mark.SYMBOL] = np.isin(page.inks, (Ink.PRINT, Ink.HAND)).reshape(SIDE, SIDE)
    kept = (page.corners[:, 0] != Corner.NOTHING) | (rng.random(SIDE**2) < BARE_CORNERS_KEPT)
    return {
        "pages": page_view(image, crossings, is_dark)[None],
        "marks": page.sites[None],
        "corners": corner_views(image, crossings, is_dark, SPARE_PX)[kept],
        "sums": page.corners[kept],
    }


def _seen(rng: Random, page: pages.Page) -> tuple[Image, Floats]:
    """A grey screenshot or photo, and its crossings as roughly as the finder may place them."""
    cell_px = min(rng.uniform(29, 85), cell_size(page.crossings))
    if rng.random() < (0.85 if page.medium == "screen" else 0.25):
        image, crossings = camera.screenshot(rng, page, cell_px)
    else:
        image, crossings = camera.pose(rng, page, max(cell_px, 34), rng.normal(0, 0.04), 1.5)
        image = camera.degrade(rng, image, crossings, 0.85 * rng.random(), SMALL_PRINT_CELLS)
    spread = rng.choice([0.005, 0.012, 0.028])
    error = rng.normal(0, spread / 2, crossings.shape)
    error[..., 0] += rng.normal(0, spread, SIDE + 1)
    error[..., 1] += rng.normal(0, spread, (SIDE + 1, 1))
    return grey_of(image), (crossings + error * cell_size(crossings)).astype(np.float32)
