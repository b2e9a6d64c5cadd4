"""What the outputs of the tile network and of the role network mean."""

from enum import IntEnum

import numpy as np

GLYPHS = (*(str(number) for number in range(17)), *"ABCDEFGHIJKLMNOP")
"""The symbols that can be read, as `Layout.symbols` writes them. A letter stands for both of its cases."""

_RARITIES = dict.fromkeys("123456789", 0.0) | dict.fromkeys("ABCDEF", 3.0) | dict.fromkeys("HIJKLMNOP", 5.3)
RARITY = np.array([_RARITIES.get(glyph, 3.5) for glyph in GLYPHS], np.float32)
"""The log odds by which the training pages have each glyph less often than a digit, and so the model favours digits.

Within one puzzle all symbols are equally common, so this is added back once the alphabet is known.
"""


class Ink(IntEnum):
    BLANK = 0  # A killer's cage and sum, an erasure and print that shows through are all blank.
    PRINT = 1
    HAND = 2
    NOTES = 3
    OTHER = 4  # The cell is covered, glared out, or no Sudoku cell at all.


class Style(IntEnum):
    """What the model measures of a symbol's looks, whichever symbol it is. Lengths are in cells."""

    HEIGHT = 0
    STROKE = 1
    WIDTH = 2  # As a part of the height.
    ACROSS = 3  # From the middle of the cell.
    DOWN = 4
    CAGED = 5  # From 0 to 1: whether the cell is a killer's.


class Trait(IntEnum):
    """What the role network judges of a cell, with the whole page in view."""

    INKED = 0  # Its tile is worth reading. The page network says this by itself, before any is read.
    GIVEN = 1  # Its symbol, if it has one, is the setter's.
    SYMBOL = 2  # Added to the tile network's log odds of a symbol. A mark unlike all others may be a speck or a note.
    HIDDEN = 3  # It is covered, glared out, or no Sudoku cell at all.
    SHADED = 4  # It is shaded, outlined or ruled through as if for a rule, and not as a given or by a highlight.
    MARKED = 5  # It has a cage, or touches the mark of another rule.
    BORDER_BELOW = 6  # A heavy line or a change of tint shows that a box or a region ends there.
    BORDER_RIGHT = 7
    CAGE_BELOW = 8  # A cage ends there, however that is shown.
    CAGE_RIGHT = 9


# A style is its usual value plus its output in these units, which make it about as large as the logits.
USUAL_STYLE = np.array([0.55, 0.07, 0.7, 0, 0, 0], np.float32)
STYLE_UNITS = np.array([0.04, 0.008, 0.05, 0.025, 0.025, 0.2], np.float32)

POSES = 8
"""A symbol lies turned by 0 to 3 quarter turns anticlockwise; or mirrored, and then so turned."""

# The model's one output has a row for each tile, with these parts.
GLYPH = slice(0, len(GLYPHS))
INK = slice(GLYPH.stop, GLYPH.stop + len(Ink))
POSE = slice(INK.stop, INK.stop + POSES)
STYLE = slice(POSE.stop, POSE.stop + len(Style))
MENDED = STYLE.stop  # The log odds that the glyph is a replacement, which stands beside one that is struck out.
WRITER = slice(MENDED + 1, MENDED + 13)
"""A place among all typefaces and hands, in `WRITER_UNIT`s. Symbols of one lie within `SAME_WRITER` of each other."""
OUTPUTS = WRITER.stop

WRITER_UNIT = 0.25
SAME_WRITER = 2.0
