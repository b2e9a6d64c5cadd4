"""Labelled tiles from photos: every folder under the data folder that has a labels.jsonl."""

import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from edge.contract.grid import BLANK, GAP, USUAL_SIZE
from edge.puzzle.variants import rules_for
from edge.vision.cells.labels import GLYPHS, Ink, Style, Trait
from edge.vision.flatten import flat_crossings, flatten, grey_of
from edge.vision.locate.lattice import Lattice, grid_within
from edge.vision.locate.levels import Pyramid
from edge.vision.locate.parameters import GOOD_SUPPORT
from edge.vision.locate.snapping import snapped
from edge.vision.types import Floats, Image
from models.training import camera
from models.training.chance import Random, one_of, some_of
from models.training.contents import Content
from models.training.examples import NONE, Examples, Truth, harvest
from models.training.fonts import FontSet
from models.training.pages import cover_cell
from models.training.pages.canvas import CENTRE, Canvas
from models.training.pages.lettering import Pen
from models.training.pages.strikes import other_digit
from models.training.writers import Hand

FIT_ROUNDS = 3  # A bent page is far from the flat grid within its labelled corners.
VARIANTS = 24  # Of each training photo. A screenshot has half as many.
WRITTEN_ON_SHARE = 0.3  # Of a photo's.
COVERED_SHARE = 0.25  # The same. Without these, the networks learn that nothing is ever hidden on real paper.
PRINT_SIZE = 0.55  # The usual heights of symbols in photos, in cells.
WRITING_SIZE = 0.68
Label = dict[str, Any]
Sheet = tuple[Image, Floats, Label]  # A photo, its grid's crossings, and what its cells hold.


def _marks(grid: str | list[str]) -> list[str]:
    """From rows as a result's `grids` has them, or from one character a cell with 0 for a blank."""
    return list(grid.replace("0", BLANK)) if isinstance(grid, str) else " ".join(grid).split()


def sheets(data: Path, split: str, part: slice = slice(None)) -> Iterator[Sheet]:
    """The photos with this `"split"`, and no others; in this `part` of each listing."""
    for listing in sorted(data.rglob("labels.jsonl")):
        for label in map(json.loads, listing.read_text().splitlines()[part]):
            if label.get("split") != split or not {"corners", "givens", "digits"} <= label.keys():
                continue
            if (image := cv2.imread(str(listing.parent / label["image"]))) is None:
                raise SystemExit(f"{listing} names {label['image']}, which cannot be opened")
            side = math.isqrt(len(_marks(label["digits"])))
            guess = grid_within(np.array(label["corners"], np.float32), side)
            if label.get("flat"):
                yield image, guess, label
                continue
            pyramid = Pyramid(grey_of(image))
            grid = Lattice(guess, 0)
            for _ in range(FIT_ROUNDS):
                grid = snapped(pyramid, grid)
            if grid.support > GOOD_SUPPORT:
                yield image, grid.crossings, label


def truth_of(label: Label) -> tuple[Truth, frozenset[int]]:
    """And the gaps. A given counts as print, and an entry as handwriting unless it is on a screen."""
    marks = _marks(label["digits"])
    glyphs = np.array([GLYPHS.index(mark) if mark in GLYPHS else NONE for mark in marks])
    is_screen = label.get("screen", False)
    given = np.isin(_marks(label["givens"]), GLYPHS)
    inks = np.where(glyphs == NONE, Ink.BLANK, np.where(given | is_screen, Ink.PRINT, Ink.HAND))
    inks[[cell for cell in label.get("notes", []) if glyphs[cell] == NONE]] = Ink.NOTES
    inks[label.get("skip", [])] = NONE
    glyphs[label.get("skip", [])] = NONE
    gaps = frozenset(place for place, mark in enumerate(marks) if mark == GAP)
    styles = np.full((len(marks), len(Style)), np.nan)
    writers = np.where((glyphs == NONE) | is_screen, NONE, given)
    traits = np.full((len(marks), len(Trait)), NONE, np.int8)
    if label.get("kind") == "classic" and len(marks) == USUAL_SIZE**2:
        rules = rules_for()
        canvas = Canvas(Content(rules, rules.layout.blank), np.zeros(3), 1)
        canvas.note_regions()
        traits = canvas.traits
    traits[:, Trait.GIVEN] = given
    return Truth(glyphs, inks, traits, styles, writers, np.zeros(len(marks), bool)), gaps


