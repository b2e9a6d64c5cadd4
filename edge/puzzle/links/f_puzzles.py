"""Writes the JSON of f-puzzles, which names its rules, and which SudokuPad and many solvers read."""

import math
from collections.abc import Iterator
from typing import Any

from edge.puzzle.constraints.lines import GermanWhispers
from edge.puzzle.constraints.outside import LittleKiller
from edge.puzzle.layout import Layout
from edge.puzzle.links.sketch import LinkedPuzzle
from edge.puzzle.rules import Constraint, Rules
from edge.puzzle.variants import stated, title_of

# The format's keys, and our names for their rules.
FLAGS = {
    "diagonal-": "falling-diagonal",
    "diagonal+": "rising-diagonal",
    "antiknight": "anti-knight",
    "antiking": "anti-king",
    "disjointgroups": "disjoint-groups",
}
CELL_KEYS = {"odd": "odd", "even": "even", "minimum": "minimum", "maximum": "maximum"}
PAIR_KEYS = {"difference": "white-dot", "ratio": "black-dot", "xv": "xv"}
LINE_KEYS = {
    "thermometer": "thermometer",
    "palindrome": "palindrome",
    "betweenline": "between-line",
    "renban": "renban",
    "whispers": "german-whispers",
    "regionsumline": "region-sum-line",
}
DRAWN_LINES = {"renban": "Renban", "whispers": "German Whispers", "regionsumline": "Region Sum Line"}
"""These came with an extension, so they are written a second time, as a `line` that says where it is from."""

_AREAS = {"cage": "killercage", "cage-without-sum": "killercage", "extra-region": "extraregion"}
_KEYS = {rule: key for key, rule in (FLAGS | CELL_KEYS | PAIR_KEYS | LINE_KEYS).items()} | _AREAS
_NEGATIVES = {"all-black-dots": "ratio", "all-xv": "xv"}


def described(puzzle: LinkedPuzzle) -> dict[str, Any]:
    """Rules for which the format has no key are left out, so the caller must see whether it reads back the same."""
    rules = puzzle.rules
    layout = rules.layout
    cells = [
        {"region": region - 1} | ({"value": cell_value(given, layout), "given": True} if given else {})
        for given, region in zip(puzzle.givens, rules.regions, strict=True)
    ]
    whole: dict[str, Any] = {"size": layout.size, "title": title_of(rules.kind), "ruleset": puzzle.words}
    whole["grid"] = in_rows(cells, layout)
    for constraint in stated(rules):
        for key, part in _parts(constraint, rules):
            if part is True:
                whole[key] = True
            else:
                whole.setdefault(key, []).append(part)
    return whole


def _parts(constraint: Constraint, rules: Rules) -> Iterator[tuple[str, object]]:
    """Each key, with True or with an item for its list."""
    layout = rules.layout
    rule = constraint.rule
    key = _KEYS.get(rule, "")
    cells = [_name(*layout.place(cell)) for cell in constraint.cells]
    value = {"value": str(constraint.values[0])} if constraint.values else {}
    if isinstance(constraint, GermanWhispers):
        value = {"value": str(constraint.least_difference(layout.size))}
    if key in FLAGS:
        yield key, True
    elif key in CELL_KEYS:
        yield key, {"cell": cells[0]}
    elif key == "xv":
        yield key, {"cells": cells, "value": "X" if constraint.values == (10,) else "V"}
    elif key in LINE_KEYS:
        yield key, {"lines": [cells]} | value
        if key in DRAWN_LINES:
            (line,) = constraint.shapes(rules)
            yield "line", {"lines": [cells], "outlineC": line.colour, "width": 0.3, "fromConstraint": DRAWN_LINES[key]}
    elif key:
        yield key, {"cells": cells} | value
    elif rule in ("arrow", "two-digit-arrow"):
        yield "arrow", _arrow(constraint, cells, layout)
    elif rule == "quadruple":
        yield "quadruple", {"cells": cells, "values": constraint.values}
    elif rule == "sandwich":
        row, column = layout.place(constraint.cells[0])
        is_row = constraint.cells[1] == constraint.cells[0] + 1
        yield "sandwichsum", {"cell": _name(row, -1) if is_row else _name(-1, column)} | value
    elif isinstance(constraint, LittleKiller):
        (row, column), (down, right) = layout.place(constraint.cells[0]), constraint.step(layout)
        clue = {"cell": _name(row - down, column - right), "direction": "UD"[down > 0] + "LR"[right > 0]}
        yield "littlekillersum", {"cells": cells} | clue | value
    elif rule in ("non-consecutive", "all-white-dots"):
        yield "nonconsecutive", True
    elif rule in _NEGATIVES:
        yield "negative", _NEGATIVES[rule]


def _arrow(arrow: Constraint, names: list[str], layout: Layout) -> dict[str, object]:
    """Its line starts in the cell of the circle or pill that is nearest to the shaft."""
    bulb = 1 if arrow.rule == "arrow" else 2
    places = list(map(layout.place, arrow.cells))
    start = min(range(bulb), key=lambda index: math.dist(places[index], places[bulb]))
    return {"cells": names[:bulb], "lines": [[names[start], *names[bulb:]]]}


def _name(row: int, column: int) -> str:
    return f"R{row + 1}C{column + 1}"


def cell_value(digit: int, layout: Layout) -> int | str:
    """A 0 stays text, or it would be taken for a blank."""
    symbol = layout.symbol(digit)
    return int(symbol) if symbol.isdecimal() and symbol != "0" else symbol


def in_rows(cells: list[Any], layout: Layout) -> list[list[Any]]:
    return [cells[start : start + layout.columns] for start in range(0, len(cells), layout.columns)]
