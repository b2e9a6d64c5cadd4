import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge.config.text import decode
from edge.puzzle.formats import TypedPuzzle, read_puzzle, read_puzzles
from edge.puzzle.layout import PuzzleError
from edge.puzzle.writing import format_rows
from tests.support.puzzles import generated, packed, quick, unpacked

FULL = packed(generated().givens)
SOLUTION = packed(generated().solution)
GRID = FULL[:72] + "0" * 9
ROWS = [GRID[start : start + 9] for start in range(0, 81, 9)]
NINE = "\n".join(ROWS)
LISTS = [[int(digit) for digit in row] for row in ROWS]
NULLS = [[digit or None for digit in row] for row in LISTS]
WIKI = "https://www.sudokuwiki.org/sudoku.htm?bd="
RULED = format_rows(unpacked(GRID), (3, 3))
FRAMED = "\n".join(f"+-{line}-+" if "+" in line else f"| {line} |" for line in RULED.splitlines())


def parse_puzzle(text):
    return packed(read_puzzle(text).givens)


def table(separator, blank="", edge=""):
    return "\n".join(edge + separator.join(d.replace("0", blank) for d in row) + edge for row in ROWS)


FORMS = {
    "one line": GRID,
    "nine lines": NINE,
    "three lines": "\n".join(GRID[start : start + 27] for start in (0, 27, 54)),
    "rows by spaces": " ".join(ROWS),
    "rows by slashes": "/".join(ROWS),
    "ruled": RULED,
    "framed": "+-------+\n" + "\n".join(f"| {line} |" for line in RULED.splitlines()) + "\n'-------'",
    "dotted rules": ".---.---.---.\n" + RULED.replace("------+", ":-----+"),
    "box drawing": RULED.replace("|", "│").replace("-", "─").replace("+", "┼"),
    "bands apart": RULED.replace("------+-------+------", ""),
    "double spaced": NINE.replace("\n", "\n\n"),
    "windows": "\ufeff" + NINE.replace("\n", "\r\n") + "\r\n",
    "title": "Grid 01\n" + NINE,
    "comments": f"# from page 12\n{NINE} # hard",
    "rating beside it": f"{GRID} 7.2 hard",
    "solution beside it": f"puzzle,solution\n{GRID},{'1' * 81}",
    "spreadsheet": table(","),
    "spreadsheet with a header": "A;B;C;D;E;F;G;H;I\n" + table(";"),
    "spreadsheet with empty rows": "Tuesday,,,,,,,,\n,,,,,,,,\n" + table(",", "0") + "\n,,,,,,,,",
    "spreadsheet with an empty column": "\n".join(",".join([*row[:4], "", *row[4:]]) for row in ROWS),
    "floats": "\n".join(",".join(f"{digit}.0" for digit in row) for row in ROWS),
    "two decimals": "\n".join(";".join(f"{digit}.00" for digit in row) for row in ROWS),
    "exponents": "\n".join(" ".join(f"{digit:.18e}" for digit in row) for row in LISTS),
    "a separator at each line's end": table(",").replace("\n", ",\n") + ",",
    "spare rows below": table(",") + "\n,,,,,,,,\n,,,,,,,,",
    "a title above a table": "Tuesday,,,,,,,,\n" + table(","),
    "quoted fields": "\n".join(",".join(f'"{d}"'.replace("0", "") for d in row) for row in ROWS),
    "a data frame": ",0,1,2,3,4,5,6,7,8\n" + "\n".join(f"{n},{','.join(row)}" for n, row in enumerate(ROWS)),
    "one line of fields": ",".join(GRID).replace("0", ""),
    "named rows": "\n".join(f"Row {n}: {' '.join(row)}" for n, row in enumerate(ROWS, 1)),
    "numbered rows": "\n".join(f"{n}) {row}" for n, row in enumerate(ROWS, 1)),
    "lettered rows": "  1 2 3 4 5 6 7 8 9\n" + "\n".join(map("{} | {}".format, "ABCDEFGHJ", ROWS)),
    "another program's json": json.dumps({"board": GRID}),
    "tabs": table("\t"),
    "table with spaces for blanks": table(" | ", " ", "|"),
    "json": json.dumps(LISTS),
    "json with nulls": json.dumps(NULLS),
    "json with nulls, laid out": json.dumps(NULLS, indent=2),
    "json with empty strings": json.dumps([[str(digit or "") for digit in row] for row in LISTS]),
    "a flat array": json.dumps([digit for row in NULLS for digit in row]),
    "a list with None": f"board = {NULLS}",
    "json with its solution first": json.dumps({"solution": SOLUTION, "puzzle": GRID, "seen": [[1, 2]] * 5}),
    "json of a web service": json.dumps({"new": {"grids": [{"value": LISTS, "full": SOLUTION}], "count": 1}}),
    "json with rows as strings": json.dumps({"rows": ROWS}, indent=1),
    "solution before it": f"{SOLUTION},{GRID}",
    "pluses between the boxes": "\n".join(f"{row[:3]}+{row[3:6]}+{row[6:]}" for row in ROWS),
    "spaces between bars": FRAMED.replace(".", " "),
    "spaces between bars, tightly": "\n".join(f"|{r[:3]}|{r[3:6]}|{r[6:]}|" for r in ROWS).replace("0", " "),
    "spaces between inner bars": "\n".join(line.replace(".", " ").rstrip() for line in RULED.splitlines()),
    "opensudoku": f'<opensudoku>\n<created>2009-09-16</created>\n<game data="{GRID}" />\n</opensudoku>',
    "a variable": f"board = {LISTS}",
    "a variable on nine lines": f"board = {LISTS}".replace("], ", "],\n"),
    "numpy": repr(np.array(LISTS)),
    "numpy floats": repr(np.array(LISTS, float)),
    "numpy floats, printed": str(np.array(LISTS, float)),
    "a link": f"https://example.org/sudoku.htm?bd={GRID}",
    "a link that ends a sentence": f"Try {WIKI}{GRID}.",
    "a link of dots that ends a sentence": f"Try {WIKI}{GRID.replace('0', '.')}. It is hard",
    "a link in brackets": f"Today's ({WIKI}{GRID}), or none!",
    "a link in Markdown": f"**[{WIKI}{GRID}]({WIKI}{GRID})**",
    "a link in HTML": f'<a href="{WIKI}{GRID}">Sudoku</a>',
    "beside its own link": f"{GRID.replace('0', '.')} {SOLUTION} {WIKI}{GRID}",
    "beside a short link": f"{GRID} https://sudokupad.app/abcd1234",
    "under the page that it is from": f"https://www.sudokuwiki.org/Daily_Sudoku\n{NINE}",
    "another program's JSON": json.dumps({"kind": "easy", "grid": GRID}),
    "a row of a list that is 13 x 13 characters long": f"12,{GRID},{SOLUTION},27,2.2",
    "full width": NINE.translate({ord("0") + n: 0xFF10 + n for n in range(10)}),
    **{f"blank {mark}": NINE.replace("0", mark) for mark in "._*x-?oO"},
    **{f"spaced blank {mark}": table(" ", mark) for mark in "._-"},
}


