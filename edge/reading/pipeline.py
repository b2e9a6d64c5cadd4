"""The scan: the same for the library, the command line and the daemon. `observe` looks, and `conclude` reasons."""

import time
from collections.abc import Iterable, Sequence
from typing import Protocol

from msgspec.structs import replace

from edge.contract.grid import USUAL_SIZE, Grid, Point
from edge.contract.result import Result
from edge.reading.advice import why_no_grid
from edge.reading.chances import SURE
from edge.reading.interpret import interpret
from edge.reading.observation import GridObservation, observe_grid
from edge.reading.results import REASONS, holding
from edge.vision.flatten import corners_of, grey_of
from edge.vision.loading import Photo
from edge.vision.locate.finder import find_grids
from edge.vision.locate.lattice import Lattice
from edge.vision.locate.page_order import reading_order
from edge.vision.locate.parameters import MOST_GRIDS
from edge.vision.locate.patches import Patch
from edge.vision.types import Image


class StageRecorder(Protocol):
    """Is shown the workings of a scan."""

    def record(self, image: Image, observations: Sequence[GridObservation], result: Result) -> None: ...


def observe(image: Image, expected: Iterable[Patch] = ()) -> list[GridObservation]:
    """Every puzzle in view, in reading order: one for each grid of the result, and one more if there are too many."""
    return _observations(image, find_grids(grey_of(image), expected))


def conclude(observations: Sequence[GridObservation], image: Image) -> Result:
    height, width = image.shape[:2]
    result = Result(status="no_grid", width=width, height=height, more_grids=len(observations) > MOST_GRIDS)
    if not observations:
        code = why_no_grid(image)
        return replace(result, reason_code=code, reason=REASONS[code])
    grids = [interpret(observation) for observation in observations[:MOST_GRIDS]]
    if not any(map(_is_of_known_size, observations, grids)):
        return replace(result, reason_code="blurred", reason=REASONS["blurred"])
    return holding(result, grids)


def _is_of_known_size(observation: GridObservation, grid: Grid) -> bool:
    """Blur wipes out thin lines, so that a classic can pass for a grid of another size."""
    return grid.reason_code != "blurred" or observation.lattice.support >= SURE or grid.rows == USUAL_SIZE


def scan_image(image: Image, stages: StageRecorder | None = None) -> Result:
    start = time.perf_counter()
    lattices = find_grids(grey_of(image))
    found = time.perf_counter()
    observations = _observations(image, lattices)
    read = time.perf_counter()
    result = conclude(observations, image)
    end = time.perf_counter()
    seconds = {"find": found - start, "read": read - found, "solve": end - read, "total": end - start}
    result = replace(result, timing_ms={stage: round(1000 * spent, 2) for stage, spent in seconds.items()})
    if stages:
        stages.record(image, observations, result)
    return result


def scan_photo(photo: Photo, stages: StageRecorder | None = None) -> Result:
    """Gives points in the full-size photo, even if it was opened smaller."""
    result = scan_image(photo.pixels, stages)
    if photo.width == result.width:
        return result
    grids = [_scaled(grid, photo.width / result.width) for grid in result.grids]
    return holding(replace(result, width=photo.width, height=photo.height), grids)


def _observations(image: Image, lattices: list[Lattice]) -> list[GridObservation]:
    """An empty grid is left out when there are puzzles beside it."""
    seen = [observation for lattice in lattices if (observation := observe_grid(image, lattice))]
    seen = [observation for observation in seen if not observation.is_empty] or seen
    return [seen[index] for index in reading_order([corners_of(each.crossings) for each in seen])]


def _scaled(grid: Grid, scale: float) -> Grid:
    def grown(points: list[Point]) -> list[Point]:
        return [(round((x + 0.5) * scale - 0.5, 1), round((y + 0.5) * scale - 0.5, 1)) for x, y in points]

    return replace(grid, corners=grown(grid.corners), crossings=grown(grid.crossings))
