"""The proof of the design: one file and one line add a rule, which is then solved, hinted, sent, stored and drawn.

The daemon runs from a copy of the package that has that file and that line. The dashboard and the card are as shipped.
"""

import json
import shutil
from pathlib import Path

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

import edge
from edge.contract.result import Result
from edge.puzzle.constraints import CONSTRAINTS
from edge.puzzle.generator import Generated
from edge.puzzle.grids import new_grid
from edge.puzzle.links import exports
from edge.puzzle.writing import format_puzzle
from edge.render.marks import draw_grid
from edge.render.page import draw_page, page_crossings
from edge.render.screen.board import DrawnBoard
from edge.render.screen.sight import Board
from tests.dashboard.looks import button
from tests.dashboard.test_card import CARD, publish
from tests.puzzle import parity_line
from tests.puzzle.parity_line import ParityLine
from tests.support.browser import new_page
from tests.support.daemon import Daemon
from tests.support.puzzles import needing

LINES = [(0, 1, 7, 13), (3, 4, 10), (19, 20, 26, 27), (17, 23, 29)]


@pytest.fixture
def puzzle(monkeypatch) -> Generated:
    monkeypatch.setitem(CONSTRAINTS, ParityLine.rule, ParityLine)
    return needing(*map(ParityLine, LINES), size=6)


@pytest.fixture
def extended(tmp_path):
    """The environment in which a child process has the rule."""
    package = shutil.copytree(Path(edge.__file__).parent, tmp_path / "extended/edge")
    shutil.copy(parity_line.__file__, package / "puzzle/constraints")
    listing = package / "puzzle/constraints/__init__.py"
    listing.write_text(listing.read_text().replace('"lines.Renban",', '"lines.Renban", "parity_line.ParityLine",'))
    return {"PYTHONPATH": str(package.parent), "PYTHONSAFEPATH": "1"}


def has_orange(picture):
    blue, green, red = np.moveaxis(picture.astype(int), 2, 0)
    return np.count_nonzero((red > green + 30) & (green > blue + 30)) > 1000


def test_it_is_solved_hinted_and_exported(puzzle):
    grid = edge.solve(format_puzzle(new_grid(puzzle.rules, puzzle.givens))).grid
    assert (grid.kind, grid.solution) == ("variant", puzzle.rules.layout.to_rows(puzzle.solution))
    assert edge.solve(grid.givens, box=grid.box).status == "ambiguous"
    assert edge.solve(exports(grid)["sudokupad"]).grid == grid
    assert any(ParityLine.statement in step.text for step in edge.hint(grid, all=True).steps)


def test_it_is_printed_and_drawn_on_the_screen_and_the_snapshot(puzzle):
    grid = new_grid(puzzle.rules, puzzle.givens)
    assert has_orange(draw_page(puzzle.givens, puzzle.rules))
    assert has_orange(DrawnBoard(Board(grid), 560, 560, 1).picture)
    solved = edge.solve(grid).grid
    snapshots = np.full((2, 1000, 900, 3), 255, np.uint8)
    for canvas, shown in zip(snapshots, (solved, replace(solved, constraints=[])), strict=True):
        draw_grid(canvas, shown, page_crossings(puzzle.rules.layout))
    assert np.count_nonzero(snapshots[0] != snapshots[1]) > 1000  # Over a photo, marks are a faint blue.


def test_it_is_sent_and_stored_and_drawn_on_the_page_and_the_card(
    puzzle, extended, broker, tmp_path, dashboard, open_page, browser
):
    heard = broker.record()
    daemon = Daemon(broker, tmp_path / "daemon", env=extended, config={"reveal": {"mode": "solution"}})
    with daemon:
        assert ParityLine.rule in [each["rule"] for each in heard.wait(daemon.topic("rules")).json["rules"]]
        heard.publish(daemon.topic("cmd/scan"), format_puzzle(new_grid(puzzle.rules, puzzle.givens)))
        result = msgspec.json.decode(heard.wait(daemon.topic("result")).payload, type=Result)
        assert result.grids[0].solution == puzzle.rules.layout.to_rows(puzzle.solution)
    since = heard.mark()
    with daemon:
        heard.publish(daemon.topic("cmd/history"), {"id": result.id})
        (kept,) = heard.wait(daemon.topic("history"), since=since).json["results"]
        assert json.dumps(kept).count(ParityLine.statement) == len(LINES)
        heard.publish(daemon.topic("cmd/hint"), {"id": result.id})
        place = heard.wait(daemon.topic("hint"), since=since).json["place"]
        assert place["digit"] == puzzle.solution[puzzle.rules.layout.cell_at(place["row"], place["col"])]
        page = open_page(dashboard.url)
        expect(page.locator("#lines .rules > *")).to_have_count(len(LINES))
        button(page, "Hide it and play").click()
        expect(page.locator("#panel")).to_contain_text(ParityLine.statement)

    card = new_page(browser)
    card.add_script_tag(path=CARD)
    publish(card, "result", result)
    expect(card.locator(".shapes polyline")).to_have_count(len(LINES))
    expect(card.locator("#rules")).to_have_text(ParityLine.statement)
    card.context.close()
