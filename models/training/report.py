"""Prints the model card's tables: both networks on pages that they were not trained on, beside simpler baselines."""

import argparse
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import cv2
import keras
import numpy as np
from sklearn.cluster import KMeans
from sklearn.svm import SVC

from edge.vision.cells.labels import GLYPH, GLYPHS, INK, Ink, Style
from edge.vision.cells.looks import LOOKS
from edge.vision.cells.model import CellModel, softmax
from edge.vision.cells.tiles import GAIN, TILE
from edge.vision.types import Floats, Image
from models.training import dataset, network, train
from models.training.examples import NONE, Examples
from models.training.role_examples import RolePage, role_pages

SVM_CELLS = 15000  # Its training time grows with the square of this.
MNIST_ROUNDS = 1
BINS = (0, 0.5, 0.9, 0.99, 0.999, 1.001)
DIGITS = slice(GLYPHS.index("1"), GLYPHS.index("9") + 1)
TWO_INKS_APART = 2.0  # Two clusters of looks that are nearer than this count as one.


def _chances(outputs: Floats) -> Floats:
    """(n, 10), with 0 for no digit, for pages that are known to hold 1 to 9."""
    filled = softmax(outputs[:, INK])[:, [Ink.PRINT, Ink.HAND]].sum(axis=1, keepdims=True)
    return np.hstack([1 - filled, filled * softmax(outputs[:, GLYPH][:, DIGITS])])


def _outputs(model: CellModel, tiles: Image) -> Floats:
    return np.concatenate([model.logits(part) for part in np.array_split(tiles, 100)])


def hog_svm(work: Path, tiles: Image) -> Image:
    data = dataset.load(work, "train-*")
    usable = np.flatnonzero((data.glyphs < DIGITS.stop) & (data.glyphs != 0))
    chosen = np.random.default_rng(0).permutation(usable)[:SVM_CELLS]
    hog = cv2.HOGDescriptor((TILE, TILE), (16, 16), (8, 8), (8, 8), 9)

    def features(some: Image) -> Floats:
        return np.array([hog.compute(tile) for tile in (some.astype(np.int16) + 128).astype(np.uint8)])

    svm = SVC(C=10, cache_size=1000).fit(features(data.tiles[chosen]), data.glyphs[chosen].clip(0))
    return np.asarray(svm.predict(features(tiles)))


