import numpy as np
import pytest

from edge.daemon.live.view import LiveView, Pin, Pinned
from tests.support.live import SECOND, SIZE, crossings_at, empty_desk, frame_of, look_of, shot, swaying

GRID = look_of().grid


def pinned():
    return Pinned(Pin(GRID, frame_of(shot()), SIZE), 1, GRID)


def shown(view):
    return [placed.grid.solution for placed in view.scene.placed]


@pytest.fixture
def held():
    return pinned()


@pytest.fixture
def view(held):
    view = LiveView()
    view.hold([held])
    view.step(frame_of(shot()))
    return view


def test_an_unchanged_frame_leaves_everything_as_it_was(view):
    placed = view.scene.placed
    assert not view.step(frame_of(shot(seed=1))) and view.scene.placed is placed


def test_a_page_that_stops_moving_soon_costs_nothing_again(view):
    assert all(view.step(frame_of(shot(pose=swaying(step)))) for step in (1, 2, 3))
    changed = [view.step(frame_of(shot(pose=swaying(3), seed=seed))) for seed in range(1, 5)]
    assert changed[2:] == [False, False] and shown(view) == [GRID.solution]


def test_a_reading_that_comes_late_lands_where_the_page_is_now():
    view = LiveView()
    view.hold([pinned()])
    view.step(frame_of(shot(pose=swaying(2))))
    assert np.abs(view.scene.placed[0].crossings(*SIZE) - crossings_at(swaying(2))).max() < 2


def test_a_new_pin_that_cannot_catch_up_leaves_the_old_one(view, held):
    stale = Pin(look_of(SECOND).grid, frame_of(shot(SECOND.givens)), SIZE)
    view.hold([held._replace(pin=stale, spare=held.pin)])
    view.step(frame_of(shot(seed=1)))
    assert shown(view) == [GRID.solution] and list(view.scene.tracked) == [held.pin]


def test_a_page_that_was_out_of_sight_may_be_a_twin_and_waits_for_a_look(view, held):
    for _ in range(3):
        view.step(frame_of(empty_desk()))
    view.step(frame_of(shot()))
    assert shown(view) == []
    view.hold([held._replace(jolts_seen=view.scene.tracked[held.pin].jolts)])
    view.step(frame_of(shot()))
    assert shown(view) == [GRID.solution]


def test_another_puzzle_never_wears_the_old_answer(view):
    view.step(frame_of(shot(SECOND.givens)))
    assert shown(view) == []
    view.hold([pinned()])  # It was being read during the swap.
    view.step(frame_of(shot(SECOND.givens)))
    assert shown(view) == []
