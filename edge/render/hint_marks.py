"""What a hint draws on a puzzle: its houses, clues, cells, candidates and arrows, and the digit that it leads to."""

from collections.abc import Iterable

import numpy as np

from edge.contract.grid import Cell, Grid
from edge.contract.hint import Arrow, Hint, Placement, Slide
from edge.render.lettering import Colour
from edge.render.mesh import Drawing, Layer
from edge.render.palette import AMBER, BLUE, RED, VIOLET, WHITE, YELLOW
from edge.render.shapes import arrow_head, border, centre, dashes, disc, glyph, note_place, square
from edge.vision.types import Floats, Image

# These sizes are in cells.
_HOUSE_WIDTH = 0.08
_CLUE_WIDTH = 0.04
_CLUE_INSET = 0.02  # A cage's sum stays in view.
_ARROW_WIDTH = 0.035
_ARROW_HEAD = 0.17
_STRIKE_WIDTH = 0.025
_DIGIT_HEIGHT = 0.54
_STRIKE = np.array([(-0.5, 0.2), (0.5, -0.2)])  # Across a candidate's room. A steeper one would be lost in an X.


def slide_of(hint: Hint) -> Slide:
    """The slide of a hint that is shown a press at a time. Any other hint has the candidates of all its steps."""
    if len(hint.slides) == 1 and hint.slides[0].text == hint.text:
        return hint.slides[0]
    return Slide(
        title="",
        text=hint.text,
        cells=hint.cells,
        pattern=[note for step in hint.steps for note in step.pattern],
        removes=[note for step in hint.steps for note in step.removes],
        place=hint.place,
    )


def draw_slide(canvas: Image, grid: Grid, slide: Slide, crossings: Floats) -> None:
    """Draws on a BGR canvas in place. `crossings` is (rows + 1, columns + 1, 2), in its pixels."""
    marks = SlideMarks(grid, slide)
    Drawing([marks.tint()], marks.layers(), grid.rows, grid.columns).draw(canvas, crossings)


class SlideMarks:
    def __init__(self, grid: Grid, slide: Slide) -> None:
        self._slide = slide
        self._columns = grid.columns
        self._symbols = grid.symbols
        self._placed = self._cells([slide.place] if slide.place else [])
        self._notes = {note for note in slide.pattern + slide.removes if self._cells([note]) != self._placed}

    def written_in(self) -> set[int]:
        """The cells that get a digit or candidates."""
        return {*self._placed, *self._cells(self._notes)}

    def tint(self, covered: frozenset[int] = frozenset()) -> Layer:
        cells = set(self._cells(self._slide.cells)) - covered
        return Layer(YELLOW, [square(centre(cell, self._columns), 0.49) for cell in cells])

    def layers(self) -> list[Layer]:
        slide = self._slide
        rings = [
            disc(centre(cell, self._columns), radius) for cell in self._cells(slide.ringed) for radius in (0.49, 0.43)
        ]
        struck = self._notes.intersection(slide.removes)
        return [
            Layer(AMBER, self._borders(slide.clues, _CLUE_INSET), _CLUE_WIDTH),
            Layer(BLUE, self._borders(slide.houses, 0), _HOUSE_WIDTH),
            Layer(VIOLET, rings),
            Layer(VIOLET, [part for arrow in slide.arrows for part in self._arrow(arrow)], _ARROW_WIDTH),
            *self._candidates(BLUE, self._notes - struck),
            *self._candidates(RED, struck),
            Layer(RED, [middle + room * _STRIKE for middle, room in map(self._place, struck)], _STRIKE_WIDTH),
            *(self._digit(slide.place) if slide.place else []),
        ]

    def _cells(self, places: Iterable[Cell]) -> list[int]:
        return [place.index_in(self._columns) for place in places]

    def _borders(self, groups: list[list[Cell]], inset: float) -> list[Floats]:
        return [side for group in groups for side in border(self._cells(group), self._columns, inset)]

    def _place(self, note: Placement) -> tuple[Floats, float]:
        """The hidden digit takes the free place nearest the middle, since its own would give it away."""
        digit = note.digit
        if not digit:
            taken = {other.digit for other in self._notes if (other.row, other.col) == (note.row, note.col)}
            free = [each for each in range(1, len(self._symbols) + 1) if each not in taken]
            digit = min(free, key=lambda each: abs(2 * each - len(self._symbols) - 1))
        return note_place(note.index_in(self._columns), digit, self._columns, self._symbols)

    def _candidates(self, colour: Colour, notes: Iterable[Placement]) -> list[Layer]:
        """Each is on a white disc that hides the player's own note beneath it."""
        discs = []
        signs = []
        for note in notes:
            middle, room = self._place(note)
            discs.append(disc(middle, room / 2))
            signs += glyph(self._symbols[note.digit - 1] if note.digit else self._slide.unknown, middle, 0.8 * room)
        return [Layer(WHITE, discs), Layer(colour, signs)]

    def _arrow(self, arrow: Arrow) -> list[Floats]:
        """It stops short of both candidates. Two that touch need none."""
        (start, room), (end, _) = self._place(arrow.start), self._place(arrow.end)
        length = float(np.linalg.norm(end - start))
        if length < 1.5 * room:
            return []
        gap = (end - start) / length * room / 2
        shaft = np.array([start + gap, end - gap])
        return [*(dashes(shaft) if arrow.dashed else [shaft]), arrow_head(shaft, _ARROW_HEAD)]

    def _digit(self, place: Placement) -> list[Layer]:
        middle = centre(place.index_in(self._columns), self._columns)
        symbol = self._symbols[place.digit - 1]
        return [
            Layer(WHITE, glyph(symbol, middle, _DIGIT_HEIGHT, spread=4)),
            Layer(BLUE, [*glyph(symbol, middle, _DIGIT_HEIGHT), square(middle, 0.47), square(middle, 0.43)]),
        ]
