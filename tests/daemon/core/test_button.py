"""The one button, through the whole state machine."""

import pytest
from msgspec.structs import replace

from edge.config.hardware import ButtonSettings
from edge.config.settings import Config, DashboardSettings, RevealSettings
from edge.contract.grid import Cell
from edge.daemon.core import events
from edge.daemon.core.effects import Capture
from edge.daemon.core.look import CellLook, Look
from edge.daemon.core.questions import PATIENCE_S
from edge.puzzle.grids import new_grid, settle
from edge.puzzle.hints import next_hint
from edge.puzzle.layout import with_digits
from edge.puzzle.variants import rules_for
from edge.reading.results import refused
from tests.support.button import AT_THE_DESK, HOLD, TAP, answer, choose
from tests.support.puzzles import generated, known_grid, known_result
from tests.support.simulation import PICTURES, Simulation, open_places

PUZZLE = generated(seed=1)
OTHER = generated(seed=2)
OPEN = open_places(PUZZLE)
ON_THE_NETWORK = DashboardSettings("0.0.0.0", password="secret")


def right(place, puzzle=PUZZLE):
    return str(puzzle.solution[place])


def wrong(place):
    return str(PUZZLE.solution[place] % 9 + 1)


def at_desk(folder, reveal="check", locked=False, **sections):
    return Simulation(folder, Config(**{**AT_THE_DESK, "reveal": RevealSettings(reveal, locked), **sections}))


def lay_down(device, *grids):
    """The live scanner follows these as sheets 1, 2 and so on."""
    device.in_view, device.sheets = known_result(*grids), tuple(range(1, len(grids) + 1))
    for sheet, grid in zip(device.sheets, grids, strict=True):
        if grid.solution:
            device.happen(events.Looked(Look(sheet, grid, (CellLook("blank"),) * grid.rows * grid.columns, sheet == 1)))
    device.happen(events.Scanned(replace(device.in_view, trigger="auto"), PICTURES, device.sheets))


def write(device, cells, sheet=1, puzzle=PUZZLE):
    """`cells` is all that is on the sheet: by place, a symbol that is read for sure, or a CellLook."""
    looks = [cells.get(place, CellLook("blank")) for place in range(81)]
    looks = [CellLook("symbol", look, 1) if isinstance(look, str) else look for look in looks]
    device.happen(events.Looked(Look(sheet, known_grid(puzzle), tuple(looks))))


def filled_but(odd):
    return {place: right(place) for place in OPEN} | odd


@pytest.fixture
def device(tmp_path):
    device = at_desk(tmp_path)
    lay_down(device, known_grid(PUZZLE))
    return device


def test_a_yes_finishes_a_game_that_an_unclear_cell_held_up(device):
    write(device, filled_but({OPEN[0]: CellLook("unsure", right(OPEN[0]), 1)}))
    assert not device.last("game")["finished"] and device.display.question is None
    device.button(*TAP)
    assert (device.display.question.place, device.display.question.guess) == (OPEN[0], right(OPEN[0]))
    device.button(*HOLD)
    assert device.last("game")["finished"] and device.display.button.notice == f"Taken as {right(OPEN[0])}"
    assert (device.display.question, device.display.offer, device.display.reveal) == (None, None, "check")


@pytest.mark.parametrize("reveal", ["solution", "check", "hint"])
def test_whatever_the_reader_made_of_a_full_page_the_button_alone_finishes_it(tmp_path, reveal):
    device = at_desk(tmp_path, reveal)
    lay_down(device, known_grid(PUZZLE))
    misread = [CellLook("unsure", wrong(OPEN[0]), 1), CellLook("unsure", ink=1), wrong(OPEN[2])]
    write(device, filled_but(dict(zip(OPEN, [*misread, CellLook("blank"), CellLook("unseen")], strict=False))))
    for _ in range(2):  # In hint mode the first press points out the mistake.
        if not device.display.question:
            device.button(*TAP)
    results = len(device.heard("result"))
    for place in OPEN[:5]:
        assert device.display.question.place == place
        answer(device, right(place))
    assert device.last("game")["finished"]
    assert (len(device.heard("result")), device.display.reveal) == (results, reveal)


def test_the_questions_are_the_same_whether_the_ink_suggests_the_right_digit_or_not(device):
    for suggested in "123456789":
        write(device, {OPEN[0]: CellLook("unsure", suggested, int(suggested))})
        device.button(*TAP)
        question = device.display.question
        assert (question.guess, question.choices, question.chosen) == (suggested, ("Yes", "No", "Later"), 0)
        choose(device, "No")
        question = device.display.question
        assert (question.choices, question.chosen) == (("Later", *"123456789", "Empty"), 0)
        choose(device, "Later")


