"""What each cell may hold, going by the picture alone: nothing, a given or an entry, and which digit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from edge.contract.grid import USUAL_SIZE
from edge.puzzle.layout import Digits, Symbols, alphabets
from edge.vision.cells.labels import GLYPHS, RARITY, Ink
from edge.vision.cells.model import sigmoid, softmax
from edge.vision.cells.observation import CellReading
from edge.vision.types import Floats

SURE = 0.9  # A chance from which a thing is shown to people as a fact.
LEAST_CHANCE = 1e-5  # The network is never believed further than this.
GIVEN_SHARE = 0.35  # A cell that cannot be seen holds a given with this chance.
RARE_ALPHABET = 1e-3  # The chance of symbols other than numbers, before any is seen.
# What a glyph outside the alphabet weighs, beside one within it. A player may well write a 5 in a 4 x 4. A printed 5
# means that the grid is no 4 x 4, which is rarer.
MISFIT_ENTRY_WEIGHT = 0.5
MISFIT_GIVEN_WEIGHT = 0.02
ODD_GLYPH_WEIGHT = 0.03  # Both are this much rarer still for a glyph other than 1 to 9, such as a B in a 9 x 9.


@dataclass(frozen=True, eq=False)
class Chances:
    """A row for each place. In the tables, a column for each digit from 1. A place's chances add up to 1."""

    blank: Floats
    givens: Floats
    entries: Floats
    weight: float = 1  # The chance of the casting in which these hold.

    @cached_property
    def digits(self) -> Floats:
        """The chance of each digit, whoever put it there, with column 0 for none."""
        return np.column_stack([self.blank, self.givens + self.entries])

    @cached_property
    def printed(self) -> Floats:
        """The chance of each digit as a given, with column 0 for no given."""
        return np.column_stack([self.blank + self.entries.sum(axis=1), self.givens])

    @cached_property
    def likeliest(self) -> Digits:
        """The givens by the picture alone."""
        return tuple(self.printed.argmax(axis=1).tolist())


def symbol_chances(cells: CellReading) -> Floats:
    """For each place, the chance that it holds a symbol."""
    filled: Floats = cells.inks[:, Ink.PRINT] + cells.inks[:, Ink.HAND]
    return filled


def likeliest_alphabet(cells: CellReading, size: int) -> tuple[Symbols, float]:
    """The symbols that best explain the whole page, and their chance. This settles 0 against D, and 8 against B."""
    choices = alphabets(size)
    filled = symbol_chances(cells)[:, None]
    within = cells.glyphs @ _membership(size)
    odds = np.log(1 - filled + filled * within + LEAST_CHANCE).sum(axis=0)
    odds[1:] += np.log(RARE_ALPHABET)
    chances = softmax(odds[None])[0]
    return choices[int(chances.argmax())], float(chances.max())


@cache
def _membership(size: int) -> Floats:
    return np.array([[glyph in symbols for symbols in alphabets(size)] for glyph in GLYPHS], np.float32)


def cell_chances(cells: CellReading, symbols: Symbols, hidden: Floats) -> list[Chances]:
    """In each casting. `hidden` is each place's chance of being out of sight, where it says nothing of any digit.

    A glyph outside the alphabet says as little: it is shared evenly among the digits, and never rounded to the nearest.
    """
    inks = cells.inks.astype(np.float64)
    filled = (inks[:, Ink.PRINT] + inks[:, Ink.HAND]) / (1 - inks[:, Ink.OTHER] + LEAST_CHANCE)
    filled = filled.clip(LEAST_CHANCE, 1 - LEAST_CHANCE) * (1 - hidden)
    blank, unseen = 1 - filled - hidden * GIVEN_SHARE, hidden[:, None] * (GIVEN_SHARE / len(symbols))
    castings = []
    for weight, setter_odds in zip(cells.casting_chances.tolist(), cells.setter_odds, strict=True):
        givens, entries = (_spread(table) * filled[:, None] for table in role_tables(cells, symbols, setter_odds))
        castings.append(Chances(blank, givens + unseen, entries, weight))
    return castings


def in_any_casting(castings: Sequence[Chances]) -> Chances:
    first, *others = castings
    givens = sum((each.weight * each.givens for each in others), first.weight * first.givens)
    entries = sum((each.weight * each.entries for each in others), first.weight * first.entries)
    return Chances(first.blank, givens, entries) if others else first


def role_tables(cells: CellReading, symbols: Symbols, setter_odds: Floats) -> tuple[Floats, Floats]:
    """Supposing that a place holds a symbol: the chance of each as a given, and of each as an entry.

    Each table has a last column for all the glyphs outside the alphabet.
    """
    own = [GLYPHS.index(symbol) for symbol in symbols]
    within = cells.glyphs[:, own].astype(np.float64)
    outside = cells.glyphs @ _outside_weights(symbols)
    within = (within + LEAST_CHANCE) * np.exp(RARITY[own])
    setter = sigmoid(setter_odds.astype(np.float64)).clip(LEAST_CHANCE, 1 - LEAST_CHANCE)
    givens = np.column_stack([within, MISFIT_GIVEN_WEIGHT * outside]) * setter[:, None]
    entries = np.column_stack([within, MISFIT_ENTRY_WEIGHT * outside]) * (1 - setter[:, None])
    total = (givens + entries).sum(axis=1, keepdims=True)
    return givens / total, entries / total


@cache
def _outside_weights(symbols: Symbols) -> Floats:
    digits = "123456789" if len(symbols) < USUAL_SIZE else ""
    return np.array([0 if glyph in symbols else 1 if glyph in list(digits) else ODD_GLYPH_WEIGHT for glyph in GLYPHS])


def _spread(table: Floats) -> Floats:
    spread: Floats = table[:, :-1] + table[:, -1:] / (table.shape[1] - 1)
    return spread


def with_print_as_givens(chances: Chances, cells: CellReading) -> Chances:
    """For a killer or a variant with no one solution otherwise. Its few givens look like an app's first entries."""
    moved = chances.entries * cells.inks[:, [Ink.PRINT]] * SURE
    return replace(chances, givens=chances.givens + moved, entries=chances.entries - moved)


def with_only_sure_givens(chances: Chances) -> Chances:
    """For a killer with no one solution otherwise. With no print beside them, neat entries look like its givens."""
    is_unsure = chances.givens.sum(axis=1, keepdims=True) < SURE
    moved = chances.givens * is_unsure * SURE
    return replace(chances, givens=chances.givens - moved, entries=chances.entries + moved)
