"""`sudoku-edge mark`: marks a pile of filled sheets."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from edge.classroom.marking import mark
from edge.classroom.report import Report
from edge.cli import photos
from edge.cli.terminal import OK, Progress, complain, exit_code, printable
from edge.contract.classroom import MarkedPage, cell_list, csv_table, marks_in_words


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a photo, a PDF or a TIFF of filled sheets, or a folder of them")
    add("--out", type=Path, metavar="DIR", help="a new folder for marks.html with the names, marks.csv and marked.pdf")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--csv", action="store_true", help="print the table for a spreadsheet")
    form.add_argument("--json", action="store_true", help="print one line of JSON for each photo or page")
    photos.add_model_argument(parser)


def run(args: argparse.Namespace) -> int:
    paths = photos.expanded(args.paths, [args.out] if args.out else [])
    try:
        report = Report(args.out) if args.out else None
    except OSError as error:
        return complain(photos.name_of(error.filename), "cannot save", error.strerror)
    progress = Progress(paths, "sheets")
    table: list[tuple[str, MarkedPage]] = []
    for name, page in _pages(paths, progress):
        if report:
            report.add(page)
        progress.step(_as_json(name, page) if args.json else None if args.csv else _for_people(name, page))
        table.append((name, msgspec.structs.replace(page, picture=None)))
    if args.csv:
        print(csv_table(table), end="")
    print(_summary([page for _, page in table]), file=sys.stderr)
    try:
        if report:
            print(f"Open {printable(report.finish(table))}", file=sys.stderr)
    except OSError as error:
        return complain(photos.name_of(args.out), "cannot save", error.strerror)
    return max((exit_code(row.status) for _, page in table for row in page.rows), default=OK)


def _pages(paths: Sequence[str], progress: Progress) -> Iterator[tuple[str, MarkedPage]]:
    for path in paths:
        for scan in photos.read(path):
            if scan.result.page == 1:
                progress.expect_more(scan.page_count - 1)
            yield photos.name_of(path), mark(scan.photo, scan.result, scan.page_count)
            del scan  # Otherwise its pixels are held while the next are loaded.


def _as_json(name: str, page: MarkedPage) -> str:
    return msgspec.json.encode({"source": name, **msgspec.structs.asdict(page)}).decode()


def _for_people(name: str, page: MarkedPage) -> str:
    place = printable(name) + (f", page {page.page}" if page.pages > 1 else "")
    lines = []
    for row in page.rows:
        lines.append(place + (f", No. {row.number}" if row.number else "") + f": {marks_in_words(row)}")
        groups = {"Wrong: ": row.wrong, "Unsure:": row.unsure}
        lines += [f"  {word} {cell_list(cells)}" for word, cells in groups.items() if cells]
    return "\n".join(lines) or f"{place}: answers, left out"


def _summary(pages: Sequence[MarkedPage]) -> str:
    rows = [row for page in pages for row in page.rows]
    counts = Counter(
        {
            "finished": sum(row.finished is True for row in rows),
            "not finished": sum(row.finished is False for row in rows),
            "to look at yourself": sum(row.finished is None for row in rows),
        }
    )
    outcomes = ", ".join(f"{count} {outcome}" for outcome, count in (+counts).items())
    answers = sum(page.answers for page in pages)
    return f"Puzzles: {outcomes or 'none'}" + (f". Pages of answers left out: {answers}" if answers else "")
