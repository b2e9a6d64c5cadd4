"""The desk as the camera sees it at one moment: pages, props, light and the sensor's noise."""

from dataclasses import dataclass

import cv2
import numpy as np

from edge.render.film.paper import Paper, Printed
from edge.render.film.props import TOUCH_CELLS, Prop, hand_and_pen
from edge.render.scene import Size, bare_desk
from edge.vision.flatten import cell_size, project
from edge.vision.types import Floats, Image

SIZE: Size = (1280, 720)
NOISE_ROWS = 64  # The noise is made once, this much taller than a frame, and each frame takes another part of it.


@dataclass(frozen=True)
class Shot:
    """One frame, and the truth about it."""

    time: float
    pixels: Image
    puzzle: Printed | None  # The one that lies in place, if any does.
    digits: dict[int, int]  # What the player has in each cell.
    hidden: frozenset[int]  # Places that something touches, or that are on the move or out of the picture.


class Stage:
    """The player sets its attributes, and calls `redraw` after any that concern the page or the lamp."""

    def __init__(self, paper: Paper, random: np.random.Generator) -> None:
        self._random = random
        self.paper = paper
        self.beneath: Paper | None = None  # A page that this one is slid over.
        self.turn = random.uniform(-8, 8)
        self.shift = np.zeros(2)
        self.is_moving = False
        self.lamp = random.uniform(0.8, 1, (3, 3))  # The light across the picture.
        self.exposure = 1.0
        self.hand_at: Floats | None = None
        self.pen_at: Floats | None = None
        self._tilt = random.uniform(0, 0.16)
        self._zoom = min(
            random.uniform(0.6, 0.8) * SIZE[1] / np.ptp(paper.crossings[..., 1]), 0.98 * SIZE[0] / paper.blank.shape[1]
        )
        self._desk = bare_desk(SIZE)
        self._blur = random.uniform(0.5, 1.0)
        grain = random.normal(128, random.uniform(1.5, 3), (SIZE[1] + NOISE_ROWS, SIZE[0])).astype(np.uint8)
        self._noise = cv2.cvtColor(grain, cv2.COLOR_GRAY2BGR)
        self.cell = cell_size(project(paper.crossings, self._pose(self.shift)))
        self._hand, self._pen = hand_and_pen(self.cell, random)
        self.redraw()

    def middle_of(self, place: int) -> Floats:
        return np.asarray(self._middles[place], float)

    def redraw(self) -> None:
        picture = self._desk.copy()
        for paper, shift in ((self.beneath, np.zeros(2)), (self.paper, self.shift)):
            if paper:
                cv2.warpPerspective(
                    paper.picture(), self._pose(shift), SIZE, picture, borderMode=cv2.BORDER_TRANSPARENT
                )
        light = cv2.resize((255 * self.lamp).astype(np.uint8), SIZE, interpolation=cv2.INTER_LINEAR)
        picture = cv2.multiply(picture, cv2.cvtColor(light, cv2.COLOR_GRAY2BGR), scale=1 / 255)
        self._still = cv2.GaussianBlur(picture, (0, 0), self._blur * (2 if self.is_moving else 1))
        self._middles = project(self.paper.middles, self._pose(self.shift))

    def shot(self, time: float) -> Shot:
        picture = self._still.copy()
        reach = TOUCH_CELLS * self.cell
        hidden = ((self._middles < reach) | (self._middles + reach >= SIZE)).any(axis=1) | self.is_moving
        is_in_place = not hidden.all()
        props: tuple[tuple[Prop, Floats | None], ...] = ((self._pen, self.pen_at), (self._hand, self.hand_at))
        for prop, at in props:
            if at is not None:
                prop.draw(picture, at, float(self.lamp.mean()))
                hidden |= prop.hides(self._middles, at)
        top = self._random.integers(NOISE_ROWS)
        cv2.addWeighted(picture, self.exposure, self._noise[top : top + SIZE[1]], 1, -128, dst=picture)
        puzzle = self.paper.puzzle if is_in_place else None
        return Shot(time, picture, puzzle, dict(self.paper.digits), frozenset(np.flatnonzero(hidden).tolist()))

    def _pose(self, shift: Floats) -> Floats:
        """From the page's pixels to the picture's. The top of the page is further from the camera."""
        middle = (self.paper.blank.shape[1] / 2, float(self.paper.crossings[..., 1].mean()))
        turned = np.vstack([cv2.getRotationMatrix2D(middle, self.turn, self._zoom), (0, 0, 1)])
        turned[:2, 2] += shift - middle
        tilted = np.array([[1, 0, 0], [0, 1, 0], [0, -self._tilt / SIZE[1], 1]])
        return np.asarray(np.array([[1, 0, SIZE[0] / 2], [0, 1, SIZE[1] / 2], [0, 0, 1]]) @ tilted @ turned)
