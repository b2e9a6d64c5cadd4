"""Reads the JSON of f-puzzles, which names its rules. The answer that it may carry is never looked at."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import UNSET, Struct, UnsetType

from edge.puzzle.constraints import constraint_for
from edge.puzzle.links.f_puzzles import CELL_KEYS, DRAWN_LINES, FLAGS, LINE_KEYS, PAIR_KEYS
from edge.puzzle.links.sketch import OtherRulesError, Place, Sketch, cells_at, check_square, grouped, row_and_column
from edge.puzzle.rules import Constraint
from edge.puzzle.variants import check_count
from edge.puzzle.variants.base import box_shapes

_NO_RULES = {"size", "title", "author", "solution", "disabledlogic", "truecandidatesoptions", "highlightConflicts"}
_OTHER_MARKS = ("arrow", "killercage", "extraregion", "quadruple", "sandwichsum", "littlekillersum", "line")
_MARKS = (*CELL_KEYS, *PAIR_KEYS, *LINE_KEYS, *_OTHER_MARKS)
_KNOWN = {"grid", "ruleset", "nonconsecutive", "negative", *FLAGS, *_MARKS}
_LETTERS = {"X": 10, "V": 5}


class _Cell(Struct, rename="camel"):
    value: int | str | None = None
    given: bool = False
    region: int | UnsetType | None = UNSET
    c: Any = None  # Its colour.
    given_pencil_marks: Any = None


class _Mark(Struct):
    cell: str | None = None
    cells: list[Place] = []
    lines: list[list[Place]] = []
    value: int | str | None = None
    values: list[int] = []

    @property
    def numbers(self) -> list[int]:
        """Its one number, if it has any."""
        text = "" if self.value is None else str(self.value).strip().upper()
        if text and not re.fullmatch("[0-9]{1,3}", text):
            raise OtherRulesError(f"a mark that reads {text[:10]}")
        return [int(text)] if text else []


class _Puzzle(Struct):
    grid: list[list[_Cell]]
    ruleset: str | None = None
    negative: list[str] = []


def sketch_of(described: dict[str, Any]) -> Sketch:
    """Raises PuzzleError, or msgspec's error for data of the wrong form."""
    if unknown := [name for name, part in described.items() if part and name not in _KNOWN | _NO_RULES]:
        raise OtherRulesError(*unknown)
    puzzle = msgspec.convert(described, _Puzzle)
    check_square(described["grid"])
    side = len(puzzle.grid)
    cells = [cell for row in puzzle.grid for cell in row]
    if any(cell.given_pencil_marks for cell in cells):
        raise OtherRulesError("given pencil marks")
    marks = {key: msgspec.convert(described.get(key) or [], list[_Mark]) for key in _MARKS}
    check_count(sum(map(len, marks.values())), 0)
    _check_drawn_lines(marks)
    labels = [_usual_region(place, side) if cell.region is UNSET else cell.region for place, cell in enumerate(cells)]
    sketch = Sketch(
        givens=[str(cell.value) if cell.given and cell.value is not None else "" for cell in cells],
        entries=["" if cell.given else str(cell.value or "") for cell in cells],
        regions=grouped(list(labels)),
        constraints=[constraint_for(rule) for key, rule in FLAGS.items() if described.get(key)],
        words=puzzle.ruleset or "",
        has_shading=any(cell.c for cell in cells),
    )
    for cage in marks["killercage"] + marks["extraregion"]:
        if cage.cells and cage.numbers:
            sketch.constraints.append(constraint_for("cage", cells_at(cage.cells, side), cage.numbers))
        elif cage.cells:
            sketch.groups.append(frozenset(cells_at(cage.cells, side)))
    sketch.constraints += [*_small_marks(marks, side), *_arrows(marks["arrow"], side), *_outside_clues(marks, side)]
    sketch.constraints += _lines(marks, side, list(labels))
    sketch.constraints += _negatives(puzzle.negative, bool(described.get("nonconsecutive")), marks)
    return sketch


def _usual_region(cell: int, side: int) -> int:
    """A size that no boxes fit has its rows for regions."""
    height, width = (box_shapes(side) or [(1, side)])[0]
    row, column = divmod(cell, side)
    return row // height * height + column // width


