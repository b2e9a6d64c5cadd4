"""A grid's ink, seen straight on and with the light taken out, so that two moments can be compared.

*Ink* is how much darker a pixel is than the paper round it: 0 for bare paper and 255 for black, in sun or shadow.
Whatever is wider than a stroke, such as a hand or a shadow, counts as paper.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from edge.vision.flatten import flatten
from edge.vision.types import Floats, Image

PITCH = 42  # Pixels to a cell: half as many again as the tile network has, for small digits.
MARGIN = 9  # Pixels round the grid.
RIM = 3  # Pixels round a cell's own picture.
SIDE = PITCH + 2 * RIM
INSET = 4  # No grid line reaches further into a cell.
INSIDE = np.s_[RIM + INSET : -RIM - INSET, RIM + INSET : -RIM - INSET]
WIDEST_STROKE = np.ones((9, 9), np.uint8)
FAINTEST_INK = 11  # Less is taken for the paper's grain, or for print on its back.
NOISE_FACTOR = 2.5  # Ink must also stand out by this much from the sensor's noise.
BLACK_LEVEL = 8  # It is added to the paper, so that noise in the dark is not taken for ink.


@dataclass(frozen=True, eq=False)
class InkPicture:
    ink: Image  # Of the whole grid, with its margin.
    ground: Image  # The same view without its ink.

    @cached_property
    def paper(self) -> Floats:
        """(rows, columns): each cell's brightness."""
        return cell_means(self.ground)

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns."""
        rows, columns = ((side - 2 * MARGIN) // PITCH for side in self.ink.shape)
        return rows, columns

    @cached_property
    def smooth(self) -> Image:
        return smoothed(self.ink)

    @cached_property
    def faintest(self) -> Floats:
        """For each place, the least that counts as ink."""
        faintest: Floats = np.maximum(FAINTEST_INK, NOISE_FACTOR * self.noise_on(self.paper)).ravel()
        return faintest

    @cached_property
    def noise(self) -> float:
        """The ink that bare paper seems to have."""
        return float(np.median(self.ink[::5, ::5]))

    def noise_on(self, brightness: Floats) -> Floats:
        """There is more where the light is poor, and most on something black."""
        return np.asarray(self.noise * (self.usual_paper + BLACK_LEVEL) / (brightness + np.float32(BLACK_LEVEL)))

    @cached_property
    def usual_paper(self) -> float:
        return float(np.median(self.paper))

    def cell(self, place: int) -> Image:
        return self.ink[cell_area(place, self.shape[1], RIM)].copy()


def ink_picture(grey: Image, crossings: Floats, is_dark: bool) -> InkPicture:
    """`is_dark` is for light digits on a dark screen."""
    flat = flatten(grey, crossings, PITCH, MARGIN)
    if is_dark:
        flat = cv2.bitwise_not(flat)
    paper = cv2.morphologyEx(smoothed(flat), cv2.MORPH_CLOSE, WIDEST_STROKE)
    ink = cv2.divide(cv2.subtract(paper, flat), cv2.add(paper, np.array([float(BLACK_LEVEL)])), scale=255)
    return InkPicture(ink, paper)


def smoothed(picture: Image) -> Image:
    return cv2.GaussianBlur(picture, (3, 3), 0)


def cell_area(place: int, columns: int, rim: int = 0) -> tuple[slice, slice]:
    top, left = (MARGIN + PITCH * index for index in divmod(place, columns))
    return np.s_[top - rim : top + PITCH + rim, left - rim : left + PITCH + rim]


def cell_means(picture: Image, inset: int = 0) -> Floats:
    """(rows, columns): the mean of each cell of a whole grid's picture, less `inset` pixels at each side."""
    sums = cv2.integral(picture)
    rows, columns = ((side - 2 * MARGIN) // PITCH for side in picture.shape)
    first, last = MARGIN + inset, MARGIN + PITCH - inset

    def at(top: int, left: int) -> Floats:
        return sums[top::PITCH, left::PITCH][:rows, :columns]

    means: Floats = (at(last, last) - at(first, last) - at(last, first) + at(first, first)) / (last - first) ** 2
    return means
