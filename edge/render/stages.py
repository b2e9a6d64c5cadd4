"""Saves a numbered picture of each stage of a scan."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from edge.contract.grid import BLANK, GAP, Grid, split_rows
from edge.contract.result import Result
from edge.reading.observation import GridObservation
from edge.render.overlay import annotate
from edge.vision.cells.labels import Ink
from edge.vision.flatten import corners_of, flatten, grey_of
from edge.vision.locate.levels import Pyramid
from edge.vision.locate.parameters import WIDE_PX
from edge.vision.locate.views import Output, wide_view
from edge.vision.types import Image

CELL_PX = 72
GREEN = (60, 170, 30)
RED = (40, 40, 220)
BLUE = (200, 100, 20)
BLACK = (0, 0, 0)
GREY = (120, 120, 120)


class Stages:
    """Stages 4 to 6 show the first grid; those of any others end in `-2`, `-3` and so on."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def record(self, image: Image, observations: Sequence[GridObservation], result: Result) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        image = image if image.ndim == 3 else cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)
        for name, picture in _pictures(image, observations, result):
            (self.folder / f"{name}.png").write_bytes(cv2.imencode(".png", picture)[1].tobytes())


def _pictures(image: Image, observations: Sequence[GridObservation], result: Result) -> Iterator[tuple[str, Image]]:
    yield "1-preprocessed", _wide(image)
    yield "2-lines", _lines(image.copy(), observations)
    yield "3-outline", _outlines(image.copy(), observations)
    for number, (observation, grid) in enumerate(zip(observations, result.grids, strict=False), 1):
        suffix = f"-{number}" if number > 1 else ""
        yield f"4-flattened{suffix}", flatten(image, observation.crossings, CELL_PX, CELL_PX // 4)
        yield f"5-cells{suffix}", _sheet(observation.cells.tiles, grid)
        yield f"6-readings{suffix}", _readings(observation, grid)
    yield "7-overlay", annotate(image, result)


def _wide(image: Image) -> Image:
    """The finder's first view, green where it sees a puzzle."""
    view = wide_view(Pyramid(grey_of(image)), WIDE_PX)
    canvas = cv2.cvtColor(cv2.resize(view.grey, None, None, 4, 4, cv2.INTER_NEAREST), cv2.COLOR_GRAY2BGR)
    is_inside = cv2.resize(view.outputs[Output.INSIDE] * view.seen, canvas.shape[1::-1]) > 0
    canvas[is_inside] = canvas[is_inside] // 2 + np.array(GREEN) // 2
    return canvas


def _lines(canvas: Image, observations: Sequence[GridObservation]) -> Image:
    width = 1 + max(canvas.shape) // 1000
    for crossings in (each.crossings.round().astype(np.int32, order="C") for each in observations):
        cv2.polylines(canvas, [*crossings, *crossings.transpose(1, 0, 2).copy()], False, GREEN, width, cv2.LINE_AA)
        for point in crossings.reshape(-1, 2).tolist():
            cv2.circle(canvas, point, 2 * width, RED, -1, cv2.LINE_AA)
    return canvas


def _outlines(canvas: Image, observations: Sequence[GridObservation]) -> Image:
    """With a dot at each puzzle's own top left."""
    width = 2 + max(canvas.shape) // 600
    for corners in (corners_of(each.crossings).round().astype(np.int32) for each in observations):
        cv2.polylines(canvas, [corners], True, GREEN, width, cv2.LINE_AA)
        cv2.circle(canvas, corners[0].tolist(), 3 * width, RED, -1, cv2.LINE_AA)
    return canvas


def _sheet(tiles: Image, grid: Grid) -> Image:
    grey = (215 - 2 * tiles.astype(np.int16)).clip(0, 255).astype(np.uint8)
    framed = np.pad(grey, ((0, 0), (2, 2), (2, 2)), constant_values=255)
    sheet = np.vstack([np.hstack(list(row)) for row in np.split(framed, grid.rows)])
    return cv2.resize(sheet, (grid.columns * CELL_PX, grid.rows * CELL_PX), interpolation=cv2.INTER_NEAREST)


def _readings(observation: GridObservation, grid: Grid) -> Image:
    """Givens are black, and entries blue. The redder a cell, the less sure it is."""
    canvas = np.full((grid.rows * CELL_PX, grid.columns * CELL_PX, 3), 200, np.uint8)
    inks = observation.cells.ink_logits.argmax(axis=1).tolist()
    cells = zip(split_rows(grid.givens), split_rows(grid.entries), grid.confidence, inks, strict=True)
    for place, (given, entry, confidence, ink) in enumerate(cells):
        if given == GAP:
            continue
        cell = _square(canvas, place, grid.columns)
        paleness = 130 + 125 * confidence**4
        cell[:] = (paleness, paleness, 255)
        if given != BLANK:
            _write(cell, given, 44, 1.1, BLACK)
        elif entry != BLANK:
            _write(cell, entry, 44, 1.1, BLUE)
        _write(cell, f"{Ink(ink).name.lower()} {confidence:.0%}", 63, 0.36, GREY)
    for cage in grid.cages:
        cell = _square(canvas, cage.cells[0].index_in(grid.columns), grid.columns)
        cv2.putText(cell, str(cage.sum), (3, 13), cv2.FONT_HERSHEY_SIMPLEX, 0.45, GREEN, 1, cv2.LINE_AA)
    return canvas


def _square(canvas: Image, place: int, columns: int) -> Image:
    """A view of one cell, inside its lines."""
    row, column = divmod(place, columns)
    return canvas[row * CELL_PX + 1 : (row + 1) * CELL_PX - 1, column * CELL_PX + 1 : (column + 1) * CELL_PX - 1]


def _write(cell: Image, text: str, baseline: int, scale: float, colour: tuple[int, int, int]) -> None:
    thickness = 1 + int(scale)
    (width, _), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, thickness)
    origin = ((cell.shape[1] - width) // 2, baseline)
    cv2.putText(cell, text, origin, cv2.FONT_HERSHEY_SIMPLEX, scale, colour, thickness, cv2.LINE_AA)
