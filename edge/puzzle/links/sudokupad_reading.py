"""Reads the links of SudokuPad and f-puzzles that carry their puzzle with them."""

import re
from typing import Any
from urllib.parse import SplitResult, parse_qs, unquote

import msgspec
from msgspec import Struct

from edge.puzzle.constraints import constraint_for
from edge.puzzle.layout import PuzzleError
from edge.puzzle.links import compact, f_puzzles_reading, lz_string
from edge.puzzle.links.f_puzzles import FLAGS
from edge.puzzle.links.sketch import LinkedPuzzle, OtherRulesError, Place, Sketch, cells_at, check_square
from edge.puzzle.links.sudokupad import OUR_KEY
from edge.puzzle.variants import check_count, rules_for, stated

_PACKED = re.compile(r"(fpuzzles|fpuz|scl|ctc)([A-Za-z0-9+/]{40,})=*")
_SHORT_KEYS = {
    "ce": "cells",
    "ca": "cages",
    "re": "regions",
    "v": "value",
    "l": "lines",
    "a": "arrows",
    "o": "overlays",
    "u": "underlays",
    "ct": "center",
}
_FLAGS = FLAGS | {"nonconsecutive": "non-consecutive", "disjoint": "disjoint-groups"}
_SHORTHAND = re.compile(r"""'(?:[^'\\]++|\\.)*+'?|[\w#.+-]++:?|(?<=[\[,])(?=[,\]])""")


class _Cell(Struct):
    value: int | str | None = None


class _Group(Struct):
    cells: list[Place] = []
    value: int | str | None = None
    unique: bool = True


class _Underlay(Struct):
    center: tuple[float, float] = (0, 0)
    purpose: str = msgspec.field(default="", name="class")


class _Native(Struct):
    cells: list[list[_Cell]]
    regions: list[list[Place]] = []
    cages: list[_Group] = []
    underlays: list[_Underlay] = []
    metadata: dict[str, Any] = {}
    everywhere: list[str] = msgspec.field(default_factory=list, name="global")


def read(link: SplitResult) -> LinkedPuzzle:
    """Raises PuzzleError."""
    query = parse_qs(link.query)
    identity = query.get("puzzleid", [unquote(link.path).removeprefix("/sudoku").removeprefix("/puzzle")[1:]])[0]
    if "load" in query:
        identity = f"fpuzzles{query['load'][0]}"
    if identity.startswith("scf"):
        return compact.unpack(identity.removeprefix("scf"))
    match = _PACKED.fullmatch(identity.replace(" ", "+"))
    if match is None:
        raise PuzzleError(
            "only SudokuPad can open this link: use a long one, which starts with /fpuzzles, /scl or /scf"
        )
    try:
        text = lz_string.decompress(match[2])
        described = msgspec.json.decode(text if text.startswith('{"') else _SHORTHAND.sub(_longhand, text), type=dict)
        sketch = f_puzzles_reading.sketch_of(described) if match[1].startswith("fpuz") else _from_native(described)
    except PuzzleError:
        raise
    except (ValueError, OverflowError, RecursionError, msgspec.MsgspecError) as error:
        raise PuzzleError(f"the link is damaged, so copy it again: {error}") from None
    return sketch.puzzle()


def _longhand(match: re.Match[str]) -> str:
    """SudokuPad shortens its JSON: short bare keys, single quotes, t and f, bare colours, and nothing for {}."""
    token = match[0]
    if token.startswith("'"):
        return '"' + token[1:-1].replace("\\\\'", "'").replace("\\'", "'").replace('"', "'") + '"'
    if token.endswith(":"):
        return f'"{_SHORT_KEYS.get(token[:-1], token[:-1])}":'
    if re.fullmatch(r"null|true|false|-?(0|[1-9]\d{0,4})(\.\d+)?", token):
        return token
    return {"": "{}", "t": "true", "f": "false"}.get(token, f'"{token}"')


def _from_native(described: dict[str, Any]) -> Sketch:
    """This format only draws most rules, so a link that has drawings is refused unless we wrote it."""
    puzzle = msgspec.convert(described, _Native)
    check_square(described["cells"])
    side = len(puzzle.cells)
    givens = [str(cell.value or "") for row in puzzle.cells for cell in row]
    sketch = Sketch(givens, [""] * len(givens), [frozenset(cells_at(region, side)) for region in puzzle.regions])
    ours = msgspec.convert(puzzle.metadata.get(OUR_KEY, []), list[tuple[str, list[int], list[int]]])
    check_count(len(ours) + len(puzzle.cages), 0)
    sketch.constraints += [constraint_for(*each) for each in ours]
    _add_named_rules(sketch, described, puzzle)
    _add_cages(sketch, [cage for cage in puzzle.cages if cage.unique or not ours], side)
    sketch.words = _words(puzzle)
    if ours:
        return sketch
    # Lines are taken to show the extra houses, if there are any.
    has_houses = any(len(group) == side for group in sketch.groups) or any(map(described.get, FLAGS))
    if drawn := [name for name in ("arrows", "overlays", "lines")[: 2 if has_houses else 3] if described.get(name)]:
        raise OtherRulesError(*(f"drawn {name}" for name in drawn))
    in_regions = frozenset().union(*sketch.regions)
    if puzzle.metadata.get("norowcol") and len(in_regions) == len(givens):
        raise OtherRulesError("rows and columns in which digits may repeat")
    shaded = (underlay.center for underlay in puzzle.underlays if not underlay.purpose)
    is_shaded = any(int(row) * side + int(column) in in_regions for row, column in shaded)
    sketch.has_shading = is_shaded or bool(described.get("lines"))
    return sketch


def _add_named_rules(sketch: Sketch, described: dict[str, Any], puzzle: _Native) -> None:
    if unknown := [name for name in puzzle.everywhere if name not in _FLAGS]:
        raise OtherRulesError(*unknown)
    for key, rule in _FLAGS.items():
        if key in puzzle.everywhere or described.get(key) is True or puzzle.metadata.get(key) in (True, "true"):
            sketch.constraints.append(constraint_for(rule))
    if described.get("windoku") is True:
        sketch.constraints += stated(rules_for("windoku"))


def _add_cages(sketch: Sketch, cages: list[_Group], side: int) -> None:
    for cage in (cage for cage in cages if cage.cells):
        cells = cells_at(cage.cells, side)
        label = str(cage.value or "").strip()
        if not cage.unique or not re.fullmatch("[0-9]{0,3}", label):
            raise OtherRulesError("cages that are no killer's")
        if label:
            sketch.constraints.append(constraint_for("cage", cells, [int(label)]))
        else:
            sketch.groups.append(frozenset(cells))


def _words(puzzle: _Native) -> str:
    """Older links keep their rules, like their title, in a cage that has no cells."""
    notes = (str(cage.value) for cage in puzzle.cages if not cage.cells)
    told = [note.removeprefix("rules:") for note in notes if note.startswith("rules:")]
    return " ".join([*told, str(puzzle.metadata.get("rules") or "")]).strip()
