"""Rows in fixed columns with bars between the boxes, in which a blank is a space. They are rewritten with dots."""

import re
from collections.abc import Iterator

from edge.contract.grid import BLANK, MOST_SYMBOLS
from edge.puzzle.formats.draft import BAR, ENTRY_MARKS, RULED_LINE, Found
from edge.puzzle.layout import FEWEST_SYMBOLS

_ROW = re.compile(f"(?:[ 1-9A-Pa-p{ENTRY_MARKS}]|{BAR.pattern})+")
# From one cell to the next, and between a bar and a cell, in characters. The usual ones come first.
_SPACINGS = ((2, 1), (1, 0), (2, 0), (1, 1), (3, 1), (3, 2))


def rewrite(lines: list[str]) -> Iterator[Found]:
    """Yields nothing. Rows whose symbols do not stand in columns are left as they are, to be refused as short."""
    for rows in list(_grids(lines)):
        texts = [lines[index].rstrip() for index in rows]
        fits = (dotted for pitch, pad in _SPACINGS if (dotted := _dotted(texts, pitch, pad)))
        for index, row in zip(rows, next(fits, []), strict=False):
            lines[index] = row
    yield from ()


def _grids(lines: list[str]) -> Iterator[list[int]]:
    """The indexes of rows that have only single ruled lines between them."""
    rows: list[int] = []
    for index, line in enumerate([*lines, ""]):
        if BAR.search(line) and _ROW.fullmatch(line):
            rows.append(index)
        elif rows and not (rows[-1] == index - 1 and RULED_LINE.fullmatch(line)):
            if FEWEST_SYMBOLS <= len(rows) <= MOST_SYMBOLS:
                yield rows
            rows = []


def _dotted(rows: list[str], pitch: int, pad: int) -> list[str]:
    """Empty unless every row fits this spacing."""
    dotted = []
    is_framed = all(BAR.match(row.lstrip()) and BAR.match(row[-1]) for row in rows)
    for row in rows:
        boxes = BAR.split(row)[1:-1] if is_framed else BAR.split(row)
        if len(boxes) < 2 or len(rows) % len(boxes) or len(rows) == len(boxes):
            return []
        columns = range(pad, pad + pitch * (len(rows) // len(boxes)), pitch)
        width = columns[-1] + 1 + pad
        if not is_framed:
            boxes = [boxes[0].lstrip().rjust(width), *boxes[1:-1], boxes[-1].ljust(width)]
        if any(len(box) != width or any(box[at] != " " for at in range(width) if at not in columns) for box in boxes):
            return []
        dotted.append(" | ".join(" ".join(box[at].strip() or BLANK for at in columns) for box in boxes))
    return dotted
