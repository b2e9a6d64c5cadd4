"""Written cells for the mends network, from pages on which a pen has struck out about every other entry."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from edge.vision.cells import mends
from edge.vision.cells.grid import cut_grid
from edge.vision.cells.labels import Ink, Style
from edge.vision.flatten import cell_size
from edge.vision.types import Floats, Image
from models.training import camera, examples, pages, photos
from models.training.chance import Random, one_of
from models.training.examples import NONE, Arrays, Truth, end_to_end
from models.training.fonts import FontSet

STRUCK_SHARE = 0.55
PHOTO_VARIANTS = 3  # Of each photo, in each shard.
MOST_CELLS = 70  # Of one page.


def on_photos(data: Path, seed: int, mnist: Path | None, fonts: FontSet) -> Arrays:
    """The struck digits are real, and the strokes and the replacements are drawn."""
    rng = np.random.default_rng(seed)
    found = []
    for image, crossings, label in photos.sheets(data, "train"):
        truth, _ = photos.truth_of(label)
        for _ in range(PHOTO_VARIANTS if (truth.inks == Ink.HAND).any() else 0):
            pitch = int(rng.uniform(40, 72))
            flat, at = photos.straight_on(image, crossings, pitch)
            seen = photos.written_on(rng, flat, pitch, truth, mnist, fonts, STRUCK_SHARE)
            found.append(_cut(rng, camera.degrade(rng, flat, at, max(0, rng.uniform(-0.3, 0.3))), at, seen))
    return end_to_end(found)


def rendered(seed: int, mnist: Path | None, fonts: FontSet) -> Arrays:
    rng = np.random.default_rng([seed, 1])
    content = replace(examples.well_filled(rng), struck_share=STRUCK_SHARE, foreign=frozenset())
    pitch = one_of(rng, (48, 56, 64)) if content.rules.layout.rows < 12 else 48
    page = pages.draw(rng, content, fonts, mnist, "paper", pitch)
    image, crossings = camera.photograph(rng, page, pitch * rng.triangular(0.45, 1, 1), 0.7 * rng.random() ** 2)
    return _cut(rng, image, crossings, examples.truth_of(content, page))


def _cut(rng: Random, image: Image, crossings: Floats, truth: Truth) -> Arrays:
    """`glyphs` and `places` are the replacements'. A cell without one has NONE for its glyph."""
    error = rng.normal(0, 0.025, 2)
    grid = cut_grid(image, crossings + error * cell_size(crossings), False, frozenset())
    chosen = rng.permutation(np.flatnonzero(np.isin(truth.inks, (Ink.HAND, Ink.NOTES))))[:MOST_CELLS]
    return {
        "views": mends.views(grid.finer(chosen, mends.TILE)),
        "glyphs": np.where(truth.mended, truth.glyphs, NONE)[chosen].astype(np.int8),
        "places": np.nan_to_num(truth.styles[chosen][:, [Style.ACROSS, Style.DOWN]] - error).astype(np.float32),
    }
