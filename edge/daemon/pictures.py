"""The JPEGs that the daemon keeps and sends."""

import cv2
import numpy as np
from msgspec.structs import replace

from edge.contract.grid import Grid
from edge.contract.result import Result
from edge.contract.summary import describe
from edge.games.puzzles import puzzle_of
from edge.render.overlay import annotate
from edge.render.screen.board import DrawnBoard
from edge.render.screen.sight import Board
from edge.render.screen.style import BACKGROUND
from edge.storage.database import Pictures
from edge.vision.types import Image

PHOTO_PX = 1280  # The longer side is at most this.
THUMBNAIL_PX = 200
PHOTO_QUALITY = 85
SMALL_QUALITY = 70
BLANK_SHAPE = (360, 640, 3)  # A blank stands in when there was no picture.
BLANK_GREY = 40
BOARD_PX = 840  # The side of a typed puzzle's board.
CAPTION_PX = 120  # This much is left below it for the caption.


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
