import cv2
import numpy as np
import pytest
from msgspec.structs import replace

from edge.contract.grid import Cell, Repair
from edge.contract.hint import Hint, Placement, Slide, Step
from edge.contract.result import Cube, Result
from edge.contract.reveal import redact
from edge.puzzle.cube import generate_cube
from edge.puzzle.generator import Generated
from edge.render import marks
from edge.render.marks import draw_grid
from edge.render.overlay import annotate
from edge.render.page import CELL, draw_page, page_crossings
from edge.render.scene import Pose, played
from tests.support.puzzles import EVERY_SHAPE, generated, known_grid, known_result, known_scene, packed

PUZZLE = generated("classic", 0, "easy")
CELLS = PUZZLE.rules.layout.cells
CROSSINGS = page_crossings(PUZZLE.rules.layout)
BLANKS = {cell for cell in CELLS if not PUZZLE.givens[cell]}


def cells_showing(colour, picture, result):
    """The cells that have the colour inside them, found by flattening the picture again."""
    rows = result.grids[0].rows
    side = 50 * rows
    corners = np.float32(result.grids[0].corners) * picture.shape[1] / result.width
    matrix = cv2.getPerspectiveTransform(corners, np.float32([(0, 0), (side, 0), (side, side), (0, side)]))
    near = np.abs(cv2.warpPerspective(picture, matrix, (side, side)).astype(int) - colour).max(axis=2) < 12
    return set(np.flatnonzero(near.reshape(rows, 50, rows, 50)[:, 7:-7, :, 7:-7].any(axis=(1, 3))).tolist())


@pytest.mark.parametrize(("kind", "size"), EVERY_SHAPE)
def test_every_shape_gets_its_solution_but_not_under_a_hand(kind, size):
    puzzle = generated(kind, size=size)
    layout = puzzle.rules.layout
    page = draw_page(puzzle.givens, puzzle.rules)
    blanks = [cell for cell in layout.cells if not puzzle.givens[cell]]
    grid = known_grid(puzzle)
    draw_grid(page, grid, page_crossings(layout), covered=frozenset(blanks[:3]))
    assert cells_showing(marks.GREEN, page, known_result(grid, size=page.shape[1::-1])) == set(blanks[3:])


@pytest.mark.parametrize("pose", [Pose(), Pose(turn=130, tilt=30, scale=0.7)])
@pytest.mark.parametrize("reduction", [1, 2])
def test_the_solution_lands_in_the_blank_cells(pose, reduction):
    picture, result = known_scene(PUZZLE, pose)
    before = picture.copy()
    assert cells_showing(marks.GREEN, annotate(picture[::reduction, ::reduction], result), result) == BLANKS
    assert np.array_equal(picture, before)


def test_each_cell_shows_its_own_digit():
    def cells(page):
        left, top = CROSSINGS[0, 0].astype(int)
        ink = 255 - page[top : top + 9 * CELL, left : left + 9 * CELL, 2].astype(float)
        inner = ink.reshape(9, CELL, 9, CELL)[:, 10:-10, :, 10:-10].swapaxes(1, 2).reshape(81, -1)
        return inner / np.linalg.norm(inner, axis=1, keepdims=True)

    page = draw_page(PUZZLE.givens, PUZZLE.rules)
    draw_grid(page, known_grid(PUZZLE, CROSSINGS), CROSSINGS)
    likest = (cells(page) @ cells(draw_page(PUZZLE.solution, PUZZLE.rules)).T).argmax(axis=1)
    assert tuple(PUZZLE.solution[cell] for cell in likest) == PUZZLE.solution


