"""The pictures of the screen."""

import cv2
import numpy as np
import pytest
from msgspec.structs import replace

from edge.contract.grid import Cell
from edge.contract.hint import LONGEST_SLIDE
from edge.contract.reveal import redact_grid
from edge.puzzle.hints import at_slide, next_hint
from edge.reading.pipeline import scan_image
from edge.render.palette import GREEN
from edge.render.placed import Placed
from edge.render.scene import SIZE, played
from edge.render.screen import panes, words
from edge.render.screen.board import DrawnBoard
from edge.render.screen.layout import panes_for
from edge.render.screen.painter import Painter
from edge.render.screen.sight import Board, ButtonHelp, Caption, Header, Sight, SignInCode, Tally, Welcome
from edge.render.screen.style import PAPER
from tests.support.puzzles import EVERY_SHAPE, generated, known_grid, known_scene

PUZZLE = generated()
OPEN = [place for place, given in enumerate(PUZZLE.givens) if not given]
SHOT, RESULT = known_scene(PUZZLE, entries=played(PUZZLE, filled=6, wrong=1))
GRID = RESULT.grids[0]
PLACED = [Placed(GRID, np.diag([1 / SIZE[0], 1 / SIZE[1], 1]))]
BUTTON = ButtonHelp("Scan", "Hint mode")
PLAYING = Sight(Caption("Heading", "Text"), Header("Classic", "check", 5.2), Board(GRID), SHOT, PLACED, Tally(), BUTTON)
LINK = "http://192.168.178.123:8080/#code=Zk3-x9QwErTy_0123456ab"
SIGHTS = [
    PLAYING,
    PLAYING._replace(main=Board(GRID, unseen=frozenset(OPEN[:9])), tally=Tally(1, 2, 3, 9)),
    PLAYING._replace(main=Board(GRID, unseen=frozenset(OPEN[4:14])), notice="Scanned " * 20),
    PLAYING._replace(main=Board(GRID, asked=OPEN[0]), caption=Caption("?", "?", "unsure", tuple("123456789" * 2), 3)),
    PLAYING._replace(button=BUTTON._replace(held=0.5), caption=Caption("word " * 40, "word " * 80)),
    Sight(Caption("Ready"), main=Welcome(("http://" + "x" * 80, "http://10.0.0.2:80"), True), button=BUTTON),
    Sight(Caption("Sign in"), main=SignInCode(LINK), picture=SHOT, button=BUTTON),
    Sight(Caption("Stopped")),
    PLAYING,
]


def painted(sight, size=(1280, 720)):
    painter = Painter(*size)
    painter.paint(sight)
    return painter.canvas


def cell_picture(board, place):
    drawn = DrawnBoard(board, 560, 560, 1)
    return drawn.picture[drawn.square(place)]


@pytest.mark.parametrize("size", [(16, 16), (320, 240), (480, 800), (1280, 720), (1920, 1080)])
def test_drawing_only_what_changed_gives_the_same_picture_as_drawing_it_all(size):
    before = SHOT.copy()
    painter = Painter(*size)
    screen = np.zeros_like(painter.canvas)
    for sight in SIGHTS:
        for box in painter.paint(sight):
            screen[box] = painter.canvas[box]
        assert (screen == painted(sight, size)).all()
    assert (before == SHOT).all(), "the camera's frame stays clean"


def test_nothing_is_drawn_twice():
    painter, boxes = Painter(1280, 720), panes_for(1280, 720, has_button=True)
    painter.paint(PLAYING)
    assert painter.paint(PLAYING._replace(header=Header("Classic", "check", 5.9))) == []
    assert painter.paint(PLAYING._replace(header=Header("Classic", "check", 6.0))) == [boxes.header]
    painter.paint(PLAYING)
    assert painter.paint(PLAYING._replace(picture=SHOT.copy())) == [boxes.view]
    painter.paint(PLAYING)
    (cell,) = painter.paint(PLAYING._replace(main=Board(GRID, unseen=frozenset(OPEN[:1]))))
    assert painter.canvas[cell].shape[0] < 720 / 9


@pytest.mark.parametrize("kind", ["classic", "jigsaw", "killer"])
def test_the_board_is_so_clear_that_the_reader_finds_the_same_puzzle_in_it(kind):
    grid = known_grid(generated(kind))
    board = DrawnBoard(Board(redact_grid(grid, "check")), 840, 840, 1.5).picture
    read = scan_image(cv2.copyMakeBorder(board[34:, 34:], *[40] * 4, cv2.BORDER_CONSTANT, value=PAPER)).main_grid
    assert (read.kind, read.givens, read.solution) == (kind, grid.givens, grid.solution)


