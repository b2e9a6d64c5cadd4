"""A booklet as the device makes it on request: one part of the PDF file for each page."""

from collections.abc import Iterator

from edge.contract.classroom import BookletCommand, BookletPart
from edge.puzzle.layout import PuzzleError
from edge.puzzle.series import random_seed, series
from edge.puzzle.variants import Plan
from edge.render.booklet import Booklet
from edge.render.lettering import why_unprintable
from edge.render.pdf import PdfWriter


def booklet_parts(asked: BookletCommand, request: str | None = None) -> Iterator[BookletPart]:
    """Raises PuzzleError, before the first part, for a booklet that cannot be."""
    if problem := why_unprintable(asked.title or ""):
        raise PuzzleError(f"the title {problem}")
    seed = random_seed() if asked.seed is None else asked.seed
    booklet = Booklet(
        series(asked.kinds, asked.difficulties, asked.rising, asked.count, seed, Plan(asked.size)),
        seed,
        title=asked.title,
        per_page=asked.per_page,
        paper=asked.paper,
        answers=asked.answers,
        large_print=asked.large_print,
        name_line=asked.name_line,
    )
    parts = booklet.page_count(asked.count)
    writer = PdfWriter()
    for part, sheet in enumerate(booklet.sheets(), 1):
        data = writer.sheet(sheet) + (writer.end() if part == parts else b"")
        yield BookletPart(request=request, seed=seed, part=part, parts=parts, data=data)
