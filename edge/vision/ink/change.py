"""What ink has come and gone between two pictures."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from edge.vision.ink.picture import INSIDE, RIM, SIDE, smoothed
from edge.vision.types import Floats, Image

SLACK = np.ones((3, 3), np.uint8)  # Ink this near to where it was is the same ink.
DARKER = 1.7  # Focus and exposure change a stroke's ink by less than this factor.
LEAST_PX = 9  # Fewer pixels are no change. A thin 1 has about 70.
STROKE_SHARE = 0.4  # Of a mark's darkest ink.
NEAR_LINES = np.s_[RIM:-RIM, RIM:-RIM]
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
FRESH_SHARE = 0.3  # Of the darkest new ink.
FADED_SHARE = 0.55
OLD_INK_FACTOR = 1.25  # Old ink is taken out with this much to spare.
_BRIDGE = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
MOST_SHIFT_PX = 3  # A page that bends under the hand moves a cell by up to this much.


def beyond(ink: Image, other: Image, faintest: float | Image) -> Image:
    """A mask of the ink that the other picture lacks. Both are smoothed."""
    more = cv2.addWeighted(ink, 1, cv2.dilate(other, SLACK), -DARKER, 0)
    least = np.full_like(more, min(faintest, 255)) if isinstance(faintest, float) else faintest
    return cv2.compare(more, least, cv2.CMP_GT)


@dataclass(frozen=True, eq=False)
class CellChange:
    """The masks leave out the grid's lines."""

    before: Image  # The cell's earlier picture, moved to fit the later.
    now: Image
    added: Image
    removed: Image
    rim_px: int  # New ink on the lines and just beside them.
    faintest: float
    shift: Floats  # By which it was moved.

    def moved(self, picture: Image) -> Image:
        """Something that belongs to the earlier picture, moved as that was."""
        return _moved(picture, self.shift)

    @cached_property
    def fresh(self) -> Image:
        """The new ink alone."""
        return without(self.now, self.before)

    @cached_property
    def new_strokes(self) -> Image:
        """A mask of the new ink, up to the lines. Only what is joined to ink that is surely new counts."""
        if not self.added_px:
            return self.added
        fresh = smoothed(self.fresh)
        least = max(self.faintest * 0.8, FRESH_SHARE * float(fresh[self.added > 0].max()))
        mask = inside((fresh > least) * np.uint8(255), NEAR_LINES)
        labels = cv2.connectedComponents(cv2.dilate(mask, _BRIDGE))[1]
        return np.asarray(mask * np.isin(labels, labels[self.added > 0]))

    @property
    def thickness_px(self) -> float:
        """Of the thickest new ink."""
        fresh = smoothed(self.fresh)
        mask = (fresh > max(self.faintest, inside(fresh).max() / 2)).view(np.uint8)
        return 2 * float(cv2.distanceTransform(mask, cv2.DIST_L2, 3)[INSIDE].max())

    def faded(self, mask: Image) -> int:
        """How many pixels of these old strokes have lost most of their ink."""
        is_faded = cv2.dilate(smoothed(self.now), _CROSS) < FADED_SHARE * smoothed(self.before)
        return int(np.count_nonzero(is_faded & (mask > 0)))

    @property
    def added_px(self) -> int:
        return cv2.countNonZero(self.added)

    @property
    def removed_px(self) -> int:
        return cv2.countNonZero(self.removed)

    @property
    def is_real(self) -> bool:
        return max(self.added_px, self.removed_px) >= LEAST_PX


def cell_change(before: Image, now: Image, faintest: float) -> CellChange:
    faintest = float(faintest)
    shift = _shift(before, now)
    before = _moved(before, shift)
    old, new = smoothed(before), smoothed(now)
    added = beyond(new, old, faintest)
    rim_px = cv2.countNonZero(added) - cv2.countNonZero(added[INSIDE])
    return CellChange(before, now, inside(added), inside(beyond(old, new, faintest)), rim_px, faintest, shift)


def _shift(before: Image, now: Image) -> Floats:
    """That which lays the earlier picture's lines and ink best on the later one's, to a fraction of a pixel."""
    reach = MOST_SHIFT_PX + 1
    padded = cv2.copyMakeBorder(before, reach, reach, reach, reach, cv2.BORDER_REPLICATE)
    errors = cv2.matchTemplate(padded, now, cv2.TM_SQDIFF)
    x, y = np.add(cv2.minMaxLoc(errors[1:-1, 1:-1])[2], 1)
    first, middle, last = np.array([errors[y, x - 1 : x + 2], errors[y - 1 : y + 2, x]]).T
    fraction = ((first - last) / (2 * np.maximum(first + last - 2 * middle, 1))).clip(-0.5, 0.5)
    return np.asarray(reach - np.array([x, y]) - fraction)


def _moved(picture: Image, shift: Floats) -> Image:
    return cv2.warpAffine(picture, np.column_stack([np.eye(2), shift]), (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE)


def inside(picture: Image, area: tuple[slice, slice] = INSIDE) -> Image:
    """Without the cell's lines."""
    part = np.zeros_like(picture)
    part[area] = picture[area]
    return part


def strokes(ink: Image, faintest: float, share: float = STROKE_SHARE) -> Image:
    """A mask of a cell's strokes, without their blurred skirts and without any fainter trace beside them."""
    smooth = inside(smoothed(ink))
    return cv2.threshold(smooth, max(faintest, share * float(smooth.max())), 255, cv2.THRESH_BINARY)[1]


def without(ink: Image, old: Image) -> Image:
    """A cell's ink less some of it. Where a new stroke crosses an old one, the gap is closed."""
    rest = cv2.addWeighted(ink, 1, cv2.max(old, smoothed(old)), -OLD_INK_FACTOR, 0)
    return cv2.min(ink, cv2.morphologyEx(rest, cv2.MORPH_CLOSE, _BRIDGE))
