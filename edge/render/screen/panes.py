"""The panes of words around the board. Each draws a value on a cleared area; `scale` is 1 on a 720p screen."""

import re
from functools import lru_cache
from itertools import pairwise

import cv2

from edge.render.lettering import text_width, wrap
from edge.render.palette import RED
from edge.render.screen import cell_marks
from edge.render.screen.sight import ButtonHelp, Caption, Header, Tally
from edge.render.screen.style import (
    BACKGROUND,
    CARD,
    HOLDING,
    MUTED,
    PAPER,
    PEN,
    RAISED,
    TEXT,
    TONES,
    fill,
    fitting,
    rounded,
    write,
    write_symbol,
)
from edge.render.screen.words import clock_time, mode_name
from edge.vision.types import Image

_CAPTION_PX = 32  # A 22nd of the screen's height: legible across a room.
_LINE_PITCH = 1.2
_GLUE = "|"  # It stands for a space at which no line may break, as in "row 6", and is about as wide.


def draw_header(area: Image, header: Header, scale: float) -> None:
    """The title at the left; the mode, and then the clock, at the right."""
    height, right = area.shape[:2]
    gap = round(14 * scale)
    if header.clock_s is not None:
        time = clock_time(header.clock_s)
        size = round(46 * scale)
        write(area, time, size, (right, height // 2), TEXT, "right")
        right -= text_width("".join("0" if sign.isdigit() else sign for sign in time), size) + gap
    if header.reveal:
        name, size = mode_name(header.reveal), round(20 * scale)
        left = max(0, right - text_width(name, size) - 2 * gap)
        _chip(area[height // 5 : height - height // 5, left:right], name, size, is_lit=False)
        right = left - gap
    write(area, header.title, fitting(header.title, round(30 * scale), right), (0, height // 2))


def draw_tally(area: Image, tally: Tally, scale: float) -> None:
    """Each count stands beside a cell that has its look."""
    height, width = area.shape[:2]
    side, gap = round(34 * scale), round(8 * scale)
    top = (height - side) // 2
    for number, (name, count) in enumerate(tally._asdict().items()):
        left = number * width // len(tally)
        _sample_cell(area[top : top + side, left : left + side], name)
        text = f"{count} {name}"
        size = fitting(text, round(22 * scale), width // len(tally) - side - 2 * gap)
        write(area, text, size, (left + side + gap, height // 2), TEXT if count else MUTED)


def draw_button_help(area: Image, button: ButtonHelp, scale: float) -> None:
    """While the button is down, both names are lit and a bar fills behind "Hold"."""
    width = area.shape[1]
    gap = round(10 * scale)
    press, hold = area[:, : (width - gap) // 2], area[:, (width + gap) // 2 :]
    rounded(press, CARD, gap)
    rounded(hold, CARD, gap)
    if button.held:
        rounded(hold[:, : round(hold.shape[1] * button.held)], HOLDING, gap)
    for half, name, effect in ((press, "Press", button.press), (hold, "Hold", button.hold)):
        left = round(84 * scale)
        _chip(half[gap : len(half) - gap, gap:left], name, round(19 * scale), is_lit=button.held is not None)
        size = fitting(effect, round(23 * scale), half.shape[1] - left - 2 * gap)
        write(half, effect, size, (left + gap, len(half) // 2))


def draw_caption(area: Image, caption: Caption, scale: float) -> None:
    height, width = area.shape[:2]
    left, top = round(26 * scale), round(42 * scale)
    colour = TONES[caption.tone]
    rounded(area, CARD, round(10 * scale))
    rounded(area[left // 2 : height - left // 2, round(8 * scale) : round(14 * scale)], colour, round(3 * scale))
    heading_px = fitting(caption.heading, round(24 * scale), width - 2 * left)
    write(area, caption.heading, heading_px, (left, round(24 * scale)), colour)
    bottom = height - round(8 * scale)
    if caption.choices:
        depth = round(42 * scale)
        _draw_choices(area[max(0, bottom - depth) : bottom, left : width - left], caption, scale)
        bottom -= depth
        top -= round(4 * scale)
    size, lines = _fitted_lines(caption.text, round(_CAPTION_PX * scale), width - 2 * left, bottom - top)
    pitch = round(size * _LINE_PITCH)
    first = (top + bottom - pitch * (len(lines) - 1)) // 2
    for number, line in enumerate(lines):
        write(area, line, size, (left, first + number * pitch))


@lru_cache(maxsize=4)
def _fitted_lines(text: str, size: int, width: int, height: int) -> tuple[int, list[str]]:
    """No text is cut off: one that is too long for its room is set smaller."""
    size = max(1, size)
    text = re.sub(r"\b([Rr]ows?|[Cc]olumns?|box) (?=\d)", rf"\1{_GLUE}", text)
    while size > 1 and len(wrap(text, size, width)) * round(size * _LINE_PITCH) > height:
        size = size * 9 // 10
    return size, [line.replace(_GLUE, " ") for line in wrap(text, size, width)]


def _draw_choices(area: Image, caption: Caption, scale: float) -> None:
    size, gap = max(1, round(28 * scale)), round(8 * scale)
    widths = [text_width(choice, size) + 4 * gap for choice in caption.choices]
    squeeze = min(1, area.shape[1] / (sum(widths) + gap * len(widths)))
    left = 0
    for number, (choice, width) in enumerate(zip(caption.choices, widths, strict=True)):
        chip = area[:, round(left * squeeze) : round((left + width) * squeeze)]
        _chip(chip, choice, fitting(choice, size, chip.shape[1] - gap), is_lit=number == caption.chosen)
        left += width + gap


def _chip(area: Image, text: str, size: int, is_lit: bool) -> None:
    height, width = area.shape[:2]
    rounded(area, TEXT if is_lit else RAISED, height // 4)
    write(area, text, size, (width // 2, height // 2), BACKGROUND if is_lit else TEXT, "centre")


def _sample_cell(square: Image, state: str) -> None:
    side = len(square)
    if not side or square.shape[1] != side:
        return
    fill(square, {"wrong": cell_marks.WRONG_TINT, "unclear": cell_marks.UNCLEAR_TINT}.get(state, PAPER))
    if state == "right":
        tick = [(0.26, 0.52), (0.43, 0.7), (0.75, 0.3)]
        points = [(round(x * side), round(y * side)) for x, y in tick]
        for start, end in pairwise(points):
            cv2.line(square, start, end, PEN, max(1, side // 14), cv2.LINE_AA)
    elif state == "wrong":
        cell_marks.ring(square)
        write_symbol(square, "!", max(1, round(side * 0.6)), (side // 2, side // 2), RED)
    elif state == "unclear":
        cell_marks.question_mark(square)
    else:
        cell_marks.hatch(square)
