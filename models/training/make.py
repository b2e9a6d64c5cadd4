"""Makes every network from a recipe: draws the data, trains, exports, scores, and writes the manifest. It resumes."""

import argparse
import hashlib
import json
import os
import subprocess
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import torch

from edge.vision.cells.model import CellModel
from edge.vision.types import Image
from models.training import dataset
from models.training.chain import Chain, Design
from models.training.examples import Arrays, Examples
from models.training.export import to_int8
from models.training.networks import cells, finder, markings, mends, page
from models.training.recipe import ROOT, Recipe
from models.training.trainer import Lesson, fit, use_threads

TRAINED_ON = {
    "finder": ("train-scenes-*",),
    "cells": ("train-photos-*", "train-apps-*", "train-pages-*", "train-screens-00?"),
    "page": ("train-photos-*", "train-apps-*", "train-pages-*", "train-screens-*", "train-variants-*"),
    "mends": ("train-mendings-*",),
    "marks": ("train-markings-*",),
    "sums": ("train-markings-*",),
}
TESTED_ON = {name: f"test-{name}" for name in ("pages", "screens", "variants", "photos", "apps")}
HELD_OUT = {
    "finder": ("test-scenes",),
    "cells": ("tune-pages", *TESTED_ON.values()),
    "page": ("tune-pages", "tune-screens", *TESTED_ON.values()),
    "mends": ("test-mendings",),
    "marks": ("test-markings",),
    "sums": ("test-markings",),
}
Scores = Mapping[str, Any]


