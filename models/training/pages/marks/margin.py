"""What stands round a grid: the clues of some other puzzle, or things that must not pass for them."""

import numpy as np

from edge.vision.markings.labels import Mark
from models.training.chance import one_of, weighted
from models.training.pages.marks.sketch import Ruler, Sketch

TEXT = "Sudoku Easy No. 4821 Fill in the grid so that every row, column and box holds 1 to 9 Hard 12:05 Undo"
WORDS = TEXT.split()


def clues(page: Sketch) -> None:
    face = page.type(page.rng.uniform(0.25, 0.6))
    away = page.rng.uniform(0.35, 0.6)
    highest = one_of(page.rng, (10, 36))
    share = one_of(page.rng, (0.4, 0.9))
    for before, upright, line in np.ndindex(2, 2, page.size):
        if page.chance(share):
            order = -1 if upright else 1
            place = (line + 0.5, -away if before else page.size + away)
            page.stamp(face.mask(str(page.rng.integers(highest))), place[::order], page.ink)
            page.label((line + 0.5, -0.5 if before else page.size + 0.5)[::order], Mark.CLUE)


def surround(page: Sketch) -> None:
    """On each side: nothing, text, a rule, a dark desk, or letters that name the lines."""
    rng = page.rng
    face = page.type(rng.uniform(0.15, 0.5))
    for before, upright in np.ndindex(2, 2):
        order = -1 if upright else 1
        away = rng.uniform(0.2, 0.75)
        at, edge = (-away, -1) if before else (page.size + away, page.size + 1)
        style = weighted(rng, {"nothing": 4.6, "text": 2, "rule": 1, "desk": 1, "letters": 0.4})
        if style == "text":
            mask = face.mask(" ".join(rng.choice(WORDS, 2 if upright else rng.integers(1, 5))))
            height = len(mask) / page.pitch
            if upright:
                for y in np.arange(rng.random(), page.size, height * rng.uniform(1.2, 3)):
                    page.stamp(mask[:, : round(page.pitch * (1 - away))], (min(at, edge), y), page.ink, centred=False)
            else:
                page.stamp(mask, (rng.uniform(0, 2), max(at - before * height, -1)), page.ink, centred=False)
        elif style == "rule":
            page.rule(Ruler(page.tone(0.3), rng.uniform(0.01, 0.2)), bool(upright), at, -0.8, page.size + 0.8)
        elif style == "desk":
            page.fill((-1, min(at, edge))[::order], (page.size + 1, max(at, edge))[::order], page.tone(0.1))
        elif style == "letters":
            for line in range(page.size):
                place = (line + 0.5, -0.35 if before else page.size + 0.35)
                page.stamp(face.mask(chr(ord("A") + line)), place[::order], page.ink)
