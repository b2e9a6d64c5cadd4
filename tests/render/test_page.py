"""What we print, we can read: with the real models."""

import numpy as np
import pypdfium2
import pytest

import edge
from edge.contract.grid import Cell
from edge.puzzle.generator import generate
from edge.puzzle.grids import new_grid
from edge.puzzle.layout import alphabets
from edge.puzzle.variants import Plan
from edge.render.booklet import DPI, PAPERS, Booklet, as_png
from edge.render.page import draw_page
from edge.render.scene import cube_scene, photograph, played, sample_scenes
from tests.support.pictures import as_pdf
from tests.support.puzzles import EVERY_SHAPE, generated, packed


def assert_reads_as(source, *puzzles):
    grids = edge.scan(source).grids
    assert len(grids) == len(puzzles)
    for grid, puzzle in zip(grids, puzzles, strict=True):
        printed = new_grid(puzzle.rules, puzzle.givens)
        for key in ("kind", "box", "givens", "regions", "cages"):
            assert getattr(grid, key) == getattr(printed, key), key
        assert grid.solution == puzzle.rules.layout.to_rows(puzzle.solution), grid.reason
    return grids[0]


def pages_of(booklet):
    return [page.render(DPI / 72).to_numpy().copy() for page in pypdfium2.PdfDocument(as_pdf(booklet.sheets()))]


@pytest.mark.parametrize(("kind", "size"), EVERY_SHAPE)
def test_a_generated_sheet_scans_back_to_itself(kind, size):
    puzzle = generated(kind, size=size)
    booklet = Booklet([puzzle], 0)
    for picture in (as_png(next(booklet.sheets())), *pages_of(booklet)):
        read = assert_reads_as(picture, puzzle)
        assert (read.difficulty, read.repairs, read.sum_repairs) == (puzzle.difficulty, [], [])


@pytest.mark.parametrize("plan", [Plan(6, (3, 2)), *(Plan(16, symbols=symbols) for symbols in alphabets(16)[1:3])])
def test_other_boxes_and_alphabets_scan_back(plan):
    puzzle = generate(plan=plan)
    assert_reads_as(next(Booklet([puzzle], 0).sheets()), puzzle)


@pytest.mark.parametrize(("per_page", "paper"), [(2, "a4"), (4, "letter"), (6, "a4")])
def test_a_booklet_scans_back_in_order(per_page, paper):
    puzzles = [generated(kind, size=size) for kind, size in EVERY_SHAPE[: per_page + 1]]
    first, second = pages_of(Booklet(puzzles, 0, "Class 4b", per_page, paper))
    assert np.allclose(first.shape[1::-1], PAPERS[paper], atol=1)
    assert_reads_as(first, *puzzles[:-1])
    assert_reads_as(second, puzzles[-1])


def test_the_answers_come_last_and_hold_the_solutions():
    puzzles = [generated(seed=seed) for seed in range(2)]
    *pages, answers = Booklet(puzzles, 0, answers=True).sheets()
    assert len(pages) == 2
    read = [edge.scan(answers).grids[number] for number in range(2)]
    for grid, puzzle in zip(read, puzzles, strict=True):
        digits = map(puzzle.rules.layout.from_rows, (grid.givens, grid.entries))
        assert tuple(map(max, *digits)) == puzzle.solution


def test_the_sample_scenes_scan_back():
    for _, picture, puzzle in sample_scenes():
        assert_reads_as(picture, puzzle)


@pytest.mark.parametrize(("kind", "size"), [("classic", 9), ("classic", 6), ("killer", 9)])
def test_pen_entries_are_read_as_entries(kind, size):
    puzzle = generated(kind, size=size)
    entries = played(puzzle, filled=2 * size, wrong=2)
    read = assert_reads_as(photograph(draw_page(puzzle.givens, puzzle.rules, entries)), puzzle)
    layout = puzzle.rules.layout
    wrong = {Cell.at(cell, size) for cell in layout.cells if entries[cell] not in (0, puzzle.solution[cell])}
    misread = {
        Cell.at(cell, size) for cell, digit in enumerate(layout.from_rows(read.entries)) if digit != entries[cell]
    }
    beside_sums = {Cell.at(cage.cells[0], size) for cage in puzzle.rules.cages}
    assert misread <= beside_sums & set(read.doubtful)  # A 1 that touches a sum may look like a 9.
    assert set(read.mistakes) == wrong - misread != set()


def test_the_cube_scene_scans_back():
    picture, faces = cube_scene()
    cube = edge.scan(picture).cube
    assert [cube.top, cube.left, cube.right] == list(map(packed, faces))


def test_a_scene_is_repeatable():
    page = np.full((120, 110, 3), 255, np.uint8)
    assert np.array_equal(photograph(page, 3, (320, 240)), photograph(page, 3, (320, 240)))
    assert not np.array_equal(photograph(page, 3, (320, 240)), photograph(page, 4, (320, 240)))
