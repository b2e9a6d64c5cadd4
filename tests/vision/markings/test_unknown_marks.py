"""The marks of rules that we do not know are named, and a player's marks are not."""

from dataclasses import replace

import numpy as np
import pytest

from edge.puzzle.layout import with_digits
from edge.puzzle.solver import solve
from edge.puzzle.variants import rules_for
from edge.reading.decision import decide
from edge.reading.pipeline import observe, scan_image
from edge.render.scene import photograph, played
from tests.support.markings import BLACK, GREY, WHITE, Sheet
from tests.support.puzzles import generated

BETWEEN_CELLS = [(1, 0.5), (4, 2.5), (7, 1.5), (2, 5.5), (5, 7.5), (8, 6.5), (4, 4.5)]
PATHS = [
    [(0.5, 1.5), (1.5, 1.5), (2.5, 1.5), (2.5, 2.5)],
    [(5.5, 3.5), (6.5, 3.5), (7.5, 3.5), (7.5, 4.5)],
    [(1.5, 6.5), (2.5, 6.5), (3.5, 6.5), (3.5, 7.5)],
    [(4.5, 0.5), (5.5, 0.5), (6.5, 0.5), (6.5, 1.5)],
]
SCATTERED = [1, 6, 12, 17, 21, 29, 34, 38, 46, 51, 57, 62, 67, 73, 79]


def dots(sheet):
    for number, place in enumerate(BETWEEN_CELLS):
        sheet.disc(place, 0.11, WHITE if number % 2 else BLACK)


def corner_circles(sheet):
    for x, y in BETWEEN_CELLS:
        sheet.disc((x, y + 0.5), 0.2, WHITE)


def signs(sheet):
    for x, y in BETWEEN_CELLS:
        sheet.line([(x - 0.1, y - 0.13), (x + 0.1, y), (x - 0.1, y + 0.13)], width=3)


def letters(sheet):
    for number, place in enumerate(BETWEEN_CELLS):
        sheet.disc(place, 0.15, WHITE, WHITE)
        sheet.text("XV"[number % 2], place, 0.28)


def lines(sheet):
    for path in PATHS:
        sheet.line(path, (120, 210, 120), 14)


def thermometers(sheet):
    for path in PATHS:
        sheet.line(path, GREY, 20)
        sheet.disc(path[0], 0.36, GREY, GREY)


def arrows(sheet):
    for path in PATHS:
        x, y = path[-1]
        sheet.line(path, (110, 110, 110), 3)
        sheet.line([(x - 0.14, y - 0.16), (x, y), (x + 0.14, y - 0.16)], (110, 110, 110), 3)
        sheet.disc(path[0], 0.38, WHITE, (110, 110, 110))


def circles(sheet):
    for cell in SCATTERED:
        sheet.disc((cell % 9 + 0.5, cell // 9 + 0.5), 0.36, GREY, GREY)


def clues(sheet):
    for line, clue in enumerate([12, 0, 35, 7, 21, 9, 16, 4, 28]):
        sheet.text(str(clue), (line + 0.5, 9.5), 0.36)
        sheet.text(str(35 - clue), (-0.5, line + 0.5), 0.36)


def kakuro(sheet):
    sheet.tint(SCATTERED, (70, 70, 70))
    for y, x in (divmod(cell, 9) for cell in SCATTERED):
        sheet.line([(x, y), (x + 1, y + 1)], WHITE)
        sheet.text("17", (x + 0.7, y + 0.28), 0.22, WHITE)


@pytest.mark.parametrize(
    ("draw", "words"),
    [
        (dots, "dots between cells"),
        (corner_circles, "circles on the corners of cells"),
        (signs, "inequality signs"),
        (letters, "letters between cells"),
        (lines, "lines through cells"),
        (thermometers, "thermometers"),
        (arrows, "arrows"),
        (circles, "circles in cells"),
        (clues, "clues round the edge"),
        (kakuro, "kakuro clues"),
        (lambda sheet: sheet.tint(SCATTERED), "shaded cells"),
        (lambda sheet: sheet.tint(SCATTERED, BLACK), "black cells"),
    ],
)
def test_a_photo_of_a_puzzle_with_other_rules_names_them(draw, words):
    givens = tuple(digit * (cell % 2) * (cell not in SCATTERED) for cell, digit in enumerate(generated().givens))
    sheet = Sheet(givens, rules_for())
    draw(sheet)
    [grid] = scan_image(photograph(sheet.image, 1)).grids
    assert (grid.status, grid.reason_code) == ("unreadable", "unknown_rules")
    assert words in grid.reason


def test_shading_is_not_blamed_for_a_doubt_about_a_puzzle_that_is_probably_sound():
    puzzle = generated()
    sheet = Sheet(puzzle.givens, puzzle.rules)
    sheet.tint(SCATTERED)
    (observation,) = observe(sheet.image)
    assert observation.thorough_rules.unknown_marks == ("shaded cells",)
    cell, rival = next(
        (cell, digit)
        for cell, given in enumerate(puzzle.givens)
        for digit in range(1, 10)
        if 0 < given != digit and solve(with_digits(puzzle.givens, [(cell, digit)]), puzzle.rules).solution
    )
    glyphs = observation.cells.glyph_logits.copy()
    glyphs[cell, rival] = glyphs[cell].max() - np.log(4)
    decision = decide(replace(observation, cells=replace(observation.cells, glyph_logits=glyphs)))
    assert (decision.refusal, decision.answer) == ("unclear", puzzle.solution)


@pytest.mark.parametrize("draw", [dots, signs, lines, thermometers])
def test_a_glance_sees_marks_though_the_digits_alone_solve_the_puzzle(draw):
    puzzle = generated()
    sheet = Sheet(puzzle.givens, puzzle.rules)
    draw(sheet)
    assert sheet.read(thorough=False).unknown_chance > 0.5


@pytest.mark.parametrize("seed", range(3))
def test_entries_and_notes_are_no_rule(seed):
    puzzle = generated(seed=seed, level="hard")
    entries = played(puzzle, 25, seed=seed)
    sheet = Sheet(puzzle.givens, puzzle.rules, entries)
    for cell in range(81):
        if not puzzle.givens[cell] and not entries[cell]:
            sheet.text(f"{cell % 7 + 1}{cell % 2 + 8}", (cell % 9 + 0.3, cell // 9 + 0.2), 0.16, (110, 110, 110))
    reading = sheet.read()
    assert [each.rules for each in reading.candidates] == [puzzle.rules]
    assert not reading.unknown_marks


def test_a_plain_page_is_not_looked_at_closely():
    puzzle = generated()
    assert not Sheet(puzzle.givens, puzzle.rules, played(puzzle, 20)).markings().is_busy


@pytest.mark.parametrize("squares", [2, 3])
def test_the_lines_of_squared_paper_are_no_marks(squares):
    sheet = Sheet(generated("classic").givens, rules_for())
    for place in (step / squares for step in range(9 * squares) if step % squares):
        sheet.line([(place, -0.4), (place, 9.4)], (190, 170, 160), 2)
        sheet.line([(-0.4, place), (9.4, place)], (190, 170, 160), 2)
    assert not sheet.read().unknown_marks
