"""The marks of a puzzle's rules, in one random style. A cell with only such a mark is blank."""

from collections.abc import Callable, Iterable

import cv2

from edge.vision.cells.labels import Trait
from edge.vision.types import Floats
from models.training.chance import Random, one_of, weighted
from models.training.fonts import FontSet
from models.training.pages.canvas import Canvas
from models.training.pages.marks import houses, lines, margin, other_rules
from models.training.pages.marks.cages import Cages
from models.training.pages.marks.sketch import Sketch

Sort = Callable[[Sketch], None]
# In the order of drawing. A sort of mark is drawn more often if it has more to be learnt.
IN_CELLS: dict[Sort, float] = {lines.thermometers: 4, lines.arrows: 4, other_rules.shapes: 3, other_rules.kakuro: 0.7}
ON_LINES: dict[Sort, float] = {
    other_rules.dots: 3.5,
    other_rules.signs: 3,
    other_rules.letters: 2,
    other_rules.bars: 2,
    other_rules.corner_dots: 1,
    margin.clues: 1,
}


class Marks:
    def __init__(self, rng: Random, canvas: Canvas, ink: Floats, font_set: FontSet) -> None:
        self._page = Sketch(rng, canvas, ink, font_set)
        self._cages = Cages(self._page) if canvas.content.rules.cages else None
        count = one_of(rng, (1, 1, 2, 2, 3)) if canvas.content.decorated else 0
        self._sorts = {weighted(rng, IN_CELLS | ON_LINES) for _ in range(count)}
        if other_rules.kakuro in self._sorts:
            self._sorts = {other_rules.kakuro}

    def shade(self) -> None:
        """What lies under an app's highlights."""
        if self._page.canvas.content.surrounded and margin.clues not in self._sorts:
            margin.surround(self._page)
        houses.tint_regions(self._page)
        if self._cages:
            self._cages.shade()
        houses.show_extra_houses(self._page)

    def draw(self, rule_grid: Callable[[], None]) -> None:
        """The rest. `rule_grid` draws the grid's own lines, which lie over some marks and under others."""
        are_under = other_rules.kakuro in self._sorts or self._page.chance(0.6)
        self._draw(IN_CELLS if are_under else ())
        if not (self._cages and self._cages.stand_alone):
            rule_grid()
        if self._cages:
            self._cages.outline()
        self._draw(ON_LINES if are_under else IN_CELLS | ON_LINES)
        if self._cages:
            self._cages.print_sums()

    def _draw(self, sorts: Iterable[Sort]) -> None:
        canvas = self._page.canvas
        for sort in filter(self._sorts.__contains__, sorts):
            before = canvas.image.copy()
            sort(self._page)
            change = cv2.cvtColor(cv2.absdiff(canvas.image, before), cv2.COLOR_BGR2GRAY)
            canvas.traits[canvas.by_cell(change).any(axis=(1, 3)).ravel(), Trait.MARKED] = 1
