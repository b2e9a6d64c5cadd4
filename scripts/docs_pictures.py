"""Makes the manual's puzzle pictures, by really scanning rendered scenes.

Usage: python -m scripts.docs_pictures docs/images
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

import edge
from edge.contract.reveal import redact
from edge.puzzle.generator import generate
from edge.puzzle.grids import new_grid, settle
from edge.puzzle.hints import next_hint
from edge.puzzle.layout import with_digits
from edge.render.overlay import annotate
from edge.render.page import draw_page
from edge.render.scene import Pose, cube_scene, photograph, played, sample_scenes
from edge.vision.types import Image

HEIGHT = 540  # Pixels.
HERO_HEIGHT = 720
JPEG_QUALITY = 84


def scanned(picture: Image) -> edge.Result:
    result = edge.scan(picture)
    if result.status != "solved":
        sys.exit(f"A scene was not solved: {result.reason}")
    return result


def resized(picture: Image, height: int) -> Image:
    return cv2.resize(picture, (picture.shape[1] * height // picture.shape[0], height), interpolation=cv2.INTER_AREA)


def before_and_after(picture: Image, height: int) -> Image:
    gap = np.full((height, 8, 3), 255, np.uint8)
    return np.hstack([resized(picture, height), gap, resized(annotate(picture, scanned(picture)), height)])


def hero() -> Image:
    puzzle = generate("classic", 2, "medium")
    page = draw_page(puzzle.givens, puzzle.rules, played(puzzle, filled=12, wrong=1), cell=110)
    return before_and_after(photograph(page, Pose(turn=-6, tilt=20, scale=0.88, y=0.44), (1300, 1200)), HERO_HEIGHT)


def hint() -> Image:
    """A game played up to the first hint that takes two steps."""
    puzzle = generate("classic", 0, "hard")
    layout = puzzle.rules.layout
    entries = layout.blank
    while (step := next_hint(settle(new_grid(puzzle.rules, puzzle.givens, entries)))) and len(step.steps) != 2:
        assert step.place
        entries = with_digits(entries, [(step.place.index_in(layout.columns), step.place.digit)])
    picture = photograph(draw_page(puzzle.givens, puzzle.rules, entries), Pose(3, 12, y=0.45))
    result = scanned(picture)
    return resized(annotate(picture, redact(result, "hint"), next_hint(result.grids[0])), HEIGHT)


def pictures() -> Iterator[tuple[str, Image]]:
    yield "hero", hero()
    yield "puzzle-hint", hint()
    for name, picture, _ in sample_scenes():
        if name != "classic":  # The picture of a started puzzle shows one.
            yield f"puzzle-{name}", resized(annotate(picture, scanned(picture)), HEIGHT)
    yield "puzzle-cube", before_and_after(cube_scene()[0], HEIGHT)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    for name, picture in pictures():
        cv2.imwrite(str(folder / f"{name}.jpg"), picture, (cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY))


if __name__ == "__main__":
    main()