@pytest.mark.parametrize("form", FORMS)
def test_reads_what_people_paste(form):
    assert parse_puzzle(FORMS[form]) == GRID


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_reads_what_editors_save(encoding):
    assert parse_puzzle(decode(f"Café puzzle\n{NINE}".encode(encoding))) == GRID


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "found none"),
        (GRID[:80], "line 1 has 80 cells"),
        (GRID + "1", "line 1 has 82 cells"),
        (GRID[:40] + "q" + GRID[41:], "line 1 has 'q'"),
        ("\n".join(ROWS[:8]), "lines 1 to 8 have 72 cells"),
        ("\n".join([ROWS[0], *ROWS]), "lines 1 to 10 have 90 cells"),
        ("\n".join([ROWS[0][:8], ROWS[1] + "0", *ROWS[2:]]), "line 1 has 8 cells"),
        (f"{GRID}\n{GRID}", "found 2"),
        ("NaN" + table(","), "line 1 has 'NaN"),
        ("NaN" + table(",", "0")[1:], "line 1 has 'NaN"),
        (",".join(GRID).replace("0", "#REF!", 1), "line 1 has the spreadsheet's error #REF!"),
        ("1" * 100_000, "too long"),
        (table(",").replace("\n,", "\n#N/A,", 1), "line 2 has the spreadsheet's error #N/A"),
        (table(";", "0").replace(";0", ";#DIV/0!", 1), "line 1 has the spreadsheet's error #DIV/0!"),
        ("Tuesday,,,,,,,,\n" + table(",").replace(",,", ',"#WERT!",', 1), "line 2 has the spreadsheet's error"),
        (FRAMED.replace(". ", "", 1), "line 1 has 8 cells"),
        (FRAMED.replace(".", " ").replace("   ", "  ", 1), "line 1 has"),
        (json.dumps([GRID, GRID[1:]]), "puzzle 2 of the JSON on line 1: row 1 has 80 cells"),
        (json.dumps({"board": [LISTS[0][1:], *LISTS[1:]]}), "row 1 has 8 cells"),
        (f"{GRID} {GRID[1:]}", "puzzle 2 on line 1 has 80 cells"),
        ('<opensudoku><game data="version: 3&#10;1|0|0|"/></opensudoku>', "game 1 of this OpenSudoku file"),
        (json.dumps({"version": "http://ipuz.org/v2", "puzzle": LISTS}), "an ipuz file, which is not read"),
        ("3x3:b4_1c9_4_5b6i7_1b6d8d8_7c9_6d9d5b2_7i4b9_3_3c8_1a7a", "line 1 is a game id of Simon Tatham's Solo"),
        ("3x3::k:" + "11521:" * 81, "line 1 is a killer's code"),
        (json.dumps({"givens": GRID, "constraints": [{"rule": "all-black-dots", "value": 3}]}), "field `value`"),
    ],
    ids=range(25),
)
def test_says_what_is_wrong(text, cause):
    with pytest.raises(PuzzleError, match=cause):
        parse_puzzle(text)


