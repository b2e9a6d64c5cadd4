"""Playing on the page, in Chromium, against Mosquitto and the real daemon."""

import re
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from edge.puzzle.hints import at_stage, next_hint
from edge.puzzle.layout import merged, with_digits
from edge.puzzle.links import exports
from tests.dashboard.looks import (
    blanks,
    button,
    cell,
    expect_grid,
    expect_in_view,
    expect_picture,
    expect_saved,
    expect_words,
    key,
    right,
    tap_in,
    wrong,
)
from tests.support.browser import PHONE
from tests.support.dashboard import PUZZLE
from tests.support.puzzles import EVERY_SHAPE, generated, known_grid, known_result
from tests.support.waiting import wait_until

BLANKS = blanks(PUZZLE)
OTHER = generated("classic", 2)


def result_of(puzzle, entries=None):
    return known_result(known_grid(puzzle, entries=entries))


def type_in(page, puzzle, moves):
    """As fast as the browser takes it, with the arrow keys and no wait for the device."""
    columns = puzzle.rules.layout.columns
    at = moves[0][0]
    cell(page, at).click()
    for index, digit in moves:
        down = index // columns - at // columns
        across = index % columns - at % columns
        for arrow in ["ArrowDown"] * down + ["ArrowRight"] * across + ["ArrowLeft"] * -across:
            page.keyboard.press(arrow)
        page.keyboard.type(puzzle.rules.layout.symbol(digit))
        at = index


@pytest.mark.timeout(3600)
@pytest.mark.parametrize(
    "cells_to_play", [pytest.param(4, id="the end"), pytest.param(441, id="whole", marks=pytest.mark.system)]
)
def test_a_game_of_every_shape_is_finished_on_a_phone_across_a_restart(
    open_page, dashboard, start_daemon, cells_to_play
):
    puzzles = [generated(kind, size=size) for kind, size in EVERY_SHAPE]
    to_play = {puzzle: blanks(puzzle)[:cells_to_play] for puzzle in puzzles}
    on_paper = {
        puzzle: with_digits(puzzle.rules.layout.blank, right(puzzle, blanks(puzzle)[cells_to_play:]))
        for puzzle in puzzles
    }
    daemon = start_daemon(*(result_of(puzzle, on_paper[puzzle]) for puzzle in puzzles))
    page = open_page(dashboard.url, **PHONE)

    def play(puzzle, indexes):
        for index, digit in right(puzzle, indexes):
            tap_in(page, index, puzzle.rules.layout.symbol(digit))
        expect_saved(page)

    addresses = []
    for puzzle, result in zip(puzzles, daemon.results, strict=True):
        page.goto(f"{dashboard.url}#device=test&scan={result.id}")
        expect_grid(page, puzzle, merged(puzzle.givens, on_paper[puzzle]))
        play(puzzle, to_play[puzzle][::2])
        addresses.append(page.url)

    daemon.kill()
    dashboard.stop()
    daemon.start()
    dashboard.start()
    page.reload()
    for puzzle, address in zip(puzzles, addresses, strict=True):
        page.goto(address)
        rest = to_play[puzzle][1::2]
        expect_grid(page, puzzle, with_digits(puzzle.solution, [(index, 0) for index in rest]))
        expect(page.locator("#summary")).to_contain_text(f"{len(rest)} left")
        button(page, "Hint").tap()
        expect_in_view(page, "#board", "#keypad", "#panel.hint")
        play(puzzle, rest)
        expect(page.locator("#headline")).to_have_text("Finished, and all correct")
        expect(page.locator("#panel")).to_contain_text(re.compile(r"You finished in [\d:]+, with 1\shint\."))


