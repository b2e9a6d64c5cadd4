"""The films of the desk benchmark: which page each seed has, in our own handwriting or in real pencil."""

import itertools
import json
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from edge.puzzle.generator import generate
from edge.puzzle.layout import with_digits
from edge.puzzle.solver import solve
from edge.puzzle.variants import rules_for
from edge.reading.pipeline import scan_image
from edge.render.film.paper import CELL_PX, MARK_CELLS, PENS, Paper, Printed, printed_paper
from edge.render.film.player import Player
from edge.render.film.stage import Shot
from edge.vision.flatten import cell_size, centres_of
from edge.vision.types import Floats

SECOND_GRID_SHARE = 0.25
TWIN_SHARE = 0.25
TUNING_PUZZLES = 3
PAPER_ROUND_CELLS = 1.5  # So much of a photo is kept round its grid.
EXPOSED_LEVEL = 225  # The camera exposes the lightest paper so.
PencilPage = tuple[Path, Printed]


def pencil_pages(folder: Path, for_tuning: bool) -> list[PencilPage]:
    """The photos of finished pages that no network was trained on. A few of their puzzles are for tuning alone.

    Each line of the folder's labels.jsonl has `image`, `split`, and the 81 digits of `givens`, `digits` and `solution`.
    """
    labels = [json.loads(line) for line in (folder / "labels.jsonl").read_text().splitlines()]
    labels = [each for each in labels if each["split"] == "val" and each["digits"] == each["solution"]]
    tuning = sorted({each["solution"] for each in labels})[:TUNING_PUZZLES]
    return [
        (folder / each["image"], Printed(rules_for(), *(tuple(map(int, each[key])) for key in ("givens", "solution"))))
        for each in labels
        if (each["solution"] in tuning) == for_tuning
    ]


def film(seed: int, fps: float, pencil: PencilPage | None = None) -> tuple[Printed, Iterator[Shot]]:
    """The puzzle that is played, and the frames. Some films start with its near twin on the desk."""
    random = np.random.default_rng(seed)
    if pencil:
        return pencil[1], Player(unwritten(*pencil, random), random, fps).whole_game()
    puzzle = _puzzle(seed)
    pen = list(PENS.values())[random.integers(len(PENS))]
    way = random.random()
    paper = printed_paper(puzzle, pen, random, _puzzle(seed + 1) if way < SECOND_GRID_SHARE else None)
    if way < 1 - TWIN_SHARE or not (twin := near_twin(puzzle)):
        return puzzle, Player(paper, random, fps).whole_game()
    player = Player(printed_paper(twin, pen, random), random, fps)
    differing = next(place for place, digit in enumerate(twin.givens) if digit != puzzle.givens[place])
    parts = (player.wait(2), player.slip_in(paper, hiding=differing), player.whole_game())
    return puzzle, itertools.chain(*parts)


def _puzzle(seed: int) -> Printed:
    made = generate("classic", seed, "easy")
    return Printed(made.rules, made.givens, made.solution)


def near_twin(puzzle: Printed) -> Printed | None:
    """With one other given, and another solution."""
    for place in np.flatnonzero(puzzle.givens).tolist():
        for digit in set(range(1, 10)) - {puzzle.givens[place]}:
            givens = with_digits(puzzle.givens, [(place, digit)])
            if solution := solve(givens, puzzle.rules).solution:
                return Printed(puzzle.rules, givens, solution)
    return None


def unwritten(path: Path, puzzle: Printed, random: np.random.Generator) -> Paper:
    """A photo with its pencil lifted off, to be written back cell by cell. A slip borrows another cell's digit."""
    photo = cv2.imread(str(path))
    if not (grid := scan_image(photo).main_grid):
        raise SystemExit(f"No grid was found in {path}")
    crossings = np.array(grid.crossings, np.float32).reshape(10, 10, 2)
    scale = CELL_PX / cell_size(crossings)
    corner = crossings.min(axis=(0, 1)) * scale - PAPER_ROUND_CELLS * CELL_PX
    crossings = crossings * scale - corner
    size = (crossings.max(axis=(0, 1)) + PAPER_ROUND_CELLS * CELL_PX).astype(int).tolist()
    moved = np.column_stack([scale * np.eye(2), -corner])
    photo = cv2.warpAffine(photo, moved, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    photo = cv2.convertScaleAbs(photo, alpha=EXPOSED_LEVEL / float(np.percentile(photo, 98)))
    bare = cv2.morphologyEx(cv2.blur(photo, (3, 3)), cv2.MORPH_CLOSE, np.ones((15, 15), np.uint8))
    pencil = (1 - photo[..., 1] / (bare[..., 1] + np.float32(1e-3))).clip(0, 1)
    blank = photo.copy()
    marks: dict[int, Floats] = {}
    side = round(MARK_CELLS * CELL_PX)
    for place in (place for place, given in enumerate(puzzle.givens) if not given):
        inside = _inside(crossings, place, pencil.shape)
        blank[inside] = bare[inside]
        left, top = (centres_of(crossings).reshape(-1, 2)[place] - side / 2).round().astype(int)
        marks[place] = (pencil * inside)[top : top + side, left : left + side]

    def handwriting(place: int, digit: int) -> Floats:
        alike = [other for other in marks if puzzle.solution[other] == digit]
        return marks[place if place in alike else random.choice(alike)]

    return Paper(blank, crossings, puzzle, handwriting, (0, 0, 0))


def _inside(crossings: Floats, place: int, shape: tuple[int, ...]) -> Floats:
    """The cell, up to its lines."""
    row, column = divmod(place, 9)
    corners = crossings[[row, row, row + 1, row + 1], [column, column + 1, column + 1, column]]
    middle = corners.mean(axis=0)
    mask = np.zeros(shape, np.uint8)
    return cv2.fillConvexPoly(mask, (middle + 0.86 * (corners - middle)).round().astype(np.int32), (1,)) > 0
