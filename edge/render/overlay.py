"""The snapshot: the picture with the answer on it and a caption. It shows nothing that the result does not hold."""

import cv2
import numpy as np

from edge.contract.hint import Hint
from edge.contract.result import Result
from edge.contract.summary import describe
from edge.render.cube import draw_cube
from edge.render.lettering import Colour, stamp, text_mask, wrap
from edge.render.marks import crossings_of, draw_grid
from edge.render.palette import AMBER, BLUE, STATUS_COLOURS, WHITE
from edge.vision.types import Floats, Image

# A snapshot's longer side, in pixels, leaves room for smooth digits and yet makes a small message.
SHORTEST = 960
LONGEST = 1600
_NARROWEST_CAPTION = 320  # pixels
_CAPTION_LINES = 12
_CAPTION_BACKGROUND = (30, 25, 22)
_CAPTION_OPACITY = 0.82


def annotate(
    picture: Image, result: Result, hint: Hint | None = None, hinted_grid: int | None = None, *, is_spare: bool = False
) -> Image:
    """A BGR picture. The one given may be any reduction of the scanned one, and is drawn on only if it is spare.

    The hint is for the grid with the index `hinted_grid`, or else for the largest.
    """
    canvas = _sized(picture, is_spare)
    scale = np.array(canvas.shape[1::-1]) / (result.width or 1, result.height or 1)
    crossings = [(crossings_of(grid) * scale).astype(np.float32) for grid in result.grids]
    hints = {result.main_index if hinted_grid is None else hinted_grid: hint}
    text = hint.text if hint else describe(result)
    colour = BLUE if hint else STATUS_COLOURS.get(result.status, AMBER)
    if (cube := draw_cube(canvas, result, crossings, hints)) is not None:
        return _captioned(cube, text, colour, [])
    for index, grid in enumerate(result.grids):
        draw_grid(canvas, grid, crossings[index], hints.get(index))
    return _captioned(canvas, text, colour, crossings)


def _sized(picture: Image, is_spare: bool) -> Image:
    height, width = picture.shape[:2]
    scale = min(max(height, width, SHORTEST), LONGEST) / max(height, width)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    canvas = picture if is_spare and scale == 1 else cv2.resize(picture, size, interpolation=method)
    return canvas if canvas.ndim == 3 else cv2.cvtColor(canvas, cv2.COLOR_GRAY2BGR)


def _captioned(canvas: Image, text: str, colour: Colour, grids: list[Floats]) -> Image:
    """The caption lies over the bottom or the top, or goes below the picture if both would hide part of a grid."""
    height, width = canvas.shape[:2]
    size = max(width, _NARROWEST_CAPTION) // 42 + 4
    lines = wrap(text, size, max(width, _NARROWEST_CAPTION) - 2 * size, _CAPTION_LINES)
    pitch = round(size * 1.3)
    padding = size // 2
    depth = len(lines) * pitch + 2 * padding
    free_above = min((float(grid[..., 1].min()) for grid in grids), default=height)
    free_below = height - max((float(grid[..., 1].max()) for grid in grids), default=0)
    if max(free_above, free_below) < depth:
        canvas = np.vstack([canvas, np.zeros((depth, width, 3), np.uint8)])
        free_below = depth
    bar = canvas[-depth:] if free_below >= depth else canvas[:depth]
    bar[:] = cv2.addWeighted(np.full_like(bar, _CAPTION_BACKGROUND), _CAPTION_OPACITY, bar, 1 - _CAPTION_OPACITY, 0)
    bar[:, : size // 3] = colour
    for number, line in enumerate(lines):
        stamp(bar, text_mask(line, size), size, padding + number * pitch, WHITE)
    return canvas
