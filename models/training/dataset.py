"""Builds the examples in shards, so that an interrupted run goes on where it stopped.

There are three parts, which share no page: `train`; `tune`, on which temperatures are fitted; and `test`, which is only
scored. The last two have their digits in fonts that the first never has.
"""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from fnmatch import fnmatch
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np
from msgspec import Struct

from edge.vision.types import Floats
from models.training import examples, markings, mending, photos
from models.training.examples import Arrays, Examples, end_to_end
from models.training.fonts import FontSet
from models.training.scenes import examples as scenes

Maker = partial[Arrays]

PAGES_IN_SHARD = 1000
SCENES_IN_SHARD = 10000  # A shard's number is its seed.
PHOTO_SHARDS = 8
Draw = Callable[[int, Path | None, FontSet], Examples | Arrays]
# For each sort of page: what draws one from its seed, and the first seed.
DRAWN: dict[str, tuple[Draw, int]] = {
    "pages": (examples.rendered, 0),
    "screens": (examples.rendered_screen, 5 * 10**6),
    "markings": (markings.rendered, 6 * 10**6),
    "variants": (examples.rendered_variant, 7 * 10**6),
    "mendings": (mending.rendered, 8 * 10**6),
}
HELD_OUT_SEEDS = {"tune": 10**7, "test": 2 * 10**7}


class Amounts(Struct, frozen=True, forbid_unknown_fields=True):
    """Pages to draw."""

    pages: int
    screens: int
    variants: int
    mendings: int
    markings: int
    scenes: int
    held_out: int  # Of each of those sorts, for tuning; and as many again for testing.
    fonts: FontSet = "seen"
    apps: str = ""  # The folder that `make apps` fills with screenshots of real programs.


def _paths(work: Path, *patterns: str) -> list[Path]:
    return [path for pattern in patterns for path in sorted(work.glob(f"{pattern}.npz"))]


def shards(work: Path, *patterns: str, without: str = "") -> Iterator[Arrays]:
    """The array that `without` names is left empty, to spare memory."""
    for path in _paths(work, *patterns):
        with np.load(path) as arrays:
            yield {name: np.empty(0) if name == without else arrays[name] for name in arrays if name != "digest"}


def load(work: Path, *patterns: str, without: str = "") -> Arrays:
    return end_to_end(shards(work, *patterns, without=without))


def digest(work: Path, *patterns: str) -> str:
    """The SHA-256 of the shards' own, which are those of their arrays."""
    return _sha256(np.load(path)["digest"] for path in _paths(work, *patterns))


def _sha256(arrays: Iterable[Floats]) -> str:
    total = hashlib.sha256()
    for array in arrays:
        total.update(np.ascontiguousarray(array).data)
    return total.hexdigest()


def build(work: Path, amounts: Amounts, data: Path | None, patterns: Sequence[str] = ("*",)) -> None:
    """Makes the missing shards with such names, on every core. `data` may hold labelled photos and mnist.npz."""
    work.mkdir(parents=True, exist_ok=True)
    makers = {name: maker for name, maker in _makers(amounts, data) if any(fnmatch(name, each) for each in patterns)}
    record = work / "shards.json"
    known = json.loads(record.read_text()) if record.exists() else {}
    wanted = {name: _order(maker) for name, maker in makers.items()}
    for path in _paths(work, *patterns):
        if known.get(path.stem) != wanted.get(path.stem):
            path.unlink()  # It is another recipe's.
    record.write_text(json.dumps(known | wanted, indent=2))
    missing = {path: maker for name, maker in makers.items() if not (path := work / f"{name}.npz").exists()}
    with ProcessPoolExecutor(None, get_context("spawn"), cv2.setNumThreads, (1,)) as pool:
        for done, _ in enumerate(pool.map(_write, missing, missing.values()), 1):
            print(f"shard {done} of {len(missing)}", flush=True)


def _order(maker: Maker) -> str:
    """The seeds, fonts and folders that it draws from."""
    return repr([each for each in maker.args if not callable(each)])


def _makers(amounts: Amounts, data: Path | None) -> Iterator[tuple[str, Maker]]:
    mnist = data / "mnist.npz" if data and (data / "mnist.npz").exists() else None
    held_fonts: FontSet = "unseen" if amounts.fonts == "seen" else amounts.fonts
    spoiled = partial(photos.spoiled, mnist=mnist, fonts=amounts.fonts)
    for name, folder in (("photos", data), ("apps", Path(amounts.apps) if amounts.apps else None)):
        if folder:
            for number in range(PHOTO_SHARDS):
                cut, some = partial(spoiled, seed=number), slice(number, None, PHOTO_SHARDS)
                yield f"train-{name}-{number:03}", partial(_photos, cut, folder, "train", some)
            yield f"test-{name}", partial(_photos, photos.as_scanned, folder, "val", slice(None))
    for name, (draw, first) in DRAWN.items():
        for number, seeds in enumerate(_split(range(first, first + getattr(amounts, name)))):
            yield f"train-{name}-{number:03}", partial(_drawn, draw, seeds, mnist, amounts.fonts)
        for part, start in HELD_OUT_SEEDS.items():
            seeds = range(start + first, start + first + amounts.held_out)
            yield f"{part}-{name}", partial(_drawn, draw, seeds, mnist, held_fonts)
    if data:
        for number in range(PHOTO_SHARDS):
            yield f"train-mendings-photos-{number:03}", partial(mending.on_photos, data, number, mnist, amounts.fonts)
    for number, seeds in enumerate(_split(range(amounts.scenes), SCENES_IN_SHARD), 1):
        yield f"train-scenes-{number:03}", partial(scenes.rendered, number, len(seeds), data, amounts.fonts)
    yield "test-scenes", partial(scenes.rendered, 0, 2 * amounts.held_out, None, held_fonts)


def _split(seeds: range, count: int = PAGES_IN_SHARD) -> list[range]:
    return [seeds[first : first + count] for first in range(0, len(seeds), count)]


def _drawn(draw: Draw, seeds: range, mnist: Path | None, fonts: FontSet) -> Arrays:
    pages = (draw(seed, mnist, fonts) for seed in seeds)
    return end_to_end(vars(page) if isinstance(page, Examples) else page for page in pages)


def _photos(cut: Callable[[Iterable[photos.Sheet]], Iterable[Examples]], data: Path, split: str, part: slice) -> Arrays:
    return end_to_end(map(vars, cut(photos.sheets(data, split, part))))


def _write(path: Path, make: Maker) -> None:
    if arrays := make():
        with (unfinished := path.with_suffix(".part")).open("wb") as file:
            np.savez(file, digest=_sha256(arrays.values()), **arrays)
        unfinished.replace(path)
