"""A game in play, as a program is to show it."""

import zlib
from dataclasses import dataclass

import numpy as np

from edge.puzzle.difficulty import Difficulty
from edge.puzzle.generator import Generated, generate
from edge.puzzle.layout import Digits, with_digits
from models.training.chance import Random, one_of, some_of, weighted

SIDE = 9
CELLS = range(SIDE**2)
LEVELS: tuple[Difficulty, ...] = ("easy", "easy", "medium", "hard")


@dataclass(frozen=True)
class Game:
    puzzle: Generated
    entries: Digits
    notes: dict[int, list[int]]  # The candidates of each cell that shows some.
    selected: int | None

    @property
    def digits(self) -> Digits:
        return tuple(given or entry for given, entry in zip(self.puzzle.givens, self.entries, strict=True))

    @property
    def unfillable(self) -> list[int]:
        """Blank cells that a wrong entry has left without a candidate."""
        digits, peers = self.digits, self.puzzle.rules.peers
        blanks = [cell for cell in CELLS if not digits[cell]]
        return [cell for cell in blanks if len({digits[peer] for peer in peers[cell]} - {0}) == SIDE]


def chance_for(source: str, number: int) -> Random:
    """A picture's choices do not depend on how many others are made."""
    return np.random.default_rng([zlib.crc32(source.encode()), number])


def random_game(rng: Random, may_be_solved: bool = True) -> Game:
    """Each has a puzzle of its own."""
    puzzle = generate("classic", int(rng.integers(2**62)), one_of(rng, LEVELS))
    peers = puzzle.rules.peers
    blanks = [cell for cell in CELLS if not puzzle.givens[cell]]
    order = rng.permutation(blanks).tolist() if rng.random() < 0.8 else blanks
    slips = weighted(rng, {0: 7, 1: 2.2, 3: 0.8})
    most = len(blanks) if may_be_solved or slips else len(blanks) - 1
    count = weighted(rng, {0: 2, int(rng.integers(1, 4)): 2.5, int(rng.integers(4, most)): 4.3, most: 1.2})
    written = order[:count]
    digits = with_digits(puzzle.givens, [(cell, puzzle.solution[cell]) for cell in written])
    for cell in written[::-1][:slips]:
        clashing = sorted({puzzle.givens[peer] for peer in peers[cell]} - {0})
        digits = with_digits(digits, [(cell, one_of(rng, clashing))] if clashing else [])
    notes = {}
    noted_share = weighted(rng, {0.0: 13, 0.15: 3, 0.5: 2, 1.0: 2})
    for cell in some_of(rng, order[count:], noted_share):
        candidates = sorted(set(range(1, SIDE + 1)) - {digits[peer] for peer in peers[cell]})
        notes[cell] = some_of(rng, candidates, 1 if noted_share == 1 else 0.7) or [puzzle.solution[cell]]
    entries = tuple(0 if given else digit for given, digit in zip(puzzle.givens, digits, strict=True))
    latest = written[-1] if written else order[0]
    return Game(puzzle, entries, notes, weighted(rng, {None: 3, latest: 3, one_of(rng, CELLS): 4}))
