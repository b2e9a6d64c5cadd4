"""Finding grids: their size, their place, and what is no whole grid."""

import cv2
import numpy as np
import pytest

from edge.render.page import draw_page, page_crossings
from edge.render.scene import Pose, photograph
from edge.vision.flatten import cell_size, corners_of, flat_crossings, grey_of, project
from edge.vision.locate.finder import find_grids
from edge.vision.locate.lattice import outside
from edge.vision.locate.levels import Pyramid
from edge.vision.locate.parameters import MOST_GRIDS, MOST_OUTSIDE
from edge.vision.locate.patches import Patch
from edge.vision.locate.views import wide_view
from tests.support.puzzles import EVERY_SHAPE, generated

CELL_PX = 40


def printed(kind="classic", size=9, cell=CELL_PX):
    puzzle = generated(kind, size=size)
    return grey_of(draw_page(puzzle.givens, puzzle.rules, cell=cell)), page_crossings(puzzle.rules.layout, cell)


def photographed(page, crossings, pose, size=(960, 720)):
    photo = photograph(cv2.cvtColor(page, cv2.COLOR_GRAY2BGR), pose, size)
    return grey_of(photo), project(crossings, pose.matrix(page, size))


def blank(side=9, paper=245, margin=2):
    """A picture with room for a grid, and that grid's crossings."""
    picture = np.full(((side + 2 * margin) * CELL_PX,) * 2, paper, np.uint8)
    return picture, (flat_crossings(side, side) + margin) * CELL_PX


def rule(picture, crossings, shade, every=1, width=1):
    for lines in (crossings, crossings.transpose(1, 0, 2)):
        cv2.polylines(picture, list(np.ascontiguousarray(lines[::every].round(), np.int32)), False, shade, width)


def write_digits(picture, crossings, shade=20):
    random = np.random.default_rng(1)
    for x, y in crossings[:-1, :-1].reshape(-1, 2).astype(int).tolist():
        if random.random() < 0.45:
            cv2.putText(picture, str(random.integers(2, 10)), (x + 12, y + 28), 0, 0.8, shade, 2, cv2.LINE_AA)


def is_whole(grid, picture):
    return not grid.is_part and outside(grid.crossings, picture.shape).sum() <= MOST_OUTSIDE


def assert_found(picture, crossings, within_cells=0.15):
    (grid,) = find_grids(picture)
    assert grid.crossings.shape == crossings.shape and not grid.is_part
    assert abs(grid.crossings - crossings).max() < within_cells * cell_size(crossings)
    return grid


@pytest.mark.parametrize(("kind", "size"), EVERY_SHAPE)
def test_every_shape_is_found_flat_and_through_a_camera(kind, size):
    page, crossings = printed(kind, size)
    assert_found(page, crossings)
    grid = assert_found(*photographed(page, crossings, Pose(turn=-12, tilt=25)))
    assert grid.gaps == generated(kind, size=size).rules.layout.gaps


