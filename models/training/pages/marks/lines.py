"""Draws lines through cells: thermometers, arrows, and the lines of other rules that must not pass for them."""

from itertools import pairwise

import numpy as np

from edge.vision.markings.labels import Mark
from edge.vision.types import Floats
from models.training.chance import one_of
from models.training.pages.canvas import mixed
from models.training.pages.marks.sketch import Sketch, ring

_STEPS = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)]


def _paths(page: Sketch) -> list[Floats]:
    """Walks through the middles of cells, with their steps labelled. Some cross, and some fork or share a start."""
    rng = page.rng
    circles = [(x, y) for x, y in np.ndindex(page.size, page.size) if not page.is_free((x + 0.5, y + 0.5))]
    starts = [cell for cell in page.some_cells(rng.uniform(0.1, 0.28)) if cell not in circles]
    starts = [cell for cell in starts if not page.is_on_a_line(cell)]
    used = set(starts)
    steps = [_STEPS[:4], _STEPS, _STEPS, _STEPS[4:]][rng.integers(4)]
    may_cross = page.chance(0.3)
    straight_on = rng.choice([0.2, 0.5, 0.8])
    waiting = [[start] for start in starts]
    paths = []
    while waiting:
        path = waiting.pop()
        step = steps[rng.integers(len(steps))]
        for _ in range(rng.integers(1, 7)):
            beside = {each: (path[-1][0] + each[0], path[-1][1] + each[1]) for each in steps}
            taken = {*path, *circles, *(starts if may_cross else used)}
            free = [each for each, cell in beside.items() if 0 <= min(cell) <= max(cell) < page.size]
            if free := [each for each in free if beside[each] not in taken]:
                step = step if step in free and page.chance(straight_on) else free[rng.integers(len(free))]
                path.append(beside[step])
        if len(path) > 1:
            used.update(path)
            paths.append(np.array(path) + 0.5)
            waiting += [path[: rng.integers(1, min(len(path), 3))]] * page.chance(0.2)
    for one, other in (step for points in paths for step in pairwise(points)):
        slant = {0: [], 1: [Mark.FALLING], -1: [Mark.RISING]}[round(np.prod(other - one))]
        page.label((one + other) / 2, Mark.LINE, *slant)
    return paths


def _towards(start: Floats, end: Floats, distance: float) -> Floats:
    point: Floats = start + distance * (end - start) / np.linalg.norm(end - start)
    return point


def _course(points: Floats, overshoot: float, rounding: float) -> Floats:
    """The line as it is drawn: it ends `overshoot` past the last middle, and begins each turn `rounding` early."""
    course = [points[0]]
    for before, here, after in zip(points, points[1:], points[2:], strict=False):
        start, end = _towards(here, before, rounding), _towards(here, after, rounding)
        course += [(1 - t) ** 2 * start + 2 * t * (1 - t) * here + t**2 * end for t in np.linspace(0, 1, 5)]
    return np.array([*course, _towards(points[-1], points[-2], -overshoot)])


def _square_corners(course: Floats, width: float) -> list[Floats]:
    """The squares that make a round pen's tip and its right angles sharp."""
    moves = [(end, end - start) for start, end in pairwise(course) if not np.allclose(start, end)]
    corners = [(end, move) for (end, move), (_, onward) in pairwise(moves) if np.isclose(move @ onward, 0)]
    return [ring(end, width / np.sqrt(2), 4, np.arctan2(*move[::-1]) + np.pi / 4) for end, move in corners + moves[-1:]]


def _rounding(page: Sketch) -> float:
    return page.rng.uniform(0.1, 0.45) * page.chance(0.15)


def thermometers(page: Sketch) -> None:
    """Or, without their bulbs, the plain lines of many other rules."""
    rng = page.rng
    colour = page.grey(0.1, 0.45) if page.chance(0.8) else page.grey(0.45, 0.8)
    bulb = rng.uniform(0.26, 0.46) * page.chance(0.85)
    width = bulb * rng.uniform(0.3, 1.3) if bulb else rng.uniform(0.04, 0.35)
    outlined = [(page.tone(0.5), rng.uniform(0.015, 0.04)), (page.tone(0, 0.3) if page.chance(0.5) else page.paper, 0)]
    layers = outlined if page.chance(0.15) else [(colour, 0)]
    is_angular = len(layers) == 1 and page.chance(0.3)
    overshoot = rng.uniform(-0.2, 0.2) * page.chance(0.3)
    shading = rng.uniform(0.7, 1.2) if page.chance(0.2) else 1  # The bulb's, or a second coat of a clear colour.
    rounding = 0 if is_angular else _rounding(page)
    courses = [_course(points, overshoot, rounding) for points in _paths(page)]
    for paint, rim in layers:
        for points in courses:
            page.stroke(points, paint, width + 2 * rim)
            for square in _square_corners(points, width) if is_angular else ():
                page.stroke(square, paint, 0)
            if bulb:
                page.stroke(ring(points[0], bulb + rim), mixed(page.paper, paint, 1 / shading).clip(0, 255), 0)
                page.label(points[0], Mark.CIRCLE, Mark.BULB)


def arrows(page: Sketch) -> None:
    """Or between lines, which have a second circle in place of the head."""
    rng = page.rng
    colour = page.grey(0.2)
    width = rng.uniform(0.012, 0.06) if page.chance(0.7) else rng.uniform(0.06, 0.11)
    radius = rng.uniform(0.3, 0.47)
    rim = (page.tone(0.15), rng.uniform(0.015, 0.08)) if page.chance(0.4) else (colour, width)
    fill = one_of(rng, (*4 * [page.paper], *2 * [page.white], page.tone(0, 0.15)))
    head = rng.uniform(0.1, 0.28)
    spread = rng.uniform(0.4, 1.05)
    overshoot = rng.uniform(-0.25, 0.35) if page.chance(0.65) else 0
    head_width = 0 if page.chance(0.25) else width
    is_between = page.chance(0.1)
    rounding = _rounding(page)
    paths = _paths(page)
    for points in paths:
        course = _course(points, 0 if is_between else overshoot, rounding)
        page.stroke(course, colour, width)
        if not is_between:
            tip = course[-1]
            back = _towards(tip, points[-2], head) - tip
            aside = back[::-1] * (spread, -spread)
            page.stroke([tip + back + aside, tip, tip + back - aside], colour, head_width)
            page.label(points[-1], Mark.ARROWHEAD)
    taken = {(x, y) for points in paths for x, y in points}
    for x, y in sorted({tuple(points[end]) for points in paths for end in ((0, -1) if is_between else (0,))}):
        across, down = _STEPS[rng.integers(4)]
        other = (x + across, y + down)
        is_pill = not is_between and other not in taken and 0 < min(other) <= max(other) < page.size
        points = ring((0, 0), radius, 24, 0.1)
        if is_pill and page.chance(0.2):
            taken.add(other)
            points[points @ (across, down) > 0] += (across, down)
            page.label(other, Mark.CIRCLE, Mark.RING)
            page.label((x + across / 2, y + down / 2), Mark.PILL)
        page.shape(points + np.array([x, y]), fill, *rim)
        page.label((x, y), Mark.CIRCLE, Mark.RING)
