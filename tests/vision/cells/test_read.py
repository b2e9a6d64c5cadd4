"""The shipped networks, on pages whose crossings are known."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from edge.puzzle.generator import generate
from edge.puzzle.layout import alphabets
from edge.puzzle.variants import Plan
from edge.render.page import CELL, draw_page, page_crossings
from edge.vision.cells.labels import GLYPHS, Ink
from edge.vision.cells.read import read_cells
from edge.vision.flatten import flat_crossings
from models.training.contents import Content
from models.training.pages import lines
from models.training.pages.canvas import Canvas
from models.training.pages.lettering import Type
from models.training.writers import Typeface
from tests.support.photos import CROSSINGS, LAYOUT, PUZZLE, page
from tests.support.puzzles import EVERY_SHAPE, generated

WHITE, BLACK, GREY = np.full(3, 255.0), np.full(3, 20.0), np.full(3, 222.0)
BLUE, RED, NIGHT = np.array([205.0, 110, 40]), np.array([50.0, 50, 225]), np.full(3, 40.0)


def digits_of(reading, layout):
    filled = np.isin(reading.ink_logits.argmax(axis=1), (Ink.PRINT, Ink.HAND))
    shapes = reading.glyph_logits[:, [GLYPHS.index(symbol) for symbol in layout.symbols]]
    return tuple((filled * (shapes.argmax(axis=1) + 1)).tolist())


def some_entries(puzzle, step=3):
    pairs = enumerate(zip(puzzle.givens, puzzle.solution, strict=True))
    return tuple(0 if given or cell % step else digit for cell, (given, digit) in pairs)


def givens_of(reading, layout):
    return tuple(np.multiply(digits_of(reading, layout), reading.setter_odds[0] > 0).tolist())


@pytest.mark.parametrize(("kind", "size"), EVERY_SHAPE)
def test_every_shape_is_read(kind, size):
    puzzle = generated(kind, size=size)
    layout = puzzle.rules.layout
    reading = read_cells(draw_page(puzzle.givens, puzzle.rules), page_crossings(layout), gaps=layout.gaps)
    assert (reading.turns, reading.mirrored, reading.dark) == (0, False, False)
    assert digits_of(reading, layout) == givens_of(reading, layout) == puzzle.givens


@pytest.mark.parametrize("symbols", alphabets(12)[1:], ids=lambda symbols: f"{symbols[0]} to {symbols[-1]}")
def test_letters_are_read(symbols):
    puzzle = generate("classic", 0, "easy", Plan(size=12, symbols=symbols))
    reading = read_cells(draw_page(puzzle.givens, puzzle.rules), page_crossings(puzzle.rules.layout))
    assert digits_of(reading, puzzle.rules.layout) == puzzle.givens


def test_a_samurai_is_read_at_16_pixels_a_cell():
    puzzle = generated("samurai")
    layout = puzzle.rules.layout
    page = cv2.resize(
        draw_page(puzzle.givens, puzzle.rules, cell=48), None, fx=1 / 3, fy=1 / 3, interpolation=cv2.INTER_AREA
    )
    reading = read_cells(page, (page_crossings(layout, 48) + 0.5) / 3 - 0.5, gaps=layout.gaps)
    assert digits_of(reading, layout) == puzzle.givens


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_a_page_is_read_as_printed_however_it_lies(turns, mirrored):
    puzzle = generated()
    page = np.rot90(app(puzzle)[:, :: -1 if mirrored else 1], turns)
    reading = read_cells(np.ascontiguousarray(page), APP_CROSSINGS)
    assert (reading.turns, reading.mirrored) == (turns, mirrored)
    assert digits_of(reading, puzzle.rules.layout) == puzzle.givens
    again = read_cells(np.ascontiguousarray(page), reading.crossings)
    assert (again.turns, again.mirrored) == (0, False)


def test_handwriting_is_the_players():
    puzzle = generated()
    layout = puzzle.rules.layout
    entries = some_entries(puzzle)
    reading = read_cells(draw_page(puzzle.givens, puzzle.rules, entries), page_crossings(layout))
    assert digits_of(reading, layout) == Content(puzzle.rules, puzzle.givens, entries).digits
    assert givens_of(reading, layout) == puzzle.givens


@pytest.mark.parametrize(("across", "down"), [(0.42, 0), (-0.33, 0.28)])
def test_handwriting_that_strays_onto_the_lines_is_read(across, down):
    empty = np.flatnonzero(np.equal(PUZZLE.givens, 0))[::4]
    entries = tuple(digit * (cell in empty) for cell, digit in enumerate(PUZZLE.solution))
    ink = np.roll(cv2.subtract(page(), page(entries=entries)), (round(down * CELL), round(across * CELL)), (0, 1))
    reading = read_cells(cv2.GaussianBlur(cv2.subtract(page(), ink), (0, 0), 2), CROSSINGS)
    assert digits_of(reading, LAYOUT) == Content(PUZZLE.rules, PUZZLE.givens, entries).digits


def test_a_puzzle_that_is_all_in_one_hand_is_all_givens():
    puzzle = generated()
    layout = puzzle.rules.layout
    reading = read_cells(draw_page(layout.blank, puzzle.rules, puzzle.givens), page_crossings(layout))
    assert givens_of(reading, layout) == puzzle.givens


@pytest.mark.parametrize("level", [0, 128, 255])
def test_a_bare_grey_picture_holds_no_symbol(level):
    reading = read_cells(np.full((528, 528), level, np.uint8), APP_CROSSINGS)
    assert reading.inks[:, [Ink.PRINT, Ink.HAND]].max() < 0.01
    assert np.isfinite(reading.setter_odds).all()


APP_CROSSINGS = (flat_crossings(9, 9) + 1) * 48 - 0.5


def app(puzzle, entries=(), paper=WHITE, given=BLACK, entry=BLACK, shade=None, bolder_px=0, painted=None):
    """A screenshot. `painted` gives some cells a background and an ink of their own."""
    content = Content(puzzle.rules, puzzle.givens, entries)
    painted = painted or {}
    canvas = Canvas(content, paper, 48)
    if shade is not None:
        canvas.fill(np.flatnonzero(puzzle.givens), shade)
    for cell, (back, _) in painted.items():
        canvas.fill([cell], back)
    lines.rule(canvas, lines.cell_lines(canvas.layout), np.full(3, 150.0), 1)
    lines.rule(canvas, lines.borders(canvas.layout, puzzle.rules.regions), np.full(3, 120.0), 3)
    plain = Type(Typeface(""), 0.5)
    bold = Type(Typeface("", bolder_px), 0.5)
    for cell, digit in enumerate(content.digits):
        if digit:
            face, ink = (bold, given) if puzzle.givens[cell] else (plain, entry)
            face.set_digit(canvas, digit, cell, painted[cell][1] if cell in painted else ink)
    return canvas.image


THEMES = {
    "blue entries": {"entry": BLUE},
    "blue givens": {"given": BLUE, "bolder_px": 3},
    "grey entries": {"entry": np.full(3, 130.0)},
    "shaded givens": {"shade": GREY},
    "bold givens": {"bolder_px": 4},
    "dark": {"paper": NIGHT, "given": WHITE, "entry": BLUE + 45},
    "dark with shaded givens": {"paper": NIGHT, "given": WHITE, "entry": WHITE, "shade": NIGHT + 30},
}


@pytest.mark.parametrize("theme", THEMES)
def test_an_apps_entries_are_told_from_its_givens(theme):
    puzzle = generated()
    reading = read_cells(app(puzzle, some_entries(puzzle), **THEMES[theme]), APP_CROSSINGS)
    assert reading.dark == theme.startswith("dark")
    assert givens_of(reading, puzzle.rules.layout) == puzzle.givens


def test_highlighted_givens_stay_givens():
    puzzle = generated()
    fives = {cell: (np.array([250.0, 215, 180]), BLACK) for cell, digit in enumerate(puzzle.givens) if digit == 5}
    assert len(fives) > 1
    reading = read_cells(app(puzzle, some_entries(puzzle), entry=BLUE, painted=fives), APP_CROSSINGS)
    assert givens_of(reading, puzzle.rules.layout) == puzzle.givens


def clashing_pair(puzzle):
    """A given, and a blank in its row."""
    given = next(cell for cell, digit in enumerate(puzzle.givens) if digit)
    return given, next(cell for cell in range(given // 9 * 9, 81) if not puzzle.givens[cell])


def test_a_red_given_beside_a_selected_entry_is_not_surely_the_entry():
    puzzle = generated()
    given, blank = clashing_pair(puzzle)
    entries = tuple(puzzle.givens[given] * (cell == blank) for cell in range(81))
    painted = {given: (NIGHT, RED + 30), blank: (BLUE, WHITE)}
    odds = read_cells(app(puzzle, entries, NIGHT, WHITE, WHITE, painted=painted), APP_CROSSINGS).setter_odds[0]
    assert odds[blank] - odds[given] < np.log(100)


def test_two_plain_givens_that_clash_stay_givens():
    puzzle = generated()
    given, blank = clashing_pair(puzzle)
    givens = tuple(puzzle.givens[given] if cell == blank else digit for cell, digit in enumerate(puzzle.givens))
    reading = read_cells(app(replace(puzzle, givens=givens)), APP_CROSSINGS)
    assert givens_of(reading, puzzle.rules.layout) == givens


def test_print_from_the_back_is_blank():
    puzzle = generated()
    back = app(generated(seed=1), given=np.full(3, 228.0))[:, ::-1]
    reading = read_cells(np.minimum(app(puzzle), cv2.GaussianBlur(back, (0, 0), 1)), APP_CROSSINGS)
    assert digits_of(reading, puzzle.rules.layout) == puzzle.givens


@pytest.mark.parametrize("count", [2, 3, 10])
def test_a_killers_few_printed_digits_are_givens(count):
    puzzle = generated("killer")
    layout = puzzle.rules.layout
    cells = np.random.default_rng(count).permutation(layout.places)[:count]
    givens = tuple(digit * (cell in cells) for cell, digit in enumerate(puzzle.solution))
    assert givens_of(read_cells(draw_page(givens, puzzle.rules), page_crossings(layout)), layout) == givens
