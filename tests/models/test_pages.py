"""The generator of training pages, in the one font that needs no package."""

import json

import cv2
import numpy as np
import pytest

from edge.reading.pipeline import scan_image
from edge.render.page import draw_page
from edge.tools.labelled import save_cells
from edge.vision.cells.labels import GLYPHS, Ink, Trait
from edge.vision.loading import load
from models.training import camera, pages, photos
from models.training.contents import Content, played
from models.training.examples import NONE, rendered
from tests.support.puzzles import EVERY_SHAPE, generated


@pytest.mark.parametrize("medium", pages.MEDIA)
@pytest.mark.parametrize(("kind", "size"), EVERY_SHAPE)
def test_a_page_records_what_each_cell_holds(kind, size, medium):
    puzzle = generated(kind, size=size)
    rng = np.random.default_rng(size)
    content = played(rng, Content(puzzle.rules, puzzle.givens), puzzle.solution)
    page = pages.draw(rng, content, "builtin", medium=medium)
    assert np.isin(page.inks, (Ink.PRINT, Ink.HAND)).tolist() == [digit > 0 for digit in content.digits]
    assert content.notes <= set(np.flatnonzero(page.inks == Ink.NOTES)) <= set(content.blanks)  # Or a struck digit.
    assert ((page.writers >= 0) | page.mended).tolist() == [digit > 0 for digit in content.digits]
    assert page.crossings.shape == (puzzle.rules.layout.rows + 1, puzzle.rules.layout.columns + 1, 2)


@pytest.mark.parametrize("seed", range(6))
def test_the_camera_says_where_the_crossings_went(seed):
    rng = np.random.default_rng(seed)
    page = pages.draw(rng, Content(generated().rules, generated().givens), "builtin", medium="paper")
    page.image[:] = 255
    for point in page.crossings[1:-1:3, 1:-1:3].reshape(-1, 2):
        cv2.circle(page.image, np.rint(point).astype(int).tolist(), 6, (0, 0, 0), cv2.FILLED)
    image, crossings = camera.pose(rng, page, 25 + 4 * seed, seed, 1.2)
    x, y = np.rint(crossings[1:-1:3, 1:-1:3].reshape(-1, 2)).astype(int).T
    assert image[y, x].max() < 60


def test_a_seed_gives_the_same_examples_each_time():
    first, again, other = (rendered(seed, None, "builtin") for seed in (1, 1, 2))
    assert np.array_equal(first.tiles, again.tiles)
    assert not np.array_equal(first.tiles, other.tiles)


@pytest.mark.parametrize("size", [6, 9, 12])
def test_saved_cells_can_be_trained_on(tmp_path, size):
    puzzle = generated(size=size)
    cv2.imwrite(str(tmp_path / "page.png"), draw_page(puzzle.givens, puzzle.rules))
    photo = load(tmp_path / "page.png")
    save_cells(photo, scan_image(photo.pixels), tmp_path / "mine", "page")
    assert json.loads((tmp_path / "mine/labels.jsonl").read_text())["split"] == "train"
    examples = next(photos.spoiled(photos.sheets(tmp_path, "train"), fonts="builtin"))
    symbols = examples.glyphs != NONE
    learnt = dict(
        zip(examples.places[symbols].tolist(), (GLYPHS[glyph] for glyph in examples.glyphs[symbols]), strict=True)
    )
    in_view = examples.traits[:, Trait.HIDDEN] == 0
    assert learnt
    assert learnt == {cell: str(digit) for cell, digit in enumerate(puzzle.givens) if digit and in_view[cell]}
    assert examples.traits[examples.places[symbols], Trait.GIVEN].all()
