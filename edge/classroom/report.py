"""A pile's marks as files: a page with the names as pictures, a table, and the marked sheets to print."""

import base64
import errno
from collections.abc import Sequence
from html import escape
from pathlib import Path

from edge.contract.classroom import MarkedPage, MarkedPuzzle, cell_list, csv_table, marks_in_words
from edge.contract.grid import Cell
from edge.render.pdf import PdfWriter

PAGE, TABLE, SHEETS = "marks.html", "marks.csv", "marked.pdf"
_HEADINGS = ("Row", "Name", "No.", "Result", "Wrong", "Empty", "Unsure", "Sheet")
_HTML = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Marks</title>
<style>
body {{ font-family: sans-serif; margin: 1.5rem }}
table {{ border-collapse: collapse }}
th, td {{ border-bottom: 1px solid #bbb; padding: 0.4rem 0.8rem; text-align: left }}
tr {{ break-inside: avoid }}
img {{ display: block; width: 18rem }}
small {{ display: block; max-width: 12rem; color: #555 }}
</style>
<h1>Marks</h1>
<p><a href="{table}">The table for a spreadsheet</a></p>
<table>
<tr>{headings}</tr>
{rows}
</table>
"""
_MOST_NAMED_CELLS = 12


class Report:
    """Each sheet goes into the PDF as it comes. Raises OSError, and replaces no file."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for path in (folder / PAGE, folder / TABLE, folder / SHEETS):
            if path.exists():
                raise FileExistsError(errno.EEXIST, "it is already there: choose another folder", str(path))
        self._folder = folder
        self._pdf = PdfWriter()
        self._sheet_numbers: list[int | None] = []  # For each page that was added, its page in the PDF.
        self._error: OSError | None = None

    def add(self, page: MarkedPage) -> None:
        """A full disk is raised by `finish`, so that it does not cost the marks."""
        written = sum(map(bool, self._sheet_numbers))
        self._sheet_numbers.append(written + 1 if page.picture else None)
        try:
            if page.picture and not self._error:
                self._append(self._pdf.photo(page.picture))
        except OSError as error:
            self._error = error

    def finish(self, pages: Sequence[tuple[str, MarkedPage]]) -> Path:
        """From the pages that were added, each with its file's name. Returns the file to open."""
        if self._error:
            (self._folder / SHEETS).unlink(missing_ok=True)
            raise self._error
        if any(self._sheet_numbers):
            self._append(self._pdf.end())
        (self._folder / TABLE).write_text(csv_table(pages), encoding="utf-8")
        sheets = zip(pages, self._sheet_numbers, strict=True)
        rows = [(row, _link(name, page, number)) for (name, page), number in sheets for row in page.rows]
        html = _HTML.format(
            table=TABLE,
            headings="".join(f"<th>{heading}</th>" for heading in _HEADINGS),
            rows="\n".join(_table_row(count, row, link) for count, (row, link) in enumerate(rows, 1)),
        )
        (self._folder / PAGE).write_text(html, encoding="utf-8")
        return self._folder / PAGE

    def _append(self, data: bytes) -> None:
        with (self._folder / SHEETS).open("ab") as file:
            file.write(data)


def _link(name: str, page: MarkedPage, sheet_number: int | None) -> str:
    text = escape(name) + (f", page {page.page}" if page.pages > 1 else "")
    return f'<a href="{SHEETS}#page={sheet_number}">{text}</a>' if sheet_number else text


def _table_row(count: int, row: MarkedPuzzle, link: str) -> str:
    name = f'<img alt="The name line" src="data:image/jpeg;base64,{base64.b64encode(row.name or b"").decode()}">'
    groups = [_cells(cells) if row.status == "solved" else "" for cells in (row.wrong, row.empty, row.unsure)]
    fields = [count, name if row.name else "", row.number or "", escape(marks_in_words(row)), *groups, link]
    return "<tr>" + "".join(f"<td>{field}</td>" for field in fields) + "</tr>"


def _cells(cells: Sequence[Cell]) -> str:
    return f"{len(cells)}<small>{cell_list(cells) if len(cells) <= _MOST_NAMED_CELLS else ''}</small>"