def test_my_puzzle_stays_through_a_new_scan_a_reload_and_a_change_of_reveal(
    open_page, dashboard, start_daemon, broker, photo_of
):
    daemon = start_daemon(result_of(PUZZLE))
    page = open_page(dashboard.url, **PHONE)
    first, second = right(PUZZLE, BLANKS[:2])
    tap_in(page, *first)
    cell(page, second[0]).tap()
    where = page.locator("#grid").bounding_box()
    broker.publish_file(daemon.topic("cmd/scan"), photo_of(OTHER))
    expect(page.locator("#offer")).to_have_text("New scan")
    assert page.locator("#grid").bounding_box() == where
    key(page, second[1]).tap()
    mine = with_digits(PUZZLE.givens, [first, second])
    expect_saved(page)
    expect_grid(page, PUZZLE, mine)

    page.reload()
    expect_grid(page, PUZZLE, mine)
    button(page, "Solution").tap()
    expect_grid(page, PUZZLE, PUZZLE.solution)
    button(page, "Hints").tap()
    expect_grid(page, PUZZLE, mine)

    page.locator("#offer").tap()
    expect_grid(page, OTHER, OTHER.givens)
    page.goto(dashboard.url)
    page.get_by_role("button", name="My game").tap()
    expect_grid(page, PUZZLE, mine)
    button(page, "Games").tap()
    button(page, "Scans").tap()
    expect(page.locator(".past")).to_have_count(2)  # Moves are no results.


def test_quick_digits_from_two_browsers_are_all_kept(open_page, dashboard, start_daemon):
    start_daemon(result_of(PUZZLE))
    pages = [open_page(dashboard.url), open_page(dashboard.url)]
    held_back = []
    pages[0].route("**/move?*", lambda route: held_back.append(route))
    type_in(pages[0], PUZZLE, right(PUZZLE, BLANKS[0:20:2]))
    type_in(pages[1], PUZZLE, right(PUZZLE, BLANKS[1:20:2]))
    assert held_back
    pages[0].unroute_all()
    for page in pages:
        expect_saved(page)
        expect_grid(page, PUZZLE, with_digits(PUZZLE.givens, right(PUZZLE, BLANKS[:20])))


def test_moves_made_in_an_outage_outlast_the_tab_and_are_made_once(open_page, dashboard, start_daemon):
    daemon = start_daemon(result_of(PUZZLE))
    page = open_page(dashboard.url, **PHONE)
    written, pencilled, late = right(PUZZLE, BLANKS[:3])
    tap_in(page, *written)
    expect_saved(page)
    daemon.kill()
    expect(page.get_by_role("alert")).to_contain_text("offline")
    tap_in(page, *late)
    closed, page = page, page.context.new_page()
    address = closed.url
    closed.close()
    page.goto(address)
    expect(page.get_by_role("alert")).to_contain_text(re.compile(r"1\smove will be sent"))
    daemon.start()
    expect_saved(page)

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.route("**/move?*", lose_the_reply, times=1)
    button(page, "Notes").tap()
    tap_in(page, *pencilled)
    expect_saved(page)
    other = open_page(page.url)
    expect_grid(other, PUZZLE, with_digits(PUZZLE.givens, [written, late]))
    expect_words(other, pencilled[0], f"pencilled {pencilled[1]}$")


def test_in_an_outage_nothing_is_called_checked_and_each_undo_and_redo_shows(open_page, dashboard, start_daemon):
    daemon = start_daemon(result_of(PUZZLE))
    page = open_page(dashboard.url, **PHONE)
    moves = right(PUZZLE, BLANKS[:2]) + wrong(PUZZLE, BLANKS[2:3])
    for move in moves[:2]:
        tap_in(page, *move)
    expect(page.locator("#headline")).to_have_text("No mistakes so far")
    expect_saved(page)
    daemon.kill()
    expect(page.get_by_role("alert")).to_contain_text("offline")
    tap_in(page, *moves[2])
    expect(page.locator("#headline")).to_have_text("Not checked yet")
    for name, made in [("Undo", 2), ("Undo", 1), ("Undo", 0), ("Redo", 1), ("Redo", 2), ("Redo", 3)]:
        button(page, name).tap()
        expect_grid(page, PUZZLE, with_digits(PUZZLE.givens, moves[:made]))
    expect(page.locator("#headline")).to_have_text("Not checked yet")
    button(page, "Undo").tap()
    daemon.start()
    expect_saved(page)
    other = open_page(page.url)
    expect_grid(other, PUZZLE, with_digits(PUZZLE.givens, moves[:2]))
    button(other, "Redo").click()
    expect(page.locator("#headline")).to_have_text("1 mistake")


