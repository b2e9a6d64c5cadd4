"""Sequences of frames, replayed through the live scanner and the real reader."""

import cv2
import numpy as np
import pytest

from edge.daemon.live import scanner as scanner_module
from edge.puzzle.layout import with_digits
from edge.render.page import draw_page
from edge.render.scene import Pose, photograph
from scripts import twins
from tests.support.live import FIRST, FPS, REST, SECOND, SIZE, Replay, empty_desk, shot, swaying
from tests.support.puzzles import generated

LAYOUT = FIRST.rules.layout
OPEN = FIRST.givens.index(0)


@pytest.fixture
def replay():
    return Replay()


@pytest.fixture
def readings(monkeypatch):
    """An item for each full reading."""
    results = []
    conclude = scanner_module.conclude

    def counting(*arguments):
        results.append(conclude(*arguments))
        return results[-1]

    monkeypatch.setattr(scanner_module, "conclude", counting)
    return results


def busy(background, seconds):
    """Something wanders about in front of it."""
    for step in range(round(seconds * FPS)):
        yield cv2.circle(background.copy(), (40, 50 + 11 * step % 500), 30, (30, 60, 200), -1)


def chess_board():
    squares = np.kron(np.indices((8, 8)).sum(axis=0) % 2, np.ones((60, 60))) * 170 + 60
    return photograph(
        cv2.cvtColor(np.pad(squares, 30, constant_values=240).astype(np.uint8), cv2.COLOR_GRAY2BGR), REST, SIZE
    )


def test_wobble_blur_writing_and_a_swap(replay):
    written = with_digits(LAYOUT.blank, [(OPEN, FIRST.solution[OPEN])])
    replay.show(shot(pose=swaying(step)) for step in (*range(6), *range(6, 0, -1)))
    for picture, seconds in ((cv2.blur(shot(), (25, 25)), 0.4), (empty_desk(), 0.6), (shot(), 1)):
        replay.hold(picture, seconds)
    replay.hold(shot(entries=written), 2)
    replay.hold(shot(SECOND.givens), 1)
    seen = [(LAYOUT.from_rows(grid.solution), LAYOUT.from_rows(grid.entries)) for grid in replay.published]
    assert seen == [(FIRST.solution, LAYOUT.blank), (SECOND.solution, LAYOUT.blank)]
    assert [replay.symbols(look) for look in replay.looks][-2:] == [{OPEN: str(FIRST.solution[OPEN])}, {}]


def test_a_page_at_rest_costs_no_reading(replay, readings):
    replay.show(shot(seed=step % 2) for step in range(FPS))
    readings.clear()
    replay.show(shot(seed=step % 2) for step in range(5 * FPS))
    assert (len(replay.published), readings) == (1, [])


@pytest.mark.parametrize("background", [empty_desk, chess_board])
def test_a_busy_scene_is_seldom_searched_and_a_puzzle_shown_briefly_is_answered(replay, readings, background):
    replay.show(busy(background(), 4))
    assert len(readings) <= 3
    replay.show(busy(shot(), 1.5))
    assert [LAYOUT.from_rows(grid.solution) for grid in replay.published] == [FIRST.solution]


def test_a_puzzle_that_passed_for_a_board_under_a_hand_is_answered_soon_after_it_lifts(replay, monkeypatch):
    with monkeypatch.context() as faulty:
        faulty.setattr(scanner_module, "observe", lambda image, expected: [])
        replay.hold(cv2.circle(shot().copy(), (400, 300), 25, twins.SKIN, -1), 0.2)
    replay.hold(shot(), 1.2)
    assert [LAYOUT.from_rows(grid.solution) for grid in replay.published] == [FIRST.solution]


@pytest.mark.parametrize("missing", [1, 8])
def test_the_same_puzzle_with_givens_missing_gets_its_own_result(replay, missing):
    printed = [cell for cell, digit in enumerate(FIRST.givens) if digit]
    fewer = with_digits(FIRST.givens, [(cell, 0) for cell in printed[:missing]])
    replay.hold(shot(), 1)
    replay.hold(shot(fewer), 2)
    assert [LAYOUT.from_rows(grid.givens) for grid in replay.published] == [FIRST.givens, fewer]


def test_a_solved_page_that_goes_out_of_focus_loses_its_answer_and_the_advice_says_why(replay):
    replay.hold(shot(), 1)
    assert replay.scanner.advice is None
    for sigma in (2, 4, 6, 9):
        replay.hold(cv2.GaussianBlur(shot(), (0, 0), sigma), 0.2)
    replay.hold(cv2.GaussianBlur(shot(), (0, 0), 9), 4)
    assert "focus" in replay.scanner.advice
    assert not replay.scanner.view.scene.is_solved


@pytest.mark.parametrize(
    ("kind", "size"), [("classic", 4), ("classic", 16), ("jigsaw", 9), ("killer", 9), ("samurai", 9)]
)
def test_every_kind_is_published_once_and_followed(replay, kind, size):
    puzzle = generated(kind, size=size)
    picture = photograph(draw_page(puzzle.givens, puzzle.rules), Pose(2, 5, 0.95))
    replay.show(np.roll(picture, 4 * step, axis=1) for step in range(FPS))
    assert [grid.solution for grid in replay.published] == [puzzle.rules.layout.to_rows(puzzle.solution)]
    assert replay.scanner.view.scene.is_solved


@pytest.mark.parametrize("seed", [0, 6, 15, 29, 35, 360, 522, 821, 1024, 3521, 5249, 9804])
def test_a_near_twin_gets_its_own_answer(seed):
    assert not set(twins.play(seed)) & set(twins.FAULTS)
