"""What a photo shows around a grid: its tag and the name line."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from edge.contract.grid import Grid
from edge.render.tag import NAME_ZONE, READ_SIZE, TAG_ZONE, Tag, Zone
from edge.vision.flatten import flat_crossings, grey_of
from edge.vision.loading import Photo
from edge.vision.types import Floats, Image

_NAME_WIDTH_PX = 480
_OVERSAMPLING = 3  # Warping alone would skip thin strokes of a large photo.


@dataclass(frozen=True)
class GridOnSheet:
    photo: Photo
    grid: Grid

    @cached_property
    def crossings(self) -> Floats:
        """(rows + 1, columns + 1, 2), in the photo's pixels as they were loaded."""
        points = np.array(self.grid.crossings, np.float32).reshape(self.grid.rows + 1, self.grid.columns + 1, 2)
        return np.asarray((points + 0.5) * (self.photo.pixels.shape[1] / self.photo.width) - 0.5)

    @cached_property
    def tag(self) -> Tag | None:
        return Tag.read(grey_of(self._straight_on(TAG_ZONE, READ_SIZE)))

    def name_line(self) -> Image:
        left, top, right, bottom = NAME_ZONE
        return self._straight_on(NAME_ZONE, (_NAME_WIDTH_PX, round(_NAME_WIDTH_PX * (bottom - top) / (right - left))))

    def distance_to(self, other: "GridOnSheet") -> float:
        return float(np.linalg.norm(self.crossings[0, 0] - other.crossings[0, 0]))

    def _straight_on(self, zone: Zone, size: tuple[int, int]) -> Image:
        """The plane is fitted to the half of the grid that is nearer to the zone, since a page may be bent."""
        left, top, right, bottom = zone
        rows, columns = self.grid.rows, self.grid.columns
        half = slice(rows // 2, None) if top > 0 else slice(rows // 2 + 1)
        large = np.array(size) * _OVERSAMPLING
        in_sides = flat_crossings(rows, columns)[half] / (columns, rows)
        in_zone = (in_sides - (left, top)) / (right - left, bottom - top) * large - 0.5
        to_photo, _ = cv2.findHomography(in_zone.reshape(-1, 2), self.crossings[half].reshape(-1, 2))
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        flat = cv2.warpPerspective(self.photo.pixels, to_photo, large.tolist(), None, flags, borderValue=(255,) * 3)
        return cv2.resize(flat, size, interpolation=cv2.INTER_AREA)
