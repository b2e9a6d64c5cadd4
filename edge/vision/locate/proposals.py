"""Guesses where grids might lie, from closed shapes: a whole outline, or a patch of neighbouring cells."""

from collections.abc import Iterator
from functools import cached_property

import cv2
import numpy as np

from edge.vision.arrays import median
from edge.vision.flatten import flat_crossings, project
from edge.vision.locate import samurai
from edge.vision.locate.lattice import CLASSIC_SIDE, LARGEST_SIDE, SMALLEST_SIDE
from edge.vision.locate.ridges import Lines
from edge.vision.types import Floats, Image

INK_WINDOW_PX = 15  # Ink is what is darker than the mean of this window.
INK_DEPTH_LEVELS = 2  # About what a defocused thin line keeps.
BOLD_SHARE = 0.35  # Of the depth of the darkest hundredth.
SMALLEST_CELL_PX = 7
SMALLEST_OUTLINE_PX = 40
SMALLEST_HOLE_PX = SMALLEST_CELL_PX - 1  # A hole's contour leaves out the lines above and below it.
LEAST_FILL = 0.8  # Of the quadrilateral around a shape. Blur rounds a cell, and a circle fills 0.785.
LARGEST_BOX_SHARE = 0.17
DIVIDED_SHARE = 0.25  # Lines, and digits that touch them, take the rest.
LEAST_PATCH_CELLS = 4
FURTHER_PATCH_CELLS = 14  # Once a grid has been found: its neighbours are in the same focus.
BENT_PATCH_CELLS = 40  # Enough to show how the page is bent.

# These bound the work on a busy picture.
MOST_OUTLINES = 60
MOST_PATCHES = 8
MOST_BORDERS = 2
MOST_BOXES = 3
MOST_CELLS = 600


def ink_of(grey: Image, lines: Lines = Lines.DARK, depth_levels: int = INK_DEPTH_LEVELS) -> Image:
    if lines is Lines.EDGES:
        steps = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
        noise = int(median(steps[::8, ::8].ravel()))
        return cv2.threshold(steps, depth_levels + 2 * noise, 255, cv2.THRESH_BINARY)[1]
    return cv2.threshold(_depths(grey, lines), depth_levels - 1, 255, cv2.THRESH_BINARY)[1]


