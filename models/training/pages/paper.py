"""A puzzle on paper: printed as a newspaper or a book might, or copied out by hand; and played with pen or pencil."""

from pathlib import Path

import cv2
import numpy as np

from edge.vision.cells.labels import Ink, Style, Trait
from edge.vision.types import Floats
from models.training import fonts
from models.training.chance import Random, one_of, some_of, weighted
from models.training.contents import Content
from models.training.pages import dirt, lines, strikes
from models.training.pages.canvas import CENTRE, Canvas, mixed, random_hue
from models.training.pages.lettering import Notes, Pen, random_type
from models.training.pages.marks import Marks
from models.training.writers import Hand

PENS = {
    "pencil": (100, 100, 100),
    "black": (35, 32, 32),
    "blue": (175, 70, 40),
    "light blue": (215, 125, 50),
    "navy": (115, 45, 35),
    "red": (55, 50, 205),
    "green": (70, 125, 35),
    "purple": (150, 50, 120),
}
NEAT_SHARE = 0.2  # Of the printed pages: the player writes in the colour and at about the size of the print.
MENDING_SHARE = 0.4  # Of the pages: the player strikes mistakes out.
RINGED_SHARE = 0.06  # Of the cells, on the pages of a player who draws rings.
PEN_SHARES = dict(zip(PENS, (30, 20, 22, 6, 9, 8, 3, 2), strict=True))


def _varied(rng: Random, colour: tuple[float, ...], level: float, tint: float) -> Floats:
    return np.clip(colour + rng.normal(0, tint, 3) + rng.uniform(-level, level), 0, 255)


