"""The truth files that `check` reads, and the predictions that it writes in the same formats."""

import math
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from msgspec.structs import replace

from edge.config.text import decode
from edge.contract.grid import BLANK, GAP, Cell, Grid, GridCage, join_rows, split_rows
from edge.contract.puzzles import fits_puzzles, packed
from edge.contract.result import Result
from edge.puzzle.formats import read_puzzles
from edge.puzzle.grids import new_grid
from edge.puzzle.layout import FEWEST_SYMBOLS, PuzzleError
from edge.puzzle.variants import rules_for
from edge.puzzle.writing import format_cage, format_puzzle

Format = Literal["occupancy", "regions", "cube", "digits"]
FORMATS: tuple[Format, ...] = get_args(Format)
Layers = dict[str, list[str]]  # Each of a format's grids of marks has a name. The marks go row by row.

_MAX_BYTES = 64 * 1024
_FACE_SIDE = 9
_FACE_CELLS = _FACE_SIDE**2


@dataclass(frozen=True)
class Truth:
    """The format `digits` has `grids`, and the others have `layers`."""

    format: Format
    layers: Layers | None = None
    grids: Sequence[Grid] = ()


def truth_file(photo: Path) -> Path | None:
    """None, too, if its name would be longer than a file's can be."""
    beside = (photo.with_name(photo.stem + ending) for ending in ("_gt.txt", ".txt"))
    return next((path for path in beside if path != photo and os.path.isfile(path)), None)  # noqa: PTH113


def read_truth(path: Path) -> Truth:
    """Tells the format from the text. Raises ValueError or OSError."""
    if path.stat().st_size > _MAX_BYTES:
        raise ValueError(f"too large for a truth file: the limit is {_MAX_BYTES >> 10} kB")
    text = decode(path.read_bytes()) or ""
    marks = "".join(text.split()).lower()
    if re.fullmatch("[ox-]+", marks) and _is_square(marks):
        return Truth("occupancy", {"mark": list(marks)})
    if re.fullmatch(r"(\d{1,2}[ox]|--)+", marks) and _is_square(cells := re.findall(r"\d+[ox]|--", marks)):
        labels = _renumbered([cell[:-1] for cell in cells])
        return Truth("regions", {"region": labels, "mark": [cell[-1] for cell in cells]})
    if re.fullmatch(f"[1-9]{{{3 * _FACE_CELLS}}}", marks):
        sides = re.findall(f".{{{_FACE_SIDE}}}", marks[_FACE_CELLS:])
        return Truth("cube", _cube_layers(marks[:_FACE_CELLS], "".join(sides[::2]), "".join(sides[1::2])))
    grids = []
    for puzzle in [*read_puzzles(text)] or [PuzzleError("no puzzle was found")]:
        if isinstance(puzzle, PuzzleError):
            raise ValueError(f"not in any of the formats {', '.join(FORMATS)} (as digits: {puzzle})")
        grids.append(new_grid(puzzle.rules, puzzle.givens))
    return Truth("digits", grids=grids)


def predict(pages: Sequence[Result], form: Format, truth: Truth | None = None) -> Truth | None:
    """What was read, in a format's terms; None if the file showed nothing of the sort.

    That is the largest grid of the first page that has one, or every grid in order if the truth has several.
    """
    if form == "cube":
        faces = next(([page.grids[index] for index in page.cube_grids] for page in pages if page.cube_grids), None)
        return Truth(form, _cube_layers(*(split_rows(face.solution or []) for face in faces))) if faces else None
    main = next((page.main_grid for page in pages if page.grids), None)
    if main is None:
        return None
    if form == "digits":
        wanted = truth.grids if truth else ()
        grids = [grid for page in pages for grid in page.grids] if len(wanted) > 1 else [main]
        return Truth(form, grids=[*map(_nearest_view, grids, wanted), *grids[len(wanted) :]])
    marks = {"mark": [{BLANK: "o", GAP: GAP}.get(symbol, "x") for symbol in split_rows(_seen(main))]}
    return Truth(form, {"region": _regions(main)} | marks if form == "regions" else marks)


def differences(expected: Truth, found: Truth) -> list[str]:
    if expected.layers and found.layers:
        return [*_layer_differences(expected.layers, found.layers)]
    if len(expected.grids) != len(found.grids):
        return [f"there should be {len(expected.grids)} puzzles, read {len(found.grids)}"]
    return [
        f"puzzle {number}, {difference}" if len(found.grids) > 1 else difference
        for number, pair in enumerate(zip(expected.grids, found.grids, strict=True), 1)
        for difference in _grid_differences(*pair)
    ]