def bold_ink_of(grey: Image) -> Image:
    """Only the darkest marks: on squared paper, the pen without the squares."""
    depths = _depths(grey, Lines.DARK)
    sample = np.sort(depths[::3, ::3].ravel())
    return cv2.threshold(depths, BOLD_SHARE * int(sample[-1 - len(sample) // 100]), 255, cv2.THRESH_BINARY)[1]


def _depths(grey: Image, lines: Lines) -> Image:
    smooth = cv2.GaussianBlur(grey, (3, 3), 0)
    around = cv2.blur(smooth, (INK_WINDOW_PX, INK_WINDOW_PX), borderType=cv2.BORDER_REPLICATE)
    return cv2.subtract(around, smooth) if lines is Lines.DARK else cv2.subtract(smooth, around)


class Shapes:
    """The closed shapes of the ink."""

    def __init__(self, ink: Image) -> None:
        self._contours = cv2.findContoursLinkRuns(ink)[0]
        self._blobs = self._largest(SMALLEST_OUTLINE_PX, sign=1)[0]

    def _largest(self, side_px: int, sign: int) -> tuple[list[Floats], Floats]:
        """The contours round more than a square of this side, largest first, and their areas. A hole's sign is -1."""
        fewest_points = max(side_px, 2 * SMALLEST_HOLE_PX)  # A contour has two for each row.
        contours = [each for each in self._contours if len(each) >= fewest_points]
        areas = sign * np.array([cv2.contourArea(contour, True) for contour in contours])
        order = np.argsort(-areas)[: np.count_nonzero(areas > side_px**2)]
        return [contours[index] for index in order.tolist()], areas[order]

    @cached_property
    def _holes_and_areas(self) -> tuple[list[Floats], Floats]:
        return self._largest(SMALLEST_HOLE_PX, sign=-1)

    @property
    def _holes(self) -> list[Floats]:
        return self._holes_and_areas[0]

    @cached_property
    def _hole_middles(self) -> Floats:
        boxes = np.array([cv2.boundingRect(hole) for hole in self._holes]).reshape(-1, 4)
        return np.asarray(boxes[:, :2] + boxes[:, 2:] / 2)

    def is_divided(self, corners: Floats) -> bool:
        """Whether much of an outline is taken up by holes that are small enough to be its cells or boxes."""
        sides = corners[[1, 2, 3, 0]] - corners
        offsets = self._hole_middles[:, None] - corners
        is_inside = (sides[:, 0] * offsets[..., 1] > sides[:, 1] * offsets[..., 0]).all(axis=1)
        shares = self._holes_and_areas[1][is_inside] / cv2.contourArea(corners)
        return bool(shares[shares < LARGEST_BOX_SHARE].sum() > DIVIDED_SHARE)

    def outlines(self) -> Iterator[Floats]:
        """The corners of squarish blobs, largest first."""
        return _quads(self._blobs[:MOST_OUTLINES])

    def borders(self) -> Iterator[Floats]:
        """The same for the inside of a border, which inner lines may not reach."""
        holes = self._holes[:MOST_BORDERS]
        return _quads([hole for hole in holes if cv2.contourArea(hole) > (1.5 * SMALLEST_OUTLINE_PX) ** 2])

    def boxes(self) -> Iterator[Floats]:
        """The same for holes that may be a box of a grid."""
        return _quads(
            [hole for hole in self._holes[:MOST_BOXES] if cv2.contourArea(hole) > (3 * SMALLEST_CELL_PX) ** 2]
        )

    def patches(self, done: list[Floats]) -> Iterator[tuple[Floats, Iterator[Floats]]]:
        """Each patch of neighbouring cells outside the outlines that are `done`: its centres, and grids around it."""
        fewest = FURTHER_PATCH_CELLS if done else LEAST_PATCH_CELLS
        holes = self._holes[:MOST_CELLS]
        for outline in done:
            holes = [hole for hole in holes if cv2.pointPolygonTest(outline, (hole.item(0), hole.item(1)), False) < 0]
        quads = list(_quads(holes)) if len(holes) >= fewest else []
        for centres, places in _patches(np.array(quads))[:MOST_PATCHES] if len(quads) >= fewest else ():
            if len(centres) >= fewest:
                yield centres, grids_around(centres, places)


def _quads(contours: list[Floats]) -> Iterator[Floats]:
    return (quad for contour in contours if (quad := _quad(contour)) is not None)


def grid_within(corners: Floats, cells: int) -> Floats:
    square = np.array([[0, 0], [cells, 0], [cells, cells], [0, cells]], np.float32)
    return project(flat_crossings(cells, cells), cv2.getPerspectiveTransform(square, corners))


def _quad(contour: Floats) -> Floats | None:
    """The four corners around a contour, clockwise on the screen, if it is roughly a square seen at a slant."""
    hull = cv2.convexHull(contour).astype(np.float32)
    area = cv2.contourArea(hull)
    if len(hull) < 4 or area < cv2.arcLength(hull, True) ** 2 / 22:  # a square has 16
        return None
    corners = cv2.approxPolyN(hull, 4).reshape(-1, 2)
    return corners if len(corners) == 4 and area > LEAST_FILL * cv2.contourArea(corners) else None


def _patches(quads: Floats) -> list[tuple[Floats, Floats]]:
    """Groups of like cells that lie side by side, largest first: their centres, and their (column, row) places."""
    centres = quads.mean(axis=1)
    across = (quads[:, 1] - quads[:, 0] + quads[:, 2] - quads[:, 3]) / 2
    down = (quads[:, 3] - quads[:, 0] + quads[:, 2] - quads[:, 1]) / 2
    areas = across[:, 0] * down[:, 1] - across[:, 1] * down[:, 0]
    dx, dy = (centres[None, :, axis] - centres[:, None, axis] for axis in (0, 1))
    u = (dx * down[:, 1:] - dy * down[:, :1]) / areas[:, None]  # where each cell lies, in sides of each other cell
    v = (dy * across[:, :1] - dx * across[:, 1:]) / areas[:, None]
    far = np.maximum(abs(u), abs(v))
    aside = np.minimum(abs(u), abs(v))
    beside = (far > 0.9) & (far < 1.7) & (aside < 0.25) & (areas[None] < 1.6 * areas[:, None])
    beside &= beside.T
    side = np.where(abs(u) > abs(v), np.where(u > 0, 0, 2), np.where(v > 0, 1, 3))
    seen: set[int] = set()
    patches = [
        _walk(start, beside, side, seen) for start in np.flatnonzero(beside.any(axis=1)).tolist() if start not in seen
    ]
    patches = sorted((patch for patch in patches if len(patch) >= LEAST_PATCH_CELLS), key=len, reverse=True)
    return [
        (centres[list(patch)], np.array([(z.real, z.imag) for z in patch.values()], np.float32)) for patch in patches
    ]


def _walk(start: int, beside: Floats, side: Floats, seen: set[int]) -> dict[int, complex]:
    """Places every cell that can be reached from `start`. Each quad has its own idea of which side is its first."""
    places = {start: 0j}
    turns = {start: 0}
    queue = [start]
    seen.add(start)
    for cell in queue:
        for other in np.flatnonzero(beside[cell]).tolist():
            if other not in seen:
                heading = int(side[cell, other] + turns[cell]) % 4
                places[other] = places[cell] + 1j**heading
                turns[other] = heading + 2 - int(side[other, cell])
                seen.add(other)
                queue.append(other)
    return places


def grids_around(centres: Floats, places: Floats) -> Iterator[Floats]:
    """The grids around a patch of cells; and if the patch is three by three, the grid of which they are the boxes."""
    places = places - places.min(axis=0)
    span = places.max(axis=0) + 1
    if span.min() < 2:
        return
    homography = cv2.findHomography(places, centres)[0] if len(places) >= 10 and span.min() >= 3 else None
    if homography is None:
        affine = np.linalg.lstsq(np.column_stack([places, np.ones(len(places))]), centres, rcond=None)[0]
        homography = np.vstack([affine.T, [0, 0, 1]])
    if (span == 3).all():
        yield project(flat_crossings(CLASSIC_SIDE, CLASSIC_SIDE) / 3 - 0.5, homography)
    for side in _likely_sides(int(span.min()), int(span.max()), len(places) / span.prod()):
        wanted = flat_crossings(side, side) - 0.5 - (side - span) // 2
        crossings = project(wanted, homography)
        if len(places) >= BENT_PATCH_CELLS and span.min() >= side - 1:
            bend = np.linalg.lstsq(_cubic(places / span), centres - project(places, homography), rcond=None)[0]
            crossings = crossings + _cubic(wanted / span) @ bend
        yield crossings


def _likely_sides(short: int, long: int, filled: float) -> list[int]:
    """For a patch of this many cells each way. A fit grows and shrinks, so these need only be near."""
    if abs(short - samurai.SIDE) <= 2:
        return [samurai.GRID_SIDE]
    if short > CLASSIC_SIDE:
        return [min(short, LARGEST_SIDE + 1), CLASSIC_SIDE]
    if SMALLEST_SIDE <= short == long < CLASSIC_SIDE - 1 and filled > 0.7:
        return [short, CLASSIC_SIDE]
    return [CLASSIC_SIDE]


def _cubic(shares: Floats) -> Floats:
    x = 2 * shares[..., 0] - 1
    y = 2 * shares[..., 1] - 1
    return np.stack([x**i * y**j for i in range(4) for j in range(4 - i)], axis=-1)
