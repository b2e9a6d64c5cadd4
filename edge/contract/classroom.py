"""A booklet for a class, and the marks of its filled sheets: the same for the command line and for MQTT."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

from edge.contract.grid import USUAL_SIZE, Cell
from edge.contract.result import Status
from edge.contract.spreadsheet import BYTE_ORDER_MARK, csv_lines, file_field

MAX_MARKED_PAGES = 200  # In one file that is sent to the device.
MAX_BOOKLET_PUZZLES = 60  # In one booklet that the device makes.
LONGEST_TITLE = 80
CSV_COLUMNS = (
    *("row", "file", "page", "number", "kind", "status", "finished", "filled", "wrong", "empty", "unsure"),
    *("wrong_cells", "empty_cells", "unsure_cells", "reason"),
)

Names = Annotated[tuple[str, ...], Meta(min_length=1, max_length=20)]


class BookletCommand(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Kinds and difficulties take turns. With `rising`, each difficulty has its share of the puzzles, easiest first."""

    kinds: Names = ("classic",)
    difficulties: Names | None = None  # Easy; or with `rising`, from the gentlest to hard.
    rising: bool = False
    count: Annotated[int, Meta(ge=1, le=MAX_BOOKLET_PUZZLES)] = 1
    size: int = USUAL_SIZE
    seed: Annotated[int, Meta(ge=0, le=2**32)] | None = None
    per_page: Literal[1, 2, 4, 6] = 1
    paper: Literal["a4", "letter"] = "a4"
    title: Annotated[str, Meta(max_length=LONGEST_TITLE)] | None = None
    large_print: bool = False
    name_line: bool = False
    answers: bool = False


class BookletPart(Struct, frozen=True, kw_only=True):
    """One page of a booklet. The `data` of parts 1 to `parts`, joined, are a PDF file."""

    request: str | None
    seed: int
    part: int
    parts: int
    data: bytes


class MarkedPuzzle(Struct, frozen=True, kw_only=True):
    """One row of the table. Unless `status` is `solved`, nothing was checked and the lists of cells are empty.

    `number` is the one printed in a booklet, and `name` a JPEG of the sheet's name line. `finished` is null when only
    unsure cells stand in the way, or when nothing was checked.
    """

    number: int | None = None
    kind: str | None = None
    status: Status
    reason: str | None = None
    name: bytes | None = None
    filled: int = 0
    wrong: list[Cell] = []
    empty: list[Cell] = []
    unsure: list[Cell] = []
    finished: bool | None = None


class MarkedPage(Struct, frozen=True, kw_only=True):
    """A photo, or one page of a file. `picture` is a JPEG of it with the mistakes ringed, and no digit added.

    A page of answers has no rows and no picture. Any other has at least one row.
    """

    request: str | None = None
    page: int = 1
    pages: int = 1
    answers: bool = False
    picture: bytes | None = None
    rows: list[MarkedPuzzle] = []


def csv_table(pages: Iterable[tuple[str, MarkedPage]]) -> str:
    """The table, from each page with the name of its file."""
    rows = [(name, page.page, row) for name, page in pages for row in page.rows]
    lines = ((count, file_field(name), page, *_fields(row)) for count, (name, page, row) in enumerate(rows, 1))
    table = csv_lines([CSV_COLUMNS, *lines])
    return table if table.isascii() else BYTE_ORDER_MARK + table


def marks_in_words(row: MarkedPuzzle) -> str:
    if row.status != "solved":
        return f"Not checked. {row.reason}"
    if row.finished:
        return "Finished, and all right"
    groups = {"wrong": row.wrong, "empty": row.empty, "unsure": row.unsure}
    counts = ", ".join(f"{len(cells)} {word}" for word, cells in groups.items() if cells)
    return ". ".join(filter(None, (counts, row.reason)))


def cell_list(cells: Sequence[Cell]) -> str:
    return " ".join(f"r{cell.row}c{cell.col}" for cell in cells)


def _fields(row: MarkedPuzzle) -> tuple[object, ...]:
    """What was not checked has empty counts, since a 0 would read as no mistakes."""
    groups = (row.wrong, row.empty, row.unsure)
    counts = (row.filled, *map(len, groups)) if row.status == "solved" else (None,) * 4
    return row.number, row.kind, row.status, row.finished, *counts, *map(cell_list, groups), row.reason
