"""Mending a reading on the page, in Chromium, against Mosquitto and the real daemon."""

import dataclasses
import re

import cv2
import numpy as np
import pillow_heif
import pytest
from msgspec.structs import replace
from PIL import Image
from playwright.sync_api import expect

from edge.contract.grid import GridCage
from edge.contract.messages import PhotoMessage
from edge.puzzle.layout import with_digits
from edge.puzzle.variants import rules_for
from edge.render.scene import Pose
from tests.dashboard.looks import (
    blanks,
    button,
    cell,
    expect_grid,
    expect_in_view,
    expect_saved,
    expect_words,
    key,
    places,
    right,
    tap_in,
    upload,
    wrong,
)
from tests.support.browser import PHONE
from tests.support.dashboard import PUZZLE, made_up_result
from tests.support.puzzles import generated, known_grid, known_result, known_scene

GIVENS = [index for index, digit in enumerate(PUZZLE.givens) if digit]
BLANKS = blanks(PUZZLE)


def test_a_cleared_given_comes_back_as_a_given_by_typing_or_by_undo(open_page, dashboard, start_daemon):
    start_daemon(known_result(known_grid(PUZZLE)))
    page = open_page(dashboard.url, **PHONE)
    tap_in(page, BLANKS[0], PUZZLE.solution[BLANKS[0]])
    index = GIVENS[0]
    digit = PUZZLE.givens[index]
    button(page, "Correct").tap()
    for way_back in (key(page, digit), button(page, "Undo")):
        cell(page, index).tap()
        button(page, "Erase").tap()
        expect_saved(page)
        expect_words(page, index, "blank")
        cell(page, BLANKS[1]).tap()
        cell(page, index).tap()
        way_back.tap()
        expect_saved(page)
        expect_words(page, index, f"printed {digit}$")
    button(page, "Done").tap()
    expect_words(page, BLANKS[0], "written")


def test_corrections_from_two_browsers_are_all_kept_while_another_puzzle_comes(
    open_page, dashboard, start_daemon, broker, photo_of
):
    daemon = start_daemon(known_result(known_grid(PUZZLE)))
    slow, quick = open_page(dashboard.url, **PHONE), open_page(dashboard.url, **PHONE)
    for page in (slow, quick):
        button(page, "Correct").tap()
    broker.publish_file(daemon.topic("cmd/scan"), photo_of(generated("classic", 2)))
    expect(slow.locator("#offer")).to_have_text("New scan")
    held_back = []
    slow.route("**/correct?*", lambda route: held_back.append(route))
    for page, indexes in ((slow, BLANKS[:2]), (quick, BLANKS[2:4])):
        for index in indexes:
            tap_in(page, index, PUZZLE.solution[index])
    expect_saved(quick)
    assert held_back
    slow.unroute_all()
    for page in (slow, quick):
        expect_saved(page)
        expect_grid(page, PUZZLE, with_digits(PUZZLE.givens, [(at, PUZZLE.solution[at]) for at in BLANKS[:4]]))


def test_one_tap_mends_a_refusal_or_takes_the_offered_kind(open_page, dashboard, start_daemon):
    index = GIVENS[0]
    refusal = {"status": "unreadable", "reason_code": "unclear", "reason": "Smudged", "solution": None}
    smudged = dataclasses.replace(PUZZLE, givens=with_digits(PUZZLE.givens, [(index, 0)]))
    diagonal = generated("diagonal")
    grids = [
        known_grid(smudged, doubtful=places(PUZZLE, index), **refusal),
        known_grid(PUZZLE, doubtful=places(PUZZLE, *GIVENS[:3]), **refusal),
        known_grid(dataclasses.replace(diagonal, rules=rules_for()), offered_kind="diagonal"),
    ]
    start_daemon(known_result(*grids), reveal="solution")
    page = open_page(dashboard.url, **PHONE)
    taps = [key(page, PUZZLE.givens[index]), button(page, "It is read rightly"), button(page, "Solve as Diagonal")]
    for number, (tap, puzzle) in enumerate(zip(taps, (PUZZLE, PUZZLE, diagonal), strict=True)):
        page.locator("#chooser button").nth(number).tap()
        expect(page.locator("#badge")).to_have_class("badge poor")
        expect(page.get_by_text("A ? was read as empty")).to_have_count(int(number == 0))
        tap.tap()
        expect(page.locator("#headline")).to_have_text("Solved")
        expect(page.locator("#panel")).not_to_contain_text("sure of this cell")
        expect_grid(page, puzzle, puzzle.solution)
    expect(page.locator("#chooser")).not_to_contain_text("!")
    page.locator("#kind").select_option("killer")
    expect(page.locator("#toast")).to_contain_text("needs its cages")
    expect(page.locator("#kind")).to_have_value("diagonal")


