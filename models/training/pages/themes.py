"""An app's colours and type, from independent choices."""

from dataclasses import dataclass, replace

import numpy as np

from edge.vision.types import Floats
from models.training.chance import Random, one_of, weighted
from models.training.pages.canvas import LUMA, mixed, random_hue

WHITE = np.full(3, 255.0)
BLACK = np.zeros(3)
LEAST_CONTRAST = 55  # Grey levels between a digit and its cell. No app is less legible on purpose.
LEAST_COLOUR_GAP = 40  # Between the givens' ink and the entries', where colour tells them apart.
CUE_SHARES = {"colour": 0.68, "shade": 0.3, "weight": 0.28, "font": 0.07, "size": 0.07}


@dataclass(frozen=True, eq=False)
class Theme:
    dark: bool
    paper: Floats
    plain: Floats  # The ink that stands out most.
    accent: Floats
    red: Floats
    given: Floats
    entry: Floats
    cues: frozenset[str]  # What tells an entry from a given.


def legible(ink: Floats, back: Floats) -> Floats:
    """The ink, or black or white where it would be lost on this background."""
    if abs((ink - back) @ LUMA) > LEAST_CONTRAST or np.linalg.norm(ink - back) > 3 * LEAST_CONTRAST:
        return ink
    return BLACK if back @ LUMA > 140 else WHITE


def coloured(rng: Random, dark: bool) -> Floats:
    """An ink for this kind of background. Most apps like blue."""
    if rng.random() < 0.45:
        blue = np.array([245, 160, 90] if dark else [200, 100, 35])
        return np.asarray(np.clip(blue + rng.normal(0, 20, 3), 0, 255))
    if dark:
        return random_hue(rng, rng.uniform(0.3, 0.9), rng.uniform(185, 255))
    return random_hue(rng, rng.uniform(0.55, 1), rng.uniform(110, 205))


def _background(rng: Random) -> tuple[bool, Floats]:
    kind = weighted(rng, {"white": 32, "pale": 24, "dark": 33, "deep colour": 6, "light colour": 5})
    saturation, value = {
        "white": (0, rng.uniform(245, 255)),
        "pale": (rng.uniform(0, 0.14), rng.uniform(220, 255)),
        "dark": (one_of(rng, (0, rng.uniform(0, 0.5))), rng.uniform(0, 70)),
        "deep colour": (rng.uniform(0.5, 0.95), rng.uniform(80, 175)),
        "light colour": (rng.uniform(0, 0.4), rng.uniform(170, 240)),
    }[kind]
    return kind in ("dark", "deep colour"), random_hue(rng, saturation, value)


def random_theme(rng: Random) -> Theme:
    dark, paper = _background(rng)
    plain = mixed(WHITE if dark else BLACK, paper, rng.uniform(0, 0.25))
    if rng.random() < 0.25:
        plain = mixed(plain, coloured(rng, dark), rng.uniform(0.1, 0.35))
    red = np.clip(np.array([90, 90, 245] if dark else [45, 40, 220]) + rng.normal(0, 18, 3), 0, 255)
    cues: frozenset[str] = frozenset()
    while not cues:
        cues = frozenset(cue for cue, share in CUE_SHARES.items() if rng.random() < share)
    inks = (plain, coloured(rng, dark), mixed(plain, paper, rng.uniform(0.2, 0.45)))
    given = legible(inks[weighted(rng, {0: 8, 1: 1, 2: 1})], paper)
    theme = Theme(dark, paper, plain, coloured(rng, dark), red, given, given, cues)
    while "colour" in cues and np.linalg.norm(theme.given - theme.entry) < LEAST_COLOUR_GAP:
        theme = _with_two_inks(rng, theme)
    return theme


def _with_two_inks(rng: Random, theme: Theme) -> Theme:
    grey = mixed(theme.plain, theme.paper, rng.uniform(0.25, 0.55))
    colour = theme.accent if rng.random() < 0.6 else coloured(rng, theme.dark)
    pairs = [
        (theme.plain, colour),
        (theme.plain, grey),
        (colour, theme.plain),
        (grey, theme.plain),
        (grey, colour),
        (coloured(rng, theme.dark), colour),
        (theme.plain, 255 - theme.plain),
        (mixed(theme.plain, grey, 0.6), mixed(theme.plain, colour, rng.uniform(0.3, 0.7))),
    ]
    given, entry = pairs[weighted(rng, dict(enumerate((58, 9, 9, 4, 6, 4, 3, 7))))]
    return replace(theme, given=legible(given, theme.paper), entry=legible(entry, theme.paper))