def test_the_clock_counts_only_play(open_page, dashboard, start_daemon):
    start_daemon(result_of(PUZZLE))
    page = open_page(dashboard.url)
    page.clock.install()
    page.reload()
    cell(page, BLANKS[0]).click()
    expect(page.locator("#clock")).to_have_text("0:00")
    page.clock.run_for(5000)
    expect(page.locator("#clock")).to_have_text("0:00")
    key(page, PUZZLE.solution[BLANKS[0]]).click()
    expect(page.locator("#clock")).not_to_have_text("0:00")


def test_givens_are_safe_and_notes_mistakes_and_digits_are_undone(open_page, dashboard, start_daemon):
    start_daemon(result_of(PUZZLE))
    page = open_page(dashboard.url, **PHONE)
    given = next(index for index, digit in enumerate(PUZZLE.givens) if digit)
    tap_in(page, given, PUZZLE.givens[given] % 9 + 1)
    button(page, "Erase").tap()
    expect(page.locator("#toast")).to_contain_text("printed")

    [(index, digit)] = right(PUZZLE, BLANKS[:1])
    button(page, "Notes").tap()
    tap_in(page, index, digit)
    button(page, "Notes").tap()
    key(page, digit % 9 + 1).tap()
    expect(page.locator("#headline")).to_have_text("1 mistake")
    expect_words(page, index, "a mistake$")
    key(page, digit).tap()
    key(page, digit).tap()
    expect_saved(page)
    expect_grid(page, PUZZLE, with_digits(PUZZLE.givens, [(index, digit)]))

    page.reload()
    for words in ("a mistake$", f"pencilled {digit}$", "blank$"):
        button(page, "Undo").tap()
        expect_words(page, index, words)
    expect(button(page, "Undo")).to_be_disabled()


def test_a_struck_candidate_is_one_step_and_two_keys_make_a_number(open_page, dashboard, start_daemon):
    large = generated(size=12)
    start_daemon(result_of(large))
    page = open_page(dashboard.url)
    page.get_by_role("switch", name="Automatic candidates").click()
    crowded = page.locator("#grid .cell:has(i:nth-child(3))").first
    index = int(crowded.get_attribute("data-index"))
    marks = cell(page, index).locator("i")
    before = marks.all_text_contents()
    cell(page, index).click()
    page.keyboard.press("n")
    key(page, before[0]).click()
    expect_saved(page)
    expect(marks).to_have_text(before[1:])
    page.keyboard.press("z")
    page.reload()
    for tool in ("Notes", "Zoom"):
        expect(button(page, tool)).to_have_attribute("aria-pressed", "true")
    expect(marks).to_have_text(before[1:])
    cell(page, index).click()
    page.keyboard.press("Control+z")
    expect_saved(page)
    expect(marks).to_have_text(before)

    page.keyboard.press("n")
    for keys, written in (("12", "12"), ("1", "1"), ("10", "10")):
        page.keyboard.type(keys)
        expect_words(page, index, rf"written {written}\b")


