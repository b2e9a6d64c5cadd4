"""Draws a puzzle flat, as a newspaper, a book, an app or a copyist might, with whatever a player has added."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from edge.vision.cells.labels import Ink, Style
from edge.vision.flatten import flat_crossings
from edge.vision.types import Floats, Image
from models.training.chance import Random, weighted
from models.training.contents import Content
from models.training.fonts import FontSet
from models.training.pages import dirt
from models.training.pages.canvas import Canvas
from models.training.pages.lettering import Type
from models.training.pages.lines import USUAL_PITCH_PX
from models.training.pages.paper import Paper
from models.training.pages.screen import Screen

__all__ = ["Content", "Medium", "Page", "cover_cell", "draw"]

Medium = Literal["paper", "screen", "copied"]
MEDIA: dict[Medium, float] = {"paper": 47, "screen": 44, "copied": 9}
NO_SYMBOLS = "QRUVWXYkmnrtuwxy#%&?@"  # None of these passes for a symbol of a Sudoku.


@dataclass(frozen=True, eq=False)
class Page:
    image: Image  # With a cell's width of paper round the grid.
    crossings: Floats
    medium: Medium
    dark: bool  # Whether it is a dark theme.
    type_size: float  # The height of the givens, in cells.
    inks: Floats  # What each place shows, as an `Ink`.
    styles: Floats  # (places, len(Style)), in cells, and NaN where it does not apply.
    writers: Floats  # For each place, as `Canvas` has them.
    mended: Floats
    traits: Floats  # This and the rest are as `Canvas` has them.
    sites: Image
    corners: Image


def draw(
    rng: Random,
    content: Content,
    fonts: FontSet = "seen",
    mnist: Path | None = None,
    medium: Medium | None = None,
    pitch_px: int = USUAL_PITCH_PX,
) -> Page:
    """One page in one random style. Nobody copies out cages, so unless asked for, a killer is never `copied`."""
    medium = medium or _random_medium(rng, content)
    artist = (
        Screen(rng, content, fonts, pitch_px) if medium == "screen" else Paper(rng, content, fonts, mnist, pitch_px)
    )
    if isinstance(artist, Screen):
        artist.draw()
    elif medium == "paper":
        artist.print_puzzle()
    else:
        artist.copy_puzzle()
    canvas = artist.canvas
    _obscure(rng, canvas, artist.type, artist.type_size)
    canvas.styles[:, Style.CAGED] = bool(content.rules.cages)
    image = canvas.image
    if isinstance(artist, Screen) and artist.aspect != 1:
        image = cv2.resize(image, None, fx=artist.aspect, fy=1)
    stretch = np.array([image.shape[1] / canvas.image.shape[1], 1])
    crossings = (flat_crossings(canvas.layout.rows, canvas.layout.columns) + 1) * pitch_px * stretch - 0.5
    dark = isinstance(artist, Screen) and artist.theme.dark
    labels = canvas.inks, canvas.styles, canvas.writers, canvas.mended, canvas.traits, canvas.sites, canvas.corners
    return Page(image, crossings, medium, dark, artist.type_size, *labels)


def _random_medium(rng: Random, content: Content) -> Medium:
    shares: dict[Medium, float] = {**MEDIA, "copied": 0} if content.rules.cages else MEDIA
    return weighted(rng, shares)


def _obscure(rng: Random, canvas: Canvas, face: Type, digit_size: float) -> None:
    """Covers the foreign cells, or prints in them what is no symbol."""
    style = weighted(rng, {"cover": 7, "blot": 1.5, "sign": 2, "word": 2, "piece": 2})
    ink = np.full(3, 25.0 if canvas.paper.mean() > 128 else 230.0)
    for cell in sorted(canvas.content.foreign):
        if style == "cover":
            cover_cell(rng, canvas, cell, digit_size)
        elif style == "blot":
            canvas.stamp(dirt.blot(rng, canvas.pitch_px), cell, rng.normal(0, 0.05, 2), ink + rng.uniform(-20, 20, 3))
            canvas.inks[cell] = Ink.OTHER
        elif style == "piece" and not canvas.inks[cell]:
            canvas.stamp(dirt.piece(rng, canvas.pitch_px), cell, rng.normal(0, 0.03, 2), ink)
            canvas.inks[cell] = Ink.OTHER
        elif not canvas.inks[cell]:
            text = "".join(rng.choice(list(NO_SYMBOLS), 1 if style == "sign" else 3))
            face.put(canvas, text, cell, face.shift, ink)
            canvas.inks[cell] = Ink.OTHER


def cover_cell(rng: Random, canvas: Canvas, cell: int, digit_size: float) -> None:
    """And marks as `Ink.OTHER` every cell that it hides."""
    pitch = canvas.pitch_px
    centre = canvas.corner_px(cell) + rng.triangular(0, 1 / 2, 1, 2) * pitch
    mask = dirt.cover(rng, canvas.image, centre, pitch * canvas.content.cover_scale)
    by_cell = canvas.by_cell(mask)
    reach = int(max(digit_size, 0.5) * pitch / 2)
    rows, columns = (slice(pitch // 2 - half, pitch // 2 + half) for half in (reach, reach * 3 // 4))
    canvas.inks[by_cell[:, rows, :, columns].mean(axis=(1, 3)).ravel() > 0.25 * 255] = Ink.OTHER
