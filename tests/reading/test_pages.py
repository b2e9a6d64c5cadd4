"""Whole scans of other sizes and kinds, of pages with many grids, and of things that are only ruled like one."""

import cv2
import numpy as np
import pytest

from edge.puzzle.generator import generate
from edge.puzzle.layout import alphabets
from edge.puzzle.variants import Plan
from edge.reading.pipeline import scan_image
from edge.render.page import CELL, draw_page, page_crossings
from edge.render.scene import Pose, photograph, photograph_pages, played
from edge.render.stages import Stages
from edge.tools.bench.scenes import save_without_puzzles
from edge.vision.locate.parameters import MOST_GRIDS
from tests.support.puzzles import EVERY_SHAPE, generated, known_grid, packed

READ = ("kind", "status", "box", "symbols", "givens", "entries", "regions", "cages", "solution", "mistakes")


def what_was_read(grid):
    return {field: getattr(grid, field) for field in READ}


def page_of(puzzle, entries=None, cell=CELL):
    return draw_page(puzzle.givens, puzzle.rules, entries, cell=cell)


def sheet_of(puzzles, across, cell=32):
    pages = [page_of(puzzle, cell=cell) for puzzle in puzzles]
    pages += [np.full_like(pages[0], pages[0][0, 0])] * (-len(pages) % across)
    return np.vstack([np.hstack(pages[start : start + across]) for start in range(0, len(pages), across)])


@pytest.mark.parametrize(("kind", "size"), EVERY_SHAPE)
def test_each_kind_and_size_scans_back_exactly(kind, size):
    puzzle = generated(kind, size=size)
    (grid,) = scan_image(page_of(puzzle)).grids
    assert what_was_read(grid) == what_was_read(known_grid(puzzle))


@pytest.mark.parametrize("seed", [6, 8])
def test_a_killers_few_printed_digits_are_givens(seed):
    puzzle = generated("killer", seed, "expert")
    assert any(puzzle.givens)
    (grid,) = scan_image(page_of(puzzle)).grids
    assert what_was_read(grid) == what_was_read(known_grid(puzzle))


@pytest.mark.parametrize(("kind", "size"), [("classic", 4), ("classic", 6), ("windoku", 9), ("samurai", 9)])
def test_a_players_mistake_is_found_in_a_photo_of_any_shape(kind, size):
    puzzle = generated(kind, size=size)
    entries = played(puzzle, size, wrong=1)
    (grid,) = scan_image(photograph(page_of(puzzle, entries), Pose(turn=93, tilt=8, scale=0.9))).grids
    assert what_was_read(grid) == what_was_read(known_grid(puzzle, entries=entries))


@pytest.mark.parametrize("symbols", alphabets(16), ids=lambda symbols: f"{symbols[0]}-{symbols[-1]}")
def test_the_alphabet_is_inferred(symbols):
    puzzle = generate("classic", 1, "easy", Plan(16, symbols=symbols))
    (grid,) = scan_image(page_of(puzzle, cell=48)).grids
    assert (grid.symbols, grid.solution) == (list(symbols), known_grid(puzzle).solution)


def test_a_samurai_is_one_puzzle_even_at_16_px_a_cell():
    puzzle = generated("samurai")
    small = cv2.resize(page_of(puzzle), None, fx=16 / CELL, fy=16 / CELL, interpolation=cv2.INTER_AREA)
    result = scan_image(small)
    assert (result.status, [grid.solution for grid in result.grids]) == ("solved", [known_grid(puzzle).solution])


@pytest.mark.parametrize("shown", [11, 16])
def test_part_of_a_samurai_is_never_solved(shown):
    samurai = generated("samurai")
    # With every cell given, each of its five grids has one solution by itself.
    page = draw_page(samurai.solution, samurai.rules, cell=40)
    right, bottom = page_crossings(samurai.rules.layout, 40)[shown, shown].astype(int)
    assert scan_image(page[:bottom, :right]).status in ("unreadable", "no_grid")


@pytest.mark.parametrize("turns", [0, 1, 2])
def test_grids_come_in_reading_order_whichever_way_the_sheet_lies(turns):
    puzzles = [generated("classic", seed) for seed in range(6)]
    result = scan_image(np.rot90(sheet_of(puzzles, 2), turns).copy())
    assert [grid.solution for grid in result.grids] == [known_grid(puzzle).solution for puzzle in puzzles]
    assert (result.more_grids, result.cube) == (False, None)


