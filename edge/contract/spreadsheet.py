"""CSV in which a file's name stays text, whatever spreadsheet opens it."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

BYTE_ORDER_MARK = "\ufeff"  # Excel reads UTF-8 only after it. Other programs trip on it, so add it only where needed.
_FORMULA_STARTS = ("=", "+", "-", "@")


def file_field(name: str) -> str:
    """A name that could pass for a formula, a number or a date, as 007 or 3-4 would, gets ./ before it."""
    name = "".join(character if character.isprintable() else "\ufffd" for character in name)
    is_surely_text = name.startswith(("/", "./")) or PurePosixPath(name).suffix[1:].isalpha()
    return name if is_surely_text and not name.lstrip().startswith(_FORMULA_STARTS) else f"./{name}"


def csv_lines(rows: Iterable[Sequence[object]]) -> str:
    """A row with a semicolon is quoted, since in some countries a spreadsheet parts columns there."""
    text = io.StringIO()
    for row in rows:
        has_semicolon = any(";" in str(field) for field in row)
        fields = [str(field).lower() if isinstance(field, bool) else field for field in row]
        csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL if has_semicolon else csv.QUOTE_MINIMAL).writerow(
            fields
        )
    return text.getvalue()