class Run:
    """`out` gets `edge/models/`, `models/weights/` and `models/manifest.json`, as the project's root has them."""

    def __init__(self, recipe: Path, work: Path, out: Path) -> None:
        self._recipe_path = recipe
        self.recipe = Recipe.read(recipe)
        self._work = work
        self._out = out

    def finder(self) -> None:
        data = self._data("finder")
        lesson = finder.Finder(data, self._chain(finder.FINDER))
        self._fit("finder", lesson)
        weights = lesson.chain.weights()
        content = to_int8(finder.FINDER, weights, data["views"][:500])
        scores = finder.scores(CellModel(content), dataset.load(self._work, "test-scenes"))
        self._ship("finder.tflite", content, weights, {"scenes": scores})

    def cells(self) -> None:
        data = dataset.load(self._work, *TRAINED_ON["cells"], without="views")
        lesson = cells.Cells(Examples(**data), self._chain(cells.CELLS))
        self._fit("cells", lesson)
        tuning = Examples(**dataset.load(self._work, "tune-pages"))
        weights = cells.finished(lesson.chain, tuning)
        content = to_int8(cells.CELLS, weights, tuning.tiles[:: len(tuning.tiles) // 3000 + 1])
        scores = {name: cells.scores(CellModel(content), data) for name, data in self._tests().items()}
        self._ship("cells.tflite", content, weights, scores)

    def page(self) -> None:
        """And the role network. They learn together, from what the tile network says."""
        tile_network = CellModel((self._out / "edge/models/cells.tflite").read_bytes())
        shards = (Examples(**shard) for shard in dataset.shards(self._work, *TRAINED_ON["page"]))
        lesson = page.Pages(page.by_size(shards, tile_network), self._chain(page.PAGE), self._chain(page.ROLES))
        self._fit("page", lesson)
        tuning = page.by_size([Examples(**dataset.load(self._work, "tune-pages", "tune-screens"))], tile_network)
        weights = lesson.finished(tuning)
        contents = list(map(to_int8, (page.PAGE, page.ROLES), weights, lesson.sample_inputs()))
        networks = [tile_network, *map(CellModel, contents)]
        scores = {name: page.scores(data, *networks) for name, data in self._tests().items()}
        for name, content, own in zip(("page", "roles"), contents, weights, strict=True):
            self._ship(f"{name}.tflite", content, own, scores, trained_as="page")

    def mends(self) -> None:
        data = self._data("mends")
        lesson = mends.Mends(data, self._chain(mends.MENDS))
        self._fit("mends", lesson)
        weights = lesson.chain.weights()
        content = to_int8(mends.MENDS, weights, data["views"][:: len(data["views"]) // 2000 + 1])
        scores = mends.scores(CellModel(content), dataset.load(self._work, "test-mendings"))
        self._ship("mends.tflite", content, weights, {"pages": scores})

    def marks(self) -> None:
        data = self._data("marks")
        lesson = markings.Marks(data, self._chain(markings.MARKS))
        self._ship_markings("marks", lesson, markings.marks_views(data)[:200], markings.marks_scores)

    def sums(self) -> None:
        data = self._data("sums")
        lesson = markings.Sums(data, self._chain(markings.SUMS))
        self._ship_markings("sums", lesson, markings.sums_views(data)[:3000], markings.sums_scores)

    def _ship_markings(
        self,
        network: str,
        lesson: markings.Marks | markings.Sums,
        views: Image,
        score: Callable[[CellModel, Arrays], Scores],
    ) -> None:
        self._fit(network, lesson)
        weights = lesson.chain.weights()
        content = to_int8(lesson.chain.design, weights, views)
        scores = {"pages": score(CellModel(content), dataset.load(self._work, "test-markings"))}
        self._ship(f"{network}.tflite", content, weights, scores)

    def _data(self, network: str) -> Arrays:
        return dataset.load(self._work, *TRAINED_ON[network])

    def _tests(self) -> dict[str, Examples]:
        found = ((name, shard) for name, file in TESTED_ON.items() for shard in dataset.shards(self._work, file))
        return {name: Examples(**shard) for name, shard in found}

    def _chain(self, design: Design) -> Chain:
        torch.manual_seed(self.recipe.seed)
        return Chain(design, batch_norm=design is not page.ROLES)  # Each of its rounds would need a norm of its own.

    def _fit(self, network: str, lesson: Lesson) -> None:
        """A checkpoint's name follows from the recipe and the data, so a run never goes on from another's."""
        recipe = self.recipe
        schedule = getattr(recipe, network)
        earlier = recipe.cells if network == "page" else None
        data = dataset.digest(self._work, *TRAINED_ON[network])
        causes = [recipe.seed, recipe.threads, data, schedule, earlier]
        name = hashlib.sha256(msgspec.json.encode(causes)).hexdigest()[:8]
        print(f"Training {network}", flush=True)
        fit(lesson, schedule, recipe.seed, self._work / f"{network}-{name}.pt")

    def _ship(
        self, file: str, content: bytes, weights: dict[str, Any], scores: Mapping[str, Scores], trained_as: str = ""
    ) -> None:
        network = Path(file).stem
        floats = Path(f"models/weights/{network}.npz")
        for folder in (floats.parent, "edge/models"):
            (self._out / folder).mkdir(parents=True, exist_ok=True)
        np.savez_compressed(self._out / floats, **weights)
        (self._out / "edge/models" / file).write_bytes(content)
        path = self._out / "models/manifest.json"
        manifest = json.loads(path.read_text()) if path.exists() else {}
        manifest[file] = {
            "sha256": hashlib.sha256(content).hexdigest(),
            "weights": floats.as_posix(),
            "recipe": os.path.relpath(self._recipe_path, ROOT),
            "commit": _commit(),
            "seed": self.recipe.seed,
            "data_hash": dataset.digest(self._work, *TRAINED_ON[trained_as or network]),
            "scores": {part: {name: round(float(x), 4) for name, x in own.items()} for part, own in scores.items()},
        }
        path.write_text(json.dumps(manifest, indent=2) + "\n")
        print(file, json.dumps(manifest[file]["scores"], indent=2), flush=True)


def _commit() -> str | None:
    """None outside a git checkout."""
    found = subprocess.run(["git", "rev-parse", "HEAD"], cwd=ROOT, capture_output=True, text=True, check=False)
    return found.stdout.strip() or None


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipe", type=Path)
    parser.add_argument("--data", type=Path, help="a folder of labelled photos and mnist.npz")
    parser.add_argument("--work", type=Path, default=Path("build/training"), help="for the shards and checkpoints")
    parser.add_argument("--out", type=Path, default=ROOT, help="the project's root, or a folder to stand for it")
    parser.add_argument("--only", choices=TRAINED_ON, nargs="+", default=list(TRAINED_ON), help="these networks")
    args = parser.parse_args(arguments)
    if args.data and not args.data.is_dir():
        parser.error(f"{args.data} is not a folder")
    try:
        run = Run(args.recipe, args.work, args.out)
    except (OSError, msgspec.DecodeError) as error:
        parser.error(f"{args.recipe} is not a recipe: {error}")
    use_threads(run.recipe.threads)
    for network in args.only:
        dataset.build(args.work, run.recipe.data, args.data, (*TRAINED_ON[network], *HELD_OUT[network]))
        getattr(run, network)()


if __name__ == "__main__":
    main()