def spoiled(
    chosen: Iterable[Sheet], mnist: Path | None = None, fonts: FontSet = "seen", seed: int = 0
) -> Iterator[Examples]:
    """Each in several ways, to train on."""
    rng = np.random.default_rng(seed)
    for image, crossings, label in chosen:
        truth, gaps = truth_of(label)
        is_screen = label.get("screen", False)
        for _ in range(VARIANTS // (1 + is_screen)):
            is_written_on = rng.random() < WRITTEN_ON_SHARE and not is_screen
            pitch = int(rng.uniform(36, 56) if is_written_on else rng.uniform(24, 48))
            flat, at = straight_on(image, crossings, pitch)
            seen = written_on(rng, flat, pitch, truth, mnist, fonts) if is_written_on else truth
            if rng.random() < COVERED_SHARE and not is_screen:
                seen = _covered(rng, flat, pitch, seen)
            harm = max(0, rng.uniform(-1 if is_screen else -0.3, 0.45))
            yield harvest(rng, camera.degrade(rng, flat, at, harm), at, seen, gaps, screen=is_screen)


def straight_on(image: Image, crossings: Floats, pitch: int) -> tuple[Image, Floats]:
    """The grid with a cell's width round it, and its crossings."""
    side = len(crossings) - 1
    return flatten(image, crossings, pitch, pitch), (flat_crossings(side, side) + 1) * pitch - 0.5


def canvas_on(flat: Image, pitch: int) -> Canvas:
    """One that draws on a 9 x 9 as `straight_on` gives it."""
    rules = rules_for()
    canvas = Canvas(Content(rules, rules.layout.blank), np.zeros(3), pitch)
    canvas.image = flat
    return canvas


def _covered(rng: Random, flat: Image, pitch: int, truth: Truth) -> Truth:
    """Lays one to three things on a 9 x 9 in the picture."""
    if len(truth.inks) != USUAL_SIZE**2:
        return truth
    canvas = canvas_on(flat, pitch)
    for cell in rng.integers(len(truth.inks), size=rng.integers(1, 4)).tolist():
        cover_cell(rng, canvas, cell, PRINT_SIZE)
    is_hidden = canvas.inks == Ink.OTHER
    return replace(
        truth,
        glyphs=np.where(is_hidden, NONE, truth.glyphs),
        inks=np.where(is_hidden, Ink.OTHER, truth.inks),
        writers=np.where(is_hidden, NONE, truth.writers),
        mended=truth.mended & ~is_hidden,
    )


def written_on(
    rng: Random, flat: Image, pitch: int, truth: Truth, mnist: Path | None, fonts: FontSet, mended_share: float = 0.15
) -> Truth:
    """Mends some entries of a 9 x 9 in the picture; or, if it has none, adds some that imitate its print."""
    if len(truth.inks) != USUAL_SIZE**2:
        return truth
    canvas = canvas_on(flat, pitch)
    pen = Pen(rng, Hand(rng, fonts, mnist), np.percentile(flat[pitch:-pitch, pitch:-pitch], 2, axis=(0, 1)))
    entries = np.flatnonzero(truth.inks == Ink.HAND).tolist()
    blanks = np.flatnonzero(truth.inks == Ink.BLANK).tolist()
    cells = some_of(rng, entries, mended_share) if entries else some_of(rng, blanks, one_of(rng, (0.04, 0.15, 0.6)))
    if not entries:
        pen.imitate(PRINT_SIZE, pen.colour)
    new = replace(truth, **{name: array.copy() for name, array in vars(truth).items()})
    for cell in cells:
        digit = other_digit(rng, int(GLYPHS[truth.glyphs[cell]]) if entries else 0, USUAL_SIZE)
        if entries:
            pen.strike_out(canvas, cell, WRITING_SIZE, CENTRE)
            pen.write_beside(canvas, digit, cell, WRITING_SIZE)
        else:
            pen.write_digit(canvas, digit, cell)
        new.glyphs[cell] = GLYPHS.index(str(digit))
    for name in ("inks", "styles", "writers", "mended"):
        getattr(new, name)[cells] = getattr(canvas, name)[cells]
    return new


def as_scanned(chosen: Iterable[Sheet]) -> Iterator[Examples]:
    """Cut as a scan cuts them, to be scored."""
    for image, crossings, label in chosen:
        yield harvest(None, image, crossings, *truth_of(label))
