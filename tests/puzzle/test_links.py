import json
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import edge
from edge.contract.grid import Cell
from edge.puzzle.constraints import constraint_for
from edge.puzzle.formats import Overrides, read_puzzle
from edge.puzzle.generator import generate
from edge.puzzle.grids import TOLD, new_grid
from edge.puzzle.layout import PuzzleError, alphabets, with_digits
from edge.puzzle.links import exports, lz_string, puzzle_in_link
from edge.puzzle.rules import Cage
from edge.puzzle.variants import Plan, rules_for, with_constraints
from tests.support.puzzles import EVERY_SHAPE, generated, known_grid, packed, quick


def played(puzzle):
    """The puzzle's grid with one right entry, that entry's cell, and the entries."""
    layout = puzzle.rules.layout
    cell = next(cell for cell in layout.cells if not puzzle.givens[cell])
    entries = with_digits(layout.blank, [(cell, puzzle.solution[cell])])
    return known_grid(puzzle, entries=entries), cell, entries


def pad_link(described, prefix="fpuzzles"):
    text = described if isinstance(described, str) else json.dumps(described)
    return f"https://sudokupad.app/{prefix}{lz_string.compress(text)}"


def f_puzzle(**rules):
    grid = [[{} for _ in range(4)] for _ in range(4)]
    grid[0][0] = {"value": 1, "given": True}
    grid[0][1] = {"value": 2}
    return {"size": 4, "grid": grid, **rules}


@pytest.mark.parametrize(("kind", "size"), EVERY_SHAPE)
def test_every_export_reads_back_as_the_same_puzzle(kind, size):
    puzzle = generated(kind, size=size)
    grid, _, entries = played(puzzle)
    made = exports(grid)
    assert puzzle_in_link(made["sudokupad"]) == (puzzle.rules, puzzle.givens, puzzle.rules.layout.blank, ())
    assert ("sudokuwiki" in made) == (len(puzzle.givens) == 81)
    if "sudokuwiki" in made:
        assert puzzle_in_link(made["sudokuwiki"]) == (puzzle.rules, puzzle.givens, entries, ())
    assert ("sdk" in made) == ((kind, size) == ("classic", 9))
    if "sdk" in made:
        assert (read_puzzle(made["sdk"]).givens, read_puzzle(made["sdk"]).entries) == (puzzle.givens, entries)
    typed = read_puzzle(made["text"], Overrides(kind, regions=" ".join(grid.regions) if grid.regions else None))
    assert (typed.rules, typed.givens) == (puzzle.rules, puzzle.givens)


@pytest.mark.parametrize(
    "plan", [Plan(6, box=(3, 2)), Plan(10, symbols=alphabets(10)[2]), Plan(4, symbols=tuple("ABCD"))]
)
def test_sudokupad_keeps_the_boxes_and_the_symbols(plan):
    puzzle = generate(plan=plan)
    assert puzzle_in_link(exports(known_grid(puzzle))["sudokupad"])[:2] == (puzzle.rules, puzzle.givens)


@pytest.mark.parametrize("more", [(), ("cage", [0, 1], [5]), ("inequality", [0, 1]), ("anti-king",)], ids=str)
@pytest.mark.parametrize("kind", ["classic", "diagonal"])
@pytest.mark.parametrize("size", [6, 9, 16])
def test_exports_keep_symbols_that_the_givens_do_not_show(size, kind, more):
    for symbols in alphabets(size):
        plain = rules_for(kind, Plan(size, symbols=symbols))
        rules = with_constraints(plain, [constraint_for(*more)] if more else [])
        for digit in (1, 2):
            givens = with_digits(rules.layout.blank, [(2, digit)])
            made = exports(new_grid(rules, givens))
            for read in (read_puzzle(made["sudokupad"]), read_puzzle(made["text"])):
                assert (read.rules, read.givens, read.unchecked_marks) == (rules, givens, ())


def test_a_samurai_with_cages_is_exported():
    rules = with_constraints(rules_for("samurai"), [Cage(5, (0, 1))])
    made = exports(new_grid(rules, rules.layout.blank))
    assert [read_puzzle(made[name]).rules for name in ("sudokupad", "text")] == [rules, rules]


@pytest.mark.parametrize("name", ["sudokupad", "text"])
def test_an_export_does_not_hide_that_rules_are_missing(name):
    link = pad_link(f_puzzle(ruleset="No two even digits touch."))
    assert edge.solve(edge.links(link)[name]).reason_code == "unknown_rules"


