"""The JPEGs that the daemon keeps and sends, and the samples of handwriting in them."""

import cv2
import numpy as np
from msgspec.structs import replace

from edge.contract.grid import Grid
from edge.contract.result import Result
from edge.contract.summary import describe
from edge.games.journal import Handwriting
from edge.games.puzzles import doubtful_places, filled_places, puzzle_of
from edge.render.overlay import annotate
from edge.render.screen.board import DrawnBoard
from edge.render.screen.sight import Board
from edge.render.screen.style import BACKGROUND
from edge.storage.database import Pictures
from edge.vision.flatten import cell_size
from edge.vision.ink.handwriting import sample_of
from edge.vision.ink.picture import ink_picture
from edge.vision.types import Image

PHOTO_PX = 1280  # The longer side is at most this.
THUMBNAIL_PX = 200
PHOTO_QUALITY = 85
SMALL_QUALITY = 70
BLANK_SHAPE = (360, 640, 3)  # A blank stands in when there was no picture.
BLANK_GREY = 40
BOARD_PX = 840  # The side of a typed puzzle's board.
CAPTION_PX = 120  # This much is left below it for the caption.
LEAST_SAMPLED_CELL_PX = 20  # In a smaller cell, one hand looks like another.


def keep(picture: Image | None) -> Pictures:
    photo = _blank() if picture is None else _shrink(picture, PHOTO_PX)
    return Pictures(jpeg(photo, PHOTO_QUALITY), jpeg(_shrink(photo, THUMBNAIL_PX)))


def keep_typed(result: Result) -> Pictures:
    """A typed puzzle has no photo, so its board stands in, with only what a page would have in print."""
    grid = result.main_grid
    return keep(_board(replace(puzzle_of(grid), solution=None)) if grid else None)


def snapshot(photo: bytes, result: Result) -> bytes:
    """The photo with the result drawn on it, and the result's id as its comment."""
    if (grid := result.main_grid) and not grid.corners:
        picture = cv2.copyMakeBorder(_board(grid), 0, CAPTION_PX, 0, 0, cv2.BORDER_CONSTANT, value=BACKGROUND)
        drawn = annotate(picture, Result(status=result.status, reason=describe(result)), is_spare=True)
    else:
        decoded = cv2.imdecode(np.frombuffer(photo, np.uint8), cv2.IMREAD_COLOR) if photo else None
        drawn = annotate(_blank() if decoded is None else decoded, result, is_spare=True)
    return with_comment(jpeg(drawn, PHOTO_QUALITY), result.id or "")


def handwriting(photo: bytes, result: Result) -> list[Handwriting]:
    """For each of the result's grids."""
    has_any = bool(photo) and any(map(_written_places, result.grids))
    grey = cv2.imdecode(np.frombuffer(photo, np.uint8), cv2.IMREAD_GRAYSCALE) if has_any else None
    return [{} if grey is None else _samples(grey, grid, result.width) for grid in result.grids]


def _samples(grey: Image, grid: Grid, read_width: int) -> Handwriting:
    places = _written_places(grid)
    if not places:
        return {}
    crossings = np.array(grid.crossings, np.float32).reshape(grid.rows + 1, grid.columns + 1, 2)
    crossings *= grey.shape[1] / read_width
    if cell_size(crossings) < LEAST_SAMPLED_CELL_PX:
        return {}
    ink = ink_picture(grey, crossings, is_dark=False)
    return {place: sample for place in places if (sample := sample_of(ink.cell(place)))}


def _written_places(grid: Grid) -> list[int]:
    is_written = grid.solution and grid.crossings and not grid.typeset_entries
    return sorted(filled_places(grid.entries) - doubtful_places(grid)) if is_written else []


def jpeg(picture: Image, quality: int = SMALL_QUALITY) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def with_comment(data: bytes, comment: str) -> bytes:
    """Put a COM segment after the JFIF header, which must stay first."""
    text = comment.encode()
    header_end = 4 + int.from_bytes(data[4:6])
    return data[:header_end] + b"\xff\xfe" + (len(text) + 2).to_bytes(2) + text + data[header_end:]


def _shrink(picture: Image, longest: int) -> Image:
    """Halve while that fits, then interpolate: several times quicker than averaging by an odd factor."""
    while max(picture.shape[:2]) >= 2 * longest:
        picture = _scaled(picture, 0.5, cv2.INTER_AREA)
    factor = longest / max(picture.shape[:2])
    return _scaled(picture, factor, cv2.INTER_LINEAR) if factor < 1 else picture


def _scaled(picture: Image, factor: float, interpolation: int) -> Image:
    height, width = (max(1, round(side * factor)) for side in picture.shape[:2])
    return cv2.resize(picture, (width, height), interpolation=interpolation)


def _board(grid: Grid) -> Image:
    return DrawnBoard(Board(grid), BOARD_PX, BOARD_PX, scale=BOARD_PX / 560).picture


def _blank() -> Image:
    return np.full(BLANK_SHAPE, BLANK_GREY, np.uint8)