def test_a_hint_comes_in_stages_draws_its_candidates_and_its_digit_goes_in_its_cell(open_page, dashboard, start_daemon):
    puzzle = generated("classic", 2, "expert")
    grid = known_grid(puzzle)
    entries = puzzle.rules.layout.blank
    while len((hint := next_hint(grid)).steps) == 1:  # Play on until a single will no longer do.
        entries = with_digits(entries, [(hint.place.index_in(9), hint.place.digit)])
        grid = known_grid(puzzle, entries=entries)
    start_daemon(known_result(grid))
    page = open_page(dashboard.url, **PHONE)
    before = merged(puzzle.givens, entries)
    target = hint.place.index_in(9)

    slides = [slide for stage in (1, 2, 3, 4) for slide in at_stage(hint, stage).slides]
    assert any(slide.removes for slide in slides)
    cell(page, next(index for index in blanks(puzzle) if not entries[index] and index != target)).tap()
    for slide in slides:
        expect_grid(page, puzzle, before)
        page.locator("#ask-hint").tap()
        expect(page.locator("#panel-words")).to_have_text(f"{slide.title}. {slide.text}")
        drawn = {"#grid .removes": slide.removes, "#grid .hinted": slide.cells}
        drawn |= {"#overlay .house": slide.houses, "#overlay .ring": slide.ringed, "#overlay .arrow": slide.arrows}
        for selector, marks in drawn.items():
            expect(page.locator(selector)).to_have_count(len(set(map(str, marks))))
        expect_in_view(page, "#grid", "#keypad", "#panel.hint")
    key(page, hint.place.digit).tap()
    expect(page.locator("#panel")).to_be_hidden()
    expect_words(page, target, f"written {hint.place.digit}$")
    expect_grid(page, puzzle, with_digits(before, [(target, hint.place.digit)]))


def test_a_puzzle_is_taken_away_without_its_solution(open_page, dashboard, start_daemon):
    start_daemon(result_of(PUZZLE), reveal="solution")
    page = open_page(dashboard.url, permissions=["clipboard-read", "clipboard-write"])
    links = exports(known_grid(PUZZLE))
    button(page, "Take away").click()
    for site in ("sudokupad", "sudokuwiki"):
        expect(page.locator(f"#{site}")).to_have_attribute("href", links[site])
    with page.expect_download() as download:
        page.locator("#sdk").click()
    assert download.value.path().read_text() == links["sdk"]
    page.evaluate("void (window.board = navigator.clipboard)")
    page.evaluate("void Object.defineProperty(Navigator.prototype, 'clipboard', {value: undefined})")  # As on http://.
    button(page, "Copy as text").click()
    expect(page.locator("#toast")).to_contain_text("Copied")
    assert page.evaluate("board.readText()") == links["text"]


@contextmanager
def demo(source, log):
    """Gives its page's address."""
    command = [sys.executable, "-m", "edge", "demo", "--port", "0", "--source", source]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            yield wait_until(lambda: re.search(r"http://\S+/", log.read_text()), log.read_text)[0]
        finally:
            process.terminate()


def test_the_demo_serves_every_page_that_opens_and_keeps_its_games(open_page, tmp_path, photo_of):
    moves = right(PUZZLE, BLANKS[:2])
    with demo(photo_of(PUZZLE), tmp_path / "demo.log") as address:
        for _ in range(2):
            page = open_page(address)
            expect_grid(page, PUZZLE, PUZZLE.solution)
            expect_picture(page.locator("#snapshot"))
        button(page, "Hide it and play").click()
        type_in(page, PUZZLE, moves)
        expect(page.locator("#headline")).to_have_text("No mistakes so far")
        expect_grid(page, PUZZLE, with_digits(PUZZLE.givens, moves))
        button(page, "Aim").click()
        expect_picture(page.locator("#preview"))
        expect(page.locator("#advice")).to_have_text("No trouble seen.")
        button(page, "Capture").click()
        expect(page.locator("#caption")).to_contain_text("Capture")
        button(page, "Health").click()
        expect(page.locator("#vitals div", has_text="Camera")).to_contain_text("Working")

    with demo(photo_of(PUZZLE), tmp_path / "demo.log") as address:
        page = open_page(address + "#view=games")
        left = re.compile(rf"{len(BLANKS) - len(moves)}\sleft")
        page.locator(".game", has_text=left).get_by_role("button", name="Resume").click()
        expect_grid(page, PUZZLE, with_digits(PUZZLE.givens, moves))
        expect(button(page, "Check")).to_have_attribute("aria-pressed", "true")