def test_a_setters_digits_from_0_are_not_taken_for_those_from_1():
    zero_given = [[{"value": 0, "given": True}, {}, {}, {}], *[[{}] * 4] * 3]
    for described in ({"ruleset": "Place the digits 0-3 once in each row, column and box."}, {"grid": zero_given}):
        assert puzzle_in_link(pad_link(f_puzzle(**described))).rules.layout.symbols == tuple("0123")
        for total in (1, 5):
            with pytest.raises(PuzzleError, match="other rules"):
                puzzle_in_link(pad_link(f_puzzle(**described, killercage=[{"cells": names(21, 22), "value": total}])))


@pytest.mark.parametrize("kind", ["classic", "killer", "samurai"])
def test_no_export_depends_on_the_solution_or_a_doubtful_entry(kind):
    grid, cell, _ = played(generated(kind))
    doubted = replace(grid, doubtful=[Cell.at(cell, grid.columns)])
    assert exports(doubted) == exports(known_grid(generated(kind), solution=None))


def test_a_killer_that_colours_cannot_show_has_no_sudokuwiki_link():
    grid = known_grid(generated("killer"))
    assert set(exports(replace(grid, cages=grid.cages[1:]))) == {"sudokupad", "text"}


def test_sudokuwiki_cells_are_numbered_as_its_format_says():
    givens = with_digits((0,) * 81, [(0, 5)])
    entries = with_digits((0,) * 81, [(1, 6)])
    assert puzzle_in_link("sudokuwiki.org/sudoku.htm?bd=S9B050f2e" + "00" * 78)[1:3] == (givens, entries)


@pytest.mark.parametrize(
    ("kind", "page"), [("classic", "sudoku.htm"), ("diagonal", "sudokux.aspx"), ("jigsaw", "Jigsaw.aspx")]
)
def test_sudokuwiki_links_of_plain_digits(kind, page):
    puzzle = generated(kind)
    link = f"https://www.sudokuwiki.org/{page}?bd={packed(puzzle.givens)}&jigmap={packed(puzzle.rules.regions)}"
    assert puzzle_in_link(link)[:2] == (puzzle.rules, puzzle.givens)


def test_sudokuwiki_killer_of_colours_and_sums():
    colours = "".join(str(1 + row % 2) * 9 for row in range(9))
    rules, *_ = puzzle_in_link(f"https://www.sudokuwiki.org/killersudoku.aspx?bd={colours},{('45' + '00' * 8) * 9}")
    assert [cage.cells for cage in rules.cages] == [house.cells for house in rules.houses_of_role("row")]


def test_f_puzzles_links_in_each_dress_keep_entries_apart():
    data = lz_string.compress(json.dumps(f_puzzle(**{"diagonal+": True, "diagonal-": True, "antiknight": False})))
    for link in (
        f"https://f-puzzles.com/?load={data}",
        f"https://sudokupad.app/fpuz{quote(data, safe='')}?setting-nogrid=0",
        f"https://app.crackingthecryptic.com/sudoku/?puzzleid=fpuzzles{data}",
    ):
        rules, givens, entries, _ = puzzle_in_link(link)
        assert (rules.kind, givens[:2], entries[:2]) == ("diagonal", (1, 0), (0, 2))


def test_sudokupad_shorthand():
    boxes = [[[top + row, left + column] for row in (0, 1) for column in (0, 1)] for top in (0, 2) for left in (0, 2)]
    cages = "[{v:'title: it\\'s, [t]'},{ce:[[0,1],[0,2]],v:5,unique:t,c:#F,c1:00ff00}]"
    short = f"{{id:'x',ce:[[{{v:1}},,,],[,,,{{v:3}}],[,,,],[,,,]],re:{json.dumps(boxes)},ca:{cages}}}"
    rules, givens, *_ = puzzle_in_link(pad_link(short, "scl"))
    assert givens[:8] == (1, 0, 0, 0, 0, 0, 0, 3)
    assert [(cage.total, cage.cells) for cage in rules.cages] == [(5, (1, 2))]


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("https://sudokupad.app/a1b2c3d4e5", "only SudokuPad can open"),
        (pad_link(f_puzzle())[:-20], "damaged"),
        (pad_link(f_puzzle(killercage=[{"cells": ["R9C9"], "value": "3"}])), "outside its grid"),
        (pad_link(f_puzzle(grid=[[{}, {}]] * 3, title="not a square at all")), "not a square"),
        (pad_link(f_puzzle(grid="a grid of the wrong type")), "damaged"),
        ("https://sudokupad.app/scl" + "A" * 100_000, "too long"),
        ("https://www.sudokuwiki.org/sudoku.htm?bd=123", "no whole"),
        ("https://www.sudokuwiki.org/jigsaw.aspx?shape=3&bd=" + "0" * 81, "regions"),
    ],
    ids=lambda value: value[:24],
)
def test_a_link_that_cannot_be_read_says_why(link, cause):
    with pytest.raises(PuzzleError, match=cause):
        puzzle_in_link(link)


