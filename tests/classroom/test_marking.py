"""A booklet is printed, filled in, photographed and marked, with the real models."""

import csv
import io
from functools import cache

import cv2
import numpy as np
import pypdfium2
import pytest
from msgspec.structs import replace

from edge.classroom.marking import mark
from edge.contract.classroom import MarkedPage, MarkedPuzzle, csv_table
from edge.contract.grid import Cell
from edge.puzzle.series import series
from edge.puzzle.variants import Plan
from edge.reading.marks import marks_of
from edge.reading.pipeline import scan_photo
from edge.render.booklet import ANSWER_INK, Booklet
from edge.render.page import CELL, GridPrinter, draw_page, page_crossings
from edge.render.scene import Pose, photograph_pages, played
from edge.vision.loading import from_array
from tests.classroom.pile import filled_in, photographed
from tests.cli.invoke import invoke
from tests.support.puzzles import generated, known_grid

ALL = 81


@cache
def booklet(per_page, size=9):
    """The puzzles, and two sheets of them with the answers after."""
    puzzles = list(series(["classic"], ["gentle", "easy"] if size == 4 else None, True, 2 * per_page, 1, Plan(size)))
    return puzzles, list(Booklet(puzzles, 1, "Class 4b", per_page, answers=True, name_line=True).sheets())


def marked(picture):
    photo = from_array(picture)
    return mark(photo, scan_photo(photo))


def cells_where(puzzle, entries, holds):
    places = [place for place, given in enumerate(puzzle.givens) if not given]
    return [Cell.at(at, puzzle.rules.layout.columns) for at in places if holds(entries[at], puzzle.solution[at])]


def decoded(jpeg):
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR).astype(int)


def pen_pixels(jpeg):
    blue, _, red = decoded(jpeg).transpose(2, 0, 1)
    return int((blue - red > 50).sum())


@pytest.mark.parametrize(("per_page", "size"), [(1, 9), (2, 6), (4, 4), (6, 9)])
def test_each_puzzle_of_a_sheet_gets_its_number_name_and_cells(per_page, size):
    puzzles, sheets = booklet(per_page, size)
    own = puzzles[per_page:]
    entries = [played(puzzle, ALL if slot % 2 else size, wrong=(slot + 1) % 2) for slot, puzzle in enumerate(own)]
    rows = marked(photographed(filled_in(sheets[1], own, entries, "Ada"), per_page)).rows
    assert [row.number for row in rows] == list(range(per_page + 1, 2 * per_page + 1))
    for row, puzzle, digits in zip(rows, own, entries, strict=True):
        assert row.wrong == cells_where(puzzle, digits, lambda entry, right: entry not in (0, right))
        assert row.empty == cells_where(puzzle, digits, lambda entry, _: not entry)
        assert row.finished is (not row.wrong)
        assert pen_pixels(row.name) > 200


def test_two_pupils_in_one_photo_keep_their_own_names():
    puzzles, sheets = booklet(2, 6)
    entries = [played(puzzle, 6) for puzzle in puzzles[:2]]
    pages = [filled_in(sheets[0], puzzles[:2], entries, name) for name in ("Ada", None)]
    poses = Pose(2, 0, 0.95, 0.25), Pose(-2, 0, 0.95, 0.75)
    rows = marked(photograph_pages(list(zip(pages, poses, strict=True)), (2400, 1600))).rows
    assert sorted((row.number, pen_pixels(row.name) > 200) for row in rows) == [(1, 0), (1, 1), (2, 0), (2, 1)]


def test_a_marked_sheet_rings_the_mistake_upright_and_adds_nothing_in_empty_cells():
    (puzzle, _), sheets = booklet(1)
    page = filled_in(sheets[0], [puzzle], [played(puzzle, 10, wrong=1)])
    result = marked(cv2.rotate(page, cv2.ROTATE_90_CLOCKWISE))
    picture = decoded(result.picture)
    scale = picture.shape[1] / page.shape[1]
    before = cv2.resize(page, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)[:1590]
    ys, xs = np.nonzero(cv2.blur(picture[:1590].astype(np.float32) - before, (5, 5)).min(axis=2) < -110)
    (wrong,) = result.rows[0].wrong
    crossings = np.reshape(scan_photo(from_array(page)).grids[0].crossings, (10, 10, 2)) * scale
    (left, top), (right, bottom) = crossings[wrong.row - 1, wrong.col - 1], crossings[wrong.row, wrong.col]
    assert len(xs) > 500
    assert left < xs.min() < xs.max() < right
    assert top < ys.min() < ys.max() < bottom


