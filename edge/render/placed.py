"""A puzzle where it lies in the camera's frame."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from edge.contract.grid import Grid
from edge.render.marks import crossings_of
from edge.render.palette import AMBER, STATUS_COLOURS
from edge.vision.flatten import corners_of, project
from edge.vision.types import Floats, Image

PREVIEW_SIDE_PX = 640


class Placed(NamedTuple):
    """A puzzle, and the homography from its points to shares of the frame's width and height."""

    grid: Grid
    pose: Floats
    covered: frozenset[int] = frozenset()  # Cells that are hidden, or whose new ink has not been read yet.
    sheet: int | None = None  # The live scanner's number for the paper that it is on.

    @property
    def centre(self) -> tuple[float, float]:
        x, y = project(np.array(self.grid.corners), self.pose).mean(axis=0)
        return float(x), float(y)

    def crossings(self, width: int, height: int) -> Floats:
        """In a picture of the frame of this size."""
        to_pixels = np.array([[width, 0, -0.5], [0, height, -0.5], [0, 0, 1]])
        return project(crossings_of(self.grid), to_pixels @ self.pose)


def outlined(picture: Image, placed: Sequence[Placed]) -> Image:
    """A small copy with each grid's outline, and nothing of its digits."""
    scale = min(1, PREVIEW_SIDE_PX / max(picture.shape))
    width, height = max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale))
    small = cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA)
    for item in placed:
        corners = np.rint(corners_of(item.crossings(width, height))).astype(np.int32)
        cv2.polylines(small, [corners], True, STATUS_COLOURS.get(item.grid.status, AMBER), 2, cv2.LINE_AA)
    return small