def test_a_bent_samurai_of_small_cells_is_one_lattice():
    page, crossings = printed("samurai")
    y, x = np.indices(page.shape, np.float32)
    bent = cv2.remap(page, x, y + 18 * np.sin(x / 260), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    crossings[..., 1] -= 18 * np.sin(crossings[..., 0] / 260)
    photo, crossings = photographed(bent, crossings, Pose(turn=5, tilt=10, scale=0.56))
    assert cell_size(crossings) < 17
    assert_found(photo, crossings, within_cells=0.25)


@pytest.mark.parametrize(("kind", "size"), [("samurai", 9), ("classic", 16), ("classic", 12)])
@pytest.mark.parametrize(
    ("rows", "columns"), [(9.4, 9.4), (10.5, 9.4), (10.5, 10.5), (11.3, 30), (9.2, 11.2), (11.2, 9.2)]
)
def test_what_the_frame_leaves_of_a_larger_puzzle_is_never_whole(kind, size, rows, columns):
    page, crossings = printed(kind, size)
    right, bottom = (crossings[0, 0] + np.array([columns, rows]) * CELL_PX).astype(int)
    picture = page[:bottom, :right]
    grids = find_grids(picture)
    assert grids
    assert not any(is_whole(grid, picture) for grid in grids)


def test_a_samurai_with_a_grid_hidden_is_a_part():
    page, crossings = printed("samurai")
    left, top = crossings[15, 12].astype(int) + 4
    page[top:, left - 8 :] = 200
    grids = find_grids(page)
    assert grids and all(grid.is_part or grid.gaps for grid in grids)


def test_a_fifth_of_a_samurai_with_only_its_boxes_ruled_is_a_part():
    picture, crossings = blank(21)
    for corner in (0, 6):
        grid = crossings[corner : corner + 10, corner : corner + 10]
        rule(picture, grid, 20, every=3, width=2)
        write_digits(picture, grid)
    picture = picture[: 13 * CELL_PX, : 13 * CELL_PX]
    (grid,) = find_grids(picture)
    assert not is_whole(grid, picture)


@pytest.mark.parametrize("has_lines", [False, True])
def test_a_fifth_of_a_samurai_with_no_border_is_a_part(has_lines):
    picture, crossings = blank(21)
    for corner in (0, 6):
        grid = crossings[corner : corner + 10, corner : corner + 10]
        write_digits(picture, grid[:, 3:] if corner else grid)
        for lines in (grid[1:-1], grid[:, 1:-1].swapaxes(0, 1)) if has_lines else ():
            cv2.polylines(picture, list(np.ascontiguousarray(lines, np.int32)), False, 120, 2)
    write_digits(picture, crossings[9:12, 6:10])
    picture = picture[: 13 * CELL_PX, : 13 * CELL_PX]
    grids = find_grids(picture)
    assert grids and not any(is_whole(grid, picture) for grid in grids)


def test_faint_cells_in_heavy_boxes_are_a_16_x_16_and_not_a_4_x_4():
    picture, crossings = blank(16)
    rule(picture, crossings, 228)
    rule(picture, crossings, 0, every=4, width=4)
    assert_found(picture, crossings)


@pytest.mark.parametrize("side", [5, 7, 11])
def test_other_squares_are_located_with_their_own_count(side):
    picture, crossings = blank(side)
    rule(picture, crossings, 40, width=2)
    assert_found(picture, crossings)


def faint(picture, crossings):
    rule(picture, crossings, 236)


def white_on_grey(picture, crossings):
    picture[:] = 200
    rule(picture, crossings, 255, width=2)


def dotted(picture, crossings):
    rule(picture, crossings, 90)
    picture[np.indices(picture.shape).sum(axis=0) % 6 < 3] = 245
    rule(picture, crossings, 20, every=3, width=2)


def boxes_only(picture, crossings):
    rule(picture, crossings, 20, every=3, width=2)


def no_lines(picture, crossings):
    pass


def rounded_cells(picture, crossings):
    tiles = np.zeros_like(picture)
    for x, y in crossings[:-1, :-1].reshape(-1, 2).astype(int).tolist():
        tiles[y + 9 : y + CELL_PX - 8, x + 9 : x + CELL_PX - 8] = 1
    picture[cv2.dilate(tiles, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (13, 13))) > 0] = 215


def in_a_frame(picture, crossings):
    rule(picture, crossings, 150)
    cv2.rectangle(picture, (crossings[0, 0] - 11).astype(int), (crossings[-1, -1] + 11).astype(int), 0, 3)


def by_hand_on_squared_paper(picture, crossings):
    rule(picture, flat_crossings(26, 26) * CELL_PX / 2, 195)
    rule(picture, crossings + np.random.default_rng(0).normal(0, 1.2, crossings.shape), 50, width=2)


