"""What the board shows, in Chromium, for devices that send whatever the test wants."""

import base64

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from edge.contract.grid import GridConstraint, Repair, Shape
from edge.contract.result import Result
from edge.contract.reveal import redact
from edge.puzzle.layout import with_digits
from tests.dashboard.looks import (
    blanks,
    button,
    cell,
    expect_grid,
    expect_in_view,
    expect_picture,
    expect_words,
    places,
)
from tests.support.browser import PHONE
from tests.support.dashboard import PUZZLE, jpeg, made_up_result
from tests.support.puzzles import EVERY_SHAPE, generated, known_grid, known_result

BLANKS = blanks(PUZZLE)
NOTHING = PUZZLE.rules.layout.blank
# This is everything about a cell's look but its colours.
SHAPE = """cell => [getComputedStyle(cell.firstChild), getComputedStyle(cell, "::before")].map(style =>
    ["fontWeight", "fontStyle", "content", "borderTopStyle", "borderRadius", "rotate"].map(key => style[key])
).join()"""


def test_every_meaning_has_its_own_shape_and_words(open_page, dashboard, device):
    givens = [index for index, digit in enumerate(PUZZLE.givens) if digit]
    repaired, clashing, wrong, doubtful = places(PUZZLE, givens[1], givens[2], BLANKS[1], BLANKS[2])
    marks = {"conflicts": [clashing], "mistakes": [wrong], "doubtful": [doubtful]}
    entries = with_digits(NOTHING, [(index, 5) for index in BLANKS[:3]])
    device.show(made_up_result(entries=entries, repairs=[Repair(repaired.row, repaired.col, 8, 3)], **marks))
    page = open_page(dashboard.url)
    words = [r"printed \d", "read as 8", "clashes", "written 5", r"a mistake for \d", "doubtful", r"solution \d"]
    for index, ending in zip(givens[:3] + BLANKS[:4], words, strict=True):
        expect_words(page, index, ending + "$")
    assert len({cell(page, index).evaluate(SHAPE) for index in givens[:3] + BLANKS[:4]}) == len(words)
    expect(page.locator("#legend li:visible")).to_have_count(len(words))


def test_every_shape_is_drawn_from_its_rules_and_fits_a_phone(open_page, dashboard, device):
    page = open_page(dashboard.url, **PHONE)
    for number, (kind, size) in enumerate(EVERY_SHAPE):
        puzzle = generated(kind, size=size)
        rules = puzzle.rules
        device.show(made_up_result(f"r{number}", puzzle, kind="never heard of"))
        expect_grid(page, puzzle, puzzle.solution)
        expect(page.locator("#keypad button")).to_have_count(size)
        expect(page.locator("#lines .sum")).to_have_text([str(cage.total) for cage in rules.cages])
        shaded = {index for house in rules.houses if house.role == "extra" for index in house.cells}
        expect(page.locator("#grid .shaded")).to_have_count(len(shaded))
        expect_in_view(page, "#grid", "#keypad", "#panel")
    for width, height in ((640, 360), (768, 1024), (1280, 720)):
        page.set_viewport_size({"width": width, "height": height})
        expect_in_view(page, "#grid", "#keypad", "#panel")


@pytest.mark.parametrize("width", [360, 430])
def test_a_touch_zooms_in_on_a_samurai_and_arrows_cross_its_gaps(open_page, dashboard, device, width):
    samurai = generated("samurai")
    device.show(made_up_result(generated=samurai))
    page = open_page(dashboard.url, **PHONE | {"viewport": {"width": width, "height": 2 * width}})
    expect(page.locator("#lines .number")).to_have_count(2 * (4 * 9 + 3 - 3 * 2))
    assert set(page.locator("#lines .number").all_text_contents()) == set("123456789")  # Each grid counts from 1.
    last = samurai.rules.layout.cells[-1]
    cell(page, last).tap()
    expect(button(page, "Zoom")).to_have_attribute("aria-pressed", "true")
    expect(cell(page, last)).to_be_in_viewport(ratio=0.9)
    assert cell(page, last).bounding_box()["width"] > 32
    for _ in range(9):
        page.keyboard.press("ArrowLeft")
    beyond_the_gap = cell(page, samurai.rules.layout.cell_at(21, 9))
    expect(beyond_the_gap).to_be_focused()
    expect(beyond_the_gap).to_be_in_viewport(ratio=0.9)
    button(page, "Zoom").tap()
    expect_in_view(page, "#grid")


def test_automatic_candidates_follow_houses_and_sums(open_page, dashboard, device):
    killer = generated("killer")
    device.show(redact(made_up_result(generated=killer), "check"))
    page = open_page(dashboard.url)
    page.get_by_role("switch", name="Automatic candidates").click()
    expect(page.locator("#grid .notes")).to_have_count(len(blanks(killer)))
    marks = dict(zip(blanks(killer), page.locator("#grid .notes").all_text_contents(), strict=True))
    assert all(str(killer.solution[index]) in marked for index, marked in marks.items())
    pairs = [cage for cage in killer.rules.cages if len(cage.cells) == 2 and marks.keys() >= set(cage.cells)]
    assert pairs
    for cage in pairs:
        partners = {cage.total - int(mark) for mark in marks[cage.cells[0]]}
        assert partners <= set(range(1, 10)) - {cage.total / 2}


