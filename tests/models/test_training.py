"""The recipe, the trainer, the exporter and the manifest."""

import hashlib
import json
import shutil

import cv2
import numpy as np
import pytest
import torch

from edge.reading.pipeline import scan_image
from edge.render.page import draw_page
from edge.render.scene import Pose, photograph, played
from edge.tools.labelled import save_cells
from edge.vision.cells import model, roles
from edge.vision.cells.model import CellModel
from edge.vision.flatten import grey_of
from edge.vision.loading import load
from edge.vision.locate.finder import find_grids
from models.training import make, mending, teach, trainer
from models.training.chain import Chain
from models.training.examples import end_to_end, joined, rendered
from models.training.export import to_int8
from models.training.markings import rendered as rendered_markings
from models.training.networks import cells, finder, markings, mends, page
from models.training.recipe import ROOT, Recipe, read_weights
from models.training.scenes import examples as scenes
from models.training.trainer import Schedule
from tests.support.puzzles import EVERY_SHAPE, generated

MANIFEST = json.loads((ROOT / "models/manifest.json").read_text())
SMOKE = """
seed = 1
finder = { steps = 2, batch = 2, rate = 1e-3 }
cells = { steps = 2, batch = 32, rate = 1e-3 }
page = { steps = 2, batch = 300, rate = 1e-3 }
mends = { steps = 2, batch = 8, rate = 1e-3 }
marks = { steps = 2, batch = 2, rate = 1e-3 }
sums = { steps = 2, batch = 8, rate = 1e-3 }

[data]
pages = 6
screens = 3
variants = 3
mendings = 2
markings = 6
scenes = 6
held_out = 8
fonts = "builtin"
"""


@pytest.fixture(scope="module", autouse=True)
def _one_thread():
    torch.set_num_threads(1)


@pytest.fixture(scope="module")
def pages():
    return joined([rendered(seed, None, "builtin") for seed in range(12)])


@pytest.fixture(scope="module")
def views(pages):
    drawn = end_to_end(rendered_markings(seed, None, "builtin") for seed in range(12))
    views = {"cells": pages.tiles, "marks": markings.marks_views(drawn), "sums": markings.sums_views(drawn)}
    views["mends"] = end_to_end(mending.rendered(seed, None, "builtin") for seed in range(2))["views"]
    return views | {"finder": scenes.rendered(0, 24, None, "builtin")["views"]}


@pytest.fixture
def _shipped_again():
    yield
    model.use_folder(None)


def test_the_manifest_describes_the_files_that_ship():
    assert set(MANIFEST) == set(model.FILES) == {path.name for path in model.FOLDER.glob("[!_]*")}
    for name, entry in MANIFEST.items():
        assert entry["sha256"] == hashlib.sha256((model.FOLDER / name).read_bytes()).hexdigest()
        assert read_weights(ROOT / entry["weights"])
        assert entry["seed"] == Recipe.read(ROOT / entry["recipe"]).seed


@pytest.mark.parametrize(
    ("name", "design"),
    [
        ("cells", cells.CELLS),
        ("marks", markings.MARKS),
        ("sums", markings.SUMS),
        ("finder", finder.FINDER),
        ("mends", mends.MENDS),
    ],
)
def test_a_shipped_network_follows_its_float_weights(name, design, views):
    floats = Chain.of(design, read_weights(ROOT / f"models/weights/{name}.npz")).outputs(views[name])
    assert abs(model.shipped(name).logits(views[name]) - floats).mean() < 0.06 * floats.std()


@pytest.mark.parametrize("name", ["cells", "finder", "marks", "mends", "sums"])
def test_both_runtimes_give_the_same_outputs(name, views, monkeypatch):
    older = pytest.importorskip("tflite_runtime.interpreter")
    newer = model.shipped(name).logits(views[name])
    monkeypatch.setattr("ai_edge_litert.interpreter.Interpreter", older.Interpreter)
    logits = CellModel((model.FOLDER / f"{name}.tflite").read_bytes()).logits(views[name])
    assert np.array_equal(logits, newer)


@pytest.mark.parametrize(("kind", "size"), EVERY_SHAPE)
def test_both_runtimes_give_the_same_result(kind, size, monkeypatch):
    older = pytest.importorskip("tflite_runtime.interpreter")
    puzzle = generated(kind, size=size)
    picture = photograph(draw_page(puzzle.givens, puzzle.rules), Pose(turn=-12, tilt=25))
    (newer,) = scan_image(picture).grids
    monkeypatch.setattr("ai_edge_litert.interpreter.Interpreter", older.Interpreter)
    networks = {path.stem: CellModel(path.read_bytes()) for path in model.FOLDER.glob("*.tflite")}
    monkeypatch.setattr(model, "shipped", lambda name="cells": networks[name])
    (grid,) = scan_image(picture).grids
    assert (grid.status, grid.kind, grid.givens, grid.solution) == ("solved", kind, newer.givens, newer.solution)


def test_a_scan_judges_a_page_as_the_float_networks_did_in_training(pages):
    stack = max(page.by_size([pages], model.shipped()), key=lambda stack: len(stack["told"]))
    views, told = stack["views"], stack["told"].astype(np.float32)
    first = Chain.of(page.PAGE, read_weights(ROOT / "models/weights/page.npz"))
    second = Chain.of(page.ROLES, read_weights(ROOT / "models/weights/roles.npz"))

    def network(inputs):
        return second.outputs((inputs / roles.INPUT_STEP).clip(-127, 127)[:, None])[:, 0]

    voices = first.outputs(views).reshape(len(views), 81, -1)
    floats = roles.confer(voices, told, roles.place_links(9, 9), network)
    pairs = zip(model.shipped("page").logits(views), told, strict=True)
    steps = np.array([roles.judge(*pair, model.shipped("roles")) for pair in pairs])
    assert abs(steps - floats).mean() < 0.06 * floats.std()