@pytest.mark.parametrize("is_dark", [False, True])
@pytest.mark.parametrize("style", [faint, white_on_grey, dotted, boxes_only, no_lines, rounded_cells, in_a_frame])
def test_every_way_of_ruling_a_screen(style, is_dark):
    picture, crossings = blank()
    style(picture, crossings)
    write_digits(picture, crossings)
    assert_found(255 - picture if is_dark else picture, crossings)


def test_a_grid_drawn_on_squared_paper():
    picture, crossings = blank()
    by_hand_on_squared_paper(picture, crossings)
    write_digits(picture, crossings)
    assert_found(*photographed(picture, crossings, Pose(turn=4, tilt=10)), within_cells=0.2)


def boxes_in_pen_on_squared_paper(picture, crossings):
    rule(picture, flat_crossings(39, 39) * CELL_PX / 3, 190)
    rule(picture, crossings, 30, every=3, width=3)


def boxes_with_no_border(picture, crossings):
    for ends in (crossings[3::3, ::9][:2], crossings[::9, 3::3][:, :2].swapaxes(0, 1)):
        cv2.polylines(picture, list(np.ascontiguousarray(ends, np.int32)), False, 20, 2)


@pytest.mark.parametrize("pose", [Pose(turn=4, tilt=10), Pose(turn=-25, tilt=18)])
@pytest.mark.parametrize("style", [boxes_only, boxes_in_pen_on_squared_paper, boxes_with_no_border])
def test_a_photo_in_which_only_the_boxes_are_ruled(style, pose):
    picture, crossings = blank()
    style(picture, crossings)
    write_digits(picture, crossings)
    assert_found(*photographed(picture, crossings, pose), within_cells=0.2)


def test_a_samurai_with_only_its_boxes_ruled_is_one_lattice():
    picture, crossings = blank(21)
    for left, top in ((0, 0), (12, 0), (6, 6), (0, 12), (12, 12)):
        rule(picture, crossings[top : top + 10, left : left + 10], 20, every=3, width=3)
    assert_found(picture, crossings)


def sheet_of(sizes, columns):
    pages = [cv2.resize(printed(size=size)[0], (330, 380), interpolation=cv2.INTER_AREA) for size in sizes]
    return np.vstack([np.hstack(pages[first : first + columns]) for first in range(0, len(pages), columns)])


def test_a_page_of_24_grids_of_mixed_sizes():
    sizes = [4, 9, 6, 9, 12, 8] * 4
    assert sorted(grid.rows for grid in find_grids(sheet_of(sizes, columns=4))) == sorted(sizes)


def test_a_page_with_too_many_grids_gives_one_more_than_the_limit():
    assert len(find_grids(sheet_of([9] * 36, columns=6))) == MOST_GRIDS + 1


def chess_board():
    squares = np.indices((8, 8)).sum(axis=0) % 2
    return np.pad(np.kron(70 + 140 * squares, np.ones((50, 50))), 60, constant_values=140).astype(np.uint8)


