"""The HDMI picture: the camera's frame, the marks on each puzzle, a line of status, and a card when idle."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from edge.contract.grid import Grid
from edge.render.lettering import Colour, stamp, text_mask, wrap
from edge.render.marks import AMBER, BLUE, STATUS_COLOURS, WHITE, draw_grid
from edge.render.placed import Placed, outlined
from edge.vision.types import Image

__all__ = ["Painter", "Placed", "Sight", "outlined"]

PANEL: Colour = (30, 25, 22)
PALE: Colour = (215, 208, 202)
LINES_PER_SCREEN = 27  # sets the size of the text: legible across a room
SMALLEST_TEXT_PX = 10
STATUS_LINES = 6  # at most; only a hint needs more than one
NEARLY_FITS = 0.93  # a frame that fills this much of the screen as it is is not worth the cost of resizing


class Sight(NamedTuple):
    """Everything on the screen at one moment."""

    picture: Image | None
    placed: Sequence[Placed]
    status: str
    card: tuple[str, ...] = ()


class Painter:
    """Paints sights on one canvas of the screen's size, and letters a text only when it changes."""

    def __init__(self, width: int, height: int) -> None:
        self._canvas = np.zeros((height, width, 3), np.uint8)
        self._text_px = max(SMALLEST_TEXT_PX, min(height, width * 3 // 4) // LINES_PER_SCREEN)
        self._bar: tuple[tuple[str, Colour], Image] | None = None
        self._card: tuple[tuple[str, ...], Image] | None = None

    def paint(self, sight: Sight) -> Image:
        """The canvas, which the next call paints over."""
        if sight.picture is None:
            self._canvas.fill(0)
        else:
            self._paint_view(sight.picture, sight.placed)
        if sight.card:
            self._paint_card(sight.card)
        self._paint_status(sight.status, _accent(sight.placed[0].grid) if sight.placed else BLUE)
        return self._canvas

    def _paint_view(self, picture: Image, placed: Sequence[Placed]) -> None:
        view = _letterboxed(self._canvas, picture)
        for item in placed:
            crossings = item.crossings(view.shape[1], view.shape[0])
            draw_grid(view, item.grid, crossings, item.hint, halo=False, covered=item.covered)

    def _paint_status(self, text: str, accent: Colour) -> None:
        if self._bar is None or self._bar[0] != (text, accent):
            self._bar = (text, accent), _bar(text, accent, self._canvas.shape[1], self._text_px)
        bar = self._bar[1][: len(self._canvas)]
        self._canvas[-len(bar) :] = bar

    def _paint_card(self, lines: tuple[str, ...]) -> None:
        height, width = self._canvas.shape[:2]
        if self._card is None or self._card[0] != lines:
            self._card = lines, _card(lines, width * 9 // 10, self._text_px)[:height, :width]
        card = self._card[1]
        top, left = (height - card.shape[0]) // 8, (width - card.shape[1]) // 2  # high up: the middle is for aiming
        area = self._canvas[top : top + card.shape[0], left : left + card.shape[1]]
        cv2.addWeighted(card, 0.9, area, 0.1, 0, dst=area)


def _accent(grid: Grid) -> Colour:
    return STATUS_COLOURS.get(grid.status, AMBER)


def _letterboxed(canvas: Image, picture: Image) -> Image:
    """Puts the whole picture in the middle of the canvas, between black bars, and returns that part."""
    scale = min(canvas.shape[0] / picture.shape[0], canvas.shape[1] / picture.shape[1])
    scale = 1 if NEARLY_FITS <= 1 / scale <= 1 else scale
    height, width = (max(1, round(side * scale)) for side in picture.shape[:2])
    top, left = (canvas.shape[0] - height) // 2, (canvas.shape[1] - width) // 2
    for bar in (canvas[:top], canvas[top + height :], canvas[:, :left], canvas[:, left + width :]):
        bar[:] = 0
    view = canvas[top : top + height, left : left + width]
    cv2.resize(picture, (width, height), dst=view, interpolation=cv2.INTER_LINEAR)
    return view


def _bar(text: str, accent: Colour, width: int, size: int) -> Image:
    lines = wrap(text, size, width - 2 * size, STATUS_LINES)
    pitch = round(size * 1.3)
    padding = size // 4
    bar = np.full((max(1, len(lines)) * pitch + 2 * padding, width, 3), PANEL, np.uint8)
    bar[:, : size // 3] = accent
    for number, line in enumerate(lines):
        stamp(bar, text_mask(line, size), size, padding + number * pitch, WHITE)
    return bar


def _card(paragraphs: Sequence[str], widest: int, size: int) -> Image:
    heading, *rest = paragraphs
    lines = [(text_mask(line, 2 * size), WHITE) for line in wrap(heading, 2 * size, widest - 2 * size)]
    lines += [(text_mask(line, size), PALE) for text in rest for line in wrap(text, size, widest - 2 * size)]
    pitches = [len(mask) + size // 4 for mask, _ in lines]
    card = np.full(
        (sum(pitches) + size * 3 // 2, max(mask.shape[1] for mask, _ in lines) + 2 * size, 3), PANEL, np.uint8
    )
    for number, (mask, colour) in enumerate(lines):
        stamp(card, mask, (card.shape[1] - mask.shape[1]) // 2, size * 3 // 4 + sum(pitches[:number]), colour)
    return card
