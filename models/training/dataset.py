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
from models.training import examples, photos
from models.training.examples import Examples, joined
from models.training.fonts import FontSet
from models.training.markings import examples as markings
from models.training.scenes import examples as scenes

Arrays = dict[str, Floats]
Maker = partial[Arrays]

PAGES_IN_SHARD = 1000
MARKINGS_IN_SHARD = 500  # A shard's number is its seed.
SCENES_IN_SHARD = 10000  # Likewise.
FIRST_SCREEN_SEED = 5 * 10**6
HELD_OUT_SEEDS = {"tune": 10**7, "test": 2 * 10**7}


class Amounts(Struct, frozen=True, forbid_unknown_fields=True):
    """Pages to draw."""

    pages: int
    screens: int
    markings: int
    scenes: int
    held_out: int  # Of each of those sorts, for tuning; and as many again for testing.
    fonts: FontSet = "seen"


def shards(work: Path, *patterns: str) -> Iterator[Arrays]:
    for path in (path for pattern in patterns for path in sorted(work.glob(f"{pattern}.npz"))):
        with np.load(path) as arrays:
            yield dict(arrays)


def load(work: Path, *patterns: str) -> Arrays:
    return end_to_end(shards(work, *patterns))


def end_to_end(some: Iterable[Arrays]) -> Arrays:
    """It empties them as it goes, to spare memory."""
    parts = list(some)
    return {name: np.concatenate([part.pop(name) for part in parts]) for name in list(parts[0])}


def digest(work: Path, *patterns: str) -> str:
    """The SHA-256 of their arrays."""
    total = hashlib.sha256()
    for shard in shards(work, *patterns):
        for array in shard.values():
            total.update(np.ascontiguousarray(array).data)
    return total.hexdigest()


def build(work: Path, amounts: Amounts, data: Path | None, patterns: Sequence[str] = ("*",)) -> None:
    """Makes the missing shards with such names, on two cores. `data` may hold labelled photos and mnist.npz."""
    work.mkdir(parents=True, exist_ok=True)
    makers = {name: maker for name, maker in _makers(amounts, data) if any(fnmatch(name, each) for each in patterns)}
    record = work / "shards.json"
    known = json.loads(record.read_text()) if record.exists() else {}
    wanted = {name: _order(maker) for name, maker in makers.items()}
    for path in (path for pattern in patterns for path in work.glob(f"{pattern}.npz")):
        if known.get(path.stem) != wanted.get(path.stem):
            path.unlink()  # It is another recipe's.
    record.write_text(json.dumps(known | wanted, indent=2))
    missing = {path: maker for name, maker in makers.items() if not (path := work / f"{name}.npz").exists()}
    with ProcessPoolExecutor(2, get_context("spawn"), cv2.setNumThreads, (1,)) as pool:
        for done, _ in enumerate(pool.map(_write, missing, missing.values()), 1):
            print(f"shard {done} of {len(missing)}", flush=True)


def _order(maker: Maker) -> str:
    """The seeds, fonts and folders that it draws from."""
    return repr([each for each in maker.args if not callable(each)])


def _makers(amounts: Amounts, data: Path | None) -> Iterator[tuple[str, Maker]]:
    mnist = data / "mnist.npz" if data and (data / "mnist.npz").exists() else None
    held_fonts: FontSet = "unseen" if amounts.fonts == "seen" else amounts.fonts
    if data:
        yield "train-photos", partial(_photos, partial(photos.spoiled, mnist=mnist, fonts=amounts.fonts), data, "train")
        yield "test-photos", partial(_photos, photos.as_scanned, data, "val")
    for number, seeds in enumerate(_split(range(amounts.pages), PAGES_IN_SHARD)):
        yield f"train-pages-{number:03}", partial(_drawn, examples.rendered, seeds, mnist, amounts.fonts)
    for number, seeds in enumerate(
        _split(range(FIRST_SCREEN_SEED, FIRST_SCREEN_SEED + amounts.screens), PAGES_IN_SHARD)
    ):
        yield f"train-screens-{number:03}", partial(_drawn, examples.rendered_screen, seeds, amounts.fonts)
    for number, seeds in enumerate(_split(range(amounts.markings), MARKINGS_IN_SHARD), 1):
        yield f"train-markings-{number:03}", partial(markings.rendered, number, len(seeds), amounts.fonts)
    for number, seeds in enumerate(_split(range(amounts.scenes), SCENES_IN_SHARD), 1):
        yield f"train-scenes-{number:03}", partial(scenes.rendered, number, len(seeds), data, amounts.fonts)
    yield "test-scenes", partial(scenes.rendered, 0, 2 * amounts.held_out, None, held_fonts)
    for part, first in HELD_OUT_SEEDS.items():
        pages, screens = _split(range(first, first + 2 * amounts.held_out), amounts.held_out)
        yield f"{part}-pages", partial(_drawn, examples.rendered, pages, mnist, held_fonts)
        yield f"{part}-screens", partial(_drawn, examples.rendered_screen, screens, held_fonts)
    yield "test-markings", partial(markings.rendered, 0, min(amounts.held_out, MARKINGS_IN_SHARD), amounts.fonts)


def _split(seeds: range, count: int) -> list[range]:
    return [seeds[first : first + count] for first in range(0, len(seeds), count)]


def _drawn(draw: Callable[..., Examples], seeds: range, *choices: object) -> Arrays:
    return vars(joined([draw(seed, *choices) for seed in seeds]))


def _photos(cut: Callable[[Iterable[photos.Sheet]], Iterable[Examples]], data: Path, split: str) -> Arrays:
    found = list(cut(photos.sheets(data, split)))
    return vars(joined(found)) if found else {}


def _write(path: Path, make: Maker) -> None:
    if arrays := make():
        with (unfinished := path.with_suffix(".part")).open("wb") as file:
            np.savez(file, **arrays)
        unfinished.replace(path)
