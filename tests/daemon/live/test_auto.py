"""The auto-publish rule, on scripts of readings a fifth of a second apart."""

from dataclasses import replace

import pytest

from edge.config.settings import AutoSettings
from edge.contract.grid import Cell
from edge.daemon.live.auto import AutoPublisher
from edge.daemon.live.matching import Sighting
from edge.puzzle.layout import with_digits
from tests.support.live import FIRST, REST, SECOND, look_of
from tests.support.puzzles import EVERY_SHAPE, generated, known_grid

STEP_S = 0.2
NOTHING = FIRST.rules.layout.blank
BLANKS = [cell for cell in range(81) if not FIRST.givens[cell]]
GIVENS = [cell for cell in range(81) if FIRST.givens[cell]]
ONE_DIGIT = with_digits(NOTHING, [(BLANKS[0], 5)])
ONE_MORE = with_digits(FIRST.givens, [(BLANKS[0], FIRST.solution[BLANKS[0]])])


def without(cells):
    return with_digits(FIRST.givens, [(cell, 0) for cell in cells])


def blurred(pose=REST):
    return [look_of(pose=pose, status="unreadable", givens=NOTHING, confidence=[0.2] * 81, is_sharp=False)]


A = [look_of()]
B = [look_of(SECOND)]
EMPTY = []
WRITTEN = [look_of(entries=ONE_DIGIT)]
BLUR = blurred()
THUMB = [look_of(givens=without(range(54, 81)), covered=range(54, 81))]
LESS_MANY = [look_of(givens=without(GIVENS[:16]))]
LESS_MORE = [look_of(givens=without(GIVENS[:17]))]
FULLER = [look_of(givens=ONE_MORE)]
REFUSED = [look_of(status="unreadable", reason_code="unclear")]
MISPRINT = [look_of(givens=with_digits(FIRST.givens, [(BLANKS[0], FIRST.solution[BLANKS[0]] % 9 + 1)]))]


def play(*script, following=False, **settings):
    """The readings that get published, of pairs of a reading and the seconds for which it is seen."""
    publisher = AutoPublisher(AutoSettings(**settings))
    published = []
    readings = [looks for looks, seconds in script for _ in range(round(seconds / STEP_S))]
    for step, looks in enumerate(readings):
        if publisher.see(looks, step * STEP_S, published[-1] if following and published else ()):
            publisher.published(looks)
            published.append(looks)
    return published


SCRIPTS = {
    "a puzzle goes out once": ([(A, 60)], [A]),
    "one reading is not enough": ([(EMPTY, 1), (A, 0.2), (EMPTY, 5), (A, 0.2), (B, 0.2)], []),
    "good frames between blurred ones add up": ([(A, 0.2), (BLUR, 0.4), (A, 0.2)], [A]),
    "an empty view never does": ([(EMPTY, 60)], []),
    "nor does passing blur": ([(BLUR, 2), (A, 1), (BLUR, 2), (A, 1), (BLUR, 2), (EMPTY, 9)], [A]),
    "leaving for a moment": ([(A, 1), (EMPTY, 9), (A, 1), (EMPTY, 9), (A, 1)], [A]),
    "leaving for long": ([(A, 1), (EMPTY, 11), (A, 1)], [A, A]),
    "a swap, and back": ([(A, 1), (B, 1), (A, 1)], [A, B, A]),
    "another copy, with a digit": ([(A, 1), (WRITTEN, 30)], [A, WRITTEN]),
    "a pen passing over": ([(A, 1), (WRITTEN, 0.4), (A, 0.2), (WRITTEN, 0.4), (A, 1)], [A]),
    "pencil lost in blur": ([(WRITTEN, 1), (A, 2), (WRITTEN, 1)], [WRITTEN]),
    "another copy, without it": ([(WRITTEN, 1), (A, 4)], [WRITTEN, A]),
    "a thumb on a known puzzle": ([(A, 1), (THUMB, 30), (A, 1)], [A]),
    "an unsolvable grid goes out once": ([(MISPRINT, 60)], [MISPRINT]),
    "an illegible one too": ([(BLUR, 60)], [BLUR]),
    "and its solution when it clears": ([(BLUR, 5), (A, 1)], [BLUR, A]),
    "a misprint of the last puzzle": ([(A, 1), (MISPRINT, 30)], [A, MISPRINT]),
    "the same puzzle less one given": ([(FULLER, 1), (A, 1.4)], [FULLER, A]),
    "or less many, and then one more": ([(A, 1), (LESS_MANY, 1.6), (LESS_MORE, 1.6)], [A, LESS_MANY, LESS_MORE]),
    "a sharp refusal after an answer, and back": ([(A, 1), (REFUSED, 9), (A, 1)], [A, REFUSED, A]),
    "a sharp refusal after a blurred one": ([(BLUR, 5), (REFUSED, 9), (BLUR, 9)], [BLUR, REFUSED]),
    "a page that is read only now and then": ([(A, 0.4), (REFUSED, 1)] * 9, [A]),
    "a grid found only now and then": ([(BLUR, 0.2), (EMPTY, 0.4)] * 10, [BLUR]),
}


