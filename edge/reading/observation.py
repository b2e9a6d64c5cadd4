"""What one look at one grid showed, before any solving; and whether it is a puzzle at all."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from edge.contract.grid import MOST_SYMBOLS, USUAL_SIZE
from edge.puzzle.layout import Symbols, alphabets
from edge.reading.chances import (
    SURE,
    Chances,
    cell_chances,
    in_any_casting,
    likeliest_alphabet,
    role_tables,
    symbol_chances,
)
from edge.reading.rules_reading import RulesReading, read_rules
from edge.vision.arrays import median
from edge.vision.cells import tiles
from edge.vision.cells.evening import evened, rule_boxes
from edge.vision.cells.labels import Ink, Trait
from edge.vision.cells.model import sigmoid
from edge.vision.cells.observation import CellReading
from edge.vision.cells.read import read_cells
from edge.vision.locate.lattice import Lattice, outside
from edge.vision.locate.parameters import GOOD_SUPPORT, LEAST_SUPPORT
from edge.vision.markings.houses import shows_boxes
from edge.vision.markings.page import Markings
from edge.vision.types import Floats, Image

VOUCHING_SHARE = 0.1  # Symbols in this share of its cells show that a grid is a puzzle.
MOST_FOREIGN_SHARE = 0.3  # A grid with a larger share of cells that no Sudoku has is something else.
BURNT_LEVEL = 250  # Paper this bright has lost its detail.
GREY_LEVEL = 230
BLOT_SHARE = 0.5  # Of the light of its cell's paper.
LEAST_FOREIGN = 0.03  # A smaller chance counts as none, or every plain digit would be in some doubt.
_CENTRE = slice(13, tiles.TILE - 13)
_MIDDLE = slice(11, tiles.TILE - 11)


@dataclass(frozen=True, eq=False)
class GridObservation:
    lattice: Lattice
    cells: CellReading
    markings: Markings
    outside: Floats  # Whether the frame cuts off each place.

    @property
    def crossings(self) -> Floats:
        """From the top left of the puzzle as it was printed."""
        return self.cells.crossings

    @property
    def cell_count(self) -> int:
        return len(self.outside) - len(self.lattice.gaps)

    @cached_property
    def alphabet(self) -> tuple[Symbols, float]:
        """The symbols, and their chance. A lattice with gaps is made of grids of the usual size."""
        return likeliest_alphabet(self.cells, USUAL_SIZE if self.lattice.gaps else self.lattice.rows)

    @cached_property
    def foreign(self) -> Floats:
        """For each place, the chance that it shows something that no Sudoku has, such as a finger.

        A dark blot that is no mark of a rule would hide a digit too.
        """
        centres = tiles.cut(self.cells.flat)[:, _CENTRE, _CENTRE].max(axis=(1, 2))
        is_blotted = centres < BLOT_SHARE * self.cells.paper.mean(axis=1)
        blots = is_blotted * self.cells.inks[:, Ink.BLANK] * (1 - self.markings.marked)
        foreign: Floats = np.maximum(sigmoid(self.cells.traits[:, Trait.HIDDEN]), blots)
        foreign[foreign < LEAST_FOREIGN] = 0
        foreign[list(self.lattice.gaps)] = 0
        return foreign

    @cached_property
    def glare(self) -> Floats:
        """Whether each place is burnt white, and its lines with it. A screenshot is white all over, and has none."""
        burnt: Floats = self.cells.paper.min(axis=1) > BURNT_LEVEL
        burnt[list(self.lattice.gaps)] = False
        if not burnt.any() or median(self.cells.paper.max(axis=1)) > BURNT_LEVEL:
            return np.zeros_like(burnt)
        burnt &= tiles.cut(self.cells.flat).min(axis=(1, 2)) > BURNT_LEVEL
        return burnt

    @property
    def has_spot_of_glare(self) -> bool:
        """Whether just the middle of a cell is burnt, on grey paper. An app's white disc looks the same."""
        middles = tiles.cut(self.cells.flat)[:, _MIDDLE, _MIDDLE].min(axis=(1, 2))
        is_spot = (middles > BURNT_LEVEL) & (self.cells.paper.min(axis=1) < BURNT_LEVEL)
        return bool(is_spot.any() and median(self.cells.paper.max(axis=1)) < GREY_LEVEL)

    @cached_property
    def hidden(self) -> Floats:
        """For each place, the chance that it cannot be seen."""
        return np.maximum(self.foreign, self.outside)

    @cached_property
    def castings(self) -> list[Chances]:
        """Likeliest first."""
        return cell_chances(self.cells, self.alphabet[0], self.hidden)

    @cached_property
    def chances(self) -> Chances:
        return in_any_casting(self.castings)

    @cached_property
    def _misfits(self) -> tuple[Floats, Floats]:
        """For each place, the chances that it holds a given, and an entry, that is not in the alphabet."""
        givens, entries = role_tables(self.cells, self.alphabet[0], self.cells.setter_odds[0])
        filled = symbol_chances(self.cells) * (1 - self.hidden)
        return filled * givens[:, -1], filled * entries[:, -1]

    @property
    def fit(self) -> float:
        """The chance that every given is one of the alphabet's symbols, as in a whole puzzle of this size."""
        return float(np.prod(1 - self._misfits[0]))

    @property
    def misfits(self) -> Floats:
        """Whether the player has plainly written in each place a symbol that the puzzle lacks."""
        return np.asarray(self._misfits[1] > SURE)

    @cached_property
    def rules(self) -> RulesReading:
        """At a glance."""
        return read_rules(self.markings, self.alphabet[0])

    @cached_property
    def thorough_rules(self) -> RulesReading:
        """For when the digits give no single solution under `rules`."""
        return read_rules(self.markings, self.alphabet[0], thorough=True)

    @property
    def has_few_symbols(self) -> bool:
        """Fewer than would fill half a row."""
        return bool((self.chances.blank < 1 / 2).sum() < self.lattice.rows // 2)

    @property
    def has_marks_of_rules(self) -> bool:
        """Whether cages or other marks may stand in for givens."""
        return bool(self.thorough_rules.shown.cages) or self.thorough_rules.unknown_chance > SURE

    @property
    def is_empty(self) -> bool:
        return self.has_few_symbols and not self.has_marks_of_rules


def observe_grid(image: Image, lattice: Lattice) -> GridObservation | None:
    """None for what is only ruled like a puzzle: a crossword, a form, a board game."""
    if lattice.rows > MOST_SYMBOLS and not lattice.gaps:
        return None
    if lattice.glyphs is not None:
        image = evened(image, lattice.crossings, lattice.glyphs)
        if lattice.support < LEAST_SUPPORT:
            rule_boxes(image, lattice.crossings)
    cells = read_cells(image, lattice.crossings, lattice.light_lines, lattice.gaps)
    markings = Markings(image, cells, lattice.gaps)
    if _is_vague(lattice, markings) and not _has_symbols(cells, image):
        return None
    if turns := markings.turns:
        cells = read_cells(image, np.rot90(cells.crossings, -turns).copy(), lattice.light_lines, lattice.gaps)
        markings = Markings(image, cells, lattice.gaps)
    elif (phantoms := markings.phantoms).any():  # They may also have turned the grid, so it is read as it was found.
        bare = np.flatnonzero(np.rot90(phantoms[:, ::-1] if cells.mirrored else phantoms, cells.turns))
        cells = read_cells(image, lattice.crossings, lattice.light_lines, frozenset(bare.tolist()))
        markings = Markings(image, cells, lattice.gaps)
    cut_off = outside(cells.crossings, image.shape)
    cut_off[list(lattice.gaps)] = False
    observation = GridObservation(lattice, cells, markings, cut_off)
    return observation if _is_puzzle(observation) else None


def _is_vague(lattice: Lattice, markings: Markings) -> bool:
    """Whether its lines alone do not show a puzzle. A part of a go board has middling lines, and no borders."""
    if lattice.is_part or lattice.support < LEAST_SUPPORT:
        return True
    return lattice.support < GOOD_SUPPORT and not markings.has_borders


def _has_symbols(cells: CellReading, image: Image) -> bool:
    """Symbols must vouch for a lattice whose lines are faint or run on, or whose size is unusual."""
    in_view = ~outside(cells.crossings, image.shape)
    return bool((in_view & (symbol_chances(cells) > SURE)).sum() >= max(VOUCHING_SHARE * in_view.sum(), 1))


def _is_puzzle(observation: GridObservation) -> bool:
    """An unusual size must also show boxes or regions, unless it has the marks of another puzzle. So must letters."""
    foreign = observation.cells.inks[~observation.outside, Ink.OTHER].sum()
    if foreign > MOST_FOREIGN_SHARE * observation.cell_count:
        return observation.has_marks_of_rules
    if observation.lattice.rows == USUAL_SIZE:
        box = observation.rules.shown.box
        is_lettered = observation.alphabet[0] != alphabets(USUAL_SIZE)[0]  # O, I and S pass for 0, 1 and 5.
        is_word_puzzle = is_lettered and box and not shows_boxes(observation.markings, box)
        return not is_word_puzzle
    may_be_sudoku = bool(observation.rules.candidates) or observation.lattice.is_part
    is_sudoku = may_be_sudoku and _has_symbols(observation.cells, observation.markings.image)
    return is_sudoku or observation.has_marks_of_rules