def _check_drawn_lines(marks: dict[str, list[_Mark]]) -> None:
    """A `line` is only a drawing. It is in order where it shows a line that one of the rules has too."""
    ruled = {frozenset(line) for key in DRAWN_LINES for mark in marks[key] for line in mark.lines}
    if any(frozenset(line) not in ruled for mark in marks["line"] for line in mark.lines):
        raise OtherRulesError("drawn lines")


def _small_marks(marks: dict[str, list[_Mark]], side: int) -> Iterator[Constraint]:
    for key, rule in CELL_KEYS.items():
        for mark in marks[key]:
            yield constraint_for(rule, cells_at([mark.cell or ""], side))
    for key, rule in PAIR_KEYS.items():
        for mark in marks[key]:
            letter = _LETTERS.get(str(mark.value).upper()) if key == "xv" else None
            yield constraint_for(rule, cells_at(mark.cells, side), [letter] if letter else mark.numbers)
    for mark in marks["quadruple"]:
        yield constraint_for("quadruple", cells_at(mark.cells, side), mark.values)


def _arrows(arrows: list[_Mark], side: int) -> Iterator[Constraint]:
    """Each of its lines starts in its circle or pill."""
    for arrow in arrows:
        bulb = sorted(cells_at(arrow.cells, side))
        shafts = [cells_at(line, side) for line in arrow.lines if len(line) > 1]
        if len(bulb) not in (1, 2) or not shafts or any(shaft[0] not in bulb for shaft in shafts):
            raise OtherRulesError("circles or pills that are no arrows of one or two digits")
        for shaft in shafts:
            yield constraint_for("arrow" if len(bulb) == 1 else "two-digit-arrow", bulb + shaft[1:])


def _outside_clues(marks: dict[str, list[_Mark]], side: int) -> Iterator[Constraint]:
    """One that has no number says nothing."""
    for mark in (mark for mark in marks["sandwichsum"] if mark.numbers):
        row, column = row_and_column(mark.cell or "")
        line = [(row, along) if 0 <= row < side else (along, column) for along in range(side)]
        yield constraint_for("sandwich", cells_at(line, side), mark.numbers)
    for mark in (mark for mark in marks["littlekillersum"] if mark.numbers):
        yield constraint_for("little-killer", cells_at(mark.cells, side), mark.numbers)


def _lines(marks: dict[str, list[_Mark]], side: int, regions: list[object]) -> Iterator[Constraint]:
    for key, rule in LINE_KEYS.items():
        for mark in marks[key]:
            numbers = mark.numbers if key == "whispers" and mark.numbers != [(side + 1) // 2] else []
            for line in mark.lines:
                for cells in _stretches(key, cells_at(line, side), regions):
                    yield constraint_for(rule, cells, numbers)


def _stretches(key: str, cells: list[int], regions: list[object]) -> list[list[int]]:
    """The line as constraints that have no cell twice, though it may loop or cross itself. Some say nothing."""
    stretches = [cells]
    if key == "renban":
        stretches = [list(dict.fromkeys(cells))]
    elif key == "whispers":
        stretches = [cells[:1]]
        for cell in cells[1:]:
            if cell in stretches[-1]:
                stretches.append(stretches[-1][-1:])
            stretches[-1].append(cell)
    elif key == "regionsumline":
        borders = [index for index in range(1, len(cells)) if regions[cells[index]] != regions[cells[index - 1]]]
        if not borders:
            return []
        if cells[0] == cells[-1]:  # A loop is opened at a border.
            stretches = [cells[borders[0] :] + cells[1 : borders[0]]]
    return [stretch for stretch in stretches if len(stretch) > (2 if key == "betweenline" else 1)]


def _negatives(negative: list[str], is_non_consecutive: bool, marks: dict[str, list[_Mark]]) -> Iterator[Constraint]:
    """In this format a dot excuses its two cells from `nonconsecutive`."""
    if unknown := [f"negative {name}" for name in negative if name not in ("ratio", "xv")]:
        raise OtherRulesError(*unknown)
    if is_non_consecutive:
        yield constraint_for("all-white-dots" if marks["difference"] or marks["ratio"] else "non-consecutive")
    if "ratio" in negative:
        yield constraint_for("all-black-dots", (), list({(mark.numbers or [2])[0] for mark in marks["ratio"]}))
    if "xv" in negative:
        yield constraint_for("all-xv")
