"""Pages as a camera would see them: on a desk, in perspective, unevenly lit. For the demo, the tests and the docs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from edge.puzzle.cube import generate_cube
from edge.puzzle.generator import Generated, generate
from edge.puzzle.layout import Digits, with_digits
from edge.puzzle.variants import VARIANTS, Plan, rules_for
from edge.render.page import draw_page
from edge.vision.types import Floats, Image

Size = tuple[int, int]  # width, height
SIZE: Size = (1280, 960)
_WOOD = (84, 122, 164)
_PAPER_TINT = (0.9, 0.935, 0.955, 0)
_NOISE = 2.0  # grey levels


@dataclass(frozen=True)
class Pose:
    turn: float = 0.0  # degrees clockwise
    tilt: float = 0.0  # degrees by which the top of the page leans away
    scale: float = 0.85  # the page's height, as a share of the picture's shorter side
    x: float = 0.5  # the page's centre, as shares of the picture
    y: float = 0.5

    @classmethod
    def from_seed(cls, seed: int) -> "Pose":
        """A page put down without much care, but wholly in view."""
        pick = np.random.default_rng(seed).uniform
        return cls(pick(-10, 10), pick(5, 22), pick(0.8, 0.88), pick(0.46, 0.54), pick(0.47, 0.49))

    def matrix(self, page: Image, size: Size = SIZE) -> Floats:
        """The homography from the page's pixels to the picture's."""
        height, width = page.shape[:2]
        turn, tilt, zoom = np.radians(self.turn), np.radians(self.tilt), self.scale * min(size)
        centred = np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, height]])
        turned = np.array([[np.cos(turn), -np.sin(turn), 0], [np.sin(turn), np.cos(turn), 0], [0, 0, 1]])
        tilted = np.array([[1, 0, 0], [0, np.cos(tilt), 0], [0, -np.sin(tilt) / 2, 1]])  # seen from two heights away
        placed = np.array([[zoom, 0, self.x * size[0]], [0, zoom, self.y * size[1]], [0, 0, 1]])
        return np.asarray(placed @ tilted @ turned @ centred)


def photograph(page: Image, pose: Pose | int = 0, size: Size = SIZE, seed: int = 0) -> Image:
    """One page on the desk. A number for `pose` picks one at random; `seed` varies the sensor's noise."""
    return photograph_pages([(page, pose if isinstance(pose, Pose) else Pose.from_seed(pose))], size, seed)


def photograph_pages(pages: Sequence[tuple[Image, Pose]], size: Size = SIZE, seed: int = 0) -> Image:
    picture = bare_desk(size)
    for page, pose in pages:
        picture = _lay(picture, page, pose)
    light = np.array([[255, 252, 240], [250, 246, 232], [236, 232, 216]], np.uint8)
    picture = _dimmed(picture, cv2.resize(light, size, interpolation=cv2.INTER_CUBIC))
    noise = np.random.default_rng(seed).standard_normal(size[::-1], np.float32) * _NOISE
    grain = cv2.cvtColor((noise + 128).astype(np.uint8), cv2.COLOR_GRAY2BGR)
    return cv2.addWeighted(cv2.GaussianBlur(picture, (0, 0), 0.6), 1, grain, 1, -128)


def played(puzzle: Generated, filled: int, wrong: int = 0, seed: int = 0) -> Digits:
    """The entries of a player who has filled in some cells, `wrong` of them wrongly."""
    layout = puzzle.rules.layout
    blanks = np.random.default_rng(seed).permutation([cell for cell in layout.cells if not puzzle.givens[cell]])
    right = [(int(cell), puzzle.solution[cell]) for cell in blanks[:filled]]
    slips = [(cell, digit % layout.size + 1) for cell, digit in right[:wrong]]
    return with_digits(layout.blank, slips + right[wrong:])


def sample_scenes(size: Size = SIZE) -> Iterator[tuple[str, Image, Generated]]:
    """A photo of each kind of puzzle, a small one, and one that a player has started and made a mistake in."""
    first, *others = VARIANTS
    samples = [
        (first, first, Plan(), 0),
        ("started", first, Plan(), 16),
        *((kind, kind, Plan(), 0) for kind in others),
        ("small", first, Plan(size=6), 0),
    ]
    for number, (name, kind, plan, filled) in enumerate(samples):
        puzzle = generate(kind, number + 1, "medium" if filled else "easy", plan)
        page = draw_page(puzzle.givens, puzzle.rules, played(puzzle, filled, wrong=1))
        yield name, photograph(page, number, size), puzzle


def cube_scene(seed: int = 0, size: Size = (1600, 1200)) -> tuple[Image, tuple[Digits, Digits, Digits]]:
    """A photo of a cube's faces on three pages, and those faces: top, left, right."""
    faces = generate_cube(seed)
    poses = (Pose(4, 0, 0.52, 0.8, 0.33), Pose(-5, 0, 0.52, 0.2, 0.3), Pose(3, 0, 0.46, 0.48, 0.75))
    pages = [draw_page(face, rules_for()) for face in faces]
    return photograph_pages(list(zip(pages, poses, strict=True)), size), faces


def bare_desk(size: Size) -> Image:
    random = np.random.default_rng(0)
    coarse, fine = (
        cv2.resize(random.integers(215, 256, shape, np.uint8), size, interpolation=cv2.INTER_CUBIC)
        for shape in ((24, 3), (260, 7))
    )
    grain = cv2.cvtColor(cv2.addWeighted(coarse, 0.55, fine, 0.45, 0), cv2.COLOR_GRAY2BGR)
    return cv2.multiply(grain, np.array([*_WOOD, 0]) / 255)


def _lay(picture: Image, page: Image, pose: Pose) -> Image:
    size = picture.shape[1], picture.shape[0]
    shrink = min(1.0, 1.2 * pose.scale * min(size) / page.shape[0])  # warping alone would drop thin lines
    page = cv2.resize(page, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    matrix = pose.matrix(page, size)
    cover = cv2.warpPerspective(np.full(page.shape[:2], 255, np.uint8), matrix, size)
    spread = max(size) // 60 | 1
    shadow = cv2.blur(cv2.blur(cover, (spread, spread), anchor=(spread * 2 // 3, spread - 1)), (spread, spread)) // 2
    paper = cv2.warpPerspective(cv2.multiply(page, np.array(_PAPER_TINT)), matrix, size)
    return cv2.add(_dimmed(_dimmed(picture, 255 - shadow), 255 - cover), paper)


def _dimmed(picture: Image, light: Image) -> Image:
    return cv2.multiply(picture, cv2.cvtColor(light, cv2.COLOR_GRAY2BGR), scale=1 / 255)
