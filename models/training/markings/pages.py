"""Puts a training page together, and photographs it."""

import cv2
import numpy as np

from edge.vision.flatten import flat_crossings
from edge.vision.types import Floats, Image
from models.training.chance import smooth_noise
from models.training.fonts import FontSet
from models.training.markings import cages, lines, other_rules, plain
from models.training.markings.canvas import Canvas, Pen

SIZE = 6  # Cells a side. The models see two cells at most, and small pages give more styles in the same time.
CAGED_SHARE = 0.38
CAGE_STYLES = {"dashed": 0.52, "solid": 0.17, "on the lines": 0.08, "patches": 0.04, "heavy": 0.11, "colour": 0.08}
# A sort of mark is listed more often if it has more to be learnt.
UNDER_THE_LINES = (*4 * [lines.thermometers, lines.arrows], *3 * [other_rules.shapes], other_rules.split_cells)
OVER_THE_LINES = (
    *2 * [other_rules.dots, other_rules.signs, other_rules.letters, other_rules.bars],
    other_rules.dots,
    other_rules.signs,
    other_rules.corner_dots,
    other_rules.clues,
)


def draw(rng: np.random.Generator, pitch: int, printed: bool, fonts: FontSet, size: int = SIZE) -> Canvas:
    page = Canvas(rng, size, pitch, fonts)
    style = str(rng.choice(list(CAGE_STYLES), p=list(CAGE_STYLES.values()))) if page.chance(CAGED_SHARE) else None
    extras = UNDER_THE_LINES + OVER_THE_LINES
    count = rng.choice([1, 2, 2, 3]) * page.chance(0.3 if style else 0.8)
    chosen = sorted({extras[index] for index in rng.integers(len(extras), size=count)}, key=extras.index)
    chosen = [other_rules.split_cells] if other_rules.split_cells in chosen else chosen
    if other_rules.clues not in chosen:
        plain.surround(page)
    groups = cages.random_groups(rng, size, rng.choice([3, 5, 8]))
    inset = rng.uniform(0.035, 0.11) if page.chance(0.8) else rng.uniform(0.1, 0.17)
    inset = inset if style in ("dashed", "solid", "patches") else 0
    covers_lines = other_rules.split_cells not in chosen and page.chance(0.4)
    under = [each for each in chosen if each in UNDER_THE_LINES and not covers_lines]
    _lay_out(page, style, groups, inset, under)
    if page.chance(0.02 if style else 0.1):
        plain.rule_diagonals(page)
    for extra in chosen:
        if extra not in under:
            extra(page)
    if style:
        cages.print_sums(page, groups, inset, operations=page.chance(0.4 if style == "heavy" else 0.01))
    if other_rules.split_cells not in chosen:
        _fill_in(page, printed, crowded=bool(style))
    if printed and page.chance(0.5):
        plain.wear(page)
    return page


def _lay_out(page: Canvas, style: str | None, groups: Floats, inset: float, under: list[other_rules.Marker]) -> None:
    """The paper's colours, the grid's lines and the cages."""
    rng = page.rng
    down, across = np.indices(groups.shape) + rng.integers(3, size=(2, 1, 1)) * (page.size == SIZE)
    boxes = down // rng.choice([2, 3, 3]) * 5 + across // 3
    if not style and page.chance(0.25):
        boxes = cages.random_groups(rng, page.size, 14)
    if style == "patches":
        cages.fill_inside(page, groups, inset)
    elif style == "colour" or page.chance(0.25 if style else 0.12):
        cages.tint_groups(page, groups)
    else:
        plain.shade(page, boxes)
    for extra in under:
        extra(page)
    plain.rule_cells(page, may_be_dashed=style != "on the lines")
    heavy = Pen(page.tone(0.3) if page.chance(0.3) else page.ink, rng.uniform(0.02, 0.075))
    if page.chance(0.15):
        heavy = Pen(heavy.level, rng.uniform(0.07, 0.12))
    plain.rule_borders(page, groups if style == "heavy" else boxes, heavy)
    if style in ("dashed", "solid"):
        caged = groups * (rng.random(groups.size + 1) < 0.45)[groups] if page.chance(0.15) else groups
        pen = cages.cage_pen(page, solid=style == "solid")
        cages.outline(page, caged, pen, max(inset, 0.4 * heavy.width + pen.width / 2))
    elif style == "on the lines":
        pen = Pen(page.tone(0.55), rng.uniform(0.025, 0.06), rng.uniform(0.04, 0.18), rng.uniform(0.04, 0.12))
        cages.outline(page, groups, pen, rng.choice([0, pen.width / 2]))