def mnist_only(work: Path, mnist: Path, held: Examples) -> Image:
    """The same network, on MNIST's digits at the size and contrast of ours, and some empty tiles."""
    with np.load(mnist) as data:
        images, digits = data["images"], data["labels"].astype(np.int8)
    small = np.array([cv2.resize(image, (22, 22), interpolation=cv2.INTER_AREA) for image in images])
    glyphs = np.pad(digits, (0, len(small) // 9), constant_values=NONE)
    examples = replace(
        held,
        tiles=np.pad(small * (GAIN / 255), ((0, len(small) // 9), (5, 5), (5, 5))).astype(np.int8),
        glyphs=glyphs,
        inks=np.where(glyphs == NONE, Ink.BLANK, Ink.HAND),
        styles=np.full((len(glyphs), len(Style)), np.nan, np.float32),
        places=np.zeros(len(glyphs), int),
        counts=np.ones(len(glyphs), int),
    )
    model = network.build()
    train.fit(model, examples, MNIST_ROUNDS, work / "mnist-only")
    return np.asarray(_chances(model.predict(network.as_input(held.tiles), 512, verbose=0)).argmax(axis=1))


def mixture(page: RolePage) -> Floats:
    """Whether each symbol gets its role from two clusters of the same looks. The one that looks more printed, or else
    the larger, is the setter's."""
    looks = page.looks.features[:, LOOKS : 2 * LOOKS]
    given = np.ones(len(looks), bool)
    if len(np.unique(looks, axis=0)) > 1:
        clusters = KMeans(2, n_init=2, random_state=0).fit(looks)
        gap = clusters.cluster_centers_[1] - clusters.cluster_centers_[0]
        if np.linalg.norm(gap) > TWO_INKS_APART:
            given = clusters.labels_ == (gap[-1] > 0 if abs(gap[-1]) > 0.5 else clusters.labels_.mean() > 0.5)
    right: Floats = (given == page.given)[page.given != NONE]
    return right


def _table(head: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    print("", *("| " + " | ".join(map(str, row)) + " |" for row in (head, ["---"] * len(head), *rows)), sep="\n")


def _accuracy(readers: dict[str, Image], truth: Image, groups: dict[str, Floats]) -> None:
    head = ["Reader", *(f"{name} ({group.sum():,})" for name, group in groups.items())]
    rows = (
        [name, *(f"{(read == truth)[part].mean():.2%}" for part in groups.values())] for name, read in readers.items()
    )
    _table(head, rows)


def _calibration(sure: Floats, right: Floats) -> None:
    bins = {f"{low:g} to {min(high, 1):g}": (sure >= low) & (sure < high) for low, high in pairwise(BINS)}
    rows = (
        [name, f"{held.sum():,}", f"{sure[held].mean():.2%}", f"{right[held].mean():.2%}"]
        for name, held in bins.items()
        if held.any()
    )
    _table(["Confidence", "Cells", "Mean confidence", "Right"], rows)


def report_photos(work: Path, mnist: Path, model: CellModel) -> None:
    held = dataset.load(work, "held-photos")
    digits = held.glyphs.clip(0)
    chances = _chances(_outputs(model, held.tiles))
    read = chances.argmax(axis=1)
    exact = keras.saving.load_model(work / "float.keras", compile=False)
    readers = {
        "This model, int8": read,
        "This model, float": _chances(exact.predict(network.as_input(held.tiles), 512, verbose=0)).argmax(axis=1),
        "HOG and an SVM": hog_svm(work, held.tiles),
        "This network, trained on MNIST only": mnist_only(work, mnist, held),
    }
    print(f"\n{exact.count_params():,} parameters")
    groups = {"Print": held.inks == Ink.PRINT, "Handwriting": held.inks == Ink.HAND, "Blank or notes": digits == 0}
    _accuracy(readers, digits, groups | {"All": digits >= 0})
    _calibration(chances.max(axis=1), read == digits)
    names = ["none", *GLYPHS[DIGITS]]
    confusion = ([name, *np.bincount(read[digits == digit], minlength=len(names))] for digit, name in enumerate(names))
    _table(["True, by read", *names], confusion)


def report_symbols(held: Examples, model: CellModel) -> None:
    """Print in unseen fonts, read with no knowledge of the page's alphabet."""
    printed = held.inks == Ink.PRINT
    truth = held.glyphs[printed]
    ends = [GLYPHS.index(glyph) for glyph in ("0", "1", "10", "A", "H")]
    groups = np.searchsorted(ends, truth, "right")
    names = ("0", "1 to 9", "10 to 16", "A to G", "H to P")
    read = _outputs(model, held.tiles[printed])[:, GLYPH].argmax(axis=1)
    _accuracy({"This model, int8": read}, truth, {name: groups == number for number, name in enumerate(names, 1)})


def report_roles(work: Path, model: CellModel, weights: dict[str, Floats]) -> None:
    rendered = list(role_pages(dataset.load(work, "held-rendered"), model))
    groups = {
        "Rendered paper": [page for page in rendered if not page.screen],
        "Rendered screens": list(role_pages(dataset.load(work, "held-screens"), model)),
        "Photos": list(role_pages(dataset.load(work, "held-photos"), model)),
    }

    def scores(rights: list[Floats]) -> str:
        return f"{np.concatenate(rights).mean():.2%}, {np.mean([right.all() for right in rights]):.1%}"

    rows = [
        ["The role network", *(scores([page.margins(weights) > 0 for page in pages]) for pages in groups.values())],
        ["Two clusters", *(scores([mixture(page) for page in pages]) for pages in groups.values())],
    ]
    _table(["Symbols right, pages wholly right", *(f"{name} ({len(pages)})" for name, pages in groups.items())], rows)
    margins = np.concatenate([page.margins(weights) for page in rendered]).astype(float)
    _calibration(1 / (1 + np.exp(-abs(margins))), margins > 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the folder that the model was trained in")
    parser.add_argument("--data", type=Path, required=True, help="the folder with mnist.npz")
    parser.add_argument("--model", type=Path, default=Path("edge/models/cells.tflite"), help="roles.npz lies beside it")
    args = parser.parse_args()
    model = CellModel(args.model.read_bytes())
    report_photos(args.work, args.data / "mnist.npz", model)
    report_symbols(dataset.load(args.work, "held-rendered"), model)
    report_roles(args.work, model, dict(np.load(args.model.with_name("roles.npz"))))


if __name__ == "__main__":
    main()
