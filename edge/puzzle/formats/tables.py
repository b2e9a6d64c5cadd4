"""Tables in which a blank is an empty field, as a spreadsheet saves them. They are rewritten as plain rows."""

import re
from collections.abc import Iterator
from itertools import groupby
from string import ascii_uppercase

from edge.contract.grid import BLANK, LONGEST_SIDE, MOST_SYMBOLS, USUAL_SIZE
from edge.puzzle.formats.draft import BLANK_MARKS, RULED_LINE, Found, TextError
from edge.puzzle.layout import FEWEST_SYMBOLS, PuzzleError
from edge.puzzle.variants.base import box_shapes

_SEPARATORS = ("\t", ",", ";", "[|\u2502\u2503\u2551]")
_SPREADSHEET_SEPARATOR = re.compile("[\t,;]")
_ERROR = re.compile(r'(?:^|[\t,;])"?(#[A-Z/0\u00a1\u00bf#]{2,12}[!?]?)"?(?=[\t,;]|$)')  # In any language.
_SIDES = [*filter(box_shapes, range(FEWEST_SYMBOLS, MOST_SYMBOLS + 1)), LONGEST_SIDE]

Table = dict[int, list[str]]
"""Each row's fields, by the index of its line."""


def refuse_errors(lines: list[str]) -> Iterator[Found]:
    """A spreadsheet's `#N/A` or `#REF!` in a field, which would otherwise pass for the start of a comment."""
    for separators, indexes in _runs(lines):
        side = separators + 1 if len(indexes) % (separators + 1) == 0 else len(indexes)
        for start in range(0, len(indexes) if separators + 1 >= FEWEST_SYMBOLS else 0, side):
            block = indexes[start : start + side]
            errors = [(index + 1, match[1]) for index in block if (match := _ERROR.search(lines[index]))]
            if errors and (len(block) > 1 or separators + 1 >= USUAL_SIZE):  # One short line may be a comment.
                lines[block[0] : block[-1] + 1] = [""] * len(block)
                number, error = errors[0]
                yield TextError(number, f"line {number} has the spreadsheet's error {error}: mend or empty that cell")


def _runs(lines: list[str]) -> list[tuple[int, list[int]]]:
    """The indexes of neighbouring lines that have the same number of separators, after that number."""
    runs = groupby(range(len(lines)), lambda index: len(_SPREADSHEET_SEPARATOR.findall(lines[index])))
    return [(separators, list(run)) for separators, run in runs]


def rewrite(lines: list[str]) -> Iterator[Found]:
    """Yields only errors. The rows are left for the readers that follow."""
    yield from _spoiled(lines)
    for table in list(_tables(lines)):
        if not any("" in fields[:-1] for fields in table.values()):
            continue
        first = min(table) + 1
        place = f"the table on lines {first} to {max(table) + 1}"
        for index in table:
            lines[index] = ""
        try:
            rows = _cropped(_without_headings(table))
        except PuzzleError as error:
            yield TextError(first, f"{place} {error}")
            continue
        for index, fields in rows.items():
            lines[index] = " ".join(field or BLANK for field in fields)


def _spoiled(lines: list[str]) -> Iterator[TextError]:
    """A square of fields in which one holds something else, such as a spreadsheet's `NaN`."""
    for separators, indexes in _runs(lines):
        if len(indexes) != separators + 1 or len(indexes) not in _SIDES:
            continue
        spoiled = [index for index in indexes if not _fields(lines[index])]
        has_empty_fields = any("" in _fields(lines[index])[:-1] for index in indexes)
        if len(spoiled) == 1 and (has_empty_fields or _is_row_but_for_one_field(lines[spoiled[0]])):
            number = spoiled[0] + 1
            longest = max(_SPREADSHEET_SEPARATOR.split(lines[spoiled[0]]), key=len)
            lines[indexes[0] : indexes[-1] + 1] = [""] * len(indexes)
            yield TextError(number, f"line {number} has {longest[:20]!r}: a field holds one symbol, or nothing")


def _is_row_but_for_one_field(line: str) -> bool:
    """A title has empty fields after it, and a heading counts the columns."""
    fields = [field.strip(" \"'") for field in _SPREADSHEET_SEPARATOR.split(line)]
    cells = [field for field in fields if len(field) == 1]
    return len(cells) == len(fields) - 1 and not is_counting(cells)


def _tables(lines: list[str]) -> Iterator[Table]:
    """Runs of lines with short fields, and ruled or empty lines between them. A heading starts a new one."""
    table: Table = {}
    for index, line in enumerate(lines):
        fields = _fields(line)
        is_heading = "".join(fields).isalpha() and is_counting([field for field in fields if field])
        if is_heading or not (fields or _is_spacing(line)):
            yield table
            table = {}
        if fields:
            table[index] = fields
    yield table


