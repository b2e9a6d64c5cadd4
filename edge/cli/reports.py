"""What `scan` prints of a result: a report for a person, or rows for a spreadsheet."""

import csv
import io
from collections.abc import Iterator, Sequence
from pathlib import Path

from edge.cli import photos
from edge.cli.terminal import grids_beside, printable
from edge.contract.grid import BLANK, GAP, Cell, Grid, split_rows
from edge.contract.puzzles import unpacked
from edge.contract.result import Cube, Result
from edge.contract.summary import describe, describe_grid
from edge.puzzle.variants import rules_for
from edge.puzzle.writing import format_cage, format_rows

CSV_COLUMNS = ("file", "page", "kind", "status", "filled", "mistakes", "finished")
_BYTE_ORDER_MARK = "\ufeff"
_FORMULA_STARTS = ("=", "+", "-", "@")
_FACE_WIDTH = 26  # Characters.


def for_people(result: Result) -> str | None:
    """None for an error, which goes to standard error."""
    if result.status == "error":
        return None
    parts = [f"{printable(photos.label(result))}: {describe(result)}"]
    for number, grid in enumerate(result.grids, 1):
        if len(result.grids) > 1:
            parts.append(f"Puzzle {number}: {describe_grid(grid)}")
        parts += [grids_beside(grid), "\n".join(map(format_cage, grid.cages)), "\n".join(_remarks(grid))]
    if result.cube:
        parts.append(_faces(result.cube))
    return "\n\n".join(filter(None, parts)) + "\n"


def csv_header(paths: Sequence[str]) -> str:
    """Excel reads UTF-8 only after a byte order mark. Other programs trip on one, so it is there only if needed."""
    return _BYTE_ORDER_MARK * (not all(map(str.isascii, paths))) + ",".join(CSV_COLUMNS)


def csv_rows(result: Result) -> str:
    """One row for each grid, or one for a picture that has none."""
    name = printable(result.source)
    if name.lstrip().startswith(_FORMULA_STARTS) or not _is_surely_text(name):
        name = f"./{name}"  # It is the same file, and no formula, number or date.
    text = io.StringIO()
    # In some countries a spreadsheet parts columns at a semicolon.
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL if ";" in name else csv.QUOTE_MINIMAL)
    rows: list[Sequence[object]] = [_marks(grid) for grid in result.grids]
    for marks in rows or [(None, result.status, None, None, None)]:
        writer.writerow([name, result.page, *marks])
    return text.getvalue().removesuffix("\n")


def _is_surely_text(name: str) -> bool:
    """Without a suffix, a name such as 007 or 3-4 could pass for a number or a date."""
    return name.startswith(("/", "./")) or Path(name).suffix[1:].isalpha()


def _marks(grid: Grid) -> tuple[str, str, int, int | None, str | None]:
    """Without a solution, nothing is known of mistakes or of being finished."""
    entries = split_rows(grid.entries)
    filled = sum(entry not in (BLANK, GAP) for entry in entries)
    if not grid.solution:
        return grid.kind, grid.status, filled, None, None
    return grid.kind, grid.status, filled, len(grid.mistakes), _finished(grid, grid.solution)


def _finished(grid: Grid, solution: list[str]) -> str | None:
    """Doubt never counts against the player. None if only cells that could not be read stand in the way."""
    cells = enumerate(zip(split_rows(grid.givens), split_rows(grid.entries), split_rows(solution), strict=True))
    lacking = {place for place, (given, entry, right) in cells if right not in (given, entry)}
    if not lacking:
        return "true"
    return None if lacking <= {cell.index_in(grid.columns) for cell in grid.doubtful} else "false"


def _remarks(grid: Grid) -> Iterator[str]:
    def symbol(digit: int) -> str:
        return grid.symbols[digit - 1] if digit else "a blank"

    for cell in grid.mistakes:
        yield f"Mistake:  {cell.name} is not {_symbol_at(grid.entries, cell)}"
    for cell in grid.conflicts:
        given = _symbol_at(grid.givens, cell)
        yield f"Clash:    {'' if given == BLANK else f'the {given} in '}{cell.name}"
    for repair in grid.repairs:
        yield f"Repaired: {repair.name} looked like {symbol(repair.read)}, taken as {symbol(repair.used)}"
    for mended in grid.sum_repairs:
        yield f"Repaired: the sum in {mended.name} looked like {mended.read}, taken as {mended.used}"
    if grid.doubtful:
        yield f"Doubtful: {' '.join(f'r{cell.row}c{cell.col}' for cell in grid.doubtful)}"


def _symbol_at(rows: Sequence[str], cell: Cell) -> str:
    return rows[cell.row - 1].split()[cell.col - 1]


def _faces(cube: Cube) -> str:
    faces = {"Top": cube.top, "Left": cube.left, "Right": cube.right}
    columns = [[name, *format_rows(unpacked(face), rules_for().box).splitlines()] for name, face in faces.items()]
    return "\n".join("".join(part.ljust(_FACE_WIDTH) for part in row).rstrip() for row in zip(*columns, strict=True))