def test_a_puzzle_that_is_hidden_still_has_its_row():
    _, sheets = booklet(4, 4)
    sheet = sheets[0].copy()
    sheet[sheet.shape[0] * 46 // 100 :, sheet.shape[1] // 2 :] = 255
    rows = marked(sheet).rows
    assert [(row.number, row.status) for row in rows] == [(1, "solved"), (2, "solved"), (3, "solved"), (4, "no_grid")]


def test_a_spoilt_tag_gives_no_number_rather_than_a_wrong_one():
    _, sheets = booklet(1)
    (left, _), _, (right, bottom), _ = np.rint(scan_photo(from_array(sheets[0])).grids[0].corners).astype(int)
    side = right - left
    for place in (3, 9, 16):
        sheet = sheets[0].copy()
        sheet[bottom + side // 13 : bottom + side // 11, left + side * place // 32 :][:, : side // 16] = 0
        assert [(row.number, row.status) for row in marked(sheet).rows] == [(None, "solved")]


def test_any_other_sheet_is_marked_without_a_number_and_one_all_in_print_is_answers():
    puzzle = generated()
    (row,) = marked(draw_page(puzzle.givens, puzzle.rules, played(puzzle, ALL))).rows
    assert (row.number, row.finished) == (None, True)
    assert marked(draw_page(puzzle.solution, puzzle.rules)) == MarkedPage(answers=True)


def test_another_book_s_answers_in_lighter_print_are_left_out():
    puzzle = generated()
    page = draw_page(puzzle.givens, puzzle.rules)
    left, top = page_crossings(puzzle.rules.layout)[0, 0].astype(int).tolist()
    GridPrinter(page, puzzle.rules, left, top, CELL).typeset(played(puzzle, ALL), ANSWER_INK)
    assert marked(page) == MarkedPage(answers=True)


def test_an_unsure_cell_is_neither_right_nor_empty():
    puzzle = generated()
    grid = known_grid(puzzle, entries=played(puzzle, ALL))
    cell = Cell.at(puzzle.givens.index(0))
    row = marks_of(replace(grid, doubtful=[cell]))
    assert (row.unsure, row.empty, row.wrong, row.finished) == ([cell], [], [], None)


def test_the_table_keeps_text_as_text_and_counts_only_what_was_checked():
    page = MarkedPage(rows=[MarkedPuzzle(status="unreadable", reason="Out of focus; hold still")])
    table = csv_table([("=1+1.jpg", page), ("3-4", page), ("Zoë\n.jpg", page)])
    rows = list(csv.DictReader(io.StringIO(table.removeprefix("\ufeff"))))
    assert table.startswith("\ufeff")
    assert [row["file"] for row in rows] == ["./=1+1.jpg", "./3-4", "Zoë\ufffd.jpg"]
    assert {row["wrong"] + row["finished"] for row in rows} == {""}


def test_the_command_marks_a_pile_and_leaves_the_answers_out(tmp_path):
    puzzles, sheets = booklet(1)
    pile = tmp_path / "pile"
    pile.mkdir()
    pages = [filled_in(sheets[at], [puzzles[at]], [played(puzzles[at], ALL, wrong=at)], "Ben") for at in (0, 1)]
    for name, page in zip(("1 <b>", "2", "3"), [*pages, cv2.cvtColor(sheets[2], cv2.COLOR_GRAY2BGR)], strict=True):
        cv2.imwrite(str(pile / f"{name}.jpg"), photographed(page))
    (pile / "4.jpg").write_text("not a photo")
    ran = invoke("mark", pile, "--csv", "--out", tmp_path / "out")
    rows = [(row["number"], row["status"], row["wrong"]) for row in csv.DictReader(io.StringIO(ran.out))]
    assert (ran.code, rows) == (2, [("1", "solved", "0"), ("2", "solved", "1"), ("", "error", "")])
    assert "Pages of answers left out: 1" in ran.err
    assert (tmp_path / "out" / "marks.csv").read_text() == ran.out
    html = (tmp_path / "out" / "marks.html").read_text()
    assert (html.count("<img"), "<b>" in html) == (2, False)
    assert len(pypdfium2.PdfDocument(tmp_path / "out" / "marked.pdf")) == 2
    again = invoke("mark", pile, "--out", tmp_path / "out")
    assert (again.code, again.out, "already there" in again.err) == (2, "", True)
