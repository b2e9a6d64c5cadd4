"""Paints sights on one canvas of the screen's size, and only the panes that differ from the last."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from edge.render.screen import panes
from edge.render.screen.board import DrawnBoard
from edge.render.screen.cell_marks import hatch
from edge.render.screen.layout import Box, panes_for
from edge.render.screen.sight import Board, Sight, SignInCode, Welcome
from edge.render.screen.style import BACKGROUND, fill
from edge.render.screen.view import View, draw_notice
from edge.render.screen.welcome import draw_sign_in_code, draw_welcome
from edge.vision.types import Image

Value = TypeVar("Value")


class Painter:
    def __init__(self, width: int, height: int) -> None:
        self.canvas = np.empty((height, width, 3), np.uint8)
        self._panes = panes_for(width, height, has_button=False)
        self._view = View()
        self._board: DrawnBoard | None = None
        self._last: Sight | None = None

    def paint(self, sight: Sight) -> list[Box]:
        """The parts of `canvas` that have changed."""
        last = self._last
        self._last = None  # After a failure half way, everything is drawn again.
        if last is None or (last.button is None) != (sight.button is None):
            height, width = self.canvas.shape[:2]
            self._panes = panes_for(width, height, has_button=sight.button is not None)
            fill(self.canvas, BACKGROUND)
            list(self._paint_panes(sight, None))
            changed = [(slice(0, height), slice(0, width))]
        else:
            changed = list(self._paint_panes(sight, last))
        self._last = sight
        return changed

    def _paint_panes(self, sight: Sight, last: Sight | None) -> Iterator[Box]:
        boxes = self._panes
        if last is None or sight.header.to_the_second != last.header.to_the_second:
            yield self._paint(boxes.header, panes.draw_header, sight.header)
        if last is None or sight.tally != last.tally:
            yield self._paint(boxes.tally, panes.draw_tally, sight.tally)
        if last is None or sight.button != last.button:
            yield self._paint(boxes.button, panes.draw_button_help, sight.button)
        if last is None or sight.caption != last.caption:
            yield self._paint(boxes.caption, panes.draw_caption, sight.caption)
        if (last is None or not _is_same_view(sight, last)) and self.canvas[boxes.view].size:
            self._view.draw(self.canvas[boxes.view], sight.picture, sight.placed)
            if sight.notice:
                draw_notice(self.canvas[boxes.view], sight.notice, boxes.scale)
            yield boxes.view
        if isinstance(sight.main, Board):
            yield from self._paint_board(sight.main, last and last.main)
        elif last is None or sight.main != last.main:
            self._board = None
            yield self._paint(boxes.main, _draw_idle, sight.main)

    def _paint(self, box: Box, draw: Callable[[Image, Value, float], None], value: Value | None) -> Box:
        area = self.canvas[box]
        fill(area, BACKGROUND)
        if value is not None and area.size:
            draw(area, value, self._panes.scale)
        return box

    def _paint_board(self, board: Board, last: object) -> Iterator[Box]:
        """A moving hand changes only which cells are unseen, and then only those cells are touched."""
        rows, columns = self._panes.main
        area = self.canvas[rows, columns]
        if self._board and isinstance(last, Board) and last._replace(unseen=board.unseen) == board:
            for place in board.unseen ^ last.unseen:
                down, across = square = self._board.square(place)
                area[square] = self._board.picture[square]
                if place in board.unseen:
                    hatch(area[square])
                yield _moved(down, rows.start), _moved(across, columns.start)
        elif area.size:
            self._board = DrawnBoard(board, area.shape[1], area.shape[0], self._panes.scale)
            area[:] = self._board.picture
            for place in board.unseen:
                hatch(area[self._board.square(place)])
            yield rows, columns


def _draw_idle(area: Image, idle: Welcome | SignInCode, scale: float) -> None:
    if isinstance(idle, Welcome):
        draw_welcome(area, idle, scale)
    else:
        draw_sign_in_code(area, idle, scale)


def _is_same_view(one: Sight, other: Sight) -> bool:
    if one.picture is not other.picture or one.notice != other.notice or len(one.placed) != len(other.placed):
        return False
    pairs = zip(one.placed, other.placed, strict=True)
    return all(new.pose is old.pose and (new.grid, new.covered) == (old.grid, old.covered) for new, old in pairs)


def _moved(span: slice, by: int) -> slice:
    return slice(span.start + by, span.stop + by)