def test_each_mark_is_in_its_cell():
    entries = played(PUZZLE, filled=2, wrong=2)
    wrong, doubt = (cell for cell in CELLS if entries[cell])
    fixed = min(set(CELLS) - BLANKS)
    repair = Repair(fixed // 9 + 1, fixed % 9 + 1, 0, int(PUZZLE.givens[fixed]))
    picture, result = known_scene(
        PUZZLE, entries=entries, mistakes=[Cell.at(wrong)], doubtful=[Cell.at(doubt)], repairs=[repair]
    )
    drawn = annotate(picture, result)
    for colour, cells in ((marks.RED, {wrong}), (marks.AMBER, {doubt}), (marks.VIOLET, {fixed})):
        assert cells_showing(colour, drawn, result) == cells
    assert cells_showing(marks.GREEN, drawn, result) == BLANKS - {wrong, doubt}


def test_a_withheld_solution_leaves_only_the_hint():
    picture, result = known_scene(PUZZLE)
    placed, pattern, removed = (Placement(cell // 9 + 1, cell % 9 + 1, 5) for cell in sorted(BLANKS)[:3])
    step = Step(technique="x_wing", text="", cells=[], pattern=[pattern], removes=[removed])
    hint = Hint(technique="x_wing", text="Look here", cells=[], place=placed, steps=[step])
    drawn = annotate(picture, redact(result, "hint"), hint)
    assert cells_showing(marks.GREEN, drawn, result) == set()
    assert cells_showing(marks.BLUE, drawn, result) == {placed.index, pattern.index}
    assert cells_showing(marks.RED, drawn, result) == {removed.index}


@pytest.mark.parametrize("kind", ["jigsaw", "diagonal"])
def test_regions_and_diagonals_are_tinted(kind):
    puzzle, canvas = generated(kind, 0, "easy"), np.full((1000, 900, 3), 255, np.uint8)
    draw_grid(canvas, known_grid(puzzle, CROSSINGS, solution=None), CROSSINGS)
    tints = [tuple(canvas[y, x]) for x, y in CROSSINGS[:9, :9].reshape(81, 2).astype(int) + CELL // 2]
    groups = puzzle.rules.regions if kind == "jigsaw" else [cell // 9 in (cell % 9, 8 - cell % 9) for cell in CELLS]
    assert len(set(zip(tints, groups, strict=True))) == len(set(tints)) == len(set(groups))


def test_a_press_draws_its_own_slide_and_nothing_of_the_digit():
    first, second, third = (Placement(cell // 9 + 1, cell % 9 + 1, 0) for cell in sorted(BLANKS)[::12][:3])
    slide = Slide(title="X-chain", text="So.", pattern=[first], removes=[second], ringed=[third])
    other = Step(technique="x_chain", text="", cells=[], pattern=[Placement(9, 9, 5)])
    picture, result = known_scene(PUZZLE)
    hint = Hint(technique="x_chain", text="So.", cells=[], steps=[other], slides=[slide])
    drawn = annotate(picture, redact(result, "hint"), hint)
    for colour, mark in ((marks.BLUE, first), (marks.RED, second), (marks.VIOLET, third)):
        assert cells_showing(colour, drawn, result) == {mark.index_in(9)}


def test_the_marks_of_extra_rules_are_tinted():
    puzzle, canvas = generated("thermometer"), np.full((1000, 900, 3), 255, np.uint8)
    draw_grid(canvas, known_grid(puzzle, CROSSINGS, solution=None), CROSSINGS)
    middles = CROSSINGS[:9, :9].reshape(81, 2).astype(int) + CELL // 2
    tinted = {cell for cell, (x, y) in enumerate(middles) if canvas[y, x].min() < 250}
    assert tinted == {cell for each in puzzle.rules.constraints for cell in each.cells}


def test_the_caption_never_hides_the_grid():
    picture, result = known_scene(PUZZLE, Pose(scale=1.32, y=0.49))
    drawn = annotate(picture, result)
    assert drawn.shape[0] > picture.shape[0]
    assert cells_showing(marks.GREEN, drawn, result) == BLANKS


@pytest.mark.parametrize("shape", [(480, 640), (1, 1, 3), (2, 3000, 3), (3000, 2, 3)])
def test_a_failure_is_captioned_on_any_picture(shape):
    assert annotate(np.zeros(shape, np.uint8), Result(status="error", reason="The camera gave no frame")).any()


def test_the_halo_that_lifts_digits_off_a_dark_screen_is_optional():
    for halo in (True, False):
        canvas = np.zeros((1000, 900, 3), np.uint8)
        draw_grid(canvas, known_grid(PUZZLE, CROSSINGS), CROSSINGS, halo=halo)
        assert (canvas.min(axis=2).max() > 200) == halo


def test_a_grid_outside_the_canvas_draws_nothing():
    canvas = np.zeros((50, 50, 3), np.uint8)
    draw_grid(canvas, known_grid(generated("jigsaw", 0, "easy"), CROSSINGS), CROSSINGS - 5000)
    assert not canvas.any()


def test_a_cube_wears_its_photographed_faces_and_keeps_its_secret():
    faces, tints = generate_cube(), [(255, 120, 120), (120, 255, 120), (120, 120, 255)]
    picture = np.hstack([np.full((960, 880, 3), tint, np.uint8) for tint in reversed(tints)])
    puzzles = [
        known_grid(Generated((0, *face[1:]), face, PUZZLE.rules, "easy"), CROSSINGS + np.array([880 * n, 0]))
        for n, face in enumerate(reversed(faces))
    ]
    result = replace(known_result(*puzzles, size=(2640, 960)), cube=Cube(*map(packed, faces)), cube_grids=(2, 1, 0))
    solved, hidden = annotate(picture, result), annotate(picture, redact(result, "check"))
    for drawn in (solved, hidden):
        assert [drawn[y, x].argmax() for x, y in ((600, 290), (360, 680), (840, 680))] == [0, 1, 2]
    assert not np.array_equal(solved, hidden)
    assert annotate(picture, replace(result, cube_grids=None)).shape != solved.shape
