"""Writes links to SudokuPad. They hold no entries, since its puzzle formats have no place for any."""

from contextlib import suppress
from typing import Any
from urllib.parse import quote

import msgspec

from edge.contract.grid import Shape
from edge.puzzle import shapes
from edge.puzzle.layout import PuzzleError
from edge.puzzle.links import f_puzzles, f_puzzles_reading, lz_string
from edge.puzzle.links.sketch import LinkedPuzzle
from edge.puzzle.rules import Cage
from edge.puzzle.variants import stated, title_of

SITE = "https://sudokupad.app/"
OUR_KEY = "sudokuedge"  # In the metadata: each constraint's rule, cells and values, since the format only draws them.
_CELL_PIXELS = 64  # SudokuPad gives the widths of lines and the sizes of fonts in pixels.
_DIGIT_SHARE = 0.72  # Of a font's size.
_GAP_COLOUR = "#CFCFCF"
_COLOURS = {shapes.INK: shapes.BLACK, shapes.PAPER: shapes.WHITE, None: "#ffffff00"}


def link(puzzle: LinkedPuzzle) -> str:
    """In the format of f-puzzles, which other programs read too; or in SudokuPad's own, if that one cannot hold it."""
    prefix, text = "fpuzzles", msgspec.json.encode(f_puzzles.described(puzzle))
    if not _reads_back(text, puzzle):
        prefix, text = "scl", msgspec.json.encode(_native(puzzle))
    return SITE + prefix + quote(lz_string.compress(text.decode()), safe="")


def _reads_back(text: bytes, puzzle: LinkedPuzzle) -> bool:
    with suppress(PuzzleError):
        rules = f_puzzles_reading.sketch_of(msgspec.json.decode(text)).puzzle().rules
        return not rules.layout.gaps and set(stated(rules)) == set(stated(puzzle.rules))
    return False


def _native(puzzle: LinkedPuzzle) -> dict[str, Any]:
    """Where there are gaps, rows and columns are hidden cages, because the grid's own would run through the gaps."""
    rules = puzzle.rules
    layout = rules.layout

    def places(cells: tuple[int, ...]) -> list[tuple[int, int]]:
        return list(map(layout.place, cells))

    cells = [{"value": f_puzzles.cell_value(given, layout)} if given else {} for given in puzzle.givens]
    metadata = {"title": title_of(rules.kind), "rules": puzzle.words, "norowcol": bool(layout.gaps)}
    marks = [(each.rule, each.cells, each.values) for each in stated(rules) if not isinstance(each, Cage)]
    lines = [house for house in rules.houses if house.role in ("row", "column") and layout.gaps]
    gaps = [(row + 0.5, column + 0.5) for row, column in places(tuple(sorted(layout.gaps)))]
    whole: dict[str, Any] = {
        "metadata": metadata | ({OUR_KEY: marks} if marks else {}),
        "cells": f_puzzles.in_rows(cells, layout),
        "regions": [places(house.cells) for house in rules.houses_of_role("region")],
        "cages": [{"cells": places(house.cells), "unique": True, "hidden": True} for house in lines],
        "underlays": [{"center": gap, "width": 1, "height": 1, "backgroundColor": _GAP_COLOUR} for gap in gaps],
    }
    whole["cages"] += [{"cells": places(cage.cells), "value": str(cage.total), "unique": True} for cage in rules.cages]
    for key, drawing in map(_drawn, rules.shapes()):
        whole.setdefault(key, []).append(drawing)
    return whole


def _drawn(shape: Shape) -> tuple[str, dict[str, Any]]:
    """The list that it belongs in, and its item there. SudokuPad's points are a row and then a column."""
    points = [(y, x) for x, y in shape.points]
    colour, fill = (_COLOURS.get(each, each) for each in (shape.colour, shape.fill))
    if shape.shape == "line":
        line = {"wayPoints": points, "color": colour, "thickness": round(shape.size * _CELL_PIXELS, 1)}
        return "lines", line | ({"fill": fill} if shape.fill else {})
    if shape.shape == "outline":
        return "cages", {"cells": [(int(row), int(column)) for row, column in points], "unique": False}
    place = {"center": points[0], "width": shape.size, "height": shape.size}
    if shape.shape == "disc":
        return "overlays", place | {"rounded": True, "borderColor": colour, "backgroundColor": fill}
    font = {"text": shape.text, "color": colour, "fontSize": round(shape.size * _CELL_PIXELS / _DIGIT_SHARE)}
    return "overlays", place | font | {"borderColor": fill, "backgroundColor": fill}
