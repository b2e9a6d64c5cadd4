"""The steps of a game, as they are stored. A *place* counts a grid's cells row by row from 0.

A journal is only ever added to: an undo is one more step. A new field needs a default.
"""

from collections.abc import Mapping
from datetime import datetime

from msgspec import Struct

from edge.contract.games import StepSource
from edge.contract.grid import Grid, Point

MOST_STEPS = 20_000  # A samurai with every note tapped in and struck again takes about 5,000.
MISFIT = "?"  # Read in a cell that holds none of the puzzle's symbols, such as a 5 in a 4 x 4. It is a mistake.

Handwriting = Mapping[int, bytes]  # By place, a sample of the ink: see edge.vision.ink.handwriting.


class Reading(Struct, frozen=True, omit_defaults=True):
    """What a picture showed in a cell whose ink had changed."""

    symbol: str
    is_unsure: bool = False
    is_aided: bool = False  # The solution helped to guess the symbol, so the player must not be offered it.
    is_rewritten: bool = False  # The camera saw the ink change, even if it reads as it did before.


class HintTaken(Struct, frozen=True):
    technique: str | None
    stage: int
    is_new: bool  # Otherwise it is a further stage of the hint before.


class Step(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The first step of a journal has the puzzle, and the ink that was on the sheet already."""

    source: StepSource
    time: datetime | None = None
    elapsed_s: float = 0.0
    puzzle: Grid | None = None  # It is solved and has no entries. Its `doubtful` cells may yet prove to be givens.
    ink: dict[int, Reading] = {}
    entries: dict[int, str | None] = {}  # The player's word on a cell. None leaves the cell to its ink again.
    notes: dict[int, list[str]] = {}
    hint: HintTaken | None = None
    results: tuple[str, str] | None = None  # Of a correction: the id of the result before it, and of the one after.
    key: str | None = None  # The sender's name for the step, by which a repeat is known.


class Cover(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What is kept of a game beside its journal: where its sheet was last seen. None of it is play."""

    id: str
    revision: int = 0  # It is 0 for another grid of a page, until someone opens it or writes in it.
    result: str | None = None
    result_grid: int = 0
    result_puzzle: int | None = None
    corners: list[Point] = []  # A game that is on no sheet has none.
    unseen: frozenset[int] = frozenset()
    handwriting: Handwriting = {}  # Of its first few marks.
