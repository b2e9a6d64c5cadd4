"""Runs the two markings models on a grid. This costs more than the rest of a scan, so it is done only when needed."""

from dataclasses import dataclass

import numpy as np

from edge.vision.cells import model
from edge.vision.flatten import shape_of
from edge.vision.markings.labels import CORNER, FIGURES, POINTINGS, TENS, UNITS, Corner, Mark
from edge.vision.markings.views import PAGE_PITCH_PX, SITE_PX, corner_views, page_view
from edge.vision.types import Floats, Image

FIGURE_TEMPERATURE = 1.15  # Real type is a little less like the training pages than those are like each other.
MAGNIFIED_PITCH_PX = 88
STRIP_SITES = 7
FEWEST_SUMS = 4
SAMPLED_ROWS = 2  # These are enough to show that sums do not lie one way.
NEGLIGIBLE_DOUBT = 0.1  # In sums that may be expected to be misread.
MOST_MAGNIFIED_DOUBT = 1.2  # As a share of the first look's. Magnifying cuts large sums off.
CONVINCING_SUMS_SHARE = 0.15  # With clear sums in this share of its cells, a grid is the right way up.


@dataclass(frozen=True, eq=False)
class CloseLook:
    sites: Floats  # (2 * size + 3, 2 * size + 3, len(Mark)): log odds. See `Mark`.
    corners: Floats  # (cells, SUM_OUTPUTS): logits.

    def in_cells(self, mark: Mark) -> Floats:
        """(size, size)."""
        return self.sites[2:-2:2, 2:-2:2, mark]

    def on_segments(self, mark: Mark) -> Floats:
        """(segments,)."""
        sites = self.sites[..., mark]
        return np.concatenate([sites[3:-3:2, 2:-2:2].ravel(), sites.T[3:-3:2, 2:-2:2].ravel()])

    def on_crossings(self, mark: Mark) -> Floats:
        """(size - 1, size - 1): the inner crossings."""
        return self.sites[3:-3:2, 3:-3:2, mark]

    def outside(self, mark: Mark) -> Floats:
        """(4, size): beyond each end of each row and column."""
        sites = self.sites[..., mark]
        sides: Floats = np.stack([sites[0], sites[-1], sites[:, 0], sites[:, -1]])
        return sides[:, 2:-2:2]

    @property
    def corner_chances(self) -> Floats:
        """(cells, len(Corner))."""
        return model.softmax(self.corners[:, CORNER])

    @property
    def sum_chances(self) -> Floats:
        """(cells, 100): the chance of each number, supposing that the cell holds a sum."""
        tens = model.softmax(self.corners[:, TENS] / FIGURE_TEMPERATURE)
        units = model.softmax(self.corners[:, UNITS] / FIGURE_TEMPERATURE)
        chances: Floats = (tens[:, :, None] * units[:, None, :]).reshape(len(tens), -1)
        return chances


def read_corners(grey: Image, crossings: Floats, dark: bool) -> Floats:
    return model.shipped("sums").logits(corner_views(grey, crossings, dark))


def look_again(grey: Image, crossings: Floats, dark: bool, corners: Floats) -> Floats:
    """Reads doubtful sums once more, magnified. That counts only if it makes them clearer, as it does small ones."""
    heads = np.flatnonzero(corners[:, CORNER].argmax(axis=1) == Corner.SUM)
    if len(heads) < FEWEST_SUMS or _doubt(corners[heads]) < NEGLIGIBLE_DOUBT:
        return corners
    closer = model.shipped("sums").logits(corner_views(grey, crossings, dark, pitch=MAGNIFIED_PITCH_PX)[heads])
    if _doubt(closer) > MOST_MAGNIFIED_DOUBT * _doubt(corners[heads]):
        return corners
    share = _doubt(corners[heads]) / (_doubt(corners[heads]) + _doubt(closer))
    blended = corners.copy()
    blended[heads, FIGURES] += share * (closer - corners[heads])[:, FIGURES]
    return blended


def _doubt(corners: Floats) -> float:
    """How many of these sums may be expected to be misread."""
    return float((1 - model.softmax(corners[:, TENS]).max(axis=1) * model.softmax(corners[:, UNITS]).max(axis=1)).sum())


def read_sites(grey: Image, crossings: Floats, dark: bool) -> Floats:
    """The page is shown in strips, since the runtime keeps some 30 bytes for each pixel of its largest view."""
    view = page_view(grey, crossings, dark)
    network = model.shipped("marks")
    rows, columns = (2 * cells + 3 for cells in shape_of(crossings))
    sites = np.empty((rows, columns, network.width), np.float32)
    for row in (*range(0, rows - STRIP_SITES, STRIP_SITES), rows - STRIP_SITES):
        top = row * SITE_PX
        strip = view[None, top : top + (STRIP_SITES - 1) * SITE_PX + 2 * PAGE_PITCH_PX]
        sites[row : row + STRIP_SITES] = network.logits(strip)[0]
    _tell_v_from_sign(sites)
    return sites


def _tell_v_from_sign(sites: Floats) -> None:
    """Below a cell, a V looks like an inequality sign. Signs that nearly all point one way, among letters, are Vs."""
    ways = sites[..., POINTINGS].argmax(axis=2)
    counts = np.bincount(ways[sites[..., Mark.SIGN] > 0], minlength=1)
    if (sites[..., Mark.LETTER] > 0).sum() > 2 * (counts.sum() - counts.max()) + counts.max() / 8:
        is_v = (ways == counts.argmax()) & (sites[..., Mark.SIGN] > sites[..., Mark.LETTER])
        sites[is_v, Mark.LETTER] = sites[is_v, Mark.V] = sites[is_v, Mark.SIGN]
        sites[is_v, Mark.SIGN] = -np.inf


def clear_sums_share(corners: Floats) -> float:
    """The share of the cells that clearly hold a sum whose last figure is clear too."""
    chances = model.softmax(corners[:, CORNER])[:, Corner.SUM] * model.softmax(corners[:, UNITS]).max(axis=1)
    return float((chances > 0.8).mean())


def turns_of_sums(grey: Image, crossings: Floats, dark: bool) -> int:
    """Quarter turns, anticlockwise, by which the sums lie, for a grid that shows none the way that it is."""
    for turns in (1, 3, 2):
        turned = np.rot90(crossings, -turns)
        top_share = clear_sums_share(read_corners(grey, turned[: SAMPLED_ROWS + 1], dark))
        if top_share < CONVINCING_SUMS_SHARE / 2:
            continue
        if clear_sums_share(read_corners(grey, turned, dark)) > CONVINCING_SUMS_SHARE:
            return turns
    return 0
