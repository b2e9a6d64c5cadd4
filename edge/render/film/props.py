"""What comes between the camera and the page: a hand with a pen, a pen by itself, and their shadows."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from edge.render.lettering import Colour
from edge.vision.types import Floats, Image

SKINS: tuple[Colour, ...] = (
    (190, 205, 240),
    (150, 180, 228),
    (120, 155, 205),
    (85, 120, 170),
    (55, 78, 118),
    (38, 48, 72),
)
BARRELS: tuple[Colour, ...] = ((120, 35, 20), (30, 30, 32), (40, 190, 235), (45, 45, 190), (215, 215, 215))
ARM_PX = 1000  # It reaches out of the picture from any cell.
SHADOW_ROOM_CELLS = 2
TOUCH_CELLS = 0.55  # What comes this near to a cell's middle, across and down, touches the cell.


@dataclass(frozen=True)
class Prop:
    """It is drawn once, and then only moved. `tip` is the pixel by which it is placed."""

    colour: Image  # Black where it is not.
    passed: Image  # How much of what lies beneath shows, in 255ths: none under it, and less in its shadow.
    touching: Image  # Where the middle of a cell that it touches can lie.
    tip: Floats

    def draw(self, picture: Image, at: Floats, light: float) -> None:
        left, top = (at - self.tip).round().astype(int)
        height, width = self.touching.shape
        area = picture[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
        if area.size:
            part = np.s_[max(-top, 0) : max(-top, 0) + len(area), max(-left, 0) : max(-left, 0) + area.shape[1]]
            cv2.addWeighted(cv2.multiply(area, self.passed[part], scale=1 / 255), 1, self.colour[part], light, 0, area)

    def hides(self, middles: Floats, at: Floats) -> Floats:
        x, y = (middles - at + self.tip).round().astype(int).T
        height, width = self.touching.shape
        hidden: Floats = self.touching[y.clip(0, height - 1), x.clip(0, width - 1)] > 0
        return np.asarray(hidden & (x >= 0) & (x < width) & (y >= 0) & (y < height))


class _Sketch:
    """Rounded rods of colour, given in cells from the tip."""

    def __init__(self, page_cell: float, size: float, turn: float, is_mirrored: bool = False) -> None:
        cell = page_cell * size
        self._page_cell = page_cell
        across = np.array([math.cos(turn), math.sin(turn)])
        self._axes = cell * np.array([across, (-across[1], across[0])]) * (-1 if is_mirrored else 1, 1)
        self._cell = cell
        self._rods: list[tuple[Floats, Floats, float, float, Colour]] = []

    def rod(
        self, start: tuple[float, float], end: tuple[float, float], widths: tuple[float, float], colour: Colour
    ) -> None:
        first, last = (width * self._cell / 2 for width in widths)
        self._rods.append((np.array(start) @ self._axes, np.array(end) @ self._axes, first, last, colour))

    def prop(self, shadow_shift: Floats, shadow_blur: float, shadow_depth: float) -> Prop:
        ends = np.array([end for rod in self._rods for end in rod[:2]])
        room = max(max(rod[2:4]) for rod in self._rods) + SHADOW_ROOM_CELLS * self._cell
        tip = room - ends.min(axis=0)
        width, height = (ends.max(axis=0) + tip + room).astype(int)
        colour = np.zeros((height, width, 3), np.uint8)
        shape: Image = np.zeros((height, width), np.uint8)
        for start, end, first, last, paint in self._rods:
            discs = [
                cv2.ellipse2Poly((at + tip).astype(int).tolist(), (max(1, round(radius)),) * 2, 0, 0, 360, 12)
                for at, radius in ((start, first), (end, last))
            ]
            outline = cv2.convexHull(np.vstack(discs))
            cv2.polylines(colour, [outline], True, [0.72 * level for level in paint], 2, cv2.LINE_AA)
            cv2.fillConvexPoly(colour, outline, paint, cv2.LINE_AA)
            cv2.fillConvexPoly(shape, outline, (255,))
        roundness = 150 + cv2.blur(shape, (int(self._cell * 0.7),) * 2) * np.float32(105 / 255)
        shape = cv2.blur(shape, (3, 3))
        shading = cv2.cvtColor((roundness * (shape / np.float32(255))).astype(np.uint8), cv2.COLOR_GRAY2BGR)
        moved = cv2.warpAffine(shape, np.column_stack([np.eye(2), shadow_shift * self._cell]), (width, height))
        spread = (max(3, int(shadow_blur * self._cell)),) * 2
        light = 255 - (cv2.blur(cv2.blur(moved, spread), spread) * np.float32(shadow_depth)).astype(np.uint8)
        passed = cv2.cvtColor(cv2.multiply(light, 255 - shape, scale=1 / 255), cv2.COLOR_GRAY2BGR)
        touching = cv2.dilate(shape, np.ones((round(2 * TOUCH_CELLS * self._page_cell),) * 2, np.uint8))
        return Prop(cv2.multiply(colour, shading, scale=1 / 255), passed, touching, tip)


def hand_and_pen(cell: float, random: np.random.Generator) -> tuple[Prop, Prop]:
    """A hand that holds a pen, and that pen lying by itself. `cell` is the side of a cell in the picture."""
    size = random.uniform(0.8, 1.25)  # Against the grid, which may be a newspaper's or fill a sheet.
    skin = SKINS[random.integers(len(SKINS))]
    barrel = BARRELS[random.integers(len(BARRELS))]
    thickness = random.uniform(0.3, 0.6)
    light_from = random.uniform(0, 2 * math.pi)
    shadow = np.array([math.cos(light_from), math.sin(light_from)])
    softness, depth = random.uniform(0.08, 0.6), random.uniform(0.2, 0.5)

    hand = _Sketch(cell, size, random.uniform(0.65, 1.05), is_mirrored=random.random() < 0.2)
    hand.rod((6.0, 0.1), (ARM_PX / cell / size, 0.6), (2.7, 3.8), skin)
    for finger in (3, 2, 1):
        hand.rod((1.0 + 0.3 * finger, -0.35 - 0.45 * finger), (3.4, -0.4 - 0.4 * finger), (0.8, 1.0), skin)
    hand.rod((3.9, -0.1), (6.0, 0.1), (3.9, 2.8), skin)
    _add_pen(hand, (7.0, -1.9), thickness, barrel)
    hand.rod((1.2, -0.6), (3.2, -1.2), (0.7, 1.0), skin)
    hand.rod((1.4, 0.25), (3.9, 1.2), (0.8, 1.4), skin)

    pen = _Sketch(cell, size, random.uniform(0, 2 * math.pi))
    _add_pen(pen, (8.0, 0), thickness, barrel)
    return hand.prop(shadow * 0.7, softness, depth), pen.prop(shadow * 0.15, 0.1, depth)


def _add_pen(sketch: _Sketch, end: tuple[float, float], thickness: float, barrel: Colour) -> None:
    neck = (end[0] / 8, end[1] / 8)
    sketch.rod((0, 0), neck, (0.05, thickness), (70, 75, 80))
    sketch.rod(neck, end, (thickness, thickness), barrel)