@pytest.mark.parametrize(("kind", "size"), EVERY_SHAPE)
def test_both_runtimes_find_the_same_lattice(kind, size, monkeypatch):
    older = pytest.importorskip("tflite_runtime.interpreter")
    puzzle = generated(kind, size=size)
    grey = grey_of(photograph(draw_page(puzzle.givens, puzzle.rules), Pose(turn=-12, tilt=25)))
    (newer,) = find_grids(grey)
    monkeypatch.setattr("ai_edge_litert.interpreter.Interpreter", older.Interpreter)
    network = CellModel((model.FOLDER / "finder.tflite").read_bytes())
    monkeypatch.setattr("edge.vision.locate.views.shipped", lambda *_: network)
    (grid,) = find_grids(grey)
    assert np.array_equal(grid.crossings, newer.crossings)


def test_batch_norm_is_folded_in_and_int8_loses_little(pages):
    lesson = cells.Cells(pages, Chain(cells.CELLS))
    trainer.fit(lesson, Schedule(20, 32, 0.01), seed=0)
    outputs = lesson.chain.outputs(pages.tiles)
    weights = lesson.chain.weights()
    assert np.allclose(Chain.of(cells.CELLS, weights).outputs(pages.tiles), outputs, atol=1e-4)
    logits = CellModel(to_int8(cells.CELLS, weights, pages.tiles)).logits(pages.tiles)
    assert abs(logits - outputs).mean() < 0.04 * outputs.std()


def test_a_new_export_is_rounded_alike_by_both_runtimes(pages, monkeypatch):
    older = pytest.importorskip("tflite_runtime.interpreter")
    content = to_int8(cells.CELLS, read_weights(ROOT / "models/weights/cells.npz"), pages.tiles)
    newer = CellModel(content).logits(pages.tiles)
    monkeypatch.setattr("ai_edge_litert.interpreter.Interpreter", older.Interpreter)
    assert np.array_equal(CellModel(content).logits(pages.tiles), newer)


def test_an_interrupted_run_ends_with_the_same_weights(pages, tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "STEPS_IN_ROUND", 2)

    def trained(checkpoint):
        torch.manual_seed(0)
        lesson = cells.Cells(pages, Chain(cells.CELLS))
        trainer.fit(lesson, Schedule(4, 16, 0.01), 0, checkpoint)
        return lesson.chain.weights()

    def interrupt(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("builtins.print", interrupt)  # A round is reported after it has been saved.
        with pytest.raises(KeyboardInterrupt):
            trained(tmp_path / "run.pt")
    assert torch.load(tmp_path / "run.pt")[0] == 2
    resumed, unbroken = trained(tmp_path / "run.pt"), trained(None)
    assert all(np.array_equal(resumed[name], unbroken[name]) for name in unbroken)


@pytest.mark.usefixtures("_shipped_again")
def test_two_steps_of_a_recipe_make_networks_that_a_scan_can_use(tmp_path):
    (tmp_path / "smoke.toml").write_text(SMOKE)
    make.main([str(tmp_path / "smoke.toml"), "--work", str(tmp_path / "work"), "--out", str(tmp_path)])
    manifest = json.loads((tmp_path / "models/manifest.json").read_text())
    assert {name: set(entry) for name, entry in manifest.items()} == {name: set(MANIFEST[name]) for name in MANIFEST}
    picture = draw_page(generated().givens, generated().rules)
    assert scan_image(picture).status == "solved"
    model.use_folder(tmp_path / "edge/models")
    assert scan_image(picture).status in ("unreadable", "no_grid")


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("sums.tflite", None, "lacks sums.tflite"),
        ("cells.tflite", b"not a model", "not a TFLite model"),
        ("cells.tflite", (model.FOLDER / "sums.tflite").read_bytes(), "another release"),
        ("roles.tflite", (model.FOLDER / "roles.tflite").read_bytes()[:4000], "not a TFLite model"),
    ],
    ids=["missing", "garbled", "unfitting", "cut short"],
)
def test_a_folder_that_is_not_whole_is_refused_by_name(tmp_path, name, content, words):
    folder = shutil.copytree(model.FOLDER, tmp_path / "mine")
    (folder / name).write_bytes(content) if content else (folder / name).unlink()
    with pytest.raises(model.ModelError, match=words):
        model.use_folder(folder)


def saved_sheets(folder, count):
    for seed in range(count):
        puzzle = generated(seed=seed)
        cv2.imwrite(str(folder / "page.png"), draw_page(puzzle.givens, puzzle.rules, played(puzzle, seed)))
        photo = load(folder / "page.png")
        save_cells(photo, scan_image(photo.pixels), folder / "sheets", f"page{seed}")
    return folder / "sheets"


def test_teaching_that_does_harm_is_declined(tmp_path, capsys):
    ruinous = teach.Effort(Schedule(steps=6, batch=32, rate=5), pages=4, check_pages=6, fonts="builtin")
    assert not teach.teach(saved_sheets(tmp_path, 4), tmp_path / "out", ruinous)
    assert "3 sheets to learn from, and 1 kept aside" in capsys.readouterr().out
    assert not (tmp_path / "out").exists()


def test_teaching_needs_enough_puzzles_to_keep_some_aside(tmp_path):
    with pytest.raises(SystemExit, match="4 different puzzles or more, and there are 2"):
        teach.teach(saved_sheets(tmp_path, 2), tmp_path / "out")