def test_a_yes_to_a_wrong_digit_is_a_mistake_and_no_finish(device):
    write(device, filled_but({OPEN[0]: CellLook("unsure", wrong(OPEN[0]), 1)}))
    device.button(*TAP, *HOLD)
    game = device.last("game")
    assert (game["finished"], len(game["grid"]["mistakes"]), device.display.question) == (False, 1, None)


def test_holding_on_after_an_answer_never_shows_the_solution(device):
    write(device, {place: CellLook("unsure", "1", 1) for place in OPEN[:2]})
    device.button(*TAP, "press", "long_press", "hold", "release")
    assert (device.display.reveal, device.display.question.place) == ("check", OPEN[1])


def test_later_leaves_the_cell_alone_and_the_next_round_starts_after_it(device):
    write(device, {place: CellLook("unsure", "1", 1) for place in OPEN[:2]})
    device.button(*TAP)
    choose(device, "Later")
    assert (device.display.question, device.display.offer.place) == (None, OPEN[1])
    assert len(device.last("game")["grid"]["doubtful"]) == 2


@pytest.mark.parametrize("end", ["waiting", "page taken away", "cell written again"])
def test_a_question_that_has_ended_takes_no_answer(device, end):
    write(device, {OPEN[0]: CellLook("unsure", "1", 1)})
    device.button(*TAP, "press")
    if end == "waiting":
        device.wait(PATIENCE_S + 1)
    elif end == "page taken away":
        device.now += 2
        device.happen(events.Tick("ok", sheets=()))
    else:
        write(device, {OPEN[0]: CellLook("unsure", "2", 2)})
    device.button("long_press", "release")
    assert (device.display.question, device.display.reveal) == (None, "check")
    assert len(device.last("game")["grid"]["doubtful"]) == 1


def test_a_question_that_a_better_look_has_settled_says_so(device):
    write(device, {OPEN[0]: CellLook("unsure", right(OPEN[0]), 1)})
    device.button(*TAP)
    write(device, {OPEN[0]: right(OPEN[0])})
    assert (device.display.question, device.display.button.notice) == (None, "That needs no answer any more")


def test_a_press_opens_only_a_question_that_the_screen_had_offered(device):
    device.held = (Capture,)
    device.button(*TAP)
    write(device, {OPEN[0]: CellLook("unsure", "1", 1)})
    device.release()
    assert device.display.question is None and device.display.offer


def test_without_a_screen_nothing_is_asked(tmp_path):
    device = Simulation(tmp_path, Config(button=ButtonSettings(enabled=True), reveal=RevealSettings("check")))
    lay_down(device, known_grid(PUZZLE))
    write(device, filled_but({OPEN[0]: CellLook("unsure", right(OPEN[0]), 1)}))
    device.button(*TAP, *HOLD)
    assert (device.last("game")["finished"], device.display.reveal) == (False, "hint")


def test_the_button_hints_the_grid_that_was_last_written_in(tmp_path):
    device = at_desk(tmp_path, "hint")
    lay_down(device, known_grid(PUZZLE), known_grid(OTHER))
    place = open_places(OTHER)[0]
    write(device, {place: right(place, OTHER)}, sheet=2, puzzle=OTHER)
    device.button(*TAP)
    assert (device.display.sheet, device.last("hint")["game"]) == (2, device.display.games[2].id)
    assert device.display.games[1].hints_used == 0


def test_a_press_gives_its_hint_though_a_hand_spoils_the_capture(tmp_path):
    device = at_desk(tmp_path, "hint")
    lay_down(device, known_grid(PUZZLE))
    device.happen(events.Tick("ok", sheets=(1,)))
    device.in_view, device.sheets = known_result(), ()
    device.button(*TAP)
    assert device.last("result")["status"] == "no_grid" and device.display.slides[0].number == 1


def before_a_hint_of(slides, kind, level):
    """A puzzle, and the right entries that lead up to a hint with so many slides or more."""
    puzzle = generated(kind, level=level)
    entries = puzzle.rules.layout.blank
    while (hint := next_hint(known_grid(puzzle, entries=entries))).slides[0].count < slides:
        entries = with_digits(entries, [(hint.place.index_in(9), hint.place.digit)])
    return puzzle, {place: str(digit) for place, digit in enumerate(entries) if digit}, hint.slides[0].count


def test_each_press_shows_one_more_slide_and_all_of_them_cost_one_hint(tmp_path):
    puzzle, cells, count = before_a_hint_of(6, "classic", "expert")
    device = at_desk(tmp_path, "hint")
    lay_down(device, known_grid(puzzle))
    write(device, cells, puzzle=puzzle)
    for number in (*range(1, count + 1), count):
        device.button(*TAP)
        (slide,) = device.display.slides
        assert (slide.number, slide.place is not None) == (number, number == count)
    assert device.display.button.notice == "That is the whole hint"
    assert [hint["stage"] for hint in device.heard("hint")] == [1, 2, *[3] * (count - 3), 4, 4]
    assert device.last("game")["hints_used"] == 1
    write(device, cells | {slide.place.index_in(9): str(slide.place.digit)}, puzzle=puzzle)
    assert device.display.slides == ()


