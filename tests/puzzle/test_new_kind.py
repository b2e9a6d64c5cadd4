"""The proof of the design: a kind that the source has never heard of is solved, generated and drawn."""

import numpy as np
import pytest

import edge
from edge.puzzle.generator import KINDS, generate
from edge.puzzle.rules import House
from edge.puzzle.variants import VARIANTS, Variant
from edge.render.marks import draw_grid
from edge.render.page import CELL, SHADE, draw_page, page_crossings
from tests.cli.invoke import invoke
from tests.support.puzzles import known_grid

STAR = [(2, 5), (3, 3), (3, 7), (5, 2), (5, 5), (5, 8), (7, 3), (7, 7), (8, 5)]


class Asterisk(Variant):
    name = "asterisk"
    title = "Asterisk Sudoku"
    announced_by = "shading"
    sizes = range(9, 10)

    def extra_houses(self, layout):
        return [House("the asterisk", "extra", tuple(layout.cell_at(*place) for place in STAR))]


@pytest.fixture
def puzzle(monkeypatch):
    monkeypatch.setitem(VARIANTS, Asterisk.name, Asterisk())
    monkeypatch.setitem(KINDS, Asterisk.name, Asterisk.title)  # It was filled from `VARIANTS` on import.
    return generate("asterisk")


def corners_of_cells(page):
    """A pixel near each cell's corner, by its row and column."""
    points = page_crossings(Asterisk().layout(tuple("123456789"))).astype(int) + CELL // 8
    return {(row + 1, col + 1): tuple(page[tuple(points[row, col, ::-1])]) for row, col in np.ndindex(9, 9)}


def test_it_is_generated_and_solved_and_needs_its_rule(puzzle):
    (made,) = invoke("generate", "--kind", "asterisk", "--seed", 0, "--json").lines
    grid = edge.solve(made).grid
    assert (grid.kind, grid.solution) == ("asterisk", made["solution"])
    assert sorted(grid.solution[row - 1].split()[col - 1] for row, col in STAR) == list("123456789")
    assert edge.solve(made["givens"]).status == "ambiguous"


def test_it_is_printed_with_its_house_shaded(puzzle):
    colours = corners_of_cells(draw_page(puzzle.givens, puzzle.rules))
    assert [place for place, colour in colours.items() if colour == SHADE] == STAR


def test_the_overlay_tints_its_house(puzzle):
    canvas = np.full((1000, 900, 3), 255, np.uint8)
    draw_grid(canvas, known_grid(puzzle), page_crossings(puzzle.rules.layout))
    assert [place for place, colour in corners_of_cells(canvas).items() if colour != (255, 255, 255)] == STAR
