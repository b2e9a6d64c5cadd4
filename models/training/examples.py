"""Labelled tiles and colours from one page and its small view, as the networks for cells train on them."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from edge.vision.cells.grid import SMALL_SYMBOL_CELLS, cut_grid
from edge.vision.cells.labels import GLYPHS, Ink, Style, Trait
from edge.vision.cells.tiles import INNER
from edge.vision.flatten import cell_size, centres_of
from edge.vision.types import Floats, Image
from models.training import camera, pages
from models.training.chance import Random, one_of
from models.training.contents import SHARES, Content, as_met_with, random_content, with_new_layout, with_slight_signs
from models.training.fonts import FontSet

Arrays = dict[str, Floats]

NONE = -1
BARE_STEPS = 28  # A blank tile whose middle varies less is left out, since a scan would not read it.
CLOSE_UP_SHARE = 0.3  # Of the pages.
WRITTEN_SHARE = 0.14  # Of the pages: these are well filled in by hand, which is the hardest thing to read.
COPIED_SHARE = 0.04  # These are copied out by hand, besides those that chance gives, and many have two-figure numbers.
TINY_SHARE = 0.11  # These have symbols only a few pixels tall.
COPIED_SHAPES = {("classic", 9): 3.0, ("classic", 12): 1.0, ("classic", 16): 1.0}
SCREEN_SHAPES = {(kind, size): share / (3 if size > 9 else 1) for (kind, size), share in SHARES.items()}
VARIANT_SHAPES = {("killer", 9): 8.0, ("jigsaw", 9): 3.0, ("diagonal", 9): 1.0, ("windoku", 9): 0.6, ("classic", 9): 8}
_SHIFT = [Style.ACROSS, Style.DOWN]


@dataclass(frozen=True)
class Truth:
    """For each place of one page."""

    glyphs: Floats  # The index in GLYPHS, or NONE.
    inks: Floats  # NONE where the label is not to be trusted.
    traits: Floats  # 1, 0 or NONE for each `Trait`. Those that follow from the glyphs and inks need not be set.
    styles: Floats
    writers: Floats  # Equal for symbols in one typeface or by one pen, and NONE for others.
    mended: Floats


@dataclass(frozen=True)
class Examples:
    """Of one page or of many. A page's inked tiles come first, in order, and then its close-ups."""

    tiles: Image
    glyphs: Floats
    inks: Floats
    styles: Floats
    writers: Floats
    mended: Floats  # 1 or 0, and NONE for a close-up, which may show only the replacement.
    places: Floats  # Each tile's place in its page, or NONE for a close-up.
    colours: Floats  # This and the next are for every place of each page, inked or not.
    traits: Floats
    views: Image  # Each page's view, pixel after pixel.
    sides: Floats  # This and the rest have one value for each page.
    counts: Floats  # Of its tiles.
    dark: Floats


def end_to_end(some: Iterable[Arrays]) -> Arrays:
    """It empties them as it goes, to spare memory."""
    parts = list(some)
    whole = {}
    for name, first in list(parts[0].items()) if parts else ():
        whole[name] = np.empty((sum(len(part[name]) for part in parts), *first.shape[1:]), first.dtype)
        start = 0
        for array in (part.pop(name) for part in parts):
            whole[name][start : start + len(array)] = array
            start += len(array)
    return whole


def joined(parts: list[Examples]) -> Examples:
    return Examples(**end_to_end(dict(vars(part)) for part in parts))


def harvest(
    rng: Random | None,
    image: Image,
    crossings: Floats,
    truth: Truth,
    gaps: frozenset[int] = frozenset(),
    light_lines: bool = False,
    screen: bool = False,
) -> Examples:
    """The production cut. With `rng`, it is from crossings that are a little off, and may add close-ups."""
    error = np.zeros(crossings.shape)
    if rng:
        error = rng.normal(0, rng.uniform(0, 0.015 if screen else 0.03), crossings.shape)
        error += rng.normal(0, one_of(rng, (0.01, 0.02, 0.035)), 2)
    grid = cut_grid(image, crossings + error * cell_size(crossings), light_lines, gaps)
    styles = truth.styles.copy()
    styles[:, _SHIFT] -= centres_of(error).reshape(-1, 2)
    small = np.flatnonzero((truth.glyphs != NONE) & (styles[:, Style.HEIGHT] < SMALL_SYMBOL_CELLS))
    near = small[:0]
    is_uneven = np.ptp(grid.tiles[:, INNER, INNER].astype(np.int16), axis=(1, 2)) > BARE_STEPS
    inked = np.flatnonzero((is_uneven | (truth.inks != Ink.BLANK)) & grid.exists.ravel())
    tiles = grid.tiles[inked]
    if rng:
        some = rng.permutation(small)[: 20 if rng.random() < CLOSE_UP_SHARE else 0]
        near = np.r_[some, np.flatnonzero(truth.mended & (truth.glyphs != NONE)).repeat(2)]
    if rng and len(near):
        tiles = np.concatenate([tiles, grid.close_ups(near, rng.normal(styles[near], 0.03))])
    order = np.r_[inked, near]
    return Examples(
        tiles=tiles,
        glyphs=truth.glyphs[order].astype(np.int8),
        inks=truth.inks[order].astype(np.int8),
        styles=np.vstack([styles[inked], styles[near] * np.nan]).astype(np.float32),
        writers=np.r_[truth.writers[inked], np.full(len(near), NONE)].astype(np.int8),
        mended=np.r_[truth.mended[inked], np.full(len(near), NONE)].astype(np.int8),
        places=np.r_[inked, np.full(len(near), NONE)].astype(np.int16),
        colours=grid.colours(inked),
        traits=_traits(truth, grid.exists.ravel()),
        views=grid.page_view().reshape(-1, 3),
        sides=np.array([len(grid.exists)]),
        counts=np.array([len(tiles)]),
        dark=np.array([grid.dark]),
    )


