"""Teaches the shipped tile network a household's handwriting, from sheets that `scan --save-cells` saved.

A quarter of the puzzles are kept aside. The new network is written only if it reads those better, and still reads
other people's pages as well.
"""

import argparse
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from edge.vision.cells import model
from edge.vision.cells.labels import GLYPH
from edge.vision.cells.model import CellModel, softmax
from models.training import photos
from models.training.dataset import HELD_OUT_SEEDS
from models.training.examples import NONE, Examples, joined, rendered
from models.training.export import to_int8
from models.training.fonts import FontSet
from models.training.networks import cells, page
from models.training.recipe import ROOT, read_weights
from models.training.trainer import Schedule, fit, use_threads

FEWEST_PUZZLES = 4
ONE_KEPT_ASIDE_IN = 4
MOST_HARM = 0.005  # The share of other pages' symbols by which the new network may read worse, as chance does.


@dataclass(frozen=True)
class Effort:
    schedule: Schedule
    pages: int  # Drawn pages that are trained on too, so that nothing is forgotten.
    check_pages: int  # Others, on which that is checked.
    fonts: FontSet = "seen"


USUAL_EFFORT = Effort(Schedule(steps=1500, batch=256, rate=2e-4), pages=2000, check_pages=400)


@dataclass(frozen=True)
class Report:
    right: float  # The share of the kept sheets' symbols that is read rightly.
    surprise: float  # Their mean log loss, which shows a gain even where all were right before.
    others_right: float  # The same share on drawn pages.
    others_roles: float  # The share of those symbols whose role is right.

    def is_better_than(self, old: "Report") -> bool:
        harm = max(old.others_right - self.others_right, old.others_roles - self.others_roles)
        return self.right >= old.right and self.surprise < old.surprise and harm <= MOST_HARM


def _report(network: CellModel, kept: Examples, others: Examples) -> Report:
    def true_chances(data: Examples) -> tuple[float, float]:
        symbols = data.glyphs != NONE
        chances = softmax(cells.read(network, data.tiles[symbols])[:, GLYPH])
        truth = data.glyphs[symbols]
        surprise = -np.log(chances[np.arange(len(truth)), truth] + 1e-6).mean()
        return float((chances.argmax(axis=1) == truth).mean()), float(surprise)

    role_scores = page.scores(others, network, model.shipped("page"), model.shipped("roles"))
    return Report(*true_chances(kept), true_chances(others)[0], role_scores["roles right"])


def _divided(sheets: list[photos.Sheet]) -> tuple[list[photos.Sheet], list[photos.Sheet]]:
    """To train on, and to keep aside. Two photos of one puzzle may show the same ink, so they stay together."""
    puzzles = sorted({str(label["givens"]) for _, _, label in sheets})
    if len(puzzles) < FEWEST_PUZZLES:
        raise SystemExit(f"Teaching takes {FEWEST_PUZZLES} different puzzles or more, and there are {len(puzzles)}")
    aside = set(puzzles[::ONE_KEPT_ASIDE_IN])
    kept = [sheet for sheet in sheets if str(sheet[2]["givens"]) in aside]
    return [sheet for sheet in sheets if str(sheet[2]["givens"]) not in aside], kept


def teach(saved: Path, out: Path, effort: Effort = USUAL_EFFORT) -> bool:
    """Whether the new network was better, and so was written."""
    taught, aside = _divided(list(photos.sheets(saved, "train")))
    print(f"{len(taught)} sheets to learn from, and {len(aside)} kept aside", flush=True)
    first = HELD_OUT_SEEDS["tune"]
    others = joined([rendered(seed, None, effort.fonts) for seed in range(first, first + effort.check_pages)])
    drawn = [rendered(seed, None, effort.fonts) for seed in range(effort.pages)]
    data = joined([*photos.spoiled(taught, fonts=effort.fonts), *drawn])
    lesson = cells.Cells(data, cells.reopened(read_weights(ROOT / "models/weights/cells.npz")))
    fit(lesson, effort.schedule, seed=0)
    content = to_int8(cells.CELLS, cells.finished(lesson.chain, others), others.tiles[::8])
    kept = joined(list(photos.as_scanned(aside)))
    before, after = (_report(network, kept, others) for network in (model.shipped(), CellModel(content)))
    print(f"{'':8}{'kept sheets':>12}{'log loss':>10}{'other pages':>13}{'their roles':>13}")
    for name, each in (("before", before), ("after", after)):
        print(f"{name:8}{each.right:12.2%}{each.surprise:10.4f}{each.others_right:13.2%}{each.others_roles:13.2%}")
    if not after.is_better_than(before):
        print("The new network is no better, so nothing was written. More sheets, corrected with care, may help")
        return False
    out.mkdir(parents=True, exist_ok=True)
    for name in model.FILES:
        shutil.copyfile(model.FOLDER / name, out / name)
    (out / "cells.tflite").write_bytes(content)
    print(f"Written to {out}. Name it in `scan --model`, or as `[model] folder`")
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sheets", type=Path, help="the folder that --save-cells filled")
    parser.add_argument("out", type=Path, help="the folder for the new networks")
    args = parser.parse_args()
    if not args.sheets.is_dir():
        parser.error(f"{args.sheets} is not a folder")
    if args.out.resolve() == model.FOLDER.resolve():
        parser.error("name another folder than that of the shipped networks")
    cv2.setNumThreads(1)
    use_threads(2)
    return int(not teach(args.sheets, args.out))


if __name__ == "__main__":
    sys.exit(main())