def test_every_correction_is_taken_back_exactly_even_after_a_reload(open_page, dashboard, start_daemon):
    index = GIVENS[0]
    refusal = {"status": "unreadable", "reason_code": "unclear", "reason": "Smudged", "solution": None}
    start_daemon(known_result(known_grid(PUZZLE, doubtful=places(PUZZLE, index), **refusal)))
    page = open_page(dashboard.url, **PHONE)
    expect_words(page, index, "doubtful$")
    before = page.locator("#grid").aria_snapshot()
    for correction in (button(page, "It is read rightly"), key(page, PUZZLE.givens[index] % 9 + 1)):
        correction.tap()
        expect(page.locator("#headline")).not_to_have_text(re.compile("Could not be read|Not checked"))
        expect_saved(page)
        page.reload()
        button(page, "Undo").tap()
        expect(page.locator("#headline")).to_have_text("Could not be read")
        expect_saved(page)
        assert page.locator("#grid").aria_snapshot() == before
        expect(button(page, "Undo")).to_be_disabled()
    button(page, "Redo").tap()
    expect_words(page, index, f"printed {PUZZLE.givens[index] % 9 + 1}")


def test_a_mended_upload_opens_mended_and_holds_at_the_next_reading(open_page, dashboard, start_daemon, photo_of):
    start_daemon()
    [(index, misread)] = wrong(PUZZLE, BLANKS[:1])
    photo = photo_of(PUZZLE, "mine.jpg", [(index, misread), *right(PUZZLE, BLANKS[1:8])])
    page = open_page(dashboard.url, **PHONE)
    upload(page, photo, photo_of(generated("jigsaw"), "other.jpg"))
    expect(page.locator("#headline")).to_have_text("1 mistake")
    button(page, "Correct").tap()
    tap_in(page, index, PUZZLE.solution[index])
    lines = page.locator("#uploads button")
    expect(lines.locator("small")).to_have_text(["Solved · Classic", "Solved · Jigsaw"])
    for line, summary in ((lines.last, "Jigsaw"), (lines.first, "Classic")):
        line.tap()
        expect(page.locator("#summary")).to_contain_text(summary)
    expect(page.locator("#headline")).to_have_text("No mistakes so far")
    upload(page, photo)
    expect(lines.first).to_have_attribute("aria-current", "true")
    expect(lines.first).to_have_attribute("aria-busy", "false")
    expect_words(page, index, f"written {PUZZLE.solution[index]}$")