@pytest.mark.parametrize(
    "text", ["https://example.org/?bd=" + "0" * 81, "https://notsudokupad.app/x", "http://[", "1.3"]
)
def test_other_text_is_no_link(text):
    assert puzzle_in_link(text) is None


def test_lz_string_agrees_with_the_javascript_original():
    assert lz_string.compress("Sudoku, sudoku, sudoku!") == "MoVwJg9g1iA0AEBnc05JTAhEA==="
    assert lz_string.decompress("g6mhunAECXaLwbhCe0A=") == "数独 é 🙂"


@quick
@given(st.text("ab{}0", max_size=300))
def test_lz_string_round_trip(text):
    assert lz_string.decompress(lz_string.compress(text)) == text


def test_unpacking_is_bounded(monkeypatch):
    monkeypatch.setattr(lz_string, "MOST_UNPACKED", 1000)
    with pytest.raises(ValueError, match="more than"):
        lz_string.decompress(lz_string.compress("a" * 2000))


def names(*places):
    return [f"R{place // 10}C{place % 10}" for place in places]


@pytest.mark.parametrize(
    ("described", "expected"),
    [
        ({"diagonal+": True}, [("rising-diagonal",)]),
        ({"nonconsecutive": True}, [("non-consecutive",)]),
        (
            {"nonconsecutive": True, "negative": ["ratio"], "ratio": [{"cells": names(21, 11), "value": "3"}]},
            [("black-dot", [0, 4], [3]), ("all-white-dots",), ("all-black-dots", [], [3])],
        ),
        ({"xv": [{"cells": names(12, 11), "value": "V"}], "negative": ["xv"]}, [("xv", [0, 1], [5]), ("all-xv",)]),
        (
            {"arrow": [{"cells": names(22), "lines": [names(22, 23, 24), names(22, 33)]}]},
            [("arrow", [5, 6, 7]), ("arrow", [5, 10])],
        ),
        ({"arrow": [{"cells": names(12, 11), "lines": [names(11, 21, 31)]}]}, [("two-digit-arrow", [0, 1, 4, 8])]),
        (
            {"whispers": [{"lines": [names(11, 12, 22, 21, 11)]}]},
            [("german-whispers", [0, 1, 5, 4]), ("german-whispers", [4, 0])],
        ),
        ({"regionsumline": [{"lines": [names(12, 13, 23, 22, 12)]}]}, [("region-sum-line", [2, 6, 5, 1])]),
        ({"sandwichsum": [{"cell": "R0C2", "value": "0"}, {"cell": "R1C0"}]}, [("sandwich", [1, 5, 9, 13], [0])]),
        ({"killercage": [{"cells": names(22, 33)}]}, [("cage-without-sum", [5, 10])]),
    ],
)
def test_f_puzzles_rules_mean_what_they_do_there(described, expected):
    rules = puzzle_in_link(pad_link(f_puzzle(**described))).rules
    assert set(rules.constraints) == {constraint_for(*each) for each in expected}


def native(**parts):
    boxes = [[[top + row, left + column] for row in (0, 1) for column in (0, 1)] for top in (0, 2) for left in (0, 2)]
    return pad_link({"cells": [[{}] * 4] * 4, "regions": boxes, **parts}, "scl")


