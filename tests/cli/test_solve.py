import io
import sys
import zipfile

import pytest

from edge.cli import typed
from edge.puzzle.writing import format_rows
from tests.cli.invoke import invoke
from tests.support.puzzles import generated, packed, unpacked

GIVENS = packed(generated().givens)
SOLUTION = packed(generated().solution)
BLANK = "0" * 81
BOXES = packed(generated().rules.regions)
LETTERS = str.maketrans("123456789", "abcdefghi")


def format_grid(digits):
    return format_rows(unpacked(digits), (3, 3))


def test_prints_the_solution_beside_the_givens():
    ran = invoke("solve", GIVENS.replace("0", "."))
    assert ran.code == 0
    assert all(line in ran.out for line in format_grid(SOLUTION).splitlines())


@pytest.mark.parametrize("before", ["Puzzle of 12/2024: ", "https://example.org/sudoku?grid="])
def test_a_slash_does_not_make_a_puzzle_a_path(before):
    assert invoke("solve", before + GIVENS, "--json").lines[0]["solution"] == SOLUTION


def test_reads_standard_input(monkeypatch):
    data = format_grid(GIVENS).replace("\n", "\r\n").encode("utf-8-sig")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert invoke("solve", "-", "--json").lines[0]["solution"] == SOLUTION


def test_one_line_for_each_puzzle_in_order(tmp_path):
    path = tmp_path / "list.txt"
    path.write_text("\n".join([BLANK, GIVENS[1:], "11" + BLANK[2:], GIVENS]))
    ran = invoke("solve", path, "--json")
    assert [line["status"] for line in ran.lines] == ["ambiguous", "error", "invalid", "solved"]
    assert ran.lines[2]["conflicts"] == [{"row": 1, "col": 1}, {"row": 1, "col": 2}]
    assert (ran.code, "line 2 has 80 cells" in ran.err) == (2, True)


def test_an_unsolved_puzzle_exits_1():
    ran = invoke("solve", "11" + BLANK[2:])
    assert (ran.code, "row 1, column 2" in ran.out) == (1, True)


def test_an_ambiguous_puzzle_shows_two_solutions_and_where_they_differ():
    ran = invoke("solve", ".2.4\n.4.2\n2143\n4321")
    assert ran.code == 1
    assert "1 2 | 3 4" in ran.out and "3 2 | 1 4" in ran.out
    assert "differ in row 1, column 1; row 1, column 3; row 2, column 1; row 2, column 3" in ran.out


def test_the_time_limit_is_named():
    ran = invoke("solve", BLANK, "--time-limit", "1e-9")
    assert (ran.code, "time limit of 1e-09 s" in ran.out) == (1, True)


def test_other_kinds(tmp_path):
    jigsaw, diagonal = generated("jigsaw", 0, "easy"), generated("diagonal", 0, "easy")
    (tmp_path / "regions").write_text(format_grid(packed(jigsaw.rules.regions)))
    for regions in (
        packed(jigsaw.rules.regions),
        tmp_path / "regions",
        packed(jigsaw.rules.regions).translate(LETTERS),
    ):
        assert invoke("solve", packed(jigsaw.givens), "--regions", regions, "--json").lines[0]["solution"] == packed(
            jigsaw.solution
        )
    assert invoke("solve", packed(diagonal.givens), "--diagonal", "--json").lines[0]["solution"] == packed(
        diagonal.solution
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["gone.txt"], "gone.txt: cannot open the file"),
        (["12345"], "5 cells"),
        ([""], "no puzzle found"),
        ([BLANK, "--regions", "123"], "81 cells"),
        ([BLANK, "--regions", BOXES, "--diagonal"], "not both"),
    ],
)
def test_bad_input_is_explained(words, cause):
    ran = invoke("solve", *words)
    assert (ran.code, ran.out) == (2, "")
    assert cause in ran.err


def test_binary_and_huge_files_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(typed, "MAX_BYTES", 100)
    (tmp_path / "photo").write_bytes(b"\xff\xd8\xff\xe0\0\x10JFIF")
    (tmp_path / "long").write_text(f"{BLANK}\n" * 2)
    assert "sudoku-edge scan" in invoke("solve", tmp_path / "photo").err
    assert "too large" in invoke("solve", tmp_path / "long").err


def test_a_workbook_is_told_to_be_saved_as_csv(tmp_path):
    with zipfile.ZipFile(tmp_path / "sheet.xlsx", "w") as workbook:
        workbook.writestr("xl/workbook.xml", "<workbook/>")
    ran = invoke("solve", tmp_path / "sheet.xlsx")
    assert (ran.code, "as CSV" in ran.err, "scan" in ran.err) == (2, True, False)
