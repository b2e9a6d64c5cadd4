"""Takes a puzzle to other programs, and back from their links. Nothing here uses the network."""

from urllib.parse import urlsplit

from edge.contract.grid import Grid
from edge.contract.reveal import redact_grid
from edge.puzzle.grids import rules_of
from edge.puzzle.layout import PuzzleError
from edge.puzzle.links import compact, files, sudokupad, sudokupad_reading, sudokuwiki
from edge.puzzle.links.sketch import LinkedPuzzle

LONGEST_LINK = 100_000  # Characters.

_WRITERS = {"sudokupad": sudokupad.link, "sudokuwiki": sudokuwiki.link, "sdk": files.sdk, "text": files.text}
_READERS = {
    "sudokupad.app": sudokupad_reading.read,
    "sudokupad.svencodes.com": sudokupad_reading.read,
    "crackingthecryptic.com": sudokupad_reading.read,
    "f-puzzles.com": sudokupad_reading.read,
    "sudokuexchange.com": compact.read_exchange,
    "sudokuwiki.org": sudokuwiki.read,
    "sudokuwiki.com": sudokuwiki.read,
}


def exports(grid: Grid) -> dict[str, str]:
    """The puzzle in each format that can hold it. None has the solution or a doubtful entry. Raises PuzzleError."""
    rules = rules_of(grid)
    givens, entries = map(rules.layout.from_rows, (grid.givens, redact_grid(grid, "check").entries))
    puzzle = LinkedPuzzle(rules, givens, entries, tuple(grid.unchecked_marks))
    return {name: written for name, write in _WRITERS.items() if (written := write(puzzle))}


def puzzle_in_link(url: str) -> LinkedPuzzle | None:
    """None if it is not a link to a site that we know. Raises PuzzleError if it is, but holds no puzzle of ours."""
    url = url.strip().strip("<>")
    try:
        parts = urlsplit(url if "://" in url else f"https://{url}")
    except ValueError:
        return None
    for site, read in _READERS.items():
        if f".{parts.hostname}".endswith(f".{site}"):
            if len(url) > LONGEST_LINK:
                raise PuzzleError(f"the link is too long: the limit is {LONGEST_LINK:,} characters")
            return read(parts)
    return None