def test_mixed_kinds_are_in_reading_order_and_puzzles_are_largest_first(tmp_path):
    small, six, large = generated("classic", 1), generated(size=6), generated("jigsaw")
    poses = [Pose(-4, 0, 0.42, 0.14, 0.45), Pose(2, 0, 0.4, 0.41), Pose(4, 0, 0.7, 0.77)]
    picture = photograph_pages(list(zip(map(page_of, (small, six, large)), poses, strict=True)), (1800, 1000))
    result = scan_image(picture, Stages(tmp_path))
    assert [grid.solution for grid in result.grids] == [known_grid(each).solution for each in (small, six, large)]
    assert [puzzle.solution for puzzle in result.puzzles] == [packed(large.solution), packed(small.solution)]
    assert len(list(tmp_path.glob("6-readings*.png"))) == 3


@pytest.mark.parametrize("count", [24, MOST_GRIDS + 2])
def test_a_page_of_many_grids_is_read_whole_or_says_that_it_has_more(count):
    result = scan_image(sheet_of([generated("classic", seed % 6) for seed in range(count)], 6, cell=24))
    assert [grid.status for grid in result.grids] == ["solved"] * min(count, MOST_GRIDS)
    assert result.more_grids == (count > MOST_GRIDS)


def ruled(side, black=(), letters=()):
    sheet = np.full((48 * side + 161, 48 * side + 161, 3), 255, np.uint8)
    sheet[80:-80:48, 80:-80] = 0
    sheet[80:-80, 80:-80:48] = 0
    for row, column in black:
        sheet[80 + 48 * row : 128 + 48 * row, 80 + 48 * column : 128 + 48 * column] = 30
    for (row, column), letter in letters:
        cv2.putText(sheet, letter, (92 + 48 * column, 116 + 48 * row), 0, 1.1, (0, 0, 0), 2, cv2.LINE_AA)
    return sheet


@pytest.mark.parametrize(
    "picture",
    [
        ruled(8, black=[place for place in np.ndindex(8, 8) if sum(place) % 2]),
        ruled(13, black=[(row, column) for row, column in np.ndindex(13, 13) if row % 2 and column % 2]),
        ruled(10, letters=zip(np.ndindex(10, 10), "WORDSEARCHPUZZLES" * 6, strict=False)),
        ruled(6, letters=zip(np.ndindex(6, 6), "1234" * 9, strict=True)),
        ruled(12),
    ],
    ids=["chess board", "crossword", "word search", "table of numbers", "empty form"],
)
def test_other_ruled_things_are_no_grid(picture):
    assert scan_image(picture).status == "no_grid"


def test_no_part_of_a_photographed_board_is_a_grid(tmp_path):
    assert {scan_image(cv2.imread(str(photo))).status for photo in save_without_puzzles(tmp_path)} == {"no_grid"}


def arrow_word(side, is_filled):
    """Clues in small print and shaded cells, with an arrow from each."""
    rng = np.random.default_rng(side)
    clues = [place for place in np.ndindex(side, side) if rng.random() < 0.22]
    letters = [(place, rng.choice(list("SOLITAIREBGZ"))) for place in np.ndindex(side, side) if place not in clues]
    sheet = ruled(side, letters=letters if is_filled else ())
    for row, column in clues:
        left, top = 80 + 48 * column, 80 + 48 * row
        sheet[top + 1 : top + 48, left + 1 : left + 48] = 220
        for line, word in enumerate(("River", "in old", "Spain")):
            cv2.putText(sheet, word, (left + 5, top + 14 + 13 * line), 0, 0.38, (0, 0, 0), 1, cv2.LINE_AA)
        cv2.arrowedLine(sheet, (left + 48, top + 24), (left + 58, top + 24), (0, 0, 0), 1, tipLength=0.5)
    return sheet


@pytest.mark.parametrize("is_filled", [False, True])
@pytest.mark.parametrize("side", [8, 9, 10, 12])
def test_a_larger_arrow_word_beside_a_sudoku_leaves_the_page_solved(side, is_filled):
    puzzle = generated()
    words = arrow_word(side, is_filled)
    sudoku = page_of(puzzle, cell=32)
    sudoku = np.pad(sudoku, ((0, len(words) - len(sudoku)), (0, 0), (0, 0)), "edge")
    result = scan_image(np.hstack([words, sudoku]))
    assert (result.status, result.main_grid.solution) == ("solved", known_grid(puzzle).solution)