def _is_spacing(line: str) -> bool:
    return not line.strip() or bool(RULED_LINE.fullmatch(line))


def _fields(line: str) -> list[str]:
    for separator in _SEPARATORS:
        fields = [field.strip(" \"'[]").removesuffix(".0") for field in re.split(separator, line)]
        if separator.startswith("[") and len(fields) != USUAL_SIZE and not fields[0] + fields[-1]:
            fields = fields[1:-1]  # These lie outside the table's border.
        if len(fields) >= FEWEST_SYMBOLS and all(len(field) <= 1 or _is_number(field) for field in fields):
            return fields
    return []


def _is_number(field: str) -> bool:
    return len(field) == 2 and field.isdecimal() and int(field) <= MOST_SYMBOLS


def is_counting(labels: list[str]) -> bool:
    """Whether they run 1, 2, 3, or 0, 1, 2, or A, B, C, with the I or without it."""
    numbers = [str(number) for number in range(len(labels) + 1)]
    runs = (numbers, numbers[1:], list(ascii_uppercase), list(ascii_uppercase.replace("I", "")))
    return len(labels) >= FEWEST_SYMBOLS and any(
        [label.upper() for label in labels] == run[: len(labels)] for run in runs
    )


def _without_headings(table: Table) -> Table:
    """Takes off a row that counts the columns, and then a column that counts the rows."""
    heading, *rest = filter(lambda index: any(table[index]), table) if any(map(any, table.values())) else table
    labels = [field for field in table[heading] if field]
    is_lettered = "".join(labels).isalpha() and any(field.isdecimal() for index in rest for field in table[index])
    if not is_counting(labels) or not (is_lettered or len(rest) == len(labels)):
        return table
    body = {index: fields for index, fields in table.items() if index > heading}
    if not table[heading][0] and is_counting([table[index][0] for index in rest]):
        return {index: fields[1:] for index, fields in body.items()}
    return body


def _cropped(table: Table) -> Table:
    """Without the empty rows and columns that are no part of a puzzle. Raises PuzzleError."""
    filled = {index: fields for index, fields in table.items() if any(fields)}
    if not filled:
        return {}
    marks = {field for fields in filled.values() for field in fields}
    width = max(map(len, filled.values()))
    if len(table) == 1:
        return table  # It is a whole puzzle on one line.
    if width != USUAL_SIZE and not _has_holes(filled):  # Its empty columns are spacing.
        return {index: [field for field in fields if field] for index, fields in filled.items()}
    used = [any(column < len(fields) and fields[column] for fields in filled.values()) for column in range(width)]
    side = _side(used, len(table))
    first = _first_column(used, side)
    for index, fields in filled.items():
        if len(fields) < first + side:
            raise PuzzleError(f"has a short row: line {index + 1} has {len(fields) - first} fields, and needs {side}")
    rows = filled if marks & set(BLANK_MARKS) - {"0"} or ("0" in marks and side <= USUAL_SIZE) else _rows(table, side)
    return {index: (fields + [""] * width)[first : first + side] for index, fields in rows.items()}


def _has_holes(table: Table) -> bool:
    """Whether rows differ in which of their fields are empty."""
    return len({tuple(map(bool, fields)) for fields in table.values()}) > 1


def _side(used: list[bool], rows: int) -> int:
    span = len(used) - used[::-1].index(True) - used.index(True)
    if span <= USUAL_SIZE <= min(len(used), rows):
        return USUAL_SIZE
    return next((side for side in _SIDES if span <= side <= len(used)), span)


def _first_column(used: list[bool], side: int) -> int:
    """Spare columns are taken to be on the right, as a separator at the end of each line puts them."""
    return max(len(used) - used[::-1].index(True) - side, 0)


def _rows(table: Table, side: int) -> Table:
    """An empty row may be spacing, or a row of blanks."""
    indexes = list(table)
    runs = [list(run) for filled, run in groupby(indexes, lambda index: any(table[index])) if filled]
    if all(len(run) % side == 0 for run in runs):
        return {index: table[index] for run in runs for index in run}
    above = indexes.index(runs[0][0])
    below = indexes[::-1].index(runs[-1][-1])
    span = len(indexes) - above - below
    if len(indexes) % side == 0 or len(indexes) < side:
        return table
    if span == side or (span < side and not (above and below)):
        first = min(above, len(indexes) - side)
        return {index: table[index] for index in indexes[first : first + side]}
    raise PuzzleError("has empty rows that may be the puzzle's or not: delete the spare ones, or put 0 in each blank")
