"""Thermometers, arrows, dots and signs under and between the digits. A cell with only such a mark is blank."""

from collections.abc import Mapping

import cv2
import numpy as np

from edge.vision.cells.labels import Trait
from edge.vision.types import Floats
from models.training.chance import Random, one_of, some_of, weighted
from models.training.pages.canvas import Canvas, mixed

UNDER_LINES = {"thermometer": 3, "arrow": 3, "line": 1, "parity": 2, "none": 7}
OVER_LINES = {"dot": 2, "bar": 1, "X and V": 1.5, "sign": 1.5, "corner": 0.7, "arrow": 0.5}
_STEPS = [(across, down) for across in (-1, 0, 1) for down in (-1, 0, 1) if across or down]
_V = [[(-0.7, -1), (0, 1), (0.7, -1)]]
_X = [[(-0.7, -1), (0.7, 1)], [(0.7, -1), (-0.7, 1)]]


def decorate(rng: Random, canvas: Canvas, ink: Floats, tint: Floats, styles: Mapping[str, float]) -> None:
    """With one sort of mark, or two."""
    before = canvas.image.copy()
    for _ in range(one_of(rng, (1, 1, 1, 2))):
        style = weighted(rng, styles)
        colour = mixed(canvas.paper, ink, rng.uniform(0.15, 0.5)) if rng.random() < 0.7 else tint
        if style in ("thermometer", "line"):
            _thermometers(rng, canvas, colour, has_bulbs=style == "thermometer")
        elif style == "arrow":
            _arrows(rng, canvas, one_of(rng, (colour, colour, ink)))
        elif style == "parity":
            for rounding in (0, 1):
                canvas.fill(some_of(rng, canvas.layout.cells, 0.15), colour, rng.uniform(0.06, 0.16), rounding)
        elif style != "none":
            _between_cells(rng, canvas, ink if rng.random() < 0.8 else tint, style)
    is_drawn_on = canvas.by_cell(cv2.cvtColor(cv2.absdiff(canvas.image, before), cv2.COLOR_BGR2GRAY)).any(axis=(1, 3))
    canvas.traits[is_drawn_on.ravel(), Trait.MARKED] = 1


def _paths(rng: Random, canvas: Canvas) -> list[tuple[int, Floats]]:
    """Each one's first cell, and the middles of its cells in pixels."""
    ends = np.array([canvas.middle_px(0), canvas.middle_px(canvas.layout.places - 1)])
    paths = []
    for cell in some_of(rng, canvas.layout.cells, rng.uniform(0.06, 0.15)):
        steps = np.repeat(rng.choice(_STEPS, 2), rng.integers(1, 3, 2), axis=0)
        points = canvas.middle_px(cell) + canvas.pitch_px * np.cumsum([(0, 0), *steps], axis=0)
        if ((points >= ends[0]) & (points <= ends[1])).all():
            paths.append((cell, points))
    return paths


def _thermometers(rng: Random, canvas: Canvas, colour: Floats, has_bulbs: bool) -> None:
    width_px = round(rng.uniform(0.1, 0.45) * canvas.pitch_px)
    inset = rng.uniform(0.05, 0.2)
    is_hollow = rng.random() < 0.15
    for cell, points in _paths(rng, canvas):
        for rim_px, paint in [(0, colour), (2, canvas.paper)][: 1 + is_hollow]:
            canvas.line(points, paint, max(width_px - 2 * rim_px, 1))
            canvas.fill([cell] * has_bulbs, paint, inset + rim_px / canvas.pitch_px, 1)


def _arrows(rng: Random, canvas: Canvas, colour: Floats) -> None:
    width_px = int(rng.integers(1, 5))
    inset = rng.uniform(0.04, 0.16)
    barb, overshoot = rng.uniform(0.12, 0.28), rng.uniform(-0.2, 0.2)
    for cell, points in _paths(rng, canvas):
        along = (points[-1] - points[-2]) * canvas.pitch_px / np.linalg.norm(points[-1] - points[-2])
        aside = along[::-1] * (1, -1)
        points[-1] += overshoot * along
        canvas.line(points, colour, width_px)
        canvas.line(points[-1] - barb * np.array([along + aside, (0, 0), along - aside]), colour, width_px)
        canvas.fill([cell], colour, inset, 1)
        canvas.fill([cell], canvas.paper, inset + width_px / canvas.pitch_px, 1)


def _between_cells(rng: Random, canvas: Canvas, ink: Floats, style: str) -> None:
    reach_px = rng.uniform(0.07, 0.17) * canvas.pitch_px
    width_px = int(rng.integers(1, 4))
    core = one_of(rng, (ink, ink, canvas.paper))
    for cell in some_of(rng, canvas.layout.cells, rng.uniform(0.08, 0.9) * canvas.content.mark_density):
        towards = canvas.middle_px(one_of(rng, canvas.layout.neighbours(cell))) - canvas.middle_px(cell)
        middle = canvas.middle_px(cell) + towards / 2
        along = towards / canvas.pitch_px
        frame = reach_px * np.array([along[::-1], along])
        if style in ("dot", "corner"):
            is_corner = style == "corner"
            centre = (middle + is_corner * towards[::-1] / 2).astype(int).tolist()
            radius_px = int(reach_px * (1 + is_corner / 2))
            cv2.circle(canvas.image, centre, radius_px, one_of(rng, (ink, canvas.paper, canvas.paper)).tolist(), -1)
            cv2.circle(canvas.image, centre, radius_px, ink.tolist(), 1 + width_px // 3, cv2.LINE_AA)
        elif style == "bar":
            canvas.line(middle + 2.5 * np.array([-frame[0], frame[0]]), ink, width_px + 4)
            canvas.line(middle + 2.5 * np.array([-frame[0], frame[0]]), core, width_px + 1)
        else:
            for stroke in _V if style == "sign" else one_of(rng, (_V, _X)):
                canvas.line(middle + stroke @ (frame if style == "sign" else reach_px * np.eye(2)), ink, width_px)