@pytest.mark.parametrize(("kind", "size"), EVERY_SHAPE)
def test_each_cell_of_every_kind_shows_its_answer_only_if_it_was_given_one(kind, size):
    puzzle = generated(kind, size=size)
    for reveal in ("solution", "check"):
        drawn = DrawnBoard(Board(redact_grid(known_grid(puzzle), reveal)), 840, 840, 1.5)
        is_green = (np.abs(drawn.picture.astype(int) - GREEN) < 50).all(axis=2)
        green = [place for place in puzzle.rules.layout.cells if is_green[drawn.square(place)].any()]
        assert green == [
            place for place in puzzle.rules.layout.cells if reveal == "solution" and not puzzle.givens[place]
        ]


def test_wrong_unclear_and_unseen_cells_differ_in_shape_and_not_only_in_colour():
    (cell,) = GRID.mistakes
    place = cell.index_in(9)
    right = replace(GRID, solution=None, mistakes=[])
    boards = [Board(right), Board(replace(right, mistakes=[cell])), Board(replace(right, doubtful=[cell]))]
    boards.append(Board(right, unseen=frozenset([place])))
    main = panes_for(1280, 720, has_button=True).main
    square = DrawnBoard(boards[0], *painted(PLAYING)[main].shape[1::-1], 1).square(place)
    greys = [cv2.cvtColor(painted(PLAYING._replace(main=each))[main][square], cv2.COLOR_BGR2GRAY) for each in boards]
    inks = [grey < np.median(grey) - 20 for grey in greys]
    assert all((one != other).mean() > 0.08 for at, one in enumerate(inks) for other in inks[:at])


def test_a_hint_within_one_grid_of_a_samurai_is_shown_large():
    grid = known_grid(generated("samurai"))
    slide = at_slide(next_hint(grid), 99).slides[0]
    place = slide.place.index_in(21)
    assert len(cell_picture(Board(grid, slide=slide), place)) > 2 * len(cell_picture(Board(grid), place))


def test_the_longest_slide_is_two_lines_of_the_usual_size(monkeypatch):
    written = []
    area = painted(PLAYING)[panes_for(1280, 720, has_button=True).caption]
    monkeypatch.setattr(panes, "write", lambda _area, text, size, *_: written.append((text, size)))
    text = ("Row 6, column 4 and row 8, column 9 cannot both be X, so " * 3)[:LONGEST_SLIDE]
    panes.draw_caption(area, Caption("Hint", text), 1)
    _, (first, size), (second, _) = written
    assert (f"{first} {second}", size) == (text.strip(), 32)


@pytest.mark.parametrize("size", [(800, 480), (1280, 720), (1920, 1080)])
def test_the_code_decodes_from_a_16_bit_screen_and_from_a_slanted_photo_of_it(size):
    packed = cv2.cvtColor(painted(Sight(Caption("Sign in"), main=SignInCode(LINK)), size), cv2.COLOR_BGR2BGR565)
    screen = cv2.cvtColor(packed, cv2.COLOR_BGR5652BGR)
    slant = np.array([[0.8, 0.08, 10], [-0.04, 0.8, 60], [0, 0, 1]])
    for picture in (screen, cv2.GaussianBlur(cv2.warpPerspective(screen, slant, size), (0, 0), 1)):
        assert cv2.QRCodeDetector().detectAndDecode(picture)[0] == LINK
    assert "code=" not in repr(SIGHTS[6].main)


def test_only_a_board_with_nothing_left_unchecked_has_no_mistakes():
    sound = known_grid(PUZZLE, entries=played(PUZZLE, filled=6))
    empty = [place for place in OPEN if not played(PUZZLE, filled=6)[place]]
    unclear = replace(sound, doubtful=[Cell.at(empty[0], 9)])
    boards = {
        "Ready to play": Board(redact_grid(known_grid(PUZZLE), "check")),
        "No mistakes so far": Board(sound),
        "1 cell not checked": Board(unclear),
        "2 cells not checked": Board(sound, unseen=frozenset(empty[:2])),
        "3 cells not checked": Board(unclear, unseen=frozenset(empty[:3])),
        "1 mistake": Board(GRID),
        "1 mistake, and 2 cells not checked": Board(GRID, unseen=frozenset(empty[:2])),
    }
    assert [words.progress(board).heading for board in boards.values()] == list(boards)
    assert "Not checked: arrows" in words.progress(Board(replace(sound, unchecked_marks=["arrows"]))).text


def test_the_clock_counts_hours():
    assert [words.clock_time(seconds) for seconds in (5.9, 754, 3601)] == ["0:05", "12:34", "1:00:01"]