def test_a_hold_skips_a_very_long_reason_and_leaves_the_mode(tmp_path):
    puzzle, cells, _ = before_a_hint_of(13, "killer", "hard")
    device = at_desk(tmp_path, "hint")
    lay_down(device, known_grid(puzzle))
    write(device, cells, puzzle=puzzle)
    device.button(*TAP * 3)
    assert device.display.button.hold == "Skip to the digit"
    device.button("press", "long_press", "hold", "release")
    assert device.display.slides[0].place and device.display.reveal == "hint"


def diagonal_read_as_classic():
    puzzle = generated("diagonal", level="medium")
    return puzzle, replace(settle(new_grid(rules_for(), puzzle.givens)), offered_kind="diagonal")


@pytest.mark.parametrize("offer", [{}, {"offered_kind": None, "offered_rule": "falling-diagonal"}])
def test_an_offered_rule_is_accepted(tmp_path, offer):
    device = at_desk(tmp_path)
    _, grid = diagonal_read_as_classic()
    lay_down(device, replace(grid, **offer))
    device.button(*TAP)
    choose(device, "Yes")
    (corrected,) = device.last("result")["grids"]
    rules = [corrected["kind"], *(constraint["rule"] for constraint in corrected["constraints"])]
    assert device.last("result")["trigger"] == "correction" and offer.get("offered_rule", "diagonal") in rules
    if not offer:
        assert device.display.corrected[1].status == "solved"


def test_a_declined_rule_is_not_offered_again(tmp_path):
    device = at_desk(tmp_path)
    lay_down(device, diagonal_read_as_classic()[1])
    device.button(*TAP)
    choose(device, "No")
    device.button(*TAP)
    assert (device.display.question, device.display.offer, device.display.corrected) == (None, None, {})


def test_unclear_print_is_confirmed_and_mended(tmp_path):
    device = at_desk(tmp_path)
    givens = [place for place, given in enumerate(PUZZLE.givens) if given][:6]
    misread = new_grid(PUZZLE.rules, with_digits(PUZZLE.givens, [(givens[1], int(wrong(givens[1])))]))
    unclear = known_grid(PUZZLE, givens=misread.givens, doubtful=[Cell.at(place) for place in givens])
    lay_down(device, refused(unclear, "unclear"))
    device.button(*TAP)
    while question := device.display.question:
        answer(device, right(question.place))
    assert device.display.corrected[1].givens == known_grid(PUZZLE).givens


def test_every_press_and_hold_tells_at_once_what_it_did(device):
    def after(*gestures):
        device.now += 1
        device.button(*gestures)
        return device.display.button

    device.held = (Capture,)
    assert (after("press").notice, device.display.button.holding) == ("Scanning...", (device.now, device.now + 1.5))
    assert (after("long_press").notice, device.display.button.hold) == (
        "Hint mode: press for a hint",
        "Longer: solution",
    )
    device.release()
    assert (after("release").holding, device.display.button.notice) == (None, "Hint mode: press for a hint")
    assert after("press", "long_press", "hold").notice == "Solution mode: the answer is shown"
    assert after("release", *TAP).notice == "Scanned"


def test_a_hold_says_that_the_mode_is_locked(tmp_path):
    device = at_desk(tmp_path, locked=True)
    device.button(*HOLD)
    assert (device.display.reveal, device.display.button.notice) == ("check", "The mode is locked")


@pytest.mark.parametrize(
    ("sections", "gestures", "is_asked_for"),
    [
        ({"dashboard": ON_THE_NETWORK}, TAP, True),
        ({"dashboard": ON_THE_NETWORK}, HOLD, False),
        ({"dashboard": ON_THE_NETWORK, "locked": True}, TAP, False),
        ({"dashboard": DashboardSettings(password="secret")}, TAP, False),
    ],
)
def test_who_gets_a_sign_in_code(tmp_path, sections, gestures, is_asked_for):
    device = at_desk(tmp_path, **sections)
    device.button(*gestures)
    assert (device.display.button.code_asked_at is not None) == is_asked_for
    assert device.display.button.notice


def test_a_press_at_a_puzzle_shows_no_sign_in_code(tmp_path):
    device = at_desk(tmp_path, dashboard=ON_THE_NETWORK)
    device.in_view, device.sheets = known_result(known_grid(PUZZLE)), (1,)
    device.button(*TAP)
    assert device.display.button.code_asked_at is None
