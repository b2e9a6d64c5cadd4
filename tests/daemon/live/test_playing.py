"""Short films of a player, through the live scanner."""

import itertools
from dataclasses import replace

import cv2
import numpy as np
import pytest

import edge
from edge.contract.grid import split_rows
from edge.daemon import pictures
from edge.puzzle.layout import with_digits
from edge.render.film.paper import PENS, Printed, printed_paper
from edge.render.film.player import Player
from edge.render.page import draw_page
from edge.render.scene import Pose, photograph
from edge.vision.ink.handwriting import is_other_hand
from scripts.desk_films import film, near_twin
from tests.support.live import FIRST, REST, SECOND, Replay, empty_desk, frame_of, look_of, shot
from tests.support.puzzles import generated

FPS = 5
PUZZLE = Printed(FIRST.rules, FIRST.givens, FIRST.solution)
OPEN = [place for place, given in enumerate(FIRST.givens) if not given]
TOP, MIDDLE, BOTTOM = OPEN[0], OPEN[len(OPEN) // 2], OPEN[-1]


def right(place):
    return FIRST.solution[place]


def wrong(place):
    return right(place) % 9 + 1


class Desk(Replay):
    def __init__(self, puzzle=PUZZLE, beside=None, seed=0):
        super().__init__()
        self.random = np.random.default_rng(seed)
        self.player = Player(printed_paper(puzzle, PENS["pencil"], self.random, beside), self.random, FPS)
        self.stage = self.player.stage
        self.film(self.player.wait(1))

    def film(self, *parts):
        self.show((each.pixels for part in parts for each in part), FPS)

    def write(self, place, digit):
        self.film(self.player.write(place, digit), self.player.lean_back(1))


@pytest.fixture
def desk():
    return Desk()


def test_a_digit_goes_to_the_game_while_the_hand_rests_on_the_page_and_makes_no_result(desk):
    player = desk.player
    desk.film(player.write(TOP, wrong(TOP)), player.reach(desk.stage.middle_of(30)), player.wait(1.2))
    assert desk.symbols() == {TOP: str(wrong(TOP))}
    assert [cell.index for cell in desk.shown[0].grid.mistakes] == [TOP]
    assert 30 in desk.shown[0].covered and len(desk.shown[0].covered) > 12
    assert len(desk.results) == 1


def test_a_pen_left_lying_is_no_ink_and_hides_only_its_own_cells(desk):
    desk.stage.pen_at = desk.stage.middle_of(40)
    desk.write(TOP, right(TOP))
    assert desk.symbols() == {TOP: str(right(TOP))}
    assert 40 in desk.shown[0].covered and len(desk.shown[0].covered) < 20
    desk.stage.pen_at = None
    desk.film(desk.player.wait(1))
    assert [cell.ink for cell in desk.looks[-1].cells if cell.ink] == [1]


def test_a_hand_over_a_digit_does_not_rub_it_out(desk):
    desk.write(BOTTOM, right(BOTTOM))
    told = len(desk.looks)
    desk.film(desk.player.reach(desk.stage.middle_of(TOP)), desk.player.wait(2), desk.player.change_light())
    assert len(desk.looks) == told and desk.symbols() == {BOTTOM: str(right(BOTTOM))}


def test_notes_are_blank_and_rubbing_out_is_followed(desk):
    desk.film(desk.player.note(TOP))
    desk.write(MIDDLE, wrong(MIDDLE))
    assert desk.symbols() == {MIDDLE: str(wrong(MIDDLE))} and desk.looks[-1].cells[TOP].state == "blank"
    desk.stage.paper.rub_out(MIDDLE, trace=0.25)
    desk.stage.redraw()
    desk.film(desk.player.wait(1))
    assert desk.looks[-1].cells[MIDDLE].state == "blank"
    desk.write(MIDDLE, right(MIDDLE))
    assert desk.symbols() == {MIDDLE: str(right(MIDDLE))}


@pytest.mark.parametrize(("first", "second"), [(wrong, right), (right, wrong)])
def test_the_new_ink_alone_tells_what_replaced_a_crossing_out_even_after_the_page_was_away(desk, first, second):
    desk.write(MIDDLE, first(MIDDLE))
    desk.film(desk.player.wait(3))
    desk.stage.paper.cross_out(MIDDLE, desk.random)
    desk.stage.redraw()
    desk.film(desk.player.wait(1))
    assert desk.looks[-1].cells[MIDDLE].state == "unsure"
    desk.stage.paper.write_small(MIDDLE, second(MIDDLE), side=1)
    desk.stage.redraw()
    desk.film(desk.player.wait(1), desk.player.take_away(1))
    desk.write(TOP, right(TOP))
    assert desk.symbols() == {MIDDLE: str(second(MIDDLE)), TOP: str(right(TOP))}
    assert len({look.sheet for look in desk.looks}) == 1 and len(desk.results) == 1


def test_a_nudge_under_the_hand_does_not_stop_the_checking(desk):
    player = desk.player
    desk.write(OPEN[1], right(OPEN[1]))
    desk.film(player.write(TOP, right(TOP)), player.reach(desk.stage.middle_of(40)), player.nudge(), player.wait(1.2))
    assert desk.symbols() == {place: str(right(place)) for place in OPEN[:2]}


def test_another_copy_of_the_puzzle_is_another_sheet(desk):
    for place in OPEN[:3]:
        desk.write(place, right(place))
    desk.stage.paper = printed_paper(PUZZLE, PENS["blue"], desk.random)
    desk.stage.redraw()
    desk.film(desk.player.wait(2))
    first = desk.looks[0].sheet
    assert len(desk.symbols([look for look in desk.looks if look.sheet == first][-1])) == 3
    assert desk.looks[-1].sheet != first and desk.symbols() == {}


def test_a_look_has_the_handwriting_that_a_photo_of_the_sheet_has(desk):
    for place in OPEN[:3]:
        desk.write(place, right(place))
    photo = next(desk.player.wait(1)).pixels
    (in_photo,) = pictures.handwriting(pictures.keep(photo).photo, edge.scan(photo))
    live = desk.looks[-1].handwriting
    assert live.keys() == in_photo.keys() == set(OPEN[:3])
    assert not is_other_hand((live[place], in_photo[place]) for place in live)


@pytest.mark.parametrize("seed", [0, 1])
def test_a_near_twin_slipped_under_the_hand_never_gets_the_first_answer(seed):
    first = near_twin(PUZZLE)
    differing = next(place for place, digit in enumerate(first.givens) if digit != PUZZLE.givens[place])
    desk = Desk(first, seed=seed)
    paper = printed_paper(PUZZLE, PENS["blue"], desk.random)
    paper.write(BOTTOM if differing < 40 else TOP, 5)
    answers = []
    for each in desk.player.slip_in(paper, hiding=differing):
        desk.film([each])
        if each.puzzle is PUZZLE:
            answers.append([tuple(map(int, split_rows(placed.grid.solution or []))) for placed in desk.shown])
    assert not any(first.solution in shown for shown in answers[2:]) and answers[-1] == [PUZZLE.solution]
    assert not any(desk.symbols(look) for look in desk.looks if look.sheet == desk.looks[0].sheet)


@pytest.mark.parametrize("seed", [0, 3])
def test_the_game_in_play_is_the_grid_last_written_in(seed):
    desk = Desk(beside=Printed(SECOND.rules, SECOND.givens, SECOND.solution), seed=seed)
    desk.write(TOP, right(TOP))
    answer = FIRST.rules.layout.to_rows(FIRST.solution)
    latest = {look.sheet: look for look in desk.looks}
    assert {look.grid.solution == answer: look.is_in_play for look in latest.values()} == {True: True, False: False}
    result = desk.scanner.read(frame_of(desk.stage.shot(0).pixels), desk.now, is_asked_for=True)
    assert result.main_grid.solution == answer == desk.shown[0].grid.solution


def test_a_corrected_page_is_followed_as_the_puzzle_that_it_was_made():
    replay = Replay()
    misprinted = with_digits(FIRST.givens, [(BOTTOM, wrong(BOTTOM))])
    replay.hold(shot(misprinted), 2)
    assert replay.published[0].status != "solved" and not replay.looks
    replay.hold(empty_desk(), 1)  # An arm passes, and the page is not published again.
    replay.hold(shot(misprinted), 1)
    corrected = look_of(givens=with_digits(FIRST.givens, [(BOTTOM, right(BOTTOM))])).grid
    replay.scanner.configure(True, {replay.scanner.sheet_numbers[0]: corrected}, replay.now)
    replay.hold(shot(misprinted), 1)
    replay.hold(shot(misprinted, entries=with_digits(FIRST.rules.layout.blank, [(TOP, right(TOP))])), 6)
    assert replay.looks[-1].grid == corrected and replay.symbols() == {TOP: str(right(TOP))}
    assert len(replay.results) == 1


def test_a_cell_that_was_under_a_thumb_from_the_first_is_unseen_until_it_lifts():
    replay = Replay()
    puzzle = next(each for seed in range(20) if not (each := generated(seed=seed)).givens[80])
    entries = with_digits(puzzle.rules.layout.blank, [(80, puzzle.solution[80])])
    corner = np.mean(look_of().grid.crossings[88::11], axis=0).astype(int)
    replay.hold(cv2.line(shot(puzzle.givens, entries=entries).copy(), corner, corner + 90, (120, 150, 205), 50), 2)
    assert replay.looks[-1].cells[80].state == "unseen"
    replay.hold(shot(puzzle.givens, entries=entries), 1)
    assert replay.symbols() == {80: str(puzzle.solution[80])}


@pytest.mark.parametrize(("kind", "size"), [("classic", 6), ("jigsaw", 9), ("killer", 9), ("samurai", 9)])
def test_writing_is_followed_on_every_kind(kind, size):
    replay = Replay()
    puzzle = generated(kind, size=size)
    layout = puzzle.rules.layout
    written = [(place, puzzle.solution[place]) for place in layout.cells if not puzzle.givens[place]][::7]
    for entries in (None, with_digits(layout.blank, written)):
        replay.hold(photograph(draw_page(puzzle.givens, puzzle.rules, entries), Pose(2, 5, 0.95)), 1.5)
    assert replay.symbols() == {place: layout.symbol(digit) for place, digit in written}
    assert len(replay.results) == 1


def test_a_page_in_the_hand_keeps_its_answer_while_some_givens_sway_out_of_the_picture():
    replay = Replay()
    shown = []
    for step in range(24):
        replay.show([shot(pose=replace(REST, y=0.5 + 0.012 * step))])
        shown.append(bool(replay.shown))
    assert all(shown[2:]) and replay.shown[0].covered


def test_a_crumb_on_a_digit_leaves_no_doubt_behind(desk):
    desk.write(MIDDLE, right(MIDDLE))
    desk.film(desk.player.wait(3))
    clean = desk.stage.shot(0).pixels
    x, y = desk.stage.middle_of(MIDDLE).astype(int).tolist()
    desk.hold(cv2.line(clean.copy(), (x - 14, y - 8), (x + 14, y + 8), (60, 60, 60), 3), 1)
    assert desk.looks[-1].cells[MIDDLE].state == "unsure"
    desk.hold(clean, 1)
    assert desk.symbols() == {MIDDLE: str(right(MIDDLE))}


def test_the_noise_on_a_black_pen_does_not_pass_for_the_lines_beneath_it(desk):
    desk.write(TOP, right(TOP))
    given = next(place for place in range(30, 50) if FIRST.givens[place])
    x, y = desk.stage.middle_of(given).astype(int).tolist()
    clean = desk.stage.shot(0).pixels
    pen = cv2.line(np.zeros_like(clean), (x, y + 15), (x, 0), (1, 1, 1), 30) > 0
    for frame in range(10):
        noise = desk.random.normal(14, 3, clean.shape[:2]).astype(np.uint8)
        desk.show([np.where(pen, noise[..., None], clean)], FPS)
        assert frame == 0 or given in desk.shown[0].covered


def test_a_page_is_known_after_a_nudge_by_a_digit_that_has_been_crossed_out(desk):
    player = desk.player
    desk.write(TOP, wrong(TOP))
    desk.film(player.reach(desk.stage.middle_of(40)), player.wait(2))
    desk.stage.paper.cross_out(TOP, desk.random)
    desk.film(player.nudge(), player.wait(1.2))
    assert desk.looks[-1].cells[TOP].state == "unsure"


def test_ink_on_a_page_that_is_in_doubt_counts_as_not_checked_and_is_read_once_the_doubt_is_gone(desk):
    desk.stage.paper.write(TOP, wrong(TOP))
    desk.stage.redraw()
    sheet = desk.scanner._sheets.in_play
    sheet.may_have_been_swapped()
    still = desk.stage.shot(0).pixels
    half_hidden = cv2.rectangle(still.copy(), (300, 400), (1000, 720), (120, 150, 200), cv2.FILLED)
    desk.scanner.see(frame_of(half_hidden), desk.now)
    desk.scanner.look(desk.now)
    assert not sheet.is_vouched_for and TOP in sheet.unchecked
    desk.hold(still, 2)
    assert desk.symbols() == {TOP: str(wrong(TOP))}


def test_a_page_that_moved_is_vouched_for_at_once_if_the_givens_beside_a_pen_settle_it(desk):
    desk.stage.pen_at = desk.stage.middle_of(40)
    sheet = desk.scanner._sheets.in_play
    sheet.may_have_been_swapped()
    desk.scanner.see(frame_of(desk.stage.shot(0).pixels), desk.now)
    desk.scanner.look(desk.now)
    assert sheet.is_vouched_for and any(FIRST.givens[place] for place in sheet.hidden)


@pytest.mark.parametrize("corner", [(1, 1), (-1, 1)])
def test_a_pen_tip_that_rests_in_a_cell_at_the_edge_is_no_ink(desk, corner):
    place = next(place for place in reversed(OPEN) if 72 < place < 80)
    desk.write(place, right(place))
    told = len(desk.looks)
    tip = desk.stage.middle_of(place)
    along = np.array(corner) * desk.stage.cell
    across = 0.2 * along[::-1] * (1, -1)
    cone = np.array([tip, tip + 1.4 * along + across, tip + 1.4 * along - across], np.int32)
    desk.hold(cv2.fillConvexPoly(desk.stage.shot(0).pixels, cone, (60, 60, 60)), 1.5)
    assert len(desk.looks) == told and place in desk.shown[0].covered


def test_a_page_that_is_slid_over_its_twin_is_followed_once():
    replay = Replay()
    replay.show((each.pixels for each in itertools.islice(film(8, FPS)[1], 7 * FPS)), FPS)
    assert len(replay.shown) == 1


def test_a_twin_whose_6_is_nearly_the_first_page_s_8_does_not_get_its_answer_when_the_hand_lifts():
    puzzle, shots = film(1036, 5)
    replay = Replay()
    for each in itertools.islice(shots, 30):
        replay.show([each.pixels], 5)
        answers = {tuple(map(int, split_rows(placed.grid.solution or []))) for placed in replay.shown}
        assert each.time < 3.3 or answers <= {puzzle.solution}
    assert answers


def test_a_dense_scribble_is_a_crossing_out_and_no_pen():
    puzzle, shots = film(1138, 5)
    replay = Replay()
    replay.show((each.pixels for each in itertools.islice(shots, 60)), 5)
    assert replay.symbols()[10] == str(puzzle.solution[10])
