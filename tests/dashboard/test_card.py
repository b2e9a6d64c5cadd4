"""The Home Assistant card in Chromium, fed through the entities' templates. tests/system runs it in the real one."""

import itertools
from pathlib import Path

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from edge.contract.grid import GridConstraint, Shape
from edge.contract.result import Result
from edge.games.views import message_of
from edge.puzzle.layout import with_digits
from tests.support.browser import PHONE, new_page
from tests.support.entities import rendered
from tests.support.games import new_game, tapped
from tests.support.puzzles import EVERY_SHAPE, generated, known_grid, known_result

CARD = Path(__file__).parents[2] / "deploy/home-assistant/sudoku-edge-card.js"
# Home Assistant keeps an entity's state object for as long as the entity does not change.
SET_STATES = """states => {
    window.card ??= document.body.appendChild(document.createElement("sudoku-edge-card"));
    if (!card.config) card.setConfig({entity: "sensor.den_puzzle"});
    window.states = {...window.states, ...states};
    card.hass = {states: window.states};
}"""
MOMENTS = (f"{moment:09}" for moment in itertools.count())


@pytest.fixture
def page(browser):
    page = new_page(browser, **PHONE)
    page.add_script_tag(path=CARD)
    yield page
    page.context.close()


def publish(page, topic, payload):
    now = next(MOMENTS)
    states = {
        f"sensor.den_{name}": {"state": state, "attributes": attributes, "last_updated": now}
        for name, (state, attributes) in rendered(topic, payload).items()
    }
    page.evaluate(SET_STATES, states)


def expect_symbols(page, puzzle, digits):
    layout = puzzle.rules.layout
    expect(page.locator(".digits text")).to_have_text([layout.symbol(digits[at]).strip(".") for at in layout.cells])


def test_it_draws_every_shape(page):
    for kind, size in EVERY_SHAPE:
        puzzle = generated(kind, size=size)
        publish(page, "result", known_result(known_grid(puzzle)))
        expect_symbols(page, puzzle, puzzle.solution)
        expect(page.locator("text.sum")).to_have_count(len(puzzle.rules.cages))


def test_it_draws_a_rule_that_it_has_never_heard_of(page):
    shapes = [
        Shape("line", [(0.5, 0.5), (2.5, 0.5)], 0.3, "#c0c0c0"),
        Shape("line", [(1, 1), (2, 1), (2, 2)], 0.02, "ink", fill="#ff0000"),
        Shape("disc", [(3, 0.5)], 0.25, "ink", fill="paper"),
        Shape("outline", [(0.5, 3.5), (1.5, 3.5)], 0.1, "#0000ff"),
        Shape("text", [(-0.5, 1.5)], 0.4, "red; display: none", text="<b>12"),
    ]
    rule = GridConstraint("novel", words="Cells on the <i>rope</i> differ.", shapes=shapes)
    publish(page, "result", known_result(known_grid(generated(size=4), constraints=[rule, replace(rule, shapes=[])])))
    expect(page.locator("#rules")).to_have_text(rule.words)
    expect(page.locator("svg")).to_have_attribute("viewBox", "-100 0 500 400")
    expect(page.locator(".shapes polyline")).to_have_attribute("points", "50,50 250,50")
    expect(page.locator(".shapes polyline")).to_have_css("stroke-width", "30px")
    expect(page.locator(".shapes polygon")).to_have_css("fill", "rgb(255, 0, 0)")
    expect(page.locator(".shapes circle")).to_have_attribute("r", "12.5")
    box = page.locator(".shapes path").evaluate(
        "path => (({x, y, width, height}) => [x, y, width, height])(path.getBBox())"
    )
    assert box == [10, 310, 180, 80]
    expect(page.locator(".shapes text")).to_have_text("<b>12")
    expect(page.locator(".shapes text")).to_be_visible()


def test_it_shows_a_games_moves_and_drops_a_hint_at_the_next(page):
    def play(count):
        places = [at for at, given in enumerate(puzzle.givens) if not given][:count]
        publish(page, "game", message_of(tapped(new_game(known_grid(puzzle)), places), "solution", 0))
        expect_symbols(page, puzzle, with_digits(puzzle.givens, [(at, puzzle.solution[at]) for at in places]))

    puzzle = generated(size=6)
    publish(page, "result", replace(known_result(known_grid(generated())), id="an earlier picture"))
    play(2)
    publish(page, "hint", {"game": "game", "text": "Look here", "cells": [{"row": 6, "col": 6}]})
    expect(page.locator("rect.hinted")).to_have_count(1)
    play(3)
    expect(page.locator("rect.hinted")).to_have_count(0)
    expect(page.locator("#detail")).to_contain_text(f"{puzzle.givens.count(0) - 3} left")
    publish(page, "result", Result(status="no_grid", id="a later picture"))
    expect(page.locator("h2")).to_have_text("No grid in view")
