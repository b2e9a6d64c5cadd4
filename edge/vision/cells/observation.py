"""What one look at a grid's cells showed, before the rules have their say."""

from dataclasses import dataclass
from functools import cached_property

from edge.vision.cells.model import softmax
from edge.vision.types import Floats, Image


@dataclass(frozen=True, eq=False)
class CellReading:
    """Arrays have a row for each place of the upright grid, row by row. A gap reads as a sure blank."""

    turns: int  # Quarter turns, anticlockwise, by which the digits lay in the picture.
    mirrored: bool  # Whether the picture showed the page as a mirror does.
    crossings: Floats  # (rows + 1, columns + 1, 2), from the top left of the puzzle as it was printed.
    dark: bool  # Whether the digits are lighter than their cells. The pictures below are then negatives.
    flat: Image  # The grid straight on, grey, at `tiles.PITCH` and `tiles.MARGIN`.
    tiles: Image  # (places, TILE, TILE) int8, as the network saw them.
    paper: Floats  # (places, 3): each cell's background in `flat`, as blue, green and red.
    strokes: Floats  # The same for the ink of its symbol.
    ink_logits: Floats  # (places, len(Ink)).
    glyph_logits: Floats  # (places, len(GLYPHS)), supposing that the cell holds a symbol.
    traits: Floats  # (places, len(Trait)): log odds. Those of the roles are in the castings.
    casting_chances: Floats  # Of each way in which the page may share its symbols between setter and player.
    setter_odds: Floats  # (castings, places): the log odds that a symbol is a given and not an entry.
    mended: Floats  # (places,): the chance that its symbol stands beside one that is struck out.

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns."""
        return self.crossings.shape[0] - 1, self.crossings.shape[1] - 1

    @cached_property
    def inks(self) -> Floats:
        """For each place, the chance of each `Ink`."""
        return softmax(self.ink_logits)

    @cached_property
    def glyphs(self) -> Floats:
        """For each place, the chance of each of `GLYPHS`, supposing that it holds a symbol."""
        return softmax(self.glyph_logits)