def test_each_doubtful_cell_stands_beside_its_own_upright_close_up(open_page, dashboard, device):
    photo, result = known_scene(PUZZLE, Pose(turn=96, tilt=18))
    doubted = [GIVENS[0], BLANKS[-1]]
    [grid] = result.grids
    crossings = np.reshape(grid.crossings, (10, 10, 2))
    for index, colour in zip(doubted, [(0, 0, 255), (255, 0, 0)], strict=True):  # Paint each one's top half.
        (top_left, top_right), (bottom_left, bottom_right) = crossings[index // 9 :, index % 9 :][:2, :2]
        half = [top_left, top_right, (top_right + bottom_right) / 2, (top_left + bottom_left) / 2]
        cv2.fillPoly(photo, [np.int32(half)], colour)
    grid = replace(grid, status="unreadable", solution=None, doubtful=places(PUZZLE, *doubted))
    device.show(replace(known_result(grid), id="first", seq=1))
    page = open_page(dashboard.url, **PHONE)
    smaller = cv2.imencode(".jpg", cv2.resize(photo, None, fx=0.75, fy=0.75))[1].tobytes()
    device.say("photo", PhotoMessage(request=device.next_command("photo")[1], id="first", jpeg=smaller), retain=False)
    close_ups = page.locator("#closeups button")
    expect(close_ups.locator("b")).to_have_text([str(PUZZLE.givens[GIVENS[0]]), "?"])
    colour_at = "(canvas, y) => [...canvas.getContext('2d').getImageData(40, y, 1, 1).data].slice(0, 3)"
    for canvas, colour in zip(close_ups.locator("canvas").all(), [[255, 0, 0], [0, 0, 255]], strict=True):
        assert canvas.evaluate(colour_at, 36) == pytest.approx(colour, abs=40)
        assert canvas.evaluate(colour_at, 96) != pytest.approx(colour, abs=40)
    expect_in_view(page, "#headline", "#grid", "#keypad", "#closeups", "#panel")
    close_ups.last.tap()
    expect(cell(page, BLANKS[-1])).to_have_attribute("aria-selected", "true")
    page.locator("#enlarge").tap()
    page.locator("#large").tap()
    assert page.locator("#large").bounding_box()["width"] > 1000


def test_a_puzzle_with_unread_rules_is_given_them_by_touch(open_page, dashboard, start_daemon):
    puzzle = generated("thermometer")
    whole = known_grid(puzzle)
    last = whole.constraints[-1]
    refusal = {"status": "unreadable", "reason_code": "unknown_rules", "reason": "It has lines", "solution": None}
    start_daemon(known_result(replace(whole, constraints=whole.constraints[:-1], **refusal)), reveal="solution")
    page = open_page(dashboard.url, **PHONE)
    expect(page.locator("#panel-text")).to_contain_text(re.compile(r"It has lines\. You can add any of [1-9]\d\srules"))
    expect_in_view(page, "#panel")
    expect(page.locator("#panel-actions button")).to_have_text(["Add its rules"])
    button(page, "Add its rules").tap()
    page.get_by_label("Rule", exact=True).select_option(label="Add: Thermometer")
    for place in last.cells:
        cell(page, place.index_in(9)).tap()
    expect_in_view(page, "#grid", "#rule-editor")
    button(page, "Save").tap()
    button(page, "Close").tap()
    expect_grid(page, puzzle, puzzle.solution)
    marks = page.locator("#lines .rules > *")
    expect(marks).to_have_count(len(whole.shapes))

    cell(page, last.cells[0].index_in(9)).tap()
    button(page, "Rules").tap()
    button(page, "Remove").tap()
    expect(marks).to_have_count(len(whole.shapes) - len(last.shapes))
    button(page, "Undo").tap()
    expect(marks).to_have_count(len(whole.shapes))


def test_a_grid_that_could_not_be_read_is_not_called_classic(open_page, dashboard, device):
    device.show(made_up_result(status="unreadable", solution=None, difficulty=None))
    page = open_page(dashboard.url)
    expect(page.locator("#headline")).to_have_text("Could not be read")
    expect(page.locator("#summary")).to_have_text("")


def test_a_grid_that_was_read_without_cages_is_given_one(open_page, dashboard, start_daemon):
    start_daemon(known_result(known_grid(PUZZLE)))
    page = open_page(dashboard.url, **PHONE)
    total = PUZZLE.solution[0] + PUZZLE.solution[1]
    button(page, "Correct").tap()
    button(page, "Rules").tap()
    for index in (0, 1):
        cell(page, index).tap()
    page.get_by_label("Its sum").fill(str(total))
    button(page, "Save").tap()
    expect(page.locator("#lines .sum")).to_have_text([str(total)])
    expect(page.locator("#headline")).to_have_text("Ready to play")


def test_a_sum_and_a_cage_are_corrected(open_page, dashboard, start_daemon):
    killer = generated("killer")
    whole = known_grid(killer)
    first, *middle, last = whole.cages
    cages = [GridCage(first.sum + 1, first.cells), *middle, GridCage(last.sum, last.cells[:-1])]
    misread = replace(whole, cages=cages, status="unreadable", reason="Check the cages", solution=None)
    start_daemon(known_result(misread), reveal="solution")
    page = open_page(dashboard.url, **PHONE)

    cell(page, last.cells[0].index_in(9)).tap()
    button(page, "Rules").tap()
    cell(page, last.cells[-1].index_in(9)).tap()
    button(page, "Save").tap()
    expect(page.locator("#panel")).to_contain_text("406")
    cell(page, first.cells[-1].index_in(9)).tap()
    button(page, "Rules").tap()
    page.get_by_label("Its sum").fill(str(first.sum))
    button(page, "Save").tap()
    expect_grid(page, killer, killer.solution)
    button(page, "Undo").tap()
    expect(page.locator("#panel")).to_contain_text("406")


def test_the_device_reads_a_heic_and_a_pdf_and_says_what_is_neither(open_page, dashboard, start_daemon, photo_of):
    start_daemon(reveal="solution")
    other = generated("classic", 2)
    first, second = (Image.open(photo_of(puzzle, f"{number}.jpg")) for number, puzzle in enumerate((PUZZLE, other)))
    folder = dashboard.folder
    first.save(folder / "book.pdf", save_all=True, append_images=[second], resolution=120)
    pillow_heif.from_pillow(second).save(folder / "iphone.heic", enc_params={"preset": "ultrafast"})
    (folder / "notes.jpg").write_text("A shopping list")
    page = open_page(dashboard.url)
    expect(button(page, "Upload")).to_be_enabled()
    with page.expect_file_chooser() as chooser:
        button(page, "Upload").click()
    chooser.value.set_files([folder / name for name in ("book.pdf", "notes.jpg", "iphone.heic")])
    lines = page.locator("#uploads button")
    expect(lines).to_contain_text(["page 1Solved", "page 2Solved", "notes.jpg", "iphone.heicSolved"])
    expect(page.locator("#uploads .poor")).to_contain_text(re.compile("image|picture"))
    expect_grid(page, PUZZLE, PUZZLE.solution)
    lines.last.click()
    expect_grid(page, other, other.solution)
