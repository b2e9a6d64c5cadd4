"""What the screen and the LED show."""

import ipaddress

import numpy as np
import pytest
from msgspec.structs import replace

from edge.config.hardware import ButtonSettings
from edge.config.settings import Config, DashboardSettings
from edge.contract.grid import BLANK, Cell, split_rows
from edge.contract.hint import Slide
from edge.daemon import addresses
from edge.daemon.core.display import ButtonState, Display
from edge.daemon.core.questions import Question
from edge.daemon.live.panel import LINGER_S, NOTICE_S, SLIDE_S, CameraView, Invitation, Panel
from edge.daemon.live.view import Scene
from edge.reading.results import refused
from edge.render.placed import Placed
from edge.render.scene import played
from edge.render.screen.sight import Board, SignInCode, Welcome
from tests.support.games import new_game, tapped
from tests.support.live import FIRST, SECOND, empty_desk, frame_of
from tests.support.puzzles import known_grid
from tests.support.simulation import open_places

GRID = known_grid(FIRST)
GAME = new_game(GRID)
OPEN = open_places(FIRST)
SLIDES = tuple(Slide(title="X-wing", text=f"Step {number}.", number=number, count=4) for number in (1, 2))
NOTHING = CameraView(Scene())


def placed(grid=GRID, sheet=1, covered=()):
    return Placed(grid, np.eye(3), covered=frozenset(covered), sheet=sheet)


def in_view(*puzzles):
    return CameraView(Scene(frame_of(empty_desk()), puzzles or (placed(),)))


def panel_with(reveal="check", host="0.0.0.0", **state):
    panel = Panel(Config(button=ButtonSettings(enabled=True), dashboard=DashboardSettings(host, 81)))
    panel.display = Display(reveal, **{"games": {1: GAME}, "sheet": 1} | state)
    return panel


@pytest.fixture(autouse=True)
def kitchen(monkeypatch):
    monkeypatch.setattr("socket.gethostname", lambda: "kitchen")
    monkeypatch.setattr(addresses, "own_address", lambda: ipaddress.ip_address("192.0.2.7"))


@pytest.mark.parametrize("has_game", [True, False])
@pytest.mark.parametrize("reveal", ["solution", "check", "hint"])
def test_the_solution_and_what_was_read_with_its_help_show_in_its_own_mode_only(reveal, has_game):
    entries = played(FIRST, filled=1)
    place = np.flatnonzero(entries)[0]
    grid = known_grid(FIRST, entries=entries, doubtful=[Cell.at(int(place))])
    sight = panel_with(reveal, games={1: new_game(grid)} if has_game else {}).sight(in_view(placed(grid)), 0)
    for shown in (sight.main.grid, sight.placed[0].grid):
        assert (shown.solution is not None) == (split_rows(shown.entries)[place] != BLANK) == (reveal == "solution")


def test_a_game_its_hint_and_its_question_show_on_their_own_sheet_only():
    question = Question(1, "empty", ("1",), OPEN[0])
    for state in ({"slides": SLIDES[:1]}, {"question": question}):
        panel = panel_with(games={1: tapped(GAME, OPEN[1:4])}, **state)
        own, other = (panel.sight(in_view(placed(sheet=sheet)), 0) for sheet in (1, 2))
        assert (own.tally.right, own.main.slide or own.main.asked) == (3, SLIDES[0] if "slides" in state else OPEN[0])
        assert (other.tally.right, other.main.slide, other.main.asked, other.header.clock_s) == (0, None, None, None)


def test_the_board_is_that_of_the_sheet_in_play():
    second = known_grid(SECOND)
    panel = panel_with(games={1: GAME, 2: tapped(new_game(second), open_places(SECOND))}, sheet=2)
    both = in_view(placed(), placed(second, 2))
    sight = panel.sight(both, 0)
    assert (sight.main.grid.givens, sight.caption.heading, panel.mood(both, 0)) == (
        second.givens,
        "Finished",
        "finished",
    )


def test_a_hand_over_open_cells_takes_no_mistakes_away():
    panel = panel_with(games={1: tapped(GAME, OPEN[:3])})
    given = FIRST.givens.index(max(FIRST.givens))
    headings = [panel.sight(in_view(placed(covered=cells)), 0).caption.heading for cells in ([given], OPEN[2:8])]
    assert headings == ["No mistakes so far", "6 cells not checked"]