def test_what_was_not_checked_is_never_called_ready(open_page, dashboard, device):
    entries = with_digits(NOTHING, [(BLANKS[0], PUZZLE.solution[BLANKS[0]] % 9 + 1)])
    unsure = made_up_result(entries=entries, mistakes=[], doubtful=places(PUZZLE, BLANKS[0]))
    device.say("reveal/state", "check")
    device.show(redact(unsure, "check"))
    page = open_page(dashboard.url)
    expect(page.locator("#headline")).to_have_text("1 cell not checked")
    expect(page.locator("#badge")).to_have_class("badge poor")
    variant = made_up_result("second", generated("thermometer"), unchecked_marks=["arrows"])
    device.show(variant)
    expect(page.locator("#headline")).to_have_text("Some rules not checked")
    expect(page.locator("#panel")).to_contain_text(f"not checked: arrows. {variant.grids[0].constraints[0].words}")


def test_a_page_of_several_grids_opens_on_the_largest(open_page, dashboard, device):
    small, large = generated(size=4), generated("jigsaw")
    device.show(replace(known_result(known_grid(small), known_grid(large)), id="first", seq=1))
    page = open_page(dashboard.url, **PHONE)
    expect_grid(page, large, large.solution)
    page.locator("#chooser button").first.tap()
    expect_grid(page, small, small.solution)
    expect_in_view(page, "#chooser", "#grid", "#keypad", "#panel")
    page.reload()
    expect_grid(page, small, small.solution)


def test_twelve_puzzles_of_a_page_all_have_a_button_in_view(open_page, dashboard, device):
    device.show(replace(known_result(*[known_grid(PUZZLE)] * 12), id="first", seq=1))
    page = open_page(dashboard.url, **PHONE)
    expect_in_view(page, "#chooser button:first-child", "#chooser button:nth-child(12)", "#headline", "#keypad")


def test_a_rule_that_the_page_has_never_heard_of_is_drawn_from_its_shapes(open_page, dashboard, device):
    shapes = [
        Shape("line", [(0.5, 0.5), (2.5, 0.5)], 0.2, "#ff0000"),
        Shape("disc", [(0.5, 0.5)], 0.8, "ink", fill="paper"),
        Shape("outline", [(0.5, 1.5), (1.5, 1.5)], 0.1, "ink"),
        Shape("text", [(9.5, -0.5)], 0.4, "ink", text="<b>"),
    ]
    rule = GridConstraint("moon-beam", places(PUZZLE, 0, 1, 2), words="Digits <i>glow</i>", shapes=shapes)
    device.show(redact(made_up_result(constraints=[rule]), "check"))
    page = open_page(dashboard.url, **PHONE)
    expect(page.locator("#lines .rules > *")).to_have_count(len(shapes))
    disc, first = (each.bounding_box() for each in (page.locator("#lines circle"), cell(page, 0)))
    assert disc["x"] + disc["width"] / 2 == pytest.approx(first["x"] + first["width"] / 2, abs=1)
    expect(page.locator("#lines .rules text")).to_have_text("<b>")
    expect_in_view(page, "#lines .rules text", "#grid", "#keypad")
    expect(page.locator("#panel")).to_contain_text("Digits <i>glow</i>")
    expect_words(page, 1, "cell 2 of 3 of moon beam")


def test_a_solution_goes_as_soon_as_the_mode_changes(open_page, dashboard, device):
    device.say("reveal/state", "solution")
    device.show(made_up_result())
    page = open_page(dashboard.url)
    expect_picture(page.locator("#snapshot"))
    device.say("reveal/state", "check")  # The device has not yet rewritten its result.
    for looking in (page, open_page(dashboard.url)):
        expect(button(looking, "Check")).to_have_attribute("aria-pressed", "true")
        expect_grid(looking, PUZZLE, PUZZLE.givens)
        assert base64.b64encode(jpeg("first")).decode() not in looking.content()
    device.show(made_up_result(solution=None), shade=50)
    rewritten = f"data:image/jpeg;base64,{base64.b64encode(jpeg('first', 50)).decode()}"
    expect(page.locator("#snapshot")).to_have_attribute("src", rewritten)
    device.say("snapshot", b"")
    device.say("result", b"")
    expect(page.locator("#grid")).to_be_hidden()
    expect(page.locator("#snapshot")).to_be_hidden()


def test_a_snapshot_is_never_shown_beside_another_result(open_page, dashboard, device):
    device.show(made_up_result())
    page = open_page(dashboard.url)
    expect_picture(page.locator("#snapshot"))
    device.say("result", Result(status="error", reason="The camera gave no frame", id="second"))
    expect(page.locator("#summary")).to_have_text("The camera gave no frame")
    expect(page.locator("#snapshot")).to_be_hidden()


def test_text_from_the_broker_stays_text_and_fits_a_phone(open_page, dashboard, device):
    text = "<img src=x id=planted>" + "W" * 100
    device.report(name=text, version=text, camera=text, advice=text, storage_trouble=text)
    device.say("result", {"id": "first", "status": text, "reason": text, "trigger": text, "time": text})
    page = open_page(dashboard.url, **PHONE)
    for place in ("#headline", "#summary", "#device-name"):
        expect(page.locator(place)).to_have_text(text)
    device.refuse(None, text)
    expect(page.locator("#toast")).to_have_text(text)
    for view in ("Aim", "Health", "Puzzle"):
        button(page, view).tap()
        expect_in_view(page, "#tabs")
    expect(page.locator("#planted")).to_have_count(0)
    for rubbish in (b"\xff\xfe", b"[]", b'{"status": 3}', b'{"status": "solved", "grids": [{}]}'):
        device.say("result", rubbish)
    device.show(made_up_result())
    expect_grid(page, PUZZLE, PUZZLE.solution)