@pytest.mark.parametrize(
    "link",
    [
        pad_link(f_puzzle(clone=[{"cells": ["R1C1"], "cloneCells": ["R3C3"]}])),
        pad_link(f_puzzle(line=[{"lines": [names(11, 12)], "fromConstraint": "Entropic Line"}])),
        pad_link(f_puzzle(circle=[{"cells": names(11, 12)}])),
        pad_link(f_puzzle(negative=["entropy"])),
        pad_link(f_puzzle(killercage=[{"cells": names(11, 12), "value": "<7"}])),
        pad_link(f_puzzle(arrow=[{"cells": names(11, 12), "lines": []}])),
        pad_link(f_puzzle(arrow=[{"cells": names(44), "lines": [names(44, 43)]}], ruleset="Arrows show a product.")),
        pad_link(f_puzzle(killercage=[{"cells": names(11, 12), "value": "12"}], ruleset="Cages are read as numbers.")),
        native(**{"global": ["antiqueen"]}),
        native(lines=[{"wayPoints": [[0.5, 0.5], [0.5, 1.5]]}]),
        native(cages=[{"cells": [[0, 0], [1, 2]], "value": "2", "unique": False}]),
    ],
    ids=lambda _: "",
)
def test_rules_that_are_unknown_drawn_or_given_another_meaning_are_refused(link):
    with pytest.raises(ValueError, match="other rules"):
        edge.solve(link)


@pytest.mark.parametrize(
    "link",
    [
        pad_link(
            f_puzzle(ruleset="No two even digits touch.", solution=[1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 2, 1])
        ),
        pad_link(f_puzzle(thermometer=[{"lines": [names(12, 11)]}], ruleset="Digits fall from the bulb.")),
        pad_link(f_puzzle(grid=[[{"c": "#A8A8A8"}, {}, {}, {}]] * 4)),
        native(underlays=[{"center": [0.5, 0.5], "backgroundColor": "#CFCFCF"}]),
        native(metadata={"rules": "No two even digits touch."}),
        native(cages=[{"value": "rules: No two even digits touch."}]),
    ],
    ids=lambda _: "",
)
def test_told_or_shaded_rules_are_not_called_ambiguous_or_invalid(link):
    grid = edge.solve(link).grid
    assert (grid.status, grid.reason_code, grid.solution, grid.examples) == ("unreadable", "unknown_rules", None, [])


def test_the_usual_words_leave_a_link_ambiguous():
    assert edge.solve(pad_link(f_puzzle(ruleset="Normal 4x4 Sudoku rules apply!"))).status == "ambiguous"


def test_a_link_that_its_data_settles_is_solved_whatever_answer_it_carries():
    puzzle = generated(size=4)
    cells = [{"value": digit, "given": True} if digit else {} for digit in puzzle.givens]
    grid = [cells[start : start + 4] for start in range(0, 16, 4)]
    answer = edge.solve(pad_link(f_puzzle(grid=grid, ruleset="Have fun!", solution=[1] * 16)))
    assert (answer.grid.solution, answer.grid.unchecked_marks) == (known_grid(puzzle).solution, [TOLD])


def test_sudokupad_names_some_rules_of_the_whole_grid():
    link = native(metadata={"antiking": True}, **{"global": ["antiknight"]})
    assert [each.rule for each in puzzle_in_link(link).rules.constraints] == ["anti-knight", "anti-king"]


def test_the_short_form_of_scf_and_sudoku_exchange():
    short = "7Bw" + "o" * 12  # A 7; a 1 and a blank; an 8 and five blanks; then six blanks at a time.
    givens = (7, 1, 0, 8, *[0] * 77)
    assert puzzle_in_link(f"https://sudokuexchange.com/play/?s={short}&d=2")[:2] == (rules_for(), givens)
    assert puzzle_in_link(f"sudokuexchange.com/play/?s={packed(givens)}").givens == givens
    for letters, kind in {"": "classic", "x": "diagonal", "w": "windoku", "xw": "variant"}.items():
        rules, read, *_ = puzzle_in_link(f"https://sudokupad.app/scf{short}{letters}")
        assert (rules.kind, read) == (kind, givens)
    with pytest.raises(PuzzleError, match="75 cells, not 81"):
        puzzle_in_link(f"https://sudokupad.app/scf{short[:-1]}")


def test_a_killers_givens_reach_sudokuwiki_as_solved_cells():
    solution = generated().solution
    rows = tuple(Cage(45, house.cells) for house in rules_for().houses_of_role("row"))
    rules = rules_for("killer", Plan(cages=rows))
    givens = with_digits(generated().givens, [(0, solution[0])])
    link = exports(new_grid(rules, givens))["sudokuwiki"]
    assert int(link.partition("L9B")[2][:4], 36) % 1024 == 9 + solution[0]
    assert puzzle_in_link(link)[:2] == (rules, givens)