def test_a_finished_page_under_a_hand_is_not_called_right_as_it_now_is():
    sight = panel_with(games={1: tapped(GAME, OPEN)}).sight(in_view(placed(covered=OPEN[:2])), 0)
    assert (sight.tally.unseen, "when last seen" in sight.caption.text) == (2, True)


def test_the_clock_runs_between_steps_and_stops_at_the_finish():
    for places, runs_s in ((OPEN[:3], 30), (OPEN, 0)):
        panel = panel_with(games={1: tapped(GAME, places)})
        before, after = (panel.sight(in_view(), now).header.clock_s for now in (20, 50))
        assert after - before == runs_s


def test_with_no_button_a_hints_slides_take_turns():
    panel = panel_with(slides=SLIDES)
    assert [panel.sight(in_view(), turn * SLIDE_S).caption.text for turn in range(3)] == [
        "Step 1.",
        "Step 2.",
        "Step 1.",
    ]


def test_a_reading_that_failed_gets_a_board_only_once_it_is_published():
    failed = refused(GRID, "glare")
    view = in_view(placed(failed, 2))._replace(advice=failed.reason)
    before, after = (panel_with(unsolved=unsolved).sight(view, 0) for unsolved in ({}, {2: failed}))
    assert (type(before.main), type(after.main), after.tally) == (Welcome, Board, None)
    assert "Glare" in before.caption.text and "Glare" in after.caption.text


def test_a_lost_page_leaves_its_board_for_a_while_without_the_answer_or_a_verdict():
    panel = panel_with("solution", games={1: tapped(GAME, OPEN[:3])})
    assert panel.sight(in_view(), 0).main.grid.solution
    lost = panel.sight(NOTHING, 1)
    assert (lost.main.grid.solution, lost.tally.right, lost.caption.heading) == (None, 0, "The page is out of view")
    assert isinstance(panel.sight(NOTHING, LINGER_S + 1).main, Welcome)


def test_a_hold_fills_its_bar_and_a_notice_passes():
    panel = panel_with(button=ButtonState(holding=(10, 12), notice="Scanned", notice_at=10))
    sights = [panel.sight(in_view(), now) for now in (10, 11, 13 + NOTICE_S)]
    assert [(sight.button.held, sight.notice) for sight in sights] == [(0, "Scanned"), (0.5, "Scanned"), (None, "")]


@pytest.mark.parametrize(
    ("host", "links"),
    [
        ("0.0.0.0", ("http://kitchen.local:81", "http://192.0.2.7:81")),
        ("127.0.0.1", ()),
        ("localhost", ()),
        ("2001:db8::1", ("http://[2001:db8::1]:81",)),
    ],
)
def test_the_idle_screen_has_the_mode_the_addresses_the_network_and_the_broker(host, links):
    sight = panel_with("hint", host, is_broker_up=True).sight(NOTHING, 0)
    assert (sight.header.reveal, sight.main) == ("hint", Welcome(links, is_network_up=True, is_broker_up=True))


def test_a_network_that_goes_is_noticed(monkeypatch):
    panel = panel_with()
    panel.sight(NOTHING, 0)
    monkeypatch.setattr(addresses, "own_address", lambda: None)
    assert panel.sight(NOTHING, 5).main == Welcome(("http://kitchen.local:81",), False, False)


def test_a_code_shows_for_its_minute_and_never_in_place_of_a_puzzle():
    panel = panel_with()
    panel.invitation = Invitation("open", 100, "secret", 60)
    assert panel.sight(NOTHING, 159).main == SignInCode("http://192.0.2.7:81/#code=secret")
    assert isinstance(panel.sight(NOTHING, 160).main, Welcome)
    assert isinstance(panel.sight(in_view(), 120).main, Board)
    assert not isinstance(panel.sight(NOTHING, 121).main, SignInCode)
    assert "secret" not in repr(Invitation("open", 100, "secret", 60))


def test_the_led_tells_of_work_and_of_failure():
    panel = panel_with(failed_at=100)
    assert [panel.mood(NOTHING, now) for now in (101, 110)] == ["failed", "ready"]
    assert panel.mood(CameraView(Scene(), is_capturing=True), 110) == "working"
    assert panel.mood(CameraView(Scene(), "down"), 110) == "failed"
    assert panel.mood(in_view(placed(replace(GRID, status="ambiguous"), 2)), 110) == "failed"
    assert panel.mood(in_view(), 110) == "solved"
