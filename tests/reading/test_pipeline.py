"""Whole scans of printed pages, with the real model."""

import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

from edge.contract.grid import Cell
from edge.contract.reveal import redact
from edge.puzzle.layout import with_digits
from edge.puzzle.solver import solve
from edge.reading.pipeline import scan_image
from edge.render.page import CELL
from edge.render.scene import Pose, played
from edge.render.stages import Stages
from edge.tools.labelled import save_cells
from edge.vision.loading import from_array
from tests.support.photos import CROSSINGS, LAYOUT, PUZZLE, bent, box, grid_only, lit, noisy, page, photo
from tests.support.puzzles import generated, packed

GIVEN = [cell for cell in LAYOUT.cells if PUZZLE.givens[cell]]
EMPTY = [cell for cell in LAYOUT.cells if not PUZZLE.givens[cell]]
rows = LAYOUT.to_rows


def only_grid(image):
    (grid,) = scan_image(image).grids
    return grid


def bordered(width, colour, gap=0):
    sheet = page()
    first, last = CROSSINGS[[0, -1], [0, -1]].astype(int)
    cv2.rectangle(sheet, (first - gap).tolist(), (last + gap).tolist(), (colour,) * 3, width)
    return sheet


def shaded(cells):
    sheet = page()
    for cell in cells:
        sheet[box(cell)] = lit(sheet[box(cell)], 0.78)
    return sheet


def showing_through(depth):
    back = cv2.blur(page(generated("classic", 9).givens)[:, ::-1], (4, 4))
    return lit(page(), 1 - depth + depth * back[..., 0] / 255)


def in_colour(sheet, colour):
    return (255 - (255 - sheet) * (1 - np.array(colour) / 255)).astype(np.uint8)


def in_warm_shadow(image):
    """Haze lifts the ink's red where the light is weak, so the print there takes the shadow's colour."""
    shade = np.clip((np.arange(image.shape[1]) - 540) / 60, 0, 1)[None, :, None]
    return (image * (1 - 0.75 * shade) + shade * (0, 10, 30)).astype(np.uint8)


