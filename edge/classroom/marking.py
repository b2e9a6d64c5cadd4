"""Marks one photo or page of a pile. Nothing is kept between pages, so they may come in any order, or twice."""

from collections.abc import Iterator, Sequence

import cv2
from msgspec.structs import replace

from edge.classroom.rings import ringed
from edge.classroom.sheet import GridOnSheet
from edge.contract.classroom import MAX_MARKED_PAGES, MarkedPage, MarkedPuzzle
from edge.contract.grid import BLANK, split_rows
from edge.contract.result import Result
from edge.contract.summary import describe
from edge.reading.marks import marks_of
from edge.reading.pipeline import scan_photo
from edge.vision.loading import ImageError, Photo, PictureFile, PictureSource
from edge.vision.types import Image

_JPEG_QUALITY = 80
_NOT_FOUND = "This puzzle of the sheet was not found: photograph the whole sheet, flat and close"
_MORE_GRIDS = "The picture has more puzzles than can be read at once: photograph one sheet at a time"


def marked_pages(source: PictureSource, max_memory: int | None = None) -> Iterator[MarkedPage]:
    """Each page of a file, as it is asked for. A damaged page has its row. Raises ImageError for the whole file."""
    with PictureFile(source, max_memory, MAX_MARKED_PAGES) as file:
        for page in range(1, file.page_count + 1):
            yield _marked_page(file, page)


def _marked_page(file: PictureFile, page: int) -> MarkedPage:
    try:
        photo = file.photo(page)
    except ImageError as error:
        return mark(None, Result(status="error", reason=error.message, page=page), file.page_count)
    return mark(photo, replace(scan_photo(photo), page=page), file.page_count)


def mark(photo: Photo | None, result: Result, pages: int = 1) -> MarkedPage:
    """The marks for the result of scanning the photo. A page that could not be opened has no photo."""
    page = MarkedPage(page=result.page or 1, pages=pages)
    if photo is None or not result.grids:
        row = MarkedPuzzle(status=result.status, reason=describe(result))
        return replace(page, rows=[row], picture=_jpeg(ringed(photo, [], [row])) if photo else None)
    grids = [GridOnSheet(photo, grid) for grid in result.grids]
    played = [grid for grid in grids if not _is_answer(grid, grids)]
    if not played:
        return replace(page, answers=True)
    rows = [_row(grid, played) for grid in played]
    rows += list(_not_found(played, rows))
    if result.more_grids:
        rows.append(MarkedPuzzle(status="no_grid", reason=_MORE_GRIDS))
    return replace(page, rows=rows, picture=_jpeg(ringed(photo, played, rows)))


def _is_answer(grid: GridOnSheet, on_page: Sequence[GridOnSheet]) -> bool:
    """A grid whose tag cannot be read goes by the other tags on its page. With none, print in every cell shows it."""
    tags = [grid.tag] if grid.tag else [other.tag for other in on_page if other.tag]
    if tags:
        return all(tag.is_answer for tag in tags)
    read = grid.grid
    is_full = (BLANK, BLANK) not in zip(split_rows(read.givens), split_rows(read.entries), strict=True)
    return BLANK not in split_rows(read.givens) or (is_full and read.typeset_entries and not read.mistakes)


def _row(grid: GridOnSheet, on_page: Sequence[GridOnSheet]) -> MarkedPuzzle:
    first = _first_of_sheet(grid, on_page)
    name = _jpeg(first.name_line()) if first else None
    return replace(marks_of(grid.grid), number=grid.tag.number if grid.tag else None, name=name)


def _first_of_sheet(grid: GridOnSheet, on_page: Sequence[GridOnSheet]) -> GridOnSheet | None:
    """The grid that the name stands above. A photo may hold two pupils' sheets, so the nearest one is taken."""
    if grid.tag is None:
        return grid
    number = grid.tag.number - grid.tag.slot
    firsts = [other for other in on_page if other.tag and other.tag.number == number]
    return min(firsts, key=grid.distance_to, default=None)


def _not_found(grids: Sequence[GridOnSheet], rows: Sequence[MarkedPuzzle]) -> Iterator[MarkedPuzzle]:
    """A row for each puzzle that the tags say is on the sheet. One that has a row without its number gets no other."""
    names: dict[int, bytes | None] = {}
    for grid, row in zip(grids, rows, strict=True):
        if tag := grid.tag:
            first = tag.number - tag.slot
            names |= dict.fromkeys(range(first, first + tag.on_page), row.name)
    missing = sorted(names.keys() - {row.number for row in rows})
    unnumbered = sum(row.number is None for row in rows)
    for number in missing[unnumbered:]:
        known = None if unnumbered else number
        yield MarkedPuzzle(number=known, status="no_grid", reason=_NOT_FOUND, name=names[number])


def _jpeg(picture: Image) -> bytes:
    return cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY))[1].tobytes()