def go_board():
    picture, crossings = blank(18, paper=170)
    rule(picture, crossings, 30, width=2)
    for stone, (row, column) in enumerate(np.random.default_rng(0).integers(0, 19, (90, 2))):
        cv2.circle(picture, crossings[row, column].astype(int), CELL_PX // 2 - 1, 240 * (stone % 2), -1)
    return picture


def crossword():
    picture, crossings = blank(13)
    rule(picture, crossings, 30, width=2)
    for x, y in crossings[1::2, 1:-1:2].reshape(-1, 2).astype(int)[:36]:
        picture[y : y + CELL_PX, x : x + CELL_PX] = 30
    return picture


@pytest.mark.parametrize("board", [chess_board, go_board, crossword])
def test_a_board_is_no_grid_and_does_not_hide_a_small_puzzle_beside_it(board):
    picture = np.full((720, 1280), 170, np.uint8)
    picture[:, :720] = cv2.resize(board(), (720, 720), interpolation=cv2.INTER_AREA)
    assert find_grids(picture) == []
    page, crossings = printed(cell=24)
    picture[100 : 100 + page.shape[0], 850 : 850 + page.shape[1]] = page
    assert_found(picture, crossings + np.array([850, 100]))


def test_a_classic_grid_with_chequered_cells_is_no_chess_board():
    picture, crossings = blank()
    for x, y in crossings[:-1, :-1].reshape(-1, 2).astype(int)[::2]:
        picture[y : y + CELL_PX, x : x + CELL_PX] = 170
    write_digits(picture, crossings)
    rule(picture, crossings, 20, every=3, width=2)
    assert_found(*photographed(picture, crossings, Pose(turn=4, tilt=10)), within_cells=0.2)


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (900, 3), (41, 41), (45, 3000), (480, 640)])
def test_noise_and_odd_shapes_hold_no_grid(shape):
    assert find_grids(np.random.default_rng(0).integers(0, 256, shape, np.uint8)) == []
    assert find_grids(np.zeros(shape, np.uint8)) == []


@pytest.mark.parametrize("heavy_px", [2, 3, 4, 5])
def test_four_rows_of_a_6_x_6_are_not_stretched_into_a_whole_4_x_4(heavy_px):
    picture, crossings = blank(6, margin=1)
    rule(picture, crossings, 60)
    rule(picture, crossings[::2, ::3], 20, width=heavy_px)
    write_digits(picture, crossings)
    part = cv2.resize(picture[3 * CELL_PX - 6 :], None, None, 1.5, 1.5)
    assert not [grid for grid in find_grids(part) if grid.rows == 4 and not grid.is_part]


def test_a_grid_is_found_where_it_is_expected_though_no_wide_view_shows_it(monkeypatch):
    photo, crossings = photographed(*printed(), Pose(turn=20, tilt=20))
    bare = Pyramid(np.full_like(photo, 200))
    monkeypatch.setattr("edge.vision.locate.finder.wide_view", lambda _, size_px: wide_view(bare, size_px))
    assert find_grids(photo) == []
    (grid,) = find_grids(photo, [Patch(corners_of(crossings) + 9, np.full(2, 9))])
    assert abs(grid.crossings - crossings).max() < 0.1 * cell_size(crossings)


def test_a_plain_grid_needs_no_close_view(monkeypatch):
    monkeypatch.delattr("edge.vision.locate.closer.close_view")
    assert_found(*photographed(*printed(), Pose(turn=4, tilt=10, scale=0.95)), within_cells=0.05)


@pytest.mark.parametrize("strip", [np.s_[:2, 1:-1], np.s_[-2:, 1:-1], np.s_[1:-1, :2], np.s_[1:-1, -2:]])
def test_a_row_of_empty_cells_beside_a_grid_does_not_shift_it(strip):
    picture, crossings = blank()
    rule(picture, ((flat_crossings(11, 11) + 1) * CELL_PX)[strip], 90)
    rule(picture, crossings, 90)
    rule(picture, crossings, 20, every=3, width=3)
    write_digits(picture, crossings)
    assert_found(*photographed(picture, crossings, Pose(turn=3, tilt=8, scale=1.1)))


def test_a_grid_that_is_expected_and_has_gone_is_not_found():
    page, crossings = printed()
    assert find_grids(np.full_like(page, 200), [Patch(corners_of(crossings).astype(np.float32), np.full(2, 9))]) == []


@pytest.mark.parametrize("size", [4, 6, 8, 9])
@pytest.mark.parametrize("rim_px", [0, 2])
def test_a_grid_that_fills_the_picture_to_its_edge_is_whole(size, rim_px):
    page, crossings = printed(size=size)
    (left, top), (right, bottom) = crossings[0, 0].astype(int) - rim_px, crossings[-1, -1].astype(int) + rim_px + 1
    assert_found(page[top:bottom, left:right], crossings - np.array([left, top]))
