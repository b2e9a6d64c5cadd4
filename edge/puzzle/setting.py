"""Lays a kind's marks on a finished grid, as setters do: thermometers, arrows, dots and so on."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from random import Random
from typing import NamedTuple

from edge.puzzle.constraints import Constraint, constraint_for
from edge.puzzle.constraints.pairwise import neighbouring_pairs
from edge.puzzle.layout import Digits, Layout
from edge.puzzle.rules import Rules

LINE_SHARE = 0.5  # Lines are laid until they cover this share of the cells.
PARITY_SHARE = 0.5  # Of the cells, before those that get a given lose their mark.
LINES_COMPARED = 30

Line = tuple[int, ...]


class MarkedKind(NamedTuple):
    title: str
    marks: Callable[[Digits, Rules, Random], list[Constraint]]


def _thermometers(solution: Digits, rules: Rules, random: Random) -> list[Constraint]:
    longest = max(3, 2 * rules.layout.size // 3)

    def can_go_on(line: Line) -> bool:
        return len(line) <= longest and solution[line[-2]] < solution[line[-1]]

    lines = _lines(rules.layout, can_go_on, lambda line: len(line) >= 3, random)
    return [constraint_for("thermometer", line) for line in lines]


def _arrows(solution: Digits, rules: Rules, random: Random) -> list[Constraint]:
    def spare(line: Line) -> int:
        return solution[line[0]] - sum(solution[cell] for cell in line[1:])

    def can_go_on(line: Line) -> bool:
        return len(line) <= 4 and spare(line) >= 0

    lines = _lines(rules.layout, can_go_on, lambda line: len(line) >= 3 and not spare(line), random, slanted=True)
    return [constraint_for("arrow", line) for line in lines]


def _dots(solution: Digits, rules: Rules, random: Random) -> list[Constraint]:
    """All are shown. A 1 beside a 2 may have either."""
    marks = [constraint_for("all-white-dots"), constraint_for("all-black-dots")]
    for pair in neighbouring_pairs(rules.layout):
        low, high = sorted(solution[cell] for cell in pair)
        if names := ["white-dot"] * (high == low + 1) + ["black-dot"] * (high == 2 * low):
            marks.append(constraint_for(random.choice(names), pair))
    return marks


def _xv(solution: Digits, rules: Rules, _: Random) -> list[Constraint]:
    totals = {pair: sum(solution[cell] for cell in pair) for pair in neighbouring_pairs(rules.layout)}
    marks = [constraint_for("xv", pair, (total,)) for pair, total in totals.items() if total in (5, 10)]
    return [constraint_for("all-xv"), *marks]


def _signs(solution: Digits, rules: Rules, _: Random) -> list[Constraint]:
    """Between all neighbours within a box, as in a greater-than Sudoku."""
    pairs = [
        (one, other) for one, other in neighbouring_pairs(rules.layout) if rules.regions[one] == rules.regions[other]
    ]
    return [constraint_for("inequality", tuple(sorted(pair, key=solution.__getitem__))) for pair in pairs]


def _parities(solution: Digits, rules: Rules, random: Random) -> list[Constraint]:
    """On cells that look the same when the page is turned round."""
    layout = rules.layout
    first_half = layout.cells[: (len(layout.cells) + 1) // 2]
    chosen = random.sample(first_half, round(PARITY_SHARE * len(first_half)))
    cells = sorted({*chosen, *(layout.places - 1 - cell for cell in chosen)})
    return [constraint_for("odd" if solution[cell] % 2 else "even", (cell,)) for cell in cells]


MARKED_KINDS = {
    "thermometer": MarkedKind("Thermometer Sudoku", _thermometers),
    "arrow": MarkedKind("Arrow Sudoku", _arrows),
    "kropki": MarkedKind("Kropki Sudoku", _dots),
    "xv": MarkedKind("XV Sudoku", _xv),
    "inequality": MarkedKind("Greater-than Sudoku", _signs),
    "odd-even": MarkedKind("Odd-even Sudoku", _parities),
}


def _lines(
    layout: Layout,
    can_go_on: Callable[[Line], bool],
    is_whole: Callable[[Line], bool],
    random: Random,
    slanted: bool = False,
) -> list[Line]:
    """Lines that neither touch in a cell nor cross. Each is the longest and then the straightest of a few."""
    free = set(layout.cells)
    lines = []

    def walks(line: Line) -> Iterator[Line]:
        if is_whole(line):
            yield line
        for step in _steps(layout, line, slanted):
            if step not in line and can_go_on((*line, step)):
                yield from walks((*line, step))

    found = [line for start in layout.cells for line in walks((start,))]
    while found and len(free) > (1 - LINE_SHARE) * len(layout.cells):
        few = random.sample(found, min(len(found), LINES_COMPARED))
        line = max(few, key=lambda line: 2 * len(line) - _bends(line))
        lines.append(line)
        free.difference_update(line)
        corners = _corners(layout, line)
        found = [other for other in found if free.issuperset(other) and not corners & _corners(layout, other)]
    return lines


def _steps(layout: Layout, line: Line, slanted: bool) -> list[int]:
    """The cells that a line may go on to. It never turns back by more than a right angle."""
    row, column = divmod(line[-1], layout.columns)
    last_row, last_column = divmod(line[-2], layout.columns) if len(line) > 1 else (row, column)
    return [
        (row + down) * layout.columns + column + across
        for down in (-1, 0, 1)
        for across in (-1, 0, 1)
        if 0 <= row + down < layout.rows and 0 <= column + across < layout.columns
        if (slanted or not (down and across)) and down * (row - last_row) + across * (column - last_column) >= 0
    ]


def _corners(layout: Layout, line: Line) -> set[int]:
    """A number for each corner of the grid that the line passes through: the sum of the cells on either side."""
    return {one + other for one, other in pairwise(line) if abs(one - other) not in (1, layout.columns)}


def _bends(line: Line) -> int:
    return sum(first != second for first, second in pairwise(other - one for one, other in pairwise(line)))