def as_text(found: Truth) -> str:
    """With no final line end, as the course's own files are."""
    layers = found.layers
    if layers is None:
        texts = (_lines(packed(grid.givens)) if fits_puzzles(grid) else format_puzzle(grid) for grid in found.grids)
        return "\n\n".join(text.rstrip() for text in texts)
    if found.format == "cube":
        sides = zip(_lines(layers["left"]).split(), _lines(layers["right"]).split(), strict=True)
        return "\n".join([_lines(layers["top"]), "", *map(" ".join, sides)])
    return _lines(["".join(marks) for marks in zip(*layers.values(), strict=True)])


def _is_square(cells: Sequence[str]) -> bool:
    side = math.isqrt(len(cells))
    return side >= FEWEST_SYMBOLS and side**2 == len(cells)


def _lines(cells: Sequence[str]) -> str:
    return "\n".join(join_rows(cells, math.isqrt(len(cells)))).replace(" ", "")


def _cube_layers(top: Sequence[str], left: Sequence[str], right: Sequence[str]) -> Layers:
    return {"top": list(top), "left": list(left), "right": list(right)}


def _renumbered(labels: Sequence[str]) -> list[str]:
    """From 1, in the order in which they first appear."""
    in_order = dict.fromkeys(label for label in labels if label != GAP)
    numbers = {label: str(number) for number, label in enumerate(in_order, 1)}
    return [numbers.get(label, GAP) for label in labels]


def _regions(grid: Grid) -> list[str]:
    regions = [house.cells for house in grid.houses if house.role == "region"]
    labels = {cell: str(number) for number, cells in enumerate(regions) for cell in cells}
    return _renumbered([labels.get(cell, GAP) for cell in range(grid.rows * grid.columns)])


def _seen(grid: Grid) -> list[str]:
    """The givens and the entries together."""
    cells = zip(split_rows(grid.givens), split_rows(grid.entries), strict=True)
    return join_rows([entry if given == BLANK else given for given, entry in cells], grid.columns)


def _nearest_view(grid: Grid, wanted: Grid) -> Grid:
    """A grid of digits may record the print, everything on the page, or if it is full the solution."""
    symbols = split_rows(wanted.givens)
    views = [grid.solution if grid.solution and BLANK not in symbols else grid.givens, _seen(grid)]
    return replace(grid, givens=max(views, key=lambda view: sum(map(str.__eq__, split_rows(view), symbols))))


def _grid_differences(expected: Grid, found: Grid) -> Iterator[str]:
    """Rules are compared only where the truth states them, since bare rows read as a classic."""
    states_rules = expected.kind != rules_for().kind
    if states_rules and expected.kind != found.kind:
        yield f"the kind should be {expected.kind}, read {found.kind}"
    blank = BLANK if "0" in expected.symbols + found.symbols else "0"
    wanted, read = ({"digit": " ".join(grid.givens).replace(BLANK, blank).split()} for grid in (expected, found))
    if expected.regions:
        wanted["region"] = _regions(expected)
        read["region"] = _regions(found)
    yield from _layer_differences(wanted, read)
    if expected.cages:
        yield from (f"the cage {cage} was not read" for cage in _cages_missing(expected.cages, found.cages))
        yield from (f"the cage {cage} should not be there" for cage in _cages_missing(found.cages, expected.cages))


def _cages_missing(cages: Sequence[GridCage], others: Sequence[GridCage]) -> list[str]:
    present = {(other.sum, frozenset(other.cells)) for other in others}
    return [format_cage(cage) for cage in cages if (cage.sum, frozenset(cage.cells)) not in present]


def _layer_differences(expected: Layers, found: Layers) -> Iterator[str]:
    for name, marks in expected.items():
        side = math.isqrt(len(marks))
        read_side = math.isqrt(len(found[name]))
        if side != read_side:
            yield f"the grid should be {side} x {side}, read {read_side} x {read_side}"
            return
        for place, (wanted, read) in enumerate(zip(marks, found[name], strict=True)):
            if wanted != read:
                cell = Cell.at(place, side)
                yield f"{cell.name}: {name} should be {wanted}, read {read}"
