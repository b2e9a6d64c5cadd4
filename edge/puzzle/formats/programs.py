"""What Sudoku programs and forums write: links, saved games and candidates."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress

from edge.contract.grid import BLANK, USUAL_SIZE, split_rows
from edge.puzzle.formats import nines
from edge.puzzle.formats.draft import (
    BLANK_MARKS,
    DECORATION,
    ENTRY_MARKS,
    RULED_LINE,
    Draft,
    Found,
    TextError,
    as_entry,
)
from edge.puzzle.grids import new_grid
from edge.puzzle.layout import PuzzleError
from edge.puzzle.links import puzzle_in_link
from edge.puzzle.links.sketch import LinkedPuzzle

_LINK = re.compile(r"(?<![\w.-])(?:https?://)?(?:[\w-]{1,63}\.){1,3}(?:app|com|org)/[^\s\"<>\[\]]+", re.IGNORECASE)
_CELLS = USUAL_SIZE**2
_PUNCTUATION = ".,;:!?)}'*_`\u00bb\u201d\u2019\u3002"
_MOST_PUNCTUATION = 6  # Characters after one link.
_TYPED_ROW = re.compile(f"[1-9{re.escape(BLANK_MARKS)}]{{{USUAL_SIZE}}}")
_OPENSUDOKU_GAME = re.compile(r"""\sdata=["']([^"']*)""")
_SUDOCUE_ENTRY = re.compile(r"\bu([1-9])\b")
_NINE_CANDIDATES = "".join(f"[{digit}.0]" for digit in range(1, USUAL_SIZE + 1))
_ALL_CANDIDATES = re.compile(f"(?:{_NINE_CANDIDATES}){{81}}")
_CANDIDATES = re.compile(f"(?=.)1?2?3?4?5?6?7?8?9?|[{ENTRY_MARKS}]")
_SECTION = re.compile(r"\s*\[([A-Za-z ]{4,})\][\s,;]*")
_EMPHASIS = str.maketrans("", "", "*^")  # Forums mark the cells of a pattern with these.


def read_links(lines: list[str]) -> Iterator[Found]:
    """Links to the sites that we know, anywhere in a line. Beside typed cells, a short one at fault is only a note."""
    has_typed_cells = any(_TYPED_ROW.search(DECORATION.sub("", _LINK.sub("", line))) for line in lines)
    for index, line in enumerate(lines):
        found: list[Found] = []
        for link in _LINK.findall(line):
            try:
                puzzle = _puzzle_before_punctuation(link)
                if puzzle and (draft := _from_link(index + 1, puzzle)) not in found[-1:]:  # Markdown has it twice.
                    found.append(draft)
            except PuzzleError as error:
                if not has_typed_cells or len(link) >= _CELLS:
                    found.append(TextError(index + 1, f"the link on line {index + 1}: {error}"))
        if found:
            linked = {_as_typed("".join(each.givens)) for each in found if isinstance(each, Draft)}
            words = DECORATION.split(_LINK.sub("", line))
            lines[index] = " ".join(word for word in words if _is_another_puzzle(word, linked))
        yield from found


def _puzzle_before_punctuation(link: str) -> LinkedPuzzle | None:
    """A sentence may end after a link, and a link may end in dots that are blanks: the longest that fits is taken."""
    spare = min(len(link) - len(link.rstrip(_PUNCTUATION)), _MOST_PUNCTUATION)
    for end in range(len(link), len(link) - spare, -1):
        with suppress(PuzzleError):
            return puzzle_in_link(link[:end])
    return puzzle_in_link(link[: len(link) - spare])


def _as_typed(cells: str) -> str:
    return re.sub("[^1-9]", BLANK, cells)


def _is_another_puzzle(word: str, linked: set[str]) -> bool:
    """Beside a link, cells are usually its own puzzle or its solution."""
    return nines.has_one_liner(word) and BLANK in _as_typed(word) and _as_typed(word) not in linked


def _from_link(line: int, puzzle: LinkedPuzzle) -> Draft:
    grid = new_grid(puzzle.rules, puzzle.givens, puzzle.entries)
    return Draft(
        line,
        givens=split_rows(grid.givens),
        entries=split_rows(grid.entries),
        kind=grid.kind,
        box=grid.box,
        symbols=grid.symbols,
        regions=split_rows(grid.regions) if grid.regions else None,
        cages=[(cage.sum, [(cell.row, cell.col) for cell in cage.cells]) for cage in grid.cages],
        constraints=grid.constraints,
        houses=grid.houses,
        unchecked_marks=list(puzzle.unchecked_marks),
    )


def read_opensudoku(lines: list[str]) -> Iterator[Found]:
    """The app's XML. A game is 81 digits; or for each cell its digit, its notes, and 1 if the player may change it."""
    text = "\n".join(lines)
    if "<opensudoku" not in text:
        return
    lines[:] = [""] * len(lines)
    line, counted = 1, 0
    for number, game in enumerate(_OPENSUDOKU_GAME.finditer(text), 1):
        line, counted = line + text.count("\n", counted, game.start()), game.start()
        fields = [field for field in html.unescape(game[1]).rpartition("\n")[2].split("|") if field.strip()]
        step, spare = divmod(len(fields), _CELLS)
        if len(fields) == 1 and len(fields[0]) == _CELLS:
            yield Draft(line, list(fields[0]))
        elif step and not spare:
            digits, editable = fields[::step], fields[step - 1 :: step]
            yield Draft(line, [BLANK if flag == "1" else d for d, flag in zip(digits, editable, strict=True)], digits)
        else:
            yield TextError(line, f"game {number} of this OpenSudoku file, on line {line}, does not have 81 cells")


def read_all_candidates(lines: list[str]) -> Iterator[Found]:
    """The line of 729 characters, nine for each cell."""
    for index, line in enumerate(lines):
        if match := _ALL_CANDIDATES.fullmatch(line.strip()):
            lines[index] = ""
            yield _from_candidates(index + 1, re.findall("." * USUAL_SIZE, match[0]))


def read_saved_games(lines: list[str]) -> Iterator[Found]:
    """An .sdk file with sections: `[Puzzle]` has the givens, and `[State]` the grid as the player left it."""
    headings = {index: match[1].lower() for index, line in enumerate(lines) if (match := _SECTION.fullmatch(line))}
    if "puzzle" not in headings.values():
        return
    games: list[Found] = []
    ends = [*list(headings)[1:], len(lines)]
    for (start, name), end in zip(headings.items(), ends, strict=True):
        found = list(nines.read(lines[start + 1 : end], start + 2)) if name in ("puzzle", "state") else []
        lines[start:end] = [""] * (end - start)
        for each in found:
            if name == "state" and games and isinstance(games[-1], Draft) and isinstance(each, Draft):
                games[-1].entries = each.givens
            else:
                games.append(each)
    yield from games


def read_candidate_grids(lines: list[str]) -> Iterator[Found]:
    """Nine lines of nine groups of candidates, with ruled lines between them or not. In an .sdx, u5 is an entry."""
    rows: dict[int, list[str]] = {}
    for index, line in enumerate(lines):
        groups = DECORATION.split(_SUDOCUE_ENTRY.sub(lambda entry: as_entry(entry[1]), line).translate(_EMPHASIS))
        groups = [group for group in groups if group]
        if len(groups) == USUAL_SIZE and all(map(_CANDIDATES.fullmatch, groups)):
            rows[index] = groups
        elif groups and not RULED_LINE.fullmatch(line):
            rows.clear()
        if len(rows) == USUAL_SIZE:
            cells = [group for row in rows.values() for group in row]
            if any(len(group) > 1 or group in ENTRY_MARKS for group in cells):
                first = min(rows)
                lines[first : index + 1] = [""] * (index + 1 - first)
                yield _from_candidates(first + 1, cells)
            rows.clear()


def _from_candidates(line: int, cells: list[str]) -> Found:
    """A cell with one candidate holds that digit. The others are blank."""
    candidates = [cell.replace(".", "").replace("0", "") for cell in cells]
    if "" in candidates:
        row, column = divmod(candidates.index(""), USUAL_SIZE)
        return TextError(line, f"line {line} gives row {row + 1}, column {column + 1} no candidate")
    return Draft(line, [digits if len(digits) == 1 else "." for digits in candidates])
