"""Grids as text for people, in forms that `edge.puzzle.formats` takes back."""

from collections.abc import Sequence

import msgspec

from edge.contract.grid import GAP, Grid, GridCage, split_rows
from edge.contract.summary import kind_and_size
from edge.puzzle.rules import Box
from edge.puzzle.variants import variant_for


def format_puzzle(grid: Grid, *remarks: str) -> str:
    """The givens and cages, under a comment with the kind and the remarks. Another has rules that rows cannot show.

    Constraints have no such form, so a puzzle that has any is written as JSON.
    """
    if grid.constraints:
        return format_json(grid) + "\n"
    lines = [f"# {', '.join([kind_and_size(grid), *remarks])}"]
    if grid.regions:
        labels = split_rows(grid.regions)
        separator = "," if any(len(label) > 1 for label in labels) else ""
        lines.append(f"# solve with --regions {separator.join(labels)}")
    elif variant_for(grid.kind).announced_by == "shading":
        lines.append(f"# solve with --kind {grid.kind}")
    return "\n".join([*lines, format_rows(grid.givens, grid.box), *map(format_cage, grid.cages)]) + "\n"


def format_json(grid: Grid) -> str:
    """The puzzle alone on one line, with nothing that can be derived from it."""
    constraints = [
        {"rule": each.rule} | {key: part for key, part in (("cells", each.cells), ("values", each.values)) if part}
        for each in grid.constraints
    ]
    puzzle: dict[str, object] = {"kind": grid.kind, "box": grid.box, "symbols": grid.symbols, "givens": grid.givens}
    puzzle |= {"regions": grid.regions, "cages": grid.cages, "constraints": constraints}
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
