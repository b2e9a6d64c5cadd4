"""Draws cages and their sums. Each part of a style is chosen independently of the others."""

from dataclasses import replace

import numpy as np

from edge.vision.cells.labels import Trait
from edge.vision.markings.labels import Corner, Mark
from edge.vision.types import Floats
from models.training.chance import one_of, some_of, weighted
from models.training.contents import random_sum
from models.training.pages import lines
from models.training.pages.marks.houses import tints
from models.training.pages.marks.outlines import labelled, outline
from models.training.pages.marks.sketch import Ruler, Sketch

INSET_STYLES = {"dashed": 44, "solid": 14}
STYLES = INSET_STYLES | {"on the lines": 7, "patches": 4, "heavy": 12, "alone": 9, "tints": 15}
SIGNS = "+-\N{MULTIPLICATION SIGN}\N{DIVISION SIGN}x/"


class Cages:
    def __init__(self, page: Sketch) -> None:
        self._page = page
        self._cages = page.canvas.content.rules.cages
        self._labels = labelled(page, [cage.cells for cage in self._cages])
        self._style = weighted(page.rng, STYLES if self._labels.all() else INSET_STYLES)
        inset = page.rng.uniform(0.035, 0.11) if page.chance(0.8) else page.rng.uniform(0.1, 0.17)
        self._inset = inset if self._style in (*INSET_STYLES, "patches") else 0
        page.canvas.note_borders(self._labels.ravel().tolist(), Trait.CAGE_BELOW, Trait.CAGE_RIGHT)
        page.canvas.traits[self._labels.ravel() > 0, Trait.MARKED] = 1

    @property
    def stand_alone(self) -> bool:
        """Whether their borders are the only plain lines on the page."""
        return self._style == "alone"

    def shade(self) -> None:
        page = self._page
        if self._style not in ("tints", "patches") and page.chance(0.78):
            return
        groups = [cage.cells for cage in self._cages]
        colours = tints(page, groups, self._style == "tints" or page.chance(0.7))
        for cells, colour in zip(groups, colours, strict=True):
            if self._style == "patches":
                self._patch(cells, page.tone(0.1, 0.4))
            else:
                page.canvas.fill(cells, colour)

    def _patch(self, cells: tuple[int, ...], colour: Floats) -> None:
        """With bare paper between it and the next cage."""
        page, inset = self._page, self._inset
        page.canvas.fill(cells, colour, inset)
        for y, x in map(page.canvas.layout.place, cells):
            for across, down in ((1, 0), (0, 1), (1, 1)):
                block = self._labels[y : y + down + 1, x : x + across + 1]
                if block.shape != (down + 1, across + 1):
                    continue
                if (block == self._labels[y, x]).all():
                    page.fill((x + inset, y + inset), (x + across + 1 - inset, y + down + 1 - inset), colour)
                elif across != down:
                    page.label((x + 0.5 + across / 2, y + 0.5 + down / 2), Mark.CAGE_LINE)

    def outline(self) -> None:
        page, rng, canvas = self._page, self._page.rng, self._page.canvas
        if self._style in INSET_STYLES:
            ruler = self._inset_ruler()
            outline(page, self._labels, ruler, max(self._inset, (canvas.heavy_px / page.pitch + ruler.width) / 2))
        elif self._style == "on the lines":
            ruler = Ruler(page.tone(0.55), rng.uniform(0.025, 0.06), rng.uniform(0.04, 0.18), rng.uniform(0.04, 0.12))
            outline(page, self._labels, ruler, one_of(rng, (0, ruler.width / 2)))
        elif self._style in ("heavy", "alone"):
            if self.stand_alone:
                faint = (lines.cell_lines(canvas.layout), lines.borders(canvas.layout, canvas.content.rules.regions))
                for runs in some_of(rng, faint, 0.7):
                    dash_px = one_of(rng, (0, 3, 6))
                    lines.rule(canvas, runs, page.tone(0.05, 0.4 if dash_px else 0.22), 1, dash_px)
            width = rng.uniform(0.012, 0.05) if self.stand_alone else rng.uniform(0.04, 0.11)
            runs = lines.borders(canvas.layout, tuple(self._labels.ravel().tolist()))
            colour = page.tone(0.4) if page.chance(0.4) else page.ink
            lines.rule(canvas, runs, colour, max(1, round(width * page.pitch)))

    def _inset_ruler(self) -> Ruler:
        page, rng = self._page, self._page.rng
        width = rng.uniform(0.008, 0.028) if page.chance(0.75) else rng.uniform(0.025, 0.05)
        ruler = Ruler(page.grey(0.25, 0.6) if page.chance(0.4) else page.grey(0.6), width)
        if self._style == "solid":
            return ruler
        if page.chance(0.35):
            return replace(ruler, dash=width, gap=width * rng.uniform(1, 2.5))
        dash = rng.uniform(0.03, 0.1) if page.chance(0.7) else rng.uniform(0.1, 0.22)
        return replace(ruler, dash=dash, gap=min(dash * rng.uniform(0.4, 1.3), 0.14))

    def print_sums(self) -> None:
        """Or a KenKen's clues."""
        page, rng, canvas = self._page, self._page.rng, self._page.canvas
        has_signs = page.chance(0.4 if self._style == "heavy" else 0.01)
        height = max(rng.uniform(0.11, 0.24) if page.chance(0.75) else rng.uniform(0.22, 0.33), 6 / page.pitch)
        face = page.type(height)
        is_cleared, is_tagged = page.chance(0.55), page.chance(0.04)
        if is_cleared or page.chance(0.3):
            offset = rng.uniform(0.01, 0.08 + 0.6 * self._inset) + rng.uniform(0, 0.05, 2)
        else:
            offset = self._inset + rng.uniform(0.015, 0.07) + rng.uniform(0, 0.04, 2)
        offset = np.minimum(offset, (0.24, 0.46 - height))
        colour = page.grey(0.35) if page.chance(0.4) else page.ink
        spare = rng.uniform(0, 0.04)
        indent = 0.35 * height * page.chance(0.15)  # A sum that is centred in a box starts further in if it is short.
        strays = {cell: random_sum(rng) for cell in some_of(rng, canvas.layout.cells, canvas.content.stray_sums)}
        for cell, total in (strays | self._sums()).items():
            sign = one_of(rng, SIGNS) if has_signs and page.chance(0.85) else ""
            canvas.corners[cell] = Corner.OPERATION if sign else Corner.SUM, total
            mask = face.mask(f"{total}{sign}")
            corner = np.array(canvas.layout.place(cell)[::-1])
            start = corner + offset + (indent * (total < 10), 0)
            if is_cleared or is_tagged:
                end = start + np.array(mask.shape[::-1]) / page.pitch + spare
                page.fill(np.maximum(start - spare, corner + 0.02), end, colour if is_tagged else canvas.backs[cell])
            page.stamp(mask, start, page.paper if is_tagged else colour, centred=False)

    def _sums(self) -> dict[int, int]:
        """By the cell that shows each. Many setters print none beside a given that has a cage to itself."""
        givens, spares_givens = self._page.canvas.content.givens, self._page.chance(0.7)
        bare = [cage for cage in self._cages if spares_givens and len(cage.cells) == 1 and givens[cage.cells[0]]]
        return {min(cage.cells): cage.total for cage in self._cages if cage not in bare}
