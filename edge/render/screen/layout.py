"""Where each pane lies on a screen of any size.

    header                 |
    view                   |  board, welcome
    tally                  |  or sign-in code
    button                 |
    caption, across the whole width

On a screen that is taller than it is wide, the board goes below the left column.
"""

from typing import NamedTuple

# These sizes are in pixels of a 1280 x 720 screen, and are scaled for others.
_MARGIN = 14
_GAP = 10
_HEADER = 56
_TALLY = 44
_BUTTON = 52
_CAPTION = 128
_UPRIGHT_CAPTION = 204  # It has four lines in place of two.
_UPRIGHT_VIEW = 260
_LEAST_COLUMN = 620

Box = tuple[slice, slice]  # Rows and columns: `canvas[box]` is that part of a picture.


class Panes(NamedTuple):
    scale: float
    header: Box
    view: Box
    tally: Box
    button: Box
    main: Box
    caption: Box


def panes_for(width: int, height: int, has_button: bool) -> Panes:
    is_upright = height > width
    scale = min(width / 720, height / 1280) if is_upright else min(width / 1200, height / 720)
    margin, gap, header, tally = (round(size * scale) for size in (_MARGIN, _GAP, _HEADER, _TALLY))
    button = round(_BUTTON * scale) if has_button else 0
    below_view = gap + tally + (gap + button if has_button else 0)
    right = width - margin
    caption_top = height - margin - round((_UPRIGHT_CAPTION if is_upright else _CAPTION) * scale)
    bottom = caption_top - gap
    if is_upright:
        column_right = right
        column_bottom = margin + header + gap + round(_UPRIGHT_VIEW * scale) + below_view
        main = _box(margin, column_bottom + gap, right, bottom)
    else:
        side = min(bottom - margin, right - 2 * margin - round(_LEAST_COLUMN * scale))
        column_right = right - side - margin
        column_bottom = bottom
        main = _box(right - side, margin, right, bottom)
    view_bottom = column_bottom - below_view
    return Panes(
        scale,
        header=_box(margin, margin, column_right, margin + header),
        view=_box(margin, margin + header + gap, column_right, view_bottom),
        tally=_box(margin, view_bottom + gap, column_right, view_bottom + gap + tally),
        button=_box(margin, column_bottom - button, column_right, column_bottom),
        main=main,
        caption=_box(margin, caption_top, right, height - margin),
    )


def _box(left: int, top: int, right: int, bottom: int) -> Box:
    return slice(top, bottom), slice(left, right)