THREE = [packed(generated(seed=seed).givens) for seed in range(3)]
COLLECTIONS = {
    **{f"one line with {mark!r}": mark.join(THREE) for mark in (" ", ",", ";", "\t", ", ")},
    "each with a solution": " ".join(f"{puzzle},{SOLUTION}" for puzzle in THREE),
    "links and cells": f"{WIKI}{THREE[0]}, {WIKI}{THREE[1]} and {THREE[2]}",
    "a list in Python": f"puzzles = {THREE}",
    "strings in JSON": json.dumps(THREE),
    "objects in JSON": json.dumps([{"level": "easy", "puzzle": puzzle} for puzzle in THREE], indent=2),
    "objects one after another": "\n".join(json.dumps({"givens": puzzle}, indent=2) for puzzle in THREE),
    "arrays in JSON": json.dumps({"all": [np.reshape(list(map(int, each)), (9, 9)).tolist() for each in THREE]}),
    "links in JSON": json.dumps([WIKI + puzzle for puzzle in THREE]),
    "opensudoku": "<opensudoku>" + "".join(f'<game data="{puzzle}"/>' for puzzle in THREE) + "</opensudoku>",
}


@pytest.mark.parametrize("form", COLLECTIONS)
def test_every_puzzle_of_a_collection_is_read(form):
    assert [packed(puzzle.givens) for puzzle in read_puzzles(COLLECTIONS[form])] == THREE


def test_a_line_of_puzzles_may_be_of_any_length_and_size():
    assert len(list(read_puzzles(" ".join(THREE * 20)))) == 60
    small = [packed(generated(seed=seed, size=size).givens) for seed in (0, 1) for size in (4, 6)]
    assert [packed(puzzle.givens) for puzzle in read_puzzles(" ".join(small))] == small


@pytest.mark.parametrize("size", [4, 6])
def test_spaces_between_bars_in_a_small_puzzle(size):
    puzzle = generated(size=size)
    text = format_rows(puzzle.rules.layout.to_rows(puzzle.givens), puzzle.rules.box)
    assert read_puzzle(text.replace(".", " ")).givens == puzzle.givens


