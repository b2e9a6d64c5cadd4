"""Sheets of one puzzle as a flawless reader would give them, and what tests ask of a game's message."""

from edge.contract.grid import split_rows
from edge.puzzle.layout import with_digits
from tests.support.puzzles import generated, known_grid
from tests.support.simulation import open_places

FIRST = generated(seed=1)
SECOND = generated(seed=2)
OPEN = open_places(FIRST)
A, B, C = OPEN[:3]
GIVEN = next(place for place, digit in enumerate(FIRST.givens) if digit)


def pencilled(*places, wrong=(), **changes):
    digits = [(place, FIRST.solution[place]) for place in places]
    digits += [(place, FIRST.solution[place] % 9 + 1) for place in wrong]
    entries = with_digits(FIRST.rules.layout.blank, digits)
    return known_grid(FIRST, entries=entries, **changes)


def on_wire(cell):
    return {"row": cell.row, "col": cell.col}


def filled(game):
    return {place for place, symbol in enumerate(split_rows(game["grid"]["entries"])) if symbol not in ".-"}


def places(cells):
    return {(cell["row"] - 1) * 9 + cell["col"] - 1 for cell in cells}
