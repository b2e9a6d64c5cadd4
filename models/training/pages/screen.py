"""A puzzle in an app or a terminal, with its selection, highlights and red clashes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from edge.vision.cells.labels import Ink
from edge.vision.types import Floats
from models.training import fonts
from models.training.chance import Random, one_of, some_of, weighted
from models.training.contents import Content
from models.training.pages import lines
from models.training.pages.canvas import CENTRE, Canvas, mixed
from models.training.pages.lettering import Notes, Type, random_type
from models.training.pages.marks import Marks
from models.training.pages.themes import BLACK, WHITE, coloured, legible, random_theme
from models.training.writers import Typeface


class Screen:
    """Draws one screenshot, in one random theme, on `canvas`. Its cells are to be stretched to `aspect`."""

    def __init__(self, rng: Random, content: Content, font_set: fonts.FontSet, pitch_px: int) -> None:
        self._rng = rng
        self._content = content
        self._font_set = font_set
        self.theme = random_theme(rng)
        while not any(content.givens) and self.theme.entry is not self.theme.accent and rng.random() < 0.9:
            self.theme = random_theme(rng)  # With no givens beside them, most apps colour the entries.
        self.canvas = Canvas(content, self.theme.paper, pitch_px)
        self._terminal = rng.random() < 0.15
        self.aspect = 1.0
        font = fonts.pick(rng, font_set, "script" if rng.random() < 0.05 else "print")
        self.type = random_type(rng, self.canvas, font, rng.triangular(0.27, 0.48, 0.8))
        if self._terminal:
            self.aspect = one_of(rng, (0.55, 0.8, 1, 1, 1.1, 1.5))
            size = rng.uniform(0.5, 0.7) if self.aspect < 0.7 else 0.15 + 0.47 * rng.random() ** 1.6
            self.type = replace(self.type, size=size, stretch=1 / self.aspect)
        self.type_size = self.type.size
        self._tiled = not self._terminal and rng.random() < 0.18
        self._inset = rng.uniform(0.02, 0.08) if self._tiled else 0
        self._rounding = one_of(rng, (0, 0.2, 0.35, 0.5, 1)) if self._tiled else 0
        self._digits = content.digits
        self._colours = {cell: self.theme.given if content.givens[cell] else self.theme.entry for cell in self._filled}
        self._bold: set[int] = set()
        self._frames: list[tuple[int, Floats]] = []

    @property
    def _filled(self) -> list[int]:
        return [cell for cell, digit in enumerate(self._digits) if digit]

    def draw(self) -> None:
        rng, canvas = self._rng, self.canvas
        marks = Marks(rng, canvas, self.theme.plain, self._font_set)
        self._shade(marks)
        selected = self._selected() if rng.random() < 0.7 else None
        is_alike = rng.random() < 0.2  # Whether the selected digit's copies get the tint of its houses.
        if selected is not None:
            self._highlight_houses(selected, is_alike)
        if selected is not None and not is_alike and rng.random() < 0.6:
            self._highlight_digit(self._digits[selected])
        elif rng.random() < 0.12:  # The digit was picked on the keypad.
            self._highlight_digit(int(rng.integers(canvas.layout.size)) + 1)
        self._mark_errors()
        if selected is not None:
            self._select(selected)
        marks.draw(self._rule)
        for cell, colour in self._frames:
            canvas.outline(cell, colour, int(rng.integers(1, 4)), int(rng.integers(4)))
        self._set_digits()
        self._fill_blanks()

    def _fill(self, cells: Sequence[int], colour: Floats, share: float) -> None:
        """Either over what is there, which then shows through, or instead of it."""
        rng, canvas = self._rng, self.canvas
        covers = rng.random() < 0.5
        inset, rounding = self._inset, self._rounding
        if not self._tiled and len(cells) < len(self._digits) / 6 and rng.random() < 0.15:
            inset, rounding = rng.uniform(0.03, 0.1), one_of(rng, (0.3, 1))
        for cell in cells:
            under = self.theme.paper if covers else canvas.backs[cell]
            canvas.fill([cell], mixed(under, colour, share), inset, rounding)

    def _shade(self, marks: Marks) -> None:
        rng, canvas, theme = self._rng, self.canvas, self.theme
        rules = self._content.rules
        cells = canvas.layout.cells
        if self._tiled:
            canvas.rectangle((0, 0), canvas.image.shape[1::-1], mixed(theme.paper, theme.plain, rng.uniform(0.06, 0.4)))
            canvas.fill(cells, theme.paper, self._inset, self._rounding)
        may_tint_boxes = rules.box and not (rules.houses_of_role("extra") or self._content.unboxed)
        if may_tint_boxes and rng.random() < 0.17:
            shade = one_of(rng, (theme.plain, theme.accent))
            self._fill(canvas.every_other_box(rng.integers(2)), shade, rng.uniform(0.05, 0.27))
            canvas.note_regions()
        elif may_tint_boxes and rng.random() < 0.04:
            for house in rules.houses_of_role("region"):
                self._fill(house.cells, coloured(rng, theme.dark), 0.2)
            canvas.note_regions()
        marks.shade()
        if "colour" not in theme.cues and rng.random() < 0.08:
            inks = [coloured(rng, theme.dark) for _ in range(canvas.layout.size + 1)]
            self._colours = {cell: inks[self._digits[cell]] for cell in self._filled}
        if "shade" in theme.cues:
            given = self._content.givens
            groups = ([cell for cell in cells if given[cell]], [cell for cell in cells if self._content.entries[cell]])
            colour = one_of(rng, (theme.plain, theme.plain, theme.accent, BLACK if theme.dark else theme.plain))
            share = rng.uniform(0.4, 0.8) if colour is BLACK else rng.uniform(0.045, 0.25)
            shaded = groups[weighted(rng, {0: 9, 1: 1})]
            if not self._tiled and rng.random() < 0.15:
                canvas.fill(shaded, mixed(theme.paper, colour, share), rng.uniform(0.04, 0.1), one_of(rng, (0.3, 1)))
            else:
                self._fill(shaded, colour, share)

    def _selected(self) -> int:
        """Most often the cell that was last played, or one that is marked as wrong."""
        content = self._content
        entries = [cell for cell, digit in enumerate(content.entries) if digit]
        groups = [
            sorted(content.mistakes),
            entries,
            content.blanks,
            self._filled,
            content.rules.conflicts(content.givens),
        ]
        weights = {number: weight * bool(groups[number]) for number, weight in enumerate((5, 3, 3, 3, 5))}
        return one_of(self._rng, groups[weighted(self._rng, weights)])

    def _highlight_houses(self, selected: int, with_copies: bool) -> None:
        rng, theme = self._rng, self.theme
        if with_copies or rng.random() < 0.5:
            roles = one_of(rng, (("row", "column"), ("row", "column", "region")))
            copies = {cell for cell in self._filled if with_copies and self._digits[cell] == self._digits[selected]}
            centres = {selected} | (copies if rng.random() < 0.15 else set())
            houses = [each for each in self._content.rules.houses if centres & set(each.cells) and each.role in roles]
            cells = sorted(copies.union(*(house.cells for house in houses)))
            if (draw := rng.random()) < 0.14:  # Only the filled cells are lit, or only the empty ones.
                cells = [cell for cell in cells if bool(self._digits[cell]) == (draw < 0.08)]
            share = rng.triangular(0.04, 0.1, 0.4) if rng.random() < 0.8 else rng.uniform(0.35, 0.7)
            self._fill(cells, one_of(rng, (theme.accent, coloured(rng, theme.dark), theme.plain)), share)
            if share > 0.4 and rng.random() < 0.5:
                self._colours |= dict.fromkeys(cells, theme.paper)

    def _highlight_digit(self, digit: int) -> None:
        rng, theme = self._rng, self.theme
        same = [cell for cell in self._filled if self._digits[cell] == digit]
        way = weighted(rng, {"tint": 12, "solid": 3, "ink": 3, "tint and ink": 1, "bold": 1, "frame": 1})
        colour = (theme.accent, coloured(rng, theme.dark), theme.plain)[weighted(rng, {0: 5, 1: 4, 2: 1})]
        self._emphasise(same, way, colour)

    def _emphasise(self, cells: Sequence[int], way: str, colour: Floats) -> None:
        rng = self._rng
        if way in ("tint", "tint and ink"):
            self._fill(cells, colour, rng.uniform(0.15, 0.55))
        if way == "solid":
            self._fill(cells, colour, rng.uniform(0.7, 1))
            if rng.random() < 0.75:
                self._colours |= dict.fromkeys(cells, one_of(rng, (WHITE, self.theme.paper)))
        if way in ("ink", "tint and ink"):
            self._colours |= dict.fromkeys(cells, colour)
        if way == "bold":
            self._bold.update(cells)
        if way == "frame":
            self._frames += [(cell, colour) for cell in cells]

    def _mark_errors(self) -> None:
        """Apps mark wrong entries, or all that clash, givens too; and misprinted givens clash like any others."""
        rng, content = self._rng, self._content
        if rng.random() < 0.2:
            return
        clashing = content.rules.conflicts(self._digits)
        if len(clashing) > len(self._digits) / 5:
            clashing = []
        wrong = {cell for cell in clashing if content.entries[cell]}
        if rng.random() < 0.5:
            wrong = set(content.mistakes) or wrong
        ways = {"ink": 9, "tint": 3, "tint and ink": 4, "solid": 2, "frame": 1}
        way = weighted(rng, ways)
        if rng.random() < 0.6:
            others = [cell for cell in clashing if cell not in wrong]
            self._emphasise(others, way if rng.random() < 0.6 else weighted(rng, ways), self.theme.red)
        if not clashing or rng.random() < 0.93:
            self._emphasise(sorted(wrong), way, self.theme.red)

    def _select(self, selected: int) -> None:
        rng, theme = self._rng, self.theme
        colour = (theme.accent, coloured(rng, theme.dark), theme.red, theme.plain)[
            weighted(rng, {0: 12, 1: 4, 2: 2, 3: 2})
        ]
        self._emphasise([selected], weighted(rng, {"tint": 9, "solid": 6, "frame": 4, "tint and ink": 1}), colour)

    def _rule(self) -> None:
        rng, theme = self._rng, self.theme
        ink = theme.plain if rng.random() < 0.8 else theme.accent
        strength = rng.uniform(0.35, 1)
        thin = mixed(theme.paper, ink, strength * rng.uniform(0.15, 0.8))
        heavy = mixed(theme.paper, ink, strength)
        if self._tiled:
            if rng.random() < 0.6 or self._content.rules.box is None:
                lines.rule_grid(rng, self.canvas, thin, heavy, "missing")
            return
        styles = (
            {"solid": 4, "dotted": 2, "missing": 4}
            if self._terminal
            else {"solid": 30, "dotted": 1, "trimmed": 2, "missing": 1}
        )
        if theme.dark and theme.paper.max() > 35 and rng.random() < 0.2:
            thin, heavy = theme.paper * 0.4, BLACK
        lines.rule_grid(rng, self.canvas, thin, heavy, weighted(rng, styles))

    def _types(self) -> tuple[Type, Type]:
        """The givens' and the entries'."""
        rng, cues = self._rng, self.theme.cues
        given = entry = self.type
        if "font" in cues:
            entry = replace(entry, face=Typeface(fonts.pick(rng, self._font_set, one_of(rng, ("print", "script")))))
        if "size" in cues:
            entry = replace(entry, size=entry.size * one_of(rng, (0.72, 0.8, 0.87, 1.13)))
        if "weight" in cues and rng.random() < 0.88:
            given = self._bolder(given)
        elif "weight" in cues:
            entry = self._bolder(entry)
        return given, entry

    def _bolder(self, plain: Type) -> Type:
        face = Typeface(plain.face.path, plain.face.bolder_px + int(self._rng.integers(2, 6)))
        return replace(plain, face=face, stretch=plain.stretch * self._rng.uniform(0.97, 1.06))

    def _set_digits(self) -> None:
        rng, content = self._rng, self._content
        given, entry = self._types()
        if rng.random() < 0.08:
            hinted = some_of(rng, [cell for cell in self._filled if content.entries[cell]], 0.25)
            self._colours |= dict.fromkeys(hinted, coloured(rng, self.theme.dark))
        bold = self._bolder(given)
        for cell in self._filled:
            face = bold if cell in self._bold else given if content.givens[cell] else entry
            face.set_digit(self.canvas, self._digits[cell], cell, legible(self._colours[cell], self.canvas.backs[cell]))

    def _fill_blanks(self) -> None:
        """With notes, or the dots and dashes that terminals show."""
        rng, canvas, theme = self._rng, self.canvas, self.theme
        notes = Notes(rng, canvas, True, self.type.size * (1.4 if self._terminal else 1))  # A terminal has one size.
        small = Type(self.type.face, notes.size, self.type.stretch)
        colour = mixed(theme.paper, one_of(rng, (theme.plain, theme.entry, theme.accent)), rng.uniform(0.45, 1))
        filler = one_of(rng, ("", ".", ".", "-", "_")) if self._terminal else ""
        for cell in self._content.blanks:
            if cell in self._content.notes:
                canvas.inks[cell] = Ink.NOTES
                for digit, shift in notes.places():
                    small.put(canvas, canvas.layout.symbol(digit), cell, shift, colour)
            elif filler:
                mask, drop = self.type.mask(canvas, filler)
                canvas.stamp(mask, cell, np.array([0, drop]) if self.aspect != 1 else CENTRE, colour)
