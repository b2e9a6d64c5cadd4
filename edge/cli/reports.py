"""What `scan` prints of a result: a report for a person, or rows for a spreadsheet."""

from collections.abc import Iterator, Sequence

from edge.cli import photos
from edge.cli.terminal import grids_beside, printable, rules_in_words
from edge.contract.grid import BLANK, Cell, Grid
from edge.contract.result import Result
from edge.contract.spreadsheet import BYTE_ORDER_MARK, csv_lines, file_field
from edge.contract.summary import describe, describe_grid
from edge.puzzle.writing import format_cage, format_rows
from edge.reading.marks import marks_of

CSV_COLUMNS = ("file", "page", "kind", "status", "filled", "mistakes", "finished")
_FACE_WIDTH = 26  # Characters.


def for_people(result: Result) -> str | None:
    """None for an error, which goes to standard error."""
    if result.status == "error":
        return None
    parts = [f"{printable(photos.label(result))}: {describe(result)}"]
    for number, grid in enumerate(result.grids, 1):
        if len(result.grids) > 1:
            parts.append(f"Puzzle {number}: {describe_grid(grid)}")
        parts += rules_in_words(grid)
        parts += [grids_beside(grid), "\n".join(map(format_cage, grid.cages)), "\n".join(_remarks(grid))]
    if result.cube_grids:
        parts.append(_faces([result.grids[index] for index in result.cube_grids]))
    return "\n\n".join(filter(None, parts)) + "\n"


def csv_header(paths: Sequence[str]) -> str:
    return BYTE_ORDER_MARK * (not all(map(str.isascii, paths))) + ",".join(CSV_COLUMNS)


def csv_rows(result: Result) -> str:
    """One row for each grid, or one for a picture that has none."""
    marks = [marks_of(grid) for grid in result.grids]
    rows: list[Sequence[object]] = [
        (row.kind, row.status, row.filled, len(row.wrong) if row.status == "solved" else None, row.finished)
        for row in marks
    ]
    name = file_field(result.source or "")
    return csv_lines((name, result.page, *row) for row in rows or [(None, result.status, None, None, None)]).rstrip()


def _remarks(grid: Grid) -> Iterator[str]:
    def symbol(digit: int) -> str:
        return grid.symbols[digit - 1] if digit else "a blank"

    for cell in grid.mistakes:
        if cell in grid.misfits:
            yield f"Mistake:  {cell.name} has a symbol that this puzzle does not use"
        else:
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


def _faces(grids: Sequence[Grid]) -> str:
    faces = zip(("Top", "Left", "Right"), grids, strict=True)
    columns = [[name, *format_rows(face.solution or face.givens, face.box).splitlines()] for name, face in faces]
    return "\n".join("".join(part.ljust(_FACE_WIDTH) for part in row).rstrip() for row in zip(*columns, strict=True))
