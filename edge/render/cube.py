"""The assembled cube, with the photographed faces on its three visible sides."""

import cv2
import numpy as np

from edge.contract.hint import Hint
from edge.contract.result import Result
from edge.render.marks import draw_grid
from edge.vision.types import Floats, Image

SIZE = (1200, 1200)
_FACE = 720  # pixels along a flattened face
_BACKGROUND = (46, 38, 34)
_EDGE = (24, 24, 24)
# The corners of the top face, in pixels.
_BACK = (600, 50)
_RIGHT = (1070, 290)
_FRONT = (600, 530)
_LEFT = (130, 290)
_DOWN = np.array([0, 550])
# For top, left and right: the face's top left, top right and bottom left corners, and how brightly it is lit.
_SIDES = (
    ((_BACK, _RIGHT, _LEFT), 1.0),
    ((_LEFT, _FRONT, _DOWN + _LEFT), 0.9),
    ((_FRONT, _RIGHT, _DOWN + _FRONT), 0.78),
)


def draw_cube(
    picture: Image, result: Result, crossings: list[Floats], hints: dict[int | None, Hint | None]
) -> Image | None:
    """None if the result has no cube. `crossings`, in the picture's pixels, and `hints` go by the grid's index."""
    if result.cube_grids is None:
        return None
    canvas = np.full((*SIZE[::-1], 3), _BACKGROUND, np.uint8)
    for index, (corners, light) in zip(result.cube_grids, _SIDES, strict=True):
        face = _flattened(picture, crossings[index])
        lines = np.linspace(0, _FACE - 1, len(crossings[index]))
        draw_grid(face, result.grids[index], np.dstack(np.meshgrid(lines, lines)), hints.get(index))
        _put_face(canvas, cv2.convertScaleAbs(face, alpha=light), np.array(corners, np.float32))
    return canvas


def _flattened(picture: Image, crossings: Floats) -> Image:
    places = np.linspace(0, len(crossings) - 1, _FACE)
    blend = np.maximum(0, 1 - np.abs(places[:, None] - np.arange(len(crossings)))).astype(np.float32)
    xs, ys = (blend @ crossings[..., axis] @ blend.T for axis in (0, 1))
    return cv2.remap(picture, xs, ys, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def _put_face(canvas: Image, face: Image, corners: Floats) -> None:
    matrix = cv2.getAffineTransform(np.array([(0, 0), (_FACE, 0), (0, _FACE)], np.float32), corners)
    cv2.warpAffine(cv2.GaussianBlur(face, (0, 0), 0.6), matrix, SIZE, canvas, borderMode=cv2.BORDER_TRANSPARENT)
    top_left, top_right, bottom_left = corners.astype(np.int32)
    outline = np.array([top_left, top_right, top_right + bottom_left - top_left, bottom_left])
    cv2.polylines(canvas, [outline], True, _EDGE, 7, cv2.LINE_AA)
