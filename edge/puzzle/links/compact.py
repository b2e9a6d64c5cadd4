"""The short form of a 9 x 9 that Sudoku Exchange's links and SudokuPad's `scf` ones have.

Each character is a number in base 62: a cell's digit, plus ten for each blank that follows it.
"""

import re
import string
from urllib.parse import SplitResult, parse_qs

from edge.puzzle.layout import PuzzleError
from edge.puzzle.links.sketch import LinkedPuzzle, OtherRulesError
from edge.puzzle.variants import rules_for, stated, with_constraints

PLACES = 81
_BASE_62 = string.digits + string.ascii_uppercase + string.ascii_lowercase
_KINDS = {"x": "diagonal", "w": "windoku"}  # Such letters may follow the cells.


def read_exchange(link: SplitResult) -> LinkedPuzzle:
    """Its long links, of 81 digits, are in this form too. Raises PuzzleError."""
    packed = parse_qs(link.query).get("s", [""])[0]
    return unpack(packed.replace(".", "0"))


def unpack(packed: str) -> LinkedPuzzle:
    """Raises PuzzleError."""
    if not re.fullmatch("[0-9A-Za-x]*", packed):
        raise PuzzleError("the link is damaged, so copy it again: it has a character that stands for no cell")
    givens: list[int] = []
    letters = iter(packed)
    while len(givens) < PLACES and (letter := next(letters, None)):
        blanks, digit = divmod(_BASE_62.index(letter), 10)
        givens += [digit, *[0] * blanks]
    if len(givens) != PLACES:
        raise PuzzleError(f"the link is damaged, so copy it again: it has {len(givens)} cells, not {PLACES}")
    rest = set(letters)
    if unknown := rest - _KINDS.keys():
        raise OtherRulesError(*sorted(unknown))
    rules = with_constraints(rules_for(), [each for letter in rest for each in stated(rules_for(_KINDS[letter]))])
    return LinkedPuzzle(rules, tuple(givens), rules.layout.blank)