class Paper:
    """Draws one page, in one random style, on `canvas`."""

    def __init__(self, rng: Random, content: Content, font_set: fonts.FontSet, mnist: Path | None, pitch_px: int):
        self._rng = rng
        self._font_set = font_set
        self._mnist = mnist
        self.canvas = Canvas(content, _varied(rng, (230, 232, 234), 28, one_of(rng, (0, 5, 10))), pitch_px)
        self._ink = _varied(rng, (32, 32, 32), 36, 4)
        font = fonts.pick(rng, font_set, "script" if rng.random() < 0.16 else "print")
        size = rng.uniform(0.48, 0.8) if rng.random() < 0.78 else rng.uniform(0.28, 0.5)
        self.type = random_type(rng, self.canvas, font, size)
        self.type_size = self.type.size

    def print_puzzle(self) -> None:
        rng, canvas = self._rng, self.canvas
        colour = self._pen_colour(but=("pencil", "black"))[1] if rng.random() < 0.12 else self._ink
        line = colour if rng.random() < 0.4 else self._ink
        shaded = self._shade()
        marks = Marks(rng, canvas, self._ink, self._font_set)
        marks.shade()
        self._show_through()
        thin = mixed(canvas.paper, line, rng.uniform(0.15, 1) ** 0.6)
        style = weighted(rng, {"solid": 19, "dotted": 1})
        marks.draw(lambda: lines.rule_grid(rng, canvas, canvas.paper if shaded else thin, line, style))
        for cell, digit in enumerate(canvas.content.givens):
            if digit:
                self.type.set_digit(canvas, digit, cell, colour)
        pens = [self._pen() for _ in range(weighted(rng, {1: 6, 2: 1}))]
        if (draw := rng.random()) < NEAT_SHARE:
            pens[0].imitate(self.type.size, colour)
        elif draw < NEAT_SHARE + 0.1:
            pens[0].colour = _varied(rng, tuple(colour), 15, 8)
        self._play(pens)

    def copy_puzzle(self) -> None:
        """The player then takes another pen: with the same one, nobody could tell the entries from the givens."""
        rng, canvas = self._rng, self.canvas
        name, colour = self._pen_colour()
        hand = Hand(rng, self._font_set, self._mnist)
        setter = Pen(rng, hand, colour)
        self.type_size = setter.size
        marks = Marks(rng, canvas, colour, self._font_set)
        marks.shade()
        marks.draw(lambda: self._rule_a_copy(colour))
        for cell, digit in enumerate(canvas.content.givens):
            if digit:
                setter.write_digit(canvas, digit, cell)
        unlike = (name, "pencil", "black") if name == "pencil" else (name, "black", "navy")
        player = Pen(rng, hand, self._pen_colour(but=(*unlike, "blue" if "blue" in name else name))[1])
        player.size = setter.size * rng.uniform(0.8, 1.05)
        self._play([player])

    def _rule_a_copy(self, colour: Floats) -> None:
        rng, canvas = self._rng, self.canvas
        if on_squares := rng.random() < 0.4:
            lines.square_the_paper(rng, canvas, mixed(canvas.paper, np.array([150, 110, 90]), rng.uniform(0.15, 0.6)))
        if on_squares or rng.random() < 0.55:
            lines.draw_by_hand(rng, canvas, mixed(canvas.paper, one_of(rng, (colour, self._ink)), 0.8), on_squares)
        else:
            lines.rule_grid(rng, canvas, mixed(canvas.paper, self._ink, rng.uniform(0.4, 1)), self._ink)

    def _pen_colour(self, but: tuple[str, ...] = ()) -> tuple[str, Floats]:
        name = weighted(self._rng, {name: share for name, share in PEN_SHARES.items() if name not in but})
        grey = name in ("pencil", "black")
        return name, _varied(self._rng, PENS[name], 40 if name == "pencil" else 25, 3 if grey else 10)

    def _pen(self) -> Pen:
        return Pen(self._rng, Hand(self._rng, self._font_set, self._mnist), self._pen_colour()[1])

    def _shade(self) -> bool:
        """A publisher's decoration. Says whether it covers every cell, so that white lines show on it."""
        rng, canvas = self._rng, self.canvas
        rules = canvas.content.rules
        if rules.box is None or rules.houses_of_role("extra") or canvas.content.unboxed:
            return False
        cells = canvas.layout.cells
        pattern = weighted(rng, {"none": 72, "boxes": 14, "givens": 7, "some": 3, "all": 4})
        shaded = {
            "none": [],
            "boxes": canvas.every_other_box(rng.integers(2)),
            "givens": [cell for cell in cells if canvas.content.givens[cell]],
            "some": some_of(rng, cells, 0.2),
            "all": list(cells),
        }
        tint = random_hue(rng, one_of(rng, (0, rng.uniform(0.1, 0.45))), rng.uniform(170, 245))
        canvas.fill(shaded[pattern], canvas.paper * tint / 255)
        if pattern == "boxes":
            canvas.note_regions()
        elif pattern == "some":
            canvas.traits[shaded[pattern], Trait.SHADED] = 1
        return pattern == "all"

    def _show_through(self) -> None:
        """The back of the sheet, mirrored; or the next sheet, which is not."""
        rng, canvas = self._rng, self.canvas
        if rng.random() > 0.3:
            return
        shift = rng.normal(0, one_of(rng, (0.05, 0.3)), 2).clip(-0.4, 0.4)
        opacity = rng.uniform(0.03, 0.22)
        step = one_of(rng, (-1, -1, -1, 1))
        characters = one_of(rng, ("123456789", "123456789", "aehkmnrstwAEHMRT"))
        soft = int(rng.integers(2, 5))
        masks = [cv2.blur(np.pad(self.type.mask(canvas, each)[0][:, ::step], 2), (soft, soft)) for each in characters]
        for cell in some_of(rng, canvas.layout.cells, 0.42):
            canvas.stamp(one_of(rng, masks), cell, shift, self._ink, opacity * (1 if step < 0 else 0.5))

    def _play(self, pens: list[Pen]) -> None:
        rng, canvas = self._rng, self.canvas
        content = canvas.content
        notes = Notes(rng, canvas, False, pens[0].size)
        free = [cell for cell in canvas.layout.cells if not content.givens[cell]]
        if rng.random() < 0.28:
            for cell in some_of(rng, free, 0.15 if any(content.entries) else rng.uniform(0.1, 1)):
                rubbed_out = str(rng.integers(1, 10))
                pens[0].put(canvas, rubbed_out, cell, pens[0].size, rng.normal(0, 0.1, 2), rng.uniform(0.04, 0.17))
        is_mender = any(content.entries) and rng.random() < MENDING_SHARE
        struck = some_of(rng, free, content.struck_share or (rng.uniform(0.03, 0.3) if is_mender else 0))
        for cell in free:
            pen = one_of(rng, pens)
            if cell in struck and (content.entries[cell] or rng.random() < 0.2):
                self._mend(pen, cell)
            elif digit := content.entries[cell]:
                pen.write_digit(canvas, digit, cell)
                self._leave_a_note(pen, cell)
            elif cell in content.notes:
                canvas.inks[cell] = Ink.NOTES
                if rng.random() < 0.04:
                    pen.scribble(canvas, cell, rng.uniform(0.3, 0.7), CENTRE)
                    continue
                for digit, shift in notes.places():
                    pen.put(canvas, canvas.layout.symbol(digit), cell, notes.size, shift + rng.normal(0, 0.025, 2))
        for cell in some_of(rng, free, RINGED_SHARE if any(content.entries) and rng.random() < 0.15 else 0):
            pens[0].ring(canvas, cell)
        if rng.random() < 0.35:
            dirt.blemish(rng, canvas.image, canvas.pitch_px)

    def _mend(self, pen: Pen, cell: int) -> None:
        """Writes some digit and strikes it out. The cell's entry, if it has one, goes beside it."""
        canvas = self.canvas
        digit = canvas.content.entries[cell]
        pen.write_digit(canvas, strikes.other_digit(self._rng, digit, canvas.layout.size), cell)
        size, *shift = canvas.styles[cell, [Style.HEIGHT, Style.ACROSS, Style.DOWN]]
        pen.strike_out(canvas, cell, size, np.array(shift))
        if digit:
            pen.write_beside(canvas, digit, cell, size)

    def _leave_a_note(self, pen: Pen, cell: int) -> None:
        """Beside the digit that settled it, and perhaps struck out."""
        rng = self._rng
        if (draw := rng.random()) < (0.15 if self.canvas.content.notes else 0.02):
            corner = rng.choice([-0.33, 0.33], 2)
            if draw < 0.02:
                pen.scribble(self.canvas, cell, rng.uniform(0.2, 0.35), corner)
            else:
                pen.put(self.canvas, str(rng.integers(1, 10)), cell, 0.22, corner)
