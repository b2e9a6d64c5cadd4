"""Pictures in which a grid is hard to find. Each kind draws a different one for each seed."""

from typing import NamedTuple

import cv2
import numpy as np

from edge.puzzle.generator import Generated
from edge.render.film.props import hand_and_pen
from edge.render.handwriting import written_number
from edge.render.lettering import digit_mask, stamp, text_mask
from edge.render.page import draw_page, page_crossings
from edge.render.scene import SIZE, Pose, photograph
from edge.vision.flatten import cell_size, flat_crossings, project
from tests.support.puzzles import generated


class Scene(NamedTuple):
    picture: np.ndarray
    crossings: np.ndarray
    puzzle: Generated


def sixteen(seed):
    """A clean 16 x 16 as a program draws it: small or large, faint or heavy, shaded, or cropped to its border."""
    random = np.random.default_rng(seed)
    puzzle = generated(size=16)
    cell = int(random.integers(20, 64))
    left, top = random.choice([1, 3, cell, 5 * cell], 2)
    picture = np.full((16 * cell + 2 * top, 16 * cell + 2 * left, 3), 255, np.uint8)
    crossings = flat_crossings(16, 16) * cell + (left, top)
    if random.random() < 0.4:
        shade = random.integers(170, 245, 3)
        for x, y in [*crossings[:-1:8, :-1:8].reshape(-1, 2), *crossings[4::8, 4::8].reshape(-1, 2)]:
            picture[int(y) : int(y) + 4 * cell, int(x) : int(x) + 4 * cell] = shade
    _rule(picture, crossings, (random.choice([0, 120, 190, 225]),) * 3, 1)
    _rule(picture, crossings, (0, 0, 0), random.choice([1, 2, 3, 2 + cell // 8]), every=4)
    _print(picture, crossings, puzzle, (0, 0, 0), random.uniform(0.5, 0.75))
    return Scene(255 - picture if random.random() < 0.2 else picture, crossings, puzzle)


def squared_paper(seed):
    """A grid copied on to squared paper, at one to three squares to a cell. The pen may rule only its boxes."""
    random = np.random.default_rng(seed)
    puzzle = generated(seed=seed % 4)
    cell = 60
    squares = random.choice([1, 2, 2, 3])
    left, top = random.integers(1, 5, 2)
    page = np.full((15 * cell, 14 * cell, 3), 250, np.uint8)
    ruling = 250 - random.uniform(25, 100) * np.array([0.6, 1, 1.1])
    _rule(page, flat_crossings(15 * squares, 15 * squares) * cell / squares, ruling, 2)
    crossings = (flat_crossings(9, 9) + np.array([left, top])) * cell
    pen = [(150, 60, 30), (40, 40, 40), (110, 110, 110)][random.integers(3)]
    drawn = crossings + random.normal(0, random.uniform(0.3, 1.3), crossings.shape)
    if squares > 1 and random.random() < 0.75:
        _rule(page, drawn, pen, 2)
    _rule(page, drawn, pen, random.choice([3, 4]), every=3)
    for (x, y), digit in zip(crossings[:-1, :-1].reshape(-1, 2).astype(int), puzzle.givens, strict=True):
        if digit:
            stamp(page, written_number(str(digit), cell, random), x, y, pen)
    pose = Pose(random.uniform(-12, 12), random.uniform(0, 25), random.uniform(0.7, 1.05))
    return _photographed(page, crossings, puzzle, pose)


def phone(seed):
    """A phone that lies on a desk, with an app's grid across its screen and keys beneath."""
    random = np.random.default_rng(seed)
    puzzle = generated(seed=seed % 4)
    cell = 48
    margin = random.choice([0, 6, 16])
    width = 9 * cell + 2 * margin
    screen = np.full((2 * width, width, 3), 250, np.uint8)
    crossings = flat_crossings(9, 9) * cell + (margin, random.integers(90, 220))
    x, y = crossings[random.integers(9), random.integers(9)].astype(int)
    top, bottom = crossings[[0, -1], 0, 1].astype(int)
    screen[y : y + cell, margin : width - margin] = screen[top:bottom, x : x + cell] = (243, 232, 222)
    screen[: random.integers(30, 80)] = random.integers(60, 255, 3)
    _rule(screen, crossings, (random.integers(150, 220),) * 3, 1)
    _rule(screen, crossings, (random.integers(20, 140),) * 3, 2, every=3)
    _print(screen, crossings, puzzle, (40, 30, 30), 0.7)
    keys = bottom + random.integers(20, 120)
    for key in range(9):
        left = margin + key * cell
        cv2.rectangle(screen, (left + 3, keys), (left + cell - 3, keys + cell), (215, 215, 215), random.choice([-1, 1]))
        stamp(screen, digit_mask(str(key + 1), 36), left + 14, keys + 10, (170, 90, 30))
    screen = 255 - screen if random.random() < 0.35 else screen
    bezel = int(random.integers(10, 26))
    body = cv2.copyMakeBorder(screen, 2 * bezel, 2 * bezel, bezel, bezel, cv2.BORDER_CONSTANT, value=(18, 18, 18))
    pose = Pose(random.uniform(-40, 40), random.uniform(0, 35), random.uniform(0.5, 0.95))
    return _photographed(body, crossings + np.array([bezel, 2 * bezel]), puzzle, pose)


def under_a_hand(seed):
    """A large hand and its pen hide from a quarter to a half of the grid."""
    random = np.random.default_rng(seed)
    puzzle = generated(seed=seed % 4)
    page = draw_page(puzzle.givens, puzzle.rules)
    scene = _photographed(page, page_crossings(puzzle.rules.layout), puzzle, Pose.from_seed(seed))
    while True:
        hand = hand_and_pen(random.uniform(1.1, 1.7) * cell_size(scene.crossings), random)[0]
        tip = scene.crossings[random.integers(5), random.integers(10)]
        if 0.25 < hand.hides(scene.crossings, tip).mean() < 0.55:
            hand.draw(scene.picture, tip, 1)
            return scene


def small_in_large(seed, size=(4000, 3000)):
    """A whole page of a newspaper, of which the grid takes 1 or 2%."""
    random = np.random.default_rng(seed)
    puzzle = generated(seed=seed % 4)
    page = np.full((3000, 2400, 3), 240, np.uint8)
    words = ["the", "council", "said", "on", "Monday", "that", "rain", "would", "follow", "in", "1984"]
    lines = [text_mask(" ".join(random.choice(words, 12)), 17)[:, :350] for _ in range(12)]
    for left in range(50, 2300, 390):
        for top in range(60, 2930, 24):
            stamp(page, lines[random.integers(len(lines))], left, top, (50, 50, 50))
    for left, top in random.integers(0, (1800, 2500), (5, 2)):
        page[top : top + 360, left : left + 500] = cv2.resize(
            random.integers(30, 220, (9, 12, 3), np.uint8), (500, 360)
        )
    cell = int(random.integers(28, 46))
    printed = cv2.resize(draw_page(puzzle.givens, puzzle.rules), None, None, cell / 80, cell / 80, cv2.INTER_AREA)
    inset = int(cell * random.uniform(0, 0.7))
    printed = cv2.multiply(printed[inset : len(printed) - inset, inset : printed.shape[1] - inset], (0.94,) * 4)
    left, top = random.integers(100, (1700, 2300))
    page[top : top + printed.shape[0], left : left + printed.shape[1]] = printed
    crossings = page_crossings(puzzle.rules.layout, cell) + np.array([left, top]) - inset
    return _photographed(page, crossings, puzzle, Pose(random.uniform(-8, 8), random.uniform(0, 15), 0.9), size)


def _photographed(page, crossings, puzzle, pose, size=SIZE):
    return Scene(photograph(page, pose, size), project(crossings, pose.matrix(page, size)), puzzle)


def _rule(picture, crossings, colour, width, every=1):
    for lines in (crossings, crossings.transpose(1, 0, 2)):
        points = list(np.ascontiguousarray(lines[::every].round(), np.int32))
        cv2.polylines(picture, points, False, list(map(int, colour)), int(width))


def _print(picture, crossings, puzzle, colour, size_cells):
    cell = round(cell_size(crossings))
    for (x, y), digit in zip(crossings[:-1, :-1].reshape(-1, 2).astype(int), puzzle.givens, strict=True):
        if digit:
            mask = digit_mask(puzzle.rules.layout.symbol(digit), round(cell * size_cells))
            stamp(picture, mask, x + (cell - mask.shape[1]) // 2, y + (cell - mask.shape[0]) // 2, colour)