def test_a_spreadsheet_s_error_spoils_only_its_own_puzzle():
    text = table(",", "0") + "\n" + table(",", "0").replace("0", "#REF!", 1)
    assert [isinstance(found, TypedPuzzle) for found in read_puzzles(text)] == [True, False]


def test_a_bad_puzzle_hides_none_of_its_neighbours():
    text = "\n".join([GRID, GRID[1:], NINE, NINE[1:], NINE, "", *ROWS[1:], "", RULED])
    assert [isinstance(found, TypedPuzzle) for found in read_puzzles(text)] == [
        True,
        False,
        True,
        False,
        True,
        False,
        True,
    ]


@quick
@given(st.text("0123456789.-|, \n\tax#+[]", max_size=300))
def test_any_text_gives_grids_or_errors(text):
    for found in read_puzzles(text):
        assert isinstance(found, PuzzleError) or len(found.givens) == found.rules.layout.places


@pytest.mark.parametrize(("above", "below"), [("Tuesday,,,,,,,,\n,,,,,,,,\n", ""), (",,,,,,,,\n", "\n,,,,,,,," * 8)])
def test_spare_rows_round_a_table_are_left_out(above, below):
    rows = "\n".join(row.replace(" ", ",").replace(".", "") for row in unpacked(FULL))
    assert parse_puzzle(above + rows + below) == FULL


def test_tables_under_their_own_headings_are_separate_puzzles():
    text = "\n".join([FORMS["spreadsheet with a header"]] * 2)
    assert [packed(puzzle.givens) for puzzle in read_puzzles(text)] == [GRID, GRID]


def test_a_table_whose_rows_could_be_counted_two_ways_is_refused():
    with pytest.raises(PuzzleError, match="lines 1 to 10 has empty rows"):
        read_puzzle(",,,,,,,,\n" + table(","))


PLAYED = SOLUTION[:9] + FULL[9:]
CANDIDATES = [
    given if given != "0" else "".join(sorted({right, "1", "9"})) for given, right in zip(FULL, SOLUTION, strict=True)
]
MARKED = [given if given == played else f"+{played}" for given, played in zip(FULL, PLAYED, strict=True)]
MARKED_ROWS = [MARKED[start : start + 9] for start in range(0, 81, 9)]


def opensudoku(version, notes):
    cells = "".join(f"{played}|{notes}|{int(given == '0')}|" for given, played in zip(FULL, PLAYED, strict=True))
    return f'<opensudoku version="2"><game time="61000" data="version: {version}&#10;{cells}" /></opensudoku>'


SAVED = {
    "pluses": "".join(MARKED),
    "pluses in rows": "\n".join(map(" ".join, MARKED_ROWS)),
    "pluses in a table": "\n".join(map(",".join, MARKED_ROWS)).replace("0", ""),
    "sdx": "\n".join(map(" ".join, MARKED_ROWS)).replace("+", "u").replace("0", "129"),
    "opensudoku 1": opensudoku(1, "1,2,"),
    "opensudoku 3": opensudoku(3, "0"),
    "opensudoku 4": opensudoku(4, "3|256"),
    "sdk": "#Aa setter\n[Puzzle]\n{}\n[State]\n{}\n[PencilMarks]\n12,3".format(
        *map("\n".join, map(unpacked, (FULL, PLAYED)))
    ),
    "hodoku": ":0000:x:{}:::".format("".join(g if g == p else f"+{p}" for g, p in zip(FULL, PLAYED, strict=True))),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_saved_game_is_one_puzzle_with_its_entries(form):
    puzzle = read_puzzle(SAVED[form])
    assert packed(puzzle.givens) == FULL
    assert packed(map(max, puzzle.givens, puzzle.entries)) == PLAYED


def test_candidates_are_one_puzzle_whose_givens_are_the_lone_ones():
    rows = [" ".join(CANDIDATES[start : start + 9]) for start in range(0, 81, 9)]
    assert parse_puzzle(format_rows(rows, (3, 3))) == FULL
    assert parse_puzzle("".join(d if d in cell else "." for cell in CANDIDATES for d in "123456789")) == FULL