@pytest.mark.parametrize(("script", "published"), SCRIPTS.values(), ids=SCRIPTS)
def test_rule(script, published):
    assert play(*script) == published


def test_an_unsolved_grid_that_keeps_moving_is_never_published():
    assert play(*((blurred(replace(REST, x=0.3 + 0.03 * step)), 1) for step in range(15))) == []


@pytest.mark.parametrize(("kind", "size"), [shape for shape in EVERY_SHAPE if shape[1] <= 9])
def test_every_kind_goes_out_once(kind, size):
    one, other = ([Sighting(known_grid(generated(kind, seed, size=size)))] for seed in (0, 3))
    assert play((one, 5), (other, 5), (A, 5)) == [one, other, A]


def test_a_page_that_is_still_tracked_is_not_given_up_on_or_forgotten():
    assert play((A, 1), (BLUR, 20), (EMPTY, 20), (A, 1), following=True) == [A]


def test_two_good_readings_far_apart_add_up_while_the_sheet_is_tracked():
    for is_following in (True, False):
        publisher = AutoPublisher(AutoSettings())
        verdicts = [publisher.see(looks, now, A if is_following else ()) for looks, now in ((A, 0), (EMPTY, 2), (A, 4))]
        assert verdicts == [False, False, is_following]


def test_two_unsolvable_puzzles_each_go_out():
    other = [look_of(SECOND, status="invalid")]
    assert play((MISPRINT, 5), (other, 5)) == [MISPRINT, other]


def test_a_doubtful_entry_is_no_change():
    assert play((A, 1), ([look_of(entries=ONE_DIGIT, doubtful=[Cell.at(BLANKS[0])])], 9)) == [A]


def test_a_given_under_a_thumb_is_waited_for_and_is_no_news():
    hidden = [look_of(covered=BLANKS[:1])]
    assert play((hidden, 0.6), (FULLER, 5)) == [FULLER]
    assert play((FULLER, 1), (hidden, 9)) == [FULLER]


def test_grids_of_one_page_may_swap_order_and_drop_out():
    assert play((A, 1), (A + B, 1), (B + A, 1), (B, 3), (A + B, 1), (A, 3)) == [A, A + B]


def test_the_times_are_settings():
    assert play((A, 1), (EMPTY, 2), (A, 1), (EMPTY, 2), (BLUR, 1), forget_after_s=1, give_up_after_s=0.5) == [
        A,
        A,
        BLUR,
    ]


def test_time_without_readings_is_time_in_which_nothing_changed():
    publisher = AutoPublisher(AutoSettings())
    publisher.published(A)
    assert not any(publisher.see(A, now) for now in (0, 500, 501))
    publisher.see(EMPTY, 502)
    assert [publisher.see(A, now) for now in (900, 901)] == [False, True]


def test_it_asks_for_readings_only_while_a_decision_is_open():
    publisher = AutoPublisher(AutoSettings())
    publisher.see(A, 0)
    assert publisher.is_undecided
    assert publisher.see(A, 1) and not publisher.is_undecided
    assert publisher.see(A, 2), "news stays news until it is published"


def test_entries_on_a_followed_sheet_are_no_news():
    assert play((A, 1), ([replace(WRITTEN[0], is_followed=True)], 9)) == [A]