HARD = {
    "defocused": lambda: cv2.GaussianBlur(photo(), (0, 0), 3.5),
    "dim and noisy": lambda: noisy(lit(photo(), 0.18), 3),
    "shadowed": lambda: lit(photo(), np.where(np.indices((720, 960)).sum(axis=0) > 850, 0.4, 1)),
    "in a warm shadow": lambda: in_warm_shadow(photo()),
    "on its side": lambda: photo(pose=Pose(turn=90)),
    "upside down": lambda: photo(pose=Pose(turn=183)),
    "at 45 degrees": lambda: photo(pose=Pose(turn=-135, scale=0.7)),
    "mirrored": lambda: cv2.flip(photo(), 1),
    "mirrored and on its side": lambda: cv2.flip(photo(pose=Pose(turn=95)), 1),
    "steep": lambda: photo(pose=Pose(turn=10, tilt=50)),
    "curved and creased": lambda: bent(photo(), 16),
    "touching the frame": lambda: grid_only(page(), 0),
    "heavy border": lambda: photo(bordered(CELL // 4, 0, CELL // 10)),
    "double border": lambda: photo(bordered(3, 0, CELL // 6)),
    "faint border": lambda: photo(bordered(CELL // 7, 235)),
    "no border": lambda: photo(bordered(CELL // 7, 255)),
    "red print": lambda: photo(in_colour(page(), (40, 40, 210))),
    "shaded boxes": lambda: photo(shaded(cell for cell in LAYOUT.cells if PUZZLE.rules.regions[cell] % 2)),
    "showing through": lambda: photo(showing_through(0.1)),
    "dark theme": lambda: 255 - lit(page(), 0.88),
    "grey": lambda: cv2.cvtColor(photo(), cv2.COLOR_BGR2GRAY),
    "18 px cells": lambda: photo(pose=Pose(turn=6, scale=18 / CELL * len(page()) / 720)),
}


@pytest.mark.parametrize("name", HARD)
def test_hard_photos_are_read_exactly(name):
    grid = only_grid(HARD[name]())
    assert (grid.kind, grid.givens, grid.entries) == ("classic", rows(PUZZLE.givens), rows(LAYOUT.blank))
    assert grid.solution == rows(PUZZLE.solution)
    assert 0.9 < grid.probability <= 1


def test_corners_start_at_the_puzzles_own_top_left():
    sheet = page()
    expected = np.array(sheet.shape[1::-1]) - 1 - CROSSINGS[[0, 0, -1, -1], [0, -1, -1, 0]]
    assert abs(only_grid(cv2.flip(sheet, -1)).corners - expected).max() < 0.1 * CELL


@pytest.mark.parametrize("ink", ["pen", "pencil"])
def test_wrong_entries_are_marked_and_never_stop_the_solving(ink):
    marked = 0
    for seed in range(4):
        entries = played(PUZZLE, 20, wrong=2, seed=seed)
        picture = photo(page(entries=entries))
        grid = only_grid(picture if ink == "pen" else cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))
        assert (grid.givens, grid.entries, grid.solution) == (rows(PUZZLE.givens), rows(entries), rows(PUZZLE.solution))
        wrong = {Cell.at(cell) for cell in EMPTY if entries[cell] not in (0, PUZZLE.solution[cell])}
        assert set(grid.mistakes) == wrong - set(grid.doubtful)
        marked += len(grid.mistakes)
    assert marked >= 7  # Of 8: an unclear digit is only doubted.


def test_a_puzzle_copied_by_hand_is_solved():
    grid = only_grid(photo(page(LAYOUT.blank, PUZZLE.givens)))
    assert (grid.givens, grid.solution) == (rows(PUZZLE.givens), rows(PUZZLE.solution))


def test_random_digits_written_into_a_grid_are_invalid():
    random = np.random.default_rng(0)
    digits = tuple((random.integers(1, 10, LAYOUT.places) * (random.random(LAYOUT.places) < 0.6)).tolist())
    assert only_grid(photo(page(LAYOUT.blank, digits))).status == "invalid"


def test_candidate_notes_are_not_entries():
    sheet = page()
    for cell in EMPTY[::2]:
        cv2.putText(sheet[box(cell)], "2 79"[cell % 3 :], (CELL // 8, CELL // 3), 0, CELL / 130, (90, 90, 90), 2)
    grid = only_grid(photo(sheet))
    assert (grid.entries, grid.solution) == (rows(LAYOUT.blank), rows(PUZZLE.solution))


@pytest.mark.parametrize("depth", [0.15, 0.25])
def test_print_showing_through_gives_no_digit_away(depth):
    (grid,) = redact(scan_image(photo(showing_through(depth))), "check").grids
    assert (grid.givens, grid.entries) == (rows(PUZZLE.givens), rows(LAYOUT.blank))


def test_a_misprint_is_reported_not_repaired():
    first, second = next((a, b) for a in GIVEN for b in GIVEN if a < b and a // 9 == b // 9)
    givens = with_digits(PUZZLE.givens, [(second, PUZZLE.givens[first])])
    grid = only_grid(photo(page(givens)))
    assert (grid.status, grid.givens, grid.repairs) == ("invalid", rows(givens), [])
    assert {first, second} <= {cell.index for cell in grid.conflicts}


def test_an_ambiguous_puzzle_stays_so_whatever_the_player_wrote():
    givens = with_digits(PUZZLE.givens, ((cell, 0) for cell in GIVEN[::3]))
    entries = with_digits(LAYOUT.blank, ((cell, PUZZLE.givens[cell]) for cell in GIVEN[::3]))
    assert solve(givens, PUZZLE.rules).status == "ambiguous"
    assert only_grid(photo(page(givens, entries))).status == "ambiguous"


@pytest.mark.parametrize("axis", [0, 1])
def test_light_that_falls_off_across_the_page_shows_no_regions(axis):
    sheet = page(with_digits(PUZZLE.givens, ((cell, 0) for cell in GIVEN[::3])))
    light = np.expand_dims(np.geomspace(1, 0.6, sheet.shape[axis]), (1 - axis, 2))
    grid = only_grid((sheet * light).astype(np.uint8))
    assert (grid.kind, grid.status) == ("classic", "ambiguous")


def test_a_puzzle_is_not_blamed_for_a_given_that_a_spot_of_glare_hides():
    needed = next(cell for cell in GIVEN if not solve(with_digits(PUZZLE.givens, [(cell, 0)]), PUZZLE.rules).solution)
    sheet = lit(page(with_digits(PUZZLE.givens, [(needed, 0)])), 0.8)
    cv2.circle(sheet[box(needed)], (CELL // 2, CELL // 2), CELL // 3, (255, 255, 255), -1)
    assert only_grid(cv2.GaussianBlur(sheet, (0, 0), 1.5)).reason_code == "glare"


def test_decorative_diagonals_leave_a_puzzle_classic():
    diagonals = {cell for house in generated("diagonal").rules.houses_of_role("extra") for cell in house.cells}
    grid = only_grid(photo(shaded(diagonals)))
    assert (grid.kind, grid.solution) == ("classic", rows(PUZZLE.solution))


@pytest.mark.parametrize("kind", ["diagonal", "windoku"])
def test_a_misprint_that_leaves_a_sound_classic_does_not_make_shaded_houses_decoration(kind):
    puzzle = generated(kind, 1, "easy")
    misprints = (with_digits(puzzle.givens, [(cell, digit)]) for cell in LAYOUT.cells for digit in range(1, 10))
    givens = next(x for x in misprints if solve(x, PUZZLE.rules).solution and not solve(x, puzzle.rules).solution)
    grid = only_grid(photo(page(givens, rules=puzzle.rules)))
    assert grid.kind == kind
    assert grid.status in ("invalid", "unreadable")


def test_unmarked_diagonals_are_offered_and_ruled_ones_are_taken():
    cross = generated("diagonal", 1)
    sheet = page(cross.givens)
    unmarked = only_grid(photo(sheet))
    assert (unmarked.status, unmarked.kind, unmarked.offered_kind) == ("ambiguous", "classic", "diagonal")
    assert "one solution as a Sudoku X" in unmarked.reason
    ends = CROSSINGS[[0, -1, 0, -1], [0, -1, -1, 0]].astype(np.int32).reshape(2, 2, 2)
    ruled = cv2.polylines(sheet.copy(), list(ends), False, (150, 150, 150), 2, cv2.LINE_AA)
    grid = only_grid(photo(np.minimum(sheet, ruled)))
    assert (grid.kind, grid.solution) == ("diagonal", rows(cross.solution))


def test_a_blurred_tilted_jigsaw_keeps_its_regions():
    jigsaw = generated("jigsaw", 2)
    picture = cv2.GaussianBlur(photo(page(jigsaw.givens, rules=jigsaw.rules), Pose(turn=100, tilt=30)), (0, 0), 2)
    (puzzle,) = scan_image(picture).puzzles
    assert (puzzle.regions, puzzle.solution) == (packed(jigsaw.rules.regions), packed(jigsaw.solution))


def test_a_puzzle_is_not_blamed_for_boxes_that_its_page_does_not_show():
    jigsaw = generated("jigsaw", 2)
    unbordered = replace(jigsaw.rules, houses=())
    assert solve(jigsaw.givens, PUZZLE.rules).status == "invalid"
    assert only_grid(photo(page(jigsaw.givens, rules=unbordered))).reason_code == "no_boxes"
    assert only_grid(photo(page(jigsaw.givens))).status == "invalid"
    twice_in_a_row = with_digits(jigsaw.givens, [(0, 5), (8, 5)])
    assert only_grid(photo(page(twice_in_a_row, rules=unbordered))).status == "invalid"


def test_a_covered_jigsaw_is_refused_since_a_border_may_be_hidden():
    jigsaw = generated("jigsaw", 2)
    sheet = page(jigsaw.givens, rules=jigsaw.rules)
    around = sheet[box(jigsaw.givens.index(0, 30), -CELL // 2)]
    cv2.ellipse(around, ((CELL, CELL), (CELL // 2, CELL * 1.4), 45), (60, 70, 90), -1)
    assert scan_image(photo(sheet)).reason_code == "covered"


def glaring():
    y, x = np.indices((720, 960))
    return lit(photo(), 0.8) | np.where(np.hypot(x - 480, y - 380) < 130, 255, 0).astype(np.uint8)[..., None]


def covered():
    return cv2.ellipse(photo(), ((480, 400), (170, 330), 30), (90, 120, 170), -1)


@pytest.mark.parametrize(
    ("picture", "code"),
    [
        (lambda: photo(pose=Pose(scale=1.1, x=0.17)), "cut_off"),
        (lambda: cv2.GaussianBlur(photo(), (0, 0), 8), "blurred"),
        (lambda: cv2.GaussianBlur(photo(pose=Pose(scale=0.2)), (0, 0), 1.4), "too_small"),
        (glaring, "glare"),
        (covered, "covered"),
        (lambda: photo(page(LAYOUT.blank)), "empty"),
        (lambda: lit(photo(), 0.004), "too_dark"),
    ],
)
def test_refusals_say_why(picture, code):
    result = scan_image(picture())
    assert (result.status in ("unreadable", "no_grid"), result.reason_code) == (True, code)


@pytest.mark.parametrize("shape", [(1, 1, 3), (2, 3000), (3000, 1, 3), (64, 64), (480, 640, 3)])
def test_noise_of_any_shape_has_no_grid(shape):
    assert scan_image(np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)).status == "no_grid"


def test_stages_are_numbered_pictures(tmp_path):
    scan_image(photo(), Stages(tmp_path))
    saved = sorted(tmp_path.iterdir())
    assert [path.name[0] for path in saved] == list("1234567")
    assert all(cv2.imread(str(path)).std() > 10 for path in saved)


def test_saving_cells_again_replaces_their_labels(tmp_path):
    entries = played(PUZZLE, 10)
    picture = from_array(photo(page(entries=entries)))
    for _ in range(2):
        assert save_cells(picture, scan_image(picture.pixels), tmp_path, "mine") == LAYOUT.places
    (label,) = map(json.loads, (tmp_path / "labels.jsonl").read_text().splitlines())
    assert (label["givens"], label["digits"]) == (packed(PUZZLE.givens), packed(np.add(PUZZLE.givens, entries)))
    assert only_grid(cv2.imread(str(tmp_path / label["image"]))).givens == rows(PUZZLE.givens)