def _fill_in(page: Canvas, printed: bool, crowded: bool) -> None:
    rng = page.rng
    givens = page.some_cells(rng.choice([0, 0.1, 0.35, 0.45, 1], p=(0.25, 0.15, 0.3, 0.15, 0.15)))
    if givens:
        plain.print_digits(page, givens, crowded)
    free = [cell for cell in page.some_cells(rng.uniform(0.2, 1)) if cell not in givens]
    if printed and page.chance(0.3 if crowded else 0.55):
        plain.play(page, free, crowded)
    elif page.chance(0.25):
        plain.print_notes(page, free, crowded)
    if not printed and page.chance(0.3):
        plain.select(page)


def _through_a_lens(rng: np.random.Generator, image: Image, cell_px: float) -> Image:
    """Blur, uneven light, a shadow, noise and a phone's sharpening."""
    blur = 0.35 + rng.random() ** 1.5 * 0.024 * cell_px
    image = cv2.GaussianBlur(image, (0, 0), blur * rng.uniform(0.75, 1.25), sigmaY=blur * rng.uniform(0.75, 1.25))
    light = (1 + 0.1 * smooth_noise(rng, 3, image.shape)) * np.float32(rng.uniform(0.35, 0.95))
    if rng.random() < 0.3:
        light *= 1 - (smooth_noise(rng, 3, image.shape) * np.float32(rng.uniform(2, 30))).clip(0, 1) * rng.uniform(
            0.1, 0.5
        )
    noise = np.empty(image.shape, np.float32)
    cv2.randn(noise, np.array([rng.uniform(0, 40)]), np.array([rng.uniform(0.5, 7)]))
    image = cv2.convertScaleAbs(image * light + cv2.GaussianBlur(noise, (3, 3), rng.uniform(0.3, 0.9)))
    if rng.random() < 0.3:
        amount = rng.uniform(0.3, 1.2)
        image = cv2.addWeighted(image, 1 + amount, cv2.GaussianBlur(image, (0, 0), rng.uniform(1, 2)), -amount, 0)
    return image


def photograph(rng: np.random.Generator, fonts: FontSet) -> tuple[Canvas, Image, Floats]:
    """A page, a screenshot or photo of it, and its crossings as roughly as the locator may find them."""
    printed = rng.random() < 0.55
    pitch = int(rng.integers(56, 90) if printed else rng.integers(36, 100))
    page = draw(rng, pitch, printed, fonts)
    image = page.image
    scale = np.ones(2)
    if printed or rng.random() < 0.55:
        scale = min(rng.uniform(32 if printed else 27, 85) / pitch, 1) * rng.uniform(0.88, 1, 2)
        image = cv2.resize(image, None, fx=scale[0], fy=scale[1], interpolation=cv2.INTER_AREA)
    if printed:
        image = _through_a_lens(rng, image, pitch * scale[0])
    if printed or rng.random() < 0.3:
        encoded = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 96))])[1]
        image = cv2.imdecode(encoded, cv2.IMREAD_GRAYSCALE)
    crossings = flat_crossings(SIZE, SIZE).astype(np.float64)
    error = rng.choice([0.005, 0.012, 0.028])
    crossings += rng.normal(0, error / 2, crossings.shape)
    crossings[..., 0] += rng.normal(0, error, SIZE + 1)
    crossings[..., 1] += rng.normal(0, error, (SIZE + 1, 1))
    return page, image, ((crossings * pitch + page.rim) * scale - 0.5).astype(np.float32)
