"""Grids as text for people, in forms that `edge.puzzle.formats` takes back."""

from collections.abc import Sequence

import msgspec

from edge.contract.grid import BLANK, GAP, USUAL_SIZE, Grid, GridCage, split_rows
from edge.contract.summary import kind_and_size
from edge.puzzle.layout import alphabets
from edge.puzzle.rules import Box
from edge.puzzle.variants import MIXED, variant_for


def format_puzzle(grid: Grid, *remarks: str) -> str:
    """The givens and cages, under a comment with the kind and the remarks. Another has rules that rows cannot show.

    A puzzle that has no such form, as one with constraints has not, is written as JSON.
    """
    if grid.constraints or (grid.kind == MIXED and not grid.regions) or not _givens_show_symbols(grid):
        return format_json(grid, *remarks) + "\n"
    lines = [f"# {', '.join([kind_and_size(grid), *remarks])}"]
    if grid.regions:
        labels = split_rows(grid.regions)
        separator = "," if any(len(label) > 1 for label in labels) else ""
        lines.append(f"# solve with --regions {separator.join(labels)}")
    elif variant_for(grid.kind).announced_by == "shading":
        lines.append(f"# solve with --kind {grid.kind}")
    return "\n".join([*lines, format_rows(grid.givens, grid.box), *map(format_cage, grid.cages)]) + "\n"


def _givens_show_symbols(grid: Grid) -> bool:
    """Whether rows would be read in the grid's own alphabet. Up to 9 x 9 a 0 is a blank, and a 9 x 9 has no letters."""
    symbols = tuple(grid.symbols)
    size = len(symbols)
    if symbols == alphabets(size)[0]:
        return True
    if size == USUAL_SIZE or (size < USUAL_SIZE and "0" in symbols):
        return False
    given = set(split_rows(grid.givens)) - {BLANK}
    return [alphabet for alphabet in alphabets(size) if given.issubset(alphabet)] == [symbols]


def format_json(grid: Grid, *remarks: str) -> str:
    """The puzzle alone on one line, with nothing that can be derived from it."""
    constraints = [
        {"rule": each.rule} | {key: part for key, part in (("cells", each.cells), ("values", each.values)) if part}
        for each in grid.constraints
    ]
    puzzle: dict[str, object] = {"kind": grid.kind, "box": grid.box, "symbols": grid.symbols, "givens": grid.givens}
    puzzle |= {"regions": grid.regions, "cages": grid.cages, "constraints": constraints}
    puzzle |= {"unchecked_marks": grid.unchecked_marks, "remarks": ", ".join(remarks)}
    return msgspec.json.encode({key: part for key, part in puzzle.items() if part}).decode()


def format_rows(rows: Sequence[str], box: Box | None) -> str:
    """The wire's rows in columns, ruled into boxes if there are any. Gaps are left empty."""
    marks = [row.split() for row in rows]
    width = max(len(mark) for row in marks for mark in row)
    height, across = box or (len(rows), len(marks[0]))
    lines = []
    for number, row in enumerate(marks):
        padded = [mark.replace(GAP, " ").rjust(width) for mark in row]
        line = " | ".join(" ".join(padded[start : start + across]) for start in range(0, len(row), across))
        if number and number % height == 0:
            lines.append("".join("+" if character == "|" else "-" for character in line))
        lines.append(line)
    return "\n".join(lines)


def format_cage(cage: GridCage) -> str:
    return f"{cage.sum} = {' '.join(f'r{cell.row}c{cell.col}' for cell in cage.cells)}"