def _traits(truth: Truth, exists: Floats) -> Floats:
    traits = truth.traits.copy()
    traits[:, Trait.INKED] = truth.inks != Ink.BLANK
    traits[:, Trait.SYMBOL] = truth.glyphs != NONE
    traits[:, Trait.HIDDEN] = truth.inks == Ink.OTHER
    traits[truth.glyphs == NONE, Trait.GIVEN] = NONE
    traits[truth.inks == Ink.OTHER, Trait.SHADED :] = NONE
    traits[(truth.inks == NONE) | ~exists] = NONE
    return traits


def rendered(seed: int, mnist: Path | None, fonts: FontSet = "seen") -> Examples:
    rng = np.random.default_rng(seed)
    draw = rng.random()
    if draw < WRITTEN_SHARE:
        content = well_filled(rng)
        return _seen(rng, content, pages.draw(rng, content, fonts, mnist, "paper"))
    if draw < WRITTEN_SHARE + COPIED_SHARE:
        content = random_content(rng, COPIED_SHAPES)
        return _seen(rng, content, pages.draw(rng, content, fonts, mnist, "copied"))
    content = as_met_with(rng, random_content(rng))
    return _seen(rng, content, pages.draw(rng, content, fonts, mnist))


def well_filled(rng: Random) -> Content:
    content = random_content(rng)
    while np.count_nonzero(content.entries) < len(content.entries) / 4:
        content = random_content(rng)
    return content


def rendered_screen(seed: int, mnist: Path | None, fonts: FontSet = "seen") -> Examples:
    """For the role network, which needs far more themes than the tile network does."""
    rng = np.random.default_rng(seed)
    content = as_met_with(rng, random_content(rng, SCREEN_SHAPES))
    return _seen(rng, content, pages.draw(rng, content, fonts, mnist, "screen"))


def rendered_variant(seed: int, mnist: Path | None, fonts: FontSet = "seen") -> Examples:
    """For the page network, which needs far more cages, regions, marks and covers than the tile network does."""
    rng = np.random.default_rng(seed)
    content = with_slight_signs(rng, with_new_layout(rng, random_content(rng, VARIANT_SHAPES)))
    return _seen(rng, content, pages.draw(rng, content, fonts, mnist))


def _seen(rng: Random, content: Content, page: pages.Page) -> Examples:
    """In a screenshot or through a camera."""
    layout = content.rules.layout
    screen = page.medium == "screen"
    smallest_px = max(15, 7.5 / page.type_size)
    cell_px = rng.uniform(smallest_px, max(smallest_px, 44 if layout.rows < 12 else 32))
    is_mended = page.mended.any() and rng.random() < 0.85  # A replacement is small, and is lost in a poor picture.
    is_tiny = rng.random() < (0 if is_mended or page.medium == "copied" else TINY_SHARE)
    if is_mended:
        cell_px = rng.uniform(30, 52)
    if is_tiny:
        cell_px = max(9, rng.uniform(4.5, 8.5) / page.type_size)
    if rng.random() < (0.75 if screen or is_tiny else 0.1):
        image, crossings = camera.screenshot(rng, page, cell_px * (1 if is_tiny else rng.uniform(1, 1.3)))
    else:
        most_harm = 0.3 if is_tiny else 0.55 if is_mended else 0.7 if screen or layout.size > 9 else 1
        image, crossings = camera.photograph(rng, page, cell_px, most_harm * rng.random() ** 1.4, rng.normal(0, 0.04))
    is_taken_for_dark = page.dark != (rng.random() < 0.1)
    return harvest(rng, image, crossings, truth_of(content, page), layout.gaps, is_taken_for_dark, screen)


def truth_of(content: Content, page: pages.Page) -> Truth:
    glyphs = np.array([NONE, *map(GLYPHS.index, content.rules.layout.symbols)])[list(content.digits)]
    glyphs[page.inks == Ink.OTHER] = NONE
    writers = np.where(glyphs == NONE, NONE, page.writers)
    page.traits[:, Trait.GIVEN] = np.array(content.givens) > 0
    return Truth(glyphs, page.inks, page.traits, page.styles, writers, page.mended)
